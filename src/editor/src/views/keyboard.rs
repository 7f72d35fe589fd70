//! A keyboard to click, which the computer's keys play too.

use egui::{
    Align2, Color32, CornerRadius, Event, Id, Key, Rect, Role, Sense, Ui, WidgetInfo, remap_clamp,
    vec2,
};

use crate::layout::Cut;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Icon, focus_ring, icon_button, is_typing, text};

/// The home row plays the white keys from C, and the row above it the black ones. These are
/// places on the keyboard, named as in the US layout.
const TYPED: [Key; 16] = {
    use Key::*;
    [A, W, S, E, D, F, T, G, Y, H, U, J, K, O, L, P]
};
const TYPED_VELOCITY: u8 = 100;
const WHITE_WIDTH: f32 = 17.0;

pub struct Keyboard {
    /// The key that `A` plays. The keyboard on screen starts an octave lower.
    base: u8,
    /// The notes held on the computer's keys, one bit each.
    typed: u128,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { base: 60, typed: 0 }
    }
}

pub fn keyboard_id() -> Id {
    Id::unique("keyboard")
}

impl Keyboard {
    /// The computer's keys play while it has the focus, or if told to, `always`.
    pub fn show(&mut self, ui: &Ui, mut rect: Rect, session: &Session, always: bool) {
        let (up, down) = rect.cut_left(20.0, 4.0).split_top_bottom_at_fraction(0.5);
        if icon_button(ui, up, Icon::Next, "Octave up", self.base < 108) {
            self.shift(12);
        }
        if icon_button(ui, down, Icon::Previous, "Octave down", self.base > 12) {
            self.shift(-12);
        }
        let response = ui.interact(rect, keyboard_id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Keyboard"));
        if (always || response.has_focus()) && !is_typing(ui.ctx()) {
            ui.input(|input| input.events.iter().for_each(|event| self.follow(event)));
        } else {
            self.typed = 0;
        }

        let keys = layout(rect, self.base - 12);
        let pointer = response.interact_pointer_pos();
        let pressed = pointer.and_then(|pointer| {
            let (key, shape) = keys.iter().rfind(|(_, shape)| shape.contains(pointer))?;
            // Lower on the key is louder.
            Some((1 << key, remap_clamp(pointer.y, shape.y_range(), 50.0..=127.0) as u8))
        });
        let (clicked, velocity) = pressed.unwrap_or((0, TYPED_VELOCITY));
        let held = self.typed | clicked;
        session.shared.keys.hold(held, velocity);
        if !response.is_pointer_button_down_on() {
            // A click that began and ended within one frame has registered its press by now.
            session.shared.keys.hold(self.typed, velocity);
        }
        keys.iter().for_each(|&(key, shape)| paint(ui, shape, key, held >> key & 1 == 1));
        focus_ring(ui, &response);
    }

    fn shift(&mut self, semitones: i8) {
        (self.base, self.typed) = (self.base.saturating_add_signed(semitones).clamp(12, 108), 0);
    }

    fn follow(&mut self, event: &Event) {
        match *event {
            Event::Key { key, physical_key, pressed, repeat: false, modifiers }
                if modifiers.is_none() || modifiers.shift_only() || !pressed =>
            {
                let key = physical_key.unwrap_or(key);
                match (TYPED.iter().position(|&typed| typed == key), pressed) {
                    (Some(step), true) => self.typed |= 1 << (self.base + step as u8),
                    (Some(step), false) => self.typed &= !(1 << (self.base + step as u8)),
                    (None, true) if key == Key::Z => self.shift(-12),
                    (None, true) if key == Key::X => self.shift(12),
                    (None, _) => {}
                }
            }
            // After either of these, a key's release may never arrive.
            Event::ModifiersChanged(modifiers) if modifiers.command || modifiers.alt => {
                self.typed = 0
            }
            Event::WindowFocused(false) => self.typed = 0,
            _ => {}
        }
    }
}

fn is_black(key: u8) -> bool {
    matches!(key % 12, 1 | 3 | 6 | 8 | 10)
}

/// As many keys from `first` as fit, the white ones before the black ones that cover them.
fn layout(rect: Rect, first: u8) -> Vec<(u8, Rect)> {
    let fit = (rect.width() / WHITE_WIDTH) as usize;
    let whites: Vec<u8> = (first..128).filter(|&key| !is_black(key)).take(fit).collect();
    let (width, mut rest) = (rect.width() / whites.len() as f32, rect);
    let mut keys: Vec<_> = whites.iter().map(|&key| (key, rest.cut_left(width, 0.0))).collect();
    let blacks = keys[1..].iter().filter(|(key, _)| is_black(key - 1)).map(|(key, white)| {
        let size = vec2(0.62 * width, 0.6 * rect.height());
        (key - 1, Rect::from_min_size(white.min - vec2(size.x / 2.0, 0.0), size))
    });
    keys.extend(blacks.collect::<Vec<_>>());
    keys
}

fn paint(ui: &Ui, shape: Rect, key: u8, held: bool) {
    let fill = match (held, is_black(key)) {
        (true, _) => theme::ACCENT,
        (false, true) => theme::INSET,
        (false, false) => Color32::from_rgb(0xb9, 0xc2, 0xcf),
    };
    let corners = CornerRadius { sw: 3, se: 3, ..CornerRadius::ZERO };
    ui.painter().rect_filled(shape.shrink2(vec2(0.5, 0.0)), corners, fill);
    let foot = shape.with_min_y(shape.bottom() - 14.0);
    if held {
        ui.painter().circle_filled(foot.center(), 2.5, theme::BACKGROUND);
    } else if key.is_multiple_of(12) {
        let name = format!("C{}", i32::from(key / 12) - 1);
        text(ui, foot, Align2::CENTER_CENTER, name, theme::bold(8.5), theme::HOVERED);
    }
}
