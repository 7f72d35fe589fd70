//! Learns from sounds that are synthesized here, whose spectra and statistics are known.

mod fills;
mod rooms;
mod sampled;
mod support;
mod textures;
