//! Everything in a WAV file that comes before the samples.
//!
//! Past 4 GiB the file is RF64 (EBU Tech 3306), which keeps its sizes in a `ds64` chunk.

use crate::{Format, Recipe, Spec};

pub const PCM: u16 = 1;
pub const FLOAT: u16 = 3;
pub const EXTENSIBLE: u16 = 0xfffe;
/// Stands for a size that is unknown, or that is kept in `ds64`.
pub const NO_SIZE: u32 = u32::MAX;
/// Opens the `LIST` chunk that holds the recipe: its type, and the name of its one part. Readers
/// pass over any list in silence, while some warn of a chunk that they do not know.
pub const RECIPE_LIST: &[u8; 8] = b"soghjson";

/// What follows the format's number in the GUID of an extensible header.
const GUID_TAIL: [u8; 14] = [0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];
const DS64_BYTES: usize = 28;

/// A WAV chunk as it is stored, with its name, size and padding.
#[derive(Clone, Debug)]
pub struct Chunk(Vec<u8>);

impl Chunk {
    /// A chunk with this name and content.
    pub fn new(id: [u8; 4], body: &[u8]) -> Self {
        let size = (body.len() as u32).to_le_bytes();
        Self([&id, &size, body, &[0][..body.len() % 2]].concat())
    }

    /// A `smpl` chunk that loops the whole file, if its 32-bit fields can say so.
    pub fn whole_loop(rate: u32, frames: u64) -> Option<Self> {
        const MIDDLE_C: u32 = 60;
        let last = u32::try_from(frames.checked_sub(1)?).ok()?;
        // Maker, product, nanoseconds a frame, key, detuning, two of time code, loops, extra bytes.
        let sampler = [0, 0, 1_000_000_000 / rate, MIDDLE_C, 0, 0, 0, 1, 0];
        // Name, direction (forward), first frame, last frame, fraction, repeats (endless).
        let region = [0, 0, 0, last, 0, 0];
        let body: Vec<u8> = sampler.into_iter().chain(region).flat_map(u32::to_le_bytes).collect();
        Some(Self::new(*b"smpl", &body))
    }

    /// The recipe for Sough to read, and its command line for other programs to show.
    pub(super) fn recipe(recipe: &Recipe) -> [Self; 2] {
        let text = |id, text: String| Self::new(id, format!("{text}\0").as_bytes()).0;
        let software = text(*b"ISFT", Recipe::software());
        let comment = text(*b"ICMT", recipe.command_line());
        let mut json = recipe.to_json().into_bytes();
        // Not every reader expects padding, so a space makes the size even.
        json.resize(json.len().next_multiple_of(2), b' ');
        let list = [b"INFO", &software[..], &comment].concat();
        let own = [&RECIPE_LIST[..], &(json.len() as u32).to_le_bytes(), &json].concat();
        [list, own].map(|body| Self::new(*b"LIST", &body))
    }
}

/// The header for `spec`. With `room_to_grow` it has the same length whatever `spec.frames` is, so
/// that it can be written again once the length is known.
pub fn header(spec: &Spec, extra: &[Chunk], room_to_grow: bool) -> Vec<u8> {
    let short = |size: Option<u64>| size.and_then(|size| size.try_into().ok()).unwrap_or(NO_SIZE);
    let mut chunks = format_chunk(spec).0;
    if spec.format == Format::F32 {
        chunks.extend(Chunk::new(*b"fact", &short(spec.frames).to_le_bytes()).0);
    }
    chunks.extend(extra.iter().flat_map(|chunk| &chunk.0));

    let room = Chunk::new(*b"JUNK", &[0; DS64_BYTES]).0;
    let data_bytes = spec.frames.map(|frames| frames * u64::from(spec.frame_bytes()));
    // The RIFF size counts `WAVE`, the chunks, and the data with its name, size and padding.
    let riff_bytes = |first: &[u8]| {
        data_bytes
            .map(|data| (4 + first.len() + chunks.len() + 8) as u64 + data.next_multiple_of(2))
    };
    let first = if room_to_grow { room.clone() } else { Vec::new() };
    let (magic, riff_size, first, data_size) = match riff_bytes(&first) {
        Some(size) if size >= NO_SIZE.into() => {
            let sizes = [riff_bytes(&room), data_bytes, spec.frames].into_iter().flatten();
            let body: Vec<u8> = sizes.flat_map(u64::to_le_bytes).chain([0; 4]).collect();
            (b"RF64", NO_SIZE, Chunk::new(*b"ds64", &body).0, NO_SIZE)
        }
        size => (b"RIFF", short(size), first, short(data_bytes)),
    };
    let (riff_size, data_size) = (riff_size.to_le_bytes(), data_size.to_le_bytes());
    [magic, &riff_size, b"WAVE", &first[..], &chunks, b"data", &data_size].concat()
}

fn format_chunk(spec: &Spec) -> Chunk {
    let coding = if spec.format == Format::F32 { FLOAT } else { PCM };
    let bits = (8 * spec.format.bytes()).to_le_bytes();
    // Game engines and simple readers know only the plain header, which has no channel mask.
    let is_plain = spec.layout.channels <= 2;
    let mut body = Vec::new();
    body.extend(if is_plain { coding } else { EXTENSIBLE }.to_le_bytes());
    body.extend(spec.layout.channels.to_le_bytes());
    body.extend(spec.rate.to_le_bytes());
    body.extend((spec.rate * u32::from(spec.frame_bytes())).to_le_bytes());
    body.extend(spec.frame_bytes().to_le_bytes());
    body.extend(bits);
    if !is_plain || coding == FLOAT {
        let mask = spec.layout.mask.to_le_bytes();
        let extension = [&bits[..], &mask, &coding.to_le_bytes(), &GUID_TAIL].concat();
        let extension = if is_plain { &[] } else { &extension[..] };
        body.extend((extension.len() as u16).to_le_bytes());
        body.extend(extension);
    }
    Chunk::new(*b"fmt ", &body)
}
