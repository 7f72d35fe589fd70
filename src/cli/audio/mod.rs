//! Audio files. Sough writes WAV, and reads WAV, FLAC and AIFF.

mod coded;
mod header;
mod layout;
mod pack;
mod quantize;
mod reader;
mod wav;
mod writer;

pub use header::Chunk;
pub use layout::Layout;
pub use reader::{Info, Reader};
pub use writer::Writer;

/// The most channels that are read or written.
pub const MAX_CHANNELS: u16 = 64;
/// The frames handled at a time: enough to make system calls cheap, few enough to stay in cache.
pub const BLOCK_FRAMES: usize = 8192;

/// A stretch of audio: one vector for each channel, all of one length.
pub type Block = Vec<Vec<f32>>;

/// How samples are stored in a file that Sough writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    S16,
    S24,
    S32,
    F32,
}

impl Format {
    fn bytes(self) -> u16 {
        match self {
            Self::S16 => 2,
            Self::S24 => 3,
            Self::S32 | Self::F32 => 4,
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The shape of a file to write.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub rate: u32,
    pub layout: Layout,
    pub format: Format,
    /// The length, if it is known in advance.
    pub frames: Option<u64>,
}

impl Spec {
    fn frame_bytes(&self) -> u16 {
        self.layout.channels * self.format.bytes()
    }
}

/// How a file was made. Every file that Sough writes carries this in a chunk of its own, as JSON.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    pub seed: u32,
    /// The subcommand, with the options that shaped the sound.
    pub command: String,
    /// The whole preset as TOML, after `--set`.
    pub preset: Option<String>,
}
