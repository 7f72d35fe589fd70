//! The trapezoidal state-variable filter, on both channels at once.
//!
//! Its states are the outputs of its two integrators, which keeps it stable however fast it is
//! retuned. They are doubles because a 10 Hz edge at 384 kHz moves them by 10⁻⁴ of a sample.

use std::ops::{Add, Div, Mul, Sub};

use super::Stereo;
use super::spline::Spline;

/// The damping (1/Q) of the two sections of a fourth-order Butterworth filter.
pub const BUTTERWORTH: [f64; 2] = [1.847_759_065_022_573_5, 0.765_366_864_730_179_6];

/// A value for the left and the right channel.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct StereoPair(pub [f64; 2]);

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for StereoPair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl StereoPair {
    #[inline(always)]
    pub const fn both(value: f64) -> Self {
        Self([value; 2])
    }

    #[inline(always)]
    pub fn of(splines: &[Spline; 2], frame: usize) -> Self {
        Self([splines[0].at(frame).into(), splines[1].at(frame).into()])
    }

    #[inline(always)]
    pub fn read(audio: &Stereo, frame: usize) -> Self {
        Self([audio[0][frame].into(), audio[1][frame].into()])
    }

    #[inline(always)]
    pub fn write(self, audio: &mut Stereo, frame: usize) {
        (audio[0][frame], audio[1][frame]) = (self.0[0] as f32, self.0[1] as f32);
    }

    #[inline(always)]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self([function(self.0[0]), function(self.0[1])])
    }

    /// Zero in place of what is far below hearing, before it turns into slow subnormal numbers.
    pub fn flushed(self) -> Self {
        self.map(|x| if x.abs() < 1e-20 { 0.0 } else { x })
    }
}

/// The integrator gain that puts a filter's corner at `hz`, kept below half the sample rate.
pub fn prewarp(hz: f32, sample_rate: f32) -> f32 {
    libm::tanf(std::f32::consts::PI * (hz / sample_rate).min(0.49))
}

/// The coefficients for one frequency and damping.
#[derive(Clone, Copy)]
pub struct SvfCoefficients {
    loop_gain: StereoPair,
    scale: StereoPair,
    keep: StereoPair,
    once: StereoPair,
    twice: StereoPair,
}

impl SvfCoefficients {
    /// `gain` comes from [`prewarp`], and `damping` is 1/Q.
    #[inline(always)]
    pub fn new(gain: StereoPair, damping: StereoPair) -> Self {
        let (one, loop_gain) = (StereoPair::both(1.0), gain + damping);
        let scale = one / (one + gain * loop_gain);
        let once = gain * (scale + scale);
        Self { loop_gain, scale, keep: scale + scale - one, once, twice: gain * once }
    }

    /// The weights with which [`Svf::step_mixed`] gives `low + band_gain · band + high_gain · high`.
    #[inline(always)]
    pub fn mix(&self, band_gain: StereoPair, high_gain: StereoPair) -> [StereoPair; 2] {
        let (half, high) = (StereoPair::both(0.5), high_gain * self.scale);
        [
            high + (band_gain * self.once + self.twice) * half,
            band_gain * self.scale + self.once * half - high * self.loop_gain,
        ]
    }
}

pub struct Outputs {
    pub low: StereoPair,
    /// Peaks at Q.
    pub band: StereoPair,
    pub high: StereoPair,
}

#[derive(Clone, Copy, Default)]
pub struct Svf {
    band: StereoPair,
    low: StereoPair,
}

impl Svf {
    /// A filter that has been fed `level` forever.
    pub fn resting_at(level: StereoPair) -> Self {
        Self { band: StereoPair::default(), low: level }
    }

    /// The states of two sections in a row, for each channel.
    pub fn unpack([first, second]: [Self; 2]) -> [[f64; 4]; 2] {
        [0, 1].map(|side| {
            [first.band.0[side], first.low.0[side], second.band.0[side], second.low.0[side]]
        })
    }

    pub fn pack([left, right]: [[f64; 4]; 2]) -> [Self; 2] {
        [0, 2].map(|at| Self {
            band: StereoPair([left[at], right[at]]),
            low: StereoPair([left[at + 1], right[at + 1]]),
        })
    }

    #[inline(always)]
    pub fn step(&mut self, input: StereoPair, tuned: &SvfCoefficients) -> Outputs {
        let Self { band, low } = *self;
        let error = input - low;
        self.band = tuned.keep * band + tuned.once * error;
        self.low = (low + tuned.once * band) + tuned.twice * error;
        Outputs {
            low: (low + self.low) * StereoPair::both(0.5),
            band: (band + self.band) * StereoPair::both(0.5),
            high: tuned.scale * (error - tuned.loop_gain * band),
        }
    }

    /// A step with one output, in half the operations. The weights come from [`SvfCoefficients::mix`].
    #[inline(always)]
    pub fn step_mixed(
        &mut self,
        input: StereoPair,
        tuned: &SvfCoefficients,
        [of_error, of_band]: [StereoPair; 2],
    ) -> StereoPair {
        let Self { band, low } = *self;
        self.step(input, tuned);
        (input - low) * of_error + (low + band * of_band)
    }

    pub fn flush(&mut self) {
        (self.band, self.low) = (self.band.flushed(), self.low.flushed());
    }
}
