//! One call: a short tone whose pitch and loudness follow 1D noise.

use std::array::from_fn;

use sough_noise::hash;

use crate::dsp::{Block, TICK, audible, halve, lerp, sine, smoothstep};

const PARTIALS: usize = 12;
/// The modes of a free bar, over its lowest.
const BAR: [f32; 4] = [1.0, 2.756, 5.404, 8.933];
/// The frames between two readings of the pitch and the loudness.
const STEP: usize = 16;
/// The cells of the pitch's noise in one call, in its slowest octave, and its octaves.
const CELLS: f32 = 1.6;
const OCTAVES: usize = 3;
/// The cells each second of the noise that makes a call hoarse.
const RASP_HZ: f32 = 350.0;
const STRIKE_S: f32 = 0.001;

/// What the knobs ask of every call that sounds.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub hz: f32,
    pub range_octaves: f32,
    pub chirp_octaves: f32,
    pub trill_hz: f32,
    pub overtones: f32,
    pub roughness: f32,
    pub strike: f32,
}

#[derive(Clone, Copy)]
pub struct Tone {
    /// Picks the contour that all calls of one kind share, and this one's own departure from it.
    pub kind: u64,
    pub seed: u64,
    pub start: i64,
    pub frames: f32,
    /// Its pitch above the knob's, and how far away it is, from 0 to 1.
    pub octaves: f32,
    pub distance: f32,
    pub gains: [f32; 2],
    /// The turns of the fundamental so far, and of the trill.
    pub turns: [f64; 2],
}

/// Value noise from −1 to 1.
pub fn line(seed: u64, place: f32) -> f32 {
    let cell = place.floor();
    let [from, to] = [0, 1].map(|next| hash::unit(seed, cell as i64 + next));
    2.0 * lerp(from, to, smoothstep(place - cell)) - 1.0
}

impl Tone {
    /// A tick from `frame` on, with an RMS of about 1 while it is loudest.
    #[inline(always)]
    pub fn render(&mut self, frame: i64, settings: &Settings, rate: f32) -> Block {
        let ratios: [f32; PARTIALS] =
            from_fn(|at| lerp(at as f32 + 1.0, BAR[at.min(BAR.len() - 1)], settings.strike));
        let (mut level, fall) = (1.0, settings.overtones * lerp(0.9, 0.6, self.distance));
        let weights: [f32; PARTIALS] = from_fn(|at| {
            // The throat of a kind favors some overtones.
            let favor = if at == 0 { 1.0 } else { 0.6 + 1.4 * hash::unit(self.kind, at as i64) };
            let is_mode = if at < BAR.len() { 1.0 } else { 1.0 - settings.strike };
            let weight = level * favor * is_mode;
            level *= fall;
            weight
        });
        let scale = (2.0 / weights.iter().map(|it| it * it).sum::<f32>()).sqrt();
        let trill = f64::from(settings.trill_hz / rate) * STEP as f64;
        let mut out = [0.0; TICK];
        let mut from = self.at((frame - self.start) as f32, settings, rate);
        for (end, out) in (1..).zip(out.as_chunks_mut::<STEP>().0) {
            let age = (frame - self.start + end * STEP as i64) as f32;
            self.turns[1] += trill;
            let to = self.at(age, settings, rate);
            let (speed, bend) = (from[0] / rate, (to[0] - from[0]) / rate / (2 * STEP) as f32);
            for (&ratio, &weight) in ratios.iter().zip(&weights).filter(|it| *it.1 > 1e-3) {
                // A bar's higher modes die sooner, and the margin covers the sidebands of a moving pitch.
                let damping = settings.strike * (ratio - 1.0) * 3.0 / self.frames;
                let [start, end] =
                    [(from, age - STEP as f32), (to, age)].map(|([hz, gain], age)| {
                        scale
                            * weight
                            * gain
                            * audible(1.1 * hz * ratio, rate)
                            * halve((damping * age).clamp(0.0, 60.0))
                    });
                let turns = (self.turns[0] * f64::from(ratio)).fract() as f32;
                for (step, out) in out.iter_mut().enumerate() {
                    let t = step as i32 as f32;
                    *out += lerp(start, end, t / STEP as f32)
                        * sine(turns + ratio * t * (speed + bend * t));
                }
            }
            self.turns[0] += f64::from((from[0] + to[0]) / 2.0 / rate)
                * STEP as f64
                * f64::from(u8::from(age > 0.0));
            from = to;
        }
        out
    }

    /// The pitch in Hz and the gain at an age in frames.
    fn at(&self, age: f32, settings: &Settings, rate: f32) -> [f32; 2] {
        let (share, seconds) = ((age / self.frames).clamp(0.0, 1.0), age.max(0.0) / rate);
        let trait_of = |tag: i64| hash::unit(self.kind, -tag);
        // A call swells to a peak that its kind places, and its pitch arches with it.
        let skew = lerp(0.5, 1.8, trait_of(1));
        let arch = sine(0.5 * share / (share + (1.0 - share) / skew)).max(0.0);
        let (mut contour, mut gain) =
            (0.35 * (arch - 0.7) + 0.06 * line(self.seed, CELLS * share), 0.45);
        for octave in 0..OCTAVES {
            let place = (CELLS * share + trait_of(2)) * (1 << octave) as f32;
            contour += gain * line(hash::mix(self.kind, octave as u64), place);
            gain *= 0.7 * settings.roughness;
        }
        let rasp =
            (2.0 * settings.roughness - 1.0).max(0.0).powi(2) * line(!self.seed, RASP_HZ * seconds);
        let flutter = (settings.trill_hz / 4.0).min(1.0) * sine(self.turns[1].fract() as f32);
        let octaves = self.octaves
            + settings.range_octaves * (contour + lerp(0.05, 0.15, trait_of(3)) * flutter)
            + settings.chirp_octaves * (share - 0.5)
            + 0.12 * rasp;

        let swell = arch
            * (1.4 - 0.4 * arch)
            * (0.8 + 0.2 * line(!self.kind, 2.0 * CELLS * share))
            * smoothstep(12.0 * share)
            * smoothstep(12.0 * (1.0 - share));
        let ring =
            smoothstep(seconds / STRIKE_S) * halve(7.0 * share) * smoothstep(5.0 * (1.0 - share));
        let pulse = (settings.trill_hz / 4.0).min(1.0) * lerp(0.3, 0.5, trait_of(4));
        let gain = lerp(swell, ring, settings.strike)
            * (1.0 - pulse + pulse * flutter)
            * (1.0 + 0.5 * rasp);
        [settings.hz * libm::exp2f(octaves), gain]
    }
}
