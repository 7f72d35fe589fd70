//! Runs a job for Python: with the command's options, without the GIL, and until Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use clap::{Args, Command, FromArgMatches};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sough_render::{OnStatus, Status};

use crate::fork::Busy;

pyo3::create_exception!(
    _core,
    Refusal,
    PyValueError,
    "Bad input in the command's words, and what the job had said before, which may explain it."
);

/// Taking the GIL can mean waiting for another thread, so it is done no more often than this.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// A job's result, and what it said on the way, each with whether that is a warning.
pub type Outcome<T> = PyResult<(T, Vec<(bool, String)>)>;

/// The options that these `words` would be on the command line.
pub fn parse<T: Args + FromArgMatches>(words: &[String]) -> anyhow::Result<T> {
    let parser = T::augment_args(Command::new("sough")).no_binary_name(true);
    Ok(T::from_arg_matches(&parser.try_get_matches_from(words)?)?)
}

/// Other Python threads run meanwhile. When a signal's handler raises, the `job` is unwound from its
/// next report of progress, so that no job needs a way of its own to stop. It holds no
/// lock there, so that is also where it gives way to a fork.
pub fn run<T: Send>(
    py: Python,
    job: impl FnOnce(OnStatus) -> anyhow::Result<T> + Send,
) -> Outcome<T> {
    let mut remarks = Vec::new();
    let work = || {
        let (mut busy, mut checked) = (Some(Busy::begin()), Instant::now());
        job(&mut |status| match status {
            Status::Progress(_) => {
                drop(busy.take());
                if checked.elapsed() > SIGNAL_INTERVAL {
                    if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                        resume_unwind(Box::new(raised));
                    }
                    checked = Instant::now();
                }
                busy = Some(Busy::begin());
            }
            Status::Warning(text) => remarks.push((true, text)),
            Status::Note(text) | Status::Adjustment(text) => remarks.push((false, text)),
        })
    };
    match py.detach(|| catch_unwind(AssertUnwindSafe(work))) {
        Ok(Ok(result)) => Ok((result, remarks)),
        Ok(Err(error)) => Err(match error.downcast() {
            Ok(sough_library::Error::Write(cause)) => cause.into(),
            Ok(error) => Refusal::new_err((error.to_string(), remarks)),
            Err(error) => Refusal::new_err((error.to_string(), remarks)),
        }),
        Err(payload) => Err(*payload.downcast().unwrap_or_else(|panic| resume_unwind(panic))),
    }
}
