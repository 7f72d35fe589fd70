//! Audio in memory, which is read and written as a file is.

use std::sync::Arc;

use crate::decoder::{DecodeFaults, Decoder, Opened, check_shape};
use crate::{BLOCK_FRAMES, Block, Info, Layout, ReadError, Result, Sink, Spec, invalid};

/// 16 GiB, which is twelve hours of stereo at 48 kHz.
const MAX_SAMPLES: u64 = 1 << 32;

/// Audio in memory.
#[derive(Debug, PartialEq)]
pub struct Samples {
    /// Frames each second.
    pub rate: u32,
    /// How many samples a frame has.
    pub channels: usize,
    /// The bits of a sample, if it was an integer.
    pub integer_bits: Option<u32>,
    /// Frame after frame.
    pub values: Vec<f32>,
}

impl Samples {
    /// None yet, with room for all that `spec` describes.
    pub fn with_room(spec: Spec) -> Result<Self> {
        let (channels, mut values) = (spec.layout.channels, Vec::new());
        let count = spec.frames.map(|frames| frames.saturating_mul(channels.into()));
        let count = count.filter(|&count| count <= MAX_SAMPLES).and_then(|it| it.try_into().ok());
        count.and_then(|count| values.try_reserve_exact(count).ok()).ok_or_else(|| {
            invalid!("that much audio does not fit in memory; shorten <duration>, or use a stream")
        })?;
        Ok(Self { rate: spec.rate, channels: channels.into(), integer_bits: None, values })
    }

    pub(crate) fn open(self: &Arc<Self>) -> Result<Opened, ReadError> {
        check_shape(self.rate, self.channels)?;
        let info = Info {
            frames: Some((self.values.len() / self.channels) as u64),
            integer_bits: self.integer_bits,
            ..Info::new(self.rate, Layout::usual(self.channels as u16))
        };
        Ok((info, Box::new(Cursor { samples: self.clone(), done: 0 })))
    }

    fn append(&mut self, block: &[&[f32]]) -> f32 {
        let first = self.values.len();
        self.values.resize(first + block[0].len() * self.channels, 0.0);
        for (channel, samples) in block.iter().enumerate() {
            let frames = self.values[first..].chunks_exact_mut(self.channels);
            frames.zip(*samples).for_each(|(frame, sample)| frame[channel] = *sample);
        }
        sough_analysis::largest(&self.values[first..])
    }
}

impl Sink for Samples {
    fn write(&mut self, block: &[impl AsRef<[f32]>], _: u64) -> Result<f32> {
        Ok(self.append(&Vec::from_iter(block.iter().map(AsRef::as_ref))))
    }
}

struct Cursor {
    samples: Arc<Samples>,
    /// The values that have been read.
    done: usize,
}

impl Decoder for Cursor {
    fn decode(&mut self, block: &mut Block) -> Result<bool, ReadError> {
        let (channels, left) = (self.samples.channels, &self.samples.values[self.done..]);
        let frames = left.chunks_exact(channels).take(BLOCK_FRAMES);
        for (channel, samples) in block.iter_mut().enumerate() {
            samples.clear();
            samples.extend(frames.clone().map(|frame| frame[channel]));
        }
        self.done += frames.len() * channels;
        Ok(frames.len() > 0)
    }

    fn faults(&self) -> DecodeFaults {
        DecodeFaults::default()
    }
}

/// Whether any magnitude is above the `threshold`. Every sample of a render goes through this.
pub fn passes(samples: &[f32], threshold: f32) -> bool {
    fearless_simd::dispatch!(sough_noise::simd_level(), _ => {
        // With no early exit, the search is vectorized.
        let mut any = 0u32;
        for sample in samples {
            any |= u32::from(sample.abs() > threshold);
        }
        any > 0
    })
}
