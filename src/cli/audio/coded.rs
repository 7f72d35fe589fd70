//! Decodes FLAC and AIFF through Symphonia.

use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow, ensure};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::reader::{CONVERT, Decoder, FORMATS, Info, check_shape};
use super::{Block, Layout};

pub struct Coded {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
}

impl Coded {
    pub fn open(source: Box<dyn MediaSource>) -> Result<(Info, Box<dyn Decoder>)> {
        let unreadable = |error| match is_early_end(&error) {
            true => anyhow!("it is cut short, or is not {FORMATS}; {CONVERT}"),
            false => anyhow!("it is not readable as {FORMATS} ({error}); {CONVERT}"),
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Default::default(), stream, Default::default(), Default::default())
            .map_err(unreadable)?;
        let track = format.default_track(TrackType::Audio).context("it holds no audio")?;
        let params = track.codec_params.as_ref().and_then(|params| params.audio());
        let params = params.context("it holds no audio")?;

        let rate = params.sample_rate.unwrap_or(0);
        let channels = params.channels.as_ref().map_or(0, Channels::count);
        check_shape(rate, channels)?;
        let info = Info {
            rate,
            layout: Layout::usual(channels as u16),
            frames: track.num_frames,
            // AIFF also holds floats, of 32 or 64 bits.
            integer_bits: params.bits_per_sample.filter(|&bits| bits < 32),
            settings: None,
        };
        let codecs = symphonia::default::get_codecs();
        let decoder = codecs.make_audio_decoder(params, &Default::default()).map_err(unreadable)?;
        Ok((info, Box::new(Self { format, decoder })))
    }
}

impl Decoder for Coded {
    fn decode(&mut self, block: &mut Block) -> Result<bool> {
        let packet = match self.format.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => return Ok(false),
            Err(error) if is_early_end(&error) => {
                return Ok(false);
            }
            Err(error) => return Err(error.into()),
        };
        let audio = self.decoder.decode(&packet)?;
        ensure!(audio.num_planes() == block.len(), "its number of channels changes");
        audio.copy_to_vecs_planar(block);
        Ok(true)
    }
}

fn is_early_end(error: &Error) -> bool {
    matches!(error, Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}
