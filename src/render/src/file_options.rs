//! The options of every job that writes an audio file.

use std::path::Path;

use sough_audio::{
    Broadcast, Container, Encoding, Format, Layout, MAX_CHANNELS, Spec, output, parse_timecode,
    require,
};
use sough_support::{Length, one_of, units};

use crate::Result;

/// The shape and the kind of an audio file.
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize)]
pub struct FileOptions {
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    pub rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = units::whole(1..=MAX_CHANNELS))]
    pub channels: Option<u16>,
    /// Dithered integers of 16, 24 or 32 bits, or floats [default: s24]
    #[arg(long, ignore_case = true, value_parser = one_of(Format::ALL.iter().map(|&it| (it.name(), it))))]
    pub format: Option<Format>,
    /// For an .ogg file, from -1 to 10 [default: 6]
    #[arg(long, value_name = "N", value_parser = units::number(-1.0..=10.0, &[]), allow_hyphen_values = true)]
    pub quality: Option<f64>,
    /// The length, or inf for a pipe without end
    #[arg(short, long, value_name = "TIME|inf", value_parser = Length::parse_open, allow_hyphen_values = true)]
    pub duration: Option<Length>,
    /// Add a Broadcast Wave chunk with the loudness and a description [default: the sound's]
    #[arg(long, value_name = "TEXT", require_equals = true)]
    #[serde(skip)]
    pub bext: Option<Option<String>>,
    /// Add that chunk, and place the file at this time, as in 1:00:00, 01:00:00:12@25, 01:00:00;12@29.97 or 48000smp
    #[arg(long, value_name = "TIME", value_parser = parse_timecode)]
    #[serde(skip)]
    pub timecode: Option<Length>,
}

impl FileOptions {
    /// The file that they ask for, in this `layout` if one is named.
    pub(crate) fn spec(&self, layout: Option<Layout>) -> Result<Spec> {
        let layout = layout.unwrap_or(Layout::usual(self.channels.unwrap_or(2)));
        Spec::new(self.rate.unwrap_or(48_000), layout, self.format.unwrap_or(Format::S24))
    }

    pub(crate) fn encoding(&self, path: &Path) -> Result<Encoding> {
        require!(
            self.format.is_none() || Container::of(path) != Container::Ogg,
            "Ogg Vorbis has no sample format; leave out <format>, or use <quality>"
        );
        let broadcast = Broadcast { description: self.bext.clone().flatten(), time: self.timecode };
        let broadcast = Some(broadcast).filter(|_| self.bext.is_some() || self.timecode.is_some());
        Ok(Encoding { quality: self.quality.map(|quality| quality as f32), broadcast })
    }

    /// Takes the timecode and the description of a file that is made again, unless others are given or
    /// the `destination` can hold none.
    pub(crate) fn keep_broadcast(&mut self, old: Option<Broadcast>, destination: &Path) {
        let can_hold =
            Container::of(destination) == Container::Wav && !output::is_special(destination);
        if let Some(Broadcast { description, time }) = old.filter(|_| can_hold) {
            self.timecode = self.timecode.or(time);
            self.bext.get_or_insert(description);
        }
    }

    /// The same with every default filled in, as a recipe records them.
    pub(crate) fn of(&self, spec: &Spec, duration: Option<Length>) -> Self {
        let (rate, channels, format) =
            (Some(spec.rate), Some(spec.layout.channels), Some(spec.format));
        Self { rate, channels, format, duration, ..self.clone() }
    }
}
