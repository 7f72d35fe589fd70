//! Encodes audio as FLAC, with the very samples that a WAV file would have.

use std::cell::RefCell;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::rc::Rc;

use crate::output::Output;
use flac_codec::encode::{FlacChannelWriter, Options};
use flac_codec::metadata::Application;

use super::wav::{dither_seed, quantize};
use super::{Recipe, Spec, tags};

const BUFFER_BYTES: usize = 1 << 18;

pub struct FlacWriter {
    encoder: FlacChannelWriter<SharedOutput>,
    output: SharedOutput,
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
        let output = SharedOutput(Rc::new(BufWriter::with_capacity(BUFFER_BYTES, output).into()));
        let mut options =
            tags.iter().fold(Options::default(), |all, (name, text)| all.tag(name, text));
        let (json, seed) = (recipe.to_json(), recipe.seed);
        let id = tags::RECIPE_BLOCK.bytes().fold(0, |id, byte| id << 8 | u32::from(byte));
        for part in json.as_bytes().chunks(tags::MAX_RECIPE_BYTES).filter(|_| !tags::holds(&json)) {
            options.add_block(Application { id, data: part.to_vec() });
        }
        let (bits, channels) = (8 * spec.format.bytes(), spec.layout.channels);
        let encoder = FlacChannelWriter::new(
            output.clone(),
            options,
            spec.rate,
            bits.into(),
            channels as u8,
            spec.frames,
        )?;
        let samples = vec![Vec::new(); channels.into()];
        Ok(Self { encoder, output, bits, seed, words: Vec::new(), samples })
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
        let output = Rc::into_inner(self.output.0).expect("the encoder is gone");
        Ok(output.into_inner().into_inner()?)
    }
}

/// The encoder has no way to give its sink back, so it gets only a share of it.
#[derive(Clone)]
struct SharedOutput(Rc<RefCell<BufWriter<Output>>>);

impl Write for SharedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}

impl Seek for SharedOutput {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.borrow_mut().seek(position)
    }
}
