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

pub struct Space {
    pub reverb: Box<Reverb>,
    volume: Memo<f32, f32>,
    limits: bool,
    /// If another thread does this work: the reverb's settings, for it to pick up.
    pub log: Option<Vec<SpaceSettings>>,
}

impl Space {
    pub fn new(Setup { sample_rate, limits, live, .. }: Setup) -> Self {
        let mut reverb = Box::new(Reverb::new(sample_rate));
        if live {
            reverb.prefault();
        }
        Self { reverb, volume: Memo::default(), limits, log: None }
    }

    /// One that leaves the audio as it is.
    pub fn detached(sample_rate: f32) -> Self {
        Self { log: Some(Vec::new()), ..Self::new(Setup::offline(sample_rate)) }
    }

    /// Begins a tick.
    pub fn tune(&mut self, space: SpaceSettings) {
        match &mut self.log {
            Some(log) => log.push(space),
            None => self.reverb.tune(space.mix, space.decay_s, space.damp),
        }
    }

    /// `audio` begins at `frame`, and ends within that tick unless the reverb is off.
    pub fn process(&mut self, mut audio: [&mut [f32]; 2], frame: i64, knobs: &ParamSmoother) {
        if self.log.is_some() {
            return;
        }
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
            clipper::scale_and_clip(side, gain, self.limits);
        }
    }
}
