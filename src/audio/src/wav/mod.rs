//! WAV and RF64, in and out, and Wave64 in.

mod chunks;
mod compressed;
mod decoder;
mod header;
mod pack;
mod quantize;
mod writer;

pub use chunks::begins;
pub use decoder::open;
pub use header::Chunk;
pub use quantize::{dither_seed, quantize};
pub use writer::WavWriter;
