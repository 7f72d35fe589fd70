//! Noise as a pure function of a seed and a position.
