//! The parameter table, from which presets, hosts, the editor and the manual are all derived.

mod counts;
mod domain;
mod layout;
mod param;
pub(crate) mod table;
mod text;
mod values;

pub(crate) use counts::ENVELOPES;
pub use counts::{LAYERS, MACROS, MAX_PARTS, MODULATORS, ROUTES, SCENE_MACROS};
pub use domain::{Domain, Unit};
pub(crate) use layout::{COUNT, SCENE_COUNT};
pub use layout::{ParamId, Section};
pub use param::Param;
pub(crate) use table::Scope;
pub(crate) use values::{Fields, Values};
