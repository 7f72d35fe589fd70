//! The Sough noise synthesizer as a library. It knows no files, hosts or windows.
//!
//! A [`Sound`] is TOML text with one or more parts, and a [`Player`] plays it:
//!
//! ```
//! use sough_synth::{Factory, Player, Setup};
//!
//! let mut sound = Factory::find("pink").expect("a factory preset").sound();
//! sound.set_seed(7);
//! let slope = sound.find("layer1.slope")?;
//! let mut player = Player::new(Setup::new(48_000.0), &sound)?;
//!
//! // In the audio callback:
//! let (mut left, mut right) = ([0.0; 256], [0.0; 256]);
//! player.set(slope, -4.5);
//! player.render(&mut left, &mut right);
//! # Ok::<(), sough_synth::Error>(())
//! ```
//!
//! Each part has a [`Patch`], which an [`Engine`] can also play by itself.

mod choices;
mod config;
mod context;
mod controllers;
mod dsp;
mod engine;
mod error;
mod event;
mod follower;
mod input;
mod layer;
mod layer_edits;
mod memory;
mod modulation;
pub mod no_effect;
mod note_state;
mod params;
mod patch;
mod player;
pub mod preview;
mod seeds;
mod settled;
mod setup;
mod smoother;
mod sound;
mod source;
mod timeline;
mod tuning;
mod vary;
mod voice;

pub use engine::{ControllerOut, Engine, Playhead, Readout, Rounded, SHORTEST_LOOP_S};
pub use error::Error;
pub use event::{Cue, DEFAULT_BPM, Event, Expression, NoteRef, Transport};
pub use modulation::drawing::{Drawing, MAX_DRAWN_POINTS};
pub use params::table::{
    Clock, Envelope, Followed, Global, Layer, MAX_SEED, MAX_VOICES, Mix, Mode, Modulator, Polarity,
    Route, Scene, Shape, Signal, Source, Trigger, Whole,
};
pub use params::{
    Domain, LAYERS, MACROS, MAX_PARTS, MODULATORS, Param, ParamId, ROUTES, SCENE_MACROS, Section,
    Unit,
};
pub use patch::Patch;
pub use player::{Player, SharedSound, Switching, Workers, spread};
pub use setup::Setup;
pub use sound::{
    About, Driver, Factory, Knob, Lane, Link, MAX_SOUND_BYTES, Part, SlowNoise, Sound, draw_seed,
    search, simplified,
};
pub use source::color::bare_color;
pub use source::generator::{Picture, SourceInfo};
pub use source::spectrum::curve::MAX_POINTS;
pub use source::spectrum::sliders::BAND_HZ;
pub use tuning::Tuning;

/// What the `texture` source stores. It is for `sough-learn`, and may change.
pub mod texture {
    pub use crate::source::texture::scale::*;
    pub use crate::source::texture::statistics::*;
}

/// What the `grains` and `shots` sources store. It is for `sough-learn`, and may change.
pub mod recording {
    pub use crate::source::recording::stored::{
        COLOR_BYTES, Cut, LENGTHS, MAX_HUM, MAX_PIECES, MAX_RATE, MAX_SECONDS, Take, piece_seconds,
    };
}
