//! The one voice of the `drone` and `transport` modes, and how it follows the song.

use super::{Engine, Master};
use crate::layer::Birth;
use crate::params::table::{Mode, Source};
use crate::player::Player;
use crate::voice::{Fade, Voice};

/// A drone plays this long to nobody before it starts. It is short enough for the audio thread.
pub const WARM_UP_S: f32 = 0.03;
/// The fade of a voice that is stolen, choked or replaced.
const QUICK_FADE_S: f32 = 0.005;

impl Engine {
    pub(super) fn wants_drone(&self) -> bool {
        match self.scene.knobs.patch.mode() {
            Mode::Keys => false,
            Mode::Drone => true,
            Mode::Transport => self.scene.timeline.playing,
        }
    }

    pub(super) fn quick_fade(&self) -> Fade {
        self.frame..self.frame + self.scene.kit.frames(QUICK_FADE_S)
    }

    /// A silent voice, or failing that the one whose fade is furthest along.
    pub(super) fn free_slot(&self) -> usize {
        let rank = |voice: &Voice| {
            (voice.sounding, voice.fade_out.as_ref().map_or(i64::MAX, |fade| fade.end))
        };
        (0..self.voices.len()).min_by_key(|&slot| rank(&self.voices[slot])).unwrap_or(0)
    }

    pub(super) fn fade_out_where(&mut self, chosen: impl Fn(&Voice) -> bool) {
        let fade = self.quick_fade();
        for voice in self.voices.iter_mut().filter(|voice| voice.is_alive() && chosen(voice)) {
            voice.dismiss(fade.clone());
        }
    }

    pub(super) fn start_drone(&mut self, fades_in: bool) {
        if self.wants_drone() {
            let slot = self.launch_drone(self.scene.kit.frames(WARM_UP_S));
            self.voices[slot].fade_in = fades_in.then(|| self.quick_fade());
        }
    }

    /// Starts a drone at the song's position, and returns its slot.
    pub(super) fn launch_drone(&mut self, warm_up_frames: i64) -> usize {
        let (slot, Master { player, modulation }) = (self.free_slot(), &*self.master);
        let birth = Birth {
            note_seed: None,
            key: 0,
            song_frame: self.frame - modulation.origins.song.frames,
            lap_frames: self.lap_frames,
        };
        self.voices[slot].start(Player::drone_at(player.pitch), modulation, birth, self.frame);
        self.voices[slot].warm_up(warm_up_frames, &self.scene, &mut self.workshop);
        slot
    }

    pub(super) fn leave_mode(&mut self) {
        self.fade_out_where(|_| true);
        self.keyboard.reset();
        self.master.player = Player::drone();
        self.entering_mode = true;
    }

    pub(super) fn enter_mode(&mut self) {
        // A jump on the same frame has started the drone already.
        if !self.voices.iter().any(Voice::is_alive) {
            self.start_drone(true);
        }
    }

    /// The song has started or jumped.
    pub(super) fn locate(&mut self) {
        self.scene.last_event = self.frame;
        // Nothing that was played before may linger, so that the same start gives the same sound.
        if self.keyboard.forget_if_idle() {
            self.master.player = Player::drone();
        }
        self.prime_master();

        // The input alone has no position to follow, and must not be disturbed.
        let (patch, song) = (&self.scene.knobs.patch, self.scene.timeline.song_origin);
        let generates =
            patch.sources().iter().any(|source| !matches!(source, Source::Off | Source::Input));
        if generates || self.scene.wiring.read.contains(&true) || patch.mode() == Mode::Transport {
            self.fade_out_where(|voice| !voice.is_note());
            self.start_drone(true);
        }
        for voice in self.voices.iter_mut().filter(|voice| voice.is_alive()) {
            voice.modulation.origins.song = song;
        }
    }

    /// The song has stopped.
    pub(super) fn stop(&mut self) {
        if self.scene.knobs.patch.mode() == Mode::Transport {
            self.voices
                .iter_mut()
                .filter(|voice| voice.sounding)
                .for_each(|voice| voice.release(self.frame));
        }
    }
}
