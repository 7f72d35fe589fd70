//! Sets the levels of a texture's resonators so that together they make a spectrum.

use sough_analysis::{Spectrum, decibels};
use sough_synth::texture::{RESONATORS, resonator_at, resonator_hz, response};

use crate::stats::round;

/// More rounds would sharpen the spectrum's chance detail, and no more of its true detail.
const ROUNDS: usize = 12;
/// The points at which a resonator's response is taken in each cell.
const POINTS: usize = 4;

/// The power in the cell around each resonator. The first reaches down to 3 Hz.
pub fn cells(spectrum: &Spectrum) -> Vec<f64> {
    let cell = |index: usize| {
        let low_hz = if index == 0 { 3.0 } else { resonator_hz(index as f64 - 0.5) };
        spectrum.power_between(low_hz, resonator_hz(index as f64 + 0.5)).max(1e-30)
    };
    (0..RESONATORS).map(cell).collect()
}

/// The levels in dB whose sum has these powers in its cells, by Richardson–Lucy deconvolution.
///
/// A filter empties what lies above a `cutoff`, so the resonators carry on level for a little beyond that.
pub fn levels(cells: &[f64], cutoff: Option<f64>) -> Vec<f64> {
    let mut cells = cells.to_vec();
    if let Some(last) =
        cutoff.map(|hz| (resonator_at(hz) - 0.5) as usize).filter(|&last| last < RESONATORS)
    {
        let level = cells[last];
        cells.iter_mut().skip(last + 1).take(3).for_each(|cell| *cell = level);
    }
    let share = |resonator: usize, cell: usize| -> f64 {
        let edge = |point: usize| resonator_hz(cell as f64 - 0.5 + point as f64 / POINTS as f64);
        let part = |point: usize| {
            let (low, high) = (edge(point), edge(point + 1));
            response(resonator_hz(resonator as f64), (low + high) / 2.0) * (high - low)
        };
        (0..POINTS).map(part).sum()
    };
    let shares: Vec<Vec<f64>> = (0..RESONATORS)
        .map(|resonator| (0..RESONATORS).map(|cell| share(resonator, cell)).collect())
        .collect();
    let mut powers = cells.to_vec();
    for _ in 0..ROUNDS {
        let made = |cell: usize| -> f64 {
            powers.iter().zip(&shares).map(|(power, shares)| power * shares[cell]).sum()
        };
        let ratios: Vec<f64> = (0..RESONATORS).map(|cell| cells[cell] / made(cell)).collect();
        for (power, shares) in powers.iter_mut().zip(&shares) {
            let weighted: f64 =
                shares.iter().zip(&ratios).map(|(share, ratio)| share * ratio).sum();
            *power *= weighted / shares.iter().sum::<f64>();
        }
    }
    powers.into_iter().map(|power| round(decibels(power), 1).max(-200.0)).collect()
}
