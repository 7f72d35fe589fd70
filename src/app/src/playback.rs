//! Keeps a device playing: opens the chosen one, notices when it is lost, and reopens it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use sough_editor::Shared;

use crate::autosave;
use crate::callback::{AudioCallback, Control};
use crate::devices::silence_alsa_errors;
use crate::jack_output::{self, JackOutput};
use crate::log::say;
use crate::midi::MidiPorts;
use crate::settings::{AUTO, Settings};
use crate::system_output::SystemOutput;

/// How often the playback thread looks at what has changed.
const POLL: Duration = Duration::from_millis(10);
/// How often a lost device is tried again, and MIDI ports are looked for.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// A device that asks for no audio for this long is lost, even if its driver says nothing.
const STALL_TIMEOUT: Duration = Duration::from_secs(5);
/// A device that comes back must play this long to count, or one that flaps would flood the log.
const MIN_RECOVERY: Duration = Duration::from_secs(2);
const LOSS_TIMEOUT: Duration = Duration::from_secs(10);

/// How long to go on trying without a device.
#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    Forever,
    /// Fails at once if there is none to begin with, and after [`LOSS_TIMEOUT`] if it is lost.
    Limited,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Starting,
    Playing { device: String, is_jack: bool },
    Silent { cause: String },
}

pub struct Playback {
    pub control: Arc<Control>,
    pub settings: Mutex<Settings>,
    pub status: Mutex<Status>,
    /// Names the chosen MIDI ports that will not open.
    pub midi_trouble: Mutex<Option<String>>,
    pub shared: Arc<Shared>,
}

enum Output {
    Jack(JackOutput),
    System(SystemOutput),
}

impl Playback {
    pub fn new(shared: Arc<Shared>, control: Arc<Control>, settings: Settings) -> Self {
        Self {
            control,
            settings: Mutex::new(settings),
            status: Mutex::new(Status::Starting),
            midi_trouble: Mutex::default(),
            shared,
        }
    }

    /// Plays for as long as `show_window` runs, and saves the sound and the settings as they change.
    pub fn play_while<T>(&self, show_window: impl FnOnce() -> T) -> Result<T> {
        std::thread::scope(|scope| {
            let stop = StopOnDrop(&self.control);
            scope.spawn(|| self.run(Retry::Forever));
            let saving = scope.spawn(|| autosave::run(&self.control, &self.settings, &self.shared));
            let shown = show_window();
            drop(stop);
            saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| shown)
        })
    }

    /// Plays until the timer or a request to stop has faded the sound out.
    pub fn run(&self, retry: Retry) -> Result<()> {
        let (mut midi, mut last_heard) = (MidiPorts::default(), None);
        while !self.control.is_stopping() && !self.control.is_finished() {
            silence_alsa_errors();
            let name = self.settings.lock().output.clone();
            // A lost output is closed only after the pause below. Closing a JACK client while its
            // server is still shutting down can hang.
            let (cause, _lost) = match self.open(&name, &mut midi) {
                Ok(output) => {
                    let (outcome, heard) = self.watch(&name, &output, &mut midi);
                    last_heard = heard.or(last_heard);
                    let Err(cause) = outcome else { continue };
                    (cause, Some(output))
                }
                Err(cause) => (cause, None),
            };
            if retry == Retry::Limited {
                match last_heard {
                    None => {
                        bail!("{cause:#}; `sough-app --list-devices` shows what --device takes")
                    }
                    Some(then) if then.elapsed() > LOSS_TIMEOUT => {
                        bail!("the sound device did not come back")
                    }
                    Some(_) => {}
                }
            }
            self.set_status(Status::Silent { cause: format!("{cause:#}") });
            let since = Instant::now();
            while since.elapsed() < RETRY_INTERVAL
                && !self.control.is_stopping()
                && self.settings.lock().output == name
            {
                std::thread::sleep(POLL);
            }
        }
        Ok(())
    }

    /// What a device at `rate` is to call.
    pub fn callback(&self, rate: u32, is_mono: bool) -> Result<AudioCallback> {
        AudioCallback::new(&self.shared, &self.control, rate, is_mono)
    }

    fn open(&self, name: &str, midi: &mut MidiPorts) -> Result<Output> {
        self.control.take_loss();
        self.control.set_bpm(self.settings.lock().bpm);
        let is = |word: &str| name.eq_ignore_ascii_case(word);
        let client = match (is(jack_output::NAME), is(AUTO)) {
            (true, _) => Some(jack_output::connect()?),
            (_, true) => jack_output::connect().ok(),
            _ => None,
        };
        if let Some(client) = client {
            midi.close();
            self.report_busy_ports(&[]);
            return JackOutput::start(client, &self.control, |rate| self.callback(rate, false))
                .map(Output::Jack);
        }
        let name = Some(name).filter(|_| !is(AUTO));
        SystemOutput::start(
            name,
            &self.control,
            |rate, is_mono| self.callback(rate, is_mono),
            || midi.queues(),
        )
        .map(Output::System)
    }

    /// Returns when the sound has ended or another output is chosen, and fails when this one is
    /// lost. Also returns when it last played, if it ever did.
    fn watch(
        &self,
        name: &str,
        output: &Output,
        midi: &mut MidiPorts,
    ) -> (Result<()>, Option<Instant>) {
        let (device, is_jack) = match output {
            Output::Jack(jack) => (jack.describe(), true),
            Output::System(system) => (system.description.clone(), false),
        };
        let (opened, mut played) = (Instant::now(), self.control.played_seconds());
        let (mut heard, mut scanned) = (None, None);
        let is_return = matches!(*self.status.lock(), Status::Silent { .. });
        let counts = |heard: &Instant| !is_return || heard.duration_since(opened) > MIN_RECOVERY;
        loop {
            std::thread::sleep(POLL);
            if self.control.take_loss() || heard.unwrap_or(opened).elapsed() > STALL_TIMEOUT {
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
            if !is_jack && scanned.is_none_or(|then: Instant| then.elapsed() > RETRY_INTERVAL) {
                silence_alsa_errors();
                self.report_busy_ports(&midi.reconnect(&settings));
                scanned = Some(Instant::now());
            }
            midi.send();
        }
    }

    fn report_busy_ports(&self, names: &[String]) {
        let trouble = (!names.is_empty()).then(|| {
            format!(
                "Cannot open the MIDI port {}. Another program may be using it.",
                names.join(" or ")
            )
        });
        if std::mem::replace(&mut *self.midi_trouble.lock(), trouble.clone()) != trouble {
            trouble.into_iter().for_each(say);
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

/// However the window ends, the sound must end with it.
struct StopOnDrop<'a>(&'a Control);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
