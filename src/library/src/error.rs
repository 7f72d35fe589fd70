//! Errors in the names, files and changes that users give.

use std::io;
use std::path::PathBuf;

use sough_support::printable;

/// Why a preset or a tuning could not be found, read, changed or saved. Each message is complete.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No preset has this name.
    #[error("unknown preset `{name}`; {}`sough presets` lists them all", hint(suggestions))]
    Unknown {
        /// The name as it was given.
        name: String,
        /// The names or paths that may have been meant, the likeliest first.
        suggestions: Vec<String>,
    },
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file or its folder could not be written. The message names it.
    #[error(transparent)]
    Write(io::Error),
    /// The file is larger than any of its kind may be.
    #[error("{} is too large: the limit is {} KiB", path.display(), limit / 1024)]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// The most bytes allowed.
        limit: usize,
    },
    /// No library would list a sound's file of this name.
    #[error("cannot write {}: a preset's name ends in .toml", path.display())]
    NotToml {
        /// The file.
        path: PathBuf,
    },
    /// Something in the file is wrong.
    #[error("{}: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        cause: sough_synth::Error,
    },
    /// A key or a value that was typed is wrong.
    #[error(transparent)]
    Typed(#[from] sough_synth::Error),
}

fn hint(suggestions: &[String]) -> String {
    let names: Vec<String> =
        suggestions.iter().map(|name| format!("`{}`", printable(name))).collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => format!("did you mean {only}? "),
        [rest @ .., last] => format!("did you mean {} or {last}? ", rest.join(", ")),
    }
}
