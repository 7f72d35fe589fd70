//! What every voice reads while it plays.

use crate::config::AudioConfig;
use crate::controllers::Controllers;
use crate::event::NoteRef;
use crate::follower::Follower;
use crate::input::InputHistory;
use crate::modulation::matrix::ModMatrix;
use crate::params::Values;
use crate::patch::Patch;
use crate::smoother::ParamSmoother;
use crate::timeline::Timeline;

pub struct VoiceContext {
    pub config: AudioConfig,
    pub knobs: ParamSmoother,
    pub matrix: ModMatrix,
    pub timeline: Timeline,
    pub controllers: Controllers,
    pub input: InputHistory,
    pub follower: Follower,
    /// The frame of the last thing played, or of the last change of data.
    pub last_event: i64,
}

impl VoiceContext {
    pub fn patch(&self) -> &Patch {
        &self.knobs.patch
    }

    pub fn values(&self) -> &Values {
        &self.knobs.patch.values
    }

    /// How far a note lies above note 60, unless the tuning leaves it silent.
    pub fn semitones(&self, note: NoteRef) -> Option<f32> {
        self.controllers.semitones(note, &self.patch().tuning, self.values())
    }
}
