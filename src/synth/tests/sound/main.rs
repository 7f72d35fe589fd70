//! The engine's promises, held against formulas and measured through its public interface.

mod blasts;
mod colors;
mod drops;
mod effects;
mod filters;
mod frozen;
mod lines;
mod mixes;
mod modulators;
mod notes;
mod presets;
mod properties;
mod rates;
mod robustness;
mod spectra;
mod stimuli;
mod support;
mod sweeps;
mod time;
mod tones;
mod tunings;
mod variations;
