//! WAV and RF64, in and out. This module knows streams of bytes, but no files.

mod decoder;
mod header;
mod pack;
mod quantize;
mod writer;

pub use decoder::open;
pub use header::Chunk;
pub use quantize::{dither_seed, quantize};
pub use writer::WavWriter;
