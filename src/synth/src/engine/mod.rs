//! The engine: takes up parameters, events and the transport, and runs its parts tick by tick.

mod cc_output;
mod keyboard;
mod looping;
mod offline;
pub(crate) mod output;
mod readout;
mod rounding;
pub(crate) mod stages;
mod starting;
mod voices;

pub use cc_output::ControllerOut;
pub use looping::SHORTEST_LOOP_S;
pub use readout::{Playhead, Readout};
pub use rounding::Rounded;

use self::cc_output::CcOutput;
use self::keyboard::{Keyboard, NoteHandler};
use self::looping::LoopPlan;
use self::output::{Space, SpaceSettings};
use self::starting::WarmDrone;
use self::voices::{VoicePool, WARM_UP_S};
use crate::config::AudioConfig;
use crate::context::VoiceContext;
use crate::controllers::Controllers;
use crate::dsp::TICK;
use crate::error::Error;
use crate::event::{DEFAULT_BPM, Event, NoteRef, Transport};
use crate::follower::{Feeds, Follower};
use crate::input::InputHistory;
use crate::modulation::matrix::ModMatrix;
use crate::note_state::NoteState;
use crate::params::table::{Global, Mode, Modulator, Route};
use crate::params::{MODULATORS, Param, ParamId, Section};
use crate::patch::Patch;
use crate::setup::{SAMPLE_RATES, Setup};
use crate::smoother::ParamSmoother;
use crate::timeline::Timeline;
use crate::tuning::Tuning;

/// The most frames mixed at once, which stay in the fastest cache.
const LONGEST_STRETCH: usize = 16 * TICK;

/// The number of the follower's notes. Hosts leave those below −1000 to plugins.
const FOLLOWER_NOTE: i32 = -2000;

/// Both sides of a sidechain, if there is one.
pub type Sidechain<'a> = Option<[&'a [f32]; 2]>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Nothing has been played since the last reset.
    Fresh,
    Running,
    /// The song has jumped `at` a frame, and the voices follow once that is `due`.
    Jumped {
        at: i64,
        due: i64,
    },
}

/// Plays a [`Patch`] in stereo. It starts at song position 0, playing, at 120 beats a minute.
///
/// The output never depends on how it is cut into blocks. Apart from [`new`](Self::new),
/// [`seek`](Self::seek) and [`close_loop`](Self::close_loop), no method allocates, locks or waits,
/// as long as a patch with data has been [prepared](Patch::prepare).
pub struct Engine {
    context: Box<VoiceContext>,
    voices: VoicePool,
    keyboard: Keyboard,
    output: Space,
    /// Whether other threads do a share of its work, and must keep in step with it.
    is_stage: bool,
    cc_output: CcOutput,
    looping: Option<LoopPlan>,
    /// The next frame to render.
    frame: i64,
    stage: Stage,
    /// Whether the mode has changed, and any drone of the new one has yet to start.
    entering_mode: bool,
    /// Whether the next drone starts with no warm-up.
    starts_cold: bool,
    /// A drone that has warmed up ahead of the first frame.
    warm: Option<WarmDrone>,
}

impl Engine {
    /// Reserves all the memory that the engine will ever use, and prepares the patch's data.
    pub fn new(setup: Setup, patch: &Patch) -> Result<Self, Error> {
        let sample_rate = setup.sample_rate;
        if !SAMPLE_RATES.contains(&sample_rate) {
            let (low, high) = SAMPLE_RATES.into_inner();
            return Err(Error::Other(format!(
                "the sample rate must lie from {low} to {high} Hz, not at {sample_rate}"
            )));
        }
        // The defaults too, since the next patch may have no data.
        [patch, &Patch::default()].iter().for_each(|patch| patch.prepare(sample_rate));
        let context = Box::new(VoiceContext {
            config: AudioConfig::new(setup),
            knobs: ParamSmoother::new(patch.clone(), sample_rate),
            matrix: ModMatrix::of(&patch.values, 0),
            timeline: Timeline::new(sample_rate, DEFAULT_BPM),
            controllers: Controllers::default(),
            last_event: i64::MIN,
            input: InputHistory::new(sample_rate, (WARM_UP_S * sample_rate) as usize + 2 * TICK),
            follower: Follower::new(sample_rate),
        });
        Ok(Self {
            context,
            voices: VoicePool::new(setup),
            keyboard: Keyboard::new(),
            output: Space::new(setup),
            is_stage: false,
            cc_output: CcOutput::new(),
            looping: None,
            frame: 0,
            stage: Stage::Fresh,
            entering_mode: false,
            starts_cold: false,
            warm: None,
        })
    }

    /// Makes the engine as new, with its present patch and tempo.
    pub fn reset(&mut self) {
        let context = &mut *self.context;
        context.knobs.reset();
        context.timeline = Timeline::new(context.config.sample_rate, context.timeline.bpm);
        (context.controllers, context.last_event) = (Controllers::default(), i64::MIN);
        context.input.reset();
        context.follower.reset();
        self.voices.silence();
        self.voices.global.state = NoteState::drone();
        self.keyboard.reset();
        self.output.reset();
        self.cc_output.reset();
        (self.frame, self.stage, self.looping, self.entering_mode) = (0, Stage::Fresh, None, false);
        self.starts_cold = false;
    }

    /// Glides to a value from the next frame on, or jumps if nothing has been played yet.
    pub fn set(&mut self, id: ParamId, value: f32) {
        if id.param().domain().clamp(value) != self.context.values()[id] {
            let frames =
                if self.stage == Stage::Fresh { 0 } else { self.context.knobs.glide_frames };
            self.head_for(id, value, frames as u64, false);
        }
    }

    /// The frames by which the sound trails a change to this parameter, since controls are worked
    /// out ahead of time. Start a [`ramp`](Self::ramp) so much earlier to have it heard on time.
    pub(crate) fn lag_frames(id: ParamId) -> u64 {
        if id == Global::Volume.of(0) { 0 } else { crate::dsp::spline::LEADS[2] as u64 }
    }

    /// Moves a parameter from where it stands to `value` in `frames`, evenly along its knob's
    /// travel. It jumps in 0 frames, as does a parameter that is not continuous.
    pub fn ramp(&mut self, id: ParamId, value: f32, frames: u64) {
        self.head_for(id, value, frames, true);
    }

    fn head_for(&mut self, id: ParamId, value: f32, frames: u64, is_timed: bool) {
        if value.is_nan() {
            return;
        }
        let (context, domain, begun) =
            (&mut *self.context, id.param().domain(), self.stage != Stage::Fresh);
        let (value, before) = (domain.clamp(value), context.values()[id]);
        if begun || (frames > 0 && domain.is_continuous()) || context.knobs.is_moving(id) {
            context.knobs.glide(id, value, self.frame, frames.min(1 << 50) as i64, is_timed);
        } else {
            context.knobs.patch.set(id, value);
        }
        if Route::locate(id).is_some() && !domain.is_continuous() {
            let matrix = ModMatrix::of(context.values(), context.matrix.version + 1);
            if !matrix.connections().eq(context.matrix.connections()) {
                // This may be a new preset, and old depths on new routes could be very loud.
                // So nothing glides, and the layers dip.
                context.matrix = matrix;
                if begun {
                    context.knobs.snap(self.frame);
                }
            }
        }
        if begun && id == Global::Mode.of(0) && value != before {
            self.voices.fade_out_where(self.frame, |_| true);
            self.keyboard.reset();
            (self.voices.global.state, self.entering_mode) = (NoteState::drone(), true);
        }
    }

    /// [`set`](Self::set) for every parameter, and [`set_data`](Self::set_data).
    pub fn set_patch(&mut self, patch: &Patch) {
        Param::all().iter().for_each(|param| self.set(param.id(), patch.get(param.id())));
        self.set_data(patch);
    }

    /// Takes all of a patch but its parameters: the tuning, and the sources' data. Data that has
    /// not been [prepared](Patch::prepare) for this sample rate is prepared here, which allocates.
    pub(crate) fn set_data(&mut self, patch: &Patch) {
        self.set_tuning(&patch.tuning);
        let VoiceContext { config, knobs, last_event, .. } = &mut *self.context;
        if knobs.patch.drawings != patch.drawings {
            self.warm = None;
        }
        knobs.patch.drawings = patch.drawings;
        for (own, data) in knobs.patch.data.iter_mut().zip(&patch.data) {
            if own != data {
                own.update(data);
                own.prepare(&config.band(false).upsampling);
                *last_event = self.frame;
                self.warm = None;
            }
        }
    }

    /// Retunes the notes that start from now on.
    pub fn set_tuning(&mut self, tuning: &Tuning) {
        self.context.knobs.patch.tuning = *tuning;
    }

    /// Follows a song. A host calls this before each block, and a renderer at each change of tempo.
    pub fn set_transport(&mut self, transport: Transport) {
        self.follow_song(transport, 0);
    }

    /// After a jump, a drone plays on for so many `frames` before the next one starts.
    pub(crate) fn follow_song(&mut self, transport: Transport, frames: i64) {
        let (begun, was_playing) = (self.stage != Stage::Fresh, self.context.timeline.playing);
        let jumped = self.context.timeline.follow(transport, self.frame, !begun);
        let stopped = was_playing && !transport.playing;
        if begun && jumped {
            if self.stage == Stage::Running {
                let waits = self.context.patch().mode() == Mode::Drone;
                let due = self.frame + if waits { frames } else { 0 };
                self.stage = Stage::Jumped { at: self.frame, due };
            }
            self.context.knobs.snap(self.frame);
        } else if begun && stopped && self.context.patch().mode() == Mode::Transport {
            self.voices.sounding().for_each(|voice| voice.release(self.frame));
        }
    }

    /// Takes effect on the next frame. Split a block at the frame of each event.
    pub fn play(&mut self, event: Event) {
        let starts_note = matches!(event, Event::NoteOn(note, velocity)
            if velocity > 0.0 && self.context.semitones(note).is_some());
        // A drone that waits after a jump starts now, so that the note finds it as it would any other.
        if let Stage::Jumped { at, due } = &mut self.stage
            && starts_note
            && *at < self.frame
        {
            *due = self.frame;
            self.begin();
        }
        if starts_note && !self.notes().drone_is_due {
            self.begin();
        }
        self.notes().play(event);
    }

    /// Plays one MIDI 1.0 message: what [`Event::from_midi`] reads, or a system exclusive message
    /// from its `F0` on. Of those it follows master tuning, the MIDI Tuning Standard, the master
    /// and scale tuning of GS and XG, and the GM, GS and XG resets. It ignores all others.
    pub fn play_midi(&mut self, message: &[u8]) {
        if let Some(event) = Event::from_midi(message) {
            self.play(event);
        } else if message.first() == Some(&0xf0) {
            self.notes().system_exclusive(message);
        }
    }

    /// Overwrites both slices with the next frames. The input is silent.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.play_with([left, right], false, None);
    }

    /// Like [`render`](Self::render), with the slices holding the input.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.play_with([left, right], true, None);
    }

    /// Either of those, with a sidechain of the same length for the follower.
    pub(crate) fn play_with(
        &mut self,
        [left, right]: [&mut [f32]; 2],
        has_input: bool,
        sidechain: Sidechain,
    ) {
        self.run(left, right, (has_input, sidechain), &mut |_, _| {});
    }

    /// The patch, with the knobs where they were last set.
    pub fn patch(&self) -> &Patch {
        self.context.patch()
    }

    /// Whether a voice, the echo or the reverb still sounds. A drone always does.
    pub fn is_sounding(&self) -> bool {
        self.wants_drone() || self.output.is_sounding() || self.voices.newest().0.is_some()
    }

    /// The controller changes made during the last `render`, `process` or `trace`.
    pub fn controllers(&self) -> &[ControllerOut] {
        self.cc_output.messages()
    }

    /// Copies out what a display needs. It is cheap enough for the audio thread.
    pub fn readout(&self) -> Readout {
        Readout::capture(&self.voices, &self.context, self.frame, self.stage == Stage::Fresh)
    }

    fn notes(&mut self) -> NoteHandler<'_> {
        let is_drone = self.context.patch().mode() != Mode::Keys;
        NoteHandler {
            drone_is_due: is_drone && (self.stage != Stage::Running || self.entering_mode),
            keyboard: &mut self.keyboard,
            voices: &mut self.voices,
            context: &mut self.context,
            frame: self.frame,
        }
    }

    /// `insert` sees, and may change, the sum of the voices from a frame on.
    fn run(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        (has_input, sidechain): (bool, Sidechain),
        insert: &mut Insert,
    ) {
        self.cc_output.clear();
        let (total, mut done) = (left.len().min(right.len()), 0);
        while done < total {
            self.begin();
            let offset = self.frame.rem_euclid(TICK as i64) as usize;
            if offset == 0 {
                self.tick(done);
                let modulation = match self.context.matrix.reaches_beyond_layers {
                    true => self.voices.newest().1,
                    false => &self.voices.global.modulation,
                };
                self.output.tune(SpaceSettings::of(
                    modulation.live()[0],
                    &self.context.timeline,
                    self.frame,
                    self.looping.map(|plan| plan.frames),
                ));
            }
            let needs_ticks =
                has_input || sidechain.is_some() || total - done <= TICK || self.needs_ticks();
            let mut count =
                (total - done).min(if needs_ticks { TICK } else { LONGEST_STRETCH } - offset);
            if let Stage::Jumped { due, .. } = self.stage {
                count = count.min((due - self.frame) as usize);
            }
            if let Some(plan) = self.looping {
                count = count.min(plan.advance(self.frame, &mut self.voices, &mut self.context));
            }
            let mut audio = [&mut left[done..done + count], &mut right[done..done + count]];
            let feeds = Feeds {
                input: has_input.then(|| audio.each_ref().map(|side| &**side)),
                sidechain: sidechain.map(|sides| sides.map(|side| &side[done..done + count])),
            };
            self.context.follower.push(feeds, self.voices.global.modulation.live()[0]);
            if has_input {
                self.context.input.push(self.frame, audio[0], audio[1]);
            } else {
                self.context.input.push_silence(self.frame, count);
            }
            self.voices.render(&self.context, self.frame, &mut audio);
            insert(self.frame, &mut audio);
            self.output.process(audio, self.frame, &self.context.knobs);
            (self.frame, done) = (self.frame + count as i64, done + count);
        }
    }

    /// Whether [`tick`](Self::tick) or the reverb has anything to do. If not, the voices can run
    /// through many ticks by themselves.
    fn needs_ticks(&self) -> bool {
        !self.context.knobs.moving().is_empty()
            || self.context.input.is_used()
            || self.context.follower.is_used()
            || self.context.values()[Global::EchoMix] > 0.0
            || self.context.matrix.reaches_beyond_layers
            || self.sends_controllers()
            || self.context.values()[Global::SpaceMix] > 0.0
            || !self.output.is_off()
            || self.is_stage && self.depends_on_stretches()
    }

    fn sends_controllers(&self) -> bool {
        (0..MODULATORS).any(|index| self.context.values()[Modulator::Cc.of(index)] > 0.0)
    }

    /// Moves the controls that belong to no voice. `offset` is the tick's place in the block.
    fn tick(&mut self, offset: usize) {
        self.context.knobs.retire(self.frame);
        self.context.input.measure();
        let velocity = self.context.follower.measure(self.voices.global.modulation.live()[0]);
        if let Some(velocity) = velocity.filter(|_| self.context.patch().mode() == Mode::Keys) {
            let note = NoteRef { id: Some(FOLLOWER_NOTE), channel: Some(0), key: None };
            self.notes().play(Event::NoteOff(note));
            let key = Some(self.context.values()[Global::FollowerKey] as u8);
            (velocity > 0.0)
                .then(|| self.notes().play(Event::NoteOn(NoteRef { key, ..note }, velocity)));
        }
        // Each voice works out the routes to its own layers.
        if self.context.matrix.reaches_beyond_layers || !self.context.knobs.moving().is_empty() {
            self.voices.global.tick(&self.context, self.frame);
        }
        self.cc_output.send(&mut self.voices.global.modulation, &self.context, self.frame, offset);
    }
}

type Insert<'a> = dyn FnMut(i64, &mut [&mut [f32]; 2]) + 'a;
