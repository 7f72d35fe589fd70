//! A preset, and the limits of its format.

use crate::error::Error;
use crate::params::MACROS;
use crate::patch::Patch;
use crate::tuning::Tuning;

/// The version of the preset format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 1;
/// The longest preset, with its tuning, that is read.
pub const MAX_PRESET_BYTES: usize = 1 << 20;

/// A sound and the words that go with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    /// The name to show.
    pub name: String,
    /// Where a browser lists it.
    pub category: String,
    /// One line on what it sounds like.
    pub description: String,
    /// What each macro does, or nothing for one that is unused.
    pub macros: [String; MACROS],
    /// The sound. Its tuning is saved only as the text given to [`set_scale`](Self::set_scale) and
    /// [`set_keymap`](Self::set_keymap), so it does not travel with a patch from another preset.
    pub patch: Patch,
    scale: Option<String>,
    keymap: Option<String>,
}

impl Preset {
    /// The text of its Scala scale.
    pub fn scale(&self) -> Option<&str> {
        self.scale.as_deref()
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
