//! What the editor needs from the program around it.

use egui::Ui;
use sough_synth::ParamId;

/// Told of every change to a parameter, so that a host can record it as automation.
pub trait Host: Send + Sync {
    /// The user has taken hold of the parameter.
    fn begin(&self, _id: ParamId) {}
    /// It has this plain value now.
    fn set(&self, _id: ParamId, _value: f32) {}
    /// The user has let go.
    fn end(&self, _id: ParamId) {}
    /// Something stored that is no host parameter has changed, such as a route's target or the MIDI
    /// map. Many hosts do not listen for this, so a parameter is then reported with its own value.
    fn mark_dirty(&self) {}
}

/// No host.
impl Host for () {}

/// What the standalone app adds to the editor.
pub trait Devices {
    /// Why nothing can be heard, if so.
    fn trouble(&self) -> Option<String>;
    /// Draws the choice of devices. `opened` is set when it has just come into view.
    fn show(&mut self, ui: &mut Ui, opened: bool);
}
