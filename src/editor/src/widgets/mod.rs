//! The controls. Each is given its rectangle, takes the keyboard's focus, and names itself to
//! screen readers and tests.

mod button;
mod choice;
mod display;
mod icon;
mod knob;
pub mod list;
mod menu;
mod modulation;
mod paint;
mod row;
mod slider;
mod source;
mod text_field;
mod value;
pub mod wheel;

pub use button::{button, icon_button, resize_grip, sense_click, tab};
pub use choice::{Choice, dropdown, pick, segments, switch};
pub use display::{framed, heat_map};
pub use icon::Icon;
pub use knob::knob;
pub use paint::{area, caption, focus_ring, panel, text};
pub use row::Row;
pub use slider::slider;
pub use source::{dragged_source, source_chip, source_handle};
pub use text_field::{InlineEdit, is_typing, select_all, text_field};
pub use value::{FINE, bar, with_help};
