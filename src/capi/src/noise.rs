//! The fields.

use sough_noise::{Curve, Fractal, Kind, Noise, Tile};

use crate::SoughStatus;
use crate::status::{Outcome, guard, place, require, slice, slice_mut};

/// What lies at the lattice points.
#[repr(C)]
#[allow(missing_docs)]
pub enum SoughKind {
    Value,
    Gradient,
    Perlin,
    Simplex,
    Opensimplex,
    Worley,
    Worley2,
    WorleyEdge,
    White,
}

/// The blend between the lattice points of value, gradient and Perlin noise.
#[repr(C)]
#[allow(missing_docs)]
pub enum SoughCurve {
    Hold,
    Linear,
    Cubic,
    Quintic,
}

/// How each octave is folded.
#[repr(C)]
#[allow(missing_docs)]
pub enum SoughFractal {
    Fbm,
    Ridged,
    Billow,
}

/// A field of noise from -1 to 1, as `sough field` takes it. Positions are in cells.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SoughNoise {
    /// Different seeds give unrelated fields.
    pub seed: u64,
    /// A SoughKind.
    pub kind: u32,
    /// A SoughCurve.
    pub curve: u32,
    /// A SoughFractal.
    pub fractal: u32,
    /// From 1 to 16. A fraction fades the last one in.
    pub octaves: f32,
    /// Each octave's frequency over that of the one before, from 1 to 4.
    pub lacunarity: f32,
    /// Each octave's amplitude over that of the one before, from 0 to 2.
    pub roughness: f32,
    /// The farthest that a second field moves each coordinate, up to 1000 cells.
    pub warp: f32,
}

/// One quintic octave of a SoughKind, with no warp.
#[unsafe(no_mangle)]
pub extern "C" fn sough_noise_new(kind: u32, seed: u64) -> SoughNoise {
    let Noise { curve, fractal, octaves, lacunarity, roughness, warp, .. } = Noise::default();
    let (curve, fractal) = (curve as u32, fractal as u32);
    SoughNoise { seed, kind, curve, fractal, octaves, lacunarity, roughness, warp }
}

unsafe fn read(noise: *const SoughNoise, dimensions: usize) -> Outcome<Noise> {
    fn choose<T: Copy>(all: &[T], index: u32, name: &str) -> Outcome<T> {
        let last = all.len() - 1;
        require(index as usize <= last, format_args!("`{name}` can be at most {last}"))?;
        Ok(all[index as usize])
    }
    require((1..=3).contains(&dimensions), "`dimensions` must be 1, 2 or 3")?;
    let SoughNoise { seed, kind, curve, fractal, octaves, lacunarity, roughness, warp } =
        unsafe { slice(noise, 1, "noise") }?[0];
    let (kind, curve) = (choose(Kind::ALL, kind, "kind")?, choose(Curve::ALL, curve, "curve")?);
    let fractal = choose(Fractal::ALL, fractal, "fractal")?;
    Ok(Noise { kind, curve, fractal, seed, octaves, lacunarity, roughness, warp })
}

/// Stores the noise at a `point` of 1, 2 or 3 coordinates in `*value`. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_noise_at(
    noise: *const SoughNoise,
    dimensions: usize,
    point: *const f64,
    value: *mut f32,
) -> SoughStatus {
    unsafe { sough_noise_fill(noise, dimensions, point, &0.0, &0.0, &0.0, value, 1) }
}

/// Sets each of `count` values to the noise at `origin` plus an offset, many times faster than
/// `sough_noise_at` does. Keep the offsets small: the origin costs no precision. `ys` and `zs` may be
/// null where there is no such dimension, and `values` must overlap none of them. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_noise_fill(
    noise: *const SoughNoise,
    dimensions: usize,
    origin: *const f64,
    xs: *const f32,
    ys: *const f32,
    zs: *const f32,
    values: *mut f32,
    count: usize,
) -> SoughStatus {
    guard(|| unsafe {
        let noise = read(noise, dimensions)?;
        let (xs, values) = (slice(xs, count, "xs")?, slice_mut(values, count, "values")?);
        let (ys, zs) = (|| slice(ys, count, "ys"), || slice(zs, count, "zs"));
        match *slice(origin, dimensions, "origin")? {
            [x, y, z] => noise.fill_3d([x, y, z], xs, ys()?, zs()?, values),
            [x, y] => noise.fill_2d([x, y], xs, ys()?, values),
            ref line => noise.fill_1d(line[0], xs, values),
        }
        Ok(())
    })
}

/// Fills `values` with the noise at `origin + step * (x, y, z)`, for `size` points along each axis.
/// X runs fastest, then y. The three arrays hold one number for each dimension. The values are those of
/// `sough_noise_fill`, with no offsets to store, and value and Perlin noise come faster. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_noise_grid(
    noise: *const SoughNoise,
    dimensions: usize,
    origin: *const f64,
    step: *const f32,
    size: *const usize,
    values: *mut f32,
) -> SoughStatus {
    const MOST_VALUES: usize = isize::MAX as usize / size_of::<f32>();
    const CHUNK: usize = 256;
    guard(|| unsafe {
        let noise = read(noise, dimensions)?;
        let (origin, step) =
            (slice(origin, dimensions, "origin")?, slice(step, dimensions, "step")?);
        let size = slice(size, dimensions, "size")?;
        let count = size.iter().fold(1, |count: usize, &points| count.saturating_mul(points));
        require(count <= MOST_VALUES, "`size` is more than an array can hold")?;
        let values = slice_mut(values, count, "values")?;
        match (origin, step) {
            (&[x, y, z], &[dx, dy, dz]) => {
                noise.grid_3d([x, y, z], [dx, dy, dz], [size[0], size[1]], values);
            }
            (&[x, y], &[dx, dy]) => noise.grid_2d([x, y], [dx, dy], size[0], values),
            _ => {
                for (first, values) in (0..).step_by(CHUNK).zip(values.chunks_mut(CHUNK)) {
                    let xs: [f32; CHUNK] = std::array::from_fn(|x| (first + x) as f32 * step[0]);
                    noise.fill_1d(origin[0], &xs[..values.len()], values);
                }
            }
        }
        Ok(())
    })
}

/// Like `sough_noise_at`, for noise that repeats after `size` cells along each axis, where 0 means
/// never. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_tile_at(
    noise: *const SoughNoise,
    dimensions: usize,
    size: *const f64,
    point: *const f64,
    value: *mut f32,
) -> SoughStatus {
    guard(|| unsafe {
        let tile = Tile::new(&read(noise, dimensions)?, slice(size, dimensions, "size")?);
        *place(value, "value")? = tile.at(slice(point, dimensions, "point")?);
        Ok(())
    })
}
