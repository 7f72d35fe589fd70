//! Starts a drone: on the first frame, after a jump of the song, or for a new mode.
//!
//! Its warm-up costs as much as 23 ticks do, so a live engine runs the first one ahead of time. That drone
//! is used only if nothing that it has read has changed by the first frame, so the bits are the same either way.

use super::voices::WARM_UP_S;
use super::{Engine, Stage};
use crate::note_state::NoteState;
use crate::params::table::{Mode, Modulator};
use crate::params::{Section, Values};
use crate::source::generator::Class;
use crate::timeline::Moment;

/// A drone that has warmed up, and waits in silence.
pub struct WarmDrone {
    slot: usize,
    conditions: Conditions,
}

/// All that a warm-up reads, apart from the patch's data and drawings.
#[derive(PartialEq)]
struct Conditions {
    /// Where they stand, and where they are heading.
    knobs: [Values; 2],
    matrix_version: u64,
    frame: i64,
    last_event: i64,
    song_origin: Moment,
    /// The tempo, if a modulator follows it.
    bpm: Option<f64>,
}

impl Engine {
    /// Warms up the drone that would start now. Nothing must have been played.
    pub(crate) fn warm_up_ahead(&mut self) {
        self.voices.global.prime(&self.context, self.frame);
        let slot = self.start_drone(false);
        self.warm = slot.map(|slot| WarmDrone { slot, conditions: self.conditions() });
        self.voices.silence();
    }

    fn conditions(&self) -> Conditions {
        let (context, mut knobs) = (&self.context, *self.context.values());
        for &id in context.knobs.moving() {
            knobs[id] = context.knobs.at(id, self.frame);
        }
        let is_synced = Modulator::Sync.each().any(|id| knobs[id] > 0.0);
        Conditions {
            knobs: [knobs, *context.values()],
            matrix_version: context.matrix.version,
            frame: self.frame,
            last_event: context.last_event,
            song_origin: context.timeline.song_origin,
            bpm: is_synced.then_some(context.timeline.bpm),
        }
    }

    /// Spares the next drone its warm-up, for a caller that fades it in.
    pub(crate) fn start_cold(&mut self) {
        self.starts_cold = true;
    }

    /// Starts, or follows a jump or a new mode. That waits until now so as to take in all that was set
    /// on this frame.
    pub(super) fn begin(&mut self) {
        match std::mem::replace(&mut self.stage, Stage::Running) {
            Stage::Fresh => {
                self.voices.global.prime(&self.context, self.frame);
                match self.warm.take() {
                    Some(warm) if self.wants_drone() && warm.conditions == self.conditions() => {
                        self.voices.all[warm.slot].sounding = true;
                    }
                    _ => _ = self.start_drone(false),
                }
            }
            waiting @ Stage::Jumped { due, .. } if self.frame < due && !self.entering_mode => {
                self.stage = waiting
            }
            Stage::Jumped { .. } => self.locate(),
            Stage::Running => {}
        }
        // A jump on the same frame has started the new mode's drone already.
        if std::mem::take(&mut self.entering_mode) && self.voices.alive().next().is_none() {
            self.start_drone(true);
        }
    }

    pub(super) fn wants_drone(&self) -> bool {
        match self.context.patch().mode() {
            Mode::Keys => false,
            Mode::Drone => true,
            Mode::Transport => self.context.timeline.playing,
        }
    }

    /// Returns its slot, if the mode calls for a drone.
    fn start_drone(&mut self, fades_in: bool) -> Option<usize> {
        self.wants_drone().then_some(())?;
        let seconds = if std::mem::take(&mut self.starts_cold) { 0.0 } else { WARM_UP_S };
        let (warm_up, loop_frames) =
            (self.context.config.frames(seconds), self.looping.map(|plan| plan.frames));
        let slot = self.voices.start_drone(&self.context, self.frame, warm_up, loop_frames);
        self.voices.all[slot].fade_in = fades_in.then(|| self.voices.quick_fade(self.frame));
        Some(slot)
    }

    /// The song has started or jumped.
    fn locate(&mut self) {
        self.context.last_event = self.frame;
        // The last key is forgotten, so that the same start gives the same sound.
        if self.keyboard.forget_if_idle() {
            self.voices.global.state = NoteState::drone();
        }
        self.voices.global.prime(&self.context, self.frame);

        // The input alone has no position to follow, and must not be disturbed.
        let (patch, song) = (self.context.patch(), self.context.timeline.song_origin);
        let generates = patch
            .sources()
            .iter()
            .filter_map(|source| source.info())
            .any(|info| info.class != Class::Input);
        if generates || self.context.matrix.read.contains(&true) || patch.mode() == Mode::Transport
        {
            self.voices.fade_out_where(self.frame, |voice| !voice.is_note());
            self.start_drone(true);
        }
        self.voices.alive().for_each(|voice| voice.modulation.origins.song = song);
    }
}
