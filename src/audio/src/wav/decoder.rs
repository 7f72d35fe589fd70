//! Decodes WAV, RF64 and Wave64 front to back, so that a pipe serves as well as a file.

use std::fs::File;
use std::io::{self, BufReader, Read};

use super::chunks::{Chunks, field, invalid};
use super::compressed::Compressed;
use super::header::{EXTENSIBLE, FLOAT, PCM};
use crate::decoder::{DecodeFaults, Decoder, Opened, check_shape};
use crate::{BLOCK_FRAMES, Block, Info, Layout, ReadError};

type Result<T> = std::result::Result<T, ReadError>;
type Source = BufReader<Box<dyn Read + Send>>;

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

/// Reads the header, up to the first sample. If the `same_file` is given, the chunks after the
/// samples are read from that.
pub fn open(source: Box<dyn Read + Send>, same_file: Option<File>) -> Result<Opened> {
    let mut source = BufReader::new(source);
    let mut chunks = Chunks::before_samples(&mut source)?;
    same_file.into_iter().for_each(|file| chunks.add_after_samples(file));
    let Chunks { format, data_bytes, recipe, take, .. } = chunks;
    let word = |offset| field::<2>(&format, offset).map(|value| value as u16);
    let (channels, rate) = (word(2)?, field::<4>(&format, 4)? as u32);
    let (frame_bytes, bits) = (word(12)?, word(14)?);
    check_shape(rate, channels.into())?;
    let (tag, valid_bits, mask) = match word(0)? {
        EXTENSIBLE => (word(24)?, word(18)?, field::<4>(&format, 20)? as u32),
        tag => (tag, bits, 0),
    };
    // Some writers leave the count of valid bits at 0.
    let valid_bits = if valid_bits == 0 { bits } else { valid_bits };
    let info = Info { recipe, take, ..Info::new(rate, Layout::declared(channels, mask)) };
    let data = source.take(data_bytes.unwrap_or(u64::MAX));
    if tag != PCM && tag != FLOAT {
        let decoder = Compressed::new(data, &info, [tag, bits, frame_bytes])?;
        let frames = data_bytes.map(|bytes| decoder.frames_in(bytes));
        return Ok((Info { frames, integer_bits: Some(16), ..info }, Box::new(decoder)));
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
    let frames = data_bytes.map(|bytes| bytes / u64::from(frame_bytes));
    let integer_bits = (tag == PCM).then_some(valid_bits.into());
    let (frame_bytes, bytes, faults) = (frame_bytes.into(), Vec::new(), DecodeFaults::default());
    let decoder = Wav { data, coding, frame_bytes, bytes, faults };
    Ok((Info { frames, integer_bits, ..info }, Box::new(decoder)))
}

impl Wav {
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
