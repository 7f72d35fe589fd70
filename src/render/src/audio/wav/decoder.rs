//! Decodes WAV and RF64 front to back, so that a pipe serves as well as a file.

use std::io::{self, BufReader, ErrorKind, Read};

use super::header::{EXTENSIBLE, FLOAT, NO_SIZE, PCM, RECIPE_LIST};
use crate::audio::decoder::{DecodeFaults, Decoder, Opened, check_shape};
use crate::audio::{BLOCK_FRAMES, Block, Info, Layout, ReadError};

type Result<T> = std::result::Result<T, ReadError>;
type Source = BufReader<Box<dyn Read + Send>>;

/// The most chunks that may come before the samples.
const MAX_CHUNKS: usize = 1000;
/// The most of one chunk that is kept. The recipe, the largest, holds a mix escaped as JSON.
const MAX_KEPT_BYTES: u64 = 64 << 20;
/// Sizes that SoX and arecord put in the header of a stream whose length they do not know.
const STREAMING_SIZES: std::ops::RangeInclusive<u64> = 0x7fff_e000..=0x8000_0000;

#[derive(Clone, Copy, PartialEq)]
enum Coding {
    U8,
    S16,
    S24,
    S32,
    /// 24 bits in 4 bytes. The standard puts them at the top, and ALSA at the bottom.
    S24In32,
    S24In32Low,
    F32,
    F64,
}

struct Wav {
    data: io::Take<Source>,
    coding: Coding,
    frame_bytes: usize,
    bytes: Vec<u8>,
    faults: DecodeFaults,
}

/// Reads the header, up to the first sample.
pub fn open(source: Box<dyn Read + Send>) -> Result<Opened> {
    let mut source = BufReader::new(source);
    let riff: [u8; 12] = next_bytes(&mut source)?;
    if &riff[8..] != b"WAVE" {
        return Err(ReadError::Unsupported("it is a RIFF file, but not WAV".into()));
    }
    let (mut riff_size, mut position) = (field::<4>(&riff, 4)?, 4);
    let (mut format, mut long_size, mut recipe) = (None, None, None);

    for _ in 0..=MAX_CHUNKS {
        let head: [u8; 8] = next_bytes(&mut source)?;
        let (id, size) = (&head[..4], field::<4>(&head, 4)?);
        position += 8;
        if id == b"data" {
            let format: Vec<u8> =
                format.ok_or_else(|| invalid("its samples come before any `fmt` chunk"))?;
            let size = if size == u64::from(NO_SIZE) { long_size } else { Some(size) };
            // An empty `data` chunk is only believed if the RIFF size reaches beyond it.
            let is_closed = riff_size > position && riff_size != u64::from(NO_SIZE);
            let size = size.filter(|&size| size > 0 || is_closed);
            let size = size.filter(|size| !STREAMING_SIZES.contains(size));
            let (info, wav) = Wav::new(source, &format, size)?;
            return Ok((Info { recipe, ..info }, Box::new(wav)));
        }
        let mut chunk = source.by_ref().take(size.next_multiple_of(2));
        let mut body = Vec::new();
        if matches!(id, b"fmt " | b"ds64" | b"LIST") {
            chunk.by_ref().take(size.min(MAX_KEPT_BYTES)).read_to_end(&mut body)?;
        }
        io::copy(&mut chunk, &mut io::sink())?;
        position += size.next_multiple_of(2);
        match id {
            b"fmt " => format = Some(body),
            b"ds64" => {
                (riff_size, long_size) = (field::<8>(&body, 0)?, Some(field::<8>(&body, 8)?))
            }
            b"LIST" if body.starts_with(RECIPE_LIST) => {
                recipe = body.get(12..).and_then(|json| serde_json::from_slice(json).ok());
            }
            _ => {}
        }
    }
    Err(invalid(format!("it has more than {MAX_CHUNKS} chunks before its samples")))
}

impl Wav {
    fn new(source: Source, format: &[u8], size: Option<u64>) -> Result<(Info, Self)> {
        let word = |offset| field::<2>(format, offset).map(|value| value as u16);
        let (channels, rate) = (word(2)?, field::<4>(format, 4)? as u32);
        let (frame_bytes, bits) = (word(12)?, word(14)?);
        check_shape(rate, channels.into())?;
        let (tag, valid_bits, mask) = match word(0)? {
            EXTENSIBLE => (word(24)?, word(18)?, field::<4>(format, 20)? as u32),
            tag => (tag, bits, 0),
        };
        if tag != PCM && tag != FLOAT {
            let problem = format!("its samples are compressed (WAV format {tag:#x})");
            return Err(ReadError::Unsupported(problem));
        }
        let width = frame_bytes / channels;
        let is_whole = frame_bytes % channels == 0 && bits.div_ceil(8) <= width;
        let coding = match (tag, if is_whole { width } else { 0 }) {
            (PCM, 1) => Coding::U8,
            (PCM, 2) => Coding::S16,
            (PCM, 3) => Coding::S24,
            (PCM, 4) if valid_bits == 24 => Coding::S24In32,
            (PCM, 4) => Coding::S32,
            (FLOAT, 4) => Coding::F32,
            (FLOAT, 8) => Coding::F64,
            _ => {
                return Err(invalid(format!(
                    "its header claims {channels} samples of {bits} bits in {frame_bytes} bytes; Sough \
                 reads integers of 8 to 32 bits and floats of 32 or 64"
                )));
            }
        };
        let info = Info {
            rate,
            layout: Layout::declared(channels, mask),
            frames: size.map(|size| size / u64::from(frame_bytes)),
            integer_bits: (tag == PCM).then_some(valid_bits.into()),
            recipe: None,
        };
        let data = source.take(size.unwrap_or(u64::MAX));
        Ok((
            info,
            Self {
                data,
                coding,
                frame_bytes: frame_bytes.into(),
                bytes: Vec::new(),
                faults: DecodeFaults::default(),
            },
        ))
    }

    /// Finds out where 24 bits lie in their 4 bytes, from the first block that is not silent.
    fn locate_24_bits(&mut self) {
        let words = self.bytes.as_chunks::<4>().0;
        if words.iter().any(|word| *word != [0; 4]) {
            let is_top_unused = words.iter().all(|word| matches!(word[3], 0 | 0xff));
            let is_bottom_used = words.iter().any(|word| word[0] != 0);
            let is_at_bottom = is_top_unused && is_bottom_used;
            self.coding = if is_at_bottom { Coding::S24In32Low } else { Coding::S32 };
        }
    }

    fn unpack<const WIDTH: usize>(&self, block: &mut Block, convert: impl Fn([u8; WIDTH]) -> f32) {
        for (channel, samples) in block.iter_mut().enumerate() {
            let frames = self.bytes.chunks_exact(self.frame_bytes);
            samples.clear();
            samples.extend(frames.map(|frame| convert(frame.as_chunks().0[channel])));
        }
    }
}

impl Decoder for Wav {
    fn decode(&mut self, block: &mut Block) -> Result<bool> {
        let wanted = BLOCK_FRAMES * self.frame_bytes;
        self.bytes.clear();
        self.bytes.reserve(wanted);
        self.data.by_ref().take(wanted as u64).read_to_end(&mut self.bytes)?;
        if self.coding == Coding::S24In32 {
            self.locate_24_bits();
        }
        let integer = |bytes| i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0;
        match self.coding {
            Coding::U8 => self.unpack(block, |[a]| integer([0, 0, 0, a ^ 0x80])),
            Coding::S16 => self.unpack(block, |[a, b]| integer([0, 0, a, b])),
            Coding::S24 => self.unpack(block, |[a, b, c]| integer([0, a, b, c])),
            Coding::S24In32Low => self.unpack(block, |[a, b, c, _]| integer([0, a, b, c])),
            Coding::S32 | Coding::S24In32 => self.unpack(block, integer),
            Coding::F32 => self.unpack(block, f32::from_le_bytes),
            Coding::F64 => self.unpack(block, |bytes| f64::from_le_bytes(bytes) as f32),
        }
        // One byte more than whole frames is the padding of an odd size.
        self.faults.is_truncated |=
            self.data.limit() > 0 && self.bytes.len() % self.frame_bytes > 1;
        Ok(self.bytes.len() >= self.frame_bytes)
    }

    fn faults(&self) -> DecodeFaults {
        self.faults
    }
}

fn next_bytes<const COUNT: usize>(source: &mut impl Read) -> Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    source.read_exact(&mut bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => invalid("it ends before its samples begin"),
        _ => error.into(),
    })?;
    Ok(bytes)
}

/// The little-endian number of `WIDTH` bytes at `offset`.
fn field<const WIDTH: usize>(chunk: &[u8], offset: usize) -> Result<u64> {
    let bytes = chunk
        .get(offset..offset + WIDTH)
        .ok_or_else(|| invalid("a chunk of its header is too short"))?;
    Ok(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn invalid(problem: impl Into<String>) -> ReadError {
    ReadError::Invalid(problem.into())
}
