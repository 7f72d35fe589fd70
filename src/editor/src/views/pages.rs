//! The tabs, and under them a layer's controls, the master controls, the input's or the routes.

use egui::{Align2, Popup, Rect, Ui, vec2};
use sough_synth::{Global, ROUTES, Section, Source};

use super::layer_menu::{layer_menu, summary};
use super::{Page, State};
use crate::display_data::DisplayData;
use crate::layout::{Cut, GAP, Layout, TABS_HEIGHT, grid};
use crate::session::Session;
use crate::widgets::{Row, button, panel, segments, tab, text};
use crate::{routing, theme};

const SPACE: &[Global] = &[Global::SpaceMix, Global::SpaceDecay, Global::SpaceDamp];

const ECHO: &[Global] = &[
    Global::EchoSync,
    Global::EchoMix,
    Global::EchoTime,
    Global::EchoFeedback,
    Global::EchoDamp,
    Global::EchoDrift,
    Global::EchoCross,
];

pub fn pages(
    ui: &mut Ui,
    layout: &Layout,
    session: &mut Session,
    displays: &DisplayData,
    state: &mut State,
) {
    // The list of routes needs the modulators' space too.
    let tall = layout.pages.union(layout.modulators);
    let page = state.page;
    let mut rect = if page == Page::Routes { tall } else { layout.pages };
    panel(ui, rect, theme::PANEL);
    tabs(ui, rect.cut_top(TABS_HEIGHT, 3.0), session, state);
    let mut rest = rect;
    let rows = [(); 2].map(|()| rest.cut_top(layout.row, 3.0));
    match page {
        Page::Layer => super::layer::layer(ui, rows, session, state),
        Page::Master => master(ui, rows, session, state),
        Page::Input => super::input::input(ui, rows, session, displays.readout.follower),
        Page::Routes => super::routes::routes(ui, rect, session),
    }
}

fn tabs(ui: &Ui, mut rect: Rect, session: &mut Session, state: &mut State) {
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::LINE));
    for index in 0..sough_synth::LAYERS {
        let selected = state.page == Page::Layer && state.layer == index;
        let (name, detail) = (format!("Layer {}", index + 1), summary(session, index));
        let response = tab(ui, rect.cut_left(124.0, 0.0), &name, &detail, selected);
        if response.clicked() || response.secondary_clicked() {
            (state.page, state.layer) = (Page::Layer, index);
        }
        response.context_menu(|ui| layer_menu(ui, session, state));
    }
    let input = session.has_input.then_some(("Input", 58.0, Page::Input));
    for (name, width, page) in [("Master", 68.0, Page::Master)].into_iter().chain(input) {
        if tab(ui, rect.cut_left(width, 0.0), name, "", state.page == page).clicked() {
            state.page = page;
        }
    }
    let used = routing::ALL.iter().filter(|route| !route.is_free(session.patch())).count();
    let count = format!("{used} of {ROUTES}");
    if tab(ui, rect.cut_left(116.0, 0.0), "Routes", &count, state.page == Page::Routes).clicked() {
        state.page = Page::Routes;
    }

    rect = rect.shrink2(vec2(12.0, 5.0));
    let mode = rect.cut_right(180.0, 3.0 * GAP);
    if state.page == Page::Layer {
        let edit = button(ui, rect.cut_right(46.0, 3.0), "Edit the layer", "Edit", false);
        Popup::menu(&edit.on_hover_text("Copy, paste, swap, mute or solo this layer."))
            .show(|ui| layer_menu(ui, session, state));
    }
    if state.page == Page::Layer && session.patch().sources()[state.layer] != Source::Off {
        let more = button(ui, rect.cut_right(50.0, 0.0), "More", "More", state.shows_more);
        state.shows_more ^=
            more.on_hover_text("Show this layer's rarely needed controls.").clicked();
    }
    let id = Global::Mode.of(0);
    segments(ui, grid(mode, id.param().domain().range().1 as usize + 1, 1, 3.0), session, id);
}

fn master(ui: &mut Ui, [upper, lower]: [Rect; 2], session: &mut Session, state: &mut State) {
    let mut row = Row::new(ui, upper, session, 0);
    row.heading("Voice", "How keys play the sound", 2.9);
    row.others(
        &[
            &[Global::Mode, Global::Volume, Global::Seed][..],
            &Global::MACROS,
            ECHO,
            SPACE,
            &super::input::GROUPS.concat(),
        ]
        .concat(),
    );

    let mut space = row.titled("Tuning", 3.2);
    let label = super::files::tuning_summary(row.session.part());
    text(
        row.ui,
        space.cut_top(16.0, 4.0),
        Align2::LEFT_CENTER,
        label,
        theme::font(11.5),
        theme::TEXT,
    );
    if button(
        row.ui,
        space.with_max_x(space.left() + 110.0),
        "Load a tuning",
        "Load a tuning",
        false,
    )
    .clicked()
    {
        state.browse_files();
    }

    let mut row = Row::new(ui, lower, session, 0);
    row.heading("Echo", "Repeats of all layers", 2.3);
    row.group(ECHO);
    row.heading("Space", "Reverb after that", 2.0);
    row.group(SPACE);
}
