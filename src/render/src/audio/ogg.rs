//! Encodes audio as Ogg Vorbis, with exactly the frames that it was given.

use std::io::{self, BufWriter};
use std::num::NonZero;

use sough_library::output::Output;
use vorbis_rs::{
    VorbisBitrateManagementStrategy, VorbisEncoder, VorbisEncoderBuilder, VorbisError,
};

use super::Spec;

/// libvorbis slows down when it is given more at once.
const CHUNK_FRAMES: usize = 1024;

/// For each count of channels, the WAV channel at each place of Vorbis's order (Vorbis I, 4.3.9).
const ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 4, 5, 3],
    &[0, 2, 1, 5, 6, 4, 3],
    &[0, 2, 1, 6, 7, 4, 5, 3],
];

pub struct OggWriter(VorbisEncoder<BufWriter<Output>>);

impl OggWriter {
    /// The `seed` is the stream's serial number, so that the same render gives the same bytes.
    pub fn new(
        output: Output,
        spec: Spec,
        seed: u32,
        tags: &[(&str, String)],
        quality: f32,
    ) -> io::Result<Self> {
        let shape = NonZero::new(spec.rate).zip(NonZero::new(spec.layout.channels as u8));
        let (rate, channels) = shape.ok_or(io::ErrorKind::InvalidInput)?;
        let strategy =
            VorbisBitrateManagementStrategy::QualityVbr { target_quality: quality / 10.0 };
        VorbisEncoderBuilder::new_with_serial(rate, channels, BufWriter::new(output), seed as i32)
            .bitrate_management_strategy(strategy)
            .comment_tags(tags.iter().map(|(name, text)| (*name, text.as_str())))
            .and_then(VorbisEncoderBuilder::build)
            .map(Self)
            .map_err(failure)
    }

    /// Appends a block, and returns its largest magnitude.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>]) -> io::Result<f32> {
        let (order, frames) = (ORDERS[block.len() - 1], block[0].as_ref().len());
        for first in (0..frames).step_by(CHUNK_FRAMES) {
            let span = first..frames.min(first + CHUNK_FRAMES);
            let chunk: Vec<_> = order.iter().map(|&at| &block[at].as_ref()[span.clone()]).collect();
            self.0.encode_audio_block(chunk).map_err(failure)?;
        }
        Ok(block.iter().flat_map(AsRef::as_ref).fold(0.0, |peak, sample| sample.abs().max(peak)))
    }

    pub fn finish(self) -> io::Result<Output> {
        self.0.finish().map_err(failure)?.into_inner().map_err(Into::into)
    }
}

fn failure(error: VorbisError) -> io::Error {
    match error {
        VorbisError::Io(error) => error,
        error => io::Error::other(format!("the Vorbis encoder failed: {error}")),
    }
}
