//! Finds what is too short for the cochleagram in the waveform itself, takes it out, and sorts it into kinds.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use realfft::num_complex::Complex32;
use sough_analysis::decibels;
use sough_support::FftPlanner;
use sough_synth::texture::{
    BANDS, Bands, CLICK_SLOTS_MS, Click, MAX_CLICK_HZ, Matrix, resonator_hz,
};

use super::clusters::cluster;
use crate::fft::fft;
use crate::stats::{
    dot, mean, noise_power, pick_peaks, round, running_median, running_sums, smooth, variety_db,
};

/// The octaves in which a click is measured, and the middle of the lowest.
const OCTAVES: usize = 8;
const LOWEST_HZ: f64 = 125.0;
const SLOTS: usize = CLICK_SLOTS_MS.len();
/// The samples in a cell, at about 48 kHz. The figures below are in cells.
const CELL: usize = 16;
/// The octaves that are searched together, each with the time in which a click is sought there.
const GROUPS: [(Range<usize>, usize); 4] = [(5..8, 2), (4..7, 2), (3..5, 3), (1..4, 7)];
/// A click stands out from so much before it, and has mostly died away over the second stretch after it.
const BEFORE: usize = 30;
const AFTER: Range<usize> = 45..90;
/// Two clicks lie at least this far apart.
const LEAST_APART: usize = 9;
/// Clicks are counted this far to each side, to tell a train of them from chance.
const TRAIN: usize = 400;
/// Noise passes this about once in a minute.
const CHANCE_DEVIATIONS: f64 = 4.6;
const MOST_KINDS: usize = 16;
/// A band's shape reaches so far down, in dB.
const RANGE_DB: f32 = 90.0;

/// A click's energy in each slot and octave, in seconds of that octave's mean power.
type Shape = [[f32; OCTAVES]; SLOTS];

/// A recording in octaves that add up to it.
pub struct Octaves<'a> {
    plans: &'a FftPlanner,
    rate: f64,
    frames: usize,
    spectrum: Vec<Complex32>,
    /// For each octave: the power in each cell over its mean, and its running median.
    powers: Vec<Vec<f32>>,
    backgrounds: Vec<Vec<f32>>,
}

/// The clicks of a recording, each with the level of the background around it.
#[derive(Default)]
pub struct Found {
    clicks: Vec<(Shape, f32)>,
    /// That level in every hundredth cell.
    levels: Vec<f32>,
    seconds: f64,
}

fn width_hz(octave: usize) -> f64 {
    0.75 * LOWEST_HZ * f64::from(1 << octave)
}

/// How much of a frequency an octave takes.
fn share(octave: usize, hz: f64) -> f32 {
    let apart = (hz / LOWEST_HZ).log2().clamp(0.0, (OCTAVES - 1) as f64) - octave as f64;
    if apart.abs() < 1.0 { (FRAC_PI_2 * apart).cos().powi(2) as f32 } else { 0.0 }
}

impl<'a> Octaves<'a> {
    /// Works at `rate`, which is the samples' own times a power of two.
    pub fn new(samples: &[f32], own_rate: f64, rate: f64, plans: &'a FftPlanner) -> Self {
        let mut padded = samples.to_vec();
        padded.resize(samples.len().next_power_of_two(), 0.0);
        let [frames, size] =
            [samples.len(), padded.len()].map(|it| (it as f64 * rate / own_rate).round() as usize);
        let scale = 1.0 / padded.len() as f32;
        let mut spectrum =
            Vec::from_iter(fft(plans, &mut padded).into_iter().map(|bin| bin * scale));
        spectrum.resize(size / 2 + 1, Complex32::ZERO);
        spectrum[size / 2] = Complex32::ZERO;
        let mut all =
            Self { plans, rate, frames, spectrum, powers: Vec::new(), backgrounds: Vec::new() };
        let sums = Vec::from_iter(
            (0..OCTAVES)
                .map(|it| Vec::from_iter(all.octave(it).chunks_exact(CELL).map(|it| dot(it, it)))),
        );
        // An octave 70 dB under the strongest holds only a codec's leavings.
        let least = 1e-7 * sums.iter().map(|it| mean(it)).fold(1e-20, f32::max);
        for (octave, sums) in sums.into_iter().enumerate() {
            let usual = mean(&sums) + least;
            let powers = Vec::from_iter(sums.iter().map(|sum| (sum + least) / usual + 1e-4));
            let length = 12.max(all.ring(octave) * 4);
            let bias = noise_power(all.averages(octave, length), 0.0) as f32;
            all.backgrounds
                .push(running_median(&powers, length, 12).iter().map(|it| it / bias).collect());
            all.powers.push(powers);
        }
        all
    }

    fn octave(&self, octave: usize) -> Vec<f32> {
        let size = 2 * (self.spectrum.len() - 1);
        // Neighboring bins share a weight, which moves slowly.
        let weighted = self.spectrum.chunks(16).enumerate().flat_map(|(chunk, bins)| {
            let share = share(octave, (16 * chunk + 8) as f64 * self.rate / size as f64);
            bins.iter().map(move |bin| bin * share)
        });
        let mut samples = vec![0.0; size];
        self.plans
            .inverse(size)
            .process(&mut Vec::from_iter(weighted), &mut samples)
            .expect("the lengths are the plan's");
        samples.truncate(self.frames);
        samples
    }

    /// The cells for which an octave rings before and after an impulse.
    fn ring(&self, octave: usize) -> usize {
        (0.6 / width_hz(octave) * self.rate / CELL as f64).round() as usize
    }

    fn averages(&self, octave: usize, cells: usize) -> f64 {
        0.5 + width_hz(octave) * (cells * CELL) as f64 / self.rate
    }

    /// The cells at which a click starts that has `least` times the power before it, in order.
    fn onsets(&self, least: f32) -> Vec<usize> {
        let (cells, mut found) = (self.powers[0].len(), Vec::new());
        for (octaves, length) in GROUPS {
            let ratio = |cell: usize| {
                octaves
                    .clone()
                    .map(|it| self.powers[it][cell] / self.backgrounds[it][cell])
                    .sum::<f32>()
                    / octaves.len() as f32
            };
            let sums = running_sums((0..cells).map(ratio));
            let over =
                |span: Range<usize>| (sums[span.end] - sums[span.start]) as f32 / span.len() as f32;
            let variance: f64 = octaves.clone().map(|it| 1.0 / self.averages(it, length)).sum();
            let chance =
                noise_power(octaves.len().pow(2) as f64 / variance, CHANCE_DEVIATIONS) as f32;
            for cell in BEFORE + length..cells.saturating_sub(AFTER.end) {
                let peak = over(cell..cell + length);
                let rise =
                    peak / over(cell - length - BEFORE..cell - length).max(1.0) / least.max(chance);
                if rise > 1.0 && over(cell + AFTER.start..cell + AFTER.end) < 1.0 + peak / 4.0 {
                    // A narrow octave shows a click early, so a wide one places it where it can.
                    found.push((rise / length as f32, cell + (length - 1) / 3));
                }
            }
        }
        pick_peaks(found, LEAST_APART, cells)
    }

    /// The clicks, and the recording without them. Those that fall on the `beats` are left to the rhythm.
    pub fn extract(&self, least: f32, beats: &[usize]) -> (Found, Vec<f32>) {
        let (onsets, cells) = (
            off_beat(single(self.onsets(least), self.powers[0].len()), beats),
            self.powers[0].len(),
        );
        let ends = CLICK_SLOTS_MS.map(|ms| (ms / 1e3 * self.rate / CELL as f64).ceil() as usize);
        let (mut shapes, mut rest) =
            (vec![[[0.0; OCTAVES]; SLOTS]; onsets.len()], vec![0.0; self.frames]);
        for octave in 0..OCTAVES {
            let (ring, mut gains, mut done) = (self.ring(octave), vec![1.0; cells + 1], 0);
            for (index, (&onset, shape)) in onsets.iter().zip(&mut shapes).enumerate() {
                let next =
                    onsets.get(index + 1).map_or(cells, |next| next - ring.min((next - onset) / 2));
                let background = self.backgrounds[octave][onset];
                done = onset.saturating_sub(ring + 1).max(done);
                for (slot, row) in shape.iter_mut().enumerate() {
                    let span = done..(onset + ends[slot].max(2 * ring)).min(next);
                    let ratio =
                        mean(&self.powers[octave][span.start.min(span.end)..span.end]) / background;
                    if span.is_empty() {
                        continue;
                    } else if ratio < noise_power(self.averages(octave, span.len()), 1.0) as f32
                        && slot > 0
                    {
                        break;
                    }
                    row[octave] = (ratio - 1.0).max(0.0)
                        * background
                        * ((span.len() * CELL) as f64 / self.rate) as f32;
                    gains[span.clone()].fill(ratio.max(1.0).sqrt().recip());
                    done = span.end;
                }
            }
            // A narrow octave's gain moves no faster than the octave does.
            let gains = smooth(&gains, ring / 3);
            for (at, (rest, sample)) in rest.iter_mut().zip(self.octave(octave)).enumerate() {
                let (cell, within) =
                    (at.saturating_sub(CELL / 2) / CELL, at.saturating_sub(CELL / 2) % CELL);
                let [from, to] = [cell, cell + 1].map(|it| gains[it.min(cells)]);
                *rest += sample * (from + (to - from) * within as f32 / CELL as f32);
            }
        }
        let level = |cell: usize| self.backgrounds[3..7].iter().map(|it| it[cell]).sum::<f32>();
        let clicks = shapes.into_iter().zip(onsets.into_iter().map(level)).collect();
        let levels = (0..cells).step_by(100).map(level).collect();
        (Found { clicks, levels, seconds: self.frames as f64 / self.rate }, rest)
    }
}

/// Leaves out the onsets that come in a tight train, as those of a creak do. Scattered, they would be no creak.
fn single(onsets: Vec<usize>, cells: usize) -> Vec<usize> {
    let usual = (onsets.len() * 2 * TRAIN) as f32 / cells as f32;
    let near = |onset: usize| {
        onsets.partition_point(|&it| it < onset + TRAIN)
            - onsets.partition_point(|&it| it + TRAIN < onset)
    };
    onsets
        .iter()
        .copied()
        .filter(|&onset| (near(onset) as f32) < 4.0 + usual + 3.0 * usual.sqrt())
        .collect()
}

/// Leaves out the onsets at those points of a cycle where most cycles have one, and far more than elsewhere.
fn off_beat(mut onsets: Vec<usize>, beats: &[usize]) -> Vec<usize> {
    const POINTS: usize = 50;
    let Some(period) =
        beats.windows(2).next().map(|_| (beats[beats.len() - 1] - beats[0]) / (beats.len() - 1))
    else {
        return onsets;
    };
    let point = |&onset: &usize| {
        let beat = beats[beats.partition_point(|&beat| beat <= onset * CELL).max(1) - 1];
        ((onset * CELL) as i64 - beat as i64).rem_euclid(period as i64) as usize * POINTS / period
    };
    let mut counts = [0; POINTS];
    onsets.iter().for_each(|onset| counts[point(onset)] += 1);
    let least = (beats.len() / 3).max(5 * onsets.len() / 2 / POINTS).max(2);
    let is_beat = |point: usize| {
        [POINTS - 1, 0, 1].iter().any(|step| counts[(point + step) % POINTS] > least)
    };
    onsets.retain(|onset| !is_beat(point(onset)));
    onsets
}

impl Found {
    pub fn count(&self) -> usize {
        self.clicks.len()
    }

    /// `whole` and `rest` are the power in each resonator's cell, with the clicks and without. Their levels are
    /// freed of the background's, raised to the power `follow`.
    pub fn kinds(&self, whole: &[f64], rest: &[f64], follow: f32) -> Vec<Click> {
        if self.clicks.is_empty() {
            return Vec::new();
        }
        let usual = mean(&Vec::from_iter(self.levels.iter().map(|level| level.powf(follow))));
        let freed = |(shape, level): &(Shape, f32)| {
            shape.map(|row| row.map(|it| it * usual / level.powf(follow)))
        };
        let shapes = Vec::from_iter(self.clicks.iter().map(freed));
        let features = Vec::from_iter(
            shapes
                .iter()
                .map(|it| Vec::from_iter(it.as_flattened().iter().map(|it| (it * 500.0).ln_1p()))),
        );
        let edge = |band: usize| resonator_hz(2.0 * band as f64 - 0.5);
        let kind = |members: Vec<usize>| {
            let levels =
                Vec::from_iter(members.iter().map(|&it| {
                    10.0 * (shapes[it].as_flattened().iter().sum::<f32>() + 1e-9).log10()
                }));
            let energies: [Bands; SLOTS] = from_fn(|slot| {
                let octaves: [f32; OCTAVES] = from_fn(|octave| {
                    mean(&Vec::from_iter(members.iter().map(|&it| shapes[it][slot][octave])))
                });
                from_fn(|band| {
                    let hz = (edge(band) + edge(band + 1)) / 2.0;
                    let seconds: f32 =
                        (0..OCTAVES).map(|octave| share(octave, hz) * octaves[octave]).sum();
                    // What lies under the lowest octave is rumble, and no part of a click.
                    seconds
                        * ((whole[2 * band] + whole[2 * band + 1])
                            * (hz / LOWEST_HZ).min(1.0).powi(4)) as f32
                })
            });
            let densities = energies.map(|row| {
                from_fn(|band| {
                    10.0 * (row[band] / (edge(band + 1) - edge(band)) as f32 + 1e-35).log10()
                })
            });
            let top = densities.as_flattened().iter().copied().fold(f32::MIN, f32::max);
            let hz = members.len() as f64 / self.seconds;
            // Where there are too many, fewer and louder ones take their place.
            let energy = f64::from(energies.as_flattened().iter().sum::<f32>())
                * (hz / MAX_CLICK_HZ).max(1.0);
            Click {
                hz: round(hz.min(MAX_CLICK_HZ), 3),
                variety: variety_db(&levels),
                energy: round(decibels(energy / rest.iter().sum::<f64>()).clamp(-200.0, 60.0), 1),
                shape: Matrix::new(
                    &densities.map(|row: [f32; BANDS]| row.map(|db| (db - top).max(-RANGE_DB))),
                ),
            }
        };
        // A kind is the mean of several, and never the likeness of a single one.
        cluster(&features, MOST_KINDS.min(features.len().div_ceil(3)))
            .into_iter()
            .map(kind)
            .collect()
    }
}
