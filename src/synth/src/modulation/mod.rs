//! Turns the knobs, the modulators and a player's touch into the values that a voice plays.

pub mod modulator;
pub mod wiring;

use self::modulator::{Modulator, Origins};
use crate::params::table::{Layer, Modulator as Key, Route, Signal};
use crate::params::{LAYERS, MODULATORS, ParamId, ROUTES, Section, Values};
use crate::scene::Scene;
use crate::seeds;
use crate::timeline::Moment;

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
}

/// Which layers have to be tuned again.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub layers: [bool; LAYERS],
    /// Something outside the layers.
    pub shared: bool,
}

impl Changes {
    pub const ALL: Self = Self { layers: [true; LAYERS], shared: true };

    fn note(&mut self, id: ParamId) {
        match Layer::locate(id) {
            Some((layer, _)) => self.layers[layer] = true,
            None => self.shared |= Route::locate(id).is_none() && Key::locate(id).is_none(),
        }
    }
}

/// Each voice has its own, since a route may move a modulator's rate with that voice's velocity.
#[derive(Clone, Default)]
pub struct Modulation {
    /// Every parameter after its routes, for the left and the right channel.
    live: [Values; 2],
    pub modulators: [Modulator; MODULATORS],
    pub origins: Origins,
    wiring_version: Option<u64>,
}

impl Modulation {
    pub fn live(&self) -> [&Values; 2] {
        [&self.live[0], &self.live[1]]
    }

    /// Starts afresh at `frame`. Chains of routes settle first, so that a rate which a macro moves
    /// counts as having held since its clock's origin.
    pub fn prime(&mut self, scene: &Scene, frame: i64, signals: &Signals) {
        let song = scene.timeline.song_origin;
        self.origins = Origins { song, note: song, note_seed: 0 };
        (self.modulators, self.wiring_version) = Default::default();
        for _ in 0..ROUTES {
            self.evaluate(scene, frame, scene.timeline.at(frame), signals);
        }
        self.modulators.iter_mut().for_each(Modulator::run);
    }

    /// Takes the knobs as they stand at `knob_frame`, and the modulators at `frame`. A route to a
    /// modulator, a macro or another route takes effect in the next call.
    pub fn update(
        &mut self,
        scene: &Scene,
        knob_frame: i64,
        frame: i64,
        signals: &Signals,
    ) -> Changes {
        if scene.wiring.is_empty
            && scene.knobs.moving().is_empty()
            && self.wiring_version == Some(scene.wiring.version)
        {
            return Changes::default();
        }
        let changes = self.evaluate(scene, knob_frame, scene.timeline.at(frame), signals);
        self.modulators.iter_mut().for_each(Modulator::run);
        changes
    }

    /// Brings one modulator's clocks up to date.
    pub fn tune(&mut self, index: usize, scene: &Scene, knob_frame: i64, now: Moment) {
        let (values, unmodulated_hz) =
            (&self.live[0], scene.knobs.at(Key::Rate.of(index), knob_frame));
        let seed = seeds::modulator(values, index);
        self.modulators[index].tune(
            values.section(index),
            unmodulated_hz,
            seed,
            &self.origins,
            now,
            &scene.timeline,
        );
    }

    /// A modulator's output in the left channel, whether or not a route reads it.
    pub fn value(&mut self, index: usize, scene: &Scene, frame: i64) -> f32 {
        let now = scene.timeline.at(frame);
        self.tune(index, scene, frame, now);
        self.modulators[index].value(self.live[0].section(index), now, 0, 0.0)
    }

    fn evaluate(
        &mut self,
        scene: &Scene,
        knob_frame: i64,
        now: Moment,
        signals: &Signals,
    ) -> Changes {
        let (Scene { knobs, wiring, .. }, mut changes) = (scene, Changes::default());
        if self.wiring_version.replace(wiring.version) != Some(wiring.version) {
            (self.live, changes) = ([knobs.patch.values; 2], Changes::ALL);
        }
        for &id in knobs.moving().iter().filter(|&&id| wiring.wires().all(|wire| wire.to != id)) {
            let value = knobs.at(id, knob_frame);
            (self.live[0][id], self.live[1][id]) = (value, value);
            changes.note(id);
        }
        (0..MODULATORS).for_each(|index| self.tune(index, scene, knob_frame, now));

        let wide = |index: usize| {
            wiring.read[index]
                && (wiring.widened[index] || self.live[0][Key::Stereo.of(index)] > 0.0)
        };
        let left = self.targets(0, scene, knob_frame, now, signals);
        let right = if (0..MODULATORS).any(wide) {
            self.targets(1, scene, knob_frame, now, signals)
        } else {
            left
        };
        for wire in wiring.wires() {
            for (live, targets) in self.live.iter_mut().zip([&left, &right]) {
                if std::mem::replace(&mut live[wire.to], targets[wire.route]) != targets[wire.route]
                {
                    changes.note(wire.to);
                }
            }
        }
        changes
    }

    /// The new value of each route's target.
    fn targets(
        &self,
        side: usize,
        scene: &Scene,
        knob_frame: i64,
        now: Moment,
        signals: &Signals,
    ) -> [f32; ROUTES] {
        let (live, wiring) = (&self.live[side], &scene.wiring);
        let modulator = |index: usize, behind: f32| {
            0.5 + 0.5
                * self.modulators[index].value(
                    live.section(index),
                    now,
                    scene.kit.channels[side],
                    behind,
                )
        };
        let present: [f32; MODULATORS] =
            std::array::from_fn(
                |index| if wiring.read[index] { modulator(index, 0.0) } else { 0.0 },
            );
        let share = |signal: Signal, behind: f32| match (signal, signal.modulator()) {
            (_, Some(index)) if behind > 0.0 => modulator(index, behind),
            (_, Some(index)) => present[index],
            (Signal::Env1, _) => signals.envelopes[0],
            (Signal::Env2, _) => signals.envelopes[1],
            (Signal::Velocity, _) => signals.velocity,
            (Signal::Key, _) => signals.key,
            (Signal::Wheel, _) => signals.wheel,
            (Signal::Pressure, _) => signals.pressure,
            (Signal::Timbre, _) => signals.timbre,
            (Signal::Input, _) => scene.input.level(),
            _ => signal.macro_id().map_or(1.0, |id| live[id]),
        };
        let mut travels = [0.0; ROUTES];
        for wire in wiring.wires() {
            let keys = live.section(wire.route);
            travels[wiring.first_alike[wire.route]] += wire
                .travel(keys, share(wire.from, keys[Route::Offset]).clamp(0.0, 1.0))
                * share(wire.via, 0.0);
        }
        let mut targets = [0.0; ROUTES];
        for wire in wiring.wires() {
            targets[wire.route] = match wiring.first_alike[wire.route] {
                first if first < wire.route => targets[first],
                first => wire
                    .to
                    .param()
                    .domain()
                    .shift(scene.knobs.at(wire.to, knob_frame), travels[first]),
            };
        }
        targets
    }
}
