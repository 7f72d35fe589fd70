//! The real editor, driven by `egui_kittest` with a pointer and keys.

mod controls;
mod curve;
mod drawing;
mod fixture;
mod keys;
mod layers;
mod layout;
mod matching;
mod midi_learn;
mod mixer;
mod presets;
mod routes;
mod variation;

#[global_allocator]
static GUARD: nice_assert_no_alloc::AllocDisabler = nice_assert_no_alloc::AllocDisabler;
