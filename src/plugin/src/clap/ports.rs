//! The audio and note ports that a CLAP host sees.

use clack_extensions::audio_ports::{
    AudioPortFlags, AudioPortInfo, AudioPortInfoWriter, AudioPortType, PluginAudioPortsImpl,
};
use clack_extensions::audio_ports_config::{
    AudioPortConfigWriter, AudioPortsConfiguration, MainPortInfo, PluginAudioPortsConfigImpl,
};
use clack_extensions::note_ports::{
    NoteDialect, NoteDialects, NotePortInfo, NotePortInfoWriter, PluginNotePortsImpl,
};
use clack_plugin::prelude::*;

use super::MainThread;
use crate::Layout;

impl PluginAudioPortsImpl for MainThread<'_> {
    fn count(&self, is_input: bool) -> u32 {
        if is_input { self.instance.layout.lock().input_buses() } else { 1 }
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut AudioPortInfoWriter) {
        if index >= PluginAudioPortsImpl::count(self, is_input) {
            return;
        }
        let Layout { inputs, sidechain, outputs } = *self.instance.layout.lock();
        if index == 1 {
            return writer.set(&AudioPortInfo {
                id: ClapId::new(2),
                name: b"Sidechain",
                channel_count: sidechain as u32,
                flags: AudioPortFlags::empty(),
                port_type: AudioPortType::from_channel_count(sidechain as u32),
                in_place_pair: None,
            });
        }
        // The main ports are numbered through, the input first.
        let id = |is_input: bool| ClapId::new((!is_input && inputs > 0).into());
        let channel_count = if is_input { inputs } else { outputs } as u32;
        writer.set(&AudioPortInfo {
            id: id(is_input),
            name: if is_input { b"Input" } else { b"Output" },
            channel_count,
            flags: AudioPortFlags::IS_MAIN,
            port_type: AudioPortType::from_channel_count(channel_count),
            in_place_pair: (inputs == outputs).then(|| id(!is_input)),
        });
    }
}

impl PluginAudioPortsConfigImpl for MainThread<'_> {
    fn count(&self) -> u32 {
        self.instance.variant.layouts().len() as u32
    }

    fn get(&self, index: u32, writer: &mut AudioPortConfigWriter) {
        let Some(layout @ &Layout { inputs, outputs, .. }) =
            self.instance.variant.layouts().get(index as usize)
        else {
            return;
        };
        let port = |channels: usize| {
            let port_type = AudioPortType::from_channel_count(channels as u32);
            (channels > 0).then_some(MainPortInfo { channel_count: channels as u32, port_type })
        };
        writer.write(&AudioPortsConfiguration {
            id: ClapId::new(index),
            name: match (inputs, outputs) {
                (1, 2) => b"Mono to stereo",
                (_, 1) => b"Mono",
                _ => b"Stereo",
            },
            input_port_count: layout.input_buses(),
            output_port_count: 1,
            main_input: port(inputs),
            main_output: port(outputs),
        });
    }

    fn select(&self, id: ClapId) -> Result<(), PluginError> {
        let layout = self.instance.variant.layouts().get(id.get() as usize);
        *self.instance.layout.lock() = *layout.ok_or(PluginError::Message("no such layout"))?;
        Ok(())
    }
}

impl PluginNotePortsImpl for MainThread<'_> {
    fn count(&self, _is_input: bool) -> u32 {
        1
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut NotePortInfoWriter) {
        let mut supported_dialects = NoteDialects::CLAP | NoteDialects::MIDI;
        supported_dialects.set(NoteDialects::MIDI_MPE, is_input);
        if index == 0 {
            writer.set(&NotePortInfo {
                id: ClapId::new(0),
                name: if is_input { b"Note Input" } else { b"Note Output" },
                supported_dialects,
                preferred_dialect: Some(NoteDialect::Clap),
            });
        }
    }
}
