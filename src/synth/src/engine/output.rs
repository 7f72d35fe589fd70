//! What follows the sum of the voices: the reverb, the volume and the soft clipper.

use crate::dsp::memo::Memo;
use crate::dsp::reverb::Reverb;
use crate::dsp::{TICK, clipper, db_to_gain};
use crate::params::table::Global;
use crate::params::{Section, Values};
use crate::setup::Setup;
use crate::smoother::ParamSmoother;

#[derive(Clone, Copy)]
pub struct SpaceSettings {
    mix: f32,
    decay_s: f32,
    damp: f32,
}

impl SpaceSettings {
    pub fn of(live: &Values) -> Self {
        let (mix, decay_s) = (live[Global::SpaceMix], live[Global::SpaceDecay]);
        Self { mix, decay_s, damp: live[Global::SpaceDamp] }
    }
}

pub struct OutputStage {
    pub reverb: Box<Reverb>,
    volume: Memo<f32, f32>,
    limits: bool,
    /// The largest magnitude since the last reset, before the clipper.
    pub peak: f32,
}

impl OutputStage {
    pub fn new(Setup { sample_rate, limits, live, .. }: Setup) -> Self {
        let mut reverb = Box::new(Reverb::new(sample_rate));
        if live {
            reverb.prefault();
        }
        Self { reverb, volume: Memo::default(), limits, peak: 0.0 }
    }

    pub fn reset(&mut self) {
        self.reverb.reset();
        self.peak = 0.0;
    }

    /// Begins a tick.
    pub fn tune(&mut self, SpaceSettings { mix, decay_s, damp }: SpaceSettings) {
        self.reverb.tune(mix, decay_s, damp);
    }

    /// `audio` begins at `frame`, and ends within that tick unless the reverb is off.
    pub fn process(&mut self, mut audio: [&mut [f32]; 2], frame: i64, knobs: &ParamSmoother) {
        self.reverb.process(&mut audio, frame.rem_euclid(TICK as i64) as usize);
        let volume = Global::Volume.of(0);
        let mut gain = |frame: i64| *self.volume.get(knobs.at(volume, frame), db_to_gain);
        if knobs.is_moving(volume) {
            for index in 0..audio[0].len() {
                let gain = gain(frame + index as i64);
                audio.iter_mut().for_each(|side| side[index] *= gain);
            }
        }
        let gain = if knobs.is_moving(volume) { 1.0 } else { gain(frame) };
        for side in audio {
            self.peak = self.peak.max(clipper::scale_and_clip(side, gain, self.limits));
        }
    }
}
