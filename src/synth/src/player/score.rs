//! What all of a player's parts read: the sound, the song, and where the scene's knobs stand.

use std::sync::Arc;

use crate::dsp::lerp;
use crate::event::Cue;
use crate::params::table::{Mix, Mode};
use crate::params::{SCENE_COUNT, Section};
use crate::setup::Setup;
use crate::sound::{Knob, Lane, Sound};

const GLIDE_S: f32 = 0.1;

/// A knob on its way to a value, which it set out for at a frame of the player's own.
#[derive(Clone, Copy, Default)]
struct Glide {
    from: f32,
    to: f32,
    start: i64,
}

#[derive(Clone)]
pub struct Score {
    pub setup: Setup,
    pub sound: Box<Sound>,
    pub cues: Arc<[(f64, Cue)]>,
    /// A loop leaves the timeline out.
    pub is_loop: bool,
    /// For each knob of the scene.
    glides: [Glide; SCENE_COUNT],
}

impl Score {
    pub fn new(setup: Setup, sound: &Sound) -> Self {
        let (sound, glides) = (Box::new(sound.clone()), [Glide::default(); _]);
        let mut score = Self { setup, sound, cues: Arc::default(), is_loop: false, glides };
        score.sound.separate_seeds();
        score.settle();
        score
    }

    /// Sets each knob of the scene that has changed on its way, from the player's `frame` on.
    pub fn glide(&mut self, frame: i64) {
        for knob in self.sound.knobs().take_while(|knob| matches!(knob, Knob::Scene(_))) {
            let to = self.sound.get(knob);
            if frame == 0 || to != self.glides[knob.index()].to {
                let from = if frame == 0 { to } else { self.glided(knob, frame) };
                self.glides[knob.index()] = Glide { from, to, start: frame };
            }
        }
    }

    /// Takes up a new order of the parts: for each, where it was before, unless it is new.
    pub fn move_levels(&mut self, places: &[Option<usize>]) {
        let old = self.glides;
        for (part, place) in places.iter().enumerate().take(self.sound.parts().len()) {
            for field in Mix::FIELDS {
                let [knob, was] = [part, place.unwrap_or(0)].map(|at| Knob::from(field.of(at)));
                let at_rest =
                    Glide { from: self.sound.get(knob), to: self.sound.get(knob), start: 0 };
                self.glides[knob.index()] = place.map_or(at_rest, |_| old[was.index()]);
            }
        }
    }

    /// Ends every glide.
    pub fn settle(&mut self) {
        self.glide(0);
    }

    fn glided(&self, knob: Knob, frame: i64) -> f32 {
        let Glide { from, to, start } = self.glides[knob.index()];
        let share = (frame - start) as f32 / (GLIDE_S * self.setup.sample_rate);
        if share < 1.0 && from != to { lerp(from, to, share.max(0.0)) } else { to }
    }

    pub fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.sound.timeline.iter().filter(|_| !self.is_loop)
    }

    pub fn lane(&self, knob: Knob) -> Option<&Lane> {
        self.lanes().find(|lane| lane.knob == knob)
    }

    /// Where a knob of the scene stands at the player's `frame`, which is this `position` in the song.
    fn value(&self, knob: Knob, [frame, position]: [i64; 2]) -> f32 {
        let on_lane = |lane: &Lane| lane.value(position, self.setup.sample_rate);
        self.lane(knob).map_or_else(|| self.glided(knob, frame), on_lane)
    }

    /// A part's gain in the sum.
    pub fn gain(&self, part: usize, now: [i64; 2]) -> f32 {
        self.sound.gain(part, |knob| self.value(knob, now))
    }

    /// Whether a part can go to any time without playing what comes before.
    pub fn can_seek(&self, part: usize) -> bool {
        let patch = &self.sound.parts()[part].patch;
        // A key that is held from the beginning only transposes a drone.
        let is_played =
            self.cues.last().is_some_and(|last| last.0 > 0.0 || patch.mode() == Mode::Keys);
        let is_automated = self.lanes().any(|lane| lane.knob.in_part(part).is_some());
        !is_played && !is_automated && !patch.needs_history()
    }
}
