//! `--count` and `--vary`: several files from one render.

use std::ffi::OsString;
use std::ops::Add;
use std::path::{Path, PathBuf};

use sough_analysis::decibels;
use sough_library::units;
use sough_synth::{Engine, Event, MAX_SEED, Mode, NoteRef, ParamId, Patch, Setup};

use super::Render;
use crate::Result;
use crate::transport::DEFAULT_NOTE;

/// What stands for a file's number in its name.
const NUMBER: &str = "{n}";
/// How much of a variation is played to find its level.
const MEASURED_SECONDS: usize = 10;

impl Render {
    /// The same render with the seed that lies `steps` further on. After the highest comes 1.
    pub fn with_later_seed(&self, steps: u32) -> Self {
        let mut job = self.clone();
        if steps > 0 {
            job.mix.set_seed((self.mix.seed().max(1) - 1 + steps % MAX_SEED) % MAX_SEED + 1);
        }
        job
    }

    /// [Nudges](Patch::vary) the knobs of each part by its seed, and trims its `volume` so that it
    /// stays as loud as it was.
    pub fn vary(&mut self, amount: f32) -> Result<()> {
        let volume = ParamId::find("volume")?;
        for patch in self.mix.parts_mut().iter_mut().map(|part| &mut part.preset.patch) {
            let before = power(patch)?;
            patch.vary(amount, patch.seed());
            let trim_db = units::rounded(decibels(before / power(patch)?), 1) as f32;
            if trim_db.is_finite() {
                patch.set(volume, patch.get(volume) + trim_db);
            }
        }
        Ok(())
    }
}

/// The mean power of a drone's beginning, or that of the loudest 100 ms of a note. An effect has none.
fn power(patch: &Patch) -> Result<f64> {
    let (mut setup, has_keys) = (Setup::new(48_000.0), patch.mode() == Mode::Keys);
    (setup.voices, setup.live, setup.limits) = (has_keys.into(), false, false);
    let (mut engine, mut powers) = (Engine::new(setup, patch)?, Vec::new());
    if has_keys {
        engine.play(Event::NoteOn(NoteRef::key(DEFAULT_NOTE), 1.0));
    }
    let [mut left, mut right] = [[0.0; 4800]; 2];
    while powers.len() < 10 * MEASURED_SECONDS && engine.is_sounding() {
        engine.render(&mut left, &mut right);
        powers.push(left.iter().chain(&right).map(|&it| f64::from(it).powi(2)).sum::<f64>());
    }
    Ok(powers.into_iter().reduce(if has_keys { f64::max } else { f64::add }).unwrap_or(0.0))
}

/// `path` with `number` for each `{n}`, padded so that `count` files sort, if it has any.
pub fn numbered_path(path: &Path, number: u32, count: u32) -> Option<PathBuf> {
    let digits = format!("{number:0width$}", width = count.to_string().len());
    let numbered = |part: &std::ffi::OsStr| {
        part.to_str().map_or(part.to_owned(), |text| OsString::from(text.replace(NUMBER, &digits)))
    };
    Some(path.iter().map(numbered).collect()).filter(|numbered| numbered != path)
}
