//! Where a job gets its audio.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::output::is_special;
use crate::{Reader, Result, Samples};

/// Audio to read.
#[derive(Clone, Debug, PartialEq)]
pub enum Audio {
    /// A file, where `-` is standard input.
    File(PathBuf),
    /// Samples in memory.
    Samples(Arc<Samples>),
}

impl Audio {
    /// Opens it at its beginning.
    pub fn open(&self) -> Result<Reader> {
        match self {
            Self::File(path) => Reader::open(path),
            Self::Samples(samples) => Reader::new("the array".into(), samples.open()),
        }
    }

    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Whether it can be read only once.
    pub fn is_piped(&self) -> bool {
        self.path().is_some_and(is_special)
    }

    /// A file is counted by reading, since its header may give no length or a wrong one.
    pub fn count_frames(&self) -> Result<u64> {
        let (mut reader, mut frames) = (self.open()?, 0);
        if let (Self::Samples(_), Some(known)) = (self, reader.info.frames) {
            return Ok(known);
        }
        while let Some(block) = reader.next()? {
            frames += block[0].len() as u64;
        }
        Ok(frames)
    }
}

/// As an argument of a command.
impl From<OsString> for Audio {
    fn from(path: OsString) -> Self {
        Self::File(path.into())
    }
}
