//! The routes that are connected, and what follows from how they are.

use crate::params::table::{Envelope, Global, Layer, Modulator, Polarity, Route, Signal, Source};
use crate::params::{Fields, LAYERS, MACROS, MODULATORS, ParamId, ROUTES, Section, Values};

/// The routes of the first release.
const FIRST_ROUTES: usize = 12;

/// The route sources that belong to a voice, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Signals {
    pub envelopes: [f32; 2],
    pub velocity: f32,
    pub key: f32,
    pub wheel: f32,
    pub pressure: f32,
    pub timbre: f32,
}

impl Signals {
    /// The `key` signal: the middle at note 60, and the ends five octaves away.
    pub fn key(semitones: f32) -> f32 {
        (0.5 + semitones / 120.0).clamp(0.0, 1.0)
    }

    /// Where a source stands, unless it is a modulator or the input. No source at all counts as 1.
    pub fn share(&self, signal: Signal, live: &Values) -> f32 {
        match signal {
            Signal::Env1 => self.envelopes[0],
            Signal::Env2 => self.envelopes[1],
            Signal::Velocity => self.velocity,
            Signal::Key => self.key,
            Signal::Wheel => self.wheel,
            Signal::Pressure => self.pressure,
            Signal::Timbre => self.timbre,
            _ => signal.macro_id().map_or(1.0, |id| live[id]),
        }
    }
}

impl Signal {
    /// The modulator that it reads, counted from 0.
    pub fn modulator(self) -> Option<usize> {
        (self as usize).checked_sub(Self::Mod1 as usize).filter(|&index| index < MODULATORS)
    }

    /// The macro that it reads.
    pub(crate) fn macro_id(self) -> Option<ParamId> {
        let index =
            (self as usize).checked_sub(Self::Macro1 as usize).filter(|&index| index < MACROS)?;
        Some(Global::MACROS[index].into())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Connection {
    pub route: usize,
    pub from: Signal,
    pub via: Signal,
    pub to: ParamId,
    pub swings_both_ways: bool,
}

impl Connection {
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

    /// Whether this reads something that a parameter changes.
    fn listens_to(&self, id: ParamId) -> bool {
        let modulator = Modulator::locate(id).map(|(index, _)| index);
        let envelope = Envelope::locate(id).map(|(index, _)| [Signal::Env1, Signal::Env2][index]);
        let moved = |signal: Signal| {
            envelope == Some(signal)
                || signal.macro_id() == Some(id)
                || (modulator.is_some() && signal.modulator() == modulator)
        };
        moved(self.from)
            || moved(self.via)
            || Route::locate(id).is_some_and(|(route, _)| route == self.route)
    }
}

#[derive(Clone, Copy, Default)]
pub struct ModMatrix {
    connections: [Option<Connection>; ROUTES],
    /// The routes up to the last one that is connected.
    used: usize,
    /// Counts the changes, so that a voice knows when to drop its old targets.
    pub version: u64,
    /// The modulators that a route reads.
    pub read: [bool; MODULATORS],
    /// Whether a route changes each one's `stereo`.
    pub widened: [bool; MODULATORS],
    pub is_empty: bool,
    pub reaches_beyond_layers: bool,
    /// For each route, the first one that has the same target.
    first_alike: [usize; ROUTES],
}

impl ModMatrix {
    pub fn of(values: &Values, version: u64) -> Self {
        Self::from_connections(std::array::from_fn(|route| Connection::of(values, route)), version)
    }

    fn from_connections(connections: [Option<Connection>; ROUTES], version: u64) -> Self {
        let any = |test: &dyn Fn(&Connection) -> bool| connections.iter().flatten().any(test);
        Self {
            connections,
            used: connections.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
            version,
            read: std::array::from_fn(|index| {
                any(&|connection| {
                    [connection.from, connection.via]
                        .iter()
                        .any(|signal| signal.modulator() == Some(index))
                })
            }),
            widened: std::array::from_fn(|index| {
                any(&|connection| connection.to == Modulator::Stereo.of(index))
            }),
            is_empty: !any(&|_| true),
            reaches_beyond_layers: any(&|connection| Layer::locate(connection.to).is_none()),
            first_alike: connections.map(|connection| {
                connections
                    .iter()
                    .position(|other| {
                        other.map(|other| other.to) == connection.map(|connection| connection.to)
                    })
                    .unwrap_or(0)
            }),
        }
    }

    pub fn connections(&self) -> impl Iterator<Item = &Connection> {
        self.connections[..self.used].iter().flatten()
    }

    /// Whether a route aims at the parameter.
    pub fn moves(&self, id: ParamId) -> bool {
        self.connections().any(|connection| connection.to == id)
    }

    /// The passes in which any chain of these routes settles. Routes that feed back never do, so
    /// their sound depends on the number, and it stays as it was where there were twelve routes.
    pub fn passes(&self) -> usize {
        if self.used <= FIRST_ROUTES { FIRST_ROUTES } else { ROUTES }
    }

    /// The new value of each route's target. `knob` gives a parameter before its routes, and
    /// `share` a source from 0 to 1, some cells behind where it stands.
    pub fn targets(
        &self,
        live: &Values,
        knob: impl Fn(ParamId) -> f32,
        share: impl Fn(Signal, f32) -> f32,
    ) -> [f32; ROUTES] {
        let mut travels = [0.0; ROUTES];
        for connection in self.connections() {
            let keys = live.section(connection.route);
            travels[self.first_alike[connection.route]] += connection
                .travel(keys, share(connection.from, keys[Route::Offset]).clamp(0.0, 1.0))
                * share(connection.via, 0.0);
        }
        let mut targets = [0.0; ROUTES];
        for connection in self.connections() {
            targets[connection.route] = match self.first_alike[connection.route] {
                first if first < connection.route => targets[first],
                first => connection.to.param().domain().shift(knob(connection.to), travels[first]),
            };
        }
        targets
    }

    /// The values after the routes that hold still while nobody plays.
    pub fn settle(&self, values: &Values, signals: &Signals) -> Values {
        let (steady, mut live) = (self.part(true, &[]), *values);
        for _ in 0..self.passes() {
            let targets =
                steady.targets(&live, |id| values[id], |signal, _| signals.share(signal, &live));
            steady
                .connections()
                .for_each(|connection| live[connection.to] = targets[connection.route]);
        }
        live
    }

    /// The least and the most that routes can make of a parameter, whatever their depths become.
    pub fn extremes(&self, values: &Values, id: ParamId) -> [f32; 2] {
        let reach = |connection: &Connection| {
            let depth = Route::Depth.of(connection.route);
            if self.moves(depth) { 1.0 } else { values[depth].abs() }
        };
        let travel: f32 =
            self.connections().filter(|connection| connection.to == id).map(reach).sum();
        [-travel, travel].map(|travel| id.param().domain().shift(values[id], travel))
    }

    /// For each route, a bit for every route that affects what it reads.
    fn influences(&self) -> [u32; ROUTES] {
        let direct = |connection: Connection| {
            self.connections()
                .filter(|other| connection.listens_to(other.to))
                .map(|other| 1 << other.route)
                .sum()
        };
        let mut sets = self.connections.map(|connection| connection.map_or(0, direct));
        for middle in 0..ROUTES {
            sets = sets.map(|set| if set >> middle & 1 == 1 { set | sets[middle] } else { set });
        }
        sets
    }

    /// The routes that hold still while nobody plays and only the `turned` knobs move, or else the others.
    fn part(&self, steady: bool, turned: &[ParamId]) -> Self {
        let moves_by_itself =
            |signal: Signal| signal.modulator().is_some() || signal == Signal::Input;
        let movers: u32 = self
            .connections()
            .filter(|connection| {
                moves_by_itself(connection.from)
                    || moves_by_itself(connection.via)
                    || turned.iter().any(|&id| connection.listens_to(id))
            })
            .map(|connection| 1 << connection.route)
            .sum();
        let influences = self.influences();
        let is_steady = |connection: &Connection| {
            (influences[connection.route] | 1 << connection.route) & movers == 0
        };
        Self::from_connections(
            self.connections
                .map(|connection| connection.filter(|connection| is_steady(connection) == steady)),
            self.version + 1,
        )
    }

    /// Whether the sound at a time depends on all the time before it: when a rate is `turned` or routed,
    /// whose position is its integral, or feeds back into itself.
    pub fn needs_history(
        &self,
        values: &Values,
        sources: [Source; LAYERS],
        turned: &[ParamId],
    ) -> bool {
        let is_rate = |id: ParamId| match (Layer::locate(id), Modulator::locate(id)) {
            (Some((layer, key)), _) => {
                sources[layer].info().is_some_and(|info| info.rates.contains(&key))
            }
            (_, Some((_, key))) => matches!(key, Modulator::Rate | Modulator::Lacunarity),
            _ => false,
        };
        let feeds_back =
            self.influences().iter().enumerate().any(|(route, set)| set >> route & 1 == 1);
        feeds_back
            || turned.iter().any(|&id| is_rate(id))
            || self.part(false, turned).connections().any(|connection| {
                let depth = Route::Depth.of(connection.route);
                is_rate(connection.to)
                    && (turned.contains(&depth) || self.extremes(values, depth) != [0.0; 2])
            })
    }
}
