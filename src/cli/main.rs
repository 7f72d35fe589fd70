//! The `sough` command. Each subcommand is one module with an `Args` and a `run`.

#![allow(dead_code)]

mod output;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// The exit code for bad input and for anything else that stops a command, as clap's own is.
const FAILED: u8 = 2;

/// Render, measure and draw exact noise
#[derive(Parser)]
#[command(name = "sough", version)]
enum Command {}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {}
    }
}

fn main() -> ExitCode {
    match Command::try_parse().map_err(|error| error.exit()).and_then(Command::run) {
        Ok(code) => code,
        // A reader that has had enough, such as `head` or a player, is no fault of ours.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error:#}"));
            ExitCode::from(FAILED)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

/// Tells the user something on standard error. Unlike `eprintln!`, it survives a closed pipe.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
