//! The dialogs for saving a preset and for the app's devices.

use egui::{Button, Frame, Grid, Id, Key, Modal, RichText, TextEdit, Ui};
use sough_synth::{About, Factory, Sound};

use crate::catalog::Catalog;
use crate::session::Session;
use crate::{Devices, theme};

const WIDTH: f32 = 440.0;

/// Shows `contents`, which return whether the user is done. Returns whether the dialog stays open.
pub fn dialog(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui) -> bool) -> bool {
    let frame = Frame::popup(ui.style()).inner_margin(20).corner_radius(theme::PANEL_ROUND);
    let modal = Modal::new(Id::unique(title)).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(title);
        contents(ui)
    });
    !(modal.inner || modal.should_close())
}

pub fn main_button(label: &str) -> Button<'static> {
    let label = RichText::new(label).font(theme::bold(12.5)).color(theme::BACKGROUND);
    Button::new(label).fill(theme::ACCENT)
}

/// Returns whether the dialog stays open.
pub fn devices(ui: &Ui, devices: &mut dyn Devices, opened: bool) -> bool {
    dialog(ui, "Sound and MIDI", |ui| {
        devices.show(ui, opened);
        if let Some(trouble) = devices.trouble() {
            ui.colored_label(theme::ALERT, trouble);
        }
        ui.add(main_button("Close")).clicked()
    })
}

pub struct SaveForm {
    name: String,
    category: String,
    description: String,
    keeps_seed: bool,
    /// Set once the user has been told that this name is taken.
    may_replace: bool,
    problem: Option<String>,
    is_new: bool,
}

impl SaveForm {
    pub fn new(sound: &Sound) -> Self {
        let preset = sound.about();
        let is_factory = Factory::CATEGORIES.contains(&&*preset.category);
        let is_own = !preset.category.is_empty() && !is_factory;
        Self {
            name: format!(
                "{}{}",
                if is_factory { "My " } else { "" },
                if sound.is_scene() { sound.title() } else { preset.title.clone() }
            ),
            category: if is_own { &preset.category } else { "User" }.to_owned(),
            description: preset.description.clone(),
            keeps_seed: true,
            may_replace: false,
            problem: None,
            is_new: true,
        }
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, session: &mut Session, catalog: &mut Catalog) -> bool {
        dialog(ui, "Save this sound", |ui| {
            let entered = Grid::new("fields")
                .num_columns(2)
                .spacing([12.0, 8.0])
                .show(ui, |ui| self.fields(ui));
            ui.checkbox(&mut self.keeps_seed, "Keep the seed, so that it sounds just the same");
            ui.label(
                RichText::new(catalog.library.path_for(&self.name).to_string_lossy())
                    .small()
                    .weak(),
            );
            if let Some(problem) = &self.problem {
                ui.colored_label(theme::ALERT, problem);
            }
            let (saves, cancels) = ui
                .horizontal(|ui| {
                    // Enter saves, but never replaces.
                    let label = if self.may_replace { "Replace" } else { "Save" };
                    let saves = ui.add(main_button(label)).clicked()
                        || (entered.inner && !self.may_replace);
                    (saves, ui.button("Cancel").clicked())
                })
                .inner;
            cancels || (saves && self.save(session, catalog))
        })
    }

    /// Returns whether Enter was pressed in one of them.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        let mut entered = false;
        let fields = [
            ("Name", &mut self.name),
            ("Category", &mut self.category),
            ("Description", &mut self.description),
        ];
        for (title, text) in fields {
            let label = ui.weak(title);
            let field =
                TextEdit::singleline(text).char_limit(200).desired_width(f32::INFINITY).margin(6.0);
            let field = ui.add(field).labelled_by(label.id);
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            if field.changed() && title == "Name" {
                (self.may_replace, self.problem) = (false, None);
            }
            entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ui.end_row();
        }
        entered
    }

    /// Returns whether the file was written.
    fn save(&mut self, session: &mut Session, catalog: &mut Catalog) -> bool {
        let mut sound = session.sound().clone();
        let [title, category, description] =
            [&self.name, &self.category, &self.description].map(|it| it.trim().to_owned());
        sound.set_about(About { title, category, description, ..sound.about().clone() });
        if !self.keeps_seed {
            sound.parts_mut().iter_mut().for_each(|part| part.patch.set_seed(0));
        }
        self.problem = if self.name.trim().is_empty() {
            Some("Give the preset a name.".into())
        } else if !self.may_replace && catalog.library.path_for(&self.name).exists() {
            self.may_replace = true;
            Some("That file exists already. Replace it, or change the name.".into())
        } else {
            catalog.save(session, sound).err()
        };
        self.problem.is_none()
    }
}
