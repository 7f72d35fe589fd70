//! `--count` and `--vary`: several files from one render.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sough_synth::MAX_SEED;

use super::Render;
use super::pass::Pass;
use super::plan::Plan;
use crate::Result;
use sough_audio::Container;

/// What stands for a file's number in its name.
const NUMBER: &str = "{n}";

/// Two sounds are the same if they differ by no more than this share, or than −120 dBFS, for so many
/// seconds.
const SAME: f32 = 1e-4;
const COMPARED_SECONDS: u64 = 60;

impl Render {
    /// Whether `other` has the same samples, apart from their dither.
    pub fn sounds_like(&self, other: &Self) -> Result<bool> {
        let [ours, theirs] = [self, other].map(|job| Plan::new(job, Container::Wav, &mut |_| {}));
        let ((ours, our_input), (theirs, their_input)) = (ours?, theirs?);
        let mut left = COMPARED_SECONDS * u64::from(ours.spec.rate);
        let mut ours = Pass::begin(&ours, our_input, true, &mut |_| {})?;
        let mut theirs = Pass::begin(&theirs, their_input, true, &mut |_| {})?;
        while left > 0
            && let Some((ours, theirs)) = ours.next()?.zip(theirs.next()?)
        {
            let mut pairs = ours.iter().flatten().zip(theirs.iter().flatten());
            if pairs.any(|(ours, theirs)| (ours - theirs).abs() > SAME * ours.abs().max(0.01)) {
                return Ok(false);
            }
            left = left.saturating_sub(ours[0].len() as u64);
        }
        Ok(true)
    }

    /// The same render with the seed that lies `steps` further on. After the highest comes 1.
    pub fn with_later_seed(&self, steps: u32) -> Self {
        let mut job = self.clone();
        if steps > 0 {
            job.sound.set_seed((self.sound.seed().max(1) - 1 + steps % MAX_SEED) % MAX_SEED + 1);
        }
        job
    }

    /// [Varies](sough_synth::Patch::vary) each part by its seed.
    pub fn vary(&mut self, amount: f32) {
        self.sound
            .parts_mut()
            .iter_mut()
            .for_each(|part| part.patch.vary(amount, part.patch.seed()));
    }
}

/// `path` with `number` for each `{n}`, padded so that `count` files sort, if it has any.
pub fn numbered_path(path: &Path, number: u32, count: u32) -> Option<PathBuf> {
    let digits = format!("{number:0width$}", width = count.to_string().len());
    let numbered = |part: &std::ffi::OsStr| {
        part.to_str().map_or(part.to_owned(), |text| OsString::from(text.replace(NUMBER, &digits)))
    };
    Some(path.iter().map(numbered).collect()).filter(|numbered| numbered != path)
}
