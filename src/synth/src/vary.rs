//! Makes related sounds by nudging a patch's knobs.

use sough_noise::hash::{mix, unit};

use crate::params::{Param, ParamId};
use crate::patch::Patch;

/// The share of its travel by which a knob moves at most, at an amount of 1.
const MAX_TRAVEL: f32 = 0.2;
/// The share of itself by which a route's depth changes at most.
const MAX_DEPTH_CHANGE: f32 = 0.5;

impl Patch {
    /// Nudges the knobs by an `amount` from 0 to 1. The same `seed` gives the same result.
    ///
    /// Levels, pans and pitches that follow the keys stay, and so do the routes and macros that move
    /// them. So does a knob at an end of its range, where most are off. Like knobs with one value,
    /// such as the rates of two modulators, move together.
    pub fn vary(&mut self, amount: f32, seed: u32) {
        let before = self.clone();
        for param in Param::all().iter().filter(|param| before.may_vary(param)) {
            let (value, domain) = (before.get(param.id()), param.domain());
            let stream = param.name().bytes().fold(seed.into(), |sum, byte| mix(sum, byte.into()));
            let nudge = amount.clamp(0.0, 1.0) * (2.0 * unit(stream, value.to_bits().into()) - 1.0);
            let varied = match param.name() {
                "depth" => value * (1.0 + MAX_DEPTH_CHANGE * nudge),
                // What a filter takes away is not made up for, so these would change the loudness most.
                "cutoff" | "low_cut" | "high_cut" | "resonance" => {
                    domain.shift(value, 0.5 * MAX_TRAVEL * nudge)
                }
                _ => domain.shift(value, MAX_TRAVEL * nudge),
            };
            // A knob stops halfway to an end of its range, where it might be off.
            let (min, max) = domain.range();
            let varied = if varied <= min || varied >= max {
                (value + domain.clamp(varied)) / 2.0
            } else {
                varied
            };
            if amount > 0.0 {
                self.set(param.id(), varied);
            }
        }
    }

    fn may_vary(&self, param: &Param) -> bool {
        let (value, (min, max)) = (self.get(param.id()), param.domain().range());
        let is_inside = min < value && value < max;
        let is_macro = param.key().starts_with("macro");
        let mut targets = self.targets_of(param).peekable();
        let has_effect = match param.section() {
            section if is_macro || section.starts_with("route") => targets.peek().is_some(),
            _ => self.uses(param.id()),
        };
        // A modulator or an envelope that was left as it came is probably not in use.
        let is_chosen = value != param.default() || param.section().starts_with("layer");
        param.domain().is_continuous()
            && has_effect
            && (is_inside && is_chosen || is_macro)
            && !self.is_fixed(param)
            && targets.all(|target| !self.is_fixed(target) && target.name() != "depth")
    }

    /// Whether it sets a level, a place, or a pitch that must stay in tune.
    fn is_fixed(&self, param: &Param) -> bool {
        let is_full = |name| beside(param, name).is_some_and(|id| self.get(id) == 1.0);
        match param.name() {
            "volume" | "level" | "gain" | "velocity" | "sustain" | "pan" | "follow"
            | "keytrack" => true,
            "correlation" | "channel_delay" => true,
            "freq" | "tune" => is_full("follow"),
            "rate" => is_full("follow") && self.mode() == crate::Mode::Keys,
            "cutoff" => is_full("keytrack"),
            _ => false,
        }
    }

    /// What a macro, or the route that `param` belongs to, moves.
    fn targets_of(&self, param: &Param) -> impl Iterator<Item = &'static Param> {
        let reads_it = move |to: &Param, end| {
            beside(to, end).is_some_and(|id| id.param().format_exact(self.get(id)) == param.key())
        };
        let ends = Param::all().iter().filter(move |to| {
            to.name() == "to"
                && (to.section() == param.section()
                    || param.section().is_empty() && (reads_it(to, "from") || reads_it(to, "via")))
        });
        ends.filter_map(|to| ParamId::from_target(self.get(to.id()))).map(ParamId::param)
    }
}

/// The parameter of this `name` in the same layer, modulator or route.
fn beside(param: &Param, name: &str) -> Option<ParamId> {
    let is_it = |other: &&Param| other.section() == param.section() && other.name() == name;
    Param::all().iter().find(is_it).map(Param::id)
}
