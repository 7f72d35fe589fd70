//! Walks the chunks of a WAV, RF64 or Wave64 file, and keeps those that Sough reads.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use super::header::{NO_SIZE, RECIPE_LIST};
use crate::{ReadError, Recipe, TakeChunks};

type Result<T> = std::result::Result<T, ReadError>;

/// The most chunks on either side of the samples.
const MAX_CHUNKS: usize = 1000;
/// Sizes that SoX and arecord put in the header of a stream whose length they do not know.
const STREAMING_SIZES: std::ops::RangeInclusive<u64> = 0x7fff_e000..=0x8000_0000;

/// Whether a file that begins with `head` is one of these.
pub fn begins(head: &[u8]) -> bool {
    matches!(head.first_chunk(), Some(b"RIFF" | b"RF64" | b"BW64" | b"riff"))
}

#[derive(Default)]
pub struct Chunks {
    /// The body of `fmt`.
    pub format: Vec<u8>,
    /// The size of the samples, unless the header leaves it open.
    pub data_bytes: Option<u64>,
    pub recipe: Option<Recipe>,
    pub take: TakeChunks,
    /// Wave64 has names of 16 bytes, which begin as WAV's do, and sizes of 8 that count the name too.
    is_wave64: bool,
    /// The sizes of the file and of its samples in `ds64`.
    long_sizes: Option<[u64; 2]>,
    position: u64,
}

impl Chunks {
    /// Reads up to the first sample.
    pub fn before_samples(source: &mut impl Read) -> Result<Self> {
        let head = read_exactly(source, 12)?;
        let mut chunks =
            Self { is_wave64: head.starts_with(b"riff"), position: 12, ..Self::default() };
        if chunks.is_wave64 {
            chunks.position += read_exactly(source, 28)?.len() as u64;
        } else if &head[8..] != b"WAVE" {
            return Err(ReadError::Unsupported("it is a RIFF file, but not WAV".into()));
        }
        for _ in 0..=MAX_CHUNKS {
            let Some(size) = chunks.next(source)? else { continue };
            if chunks.format.is_empty() {
                return Err(invalid("its samples come before any `fmt` chunk"));
            }
            let file_bytes = chunks.long_sizes.map_or(field::<4>(&head, 4)?, |sizes| sizes[0]);
            let is_open = size == u64::from(NO_SIZE) && !chunks.is_wave64;
            let size = if is_open { chunks.long_sizes.map(|sizes| sizes[1]) } else { Some(size) };
            // An empty `data` chunk is only believed if the file's size reaches beyond it.
            let is_closed = file_bytes + 8 > chunks.position && file_bytes != u64::from(NO_SIZE);
            chunks.data_bytes = size
                .filter(|&size| size > 0 || is_closed && !chunks.is_wave64)
                .filter(|size| !STREAMING_SIZES.contains(size) && *size < 1 << 62);
            return Ok(chunks);
        }
        Err(invalid(format!("it has more than {MAX_CHUNKS} chunks before its samples")))
    }

    /// Adds those that follow the samples in the same `file`, as far as they can be read.
    pub fn add_after_samples(&mut self, mut file: impl Read + Seek) {
        let end = self.data_bytes.map(|bytes| SeekFrom::Start(self.position + self.padded(bytes)));
        if end.is_some_and(|end| file.seek(end).is_ok()) {
            (0..MAX_CHUNKS).find(|_| !matches!(self.next(&mut file), Ok(None)));
        }
    }

    /// Reads a chunk. If it holds the samples, this stops before them and returns their size.
    fn next(&mut self, source: &mut impl Read) -> Result<Option<u64>> {
        let head = read_exactly(source, if self.is_wave64 { 24 } else { 8 })?;
        let size = match self.is_wave64 {
            true => field::<8>(&head, 16)?.saturating_sub(24).min(1 << 62),
            false => field::<4>(&head, 4)?,
        };
        self.position = self.position.saturating_add(head.len() as u64);
        let id = &head[..4];
        if id == b"data" {
            return Ok(Some(size));
        }
        let (mut chunk, mut body) = (source.take(self.padded(size)), Vec::new());
        if matches!(id, b"fmt " | b"ds64" | b"LIST" | b"bext" | b"iXML") {
            chunk.by_ref().take(size).read_to_end(&mut body)?;
        }
        self.position += body.len() as u64 + io::copy(&mut chunk, &mut io::sink())?;
        match id {
            b"fmt " if self.format.is_empty() => self.format = body,
            b"ds64" => {
                self.long_sizes = Some([field::<8>(&body, 0)?.min(1 << 62), field::<8>(&body, 8)?])
            }
            b"bext" => self.take.set_bext(body),
            b"iXML" => self.take.ixml = Some(body),
            b"LIST" if body.starts_with(RECIPE_LIST) => {
                self.recipe = body.get(12..).and_then(|json| serde_json::from_slice(json).ok());
            }
            _ => {}
        }
        Ok(None)
    }

    fn padded(&self, size: u64) -> u64 {
        size.next_multiple_of(if self.is_wave64 { 8 } else { 2 })
    }
}

fn read_exactly(source: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    source.read_exact(&mut bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => invalid("it ends before its samples begin"),
        _ => error.into(),
    })?;
    Ok(bytes)
}

/// The little-endian number of `WIDTH` bytes at `offset`.
pub fn field<const WIDTH: usize>(chunk: &[u8], offset: usize) -> Result<u64> {
    let bytes = chunk
        .get(offset..offset + WIDTH)
        .ok_or_else(|| invalid("a chunk of its header is too short"))?;
    Ok(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

pub fn invalid(problem: impl Into<String>) -> ReadError {
    ReadError::Invalid(problem.into())
}
