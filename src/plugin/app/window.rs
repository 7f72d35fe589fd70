//! The editor in a window of its own, with the choice of devices.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use egui::{ComboBox, DragValue, Grid, Ui};
use sough_library::Library;
use sough_plugin::{AppWindow, Devices, Editor, Shared};

use crate::rig::{Inventory, Patience, Rig, Status};
use crate::settings::BPM;

/// Plays until the window is closed, then saves the sound and the settings.
pub fn run(shared: &Arc<Shared>, rig: &Arc<Rig>) -> Result<()> {
    let editor = Editor::new(shared.clone(), Library::user(), false);
    let (panel, watched) =
        (Panel { rig: rig.clone(), inventory: Inventory::default() }, rig.clone());
    let is_done = move || watched.control.is_stopping() || watched.control.is_finished();
    let window = AppWindow::new(shared, editor, panel, is_done).map_err(|error| {
        anyhow!("cannot open a window ({error}); --no-window plays without one")
    })?;

    let shown = std::thread::scope(|scope| {
        scope.spawn(|| rig.run(Patience::Endless));
        let _stops = StopOnDrop(rig);
        window.run()
    });
    rig.settings.lock().clone().save(shared)?;
    shown.map_err(|error| anyhow!("the window failed: {error}"))
}

/// However the window ends, the sound must end with it.
struct StopOnDrop<'a>(&'a Rig);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.control.stop();
    }
}

struct Panel {
    rig: Arc<Rig>,
    inventory: Inventory,
}

impl Devices for Panel {
    fn trouble(&self) -> Option<String> {
        match &*self.rig.status.lock() {
            Status::Silent { cause } => {
                Some(format!("No sound: {cause}. Plug one in, or choose one under Devices."))
            }
            _ => None,
        }
    }

    fn show(&mut self, ui: &mut Ui, opened: bool) {
        if opened {
            self.inventory = Inventory::take();
        }
        let (status, mut settings) =
            (self.rig.status.lock().clone(), self.rig.settings.lock().clone());
        let Inventory { outputs, midi_inputs, midi_outputs } = &self.inventory;
        let ports = |names: &[String], none: &str| -> Vec<_> {
            let named = names.iter().map(|name| (Some(name.clone()), name.clone()));
            [(None, none.to_owned())].into_iter().chain(named).collect()
        };
        Grid::new("devices").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            choose(ui, "Output", &mut settings.output, outputs);
            if let Status::Playing { is_jack: true, .. } = status {
                ui.weak("MIDI");
                ui.label("The JACK ports Sough:midi_in and Sough:midi_out");
                ui.end_row();
            } else {
                choose(ui, "MIDI input", &mut settings.midi_in, &ports(midi_inputs, "Every port"));
                let own = if cfg!(unix) { "A port of Sough's own" } else { "Nowhere" };
                choose(ui, "Controllers to", &mut settings.midi_out, &ports(midi_outputs, own));
            }
            let label = ui.weak("Tempo");
            ui.add(DragValue::new(&mut settings.bpm).range(BPM).suffix(" bpm"))
                .labelled_by(label.id);
        });
        if let Status::Playing { device, .. } = status {
            ui.weak(format!("Playing through {device}."));
        }
        *self.rig.settings.lock() = settings;
    }
}

fn choose<T: Clone + PartialEq>(ui: &mut Ui, title: &str, value: &mut T, choices: &[(T, String)]) {
    let label = ui.weak(title);
    let shown =
        choices.iter().find(|choice| choice.0 == *value).map_or("Not connected", |it| &it.1);
    let menu = ComboBox::from_id_salt(title).width(330.0).truncate().selected_text(shown);
    let menu = menu.show_ui(ui, |ui| {
        for (choice, words) in choices {
            ui.selectable_value(value, choice.clone(), words);
        }
    });
    menu.response.labelled_by(label.id);
    ui.end_row();
}
