//! Decodes the samples of a WAV file that are A-law, µ-law or ADPCM.

use std::io::Read;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known as codecs;
use symphonia::core::packet::Packet;

use crate::codec::Codec;
use crate::decoder::{DecodeFaults, Decoder};
use crate::{BLOCK_FRAMES, Block, Info, ReadError};

const MS_ADPCM: u16 = 2;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;

pub struct Compressed<R> {
    data: R,
    codec: Codec,
    /// The size of what is decoded in one piece, and the frames in it.
    unit_bytes: u64,
    unit_frames: u64,
    faults: DecodeFaults,
}

impl<R> Compressed<R> {
    /// The format's `tag`, `bits` and `unit_bytes` are those of the `fmt` chunk.
    pub fn new(data: R, info: &Info, [tag, bits, unit_bytes]: [u16; 3]) -> Result<Self, ReadError> {
        let (channels, unit_bytes) = (u64::from(info.layout.channels), u64::from(unit_bytes));
        // A block of ADPCM opens with whole samples in a header, and goes on with two in each byte.
        let in_block = |header: u64, whole: u64| {
            (unit_bytes / channels).checked_sub(header).map(|rest| whole + 2 * rest)
        };
        let (id, unit_frames) = match (tag, bits) {
            (A_LAW, 8) => (codecs::CODEC_ID_PCM_ALAW, (unit_bytes == channels).then_some(1)),
            (MU_LAW, 8) => (codecs::CODEC_ID_PCM_MULAW, (unit_bytes == channels).then_some(1)),
            (MS_ADPCM, 4) => (codecs::CODEC_ID_ADPCM_MS, in_block(7, 2)),
            (IMA_ADPCM, 4) => {
                (codecs::CODEC_ID_ADPCM_IMA_WAV, in_block(4, 1).filter(|frames| frames % 8 == 1))
            }
            _ => (codecs::CODEC_ID_PCM_ALAW, None),
        };
        let unit_frames = unit_frames.ok_or_else(|| {
            ReadError::Unsupported(format!("its samples are compressed (WAV format {tag:#x})"))
        })?;
        let mut params = AudioCodecParameters::new();
        params.for_codec(id).with_sample_rate(info.rate).with_frames_per_block(unit_frames);
        params.with_channels(Channels::Discrete(info.layout.channels));
        params.with_max_frames_per_packet(BLOCK_FRAMES as u64 + unit_frames);
        let (codec, faults) = (Codec::new(&params)?, DecodeFaults::default());
        Ok(Self { data, codec, unit_bytes, unit_frames, faults })
    }

    pub fn frames_in(&self, bytes: u64) -> u64 {
        (bytes / self.unit_bytes).saturating_mul(self.unit_frames)
    }
}

impl<R: Read + Send> Decoder for Compressed<R> {
    fn decode(&mut self, block: &mut Block) -> Result<bool, ReadError> {
        loop {
            let units = (BLOCK_FRAMES as u64).div_ceil(self.unit_frames);
            let mut bytes = Vec::new();
            self.data.by_ref().take(units * self.unit_bytes).read_to_end(&mut bytes)?;
            let frames = self.frames_in(bytes.len() as u64);
            let packet = Packet::new(0, 0.into(), frames.into(), bytes);
            if frames == 0 || self.codec.decode(&packet, block)? {
                return Ok(frames > 0);
            }
            self.faults.skipped_frames += frames;
        }
    }

    fn faults(&self) -> DecodeFaults {
        self.faults
    }
}
