//! The default device on Windows and macOS, both of which take floats.

use std::sync::mpsc::sync_channel;
use std::time::Duration;

use anyhow::{Context, Result};
use cpal::ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

const BLOCK_FRAMES: usize = 256;
/// The time in which the last samples leave the device's buffers.
const DRAIN: Duration = Duration::from_millis(200);

pub struct Device {
    device: cpal::Device,
    config: cpal::StreamConfig,
}

impl Device {
    pub fn open() -> Result<Self> {
        let device =
            cpal::default_host().default_output_device().context("the system has no output")?;
        Ok(Self { config: device.default_output_config()?.config(), device })
    }

    pub fn rate(&self) -> u32 {
        self.config.sample_rate
    }

    /// Plays what `fill` writes, for as long as that says that there is more.
    pub fn play(
        self,
        mut fill: impl FnMut(&mut [f32], &mut [f32]) -> bool + Send + 'static,
    ) -> Result<()> {
        let ((ended, outcome), channels) = (sync_channel(1), usize::from(self.config.channels));
        let failed = ended.clone();
        let write = move |output: &mut [f32], _: &_| {
            for chunk in output.chunks_mut(BLOCK_FRAMES * channels) {
                let (frames, [mut left, mut right]) =
                    (chunk.len() / channels, [[0.0; BLOCK_FRAMES]; 2]);
                if !fill(&mut left[..frames], &mut right[..frames]) {
                    let _ = ended.try_send(Ok(()));
                }
                for (index, sample) in chunk.iter_mut().enumerate() {
                    *sample = [&left, &right]
                        .get(index % channels)
                        .map_or(0.0, |side| side[index / channels]);
                }
            }
        };
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), Xrun | DeviceChanged | RealtimeDenied) {
                let _ = failed.try_send(Err(error));
            }
        };
        let stream = self.device.build_output_stream(self.config, write, on_error, None)?;
        stream.play()?;
        outcome.recv()?.context("the sound device was lost")?;
        std::thread::sleep(DRAIN);
        Ok(())
    }
}
