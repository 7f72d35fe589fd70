//! Presets: a patch with its names and tuning, as TOML that a person can write.

mod factory;
mod fields;
mod read;
mod shared;
mod write;

pub use factory::{Factory, simplified};
pub use fields::{FORMAT, MAX_PRESET_BYTES, Preset};
pub use shared::SharedPreset;
