//! The Sough noise synthesizer as a library. It knows no files, hosts or windows.
//!
//! A [`Preset`] is TOML text with a [`Patch`] in it, and an [`Engine`] plays the patch:
//!
//! ```
//! use sough_synth::{Engine, Factory, ParamId, Setup};
//!
//! let mut patch = Factory::find("pink").expect("a factory preset").preset().patch;
//! patch.set_seed(7);
//! let slope = ParamId::find("layer1.slope")?;
//! let mut engine = Engine::new(Setup::new(48_000.0), &patch)?;
//!
//! // In the audio callback:
//! let (mut left, mut right) = ([0.0; 256], [0.0; 256]);
//! engine.set(slope, -4.5);
//! engine.render(&mut left, &mut right);
//! # Ok::<(), sough_synth::Error>(())
//! ```

mod choices;
mod config;
mod context;
mod controllers;
mod dsp;
mod engine;
mod error;
mod event;
mod input;
mod layer;
mod memory;
mod mix;
mod modulation;
mod note_state;
mod params;
mod patch;
mod preset;
pub mod preview;
mod seeds;
mod setup;
mod smoother;
mod source;
mod timeline;
mod tuning;
mod vary;
mod voice;

pub use engine::{ControllerOut, Engine, Playhead, Readout, Rounded, SHORTEST_LOOP_S};
#[doc(hidden)]
pub use engine::{DetachedOutput, Handover};
#[doc(hidden)]
pub use error::nearest;
pub use error::{Error, printable};
pub use event::{Event, Expression, NoteRef, Transport};
pub use mix::{Knob, MAX_MIX_BYTES, MAX_PARTS, Mix, Part};
#[doc(hidden)]
pub use params::key_from_name;
pub use params::table::{MAX_SEED, MAX_VOICES, Mode, Signal, Source};
pub use params::{Domain, LAYERS, MACROS, MODULATORS, Param, ParamId, ROUTES, Unit};
pub use patch::Patch;
#[doc(hidden)]
pub use preset::simplified;
pub use preset::{FORMAT, Factory, MAX_PRESET_BYTES, Preset, SharedPreset};
pub use setup::Setup;
pub use source::color::bare_color;
pub use source::generator::{Picture, SourceInfo};
pub use source::spectrum::curve::MAX_POINTS;
pub use source::spectrum::sliders::BAND_HZ;
pub use tuning::Tuning;

/// What the `texture` source stores. It is for `sough-learn`, and may change.
#[doc(hidden)]
pub mod texture {
    pub use crate::source::texture::scale::*;
    pub use crate::source::texture::statistics::*;
}
