//! Audio and MIDI through a JACK server that is already running.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow};
use jack::{
    AsyncClient, AudioOut, Client, ClientOptions, MidiIn, MidiOut, Port, PortFlags, PortSpec,
    ProcessScope, RawMidi,
};

use crate::callback::{AudioCallback, Control};
use crate::midi::all_notes_off;

pub const NAME: &str = "jack";

/// Plays for as long as it is kept.
pub struct JackOutput {
    client: AsyncClient<Notifications, Processor>,
}

pub fn connect() -> Result<Client> {
    let client = Client::new("Sough", ClientOptions::NO_START_SERVER);
    Ok(client.map_err(|_| anyhow!("no JACK server is running"))?.0)
}

impl JackOutput {
    /// Connects to the first two hardware outputs, and to every hardware MIDI input.
    pub fn start(
        client: Client,
        control: &Arc<Control>,
        callback: impl Fn(u32) -> Result<AudioCallback>,
    ) -> Result<Self> {
        let rate = client.sample_rate();
        let processor = Processor {
            callback: callback(rate)?,
            unplugged: Arc::default(),
            left: client.register_port("left", AudioOut::default())?,
            right: client.register_port("right", AudioOut::default())?,
            midi_in: client.register_port("midi_in", MidiIn::default())?,
            midi_out: client.register_port("midi_out", MidiOut::default())?,
        };
        let hardware = |kind, flow| client.ports(None, Some(kind), flow | PortFlags::IS_PHYSICAL);
        let (audio, midi) = (AudioOut::default(), MidiIn::default());
        let speakers = hardware(audio.jack_port_type(), PortFlags::IS_INPUT);
        let keyboards = hardware(midi.jack_port_type(), PortFlags::IS_OUTPUT);
        let mut links: Vec<_> =
            [processor.left.name()?, processor.right.name()?].into_iter().zip(speakers).collect();
        links.extend(keyboards.into_iter().zip(std::iter::repeat(processor.midi_in.name()?)));

        let (midi_in, unplugged) = (processor.midi_in.name()?, processor.unplugged.clone());
        let client = client.activate_async(
            Notifications { control: control.clone(), rate, midi_in, unplugged },
            processor,
        )?;
        for (from, to) in links {
            // A session manager may have made the link already, or may forbid it.
            let _ = client.as_client().connect_ports_by_name(&from, &to);
        }
        Ok(Self { client })
    }

    pub fn describe(&self) -> String {
        format!("JACK at {} Hz", self.client.as_client().sample_rate())
    }
}

struct Processor {
    callback: AudioCallback,
    /// Set when something leaves the MIDI input.
    unplugged: Arc<AtomicBool>,
    left: Port<AudioOut>,
    right: Port<AudioOut>,
    midi_in: Port<MidiIn>,
    midi_out: Port<MidiOut>,
}

impl jack::ProcessHandler for Processor {
    fn process(&mut self, _: &Client, scope: &ProcessScope) -> jack::Control {
        let (left, right) = (self.left.as_mut_slice(scope), self.right.as_mut_slice(scope));
        let (mut sent, frames, mut done) = (self.midi_out.writer(scope), left.len(), 0);
        let messages = self.midi_in.iter(scope).map(|midi| (midi.time as usize, Some(midi.bytes)));
        self.callback.begin();
        if self.unplugged.swap(false, Relaxed) {
            all_notes_off().for_each(|message| self.callback.play_midi(&message));
        }
        for (frame, message) in messages.chain([(frames, None)]) {
            let end = frame.clamp(done, frames);
            self.callback.render(&mut left[done..end], &mut right[done..end], |offset, bytes| {
                // A full port drops the controller, and the next one makes up for it.
                let _ = sent.write(&RawMidi { time: (done + offset) as u32, bytes: &bytes });
            });
            done = end;
            message.into_iter().for_each(|message| self.callback.play_midi(message));
        }
        jack::Control::Continue
    }
}

struct Notifications {
    control: Arc<Control>,
    rate: u32,
    midi_in: String,
    unplugged: Arc<AtomicBool>,
}

impl jack::NotificationHandler for Notifications {
    // SAFETY: JACK allows here only what a signal handler may do, and this stores one atomic.
    #[allow(unsafe_code)]
    unsafe fn shutdown(&mut self, _: jack::ClientStatus, _: &str) {
        self.control.lose_device();
    }

    fn ports_connected(
        &mut self,
        client: &Client,
        from: jack::PortId,
        to: jack::PortId,
        linked: bool,
    ) {
        let is_input = |id| {
            client
                .port_by_id(id)
                .is_some_and(|port| port.name().is_ok_and(|name| name == self.midi_in))
        };
        if !linked && (is_input(from) || is_input(to)) {
            self.unplugged.store(true, Relaxed);
        }
    }

    fn sample_rate(&mut self, _: &Client, rate: jack::Frames) -> jack::Control {
        if rate != self.rate {
            self.control.lose_device();
        }
        jack::Control::Continue
    }
}
