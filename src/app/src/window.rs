//! The editor in a window of its own, with the choice of devices.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use sough_editor::window::AppWindow;
use sough_editor::{Editor, Shared};
use sough_library::Library;

use crate::device_panel::DevicePanel;
use crate::playback::Playback;

/// Plays until the window is closed.
pub fn run(shared: &Arc<Shared>, playback: &Arc<Playback>) -> Result<()> {
    let editor = Editor::new(shared.clone(), Library::user(), false);
    let (panel, control) = (DevicePanel::new(playback.clone()), playback.control.clone());
    let is_done = move || control.is_stopping() || control.is_finished();
    let window = AppWindow::new(shared, editor, panel, is_done).map_err(|error| {
        anyhow!("cannot open a window ({error}); --no-window plays without one")
    })?;
    playback.play_while(|| window.run())?.map_err(|error| anyhow!("the window failed: {error}"))
}
