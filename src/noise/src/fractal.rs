//! Fractal fields: the sum of octaves, and the warp of the space that they lie in.

use std::array;

use crate::hash::mix;
use crate::layer::{Layer, Pass, Sum};
use crate::{Curve, Fractal, Kind, Phase};

pub(crate) const MAX_OCTAVES: usize = 16;

const OCTAVE_TAG: u64 = 0x100;
const SHIFT_TAG: u64 = 0x200;
const WARP_TAG: u64 = 0x300;

/// The warp bends whole features of the first octave, so it is slower than they are.
const WARP_FREQUENCY: f32 = 0.5;
/// How many warped points are held on the stack at once.
const WARP_BATCH: usize = 256;
/// An octave with a smaller share of the sum is lost in rounding, and is skipped.
const NEGLIGIBLE: f32 = 1e-9;

/// A fractal noise field within −1…1. One unit of position is one cell of the first octave.
///
/// The `fill` calls read it at an `f64` origin plus `f32` offsets. The origin may be anywhere
/// within ±2⁶² and costs no precision; keep the offsets small, as they have only 24 bits, and an
/// octave loses its shape a million of its own cells from the origin. Each call
/// fills as many values as its shortest slice holds. A non-finite offset gives an unspecified
/// value, and settings out of range act as the nearest one in range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The kind of every octave.
    pub kind: Kind,
    /// The blend between lattice points, for the kinds that have one.
    pub curve: Curve,
    /// The fold of every octave.
    pub fractal: Fractal,
    /// Different seeds give unrelated fields.
    pub seed: u64,
    /// How many octaves are summed, 1…16. A fraction fades the last one in.
    pub octaves: f32,
    /// Each octave's frequency over that of the one before, 1…4.
    pub lacunarity: f32,
    /// Each octave's amplitude over that of the one before, 0…2.
    pub roughness: f32,
    /// The farthest that a slow simplex field moves each coordinate, 0…1000 cells.
    pub warp: f32,
}

impl Default for Noise {
    fn default() -> Self {
        Self::new(Kind::default(), 0)
    }
}

impl Noise {
    /// One quintic octave with no warp. More octaves would have lacunarity 2 and roughness 0.5.
    pub const fn new(kind: Kind, seed: u64) -> Self {
        Self {
            kind,
            curve: Curve::Quintic,
            fractal: Fractal::Fbm,
            seed,
            octaves: 1.0,
            lacunarity: 2.0,
            roughness: 0.5,
            warp: 0.0,
        }
    }

    /// Sets `out[i]` to the noise at `origin + xs[i]`.
    pub fn fill_1d(&self, origin: f64, xs: &[f32], out: &mut [f32]) {
        self.fill([origin], [xs], out);
    }

    /// Sets `out[i]` to the noise at `origin + (xs[i], ys[i])`.
    pub fn fill_2d(&self, origin: [f64; 2], xs: &[f32], ys: &[f32], out: &mut [f32]) {
        self.fill(origin, [xs, ys], out);
    }

    /// Sets `out[i]` to the noise at `origin + (xs[i], ys[i], zs[i])`.
    pub fn fill_3d(&self, origin: [f64; 3], xs: &[f32], ys: &[f32], zs: &[f32], out: &mut [f32]) {
        self.fill(origin, [xs, ys, zs], out);
    }

    /// The noise at one point of a line.
    pub fn at_1d(&self, x: f64) -> f32 {
        self.at([x])
    }

    /// The noise at one point of a plane.
    pub fn at_2d(&self, point: [f64; 2]) -> f32 {
        self.at(point)
    }

    /// The noise at one point of space.
    pub fn at_3d(&self, point: [f64; 3]) -> f32 {
        self.at(point)
    }

    fn at<const D: usize>(&self, point: [f64; D]) -> f32 {
        let mut out = [0.0];
        self.fill(point, [&[0.0]; D], &mut out);
        out[0]
    }

    fn fill<const D: usize>(&self, origin: [f64; D], offsets: [&[f32]; D], out: &mut [f32]) {
        let count = offsets.iter().fold(out.len(), |count, axis| count.min(axis.len()));
        let out = &mut out[..count];
        if self.is_warped() {
            return self.around(origin, |reader| reader.read(offsets, out));
        }
        // Each octave is read once, so there is nothing to keep.
        let origin = origin.map(Phase::from_f64);
        for (index, layer) in self.layers().enumerate() {
            layer.pass(origin, Sum::of_octave(index)).read(offsets, out);
        }
    }

    /// Lends a reader for the points around `origin`. It is too large to return cheaply.
    pub(crate) fn around<const D: usize>(&self, origin: [f64; D], work: impl FnOnce(&Reader<D>)) {
        let origin = origin.map(Phase::from_f64);
        let mut reader = Reader { warps: None, octaves: [None; MAX_OCTAVES] };
        if self.is_warped() {
            reader.warps = Some(array::from_fn(|a| self.warp_layer(a).pass(origin, Sum::Add)));
        }
        for (index, (pass, layer)) in reader.octaves.iter_mut().zip(self.layers()).enumerate() {
            *pass = Some(layer.pass(origin, Sum::of_octave(index)));
        }
        work(&reader);
    }

    pub(crate) fn is_warped(&self) -> bool {
        self.warp > 0.0
    }

    /// The field that moves one coordinate.
    pub(crate) fn warp_layer<const D: usize>(&self, axis: usize) -> Layer<D> {
        let seed = mix(self.seed, WARP_TAG + axis as u64);
        Layer {
            kind: Kind::Simplex,
            curve: self.curve,
            fractal: Fractal::Fbm,
            seed,
            frequency: WARP_FREQUENCY,
            amplitude: within(self.warp, 0.0, 1000.0),
            shift: shift(seed),
        }
    }

    /// The octaves that count, the coarsest first.
    pub(crate) fn layers<const D: usize>(&self) -> impl Iterator<Item = Layer<D>> {
        let Self { kind, curve, fractal, seed, .. } = *self;
        let (total, lacunarity) =
            (self.amplitudes().sum::<f32>(), within(self.lacunarity, 1.0, 4.0));
        let frequencies = std::iter::successors(Some(1.0), move |it| Some(it * lacunarity));
        let layers = (0..).zip(self.amplitudes()).zip(frequencies);
        let layers = layers.map(move |((octave, amplitude), frequency)| {
            let (seed, amplitude) = (mix(seed, OCTAVE_TAG + octave), amplitude / total);
            // The first octave keeps its lattice on the whole numbers.
            let shift = if octave == 0 { [Phase(0); D] } else { shift(seed) };
            Layer { kind, curve, fractal, seed, frequency, amplitude, shift }
        });
        layers.filter(|layer| layer.amplitude > NEGLIGIBLE)
    }

    /// Each octave's amplitude, relative to the first.
    fn amplitudes(&self) -> impl Iterator<Item = f32> {
        octave_weights(
            within(self.octaves, 1.0, MAX_OCTAVES as f32),
            within(self.roughness, 0.0, 2.0),
        )
    }
}

/// A field made ready for one origin.
pub(crate) struct Reader<const D: usize> {
    warps: Option<[Pass<D>; D]>,
    octaves: [Option<Pass<D>>; MAX_OCTAVES],
}

impl<const D: usize> Reader<D> {
    /// No list of offsets is shorter than `out`.
    pub(crate) fn read(&self, offsets: [&[f32]; D], out: &mut [f32]) {
        let Some(warps) = &self.warps else { return self.sum_octaves(offsets, out) };
        let mut warped = [[0.0; WARP_BATCH]; D];
        for (batch, out) in out.chunks_mut(WARP_BATCH).enumerate() {
            let offsets = offsets.map(|axis| &axis[batch * WARP_BATCH..][..out.len()]);
            for axis in 0..D {
                let warped = &mut warped[axis][..out.len()];
                warped.copy_from_slice(offsets[axis]);
                warps[axis].read(offsets, warped);
            }
            self.sum_octaves(warped.each_ref().map(|axis| &axis[..]), out);
        }
    }

    fn sum_octaves(&self, offsets: [&[f32]; D], out: &mut [f32]) {
        self.octaves.iter().map_while(Option::as_ref).for_each(|pass| pass.read(offsets, out));
    }
}

/// The weight of each octave that sounds, relative to the first. A fractional count fades the last one in.
pub fn octave_weights(octaves: f32, roughness: f32) -> impl Iterator<Item = f32> + Clone {
    let powers = std::iter::successors(Some(1.0), move |weight| Some(weight * roughness));
    let shares = (0..MAX_OCTAVES as u8).map(move |octave| (octaves - f32::from(octave)).min(1.0));
    shares.zip(powers).map(|(share, weight)| share * weight).take_while(|&weight| weight > 0.0)
}

/// A random fraction of a cell along each axis.
fn shift<const D: usize>(seed: u64) -> [Phase; D] {
    array::from_fn(|axis| Phase(mix(seed, SHIFT_TAG + axis as u64).into()))
}

/// Like `clamp`, except that NaN gives `low`.
fn within(value: f32, low: f32, high: f32) -> f32 {
    if value >= low { value.min(high) } else { low }
}
