//! The list of routes.

use egui::{Align2, Rect, ScrollArea, Ui, UiBuilder, vec2};
use sough_synth::{Param, ParamId, Route as Field, Section, Signal};

use crate::layout::Cut;
use crate::routing::{self, Route};
use crate::session::Session;
use crate::theme;
use crate::widgets::{Choice, Icon, bar, caption, dropdown, icon_button, switch, text, wheel};

const ROW_HEIGHT: f32 = 23.0;
/// Each column's heading, and its share of the width.
const COLUMNS: [(&str, f32); 10] = [
    ("", 0.03),
    ("From", 0.115),
    ("To", 0.17),
    ("Depth", 0.14),
    ("Range", 0.18),
    ("Polarity", 0.075),
    ("Bend", 0.075),
    ("Via", 0.115),
    ("Offset", 0.07),
    ("", 0.03),
];

pub fn routes(ui: &mut Ui, rect: Rect, session: &mut Session) {
    let mut rest = rect.shrink2(vec2(12.0, 4.0));
    for (cell, (heading, _)) in cells(rest.cut_top(16.0, 2.0)).into_iter().zip(COLUMNS) {
        caption(ui, cell.shrink2(vec2(7.0, 0.0)), heading);
    }
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rest.with_max_x(rect.right() - 2.0)));
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().id_salt("routes").auto_shrink(false).show(&mut ui, |ui| {
        rows(ui, rest.width(), session);
        wheel::keep_for_list(ui);
    });
}

/// The routes in use, and a line that adds one.
fn rows(ui: &mut Ui, width: f32, session: &mut Session) {
    let (free, used): (Vec<_>, Vec<_>) =
        routing::ALL.iter().partition(|it| it.is_free(session.patch()));
    let mut sources = sources(session);
    for route in used {
        let (_, line) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        row(ui, line, session, route, &sources);
    }
    if let Some(route) = free.first() {
        let [_, from, to, .., last] = cells(ui.allocate_space(vec2(width, ROW_HEIGHT)).1);
        sources[0].1 = "Add a route".into();
        dropdown(ui, from, session, route.id(Field::From), "", &sources);
        let label = "Pick a source here, or drag one onto any knob.";
        let space = to.union(last).shrink2(vec2(7.0, 0.0));
        text(ui, space, Align2::LEFT_CENTER, label, theme::font(11.5), theme::FAINT);
    }
}

fn cells(mut line: Rect) -> [Rect; COLUMNS.len()] {
    let width = line.width();
    COLUMNS.map(|(_, share)| line.cut_left(share * width - 4.0, 4.0))
}

fn row(ui: &mut Ui, line: Rect, session: &mut Session, route: &Route, sources: &[Choice]) {
    let [number, from, to, depth, range, polarity, bend, via, offset, remove] = cells(line);
    let color = theme::signal_color(route.source(session.patch()));
    let label = (route.0 + 1).to_string();
    text(ui, number, Align2::CENTER_CENTER, label, theme::bold(11.0), color);
    dropdown(ui, from, session, route.id(Field::From), "", sources);

    let current = route.target(session.patch());
    dropdown(ui, to, session, route.id(Field::To), "", &targets(session, current));
    bar(ui, depth, session, route.id(Field::Depth), color);
    let label = route.describe_range(session.patch()).unwrap_or("Pick a target".into());
    let range = range.shrink2(vec2(7.0, 0.0));
    text(ui, range, Align2::LEFT_CENTER, label, theme::font(11.0), theme::DIM);
    switch(ui, polarity, session, route.id(Field::Polarity), "");
    bar(ui, bend, session, route.id(Field::Bend), color);
    dropdown(ui, via, session, route.id(Field::Via), "", sources);
    bar(ui, offset, session, route.id(Field::Offset), color);
    if icon_button(ui, remove, Icon::Close, &format!("Remove route {}", route.0 + 1), true) {
        session.edit(|part| route.clear(&mut part.patch));
    }
}

fn sources(session: &Session) -> Vec<Choice> {
    Signal::ALL.iter().map(|&it| (it.into(), routing::name(session.part(), it))).collect()
}

/// The continuous parameters that have an effect now, and the `current` target.
fn targets(session: &Session, current: Option<ParamId>) -> Vec<Choice> {
    let patch = session.patch();
    let is_idle = |id| Field::locate(id).is_some_and(|(index, _)| Route(index).is_free(patch));
    let offered =
        Param::all().iter().filter(|param| param.domain().is_continuous()).filter(|param| {
            current == Some(param.id()) || (patch.uses(param.id()) && !is_idle(param.id()))
        });
    let choices = offered.map(|param| (param.id().as_target(), param.label().to_owned()));
    [(0.0, "Off".to_owned())].into_iter().chain(choices).collect()
}
