//! Turns a file's packets into samples, with Symphonia's decoders or with those for Opus and Vorbis.
//!
//! Symphonia 0.6 undoes the coupling of Vorbis's channels in the wrong order, which garbles 5.1.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use opus_pure::{ChannelLayout, MAX_PACKET_SAMPLES, OpusMSDecoder};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

use super::layout::VORBIS_ORDERS;
use super::{Block, ReadError, he_aac};

const OPUS_RATE: u32 = 48_000;
/// An AAC file is HE-AAC if all but a few of so many frames at its beginning seem to be.
const WATCHED_FRAMES: u32 = 24;
const TELLING_FRAMES: u32 = 12;

pub enum Codec {
    Symphonia { decoder: Box<dyn AudioDecoder>, frames: u32, frames_with_sbr: u32 },
    Opus { decoder: Box<OpusMSDecoder>, interleaved: Vec<f32> },
    Vorbis { headers: Box<(IdentHeader, SetupHeader)>, overlap: PreviousWindowRight },
}

impl Codec {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, ReadError> {
        let config = params.extra_data.as_deref().unwrap_or_default();
        if params.codec == CODEC_ID_OPUS {
            let unknown = || ReadError::Unsupported("its Opus has an unusual layout".into());
            return opus(config).ok_or_else(unknown);
        } else if params.codec == CODEC_ID_VORBIS {
            return vorbis(config).ok_or(ReadError::Invalid("its Vorbis header is damaged".into()));
        } else if params.codec == CODEC_ID_AAC && he_aac::is_announced(config) {
            return Err(refusal_of_he_aac());
        }
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(params, &Default::default());
        let decoder = decoder.map_err(|error| {
            ReadError::Unsupported(format!("Sough has no decoder for its audio ({error})"))
        })?;
        Ok(Self::Symphonia { decoder, frames: 0, frames_with_sbr: 0 })
    }

    /// The sample rate and the speakers of the last packet. Some files state them nowhere else.
    pub fn shape(&self) -> (u32, Channels) {
        match self {
            Self::Symphonia { decoder, .. } => {
                let spec = decoder.last_decoded().spec().clone();
                (spec.rate(), spec.channels().clone())
            }
            Self::Opus { decoder, .. } => {
                (OPUS_RATE, Channels::Discrete(decoder.channels() as u16))
            }
            Self::Vorbis { headers, .. } => {
                (headers.0.audio_sample_rate, Channels::Discrete(headers.0.audio_channels.into()))
            }
        }
    }

    /// Replaces `block` with the samples of a packet. Returns false if that is damaged.
    pub fn decode(&mut self, packet: &Packet, block: &mut Block) -> Result<bool, ReadError> {
        match self {
            Self::Symphonia { decoder, frames, frames_with_sbr } => {
                if decoder.codec_params().codec == CODEC_ID_AAC && *frames < WATCHED_FRAMES {
                    *frames += 1;
                    *frames_with_sbr += u32::from(he_aac::seems_to_be_in(&packet.data));
                    if *frames_with_sbr == TELLING_FRAMES {
                        return Err(refusal_of_he_aac());
                    }
                }
                match decoder.decode(packet) {
                    Ok(audio) => audio.copy_to_vecs_planar(block),
                    Err(Error::DecodeError(_) | Error::IoError(_)) => return Ok(false),
                    Err(error) => return Err(ReadError::Unsupported(error.to_string())),
                }
            }
            Self::Opus { decoder, interleaved } => {
                let Ok(frames) = decoder.decode(&packet.data, MAX_PACKET_SAMPLES, interleaved)
                else {
                    return Ok(false);
                };
                let channels = decoder.channels();
                let kept = frames.saturating_sub(packet.trim_end.get() as usize);
                block.resize(channels, Vec::new());
                for (place, &channel) in VORBIS_ORDERS[channels - 1].iter().enumerate() {
                    block[channel].clear();
                    block[channel].extend(interleaved[place..].iter().step_by(channels).take(kept));
                }
            }
            Self::Vorbis { headers, overlap } => {
                let decoded =
                    read_audio_packet_generic(&headers.0, &headers.1, &packet.data, overlap);
                let Ok::<Block, _>(decoded) = decoded else { return Ok(false) };
                let order = VORBIS_ORDERS.get(decoded.len() - 1);
                block.resize(decoded.len(), Vec::new());
                for (place, mut samples) in decoded.into_iter().enumerate() {
                    samples.truncate(samples.len().saturating_sub(packet.trim_end.get() as usize));
                    samples.drain(..samples.len().min(packet.trim_start.get() as usize));
                    block[order.map_or(place, |order| order[place])] = samples;
                }
            }
        }
        Ok(true)
    }
}

fn refusal_of_he_aac() -> ReadError {
    ReadError::Unsupported("it is HE-AAC, which Sough has no decoder for".into())
}

/// `head` is the identification header of RFC 7845, 5.1. In MP4 it has version 0, and is big-endian.
fn opus(head: &[u8]) -> Option<Codec> {
    let &[version, channels, _, _, _, _, _, _, low, high, family, ref table @ ..] =
        head.get(8..)?
    else {
        return None;
    };
    let layout = ChannelLayout::surround(channels.into(), family).ok()?;
    if family > 1 || family == 1 && *table.get(2..)? != layout.mapping {
        return None;
    }
    let mut decoder = OpusMSDecoder::new(OPUS_RATE as i32, channels.into(), family).ok()?;
    let gain = i16::from_le_bytes(if version == 0 { [high, low] } else { [low, high] });
    decoder.streams_mut().iter_mut().for_each(|stream| stream.gain_q8 = gain.into());
    let interleaved = vec![0.0; MAX_PACKET_SAMPLES * usize::from(channels)];
    Some(Codec::Opus { decoder: Box::new(decoder), interleaved })
}

/// `headers` are the identification header and the setup header, one after the other.
fn vorbis(headers: &[u8]) -> Option<Codec> {
    let (ident, setup) = headers.split_at_checked(30)?;
    let ident = read_header_ident(ident).ok()?;
    let sizes = (ident.blocksize_0, ident.blocksize_1);
    let setup = read_header_setup(setup, ident.audio_channels, sizes).ok()?;
    Some(Codec::Vorbis { headers: Box::new((ident, setup)), overlap: PreviousWindowRight::new() })
}
