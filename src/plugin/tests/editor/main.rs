//! The real editor, driven by `egui_kittest` with a pointer and keys.

mod controls;
mod curve;
mod fixture;
mod keys;
mod layout;
mod matching;
mod midi_learn;
mod presets;
mod routes;
mod variation;
