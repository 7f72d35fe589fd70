//! Makes related sounds by nudging a patch's knobs.

use sough_noise::hash::{mix, unit};
use sough_support::units;

use crate::params::table::{Envelope, Global, Layer, Mode, Route};
use crate::params::{Param, ParamId, Section};
use crate::patch::Patch;
use crate::{Engine, Event, NoteRef, Setup, Signal};

/// Levels are measured in blocks of 100 ms, for at most 10 s.
const RATE: f32 = 48_000.0;
const BLOCK_FRAMES: usize = 4800;
const MOST_BLOCKS: usize = 100;
/// The share of its travel by which a knob moves at most, at an amount of 1.
const MAX_TRAVEL: f32 = 0.2;
/// The share of itself by which a route's depth changes at most.
const MAX_DEPTH_CHANGE: f32 = 0.5;

impl Patch {
    /// Makes a related sound that is as loud as this one, by an `amount` from 0 to 1. The same `seed`
    /// gives the same result. It plays both to measure them, which can take a few tenths of a second.
    ///
    /// An effect keeps its `volume`, since its level depends on its input.
    pub fn vary(&mut self, amount: f32, seed: u32) {
        let energy = self.energy();
        self.nudge(amount, seed);
        let ratio = energy / self.energy();
        // Silence on either side leaves nothing to match.
        if ratio.is_normal() && !self.is_effect() {
            let db = units::rounded(10.0 * ratio.log10(), 1) as f32;
            self.set(Global::Volume, self.get(Global::Volume) + db);
        }
    }

    /// The energy of a drone's beginning, or that of a note's loudest block.
    fn energy(&self) -> f64 {
        let has_keys = self.mode() == Mode::Keys;
        let setup = Setup { voices: has_keys.into(), ..Setup::offline(RATE) };
        let (mut engine, mut blocks) =
            (Engine::new(setup, self).expect("a usual rate"), Vec::new());
        if has_keys {
            engine.play(Event::NoteOn(NoteRef::MIDDLE_C, 1.0));
        }
        let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
        while blocks.len() < MOST_BLOCKS && engine.is_sounding() {
            engine.render(&mut left, &mut right);
            blocks.push(left.iter().chain(&right).map(|&it| f64::from(it).powi(2)).sum::<f64>());
        }
        blocks.into_iter().fold(0.0, if has_keys { f64::max } else { std::ops::Add::add })
    }

    /// Levels, pans and pitches that follow the keys stay, and so do the routes and macros that move
    /// them. So does a knob at an end of its range, where most are off. Like knobs with one value,
    /// such as the rates of two modulators, move together.
    fn nudge(&mut self, amount: f32, seed: u32) {
        let before = self.clone();
        for param in Param::all().iter().filter(|param| before.may_vary(param)) {
            let (value, domain) = (before.get(param.id()), param.domain());
            let stream = param.name().bytes().fold(seed.into(), |sum, byte| mix(sum, byte.into()));
            let nudge = amount.clamp(0.0, 1.0) * (2.0 * unit(stream, value.to_bits().into()) - 1.0);
            let varied = match Layer::locate(param.id()) {
                _ if is_depth(param.id()) => value * (1.0 + MAX_DEPTH_CHANGE * nudge),
                // What a filter takes away is not made up for, so these would change the loudness most.
                Some((_, Layer::Cutoff | Layer::LowCut | Layer::HighCut | Layer::Resonance)) => {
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
        let (id, (min, max)) = (param.id(), param.domain().range());
        let is_inside = min < self.get(id) && self.get(id) < max;
        let is_macro = Global::MACROS.map(ParamId::from).contains(&id);
        let mut targets = self.targets_of(id).peekable();
        let is_routing = is_macro || Route::locate(id).is_some();
        let has_effect = if is_routing { targets.peek().is_some() } else { self.uses(id) };
        // A modulator or an envelope that was left as it came is probably not in use.
        let is_chosen = self.get(id) != param.default() || Layer::locate(id).is_some();
        param.domain().is_continuous()
            && has_effect
            && (is_inside && is_chosen || is_macro)
            && !self.is_fixed(id)
            && targets.all(|target| !self.is_fixed(target) && !is_depth(target))
    }

    /// Whether it sets a level, a place, or a pitch that must stay in tune.
    fn is_fixed(&self, id: ParamId) -> bool {
        let Some((layer, field)) = Layer::locate(id) else {
            return matches!(Global::locate(id), Some((_, Global::Volume | Global::Velocity)))
                || matches!(Envelope::locate(id), Some((_, Envelope::Sustain)));
        };
        let is_full = |field: Layer| self.get(field.of(layer)) == 1.0;
        match field {
            Layer::Level | Layer::Gain | Layer::Pan | Layer::Follow | Layer::Keytrack => true,
            Layer::Correlation | Layer::ChannelDelay => true,
            Layer::Freq | Layer::Tune => is_full(Layer::Follow),
            Layer::Rate => is_full(Layer::Follow) && self.mode() == Mode::Keys,
            Layer::Cutoff => is_full(Layer::Keytrack),
            _ => false,
        }
    }

    /// What a macro, or the route that `id` belongs to, moves.
    fn targets_of(&self, id: ParamId) -> impl Iterator<Item = ParamId> {
        let reads = move |end: ParamId| Signal::from_value(self.get(end)).macro_id() == Some(id);
        let own = Route::locate(id).map(|(route, _)| route);
        (0..Route::COPIES)
            .filter(move |&at| {
                own == Some(at) || reads(Route::From.of(at)) || reads(Route::Via.of(at))
            })
            .filter_map(|route| ParamId::from_target(self.get(Route::To.of(route))))
    }
}

fn is_depth(id: ParamId) -> bool {
    matches!(Route::locate(id), Some((_, Route::Depth)))
}
