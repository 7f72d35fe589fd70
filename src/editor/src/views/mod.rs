//! The parts of the window, and what the user has opened in them.

mod banner;
mod browser;
mod curve;
mod dialogs;
mod displays;
mod drawing;
mod files;
mod footer;
mod header;
mod input;
mod keyboard;
mod layer;
mod layer_menu;
mod mixer;
mod modulators;
mod orbit;
mod pages;
mod recording;
mod routes;
mod scene;
mod spectrum;

use sough_synth::{Patch, Signal, Sound};

pub use banner::Banner;
pub use browser::browser;
pub use dialogs::devices;
pub use displays::displays;
pub use files::open as open_file;
pub use footer::footer;
pub use header::header;
pub use keyboard::keyboard_id;
pub use mixer::mixer;
pub use modulators::modulators;
pub use pages::pages;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Layer,
    Master,
    Input,
    Routes,
}

pub enum Overlay {
    Save(dialogs::SaveForm),
    Match(recording::MatchForm),
    Devices { opened: bool },
}

pub struct State {
    pub page: Page,
    pub layer: usize,
    /// Whether a layer's rarely needed controls are shown.
    pub shows_more: bool,
    /// The modulator or envelope whose controls are shown.
    pub source: Signal,
    /// Whether the mixer is open. The browser may cover it.
    pub mixing: bool,
    pub browsing: bool,
    /// Set until the browser has given its search field the focus.
    pub starts_search: bool,
    /// Whether the browser shows `files` in place of the presets.
    pub shows_files: bool,
    pub files: files::Files,
    pub curve: curve::CurveEditor,
    /// The patch and the layer of it that were copied.
    pub copied: Option<(Box<Patch>, usize)>,
    pub overlay: Option<Overlay>,
    pub keyboard: keyboard::Keyboard,
}

impl Default for State {
    fn default() -> Self {
        Self {
            page: Page::default(),
            layer: 0,
            shows_more: false,
            source: Signal::Mod1,
            mixing: false,
            browsing: false,
            starts_search: false,
            shows_files: false,
            files: files::Files::default(),
            curve: curve::CurveEditor::default(),
            copied: None,
            overlay: None,
            keyboard: keyboard::Keyboard::default(),
        }
    }
}

impl State {
    pub fn browse_files(&mut self) {
        (self.browsing, self.shows_files) = (true, true);
        self.files.rescan();
    }

    /// Whether the browser adds what is picked to the scene, in place of loading it.
    pub fn adds_parts(&self) -> bool {
        self.browsing && self.mixing
    }

    /// Closes the browser, or else the mixer.
    pub fn close_panel(&mut self, sound: &Sound) {
        if std::mem::take(&mut self.browsing) {
            // Whoever has picked a scene is to see its macros, and those are in the mixer.
            self.mixing |= !self.shows_files && sound.macros.iter().any(|name| !name.is_empty());
        } else {
            self.mixing = false;
        }
    }

    pub fn start_saving(&mut self, sound: &Sound) {
        self.overlay = Some(Overlay::Save(dialogs::SaveForm::new(sound)));
    }
}
