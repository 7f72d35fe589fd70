//! Turns the knobs, the modulators and a note's controls into the values that a voice plays.

pub mod drawing;
pub mod matrix;
pub mod modulator;

use self::matrix::Signals;
use self::modulator::{Modulator, Origins};
use crate::context::VoiceContext;
use crate::params::table::{Layer, Modulator as Key, Route, Signal};
use crate::params::{LAYERS, MODULATORS, ParamId, ROUTES, Section, Values};
use crate::seeds;
use crate::timeline::Moment;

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
            Some((_, Layer::Solo)) => self.layers = [true; LAYERS],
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
    matrix_version: Option<u64>,
}

impl Modulation {
    pub fn live(&self) -> [&Values; 2] {
        [&self.live[0], &self.live[1]]
    }

    /// Starts afresh at `frame`. Chains of routes settle first, so that a rate which a macro moves
    /// counts as having held since its clock's origin.
    pub fn prime(&mut self, context: &VoiceContext, frame: i64, signals: &Signals) {
        let song = context.timeline.song_origin;
        self.origins = Origins { song, note: song, note_seed: 0 };
        (self.modulators, self.matrix_version) = Default::default();
        for _ in 0..context.matrix.passes() {
            self.evaluate(context, frame, context.timeline.at(frame), signals);
        }
        self.modulators.iter_mut().for_each(Modulator::run);
    }

    /// Takes the knobs as they stand at `knob_frame`, and the modulators at `frame`. A route to a
    /// modulator, a macro or another route takes effect in the next call.
    pub fn update(
        &mut self,
        context: &VoiceContext,
        knob_frame: i64,
        frame: i64,
        signals: &Signals,
    ) -> Changes {
        if context.matrix.is_empty
            && context.knobs.moving().is_empty()
            && self.matrix_version == Some(context.matrix.version)
        {
            return Changes::default();
        }
        let changes = self.evaluate(context, knob_frame, context.timeline.at(frame), signals);
        self.modulators.iter_mut().for_each(Modulator::run);
        changes
    }

    /// Brings one modulator's clocks up to date.
    pub fn tune(&mut self, index: usize, context: &VoiceContext, knob_frame: i64, now: Moment) {
        let (values, unmodulated_hz) =
            (&self.live[0], context.knobs.at(Key::Rate.of(index), knob_frame));
        let seed = seeds::modulator(values, index);
        self.modulators[index].tune(
            values.section(index),
            unmodulated_hz,
            seed,
            &self.origins,
            now,
            &context.timeline,
        );
    }

    /// A modulator's output in the left channel, whether or not a route reads it.
    pub fn value(&mut self, index: usize, context: &VoiceContext, frame: i64) -> f32 {
        let now = context.timeline.at(frame);
        self.tune(index, context, frame, now);
        self.modulators[index].value(
            (self.live[0].section(index), context.patch().drawing(index)),
            now,
            0,
            0.0,
        )
    }

    fn evaluate(
        &mut self,
        context: &VoiceContext,
        knob_frame: i64,
        now: Moment,
        signals: &Signals,
    ) -> Changes {
        let (VoiceContext { knobs, matrix, .. }, mut changes) = (context, Changes::default());
        if self.matrix_version.replace(matrix.version) != Some(matrix.version) {
            (self.live, changes) = ([knobs.patch.values; 2], Changes::ALL);
        }
        for &id in knobs.moving().iter().filter(|&&id| !matrix.moves(id)) {
            let value = knobs.at(id, knob_frame);
            (self.live[0][id], self.live[1][id]) = (value, value);
            changes.note(id);
        }
        (0..MODULATORS).for_each(|index| self.tune(index, context, knob_frame, now));

        let wide = |index: usize| {
            matrix.read[index]
                && (matrix.widened[index] || self.live[0][Key::Stereo.of(index)] > 0.0)
        };
        let left = self.targets(0, context, knob_frame, now, signals);
        let right = if (0..MODULATORS).any(wide) {
            self.targets(1, context, knob_frame, now, signals)
        } else {
            left
        };
        for connection in matrix.connections() {
            for (live, targets) in self.live.iter_mut().zip([&left, &right]) {
                if std::mem::replace(&mut live[connection.to], targets[connection.route])
                    != targets[connection.route]
                {
                    changes.note(connection.to);
                }
            }
        }
        changes
    }

    /// The new value of each route's target.
    fn targets(
        &self,
        side: usize,
        context: &VoiceContext,
        knob_frame: i64,
        now: Moment,
        signals: &Signals,
    ) -> [f32; ROUTES] {
        let (live, matrix) = (&self.live[side], &context.matrix);
        let modulator = |index: usize, behind: f32| {
            0.5 + 0.5
                * self.modulators[index].value(
                    (live.section(index), context.patch().drawing(index)),
                    now,
                    context.config.channels[side],
                    behind,
                )
        };
        let present: [f32; MODULATORS] =
            std::array::from_fn(
                |index| if matrix.read[index] { modulator(index, 0.0) } else { 0.0 },
            );
        let share = |signal: Signal, behind: f32| match (signal, signal.modulator()) {
            (_, Some(index)) if behind > 0.0 => modulator(index, behind),
            (_, Some(index)) => present[index],
            (Signal::Input, _) => context.follower.level(),
            _ => signals.share(signal, live),
        };
        matrix.targets(live, |id| context.knobs.at(id, knob_frame), share)
    }
}
