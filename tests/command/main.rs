//! Runs the built `sough` command as its users do. SoX and ffmpeg must be on the PATH.

mod analyze;
mod effect;
mod failures;
mod field;
mod hints;
mod interface;
mod keys;
mod library;
mod loops;
mod midi;
mod render;
mod signal;
mod support;
mod trace;
mod wav_in;
mod wav_out;
mod wavetable;
