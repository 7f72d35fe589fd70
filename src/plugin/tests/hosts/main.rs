//! The built plugins in small CLAP and VST3 hosts and in Ardour. `pedalboard_host.py` loads them in
//! pedalboard.

#[cfg(target_os = "linux")]
mod ardour;
mod effect;
mod frozen;
mod guard;
mod notes;
mod parameters;
mod playback;
mod presets;
mod state;
mod support;
mod vst3;
#[cfg(target_os = "linux")]
mod window;
#[cfg(windows)]
mod windows;
