//! The parts of the sound, each with its level, mute and solo.

use egui::{Align2, Rect, Ui, vec2};
use sough_synth::{MAX_PARTS, Mix, Section};

use super::State;
use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme;
use crate::widgets::list::{line, list};
use crate::widgets::{Icon, bar, button, icon_button, panel, pick, sense_click, text, with_help};

pub fn mixer(ui: &mut Ui, mut rect: Rect, session: &mut Session, state: &mut State) {
    let side = rect.cut_right(340.0, GAP);
    panel(ui, side, theme::PANEL);
    super::scene::scene(ui, side.shrink(12.0), session);
    panel(ui, rect, theme::PANEL);
    let mut rest = rect.shrink(GAP);
    let (mut top, count) = (rest.cut_top(30.0, GAP), session.sound().parts().len());
    state.mixing &= !button(ui, top.cut_right(64.0, GAP), "Done", "Done", true).clicked();
    if count < MAX_PARTS
        && button(ui, top.cut_right(90.0, GAP), "Add a part", "Add a part", false).clicked()
    {
        (state.browsing, state.shows_files, state.starts_search) = (true, false, true);
    }
    let hint = "Click a part to edit it.";
    text(
        ui,
        top.shrink2(vec2(12.0, 0.0)),
        Align2::LEFT_CENTER,
        hint,
        theme::font(11.5),
        theme::DIM,
    );

    let mut removed = None;
    list(ui, rest, "parts", count, None, |ui, index| {
        let (part, number) = (session.sound().parts()[index].clone(), index + 1);
        let (response, space) =
            line(ui, index, &format!("Edit part {number}"), index == session.selected());
        let mut space = space.shrink2(vec2(0.0, 3.0));
        if icon_button(
            ui,
            space.cut_right(24.0, GAP),
            Icon::Close,
            &format!("Remove part {number}"),
            count > 1,
        ) {
            removed = Some(index);
        }
        for (id, label) in [(Mix::Solo.of(index), "Solo"), (Mix::Mute.of(index), "Mute")] {
            let is_on = session.get(id) > 0.0;
            if button(ui, space.cut_right(44.0, 3.0), id.param().label(), label, is_on).clicked() {
                session.set(id, f32::from(!is_on));
            }
        }
        key_menu(ui, space.cut_right(70.0, GAP), session, index);
        bar(
            ui,
            space.cut_right(150.0, GAP).translate(vec2(-GAP, 0.0)),
            session,
            Mix::Level.of(index),
            theme::ACCENT,
        );
        let name = if part.name.is_empty() { "New sound" } else { &part.name };
        text(
            ui,
            space.cut_left(120.0, GAP),
            Align2::LEFT_CENTER,
            name,
            theme::bold(12.5),
            theme::TEXT,
        );
        text(
            ui,
            space.shrink2(vec2(GAP, 0.0)),
            Align2::LEFT_CENTER,
            &part.about.description,
            theme::font(11.5),
            theme::DIM,
        );
        if response.clicked() {
            session.select(index);
            state.mixing = false;
        }
    });
    removed.into_iter().for_each(|index| session.remove_part(index));
}

/// Chooses the key that triggers a part.
fn key_menu(ui: &Ui, rect: Rect, session: &mut Session, part: usize) {
    let id = Mix::Key.of(part);
    let response = with_help(sense_click(ui, rect, id.param().label(), false), id);
    let numbers = Vec::from_iter((1..128u8).map(|key| key.to_string()));
    let labels = Vec::from_iter(["off"].into_iter().chain(numbers.iter().map(String::as_str)));
    if let Some(key) = pick(ui, &response, ["Key", labels[session.get(id) as usize]], &labels) {
        session.edit_sound(|sound| sound.set_trigger_key(part, key as u8));
    }
}
