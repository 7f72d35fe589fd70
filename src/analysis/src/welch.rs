//! Welch's estimate of a spectrum: the mean of Hann-windowed frames that overlap by half.

use std::f64::consts::PI;

use crate::Spectrum;
use crate::transform::Transform;

/// Frames this long put nine bins or more into the third octave at 20 Hz.
const FRAME_SECONDS: f64 = 2.0;
const MIN_SAMPLES: usize = 16;

// Means over one frame, for the Hann window w = sin²(πt) and its neighbor v, half a frame later.
const MEAN_W2: f64 = 3.0 / 8.0;
const MEAN_W4: f64 = 35.0 / 128.0;
const MEAN_W2_V2: f64 = 3.0 / 256.0;

/// Gathers the mean spectrum of all channels of a stream.
pub struct Welch {
    rate: f64,
    transform: Transform,
    /// For each channel, the samples of the frame being filled.
    pending: Vec<Vec<f32>>,
    received: u64,
    sum: Vec<f64>,
    /// The frame centered on the first sample, which a live average leaves out.
    opening: Option<Vec<f64>>,
    /// What each new frame leaves of the older ones.
    keep: f64,
    /// The frames' weights, summed.
    weight: f64,
    /// The integral of the squared weight that the frames give each instant, in frames.
    square_weight: f64,
}

impl Welch {
    /// Averages the whole stream, in frames of at least two seconds.
    pub fn new(rate: f64, channels: usize) -> Self {
        let size = ((FRAME_SECONDS * rate) as usize).next_power_of_two();
        let mut welch = Self::live(rate, channels, size, f64::INFINITY);
        welch.opening = Some(vec![0.0; welch.sum.len()]);
        welch
    }

    /// Follows a changing sound, for a display: frames of `size` samples (rounded up to a power of
    /// two) whose weight falls by a factor of e every `memory_seconds`.
    pub fn live(rate: f64, channels: usize, size: usize, memory_seconds: f64) -> Self {
        let size = size.max(MIN_SAMPLES).next_power_of_two();
        Self {
            rate,
            transform: Transform::new(size, hann),
            pending: (0..channels).map(|_| Vec::with_capacity(size)).collect(),
            received: 0,
            sum: vec![0.0; size / 2 + 1],
            opening: None,
            keep: (-0.5 * size as f64 / (rate * memory_seconds)).exp(),
            weight: 0.0,
            square_weight: 0.0,
        }
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.pending.len(), "one slice for each channel");
        let frames = channels.first().map_or(0, |channel| channel.as_ref().len());
        let mut start = 0;
        while start < frames {
            let room = self.transform.size() - self.pending[0].len();
            let end = frames.min(start + room);
            for (pending, channel) in self.pending.iter_mut().zip(channels) {
                pending.extend_from_slice(&channel.as_ref()[start..end]);
            }
            if end - start == room {
                self.add_frame();
            }
            start = end;
        }
        self.received += frames as u64;
    }

    fn add_frame(&mut self) {
        let hop = self.transform.size() / 2;
        if self.keep < 1.0 {
            self.sum.iter_mut().for_each(|power| *power *= self.keep);
        }
        let is_first = self.weight == 0.0;
        for pending in &mut self.pending {
            if let Some(opening) = self.opening.as_mut().filter(|_| is_first) {
                self.transform.add_power(hop, &pending[..hop], opening);
            }
            self.transform.add_power(0, pending, &mut self.sum);
            pending.drain(..hop);
        }
        let overlap = if is_first { 0.0 } else { 2.0 * self.keep * MEAN_W2_V2 };
        self.square_weight = self.square_weight * self.keep * self.keep + MEAN_W4 + overlap;
        self.weight = self.weight * self.keep + 1.0;
    }

    /// The spectrum so far, or `None` before 16 samples.
    ///
    /// The windows hide both ends of the stream, which keeps the cuts there from smearing a steady
    /// sound. Where that would misstate the power by more than 3 dB, as it would for a drum hit,
    /// the ends are counted too.
    pub fn spectrum(&mut self) -> Option<Spectrum> {
        let (tapered, whole) = if self.weight == 0.0 {
            (self.single_frame(hann, MEAN_W2, MEAN_W4)?, self.single_frame(|_| 1.0, 1.0, 1.0))
        } else {
            (self.averaged(), self.averaged_with_ends())
        };
        let misstates =
            |whole: &Spectrum| !(0.5..=2.0).contains(&(tapered.total() / whole.total()));
        Some(whole.filter(misstates).unwrap_or(tapered))
    }

    fn averaged(&self) -> Spectrum {
        let frames = (self.weight * MEAN_W2).powi(2) / self.square_weight;
        self.normalized(self.sum.clone(), self.transform.size(), self.weight * MEAN_W2, frames)
    }

    fn averaged_with_ends(&mut self) -> Option<Spectrum> {
        let size = self.transform.size();
        let mut sum: Vec<f64> = self.opening.as_ref()?.clone();
        sum.iter_mut().zip(&self.sum).for_each(|(sum, inner)| *sum += inner);
        for pending in &self.pending {
            self.transform.add_power(0, pending, &mut sum);
            self.transform.add_power(0, &pending[size / 2..], &mut sum);
        }
        let frames = self.received as f64 / size as f64;
        Some(self.normalized(sum, size, 2.0 * frames * MEAN_W2, frames))
    }

    /// The spectrum of a stream shorter than one frame, under a window of its own length.
    fn single_frame(&self, window: fn(f64) -> f64, mean_w2: f64, mean_w4: f64) -> Option<Spectrum> {
        let size = self.pending.first()?.len() & !1;
        if size < MIN_SAMPLES {
            return None;
        }
        let mut transform = Transform::new(size, window);
        let mut sum = vec![0.0; size / 2 + 1];
        for pending in &self.pending {
            transform.add_power(0, &pending[..size], &mut sum);
        }
        Some(self.normalized(sum, size, mean_w2, mean_w2 * mean_w2 / mean_w4))
    }

    /// `gain` is the windows' summed power. They are worth `frames` frames of even weight.
    fn normalized(&self, mut sum: Vec<f64>, size: usize, gain: f64, frames: f64) -> Spectrum {
        let scale = 2.0 / (gain * self.pending.len() as f64);
        sum.iter_mut().for_each(|power| *power *= scale);
        // These two have no mirror image among the negative frequencies.
        sum[0] /= 2.0;
        sum[size / 2] /= 2.0;
        let bin_hz = self.rate / size as f64;
        Spectrum::measured(sum, bin_hz, frames / bin_hz)
    }
}

fn hann(position: f64) -> f64 {
    (PI * position).sin().powi(2)
}

impl Spectrum {
    /// Measures one channel. `None` if it has fewer than 16 samples.
    pub fn of(samples: &[f32], rate: f64) -> Option<Self> {
        let mut welch = Welch::new(rate, 1);
        welch.push(&[samples]);
        welch.spectrum()
    }
}
