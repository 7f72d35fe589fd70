//! The complex covariance of the bands, and its strongest factors.

use std::array::from_fn;

use realfft::num_complex::Complex32;
use sough_synth::texture::{BANDS, Bands};

use crate::stats::dot;

/// Rounds of power iteration. Factors that need more are so alike in strength that any mix will do.
const ROUNDS: usize = 12;

/// A complex number for each band.
pub type Vector = [Complex32; BANDS];

/// A Hermitian matrix. Each row is its real parts and then its imaginary ones.
pub struct Covariance(Vec<[Bands; 2]>);

impl Covariance {
    /// The sum of each vector's outer product with itself.
    pub fn of(vectors: &[Vector]) -> Self {
        let mut sum = Self(vec![[[0.0; BANDS]; 2]; BANDS]);
        vectors.iter().for_each(|vector| sum.add(vector, 1.0));
        sum
    }

    fn add(&mut self, vector: &Vector, weight: f32) {
        let (x, y) = (vector.map(|value| value.re), vector.map(|value| value.im));
        for ([real, imaginary], value) in self.0.iter_mut().zip(vector) {
            let value = value * weight;
            for column in 0..BANDS {
                real[column] += value.re * x[column] + value.im * y[column];
                imaginary[column] += value.im * x[column] - value.re * y[column];
            }
        }
    }

    fn map(&self, entry: impl Fn(usize, usize, usize, f32) -> f32) -> Self {
        let row = |row: usize| {
            from_fn(|part| from_fn(|column| entry(row, column, part, self.0[row][part][column])))
        };
        Self((0..BANDS).map(row).collect())
    }

    /// Only what overlapping bands share, times `scale`. In plain noise the rest is chance.
    pub fn of_neighbors(&self, scale: f32) -> Self {
        self.map(|row, column, part, value| {
            let reach = if row.min(column) < BANDS / 6 { 4 } else { 2 };
            if part == 0 && row.abs_diff(column) <= reach { value * scale } else { 0.0 }
        })
    }

    /// What it would be with each band scaled.
    pub fn scaled(&self, scales: &Bands) -> Self {
        self.map(|row, column, _, value| value * scales[row] * scales[column])
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.map(|row, column, part, value| value - other.0[row][part][column])
    }

    pub fn diagonal(&self) -> Bands {
        from_fn(|band| self.0[band][0][band])
    }

    fn times(&self, vector: &Vector) -> Vector {
        let (x, y) = (vector.map(|value| value.re), vector.map(|value| value.im));
        from_fn(|row| {
            let [real, imaginary] = &self.0[row];
            Complex32::new(dot(real, &x) - dot(imaginary, &y), dot(real, &y) + dot(imaginary, &x))
        })
    }

    /// The variance along a unit vector.
    pub fn along(&self, vector: &Vector) -> f32 {
        vector.iter().zip(self.times(vector)).map(|(v, product)| (v.conj() * product).re).sum()
    }

    /// Takes out up to `most` eigenvectors whose eigenvalues exceed `least`, strongest first.
    pub fn take_factors(&mut self, most: usize, least: f32) -> Vec<(f32, Vector)> {
        let mut factors = Vec::new();
        while factors.len() < most {
            let diagonal = self.diagonal();
            let strongest = (0..BANDS).max_by(|&a, &b| diagonal[a].total_cmp(&diagonal[b]));
            // The shift keeps the iteration from settling on a negative eigenvalue.
            let shift = diagonal.iter().fold(0.0, |shift, &variance| (-2.0 * variance).max(shift));
            let mut vector: Vector =
                from_fn(|band| if Some(band) == strongest { 1.0 } else { 0.1 }.into());
            for _ in 0..ROUNDS {
                let product = self.times(&vector);
                vector = from_fn(|band| product[band] + vector[band] * shift);
                let length = vector.iter().map(Complex32::norm_sqr).sum::<f32>().sqrt();
                vector = vector.map(|value| value / length.max(1e-20));
            }
            let variance = self.along(&vector);
            if variance <= least {
                break;
            }
            self.add(&vector, -variance);
            factors.push((variance, vector));
        }
        factors
    }
}
