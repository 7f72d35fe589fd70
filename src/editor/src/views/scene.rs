//! What belongs to a scene as a whole: its volume, its macros, and its links.

use egui::{Align2, Rect, Ui, vec2};
use sough_synth::{Link, SCENE_MACROS, Scene, Section};

use crate::layout::{Cut, GAP, grid};
use crate::routing::scene_macro_name;
use crate::session::Session;
use crate::theme;
use crate::widgets::list::{line, list};
use crate::widgets::{Icon, InlineEdit, caption, icon_button, knob, sense_click, text};

pub fn scene(ui: &mut Ui, mut rect: Rect, session: &mut Session) {
    caption(ui, rect.cut_top(12.0, GAP), "Scene");
    let mut cells = grid(rect.cut_top(134.0, GAP), 5, 2, 2.0);
    knob(ui, cells.next().unwrap_or(rect), session, Scene::Volume.of(0), "Volume");
    (0..SCENE_MACROS).zip(cells).for_each(|(index, cell)| macro_knob(ui, cell, session, index));
    caption(ui, rect.cut_top(12.0, GAP), "Links");
    if session.sound().links().is_empty() {
        let hint = "Right-click any control, to link it to a macro.";
        text(ui, rect, Align2::LEFT_TOP, hint, theme::font(11.5), theme::DIM);
    }
    let mut removed = None;
    list(ui, rect, "links", session.sound().links().len(), None, |ui, index| {
        removed = removed.or(link(ui, session, index).then_some(index));
    });
    removed.into_iter().for_each(|index| session.edit_sound(|sound| sound.unlink(index)));
}

/// A click on its name renames it.
fn macro_knob(ui: &mut Ui, rect: Rect, session: &mut Session, index: usize) {
    let heading = knob(ui, rect, session, Scene::MACROS[index].of(0), "");
    let handle = sense_click(ui, heading, &format!("Rename scene macro {}", index + 1), false);
    let (name, is_used) =
        (scene_macro_name(session.sound(), index), session.sound().uses_macro(index));
    let color = if is_used || handle.hovered() { theme::ACCENT } else { theme::FAINT };
    text(ui, heading, Align2::CENTER_CENTER, &name, theme::bold(11.0), color);
    let entry = InlineEdit(handle.id);
    if let Some(name) = entry.show(ui, heading.expand2(vec2(0.0, 1.0))) {
        session.edit_sound(|sound| sound.macros[index] = name.trim().to_owned());
    }
    if handle.on_hover_text("Click to rename it.").clicked() {
        entry.open(ui, name);
    }
}

/// A line whose curve a click opens for typing. Returns whether it is to be removed.
fn link(ui: &mut Ui, session: &mut Session, index: usize) -> bool {
    let (sound, number) = (session.sound(), index + 1);
    let link @ Link { from, to, .. } = &sound.links()[index];
    let (response, mut space) = line(ui, index, &format!("Edit link {number}"), false);
    let close = space.cut_right(20.0, 0.0).shrink2(vec2(0.0, 4.0));
    let ends = format!("{}  ›  {}", sound.driver_name(*from), sound.key(*to));
    text(ui, space, Align2::LEFT_CENTER, ends, theme::font(11.5), theme::TEXT);
    let curve = link.curve();
    let entry = InlineEdit(response.id);
    if let Some(typed) = entry.show(ui, space.shrink2(vec2(0.0, 4.0)))
        && let Err(error) = session.edit_sound(|sound| sound.links_mut()[index].set_curve(&typed))
    {
        session.report(format!("Write what is added at each place, as in -20@0, 0@1: {error}"));
    }
    if response.on_hover_text(format!("It adds {curve}. Click to change that.")).clicked() {
        entry.open(ui, curve);
    }
    icon_button(ui, close, Icon::Close, &format!("Remove link {number}"), true)
}
