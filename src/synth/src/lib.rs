//! The Sough engine.
