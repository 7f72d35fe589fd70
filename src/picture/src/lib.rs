//! Pictures of noise fields, and plots of spectra. It writes to any sink, and knows no files.
//!
//! ```
//! use sough_noise::{Kind, Noise};
//! use sough_picture::{Grid, Source, Style, View};
//!
//! let grid = Grid::new(Source::Noise(Noise::new(Kind::Perlin, 7)), 256, 128);
//! let mut png = Vec::new();
//! grid.write_png(&Style::new(View::Height), &mut png)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), sough_picture::Error>(())
//! ```

mod field;
mod plot;

use std::io;

pub use field::{FieldOptions, Grid, Shape, Source, Style, View, roundings};
pub use plot::{PlotFormat, Reference, SpectrumPlot};

/// Why a picture could not be made. A message names an option as `<name>`, which a front end
/// [words](sough_support::word_options) in its own way.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The sink failed.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// The size is out of range, or the view does not fit the field.
    #[error("{0}")]
    Invalid(String),
    /// A pattern was asked to repeat.
    #[error("<tile> wraps a lattice, and the patterns hash, checker and ign have none")]
    PatternTile,
    /// The encoder or the plotting library failed.
    #[error("cannot draw the picture: {0}")]
    Draw(String),
}

impl From<png::EncodingError> for Error {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => Self::Write(error),
            other => Self::Draw(other.to_string()),
        }
    }
}

type Result<T> = std::result::Result<T, Error>;
