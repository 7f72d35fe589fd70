//! The engine: voices summed, then the reverb, the volume and the guard.

mod drone;
mod keyboard;
mod looping;
mod offline;
mod outlet;
mod readout;
mod rounding;
mod setup;

use std::ops::{Range, RangeInclusive};

pub use outlet::ControllerOut;
pub use readout::Readout;
pub use rounding::Rounded;
pub use setup::Setup;

use self::keyboard::Keyboard;
use self::outlet::Outlet;
use crate::controllers::Controllers;
use crate::dsp::memo::Memo;
use crate::dsp::reverb::Reverb;
use crate::dsp::{Stereo, TICK, db_to_gain, guard};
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
    /// Whether anything has been played since the last reset.
    begun: bool,
    /// The length of the loop that is being closed.
    lap_frames: Option<i64>,
    /// Whether the song has jumped and the voices have yet to follow.
    jumped: bool,
    limits: bool,

    volume: Memo<f32, f32>,
}

impl Engine {
    /// Reserves all the memory that the engine will ever use.
    pub fn new(setup: Setup, patch: &Patch) -> Result<Self, Error> {
        let Setup { sample_rate, pair, voices, limits } = setup;
        if !SAMPLE_RATES.contains(&sample_rate) {
            let (low, high) = SAMPLE_RATES.into_inner();
            return Err(Error::Other(format!(
                "the sample rate must lie from {low} to {high} Hz, not at {sample_rate}"
            )));
        }
        let scene = Box::new(Scene {
            kit: Kit::new(sample_rate, pair),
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
        if pair == 0 && voices.len() > 2 * MAX_VOICES {
            // An engine with every voice is played live, and should not meet new pages in a chord.
            voices[..MAX_VOICES]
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
            begun: false,
            lap_frames: None,
            jumped: false,
            limits,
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
        (self.frame, self.begun, self.jumped) = (0, false, false);
        self.lap_frames = None;
    }

    /// Glides to a value from the next frame on, or jumps if nothing has been played yet.
    pub fn set(&mut self, id: ParamId, value: f32) {
        let (scene, domain) = (&mut *self.scene, id.param().domain());
        if value.is_nan() || domain.clamp(value) == scene.knobs.patch.values[id] {
            return;
        }
        if self.begun {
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
                if self.begun {
                    scene.knobs.snap(self.frame);
                }
            }
        }
        if self.begun && id == Global::Mode.of(0) {
            self.change_mode();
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
        let was_playing = self.scene.timeline.playing;
        let jumped = self.scene.timeline.follow(transport, self.frame, !self.begun);
        if self.begun && jumped {
            self.jumped = true;
            self.scene.knobs.snap(self.frame);
        } else if self.begun && was_playing && !transport.playing {
            self.stop();
        }
    }

    /// Overwrites both slices with the next frames. The input is silent.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, false);
    }

    /// Like [`render`](Self::render), with the slices holding the input.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, true);
    }

    /// Whether a voice or the reverb still sounds. A drone always does.
    pub fn is_sounding(&self) -> bool {
        self.wants_drone()
            || self.reverb.is_sounding()
            || self.voices.iter().any(|voice| voice.sounding)
    }

    /// The controller changes made during the last `render`, `process` or `trace`.
    pub fn controllers(&self) -> &[ControllerOut] {
        self.outlet.messages()
    }

    fn values(&self) -> &Values {
        &self.scene.knobs.patch.values
    }

    /// Starts, or follows a jump. That waits until now so as to take in all that was set on this frame.
    fn begin(&mut self) {
        if !std::mem::replace(&mut self.begun, true) {
            self.prime_master();
            self.start_drone(false);
        } else if std::mem::take(&mut self.jumped) {
            self.locate();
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

    fn run(&mut self, left: &mut [f32], right: &mut [f32], has_input: bool) {
        self.outlet.clear();
        let (total, mut done) = (left.len().min(right.len()), 0);
        while done < total {
            self.begin();
            let offset = self.frame.rem_euclid(TICK as i64) as usize;
            if offset == 0 {
                self.tick(done);
                let modulation = if self.scene.wiring.reaches_beyond_layers {
                    self.newest().1
                } else {
                    &self.master.modulation
                };
                let live = modulation.live()[0];
                self.reverb.tune(
                    live[Global::SpaceMix],
                    live[Global::SpaceDecay],
                    live[Global::SpaceDamp],
                );
            }
            let count = (total - done).min(TICK - offset).min(self.turn_lap());
            let outputs = [&mut left[done..done + count], &mut right[done..done + count]];
            if has_input {
                self.scene.input.push(self.frame, outputs[0], outputs[1]);
            } else {
                self.scene.input.push_silence(self.frame, count);
            }
            self.mix(offset..offset + count, outputs);
            (self.frame, done) = (self.frame + count as i64, done + count);
        }
    }

    /// Moves the controls that belong to no voice. `offset` is the tick's place in the block.
    fn tick(&mut self, offset: usize) {
        self.scene.knobs.retire(self.frame);
        self.scene.input.measure();
        let Master { player, modulation } = &mut *self.master;
        // Routes to the layers alone are the voices' business.
        if self.scene.wiring.reaches_beyond_layers || !self.scene.knobs.moving().is_empty() {
            player.feel(&self.scene);
            let signals = player.signals(modulation.live()[0], self.frame, 0);
            modulation.update(&self.scene, self.frame, self.frame, &signals);
        }
        self.outlet.send(modulation, &self.scene, self.frame, offset);
    }

    /// The voice that started last, or the master if none sounds.
    fn newest(&self) -> (Option<&Voice>, &Modulation) {
        let voice =
            self.voices.iter().filter(|voice| voice.sounding).max_by_key(|voice| voice.born);
        (voice, voice.map_or(&self.master.modulation, |voice| &voice.modulation))
    }

    fn mix(&mut self, frames: Range<usize>, outputs: [&mut [f32]; 2]) {
        let mut mix: Stereo = [[0.0; TICK]; 2];
        for voice in self.voices.iter_mut().filter(|voice| voice.sounding) {
            voice.render(self.frame, &mut mix, frames.clone(), &self.scene, &mut self.workshop);
        }
        self.reverb.process(&mut mix, frames.clone());

        let (knobs, volume) = (&self.scene.knobs, Global::Volume.of(0));
        let mut gain = |frame: i64| *self.volume.get(knobs.at(volume, frame), db_to_gain);
        if knobs.is_moving(volume) {
            for (frame, offset) in (self.frame..).zip(frames.clone()) {
                let gain = gain(frame);
                mix.iter_mut().for_each(|side| side[offset] *= gain);
            }
        }
        let gain = if knobs.is_moving(volume) { 1.0 } else { gain(self.frame) };
        for (output, mix) in outputs.into_iter().zip(&mix) {
            guard::deliver(&mix[frames.clone()], gain, self.limits, output);
        }
    }
}
