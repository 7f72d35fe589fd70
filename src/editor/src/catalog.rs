//! The presets as the browser lists, filters and steps through them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use sough_library::{Entry, Library};
use sough_synth::{Global, Mode, Section, Sound};

use super::preferences::Preferences;
use super::session::Session;

/// The part of the library that is listed.
#[derive(Clone, Default, PartialEq)]
pub enum Filter {
    #[default]
    All,
    Favorites,
    Category(String),
}

impl Filter {
    pub fn name(&self) -> &str {
        match self {
            Self::All => "All",
            Self::Favorites => "Favorites",
            Self::Category(name) => name,
        }
    }
}

pub struct Catalog {
    pub library: Library,
    pub search: String,
    pub filter: Filter,
    /// The only value of `mode` that is listed.
    pub mode: Option<f32>,
    has_input: bool,
    /// Read when first needed, so that a host that only scans the plugin touches no file.
    entries: OnceCell<Vec<Entry>>,
    favorites: OnceCell<BTreeSet<String>>,
    /// The entry last loaded, since two presets may show the same name.
    loaded: Option<String>,
}

impl Catalog {
    pub fn new(library: Library, has_input: bool) -> Self {
        let (search, mode, entries, favorites) = Default::default();
        let filter = if has_input { Filter::Category("Effects".into()) } else { Filter::All };
        Self { library, search, filter, mode, has_input, entries, favorites, loaded: None }
    }

    pub fn rescan(&mut self) {
        self.entries.take();
        self.favorites.take();
    }

    fn list_all(&mut self) {
        (self.search, self.filter, self.mode) = Default::default();
    }

    fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| {
            let mut entries = self.library.entries();
            entries.retain(|entry| {
                self.has_input || !entry.sound.as_ref().is_ok_and(Sound::needs_input)
            });
            entries
        })
    }

    /// Each filter, with how many of its presets the search finds.
    pub fn filters(&self) -> Vec<(Filter, usize)> {
        let groups = self.entries().chunk_by(|a, b| category(a) == category(b));
        let categories = groups.map(|group| Filter::Category(category(&group[0]).to_owned()));
        let found = self.found();
        let counted = |filter| {
            let count = found.iter().filter(|entry| self.passes(&filter, entry)).count();
            (filter, count)
        };
        [Filter::All, Filter::Favorites].into_iter().chain(categories).map(counted).collect()
    }

    /// The presets that the search finds and the filter passes, the best match first.
    pub fn listed(&self) -> Vec<&Entry> {
        self.found().into_iter().filter(|entry| self.passes(&self.filter, entry)).collect()
    }

    fn found(&self) -> Vec<&Entry> {
        let mut found = Entry::search(self.entries(), &self.search);
        found.retain(|entry| {
            self.mode.is_none_or(|mode| {
                entry.sound.as_ref().is_ok_and(|it| it.get(Global::Mode.of(0)) == mode)
            })
        });
        found
    }

    fn passes(&self, filter: &Filter, entry: &Entry) -> bool {
        match filter {
            Filter::All => true,
            Filter::Favorites => self.is_favorite(entry),
            Filter::Category(name) => name == category(entry),
        }
    }

    pub fn is_favorite(&self, entry: &Entry) -> bool {
        // A file that cannot be read is reported when the user tries to change it.
        let read = || Preferences::read(&self.library).unwrap_or_default().favorites;
        self.favorites.get_or_init(read).contains(&lasting_name(entry))
    }

    pub fn set_favorite(&mut self, name: String, is_favorite: bool) -> Result<(), String> {
        self.favorites.take();
        Preferences::update(&self.library, |preferences| {
            if is_favorite {
                preferences.favorites.insert(name);
            } else {
                preferences.favorites.remove(&name);
            }
        })
    }

    /// The name of the entry that `sound` came from.
    pub fn origin(&self, sound: &Sound) -> Option<&str> {
        let alike = self.entries().iter().filter(|entry| title(entry) == sound.about().title);
        let score = |entry: &&Entry| {
            (self.loaded.as_ref() == Some(&entry.name), category(entry) == sound.about().category)
        };
        alike.max_by_key(score).map(|entry| entry.name.as_str())
    }

    /// Loads an entry or `adds` its parts, or reports what is wrong with it and leaves the sound alone.
    pub fn load(&mut self, session: &mut Session, name: &str, adds: bool) {
        // The file may have been fixed or changed since it was listed.
        if self.entries().iter().any(|entry| entry.name == name && entry.path.is_some()) {
            self.rescan();
        }
        match self.entries().iter().find(|entry| entry.name == name).map(|entry| &entry.sound) {
            Some(Ok(added)) if adds => {
                session.add_parts(added.clone()).unwrap_or_else(|error| session.report(error))
            }
            Some(Ok(sound)) => {
                session.load_picked(sound.clone());
                self.loaded = Some(name.to_owned());
            }
            Some(Err(error)) => session.report(error),
            None => session.report(format!("The preset {name} is no longer there.")),
        }
    }

    /// Loads the next listed preset, or with a `direction` of -1 the previous one.
    pub fn step(&mut self, session: &mut Session, direction: isize) {
        if self.listed().is_empty() {
            self.list_all();
        }
        let mut entries = self.listed();
        entries.retain(|entry| entry.sound.is_ok());
        let origin = self.origin(session.sound());
        let index = match entries.iter().position(|entry| Some(entry.name.as_str()) == origin) {
            Some(index) => index as isize + direction,
            None => direction.min(0),
        };
        if let Some(index) = index.checked_rem_euclid(entries.len() as isize) {
            self.load(session, &entries[index as usize].name.clone(), false);
        }
    }

    /// Writes `sound` into the user's folder, and makes it the unedited sound.
    pub fn save(&mut self, session: &mut Session, sound: Sound) -> Result<(), String> {
        let path = self.library.save(&sound).map_err(|error| error.to_string())?;
        self.rescan();
        self.list_all();
        let entry = self.entries().iter().find(|entry| entry.path.as_ref() == Some(&path));
        self.loaded = entry.map(|entry| entry.name.clone());
        session.load(sound);
        Ok(())
    }
}

/// A name that stays the same when the user saves a preset under a factory preset's name.
pub fn lasting_name(entry: &Entry) -> String {
    let is_plain_factory = entry.path.is_none() && !entry.name.starts_with("factory:");
    format!("{}{}", if is_plain_factory { "factory:" } else { "" }, entry.name)
}

/// Whether it sounds as soon as it is loaded.
pub fn is_drone(entry: &Entry) -> bool {
    entry.sound.as_ref().is_ok_and(|it| {
        !it.needs_input() && it.parts().iter().any(|part| part.patch.mode() == Mode::Drone)
    })
}

pub fn title(entry: &Entry) -> &str {
    entry.sound.as_ref().map_or(&entry.name, |sound| &sound.about().title)
}

pub fn category(entry: &Entry) -> &str {
    entry.sound.as_ref().map_or("Unreadable", |sound| &sound.about().category)
}

pub fn description(entry: &Entry) -> &str {
    entry.sound.as_ref().map_or("Cannot be read. Click to see why.", |it| &it.about().description)
}
