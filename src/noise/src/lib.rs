//! Noise as a pure function of a seed and a position.
//!
//! - [`Noise`] is a fractal field in one, two or three dimensions, read on a grid, in batches or by
//!   the point.
//! - [`Octave`] is one octave along a line, read at a fixed-point [`Phase`], for audio and control.
//! - [`Pattern`] is one of three patterns on whole pixels, for dithering.
//! - [`Tile`] is a field that repeats with no seam, and [`Shader`] any of these as code for a GPU.
//! - [`hash`] is the white noise underneath.
//!
//! Results have the same bits on every instruction set, and no call panics. Only a shader's text is
//! allocated, except that the very first call reads the variable `SOUGH_SIMD`, which can cap the instruction set.
//!
//! ```
//! use sough_noise::{Kind, Noise};
//!
//! let hills = Noise { octaves: 5.0, ..Noise::new(Kind::Simplex, 7) };
//! let (xs, ys) = ([0.0, 0.1, 0.2], [0.0; 3]);
//! let mut heights = [0.0; 3];
//! hills.fill_2d([1e9, -4.0], &xs, &ys, &mut heights);
//! assert_eq!(heights[0], hills.at_2d([1e9, -4.0]));
//! ```

// Kernels index small arrays by axis and corner. Plain loops unroll inside a function compiled for
// one instruction set, whereas an iterator adapter that is not inlined loses that instruction set.
#![allow(clippy::needless_range_loop)]

mod blend;
mod choice;
mod cursor;
mod fractal;
mod grid;
pub mod hash;
mod kernel;
mod lattice;
mod layer;
mod moments;
mod octave;
mod pattern;
mod phase;
mod placement;
mod shader;
mod simd;
mod site;
mod tile;

pub use choice::{Curve, Fractal, Kind};
pub use fractal::{Noise, octave_weights};
pub use grid::Rows;
pub use octave::Octave;
pub use pattern::Pattern;
pub use phase::Phase;
pub use shader::{InvalidName, Language, Shader};
pub use simd::simd_level;
pub use tile::Tile;
