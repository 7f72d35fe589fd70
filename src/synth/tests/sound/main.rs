//! The engine's promises, held against formulas and measured through its public interface.

mod colors;
mod dust;
mod effects;
mod filters;
mod frozen;
mod grains;
mod lines;
mod loudness;
mod modulators;
mod notes;
mod orbits;
mod player;
mod positions;
mod presets;
mod properties;
mod rates;
mod robustness;
mod scenes;
mod sources;
mod spectra;
mod stimuli;
mod support;
mod sweeps;
mod textures;
mod tunings;
mod variations;
