//! The preset browser.

use egui::{Align2, Key, Rect, Ui};
use sough_library::Entry;
use sough_synth::{Global, Section, Sound};

use super::State;
use crate::catalog::{self, Catalog, Filter};
use crate::layout::{Cut, GAP, grid};
use crate::session::Session;
use crate::theme;
use crate::widgets::list::{line, list, rewind};
use crate::widgets::{Icon, button, focus_ring, panel, select_all, sense_click, text, text_field};

pub fn browser(
    ui: &mut Ui,
    mut rect: Rect,
    session: &mut Session,
    catalog: &mut Catalog,
    state: &mut State,
) {
    let side = rect.cut_left(220.0, GAP);
    panel(ui, side, theme::PANEL);
    panel(ui, rect, theme::PANEL);
    sidebar(ui, side.shrink(GAP), session, catalog, state);

    let mut rest = rect.shrink(GAP);
    let mut top = rest.cut_top(30.0, GAP);
    let done = top.cut_right(64.0, GAP);
    let mut is_done = false;
    if state.shows_files {
        super::files::show(ui, [top, rest], session, &catalog.library, state);
    } else {
        mode_filter(ui, top.cut_right(200.0, GAP), catalog);
        let search = text_field(ui, top, "Search presets", &mut catalog.search);
        if std::mem::take(&mut state.starts_search) {
            search.request_focus();
            select_all(ui, search.id, &catalog.search);
        }
        if search.changed() {
            catalog.filter = Filter::All;
            rewind(ui, "presets");
        }
        for (key, direction) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1)] {
            if search.has_focus() && !state.adds_parts() && ui.input(|input| input.key_pressed(key))
            {
                catalog.step(session, direction);
            }
        }
        is_done = presets(ui, rest, session, catalog, state.adds_parts());
    }
    if button(ui, done, "Done", "Done", true).clicked() || is_done {
        state.close_panel(session.sound());
    }
}

/// A click lists only the sounds of one mode, and a second click all again.
fn mode_filter(ui: &Ui, rect: Rect, catalog: &mut Catalog) {
    let mode = Global::Mode.of(0).param();
    for (cell, value) in
        grid(rect, mode.domain().range().1 as usize + 1, 1, 3.0).zip((0u8..).map(f32::from))
    {
        let (name, is_on) = (mode.format(value), catalog.mode == Some(value));
        if button(ui, cell, &format!("Only {name}"), &name, is_on)
            .on_hover_text("List only the sounds in this mode.")
            .clicked()
        {
            catalog.mode = (!is_on).then_some(value);
            rewind(ui, "presets");
        }
    }
}

fn sidebar(
    ui: &mut Ui,
    mut rect: Rect,
    session: &mut Session,
    catalog: &mut Catalog,
    state: &mut State,
) {
    let (new, files) = (rect.cut_bottom(26.0, 4.0), rect.cut_bottom(26.0, GAP));
    let filters = catalog.filters();
    list(ui, rect, "categories", filters.len(), None, |ui, index| {
        let (filter, count) = &filters[index];
        let name = filter.name();
        let selected = !state.shows_files && catalog.filter == *filter;
        let (response, mut space) = line(ui, index, &format!("Category {name}"), selected);
        let (readout, color) =
            (space.cut_right(24.0, 0.0), if *count > 0 { theme::TEXT } else { theme::FAINT });
        text(ui, readout, Align2::RIGHT_CENTER, count.to_string(), theme::font(11.0), theme::FAINT);
        text(ui, space, Align2::LEFT_CENTER, name, theme::font(12.5), color);
        if response.clicked() {
            (catalog.filter, state.shows_files) = (filter.clone(), false);
        }
    });
    if button(ui, files, "Recordings and files", "Recordings and files", state.shows_files)
        .clicked()
        && !state.shows_files
    {
        state.browse_files();
    }
    if button(ui, new, "Start a new sound", "Start a new sound", false).clicked() {
        if state.adds_parts() {
            session.add_parts(Sound::default()).unwrap_or_else(|error| session.report(error));
        } else {
            session.load(crate::blank_sound(session.has_input));
        }
        state.browsing = false;
    }
}

/// Returns whether the user is done: after a double click, or one that `adds` a part.
fn presets(
    ui: &mut Ui,
    rect: Rect,
    session: &mut Session,
    catalog: &mut Catalog,
    adds: bool,
) -> bool {
    let (entries, origin) = (catalog.listed(), catalog.origin(session.sound()));
    if entries.is_empty() {
        let has_none = catalog.filter == Filter::Favorites && catalog.search.is_empty();
        let label =
            if has_none { "Click a preset's star to list it here." } else { "No preset matches." };
        text(ui, rect, Align2::CENTER_CENTER, label, theme::font(13.0), theme::DIM);
    }
    let (mut picked, mut starred, mut finished) = (None, None, false);
    let current = entries.iter().position(|entry| origin == Some(&entry.name));
    list(ui, rect, "presets", entries.len(), current, |ui, index| {
        let (entry, selected) = (entries[index], current == Some(index));
        let (response, mut space) = line(ui, index, catalog::title(entry), selected);
        let color = match entry.sound {
            Err(_) => theme::ALERT,
            Ok(_) if selected => theme::ACCENT,
            Ok(_) => theme::TEXT,
        };
        let is_favorite = catalog.is_favorite(entry);
        if star(ui, space.cut_left(20.0, GAP), entry, is_favorite) {
            starred = Some((catalog::lasting_name(entry), !is_favorite));
        }
        let (name, category) = (space.cut_left(130.0, GAP), catalog::category(entry));
        text(ui, name, Align2::LEFT_CENTER, catalog::title(entry), theme::bold(12.5), color);
        let mark = space.cut_right(36.0, GAP);
        if catalog::is_drone(entry) {
            text(
                ui,
                mark,
                Align2::RIGHT_CENTER,
                "drone",
                theme::font(11.0),
                theme::ACCENT.gamma_multiply(0.6),
            );
        }
        if !matches!(catalog.filter, Filter::Category(_)) && space.width() > 700.0 {
            let place = space.cut_right(130.0, GAP);
            text(ui, place, Align2::RIGHT_CENTER, category, theme::font(11.0), theme::FAINT);
        }
        text(
            ui,
            space,
            Align2::LEFT_CENTER,
            catalog::description(entry),
            theme::font(11.5),
            theme::DIM,
        );
        finished |= response.double_clicked() && entry.sound.is_ok();
        if response.clicked() {
            picked = Some(entry.name.clone());
        }
    });
    if let Some(name) = picked {
        catalog.load(session, &name, adds);
        finished |= adds;
    }
    if let Some(Err(problem)) = starred.map(|(name, is_on)| catalog.set_favorite(name, is_on)) {
        session.report(problem);
    }
    finished
}

/// Returns whether it was clicked.
fn star(ui: &Ui, rect: Rect, entry: &Entry, filled: bool) -> bool {
    let response = sense_click(ui, rect, &format!("Favorite {}", entry.name), filled);
    let color = if filled || response.hovered() { theme::EXPECTED } else { theme::FAINT };
    Icon::Star { filled }.paint(ui, rect.center(), color);
    focus_ring(ui, &response);
    response.clicked()
}
