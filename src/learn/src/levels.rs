//! The power in some two dozen bands over time, and how far it stands above the background.

use std::array::from_fn;
use std::f32::consts::PI;
use std::ops::Range;

use sough_support::FftPlanner;

use crate::fft::{fft, stft};
use crate::stats::{mean, noise_power, quantile, running_quantile};

pub const BANDS: usize = 24;
pub type Bands = [f32; BANDS];

/// About the length of a frame. They overlap by half.
const FRAME_SECONDS: f64 = 0.021;
/// The frames in a block, of which the background is judged.
const BLOCK: usize = 10;
/// Noise passes this in about one frame of a thousand in each band.
const CHANCE_DEVIATIONS: f64 = 3.0;
/// What lies 70 dB below the strongest band is not heard.
const MASKED: f32 = 1e-7;

/// Where a band begins: three octaves up to 180 Hz, and then thirds.
pub fn edge_hz(band: usize) -> f64 {
    180.0 * ((band as f64 - 3.0) / if band < 3 { 1.0 } else { 3.0 }).exp2()
}

/// The bands that begin within a range.
pub fn bands_within(hz: Range<f64>) -> Range<usize> {
    let [from, to] = [hz.start, hz.end].map(|hz| (0..BANDS).filter(|&it| edge_hz(it) < hz).count());
    from..to
}

/// Each band has a bin at least, unless it lies above half the rate.
fn bins(size: usize, rate: f64) -> [Range<usize>; BANDS] {
    let bin = |band: usize| ((edge_hz(band) / rate * size as f64).round() as usize).max(1);
    from_fn(|band| bin(band).min(size / 2)..bin(band + 1).max(bin(band) + 1).min(size / 2))
}

pub fn db(power: f32) -> f32 {
    10.0 * (power + 1e-20).log10()
}

/// The level of each band in a short stretch, in dB. All of it counts alike but the very ends.
pub fn measure(samples: &[f32], rate: f64, plans: &FftPlanner) -> Bands {
    let size = (2 * samples.len()).next_power_of_two();
    let taper = |at: usize| {
        let inside = at.min(samples.len() - 1 - at) as f32 / samples.len() as f32;
        (PI * (inside * 4.0).min(0.5)).sin().powi(2)
    };
    let mut frame = Vec::from_iter(samples.iter().enumerate().map(|(at, it)| it * taper(at)));
    frame.resize(size, 0.0);
    let (spectrum, scale) = (fft(plans, &mut frame), 1.0 / samples.len().max(1) as f32);
    let density = |bins: Range<usize>| {
        spectrum[bins.clone()].iter().map(|bin| bin.norm_sqr() * scale).sum::<f32>()
            / bins.len().max(1) as f32
    };
    let powers = bins(size, rate).map(density);
    from_fn(|band| db(powers[band] * ((edge_hz(band + 1) - edge_hz(band)) / rate) as f32))
}

/// How the background of a band is found from the means of its blocks.
#[derive(Clone, Copy)]
pub enum Background {
    /// The level that it keeps for a second on end. That follows a gust or a car, and no syllable.
    Lasting,
    /// The level that four fifths of the ten seconds around lie above.
    Usual,
}

pub struct Levels {
    /// Frame n has its middle at n + 1 times this many samples.
    pub hop: usize,
    /// Summed over the channels.
    pub powers: Vec<Bands>,
    bins: [Range<usize>; BANDS],
}

impl Levels {
    pub fn new(channels: &[impl AsRef<[f32]>], rate: f64, plans: &FftPlanner) -> Self {
        let hop = (FRAME_SECONDS * rate / 2.0).log2().round().exp2() as usize;
        let bins = bins(2 * hop, rate);
        let mut powers = vec![[0.0; BANDS]; (channels[0].as_ref().len() / hop).saturating_sub(1)];
        for channel in channels {
            stft(channel.as_ref(), hop, plans, |frame, spectrum| {
                for (power, bins) in powers[frame].iter_mut().zip(&bins) {
                    *power += spectrum[bins.clone()].iter().map(|bin| bin.norm_sqr()).sum::<f32>();
                }
            });
        }
        Self { hop, powers, bins }
    }

    /// The same with only these frames.
    pub fn only(&self, frames: &[usize]) -> Self {
        let powers = frames.iter().map(|&frame| self.powers[frame]).collect();
        Self { hop: self.hop, powers, bins: self.bins.clone() }
    }

    /// The median level of each band over some frames, in dB.
    pub fn median_db(&self, frames: Range<usize>) -> Bands {
        let frames = &self.powers[frames];
        from_fn(|band| db(quantile(&mut Vec::from_iter(frames.iter().map(|it| it[band])), 0.5)))
    }

    /// For each frame, the dB by which each band stands further above its background than noise would.
    /// The power is a `share` quantile of the five frames around, so a low one passes over clicks.
    pub fn prominence(&self, background: Background, share: f64) -> Vec<Bands> {
        let frames = self.powers.len();
        let sums =
            self.powers.iter().fold([0.0; BANDS], |sums, it| from_fn(|band| sums[band] + it[band]));
        let masked = MASKED * sums.into_iter().fold(1e-20, f32::max) / frames as f32;
        let mut result = vec![[0.0; BANDS]; frames];
        for band in (0..BANDS).filter(|&band| !self.bins[band].is_empty()) {
            let powers = Vec::from_iter(self.powers.iter().map(|it| it[band] + masked));
            // A Hann window leaves about one independent value in two bins.
            let averages = |frames: f64| 1.0 + (self.bins[band].len() as f64 * frames - 1.0) / 2.2;
            let blocks = Vec::from_iter(powers.chunks(BLOCK).map(mean));
            let (floors, deviations) = match background {
                Background::Lasting => {
                    (running_quantile(&running_quantile(&blocks, 5, 0.0), 5, 1.0), -1.4)
                }
                Background::Usual => (running_quantile(&blocks, 48, 0.2), -0.84),
            };
            let chance =
                noise_power(averages(if share > 0.5 { 1.0 } else { 2.5 }), CHANCE_DEVIATIONS)
                    / noise_power(averages(BLOCK as f64), deviations);
            for (frame, power) in running_quantile(&powers, 2, share).into_iter().enumerate() {
                result[frame][band] = db(power / (floors[frame / BLOCK] * chance as f32)).max(0.0);
            }
        }
        result
    }
}

/// For each frame, the mean of the two most prominent of some bands.
pub fn strongest(prominence: &[Bands], bands: Range<usize>) -> Vec<f32> {
    let top = |all: &Bands| {
        let fold =
            |[first, second]: [f32; 2], &db: &f32| [first.max(db), second.max(first.min(db))];
        all[bands.clone()].iter().fold([0.0; 2], fold).iter().sum::<f32>() / 2.0
    };
    prominence.iter().map(top).collect()
}
