//! Decodes every format but WAV, through Symphonia.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};

use symphonia::core::audio::{AudioSpec, Channels};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{
    FORMAT_ID_AIFF, FORMAT_ID_CAF, FORMAT_ID_FLAC, FORMAT_ID_OGG,
};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::decoder::{DecodeFaults, Decoder, Opened, check_shape, require_valid};
use super::{Block, Info, Layout, ReadError, tags};

const FORMATS: &str = "WAV, RF64, FLAC, AIFF, CAF, MP3, Ogg Vorbis or M4A";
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

pub fn open_file(file: File) -> Result<Opened, ReadError> {
    open(Box::new(file), false)
}

/// Opens a stream of which `head` has already been read.
pub fn open_stream(
    mut head: Vec<u8>,
    rest: impl Read + Send + Sync + 'static,
) -> Result<Opened, ReadError> {
    let is_open_ended = open_aiff_length(&mut head);
    let stream = WithoutId3v1 { source: Cursor::new(head).chain(rest), ahead: Vec::new() };
    open(Box::new(ReadOnlySource::new(stream)), is_open_ended)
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

fn open(source: Box<dyn MediaSource>, is_open_ended: bool) -> Result<Opened, ReadError> {
    let unreadable = |error| {
        ReadError::Unsupported(match is_early_end(&error) {
            true => format!("it is cut short, or is not {FORMATS}"),
            false => format!("it is not readable as {FORMATS} ({error})"),
        })
    };
    let stream = MediaSourceStream::new(source, Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(unreadable)?;
    let no_audio = || ReadError::Invalid("it holds no audio".into());
    let track = format.default_track(TrackType::Audio).ok_or_else(no_audio)?.clone();
    let params = track.codec_params.as_ref().and_then(|params| params.audio());
    let params = params.ok_or_else(no_audio)?;
    if let (Some(rate), Some(channels)) = (params.sample_rate, &params.channels) {
        check_shape(rate, channels.count())?;
    }
    let codecs = symphonia::default::get_codecs();
    let decoder = codecs.make_audio_decoder(params, &Default::default()).map_err(unreadable)?;

    // An M4A file states its true channels only to the decoder, and an MP3 only to the reader.
    let spec = match (decoder.last_decoded().spec(), &params.channels) {
        (spec, Some(channels)) if spec.channels().count() == 0 => {
            AudioSpec::new(params.sample_rate.unwrap_or(0), channels.clone())
        }
        (spec, _) => spec.clone(),
    };
    let channels = spec.channels().count();
    check_shape(spec.rate(), channels)?;
    let mask = tagged_mask(&mut *format).unwrap_or_else(|| declared_mask(spec.channels()));
    // ffmpeg rounds the length of a compressed CAF up to whole packets.
    let is_rounded = format.format_info().format == FORMAT_ID_CAF && params.extra_data.is_some();
    let info = Info {
        rate: spec.rate(),
        layout: Layout::declared(channels as u16, mask),
        frames: track.num_frames.filter(|_| !is_open_ended && !is_rounded),
        // AIFF and CAF also hold floats, of 32 or 64 bits.
        integer_bits: params.bits_per_sample.filter(|&bits| bits < 32),
        recipe: tag(&mut *format, tags::RECIPE).and_then(|json| serde_json::from_str(&json).ok()),
    };
    let (track, faults) = (track.id, DecodeFaults::default());
    Ok((info, Box::new(Packets { format, decoder, track, spec, next_frame: None, faults })))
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

struct Packets {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    spec: AudioSpec,
    /// Where the next packet should begin.
    next_frame: Option<i64>,
    faults: DecodeFaults,
}

impl Decoder for Packets {
    fn decode(&mut self, block: &mut Block) -> Result<bool, ReadError> {
        let container = self.format.format_info().format;
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(false),
                Err(error) if is_early_end(&error) => {
                    // An AIFF from a pipe always ends before its header says.
                    self.faults.is_truncated = container != FORMAT_ID_AIFF;
                    return Ok(false);
                }
                Err(error) => return Err(failure(error)),
            };
            // These two number their frames, and Symphonia drops one with a wrong checksum.
            if [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&container) {
                let (first, start) = (packet.pts.get(), (container == FORMAT_ID_FLAC).then_some(0));
                let gap = self.next_frame.or(start).map_or(0, |next| first.saturating_sub(next));
                self.skip(gap.max(0) as u64);
                let frames = [packet.trim_start, packet.dur, packet.trim_end].map(|n| n.get());
                self.next_frame = Some(first.saturating_add_unsigned(frames.iter().sum()));
            }
            match self.decoder.decode(&packet) {
                Ok(audio) if audio.frames() == 0 => {}
                Ok(audio) => {
                    let is_same = audio.num_planes() == block.len()
                        && audio.spec().rate() == self.spec.rate();
                    require_valid!(is_same, "its sample rate or its number of channels changes");
                    audio.copy_to_vecs_planar(block);
                    return Ok(true);
                }
                Err(Error::DecodeError(_) | Error::IoError(_)) => self.skip(packet.dur.get()),
                Err(error) => return Err(failure(error)),
            }
        }
    }

    fn faults(&self) -> DecodeFaults {
        self.faults
    }
}

impl Packets {
    fn skip(&mut self, frames: u64) {
        self.faults.skipped_frames = self.faults.skipped_frames.saturating_add(frames);
    }
}

fn failure(error: Error) -> ReadError {
    match error {
        Error::IoError(error) => error.into(),
        Error::ResetRequired => ReadError::Unsupported("a second recording follows there".into()),
        Error::Unsupported(_) | Error::SeekError(_) => ReadError::Unsupported(error.to_string()),
        _ => ReadError::Invalid(format!("it is damaged ({error})")),
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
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
