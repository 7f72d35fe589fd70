//! Learns from sounds that are synthesized here, whose spectra and statistics are known.

mod rooms;
mod support;
mod textures;
