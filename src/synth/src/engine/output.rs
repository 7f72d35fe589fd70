//! What follows the sum of the voices: the echo, the reverb, the volume and the soft clipper.

use sough_noise::hash;

use crate::dsp::echo::{Echo, EchoSettings, Wobble};
use crate::dsp::memo::Memo;
use crate::dsp::reverb::Reverb;
use crate::dsp::{TICK, clipper, db_to_gain};
use crate::params::table::{Global, MAX_ECHO_S, sync_beats};
use crate::params::{Section, Values};
use crate::seeds;
use crate::setup::Setup;
use crate::smoother::ParamSmoother;
use crate::timeline::Timeline;

/// The cells a second of the echo's wow and of its flutter, and how far each moves the delay at most.
const DRIFTS: [(f64, f32); 2] = [(1.1, 0.004), (9.0, 0.000_15)];

/// The time between the echo's repeats, for a `sync` and a `time`.
pub fn echo_seconds(sync: f32, seconds: f32, bpm: f64) -> f32 {
    let synced = sync_beats(sync).map(|beats| (beats * 60.0 / bpm) as f32);
    let mut halved = std::iter::successors(synced, |seconds| Some(seconds / 2.0));
    halved.find(|&seconds| seconds <= MAX_ECHO_S).unwrap_or(seconds)
}

/// The wow and the flutter from a `frame` of the song on. They wrap with a loop.
fn wobbles(seed: u64, frame: i64, sample_rate: f64, loop_frames: Option<i64>) -> [Wobble; 2] {
    [0, 1].map(|index| {
        let (hz, reach_s) = DRIFTS[index];
        let cells = loop_frames.map(|frames| (hz * frames as f64 / sample_rate).round().max(2.0));
        let step = cells
            .zip(loop_frames)
            .map_or(hz / sample_rate, |(cells, frames)| cells / frames as f64);
        let place = frame as f64 * step;
        let value = |ahead: i64| {
            let cell =
                (place.floor() as i64 + ahead).rem_euclid(cells.map_or(i64::MAX, |it| it as i64));
            f64::from(reach_s * (2.0 * hash::unit(hash::mix(seed, index as u64), cell) - 1.0))
                * sample_rate
        };
        Wobble { place: place - place.floor(), step, frames: [0, 1, 2].map(value) }
    })
}

#[derive(Clone, Copy)]
pub struct SpaceSettings {
    mix: f32,
    decay_s: f32,
    damp: f32,
    echo: EchoSettings,
}

impl SpaceSettings {
    /// For the tick that begins at `frame`.
    pub fn of(live: &Values, timeline: &Timeline, frame: i64, loop_frames: Option<i64>) -> Self {
        let position = frame - timeline.song_origin.frames;
        let of_side = |side| {
            wobbles(seeds::echo(live, side), position, timeline.sample_rate.into(), loop_frames)
        };
        let echo = (live[Global::EchoMix] > 0.0).then(|| EchoSettings {
            mix: live[Global::EchoMix],
            seconds: echo_seconds(live[Global::EchoSync], live[Global::EchoTime], timeline.bpm),
            drift: live[Global::EchoDrift],
            wobbles: [0, 1].map(of_side),
            feedback: live[Global::EchoFeedback],
            damp: live[Global::EchoDamp],
            cross: live[Global::EchoCross],
        });
        let (mix, decay_s) = (live[Global::SpaceMix], live[Global::SpaceDecay]);
        Self { mix, decay_s, damp: live[Global::SpaceDamp], echo: echo.unwrap_or_default() }
    }
}

pub struct Space {
    echo: Echo,
    reverb: Box<Reverb>,
    volume: Memo<f32, f32>,
    limits: bool,
    /// If another thread does this work: the reverb's settings, for it to pick up.
    pub log: Option<Vec<SpaceSettings>>,
}

impl Space {
    pub fn new(Setup { sample_rate, limits, live, .. }: Setup) -> Self {
        let mut reverb = Box::new(Reverb::new(sample_rate));
        let mut echo = Echo::new(sample_rate, MAX_ECHO_S);
        if live {
            reverb.prefault();
            echo.prefault();
        }
        Self { echo, reverb, volume: Memo::default(), limits, log: None }
    }

    /// One that leaves the audio as it is.
    pub fn detached(sample_rate: f32) -> Self {
        Self { log: Some(Vec::new()), ..Self::new(Setup::offline(sample_rate)) }
    }

    pub fn reset(&mut self) {
        self.echo.reset();
        self.reverb.reset();
    }

    pub fn is_sounding(&self) -> bool {
        self.echo.is_sounding() || self.reverb.is_sounding()
    }

    /// Whether both effects have settled at a mix of 0. Effects that another thread runs are never off,
    /// since that thread needs settings for every tick.
    pub fn is_off(&self) -> bool {
        self.log.is_none() && self.echo.is_off() && self.reverb.is_off()
    }

    /// Begins a tick.
    pub fn tune(&mut self, space: SpaceSettings) {
        match &mut self.log {
            Some(log) => log.push(space),
            None => {
                self.echo.tune(space.echo);
                self.reverb.tune(space.mix, space.decay_s, space.damp);
            }
        }
    }

    /// `audio` begins at `frame`, and ends within that tick unless both effects are off.
    pub fn process(&mut self, mut audio: [&mut [f32]; 2], frame: i64, knobs: &ParamSmoother) {
        if self.log.is_some() {
            return;
        }
        let offset = frame.rem_euclid(TICK as i64) as usize;
        self.echo.process(&mut audio, offset);
        self.reverb.process(&mut audio, offset);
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
            clipper::scale_and_clip(side, gain, self.limits.then_some(1.0));
        }
    }
}
