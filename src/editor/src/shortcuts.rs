//! Which keys the editor takes from a host, and what its shortcuts do. A shortcut goes by a key's
//! letter, whereas notes go by its place.

use egui::{Context, Key, Modifiers, Popup, Ui};

use super::{Editor, views, widgets};

impl Editor {
    /// Whether the editor has a use for a key that was pressed in a host's window. Otherwise the
    /// host should get it. Send a key's release wherever its press went.
    pub fn wants_key(&self, context: &Context, key: Key, modifiers: Modifiers) -> bool {
        let focused = context.memory(|memory| memory.focused());
        let is_plain = !modifiers.command && !modifiers.ctrl && !modifiers.alt;
        match key {
            _ if widgets::is_typing(context) => true,
            // The host's transport.
            Key::Space => false,
            // The only way to give a control the focus without a mouse.
            Key::Tab => is_plain,
            Key::Escape => self.is_waiting_for_keys(context),
            _ if focused.is_none() => false,
            Key::Z | Key::Y if modifiers.command => true,
            Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => is_plain,
            Key::Enter | Key::Delete | Key::Backspace | Key::PageUp | Key::PageDown => is_plain,
            _ => is_plain && focused == Some(views::keyboard_id()),
        }
    }

    /// Whether a control has the focus, or something is open that Escape would close.
    pub(crate) fn is_waiting_for_keys(&self, context: &Context) -> bool {
        context.memory(|memory| memory.focused().is_some())
            || self.has_dialog(context)
            || self.session.shared.midi_map.learning().is_some()
            || self.state.browsing
            || self.state.mixing
    }

    /// A menu counts as one.
    pub(crate) fn has_dialog(&self, context: &Context) -> bool {
        self.state.overlay.is_some() || Popup::is_any_open(context)
    }

    pub(crate) fn run_shortcuts(&mut self, ui: &Ui, is_app: bool) {
        if widgets::is_typing(ui.ctx()) || self.state.overlay.is_some() {
            return;
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let (command, midi_map) = (Modifiers::COMMAND, &self.session.shared.midi_map);
        if midi_map.learning().is_some() && pressed(Modifiers::NONE, Key::Escape) {
            midi_map.learn(None);
        } else if !is_app && ui.memory(|memory| memory.focused().is_none()) {
            // The keys belong to the host.
        } else if pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y) {
            self.session.redo();
        } else if pressed(command, Key::Z) {
            self.session.undo();
        } else if is_app && pressed(command, Key::S) {
            self.state.start_saving(self.session.sound());
        } else if pressed(Modifiers::NONE, Key::PageUp) {
            self.catalog.step(&mut self.session, -1);
        } else if pressed(Modifiers::NONE, Key::PageDown) {
            self.catalog.step(&mut self.session, 1);
        }
    }
}
