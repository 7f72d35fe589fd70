//! The gain of each band of a texture, as a function of seed and time.
//!
//! Each band of modulation rates has a lattice. A cell holds Gaussian noise mixed by the factors of
//! that rate's covariance, under a sine window two cells long, turning at the rate. The sum of all
//! rates goes through the quantiles. The rhythm multiplies that, and the events add their power.

use std::array::from_fn;

use fearless_simd::{f32x16, prelude::*};
use sough_noise::{Phase, hash};

use super::common::{Channel, cycles, fit_to_loop};
use super::model::{Event, Model, Rate, Rhythm, quantile};
use super::scale::{BANDS, Bands};
use super::statistics::{MAX_RANK, MAX_RATES, SLOTS, slot_start};
use crate::dsp::white::gaussian;
use crate::dsp::{halve, lerp, sine, sum_lanes, vectorized};

/// The floats that hold two cells of each rate, as real and imaginary parts.
pub const SCRATCH: usize = MAX_RATES * 4 * BANDS;
/// The Gaussian numbers in a cell: a complex one for each band and each factor.
const DRAWS: usize = 2 * (BANDS + MAX_RANK);

/// The rates that join in each block after a start, the slowest first. Drawing the cells of all at
/// once would take a chord of 16 notes past its deadline. All are there within 15 ms.
const RATES_JOINING: usize = 3;

/// Clicks follow the mean gain of every second band from this one on: from 1 kHz to 11 kHz.
const FOLLOWED_BAND: usize = 24;

/// The tags of the random streams. They are frozen.
const RATE_TAG: u64 = 0x100;
const EVENT_TAG: u64 = 0x200;
const RHYTHM_TAG: u64 = 0x300;

pub struct Gains {
    /// Which cell each half of a rate's scratch holds.
    held: [[i64; 2]; MAX_RATES],
    /// How far this channel's envelopes lay from the first one's when those were drawn.
    pub apart: f32,
    /// How many of the rates have joined in.
    joined: usize,
    contrast: f32,
    /// What that contrast makes the mean of the gains, and of the share of them that events follow:
    /// without the rhythm, and with it.
    means: [[Bands; 2]; 2],
}

impl Default for Gains {
    fn default() -> Self {
        Self {
            held: [[i64::MIN; 2]; MAX_RATES],
            apart: 0.0,
            joined: 0,
            contrast: -1.0,
            means: [[[0.0; BANDS]; 2]; 2],
        }
    }
}

/// A stretch of the texture's own time.
#[derive(Clone, Copy)]
pub struct Span {
    /// Its middle, for [`cycles`].
    pub time: Phase,
    pub seconds: f32,
    /// The same middle on the clock of the events, which runs `density` times as fast.
    pub event_time: Phase,
    pub density: f32,
    /// How much of that time a loop takes.
    pub loop_seconds: Option<f64>,
}

/// The powers of each band over a span. Their sum has that mean, as recorded and at any contrast.
#[derive(Clone, Copy)]
pub struct Motion {
    pub bed: Bands,
    pub events: Bands,
    pub mean: Bands,
    /// The power by which the clicks follow the gains.
    pub followed: f32,
}

impl Motion {
    /// Adds the motion of another texture, which is unrelated to this one.
    #[inline(always)]
    pub fn join(&mut self, other: &Self) {
        for band in 0..BANDS {
            self.bed[band] *= other.bed[band];
            self.events[band] += other.events[band];
            self.mean[band] += other.mean[band] - 1.0;
        }
    }
}

impl Gains {
    /// The motion without the rhythm, if that is `taken_apart`, and with it. In a morph, a texture has only
    /// a `share` of its variance and of its events.
    #[inline(always)]
    pub fn at(
        &mut self,
        simd: impl Simd,
        model: &Model,
        channel: &Channel,
        span: Span,
        (whole_contrast, share, taken_apart): (f32, f32, bool),
        scratch: &mut [f32],
    ) -> [Motion; 2] {
        let contrast = whole_contrast * share.sqrt();
        let followed = contrast * model.follow;
        if std::mem::replace(&mut self.contrast, contrast) != contrast {
            self.means = [false, true]
                .map(|rhythm| [contrast, followed].map(|it| model.mean_at(it, rhythm)));
        }
        // A change redraws every cell, so a moving width takes it in steps.
        let apart = (channel.independence() * model.spread * 32.0 + 0.5) as i32 as f32 / 32.0;
        if std::mem::replace(&mut self.apart, apart) != apart {
            self.held = [[i64::MIN; 2]; MAX_RATES];
        }
        self.joined = model.rates.len().min(self.joined + RATES_JOINING);
        let mut levels =
            self.modulation(simd, &model.rates[..self.joined], channel, span.time, scratch);
        for (level, quantiles) in levels.iter_mut().zip(&model.quantiles) {
            *level = quantile(quantiles, *level);
        }
        let calm = levels;
        if let Some(rhythm) = &model.rhythm {
            add_rhythm(rhythm, hash::mix(channel.seeds[0], RHYTHM_TAG), span, &mut levels);
        }
        let mut events = [0.0; BANDS];
        for (index, event) in model.events.iter().enumerate() {
            let seed = hash::mix(channel.seeds[0], EVENT_TAG + index as u64);
            add_events(event, seed, channel, [apart, share], span, &mut events);
        }
        let weight = whole_contrast * whole_contrast;
        let mut motions = [Motion { bed: events, events, mean: events, followed: 0.0 }; 2];
        let is_wanted = [taken_apart && model.rhythm.is_some(), true];
        for side in (0..2).filter(|&side| is_wanted[side]) {
            let (motion, levels, means) =
                (&mut motions[side], [&calm, &levels][side], &self.means[side]);
            let mut follows = [0.0; BANDS];
            for band in 0..BANDS {
                follows[band] = double(followed * levels[band] - means[1][band]);
                motion.bed[band] = double(contrast * levels[band] - means[0][band]);
                motion.events[band] = follows[band] * weight * events[band];
                motion.mean[band] = 1.0 + weight * share * model.event_power[band];
            }
            motion.followed = sum_lanes(from_fn(|lane| follows[FOLLOWED_BAND + 2 * lane])) / 16.0;
        }
        [motions[usize::from(!is_wanted[0])], motions[1]]
    }

    /// For each band, a Gaussian process with a variance of 1.
    #[inline(always)]
    fn modulation(
        &mut self,
        simd: impl Simd,
        rates: &[Rate],
        channel: &Channel,
        time: Phase,
        scratch: &mut [f32],
    ) -> Bands {
        let rooms =
            scratch.as_chunks_mut::<BANDS>().0.as_chunks_mut::<2>().0.as_chunks_mut::<2>().0;
        let (mut turns, mut leaving) = ([[0.0; 4]; MAX_RATES], [0; MAX_RATES]);
        for ((index, room), rate) in rooms.iter_mut().enumerate().zip(rates) {
            // The offset keeps the rates' cells from ever beginning together.
            let place = cycles(time, rate.cell_hz) + Phase(0x9e37_79b9_7f4a_7c15 * index as i128);
            let (turn, quarter) = (cycles(time, rate.hz).fraction(), place.fraction() / 4.0);
            turns[index] = [turn + 0.25, turn, quarter + 0.25, quarter];
            leaving[index] = (place.cell() & 1) as usize;
            for cell in [place.cell(), place.cell().wrapping_add(1)] {
                let half = (cell & 1) as usize;
                if std::mem::replace(&mut self.held[index][half], cell) != cell {
                    let seeds = channel.seeds.map(|seed| hash::mix(seed, RATE_TAG + index as u64));
                    room[half] = draw(simd, rate, seeds, self.apart, cell);
                }
            }
        }
        sum_cells(&rooms[..rates.len()], &leaving, turns)
    }
}

/// Adds up the two cells of each rate, of which one is `leaving`. A rate's `turns` are the angles whose sines
/// are its cosine, its sine, and the windows of the cell that is leaving and of the one that is coming.
#[inline(never)]
fn sum_cells(
    rooms: &[[[Bands; 2]; 2]],
    leaving: &[usize; MAX_RATES],
    mut turns: [[f32; 4]; MAX_RATES],
) -> Bands {
    vectorized!(widest simd => {
        for turn in turns.as_flattened_mut() {
            *turn = sine(*turn);
        }
        let mut sums = [f32x16::splat(simd, 0.0); BANDS / 16];
        for ((room, leaving), [cos, sin, falling, rising]) in rooms.iter().zip(leaving).zip(&turns) {
            for (half, window) in [(leaving & 1, falling), (!leaving & 1, rising)] {
                let ([real, imaginary], cos, sin) = (&room[half], cos * window, sin * window);
                for (sum, first) in sums.iter_mut().zip((0..BANDS).step_by(16)) {
                    *sum += f32x16::from_slice(simd, &real[first..first + 16]) * cos
                        - f32x16::from_slice(simd, &imaginary[first..first + 16]) * sin;
                }
            }
        }
        let mut bands = [0.0; BANDS];
        for (sum, bands) in sums.iter().zip(bands.as_chunks_mut().0) {
            *bands = sum.to_array();
        }
        bands
    })
}

/// 2ˣ, held between 2⁻⁶⁰ and 2⁴⁰.
#[inline(always)]
fn double(x: f32) -> f32 {
    halve((40.0 - x).clamp(0.0, 100.0)) * (1u64 << 40) as f32
}

/// The complex amplitude of each band in one cell.
#[inline(always)]
fn draw(simd: impl Simd, rate: &Rate, seeds: [u64; 2], apart: f32, cell: i64) -> [Bands; 2] {
    let mut noise = [0.0; DRAWS];
    for (seed, gain) in [(seeds[0], sine(0.25 + apart / 4.0)), (seeds[1], sine(apart / 4.0))] {
        if gain == 0.0 {
            continue;
        }
        let mut run = hash::Run::new(simd, hash::mix(seed, cell as u64), 0);
        for noise in noise.as_chunks_mut::<8>().0 {
            let drawn = gaussian(run.draw(), gain);
            *noise = from_fn(|lane| noise[lane] + drawn[lane]);
        }
    }
    let (own, shared) = noise.split_at(2 * BANDS);
    let mut real: Bands = from_fn(|band| rate.factors[0][band] * own[band]);
    let mut imaginary: Bands = from_fn(|band| rate.factors[0][band] * own[BANDS + band]);
    let factors = rate.factors[1..].as_chunks::<2>().0;
    for ([a, b], &[x, y]) in factors.iter().zip(shared.as_chunks::<2>().0) {
        for band in 0..BANDS {
            real[band] += a[band] * x - b[band] * y;
            imaginary[band] += a[band] * y + b[band] * x;
        }
    }
    [real, imaginary]
}

#[inline(always)]
fn add_rhythm(rhythm: &Rhythm, seed: u64, span: Span, levels: &mut Bands) {
    let place =
        cycles(span.time, fit_to_loop(rhythm.hz, span.loop_seconds, 0.0)) + Phase(seed.into());
    // Each cycle starts somewhere in its cell, and is stretched to meet the next.
    let start = |cell: i64| rhythm.jitter * hash::unit(seed, place.cell().wrapping_add(cell));
    let (from, to) = if place.fraction() < start(0) {
        (start(-1) - 1.0, start(0))
    } else {
        (start(0), start(1) + 1.0)
    };
    let steps = rhythm.shape.len();
    let step = (place.fraction() - from) / (to - from) * steps as f32;
    let [below, above] = [0, 1].map(|next| &rhythm.shape[(step as usize + next) % steps]);
    let share = step - (step as usize) as f32;
    for band in 0..BANDS {
        levels[band] += lerp(below[band], above[band], share);
    }
}

/// One event falls somewhere in each cell of its kind's lattice. This adds their mean power over
/// the span, so one that is shorter than a block keeps its energy.
#[inline(always)]
fn add_events(
    event: &Event,
    seed: u64,
    channel: &Channel,
    [apart, share]: [f32; 2],
    span: Span,
    power: &mut Bands,
) {
    let place = cycles(span.event_time, event.hz) + Phase(seed.into());
    let (half, cells) =
        (span.seconds * span.density * event.hz as f32 / 2.0, event.cells * span.density);
    let first = -((cells + half + 1.0 - place.fraction()) as i64);
    for offset in first..=(place.fraction() + half) as i64 {
        let bits = hash::mix(seed, place.cell().wrapping_add(offset) as u64);
        let age = place.fraction() - (offset as f32 + (bits >> 40) as i32 as f32 / 16_777_216.0);
        let [from, to] = [age - half, age + half].map(|age| age / cells);
        if to <= 0.0 || from >= 1.0 {
            continue;
        }
        // The other channels hear it louder or softer than the first, and as loud on average.
        let side = 2.0 * hash::unit(bits, channel.index.into()) - 1.0;
        let size = halve(f32::from(bits as u16) / 65_536.0 * event.variety)
            * (1.0 + side * apart.sqrt())
            / (to - from).max(1e-9)
            // A morph fades each one out at a place of its own.
            * if share < 1.0 { (0.5 + 20.0 * (share - 0.025 - 0.95 * hash::unit(bits, -1))).clamp(0.0, 1.0) } else { 1.0 };
        let slot_at = |share: f32| (share.max(0.0).sqrt() * SLOTS as f32) as usize;
        for slot in slot_at(from)..SLOTS.min(slot_at(to) + 1) {
            let covered = to.min(slot_start(slot + 1)) - from.max(slot_start(slot));
            let (row, level) = (&event.shape[slot], size * covered.max(0.0));
            for band in 0..BANDS {
                power[band] += level * row[band];
            }
        }
    }
}
