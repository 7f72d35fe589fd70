//! Finds the sudden sounds in a cochleagram, takes them out, and sorts them into kinds.

use std::array::from_fn;
use std::ops::Range;

use sough_synth::texture::{BANDS, Bands, Event, Matrix, SILENT_DB, SLOTS, slot_start};

use super::clusters::cluster;
use super::cochleagram::Cochleagram;
use crate::stats::{
    mean, noise_power, pick_peaks, round, running_median, running_sums, variety_db,
};

/// How long events of one size last, and how many kinds of them are kept.
#[derive(Clone, Copy)]
pub struct Size {
    frames: usize,
    kinds: usize,
}

/// Clicks and drops, within a fifth of a second. Their first slot is a single frame.
pub const SHORT: Size = Size { frames: SLOTS * SLOTS, kinds: 32 };
/// Claps, splashes and creaks.
pub const LONG: Size = Size { frames: 8 * SLOTS * SLOTS, kinds: 12 };

/// However many values are averaged, a rise counts only against a doubt of this many nepers.
const LEAST_DOUBT: f32 = 0.22;

/// An event's power above the background, in each slot.
type Shape = [Bands; SLOTS];

/// The events of one size, as they were in the recording.
pub struct Found {
    size: Size,
    shapes: Vec<Shape>,
}

/// Takes out the events whose onsets stand `threshold` deviations above what came before. Their
/// levels are freed of the background's, raised to the power `follow`.
pub fn extract(cochleagram: &mut Cochleagram, size: Size, threshold: f32, follow: f32) -> Found {
    let backgrounds: Vec<Vec<f32>> =
        (0..BANDS).map(|band| background(cochleagram, band, size)).collect();
    let onsets = onsets(cochleagram, &backgrounds, size, threshold);
    let ends = onsets.iter().skip(1).copied().chain([cochleagram.frames()]);
    let spans: Vec<_> = onsets.iter().zip(ends).map(|(&onset, end)| onset..end).collect();
    let followed = |background: &Vec<f32>| {
        mean(&background.iter().map(|power| power.powf(follow)).collect::<Vec<_>>())
    };
    let usual: Vec<f32> = backgrounds.iter().map(followed).collect();
    let shapes = spans.into_iter().map(|span| {
        let gains: Bands = from_fn(|band| usual[band] / backgrounds[band][span.start].powf(follow));
        take(cochleagram, &backgrounds, size, span)
            .map(|row| from_fn(|band| row[band] * gains[band]))
    });
    let shapes = shapes.filter(|shape| shape.as_flattened().iter().any(|&power| power > 0.0));
    Found { size, shapes: shapes.collect() }
}

/// A band's running median, which events hardly move.
fn background(cochleagram: &Cochleagram, band: usize, size: Size) -> Vec<f32> {
    const BLOCKS: usize = 8;
    let length = size.frames / BLOCKS;
    let bias = noise_power(cochleagram.averages(band, length).into(), 0.0) as f32;
    running_median(&cochleagram.bands[band], length, BLOCKS)
        .iter()
        .map(|median| median / bias)
        .collect()
}

/// The frames at which some group of bands rises further than noise would, in order.
fn onsets(
    cochleagram: &Cochleagram,
    backgrounds: &[Vec<f32>],
    size: Size,
    threshold: f32,
) -> Vec<usize> {
    let (frames, unit) = (cochleagram.frames(), 2 * size.frames / (SLOTS * SLOTS));
    let mut found: Vec<(f32, usize)> = Vec::new();
    for width in [4, 16, BANDS] {
        for first in (0..=BANDS - width).step_by(width / 2) {
            let mut ratios = vec![0.0; frames];
            for (powers, backgrounds) in
                cochleagram.bands.iter().zip(backgrounds).skip(first).take(width)
            {
                let parts = powers.iter().zip(backgrounds);
                for (ratio, (power, background)) in ratios.iter_mut().zip(parts) {
                    *ratio += power / (background * width as f32);
                }
            }
            let sums = running_sums(ratios.iter().copied());
            let over = |from: usize, to: usize| (sums[to] - sums[from]) as f32 / (to - from) as f32;
            for length in [unit, 4 * unit] {
                let averages = group_averages(cochleagram, first..first + width, length);
                let doubt = (1.0 / averages + LEAST_DOUBT * LEAST_DOUBT).sqrt();
                let least = (threshold * doubt).exp();
                for frame in 3 * length..frames.saturating_sub(length) {
                    let after = over(frame, frame + length);
                    let rise = after / over(frame - 3 * length, frame).max(1.0);
                    if rise > least {
                        let late = ratios[frame..].iter().position(|&ratio| ratio > after / 2.0);
                        found.push((rise.ln() / doubt, frame + late.unwrap_or(0)));
                    }
                }
            }
        }
    }
    pick_peaks(found, 5 * unit, frames)
}

/// The independent values in the mean of some bands, which overlap their neighbors.
fn group_averages(cochleagram: &Cochleagram, bands: Range<usize>, frames: usize) -> f32 {
    let count = bands.len() as f32;
    let variance: f32 = bands.map(|band| 1.0 / cochleagram.averages(band, frames)).sum();
    count * count / variance / 1.3
}

/// Lowers to the background whatever stands out from it after an onset, and returns that.
fn take(
    cochleagram: &mut Cochleagram,
    backgrounds: &[Vec<f32>],
    size: Size,
    span: Range<usize>,
) -> Shape {
    let mut shape = [[0.0; BANDS]; SLOTS];
    let mut misses = [0; BANDS];
    for (slot, row) in shape.iter_mut().enumerate() {
        let [from, to] =
            [slot, slot + 1].map(|slot| (slot_start(slot) * size.frames as f32).round() as usize);
        if span.start + from >= span.end {
            break;
        }
        // A narrow band rings before the onset too. That power belongs to the first slot.
        let frames: [Range<usize>; BANDS] = from_fn(|band| {
            let ring =
                (0.5 * cochleagram.frame_hz as f32 / cochleagram.bandwidths_hz[band]) as usize;
            let early = if slot == 0 { ring + 1 } else { 0 };
            (span.start + from).saturating_sub(early)..span.end.min(span.start + to)
        });
        let powers: Bands = from_fn(|band| mean(&cochleagram.bands[band][frames[band].clone()]));
        let ratios: Bands = from_fn(|band| powers[band] / backgrounds[band][frames[band].start]);
        for band in 0..BANDS {
            let near = band.saturating_sub(2)..BANDS.min(band + 3);
            let averages = group_averages(cochleagram, near.clone(), to - from);
            let stands_out =
                mean(&ratios[near]) > noise_power(averages.into(), 1.5).max(1.5) as f32;
            // Once it has died away in a band, what follows there is something else.
            if misses[band] >= 3 || !stands_out {
                misses[band] += 1;
                continue;
            }
            misses[band] = 0;
            let ratio = ratios[band].max(1.0);
            row[band] = (powers[band] - powers[band] / ratio) * frames[band].len() as f32
                / (to - from) as f32;
            cochleagram.bands[band][frames[band].clone()]
                .iter_mut()
                .for_each(|power| *power /= ratio);
        }
    }
    shape
}

impl Found {
    /// The mean shape and the rate of each kind. `rest` is the cochleagram without any events.
    pub fn kinds(mut self, rest: &Cochleagram) -> Vec<Event> {
        let means: Bands = from_fn(|band| mean(&rest.bands[band]));
        for row in self.shapes.as_flattened_mut() {
            *row = from_fn(|band| row[band] / means[band]);
        }
        let features: Vec<Vec<f32>> = self.shapes.iter().map(features).collect();
        // A kind is the mean of several, and never the likeness of a single one.
        let count = self.size.kinds.min(features.len().div_ceil(3));
        let seconds = self.size.frames as f64 / rest.frame_hz;
        let kind = |members: Vec<usize>| {
            let shapes: Vec<&Shape> = members.iter().map(|&member| &self.shapes[member]).collect();
            let levels: Vec<f32> =
                shapes.iter().map(|shape| 10.0 * energy(shape).log10()).collect();
            let average = |slot: usize, band: usize| {
                let power =
                    shapes.iter().map(|shape| shape[slot][band]).sum::<f32>() / shapes.len() as f32;
                (10.0 * power.log10()).clamp(SILENT_DB, 70.0)
            };
            let shape: Shape = from_fn(|slot| from_fn(|band| average(slot, band)));
            Event {
                hz: round((members.len() as f64 / rest.seconds()).min(7.9 / seconds), 3),
                seconds: round(seconds, 4),
                variety: variety_db(&levels),
                shape: Matrix::new(&shape),
            }
        };
        cluster(&features, count).into_iter().map(kind).collect()
    }
}

fn energy(shape: &Shape) -> f32 {
    let slots = shape.iter().enumerate();
    slots.map(|(slot, row)| mean(row) * (slot_start(slot + 1) - slot_start(slot))).sum()
}

/// What tells kinds apart: roughly the loudness of each pair of bands in each slot.
fn features(shape: &Shape) -> Vec<f32> {
    let slots = shape.iter().enumerate().flat_map(|(slot, row)| {
        row.chunks(2).map(move |pair| (mean(pair) * (2 * slot + 1) as f32 / SLOTS as f32).ln_1p())
    });
    slots.collect()
}
