//! A patch with its steady modulation worked in.

use crate::modulation::matrix::ModMatrix;
use crate::note_state::NoteState;
use crate::params::Section;
use crate::params::table::{Route, Signal};
use crate::patch::Patch;

impl Patch {
    /// The patch as macros and its other steady routes leave it, on middle C at full velocity. Also
    /// says whether routes from modulators, envelopes or the input were left out.
    pub fn settled(&self) -> (Self, bool) {
        let moves = |signal: Signal| {
            signal.modulator().is_some()
                || matches!(signal, Signal::Env1 | Signal::Env2 | Signal::Input)
        };
        let mut patch = self.clone();
        for route in self.routes().filter(|route| moves(route.from) || moves(route.via)) {
            patch.set(Route::From.of(route.route), 0.0);
        }
        let (has_moving, signals) =
            (patch != *self, NoteState::drone().signals(&patch.values, 0, 0));
        patch.values = ModMatrix::of(&patch.values, 0).settle(&patch.values, &signals);
        (patch, has_moving)
    }
}
