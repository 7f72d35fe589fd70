//! Decodes a file's packets in order: the part that its edit list plays, and any file that is joined
//! to its end.

use std::io::ErrorKind;
use std::ops::Range;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known as codecs;
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{
    FORMAT_ID_AIFF, FORMAT_ID_FLAC, FORMAT_ID_MP3, FORMAT_ID_OGG,
};
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::codec::Codec;
use super::decoder::{DecodeFaults, Decoder, check_shape};
use super::{BLOCK_FRAMES, Block, ReadError, mp4};
use crate::require_valid;

const FORMATS: &str = "WAV, W64, FLAC, AIFF, CAF, MP3, Ogg, Opus or MP4";

type Format = Box<dyn FormatReader>;

/// Finds the format of what comes next in `stream`.
pub fn probe(stream: MediaSourceStream<'static>) -> Result<Format, ReadError> {
    let probe = symphonia::default::get_probe();
    probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(
        |error| {
            ReadError::Unsupported(match is_early_end(&error) {
                true => format!("it is cut short, or is not {FORMATS}"),
                false => format!("it is not readable as {FORMATS} ({error})"),
            })
        },
    )
}

/// One recording. A file has several if they were joined end to end.
struct Stream {
    track: Track,
    params: AudioCodecParameters,
    codec: Codec,
    /// The stretches that are played, in decoded frames.
    edits: Vec<Range<u64>>,
    /// The frames that were decoded or lost.
    position: u64,
    /// Where the next packet should begin, by the file's own count.
    next_time: Option<i64>,
}

impl Stream {
    fn new(format: &Format, index: Option<&mp4::Index>) -> Result<Self, ReadError> {
        let no_audio = || ReadError::Unsupported("it holds no audio that Sough can decode".into());
        let track = format.default_track(TrackType::Audio).ok_or_else(no_audio)?.clone();
        let params = track.codec_params.as_ref().and_then(|params| params.audio());
        let mut params = params.ok_or_else(no_audio)?.clone();
        if let (Some(rate), Some(channels)) = (params.sample_rate, &params.channels) {
            // An MP4's own field for the rate is too small for 96 kHz, and then holds 0.
            check_shape(rate.max(index.is_some().into()), channels.count())?;
        }
        if index.is_some_and(|index| index.is_big_endian(track.id)) {
            params.codec = match params.codec {
                codecs::CODEC_ID_PCM_S24LE => codecs::CODEC_ID_PCM_S24BE,
                codecs::CODEC_ID_PCM_S32LE => codecs::CODEC_ID_PCM_S32BE,
                codecs::CODEC_ID_PCM_F32LE => codecs::CODEC_ID_PCM_F32BE,
                codecs::CODEC_ID_PCM_F64LE => codecs::CODEC_ID_PCM_F64BE,
                other => other,
            };
        }
        // Symphonia's own decoders drop their delay themselves.
        let delay = track.delay.filter(|_| params.codec == codecs::CODEC_ID_OPUS).unwrap_or(0);
        let edits = Vec::from([Range { start: delay.into(), end: u64::MAX }]);
        Ok(Self { codec: Codec::new(&params)?, track, params, edits, position: 0, next_time: None })
    }

    /// Whether an MP3 has come to the end that its header states. Symphonia would drop the rest.
    fn is_over(&self) -> bool {
        let end = self.track.num_frames.map(|it| it + u64::from(self.track.padding.unwrap_or(0)));
        self.next_time.zip(end).is_some_and(|(next, end)| next >= end as i64)
    }

    /// Appends what the edits keep of the next `decoded` frames to `block`. As in ffmpeg, the last
    /// edit ends with its packet, since its length is rounded.
    fn keep(&mut self, decoded: &Block, block: &mut Block) {
        let (first, frames) = (self.position, decoded[0].len() as u64);
        for (index, edit) in self.edits.iter().enumerate().filter(|(_, edit)| first < edit.end) {
            let end = if index + 1 == self.edits.len() { u64::MAX } else { edit.end };
            let [from, to] =
                [edit.start, end].map(|at| at.saturating_sub(first).min(frames) as usize);
            block.iter_mut().zip(decoded).for_each(|(all, new)| all.extend(&new[from..to]));
        }
        self.position += frames;
    }
}

pub struct Packets {
    /// It is gone at the end.
    format: Option<Format>,
    stream: Stream,
    /// The last packet's samples, unless they have been passed on.
    decoded: Block,
    rate: u32,
    faults: DecodeFaults,
}

impl Packets {
    /// `delay` is the encoder's, if a tag states it.
    pub fn new(
        format: Format,
        index: Option<&mp4::Index>,
        delay: Option<u64>,
    ) -> Result<Self, ReadError> {
        let (stream, format) = (Stream::new(&format, index)?, Some(format));
        let mut packets =
            Self { format, stream, decoded: Vec::new(), rate: 0, faults: Default::default() };
        packets.decode_packet()?;
        packets.rate = packets.shape().0;
        let stream = &mut packets.stream;
        match index.and_then(|index| index.edits(stream.track.id, packets.rate)) {
            Some(edits)
                if edits.is_sorted_by(|a, b| a.end <= b.start + u64::from(packets.rate) / 100) =>
            {
                stream.edits = edits
            }
            Some(_) => {
                return Err(ReadError::Unsupported("its edit list repeats or reorders it".into()));
            }
            None => stream.edits[0].start += delay.filter(|_| index.is_some()).unwrap_or(0),
        }
        Ok(packets)
    }

    pub fn params(&self) -> &AudioCodecParameters {
        &self.stream.params
    }

    /// The sample rate and the speakers.
    pub fn shape(&self) -> (u32, Channels) {
        match (self.stream.codec.shape(), &self.params().channels) {
            ((_, found), Some(stated)) if found.count() == 0 => {
                (self.params().sample_rate.unwrap_or(0), stated.clone())
            }
            (shape, _) => shape,
        }
    }

    /// The frames that the first recording promises.
    pub fn frames(&self) -> Option<u64> {
        let (all, edits) = (self.stream.track.num_frames?, self.stream.edits.iter());
        Some(edits.map(|edit| edit.end.min(all).saturating_sub(edit.start)).sum())
    }

    /// Fills `decoded` from the next packet that has samples. Returns false at the end.
    fn decode_packet(&mut self) -> Result<bool, ReadError> {
        while let Some(packet) = self.next_packet()? {
            if !self.stream.codec.decode(&packet, &mut self.decoded)? {
                self.skip(packet.dur.get());
            } else if self.decoded.first().is_some_and(|samples| !samples.is_empty()) {
                return Ok(true);
            }
        }
        self.decoded.clear();
        Ok(false)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, ReadError> {
        while let Some(format) = &mut self.format {
            let container = format.format_info().format;
            if container == FORMAT_ID_MP3 && self.stream.is_over() {
                self.format = self.format.take().and_then(|format| probe(format.into_inner()).ok());
                self.begin_next_stream()?;
                continue;
            }
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.stream.track.id => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(Error::ResetRequired) => {
                    self.begin_next_stream()?;
                    continue;
                }
                Err(error) if is_early_end(&error) => {
                    // An AIFF from a pipe always ends before its header says.
                    self.faults.is_truncated = container != FORMAT_ID_AIFF;
                    break;
                }
                Err(error) => return Err(failure(error)),
            };
            let (first, frames) = (packet.pts.get(), packet.block_dur().get());
            let expected = self.stream.next_time.replace(first.saturating_add_unsigned(frames));
            // These two number their frames, and Symphonia drops one with a wrong checksum.
            if [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&container) {
                let expected = expected.or((container == FORMAT_ID_FLAC).then_some(0));
                self.skip(expected.map_or(0, |next| first.saturating_sub(next)).max(0) as u64);
            }
            return Ok(Some(packet));
        }
        self.format = None;
        Ok(None)
    }

    fn begin_next_stream(&mut self) -> Result<(), ReadError> {
        if let Some(format) = &self.format {
            self.stream = Stream::new(format, None)?;
        }
        Ok(())
    }

    fn skip(&mut self, frames: u64) {
        self.faults.skipped_frames = self.faults.skipped_frames.saturating_add(frames);
        self.stream.position = self.stream.position.saturating_add(frames);
    }
}

impl Decoder for Packets {
    fn decode(&mut self, block: &mut Block) -> Result<bool, ReadError> {
        block.iter_mut().for_each(Vec::clear);
        // A packet may hold as little as one frame.
        while block[0].len() < BLOCK_FRAMES / 8 {
            let is_waiting = self.decoded.first().is_some_and(|samples| !samples.is_empty());
            if !is_waiting && !self.decode_packet()? {
                break;
            }
            let is_same = self.decoded.len() == block.len() && self.shape().0 == self.rate;
            require_valid!(is_same, "its sample rate or its number of channels changes");
            self.stream.keep(&self.decoded, block);
            self.decoded.iter_mut().for_each(Vec::clear);
        }
        Ok(!block[0].is_empty())
    }

    fn faults(&self) -> DecodeFaults {
        self.faults
    }
}

fn failure(error: Error) -> ReadError {
    match error {
        Error::IoError(error) => error.into(),
        Error::Unsupported(_) | Error::SeekError(_) => ReadError::Unsupported(error.to_string()),
        _ => ReadError::Invalid(format!("it is damaged ({error})")),
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}
