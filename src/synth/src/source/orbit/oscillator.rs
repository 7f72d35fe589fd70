//! One channel of an orbit: plays the table of one cycle, and fades to a new one as the timbre moves.

use std::array::from_fn;
use std::f64::consts::TAU;

use fearless_simd::{f32x4, f32x8, i32x8, prelude::*, u32x8};
use sough_noise::hash;

use super::shape::CycleShape;
use super::wavetable::{LONGEST_TABLE, WavetableBuilder};
use crate::dsp::clocks::Clocks;
use crate::dsp::spline::Spline;
use crate::dsp::transpose::transpose_halves;
use crate::dsp::{Block, NOMINAL_RMS, TICK, lerp, over, share_of_tick, smoothstep, vectorized};
use crate::params::table::MAX_UNISON;

/// The samples that an oscillator needs for its two tables.
pub const TABLE_SAMPLES: usize = 2 * (LONGEST_TABLE + 3);
/// A moving timbre gets a new table about this often, and twice as often early in a note, when
/// envelopes move it fastest.
const SEGMENT_S: f32 = 0.0214;
const EARLY_S: f32 = 0.2;
/// The top of the band, in Hz and as a share of the sample rate.
const TOP_HZ: f32 = 20_500.0;
const TOP_SHARE: f32 = 0.465;
/// The tone fades out as its highest copy nears this share of the sample rate.
const HIGHEST: f32 = 0.499;
/// A pitch that moves by less than this share needs no new table.
const BAND_SLACK: f32 = 0.04;
/// One turn of a phase.
const TURN: f32 = (1u64 << 32) as f32;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Its `band` and the drift in its `center` are filled in here.
    pub shape: CycleShape,
    pub freq_hz: f32,
    pub drift_hz: f32,
    pub detune_cents: f32,
    /// The share of white noise's power that a low sample rate should keep.
    pub white_trim: f32,
}

/// How an orbit begins.
#[derive(Clone, Copy)]
pub struct Setup {
    pub unison: usize,
    pub wideband: bool,
    /// Picks the phases, which otherwise begin at 0.
    pub phase_seed: Option<u64>,
    /// The frames of drift that lie behind it.
    pub drifted_frames: i64,
    /// Spreads the work of many voices over the ticks of a segment.
    pub stagger: i64,
    /// The drift goes round a circle in this many frames, so that a loop closes.
    pub loop_frames: Option<i64>,
}

/// A table that has been built.
#[derive(Clone, Copy)]
struct Table {
    shape: CycleShape,
    harmonics: usize,
    bits: u32,
    /// Which of the two buffers holds it.
    half: usize,
}

pub struct Oscillator {
    start: Setup,
    settings: Option<Settings>,
    /// The pitch in turns per frame, and that of each unison copy against it.
    pitch: Spline,
    ratios: [f32; MAX_UNISON],
    /// At the start of the next tick.
    phases: Option<[u32; MAX_UNISON]>,
    drift: Clocks<1>,
    /// The radius of a loop's circle, in cells.
    loop_radius: Option<f64>,
    table: Option<Table>,
    /// The table that is fading out, and the share of the fade that is done.
    fading: Option<(Table, f32)>,
    /// Added to each copy's step for a number of ticks.
    pull: [i32; MAX_UNISON],
    pull_ticks: i64,
}

impl Oscillator {
    pub fn new(start: Setup) -> Self {
        Self {
            start,
            settings: None,
            pitch: Spline::default(),
            ratios: [1.0; MAX_UNISON],
            phases: None,
            drift: Clocks::from_origin(-start.drifted_frames),
            loop_radius: None,
            table: None,
            fading: None,
            pull: [0; MAX_UNISON],
            pull_ticks: 0,
        }
    }

    pub fn tune(&mut self, settings: Settings, sample_rate: f32) {
        let copies = self.start.unison;
        if copies > 1 && self.settings.is_none_or(|last| last.detune_cents != settings.detune_cents)
        {
            for (copy, ratio) in self.ratios[..copies].iter_mut().enumerate() {
                // Uneven gaps keep the copies from all meeting in one beat.
                let even = 2.0 * copy as f32 / (copies - 1) as f32 - 1.0;
                *ratio =
                    libm::exp2f(even * (0.69 + 0.31 * even.abs()) * settings.detune_cents / 1200.0);
            }
        }
        self.pitch.push((settings.freq_hz / sample_rate).min(HIGHEST / self.ratios[copies - 1]));
        self.settings = Some(settings);
    }

    /// The cells that it has drifted.
    pub fn drifted(&self) -> f64 {
        self.table.map_or(0.0, |table| table.shape.center[2])
    }

    /// Bends the pitch slightly for `ticks`, after which the phases are those of `other`. Each
    /// orbit comes with the frames that are left of its present tick.
    pub fn align_phase(&mut self, left: usize, (other, other_left): (&Self, usize), ticks: i64) {
        let now = |orbit: &Self, left: usize, copy: usize| {
            let back = orbit.step(copy, TICK - 1).wrapping_mul(left as u32);
            orbit.phases.map_or(0, |phases| phases[copy].wrapping_sub(back))
        };
        let gap = |copy| now(other, other_left, copy).wrapping_sub(now(self, left, copy)) as i32;
        (self.pull, self.pull_ticks) =
            (from_fn(|copy| (i64::from(gap(copy)) / (ticks.max(1) * TICK as i64)) as i32), ticks);
    }

    fn step(&self, copy: usize, frame: usize) -> u32 {
        (self.pitch.at(frame) * (self.ratios[copy] * TURN)) as u32
    }

    pub fn render(
        &mut self,
        tick: i64,
        tables: &mut [f32],
        builder: &mut WavetableBuilder,
        sample_rate: f32,
        out: &mut Block,
    ) {
        let Some(settings) = self.settings else { return out.fill(0.0) };
        let frame = tick * TICK as i64;
        self.drift.set_rate(frame, f64::from(settings.drift_hz) / f64::from(sample_rate), 1.0);
        self.drift.run();
        if self.phases.is_none() {
            self.phases = Some(from_fn(|copy| {
                self.first_phase(copy).wrapping_add(self.step(copy, 0).wrapping_mul(frame as u32))
            }));
        }

        let early = (0..(EARLY_S * sample_rate) as i64).contains(&frame);
        let segment = (((SEGMENT_S * sample_rate) as i64 / TICK as i64) >> u8::from(early)).max(1);
        let highest = settings.freq_hz * self.ratios[self.start.unison - 1];
        // A pitch that climbs fast cannot wait for the segment's end, or it would alias.
        let aliases = |table: &Table| {
            table.harmonics > 1 && table.harmonics as f32 * highest > 0.5 * sample_rate
        };
        let hurry =
            self.table.iter().chain(self.fading.as_ref().map(|(table, _)| table)).any(aliases);
        if self.fading.is_none()
            && (self.table.is_none()
                || hurry
                || (tick + self.start.stagger).rem_euclid(segment) == 0)
        {
            let shape = self.shape(&settings, frame, highest, sample_rate);
            if self.table.is_none_or(|table| table.shape != shape) {
                let half = self.table.map_or(0, |table| 1 - table.half);
                let bits = builder.build(&shape, &mut tables[half * TABLE_SAMPLES / 2..]);
                self.fading = self
                    .table
                    .replace(Table { shape, harmonics: shape.harmonics(), bits, half })
                    .map(|old| (old, 0.0));
            }
        }

        let left = segment - (tick + self.start.stagger).rem_euclid(segment);
        let done = self.fading.map_or(1.0, |(_, done)| done);
        let fade =
            [done, if hurry || left == 1 { 1.0 } else { lerp(done, 1.0, 1.0 / left as f32) }];
        vectorized!(simd => self.play(simd, tables, fade, out));
        self.fading = self.fading.filter(|_| fade[1] < 1.0).map(|(table, _)| (table, fade[1]));
        self.pull_ticks -= 1;
    }

    /// The copies begin as a Zadoff-Chu sequence, whose sum has the power of unrelated phases, so
    /// that the fundamental has its level even with no detune.
    fn first_phase(&self, copy: usize) -> u32 {
        let copies = self.start.unison;
        let spread = ((copy * (copy + copies % 2)) as u64) << 31;
        ((spread / copies as u64) as u32)
            .wrapping_add(self.start.phase_seed.map_or(0, |seed| hash::mix(seed, 0) as u32))
    }

    fn shape(
        &mut self,
        settings: &Settings,
        frame: i64,
        highest_hz: f32,
        sample_rate: f32,
    ) -> CycleShape {
        let mut shape = settings.shape;
        let top_hz = if self.start.wideband { f32::MAX } else { TOP_HZ };
        shape.band = top_hz.min(TOP_SHARE * sample_rate) / highest_hz;
        if let Some(table) =
            self.table.filter(|table| (table.shape.band / shape.band - 1.0).abs() < BAND_SLACK)
        {
            shape.band = table.shape.band;
        }
        if settings.white_trim < 1.0 {
            // In steps, so that a moving filter does not ask for a new table each time.
            shape.white_trim = (settings.white_trim * 16.0).ceil() / 16.0;
            shape.full_band = shape.band * (TOP_HZ / (TOP_SHARE * sample_rate)).max(1.0);
        }
        shape.center[2] = self.drift.at(0, frame).to_f64();
        if let Some(loop_frames) = self.start.loop_frames {
            let radius = *self
                .loop_radius
                .get_or_insert(self.drift.step(0).to_f64() * loop_frames as f64 / TAU);
            let (sine, cosine) = libm::sincos(TAU * frame as f64 / loop_frames as f64);
            (shape.center[1], shape.center[2]) =
                (shape.center[1] + radius * (1.0 - cosine), radius * sine);
        }
        shape
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, tables: &[f32], fade: [f32; 2], out: &mut Block) {
        let (Some(table), Some(mut starts)) = (self.table, self.phases) else { return };
        let (mut sums, mut pitches) = ([[0.0; TICK]; 2], [0.0; TICK]);
        over(
            0..TICK,
            #[inline(always)]
            |frame| pitches[frame] = self.pitch.at(frame),
        );
        for (copy, phase) in starts[..self.start.unison].iter_mut().enumerate() {
            let (mut phases, pull) =
                ([0; TICK], if self.pull_ticks > 0 { self.pull[copy] } else { 0 });
            for (phases, pitches) in phases.chunks_exact_mut(8).zip(pitches.chunks_exact(8)) {
                let steps = (f32x8::from_slice(simd, pitches) * (self.ratios[copy] * TURN))
                    .to_int::<i32x8<S>>()
                    + pull;
                let (steps, zero) = (steps.bitcast::<u32x8<S>>(), u32x8::splat(simd, 0));
                // A running sum in three steps.
                let sums = steps + zero.slide::<7>(steps);
                let sums = sums + zero.slide::<6>(sums);
                let sums = sums + zero.slide::<4>(sums);
                (sums - steps + *phase).store_slice(phases);
                *phase = phase.wrapping_add(sums[7]);
            }
            table.add(simd, tables, &phases, &mut sums[1]);
            if let Some((old, _)) = self.fading {
                old.add(simd, tables, &phases, &mut sums[0]);
            }
        }
        self.phases = Some(starts);
        let (scale, top) =
            (NOMINAL_RMS / (self.start.unison as f32).sqrt(), self.ratios[self.start.unison - 1]);
        for (frame, out) in out.iter_mut().enumerate() {
            let gain = scale * smoothstep((HIGHEST - pitches[frame] * top) * 50.0);
            *out = gain
                * lerp(
                    sums[0][frame],
                    sums[1][frame],
                    lerp(fade[0], fade[1], share_of_tick(frame)),
                );
        }
    }
}

impl Table {
    /// The first of the four samples around a phase.
    #[inline(always)]
    fn index(&self, phase: u32) -> usize {
        phase.wrapping_shr(32 - self.bits) as usize % LONGEST_TABLE
    }

    /// Reads the table as a cubic B-spline.
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, tables: &[f32], phases: &[u32; TICK], sums: &mut Block) {
        let table = &tables[self.half * TABLE_SAMPLES / 2..][..TABLE_SAMPLES / 2];
        for (sums, phases) in sums.as_chunks_mut::<8>().0.iter_mut().zip(phases.as_chunks::<8>().0)
        {
            let mut taps = [f32x8::splat(simd, 0.0); 4];
            for (lane, taps) in taps.iter_mut().enumerate() {
                let (early, late) = (self.index(phases[lane]), self.index(phases[lane + 4]));
                *taps = f32x4::from_slice(simd, &table[early..early + 4])
                    .combine(f32x4::from_slice(simd, &table[late..late + 4]));
            }
            let [a, b, c, d] = transpose_halves(taps);
            let fractions = (u32x8::load_array(simd, *phases) << self.bits) >> 8;
            let t = fractions.cast_signed().to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32);
            let (bend, twist) = ((a + c) * 0.5 - b, (d - a) * (1.0 / 6.0) + (b - c) * 0.5);
            let value = (b + bend * (1.0 / 3.0)) + t * ((c - a) * 0.5 + t * (bend + t * twist));
            *sums = (f32x8::load_array(simd, *sums) + value).to_array();
        }
    }
}
