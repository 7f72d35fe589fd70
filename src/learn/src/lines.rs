//! Finds the lines of hum and whine in a spectrum, and takes them out of it.

use sough_analysis::decibels;
use sough_support::sort_by_number;
use sough_synth::texture::MAX_PARTIALS;

use crate::periodogram::Periodogram;
use crate::stats::{noise_power, quantile, round};

/// Noise passes this in none of a spectrum's 10⁵ bins, even with the error in its baseline.
const CHANCE_DEVIATIONS: f64 = 6.0;
/// A line stands at least 6 dB above its baseline.
const PROMINENCE: f64 = 4.0;
/// The cells on each side of a line that give its baseline.
const BASELINE_CELLS: usize = 20;
/// The cells on each side of a line that hold its power.
const LINE_CELLS: usize = 2;
/// A wider peak is no hum.
pub const WIDEST_HUM_HZ: f64 = 4.0;
const RANGE_HZ: std::ops::Range<f64> = 15.0..20_000.0;

#[derive(Clone, Copy)]
pub struct Line {
    pub hz: f64,
    pub power: f64,
    /// It is 0 for a steady one.
    pub width_hz: f64,
}

impl Line {
    /// As a texture stores it.
    pub fn partial(&self) -> [f64; 3] {
        [round(self.hz, 2), round(decibels(self.power), 1).max(-200.0), round(self.width_hz, 1)]
    }
}

/// Splits a spectrum into lines and the power in each bin that is left. Only lines whose frequency and
/// width it `accepts` are taken.
pub fn split(spectrum: &Periodogram, accepts: impl Fn(f64, f64) -> bool) -> (Vec<Line>, Vec<f64>) {
    let (mut lines, mut power) = (Vec::new(), spectrum.power());
    // What lies 90 dB below the whole is rounding, or the sidelobe of something else.
    let least = 1e-9 * power.iter().sum::<f64>();
    for bins in [1, 4, 16, 64] {
        let cell_hz = bins as f64 * spectrum.bin_hz;
        let averages = spectrum.averages() * (bins as f64 / 2.0).max(1.0);
        let threshold = noise_power(averages, CHANCE_DEVIATIONS).max(PROMINENCE);
        let pool = |power: &[f64]| power.chunks(bins).map(|cell| cell.iter().sum()).collect();
        let mut cells: Vec<f64> = pool(&power);
        let baseline = |cells: &[f64], cell: usize| {
            median_around(cells, cell, BASELINE_CELLS) / noise_power(averages, 0.0)
        };
        let stands_out = |cells: &[f64], cell: usize| {
            cells[cell] > cells[cell - 1].max(cells[cell + 1]).max(least)
                && cells[cell] > threshold * baseline(cells, cell)
        };
        let mut peaks: Vec<usize> = (2 * LINE_CELLS..cells.len() - 2 * LINE_CELLS)
            .filter(|&cell| {
                let hz = (cell as f64 + 0.5) * cell_hz - spectrum.bin_hz / 2.0;
                RANGE_HZ.contains(&hz) && stands_out(&cells, cell) && accepts(hz, 2.0 * cell_hz)
            })
            .collect();
        sort_by_number(&mut peaks, |&at| -cells[at]);
        for cell in peaks {
            if lines.len() == MAX_PARTIALS || !stands_out(&cells, cell) {
                continue;
            }
            let (base, near) = (baseline(&cells, cell), cell - LINE_CELLS..=cell + LINE_CELLS);
            let excess = |cell: usize| (cells[cell] - base).max(0.0);
            let total: f64 = near.clone().map(excess).sum();
            let center = near.clone().map(|cell| cell as f64 * excess(cell)).sum::<f64>() / total;
            let hz = (center + 0.5) * cell_hz - spectrum.bin_hz / 2.0;
            if bins == 1 {
                let share: f64 = near.map(|bin| spectrum.leakage(bin as f64 - center)).sum();
                let line = Line { hz, power: total / share, width_hz: 0.0 };
                subtract(spectrum, line, &mut power);
                lines.push(line);
            } else {
                let near = &mut power[(cell - LINE_CELLS) * bins..(cell + LINE_CELLS + 1) * bins];
                near.fill(base / bins as f64);
                lines.push(Line { hz, power: total, width_hz: 2.0 * cell_hz });
            }
            cells = pool(&power);
        }
    }
    sort_by_number(&mut lines, |line| line.hz);
    (lines, power)
}

/// As many on each side, so that a slope does not bias it.
fn median_around(values: &[f64], index: usize, reach: usize) -> f64 {
    let reach = reach.min(index).min(values.len() - 1 - index);
    quantile(&mut values[index - reach..=index + reach].to_vec(), 0.5)
}

/// Takes away a sinusoid with its sidebands, which are strong where the mask has gaps.
fn subtract(spectrum: &Periodogram, line: Line, power: &mut [f64]) {
    const REACH: usize = 512;
    let center = line.hz / spectrum.bin_hz;
    let middle = center.round() as usize;
    let leaked = |bin: usize| line.power * spectrum.leakage(bin as f64 - center);
    let near = middle.saturating_sub(REACH)..power.len().min(middle + REACH);
    for bin in near.clone() {
        power[bin] = (power[bin] - leaked(bin)).max(0.05 * power[bin].min(leaked(bin)));
    }
    let base =
        median_around(power, middle, 3 * BASELINE_CELLS) / noise_power(spectrum.averages(), 0.0);
    // Where the line drowns the rest, the difference is mostly error, unless it is another line.
    for bin in near.filter(|&bin| leaked(bin) > base) {
        if power[bin] < 8.0 * leaked(bin) {
            power[bin] = base;
        }
    }
}
