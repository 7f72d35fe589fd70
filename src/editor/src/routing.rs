//! Routes and their sources as the editor names, finds and makes them.

use std::sync::LazyLock;

use sough_synth::Route as Field;
use sough_synth::{Domain, MACROS, ParamId, Part, Patch, ROUTES, Section, Signal, Unit, preview};

pub const MODULATORS: [Signal; 4] = [Signal::Mod1, Signal::Mod2, Signal::Mod3, Signal::Mod4];
pub const ENVELOPES: [Signal; 2] = [Signal::Env1, Signal::Env2];
pub const MACRO_SIGNALS: [Signal; MACROS] =
    [Signal::Macro1, Signal::Macro2, Signal::Macro3, Signal::Macro4];
pub const PERFORMANCE_SOURCES: [Signal; 6] =
    [Signal::Velocity, Signal::Key, Signal::Wheel, Signal::Pressure, Signal::Timbre, Signal::Input];

/// One route, by its index.
pub struct Route(pub usize);

pub static ALL: LazyLock<[Route; ROUTES]> = LazyLock::new(|| std::array::from_fn(Route));

impl Route {
    pub fn id(&self, field: Field) -> ParamId {
        field.of(self.0)
    }

    pub fn source(&self, patch: &Patch) -> Signal {
        Signal::from_value(patch.get(self.id(Field::From)))
    }

    pub fn target(&self, patch: &Patch) -> Option<ParamId> {
        ParamId::from_target(patch.get(self.id(Field::To)))
    }

    pub fn is_free(&self, patch: &Patch) -> bool {
        self.source(patch) == Signal::Off && self.target(patch).is_none()
    }

    /// The lowest and the highest value to which this route alone takes its target.
    pub fn range(&self, patch: &Patch) -> Option<[f32; 2]> {
        let (target, reach) = (self.target(patch)?, preview::route_reach(patch, self.0));
        Some([reach.0, reach.1].map(|by| target.param().domain().shift(patch.get(target), by)))
    }

    /// The range in the target's unit: `220 Hz to 1.8 kHz`.
    pub fn describe_range(&self, patch: &Patch) -> Option<String> {
        let (param, [low, high]) = (self.target(patch)?.param(), self.range(patch)?);
        Some(format!("{} to {}", param.format(low), param.format(high)))
    }

    pub fn clear(&self, patch: &mut Patch) {
        for id in Field::FIELDS.iter().map(|&field| self.id(field)) {
            patch.set(id, id.param().default());
        }
    }
}

/// The routes that move `target`.
pub fn routes_to(patch: &Patch, target: ParamId) -> Vec<&'static Route> {
    let moves = |it: &&Route| it.target(patch) == Some(target) && it.source(patch) != Signal::Off;
    ALL.iter().filter(moves).collect()
}

/// How many routes read `source`.
pub fn count_from(patch: &Patch, source: Signal) -> usize {
    let reads = |route: &&Route| {
        let ends = [route.source(patch), Signal::from_value(patch.get(route.id(Field::Via)))];
        route.target(patch).is_some() && ends[0] != Signal::Off && ends.contains(&source)
    };
    ALL.iter().filter(reads).count()
}

/// Routes `source` to `target`, unless that is done already.
pub fn connect(patch: &mut Patch, source: Signal, target: ParamId) -> Result<(), String> {
    if routes_to(patch, target).iter().any(|route| route.source(patch) == source) {
        return Ok(());
    }
    let route = ALL.iter().find(|route| route.is_free(patch));
    let route = route.ok_or(format!("All {ROUTES} routes are in use. Remove one under Routes."))?;
    route.clear(patch);
    patch.set(route.id(Field::From), source.into());
    patch.set(route.id(Field::To), target.as_target());
    patch.set(route.id(Field::Depth), initial_depth(target.param().domain()));
    Ok(())
}

/// A depth that is audible but cannot make the sound much louder.
fn initial_depth(domain: Domain) -> f32 {
    let (min, max) = domain.range();
    match domain.unit() {
        Unit::Decibels => 6.0 / (max - min),
        Unit::Semitones => 1.0 / (max - min),
        Unit::Hertz | Unit::Seconds => 0.1,
        _ => 0.25,
    }
}

/// The section of the table that shapes `source`, or else its stored name: `mod1`, `wheel`.
pub fn key(source: Signal) -> String {
    Field::From.of(0).param().format_exact(source.into())
}

/// `Mod 1`, `Wheel`, or the name that the preset gives a macro.
pub fn name(part: &Part, source: Signal) -> String {
    let named = MACRO_SIGNALS.iter().zip(&part.macros).find(|(signal, _)| **signal == source);
    match named {
        Some((_, name)) if !name.is_empty() => name.clone(),
        _ => title_case(&key(source)),
    }
}

/// One or two characters that tell sources apart where there is no space for a name.
pub fn tag(source: Signal) -> String {
    let name = title_case(&key(source));
    match name.split_once(' ') {
        Some(("Mod", number)) => number.to_owned(),
        Some((word, number)) => format!("{}{number}", &word[..1]),
        None => name[..1].to_owned(),
    }
}

/// `Low cut` for `low_cut`, and `Layer 1` for `layer1`.
pub fn title_case(key: &str) -> String {
    let (word, number) = key.split_at(key.trim_end_matches(char::is_numeric).len());
    let capitals = if matches!(word, "cc" | "mpe") { word.len() } else { word.len().min(1) };
    let (head, rest) = word.split_at(capitals);
    format!("{}{} {number}", head.to_uppercase(), rest.replace('_', " ")).trim().to_owned()
}

/// What a scene calls one of its macros.
pub fn scene_macro_name(sound: &sough_synth::Sound, index: usize) -> String {
    Some(sound.macros[index].clone())
        .filter(|name| !name.is_empty())
        .unwrap_or(format!("Macro {}", index + 1))
}
