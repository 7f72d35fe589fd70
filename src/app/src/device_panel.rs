//! The window's choice of devices.

use std::sync::Arc;

use egui::{ComboBox, DragValue, Grid, Ui};

use sough_editor::Devices;

use crate::devices::DeviceList;

use crate::playback::{Playback, Status};
use crate::settings::{BPM, MidiInput, Settings};

pub struct DevicePanel {
    playback: Arc<Playback>,
    devices: DeviceList,
}

impl DevicePanel {
    pub fn new(playback: Arc<Playback>) -> Self {
        Self { playback, devices: DeviceList::default() }
    }

    fn choose_midi_ports(&self, ui: &mut Ui, settings: &mut Settings) {
        let ports = self.devices.midi_inputs.iter();
        let mut inputs =
            vec![(MidiInput::None, "None".into()), (MidiInput::All, "Every port".into())];
        inputs.extend(ports.map(|name| (MidiInput::Port(name.clone()), name.clone())));
        let mut input = settings.midi_input();
        choose(ui, "MIDI input", &mut input, &inputs);
        settings.set_midi_input(input);

        let own = if cfg!(unix) { "A port of Sough's own" } else { "None" };
        let ports = self.devices.midi_outputs.iter();
        let mut outputs = vec![(None, own.into())];
        outputs.extend(ports.map(|name| (Some(name.clone()), name.clone())));
        choose(ui, "Controllers to", &mut settings.midi_out, &outputs);
    }
}

impl Devices for DevicePanel {
    fn trouble(&self) -> Option<String> {
        match &*self.playback.status.lock() {
            Status::Silent { cause } => {
                Some(format!("No sound: {cause}. Plug one in, or choose one under Devices."))
            }
            _ => self.playback.midi_trouble.lock().clone(),
        }
    }

    fn show(&mut self, ui: &mut Ui, opened: bool) {
        if opened {
            self.devices = DeviceList::scan();
        }
        let status = self.playback.status.lock().clone();
        let mut settings = self.playback.settings.lock().clone();
        Grid::new("devices").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            choose(ui, "Output", &mut settings.output, &self.devices.outputs);
            if let Status::Playing { is_jack: true, .. } = status {
                ui.weak("MIDI");
                ui.label("The JACK ports Sough:midi_in and Sough:midi_out");
                ui.end_row();
            } else {
                self.choose_midi_ports(ui, &mut settings);
            }
            let label = ui.weak("Tempo");
            ui.add(DragValue::new(&mut settings.bpm).range(BPM).suffix(" bpm"))
                .labelled_by(label.id);
        });
        if let Status::Playing { device, .. } = status {
            ui.weak(format!("Playing through {device}."));
        }
        *self.playback.settings.lock() = settings;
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
