//! Why a job could not be done.

use std::io;

/// Why a job could not be done. Each message is complete, and calls a job's settings by the
/// command's flags.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An audio file or a song could not be read.
    #[error("cannot read {name}: {cause}")]
    Read {
        /// The file, or `standard input`.
        name: String,
        /// What is wrong with it.
        cause: ReadError,
    },
    /// The destination could not be written. The message names it.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// A setting is out of range, or does not go with the others or with the sound.
    #[error("{message}")]
    Invalid {
        /// The name of the job's field to change.
        field: &'static str,
        /// What is wrong, and what would be right.
        message: String,
    },
    /// The engine refused the patch or its setup.
    #[error(transparent)]
    Engine(#[from] sough_synth::Error),
}

/// What is wrong with a file that cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is audio that Sough has no decoder for, or no audio at all.
    #[error(
        "{0}; convert it on the way in with `ffmpeg -i FILE -f wav - | sough …`, naming `-` as \
         the file"
    )]
    Unsupported(String),
    /// It is damaged, or passes one of Sough's limits.
    #[error("{0}")]
    Invalid(String),
}

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error::Invalid`] for a field, with a formatted message.
macro_rules! invalid {
    ($field:literal, $($message:tt)+) => {
        $crate::Error::Invalid { field: $field, message: format!($($message)+) }
    };
}

/// Returns an [`Error::Invalid`] for a field unless the condition holds.
macro_rules! require {
    ($condition:expr, $($rest:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::invalid!($($rest)+));
        }
    };
}

pub(crate) use {invalid, require};
