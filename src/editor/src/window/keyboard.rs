//! Keys and the clipboard, from baseview's terms to egui's.
//!
//! Each key gets both its place, which plays notes, and its letter, which runs shortcuts.

use std::collections::HashMap;

use copypasta::{ClipboardContext, ClipboardProvider};
use egui::{Event, Key, Modifiers};
use keyboard_types::{Code, KeyState, KeyboardEvent};

#[derive(Default)]
pub struct Keyboard {
    /// The keys that the editor took and that are still down, each with the letter that it had then.
    held: HashMap<Code, Option<Key>>,
    /// Opened when first used, since on X11 it has a thread.
    clipboard: Option<ClipboardContext>,
}

pub fn modifiers(held: keyboard_types::Modifiers) -> Modifiers {
    let mac_cmd = cfg!(target_os = "macos") && held.meta();
    let command = if cfg!(target_os = "macos") { mac_cmd } else { held.ctrl() };
    Modifiers { alt: held.alt(), ctrl: held.ctrl(), shift: held.shift(), mac_cmd, command }
}

/// The key at this place on a US keyboard.
fn place(code: Code) -> Option<Key> {
    Key::from_name(&code.to_string())
}

impl Keyboard {
    /// Adds what egui should know of a key to `events`, and says whether the editor has taken it.
    /// `wants` decides that for a press. A release goes wherever its press went.
    pub fn translate(
        &mut self,
        event: &KeyboardEvent,
        wants: impl FnOnce(Key, Modifiers) -> bool,
        events: &mut Vec<Event>,
    ) -> bool {
        let (modifiers, physical_key) = (modifiers(event.modifiers), place(event.code));
        let stroke =
            |key, pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
        events.push(Event::ModifiersChanged(modifiers));
        if event.state == KeyState::Up {
            let held = self.held.remove(&event.code);
            events.extend(held.flatten().map(|key| stroke(key, false)));
            return held.is_some();
        }
        // A layout without Latin letters has its shortcuts at their US places.
        let key = Key::from_name(&event.key.to_string()).or(physical_key);
        if !self.held.contains_key(&event.code) && !key.is_some_and(|key| wants(key, modifiers)) {
            return false;
        }
        let key = *self.held.entry(event.code).or_insert(key);
        events.extend(key.map(|key| stroke(key, true)));
        // Windows reports AltGr, which types, as Ctrl and Alt.
        let is_shortcut = (modifiers.command || modifiers.ctrl) && !modifiers.alt;
        events.extend(match (key, &event.key) {
            (Some(Key::X), _) if is_shortcut => Some(Event::Cut),
            (Some(Key::C), _) if is_shortcut => Some(Event::Copy),
            (Some(Key::V), _) if is_shortcut => self.paste().map(Event::Paste),
            (_, keyboard_types::Key::Character(text)) if !is_shortcut => {
                Some(Event::Text(text.clone()))
            }
            _ => None,
        });
        // macOS sends no release while Command is down.
        if modifiers.mac_cmd {
            events.extend(self.held.remove(&event.code).flatten().map(|key| stroke(key, false)));
        }
        true
    }

    /// Lets go of every key, since their releases will go to another window.
    pub fn release_all(&mut self, events: &mut Vec<Event>) {
        let modifiers = Modifiers::NONE;
        events.push(Event::ModifiersChanged(modifiers));
        events.extend(self.held.drain().filter_map(|(code, key)| {
            let physical_key = place(code);
            Some(Event::Key { key: key?, physical_key, pressed: false, repeat: false, modifiers })
        }));
    }

    pub fn copy(&mut self, text: String) {
        self.clipboard().map(|clipboard| clipboard.set_contents(text));
    }

    fn paste(&mut self) -> Option<String> {
        self.clipboard()?.get_contents().ok()
    }

    fn clipboard(&mut self) -> Option<&mut ClipboardContext> {
        self.clipboard = self.clipboard.take().or_else(|| ClipboardContext::new().ok());
        self.clipboard.as_mut()
    }
}
