//! The fourth-order Butterworth edges at the end of each layer.

use std::ops::Range;

use super::leap::Leap;
use super::memo::Memo;
use super::spline::{Spline, all_steady};
use super::svf::{BUTTERWORTH, Outputs, Pair, Svf, Tuned, prewarp};
use super::{Stereo, TICK, vectorized};

/// A filter at 0 Hz would hold its last offset forever, so below this the low cut fades out.
pub const LOWEST_CUT_HZ: f32 = 1.0;
/// From here to the top of its range, the high cut fades out.
const HIGHEST_CUT_HZ: f32 = 22_000.0;
pub const HIGH_CUT_OFF_HZ: f32 = 24_000.0;

/// One edge: its prewarped frequency, and the share of it that is mixed in.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub gain: f32,
    pub wet: f32,
}

impl Edge {
    pub fn low_cut(hz: f32, sample_rate: f32) -> Self {
        Self {
            gain: prewarp(hz.max(LOWEST_CUT_HZ), sample_rate),
            wet: (hz / LOWEST_CUT_HZ).min(1.0),
        }
    }

    pub fn high_cut(hz: f32, sample_rate: f32) -> Self {
        let wet = (HIGH_CUT_OFF_HZ - hz) / (HIGH_CUT_OFF_HZ - HIGHEST_CUT_HZ);
        Self { gain: prewarp(hz, sample_rate), wet: wet.min(1.0) }
    }

    /// The power that the two edges pass at a prewarped frequency.
    #[inline(always)]
    pub fn power([low, high]: [Self; 2], at: f32) -> f32 {
        let pass = |edge: Self, ratio: f32| {
            let fourth = (ratio * ratio) * (ratio * ratio);
            (1.0 - edge.wet) + edge.wet / (1.0 + fourth * fourth)
        };
        pass(low, low.gain / at) * pass(high, at / high.gain)
    }
}

/// Removes what lies below its edge if `LOW`, or else what lies above.
#[derive(Clone, Default)]
pub struct Cut<const LOW: bool> {
    gain: [Spline; 2],
    wet: [Spline; 2],
    sections: [Svf; 2],
    leap: Memo<f32, Leap>,
}

impl<const LOW: bool> Cut<LOW> {
    pub fn tune(&mut self, channel: usize, edge: Edge) {
        self.gain[channel].push(edge.gain);
        self.wet[channel].push(edge.wet);
    }

    /// Starts as if the input had always stood at `level`, so that an offset makes no thump.
    pub fn rest_at(&mut self, level: Pair) {
        self.sections =
            [Svf::resting_at(level), Svf::resting_at(if LOW { Pair::default() } else { level })];
    }

    /// `may_leap` allows a faster method that rounds more. It promises that no tick is ever divided.
    #[inline]
    pub fn process(&mut self, audio: &mut Stereo, frames: Range<usize>, may_leap: bool) {
        if !self.wet.iter().all(Spline::is_zero) {
            self.filter(audio, frames, may_leap);
        } else if frames.end == TICK {
            self.rest_at(Pair::read(audio, TICK - 1));
        }
    }

    fn filter(&mut self, audio: &mut Stereo, frames: Range<usize>, may_leap: bool) {
        let ends_tick = frames.end == TICK;
        match (
            self.gain[0].steady(),
            self.gain[1].steady(),
            self.wet[0].steady(),
            self.wet[1].steady(),
        ) {
            (Some(gain), Some(other), Some(1.0), Some(1.0)) if gain == other && may_leap => {
                let leap = self.leap.get(gain, Self::learn);
                vectorized!(simd => {
                    let mut states = Svf::unpack(self.sections);
                    leap.run(simd, &mut states, audio);
                    self.sections = Svf::pack(states);
                });
            }
            _ => self.run(audio, frames),
        }
        if ends_tick {
            self.sections.iter_mut().for_each(Svf::flush);
        }
    }

    #[inline(always)]
    fn tuned(gain: Pair) -> [Tuned; 2] {
        [Tuned::new(gain, Pair::both(BUTTERWORTH[0])), Tuned::new(gain, Pair::both(BUTTERWORTH[1]))]
    }

    #[inline(always)]
    fn step([first, second]: &mut [Svf; 2], input: Pair, tuned: &[Tuned; 2]) -> Pair {
        let pick = |outputs: Outputs| if LOW { outputs.high } else { outputs.low };
        pick(second.step(pick(first.step(input, &tuned[0])), &tuned[1]))
    }

    #[cold]
    fn learn(gain: f32) -> Leap {
        let tuned = Self::tuned(Pair::both(gain.into()));
        Leap::new(|state, input| {
            let mut sections = Svf::pack([*state; 2]);
            let output = Self::step(&mut sections, Pair::both(input), &tuned);
            [*state, _] = Svf::unpack(sections);
            output.0[0]
        })
    }

    #[inline(never)]
    fn run(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        let (mut sections, moving) = (self.sections, !all_steady(&[self.gain]));
        let mut tuned = Self::tuned(Pair::of(&self.gain, 0));
        for frame in frames.start..frames.end.min(TICK) {
            if moving {
                tuned = Self::tuned(Pair::of(&self.gain, frame));
            }
            let dry = Pair::read(audio, frame);
            let wet = Self::step(&mut sections, dry, &tuned);
            (dry + (wet - dry) * Pair::of(&self.wet, frame)).write(audio, frame);
        }
        self.sections = sections;
    }
}
