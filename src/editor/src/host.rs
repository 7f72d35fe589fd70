//! What the editor needs from the program around it.

use egui::Ui;
use sough_synth::ParamId;

/// Told of every gesture on a control, which a host may record as automation, and of any other change.
pub trait Host: Send + Sync {
    /// The user has taken hold of the parameter.
    fn begin(&self, _id: ParamId) {}
    /// It has this plain value now.
    fn set(&self, _id: ParamId, _value: f32) {}
    /// The user has let go.
    fn end(&self, _id: ParamId) {}
    /// Something stored has changed by no such gesture, as by loading, undo or a new route. The host is to
    /// read the parameters anew, and record nothing.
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
