//! Keeps a device playing: opens the chosen one, notices when it is lost, and gets it back.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use sough_plugin::Shared;

use crate::card::{self, Card};
use crate::jack_client::{self, Jack};
use crate::midi::{self, Midi};
use crate::say;
use crate::settings::{AUTO, Settings};
use crate::stage::Control;

const TICK: Duration = Duration::from_millis(10);
/// How often a lost device is tried again, and MIDI ports are looked for.
const RETRY: Duration = Duration::from_secs(1);
/// A device that asks for no audio for this long is lost, even if its driver says nothing.
const STALL: Duration = Duration::from_secs(5);
/// A device that comes back must play this long to count, or one that flaps would flood the log.
const PROOF: Duration = Duration::from_secs(2);
const GIVE_UP: Duration = Duration::from_secs(10);

/// Whether to go on without a device.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Endless,
    /// Fails at once if there is none to begin with, and after [`GIVE_UP`] if it is lost.
    Limited,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Starting,
    Playing { device: String, is_jack: bool },
    Silent { cause: String },
}

pub struct Rig {
    pub control: Arc<Control>,
    pub settings: Mutex<Settings>,
    pub status: Mutex<Status>,
    shared: Arc<Shared>,
}

enum Output {
    Jack(Jack),
    Card(Card),
}

impl Rig {
    pub fn new(shared: Arc<Shared>, control: Arc<Control>, settings: Settings) -> Self {
        Self {
            control,
            settings: Mutex::new(settings),
            status: Mutex::new(Status::Starting),
            shared,
        }
    }

    /// Plays until the timer or a request to stop has faded the sound out.
    pub fn run(&self, patience: Patience) -> Result<()> {
        let (mut midi, mut last_heard) = (Midi::default(), None);
        while !self.control.is_stopping() && !self.control.is_finished() {
            quiet_alsa();
            let name = self.settings.lock().output.clone();
            // A lost output is closed only after the pause below. Closing a JACK client while its
            // server is still taking leave can hang.
            let (cause, _lost) = match self.open(&name, &mut midi) {
                Ok(output) => {
                    let (outcome, heard) = self.watch(&name, &output, &mut midi);
                    last_heard = heard.or(last_heard);
                    let Err(cause) = outcome else { continue };
                    (cause, Some(output))
                }
                Err(cause) => (cause, None),
            };
            if patience == Patience::Limited {
                match last_heard {
                    None => {
                        bail!("{cause:#}; `sough-app --list-devices` shows what --device takes")
                    }
                    Some(then) if then.elapsed() > GIVE_UP => {
                        bail!("the sound device did not come back")
                    }
                    Some(_) => {}
                }
            }
            self.set_status(Status::Silent { cause: format!("{cause:#}") });
            let since = Instant::now();
            while since.elapsed() < RETRY
                && !self.control.is_stopping()
                && self.settings.lock().output == name
            {
                std::thread::sleep(TICK);
            }
        }
        Ok(())
    }

    fn open(&self, name: &str, midi: &mut Midi) -> Result<Output> {
        self.control.take_loss();
        self.control.set_bpm(self.settings.lock().bpm);
        let is = |word: &str| name.eq_ignore_ascii_case(word);
        let client = match (is(jack_client::NAME), is(AUTO)) {
            (true, _) => Some(jack_client::connect()?),
            (_, true) => jack_client::connect().ok(),
            _ => None,
        };
        if let Some(client) = client {
            *midi = Midi::default();
            return Jack::start(client, &self.shared, &self.control).map(Output::Jack);
        }
        let name = Some(name).filter(|_| !is(AUTO));
        Card::start(name, &self.shared, &self.control, || midi.cable()).map(Output::Card)
    }

    /// Returns when the sound has ended or another output is chosen, and fails when this one is
    /// lost. Also returns when it last played, if it ever did.
    fn watch(&self, name: &str, output: &Output, midi: &mut Midi) -> (Result<()>, Option<Instant>) {
        let (device, is_jack) = match output {
            Output::Jack(jack) => (jack.describe(), true),
            Output::Card(card) => (card.description.clone(), false),
        };
        let (opened, mut played) = (Instant::now(), self.control.played_seconds());
        let (mut heard, mut scanned) = (None, None);
        let is_return = matches!(*self.status.lock(), Status::Silent { .. });
        let counts = |heard: &Instant| !is_return || heard.duration_since(opened) > PROOF;
        loop {
            std::thread::sleep(TICK);
            if self.control.take_loss() || heard.unwrap_or(opened).elapsed() > STALL {
                return (Err(anyhow::anyhow!("lost {device}")), heard.filter(counts));
            }
            if std::mem::replace(&mut played, self.control.played_seconds()) != played {
                heard = Some(Instant::now());
            }
            if heard.as_ref().is_some_and(counts) {
                self.set_status(Status::Playing { device: device.clone(), is_jack });
            }
            let settings = self.settings.lock().clone();
            if self.control.is_finished() || settings.output != name {
                return (Ok(()), heard);
            }
            self.control.set_bpm(settings.bpm);
            if !is_jack && scanned.is_none_or(|then: Instant| then.elapsed() > RETRY) {
                quiet_alsa();
                midi.reconnect(&settings);
                scanned = Some(Instant::now());
            }
            midi.send();
        }
    }

    /// Says when sound starts or stops, but not each failed try between.
    fn set_status(&self, status: Status) {
        let before = std::mem::replace(&mut *self.status.lock(), status.clone());
        match (&before, &status) {
            (Status::Silent { .. }, Status::Silent { .. }) => {}
            (_, Status::Silent { cause }) => {
                say(format!("No sound: {cause}. Waiting for a device."))
            }
            (_, Status::Playing { device, .. }) if before != status => {
                say(format!("Playing through {device}."))
            }
            _ => {}
        }
    }
}

/// Keeps ALSA from printing about each device that this thread tries and fails to open.
fn quiet_alsa() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

/// The devices that can be chosen now.
#[derive(Default)]
pub struct Inventory {
    /// Each with its name for the settings, and one for people.
    pub outputs: Vec<(String, String)>,
    pub midi_inputs: Vec<String>,
    pub midi_outputs: Vec<String>,
}

impl Inventory {
    pub fn take() -> Self {
        quiet_alsa();
        let mut outputs = vec![(AUTO.into(), "JACK if it runs, else the system's default".into())];
        outputs.extend(jack_client::connect().map(|_| (jack_client::NAME.into(), "JACK".into())));
        // ALSA's own way into JACK would only hide the one above.
        outputs.extend(card::outputs().into_iter().filter(|(name, _)| name != jack_client::NAME));
        Self { outputs, midi_inputs: midi::input_names(), midi_outputs: midi::output_names() }
    }
}

impl fmt::Display for Inventory {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.outputs.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let outputs: Vec<_> =
            self.outputs.iter().map(|(name, words)| format!("{name:width$}  {words}")).collect();
        for (title, lines) in [
            ("Sound outputs", &outputs),
            ("MIDI inputs", &self.midi_inputs),
            ("MIDI outputs", &self.midi_outputs),
        ] {
            writeln!(out, "{title}:{}", if lines.is_empty() { " none" } else { "" })?;
            lines.iter().try_for_each(|line| {
                writeln!(out, "  {}", sough_library::units::printable(line))
            })?;
        }
        Ok(())
    }
}
