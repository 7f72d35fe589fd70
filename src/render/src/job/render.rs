//! What is rendered: a sound with its options.

use sough_audio::{Audio, Inputs};
use sough_synth::{Patch, Sound, draw_seed};

use super::Options;

/// A sound to play into a file.
#[derive(Clone, Debug)]
pub struct Render {
    /// With its seeds, its tunings and its timeline.
    pub sound: Sound,
    /// How it is played.
    pub options: Options,
}

impl Render {
    /// If the sound's seed is 0, one is drawn.
    pub fn new(mut sound: Sound, options: Options) -> Self {
        if sound.seed() == 0 {
            sound.parts_mut()[0].patch.set_seed(draw_seed());
        }
        sound.separate_seeds();
        if options.sidechain.is_some() {
            sound.use_sidechain();
        }
        Self { sound, options }
    }

    pub(super) fn patches(&self) -> impl Iterator<Item = &Patch> + Clone {
        self.sound.parts().iter().map(|part| &part.patch)
    }

    /// Those that notes reach.
    pub(super) fn played_patches(&self) -> impl Iterator<Item = &Patch> {
        self.patches().enumerate().filter(|(part, _)| self.sound.hears_notes(*part)).map(|it| it.1)
    }

    /// A scene's title, or the name and the description of a preset.
    pub(super) fn title(&self) -> String {
        match (self.sound.is_scene(), &self.sound.first().name, &self.sound.about().description) {
            (true, ..) => self.sound.title(),
            (_, name, description) if description.is_empty() => name.clone(),
            (_, name, description) => format!("{name}: {description}"),
        }
    }

    /// Adds the files that it reads, which no output may replace.
    pub fn add_inputs(&self, inputs: &mut Inputs) {
        for (role, audio) in
            [("input", &self.options.input), ("sidechain", &self.options.sidechain)]
        {
            audio.iter().filter_map(Audio::path).for_each(|path| inputs.add(role, path));
        }
        self.options.midi.iter().for_each(|path| inputs.add("song", path));
    }
}
