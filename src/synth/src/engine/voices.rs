//! The pool of voices: which one plays next, which is stolen, and how drones start.

use crate::context::VoiceContext;
use crate::modulation::Modulation;
use crate::note_state::NoteState;
use crate::params::table::MAX_VOICES;
use crate::setup::Setup;
use crate::source::generator::VoiceStart;
use crate::source::slot::{SourceMemory, SourceSlot};
use crate::voice::{Fade, Voice};

/// A drone runs unheard for this long before it starts. It is short enough for the audio thread.
pub const WARM_UP_S: f32 = 0.03;
/// The fade of a voice that is stolen, choked or replaced.
const QUICK_FADE_S: f32 = 0.005;
/// The last voices have buffers large enough for drones, which cross over. Notes take them only when no other is free.
const DRONE_VOICES: usize = 3;

/// A voice without a sound. It keeps the clocks between notes, and each new voice copies them.
pub struct GlobalVoice {
    pub state: NoteState,
    pub modulation: Modulation,
}

impl GlobalVoice {
    /// Starts its modulators afresh.
    pub fn prime(&mut self, context: &VoiceContext, frame: i64) {
        self.state.smooth_controls(context);
        self.modulation.prime(context, frame, &self.state.signals(context.values(), frame, 0));
    }

    pub fn tick(&mut self, context: &VoiceContext, frame: i64) {
        self.state.smooth_controls(context);
        let signals = self.state.signals(self.modulation.live()[0], frame, 0);
        self.modulation.update(context, frame, frame, &signals);
    }
}

pub struct VoicePool {
    /// Twice the notes, so that each can be stolen with a fade, and then the drones'.
    pub all: Vec<Voice>,
    pub global: Box<GlobalVoice>,
    pub memory: SourceMemory,
    quick_fade_frames: i64,
}

impl VoicePool {
    pub fn new(Setup { sample_rate, voices, live, crossfades, .. }: Setup) -> Self {
        let notes = voices.min(MAX_VOICES);
        let drones = if crossfades || notes > 0 { DRONE_VOICES } else { 1 };
        let mut samples = 0;
        let voice =
            |slot| Voice::new(sample_rate, || SourceSlot::new(slot >= 2 * notes, &mut samples));
        let mut all: Vec<_> = (0..2 * notes + drones).map(voice).collect();
        let mut memory = SourceMemory::new(samples, live);
        if live {
            // Each kind takes its first free voice, so the later ones are only for those that fade.
            let (for_notes, for_drones) = all.split_at_mut(2 * notes);
            let first_used = for_notes[..notes].iter_mut().chain(&mut for_drones[..drones.min(2)]);
            first_used.flat_map(|voice| &mut voice.layers).for_each(|it| it.prefault(&mut memory));
        }
        Self {
            all,
            global: Box::new(GlobalVoice {
                state: NoteState::drone(),
                modulation: Modulation::default(),
            }),
            memory,
            quick_fade_frames: (QUICK_FADE_S * sample_rate) as i64,
        }
    }

    /// Ends every voice at once.
    pub fn silence(&mut self) {
        self.all.iter_mut().for_each(|voice| voice.sounding = false);
    }

    pub fn sounding(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.all.iter_mut().filter(|voice| voice.sounding)
    }

    /// Those that sound and are not on their way out.
    pub fn alive(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.all.iter_mut().filter(|voice| voice.is_alive())
    }

    /// The voice that started last, and its modulation or else the global one.
    pub fn newest(&self) -> (Option<&Voice>, &Modulation) {
        let voice =
            self.all.iter().filter(|voice| voice.sounding).max_by_key(|voice| voice.start_frame);
        (voice, voice.map_or(&self.global.modulation, |voice| &voice.modulation))
    }

    pub fn quick_fade(&self, frame: i64) -> Fade {
        frame..frame + self.quick_fade_frames
    }

    pub fn fade_out_where(&mut self, frame: i64, chosen: impl Fn(&Voice) -> bool) {
        let fade = self.quick_fade(frame);
        self.alive()
            .filter(|voice| chosen(voice))
            .for_each(|voice| voice.start_fade_out(fade.clone()));
    }

    fn first_drone(&self) -> usize {
        self.all.len().saturating_sub(DRONE_VOICES)
    }

    /// A silent voice from `first` on, or failing that the one whose fade is furthest along.
    fn free_slot(&self, first: usize) -> usize {
        let rank = |voice: &Voice| {
            let fade = voice.fade_out.as_ref().filter(|_| voice.sounding);
            (voice.sounding, fade.map_or(i64::MAX, |fade| fade.end))
        };
        (first..self.all.len()).min_by_key(|&slot| rank(&self.all[slot])).unwrap_or(first)
    }

    /// Starts a note, after stealing what would exceed `limit` notes: released ones first, then
    /// those that only the pedal holds, and the oldest of each.
    pub fn start_note(
        &mut self,
        state: NoteState,
        voice_start: VoiceStart,
        limit: usize,
        frame: i64,
    ) {
        let limit = limit.min(self.first_drone() / 2).max(1);
        let fade = self.quick_fade(frame);
        for _ in limit..=self.alive().count() {
            let rank =
                |voice: &&mut Voice| (!voice.state.released, !voice.pedaled, voice.start_frame);
            if let Some(stolen) = self.alive().min_by_key(rank) {
                stolen.start_fade_out(fade.clone());
            }
        }
        let slot = self.free_slot(0);
        self.all[slot].start(state, &self.global.modulation, voice_start, frame);
    }

    /// Starts a drone at the song's position, and returns its slot.
    pub fn start_drone(
        &mut self,
        context: &VoiceContext,
        frame: i64,
        warm_up_frames: i64,
        loop_frames: Option<i64>,
    ) -> usize {
        let slot = self.free_slot(self.first_drone());
        let GlobalVoice { state, modulation } = &*self.global;
        let song_frame = frame - modulation.origins.song.frames;
        let voice_start = VoiceStart { note_seed: None, key: 0, song_frame, loop_frames };
        self.all[slot].start(NoteState::drone_at(state.pitch), modulation, voice_start, frame);
        self.all[slot].warm_up(warm_up_frames, context, &mut self.memory);
        slot
    }

    /// Overwrites `outputs`, which begin at `frame`, with the sum of the voices.
    pub fn render(&mut self, context: &VoiceContext, frame: i64, outputs: &mut [&mut [f32]; 2]) {
        outputs.iter_mut().for_each(|side| side.fill(0.0));
        for voice in self.all.iter_mut().filter(|voice| voice.sounding) {
            voice.render(frame, outputs, context, &mut self.memory);
        }
    }
}
