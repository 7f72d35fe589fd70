//! Opens every format but WAV, through Symphonia.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use symphonia::core::audio::Channels;
use symphonia::core::formats::well_known::FORMAT_ID_CAF;
use symphonia::core::formats::{Attachment, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::decoder::{Opened, check_shape};
use super::packets::{Packets, probe};
use super::{Info, Layout, ReadError, mp4, tags};

/// SoX gives an AIFF that it writes to a pipe this many bytes of samples, less a part of a frame.
const SOX_STREAMING_BYTES: u32 = 0x7f00_0000;
const ID3V1_BYTES: usize = 128;

/// Whether a file of `length` bytes that begins with `head` may keep part of its header behind its
/// samples. The others are read as streams, in which an MP3's length is never a guess.
pub fn needs_seeking(head: &[u8], length: u64) -> bool {
    match head {
        [b'F', b'O', b'R', b'M', a, b, c, d, ..] => {
            (1..=length.saturating_sub(8)).contains(&u32::from_be_bytes([*a, *b, *c, *d]).into())
        }
        _ => matches!(head.first_chunk(), Some(b"caff" | b"OggS")) || is_mp4(head),
    }
}

fn is_mp4(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"ftyp")
}

/// Opens a file that begins with `head`.
pub fn open_file(head: &[u8], mut file: File) -> Result<Opened, ReadError> {
    let index = is_mp4(head).then(|| mp4::Index::read(&mut file)).transpose()?;
    open(Box::new(file), index, false)
}

/// Opens a stream of which `head` has already been read.
pub fn open_stream(
    mut head: Vec<u8>,
    rest: impl Read + Send + Sync + 'static,
) -> Result<Opened, ReadError> {
    // Its index may come last, so it waits in a file.
    if is_mp4(&head) || head.starts_with(b"caff") {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut head.chain(rest), &mut file)?;
        file.rewind()?;
        return open_file(&head, file);
    }
    let is_open_ended = open_aiff_length(&mut head);
    let stream = WithoutId3v1 { source: Cursor::new(head).chain(rest), ahead: Vec::new() };
    open(Box::new(ReadOnlySource::new(stream)), None, is_open_ended)
}

/// Whether `head` is that of an AIFF written to a pipe, which cannot know its length. The zeros that
/// ffmpeg leaves there become the largest sizes, so that Symphonia reads on to the end.
fn open_aiff_length(head: &mut [u8]) -> bool {
    let size_at = head.windows(8).position(|bytes| bytes.starts_with(b"SSND")).map(|at| at + 4);
    let Some(at) = size_at.filter(|_| head.starts_with(b"FORM")) else { return false };
    let size = u32::from_be_bytes(std::array::from_fn(|byte| head[at + byte]));
    if size == 0 || size.abs_diff(SOX_STREAMING_BYTES) < 1024 {
        head[4..8].copy_from_slice(&(u32::MAX - 1).to_be_bytes());
        head[at..at + 4].copy_from_slice(&(u32::MAX - 1023).to_be_bytes());
        return true;
    }
    false
}

fn open(
    source: Box<dyn MediaSource>,
    index: Option<mp4::Index>,
    is_open_ended: bool,
) -> Result<Opened, ReadError> {
    let mut format = probe(MediaSourceStream::new(source, Default::default()))?;
    let (tagged_mask, recipe) = (tagged_mask(&mut *format), recipe(&mut *format));
    let tracks =
        format.tracks().iter().filter(|it| it.track_type() == Some(TrackType::Audio)).count();
    let is_caf = format.format_info().format == FORMAT_ID_CAF;
    // iTunes states its encoder's delay in this tag, and writes no edit list.
    let delay = tag(&mut *format, "com.apple.iTunes:iTunSMPB")
        .and_then(|text| u64::from_str_radix(text.split_whitespace().nth(1)?, 16).ok());
    let packets = Packets::new(format, index.as_ref(), delay)?;
    let ((rate, speakers), params) = (packets.shape(), packets.params());
    check_shape(rate, speakers.count())?;
    // ffmpeg rounds the length of a compressed CAF up to whole packets.
    let is_rounded = is_caf && params.extra_data.is_some();
    let mask = tagged_mask.unwrap_or_else(|| declared_mask(&speakers));
    let info = Info {
        frames: packets.frames().filter(|_| !is_open_ended && !is_rounded),
        // AIFF and CAF also hold floats, of 32 or 64 bits.
        integer_bits: params.bits_per_sample.filter(|&bits| bits < 32),
        recipe: recipe.and_then(|json| serde_json::from_slice(&json).ok()),
        tracks,
        ..Info::new(rate, Layout::declared(speakers.count() as u16, mask))
    };
    Ok((info, Box::new(packets)))
}

fn recipe(format: &mut dyn FormatReader) -> Option<Vec<u8>> {
    let parts = format.attachments().iter().filter_map(|attachment| match attachment {
        Attachment::VendorData(block) if block.ident == tags::RECIPE_BLOCK => Some(&block.data[..]),
        _ => None,
    });
    let long = Some(parts.collect::<Vec<_>>().concat()).filter(|json| !json.is_empty());
    long.or_else(|| tag(format, tags::RECIPE).map(String::into_bytes))
}

fn tag(format: &mut dyn FormatReader, name: &str) -> Option<String> {
    let mut metadata = format.metadata();
    let mut tags = metadata.skip_to_latest()?.media.tags.iter().map(|tag| &tag.raw);
    Some(tags.find(|tag| tag.key.eq_ignore_ascii_case(name))?.value.to_string())
}

fn tagged_mask(format: &mut dyn FormatReader) -> Option<u32> {
    let text = tag(format, tags::CHANNEL_MASK)?;
    u32::from_str_radix(text.to_lowercase().strip_prefix("0x")?, 16).ok()
}

/// The WAV channel mask, or 0 where the file declares none. Symphonia then takes the lowest bits,
/// which would make the fourth channel of a quad file an LFE.
fn declared_mask(channels: &Channels) -> u32 {
    let Channels::Positioned(speakers) = channels else { return 0 };
    u32::try_from(speakers.bits()).ok().filter(|mask| mask & mask.wrapping_add(1) != 0).unwrap_or(0)
}

/// Drops an ID3v1 tag from the end of a stream. Symphonia would take it for part of the last FLAC
/// frame, and lose that frame.
struct WithoutId3v1<R> {
    source: R,
    /// What has been read but not passed on. Until the end, that is more than a tag.
    ahead: Vec<u8>,
}

impl<R: Read> Read for WithoutId3v1<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = bytes.len() + ID3V1_BYTES;
        let missing = wanted.saturating_sub(self.ahead.len());
        self.source.by_ref().take(missing as u64).read_to_end(&mut self.ahead)?;
        let tag = self.ahead.last_chunk::<ID3V1_BYTES>().filter(|tag| tag.starts_with(b"TAG"));
        let count = bytes.len().min(self.ahead.len() - tag.map_or(0, |tag| tag.len()));
        bytes[..count].copy_from_slice(&self.ahead[..count]);
        self.ahead.drain(..count);
        Ok(count)
    }
}
