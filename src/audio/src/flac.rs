//! Encodes audio as FLAC, with the very samples that a WAV file would have.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::output::Output;
use flac_codec::encode::{FlacChannelWriter, Options};
use flac_codec::metadata::Application;

use super::wav::{dither_seed, quantize};
use super::{Recipe, Spec, tags};

const BUFFER_BYTES: usize = 1 << 18;

pub struct FlacWriter {
    encoder: FlacChannelWriter<LentOutput>,
    returned: Receiver<BufWriter<Output>>,
    bits: u16,
    seed: u32,
    words: Vec<u32>,
    samples: Vec<Vec<i32>>,
}

impl FlacWriter {
    /// `output` must not be a stream, since the header is completed last.
    pub fn new(
        output: Output,
        spec: Spec,
        recipe: &Recipe,
        tags: &[(&str, String)],
    ) -> io::Result<Self> {
        let (owner, returned) = channel();
        let sink =
            LentOutput { output: Some(BufWriter::with_capacity(BUFFER_BYTES, output)), owner };
        let mut options =
            tags.iter().fold(Options::default(), |all, (name, text)| all.tag(name, text));
        let (json, seed) = (recipe.to_json(), recipe.seed);
        let id = tags::RECIPE_BLOCK.bytes().fold(0, |id, byte| id << 8 | u32::from(byte));
        for part in json.as_bytes().chunks(tags::MAX_RECIPE_BYTES).filter(|_| !tags::holds(&json)) {
            options.add_block(Application { id, data: part.to_vec() });
        }
        let (bits, channels) = (8 * spec.format.bytes(), spec.layout.channels);
        let encoder = FlacChannelWriter::new(
            sink,
            options,
            spec.rate,
            bits.into(),
            channels as u8,
            spec.frames,
        )?;
        let samples = vec![Vec::new(); channels.into()];
        Ok(Self { encoder, returned, bits, seed, words: Vec::new(), samples })
    }

    /// Appends a block, and returns its largest magnitude. `position` decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> io::Result<f32> {
        let (mut peak, unused_bits) = (0f32, 32 - self.bits);
        for (channel, (floats, samples)) in block.iter().zip(&mut self.samples).enumerate() {
            let (floats, seed) = (floats.as_ref(), dither_seed(self.seed, channel));
            self.words.resize(floats.len(), 0);
            peak = peak.max(quantize(floats, self.bits, seed, position, &mut self.words));
            samples.clear();
            samples
                .extend(self.words.iter().map(|word| (word << unused_bits) as i32 >> unused_bits));
        }
        self.encoder.write(&self.samples)?;
        Ok(peak)
    }

    pub fn finish(self) -> io::Result<Output> {
        self.encoder.finalize()?;
        self.returned.try_recv().map_err(io::Error::other)?.into_inner().map_err(Into::into)
    }
}

/// The encoder has no way to give its sink back, so this one returns itself when it is dropped.
struct LentOutput {
    output: Option<BufWriter<Output>>,
    owner: Sender<BufWriter<Output>>,
}

impl LentOutput {
    fn output(&mut self) -> &mut BufWriter<Output> {
        self.output.as_mut().expect("it is taken only when dropped")
    }
}

impl Write for LentOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output().flush()
    }
}

impl Seek for LentOutput {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.output().seek(position)
    }
}

impl Drop for LentOutput {
    fn drop(&mut self) {
        self.output.take().map(|output| self.owner.send(output));
    }
}
