//! Encodes audio as Ogg Vorbis, with exactly the frames that it was given, and decodes it again to
//! see what the loss has done.

mod seam;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::num::NonZero;

use crate::output::Output;
use sough_analysis::{Levels, Loudness, TruePeak, decibels};
use vorbis_rs::{
    VorbisBitrateManagementStrategy, VorbisDecoder, VorbisEncoder, VorbisEncoderBuilder,
    VorbisError,
};

use super::layout::VORBIS_ORDERS;
use super::writer::{Decoded, Encoded};
use super::{Block, Layout, Spec};

/// libvorbis slows down when it is given more at once.
const CHUNK_FRAMES: usize = 1024;
/// The frames at either end of a loop that bear on its seam.
const END_FRAMES: usize = 8192;

/// All that decides how samples are encoded.
#[derive(Clone, Copy)]
struct Settings {
    spec: Spec,
    quality: f32,
}

pub struct OggWriter {
    encoder: VorbisEncoder<BufWriter<Output>>,
    settings: Settings,
    is_loop: bool,
    /// The first frames as they were given, in Vorbis's order of channels.
    opening: Block,
    /// What to encode in their place.
    substitute: Option<Block>,
    frames: usize,
}

impl OggWriter {
    /// The `seed` is the stream's serial number, so that the same render gives the same bytes. A
    /// `substitute` is the [`Encoded::smoother_opening`] of an earlier attempt.
    pub fn new(
        output: Output,
        spec: Spec,
        (seed, tags): (u32, &[(&str, String)]),
        quality: f32,
        is_loop: bool,
        substitute: Option<Block>,
    ) -> io::Result<Self> {
        let settings = Settings { spec, quality };
        let encoder = settings.encoder(BufWriter::new(output), seed, tags)?;
        let opening = vec![Vec::new(); spec.layout.channels.into()];
        Ok(Self { encoder, settings, is_loop, opening, substitute, frames: 0 })
    }

    /// Appends a block, and returns its largest magnitude.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>]) -> io::Result<f32> {
        let order = VORBIS_ORDERS[block.len() - 1];
        let mut block: Block = order.iter().map(|&at| block[at].as_ref().to_vec()).collect();
        let peak = block.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak));
        for (opening, samples) in self.opening.iter_mut().zip(&block) {
            opening.extend(samples.iter().take(END_FRAMES - opening.len()));
        }
        for (samples, substitute) in block.iter_mut().zip(self.substitute.iter().flatten()) {
            let replaced = samples.iter_mut().zip(substitute.iter().skip(self.frames));
            replaced.for_each(|(sample, other)| *sample = *other);
        }
        self.frames += block[0].len();
        encode(&mut self.encoder, &block).map(|()| peak)
    }

    /// Completes the file, and unless it is a stream, decodes it.
    pub fn finish(self) -> io::Result<Encoded> {
        let output = self.encoder.finish().map_err(failure)?.into_inner()?;
        let Some(path) = output.unfinished_path() else {
            return Ok(Encoded::new(output));
        };
        let channels = self.opening.len();
        let (mut levels, mut true_peak) = (Levels::new(channels), TruePeak::new(channels));
        let Spec { rate, layout, .. } = self.settings.spec;
        let weights = Layout::declared(layout.channels, layout.mask).loudness_weights();
        let weights: Vec<f64> = VORBIS_ORDERS[channels - 1].iter().map(|&at| weights[at]).collect();
        let mut loudness = Loudness::new(rate.into(), &weights);
        let ends = decode(BufReader::new(File::open(path)?), |block| {
            levels.push(block);
            loudness.push(block);
            true_peak.push(block);
        })?;
        let smoother_opening = match self.is_loop && self.substitute.is_none() {
            true => seam::smoother_opening(self.settings, &self.opening, &ends, self.frames)?,
            false => None,
        };
        let [peak_db, true_peak_db] = [levels.peak(), true_peak.peak()].map(|it| decibels(it * it));
        let (rms_db, lufs) = (decibels(levels.power()), loudness.lufs());
        let decoded = Some(Decoded { peak_db, true_peak_db, rms_db, lufs });
        Ok(Encoded { decoded, smoother_opening, ..Encoded::new(output) })
    }
}

impl Settings {
    fn encoder<W: Write>(
        self,
        sink: W,
        serial: u32,
        tags: &[(&str, String)],
    ) -> io::Result<VorbisEncoder<W>> {
        let shape = NonZero::new(self.spec.rate).zip(NonZero::new(self.spec.layout.channels as u8));
        let (rate, channels) = shape.ok_or(io::ErrorKind::InvalidInput)?;
        let target_quality = self.quality / 10.0;
        VorbisEncoderBuilder::new_with_serial(rate, channels, sink, serial as i32)
            .bitrate_management_strategy(VorbisBitrateManagementStrategy::QualityVbr {
                target_quality,
            })
            .comment_tags(tags.iter().map(|(name, text)| (*name, text.as_str())))
            .and_then(VorbisEncoderBuilder::build)
            .map_err(failure)
    }

    /// The two ends of `audio`, once it has been encoded and decoded.
    fn round_trip(self, audio: &Block) -> io::Result<[Block; 2]> {
        let mut encoder = self.encoder(Vec::new(), 0, &[])?;
        encode(&mut encoder, audio)?;
        decode(&encoder.finish().map_err(failure)?[..], |_| {})
    }
}

fn encode(encoder: &mut VorbisEncoder<impl Write>, block: &Block) -> io::Result<()> {
    (0..block[0].len()).step_by(CHUNK_FRAMES).try_for_each(|first| {
        let span = first..block[0].len().min(first + CHUNK_FRAMES);
        let chunk: Vec<_> = block.iter().map(|samples| &samples[span.clone()]).collect();
        encoder.encode_audio_block(chunk).map_err(failure)
    })
}

/// Shows each block of a file to `look`, and returns its first and its last frames.
fn decode<R: Read>(file: R, mut look: impl FnMut(&[&[f32]])) -> io::Result<[Block; 2]> {
    let mut decoder = VorbisDecoder::<R>::new(file).map_err(failure)?;
    let [mut head, mut tail] = [(); 2].map(|()| vec![Vec::new(); decoder.channels().get().into()]);
    while let Some(block) = decoder.decode_audio_block().map_err(failure)? {
        look(block.samples());
        for ((head, tail), samples) in head.iter_mut().zip(&mut tail).zip(block.samples()) {
            head.extend(samples.iter().take(END_FRAMES - head.len()));
            tail.extend(*samples);
            tail.drain(..tail.len().saturating_sub(END_FRAMES));
        }
    }
    Ok([head, tail])
}

fn failure(error: VorbisError) -> io::Error {
    match error {
        VorbisError::Io(error) => error,
        error => io::Error::other(format!("the Vorbis encoder failed: {error}")),
    }
}
