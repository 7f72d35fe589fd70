//! The random streams that derive from a seed. The tags are frozen: each decides a stored sound.

use sough_noise::hash::mix;

use crate::params::table::{Global, Layer};
use crate::params::{Section, Values};

const fn tag(name: &[u8; 4], number: usize) -> u64 {
    (u32::from_be_bytes(*name) as u64) << 32 | number as u64
}

pub fn layer(values: &Values, layer: usize) -> u64 {
    match values[Layer::Seed.of(layer)] as u64 {
        0 => mix(values[Global::Seed] as u64, tag(b"layr", layer)),
        pinned => mix(pinned, tag(b"pind", layer)),
    }
}

pub fn modulator(values: &Values, modulator: usize) -> u64 {
    mix(values[Global::Seed] as u64, tag(b"modu", modulator))
}

pub fn echo(values: &Values, side: usize) -> u64 {
    mix(values[Global::Seed] as u64, tag(b"echo", side))
}

/// `doubles` counts the notes that already started on this key and frame.
pub fn note(key: u8, song_frame: i64, doubles: usize) -> u64 {
    mix(mix(tag(b"note", key.into()), song_frame as u64), doubles as u64)
}
