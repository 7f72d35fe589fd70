//! Finds where a stretch of audio holds nothing but its steady floor.

use std::ops::Range;

use sough_support::{FftPlanner, sort_by_number};

use crate::fft::stft;
use crate::stats::{SILENCE, mean, noise_power, quantile, smooth};

/// About the length of a frame. They overlap by half.
const FRAME_SECONDS: f64 = 0.04;
/// Bands are half an octave wide, or as wide as this many bins.
const LEAST_BINS: usize = 4;
const RANGE_HZ: [f64; 2] = [40.0, 18_000.0];
/// The frames on each side in the slower of the two levels that are tested: 0.2 s in all.
const REACH: usize = 4;
/// Plain noise passes this once in a few hundred frames, counting all bands.
const CHANCE_DEVIATIONS: f64 = 4.2;
/// The frames left out before and after a sound, for its soft start and its echo.
const MARGINS: [usize; 2] = [1, 3];
/// A shorter lull lies within speech, not between it.
const LEAST_RUN_SECONDS: f64 = 0.15;
/// Where the search for the floor starts, as shares of the frames. The lowest that holds wins.
const STARTS: [f64; 6] = [0.02, 0.06, 0.15, 0.3, 0.5, 0.9];
/// How far the floor itself may wander, as ratios of power: 1.5 dB, or failing that 3 dB.
const TOLERANCES: [f32; 2] = [1.4, 2.0];
/// A frame this far below the floor is a fade, a dropout or a gate.
const DROPOUT: f32 = 0.4;

/// The floor of a stretch.
pub struct Floor {
    /// The samples that hold nothing else.
    pub runs: Vec<Range<usize>>,
    /// The mean of its bands' levels, in dB.
    pub level_db: f32,
}

struct Band {
    bins: usize,
    powers: Vec<f32>,
    smoothed: Vec<f32>,
}

/// The lowest level at which all bands rest together for `least_seconds` in all.
pub fn find(channels: &[Vec<f32>], rate: f64, least_seconds: f64) -> Option<Floor> {
    let hop = ((FRAME_SECONDS * rate / 2.0).log2().round().exp2()) as usize;
    let bands = measure(channels, rate, hop);
    let frames = bands[0].powers.len();
    let loudness =
        |frame: usize| bands.iter().map(|band| (band.smoothed[frame] + 1e-30).ln()).sum();
    let sounds = |&frame: &usize| bands.iter().any(|band| band.powers[frame] > SILENCE);
    let mut order: Vec<(f32, usize)> =
        (0..frames).filter(sounds).map(|frame| (loudness(frame), frame)).collect();
    sort_by_number(&mut order, |it| it.0);
    let least_run = (LEAST_RUN_SECONDS * rate / hop as f64) as usize;
    let settle = |start: f64, tolerance: f32| {
        let end = (start * order.len() as f64) as usize;
        let mut quiet: Vec<usize> = order.get(end / 2..=end)?.iter().map(|pair| pair.1).collect();
        let (mut floor, mut runs) = (Vec::new(), Vec::new());
        for round in 0..4 {
            let level = |band: &Band| {
                let of =
                    |powers: &[f32]| quiet.iter().map(|&frame| powers[frame]).collect::<Vec<_>>();
                if round == 0 {
                    quantile(&mut of(&band.smoothed), 0.5)
                } else {
                    mean(&of(&band.powers))
                }
            };
            floor = bands.iter().map(level).collect();
            runs = quiet_runs(&bands, &floor, tolerance, least_run);
            quiet = runs.iter().cloned().flatten().collect();
            if quiet.is_empty() {
                return None;
            }
        }
        let level_db =
            mean(&floor.iter().map(|power| 10.0 * (power + 1e-30).log10()).collect::<Vec<_>>());
        // A fade passes through every level, and spends more time below each than at it.
        let is_below = |&&(_, frame): &&(f32, usize)| {
            let ratios = bands.iter().zip(&floor).map(|(band, floor)| band.smoothed[frame] / floor);
            ratios.filter(|&ratio| ratio < DROPOUT).count() > bands.len() * 2 / 3
        };
        if order.iter().filter(is_below).count() > quiet.len() {
            return None;
        }
        // A run reaches from the start of its first frame to the end of its last.
        let runs: Vec<_> = runs.iter().map(|run| run.start * hop..(run.end + 1) * hop).collect();
        let samples: usize = runs.iter().map(Range::len).sum();
        (samples as f64 >= least_seconds * rate).then_some(Floor { runs, level_db })
    };
    TOLERANCES
        .iter()
        .find_map(|&tolerance| STARTS.iter().find_map(|&start| settle(start, tolerance)))
}

/// The power in each band and frame, over all channels.
fn measure(channels: &[Vec<f32>], rate: f64, hop: usize) -> Vec<Band> {
    let size = 2 * hop;
    let [mut low, top] =
        RANGE_HZ.map(|hz| ((hz / rate * size as f64).ceil() as usize).clamp(2, hop));
    let mut edges = Vec::new();
    while low + LEAST_BINS <= top {
        let high = (low * 7 / 5).max(low + LEAST_BINS).min(top);
        edges.push(low..high);
        low = high;
    }
    let frames = (channels[0].len() / hop).saturating_sub(1);
    let mut powers = vec![vec![0.0; frames]; edges.len()];
    let plans = FftPlanner::default();
    for channel in channels {
        stft(channel, hop, &plans, |frame, bins| {
            for (powers, edges) in powers.iter_mut().zip(&edges) {
                powers[frame] += bins[edges.clone()].iter().map(|bin| bin.norm_sqr()).sum::<f32>();
            }
        });
    }
    // Noise-shaped dither is silence too: under plain 16-bit dither in the middle, and far above at the top.
    let dither = 0.75 / hop as f32 * channels.len() as f32 * 2f32.powi(-32);
    let middle = edges.iter().rposition(|bins| bins.start as f64 * rate < 3e3 * size as f64);
    for frame in 0..frames {
        let density = |band: usize| powers[band][frame] / edges[band].len() as f32;
        let (middle, top) = (density(middle.unwrap_or(0)), density(edges.len() - 1));
        if middle < dither && top > 10.0 * middle && top < 1e3 * dither {
            powers.iter_mut().for_each(|powers| powers[frame] = 0.0);
        }
    }
    let band = |(powers, edges): (Vec<f32>, Range<usize>)| Band {
        bins: edges.len(),
        smoothed: smooth(&powers, REACH),
        powers,
    };
    powers.into_iter().zip(edges).map(band).collect()
}

/// The frames in which no band departs from the floor by more than noise and the tolerance allow.
fn quiet_runs(
    bands: &[Band],
    floor: &[f32],
    tolerance: f32,
    least_run: usize,
) -> Vec<Range<usize>> {
    let frames = bands[0].powers.len();
    // What lies 80 dB below the strongest band is that band's leakage.
    let leakage = 1e-8 * floor.iter().fold(0.0, |most, power| power.max(most));
    let (mut loud, mut ratios) = (vec![false; frames], vec![0.0; frames]);
    for (band, floor) in bands.iter().zip(floor) {
        let floor = floor + leakage + 1e-30;
        // A Hann window leaves about one independent value in two bins.
        let limit = |frames: usize| {
            noise_power((band.bins * frames) as f64 / 2.2, CHANCE_DEVIATIONS) as f32
        };
        let (fast, slow) =
            (limit(1).max(1.5 * tolerance) * floor, limit(2 * REACH).max(tolerance) * floor);
        // A loud frame is caught by itself, and must not spread into the slower level.
        let held: Vec<f32> = band.powers.iter().map(|power| power.min(fast)).collect();
        for (frame, smoothed) in smooth(&held, REACH).into_iter().enumerate() {
            loud[frame] |= band.powers[frame] > fast || smoothed > slow;
            ratios[frame] += (band.powers[frame] + leakage) / floor / bands.len() as f32;
        }
    }
    let mut quiet = vec![true; frames + 1];
    quiet[frames] = false;
    for frame in (0..frames).filter(|&frame| loud[frame] || ratios[frame] < DROPOUT) {
        quiet[frame.saturating_sub(MARGINS[0])..frames.min(frame + MARGINS[1] + 1)].fill(false);
    }
    let (mut runs, mut start) = (Vec::new(), 0);
    for frame in (0..=frames).filter(|&frame| !quiet[frame]) {
        if frame - start >= least_run {
            runs.push(start..frame);
        }
        start = frame + 1;
    }
    runs
}
