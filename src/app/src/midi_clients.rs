//! Clients of the system's MIDI service, and names for its ports that stay the same between runs.

use midir::{InitError, MidiIO, MidiInput, MidiOutput};
use parking_lot::Mutex;

const CLIENT: &str = "Sough";

pub static INPUTS: Clients<MidiInput> = Clients::new(MidiInput::new);
pub static OUTPUTS: Clients<MidiOutput> = Clients::new(MidiOutput::new);

/// Hands out clients. On macOS the `coremidi` crate never disposes of one, so there they are reused.
pub struct Clients<C> {
    create: fn(&str) -> Result<C, InitError>,
    spare: Mutex<Vec<C>>,
}

impl<C: MidiIO> Clients<C> {
    const fn new(create: fn(&str) -> Result<C, InitError>) -> Self {
        Self { create, spare: Mutex::new(Vec::new()) }
    }

    pub fn take(&self) -> Option<C> {
        #[cfg(target_os = "macos")]
        start_run_loop();
        let spare = self.spare.lock().pop();
        spare.or_else(|| (self.create)(CLIENT).ok())
    }

    pub fn give_back(&self, client: C) {
        if cfg!(target_os = "macos") {
            self.spare.lock().push(client);
        }
    }

    /// Each port with its name, but not the app's own, which would feed it back to itself.
    pub fn ports(&self) -> Vec<(String, C::Port)> {
        let Some(client) = self.take() else { return Vec::new() };
        let named = |port| Some((client.port_name(&port).ok()?, port));
        let ports = client.ports().into_iter().filter_map(named);
        let (names, ports): (Vec<_>, Vec<_>) =
            ports.filter(|(name, _)| !name.starts_with(CLIENT)).unzip();
        self.give_back(client);
        stable_names(&names).into_iter().zip(ports).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.ports().into_iter().map(|(name, _)| name).collect()
    }
}

/// CoreMIDI learns of new devices through the run loop of the thread that made the first client.
#[cfg(target_os = "macos")]
fn start_run_loop() {
    static STARTED: std::sync::Once = std::sync::Once::new();
    STARTED.call_once(|| {
        let (created, wait) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let _client = MidiInput::new(CLIENT);
            let _ = created.send(());
            loop {
                // This returns only if the loop has nothing to listen to.
                core_foundation::runloop::CFRunLoop::run_current();
                std::thread::sleep(std::time::Duration::from_secs(1));
            }
        });
        let _ = wait.recv();
    });
}

/// Ports that are called alike are numbered.
fn stable_names(names: &[String]) -> Vec<String> {
    let names: Vec<_> = names.iter().map(|name| without_address(name)).collect();
    let numbered = |(index, name): (usize, &&str)| match names[..index]
        .iter()
        .filter(|earlier| *earlier == name)
        .count()
    {
        0 => (*name).to_owned(),
        earlier => format!("{name} ({})", earlier + 1),
    };
    names.iter().enumerate().map(numbered).collect()
}

/// On Linux `midir` ends a name with ALSA's address, as in `24:0`, which depends on the order in
/// which devices were plugged in.
pub fn without_address(name: &str) -> &str {
    let is_address = |word: &str| {
        let numbers = word.split_once(':');
        numbers.is_some_and(|(client, port)| [client, port].iter().all(|n| n.parse::<u8>().is_ok()))
    };
    match name.rsplit_once(' ') {
        Some((rest, last)) if cfg!(target_os = "linux") && is_address(last) => rest,
        _ => name,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_port_keeps_its_name_whatever_its_client_number() {
        let names = ["Keys:Keys MIDI 1 20:0", "Pads:Out 1:2 24:1", "Keys:Keys MIDI 1 128:0"];
        let wanted = ["Keys:Keys MIDI 1", "Pads:Out 1:2", "Keys:Keys MIDI 1 (2)"];
        assert_eq!(stable_names(&names.map(String::from)), wanted);
    }
}
