//! An eighth-order Butterworth high shelf, on both channels at once.
//!
//! For a gain G let a = G^(1/16). Each of four sections is (a²s² + d·a·s + 1) / (s²/a² + d·s/a + 1),
//! with s in units of the corner and d a Butterworth damping. Half the gain in dB lies at the
//! corner. Half an octave away, a shelf of 12 dB is within 0.07 dB of its plateau.

use super::memo::Memo;
use super::spline::{Spline, all_steady};
use super::svf::{StereoPair, Svf, SvfCoefficients};
use super::{Stereo, TICK, db_to_gain, vectorized};

/// 2·sin((2k + 1)·π/16).
const DAMPINGS: [f64; 4] = [
    1.961_570_560_806_461,
    1.662_939_224_605_090_5,
    1.111_140_466_039_204_4,
    0.390_180_644_032_256_5,
];

#[derive(Clone, Copy, Default)]
pub struct Shelf {
    /// Prewarped.
    corner: f32,
    /// The a of the formula.
    spread: [Spline; 2],
    cached: Memo<f32, f32>,
    sections: [Svf; 4],
}

impl Shelf {
    pub fn new(corner: f32) -> Self {
        Self { corner, ..Self::default() }
    }

    /// The power that a shelf passes where the prewarped frequency is `ratio` times its corner.
    /// `gain` is the amplitude of its plateau.
    #[inline(always)]
    pub fn power(gain: f32, ratio: f32) -> f32 {
        let square = ratio.clamp(0.05, 20.0) * ratio.clamp(0.05, 20.0);
        let eighth = (square * square) * (square * square);
        gain * (1.0 + gain * eighth * eighth) / (gain + eighth * eighth)
    }

    pub fn tune(&mut self, channel: usize, gain_db: f32) {
        self.spread[channel].push(*self.cached.get(gain_db / 16.0, db_to_gain));
    }

    /// At 0 dB the sections pass their input whatever their state, so they can rest.
    pub fn process(&mut self, audio: &mut Stereo) {
        if self.spread.iter().all(|spread| spread.steady() == Some(1.0)) {
            self.sections = Default::default();
            return;
        }
        vectorized!(self.filter(audio));
    }

    #[inline(always)]
    fn filter(&mut self, audio: &mut Stereo) {
        let (mut sections, moving) = (self.sections, !all_steady(&[self.spread]));
        let mut tuned = self.coefficients(0);
        for frame in 0..TICK {
            if moving {
                tuned = self.coefficients(frame);
            }
            let mut signal = StereoPair::read(audio, frame);
            for (section, (tuned, mix)) in sections.iter_mut().zip(&tuned) {
                signal = section.step_mixed(signal, tuned, *mix);
            }
            signal.write(audio, frame);
        }
        sections.iter_mut().for_each(Svf::flush);
        self.sections = sections;
    }

    #[inline(always)]
    fn coefficients(&self, frame: usize) -> [(SvfCoefficients, [StereoPair; 2]); 4] {
        let spread = StereoPair::of(&self.spread, frame);
        let (pitch, square) = (spread * StereoPair::both(self.corner.into()), spread * spread);
        DAMPINGS.map(StereoPair::both).map(|damping| {
            let tuned = SvfCoefficients::new(pitch, damping);
            (tuned, tuned.mix(damping * square, square * square))
        })
    }
}
