//! Audio that can be read from any place at any speed, with no aliasing.

use std::array::from_fn;
use std::sync::LazyLock;

use super::{Stereo, TICK, sum_lanes, vectorized, windowed_sinc};

/// With this window, so many taps stop by 80 dB within the second figure, as a share of the band.
const TAPS: usize = 64;
const TRANSITION: f64 = 0.16;
const BETA: f64 = 8.0;
/// Kernels for each frame. Blending neighbors leaves an error 82 dB down at the top of the band.
const PHASES: usize = 128;
/// There are kernels for speeds from 1 to 2, in so many steps.
const SPEEDS: usize = 8;
/// The copies, each at half the rate of the last. A speed beyond them leaves nothing audible.
const OCTAVES: usize = 11;

type Kernel = [f32; TAPS];

static KERNELS: LazyLock<Vec<Kernel>> = LazyLock::new(|| {
    let kernel = |speed: usize, phase: usize| {
        let band = libm::exp2(speed as f64 / -(SPEEDS as f64)) - TRANSITION / 2.0;
        let middle = (TAPS / 2 - 1) as f64 + phase as f64 / PHASES as f64;
        from_fn(|tap| windowed_sinc(tap as f64 - middle, band, (TAPS / 2) as f64, BETA) as f32)
    };
    (0..=SPEEDS).flat_map(|speed| (0..=PHASES).map(move |phase| kernel(speed, phase))).collect()
});

/// For each octave and channel, the samples between two margins of silence.
#[derive(Default)]
pub struct Tape(Vec<Vec<Vec<f32>>>);

impl Tape {
    /// Takes one or two channels of one length.
    pub fn new(channels: &[Vec<f32>]) -> Self {
        let padded = |samples: &[f32]| [&[0.0; TAPS], samples, &[0.0; TAPS]].concat();
        let halved = |samples: &Vec<f32>| {
            let kernel = &KERNELS[SPEEDS * (PHASES + 1)];
            let windows = samples[TAPS / 2 + 1..].array_windows().step_by(2);
            let mut half = vec![0.0; (samples.len() - 2 * TAPS).div_ceil(2)];
            vectorized!(for (out, window) in half.iter_mut().zip(windows) {
                *out = dot(window, kernel);
            });
            padded(&half)
        };
        let first = channels.iter().map(|samples| padded(samples)).collect();
        let next = |last: &Vec<_>| Some(last.iter().map(halved).collect());
        Self(std::iter::successors(Some(first), next).take(OCTAVES).collect())
    }

    /// A tick from `position` on, which moves by `step` frames for each one. A tape of one channel
    /// gives it on both sides.
    pub fn read(&self, position: f64, step: f64) -> Stereo {
        let mut out = [[0.0; TICK]; 2];
        let octave = (0..OCTAVES).find(|octave| step <= f64::from(2 << octave));
        let Some((octave, channels)) = octave.and_then(|at| Some((at, self.0.get(at)?))) else {
            return out;
        };
        let scale = f64::from(1 << octave);
        let (position, step) = (position / scale + TAPS as f64, step / scale);
        if step == 1.0 && (position - position.round()).abs() < 1e-4 {
            let first = position.round() as usize;
            for (out, samples) in out.iter_mut().zip(channels) {
                out.copy_from_slice(samples.get(first..first + TICK).unwrap_or(&[0.0; TICK]));
            }
        } else {
            let speed = (libm::log2(step) * SPEEDS as f64).ceil() as usize;
            let kernels = &KERNELS[speed.min(SPEEDS) * (PHASES + 1)..][..=PHASES];
            vectorized!(interpolate(channels, kernels, position, step, &mut out));
        }
        if channels.len() == 1 { [out[0]; 2] } else { out }
    }
}

#[inline(always)]
fn interpolate(channels: &[Vec<f32>], kernels: &[Kernel], from: f64, step: f64, out: &mut Stereo) {
    for frame in 0..TICK {
        let first = (from + step * frame as f64 - (TAPS / 2 - 1) as f64).max(0.0);
        let place = (first * PHASES as f64) as i64 as usize;
        let share = (first * PHASES as f64 - place as i64 as f64) as f32;
        let (below, above) = (&kernels[place % PHASES], &kernels[place % PHASES + 1]);
        let mut kernel = [0.0; TAPS];
        for tap in 0..TAPS {
            kernel[tap] = below[tap] + (above[tap] - below[tap]) * share;
        }
        for (out, samples) in out.iter_mut().zip(channels) {
            if let Some(window) = samples.get(place / PHASES..).and_then(<[f32]>::first_chunk) {
                out[frame] = dot(window, &kernel);
            }
        }
    }
}

#[inline(always)]
fn dot(samples: &Kernel, kernel: &Kernel) -> f32 {
    let mut sums = [0.0; 16];
    for (samples, kernel) in samples.as_chunks::<16>().0.iter().zip(kernel.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += samples[lane] * kernel[lane];
        }
    }
    sum_lanes(sums)
}
