//! The names of the files that `render` writes.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sough_audio::Inputs;
use sough_library::check_sound_name;
use sough_render::numbered_path;

use crate::say;

/// `-o` and `--save` as they were typed, with `{n}` for the numbers of `--count`.
pub struct Names<'a> {
    pub audio: Option<&'a Path>,
    pub save: Option<&'a Path>,
    pub count: Option<u32>,
}

impl Names<'_> {
    /// That of the audio, or without any that of the saved sound.
    pub fn main(&self) -> Result<&Path> {
        self.audio.or(self.save).context("give -o or --save")
    }

    pub fn numbers(&self) -> RangeInclusive<u32> {
        1..=self.count.unwrap_or(1)
    }

    pub fn audio_of(&self, number: u32) -> Option<PathBuf> {
        self.audio.map(|path| self.numbered(path, number).unwrap_or(path.into()))
    }

    /// Where its name has no number, the first sound is the one that is saved.
    pub fn save_of(&self, number: u32) -> Option<PathBuf> {
        let path = self.save?;
        self.numbered(path, number).or((number == 1).then(|| path.into()))
    }

    /// Refuses names that cannot be used, before anything is written. `--steps` numbers its files too.
    pub fn check(&self, has_steps: bool) -> Result<()> {
        let has_number = numbered_path(self.main()?, 1, 1).is_some();
        ensure!(
            self.count.is_none() || has_number,
            "--count needs {{n}} in the name for each file's number, as in hit-{{n}}.wav"
        );
        if let Some(path) = self.save {
            check_sound_name(path)?;
            let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
            if let Some(folder) = folder.filter(|folder| self.numbered(folder, 1).is_none()) {
                ensure!(folder.is_dir(), "--save: there is no folder {}", folder.display());
            }
        }
        if has_number && self.count.is_none() && !has_steps {
            say("warning: without --count, {n} stays in the name as it is");
        }
        Ok(())
    }

    /// Refuses any name that would replace one of the `inputs`, to which it adds the `preset`. Only a
    /// `--save` with no number may replace that.
    pub fn protect(&self, inputs: &mut Inputs, preset: Option<&Path>) -> Result<()> {
        let plain_save = self.save.filter(|path| self.numbered(path, 1).is_none());
        plain_save.iter().try_for_each(|path| inputs.protect_from(path))?;
        preset.iter().for_each(|path| inputs.add("preset", path));
        for number in self.numbers() {
            let saved = self.save.and_then(|path| self.numbered(path, number));
            self.audio_of(number)
                .iter()
                .chain(&saved)
                .try_for_each(|it| inputs.protect_from(it))?;
        }
        Ok(())
    }

    /// `path` for one file of `--count`, if it has a place for the number.
    fn numbered(&self, path: &Path, number: u32) -> Option<PathBuf> {
        numbered_path(path, number, self.count?)
    }
}
