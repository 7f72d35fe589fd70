//! `sough render`: plays a preset or a scene into an audio file or a pipe.

mod names;

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sough_audio::{Audio, Inputs, output};
use sough_library::{Draft, write_sound};
use sough_render::{Edits, Options, Render, Status, Steps};
use sough_support::{printable, units};
use sough_synth::Sound;
use sough_synth::no_effect::Purpose;

use self::names::Names;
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
    #[command(flatten)]
    edits: Edits,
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
    #[command(flatten)]
    options: Options,
}

/// What is known once every file has been read.
struct Prepared {
    /// The render of the first file, before it is varied.
    first: Render,
    drawn_seed: Option<u32>,
    /// The files that no output may replace.
    inputs: Inputs,
    /// Whether `--save` names the file that the sound was read from.
    saves_over: bool,
}

pub fn run(args: Args) -> Result<()> {
    let names =
        Names { audio: args.output.as_deref(), save: args.save.as_deref(), count: args.count };
    names.check(args.steps.is_some())?;
    ensure!(
        args.count.unwrap_or(1) == 1 || !args.options.input.as_ref().is_some_and(Audio::is_piped),
        "--count reads the input once for each file, so it must be a file"
    );
    let Prepared { first, mut drawn_seed, inputs, saves_over } = args.prepare(&names)?;
    if let Some(path) = names.audio {
        destination::check_audio(path, first.options.file.duration)?;
    }
    let nth = |number: u32| args.edits.variation(&first, number);
    let mut writer = Writer { saves_over, said: HashSet::new() };
    if args.stems || args.steps.is_some() {
        let job = nth(1);
        let mut members = job.set(names.main()?, args.steps.as_ref(), args.stems)?;
        members.iter().try_for_each(|member| inputs.protect_from(&member.path))?;
        console::run(drawn_seed, |show| job.level_set(&mut members, show))?;
        for member in members {
            writer.write(&member.job, Some(&member.path), None, None)?;
            writeln!(std::io::stdout(), "{}", printable(member.path.display()))?;
        }
        return writer.write(&job, None, names.save, None);
    }
    if args.count > Some(1) && names.audio.is_some() && nth(1).sounds_like(&nth(2))? {
        say(
            "warning: the seed changes nothing in this sound, so all files of --count are the same; \
             add --vary, or set each layer's `seed` to 0",
        );
    }
    for number in names.numbers() {
        let (audio, save) = (names.audio_of(number), names.save_of(number));
        writer.write(&nth(number), audio.as_deref(), save.as_deref(), drawn_seed.take())?;
    }
    Ok(())
}

/// Writes one sound after another.
struct Writer {
    /// Whether a saved sound replaces the file that it was read from, and so keeps its comments.
    saves_over: bool,
    /// A message that was said for an earlier sound is not repeated.
    said: HashSet<String>,
}

impl Writer {
    /// Writes the `audio`, and saves the sound if that has worked.
    fn write(
        &mut self,
        job: &Render,
        audio: Option<&Path>,
        save: Option<&Path>,
        drawn_seed: Option<u32>,
    ) -> Result<()> {
        let is_stream = audio.is_some_and(output::is_special);
        let (mut unsaved, mut saved) = (None, Ok(()));
        let written = console::run(drawn_seed, |show| {
            let mut show_once = |status: Status| match &status {
                Status::Warning(text) | Status::Note(text) | Status::Adjustment(text)
                    if !self.said.insert(text.clone()) => {}
                _ => show(status),
            };
            if let Some(path) = save {
                unsaved = Some((path, job.leveled_sound(&mut show_once)?));
            }
            let Some(audio) = audio else { return Ok(()) };
            job.write(audio, &mut |status| {
                // Someone who listens through a pipe may never let the render end.
                if is_stream
                    && matches!(status, Status::Progress(_))
                    && let Some((path, sound)) = unsaved.take()
                {
                    saved = write_sound(path, &sound, self.saves_over);
                }
                show_once(status)
            })
        });
        saved?;
        written?;
        if let Some((path, sound)) = unsaved {
            write_sound(path, &sound, self.saves_over)?;
        }
        Ok(())
    }
}

impl Args {
    fn prepare(&self, names: &Names) -> Result<Prepared> {
        self.check_roles()?;
        let (mut draft, mut options) = match &self.from {
            Some(path) => self.recall(path, names.main()?)?,
            None => (self.load(self.sound.name()?)?, self.options.clone()),
        };
        options.looped |= self.steps.is_some();
        self.with.add_to(&mut draft, |name| self.load(name))?;
        let drawn_seed = self.sound.change(&mut draft)?;
        self.edits.apply(&mut draft, &options)?;
        ensure!(
            self.count.is_none() || draft.seeded_parts().is_empty(),
            "--count gives every part a new seed for each file; to keep a noise, set a layer's `seed`"
        );

        let first = Render::new(draft.sound.clone(), options);
        let mut inputs = std::mem::take(&mut draft.inputs);
        first.add_inputs(&mut inputs);
        names.protect(&mut inputs, draft.file.as_deref())?;
        sound::report(&draft, Purpose::Audio);
        let [read, saved] =
            [&draft.file, &self.save].map(|path| path.as_ref()?.canonicalize().ok());
        let saves_over = read.is_some() && read == saved;
        if let Some(key) = draft.lost_lanes.first().filter(|_| saves_over) {
            bail!(
                "--save would delete the lane of `{key}` from its file; save under another name, or delete it there"
            );
        }
        Ok(Prepared { first, drawn_seed, inputs, saves_over })
    }

    fn check_roles(&self) -> Result<()> {
        let files = [
            (Role::Scale, self.edits.scale.as_deref()),
            (Role::Keymap, self.edits.keymap.as_deref()),
            (Role::Song, self.options.midi.as_deref()),
            (Role::Audio, self.options.input.as_ref().and_then(Audio::path)),
            (Role::Audio, self.options.sidechain.as_ref().and_then(Audio::path)),
        ];
        files.into_iter().try_for_each(|(role, path)| path.map_or(Ok(()), |it| role.check(it)))
    }

    /// Without `--snr` or `--from`, audio in the place of a preset is more likely meant as the input.
    fn load(&self, name: &Path) -> Result<Draft> {
        if self.options.snr.is_some() || self.from.is_some() {
            sound::load_noise(name)
        } else {
            sound::load(name, Purpose::Audio)
        }
    }

    /// The sound and the options in the recipe of the file at `path`.
    fn recall(&self, path: &Path, destination: &Path) -> Result<(Draft, Options)> {
        let mut holder = self.sound.name().ok().map(|name| self.load(name)).transpose()?;
        let held = holder.as_ref().map(|it| &it.sound);
        ensure!(
            held.is_none_or(Sound::holds_audio),
            "--from cannot be used with a preset, except one that holds its recording"
        );
        let Render { sound, options } =
            Render::recall(path, held, self.options.clone(), destination)?;
        let mut draft = Draft::from(sound);
        holder.iter_mut().for_each(|holder| draft.keep_files_of(holder));
        Ok((draft, options))
    }
}
