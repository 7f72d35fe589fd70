//! Connections to the system's MIDI ports, for outputs other than JACK, which has its own.

use std::sync::Arc;

use midir::{MidiInputConnection, MidiInputPort, MidiOutputConnection};
use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::midi_clients::{INPUTS, OUTPUTS};
use crate::midi_queue::{self, Receiver, Sender};
use crate::settings::Settings;

/// Four seconds of a saturated MIDI cable.
const QUEUED_CONTROLLERS: usize = 4096;

/// The audio callback's ends of two queues.
pub struct MidiQueues {
    pub messages: Receiver,
    pub controllers: Producer<[u8; 3]>,
}

/// Where the threads of all inputs put their messages.
type SharedSender = Arc<Mutex<Option<Sender>>>;

#[derive(Default)]
pub struct MidiPorts {
    sender: SharedSender,
    controllers: Option<Consumer<[u8; 3]>>,
    inputs: Vec<(MidiInputPort, MidiInputConnection<()>)>,
    /// With the name of its port, unless that is the app's own.
    output: Option<(Option<String>, MidiOutputConnection)>,
}

impl MidiPorts {
    /// New queues, for a new audio stream.
    pub fn queues(&mut self) -> MidiQueues {
        let (sender, messages) = midi_queue::channel();
        let (controllers, consumer) = RingBuffer::new(QUEUED_CONTROLLERS);
        *self.sender.lock() = Some(sender);
        self.controllers = Some(consumer);
        MidiQueues { messages, controllers }
    }

    /// Connects what `settings` ask for and is plugged in now, and lets go of the rest. Returns the
    /// names of the ports that would not open.
    pub fn reconnect(&mut self, settings: &Settings) -> Vec<String> {
        let (mut wanted, choice) = (INPUTS.ports(), settings.midi_input());
        wanted.retain(|(name, _)| choice.includes(name));
        self.close_inputs(|open| wanted.iter().all(|(_, port)| port != open));
        wanted.retain(|(_, port)| self.inputs.iter().all(|(open, _)| open != port));
        let mut busy = Vec::new();
        for (name, port) in wanted {
            match open_input(&port, self.sender.clone()) {
                Some(connection) => self.inputs.push((port, connection)),
                None => busy.push(name),
            }
        }

        let name = &settings.midi_out;
        if self.output.as_ref().is_none_or(|(open, _)| open != name) {
            self.close_output();
            self.output = open_output(name.as_deref()).map(|output| (name.clone(), output));
            let is_busy = |name: &String| self.output.is_none() && OUTPUTS.names().contains(name);
            busy.extend(name.clone().filter(is_busy));
        }
        busy
    }

    /// Sends the controllers that the engine has made since the last call.
    pub fn send(&mut self) {
        while let Some(bytes) = self.controllers.as_mut().and_then(|queue| queue.pop().ok()) {
            if self.output.as_mut().is_some_and(|(_, output)| output.send(&bytes).is_err()) {
                self.close_output();
            }
        }
    }

    pub fn close(&mut self) {
        self.close_inputs(|_| true);
        self.close_output();
    }

    fn close_inputs(&mut self, is_chosen: impl Fn(&MidiInputPort) -> bool) {
        for (_, connection) in self.inputs.extract_if(.., |(port, _)| is_chosen(port)) {
            INPUTS.give_back(connection.close().0);
            all_notes_off().for_each(|message| deliver(&self.sender, &message));
        }
    }

    fn close_output(&mut self) {
        if let Some((_, connection)) = self.output.take() {
            OUTPUTS.give_back(connection.close());
        }
    }
}

/// The messages that lift the pedal and every note. What an unplugged keyboard held would never end without them.
pub fn all_notes_off() -> impl Iterator<Item = [u8; 3]> {
    (0..16).map(|channel| [0xb0 | channel, 123, 0])
}

fn deliver(sender: &SharedSender, message: &[u8]) {
    if let Some(sender) = &mut *sender.lock() {
        sender.send(message);
    }
}

fn open_input(port: &MidiInputPort, sender: SharedSender) -> Option<MidiInputConnection<()>> {
    let on_message = move |_, message: &[u8], _: &mut ()| deliver(&sender, message);
    let connection = INPUTS.take()?.connect(port, "in", on_message, ());
    connection.map_err(|error| INPUTS.give_back(error.into_inner())).ok()
}

fn open_output(name: Option<&str>) -> Option<MidiOutputConnection> {
    let connection = match name {
        Some(name) => {
            let (_, port) = OUTPUTS.ports().into_iter().find(|(port, _)| port == name)?;
            OUTPUTS.take()?.connect(&port, "out")
        }
        #[cfg(unix)]
        None => {
            midir::os::unix::VirtualOutput::create_virtual(OUTPUTS.take()?, "Sough controllers")
        }
        #[cfg(not(unix))]
        None => return None,
    };
    connection.map_err(|error| OUTPUTS.give_back(error.into_inner())).ok()
}
