//! What all of a player's parts read: the sound, the song, and where the scene's knobs stand.

use std::sync::Arc;

use crate::dsp::lerp;
use crate::event::Cue;
use crate::params::table::{Mix, Mode, Scene};
use crate::params::{ParamId, SCENE_COUNT, Section};
use crate::patch::Patch;
use crate::setup::Setup;
use crate::sound::{Driver, Knob, Lane, Link, Sound};

const GLIDE_S: f32 = 0.1;
/// However many links add up, they raise a level by no more than its whole range.
const MOST_LINKED_DB: f32 = 120.0;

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
    /// A loop leaves the timeline out, and holds the modulators in their middle.
    pub is_loop: bool,
    /// What the modulators go on with, in place of the sound's seed.
    pub kept_seed: Option<u32>,
    /// For each knob of the scene.
    glides: [Glide; SCENE_COUNT],
}

impl Score {
    pub fn new(setup: Setup, sound: &Sound) -> Self {
        let (sound, glides) = (Box::new(sound.clone()), [Glide::default(); _]);
        let mut score =
            Self { setup, sound, cues: Arc::default(), is_loop: false, kept_seed: None, glides };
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

    pub fn modulator_seed(&self) -> u32 {
        self.kept_seed.unwrap_or(self.sound.seed())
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
    pub fn value(&self, knob: Knob, [frame, position]: [i64; 2]) -> f32 {
        let on_lane = |lane: &Lane| lane.value(position, self.setup.sample_rate);
        self.lane(knob).map_or_else(|| self.glided(knob, frame), on_lane)
    }

    /// A part's gain in the sum.
    pub fn gain(&self, part: usize, now: [i64; 2]) -> f32 {
        self.sound.gain(part, |knob| self.value(knob, now))
    }

    /// Whether a part's level, mute and solo leave it silent from `now` for so many frames.
    pub fn is_muted(&self, part: usize, now: [i64; 2], frames: i64) -> bool {
        let reached = |lane: &Lane, ahead| lane.reached(now[1] + ahead, self.setup.sample_rate);
        let is_straight = |lane: &Lane| {
            matches!(lane.knob, Knob::Part(..)) || reached(lane, 0) == reached(lane, frames)
        };
        [0, frames].iter().all(|ahead| self.gain(part, now.map(|it| it + ahead)) == 0.0)
            && self.lanes().all(is_straight)
    }

    pub fn links_to(&self, knob: Knob) -> impl Iterator<Item = &Link> {
        self.sound.links().iter().filter(move |link| link.to == knob)
    }

    /// Each parameter of a part that a link moves, once.
    pub fn linked_ids(&self, part: usize) -> impl Iterator<Item = ParamId> {
        let links = self.sound.links();
        let own = links
            .iter()
            .enumerate()
            .filter_map(move |(at, link)| Some((at, link.to.in_part(part)?)));
        own.filter(|&(at, _)| links[..at].iter().all(|link| link.to != links[at].to)).map(|it| it.1)
    }

    /// What all links add to a knob at a song position.
    fn offset(&self, knob: Knob, position: i64) -> f32 {
        let place = |driver: Driver| match driver {
            Driver::Macro(index) => self.linked(Scene::MACROS[index].into(), position),
            Driver::Modulator(_) if self.is_loop => 0.5,
            Driver::Modulator(index) => {
                let seconds = position as f64 / f64::from(self.setup.sample_rate);
                self.sound.modulators()[index].at(self.modulator_seed(), seconds)
            }
        };
        self.links_to(knob).map(|link| link.offset(place(link.from))).sum()
    }

    /// Where a knob stands at a song position, with its lane and its links.
    pub fn linked(&self, knob: Knob, position: i64) -> f32 {
        let on_lane = self.lane(knob).map(|lane| lane.value(position, self.setup.sample_rate));
        knob.linked(on_lane.unwrap_or_else(|| self.sound.get(knob)), self.offset(knob, position))
    }

    /// The factor that links put on a part's gain.
    pub fn linked_gain(&self, part: usize, position: i64) -> f32 {
        let db = self.offset(Mix::Level.of(part).into(), position)
            + self.offset(Scene::Volume.into(), position);
        libm::powf(10.0, db.min(MOST_LINKED_DB) / 20.0)
    }

    /// Whether a knob moves by itself.
    fn moves(&self, knob: Knob) -> bool {
        let moves = |link: &Link| match link.from {
            Driver::Macro(index) => self.moves(Scene::MACROS[index].into()),
            Driver::Modulator(_) => !self.is_loop,
        };
        self.lane(knob).is_some() || self.links_to(knob).any(moves)
    }

    /// A part's patch at the song's start, and those of its parameters that then move by themselves.
    pub fn course(&self, part: usize) -> (Patch, Vec<ParamId>) {
        let mut patch = self.sound.parts()[part].patch.clone();
        let on_lanes = self.lanes().filter_map(|lane| lane.knob.in_part(part));
        let mut ids = Vec::from_iter(on_lanes.chain(self.linked_ids(part)));
        ids.iter().for_each(|&id| patch.set(id, self.linked(Knob::Part(part, id), 0)));
        ids.retain(|&id| self.moves(Knob::Part(part, id)));
        (patch, ids)
    }

    /// The least and the most that its lane and its links can make of a knob.
    pub fn extremes(&self, knob: Knob) -> [f32; 2] {
        let points = self.lane(knob).map(|lane| lane.points.iter().map(|point| point.1));
        let ends = [f32::min, f32::max].map(|pick| points.clone().and_then(|it| it.reduce(pick)));
        let offset = |end: usize| self.links_to(knob).map(|link| link.reach()[end]).sum();
        [0, 1].map(|end| knob.linked(ends[end].unwrap_or(self.sound.get(knob)), offset(end)))
    }

    /// Whether a part can go to any time without playing what comes before.
    pub fn can_seek(&self, part: usize) -> bool {
        let (patch, moving) = self.course(part);
        // A key that is held from the beginning only transposes a drone.
        let is_played =
            self.cues.last().is_some_and(|last| last.0 > 0.0 || patch.mode() == Mode::Keys);
        !is_played && !patch.needs_history_while(&moving)
    }
}
