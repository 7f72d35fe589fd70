//! Saves the sound and the settings as they change, since a logoff, a crash or a quit from the Dock
//! ends the app with no warning.

use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use sough_editor::Shared;

use crate::callback::Control;
use crate::log::say;
use crate::settings::Settings;

const INTERVAL: Duration = Duration::from_millis(500);
/// How soon a request to stop is seen.
const POLL: Duration = Duration::from_millis(10);

/// Runs until the app is asked to stop, and saves once more then.
pub fn run(control: &Control, settings: &Mutex<Settings>, shared: &Shared) -> Result<()> {
    let (mut saved, mut has_warned) = (None::<(u64, Settings)>, false);
    loop {
        let is_last = control.is_stopping();
        let now = (shared.sound.revision(), settings.lock().clone().with_state_of(shared));
        if saved.as_ref() != Some(&now) {
            match now.1.save(&shared.sound.sound()) {
                Ok(()) => saved = Some(now),
                Err(error) if is_last => return Err(error),
                Err(_) if has_warned => {}
                Err(error) => {
                    has_warned = true;
                    say(format!("warning: {error:#}"));
                    *shared.notice.lock() = Some(format!("{error:#}"));
                }
            }
        }
        if is_last {
            return Ok(());
        }
        let since = Instant::now();
        while since.elapsed() < INTERVAL && !control.is_stopping() {
            std::thread::sleep(POLL);
        }
    }
}
