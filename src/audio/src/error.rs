//! Why a file could not be read or made.

use std::io;

/// Why a file could not be read or made. A message names an option as `<name>`, which a front end
/// [words](sough_support::word_options) in its own way.
#[derive(Debug, thiserror::Error)]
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
    #[error("{0}")]
    Invalid(String),
}

/// What is wrong with a file that cannot be read.
#[derive(Debug, thiserror::Error)]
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

/// The result of reading or making a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error::Invalid`] with a formatted message.
#[macro_export]
macro_rules! invalid {
    ($($message:tt)+) => { $crate::Error::Invalid(format!($($message)+)) };
}

/// Returns an [`Error::Invalid`] unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::invalid!($($message)+));
        }
    };
}
