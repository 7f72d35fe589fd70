//! A patch with its steady routes applied, for work that reads parameters and plays no audio.

use sough_library::params::{choice, named};
use sough_synth::{Engine, Patch, Setup};

use crate::Result;

/// The beginnings of the names of route sources that move by themselves.
const MOVING: [&str; 3] = ["mod", "env", "input"];

pub struct SteadyPatch {
    pub patch: Patch,
    /// Whether routes from modulators, envelopes or the input were left out.
    pub had_moving_routes: bool,
}

/// The patch as macros and its other steady routes leave it, on middle C at full velocity.
pub fn steady(patch: &Patch) -> Result<SteadyPatch> {
    let (mut patch, mut had_moving_routes) = (patch.clone(), false);
    for from in named("from") {
        let signals =
            [from.key(), &format!("{}.via", from.section())].map(|key| choice(&patch, key));
        if signals.iter().any(|signal| MOVING.iter().any(|name| signal.starts_with(name))) {
            patch.set_text(from.key(), "off")?;
            had_moving_routes = true;
        }
    }
    let mut setup = Setup::new(48_000.0);
    (setup.voices, setup.live) = (0, false);
    Ok(SteadyPatch { patch: Engine::new(setup, &patch)?.readout().live, had_moving_routes })
}
