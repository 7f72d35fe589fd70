//! The top of the window: the preset, undo, the seed and the meter.

use egui::{Align2, Popup, Pos2, Rect, Stroke, Ui, remap_clamp, vec2};
use sough_library::Library;
use sough_synth::{Global, ParamId};

use super::{Overlay, State};
use crate::catalog::Catalog;
use crate::display_data::meter::Meter;
use crate::layout::{Cut, GAP, grid};
use crate::preferences::Preferences;
use crate::session::Session;
use crate::widgets::{
    Icon, InlineEdit, button, caption, focus_ring, icon_button, sense_click, text,
};
use crate::{Shared, theme};

const METER_DB: std::ops::RangeInclusive<f32> = -60.0..=0.0;
/// The amounts that Vary offers. A plain click takes the second.
const VARIATIONS: [(&str, f32); 3] = [("Slightly", 0.1), ("Clearly", 0.3), ("Strongly", 1.0)];

pub fn header(
    ui: &mut Ui,
    rect: Rect,
    session: &mut Session,
    catalog: &mut Catalog,
    meter: &mut Meter,
    state: &mut State,
    has_devices: bool,
) {
    let mut rest = rect.shrink2(vec2(GAP, 7.0));
    logo(ui, rest.cut_left(if session.has_input { 128.0 } else { 102.0 }, 0.0), session.has_input);
    // At the left, where it stays in reach when the window has outgrown the screen.
    zoom_menu(ui, rest.cut_left(30.0, GAP), session, &catalog.library);
    let meter_rect = rest.cut_right(120.0, GAP);
    let devices_rect = has_devices.then(|| rest.cut_right(60.0, GAP));
    let mixer_rect = rest.cut_right(48.0, GAP);
    let seed_rect = rest.cut_right(132.0, GAP);
    let mut history = rest.cut_right(60.0, GAP);
    rest = rest.shrink2(vec2((rest.width() - 570.0).max(0.0) / 2.0, 0.0));
    let vary = rest.cut_right(44.0, GAP);
    let save = rest.cut_right(48.0, GAP);

    preset(ui, rest, session, catalog, state);
    if button(ui, save, "Save preset", "Save", false).clicked() {
        state.start_saving(session.sound());
    }
    vary_button(ui, vary, session);
    if icon_button(
        ui,
        history.cut_left(30.0, 0.0),
        Icon::Undo,
        "Undo",
        session.history().can_undo(),
    ) {
        session.undo();
    }
    if icon_button(ui, history, Icon::Redo, "Redo", session.history().can_redo()) {
        session.redo();
    }
    seed(ui, seed_rect, session);
    if devices_rect.is_some_and(|space| button(ui, space, "Devices", "Devices", false).clicked()) {
        state.overlay = Some(Overlay::Devices { opened: true });
    }
    if button(ui, mixer_rect, "Mixer", "Mixer", state.mixing).clicked() {
        (state.mixing, state.browsing) = (!state.mixing, false);
    }
    level(ui, meter_rect, meter);
}

fn vary_button(ui: &Ui, rect: Rect, session: &mut Session) {
    let help =
        "Nudge the knobs for a related sound at the same level. Right-click to choose how far.";
    let response = button(ui, rect, "Vary", "Vary", session.is_varying()).on_hover_text(help);
    let mut amount = response.clicked().then_some(VARIATIONS[1].1);
    response.context_menu(|ui| {
        for (name, share) in VARIATIONS {
            if ui.button(name).clicked() {
                amount = Some(share);
            }
        }
    });
    if let Some(amount) = amount {
        session.vary(amount);
    }
}

fn zoom_menu(ui: &Ui, rect: Rect, session: &Session, library: &Library) {
    let response = sense_click(ui, rect, "Zoom", false).on_hover_text("Zoom");
    Icon::Zoom.paint(ui, rect.center(), if response.hovered() { theme::TEXT } else { theme::DIM });
    focus_ring(ui, &response);
    Popup::menu(&response).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for zoom in Shared::ZOOMS {
            let is_current = zoom == session.shared.zoom();
            if ui.selectable_label(is_current, format!("{:.0}%", 100.0 * zoom)).clicked() {
                session.shared.set_zoom(zoom);
                if let Err(problem) = Preferences::update(library, |it| it.zoom = Some(zoom)) {
                    session.report(problem);
                }
            }
        }
    });
}

/// Three wavy lines, and the name.
fn logo(ui: &Ui, mut rect: Rect, is_effect: bool) {
    let mark = rect.cut_left(36.0, 4.0).shrink2(vec2(6.0, 0.0));
    for (row, strength) in [(-1.0, 0.45), (0.0, 1.0), (1.0, 0.7)] {
        let point = |step: u8| {
            let along = f32::from(step) / 20.0;
            let sway = 2.6 * (6.0 * along + 0.7 * row).sin();
            Pos2::new(egui::lerp(mark.x_range(), along), mark.center().y + 6.0 * row + sway)
        };
        let stroke = Stroke::new(2.0, theme::ACCENT.gamma_multiply(strength));
        ui.painter().line((0..=20).map(point).collect(), stroke);
    }
    let name = if is_effect { "Sough FX" } else { "Sough" };
    text(ui, rect, Align2::LEFT_CENTER, name, theme::bold(19.0), theme::TEXT);
}

fn preset(
    ui: &Ui,
    mut rect: Rect,
    session: &mut Session,
    catalog: &mut Catalog,
    state: &mut State,
) {
    ui.painter().rect_filled(rect, theme::ROUND, theme::PANEL);
    if icon_button(ui, rect.cut_left(30.0, 0.0), Icon::Previous, "Previous preset", true) {
        catalog.step(session, -1);
    }
    let next = rect.cut_right(30.0, 0.0);
    let response = sense_click(ui, rect, "Browse presets", state.browsing);
    if response.hovered() || state.browsing {
        ui.painter().rect_filled(rect, theme::ROUND, theme::RAISED);
    }
    focus_ring(ui, &response);
    if icon_button(ui, next, Icon::Next, "Next preset", true) {
        catalog.step(session, 1);
    }

    let (preset, mut rest) = (session.sound().about(), rect.shrink2(vec2(10.0, 0.0)));
    Icon::Down.paint(ui, rest.cut_right(8.0, GAP).center(), theme::DIM);
    let name = match session.sound().title() {
        title if title.is_empty() => "New sound".into(),
        title => title,
    };
    if session.sound().parts().len() > 1 {
        let line = rest.cut_bottom(11.0, 0.0).translate(vec2(0.0, 0.5));
        text(ui, line, Align2::LEFT_CENTER, &session.part().name, theme::font(9.5), theme::ACCENT);
    }
    let (mark, mark_width) =
        if rest.width() > 200.0 { ("• edited", 56.0) } else { ("•", 14.0) };
    let space = rest.with_max_x(rest.right() - if session.is_edited() { mark_width } else { 0.0 });
    let title = text(ui, space, Align2::LEFT_CENTER, name, theme::bold(14.0), theme::TEXT);
    rest.min.x = title.right() + GAP;
    if session.is_edited() {
        let mark = text(ui, rest, Align2::LEFT_CENTER, mark, theme::font(11.0), theme::EXPECTED);
        ui.interact(mark, response.id.with("edited"), egui::Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, "edited"));
        rest.min.x = mark.right() + GAP;
    }
    if rest.width() > 130.0 {
        text(ui, rest, Align2::RIGHT_CENTER, &preset.category, theme::font(11.5), theme::DIM);
    }
    if response.clicked() {
        (state.browsing, state.mixing) = (!state.browsing, false);
        (state.shows_files, state.starts_search) = (false, true);
        catalog.rescan();
    }
    if !preset.description.is_empty() {
        response.on_hover_text(&preset.description);
    }
}

fn seed(ui: &mut Ui, mut rect: Rect, session: &mut Session) {
    let id = ParamId::from(Global::Seed);
    ui.painter().rect_filled(rect, theme::ROUND, theme::PANEL);
    let dice = rect.cut_right(30.0, 0.0);
    let response = sense_click(ui, rect, "Seed", false).on_hover_text(id.param().help());
    focus_ring(ui, &response);
    rect.min.x += 10.0;
    caption(ui, rect.cut_left(36.0, 0.0), "Seed");
    let readout = session.patch().seed().to_string();
    text(ui, rect, Align2::CENTER_CENTER, &readout, theme::font(12.5), theme::TEXT);

    let entry = InlineEdit(response.id);
    let typed = entry.show(ui, rect.shrink2(vec2(0.0, 5.0))).map(|text| id.param().parse(&text));
    if response.clicked() {
        entry.open(ui, readout);
    }
    let rolled = icon_button(ui, dice, Icon::Dice, "New seed", true);
    match if rolled { Some(Ok(0.0)) } else { typed } {
        Some(Ok(0.0)) => session.set(id, sough_synth::draw_seed() as f32),
        Some(Ok(seed)) => session.set(id, seed),
        Some(Err(error)) => session.report(error),
        None => {}
    }
}

fn level(ui: &Ui, rect: Rect, meter: &mut Meter) {
    let name = if meter.has_clipped() { "Meter: clipped" } else { "Meter" };
    let response = ui.interact(rect, ui.scope_id().with("meter"), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    ui.painter().rect_filled(rect, theme::ROUND, theme::PANEL);
    focus_ring(ui, &response);

    let mut bars = rect.shrink2(vec2(10.0, 9.0));
    let readout = bars.cut_right(36.0, 6.0).expand(4.0);
    let x = |db: f32| remap_clamp(db.max(-200.0), METER_DB, bars.x_range());
    for (bar, db) in grid(bars, 1, 2, 2.0).zip(meter.levels_db()) {
        ui.painter().rect_filled(bar, 2, theme::BACKGROUND);
        ui.painter().rect_filled(bar.with_max_x(x(db)), 2, theme::ACCENT);
    }
    let held = meter.held_db();
    if meter.has_clipped() {
        ui.painter().rect_filled(readout, theme::ROUND, theme::ALERT);
        text(ui, readout, Align2::CENTER_CENTER, "CLIP", theme::bold(11.0), theme::BACKGROUND);
    } else {
        let label = if held > -99.0 { format!("{held:.1}") } else { "-∞".to_owned() };
        text(ui, readout, Align2::CENTER_CENTER, label, theme::font(11.0), theme::DIM);
    }
    if held > *METER_DB.start() {
        ui.painter().vline(x(held), bars.y_range(), (1.5, theme::TEXT));
    }
    if response.on_hover_text("The highest peak so far, in dBFS. Click to clear it.").clicked() {
        meter.clear();
    }
}
