//! The `space` reverb: a feedback delay network of sixteen lines behind two diffusers.
//!
//! The lines hold 1.6 s in all, which is 1.6 modes per Hz: too dense to ring. Each stretch of
//! delay loses what the decay time asks for its length, so the response is that of a lossless
//! network under an exact exponential. Nothing in it moves, so loops close and tones stay pure.

use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use libm::{cosf, expf, sinf};
use sough_noise::hash;

use super::reserve::Reserve;
use super::spline::Spline;
use super::{NEPERS_IN_60_DB, Stereo, lerp, share_of_tick, smoothstep, sum_lanes};

const LINES: usize = 16;
type Lanes = [f32; LINES];

const SHORTEST_LINE_S: f32 = 0.055;
const LONGEST_LINE_S: f32 = 0.165;
const DIFFUSERS_S: [f32; 2] = [0.006, 0.017];
/// Damping shortens the decay above this frequency, and keeps it exact at the next.
const TREBLE_HZ: f32 = 6000.0;
const MIDDLE_HZ: f32 = 700.0;
/// A sound that is already there fades into the reverb, or its sudden start would echo.
const OPENING_S: f32 = 0.02;
/// The reverb sleeps once its input and output have stayed below this for `LONGEST_LINE_S` twice.
const SILENCE: f32 = 1e-7;

/// Sixteen places in the ring, and how long the sound has traveled when it gets there.
#[derive(Clone, Copy)]
struct Taps {
    offsets: [usize; LINES],
    seconds: Lanes,
    signs: Lanes,
}

/// Gains that follow from the decay time and the damping.
#[derive(Clone, Copy, Default)]
struct Gains {
    /// For the two diffusers, the left and the right output, and the bass and treble fed back.
    taps: [Lanes; 6],
}

pub struct Reverb {
    /// Every delay is a stretch of this one ring, whose origin steps back each frame.
    ring: Reserve,
    origin: usize,
    /// Where each diffuser, and then the lines, are written.
    inputs: [[usize; LINES]; 3],
    /// The diffusers' ends, the left and the right output, and the lines' ends.
    taps: [Taps; 5],
    bass: Lanes,
    crossover: f32,
    /// At the start and the end of this tick.
    gains: [Gains; 2],
    settings: Option<[f32; 2]>,
    dry: Spline,
    wet: Spline,
    /// From 0 to 1, how far the input has faded in since the mix left 0.
    opened: f32,
    quiet_frames: usize,

    sample_rate: f32,
}

impl Reverb {
    pub fn new(sample_rate: f32) -> Self {
        let random = |tag: usize, line: usize| {
            hash::unit(hash::mix(0x73_7061_6365, tag as u64), line as i64)
        };
        // One value in each sixteenth of 0…1, in an order that differs with the (odd) stride.
        let spread = |tag: usize, stride: usize, line: usize| {
            ((line * stride + tag) % LINES) as f32 / 16.0 + random(tag, line) / 16.0
        };
        let frames = |seconds: f32| ((seconds * sample_rate) as usize).max(1);
        let length = |line| {
            SHORTEST_LINE_S * libm::powf(LONGEST_LINE_S / SHORTEST_LINE_S, spread(0, 7, line))
        };
        let delays: [[usize; LINES]; 5] = [
            from_fn(|line| frames(DIFFUSERS_S[0] * spread(1, 3, line))),
            from_fn(|line| frames(DIFFUSERS_S[1] * spread(2, 5, line))),
            from_fn(|line| frames(length(line) * spread(3, 11, line))),
            from_fn(|line| frames(length(line) * spread(4, 13, line))),
            from_fn(|line| frames(length(line))),
        ];
        let mut used = 0;
        let inputs = [0, 1, 4].map(|stage| {
            delays[stage].map(|delay| {
                used += delay + 1;
                used - delay - 1
            })
        });
        let taps = from_fn(|stage| Taps {
            offsets: from_fn(|line| inputs[stage.min(2)][line] + delays[stage][line]),
            seconds: delays[stage].map(|delay| delay as f32 / sample_rate),
            signs: from_fn(|line| if random(8 + stage, line) < 0.5 { -1.0 } else { 1.0 }),
        });
        Self {
            ring: Reserve::new(used.next_power_of_two()),
            origin: 0,
            inputs,
            taps,
            bass: [0.0; LINES],
            crossover: 1.0 - expf(-TAU * TREBLE_HZ.min(0.3 * sample_rate) / sample_rate),
            gains: Default::default(),
            settings: None,
            dry: Spline::default(),
            wet: Spline::default(),
            opened: 1.0,
            quiet_frames: 0,

            sample_rate,
        }
    }

    pub fn reset(&mut self) {
        self.sleep();
        (self.settings, self.dry, self.wet) = Default::default();
        self.opened = 1.0;
    }

    pub fn is_sounding(&self) -> bool {
        !self.ring.is_empty()
    }

    fn sleep(&mut self) {
        self.ring.release();
        self.bass = [0.0; LINES];
    }

    /// Begins a tick.
    pub fn tune(&mut self, mix: f32, decay_s: f32, damp: f32) {
        if mix == 0.0 && self.opened == 0.0 && self.wet.is_zero() {
            return;
        }
        let (dry, wet) = if mix > 0.0 {
            (cosf(mix * FRAC_PI_2).max(0.0), sinf(mix * FRAC_PI_2))
        } else {
            (1.0, 0.0)
        };
        self.dry.push(dry);
        self.wet.push(wet);
        if self.wet.is_zero() || self.quiet_frames as f32 > 2.0 * LONGEST_LINE_S * self.sample_rate
        {
            self.sleep();
        }
        if self.wet.is_zero() {
            (self.settings, self.opened) = (None, 0.0);
            return;
        }
        self.gains[0] = self.gains[1];
        if self.settings != Some([decay_s, damp]) {
            self.gains[1] = self.gains_for(decay_s, damp);
            if self.settings.replace([decay_s, damp]).is_none() {
                self.gains[0] = self.gains[1];
            }
        }
    }

    fn gains_for(&self, decay_s: f32, damp: f32) -> Gains {
        let rate = NEPERS_IN_60_DB / decay_s;
        let loss = |taps: &Taps, rate: f32| -> Lanes {
            from_fn(|line| taps.signs[line] * expf(-rate * taps.seconds[line]))
        };
        let [first, second, left, right, bass] = from_fn(|stage| loss(&self.taps[stage], rate));
        let kept = |gains: Lanes| sum_lanes(gains.map(|gain| gain * gain)) / LINES as f32;
        // Each pass keeps a share of the power, and the sum of all passes should be 1.
        let heard = kept(first) * kept(second) / (1.0 - kept(bass));
        let [left, right] = [left, right].map(|taps| {
            let scale = 1.0 / (heard * kept(taps) * LINES as f32).sqrt();
            taps.map(|gain| gain * scale)
        });
        let treble = loss(&self.taps[4], rate * (1.0 + 7.0 * damp));
        let leak = (MIDDLE_HZ / TREBLE_HZ) * (MIDDLE_HZ / TREBLE_HZ);
        let bass = from_fn(|line| {
            let ratio = treble[line] / bass[line];
            bass[line] / (1.0 - leak * (1.0 - ratio * ratio)).sqrt()
        });
        Gains { taps: [first, second, left, right, bass, treble] }
    }

    pub fn process(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        if self.wet.is_zero() {
            return;
        }
        let moving = self.gains[0].taps != self.gains[1].taps;
        let [left, right] = audio;
        for frame in frames {
            let input = [left[frame], right[frame]];
            let loud = |pair: [f32; 2]| pair[0].abs() > SILENCE || pair[1].abs() > SILENCE;
            if loud(input) && !self.is_sounding() {
                self.ring.claim();
            }
            let mut output = [0.0; 2];
            if self.is_sounding() {
                let [from, to] = &self.gains;
                let blend = |stage: usize| {
                    from_fn(|line| {
                        lerp(from.taps[stage][line], to.taps[stage][line], share_of_tick(frame))
                    })
                };
                let gains = if moving { from_fn(blend) } else { to.taps };
                self.opened = (self.opened + 1.0 / (OPENING_S * self.sample_rate)).min(1.0);
                output = self.step(input.map(|sample| sample * smoothstep(self.opened)), &gains);
                self.quiet_frames =
                    if loud(input) || loud(output) { 0 } else { self.quiet_frames + 1 };
            }
            [left[frame], right[frame]] = from_fn(|side| {
                input[side] * self.dry.at(frame) + output[side] * self.wet.at(frame)
            });
        }
    }

    #[inline(always)]
    fn step(&mut self, input: [f32; 2], gains: &[Lanes; 6]) -> [f32; 2] {
        self.origin = self.origin.wrapping_sub(1);
        let mut diffuse = from_fn(|line| input[line % 2]);
        for stage in [0, 1] {
            self.write(stage, diffuse);
            diffuse = hadamard(times(self.read(stage), gains[stage]));
        }
        let ends = self.read(4);
        self.bass = from_fn(|line| lerp(self.bass[line], ends[line], self.crossover));
        let back = hadamard(from_fn(|line| {
            self.bass[line] * gains[4][line] + (ends[line] - self.bass[line]) * gains[5][line]
        }));
        self.write(2, from_fn(|line| diffuse[line] + back[line]));
        [2, 3].map(|stage| sum_lanes(times(self.read(stage), gains[stage])))
    }

    #[inline(always)]
    fn read(&self, stage: usize) -> Lanes {
        from_fn(|line| {
            self.ring
                [self.origin.wrapping_add(self.taps[stage].offsets[line]) & (self.ring.len() - 1)]
        })
    }

    #[inline(always)]
    fn write(&mut self, stage: usize, samples: Lanes) {
        let mask = self.ring.len() - 1;
        for (offset, sample) in self.inputs[stage].iter().zip(samples) {
            self.ring[self.origin.wrapping_add(*offset) & mask] =
                if sample.abs() < 1e-20 { 0.0 } else { sample };
        }
    }
}

#[inline(always)]
fn times(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|line| a[line] * b[line])
}

/// Mixes every lane into every other and keeps the power.
#[inline(always)]
fn hadamard(mut x: Lanes) -> Lanes {
    for stride in [1, 2, 4, 8] {
        x = from_fn(|i| if i & stride == 0 { x[i] + x[i ^ stride] } else { x[i ^ stride] - x[i] });
    }
    x.map(|x| x * 0.25)
}
