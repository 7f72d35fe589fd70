//! Measurements of audio.
