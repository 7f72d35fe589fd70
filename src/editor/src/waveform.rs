//! The outline of a recording, read on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use sough_audio::Reader;

use super::task::Task;

/// An outline has up to so many columns, and at least half as many unless the file is tiny.
const MOST_COLUMNS: usize = 1024;

pub struct Outline {
    /// The largest magnitude in each column, where the highest is 1.
    pub peaks: Vec<f32>,
    pub seconds: f64,
}

/// Dropping it cancels the reading.
pub struct Waveform {
    /// The thread goes on for as long as this exists, so it is dropped first.
    _wanted: Arc<()>,
    task: Task<Outline>,
    outcome: Option<Result<Outline, String>>,
}

impl Waveform {
    pub fn start(path: PathBuf) -> std::io::Result<Self> {
        let wanted = Arc::new(());
        let watcher = Arc::downgrade(&wanted);
        let work = move || read(&path, &watcher).map_err(|error| error.to_string());
        Ok(Self { _wanted: wanted, task: Task::start("sough-waveform", work)?, outcome: None })
    }

    /// Never waits.
    pub fn outcome(&mut self) -> Option<&Result<Outline, String>> {
        self.outcome = self.outcome.take().or_else(|| self.task.take_outcome());
        self.outcome.as_ref()
    }
}

fn read(path: &Path, wanted: &Weak<()>) -> sough_audio::Result<Outline> {
    let mut reader = Reader::open(path)?;
    let (mut peaks, mut frames, mut per_column) = (Vec::<f32>::new(), 0, 1);
    while wanted.strong_count() > 0
        && let Some(block) = reader.next()?
    {
        while (frames + block[0].len()) / per_column >= MOST_COLUMNS {
            peaks = peaks.chunks(2).map(|pair| pair[0].max(pair[pair.len() - 1])).collect();
            per_column *= 2;
        }
        peaks.resize((frames + block[0].len()).div_ceil(per_column), 0.0);
        for (frame, sample) in block.iter().flat_map(|samples| (frames..).zip(samples)) {
            let peak = &mut peaks[frame >> per_column.ilog2()];
            *peak = peak.max(sample.abs());
        }
        frames += block[0].len();
    }
    let highest = peaks.iter().copied().fold(1e-9, f32::max);
    peaks.iter_mut().for_each(|peak| *peak /= highest);
    Ok(Outline { peaks, seconds: frames as f64 / f64::from(reader.info.rate) })
}
