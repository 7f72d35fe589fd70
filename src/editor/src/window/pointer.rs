//! The mouse, from baseview's terms to egui's and back.

use baseview::{MouseButton, MouseCursor, MouseEvent, ScrollDelta};
use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};

use super::keyboard;

#[derive(Default)]
pub struct Pointer {
    /// In points. baseview gives no position with a click.
    position: Pos2,
    held: Vec<PointerButton>,
}

impl Pointer {
    /// Adds what egui should know of an event to `events`.
    pub fn translate(&mut self, event: MouseEvent, pixels_per_point: f32, events: &mut Vec<Event>) {
        let (held, event) = match event {
            MouseEvent::CursorMoved { position, modifiers } => {
                self.position = pos2(position.x as f32, position.y as f32) / pixels_per_point;
                (modifiers, Event::PointerMoved(self.position))
            }
            MouseEvent::ButtonPressed { button, modifiers: held }
            | MouseEvent::ButtonReleased { button, modifiers: held } => {
                let pressed = matches!(event, MouseEvent::ButtonPressed { .. });
                let button = match button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    _ => return,
                };
                self.held.retain(|&other| other != button);
                self.held.extend(pressed.then_some(button));
                let modifiers = keyboard::modifiers(held);
                (held, Event::PointerButton { pos: self.position, button, pressed, modifiers })
            }
            MouseEvent::WheelScrolled { delta, modifiers } => {
                let (unit, delta) = match delta {
                    ScrollDelta::Lines { x, y } => (MouseWheelUnit::Line, vec2(x, y)),
                    ScrollDelta::Pixels { x, y } => (MouseWheelUnit::Point, vec2(x, y)),
                };
                let wheel = Event::MouseWheel {
                    unit,
                    delta,
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers: keyboard::modifiers(modifiers),
                };
                (modifiers, wheel)
            }
            // A drag goes on outside the window.
            MouseEvent::CursorLeft if self.held.is_empty() => {
                return events.push(Event::PointerGone);
            }
            _ => return,
        };
        events.extend([Event::ModifiersChanged(keyboard::modifiers(held)), event]);
    }

    pub fn release_all(&mut self, events: &mut Vec<Event>) {
        let (pos, modifiers) = (self.position, egui::Modifiers::NONE);
        let release = |button| Event::PointerButton { pos, button, pressed: false, modifiers };
        events.extend(self.held.drain(..).map(release));
    }
}

/// The cursors that the editor uses.
pub fn cursor(icon: CursorIcon) -> MouseCursor {
    match icon {
        CursorIcon::Text => MouseCursor::Text,
        CursorIcon::PointingHand | CursorIcon::Grab => MouseCursor::Hand,
        CursorIcon::Grabbing => MouseCursor::HandGrabbing,
        CursorIcon::Crosshair => MouseCursor::Crosshair,
        CursorIcon::Move => MouseCursor::Move,
        CursorIcon::NotAllowed | CursorIcon::NoDrop => MouseCursor::NotAllowed,
        CursorIcon::ResizeHorizontal => MouseCursor::EwResize,
        CursorIcon::ResizeVertical => MouseCursor::NsResize,
        CursorIcon::ResizeNwSe | CursorIcon::ResizeSouthEast => MouseCursor::NwseResize,
        _ => MouseCursor::Default,
    }
}
