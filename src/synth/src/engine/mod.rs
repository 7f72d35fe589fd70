//! The engine: what it is made of, and how it takes up parameters and the transport.

mod drone;
mod keyboard;
mod looping;
mod mixer;
mod offline;
mod outlet;
mod readout;
mod rounding;
mod setup;

use std::ops::RangeInclusive;

pub use outlet::ControllerOut;
pub use readout::{Playhead, Readout};
pub use rounding::Rounded;
pub use setup::Setup;

use self::keyboard::Keyboard;
use self::outlet::Outlet;
use crate::controllers::Controllers;
use crate::dsp::TICK;
use crate::dsp::memo::Memo;
use crate::dsp::reverb::Reverb;
use crate::kit::Kit;
use crate::knobs::Knobs;
use crate::layer::Layer;
use crate::modulation::Modulation;
use crate::modulation::wiring::Wiring;
use crate::params::table::{Global, MAX_VOICES, Route};
use crate::params::{Param, ParamId, Section, Values};
use crate::player::Player;
use crate::scene::Scene;
use crate::source::cycle::Workshop;
use crate::source::input::Input;
use crate::timeline::Timeline;
use crate::voice::Voice;
use crate::{Error, Patch, Transport, Tuning};

/// The sample rates that an engine accepts. It is made and tested for 8 to 384 kHz.
const SAMPLE_RATES: RangeInclusive<f32> = 1000.0..=768_000.0;
/// Voices beyond the notes, for drones that cross over.
const SPARE_VOICES: usize = 3;

/// A voice without a sound. It keeps the clocks between notes, and each new voice copies them.
struct Master {
    player: Player,
    modulation: Modulation,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Nothing has been played since the last reset.
    Fresh,
    Running,
    /// The song has jumped, and the voices have yet to follow.
    Jumped,
}

/// Plays a [`Patch`] in stereo. It starts at song position 0, playing, at 120 beats a minute.
///
/// The output never depends on how it is cut into blocks. Apart from [`new`](Self::new),
/// [`seek`](Self::seek) and [`close_loop`](Self::close_loop), no method allocates, locks or waits.
pub struct Engine {
    scene: Box<Scene>,
    workshop: Workshop,
    /// Twice the notes, so that each can be stolen with a fade.
    voices: Vec<Voice>,
    master: Box<Master>,
    keyboard: Keyboard,
    reverb: Box<Reverb>,
    outlet: Outlet,
    /// The next frame to render.
    frame: i64,
    stage: Stage,
    /// Whether the mode has changed, and any drone of the new one has yet to start.
    entering_mode: bool,
    /// The length of the loop that is being closed.
    lap_frames: Option<i64>,
    limits: bool,
    peak: f32,
    volume: Memo<f32, f32>,
}

impl Engine {
    /// Reserves all the memory that the engine will ever use.
    pub fn new(setup: Setup, patch: &Patch) -> Result<Self, Error> {
        let Setup { sample_rate, voices, limits, .. } = setup;
        if !SAMPLE_RATES.contains(&sample_rate) {
            let (low, high) = SAMPLE_RATES.into_inner();
            return Err(Error::Other(format!(
                "the sample rate must lie from {low} to {high} Hz, not at {sample_rate}"
            )));
        }
        let scene = Box::new(Scene {
            kit: Kit::new(setup),
            knobs: Knobs::new(patch.clone(), sample_rate),
            wiring: Wiring::of(&patch.values, 0),
            timeline: Timeline::new(sample_rate, 120.0),
            controllers: Controllers::default(),
            last_event: i64::MIN,
            input: Input::new(sample_rate, (drone::WARM_UP_S * sample_rate) as usize + 2 * TICK),
        });
        let mut voices: Vec<_> = (0..2 * voices.min(MAX_VOICES) + SPARE_VOICES)
            .map(|_| Voice::new(sample_rate))
            .collect();
        let mut reverb = Box::new(Reverb::new(sample_rate));
        if setup.live {
            // Notes take the first free voice, so the upper half is only for those that fade.
            let first_used = voices.len().div_ceil(2);
            voices[..first_used]
                .iter_mut()
                .flat_map(|voice| &mut voice.layers)
                .for_each(Layer::claim_tables);
            reverb.touch();
        }
        Ok(Self {
            scene,
            workshop: Workshop::new(),
            voices,
            master: Box::new(Master { player: Player::drone(), modulation: Modulation::default() }),
            keyboard: Keyboard::new(),
            reverb,
            outlet: Outlet::new(),
            frame: 0,
            stage: Stage::Fresh,
            entering_mode: false,
            lap_frames: None,

            limits,
            peak: 0.0,
            volume: Memo::default(),
        })
    }

    /// Makes the engine as new, with its present patch and tempo.
    pub fn reset(&mut self) {
        let scene = &mut *self.scene;
        scene.knobs.reset();
        scene.timeline = Timeline::new(scene.kit.sample_rate, scene.timeline.bpm);
        (scene.controllers, scene.last_event) = (Controllers::default(), i64::MIN);
        scene.input.reset();
        self.voices.iter_mut().for_each(|voice| voice.sounding = false);
        self.master.player = Player::drone();
        self.keyboard.reset();
        self.reverb.reset();
        self.outlet.reset();
        (self.frame, self.stage, self.lap_frames) = (0, Stage::Fresh, None);
        (self.entering_mode, self.peak) = (false, 0.0);
    }

    /// Glides to a value from the next frame on, or jumps if nothing has been played yet.
    pub fn set(&mut self, id: ParamId, value: f32) {
        let begun = self.stage != Stage::Fresh;
        let (scene, domain) = (&mut *self.scene, id.param().domain());
        if value.is_nan() || domain.clamp(value) == scene.knobs.patch.values[id] {
            return;
        }
        if begun {
            scene.knobs.glide(id, domain.clamp(value), self.frame);
        } else {
            scene.knobs.patch.set(id, value);
        }
        if Route::locate(id).is_some() && !domain.is_continuous() {
            let wiring = Wiring::of(&scene.knobs.patch.values, scene.wiring.version + 1);
            if !wiring.wires().eq(scene.wiring.wires()) {
                // This may be a new preset, and one's depths on the other's routes could be a blast.
                // So nothing glides, and the layers dip.
                scene.wiring = wiring;
                if begun {
                    scene.knobs.snap(self.frame);
                }
            }
        }
        if begun && id == Global::Mode.of(0) {
            self.leave_mode();
        }
    }

    /// [`set`](Self::set) for every parameter, and the tuning.
    pub fn set_patch(&mut self, patch: &Patch) {
        Param::all().iter().for_each(|param| self.set(param.id(), patch.get(param.id())));
        self.set_tuning(&patch.tuning);
    }

    /// Retunes the notes that start from now on.
    pub fn set_tuning(&mut self, tuning: &Tuning) {
        self.scene.knobs.patch.tuning = *tuning;
    }

    /// Follows a song. A host calls this before each block, and a renderer at each change of tempo.
    pub fn set_transport(&mut self, transport: Transport) {
        let (begun, was_playing) = (self.stage != Stage::Fresh, self.scene.timeline.playing);
        let jumped = self.scene.timeline.follow(transport, self.frame, !begun);
        if begun && jumped {
            self.stage = Stage::Jumped;
            self.scene.knobs.snap(self.frame);
        } else if begun && was_playing && !transport.playing {
            self.stop();
        }
    }

    /// Whether a voice or the reverb still sounds. A drone always does.
    pub fn is_sounding(&self) -> bool {
        self.wants_drone()
            || self.reverb.is_sounding()
            || self.voices.iter().any(|voice| voice.sounding)
    }

    /// The largest magnitude since the last reset, before the last stage bent what passed full scale.
    pub fn peak(&self) -> f32 {
        self.peak
    }

    /// The controller changes made during the last `render`, `process` or `trace`.
    pub fn controllers(&self) -> &[ControllerOut] {
        self.outlet.messages()
    }

    fn values(&self) -> &Values {
        &self.scene.knobs.patch.values
    }

    /// Starts, or follows a jump or a new mode. That waits until now so as to take in all that was set
    /// on this frame.
    fn begin(&mut self) {
        match std::mem::replace(&mut self.stage, Stage::Running) {
            Stage::Fresh => {
                self.prime_master();
                self.start_drone(false);
            }
            Stage::Jumped => self.locate(),
            Stage::Running => {}
        }
        if std::mem::take(&mut self.entering_mode) {
            self.enter_mode();
        }
    }

    fn prime_master(&mut self) {
        let Master { player, modulation } = &mut *self.master;
        player.feel(&self.scene);
        modulation.prime(
            &self.scene,
            self.frame,
            &player.signals(&self.scene.knobs.patch.values, self.frame, 0),
        );
    }

    /// The voice that started last, or the master if none sounds.
    fn newest(&self) -> (Option<&Voice>, &Modulation) {
        let voice =
            self.voices.iter().filter(|voice| voice.sounding).max_by_key(|voice| voice.born);
        (voice, voice.map_or(&self.master.modulation, |voice| &voice.modulation))
    }
}
