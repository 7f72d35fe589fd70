//! The mathematics of the colors: what each octave weighs for a slope, and the exact spectrum
//! that results. `docs/colors.md` has the derivation.
//!
//! Frequencies here are in cycles per frame of the base rate, and an exponent is that of the
//! frequency in the power density: −1 for pink.

use std::array::from_fn;
use std::f64::consts::PI;

use libm::{cos, exp2, pow, sin};
use num_complex::Complex64;

use super::cuts::{DEFAULT_LOW_CUT_HZ, Edge, HIGH_CUT_OFF_HZ};
use super::pyramid::{ColorCoefficients, MAX_LEVELS, TAPS, Taps};
use super::shaping::Shaping;
use super::svf::prewarp;
use super::upsampling::Upsampling;
use super::{NOMINAL_RMS, lerp, smoothstep, sum_lanes, vectorized};

/// In dB per octave: violet, and below zero brown.
pub const MAX_SLOPE: f32 = 6.02;
const DB_PER_OCTAVE: f64 = 10.0 * std::f64::consts::LOG10_2;
/// The slowest octave runs at least this fast. Brown lacks 0.012 dB at 18 Hz for want of more.
const SLOWEST_HZ: f32 = 1.5;
/// The correction is fitted up to here: 20 kHz at 44.1 kHz.
const TOP: f64 = 20_000.0 / 44_100.0;
/// The fit has settled after these.
const FIT_ROUNDS: usize = 4;
/// Steps between the slopes that are worked out beforehand, on each side of white.
const STEPS: usize = 48;
/// Power is summed in cells of an eighth of an octave, down from half the base rate.
const CELLS: usize = 160;
const POINTS_PER_CELL: usize = 4;
/// A low cut near half the sample rate is too steep for the cells. Above this prewarped frequency,
/// 0.3 of the rate, the highest cells are summed in slices.
const STEEP_EDGE: f32 = 1.376;
const SLICED_CELLS: usize = 4;
const SLICES: usize = 16;
/// A narrower resonance would fall between the cells.
const RESOLVED_RESONANCE: f32 = 0.3;

/// What is worked out beforehand for one slope.
struct Row {
    taps: Taps,
    /// log₂ of the power behind the default cuts when the fastest octave weighs 1.
    log_power: f32,
    /// Each cell's power over that.
    shares: [f32; CELLS],
}

/// Every color at one sample rate.
pub struct ColorTable {
    levels: usize,
    /// Outward from white, for falling and for rising slopes.
    rows: [Vec<Row>; 2],
    /// The middle of each cell, prewarped for the cuts.
    cells: [f32; CELLS],
    slices: [[f32; SLICES]; SLICED_CELLS],
    base_rate: f32,
    sample_rate: f32,
}

impl ColorTable {
    pub fn new(upsampling: &Upsampling) -> Self {
        let Upsampling { base_rate, sample_rate, .. } = *upsampling;
        let levels = ((upsampling.base_rate / SLOWEST_HZ) as usize).ilog2() as usize + 1;
        let cycles = |cells: f64| 0.5 * exp2(-cells / 8.0);
        let warped =
            |cells: f64| prewarp((cycles(cells) * f64::from(base_rate)) as f32, sample_rate);
        let cells = from_fn(|cell| warped(cell as f64 + 0.5));
        let slices: Vec<_> = (0..CELLS * POINTS_PER_CELL)
            .map(|slice| {
                let [high, middle, low] =
                    [0.0, 0.5, 1.0].map(|at| cycles((slice as f64 + at) / POINTS_PER_CELL as f64));
                let width = if slice + 1 < CELLS * POINTS_PER_CELL { high - low } else { high };
                (Point::new(middle), 2.0 * width * upsampling.power(middle))
            })
            .collect();
        let cuts = Edge::pair([DEFAULT_LOW_CUT_HZ, HIGH_CUT_OFF_HZ], sample_rate);
        let fit = Fit::new();
        let row = |rising: bool, step: usize| {
            let size = f64::from(MAX_SLOPE) / DB_PER_OCTAVE * step as f64 / STEPS as f64;
            let exponent = if rising { size } else { -size };
            let variances = variances(exponent, rising, levels);
            let taps = fit.taps(exponent, rising, &variances);
            let power = |(point, width): &(Point, f64)| {
                point.density(rising, &variances) * point.response(&taps).norm_sqr() * width
            };
            let powers = from_fn(|cell| {
                slices[cell * POINTS_PER_CELL..][..POINTS_PER_CELL].iter().map(power).sum::<f64>()
                    as f32
            });
            let total = power_through(&powers, &powers, 0.0, &cells, cuts);
            Row { taps, log_power: libm::log2f(total), shares: powers.map(|power| power / total) }
        };
        Self {
            levels,
            rows: [false, true].map(|rising| (0..=STEPS).map(|step| row(rising, step)).collect()),
            cells,
            slices: from_fn(|cell| {
                // Not by `prewarp`, which stops short of half the sample rate.
                let turns =
                    |slice: usize| cycles(cell as f64 + (slice as f64 + 0.5) / SLICES as f64);
                from_fn(|slice| {
                    libm::tan(PI * turns(slice) * f64::from(base_rate / sample_rate)) as f32
                })
            }),
            base_rate,
            sample_rate,
        }
    }

    /// The rows on either side of a slope, and where it lies between them.
    fn around(&self, slope: f32) -> (&Row, &Row, f32) {
        let place = slope.abs() / MAX_SLOPE * STEPS as f32;
        let (rows, index) = (&self.rows[usize::from(slope > 0.0)], (place as usize).min(STEPS - 1));
        (&rows[index], &rows[index + 1], place - index as f32)
    }

    pub fn coefficients(&self, slope: f32) -> ColorCoefficients {
        let ((a, b, share), rising) = (self.around(slope), slope > 0.0);
        let scale = NOMINAL_RMS * libm::exp2f(-0.5 * lerp(a.log_power, b.log_power, share));
        let variances = variances(f64::from(slope) / DB_PER_OCTAVE, rising, self.levels);
        ColorCoefficients {
            rising,
            bass_heavy: slope <= -3.0,
            weights: variances.map(|variance| scale * (variance as f32).sqrt()),
            taps: from_fn(|tap| lerp(a.taps[tap], b.taps[tap], share)),
        }
    }

    /// The power of a slope behind these cuts, as a share of the nominal power.
    pub fn power(&self, slope: f32, cuts: [Edge; 2]) -> f32 {
        let (a, b, share) = self.around(slope);
        let power = vectorized!(power_through(&a.shares, &b.shares, share, &self.cells, cuts));
        if cuts[0].gain < STEEP_EDGE {
            return power;
        }
        let missed = |(cell, slices): (usize, &[f32; SLICES])| {
            let mean = sum_lanes(slices.map(|at| Edge::power(cuts, at))) / SLICES as f32;
            lerp(a.shares[cell], b.shares[cell], share)
                * (mean - Edge::power(cuts, self.cells[cell]))
        };
        let missed: f32 = self.slices.iter().enumerate().map(missed).sum();
        // The plain sum stands wherever it is right within 0.4 dB.
        power + missed * smoothstep(5.0 * (missed / power - 0.1))
    }

    /// The same share behind the cuts alone, and behind the filter too. A resonance counts as wider
    /// than it is and a comb as flat, so it serves only to compare sample rates.
    pub fn filtered_power(&self, slope: f32, shaping: &Shaping) -> [f32; 2] {
        let (a, b, share) = self.around(slope);
        let (filter, cuts) = (shaping.filter, Edge::pair(shaping.cuts_hz, self.sample_rate));
        let resonance = shaping.resonance.min(RESOLVED_RESONANCE);
        let tuning = filter.tuning(shaping.cutoff_hz, resonance, self.sample_rate);
        self.cells.iter().enumerate().fold([0.0; 2], |[cut, filtered], (cell, &at)| {
            let power = lerp(a.shares[cell], b.shares[cell], share) * Edge::power(cuts, at);
            [cut + power, filtered + power * filter.smooth_power(&tuning, at)]
        })
    }

    /// A slope's share of the nominal power in each Hz around `hz`, before the cuts.
    pub fn share_per_hz(&self, slope: f32, hz: f32) -> f32 {
        let (a, b, share) = self.around(slope);
        let place =
            (8.0 * libm::log2f(0.5 * self.base_rate / hz) - 0.5).clamp(0.0, CELLS as f32 - 3.0);
        let cell = |cell: usize| lerp(a.shares[cell], b.shares[cell], share);
        let width_hz = hz * std::f32::consts::LN_2 / 8.0;
        lerp(cell(place as usize), cell(place as usize + 1), place.fract()) / width_hz
    }
}

impl ColorCoefficients {
    /// The exact power per cycle per frame, for the positive frequencies alone.
    pub fn density(&self, cycles: f64) -> f64 {
        let (point, variances) =
            (Point::new(cycles), self.weights.map(|weight| f64::from(weight * weight)));
        2.0 * point.density(self.rising, &variances) * point.response(&self.taps).norm_sqr()
    }
}

#[inline(always)]
fn power_through(
    a: &[f32; CELLS],
    b: &[f32; CELLS],
    share: f32,
    cells: &[f32; CELLS],
    cuts: [Edge; 2],
) -> f32 {
    let mut sums = [0.0; 16];
    for first in (0..CELLS).step_by(16) {
        for (sum, cell) in sums.iter_mut().zip(first..) {
            *sum += lerp(a[cell], b[cell], share) * Edge::power(cuts, cells[cell]);
        }
    }
    sum_lanes(sums)
}

/// A geometric series, whose first term also stands for all the octaves too fast to exist.
fn variances(exponent: f64, rising: bool, levels: usize) -> [f64; MAX_LEVELS] {
    let growth = exp2(exponent);
    let mut variance = 1.0 - if rising { growth / 4.0 } else { growth };
    from_fn(|level| match level {
        0 => 1.0,
        _ if level >= levels => 0.0,
        _ => {
            variance *= 0.5 / growth;
            variance
        }
    })
}

/// What each octave and each tap does at one frequency.
struct Point {
    cycles: f64,
    /// The density of each octave at a variance of 1: plain, and differenced.
    octaves: [[f64; MAX_LEVELS]; 2],
    taps: [Complex64; TAPS + 1],
}

impl Point {
    fn new(cycles: f64) -> Self {
        let (mut octaves, mut density) = ([[0.0; MAX_LEVELS]; 2], 1.0);
        let mut sine = sin(PI * cycles) * sin(PI * cycles);
        let [plain, differenced] = &mut octaves;
        for (plain, differenced) in plain.iter_mut().zip(differenced) {
            (*plain, *differenced) = (density, density * 4.0 * sine);
            density *= 2.0 * (1.0 - sine) * (1.0 - sine);
            sine *= 4.0 * (1.0 - sine);
        }
        Self {
            cycles,
            octaves,
            taps: from_fn(|age| {
                let angle = 2.0 * PI * cycles * age as f64;
                Complex64::new(cos(angle), -sin(angle))
            }),
        }
    }

    fn density(&self, rising: bool, variances: &[f64; MAX_LEVELS]) -> f64 {
        // Four sums, so that each addition need not wait for the last.
        let (octaves, mut sums) = (&self.octaves[usize::from(rising)], [0.0; 4]);
        for level in 0..MAX_LEVELS {
            sums[level % 4] += octaves[level] * variances[level];
        }
        sums.iter().sum()
    }

    fn response(&self, taps: &Taps) -> Complex64 {
        self.taps.iter().zip(taps).map(|(delay, &tap)| delay * f64::from(tap)).sum()
    }
}

/// The least-squares fit of the filter that straightens the top octaves. Noise has no phase to
/// keep, so the filter need not be symmetric, which saves most of its taps.
struct Fit {
    /// One octave far from both ends, where the sum is a power law but for its ripple.
    middle: Vec<Point>,
    top: Vec<Point>,
}

impl Fit {
    fn new() -> Self {
        Self {
            middle: (0..16).map(|step| Point::new(exp2(f64::from(step) / 16.0 - 6.0))).collect(),
            top: (1..=64).map(|step| Point::new(TOP * f64::from(step) / 64.0)).collect(),
        }
    }

    fn taps(&self, exponent: f64, rising: bool, variances: &[f64; MAX_LEVELS]) -> Taps {
        let excess = |point: &Point| point.density(rising, variances) / pow(point.cycles, exponent);
        let gain = self.middle.iter().map(excess).sum::<f64>() / self.middle.len() as f64;
        let excesses: Vec<_> = self.top.iter().map(|point| excess(point) / gain).collect();
        let mut taps = from_fn(|age| f32::from(age == 0));
        // Gauss-Newton. Each tap grows at the expense of the first, so they always add up to 1.
        for _ in 0..FIT_ROUNDS {
            let mut equations = [[0.0; TAPS + 1]; TAPS];
            for (point, excess) in self.top.iter().zip(&excesses) {
                let response = point.response(&taps);
                let terms: [_; TAPS + 1] = from_fn(|tap| match point.taps.get(tap + 1) {
                    Some(delay) => 2.0 * excess * (response.conj() * (delay - 1.0)).re,
                    None => 1.0 - excess * response.norm_sqr(),
                });
                for (equation, effect) in equations.iter_mut().zip(terms) {
                    equation.iter_mut().zip(terms).for_each(|(sum, term)| *sum += effect * term);
                }
            }
            for (age, step) in (1..).zip(solve(equations)) {
                taps[age] += step as f32;
            }
            taps[0] = 1.0 - taps[1..].iter().sum::<f32>();
        }
        taps
    }
}

/// Gauss-Jordan elimination. Normal equations need no pivoting.
fn solve(mut equations: [[f64; TAPS + 1]; TAPS]) -> [f64; TAPS] {
    for pivot in 0..TAPS {
        let solved = equations[pivot].map(|term| term / equations[pivot][pivot]);
        equations = equations
            .map(|equation| from_fn(|term| equation[term] - equation[pivot] * solved[term]));
        equations[pivot] = solved;
    }
    equations.map(|equation| equation[TAPS])
}
