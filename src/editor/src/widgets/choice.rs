//! Controls for a choice among names.

use egui::{Align2, Popup, Rect, Response, ScrollArea, Ui, vec2};
use sough_synth::{Domain, ParamId};

use super::button::{button, sense_click};
use super::icon::Icon;
use super::paint::{focus_ring, text};
use super::value::with_help;
use crate::layout::Cut;
use crate::session::Session;
use crate::theme;

/// A value, and what to call it.
pub type Choice = (f32, String);

fn choices(id: ParamId) -> Vec<Choice> {
    let values = (0..=id.param().domain().range().1 as u32).map(|value| value as f32);
    values.map(|value| (value, id.param().format(value))).collect()
}

/// A button for every choice, one in each of the `cells`.
pub fn segments(ui: &Ui, cells: impl Iterator<Item = Rect>, session: &mut Session, id: ParamId) {
    for (cell, (value, label)) in cells.zip(choices(id)) {
        let name = format!("{} {label}", id.param().label());
        if with_help(button(ui, cell, &name, &label, session.get(id) == value), id).clicked() {
            session.set(id, value);
        }
    }
}

/// One line with a `title`: a menu for a choice, or a switch for a toggle.
pub fn switch(ui: &Ui, rect: Rect, session: &mut Session, id: ParamId, title: &str) {
    if id.param().domain() != Domain::Toggle {
        return dropdown(ui, rect, session, id, title, &choices(id));
    }
    let on = session.get(id) > 0.0;
    let response = with_help(sense_click(ui, rect, id.param().label(), on), id);
    let mut rest = menu_background(ui, &response, title);
    let track = Rect::from_center_size(rest.cut_right(22.0, 6.0).center(), vec2(22.0, 12.0));
    ui.painter().rect_filled(track, 6, if on { theme::ACCENT } else { theme::INSET });
    let (shift, color) = if on { (5.0, theme::BACKGROUND) } else { (-5.0, theme::DIM) };
    ui.painter().circle_filled(track.center() + vec2(shift, 0.0), 4.0, color);
    if response.clicked() {
        session.set(id, f32::from(!on));
    }
}

/// A menu of `choices` for a parameter.
pub fn dropdown(
    ui: &Ui,
    rect: Rect,
    session: &mut Session,
    id: ParamId,
    title: &str,
    choices: &[Choice],
) {
    let response = with_help(sense_click(ui, rect, id.param().label(), false), id);
    let current = choices.iter().position(|choice| choice.0 == session.get(id));
    let labels = Vec::from_iter(choices.iter().map(|choice| choice.1.as_str()));
    if let Some(index) = pick(ui, &response, [title, current.map_or("", |it| labels[it])], &labels)
    {
        session.set(id, choices[index].0);
    }
}

/// Draws `response` as a menu with a title and the present label. Returns the one of `labels` that was picked.
pub fn pick(
    ui: &Ui,
    response: &Response,
    [title, label]: [&str; 2],
    labels: &[&str],
) -> Option<usize> {
    let (mut rest, mut picked) = (menu_background(ui, response, title), None);
    Icon::Down.paint(ui, rest.cut_right(8.0, 6.0).center(), theme::DIM);
    let align = if title.is_empty() { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    let color = if label.eq_ignore_ascii_case("off") { theme::DIM } else { theme::TEXT };
    text(ui, rest, align, label, theme::font(11.5), color);

    Popup::menu(response).width(response.rect.width()).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for (index, &other) in labels.iter().enumerate() {
                let item = ui.selectable_label(other == label, other);
                if other == label && response.clicked() && !response.hovered() {
                    item.request_focus();
                }
                if item.gained_focus() || (other == label && response.clicked()) {
                    item.scroll_to_me(None);
                }
                if item.clicked() {
                    picked = Some(index);
                    ui.close();
                    if item.has_focus() {
                        response.request_focus();
                    }
                }
            }
        });
    });
    picked
}

/// Draws the background and the title, and returns the remaining space.
fn menu_background(ui: &Ui, response: &Response, title: &str) -> Rect {
    let fill = if response.hovered() { theme::HOVERED } else { theme::RAISED };
    ui.painter().rect_filled(response.rect, theme::ROUND, fill);
    focus_ring(ui, response);
    let inner = response.rect.shrink2(vec2(7.0, 0.0));
    inner.with_min_x(
        text(ui, inner, Align2::LEFT_CENTER, title, theme::font(10.5), theme::DIM).right(),
    )
}
