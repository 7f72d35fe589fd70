//! A layer's filter: a state-variable filter of two or four poles, or a feedback comb.

use std::f32::consts::{PI, SQRT_2};
use std::ops::Range;

use fearless_simd::Simd;
use libm::powf;

use super::delay::{Delay, Interpolator};
use super::spline::{Spline, all_steady};
use super::svf::{BUTTERWORTH, Outputs, StereoPair, Svf, SvfCoefficients, prewarp};
use super::{Stereo, TICK, lerp, vectorized};
use crate::choices::Response;

pub const MIN_CUTOFF_HZ: f32 = 20.0;

/// How many times narrower full resonance makes a band or notch than none (Q = 0.707).
const BAND_NARROWING: f32 = 150.0;
/// The same for the peak of a low or high pass, which adds to what they pass.
const PEAK_NARROWING: f32 = 24.0;
/// What a comb loses on each trip at full resonance.
const LEAST_COMB_LOSS: f32 = 0.01;

/// What a filter is, apart from how it is tuned.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Topology {
    pub response: Response,
    pub four_poles: bool,
    /// Noise keeps its loudness as a band narrows if the power is held, and a tone if the peak is.
    pub holds_power: bool,
}

/// The three numbers that tune either structure.
#[derive(Clone, Copy, Default)]
pub struct Coefficients {
    /// The integrator gain, or the comb's delay in frames.
    pitch: f32,
    /// 1/Q, or the comb's feedback.
    damping: f32,
    gain: f32,
}

impl Topology {
    pub fn tuning(self, hz: f32, resonance: f32, sample_rate: f32) -> Coefficients {
        let pitch = self.pitch(hz, sample_rate);
        if self.response == Response::Comb {
            // Inverted feedback around half the delay has peaks at the odd harmonics only.
            let sign = if self.four_poles { -1.0 } else { 1.0 };
            let feedback = 1.0 - 0.5 * powf(2.0 * LEAST_COMB_LOSS, resonance);
            let gain =
                if self.holds_power { (1.0 - feedback * feedback).sqrt() } else { 1.0 - feedback };
            return Coefficients { pitch, damping: sign * feedback, gain };
        }
        let peaked = matches!(self.response, Response::Low | Response::High);
        let width = powf(if peaked { PEAK_NARROWING } else { BAND_NARROWING }, -resonance);
        let gain = match self.response {
            Response::Band if self.holds_power => 1.0 / width.sqrt(),
            _ if peaked => width.sqrt().sqrt(),
            _ => 1.0,
        };
        let widest = if peaked && self.four_poles { BUTTERWORTH[1] as f32 } else { SQRT_2 };
        Coefficients { pitch, damping: widest * width, gain }
    }

    /// Another frequency at the same resonance, which is quicker than [`tuning`](Self::tuning).
    pub fn retuned(self, tuning: Coefficients, hz: f32, sample_rate: f32) -> Coefficients {
        Coefficients { pitch: self.pitch(hz, sample_rate), ..tuning }
    }

    fn pitch(self, hz: f32, sample_rate: f32) -> f32 {
        let hz = hz.max(MIN_CUTOFF_HZ);
        match self.response {
            Response::Comb => {
                (sample_rate / (hz * if self.four_poles { 2.0 } else { 1.0 })).max(2.0)
            }
            _ => prewarp(hz, sample_rate),
        }
    }

    /// Noise enters a comb without what lies an octave below its pitch. A wide comb would pass that
    /// and a narrow one would not, so the loudness would follow the resonance. This is the
    /// coefficient of the one-pole filter that finds it.
    #[inline(always)]
    fn rumble_speed(self, delay_frames: f32) -> f32 {
        let period = if self.four_poles { 2.0 * delay_frames } else { delay_frames };
        if self.holds_power { PI / (PI + period) } else { 0.0 }
    }

    /// The power that the filter passes at `hz`.
    pub fn power(self, tuning: &Coefficients, hz: f32, sample_rate: f32) -> f32 {
        if self.response != Response::Comb {
            return self.smooth_power(tuning, prewarp(hz, sample_rate));
        }
        let Coefficients { pitch, damping, gain } = *tuning;
        let turn = libm::cosf(2.0 * PI * hz * pitch / sample_rate);
        let (keep, step) = (1.0 - self.rumble_speed(pitch), libm::sinf(PI * hz / sample_rate));
        let (lost, change) = (1.0 - keep, 4.0 * keep * step * step);
        gain * gain * keep * change
            / (lost * lost + change)
            / (1.0 + damping * damping - 2.0 * damping * turn)
    }

    /// The power that it passes at a prewarped frequency. A comb counts as flat.
    #[inline]
    pub fn smooth_power(
        self,
        Coefficients { pitch, damping, gain }: &Coefficients,
        at: f32,
    ) -> f32 {
        let ratio = at / pitch;
        let (square, real) = (ratio * ratio, 1.0 - ratio * ratio);
        let section = |damping: f32| {
            let imaginary = damping * damping * square;
            let above = match self.response {
                Response::Low => 1.0,
                Response::Band => imaginary,
                Response::High => square * square,
                _ => real * real,
            };
            above / (real * real + imaginary)
        };
        let power = match self.response {
            Response::Off | Response::Comb => return 1.0,
            _ if !self.four_poles => section(*damping),
            Response::Low | Response::High => section(BUTTERWORTH[0] as f32) * section(*damping),
            _ => section(*damping) * section(*damping),
        };
        gain * gain * power
    }

    /// The most power that it passes at any frequency, within 1 dB.
    pub fn peak_power(self, &Coefficients { damping, gain, .. }: &Coefficients) -> f32 {
        let peak = match self.response {
            Response::Off => return 1.0,
            Response::Comb => 1.0 / (1.0 - damping.abs()),
            Response::Low | Response::High if self.four_poles => {
                1.0 / (damping * BUTTERWORTH[0] as f32)
            }
            Response::Low | Response::High => 1.0 / damping,
            Response::Band | Response::Notch => 1.0,
        };
        (gain * peak.max(1.0)) * (gain * peak.max(1.0))
    }

    /// Frames in which the filter's memory falls to 1/e.
    pub fn time_constant(self, &Coefficients { pitch, damping, .. }: &Coefficients) -> f32 {
        match self.response {
            Response::Off => 0.0,
            Response::Comb => pitch / (1.0 - damping.abs()),
            _ => (pitch + 1.0 / pitch) / damping,
        }
    }
}

pub struct Filter {
    topology: Topology,
    pitch: [Spline; 2],
    damping: [Spline; 2],
    gain: [Spline; 2],
    sections: [Svf; 2],
    combs: [Delay; 2],
    /// The bass that is kept out of each comb.
    rumble: [f32; 2],
}

impl Filter {
    pub fn new(sample_rate: f32) -> Self {
        let [pitch, damping, gain] = Default::default();
        let combs = [(); 2].map(|()| Delay::new((sample_rate / MIN_CUTOFF_HZ) as usize));
        Self {
            topology: Topology::default(),
            pitch,
            damping,
            gain,
            sections: Default::default(),
            combs,
            rumble: [0.0; 2],
        }
    }

    pub fn restart(&mut self, topology: Topology) {
        self.topology = topology;
        [self.pitch, self.damping, self.gain] = Default::default();
        (self.sections, self.rumble) = Default::default();
        if topology.response == Response::Comb {
            self.clear_combs();
        }
    }

    pub fn clear_combs(&mut self) {
        self.combs.iter_mut().for_each(Delay::clear);
    }

    pub fn tune(&mut self, channel: usize, tuning: &Coefficients) {
        self.pitch[channel].push(tuning.pitch);
        self.damping[channel].push(tuning.damping);
        self.gain[channel].push(tuning.gain);
    }

    #[inline]
    pub fn process(
        &mut self,
        audio: &mut Stereo,
        frames: Range<usize>,
        interpolator: &Interpolator,
    ) {
        if self.topology.response != Response::Off {
            self.filter(audio, frames, interpolator);
        }
    }

    #[inline(never)]
    fn filter(&mut self, audio: &mut Stereo, frames: Range<usize>, interpolator: &Interpolator) {
        let ends_tick = frames.end == TICK;
        let fixed = |_| StereoPair::both(BUTTERWORTH[0]);
        match self.topology.response {
            Response::Off => return,
            Response::Comb => {
                return vectorized!(simd => self.comb(simd, audio, frames, interpolator));
            }
            Response::Low => self.run(audio, frames, fixed, |out, _| out.low),
            Response::High => self.run(audio, frames, fixed, |out, _| out.high),
            Response::Band => {
                self.run(audio, frames, |same| same, |out, damping| out.band * damping)
            }
            Response::Notch => self.run(audio, frames, |same| same, |out, _| out.low + out.high),
        }
        if ends_tick {
            self.sections.iter_mut().for_each(Svf::flush);
        }
    }

    /// `extra_damping` gives the damping of the section that four poles add.
    fn run(
        &mut self,
        audio: &mut Stereo,
        frames: Range<usize>,
        extra_damping: impl Fn(StereoPair) -> StereoPair,
        pick: impl Fn(Outputs, StereoPair) -> StereoPair,
    ) {
        let [mut extra, mut main] = self.sections;
        let moving = !all_steady(&[self.pitch, self.damping]);
        // The curves are worked out ahead, as vectors, so that the recursion has less to wait for.
        let curves = |splines: &[Spline; 2]| [splines[0].block(), splines[1].block()];
        let gains = curves(&self.gain);
        let motion = moving.then(|| (curves(&self.pitch), curves(&self.damping)));
        let (mut pitch, mut damping) =
            (StereoPair::of(&self.pitch, 0), StereoPair::of(&self.damping, 0));
        let mut tuned = [
            SvfCoefficients::new(pitch, extra_damping(damping)),
            SvfCoefficients::new(pitch, damping),
        ];
        for frame in frames.start..frames.end.min(TICK) {
            if let Some((pitches, dampings)) = &motion {
                (pitch, damping) =
                    (StereoPair::read(pitches, frame), StereoPair::read(dampings, frame));
                tuned[1] = SvfCoefficients::new(pitch, damping);
            }
            let mut signal = StereoPair::read(audio, frame);
            if self.topology.four_poles {
                if moving {
                    tuned[0] = SvfCoefficients::new(pitch, extra_damping(damping));
                }
                signal = pick(extra.step(signal, &tuned[0]), damping);
            }
            (pick(main.step(signal, &tuned[1]), damping) * StereoPair::read(&gains, frame))
                .write(audio, frame);
        }
        self.sections = [extra, main];
    }

    #[inline(always)]
    fn comb(
        &mut self,
        simd: impl Simd,
        audio: &mut Stereo,
        frames: Range<usize>,
        interpolator: &Interpolator,
    ) {
        let flushed = |x: f32| if x.abs() < 1e-20 { 0.0 } else { x };
        for (channel, (line, rumble)) in self.combs.iter_mut().zip(&mut self.rumble).enumerate() {
            for frame in frames.clone() {
                let (input, delay) = (audio[channel][frame], self.pitch[channel].at(frame));
                *rumble = flushed(lerp(*rumble, input, self.topology.rumble_speed(delay)));
                // The newest sample in the line is already one frame old.
                let echo =
                    line.read(simd, 0, delay - 1.0, interpolator) * self.damping[channel].at(frame);
                audio[channel][frame] = (input - *rumble) * self.gain[channel].at(frame) + echo;
                line.push(flushed(audio[channel][frame]));
            }
        }
    }
}
