//! The bottom of the window: macros, performance sources such as the wheel, the keyboard and the volume.

use egui::{Align2, Rect, Sense, Ui, vec2};
use sough_synth::Global;

use super::keyboard::Keyboard;
use crate::layout::{Cut, GAP, grid};
use crate::session::Session;
use crate::widgets::{Icon, InlineEdit, knob, panel, source_chip, source_handle, text};
use crate::{routing, theme};

pub fn footer(
    ui: &mut Ui,
    rect: Rect,
    session: &mut Session,
    keyboard: &mut Keyboard,
    keys_always_play: bool,
) {
    panel(ui, rect, theme::PANEL);
    let mut rest = rect.shrink2(vec2(GAP, 4.0));
    let width = (0.088 * rect.width()).min(120.0);
    for index in 0..routing::MACRO_SIGNALS.len() {
        macro_knob(ui, rest.cut_left(width, 0.0), session, index);
    }
    rest.min.x += GAP;
    let chips = rest.cut_left(148.0, 12.0).shrink2(vec2(0.0, 3.0));
    for (cell, source) in grid(chips, 2, 3, 3.0).zip(routing::PERFORMANCE_SOURCES) {
        if source != sough_synth::Signal::Input || session.has_input {
            source_chip(ui, cell, session, source);
        }
    }
    let volume = rest.cut_right(64.0, 4.0);
    keyboard.show(ui, rest.shrink2(vec2(0.0, 3.0)), session, keys_always_play);
    knob(ui, volume, session, Global::Volume.into(), "Volume");
}

/// Its name is the handle to drag it by, and a click on that renames it.
fn macro_knob(ui: &mut Ui, rect: Rect, session: &mut Session, index: usize) {
    let source = routing::MACRO_SIGNALS[index];
    let heading = knob(ui, rect, session, Global::MACROS[index].into(), "");
    let handle = source_handle(ui, heading, source, Sense::CLICK | Sense::DRAG);
    let handle = handle.on_hover_text("Click to rename it.");
    let used = routing::count_from(session.patch(), source) > 0;
    let color = if used || handle.hovered() { theme::signal_color(source) } else { theme::FAINT };
    let name = routing::name(session.part(), source);
    let space = heading.with_min_x(heading.left() + 10.0);
    let bounds = text(ui, space, Align2::CENTER_CENTER, &name, theme::bold(11.0), color);
    Icon::Grip.paint(ui, bounds.left_center() - vec2(7.0, 0.0), color);

    let entry = InlineEdit(handle.id);
    if let Some(name) = entry.show(ui, heading.expand2(vec2(0.0, 1.0))) {
        session.edit(|part| part.macros[index] = name.trim().to_owned());
    }
    if handle.clicked() {
        entry.open(ui, name);
    }
}
