//! Learns a preset from a recording, on a thread of its own.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use atomic_float::AtomicF32;
use sough_audio::Reader;
use sough_learn::{Learner, Method, Selection};
use sough_support::word_options;
use sough_synth::Sound;

use super::task::Task;

/// A preset, and what to tell the user about it.
pub type Outcome = Result<(Sound, String), String>;

#[derive(Default)]
struct Progress {
    done: AtomicF32,
    canceled: AtomicBool,
}

impl Progress {
    fn report(&self, done: f32) -> ControlFlow<()> {
        self.done.store(done.clamp(0.0, 1.0), Relaxed);
        if self.canceled.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Dropping it cancels the work.
pub struct Matching {
    /// The part and the layer that the result goes into. With none, it replaces the sound.
    pub layer: Option<(usize, usize)>,
    file_name: String,
    progress: Arc<Progress>,
    task: Task<(Sound, String)>,
}

impl Matching {
    /// With `onto`, the texture becomes the second one of that part of that sound.
    pub fn start(
        path: PathBuf,
        method: Method,
        part: Selection,
        onto: Option<(Sound, usize)>,
    ) -> std::io::Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let work =
            move || run(&path, method, &part, onto, &shared).map_err(|error| error.to_string());
        Ok(Self { layer: None, file_name, progress, task: Task::start("sough-match", work)? })
    }

    pub fn title(&self) -> String {
        format!("Matching {}", self.file_name)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress.done.load(Relaxed)
    }

    /// Never waits.
    pub fn take_outcome(&mut self) -> Option<Outcome> {
        let outcome = self.task.take_outcome()?;
        Some(outcome.map_err(|cause| format!("Cannot match {}: {cause}", self.file_name)))
    }
}

impl Drop for Matching {
    fn drop(&mut self) {
        self.progress.canceled.store(true, Relaxed);
    }
}

fn run(
    path: &Path,
    method: Method,
    part: &Selection,
    onto: Option<(Sound, usize)>,
    progress: &Progress,
) -> Result<(Sound, String), Box<dyn Error>> {
    // A texture takes most of its time after the reading, and a floor during it.
    let reading_share = if method == Method::Texture { 0.1 } else { 0.7 };
    let mut reader = Reader::open(path)?;
    let (total, mut frames) = (reader.info.frames.unwrap_or(u64::MAX).max(1), 0);
    let mut learner =
        Learner::new(method, reader.info.rate.into(), reader.info.layout.channels.into(), &[])?;
    learner.select(part);
    // The host needs cores too.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    learner.set_threads(std::num::NonZeroUsize::new((cores / 2).max(1)));
    while !learner.is_full()
        && let Some(block) = reader.next()?
    {
        learner.push(block);
        frames += block.first().map_or(0, Vec::len);
        if progress.report(reading_share * frames as f32 / total as f32).is_break() {
            return Err("canceled".into());
        }
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let report = |done: f32| progress.report(reading_share + (1.0 - reading_share) * done);
    let mut found = learner.finish(&name, report)?;
    onto.into_iter().try_for_each(|(sound, part)| found.morph_from(sound, part))?;
    let warnings = found.notice.iter().cloned().chain(reader.flaws());
    let message = warnings.chain([found.summary()]).collect::<Vec<_>>().join(" · ");
    let message = word_options(&message, |name| (name == "grains").then(|| "Grains".into()));
    Ok((found.sound, message))
}
