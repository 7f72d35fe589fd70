//! The files that users bring: sounds by name or by path, tunings, and tables. The command, the plugins
//! and the app share it. None of it is fit for the audio thread.

mod automation;
mod draft;
mod error;
mod files;
mod listing;
mod names;
mod points;
mod table;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use draft::{Change, Draft, with_level};
pub use error::Error;
pub use files::{check_sound_name, load_keymap, load_scale, read_sound, write_sound};
pub use listing::Listing;
pub use points::{Curve, Scale, read_curve, table_and_scale};
use sough_support::nearest;
use sough_synth::{About, Factory, Sound, search, simplified};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::names::{FACTORY_PREFIX, is_reserved, normalized};

const MAX_SUGGESTIONS: usize = 4;
/// Names a folder to use in place of the usual one.
const FOLDER_VARIABLE: &str = "SOUGH_PRESETS";
/// How deep presets may lie in subfolders.
const MAX_DEPTH: usize = 4;
/// With four bytes to a character, the file's name stays within every system's limit.
const MAX_NAME_CHARS: usize = 60;

/// The factory presets, and the user's own in one folder.
#[derive(Clone, Debug)]
pub struct Library {
    folder: PathBuf,
}

/// One preset of a [`Library`].
#[derive(Debug)]
pub struct Entry {
    /// What [`Library::load`] takes to find it again.
    pub name: String,
    /// Its file, unless it is a factory preset.
    pub path: Option<PathBuf>,
    /// The sound, or what is wrong with its file. One of the user's without a title or a category
    /// has its file's name, and the category `User`.
    pub sound: Result<Sound, Error>,
}

impl Entry {
    /// The entries that the words of `query` find, the best first.
    pub fn search<'a>(entries: &'a [Self], query: &str) -> Vec<&'a Self> {
        static NOTHING: About = About {
            title: String::new(),
            category: String::new(),
            description: String::new(),
            tags: Vec::new(),
        };
        search(query, entries, |&entry| {
            (&entry.name, entry.sound.as_ref().map_or(&NOTHING, Sound::about))
        })
    }
}

/// Where a preset is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// In the program.
    Factory(Factory),
    /// In a file, which may not exist.
    File(PathBuf),
}

impl Location {
    /// Reads the sound.
    pub fn read(&self) -> Result<Sound, Error> {
        match self {
            Self::Factory(factory) => Ok(factory.sound()),
            Self::File(path) => read_sound(path),
        }
    }
}

impl Library {
    /// The library in the system's usual folder for a program's data, or in `$SOUGH_PRESETS`.
    pub fn user() -> Self {
        let name = if cfg!(any(windows, target_os = "macos")) { "Sough" } else { "sough" };
        match std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => Self::at(folder),
            None => Self::at(dirs::data_dir().unwrap_or_default().join(name).join("presets")),
        }
    }

    /// The library in `folder`, which need not exist yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where the user's presets are kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every preset, sorted by category and name. The factory's categories come first, led by its
    /// most lifelike sounds, and files that cannot be read come last.
    pub fn entries(&self) -> Vec<Entry> {
        let files = self.files();
        let taken: HashSet<String> = files.iter().map(|(name, _)| normalized(name)).collect();
        let factory = Factory::all().iter().map(|factory| {
            let prefix = if taken.contains(factory.name()) { FACTORY_PREFIX } else { "" };
            let name = format!("{prefix}{}", factory.name());
            Entry { name, path: None, sound: Ok(factory.sound()) }
        });
        let own = files.into_iter().map(|(name, path)| {
            let sound = read_sound(&path).map(|sound| with_labels(sound, &path));
            Entry { name, path: Some(path), sound }
        });
        let mut entries: Vec<Entry> = factory.chain(own).collect();
        entries.sort_by_cached_key(|entry| {
            let category = entry.sound.as_ref().map_or("", |sound| &sound.about().category);
            let rank = Factory::CATEGORIES.iter().position(|known| *known == category);
            let rank = rank.unwrap_or(usize::MAX);
            let name = simplified(entry.name.trim_start_matches(FACTORY_PREFIX));
            (entry.sound.is_err(), rank, category.to_owned(), Factory::prominence(&name), name)
        });
        entries
    }

    /// Loads a factory preset or one of the user's by name, or any preset by its path.
    pub fn load(&self, name_or_path: impl AsRef<Path>) -> Result<Sound, Error> {
        self.locate(name_or_path)?.read()
    }

    /// Finds what [`load`](Self::load) would read.
    ///
    /// The factory names of release 0.1.0 come first, then a path, then the user's names, and last
    /// the factory names added since. So no new factory preset changes what a name meant.
    /// `factory:NAME` always means the factory's.
    pub fn locate(&self, name_or_path: impl AsRef<Path>) -> Result<Location, Error> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let factory = Factory::find(&name).map(Location::Factory);
        let asked = simplified(&name).strip_prefix(FACTORY_PREFIX).and_then(Factory::find);
        let own = || {
            let wanted = normalized(name.strip_suffix(".toml").unwrap_or(&name));
            let found = self.files().into_iter().find(|(own, _)| normalized(own) == wanted);
            found.map(|(_, path)| path)
        };
        let found = (asked.map(Location::Factory))
            .or_else(|| factory.clone().filter(|_| is_reserved(&name)))
            .or_else(|| existing_file(path).or_else(own).map(Location::File))
            .or(factory);
        if let Some(location) = found {
            return Ok(location);
        }
        let file = format!("{name}.toml");
        if existing_file(Path::new(&file)).is_some() {
            return Err(Error::Unknown { name: name.into(), suggestions: vec![file] });
        }
        if path.extension().is_some() || path.components().count() > 1 {
            return Ok(Location::File(path.into()));
        }
        let suggestions = self.suggestions(name.trim_start_matches(FACTORY_PREFIX));
        Err(Error::Unknown { name: name.into(), suggestions })
    }

    /// The names that an unknown one may have meant: those that its words find, or else one near it.
    fn suggestions(&self, typed: &str) -> Vec<String> {
        let entries = self.entries();
        let of_word = |word| Entry::search(&entries, word);
        let mut found = Entry::search(&entries, typed);
        if found.is_empty() {
            found.extend(
                typed.split(['-', ' ', '_']).filter(|word| word.len() > 2).flat_map(of_word),
            );
        }
        let mut suggestions =
            Vec::from_iter(found.iter().take(MAX_SUGGESTIONS).map(|it| it.name.clone()));
        // Among so many names, any word resembles one. A slip of the hand keeps the start and about the length.
        let is_near = |name: &&str| {
            name.len().abs_diff(typed.len()) < 2
                && name.to_lowercase().get(..1) == typed.to_lowercase().get(..1)
        };
        let mistyped =
            nearest(typed, entries.iter().map(|entry| entry.name.as_str()).filter(is_near));
        suggestions.extend(mistyped.filter(|_| found.is_empty()).map(str::to_owned));
        suggestions
    }

    /// The user's file that `name` does not reach, because a factory preset of that name wins.
    pub(crate) fn shadowed(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let name = simplified(&name.as_ref().to_string_lossy());
        let path = self.folder.join(format!("{name}.toml"));
        (is_reserved(&name) && path.is_file()).then_some(path)
    }

    /// The file in which [`save`](Self::save) keeps a preset of this name. Look whether it exists
    /// to ask before replacing it.
    pub fn path_for(&self, name: &str) -> PathBuf {
        let name: String = name.nfc().collect();
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("-").to_lowercase();
        let stem: String = stem.chars().take(MAX_NAME_CHARS).collect();
        let is_taken = stem.is_empty() || is_reserved(&stem) || is_device_name(&stem);
        let stem = if is_taken { format!("my-{stem}") } else { stem };
        self.folder.join(format!("{}.toml", stem.trim_end_matches('-')))
    }

    /// Saves `sound` under its title, replacing one of the user's with the same.
    pub fn save(&self, sound: &Sound) -> Result<PathBuf, Error> {
        let named =
            |cause| io::Error::other(format!("cannot write {}: {cause}", self.folder.display()));
        fs::create_dir_all(&self.folder).map_err(named).map_err(Error::Write)?;
        let path = self.path_for(&sound.title());
        write_sound(&path, sound, true).map(|()| path)
    }

    /// The user's files with their names. One whose name is already taken goes by its path.
    fn files(&self) -> Vec<(String, PathBuf)> {
        let walk = WalkDir::new(&self.folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
        let mut taken = HashSet::new();
        walk.sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")))
            .map(|path| {
                let inner = path.strip_prefix(&self.folder).unwrap_or(&path).with_extension("");
                let name = inner.to_string_lossy().into_owned();
                let is_free = !is_reserved(&name) && taken.insert(normalized(&name));
                (if is_free { name } else { path.to_string_lossy().into_owned() }, path)
            })
            .collect()
    }
}

/// The file at `path`, whichever way the accents in its name are encoded.
fn existing_file(path: &Path) -> Option<PathBuf> {
    let name = path.to_string_lossy();
    let others = [String::from_iter(name.nfd()), String::from_iter(name.nfc())].map(PathBuf::from);
    [path.to_owned()].into_iter().chain(others).find(|path| path.exists() && !path.is_dir())
}

fn with_labels(mut sound: Sound, path: &Path) -> Sound {
    let mut about = sound.about().clone();
    if about.title.is_empty() {
        about.title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    if about.category.is_empty() {
        about.category = "User".to_owned();
    }
    sound.set_about(about);
    sound
}

/// Windows keeps these names for devices, whatever the extension.
fn is_device_name(stem: &str) -> bool {
    let letters = stem.strip_suffix(|c: char| c.is_ascii_digit());
    matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(letters, Some("com" | "lpt"))
}
