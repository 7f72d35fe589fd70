//! A sound as a delivered file describes it: with a hash in place of each recording that it holds.

use super::{About, Part, Sound};
use crate::error::Error;
use crate::source::data::Shared;
use crate::source::recording::Recording;
use crate::source::registry::LayerData;

const UNNAMED: &str = "recording";

type Slot<const EXAMPLES: bool> = Option<Shared<Recording<EXAMPLES>>>;

impl Sound {
    /// Like [`to_toml`](Self::to_toml), but it gives no recording away, nor the name that it had as a file.
    pub fn to_recipe(&self) -> String {
        let mut sound = self.clone();
        for data in sound.data_mut() {
            (data.grains, data.shots) = (withheld(&data.grains), withheld(&data.shots));
        }
        for part in sound.parts.iter_mut().filter(|part| part.holds_audio()) {
            (part.name, part.about) =
                (UNNAMED.into(), About { title: UNNAMED.into(), ..About::default() });
        }
        sound.to_toml()
    }

    /// Reads such a text, and takes its recordings and their names from `holder`.
    pub fn from_recipe(text: &str, holder: Option<&Self>) -> Result<Self, Error> {
        let mut sound = Self::parse(text, true)?;
        let held = || holder.into_iter().flat_map(|it| &it.parts).flat_map(|it| &it.patch.data);
        for data in sound.data_mut() {
            restore(&mut data.grains, held().map(|it| &it.grains))?;
            restore(&mut data.shots, held().map(|it| &it.shots))?;
        }
        for part in sound.parts.iter_mut().filter(|part| part.holds_audio() && part.name == UNNAMED)
        {
            let mut holders = holder.into_iter().flat_map(|it| &it.parts);
            if let Some(holder) = holders.find(|it| it.patch.data == part.patch.data) {
                (part.name, part.about) = (holder.name.clone(), holder.about.clone());
            }
        }
        Ok(sound)
    }

    /// Whether it holds recorded audio.
    pub fn holds_audio(&self) -> bool {
        self.parts.iter().any(Part::holds_audio)
    }

    fn data_mut(&mut self) -> impl Iterator<Item = &mut LayerData> {
        self.parts.iter_mut().flat_map(|part| &mut part.patch.data)
    }
}

impl Part {
    fn holds_audio(&self) -> bool {
        self.patch.data.iter().any(|data| data.grains.is_some() || data.shots.is_some())
    }
}

fn withheld<const EXAMPLES: bool>(slot: &Slot<EXAMPLES>) -> Slot<EXAMPLES> {
    Shared::unless_default(slot.as_ref()?.data().withheld())
}

fn restore<'a, const EXAMPLES: bool>(
    slot: &mut Slot<EXAMPLES>,
    mut held: impl Iterator<Item = &'a Slot<EXAMPLES>>,
) -> Result<(), Error> {
    if slot.as_ref().is_some_and(|it| it.data().is_withheld()) {
        *slot = held.find(|it| withheld(it) == *slot).ok_or(Error::Withheld)?.clone();
    }
    Ok(())
}
