//! Sough's editor and its window, and what the threads of a plugin or of the app share with it.
//!
//! One [`Shared`] joins the threads of an instance. The host and the editor change its sound, and a
//! [`Performer`] on the audio thread follows that without ever waiting. In the [`Editor`], `session`
//! makes every change, `display_data` does the math of the displays, `widgets` are the controls and
//! `views` arrange them.

mod catalog;
mod display_data;
mod edited;
mod editor;
mod history;
mod host;
mod keys;
mod layout;
mod matching;
mod midi_map;
mod monitor;
mod performer;
mod preferences;
mod routing;
mod session;
mod shared;
mod shortcuts;
mod task;
mod theme;
mod unwind;
mod variation;
mod views;
mod waveform;
mod widgets;
pub mod window;

pub use edited::{EditedSound, blank_sound};
pub use editor::Editor;
pub use host::{Devices, Host};
pub use midi_map::MidiMap;
pub use performer::Performer;
pub use shared::Shared;
pub use unwind::catch;
