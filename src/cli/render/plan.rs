//! Settles what to render from the arguments, the preset and the files that they name.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sough_library::{load_keymap, load_scale};
use sough_synth::{Mode, Patch, Source};

use super::{Args, keys};
use crate::audio::{Format, Layout, Reader, Spec};
use crate::midi::Song;
use crate::role::Role;
use crate::sound::{Sound, is_routed};
use crate::units::{self, frames, show_time};
use crate::{paths, say};

const DEFAULT_SECONDS: f64 = 10.0;
const DEFAULT_RATE: u32 = 48_000;

/// A render with nothing left open. Lengths are in frames.
pub struct Plan {
    pub sound: Sound,
    pub spec: Spec,
    pub start: u64,
    pub fade: u64,
    pub looped: bool,
    pub bpm: Option<f64>,
    pub song: Song,
    /// Whether the song is a MIDI file, and not just held keys or nothing.
    pub has_midi: bool,
    /// Whether a level option scales the sound, which must then reach it unbent.
    pub is_scaled: bool,
    pub input: Option<PathBuf>,
    /// Whether a render of no known length ends with its input.
    pub ends_with_input: bool,
}

impl Plan {
    /// Also returns the input, opened, since a pipe cannot be opened again.
    pub fn new(args: &Args) -> Result<(Self, Option<Reader>)> {
        let mut sound = args.sound.load()?;
        let files = [
            (Role::Scale, &args.scale),
            (Role::Keymap, &args.keymap),
            (Role::Song, &args.midi),
            (Role::Audio, &args.input),
        ];
        for (role, path) in files {
            path.iter().try_for_each(|path| role.check(path))?;
        }
        if let Some(path) = &args.scale {
            load_scale(&mut sound.preset, path)?;
        }
        if let Some(path) = &args.keymap {
            load_keymap(&mut sound.preset, path)?;
        }
        let patch = &sound.preset.patch;
        let song = song(args, patch)?;
        let input = args.input.as_deref().map(Reader::open).transpose()?;
        warn_of_input_use(patch, input.is_some());
        let mut spec =
            input.as_ref().map_or_else(|| Ok(plain_spec(args)), |input| input_spec(args, input))?;

        let start = frames(args.start.unwrap_or(0.0), spec.rate);
        spec.frames = length(args, patch, &song, spec.rate, start)?;
        let plan = Self {
            spec,
            start,
            fade: frames(args.fade.unwrap_or(0.0), spec.rate),
            looped: args.looped,
            bpm: args.bpm,
            has_midi: args.midi.is_some(),
            is_scaled: args.level.option().is_some(),
            input: args.input.clone(),
            ends_with_input: spec.frames.is_none() && args.duration.is_none(),
            sound,
            song,
        };
        plan.check().map(|()| (plan, input))
    }

    fn check(&self) -> Result<()> {
        if self.looped {
            let is_drone = self.sound.preset.patch.mode() != Mode::Keys;
            ensure!(is_drone, "--loop needs a drone; add `--set mode=drone`");
            let fits = self.spec.frames.is_some_and(|frames| frames <= 1 << u32::BITS);
            let longest = show_time(f64::from(u32::MAX / self.spec.rate));
            ensure!(fits, "--loop needs a length of at most {longest} at this sample rate");
        }
        ensure!(
            self.spec.frames.is_none_or(|frames| self.fade <= frames.div_ceil(2)),
            "--fade applies to both ends, so it can be at most half the length"
        );
        ensure!(
            self.fade == 0 || !self.ends_with_input,
            "--fade must know where a piped input ends; give its length with -d"
        );
        Ok(())
    }

    /// The options that shape the sound, spelled one way however they were typed. Paths are left
    /// out: they would leak into files that are passed on.
    pub fn command(&self, args: &Args) -> String {
        let Spec { rate, layout, format, .. } = self.spec;
        let time = |flag: &str, seconds: f64| format!("{flag} {}", units::rounded(seconds, 9));
        let held = keys::held(args, &self.sound.preset.patch);
        let notes: Vec<String> = held.iter().map(u8::to_string).collect();
        let options = [
            Some(format!("render --rate {rate} --channels {} --format {format}", layout.channels)),
            self.spec.frames.map(|frames| time("-d", frames as f64 / f64::from(rate))),
            args.start.filter(|_| self.start > 0).map(|start| time("--start", start)),
            args.fade.filter(|_| self.fade > 0).map(|fade| time("--fade", fade)),
            args.level.option(),
            args.looped.then(|| "--loop".into()),
            (!notes.is_empty()).then(|| format!("--note {}", notes.join(","))),
            args.hold.map(|hold| time("--hold", hold)),
            args.bpm.map(|bpm| format!("--bpm {bpm}")),
            args.midi.as_ref().map(|_| "--midi FILE".into()),
            args.input.as_ref().map(|_| "--input FILE".into()),
        ];
        options.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// Whether `path` can be read from its start a second time.
pub fn is_rereadable(path: &Path) -> bool {
    !paths::is_dash(path) && path.is_file()
}

fn song(args: &Args, patch: &Patch) -> Result<Song> {
    if let Some(warning) = keys::idle_option(args, patch) {
        say(format_args!("warning: {warning}"));
    }
    if let Some(path) = &args.midi {
        let song = Song::read(path, args.bpm)?;
        let is_playable = song.notes() > 0 || patch.mode() != Mode::Keys;
        ensure!(
            is_playable,
            "{} has no notes, and this preset only sounds with keys",
            path.display()
        );
        return Ok(song);
    }
    keys::song(args, patch)
}

fn warn_of_input_use(patch: &Patch, has_input: bool) {
    let passes_input = patch.sources().contains(&Source::Input);
    let follows_input = is_routed(patch, "input");
    if has_input && !passes_input && !follows_input {
        say("warning: this preset does not use its input; to hear it, give a layer `source=input`");
    }
    if !has_input && passes_input {
        let is_only_input =
            patch.sources().iter().all(|s| matches!(s, Source::Input | Source::Off));
        let lack = if is_only_input { "the result is silent" } else { "that layer is silent" };
        say(format_args!("warning: this preset is an effect, and without --input {lack}"));
    }
}

fn plain_spec(args: &Args) -> Spec {
    Spec {
        rate: args.rate.unwrap_or(DEFAULT_RATE),
        layout: Layout::usual(args.channels.unwrap_or(2)),
        format: args.format.unwrap_or(Format::S24),
        frames: None,
    }
}

fn input_spec(args: &Args, Reader { name, info, .. }: &Reader) -> Result<Spec> {
    let (rate, channels) = (info.rate, info.layout.channels);
    ensure!(
        args.rate.is_none_or(|asked| asked == rate),
        "{name} is at {rate} Hz and Sough does not resample; leave out --rate"
    );
    let layout = match args.channels {
        Some(asked) if channels == 1 => Layout::usual(asked),
        Some(asked) if asked != channels => {
            bail!("{name} has {channels} channels and Sough does not remix; leave out --channels")
        }
        _ => info.layout,
    };
    let fits_24_bits = info.integer_bits.is_some_and(|bits| bits <= 24);
    let format = args.format.unwrap_or(if fits_24_bits { Format::S24 } else { Format::F32 });
    Ok(Spec { rate, layout, format, frames: None })
}

/// The frames to write, unless there is no end or only a piped input knows it.
fn length(args: &Args, patch: &Patch, song: &Song, rate: u32, start: u64) -> Result<Option<u64>> {
    let played = if args.midi.is_some() { "song" } else { "note" };
    let (end, whose) = match (args.duration.map(|length| length.seconds(rate)), &args.input) {
        (Some(f64::INFINITY), _) => return Ok(None),
        (Some(seconds), _) => {
            ensure!(frames(seconds, rate) > 0, "-d is shorter than one frame at {rate} Hz");
            if seconds + args.start.unwrap_or(0.0) < song.seconds {
                say(format_args!(
                    "note: -d ends before the {played}, which lasts {}",
                    show_time(song.seconds)
                ));
            }
            return Ok(Some(frames(seconds, rate)));
        }
        (None, Some(path)) if !is_rereadable(path) => return Ok(None),
        (None, Some(path)) => (count_frames(path)?, "input"),
        (None, None) if args.midi.is_some() || args.hold.is_some() => {
            (frames(song.seconds + f64::from(patch.tail_seconds()), rate), played)
        }
        (None, None) => return Ok(Some(frames(DEFAULT_SECONDS, rate))),
    };
    let lasts = show_time(end as f64 / f64::from(rate));
    ensure!(start < end, "there is nothing to render: the {whose} ends at {lasts}");
    Ok(Some(end - start))
}

/// Counts by reading, since a header may give no length or a wrong one.
fn count_frames(path: &Path) -> Result<u64> {
    let (mut reader, mut frames) = (Reader::open(path)?, 0);
    while let Some(block) = reader.next()? {
        frames += block[0].len() as u64;
    }
    Ok(frames)
}
