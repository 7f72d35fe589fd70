//! The parameter table, from which presets, hosts, the editor and the manual are all derived.

mod counts;
mod domain;
mod layout;
mod param;
pub(crate) mod table;
mod text;
mod values;

pub(crate) use counts::{COUNT, ENVELOPES};
pub use counts::{LAYERS, MACROS, MODULATORS, ROUTES};
pub use domain::{Domain, Unit};
pub use layout::ParamId;
pub(crate) use layout::Section;
pub use param::Param;
pub(crate) use table::Scope;
pub use text::key_from_name;
pub(crate) use values::{Fields, Values};
