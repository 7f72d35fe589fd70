//! Makes a related sound that is as loud as the original.

use sough_analysis::decibels;
use sough_library::units;
use sough_synth::{Engine, Event, Mode, NoteRef, ParamId, Patch, Setup, Source};

use crate::Result;
use crate::transport::DEFAULT_NOTE;

const RATE: f32 = 48_000.0;
/// Levels are measured in blocks of 100 ms, for at most 10 s.
const BLOCK_FRAMES: usize = 4800;
const MOST_BLOCKS: usize = 100;

/// [Nudges](Patch::vary) the knobs, and trims `volume` so that the sound stays as loud as it was.
/// It plays the sound twice to measure it, which can take a few tenths of a second.
///
/// An effect keeps its `volume`, since its level depends on its input.
pub fn vary(patch: &mut Patch, amount: f32, seed: u32) -> Result<()> {
    let original = patch.clone();
    patch.vary(amount, seed);
    if patch.sources().contains(&Source::Input) {
        return Ok(());
    }
    let (volume, ratio) = (ParamId::find("volume")?, energy(&original)? / energy(patch)?);
    // Silence on either side leaves nothing to match.
    if ratio.is_normal() {
        patch.set(volume, patch.get(volume) + units::rounded(decibels(ratio), 1) as f32);
    }
    Ok(())
}

/// The energy of a drone's beginning, or that of a note's loudest block.
fn energy(patch: &Patch) -> Result<f64> {
    let (mut setup, has_keys) = (Setup::new(RATE), patch.mode() == Mode::Keys);
    (setup.voices, setup.live, setup.limits) = (has_keys.into(), false, false);
    let (mut engine, mut blocks) = (Engine::new(setup, patch)?, Vec::new());
    if has_keys {
        engine.play(Event::NoteOn(NoteRef::key(DEFAULT_NOTE), 1.0));
    }
    let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
    while blocks.len() < MOST_BLOCKS && engine.is_sounding() {
        engine.render(&mut left, &mut right);
        blocks.push(left.iter().chain(&right).map(|&it| f64::from(it).powi(2)).sum::<f64>());
    }
    Ok(blocks.into_iter().fold(0.0, if has_keys { f64::max } else { std::ops::Add::add }))
}
