//! Small signal processors, which take plain numbers and know nothing of patches or voices.
//!
//! Controls move once per tick of [`TICK`] frames. A unit that runs on part of a tick takes a
//! range within it, and gives the same bits however the tick is divided.

pub mod block_iir;
pub mod channel_delay;
pub mod clipper;
pub mod clocks;
pub mod color_table;
pub mod cuts;
pub mod decay;
pub mod delay;
pub mod delay_network;
pub mod drive;
pub mod echo;
pub mod envelope;
pub mod filter;
pub mod inverse_fft;
pub mod lazy_buffer;
pub mod limiter;
pub mod memo;
pub mod pyramid;
pub mod reverb;
pub mod shaping;
pub mod shelf;
pub mod spline;
pub mod svf;
pub mod tape;
pub mod transpose;
pub mod upsampling;
pub mod white;

/// Frames between control points.
pub const TICK: usize = 64;
/// The RMS of a source at a level of 0 dB.
pub const NOMINAL_RMS: f32 = 0.1;
/// ln(1000): the time constants in a fall of 60 dB.
pub const NEPERS_IN_60_DB: f32 = 6.907_755;

/// One tick of one channel.
pub type Block = [f32; TICK];
/// One tick of the left and the right channel.
pub type Stereo = [Block; 2];

/// Runs a call to an `#[inline(always)]` function with AVX2 if the processor has it. Rust neither
/// fuses nor reorders float arithmetic, so the bits are the same either way. Few loops repay a third
/// copy of their code, for AVX-512 and its registers, and those say `widest`.
macro_rules! vectorized {
    (widest $simd:ident => $call:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match sough_noise::simd_level().as_avx512() {
            Some($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $call),
            None => vectorized!($simd => $call),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = vectorized!($simd => $call);
        result
    }};
    ($simd:ident => $call:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match sough_noise::simd_level().as_avx2() {
            Some($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $call),
            None => {
                let $simd = fearless_simd::Fallback::new();
                $call
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(sough_noise::simd_level(), $simd => $call);
        result
    }};
    ($call:expr) => {
        vectorized!(_simd => $call)
    };
}
pub(crate) use vectorized;

/// Calls `work` with each of these frames of a tick. A whole tick gets its own copy of the code, which has no
/// bounds to check.
#[inline(always)]
pub fn over(frames: std::ops::Range<usize>, mut work: impl FnMut(usize)) {
    if frames == (0..TICK) {
        for frame in 0..TICK {
            work(frame);
        }
    } else {
        for frame in frames {
            work(frame);
        }
    }
}

pub fn db_to_gain(db: f32) -> f32 {
    libm::exp2f(db * (std::f32::consts::LOG2_10 / 20.0))
}

pub fn gain_to_db(gain: f32) -> f32 {
    20.0 * libm::log10f(gain)
}

pub fn semitones_to_ratio(semitones: f32) -> f32 {
    libm::exp2f(semitones / 12.0)
}

#[inline(always)]
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Rises from 0 to 1 with no corner at either end, and holds beyond them.
#[inline(always)]
pub fn smoothstep(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// Fades out a frequency as it leaves the audible band, or the band that the rate can hold.
#[inline(always)]
pub fn audible(hz: f32, sample_rate: f32) -> f32 {
    let top = (0.49 * sample_rate).min(21_600.0);
    smoothstep((top - hz) / (0.06 * top)) * smoothstep(hz / 5.0 - 1.0)
}

/// How far `frame` lies into its tick, from 0 to just below 1.
#[inline(always)]
pub fn share_of_tick(frame: usize) -> f32 {
    frame as i32 as f32 / TICK as f32
}

/// Adds sixteen numbers in a fixed order that suits vectors.
#[inline(always)]
pub fn sum_lanes(x: [f32; 16]) -> f32 {
    let x: [f32; 8] = std::array::from_fn(|i| x[i] + x[i + 8]);
    let x: [f32; 4] = std::array::from_fn(|i| x[i] + x[i + 4]);
    (x[0] + x[2]) + (x[1] + x[3])
}

/// A Kaiser-windowed sinc that passes `band` (1 is everything), `x` samples from its middle.
pub fn windowed_sinc(x: f64, band: f64, half_width: f64, beta: f64) -> f64 {
    let bessel =
        |x: f64| (1..32).rev().fold(1.0, |sum, k| 1.0 + sum * x * x / f64::from(4 * k * k));
    let window =
        bessel(beta * (1.0 - (x / half_width) * (x / half_width)).max(0.0).sqrt()) / bessel(beta);
    let angle = std::f64::consts::PI * band * x;
    window * band * if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle }
}

/// Adding and subtracting this rounds a small number to a whole one.
const ROUNDER: f32 = (3 << 22) as f32;

/// 2⁻ˣ for x from 0 to 100, within 4·10⁻⁶.
#[inline(always)]
pub fn halve(x: f32) -> f32 {
    let shifted = ROUNDER - x;
    let y = (-x - (shifted - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 + y * (1.0 + y * (1.0 / 2.0 + y * (1.0 / 6.0 + y * (1.0 / 24.0 + y / 120.0))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// The sine of a number of turns, within 4·10⁻⁶.
#[inline(always)]
pub fn sine(turns: f32) -> f32 {
    let near = turns - ((turns + ROUNDER) - ROUNDER);
    let x = std::f32::consts::TAU * (0.25 - (0.25 - near.abs()).abs()).copysign(near);
    let y = x * x;
    x * (1.0 - y * (1.0 / 6.0 - y * (1.0 / 120.0 - y * (1.0 / 5040.0 - y * (1.0 / 362_880.0)))))
}
