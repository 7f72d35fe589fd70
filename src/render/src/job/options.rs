//! The options of a render, each declared once: as a field, as a flag, and as a part of the recipe.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use clap::ValueHint::FilePath;
use serde::{Serialize, Serializer};
use sough_audio::{Audio, require};
use sough_support::{Length, ThreadLimit, one_of, units};
use sough_synth::DEFAULT_BPM;

use super::NamedLayout;
use crate::{FileOptions, Result};

/// What a recipe has in place of a path, which would leak into files that are passed on.
const NO_PATH: &str = "FILE";

/// How a sound is played into a file.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct Options {
    /// Its length is by default 10 s, or that of the input, or of the song or the held notes with their tail.
    #[command(flatten)]
    #[serde(flatten)]
    pub file: FileOptions,
    /// Speakers with a low-passed LFE, or first-order ambisonics
    #[arg(long, ignore_case = true, conflicts_with = "channels")]
    #[arg(value_parser = one_of(NamedLayout::ALL.iter().copied()))]
    pub layout: Option<NamedLayout>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", value_parser = Length::parse, allow_hyphen_values = true)]
    pub start: Option<Length>,
    /// Fade in and out over this time
    #[arg(long, value_name = "TIME", value_parser = Length::parse, allow_hyphen_values = true)]
    pub fade: Option<Length>,
    /// Scale the file to this RMS level in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    #[arg(conflicts_with = "lufs")]
    pub rms: Option<f64>,
    /// Scale the file to this integrated loudness
    #[arg(long, value_parser = units::number(-60.0..=0.0, &["lufs"]), allow_hyphen_values = true)]
    pub lufs: Option<f64>,
    /// Scale the file to this sample peak in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["rms", "lufs", "true_peak"])]
    pub peak: Option<f64>,
    /// Scale the file to this true peak in dBTP; beside --rms or --lufs, keep it under that
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    pub true_peak: Option<f64>,
    /// Make a drone repeat with no seam
    #[arg(long = "loop")]
    #[serde(rename = "loop")]
    pub looped: bool,
    /// Hold these keys, as in 60, F#3 or C4,E4,G4; may be repeated [default: C4 for a keys preset]
    #[arg(long, value_name = "N", value_parser = units::key, value_delimiter = ',', allow_negative_numbers = true)]
    pub note: Vec<u8>,
    /// Release the keys after this time [default: never]
    #[arg(long, value_name = "TIME", value_parser = Length::parse_positive, allow_hyphen_values = true)]
    pub hold: Option<Length>,
    /// The tempo, in place of the MIDI file's [default: 120]
    #[arg(long, value_name = "N", value_parser = units::bpm)]
    pub bpm: Option<f64>,
    /// Play a MIDI file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["note", "hold"])]
    #[serde(serialize_with = "without_path")]
    pub midi: Option<PathBuf>,
    /// The channels of it to play, as in 1,10 [default: all but General MIDI's drums]
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = units::whole::<u8>(1..=16))]
    #[arg(conflicts_with = "note")]
    pub midi_channels: Vec<u8>,
    /// Run an effect preset on this audio, or on - for standard input
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    #[serde(serialize_with = "without_path")]
    pub input: Option<Audio>,
    /// Have the follower listen to this audio, as for ducking under a voice
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    #[serde(serialize_with = "without_path")]
    pub sidechain: Option<Audio>,
    /// Add the sound to the input, at this ratio of the input's RMS to the sound's
    #[arg(long, value_name = "DB", allow_hyphen_values = true, value_parser = units::number(-120.0..=120.0, &["db"]))]
    pub snr: Option<f64>,
    /// For --snr, take the input's level only while it speaks, after ITU-T P.56
    #[arg(long)]
    pub active_speech: bool,
    /// It changes no byte.
    #[command(flatten)]
    #[serde(skip)]
    pub threads: ThreadLimit,
}

fn without_path<S: Serializer>(path: &Option<impl Sized>, to: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|_| NO_PATH).serialize(to)
}

impl Options {
    /// The tempo for bars and beats. There is none where a song has its own.
    pub fn steady_bpm(&self) -> Option<f64> {
        self.bpm.or(self.midi.is_none().then_some(DEFAULT_BPM))
    }

    /// A length in seconds, at the render's tempo and `rate`.
    pub(super) fn seconds(&self, length: Option<Length>, rate: u32) -> Result<Option<f64>> {
        require!(
            self.steady_bpm().is_some() || !matches!(length, Some(Length::Beats(_))),
            "a song's tempo may change, so with <midi>, bars and beats need <bpm>"
        );
        Ok(length.map(|length| length.seconds(rate, self.steady_bpm().unwrap_or(DEFAULT_BPM))))
    }

    /// The audio that gives the render its usual length: the input, or else the sidechain.
    pub(super) fn leading_audio(&self) -> Option<&Audio> {
        self.input.as_ref().or(self.sidechain.as_ref())
    }

    /// The level to which the whole file is scaled.
    pub(super) fn level(&self) -> Option<Level> {
        let mean = self.rms.map(Level::Rms).or(self.lufs.map(Level::Lufs));
        mean.or(self.peak.map(Level::Peak)).or(self.true_peak.map(Level::TruePeak))
    }

    /// The true peak that a limiter keeps the file under.
    pub(super) fn ceiling_db(&self) -> Option<f64> {
        self.true_peak.filter(|_| self.rms.or(self.lufs).is_some())
    }
}

/// The level to which a whole file is scaled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    /// The RMS of all channels, in dBFS.
    Rms(f64),
    /// The integrated loudness, in LUFS.
    Lufs(f64),
    /// The largest sample, in dBFS.
    Peak(f64),
    /// The largest magnitude between the samples too, in dBTP.
    TruePeak(f64),
}

/// The option as it is typed.
impl Display for Level {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Rms(db) => write!(f, "<rms> {db}"),
            Self::Lufs(lufs) => write!(f, "<lufs> {lufs}"),
            Self::Peak(db) => write!(f, "<peak> {db}"),
            Self::TruePeak(db) => write!(f, "<true-peak> {db}"),
        }
    }
}

impl Level {
    /// Its figure, if it is that of the whole and not of a peak.
    pub(super) fn mean_db(self) -> Option<f64> {
        if let Self::Rms(db) | Self::Lufs(db) = self { Some(db) } else { None }
    }
}
