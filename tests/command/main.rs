//! Runs the built `sough` command as its users do. SoX and ffmpeg must be on the PATH.

mod analyze;
mod automation;
mod effect;
mod failures;
mod field;
mod formats;
mod hints;
mod interface;
mod keys;
mod layouts;
mod learn;
mod library;
mod loops;
mod midi;
mod mixes;
mod oneshots;
mod recipes;
mod render;
mod shader;
mod signal;
mod stimuli;
mod support;
mod trace;
mod wav_in;
mod wav_out;
mod wavetable;
