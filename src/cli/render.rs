//! `sough render`: plays a preset or a mix into an audio file or a pipe.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sough_library::no_effect::Purpose;
use sough_library::{
    Automation, Inputs, Time, load_keymap, load_scale, output, paths, units, with_level, write_mix,
};
use sough_render::audio::{Format, Layout};
use sough_render::{Length, Level, NamedLayout, RecipeJob, Render, Status, numbered_path};

use crate::destination::FileArgs;
use crate::parse::Threads;
use crate::role::Role;
use crate::sound::{Sound, SoundArgs};
use crate::{console, destination, parse, say};

const MAX_COUNT: u32 = 100_000;

#[derive(clap::Args)]
#[command(
    after_help = "Times read as 90, 1.5s, 250ms, 10m, 8h, 30d, 1:30:00, 8bars or 3beats. -d also takes frames: 48000smp.",
    mut_arg("preset", |arg| arg.required(false).required_unless_present("from"))
)]
pub struct Args {
    /// The .wav, .flac or .ogg file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-", required_unless_present = "save")]
    output: Option<PathBuf>,
    /// The length, auto to end in silence, or inf for a pipe [default: 10 s, or that of --hold, --midi or --input]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse_for_render)]
    duration: Option<Length>,
    #[command(flatten)]
    sound: SoundArgs,
    /// Start from the recipe in a file that Sough made, in place of a preset
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    from: Option<PathBuf>,
    /// Mix in another preset; its name or number opens its keys, as in --set rain.volume=-3; may be repeated
    #[arg(long, value_name = "PRESET[=DB]", value_parser = with_level)]
    with: Vec<(PathBuf, f32)>,
    /// Move a knob over time, as in volume=-24@0,0@20s or volume=FILE.csv; may be repeated
    #[arg(long, value_name = "KEY=VALUE@TIME,…")]
    automate: Vec<String>,
    /// Nudge the knobs by the seed, from 0 to 1, for a related sound
    #[arg(long, value_name = "AMOUNT", value_parser = units::number(0.0..=1.0, &[]))]
    vary: Option<f64>,
    /// Write this many files on successive seeds; an n in braces in their name becomes the number
    #[arg(long, value_name = "N", value_parser = units::whole(1..=MAX_COUNT))]
    count: Option<u32>,
    /// Keep the preset or the mix, with every change and the seed
    #[arg(long, value_name = "FILE.toml")]
    save: Option<PathBuf>,
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = parse::channels)]
    channels: Option<u16>,
    /// Speakers with a low-passed LFE, or first-order ambisonics
    #[arg(long, ignore_case = true, conflicts_with = "channels")]
    #[arg(value_parser = parse::one_of(NamedLayout::ALL.iter().copied()))]
    layout: Option<NamedLayout>,
    /// Dithered integers of 16, 24 or 32 bits, or floats [default: s24]
    #[arg(long, ignore_case = true, value_parser = parse::format())]
    format: Option<Format>,
    #[command(flatten)]
    file: FileArgs,
    #[command(flatten)]
    level: LevelArgs,
    /// Fade in and out over this time
    #[arg(long, value_name = "TIME", value_parser = Time::parse, allow_hyphen_values = true)]
    fade: Option<Time>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", value_parser = Time::parse, allow_hyphen_values = true)]
    start: Option<Time>,
    /// Make a drone repeat with no seam
    #[arg(long = "loop", conflicts_with_all = ["fade", "start", "note", "hold", "midi", "input"])]
    looped: bool,
    /// Hold these keys, as in 60, F#3 or C4,E4,G4; may be repeated [default: C4 for a keys preset]
    #[arg(long, value_name = "N", value_parser = units::key, value_delimiter = ',')]
    #[arg(conflicts_with = "midi", allow_negative_numbers = true)]
    note: Vec<u8>,
    /// Release the keys after this time [default: never]
    #[arg(long, value_name = "TIME", value_parser = Time::parse_length, allow_hyphen_values = true)]
    #[arg(conflicts_with = "midi")]
    hold: Option<Time>,
    /// Play a MIDI file
    #[arg(long, value_name = "FILE")]
    midi: Option<PathBuf>,
    /// The channels of it to play, as in 1,10 [default: all but General MIDI's drums]
    #[arg(long, value_name = "N,…", value_delimiter = ',', requires = "midi", value_parser = units::whole::<u8>(1..=16))]
    midi_channels: Vec<u8>,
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
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
struct LevelArgs {
    /// Scale the file to this RMS level in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    #[arg(conflicts_with = "lufs")]
    rms: Option<f64>,
    /// Scale the file to this integrated loudness
    #[arg(long, value_parser = units::number(-60.0..=0.0, &["lufs"]), allow_hyphen_values = true)]
    lufs: Option<f64>,
    /// Scale the file to this sample peak in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["rms", "lufs", "true_peak"])]
    peak: Option<f64>,
    /// Scale the file to this true peak in dBTP; beside --rms or --lufs, keep it under that
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    true_peak: Option<f64>,
}

impl LevelArgs {
    fn apply(&self, job: &mut Render) {
        let mean = self.rms.map(Level::Rms).or(self.lufs.map(Level::Lufs));
        if mean.is_some() {
            (job.level, job.ceiling_db) = (mean, self.true_peak.or(job.ceiling_db));
        } else if let Some(peak) =
            self.peak.map(Level::Peak).or(self.true_peak.map(Level::TruePeak))
        {
            (job.level, job.ceiling_db) = (Some(peak), None);
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let destination =
        args.output.as_deref().or(args.save.as_deref()).context("give -o or --save")?;
    args.check_names(destination)?;
    let (first, mut drawn_seed) = args.job(destination)?;
    if let Some(path) = &args.output {
        destination::check_audio(path, first.length)?;
    }
    let nth = |number: u32| {
        let mut job = first.with_later_seed(number - 1);
        args.vary.map_or(Ok(()), |amount| job.vary(amount as f32)).map(|()| job)
    };
    if args.count > Some(1) && args.output.is_some() && nth(1)?.sounds_like(&nth(2)?)? {
        say(
            "warning: the seed changes nothing in this sound, so all files of --count are the same; \
             add --vary, or set each layer's `seed` to 0",
        );
    }
    let mut said = HashSet::new();
    for number in 1..=args.count.unwrap_or(1) {
        let job = nth(number)?;
        let audio =
            args.output.as_ref().map(|path| args.numbered(path, number).unwrap_or(path.clone()));
        // Where its name has no number, the first sound is the one that is saved.
        let preset = (args.save.as_ref())
            .and_then(|path| args.numbered(path, number).or((number == 1).then(|| path.clone())));
        write(&job, audio, preset, drawn_seed.take(), &mut said)?;
    }
    Ok(())
}

/// Writes one sound's `audio` and then its `preset`. A message that was `said` for an earlier sound
/// is not repeated.
fn write(
    job: &Render,
    audio: Option<PathBuf>,
    mut preset: Option<PathBuf>,
    drawn_seed: Option<u32>,
    said: &mut HashSet<String>,
) -> Result<()> {
    let is_stream = audio.as_deref().is_some_and(output::is_special);
    let (mut mix, mut saved) = (None, Ok(()));
    let written = console::run(drawn_seed, |show| {
        let mut show_once = |status: Status| match &status {
            Status::Warning(text) | Status::Note(text) | Status::Adjustment(text)
                if !said.insert(text.clone()) => {}
            _ => show(status),
        };
        mix = preset.as_ref().map(|_| job.leveled_mix(&mut show_once)).transpose()?;
        let Some(audio) = audio else { return Ok(()) };
        job.write(audio, &mut |status| {
            // Someone who listens through a pipe may never let the render end.
            if is_stream
                && matches!(status, Status::Progress(_))
                && let Some((path, mix)) = preset.take().zip(mix.as_ref())
            {
                saved = write_mix(&path, mix);
            }
            show_once(status)
        })
    });
    saved?;
    written?;
    Ok(preset.zip(mix).map_or(Ok(()), |(path, mix)| write_mix(&path, &mix))?)
}

impl Args {
    /// `path` for one file of `--count`, if it has a place for the number.
    fn numbered(&self, path: &Path, number: u32) -> Option<PathBuf> {
        numbered_path(path, number, self.count?)
    }

    /// Refuses names that `--count` or `--save` cannot use, before anything is written.
    fn check_names(&self, destination: &Path) -> Result<()> {
        let has_number = numbered_path(destination, 1, 1).is_some();
        ensure!(
            self.count.is_none() || has_number,
            "--count needs {{n}} in the name for each file's number, as in hit-{{n}}.wav"
        );
        if let Some(path) = &self.save {
            ensure!(paths::extension(path) == "toml", "--save takes a name that ends in .toml");
            let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
            if let Some(folder) = folder.filter(|folder| self.numbered(folder, 1).is_none()) {
                ensure!(folder.is_dir(), "--save: there is no folder {}", folder.display());
            }
        }
        ensure!(
            self.count.unwrap_or(1) == 1 || !self.input.as_deref().is_some_and(output::is_special),
            "--count reads the input once for each file, so it must be a file"
        );
        if self.count.is_none() && has_number {
            say("warning: without --count, {n} stays in the name as it is");
        }
        Ok(())
    }

    /// The files that the options name to be read, apart from presets.
    fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        let named = [
            ("input", &self.input),
            ("song", &self.midi),
            ("scale", &self.scale),
            ("keyboard map", &self.keymap),
        ];
        for (role, path) in named {
            path.iter().for_each(|path| inputs.add(role, path));
        }
        let tables = self.automate.iter().filter_map(|text| Automation::table(text));
        tables.for_each(|(_, path)| inputs.add("table", path));
        self.sound.add_tables(&mut inputs);
        inputs
    }

    /// Refuses any name that would replace one of the `inputs`. Only a `--save` with no number may
    /// replace the `preset`.
    fn protect(&self, mut inputs: Inputs, preset: Option<&Path>) -> Result<()> {
        let plain_save = self.save.as_deref().filter(|path| self.numbered(path, 1).is_none());
        plain_save.iter().try_for_each(|path| inputs.protect_from(path))?;
        preset.iter().for_each(|path| inputs.add("preset", path));
        for number in 1..=self.count.unwrap_or(1) {
            let audio =
                self.output.iter().map(|path| self.numbered(path, number).unwrap_or(path.clone()));
            let saved = self.save.iter().filter_map(|path| self.numbered(path, number));
            audio.chain(saved).try_for_each(|path| inputs.protect_from(&path))?;
        }
        Ok(())
    }

    /// The render of the first file, and its seed if that was drawn.
    fn job(&self, destination: &Path) -> Result<(Render, Option<u32>)> {
        let files = [
            (Role::Scale, &self.scale),
            (Role::Keymap, &self.keymap),
            (Role::Song, &self.midi),
            (Role::Audio, &self.input),
        ];
        for (role, path) in files {
            path.iter().try_for_each(|path| role.check(path))?;
        }
        let recalled =
            self.from.as_deref().map(|path| self.recall(path, destination)).transpose()?;
        let mut sound = match &recalled {
            Some(job) => Sound { mix: job.mix.clone(), settings: Vec::new(), file: None },
            None => self.sound.named(Purpose::Audio)?,
        };
        let mut inputs = self.inputs();
        for (name, level_db) in &self.with {
            let other = Sound::load(name, Purpose::Audio)?;
            other.file.iter().for_each(|path| inputs.add("preset of --with", path));
            sound.add(other, *level_db).context("--with")?;
        }
        self.protect(inputs, sound.file.as_deref())?;
        let drawn_seed = self.sound.change(&mut sound)?;
        for part in sound.mix.parts_mut() {
            self.scale.iter().try_for_each(|path| load_scale(&mut part.preset, path))?;
            self.keymap.iter().try_for_each(|path| load_keymap(&mut part.preset, path))?;
        }
        let mut job = recalled.unwrap_or_else(|| Render::new(sound.mix.clone()));
        job.mix = sound.mix.clone();
        self.apply(&mut job)?;
        self.file.apply(&mut job.file, destination, self.format)?;

        let mut lanes = Vec::new();
        for text in &self.automate {
            lanes.extend(Automation::load(text, &job.mix, job.steady_bpm()).context("--automate")?);
        }
        sound.settings.extend(lanes.iter().map(|lane| lane.knob));
        // What is typed now replaces what a recipe has for the same knob.
        job.automation.retain(|lane| !sound.settings.contains(&lane.knob));
        job.automation.extend(lanes);
        sound.warn(Purpose::Audio);
        let sets_later_seed =
            sound.settings.iter().any(|knob| knob.part() > Some(0) && knob.param().key() == "seed");
        ensure!(
            self.count.is_none() || !sets_later_seed,
            "--count gives every part a new seed for each file; to keep a noise, set a layer's `seed`"
        );
        if self.save.is_some() && !job.automation.is_empty() {
            say("note: --save keeps no automation; the audio file's recipe does, for --from");
        }
        Ok((job, drawn_seed))
    }

    fn recall(&self, path: &Path, destination: &Path) -> Result<Render> {
        let RecipeJob::Render { job, had_song, had_input } = RecipeJob::read(path, destination)?
        else {
            bail!("{} holds a test signal; use `sough signal --from`", path.display())
        };
        let (name, is_played) = (path.display(), self.midi.is_some() || !self.note.is_empty());
        let cannot_loop =
            is_played || self.fade.or(self.start).is_some() || !self.automate.is_empty();
        ensure!(
            !job.looped || !cannot_loop,
            "{name} is a loop, which a fade, a start, notes or automation would break; keep its sound \
             with `--from {name} --save FILE.toml`, and render that"
        );
        ensure!(!had_song || is_played, "the recipe of {name} lacks its song; add --midi FILE");
        ensure!(
            !had_input || self.input.is_some(),
            "the recipe of {name} lacks its input; add --input FILE"
        );
        Ok(*job)
    }

    /// Lays each option that was given over `job`.
    fn apply(&self, job: &mut Render) -> Result<()> {
        if self.channels.is_some() || self.layout.is_some() {
            (job.layout, job.named_layout) = (self.channels.map(Layout::usual), self.layout);
        }
        if self.midi.is_some() {
            (job.notes, job.hold) = Default::default();
        } else if !self.note.is_empty() {
            job.notes.clone_from(&self.note);
        }
        (job.midi, job.input) = (self.midi.clone(), self.input.clone());
        job.length = self.duration.or(job.length);
        job.rate = self.rate.or(job.rate);
        job.format = self.format.or(job.format);
        self.level.apply(job);
        if !self.midi_channels.is_empty() {
            job.midi_channels.clone_from(&self.midi_channels);
        }
        job.bpm = self.bpm.or(job.bpm);
        job.snr_db = self.snr.or(job.snr_db);
        job.looped |= self.looped;
        job.threads = self.threads.limit;
        let [fade, start, hold] =
            [self.fade, self.start, self.hold].map(|time| time.map(|it| job.seconds(it)));
        job.fade = fade.transpose()?.unwrap_or(job.fade);
        job.start = start.transpose()?.unwrap_or(job.start);
        job.hold = hold.transpose()?.or(job.hold);
        Ok(())
    }
}
