//! Plays a mix. Every start, stop and change fades, and the sleep timer counts frames, since a page's
//! own timers slow down while the screen is off.

use std::collections::VecDeque;

use sough_synth::{Engine, MAX_SEED, Mix, Part, Setup};

use crate::Result;
use crate::catalog::{Knob, MixSettings, PartSettings, knobs, preset};

/// An AudioWorklet's render quantum.
pub const BLOCK_FRAMES: usize = 128;
const FADE_SECONDS: f32 = 1.0;
const LEVEL_GLIDE_SECONDS: f32 = 0.1;
/// Setting up a sound holds up the audio thread. While others play, it is done at most this often,
/// which is longer than the browser's buffer, so that no buffer has to cover two.
const SET_UP_SECONDS: f32 = 0.25;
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
    /// That of its mix.
    mix_seed: u32,
    seed: u32,
    engine: Engine,
    knobs: Vec<Knob>,
    gain: Ramp,
    /// From 0 to 1. It is squared, so that a fade ends gently.
    fade: Ramp,
}

impl Track {
    fn plays(&self, part: &PartSettings, mix: &MixSettings) -> bool {
        self.id == part.id && self.mix_seed == mix.seed
    }

    fn has_ended(&self) -> bool {
        self.fade.target == 0.0 && self.fade.frames_left == 0
    }
}

pub struct Mixer {
    sample_rate: f32,
    mix_seed: u32,
    tracks: Vec<Track>,
    /// The sounds of the mix that are not set up yet.
    waiting: VecDeque<(Part, Vec<Knob>)>,
    /// Until the next of them may be.
    frames_to_set_up: usize,
    /// The frames until the sleep timer ends, and the length of its fade.
    sleep: Option<(u64, f32)>,
    /// It follows the timer's fade, and comes back smoothly when that is cancelled.
    sleep_gain: Ramp,
    output: [[f32; BLOCK_FRAMES]; 2],
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            sample_rate: 48_000.0,
            mix_seed: 0,
            tracks: Vec::new(),
            waiting: VecDeque::new(),
            frames_to_set_up: 0,
            sleep: None,
            sleep_gain: Ramp::at(1.0),
            output: [[0.0; BLOCK_FRAMES]; 2],
        }
    }
}

impl Mixer {
    /// A sound that is playing already, or was paused, goes on with its new level and knobs.
    pub fn play(&mut self, settings: &MixSettings, sample_rate: f32) -> Result<()> {
        (self.sample_rate, self.mix_seed) = (sample_rate, settings.seed);
        let part_of =
            |track: &Track| settings.parts.iter().find(|part| track.plays(part, settings));
        self.tracks.retain(|track| !track.has_ended() || part_of(track).is_some());
        self.waiting.clear();
        let was_silent = self.is_silent();
        let is_new = |part| !self.tracks.iter().any(|track| track.plays(part, settings));
        // Reading a preset takes time, so a slider's move must not cause it.
        if settings.parts.iter().any(is_new) {
            let mix = settings.resolve()?;
            for (asked, part) in settings.parts.iter().zip(mix.iter().flat_map(Mix::parts)) {
                if is_new(asked) {
                    self.waiting.push_back((part.clone(), knobs(&asked.id, &preset(&asked.id)?)));
                }
            }
        }
        while was_silent && !self.waiting.is_empty() {
            self.set_up_next()?;
        }
        for track in &mut self.tracks {
            let part = part_of(track);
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

    fn set_up_next(&mut self) -> Result<()> {
        let Some((part, knobs)) = self.waiting.pop_front() else { return Ok(()) };
        let (gain, Part { name: id, preset, .. }) = (Ramp::at(part.gain()), part);
        let (mut patch, mix_seed) = (preset.patch, self.mix_seed);
        // A sound that was added earlier keeps the seed of the place that it had then.
        while self.tracks.iter().any(|it| (it.mix_seed, it.seed) == (mix_seed, patch.seed())) {
            patch.set_seed(patch.seed() % MAX_SEED + 1);
        }
        let mut setup = Setup::new(self.sample_rate);
        setup.voices = 0;
        let (engine, mut fade) = (Engine::new(setup, &patch)?, Ramp::at(0.0));
        fade.head_for(1.0, FADE_SECONDS * self.sample_rate);
        self.tracks.push(Track { id, mix_seed, seed: patch.seed(), engine, knobs, gain, fade });
        self.frames_to_set_up = (SET_UP_SECONDS * self.sample_rate) as usize;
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
        self.waiting.is_empty() && self.tracks.iter().all(Track::has_ended)
    }

    pub fn render(&mut self) -> &[[f32; BLOCK_FRAMES]; 2] {
        self.output = [[0.0; BLOCK_FRAMES]; 2];
        self.count_down();
        self.frames_to_set_up = self.frames_to_set_up.saturating_sub(BLOCK_FRAMES);
        if self.frames_to_set_up == 0 {
            self.set_up_next().expect("an engine is playing at this sample rate already");
        }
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
            self.waiting.clear();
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
        play_with_seed(mixer, parts, 7);
    }

    fn play_with_seed(mixer: &mut Mixer, parts: &str, seed: u32) {
        let settings = serde_json::from_str(&format!(r#"{{"seed": {seed}, "parts": [{parts}]}}"#));
        mixer.play(&settings.unwrap(), RATE).unwrap();
    }

    fn parts(ids: &[&str]) -> String {
        let part = |id| format!(r#"{{"id": "{id}", "level": 0, "knobs": {{}}}}"#);
        Vec::from_iter(ids.iter().map(part)).join(",")
    }

    fn playing(parts: &str) -> Mixer {
        let mut mixer = Mixer::default();
        play(&mut mixer, parts);
        mixer
    }

    /// The left side of the last of so many blocks, of which 100 make a second.
    fn after(mixer: &mut Mixer, blocks: usize) -> [f32; BLOCK_FRAMES] {
        (1..blocks).for_each(|_| _ = mixer.render());
        mixer.render()[0]
    }

    #[test]
    fn sounds_start_together_from_silence_and_one_by_one_beside_others() {
        let four = parts(&["white", "pink", "brown", "blue"]);
        assert_eq!(playing(&four).tracks.len(), 4);

        let mut mixer = playing(&parts(&["white"]));
        after(&mut mixer, 100);
        let mut counts = Vec::new();
        for _ in 0..100 {
            // As a slider that is being moved would.
            play(&mut mixer, &four);
            mixer.render();
            counts.push(mixer.tracks.len());
        }
        assert_eq!(counts, [&[2; 25][..], &[3; 25], &[4; 50]].concat());

        play(&mut mixer, &parts(&["violet", "rain", "wind"]));
        mixer.render();
        play(&mut mixer, "");
        assert!(after(&mut mixer, 101) == [0.0; BLOCK_FRAMES] && mixer.is_silent());
    }

    #[test]
    fn a_paused_sound_goes_on_where_it_was() {
        let [mut mixer, mut steady] = [(); 2].map(|()| playing(&parts(&["white"])));
        after(&mut mixer, 100);
        play(&mut mixer, "");
        after(&mut mixer, 150);
        play(&mut mixer, &parts(&["white"]));
        assert_eq!(after(&mut mixer, 101), after(&mut steady, 301));
    }

    #[test]
    fn a_mix_keeps_no_slider_and_no_seed_of_the_one_before() {
        let plain = parts(&["custom"]);
        let mut mixer = playing(r#"{"id": "custom", "level": 0, "knobs": {"layer1.band6": 12}}"#);
        after(&mut mixer, 100);
        play(&mut mixer, &plain);
        let (ours, theirs) = (after(&mut mixer, 300), after(&mut playing(&plain), 400));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5));

        let mut fresh = Mixer::default();
        [&mut mixer, &mut fresh].into_iter().for_each(|mixer| play_with_seed(mixer, &plain, 8));
        assert_eq!(after(&mut mixer, 101), after(&mut fresh, 101));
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
