//! Audio through the system's own sound devices, by way of cpal.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig, SupportedStreamConfigRange,
};

use crate::callback::{AudioCallback, Control};
use crate::devices::{name_of, stable_name};
use crate::midi::MidiQueues;

/// The formats that can be written, the best first.
const FORMATS: [SampleFormat; 10] = {
    use SampleFormat::*;
    [F32, I32, I24, F64, U32, U24, I16, U16, I8, U8]
};
const CHUNK: usize = 256;
/// Short enough to play from a keyboard.
const BUFFER_SECONDS: f64 = 0.01;
/// The largest `f32` that no integer format wraps around on.
const FULL_SCALE: f32 = 1.0 - f32::EPSILON;

/// Plays for as long as it is kept.
pub struct SystemOutput {
    _stream: Stream,
    pub description: String,
}

impl SystemOutput {
    /// Opens the output with this name, or else the default one.
    pub fn start(
        name: Option<&str>,
        control: &Arc<Control>,
        callback: impl Fn(u32, bool) -> Result<AudioCallback>,
        mut queues: impl FnMut() -> MidiQueues,
    ) -> Result<Self> {
        let (device, config) = find(name)?;
        let (rate, channels) = (config.sample_rate(), config.channels());
        let mut build = |buffer_size| -> Result<Stream> {
            let build = builder(config.sample_format())?;
            let callback = callback(rate, channels == 1)?;
            build(
                &device,
                StreamConfig { buffer_size, ..config.config() },
                callback,
                queues(),
                control.clone(),
            )
        };
        let stream = build(buffer_size(&config)).or_else(|_| build(BufferSize::Default));
        let stream = stream.with_context(|| format!("cannot open {device}"))?;
        stream.play()?;
        Ok(Self { _stream: stream, description: format!("{device} at {rate} Hz") })
    }
}

fn find(name: Option<&str>) -> Result<(Device, SupportedStreamConfig)> {
    let host = cpal::default_host();
    let device = match name {
        None => host.default_output_device().context("no sound device was found")?,
        Some(name) => {
            let stable = Some(stable_name(name));
            let is_named = |it: &Device| name_of(it) == stable || it.to_string() == name;
            let device = host.devices()?.find(is_named);
            device.with_context(|| format!("no sound device is called `{name}`"))?
        }
    };
    let ranges = match device.supported_output_configs() {
        Ok(ranges) => ranges,
        Err(error) if error.kind() == ErrorKind::DeviceBusy => bail!("{device} is in use"),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => bail!("{device}: {error}"),
        Err(_) if name.is_none() => bail!("no sound device was found"),
        Err(error) => bail!("cannot open {device}: {error}"),
    };
    let usual_rate = device.default_output_config().ok().map(|config| config.sample_rate());
    let config = choose(ranges, usual_rate);
    let config = config.with_context(|| format!("{device} has no format that Sough can play"))?;
    Ok((device, config))
}

/// Stereo at the device's `usual_rate` if that is sane and else at 48 kHz, or the nearest to it.
fn choose(
    ranges: impl Iterator<Item = SupportedStreamConfigRange>,
    usual_rate: Option<u32>,
) -> Option<SupportedStreamConfig> {
    let wanted = usual_rate.filter(|rate| (44_100..=192_000).contains(rate)).unwrap_or(48_000);
    let rank = |range: SupportedStreamConfigRange| {
        let rate = wanted.max(range.min_sample_rate()).min(range.max_sample_rate());
        let format = FORMATS.iter().position(|&format| format == range.sample_format())?;
        let channels = range.channels();
        let rank = (rate < 44_100, channels < 2, rate.abs_diff(wanted), channels, format);
        let is_playable = channels > 0 && (8000..=384_000).contains(&rate);
        Some((rank, range.try_with_sample_rate(rate).filter(|_| is_playable)?))
    };
    ranges.filter_map(rank).min_by_key(|(rank, _)| *rank).map(|(_, config)| config)
}

fn buffer_size(config: &SupportedStreamConfig) -> BufferSize {
    let frames = ((f64::from(config.sample_rate()) * BUFFER_SECONDS) as u32).next_power_of_two();
    match *config.buffer_size() {
        SupportedBufferSize::Range { min, max } => BufferSize::Fixed(frames.max(min).min(max)),
        SupportedBufferSize::Unknown => BufferSize::Default,
    }
}

type Builder = fn(&Device, StreamConfig, AudioCallback, MidiQueues, Arc<Control>) -> Result<Stream>;

fn builder(format: SampleFormat) -> Result<Builder> {
    Ok(match format {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::I8 => build::<i8>,
        SampleFormat::U8 => build::<u8>,
        other => bail!("Sough cannot play {other} samples"),
    })
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut callback: AudioCallback,
    mut queues: MidiQueues,
    control: Arc<Control>,
) -> Result<Stream> {
    let channels = usize::from(config.channels);
    let fill = move |output: &mut [T], _: &_| {
        callback.begin();
        queues.messages.drain(|message| callback.play_midi(message));
        for chunk in output.chunks_mut(CHUNK * channels) {
            let (frames, mut left, mut right) =
                (chunk.len() / channels, [0.0; CHUNK], [0.0; CHUNK]);
            callback.render(&mut left[..frames], &mut right[..frames], |_, bytes| {
                // A full queue drops the controller, and the next one makes up for it.
                let _ = queues.controllers.push(bytes);
            });
            for (index, sample) in chunk.iter_mut().enumerate() {
                let value =
                    [&left, &right].get(index % channels).map_or(0.0, |it| it[index / channels]);
                *sample = T::from_sample(value.clamp(-1.0, FULL_SCALE));
            }
        }
    };
    let on_error = move |error: cpal::Error| {
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), Xrun | DeviceChanged | RealtimeDenied) {
            control.lose_device();
        }
    };
    Ok(device.build_output_stream(config, fill, on_error, None)?)
}

#[cfg(test)]
mod tests {
    use SampleFormat::*;

    use super::*;

    fn chosen(
        offers: &[(u16, u32, u32, SampleFormat)],
        usual: u32,
    ) -> Option<(u16, u32, SampleFormat)> {
        let ranges = offers.iter().map(|&(channels, min, max, format)| {
            SupportedStreamConfigRange::new(
                channels,
                min,
                max,
                SupportedBufferSize::Unknown,
                format,
            )
        });
        choose(ranges, Some(usual)).map(|it| (it.channels(), it.sample_rate(), it.sample_format()))
    }

    #[test]
    fn odd_devices_get_a_sane_setup() {
        let any_rate = [(64, 1, u32::MAX, F32), (1, 1, u32::MAX, F32), (2, 1, u32::MAX, I16)];
        assert_eq!(chosen(&any_rate, u32::MAX), Some((2, 48_000, I16)));
        assert_eq!(chosen(&any_rate, 44_100), Some((2, 44_100, I16)));
        let integers = [(8, 96_000, 96_000, U8), (8, 96_000, 96_000, I24), (2, 8000, 8000, I32)];
        assert_eq!(chosen(&integers, 8000), Some((8, 96_000, I24)));
        assert_eq!(chosen(&[(1, 16_000, 16_000, I16)], 16_000), Some((1, 16_000, I16)));
        assert_eq!(chosen(&[(2, 1, 100, F32), (2, 48_000, 48_000, DsdU8)], 100), None);
    }
}
