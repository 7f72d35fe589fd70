//! The built plugins, loaded by `clack-host`, and the app. `vst3.py` loads them in pedalboard.

#[cfg(all(target_os = "linux", feature = "app"))]
mod app;
mod effect;
mod frozen;
mod guard;
mod notes;
mod parameters;
mod playback;
mod state;
mod support;
#[cfg(target_os = "linux")]
mod window;
