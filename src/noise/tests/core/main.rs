//! The promises of the noise core, checked through its public interface.

mod falloff;
mod fields;
mod frozen;
mod grids;
mod measure;
mod octaves;
mod patterns;
mod seeds;
mod tiles;
