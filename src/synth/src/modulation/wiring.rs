//! The routes that are connected, and what follows from how they are.

use crate::params::table::{Envelope, Global, Layer, Modulator, Polarity, Route, Signal, Source};
use crate::params::{Fields, LAYERS, MACROS, MODULATORS, ParamId, ROUTES, Section, Values};

impl Signal {
    pub(crate) fn modulator(self) -> Option<usize> {
        (self as usize).checked_sub(Self::Mod1 as usize).filter(|&index| index < MODULATORS)
    }

    pub(crate) fn macro_id(self) -> Option<ParamId> {
        let index =
            (self as usize).checked_sub(Self::Macro1 as usize).filter(|&index| index < MACROS)?;
        Some([Global::Macro1, Global::Macro2, Global::Macro3, Global::Macro4][index].of(0))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Wire {
    pub route: usize,
    pub from: Signal,
    pub via: Signal,
    pub to: ParamId,
    pub swings_both_ways: bool,
}

impl Wire {
    pub fn of(values: &Values, route: usize) -> Option<Self> {
        let keys = values.section(route);
        let from =
            Some(Signal::from_value(keys[Route::From])).filter(|&from| from != Signal::Off)?;
        let swings_both_ways = match Polarity::from_value(keys[Route::Polarity]) {
            Polarity::Auto => from.modulator().is_some() || from == Signal::Key,
            polarity => polarity == Polarity::Both,
        };
        let (via, to) =
            (Signal::from_value(keys[Route::Via]), ParamId::from_target(keys[Route::To])?);
        Some(Self { route, from, via, to, swings_both_ways })
    }

    /// The travel that it adds when its source stands at `share`, from 0 to 1.
    pub fn travel(&self, keys: Fields<Route>, share: f32) -> f32 {
        let curve = |x: f32| libm::powf(x, 1.0 + 5.0 * keys[Route::Bend].abs());
        let bent = match keys[Route::Bend] {
            0.0 => share,
            0.0.. => curve(share),
            _ => 1.0 - curve(1.0 - share),
        };
        keys[Route::Depth] * if self.swings_both_ways { 2.0 * bent - 1.0 } else { bent }
    }

    /// Whether `other` moves something that this reads.
    fn listens_to(&self, other: &Self) -> bool {
        let modulator = Modulator::locate(other.to).map(|(index, _)| index);
        let envelope =
            Envelope::locate(other.to).map(|(index, _)| [Signal::Env1, Signal::Env2][index]);
        let moved = |signal: Signal| {
            envelope == Some(signal)
                || signal.macro_id() == Some(other.to)
                || (modulator.is_some() && signal.modulator() == modulator)
        };
        moved(self.from)
            || moved(self.via)
            || Route::locate(other.to).is_some_and(|(route, _)| route == self.route)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Wiring {
    wires: [Option<Wire>; ROUTES],
    /// Counts the changes, so that a voice can tell when to drop its old targets.
    pub version: u64,
    /// The modulators that a route reads.
    pub read: [bool; MODULATORS],
    /// Whether a route changes each one's `stereo`.
    pub widened: [bool; MODULATORS],
    pub is_empty: bool,
    pub reaches_beyond_layers: bool,
    /// For each route, the first one that has the same target.
    pub first_alike: [usize; ROUTES],
}

impl Wiring {
    pub fn of(values: &Values, version: u64) -> Self {
        Self::from_wires(std::array::from_fn(|route| Wire::of(values, route)), version)
    }

    fn from_wires(wires: [Option<Wire>; ROUTES], version: u64) -> Self {
        let any = |test: &dyn Fn(&Wire) -> bool| wires.iter().flatten().any(test);
        Self {
            wires,
            version,
            read: std::array::from_fn(|index| {
                any(&|wire| {
                    [wire.from, wire.via].iter().any(|signal| signal.modulator() == Some(index))
                })
            }),
            widened: std::array::from_fn(|index| {
                any(&|wire| wire.to == Modulator::Stereo.of(index))
            }),
            is_empty: !any(&|_| true),
            reaches_beyond_layers: any(&|wire| Layer::locate(wire.to).is_none()),
            first_alike: wires.map(|wire| {
                wires
                    .iter()
                    .position(|other| other.map(|other| other.to) == wire.map(|wire| wire.to))
                    .unwrap_or(0)
            }),
        }
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        self.wires.iter().flatten()
    }

    /// The least and the most that routes can make of a parameter, whatever their depths become.
    pub fn extremes(&self, values: &Values, id: ParamId) -> [f32; 2] {
        let reach = |wire: &Wire| {
            let depth = Route::Depth.of(wire.route);
            if self.wires().any(|other| other.to == depth) { 1.0 } else { values[depth].abs() }
        };
        let travel: f32 = self.wires().filter(|wire| wire.to == id).map(reach).sum();
        [-travel, travel].map(|travel| id.param().domain().shift(values[id], travel))
    }

    /// For each route, a bit for every route that has a hand in what it reads.
    fn influences(&self) -> [u32; ROUTES] {
        let direct = |wire: Wire| {
            self.wires().filter(|other| wire.listens_to(other)).map(|other| 1 << other.route).sum()
        };
        let mut sets = self.wires.map(|wire| wire.map_or(0, direct));
        for middle in 0..ROUTES {
            sets = sets.map(|set| if set >> middle & 1 == 1 { set | sets[middle] } else { set });
        }
        sets
    }

    /// The routes that hold still while nobody plays.
    pub fn steady(&self) -> Self {
        self.part(true)
    }

    /// The routes that move by themselves.
    fn moving(&self) -> Self {
        self.part(false)
    }

    fn part(&self, steady: bool) -> Self {
        let restless = |signal: Signal| signal.modulator().is_some() || signal == Signal::Input;
        let movers: u32 = self
            .wires()
            .filter(|wire| restless(wire.from) || restless(wire.via))
            .map(|wire| 1 << wire.route)
            .sum();
        let influences = self.influences();
        let is_steady = |wire: &Wire| (influences[wire.route] | 1 << wire.route) & movers == 0;
        Self::from_wires(
            self.wires.map(|wire| wire.filter(|wire| is_steady(wire) == steady)),
            self.version + 1,
        )
    }

    /// Whether the sound at a time depends on all the time before it: when a route moves a rate,
    /// whose position is its integral, or feeds back into itself.
    pub fn needs_history(&self, values: &Values, sources: [Source; LAYERS]) -> bool {
        let is_rate = |id: ParamId| match (Layer::locate(id), Modulator::locate(id)) {
            (Some((layer, key)), _) => match sources[layer] {
                Source::Line => {
                    matches!(key, Layer::Rate | Layer::Lacunarity | Layer::Tune | Layer::Follow)
                }
                Source::Orbit => {
                    matches!(
                        key,
                        Layer::Freq | Layer::Tune | Layer::Follow | Layer::Drift | Layer::Detune
                    )
                }
                Source::Dust => key == Layer::Density,
                _ => false,
            },
            (_, Some((_, key))) => matches!(key, Modulator::Rate | Modulator::Lacunarity),
            _ => false,
        };
        let feeds_back =
            self.influences().iter().enumerate().any(|(route, set)| set >> route & 1 == 1);
        feeds_back
            || self.moving().wires().any(|wire| {
                is_rate(wire.to) && self.extremes(values, Route::Depth.of(wire.route)) != [0.0; 2]
            })
    }
}
