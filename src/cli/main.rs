//! The `sough` command. Each subcommand is one module with an `Args` and a `run`.

mod analyze;
mod console;
mod destination;
mod exports;
mod field;
mod fill;
#[cfg(test)]
mod fuzz;
mod learn;
mod manual;
mod params;
mod play;
mod presets;
mod render;
mod role;
mod shader;
mod signal;
mod sound;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use sough_audio::{interrupt, output};
use sough_support::{printable, word_options};

/// The exit code for bad input and for anything else that stops a command, as clap's own is.
const FAILED: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  sough play rain
  sough render pink -o pink.wav
  sough render brown -d 8h -o - | ffmpeg -i - brown.m4a
  sough analyze pink.wav --expect pink --plot pink.png";

/// Play, render, measure and draw exact noise
#[derive(Parser)]
#[command(name = "sough", version, after_help = EXAMPLES)]
enum Command {
    /// Play a preset or a scene through the sound device, until Ctrl-C
    Play(play::Args),
    /// Play a preset or a scene into a WAV, FLAC or Ogg file, or a pipe
    Render(Box<render::Args>),
    /// Measure the level, loudness and spectrum of an audio file
    Analyze(analyze::Args),
    /// Learn a preset from a recording: a texture such as rain, a room's tone, grains or one-shots
    Match(learn::Args),
    /// Close the gaps in a take with its own ambience, or write that ambience alone
    Fill(fill::Args),
    /// Write a test signal with an exact spectrum
    Signal(signal::Args),
    /// Write a preset's modulators as CSV, MIDI controllers or control voltage
    Trace(exports::TraceArgs),
    /// Draw noise as a picture, or write it as numbers
    Field(Box<field::Args>),
    /// Write a field as a function in GLSL, WGSL or HLSL
    Shader(shader::Args),
    /// Write an orbit's drift as a wavetable for other synthesizers
    Wavetable(exports::WavetableArgs),
    /// List the factory presets and your own
    Presets(presets::Args),
    /// List the parameters that presets and --set take
    Params(params::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Analyze(args) => return analyze::run(args),
            Self::Render(args) => render::run(*args),
            Self::Play(args) => play::run(args),
            Self::Match(args) => learn::run(args),
            Self::Fill(args) => fill::run(args),
            Self::Signal(args) => signal::run(args),
            Self::Trace(args) => exports::trace(args),
            Self::Field(args) => field::run(*args),
            Self::Shader(args) => shader::run(args),
            Self::Wavetable(args) => exports::wavetable(args),
            Self::Presets(args) => presets::run(args),
            Self::Params(args) => params::run(args),
            Self::Completions { shell } => manual::completions(shell),
            Self::Man => manual::man_page(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    let command = Command::try_parse().unwrap_or_else(|error| with_advice(error).exit());
    if !matches!(command, Command::Play(_)) {
        // Should this fail, an interrupted command only leaves its temporary file behind.
        let _ = interrupt::on_interrupt(|signal| {
            output::remove_unfinished_and(|| interrupt::exit_by(signal));
        });
    }
    match command.run() {
        Ok(code) => code,
        // A reader that has had enough, such as `head` or a player, is no fault of ours.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error:#}"));
            ExitCode::from(FAILED)
        }
    }
}

/// Someone who types a sound's name in place of a command wants to hear it.
fn with_advice(error: clap::Error) -> clap::Error {
    let typed = error.get(clap::error::ContextKind::InvalidSubcommand).map(ToString::to_string);
    let Some(name) = typed.filter(|name| sough_library::Library::user().locate(name).is_ok())
    else {
        return error;
    };
    let name = printable(shlex::try_quote(&name).unwrap_or_default());
    let advice = format!(
        "`{name}` is a sound, and no command\n\n  To hear it:    sough play {name}\n  To write it:   sough render {name} -o FILE.wav\n"
    );
    clap::Error::raw(error.kind(), advice)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(sough_render::Error::Write(cause)), _) => Some(cause),
        (_, Some(sough_picture::Error::Write(cause))) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(sough_audio::output::is_closed_pipe)
}

/// Tells the user something on standard error. Unlike `eprintln!`, it survives a closed pipe,
/// and no name in the message can steer the terminal.
fn say(message: impl std::fmt::Display) {
    let lines = Vec::from_iter(word_options(&message.to_string(), flag).split('\n').map(printable));
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// How an option is typed, if a subcommand has it.
fn flag(name: &str) -> Option<String> {
    let command = Command::command();
    let mut options = command.get_subcommands().flat_map(clap::Command::get_arguments);
    let option = options.find(|option| option.get_long() == Some(name))?;
    Some(option.get_short().map_or(format!("--{name}"), |short| format!("-{short}")))
}
