//! A progress bar on standard error, shown only on a terminal and only for work that takes a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::units::show_time;

const QUIET_AT_FIRST: Duration = Duration::from_millis(250);

/// Counts frames of audio. The bar is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    began: Instant,
    frames: u64,
}

impl Progress {
    /// `total` is in frames, if it is known.
    pub fn new(verb: &'static str, total: Option<u64>, rate: u32) -> Self {
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{prefix} {wide_bar} {audio}, {eta} left"),
            None => (ProgressBar::no_length(), "{prefix} {audio}"),
        };
        let audio = move |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&show_time((state.pos() / u64::from(rate)) as f64));
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style.with_key("audio", audio)).with_prefix(verb);
        Self { bar: bar.with_finish(ProgressFinish::AndClear), began: Instant::now(), frames: 0 }
    }

    /// Counts more frames as done.
    pub fn advance(&mut self, frames: usize) {
        self.frames += frames as u64;
        if self.began.elapsed() > QUIET_AT_FIRST {
            self.bar.set_position(self.frames);
        }
    }
}
