//! What a job reports while it runs.

/// A job's report to the callback that it was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// More audio is done.
    Progress(Progress),
    /// The result is probably not what was meant.
    Warning(String),
    /// Something worth knowing about a result that is as asked.
    Note(String),
    /// A small change that the job made to the sound, such as a rate rounded for a loop.
    Adjustment(String),
}

/// The callback that receives each [`Status`]. Pass `&mut |_| {}` to ignore them.
pub type OnStatus<'a> = &'a mut dyn FnMut(Status);

/// A pass over the audio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Playing the sound to find its level.
    Measuring,
    /// Playing the part before the start, on which the rest depends.
    Seeking,
    /// Making the file.
    Rendering,
    /// Measuring a file.
    Analyzing,
    /// Learning a preset from a file that has been read.
    Learning,
}

/// How far one pass has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Which pass this is.
    pub stage: Stage,
    /// The frames done so far.
    pub frames: u64,
    /// The frames in all, if that is known.
    pub total: Option<u64>,
    /// Frames each second.
    pub rate: u32,
}

impl Progress {
    /// The beginning of a pass.
    pub fn new(stage: Stage, total: Option<u64>, rate: u32) -> Self {
        Self { stage, frames: 0, total, rate }
    }

    /// Counts more frames as done, and reports the sum.
    pub fn advance(&mut self, frames: usize, on_status: OnStatus) {
        self.frames += frames as u64;
        on_status(Status::Progress(*self));
    }
}
