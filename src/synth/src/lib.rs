//! The Sough noise synthesizer as a library. It knows no files, hosts or windows.
#![allow(dead_code, unused_imports)]

mod api;
mod error;
mod event;
mod params;
mod patch;
mod preset;
mod tuning;

pub use api::*;
pub use error::{Error, nearest};
pub use event::{Event, Expression, NoteRef, Transport};
pub use params::table::{MAX_SEED, MAX_VOICES, Mode, Signal, Source};
pub use params::{Domain, LAYERS, MACROS, MODULATORS, Param, ParamId, ROUTES, Unit};
pub use patch::Patch;
pub use preset::{FORMAT, Factory, MAX_PRESET_BYTES, Preset};
pub use tuning::{MAX_SCALE_DEGREES, Tuning};
