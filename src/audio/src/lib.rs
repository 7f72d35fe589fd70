//! Audio files. A [`Writer`] writes WAV, FLAC and Ogg Vorbis, and a [`Reader`] reads all common formats.
//! Every file that Sough writes, of any kind, goes through [`output`].

mod broadcast;
mod codec;
mod container;
mod decoder;
mod error;
mod flac;
mod he_aac;
mod inputs;
#[cfg(any(unix, windows))]
pub mod interrupt;
mod layout;
mod mp4;
#[cfg(feature = "ogg")]
mod ogg;
pub mod output;
mod packets;
pub mod paths;
mod reader;
mod samples;
mod source;
mod symphonia;
mod tags;
mod timecode;
mod wav;
mod writer;

use std::ops::RangeInclusive;

pub use broadcast::{Broadcast, TakeChunks};
pub use container::{Container, Encoding};
pub use decoder::Info;
pub use error::{Error, ReadError, Result};
pub use inputs::Inputs;
pub use layout::Layout;
pub use reader::Reader;
pub use samples::{Samples, passes};
pub use source::Audio;
pub use timecode::parse_timecode;
pub use wav::{Chunk, WavWriter};
pub use writer::{Decoded, Destination, Encoded, Labels, Sink, Writer};

/// What the names of the files that are read end in. Their content decides the format all the same.
pub const EXTENSIONS: &[&str] = &[
    "aac", "aif", "aifc", "aiff", "bwf", "caf", "flac", "m4a", "mov", "mp3", "mp4", "oga", "ogg",
    "opus", "rf64", "w64", "wav", "wave",
];
/// The most channels that are read or written.
pub const MAX_CHANNELS: u16 = 64;
/// The sample rates that are written.
pub const RATES: RangeInclusive<u32> = 8000..=384_000;
/// The frames handled at a time: enough to make system calls cheap, few enough to stay in cache.
pub const BLOCK_FRAMES: usize = 8192;

/// A stretch of audio: one vector for each channel, all of one length.
pub type Block = Vec<Vec<f32>>;

/// How samples are stored in a file that Sough writes. Integers are dithered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// 16-bit integers.
    S16,
    /// 24-bit integers.
    S24,
    /// 32-bit integers.
    S32,
    /// 32-bit floats.
    F32,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::S16, Self::S24, Self::S32, Self::F32];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::S16 => "s16",
            Self::S24 => "s24",
            Self::S32 => "s32",
            Self::F32 => "f32",
        }
    }

    fn bytes(self) -> u16 {
        match self {
            Self::S16 => 2,
            Self::S24 => 3,
            Self::S32 | Self::F32 => 4,
        }
    }
}

/// The shape of a file to write.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// Frames each second.
    pub rate: u32,
    /// The channels.
    pub layout: Layout,
    /// How a sample is stored.
    pub format: Format,
    /// The length, if it is known in advance.
    pub frames: Option<u64>,
}

impl Spec {
    /// A file whose length is not known yet. It refuses what lies outside [`RATES`] and
    /// [`MAX_CHANNELS`].
    pub fn new(rate: u32, layout: Layout, format: Format) -> Result<Self> {
        let (lowest, highest, channels) = (RATES.start(), RATES.end(), layout.channels);
        require!(RATES.contains(&rate), "Sough writes {lowest} to {highest} Hz, not {rate}");
        let fits = (1..=MAX_CHANNELS).contains(&channels);
        require!(fits, "Sough writes 1 to {MAX_CHANNELS} channels, not {channels}");
        Ok(Self { rate, layout, format, frames: None })
    }

    /// The same file with this length.
    pub fn with_frames(self, frames: Option<u64>) -> Self {
        Self { frames, ..self }
    }

    fn frame_bytes(&self) -> u16 {
        self.layout.channels * self.format.bytes()
    }
}

/// How a file was made. Every file that Sough writes carries this in a chunk or a tag of its own, as JSON.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    /// The seed of the noise and of the dither.
    pub seed: u32,
    /// The subcommand, with the options that shaped the sound.
    pub command: String,
    /// The whole sound as TOML, without its timeline.
    pub preset: Option<String>,
    /// Each knob's automation, as `--automate` takes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub automation: Vec<String>,
}

impl Recipe {
    /// The recipe of a file that `command` made, from a sound in TOML or from none.
    pub fn new(command: String, seed: u32, preset: Option<String>) -> Self {
        Self { seed, command, preset, automation: Vec::new() }
    }

    fn software() -> String {
        format!("Sough {}", env!("CARGO_PKG_VERSION"))
    }

    /// For other programs to show.
    fn command_line(&self) -> String {
        format!("sough {} --seed {}", self.command, self.seed)
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a recipe is plain text and numbers")
    }
}
