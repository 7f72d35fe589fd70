//! Typing: text fields, and a field that opens in place of a value.

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Context, Id, Key, Rect, Response, TextEdit, Ui};

use crate::theme;

/// Longer than any path, name or description that a person types.
const MAX_CHARS: usize = 1000;

/// Whether keys go into a text field.
pub fn is_typing(context: &Context) -> bool {
    let focused = context.memory(|memory| memory.focused());
    focused.is_some_and(|id| TextEdit::load_state(context, id).is_some())
}

/// `name` is shown while the field is empty.
pub fn text_field(ui: &mut Ui, rect: Rect, name: &'static str, text: &mut String) -> Response {
    let field = TextEdit::singleline(text).id(Id::unique(name)).hint_text(name);
    let field = field.char_limit(MAX_CHARS).align(Align2::LEFT_CENTER).margin(egui::vec2(8.0, 2.0));
    ui.place(rect, field).accessible_name(name)
}

/// Selects the `text` of the field with this ID, so that typing replaces it.
pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
}

/// A field that opens over the control with this ID.
#[derive(Clone, Copy)]
pub struct InlineEdit(pub Id);

impl InlineEdit {
    fn id(self) -> Id {
        self.0.with("entry")
    }

    /// Opens it on the next frame, with all of `text` selected.
    pub fn open(self, ui: &Ui, text: String) {
        select_all(ui, self.id(), &text);
        // At once, so that the very next key is known to be ours.
        ui.memory_mut(|memory| memory.request_focus(self.id()));
        let typed = EditState { first: text.clone(), text, pass: ui.ctx().cumulative_pass_nr() };
        ui.data_mut(|data| data.insert_temp(self.id(), typed));
    }

    /// Shows it if it is open. Returns changed text once the user leaves it, unless by Escape.
    pub fn show(self, ui: &mut Ui, rect: Rect) -> Option<String> {
        let mut typed: EditState = ui.data(|data| data.get_temp(self.id()))?;
        let pass = ui.ctx().cumulative_pass_nr();
        if std::mem::replace(&mut typed.pass, pass) + 1 < pass {
            // Its control was out of view meanwhile, and may now belong to another sound.
            ui.data_mut(|data| data.remove::<EditState>(self.id()));
            return None;
        }
        let field = TextEdit::singleline(&mut typed.text).id(self.id()).font(theme::font(11.0));
        let field = field.char_limit(MAX_CHARS).align(Align2::CENTER_CENTER).margin(1.0);
        if ui.place(rect, field).accessible_name("Typed value").has_focus() {
            ui.data_mut(|data| data.insert_temp(self.id(), typed));
            return None;
        }
        ui.data_mut(|data| data.remove::<EditState>(self.id()));
        // The key that closed the field must not also press the control beneath it, or close its panel.
        let take = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let canceled = take(Key::Escape);
        if take(Key::Enter) {
            ui.memory_mut(|memory| memory.request_focus(self.0));
        }
        (!canceled && typed.text != typed.first).then_some(typed.text)
    }
}

#[derive(Clone)]
struct EditState {
    first: String,
    text: String,
    /// The last pass in which it was open.
    pass: u64,
}
