//! A scrolling list of lines to click.

use egui::{Id, Rect, Response, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use super::paint::focus_ring;
use crate::theme;

pub const LINE_HEIGHT: f32 = 28.0;

/// Scrolls lines within `rect`, and calls `line` for each of the `count` that is in view. Whenever
/// the `current` line changes, it is brought into view.
pub fn list(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    count: usize,
    current: Option<usize>,
    mut line: impl FnMut(&mut Ui, usize),
) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
    ui.spacing_mut().item_spacing.y = 0.0;
    let rewinds = ui.data_mut(|data| data.remove_temp::<()>(rewind_id(name))).is_some();
    let area = ScrollArea::vertical().auto_shrink(false);
    let area = if rewinds { area.vertical_scroll_offset(0.0) } else { area };
    area.show_rows(&mut ui, LINE_HEIGHT, count, |ui, rows| {
        let before = ui.data_mut(|data| {
            std::mem::replace(data.get_temp_mut_or(Id::unique(name).with("current"), None), current)
        });
        if let Some(index) = current.filter(|_| before != current && !rewinds) {
            let top = ui.cursor().top() + (index as f32 - rows.start as f32) * LINE_HEIGHT;
            ui.scroll_to_rect(Rect::from_x_y_ranges(rect.x_range(), top..=top + LINE_HEIGHT), None);
        }
        rows.for_each(|index| line(ui, index));
    });
}

/// Scrolls the [`list`] of this name to its top when it is next shown.
pub fn rewind(ui: &Ui, name: &str) {
    ui.data_mut(|data| data.insert_temp(rewind_id(name), ()));
}

fn rewind_id(name: &str) -> Id {
    Id::unique(name).with("rewind")
}

/// One line of a [`list`], called `name`. Returns the space for its text too.
pub fn line(ui: &mut Ui, index: usize, name: &str, selected: bool) -> (Response, Rect) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
    let response = ui.interact(rect, ui.scope_id().with(index), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, theme::ROUND, theme::RAISED);
    }
    if selected {
        ui.painter().rect_filled(
            rect.with_max_x(rect.left() + 3.0).shrink2(vec2(0.0, 6.0)),
            1,
            theme::ACCENT,
        );
    }
    if response.gained_focus() {
        // With a line to spare, so that the next one exists for Tab to reach.
        ui.scroll_to_rect(rect.expand2(vec2(0.0, LINE_HEIGHT)), None);
    }
    focus_ring(ui, &response);
    (response, rect.shrink2(vec2(12.0, 0.0)))
}
