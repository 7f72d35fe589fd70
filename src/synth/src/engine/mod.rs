//! The engine: voices summed, then the reverb, the volume and the guard.

mod drone;
mod keyboard;
mod looping;
mod offline;
mod outlet;
mod readout;

use std::ops::{Range, RangeInclusive};

pub use looping::Rounded;
pub use outlet::ControllerOut;
pub use readout::Readout;

use self::keyboard::Keyboard;
use self::outlet::Outlet;
use crate::controllers::Controllers;
use crate::dsp::memo::Memo;
use crate::dsp::reverb::Reverb;
use crate::dsp::{Stereo, TICK, db_to_gain, guard};
use crate::kit::Kit;
use crate::knobs::Knobs;
use crate::modulation::Modulation;
use crate::modulation::wiring::Wiring;
use crate::params::table::{Global, MAX_VOICES, Mode, Route, Source};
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

/// What an engine is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// Frames each second.
    pub sample_rate: f32,
    /// Which pair of a multichannel file this is: pair 1 renders channels 3 and 4.
    pub pair: u32,
    /// The most notes to reserve memory for. A drone that will stay one needs none.
    pub voices: usize,
}

impl Setup {
    /// Stereo, with room for every voice.
    pub fn new(sample_rate: f32) -> Self {
        Self { sample_rate, pair: 0, voices: MAX_VOICES }
    }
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
    /// A voice without a sound. It keeps the clocks between notes, and each new voice copies them.
    master: Box<(Player, Modulation)>,
    keyboard: Keyboard,
    reverb: Box<Reverb>,
    outlet: Outlet,
    /// The next frame to render.
    frame: i64,
    /// Whether anything has been played since the last reset.
    begun: bool,
    /// The length of the loop that is being closed.
    lap_frames: Option<i64>,

    volume: Memo<f32, f32>,
}

impl Engine {
    /// Reserves all the memory that the engine will ever use.
    pub fn new(setup: Setup, patch: &Patch) -> Result<Self, Error> {
        let Setup { sample_rate, pair, voices } = setup;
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
        if pair == 0 && patch.mode() == Mode::Keys {
            let layers = voices
                .iter_mut()
                .take(patch.values[Global::Voices] as usize)
                .flat_map(|voice| voice.layers.iter_mut().zip(patch.sources()));
            layers
                .filter(|(_, source)| *source == Source::Orbit)
                .for_each(|(layer, _)| layer.claim_tables());
        }
        Ok(Self {
            scene,
            workshop: Workshop::new(),
            voices,
            master: Box::new((Player::drone(), Modulation::default())),
            keyboard: Keyboard::new(),
            reverb: Box::new(Reverb::new(sample_rate)),
            outlet: Outlet::new(),
            frame: 0,
            begun: false,
            lap_frames: None,
            volume: Memo::default(),
        })
    }

    /// Makes the engine as new, with its present patch and tempo.
    pub fn reset(&mut self) {
        let scene = &mut *self.scene;
        scene.knobs.retire(i64::MAX);
        scene.timeline = Timeline::new(scene.kit.sample_rate, scene.timeline.bpm);
        (scene.controllers, scene.last_event) = (Controllers::default(), i64::MIN);
        scene.input.reset();
        self.voices.iter_mut().for_each(|voice| voice.sounding = false);
        self.master.0 = Player::drone();
        self.keyboard.reset();
        self.reverb.reset();
        self.outlet.reset();
        (self.frame, self.begun, self.lap_frames) = (0, false, None);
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
            scene.wiring = Wiring::of(&scene.knobs.patch.values, scene.wiring.version + 1);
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
            self.locate();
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

    /// Fixes what was set so far as the starting state.
    fn begin(&mut self) {
        if !std::mem::replace(&mut self.begun, true) {
            self.prime_master();
            self.start_drone(false);
        }
    }

    fn prime_master(&mut self) {
        let (player, modulation) = &mut *self.master;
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
                    &self.master.1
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
        let (player, modulation) = &mut *self.master;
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
        (voice, voice.map_or(&self.master.1, |voice| &voice.modulation))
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
            guard::deliver(&mix[frames.clone()], gain, output);
        }
    }
}
