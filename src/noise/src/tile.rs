//! Fields that repeat. The lattice itself wraps round, so nothing is faded or mirrored.

use std::array;

use fearless_simd::{Fallback, prelude::*};

use crate::fractal::MAX_OCTAVES;
use crate::kernel::{Kernel, opensimplex, simplex, with_kernel};
use crate::placement::{Placement, is_simplicial};
use crate::site::Site;
use crate::{Kind, Noise};

/// A [`Noise`] that repeats with no seam: a texture, a world that wraps, or an animation that loops.
///
/// It has the character of that noise, but not its values. Each octave's frequency is rounded so that
/// a whole number of its cells fits, and [`stretches`](Self::stretches) tells by how much.
///
/// ```
/// use sough_noise::{Kind, Noise, Tile};
///
/// let tile = Tile::new(&Noise::new(Kind::Simplex, 7), &[8.0, 4.0]);
/// assert_eq!(tile.at(&[0.25, 1.5]), tile.at(&[8.25, -2.5]));
/// ```
#[derive(Clone, Debug)]
pub struct Tile {
    dimensions: usize,
    size: [f64; 3],
    warps: [Option<Placement>; 3],
    octaves: [Option<Placement>; MAX_OCTAVES],
}

/// Three lengths of a tile, in which 0 stands for any that is missing or makes no sense.
pub(crate) fn lengths(size: &[f64]) -> [f64; 3] {
    array::from_fn(|axis| size.get(axis).filter(|it| it.is_normal()).map_or(0.0, |it| it.abs()))
}

impl Tile {
    /// `size` has one, two or three lengths, in cells. Along an axis of length 0 nothing repeats.
    pub fn new(noise: &Noise, size: &[f64]) -> Self {
        let (dimensions, size) = (size.len().clamp(1, 3), lengths(size));
        let place = |layer| Placement::new(&layer, dimensions, Some(size));
        let warp = |axis| (noise.is_warped() && axis < dimensions).then(|| noise.warp_layer(axis));
        let mut layers = noise.layers();
        Self {
            dimensions,
            size,
            warps: array::from_fn(|axis| warp(axis).map(place)),
            octaves: array::from_fn(|_| layers.next().map(place)),
        }
    }

    /// For each octave, the factors by which its frequency was changed along the axes.
    pub fn stretches(&self) -> impl Iterator<Item = &[f64]> {
        self.octaves.iter().flatten().map(|octave| &octave.stretch[..self.dimensions])
    }

    /// The noise at a point, within −1…1. A missing coordinate is 0.
    pub fn at(&self, point: &[f64]) -> f32 {
        let inside: [f64; 3] = array::from_fn(|axis| {
            let (position, length) = (point.get(axis).copied().unwrap_or(0.0), self.size[axis]);
            if length > 0.0 { position.rem_euclid(length) } else { position }
        });
        let read = |layer: &Placement, point| match self.dimensions {
            1 => sample::<1>(layer, point),
            2 => sample::<2>(layer, point),
            _ => sample::<3>(layer, point),
        };
        let warp = |axis: usize| self.warps[axis].as_ref().map_or(0.0, |it| read(it, inside));
        let warped = array::from_fn(|axis| inside[axis] + f64::from(warp(axis)));
        self.octaves.iter().flatten().map(|octave| read(octave, warped)).sum()
    }
}

fn sample<const D: usize>(layer: &Placement, point: [f64; 3]) -> f32 {
    let place: [f64; D] = array::from_fn(|row| {
        (0..D).map(|axis| layer.matrix[row][axis] * point[axis]).sum::<f64>() + layer.shift[row]
    });
    // Far beyond any period, and clear of overflow.
    let cell = place.map(|it| libm::floor(it).clamp(-1e18, 1e18) as i64);
    let fractions = place.map(|it| (it - libm::floor(it)) as f32);
    let word = |axis: usize, row: i64| layer.hash.word(axis, row.rem_euclid(layer.periods[axis]));
    let raw = if is_simplicial(layer.kind, D) {
        wavelets(layer.kind, cell, fractions, word)
    } else {
        let site =
            Site::splat(Fallback::new(), fractions, |axis, step| word(axis, cell[axis] + step));
        with_kernel!(layer.kind, K => {
            let site = if D > 1 && K::BLENDS { site.blended(layer.curve) } else { site };
            K::at(&site, layer.curve)
        })
    };
    layer.fold.apply::<Fallback>(raw)[0]
}

/// The simplex kernels hash each axis of their lattice apart, but a tile wraps along other axes than
/// those. So this sums the same wavelets point by point.
fn wavelets<const D: usize>(
    kind: Kind,
    cell: [i64; D],
    fractions: [f32; D],
    word: impl Fn(usize, i64) -> u32,
) -> <Fallback as Simd>::f32s {
    let simd = Fallback::new();
    let mut sum = 0f32.simd_into(simd);
    for n in 0..if kind == Kind::Simplex { 1 << D } else { opensimplex::IN_REACH.len() } {
        let (steps, radius_squared): ([i32; D], _) = match kind {
            Kind::Simplex => (array::from_fn(|a| n as i32 >> a & 1), simplex::RADIUS_SQUARED),
            _ => (array::from_fn(|a| opensimplex::IN_REACH[n][a]), opensimplex::RADIUS_SQUARED_2D),
        };
        let corner: [i64; D] = array::from_fn(|a| cell[a] + i64::from(steps[a]));
        let total: i64 = corner.iter().sum();
        // The corner's row along an axis of the tile.
        let row = |a: usize| if D == 2 && a == 0 { total } else { total - 2 * corner[a] };
        let word = (0..D).fold(0, |all, a| all ^ word(a, row(a))).simd_into(simd);
        let offset = array::from_fn(|a| (fractions[a] - steps[a] as f32).simd_into(simd));
        let offset = simplex::unskewed::<Fallback, D>(offset);
        sum += simplex::wavelet::<Fallback, D>(word, offset, radius_squared);
    }
    sum
}
