//! What the decoders of all formats have in common.

use super::{Block, Layout, MAX_CHANNELS, Recipe, TakeChunks};
use crate::error::ReadError;

const MAX_RATE: u32 = 768_000;

/// What a file's header says.
#[derive(Clone, Debug)]
pub struct Info {
    /// Frames each second.
    pub rate: u32,
    /// The channels.
    pub layout: Layout,
    /// The length, if the header gives one.
    pub frames: Option<u64>,
    /// The bits of a sample, if it is an integer.
    pub integer_bits: Option<u32>,
    /// How the file was made, if Sough made it.
    pub recipe: Option<Recipe>,
    /// What a recorder or an editor wrote about the take.
    pub take: TakeChunks,
    /// How many audio tracks it has, of which the first is read.
    pub tracks: usize,
}

impl Info {
    pub(super) fn new(rate: u32, layout: Layout) -> Self {
        let take = TakeChunks::default();
        Self { rate, layout, frames: None, integer_bits: None, recipe: None, take, tracks: 1 }
    }
}

/// Returns a [`ReadError::Invalid`] unless the condition holds.
#[macro_export]
macro_rules! require_valid {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::ReadError::Invalid(format!($($message)+)));
        }
    };
}

/// One format's way to get at its samples.
pub trait Decoder: Send {
    /// Replaces each channel of `block` with its next samples. Returns false at the end.
    fn decode(&mut self, block: &mut Block) -> Result<bool, ReadError>;

    /// The damage that decoding has passed over so far.
    fn faults(&self) -> DecodeFaults;
}

/// What a file has lost, apart from what its header's length shows.
#[derive(Clone, Copy, Default)]
pub struct DecodeFaults {
    /// The frames that could not be decoded, and were left out.
    pub skipped_frames: u64,
    /// Whether the file ends in the middle of a frame or a packet.
    pub is_truncated: bool,
}

/// A file's header, and the decoder that stands at its first sample.
pub type Opened = (Info, Box<dyn Decoder>);

/// Refuses a header whose figures no real file has, before memory is set aside for them.
pub fn check_shape(rate: u32, channels: usize) -> Result<(), ReadError> {
    require_valid!(
        (1..=MAX_CHANNELS.into()).contains(&channels),
        "it has {channels} channels, and Sough reads 1 to {MAX_CHANNELS}"
    );
    require_valid!(
        (1..=MAX_RATE).contains(&rate),
        "its sample rate is {rate} Hz, and Sough reads 1 to {MAX_RATE}"
    );
    Ok(())
}
