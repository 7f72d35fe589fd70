//! The real editor, driven by `egui_kittest` with a pointer and keys.

mod controls;
mod desk;
mod layout;
mod presets;
mod routes;
