//! Renders frames: the voices summed, then the reverb, the volume and the guard.

use super::{Engine, Master};
use crate::dsp::{TICK, db_to_gain, guard};
use crate::params::table::{Global, Modulator};
use crate::params::{MODULATORS, Section};

/// The most frames mixed at once, which stay in the fastest cache.
const LONGEST_STRETCH: usize = 16 * TICK;

impl Engine {
    /// Overwrites both slices with the next frames. The input is silent.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, false);
    }

    /// Like [`render`](Self::render), with the slices holding the input.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, true);
    }

    fn run(&mut self, left: &mut [f32], right: &mut [f32], has_input: bool) {
        self.outlet.clear();
        let (total, mut done) = (left.len().min(right.len()), 0);
        while done < total {
            self.begin();
            let offset = self.frame.rem_euclid(TICK as i64) as usize;
            if offset == 0 {
                self.tick(done);
                self.tune_reverb();
            }
            let needs_ticks = has_input || total - done <= TICK || self.needs_ticks();
            let stretch = if needs_ticks { TICK } else { LONGEST_STRETCH };
            let count = (total - done).min(stretch - offset).min(self.turn_lap());
            let outputs = [&mut left[done..done + count], &mut right[done..done + count]];
            if has_input {
                self.scene.input.push(self.frame, outputs[0], outputs[1]);
            } else {
                self.scene.input.push_silence(self.frame, count);
            }
            self.mix(offset, outputs);
            (self.frame, done) = (self.frame + count as i64, done + count);
        }
    }

    /// Whether [`tick`](Self::tick) or the reverb has anything to do. If not, the voices can run
    /// through many ticks by themselves.
    fn needs_ticks(&self) -> bool {
        let (scene, values) = (&self.scene, self.values());
        !scene.knobs.moving().is_empty()
            || scene.input.is_used()
            || scene.wiring.reaches_beyond_layers
            || (0..MODULATORS).any(|index| values[Modulator::Cc.of(index)] > 0.0)
            || values[Global::SpaceMix] > 0.0
            || !self.reverb.is_off()
    }

    /// Moves the controls that belong to no voice. `offset` is the tick's place in the block.
    pub(super) fn tick(&mut self, offset: usize) {
        self.scene.knobs.retire(self.frame);
        self.scene.input.measure();
        let Master { player, modulation } = &mut *self.master;
        // Routes to the layers alone are the voices' business.
        if self.scene.wiring.reaches_beyond_layers || !self.scene.knobs.moving().is_empty() {
            player.feel(&self.scene);
            let signals = player.signals(modulation.live()[0], self.frame, 0);
            modulation.update(&self.scene, self.frame, self.frame, &signals);
        }
        self.outlet.send(modulation, &self.scene, self.frame, offset);
    }

    fn tune_reverb(&mut self) {
        let modulation = match self.scene.wiring.reaches_beyond_layers {
            true => self.newest().1,
            false => &self.master.modulation,
        };
        let live = modulation.live()[0];
        self.reverb.tune(live[Global::SpaceMix], live[Global::SpaceDecay], live[Global::SpaceDamp]);
    }

    /// Fills `outputs`, which begin `offset` frames into a tick.
    fn mix(&mut self, offset: usize, mut outputs: [&mut [f32]; 2]) {
        outputs.iter_mut().for_each(|side| side.fill(0.0));
        for voice in self.voices.iter_mut().filter(|voice| voice.sounding) {
            voice.render(self.frame, &mut outputs, &self.scene, &mut self.workshop);
        }
        self.reverb.process(&mut outputs, offset);

        let (knobs, volume) = (&self.scene.knobs, Global::Volume.of(0));
        let mut gain = |frame: i64| *self.volume.get(knobs.at(volume, frame), db_to_gain);
        if knobs.is_moving(volume) {
            for index in 0..outputs[0].len() {
                let gain = gain(self.frame + index as i64);
                outputs.iter_mut().for_each(|side| side[index] *= gain);
            }
        }
        let gain = if knobs.is_moving(volume) { 1.0 } else { gain(self.frame) };
        for side in outputs {
            self.peak = self.peak.max(guard::deliver(side, gain, self.limits));
        }
    }
}
