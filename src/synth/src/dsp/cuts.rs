//! The fourth-order Butterworth edges at the end of each layer.

use std::ops::Range;

use super::block_iir::BlockIir;
use super::memo::Memo;
use super::spline::{Spline, all_steady};
use super::svf::{BUTTERWORTH, Outputs, StereoPair, Svf, SvfCoefficients, prewarp};
use super::{Stereo, TICK, vectorized};

/// A filter at 0 Hz would hold its last offset forever, so below this the low cut fades out.
pub const LOWEST_CUT_HZ: f32 = 1.0;
/// From here to the top of its range, the high cut fades out.
const HIGHEST_CUT_HZ: f32 = 22_000.0;
pub const HIGH_CUT_OFF_HZ: f32 = 24_000.0;
/// The low cut of a new layer. Sources have their nominal level behind it.
pub const DEFAULT_LOW_CUT_HZ: f32 = 10.0;

/// One edge: its prewarped frequency, and the share of it that is mixed in.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Edge {
    pub gain: f32,
    pub wet: f32,
}

impl Edge {
    /// The low and the high cut.
    pub fn pair([low_hz, high_hz]: [f32; 2], sample_rate: f32) -> [Self; 2] {
        [Self::low_cut(low_hz, sample_rate), Self::high_cut(high_hz, sample_rate)]
    }

    fn low_cut(hz: f32, sample_rate: f32) -> Self {
        Self {
            gain: prewarp(hz.max(LOWEST_CUT_HZ), sample_rate),
            wet: (hz / LOWEST_CUT_HZ).min(1.0),
        }
    }

    fn high_cut(hz: f32, sample_rate: f32) -> Self {
        let wet = (HIGH_CUT_OFF_HZ - hz) / (HIGH_CUT_OFF_HZ - HIGHEST_CUT_HZ);
        Self { gain: prewarp(hz, sample_rate), wet: wet.min(1.0) }
    }

    /// Frames in which the filter's memory falls to 1/e.
    pub fn time_constant(self) -> f32 {
        if self.wet > 0.0 { (self.gain + 1.0 / self.gain) / BUTTERWORTH[1] as f32 } else { 0.0 }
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
    block_iir: Memo<f32, BlockIir>,
}

impl<const LOW: bool> Cut<LOW> {
    /// It keeps its matrices, since the next note is likely to need the same.
    pub fn restart(&mut self) {
        (self.gain, self.wet, self.sections) = Default::default();
    }

    pub fn tune(&mut self, channel: usize, edge: Edge) {
        self.gain[channel].push(edge.gain);
        self.wet[channel].push(edge.wet);
    }

    /// Starts as if the input had always stood at `level`, so that an offset makes no thump.
    pub fn rest_at(&mut self, level: StereoPair) {
        self.sections = [
            Svf::resting_at(level),
            Svf::resting_at(if LOW { StereoPair::default() } else { level }),
        ];
    }

    /// `allows_block_iir` allows a faster method that rounds more. It promises that no tick is ever divided.
    #[inline]
    pub fn process(&mut self, audio: &mut Stereo, frames: Range<usize>, allows_block_iir: bool) {
        if !self.wet.iter().all(Spline::is_zero) {
            self.filter(audio, frames, allows_block_iir);
        } else if frames.end == TICK {
            self.rest_at(StereoPair::read(audio, TICK - 1));
        }
    }

    fn filter(&mut self, audio: &mut Stereo, frames: Range<usize>, allows_block_iir: bool) {
        let ends_tick = frames.end == TICK;
        match (
            self.gain[0].steady(),
            self.gain[1].steady(),
            self.wet[0].steady(),
            self.wet[1].steady(),
        ) {
            (Some(gain), Some(other), Some(1.0), Some(1.0))
                if gain == other && allows_block_iir =>
            {
                let block_iir = self.block_iir.get(gain, Self::derive_block_iir);
                vectorized!(widest simd => {
                    let mut states = Svf::unpack(self.sections);
                    block_iir.run(simd, &mut states, audio);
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
    fn tuned(gain: StereoPair) -> [SvfCoefficients; 2] {
        [
            SvfCoefficients::new(gain, StereoPair::both(BUTTERWORTH[0])),
            SvfCoefficients::new(gain, StereoPair::both(BUTTERWORTH[1])),
        ]
    }

    #[inline(always)]
    fn step(
        [first, second]: &mut [Svf; 2],
        input: StereoPair,
        tuned: &[SvfCoefficients; 2],
    ) -> StereoPair {
        let pick = |outputs: Outputs| if LOW { outputs.high } else { outputs.low };
        pick(second.step(pick(first.step(input, &tuned[0])), &tuned[1]))
    }

    #[cold]
    fn derive_block_iir(gain: f32) -> BlockIir {
        let tuned = Self::tuned(StereoPair::both(gain.into()));
        BlockIir::new(|state, input| {
            let mut sections = Svf::pack([*state; 2]);
            let output = Self::step(&mut sections, StereoPair::both(input), &tuned);
            [*state, _] = Svf::unpack(sections);
            output.0[0]
        })
    }

    #[inline(never)]
    fn run(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        let (mut sections, moving) = (self.sections, !all_steady(&[self.gain]));
        let mut tuned = Self::tuned(StereoPair::of(&self.gain, 0));
        for frame in frames.start..frames.end.min(TICK) {
            if moving {
                tuned = Self::tuned(StereoPair::of(&self.gain, frame));
            }
            let dry = StereoPair::read(audio, frame);
            let wet = Self::step(&mut sections, dry, &tuned);
            (dry + (wet - dry) * StereoPair::of(&self.wet, frame)).write(audio, frame);
        }
        self.sections = sections;
    }
}
