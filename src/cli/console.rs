//! Shows a job's status on standard error: its messages, and on a terminal a progress bar.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use sough_render::{OnStatus, Progress, Stage, Status};
use sough_support::units::show_time;

use crate::say;

/// Work that takes less than this gets no bar.
const BAR_DELAY: Duration = Duration::from_millis(250);

/// Runs `job` with a callback that shows its status. A `drawn_seed` is printed once the job is past
/// its checks, so that the sound can be had again.
pub fn run<T>(
    mut drawn_seed: Option<u32>,
    job: impl FnOnce(OnStatus) -> sough_render::Result<T>,
) -> anyhow::Result<T> {
    let mut announce_seed = || drawn_seed.take().map(|seed| say(format_args!("seed {seed}")));
    let (began, mut bar) = (Instant::now(), None::<(Stage, ProgressBar)>);
    let result = job(&mut |status| {
        let message = match status {
            Status::Progress(progress) => {
                announce_seed();
                if began.elapsed() > BAR_DELAY {
                    bar.take_if(|(stage, _)| *stage != progress.stage);
                    let (_, bar) = bar.get_or_insert_with(|| (progress.stage, new_bar(progress)));
                    bar.set_position(progress.frames);
                }
                return;
            }
            Status::Warning(text) => format!("warning: {text}"),
            Status::Note(text) => format!("note: {text}"),
            Status::Adjustment(text) => text,
        };
        bar = None;
        say(message);
    })?;
    drop(bar);
    announce_seed();
    Ok(result)
}

/// The bar is cleared when it is dropped.
fn new_bar(Progress { stage, total, rate, .. }: Progress) -> ProgressBar {
    let verb = match stage {
        Stage::Measuring => "Measuring",
        Stage::Seeking => "Playing up to --start",
        Stage::Analyzing => "Analyzing",
        Stage::Learning => "Learning",
        _ => "Rendering",
    };
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{prefix} {wide_bar} {audio}, {eta} left"),
        None => (ProgressBar::no_length(), "{prefix} {audio}"),
    };
    let audio = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&show_time((state.pos() / u64::from(rate)) as f64));
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = bar.with_style(style.with_key("audio", audio)).with_prefix(verb);
    bar.with_finish(ProgressFinish::AndClear)
}
