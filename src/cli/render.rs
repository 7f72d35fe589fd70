//! `sough render`: plays a preset into a WAV file or a pipe.

use std::path::PathBuf;

use anyhow::Result;
use sough_library::no_effect::Purpose;
use sough_library::{load_keymap, load_scale, units};
use sough_render::audio::{Format, Layout};
use sough_render::{Length, Level, Render};

use crate::role::Role;
use crate::sound::SoundArgs;
use crate::{console, destination, parse};

#[derive(clap::Args)]
#[command(
    after_help = "Times read as 90, 1.5s, 250ms, 10m, 8h, 30d or 1:30:00. -d also takes frames: 48000smp."
)]
pub struct Args {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: 10 s, or that of --hold, --midi or --input]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse)]
    duration: Option<Length>,
    #[command(flatten)]
    sound: SoundArgs,
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = parse::channels)]
    channels: Option<u16>,
    /// Dithered integers of 16, 24 or 32 bits, or floats [default: s24]
    #[arg(long, ignore_case = true, value_parser = parse::format())]
    format: Option<Format>,
    #[command(flatten)]
    level: LevelArgs,
    /// Fade in and out over this time
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    fade: Option<f64>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    start: Option<f64>,
    /// Make a drone repeat with no seam
    #[arg(long = "loop", conflicts_with_all = ["fade", "start", "note", "hold", "midi", "input"])]
    looped: bool,
    /// Hold these keys, as in 60, F#3 or C4,E4,G4; may be repeated [default: C4 for a keys preset]
    #[arg(long, value_name = "N", value_parser = units::key, value_delimiter = ',')]
    #[arg(conflicts_with = "midi", allow_negative_numbers = true)]
    note: Vec<u8>,
    /// Release the keys after this time [default: never]
    #[arg(long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    #[arg(conflicts_with = "midi")]
    hold: Option<f64>,
    /// Play a MIDI file
    #[arg(long, value_name = "FILE")]
    midi: Option<PathBuf>,
    /// The tempo, in place of the MIDI file's [default: 120]
    #[arg(long, value_name = "N", value_parser = units::bpm)]
    bpm: Option<f64>,
    /// Tune the keys to a Scala scale
    #[arg(long, value_name = "FILE.scl")]
    scale: Option<PathBuf>,
    /// Lay the scale out with a Scala keyboard map
    #[arg(long, value_name = "FILE.kbm")]
    keymap: Option<PathBuf>,
    /// Run an effect preset on this audio, or on - for standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Add the preset to the input, at this ratio of the input's RMS to the preset's
    #[arg(long, value_name = "DB", requires = "input", allow_hyphen_values = true)]
    #[arg(value_parser = units::number(-120.0..=120.0, &["db"]))]
    snr: Option<f64>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct LevelArgs {
    /// Scale the file to this RMS level in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    rms: Option<f64>,
    /// Scale the file to this integrated loudness
    #[arg(long, value_parser = units::number(-60.0..=0.0, &["lufs"]), allow_hyphen_values = true)]
    lufs: Option<f64>,
    /// Scale the file to this sample peak in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    peak: Option<f64>,
    /// Scale the file to this true peak in dBTP
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    true_peak: Option<f64>,
}

impl LevelArgs {
    fn level(&self) -> Option<Level> {
        let peak = self.peak.map(Level::Peak).or(self.true_peak.map(Level::TruePeak));
        self.rms.map(Level::Rms).or(self.lufs.map(Level::Lufs)).or(peak)
    }
}

pub fn run(args: Args) -> Result<()> {
    destination::check_audio(&args.output, args.duration)?;
    let sound = args.sound.load(Purpose::Audio)?;
    let files = [
        (Role::Scale, &args.scale),
        (Role::Keymap, &args.keymap),
        (Role::Song, &args.midi),
        (Role::Audio, &args.input),
    ];
    for (role, path) in files {
        path.iter().try_for_each(|path| role.check(path))?;
    }
    let mut job = Render::new(sound.preset);
    args.scale.iter().try_for_each(|path| load_scale(&mut job.preset, path))?;
    args.keymap.iter().try_for_each(|path| load_keymap(&mut job.preset, path))?;
    job.length = args.duration;
    job.rate = args.rate;
    job.layout = args.channels.map(Layout::usual);
    job.format = args.format;
    job.level = args.level.level();
    job.fade = args.fade.unwrap_or(0.0);
    job.start = args.start.unwrap_or(0.0);
    job.looped = args.looped;
    job.notes = args.note;
    job.hold = args.hold;
    job.midi = args.midi;
    job.bpm = args.bpm;
    job.input = args.input;
    job.snr_db = args.snr;
    console::run(sound.drawn_seed, |status| job.write(&args.output, status))
}
