//! A curve as the amplitudes of FFT bins, at one sample rate and the nominal level.

use super::curve::{Curve, curve_db};
use super::sliders::{BandPowers, CELLS};
use super::synthesis::{FRAME_SIZES, WINDOW_VARIANCE};
use crate::dsp::cuts::DEFAULT_LOW_CUT_HZ;
use crate::dsp::svf::prewarp;
use crate::dsp::upsampling::{LOWEST_BASE_HZ, Upsampling};
use crate::dsp::{NOMINAL_RMS, lerp};

/// The noise ends below this, so that the level hardly depends on the low cut.
const LOWEST_HZ: f64 = 7.0;
/// From here up, the curve is raised by what the default low cut takes: 0.06 dB at most.
const EXACT_FROM_HZ: f64 = 17.0;
/// The upsampler's response is read once for so many bins.
const BINS_PER_READING: usize = 64;

pub struct CurveTables {
    /// The standard deviation of each bin's real and imaginary part, for each size of frame.
    pub amplitudes: [Vec<f32>; 2],
    pub cells: BandPowers,
    base_rate: f64,
}

impl CurveTables {
    pub fn new(curve: &Curve, upsampling: &Upsampling) -> Self {
        let base_rate = f64::from(upsampling.base_rate);
        // A low rate loses its treble, and what is left stays as loud as it was.
        let top_hz = base_rate.max(LOWEST_BASE_HZ.into()) / 2.0;
        // Levels count from the highest one that is heard, so that any finite curve can be summed.
        let heard = curve.points().iter().filter(|point| (1.0..top_hz as f32).contains(&point[0]));
        let ends = [0.1, top_hz as f32].map(|hz| curve_db(curve.points(), hz));
        let offset_db = f64::from(heard.map(|point| point[1]).chain(ends).fold(f32::MIN, f32::max));
        let lost = curve.power_between(base_rate / 2.0, top_hz, offset_db);

        let sizes = FRAME_SIZES.map(|size| {
            let bin_hz = base_rate / size as f64;
            let powers = bin_powers(curve, size / 2, bin_hz, offset_db);
            let heard = heard_powers(&powers, bin_hz, upsampling);
            // Sound that the low cut hides counts by half, so that opening it adds 3 dB at most.
            let total = heard.iter().sum::<f64>().max(powers.iter().sum::<f64>() / 2.0) + lost;
            let scale = f64::from(NOMINAL_RMS * NOMINAL_RMS) / total.max(f64::MIN_POSITIVE);
            // A bin and its mirror image each have two parts.
            let amplitude = |power: &f64| (power * scale / 4.0).min(1.0).sqrt() as f32;
            (powers.iter().map(amplitude).collect::<Vec<_>>(), heard)
        });
        let heard = &sizes[1].1;
        let cells = cells(heard.len(), |bin| heard[bin]);
        Self { amplitudes: sizes.map(|(amplitudes, _)| amplitudes), cells, base_rate }
    }

    /// Fills `out` with the amplitudes for one size of frame, with the curve moved up by `ratio`
    /// and the same power. It does not allocate.
    pub fn transpose(&self, size: usize, ratio: f32, out: &mut [f32]) -> BandPowers {
        let (amplitudes, bin_hz) =
            (&self.amplitudes[size], self.base_rate / FRAME_SIZES[size] as f64);
        let last = (amplitudes.len() - 2) as f32;
        let first = ((EXACT_FROM_HZ / bin_hz) as f32).clamp(1.0, last);
        out[0] = 0.0;
        for (bin, out) in out.iter_mut().enumerate().skip(1) {
            let from = (bin as f32 / ratio).clamp(first, last);
            let amplitude =
                lerp(amplitudes[from as usize], amplitudes[from as usize + 1], from.fract());
            *out = amplitude
                * (from / bin as f32 * high_pass(bin as f64 * bin_hz, LOWEST_HZ) as f32).sqrt();
        }
        let power =
            |amplitudes: &[f32]| amplitudes.iter().map(|&part| f64::from(part * part)).sum::<f64>();
        let gain = (power(amplitudes) / power(out).max(1e-30)).sqrt() as f32;
        out.iter_mut().for_each(|amplitude| *amplitude *= gain);
        cells(out.len(), |bin| f64::from(out[bin] * out[bin]))
    }
}

/// The power per cycle per frame of noise with these amplitudes.
pub fn density(amplitudes: &[f32], cycles: f64) -> f64 {
    let size = 2.0 * amplitudes.len() as f64;
    let power = |bin: usize| 4.0 * f64::from(amplitudes[bin.min(amplitudes.len() - 1)]).powi(2);
    let (bin, share) = ((cycles * size) as usize, (cycles * size).fract());
    (power(bin) * (1.0 - share) + power(bin + 1) * share) * size
}

/// The power that a fourth-order Butterworth high-pass leaves.
fn high_pass(hz: f64, corner_hz: f64) -> f64 {
    let square = (corner_hz / hz) * (corner_hz / hz);
    1.0 / (1.0 + (square * square) * (square * square))
}

fn bin_powers(curve: &Curve, bins: usize, bin_hz: f64, offset_db: f64) -> Vec<f64> {
    let power = |bin: usize| {
        let hz = bin as f64 * bin_hz;
        curve.power_between(hz - bin_hz / 2.0, hz + bin_hz / 2.0, offset_db)
            * high_pass(hz, LOWEST_HZ)
            / high_pass(hz.max(EXACT_FROM_HZ), DEFAULT_LOW_CUT_HZ.into())
    };
    let powers: Vec<f64> = std::iter::once(0.0).chain((1..=bins).map(power)).collect();
    // The window and the bins' own width smear the spectrum, which lifts a steep slope. Taking off
    // the second difference undoes that, and the limit keeps it from digging beside an edge.
    let sharpened = powers.array_windows().map(|[below, power, above]| {
        let smear = (WINDOW_VARIANCE + 1.0 / 12.0) / 2.0 * (below - 2.0 * power + above);
        power - smear.clamp(-0.1 * power, 0.1 * power)
    });
    std::iter::once(0.0).chain(sharpened).collect()
}

/// What the upsampler and the default low cut leave of each bin.
fn heard_powers(powers: &[f64], bin_hz: f64, upsampling: &Upsampling) -> Vec<f64> {
    let mut heard = powers.to_vec();
    for (first, powers) in (0..).step_by(BINS_PER_READING).zip(heard.chunks_mut(BINS_PER_READING)) {
        let middle_hz = (first + BINS_PER_READING / 2) as f64 * bin_hz;
        let passed = upsampling.power(middle_hz / f64::from(upsampling.base_rate));
        for (bin, power) in (first..).zip(powers) {
            *power *= passed * high_pass(bin.max(1) as f64 * bin_hz, DEFAULT_LOW_CUT_HZ.into());
        }
    }
    heard
}

/// Sums the bins in eighths of an octave from the top down. The last cell takes all that is left.
fn cells(count: usize, power_of: impl Fn(usize) -> f64) -> BandPowers {
    let total = (0..count).map(&power_of).sum::<f64>().max(f64::MIN_POSITIVE);
    let edge = |cell: usize| match cell {
        CELLS => 0,
        _ => (count as f64 * libm::exp2(cell as f64 / -8.0)) as usize,
    };
    let mut cells = BandPowers { fractions: [0.0; CELLS], centroids: [1.0; CELLS] };
    for cell in 0..CELLS {
        let bins = edge(cell + 1)..edge(cell);
        let power: f64 = bins.clone().map(&power_of).sum();
        if power > 0.0 {
            let center = bins.map(|bin| bin as f64 * power_of(bin)).sum::<f64>() / power;
            cells.fractions[cell] = (power / total) as f32;
            cells.centroids[cell] = prewarp(center as f32, 2.0 * count as f32);
        }
    }
    cells
}
