//! The window's mixer: add a sound, set its level, save.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use egui::{Button, ComboBox, Grid, Label, ScrollArea, Slider, TextEdit, Ui};
use sough_library::{Library, read_mix, simplified};
use sough_plugin::Shared;
use sough_synth::{MAX_PARTS, Part, Source};

use crate::mix_bus::Fader;
use crate::mixer::Mixer;

/// The faders end here, though a lower level may be typed.
const LOWEST_SHOWN_DB: f32 = -60.0;
const HIGHEST_SHOWN_DB: f32 = 12.0;

pub struct MixerPanel {
    shared: Arc<Shared>,
    mixer: Arc<Mixer>,
    library: Library,
    /// Each preset that needs no input: its category, and its name in the library.
    sounds: Vec<(String, String)>,
    mixes: Vec<(String, PathBuf)>,
    name: String,
    /// The file that the user has been warned of replacing, and may now replace by asking again.
    may_replace: Option<PathBuf>,
    /// The same for a mix that would take the place of unsaved work.
    may_open: Option<PathBuf>,
    /// The mixer's revision when it was last opened or saved.
    stored_revision: Option<u64>,
    message: String,
}

impl MixerPanel {
    pub fn new(shared: Arc<Shared>, mixer: Arc<Mixer>, library: Library) -> Self {
        let (sounds, mixes, name, may_replace, may_open, stored_revision, message) =
            Default::default();
        Self {
            shared,
            mixer,
            library,
            sounds,
            mixes,
            name,
            may_replace,
            may_open,
            stored_revision,
            message,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, opened: bool) {
        if opened {
            self.scan();
            (self.may_replace, self.may_open, self.message) = Default::default();
        }
        // Rows as high as their buttons keep the labels level with them.
        ui.spacing_mut().interact_size.y = 25.0;
        ScrollArea::vertical().max_height(230.0).show(ui, |ui| self.faders(ui));
        let chosen = ui.horizontal(|ui| self.menus(ui)).inner;
        let saved = ui.horizontal(|ui| self.save_row(ui)).inner;
        if let Err(error) = chosen.and(saved) {
            self.message = format!("{error:#}");
        }
        if !self.message.is_empty() {
            ui.label(&self.message);
        }
    }

    fn scan(&mut self) {
        let playable = |entry: sough_library::Entry| {
            let preset = entry.preset.ok()?;
            (!preset.patch.sources().contains(&Source::Input))
                .then_some((preset.category, entry.name))
        };
        self.sounds = self.library.entries().into_iter().filter_map(playable).collect();
        self.mixes = self.library.mixes();
    }

    fn faders(&self, ui: &mut Ui) {
        ui.spacing_mut().slider_width = 210.0;
        Grid::new("parts").num_columns(3).spacing([12.0, 8.0]).show(ui, |ui| {
            self.fader(ui, &simplified(&self.shared.sound.preset().name), &self.mixer.first);
            ui.weak("In the editor");
            ui.end_row();
            for (name, fader) in self.mixer.others() {
                self.fader(ui, &name, &fader);
                if ui.button("Remove").clicked() {
                    self.mixer.remove(&fader);
                }
                ui.end_row();
            }
        });
    }

    fn fader(&self, ui: &mut Ui, name: &str, fader: &Fader) {
        let label = ui.scope(|ui| {
            ui.set_width(120.0);
            ui.add(Label::new(name).truncate())
        });
        let mut level_db = fader.level_db();
        let slider = Slider::new(&mut level_db, LOWEST_SHOWN_DB..=HIGHEST_SHOWN_DB)
            .clamping(egui::SliderClamping::Never)
            .max_decimals(1)
            .suffix(" dB");
        if ui.add(slider).labelled_by(label.inner.id).changed() {
            let (min, max) = Part::LEVELS_DB.into_inner();
            self.mixer.set_level(fader, level_db.max(min).min(max));
        }
    }

    fn menus(&mut self, ui: &mut Ui) -> Result<()> {
        let (mut added, mut opened) = (None, None);
        let menu =
            |title| ComboBox::from_id_salt(title).selected_text(title).width(200.0).height(300.0);
        ui.add_enabled_ui(self.mixer.others().len() + 1 < MAX_PARTS, |ui| {
            menu("Add a sound").show_ui(ui, |ui| {
                for group in self.sounds.chunk_by(|a, b| a.0 == b.0) {
                    ui.weak(&group[0].0);
                    for (_, name) in group {
                        ui.selectable_value(&mut added, Some(name.clone()), name);
                    }
                }
            })
        });
        ui.add_enabled_ui(!self.mixes.is_empty(), |ui| {
            menu("Open a mix").show_ui(ui, |ui| {
                for mix in &self.mixes {
                    ui.selectable_value(&mut opened, Some(mix.clone()), &mix.0);
                }
            })
        });
        if let Some(name) = added {
            self.message.clear();
            self.mixer.add(self.shared.sound.preset(), self.library.load_mix(name)?)?;
        }
        opened.map_or(Ok(()), |(name, path)| self.open(name, path))
    }

    fn open(&mut self, name: String, path: PathBuf) -> Result<()> {
        let is_stored =
            self.mixer.others().is_empty() || self.stored_revision == Some(self.mixer.revision());
        if (self.shared.sound.is_edited() || !is_stored) && is_first_try(&mut self.may_open, &path)
        {
            self.message = "There are unsaved changes. Open the mix again to drop them.".into();
            return Ok(());
        }
        let mut mix = read_mix(&path)?;
        self.shared.load(mix.first());
        mix.parts_mut()[0].preset = self.shared.sound.preset();
        (self.name, self.message, self.may_open) = (name, String::new(), None);
        self.mixer.load(mix)?;
        self.stored_revision = Some(self.mixer.revision());
        Ok(())
    }

    fn save_row(&mut self, ui: &mut Ui) -> Result<()> {
        let label = ui.weak("Name");
        ui.add(TextEdit::singleline(&mut self.name).desired_width(260.0)).labelled_by(label.id);
        let (path, mix) =
            (self.library.path_for(&self.name), self.mixer.mix(self.shared.sound.preset()));
        let verb = if self.may_replace.as_ref() == Some(&path) { "Replace" } else { "Save mix" };
        if !ui
            .add_enabled(mix.is_mixed() && !self.name.trim().is_empty(), Button::new(verb))
            .clicked()
        {
            return Ok(());
        }
        if path.exists() && is_first_try(&mut self.may_replace, &path) {
            self.message = format!("{} exists already.", path.display());
            return Ok(());
        }
        self.library.save_mix(&self.name, &mix)?;
        self.shared.sound.set_original(Some(mix.first().clone()));
        self.stored_revision = Some(self.mixer.revision());
        (self.may_replace, self.message) = (None, format!("Saved as {}.", path.display()));
        self.scan();
        Ok(())
    }
}

fn is_first_try(tried: &mut Option<PathBuf>, path: &PathBuf) -> bool {
    tried.replace(path.clone()).as_ref() != Some(path)
}
