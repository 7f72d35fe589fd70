//! `--count` and `--vary`: several files from one render.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sough_synth::MAX_SEED;

use super::Render;
use crate::Result;

/// What stands for a file's number in its name.
const NUMBER: &str = "{n}";

impl Render {
    /// The same render with the seed that lies `steps` further on. After the highest comes 1.
    pub fn with_later_seed(&self, steps: u32) -> Self {
        let mut job = self.clone();
        if steps > 0 {
            job.mix.set_seed((self.mix.seed().max(1) - 1 + steps % MAX_SEED) % MAX_SEED + 1);
        }
        job
    }

    /// [Varies](crate::vary) each part by its seed.
    pub fn vary(&mut self, amount: f32) -> Result<()> {
        for patch in self.mix.parts_mut().iter_mut().map(|part| &mut part.preset.patch) {
            crate::vary(patch, amount, patch.seed())?;
        }
        Ok(())
    }
}

/// `path` with `number` for each `{n}`, padded so that `count` files sort, if it has any.
pub fn numbered_path(path: &Path, number: u32, count: u32) -> Option<PathBuf> {
    let digits = format!("{number:0width$}", width = count.to_string().len());
    let numbered = |part: &std::ffi::OsStr| {
        part.to_str().map_or(part.to_owned(), |text| OsString::from(text.replace(NUMBER, &digits)))
    };
    Some(path.iter().map(numbered).collect()).filter(|numbered| numbered != path)
}
