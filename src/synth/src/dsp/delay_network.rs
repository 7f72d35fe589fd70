//! A feedback delay network of sixteen lines behind two diffusers.
//!
//! The lines hold 1.6 s in all, which is 1.6 modes per Hz: too dense to ring. Each stretch of
//! delay loses what the decay time asks for its length, so the response is that of a lossless
//! network under an exact exponential. Nothing in it moves, so loops close and tones stay pure.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::Range;

use libm::expf;
use sough_noise::hash;

use super::lazy_buffer::LazyBuffer;

use super::{Block, NEPERS_IN_60_DB, Stereo, TICK, lerp, over, share_of_tick, sum_lanes};

const LINES: usize = 16;
type Lanes = [f32; LINES];

const SHORTEST_LINE_S: f32 = 0.055;
pub const LONGEST_LINE_S: f32 = 0.165;
const DIFFUSERS_S: [f32; 2] = [0.006, 0.017];
/// Damping shortens the decay above this frequency, and keeps it exact at the next.
const TREBLE_HZ: f32 = 6000.0;
const MIDDLE_HZ: f32 = 700.0;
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
    /// The power that the lines hold once they are full, for an input power of 1.
    capacity: f32,
}

pub struct DelayNetwork {
    /// Every delay is a stretch of this one ring, whose origin moves on each frame.
    ring: LazyBuffer,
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
}

impl DelayNetwork {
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
            from_fn(|line| frames(length(line)).max(TICK)),
        ];
        let mut used = 0;
        let inputs = [0, 1, 4].map(|stage| {
            delays[stage].map(|delay| {
                used += delay + TICK;
                used
            })
        });
        let taps = from_fn(|stage| Taps {
            offsets: from_fn(|line| inputs[stage.min(2)][line] - delays[stage][line]),
            seconds: delays[stage].map(|delay| delay as f32 / sample_rate),
            signs: from_fn(|line| if random(8 + stage, line) < 0.5 { -1.0 } else { 1.0 }),
        });
        Self {
            ring: LazyBuffer::new(used + TICK),
            origin: 0,
            inputs,
            taps,
            bass: [0.0; LINES],
            crossover: 1.0 - expf(-TAU * TREBLE_HZ.min(0.3 * sample_rate) / sample_rate),
            gains: Default::default(),
            settings: None,
        }
    }

    /// This must come before it runs.
    pub fn wake(&mut self) {
        self.ring.claim();
    }

    pub fn is_awake(&self) -> bool {
        !self.ring.is_empty()
    }

    /// Forgets all sound.
    pub fn sleep(&mut self) {
        self.ring.release();
        self.bass = [0.0; LINES];
    }

    /// Makes the next settings hold at once.
    pub fn untune(&mut self) {
        self.settings = None;
    }

    /// Begins a tick.
    pub fn tune(&mut self, decay_s: f32, damp: f32) {
        self.gains[0] = self.gains[1];
        if self.settings != Some([decay_s, damp]) {
            self.gains[1] = self.gains_for(decay_s, damp);
            if self.settings.replace([decay_s, damp]).is_none() {
                self.gains[0] = self.gains[1];
            }
        }
    }

    /// The power that the lines hold once they are full. The outputs are scaled down by as much.
    pub fn capacity(&self) -> f32 {
        self.gains[1].capacity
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
        Gains { taps: [first, second, left, right, bass, treble], capacity: heard }
    }

    /// No line is shorter than a tick, so each stage can take all these frames at once. What lies
    /// outside them in a block is worked on too, but never used.
    #[inline(always)]
    pub fn run(&mut self, input: &Stereo, output: &mut Stereo, frames: Range<usize>) {
        let (mut lines, mut ends) = ([[0.0; TICK]; LINES], [[0.0; TICK]; LINES]);
        lines.chunks_exact_mut(2).for_each(|pair| pair.copy_from_slice(input));
        for stage in [0, 1] {
            self.write(stage, &lines, &frames);
            self.read(stage, &mut lines, &frames);
            self.scale(stage, &mut lines);
            hadamard(&mut lines);
        }

        self.read(4, &mut ends, &frames);
        let (mut bass, mut state) = ([[0.0; TICK]; LINES], self.bass);
        for frame in frames.start..frames.end.min(TICK) {
            for ((state, bass), ends) in state.iter_mut().zip(&mut bass).zip(&ends) {
                *state = lerp(*state, ends[frame], self.crossover);
                bass[frame] = *state;
            }
        }
        self.bass = state;
        add(&mut ends, &bass, -1.0);
        self.scale(4, &mut bass);
        self.scale(5, &mut ends);
        add(&mut ends, &bass, 1.0);
        hadamard(&mut ends);
        add(&mut lines, &ends, 1.0);
        self.write(2, &lines, &frames);

        for (stage, output) in [2, 3].into_iter().zip(output.chunks_exact_mut(1)) {
            self.read(stage, &mut lines, &frames);
            self.scale(stage, &mut lines);
            lines.chunks_exact(1).for_each(|line| add(output, line, 1.0));
        }
        self.origin = (self.origin + frames.len()) % self.ring.len();
    }

    /// The two stretches of the ring that hold `count` frames from `offset` on.
    #[inline(always)]
    fn stretches(&self, offset: usize, count: usize) -> [Range<usize>; 2] {
        let start = self.origin + offset;
        let start = start.checked_sub(self.ring.len()).unwrap_or(start);
        let before_end = count.min(self.ring.len() - start);
        [start..start + before_end, 0..count - before_end]
    }

    #[inline(always)]
    fn read(&self, stage: usize, lines: &mut [Block; LINES], frames: &Range<usize>) {
        for (line, offset) in lines.iter_mut().zip(self.taps[stage].offsets) {
            let [first, second] = self.stretches(offset, frames.len());
            if let Ok(whole) = self.ring[first.clone()].try_into() {
                *line = whole;
                continue;
            }
            let (head, tail) = line[frames.clone()].split_at_mut(first.len());
            head.copy_from_slice(&self.ring[first]);
            tail.copy_from_slice(&self.ring[second]);
        }
    }

    #[inline(always)]
    fn write(&mut self, stage: usize, lines: &[Block; LINES], frames: &Range<usize>) {
        for (line, offset) in lines.iter().zip(self.inputs[stage]) {
            let [first, second] = self.stretches(offset, frames.len());
            if let Some(whole) = self.ring[first.clone()].as_mut_array() {
                *whole = *line;
                continue;
            }
            let (head, tail) = line[frames.clone()].split_at(first.len());
            self.ring[first].copy_from_slice(head);
            self.ring[second].copy_from_slice(tail);
        }
    }

    #[inline(always)]
    fn scale(&self, stage: usize, lines: &mut [Block; LINES]) {
        for ((line, from), to) in
            lines.iter_mut().zip(self.gains[0].taps[stage]).zip(self.gains[1].taps[stage])
        {
            over(
                0..TICK,
                #[inline(always)]
                |frame| line[frame] *= lerp(from, to, share_of_tick(frame)),
            );
        }
    }
}

#[inline(always)]
fn add(sums: &mut [Block], terms: &[Block], sign: f32) {
    for (sum, term) in sums.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
        *sum += sign * term;
    }
}

/// Mixes every line into every other and keeps the power.
#[inline(always)]
fn hadamard(lines: &mut [Block; LINES]) {
    for (stride, gain) in [(1, 1.0), (2, 1.0), (4, 1.0), (8, 0.25)] {
        for group in lines.as_flattened_mut().chunks_exact_mut(2 * stride * TICK) {
            let (first, second) = group.split_at_mut(stride * TICK);
            for (a, b) in first.iter_mut().zip(second) {
                (*a, *b) = ((*a + *b) * gain, (*a - *b) * gain);
            }
        }
    }
}
