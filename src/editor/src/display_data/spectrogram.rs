//! The last few seconds of the output, as power in bands of equal width in octaves. Pink is flat.

use std::collections::VecDeque;

use sough_analysis::{Welch, decibels};

use super::spectrum::{HIGH_HZ, LOW_HZ};

pub const COLUMNS: usize = 288;
pub const ROWS: usize = 160;
/// The powers of a band that are drawn darkest and brightest. Pink noise at its default level,
/// -20 dBFS over 160 bands, lies three fifths of the way up.
const RANGE_DB: (f64, f64) = (-78.0, -18.0);

pub struct Spectrogram {
    welch: Welch,
    hop: usize,
    /// Frames taken since the last column.
    pending: usize,
    sample_rate: f32,
    /// The oldest first, each from the lowest band up, in 256 steps of brightness.
    columns: VecDeque<[u8; ROWS]>,
}

impl Spectrogram {
    pub fn new(sample_rate: f32) -> Self {
        let size = super::frame_size(2048, sample_rate);
        // So short a memory that each frame stands alone.
        let welch = Welch::live(sample_rate.into(), 2, size, 1e-3);
        Self { welch, hop: size / 2, pending: 0, sample_rate, columns: [[0; ROWS]; COLUMNS].into() }
    }

    pub fn push(&mut self, [left, right]: &[Vec<f32>; 2]) {
        let mut start = 0;
        while start < left.len() {
            let end = left.len().min(start + self.hop - self.pending);
            self.welch.push(&[&left[start..end], &right[start..end]]);
            self.pending = (self.pending + end - start) % self.hop;
            if self.pending == 0 {
                self.add_column();
            }
            start = end;
        }
    }

    fn add_column(&mut self) {
        let Some(spectrum) = self.welch.spectrum() else { return };
        let edge =
            |row: usize| f64::from(LOW_HZ * (HIGH_HZ / LOW_HZ).powf(row as f32 / ROWS as f32));
        self.columns.pop_front();
        self.columns.push_back(std::array::from_fn(|row| {
            let db = decibels(spectrum.power_between(edge(row), edge(row + 1)));
            (255.0 * (db - RANGE_DB.0) / (RANGE_DB.1 - RANGE_DB.0)) as u8
        }));
    }

    /// The picture row by row from the top left, with the present at the right.
    pub fn pixels(&self) -> impl Iterator<Item = u8> {
        (0..ROWS).rev().flat_map(|row| self.columns.iter().map(move |column| column[row]))
    }

    pub fn seconds(&self) -> f32 {
        (COLUMNS * self.hop) as f32 / self.sample_rate
    }
}

#[cfg(test)]
mod tests {
    use super::super::{sine, spectrum};
    use super::*;

    #[test]
    fn a_tone_is_brightest_at_its_height_on_the_axis_and_only_since_it_began() {
        let mut spectrogram = Spectrogram::new(48_000.0);
        spectrogram.push(&sine(3000.0, 48_000.0, 10_240));
        let pixels: Vec<u8> = spectrogram.pixels().collect();
        let brightest = (0..ROWS).max_by_key(|row| pixels[row * COLUMNS + COLUMNS - 1]).unwrap();
        assert_eq!(ROWS - 1 - brightest, (spectrum::position(3000.0) * ROWS as f32) as usize);
        let row = &pixels[brightest * COLUMNS..][..COLUMNS];
        assert_eq!(row.iter().filter(|&&pixel| pixel > 0).count(), 10);
    }
}
