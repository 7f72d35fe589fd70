//! The kinds of file that are written, and the options that only some of them take.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::paths;

use super::{Broadcast, Format, Spec};
use crate::Result;
use crate::require;

/// FLAC holds no more, and Vorbis gives no more an order.
const MAX_COMPRESSED_CHANNELS: u16 = 8;
const MAX_VORBIS_RATE: u32 = 192_000;
/// No speakers, and the one set that Vorbis has for each count from 3 on, with a back or a side pair.
const VORBIS_MASKS: [u32; 10] = [0, 0x7, 0x33, 0x603, 0x37, 0x607, 0x3f, 0x60f, 0x70f, 0x63f];

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// WAV, or RF64 past 4 GiB.
    Wav,
    /// FLAC.
    Flac,
    /// Ogg Vorbis.
    Ogg,
}

impl Container {
    /// The kind that a file's name asks for: WAV, unless it ends in `.flac`, `.ogg` or `.oga`.
    pub fn of(path: &Path) -> Self {
        match paths::extension(path).as_str() {
            "flac" => Self::Flac,
            "ogg" | "oga" => Self::Ogg,
            _ => Self::Wav,
        }
    }

    /// Refuses what this kind of file cannot hold.
    pub(super) fn check(self, spec: &Spec, options: &Encoding) -> Result<()> {
        let Spec { rate, format, layout, .. } = *spec;
        require!(
            self == Self::Wav || options.broadcast.is_none(),
            "<bext> and <timecode> are for a .wav file"
        );
        require!(
            options.quality.is_none_or(|it| self == Self::Ogg && Encoding::QUALITIES.contains(&it)),
            "<quality> takes -1 to 10, and is for an .ogg file; WAV and FLAC lose nothing"
        );
        require!(
            self == Self::Wav || layout.channels <= MAX_COMPRESSED_CHANNELS,
            "FLAC and Ogg take up to {MAX_COMPRESSED_CHANNELS} channels, not {}; write a .wav file",
            layout.channels
        );
        require!(
            self != Self::Flac || matches!(format, Format::S16 | Format::S24),
            "FLAC takes `<format> s16` or `<format> s24`, not {}",
            format.name()
        );
        require!(
            self != Self::Ogg || rate <= MAX_VORBIS_RATE,
            "Ogg Vorbis takes a <rate> of up to {MAX_VORBIS_RATE}, not {rate}"
        );
        require!(
            self != Self::Ogg || layout.channels <= 2 || VORBIS_MASKS.contains(&layout.mask),
            "Ogg Vorbis has other speakers for {} channels than these; write a .flac or .wav file",
            layout.channels
        );
        Ok(())
    }
}

/// How a file is stored, apart from its [`Spec`].
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// For Ogg Vorbis, on the scale of `oggenc`.
    pub quality: Option<f32>,
    /// For WAV, adds a Broadcast Wave chunk.
    pub broadcast: Option<Broadcast>,
}

impl Encoding {
    /// The qualities that Vorbis takes.
    pub const QUALITIES: RangeInclusive<f32> = -1.0..=10.0;
    /// Noise is hard to encode, so this lies above the 3 of `oggenc`.
    pub const DEFAULT_QUALITY: f32 = 6.0;
}
