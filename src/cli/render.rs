//! `sough render`: plays a preset or a scene into an audio file or a pipe.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sough_audio::{Audio, Inputs, output, paths};
use sough_library::{Draft, load_keymap, load_scale, write_sound};
use sough_render::{Options, Render, Status, Steps, numbered_path};
use sough_support::{printable, units};
use sough_synth::Sound;
use sough_synth::no_effect::Purpose;

use crate::role::Role;
use crate::sound::{self, SoundArgs, WithArgs};
use crate::{console, destination, say};

const MAX_COUNT: u32 = 100_000;

#[derive(clap::Args)]
#[command(
    after_help = "Times read as 90, 1.5s, 250ms, 10m, 8h, 30d, 1:30:00, 8bars, 3beats or 48000smp.",
    mut_arg("duration", |arg| arg.help("The length, auto to end in silence, or inf for a pipe [default: 10 s, or that of --hold, --midi or --input]")),
    mut_arg("preset", |arg| arg.required(false).required_unless_present("from"))
)]
pub struct Args {
    /// The .wav, .flac or .ogg file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-", required_unless_present = "save")]
    output: Option<PathBuf>,
    #[command(flatten)]
    sound: SoundArgs,
    /// Start from the recipe in a file that Sough made, in place of a preset; a preset beside it lends its recordings
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    with: WithArgs,
    /// Move a knob over time, as in volume=-24@0,0@20s or volume=FILE.csv; may be repeated
    #[arg(long, value_name = "KEY=VALUE@TIME,…")]
    automate: Vec<String>,
    /// Nudge the knobs by the seed, from 0 to 1, for a related sound
    #[arg(long, value_name = "AMOUNT", value_parser = units::number(0.0..=1.0, &[]))]
    vary: Option<f64>,
    /// Write this many files on successive seeds; an n in braces in their name becomes the number
    #[arg(long, value_name = "N", value_parser = units::whole(1..=MAX_COUNT))]
    count: Option<u32>,
    /// Write each part as a file of its own, with one gain; its name goes after the file's, or for part in braces
    #[arg(long, requires = "output", conflicts_with = "count")]
    stems: bool,
    /// Write loops at so many even values of a macro, with one gain, as in storm=5
    #[arg(long, value_name = "KEY=COUNT", requires = "output", conflicts_with = "count")]
    steps: Option<Steps>,
    /// Keep the sound, with every change and the seed
    #[arg(long, value_name = "FILE.toml")]
    save: Option<PathBuf>,
    /// Tune the keys to a Scala scale
    #[arg(long, value_name = "FILE.scl")]
    scale: Option<PathBuf>,
    /// Lay the scale out with a Scala keyboard map
    #[arg(long, value_name = "FILE.kbm")]
    keymap: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Result<()> {
    let destination =
        args.output.as_deref().or(args.save.as_deref()).context("give -o or --save")?;
    args.check_names(destination)?;
    let (first, mut drawn_seed, saves_over, inputs) = args.job(destination)?;
    if let Some(path) = &args.output {
        destination::check_audio(path, first.options.file.duration)?;
    }
    let nth = |number: u32| {
        let mut job = first.with_later_seed(number - 1);
        args.vary.into_iter().for_each(|amount| job.vary(amount as f32));
        job
    };
    if args.stems || args.steps.is_some() {
        write_set(&args, &nth(1), destination, &inputs, drawn_seed)?;
        let preset = args.save.clone().map(|path| (path, saves_over));
        return write(&nth(1), None, preset, None, &mut HashSet::new());
    }
    if args.count > Some(1) && args.output.is_some() && nth(1).sounds_like(&nth(2))? {
        say(
            "warning: the seed changes nothing in this sound, so all files of --count are the same; \
             add --vary, or set each layer's `seed` to 0",
        );
    }
    let mut said = HashSet::new();
    for number in 1..=args.count.unwrap_or(1) {
        let job = nth(number);
        let audio =
            args.output.as_ref().map(|path| args.numbered(path, number).unwrap_or(path.clone()));
        // Where its name has no number, the first sound is the one that is saved.
        let preset = (args.save.as_ref())
            .and_then(|path| args.numbered(path, number).or((number == 1).then(|| path.clone())));
        write(&job, audio, preset.map(|path| (path, saves_over)), drawn_seed.take(), &mut said)?;
    }
    Ok(())
}

/// Writes the files of `--stems` and `--steps`, and prints their names.
fn write_set(
    args: &Args,
    job: &Render,
    path: &Path,
    inputs: &Inputs,
    drawn_seed: Option<u32>,
) -> Result<()> {
    let mut members = job.set(path, args.steps.as_ref(), args.stems)?;
    members.iter().try_for_each(|member| inputs.protect_from(&member.path))?;
    console::run(drawn_seed, |show| job.level_set(&mut members, show))?;
    let mut said = HashSet::new();
    for member in members {
        write(&member.job, Some(member.path.clone()), None, None, &mut said)?;
        writeln!(std::io::stdout(), "{}", printable(member.path.display()))?;
    }
    Ok(())
}

/// Writes one sound's `audio` and then its `preset`, with whether that is the file which was read. A
/// message that was `said` for an earlier sound
/// is not repeated.
fn write(
    job: &Render,
    audio: Option<PathBuf>,
    mut preset: Option<(PathBuf, bool)>,
    drawn_seed: Option<u32>,
    said: &mut HashSet<String>,
) -> Result<()> {
    let is_stream = audio.as_deref().is_some_and(output::is_special);
    let (mut sound, mut saved) = (None, Ok(()));
    let written = console::run(drawn_seed, |show| {
        let mut show_once = |status: Status| match &status {
            Status::Warning(text) | Status::Note(text) | Status::Adjustment(text)
                if !said.insert(text.clone()) => {}
            _ => show(status),
        };
        sound = preset.as_ref().map(|_| job.leveled_sound(&mut show_once)).transpose()?;
        let Some(audio) = audio else { return Ok(()) };
        job.write(&audio, &mut |status| {
            // Someone who listens through a pipe may never let the render end.
            if is_stream
                && matches!(status, Status::Progress(_))
                && let Some(((path, was_read), sound)) = preset.take().zip(sound.as_ref())
            {
                saved = write_sound(&path, sound, was_read);
            }
            show_once(status)
        })
    });
    saved?;
    written?;
    Ok(preset
        .zip(sound)
        .map_or(Ok(()), |((path, was_read), sound)| write_sound(&path, &sound, was_read))?)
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
            self.count.unwrap_or(1) == 1
                || !self.options.input.as_ref().is_some_and(Audio::is_piped),
            "--count reads the input once for each file, so it must be a file"
        );
        if self.count.is_none() && has_number {
            say("warning: without --count, {n} stays in the name as it is");
        }
        Ok(())
    }

    /// Refuses any name that would replace one of the `inputs`. Only a `--save` with no number may
    /// replace the `preset`.
    fn protect(&self, inputs: &mut Inputs, preset: Option<&Path>) -> Result<()> {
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

    /// The render of the first file, its seed if that was drawn, whether `--save` names the file
    /// that the sound was read from, and all that is read.
    fn job(&self, destination: &Path) -> Result<(Render, Option<u32>, bool, Inputs)> {
        let files = [
            (Role::Scale, self.scale.as_deref()),
            (Role::Keymap, self.keymap.as_deref()),
            (Role::Song, self.options.midi.as_deref()),
            (Role::Audio, self.options.input.as_ref().and_then(Audio::path)),
            (Role::Audio, self.options.sidechain.as_ref().and_then(Audio::path)),
        ];
        for (role, path) in files {
            path.iter().try_for_each(|path| role.check(path))?;
        }
        // Elsewhere, audio in the place of a preset is more likely meant as the input.
        let load = |name: &Path| match self.options.snr.is_some() || self.from.is_some() {
            true => sound::load_noise(name),
            false => sound::load(name, Purpose::Audio),
        };
        let (mut draft, mut options) = match &self.from {
            Some(path) => {
                let mut holder = self.sound.name().ok().map(load).transpose()?;
                let held = holder.as_ref().map(|it| &it.sound);
                ensure!(
                    held.is_none_or(Sound::holds_audio),
                    "--from cannot be used with a preset, except one that holds its recording"
                );
                let Render { sound, options } =
                    Render::recall(path, held, self.options.clone(), destination)?;
                let mut draft = Draft::from(sound);
                holder.iter_mut().for_each(|holder| draft.keep_files_of(holder));
                (draft, options)
            }
            None => (load(self.sound.name()?)?, self.options.clone()),
        };
        options.looped |= self.steps.is_some();
        ensure!(
            !options.looped || self.automate.is_empty(),
            "--loop cannot go with --automate, which does not repeat; a modulator does"
        );
        self.with.add_to(&mut draft, load)?;
        let drawn_seed = self.sound.change(&mut draft)?;
        for part in draft.sound.parts_mut() {
            self.scale.iter().try_for_each(|path| load_scale(part, path))?;
            self.keymap.iter().try_for_each(|path| load_keymap(part, path))?;
        }
        draft.automate(&self.automate, options.steady_bpm()).context("--automate")?;
        ensure!(
            self.count.is_none() || draft.seeded_parts().is_empty(),
            "--count gives every part a new seed for each file; to keep a noise, set a layer's `seed`"
        );

        let (job, mut inputs) =
            (Render::new(draft.sound.clone(), options), std::mem::take(&mut draft.inputs));
        job.add_inputs(&mut inputs);
        self.scale.iter().chain(&self.keymap).for_each(|path| inputs.add("tuning", path));
        self.protect(&mut inputs, draft.file.as_deref())?;
        sound::report(&draft, Purpose::Audio);
        let [read, saved] =
            [&draft.file, &self.save].map(|path| path.as_ref()?.canonicalize().ok());
        Ok((job, drawn_seed, read.is_some() && read == saved, inputs))
    }
}
