//! The system's MIDI ports, for outputs other than JACK, which has its own.

use std::sync::Arc;

use midir::{MidiIO, MidiInput, MidiInputConnection, MidiOutput, MidiOutputConnection};
use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};
use sough_synth::Event;

use crate::settings::Settings;

const CLIENT: &str = "Sough";
/// Four seconds of a saturated MIDI cable.
const QUEUE: usize = 4096;

/// The audio callback's ends of two queues.
pub struct Cable {
    pub events: Consumer<Event>,
    pub controllers: Producer<[u8; 3]>,
}

/// Where the threads of all inputs put their events.
type Inbox = Arc<Mutex<Option<Producer<Event>>>>;

#[derive(Default)]
pub struct Midi {
    inbox: Inbox,
    controllers: Option<Consumer<[u8; 3]>>,
    inputs: Vec<(String, MidiInputConnection<()>)>,
    /// With the name of its port, unless that is the app's own.
    output: Option<(Option<String>, MidiOutputConnection)>,
}

pub fn input_names() -> Vec<String> {
    MidiInput::new(CLIENT).map_or(Vec::new(), |client| names(&client))
}

pub fn output_names() -> Vec<String> {
    MidiOutput::new(CLIENT).map_or(Vec::new(), |client| names(&client))
}

/// Without the app's own ports, which would feed it back to itself.
fn names(client: &impl MidiIO) -> Vec<String> {
    let ports = client.ports();
    let names = ports.iter().filter_map(|port| client.port_name(port).ok());
    names.filter(|name| !name.starts_with(CLIENT)).collect()
}

fn port<C: MidiIO>(client: &C, name: &str) -> Option<C::Port> {
    client.ports().into_iter().find(|port| client.port_name(port).is_ok_and(|it| it == name))
}

impl Midi {
    /// New queues, for a new audio stream.
    pub fn cable(&mut self) -> Cable {
        let ((inbox, events), (controllers, outbox)) =
            (RingBuffer::new(QUEUE), RingBuffer::new(QUEUE));
        *self.inbox.lock() = Some(inbox);
        self.controllers = Some(outbox);
        Cable { events, controllers }
    }

    /// Connects what `settings` ask for and is plugged in now, and lets go of the rest.
    pub fn reconnect(&mut self, settings: &Settings) {
        let mut wanted = input_names();
        wanted.retain(|name| settings.midi_in.as_ref().is_none_or(|only| only == name));
        let before = self.inputs.len();
        self.inputs.retain(|(name, _)| wanted.contains(name));
        if self.inputs.len() < before {
            // What an unplugged keyboard held would never end: lift the pedal and every note.
            for channel in 0..16 {
                deliver(&self.inbox, &[0xb0 | channel, 123, 0]);
            }
        }
        wanted.retain(|name| self.inputs.iter().all(|(open, _)| open != name));
        self.inputs
            .extend(wanted.into_iter().filter_map(|name| open_input(name, self.inbox.clone())));

        if self.output.as_ref().is_none_or(|(name, _)| *name != settings.midi_out) {
            self.output =
                open_output(settings.midi_out.as_deref()).map(|it| (settings.midi_out.clone(), it));
        }
    }

    /// Sends the controllers that the engine has made since the last call.
    pub fn send(&mut self) {
        while let Some(bytes) = self.controllers.as_mut().and_then(|queue| queue.pop().ok()) {
            self.output.take_if(|(_, output)| output.send(&bytes).is_err());
        }
    }
}

fn deliver(inbox: &Inbox, bytes: &[u8]) {
    if let (Some(event), Some(queue)) = (Event::from_midi(bytes), &mut *inbox.lock()) {
        // The queue fills only when the device has stopped, and its successor starts with no notes.
        let _ = queue.push(event);
    }
}

fn open_input(name: String, inbox: Inbox) -> Option<(String, MidiInputConnection<()>)> {
    let client = MidiInput::new(CLIENT).ok()?;
    let port = port(&client, &name)?;
    Some((name, client.connect(&port, "in", move |_, bytes, ()| deliver(&inbox, bytes), ()).ok()?))
}

fn open_output(name: Option<&str>) -> Option<MidiOutputConnection> {
    let client = MidiOutput::new(CLIENT).ok()?;
    #[cfg(unix)]
    if name.is_none() {
        return midir::os::unix::VirtualOutput::create_virtual(client, "Sough controllers").ok();
    }
    let port = port(&client, name?)?;
    client.connect(&port, "out").ok()
}
