//! The active speech level of ITU-T P.56, method B: the power of speech while it is present.

use crate::decibels;

/// The time constant of each of the envelope's two smoothers.
const SMOOTHING_SECONDS: f64 = 0.03;
/// Speech counts as present for so long after its envelope has fallen under a threshold.
const HANGOVER_SECONDS: f64 = 0.2;
/// The threshold that counts is the one that lies this far under the level which it gives.
const MARGIN_DB: f64 = 15.9;
/// The thresholds are the powers of two from this one up. The standard's fifteen are for 16 bits.
const LOWEST_EXPONENT: i32 = -32;
const THRESHOLDS: usize = 64;

/// Measures the active speech level of a stream. Several channels count by their joint RMS.
#[derive(Clone, Debug)]
pub struct ActiveSpeech {
    smoothing: f64,
    hangover: u64,
    envelope: [f64; 2],
    energy: f64,
    frames: u64,
    /// The highest step that the envelope has reached within the hangover. Step 0 lies under every threshold.
    held: usize,
    /// For each step, the frame before which it is held, and for how many frames it was the highest.
    held_until: [u64; THRESHOLDS + 1],
    counts: [u64; THRESHOLDS + 1],
    squares: Vec<f32>,
}

impl ActiveSpeech {
    /// A meter for this sample rate.
    pub fn new(rate: f64) -> Self {
        Self {
            smoothing: (-1.0 / (rate * SMOOTHING_SECONDS)).exp(),
            hangover: (rate * HANGOVER_SECONDS).round() as u64,
            envelope: [0.0; 2],
            energy: 0.0,
            frames: 0,
            held: 0,
            held_until: [0; _],
            counts: [0; _],
            squares: Vec::new(),
        }
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        self.add(&Vec::from_iter(channels.iter().map(AsRef::as_ref)));
    }

    fn add(&mut self, channels: &[&[f32]]) {
        self.squares.clear();
        self.squares.resize(channels.first().map_or(0, |first| first.len()), 0.0);
        let share = (channels.len() as f32).recip();
        for samples in channels {
            self.squares.iter_mut().zip(*samples).for_each(|(sum, it)| *sum += share * it * it);
        }
        let ([mut first, mut second], keep) = (self.envelope, self.smoothing);
        for &square in &self.squares {
            // The offset keeps long silence from reaching denormal numbers.
            first = keep * first + ((1.0 - keep) * f64::from(square.sqrt()) + 1e-30);
            second = keep * second + (1.0 - keep) * first;
            let exponent = (second.to_bits() >> 52) as i32 - 1023;
            let step = (exponent - LOWEST_EXPONENT + 1).clamp(0, THRESHOLDS as i32) as usize;
            self.frames += 1;
            self.held_until[step] = self.frames + self.hangover;
            self.held = self.held.max(step);
            while self.held_until[self.held] < self.frames {
                self.held -= 1;
            }
            self.counts[self.held] += 1;
            self.energy += f64::from(square);
        }
        self.envelope = [first, second];
    }

    /// The mean square while speech is present. Silence has none, and nor has a lone click.
    pub fn power(&self) -> Option<f64> {
        let at_step = |step: usize| {
            let active: u64 = self.counts[step..].iter().sum();
            let level_db = decibels(self.energy / active as f64);
            let threshold_db = decibels(4f64.powi(LOWEST_EXPONENT + step as i32 - 1));
            (active > 0).then_some((level_db, level_db - threshold_db - MARGIN_DB))
        };
        let steps = Vec::from_iter((1..=THRESHOLDS).map_while(at_step));
        let &[(low_db, above), (high_db, below)] =
            steps.array_windows().find(|[low, high]| low.1 > 0.0 && high.1 <= 0.0)?;
        Some(10f64.powf((low_db + (high_db - low_db) * above / (above - below)) / 10.0))
    }
}
