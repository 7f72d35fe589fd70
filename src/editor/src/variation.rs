//! **Vary**: finds a related sound at the same level, on a thread of its own.

use sough_synth::draw_seed;
use sough_synth::{Param, ParamId, Patch};

use super::task::Task;

/// The parameters that move, with their new values.
pub type Changes = Vec<(ParamId, f32)>;

pub struct Variation {
    /// Cleared when the user changes the sound that this was made from.
    pub is_wanted: bool,
    pub task: Task<Changes>,
}

impl Variation {
    pub fn start(original: Patch, amount: f32) -> std::io::Result<Self> {
        let work = move || {
            let mut varied = original.clone();
            varied.vary(amount, draw_seed());
            let values = Param::all().iter().map(|param| (param.id(), varied.get(param.id())));
            Ok(values.filter(|&(id, value)| value != original.get(id)).collect())
        };
        Ok(Self { is_wanted: true, task: Task::start("sough-vary", work)? })
    }
}
