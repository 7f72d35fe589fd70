//! `sough signal`: test signals with exact spectra, for measuring equipment and rooms.

mod cycle;
mod recipe;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sough_analysis::decibels;

use crate::audio::{BLOCK_FRAMES, Chunk, Format, Layout, MAX_CHANNELS, Settings, Spec, Writer};
use crate::fade::fade_ends;
use crate::length::Length;
use crate::progress::Progress;
use crate::{say, sound, units};
use recipe::{MAX_PERIOD, Name, Recipe};

const DEFAULT_SECONDS: f64 = 10.0;
/// How long each speaker plays when they take turns and no length is given.
const TURN_SECONDS: f64 = 3.0;
/// Keeps a turn from starting and ending with a click.
const TURN_FADE_SECONDS: f64 = 0.005;

#[derive(clap::Args)]
pub struct Args {
    #[arg(ignore_case = true)]
    name: Name,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: whole periods, at least 10 s]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse)]
    duration: Option<Length>,
    /// The sample rate, from 8000 to 384000
    #[arg(long, value_name = "HZ", default_value = "48000", value_parser = units::sample_rate)]
    rate: u32,
    /// The number of channels, up to 64
    #[arg(long, value_name = "N", default_value_t = 2)]
    #[arg(value_parser = units::whole::<u16>(1..=MAX_CHANNELS))]
    channels: u16,
    /// Sound only this channel, counted from 1, or each in turn [default: all at once]
    #[arg(long, value_name = "N|each", value_parser = speaker)]
    channel: Option<Speaker>,
    /// Dithered integers of 16, 24 or 32 bits, or floats
    #[arg(long, default_value = "s24", ignore_case = true)]
    format: Format,
    /// The samples after which the signal repeats [default: 65536 for the periodic signals]
    #[arg(long, value_name = "N", value_parser = units::whole::<u32>(16..=MAX_PERIOD))]
    period: Option<u32>,
    /// The frequencies to fill [default: 10-22400, and 500-2000 for band-pink]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    band: Option<RangeInclusive<f64>>,
    /// The level in dBFS of each channel that sounds [default: -20, and -21.5 for smpte]
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    rms: Option<f64>,
    /// Picks other phases for the same spectrum
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = sound::seed)]
    seed: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Only(u16),
    Each,
}

pub fn run(args: Args) -> Result<()> {
    Writer::check_destination(&args.output, args.duration == Some(Length::Endless))?;
    let (rate, channels) = (args.rate, args.channels);
    if let Some(Speaker::Only(number)) = args.channel {
        ensure!(number <= channels, "--channel {number} needs `--channels {number}` or more");
    }
    let turns = if args.channel == Some(Speaker::Each) { u64::from(channels) } else { 1 };
    let seconds = args.duration.map(|length| length.seconds(rate));
    let asked = seconds.filter(|seconds| seconds.is_finite()).map(|s| units::frames(s, rate));
    ensure!(
        asked.is_none_or(|frames| frames >= turns),
        "-d is shorter than one frame for each turn"
    );
    let usual = units::frames(if turns > 1 { TURN_SECONDS } else { DEFAULT_SECONDS }, rate);
    let asked_turn = asked.map(|frames| frames.div_ceil(turns));

    let recipe = Recipe::new(&args, asked_turn.unwrap_or(usual))?;
    let samples = one_period(&recipe, args.seed)?;
    let period = samples.len() as u64;
    let is_whole = turns == 1 || args.name != Name::Smpte;
    let turn = asked_turn.unwrap_or(if is_whole { usual.next_multiple_of(period) } else { usual });
    let frames = asked.or(args.duration.is_none().then_some(turn * turns));

    let spec = Spec { rate, layout: Layout::usual(channels), format: args.format, frames };
    let loops = frames.filter(|frames| turns == 1 && frames % period == 0);
    let region = loops.and_then(|frames| Chunk::whole_loop(rate, frames));
    let settings = Settings { seed: args.seed, command: command(&args, &recipe), preset: None };
    let mut writer = Writer::create(&args.output, spec, &settings, region)?;
    let mut progress = Progress::new("Writing", frames, rate);
    let (mut position, end) = (0, frames.unwrap_or(u64::MAX));
    while position < end {
        // A block lies within one period, and the dither repeats with the signal.
        let (phase, in_turn) = (position % period, position % turn);
        let count =
            (end - position).min(period - phase).min(turn - in_turn).min(BLOCK_FRAMES as u64);
        let mut sounding = samples[phase as usize..][..count as usize].to_vec();
        if turns > 1 {
            fade_ends(
                &mut sounding,
                in_turn,
                turn.min(end - (position - in_turn)),
                units::frames(TURN_FADE_SECONDS, rate),
            );
        }
        let silent = vec![0.0; sounding.len()];
        let sounds = |number: u16| match args.channel {
            None => true,
            Some(Speaker::Only(only)) => number == only,
            Some(Speaker::Each) => u64::from(number - 1) == position / turn % turns,
        };
        let block: Vec<_> =
            (1..=channels).map(|n| if sounds(n) { &sounding } else { &silent }).collect();
        writer.write(&block, phase)?;
        position += count;
        progress.advance(count as usize);
    }
    drop(progress);
    writer.finish()
}

fn one_period(recipe: &Recipe, seed: u32) -> Result<Vec<f32>> {
    let max_peak = 10f64.powf(recipe.max_crest_db / 20.0);
    // A little short of the limit, so that rounding and dither cannot pass it.
    let cycle = cycle::build(recipe.period, seed, 0.99 * max_peak, |bin| recipe.power(bin));
    let cycle = cycle.context("no FFT bin lies in the band; widen --band or lengthen --period")?;
    let crest_db = decibels(cycle.peak.powi(2));
    if cycle.peak > max_peak {
        say(format_args!(
            "warning: this band and period allow no crest factor below {crest_db:.1} dB"
        ));
    }
    let loudest = (-crest_db * 100.0).floor() / 100.0;
    ensure!(recipe.rms_db <= loudest, "--rms {} would clip; the most is {loudest}", recipe.rms_db);
    let gain = 10f64.powf(recipe.rms_db / 20.0);
    Ok(cycle.samples.iter().map(|sample| (sample * gain) as f32).collect())
}

fn command(args: &Args, recipe: &Recipe) -> String {
    let speaker = match args.channel {
        None => String::new(),
        Some(Speaker::Only(number)) => format!(" --channel {number}"),
        Some(Speaker::Each) => " --channel each".to_owned(),
    };
    let length =
        args.duration.map_or(String::new(), |length| format!(" -d {}", length.seconds(args.rate)));
    let Args { rate, channels, format, .. } = args;
    format!(
        "signal {recipe} --rate {rate} --channels {channels}{speaker} --format {format}{length}"
    )
}

fn speaker(text: &str) -> Result<Speaker, &'static str> {
    let number = text.parse().ok().filter(|&number| number > 0).map(Speaker::Only);
    let each = text.eq_ignore_ascii_case("each").then_some(Speaker::Each);
    number.or(each).ok_or("it takes a channel's number, counted from 1, or `each`")
}
