//! Plays a mix. Every start, stop and change fades, and the sleep timer counts frames, since a page's
//! own timers slow down while the screen is off.

use sough_synth::{Engine, MAX_SEED, Part, Setup};

use crate::Result;
use crate::catalog::{Knob, MixSettings, knobs};

/// An AudioWorklet's render quantum.
pub const BLOCK_FRAMES: usize = 128;
const FADE_SECONDS: f32 = 1.0;
const LEVEL_GLIDE_SECONDS: f32 = 0.1;
/// The sleep timer's fade takes this long, or at most this share of its time.
const SLEEP_FADE_SECONDS: f32 = 120.0;
const SLEEP_FADE_SHARE: f32 = 0.25;

/// Keeps a loud mix under full scale, where it would clip. What lies below the knee is untouched.
pub fn soften_peaks(samples: &mut [f32]) {
    const KNEE: f32 = 0.9;
    for sample in samples.iter_mut().filter(|sample| sample.abs() > KNEE) {
        let over = (sample.abs() - KNEE) / (1.0 - KNEE);
        *sample = (KNEE + (1.0 - KNEE) * over / (1.0 + over)).copysign(*sample);
    }
}

/// A value that moves to its target in a straight line, and then equals it exactly.
#[derive(Default)]
struct Ramp {
    target: f32,
    step: f32,
    frames_left: u32,
}

impl Ramp {
    fn at(value: f32) -> Self {
        Self { target: value, ..Self::default() }
    }

    fn value(&self) -> f32 {
        self.target - self.step * self.frames_left as f32
    }

    fn head_for(&mut self, target: f32, frames: f32) {
        if target != self.target {
            let (step, frames_left) = ((target - self.value()) / frames, frames as u32);
            *self = Self { target, step, frames_left };
        }
    }

    fn next(&mut self) -> f32 {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.value()
    }
}

struct Track {
    id: String,
    seed: u32,
    engine: Engine,
    knobs: Vec<Knob>,
    gain: Ramp,
    /// From 0 to 1. It is squared, so that a fade ends gently.
    fade: Ramp,
}

impl Track {
    fn new(part: &Part, sample_rate: f32) -> Result<Self> {
        let (Part { name, preset, .. }, gain) = (part, part.gain());
        let mut setup = Setup::new(sample_rate);
        setup.voices = 0;
        let (engine, knobs) = (Engine::new(setup, &preset.patch)?, knobs(name, preset));
        Ok(Self {
            id: name.clone(),
            seed: preset.patch.seed(),
            engine,
            knobs,
            gain: Ramp::at(gain),
            fade: Ramp::at(0.0),
        })
    }

    fn has_ended(&self) -> bool {
        self.fade.target == 0.0 && self.fade.frames_left == 0
    }
}

pub struct Mixer {
    sample_rate: f32,
    tracks: Vec<Track>,
    /// The frames until the sleep timer ends, and the length of its fade.
    sleep: Option<(u64, f32)>,
    /// It follows the timer's fade, and comes back smoothly when that is cancelled.
    sleep_gain: Ramp,
    output: [[f32; BLOCK_FRAMES]; 2],
}

impl Default for Mixer {
    fn default() -> Self {
        let (sleep_gain, output) = (Ramp::at(1.0), [[0.0; BLOCK_FRAMES]; 2]);
        Self { sample_rate: 48_000.0, tracks: Vec::new(), sleep: None, sleep_gain, output }
    }
}

impl Mixer {
    /// A sound that is playing already goes on, with its new level and knobs.
    pub fn play(&mut self, settings: &MixSettings, sample_rate: f32) -> Result<()> {
        self.sample_rate = sample_rate;
        self.tracks.retain(|track| !track.has_ended());
        // Reading a preset takes time, so a slider's move must not cause it.
        if settings.parts.iter().any(|part| self.tracks.iter().all(|track| track.id != part.id)) {
            for part in settings.resolve()?.iter_mut().flat_map(|mix| mix.parts_mut()) {
                if self.tracks.iter().all(|track| track.id != part.name) {
                    // A sound that was added earlier keeps the seed of the place that it had then.
                    let patch = &mut part.preset.patch;
                    while self.tracks.iter().any(|track| track.seed == patch.seed()) {
                        patch.set_seed(patch.seed() % MAX_SEED + 1);
                    }
                    self.tracks.push(Track::new(part, sample_rate)?);
                }
            }
        }
        for track in &mut self.tracks {
            let part = settings.parts.iter().find(|part| part.id == track.id);
            track.fade.head_for(part.is_some().into(), FADE_SECONDS * sample_rate);
            let Some(part) = part else { continue };
            track.gain.head_for(10f32.powf(part.level / 20.0), LEVEL_GLIDE_SECONDS * sample_rate);
            for knob in &track.knobs {
                track
                    .engine
                    .set(knob.id, part.knobs.get(knob.key).copied().unwrap_or(knob.initial));
            }
        }
        Ok(())
    }

    pub fn sleep_after(&mut self, seconds: Option<f32>) {
        self.sleep = seconds.map(|seconds| {
            let fade = SLEEP_FADE_SECONDS.min(SLEEP_FADE_SHARE * seconds) * self.sample_rate;
            ((seconds * self.sample_rate) as u64, fade.max(1.0))
        });
        self.sleep_gain.head_for(1.0, FADE_SECONDS * self.sample_rate);
    }

    pub fn is_silent(&self) -> bool {
        self.tracks.iter().all(Track::has_ended)
    }

    pub fn render(&mut self) -> &[[f32; BLOCK_FRAMES]; 2] {
        self.output = [[0.0; BLOCK_FRAMES]; 2];
        self.count_down();
        let asleep: [f32; BLOCK_FRAMES] = std::array::from_fn(|_| self.sleep_gain.next());
        let [mut left, mut right] = self.output;
        for track in self.tracks.iter_mut().filter(|track| !track.has_ended()) {
            track.engine.render(&mut left, &mut right);
            for (frame, asleep) in asleep.into_iter().enumerate() {
                let gain = track.gain.next() * (track.fade.next() * asleep).powi(2);
                self.output[0][frame] += gain * left[frame];
                self.output[1][frame] += gain * right[frame];
            }
        }
        soften_peaks(self.output.as_flattened_mut());
        &self.output
    }

    fn count_down(&mut self) {
        let Some((frames_left, fade)) = &mut self.sleep else { return };
        if *frames_left == 0 {
            self.tracks.iter_mut().for_each(|track| track.fade = Ramp::at(0.0));
            (self.sleep, self.sleep_gain) = (None, Ramp::at(1.0));
        } else {
            if *frames_left as f32 <= *fade {
                self.sleep_gain.head_for(0.0, *frames_left as f32);
            }
            *frames_left = frames_left.saturating_sub(BLOCK_FRAMES as u64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 12_800.0;

    fn play(mixer: &mut Mixer, parts: &str) {
        let settings = serde_json::from_str(&format!(r#"{{"seed": 7, "parts": [{parts}]}}"#));
        mixer.play(&settings.unwrap(), RATE).unwrap();
    }

    /// The gain of each sample for some seconds, against a steady mixer of the same noise.
    fn gains(mixer: &mut Mixer, steady: &mut Mixer, seconds: usize) -> Vec<f32> {
        let ratios = |_| {
            let (ours, theirs) = (mixer.render()[0], steady.render()[0]);
            (0..BLOCK_FRAMES).map(move |frame| ours[frame] / theirs[frame])
        };
        (0..100 * seconds).flat_map(ratios).collect()
    }

    #[test]
    fn starts_levels_stops_and_the_sleep_timer_all_fade() {
        let white = |level: i32| format!(r#"{{"id": "white", "level": {level}, "knobs": {{}}}}"#);
        let (mut mixer, mut steady, mut all) = (Mixer::default(), Mixer::default(), vec![0.0]);
        play(&mut steady, &white(0));
        steady.tracks[0].fade = Ramp::at(1.0);
        let mut expect = |mixer: &mut Mixer, seconds, gain: f32| {
            all.extend(gains(mixer, &mut steady, seconds));
            assert!((all[all.len() - 1] - gain).abs() < 0.01, "{gain} at {}", all.len());
        };
        play(&mut mixer, &white(0));
        expect(&mut mixer, 1, 1.0);
        play(&mut mixer, &white(-20));
        expect(&mut mixer, 1, 0.1);
        play(&mut mixer, &white(0));
        mixer.sleep_after(Some(8.0));
        expect(&mut mixer, 6, 1.0);
        expect(&mut mixer, 1, 0.25);
        mixer.sleep_after(Some(4.0));
        expect(&mut mixer, 2, 1.0);
        expect(&mut mixer, 3, 0.0);
        assert!(mixer.is_silent());
        // The steepest is the level's glide, over a tenth of a second.
        assert!(all.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 10.0 / RATE));

        play(&mut steady, "");
        assert!(!steady.is_silent() && steady.render()[0] != [0.0; BLOCK_FRAMES]);
        (0..100).for_each(|_| _ = steady.render());
        assert!(steady.is_silent());
    }
}
