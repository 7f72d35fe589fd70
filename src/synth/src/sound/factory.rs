//! The presets that ship inside every binary.

use std::sync::OnceLock;

use super::{Part, Sound};

/// A preset that ships with Sough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factory {
    name: &'static str,
    toml: &'static str,
}

/// One entry for each file in `presets/`, listed by the build script.
const ALL: &[Factory] = &include!(concat!(env!("OUT_DIR"), "/factory.rs"));

impl Factory {
    /// The categories, in the order in which to list them.
    pub const CATEGORIES: &[&str] = &[
        "Colors",
        "Sleep and masking",
        "Scenes",
        "Nature",
        "Machines and rooms",
        "Drones and pads",
        "Keys, basses and leads",
        "Percussion",
        "Risers and whooshes",
        "Effects",
    ];

    /// Sorts the most lifelike presets, which lead their categories, before any other name.
    pub fn prominence(name: &str) -> usize {
        let featured = "weather forest seaside rainy-fireside downpour ocean thunderstorm hearth dawn-chorus light-rain summer-night brook gale tent-taps wind-chimes beehive railway record-crackle";
        featured.split(' ').position(|known| known == name).unwrap_or(usize::MAX)
    }

    /// Every factory preset and scene, by name.
    pub fn all() -> &'static [Self] {
        ALL
    }

    /// Those that are no scenes.
    pub fn presets() -> impl Iterator<Item = Self> {
        ALL.iter().copied().filter(|factory| !factory.sound().is_scene())
    }

    /// The one with this name, in any letter case and with spaces or hyphens.
    pub fn find(name: &str) -> Option<Self> {
        let name = simplified(name);
        ALL.iter().copied().find(|factory| factory.name == name)
    }

    /// The name that `sough render` takes: `deep-brown`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The preset's file as it was written, with its comments.
    pub fn toml(self) -> &'static str {
        self.toml
    }

    /// The sound. A preset's one part has the factory's name.
    pub fn sound(self) -> Sound {
        // Several scenes start from one preset, and so share its data and its tables.
        static SOUNDS: [OnceLock<Box<Sound>>; ALL.len()] = [const { OnceLock::new() }; _];
        let read = || {
            Sound::from_toml(self.toml)
                .expect("the tests read every factory sound")
                .named(self.name)
                .into()
        };
        Sound::clone(
            SOUNDS[ALL.iter().take_while(|it| it.name != self.name).count()].get_or_init(read),
        )
    }

    /// Its first part, which is all of a preset.
    pub fn preset(self) -> Part {
        self.sound().parts.swap_remove(0)
    }
}

/// Names match in any letter case, and with spaces, hyphens or underscores.
pub fn simplified(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '_'], "-")
}
