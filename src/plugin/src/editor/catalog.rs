//! The presets as the browser lists, filters and steps through them.

use std::cell::OnceCell;

use sough_library::{Entry, Library};
use sough_synth::{Preset, Source};

use super::session::Session;

pub struct Catalog {
    pub library: Library,
    pub search: String,
    pub category: Option<String>,
    has_input: bool,
    /// Read when first needed, so that a host that only scans the plugin touches no file.
    entries: OnceCell<Vec<Entry>>,
    /// The entry last loaded, since two presets may show the same name.
    loaded: Option<String>,
}

impl Catalog {
    pub fn new(library: Library, has_input: bool) -> Self {
        let (search, entries) = Default::default();
        Self { library, search, category: None, has_input, entries, loaded: None }
    }

    pub fn rescan(&mut self) {
        self.entries.take();
    }

    fn list_all(&mut self) {
        (self.search, self.category) = Default::default();
    }

    fn entries(&self) -> &[Entry] {
        let needs_input = |preset: &Preset| preset.patch.sources().contains(&Source::Input);
        self.entries.get_or_init(|| {
            let mut entries = self.library.entries();
            entries.retain(|entry| self.has_input || !entry.preset.as_ref().is_ok_and(needs_input));
            entries
        })
    }

    /// Each category, with how many of its presets the search finds.
    pub fn categories(&self) -> Vec<(String, usize)> {
        let groups = self.entries().chunk_by(|a, b| category(a) == category(b));
        let found = |group: &[Entry]| group.iter().filter(|entry| self.is_found(entry)).count();
        groups.map(|group| (category(&group[0]).to_owned(), found(group))).collect()
    }

    /// The presets that the search finds in the chosen category.
    pub fn listed(&self) -> Vec<&Entry> {
        let is_chosen = |entry| self.category.as_ref().is_none_or(|it| it == category(entry));
        self.entries().iter().filter(|entry| is_chosen(entry) && self.is_found(entry)).collect()
    }

    fn is_found(&self, entry: &Entry) -> bool {
        let text = format!("{} {} {}", title(entry), category(entry), description(entry));
        let text = text.to_lowercase();
        self.search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    /// The name of the entry that `preset` came from.
    pub fn origin(&self, preset: &Preset) -> Option<&str> {
        let alike = self.entries().iter().filter(|entry| title(entry) == preset.name);
        let score = |entry: &&Entry| {
            (self.loaded.as_ref() == Some(&entry.name), category(entry) == preset.category)
        };
        alike.max_by_key(score).map(|entry| entry.name.as_str())
    }

    /// Loads an entry, or reports what is wrong with it and leaves the sound alone.
    pub fn load(&mut self, session: &mut Session, name: &str) {
        // The file may have been mended or changed since it was listed.
        if self.entries().iter().any(|entry| entry.name == name && entry.path.is_some()) {
            self.rescan();
        }
        match self.entries().iter().find(|entry| entry.name == name).map(|entry| &entry.preset) {
            Some(Ok(preset)) => {
                session.load(preset.clone());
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
        entries.retain(|entry| entry.preset.is_ok());
        let origin = self.origin(session.preset());
        let index = match entries.iter().position(|entry| Some(entry.name.as_str()) == origin) {
            Some(index) => index as isize + direction,
            None => direction.min(0),
        };
        if let Some(index) = index.checked_rem_euclid(entries.len() as isize) {
            self.load(session, &entries[index as usize].name.clone());
        }
    }

    /// Writes `preset` into the user's folder, and makes it the unedited sound.
    pub fn save(&mut self, session: &mut Session, preset: Preset) -> Result<(), String> {
        let path = self.library.save(&preset).map_err(|error| error.to_string())?;
        self.rescan();
        self.list_all();
        let entry = self.entries().iter().find(|entry| entry.path.as_ref() == Some(&path));
        self.loaded = entry.map(|entry| entry.name.clone());
        session.load(preset);
        Ok(())
    }
}

pub fn title(entry: &Entry) -> &str {
    entry.preset.as_ref().map_or(&entry.name, |preset| &preset.name)
}

pub fn category(entry: &Entry) -> &str {
    entry.preset.as_ref().map_or("Unreadable", |preset| &preset.category)
}

pub fn description(entry: &Entry) -> &str {
    entry.preset.as_ref().map_or("Cannot be read. Click to see why.", |it| &it.description)
}
