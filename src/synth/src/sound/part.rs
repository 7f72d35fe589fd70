//! One part of a sound, and the words that go with a part or a sound.

use crate::error::Error;
use crate::params::MACROS;
use crate::params::table::Mix;
use crate::patch::Patch;
use crate::tuning::Tuning;

/// What a browser shows of a sound, and searches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    /// The name to show.
    pub title: String,
    /// Where it is listed.
    pub category: String,
    /// One line on what it sounds like.
    pub description: String,
    /// Other words that people use for it.
    pub tags: Vec<String>,
}

/// A patch with its names and its level. A preset is a sound of one part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// What its keys open with, as in `rain.volume`.
    pub name: String,
    /// Its level, mute and solo in the scene.
    pub(super) mix: [f32; Mix::ALL.len()],
    /// The words that it has as a preset.
    pub about: About,
    /// What each macro does, or nothing for one that is unused.
    pub macros: [String; MACROS],
    /// The sound. Its tuning is saved only as the text given to [`set_scale`](Self::set_scale) and
    /// [`set_keymap`](Self::set_keymap), so it does not travel with a patch from another preset.
    pub patch: Patch,
    scale: Option<String>,
    keymap: Option<String>,
}

impl From<Patch> for Part {
    fn from(patch: Patch) -> Self {
        Self { patch, ..Self::default() }
    }
}

impl Part {
    /// The text of its Scala scale.
    pub fn scale(&self) -> Option<&str> {
        self.scale.as_deref()
    }

    /// What that scale calls itself, in its first line that is no comment.
    pub fn scale_description(&self) -> Option<&str> {
        self.scale()?.lines().map(str::trim).find(|line| !line.starts_with('!'))
    }

    /// The text of its Scala keyboard map.
    pub fn keymap(&self) -> Option<&str> {
        self.keymap.as_deref()
    }

    /// Stores the text of a `.scl` file and retunes the patch. An error changes nothing.
    pub fn set_scale(&mut self, text: Option<&str>) -> Result<(), Error> {
        self.patch.tuning = Tuning::from_scala(text, self.keymap())?;
        self.scale = text.map(str::to_owned);
        Ok(())
    }

    /// Stores the text of a `.kbm` file and retunes the patch. An error changes nothing.
    pub fn set_keymap(&mut self, text: Option<&str>) -> Result<(), Error> {
        self.patch.tuning = Tuning::from_scala(self.scale(), text)?;
        self.keymap = text.map(str::to_owned);
        Ok(())
    }
}
