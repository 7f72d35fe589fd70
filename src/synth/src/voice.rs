//! One voice: three layers under an envelope.
//!
//! A voice counts its ticks from its own origin. A note therefore starts on its exact frame and
//! sounds the same wherever it falls, and a drone, whose origin is the song's, sounds the same
//! wherever playback began.

use std::ops::Range;

use crate::dsp::spline::{LEADS, Spline};
use crate::dsp::{Block, Stereo, TICK, db_to_gain, lerp, smoothstep, vectorized};
use crate::layer::{Birth, Layer, Play};
use crate::modulation::{Changes, Modulation};
use crate::params::table::{Envelope, Global, Source};
use crate::params::{LAYERS, Section};
use crate::player::Player;
use crate::scene::Scene;
use crate::source::cycle::Workshop;

/// After so many ticks in which nothing moved, every dip is over and every spline has arrived, and
/// the controls need not be worked out.
const STILL_TICKS: u8 = 12;

/// A fade over a stretch of the engine's frames.
pub type Fade = Range<i64>;

pub struct Voice {
    pub sounding: bool,
    pub player: Player,
    /// Whether only the pedal holds the note.
    pub pedaled: bool,
    pub modulation: Modulation,
    pub layers: [Layer; LAYERS],
    pub fade_in: Option<Fade>,
    pub fade_out: Option<Fade>,
    /// The frame on which it was started. Before that, in a warm-up, its controls stand still.
    pub born: i64,
    origin: i64,
    is_note: bool,
    /// Whether it has had its first tick.
    begun: bool,
    still_ticks: u8,
    semitones: f32,
    sustain: Spline,
    /// The first envelope over this tick, and its level if that is the same throughout.
    levels: Block,
    held_at: Option<f32>,
}

impl Voice {
    pub fn new(sample_rate: f32) -> Self {
        Self {
            sounding: false,
            player: Player::drone(),
            pedaled: false,
            modulation: Modulation::default(),
            layers: std::array::from_fn(|index| Layer::new(index, sample_rate)),
            fade_in: None,
            fade_out: None,
            born: 0,
            origin: 0,
            is_note: false,
            begun: false,
            still_ticks: 0,
            semitones: 0.0,
            sustain: Spline::default(),
            levels: [0.0; TICK],
            held_at: None,
        }
    }

    /// The voice carries on from the clocks of `modulation`.
    pub fn start(&mut self, player: Player, modulation: &Modulation, birth: Birth, frame: i64) {
        self.modulation.clone_from(modulation);
        self.layers.iter_mut().for_each(|layer| layer.start(birth));
        self.is_note = birth.note_seed.is_some();
        self.origin = if self.is_note { frame } else { frame - birth.song_frame };
        (self.player, self.born, self.sounding) = (player, frame, true);
        (self.fade_in, self.fade_out, self.sustain, self.begun, self.pedaled) = Default::default();
    }

    pub fn is_note(&self) -> bool {
        self.is_note
    }

    /// Whether it sounds and is not on its way out.
    pub fn is_alive(&self) -> bool {
        self.sounding && self.fade_out.is_none()
    }

    /// Takes it away over `fade`, or at once if it has not been heard yet.
    pub fn dismiss(&mut self, fade: Fade) {
        self.sounding = self.begun;
        self.fade_out = Some(fade);
    }

    /// How far `frame` lies into one of this voice's ticks.
    pub fn offset(&self, frame: i64) -> usize {
        (frame - self.origin).rem_euclid(TICK as i64) as usize
    }

    pub fn release(&mut self, frame: i64) {
        let heard = if self.begun { self.sustain.at(self.offset(frame)) } else { 0.0 };
        let sustains = [heard, self.modulation.live()[0][Envelope::Sustain.of(1)]];
        self.player
            .envelopes
            .iter_mut()
            .zip(sustains)
            .for_each(|(envelope, sustain)| envelope.release(sustain));
        (self.player.released, self.pedaled) = (true, false);
    }

    /// Plays the ticks before its birth to nobody, so that its filters are full from the start.
    pub fn warm_up(&mut self, frames: i64, scene: &Scene, workshop: &mut Workshop) {
        let first = self.born - frames - self.offset(self.born - frames) as i64;
        let [mut left, mut right] = [[0.0; TICK]; 2];
        for frame in (first..self.born).step_by(TICK) {
            let count = TICK.min((self.born - frame) as usize);
            self.render(frame, &mut [&mut left[..count], &mut right[..count]], scene, workshop);
        }
    }

    /// Adds to the mix, which begins at the engine's frame `first`.
    pub fn render(
        &mut self,
        first: i64,
        [left, right]: &mut [&mut [f32]; 2],
        scene: &Scene,
        workshop: &mut Workshop,
    ) {
        let mut done = 0;
        while done < left.len() {
            let frame = first + done as i64;
            let offset = self.offset(frame);
            if offset == 0 {
                self.tick(frame, scene, workshop);
            }
            if !self.sounding {
                return;
            }
            let end = left.len().min(done + TICK - offset);
            let mix = [&mut left[done..end], &mut right[done..end]];
            self.add(frame - offset as i64, offset..offset + end - done, mix, scene);
            done = end;
        }
    }

    fn tick(&mut self, frame: i64, scene: &Scene, workshop: &mut Workshop) {
        if self.begun && self.is_over(frame) {
            self.sounding = false;
            return;
        }
        if self.begun {
            self.still_ticks =
                if self.is_stirred(frame, scene) { 0 } else { self.still_ticks.saturating_add(1) };
            if self.still_ticks <= STILL_TICKS {
                let felt = self.player.feel(scene);
                if felt {
                    self.still_ticks = 0;
                }
                self.control(frame, LEADS[2], felt, scene);
            }
        } else {
            self.player.feel(scene);
            (self.begun, self.still_ticks) = (true, 0);
            // The first call lets routes from this voice reach the envelopes and other routes.
            self.player.tune_envelopes(self.modulation.live()[0], scene.kit.sample_rate);
            self.modulate(frame, LEADS[0], scene);
            LEADS.into_iter().for_each(|lead| self.control(frame, lead, true, scene));
        }
        let tick = (frame - self.origin) / TICK as i64;
        self.layers.iter_mut().for_each(|layer| layer.begin(tick, &scene.kit, workshop));
    }

    /// Whether any control might be moving.
    fn is_stirred(&self, frame: i64, scene: &Scene) -> bool {
        !scene.wiring.is_empty
            || scene.input.is_used()
            || !scene.knobs.moving().is_empty()
            || frame <= scene.last_event + TICK as i64
            || self.player.pitch.slides_at(frame)
    }

    fn is_over(&self, frame: i64) -> bool {
        let envelope = &self.player.envelopes[0];
        let decayed = self.layers.iter().any(Layer::has_decayed)
            && self.layers.iter().all(|layer| layer.source() == Source::Off);
        let faded = self.fade_out.as_ref().is_some_and(|fade| frame >= fade.end);
        envelope.is_over()
            || (envelope.is_sustaining() && self.sustain.is_zero())
            || decayed
            || faded
    }

    fn modulate(&mut self, frame: i64, lead: i64, scene: &Scene) -> Changes {
        let signals = match scene.wiring.is_empty {
            true => Default::default(),
            false => self.player.signals(self.modulation.live()[0], frame, lead),
        };
        self.modulation.update(scene, frame, (frame + lead).max(self.born), &signals)
    }

    /// Works out the control point that lies `lead` frames after `frame`.
    fn control(&mut self, frame: i64, lead: i64, touched: bool, scene: &Scene) {
        let changes = self.modulate(frame, lead, scene);
        let (live, touch) = (self.modulation.live(), self.player.touch());
        let semitones = self.player.pitch.at(frame + lead) + touch.semitones;
        let shared = touched
            | changes.shared
            | (std::mem::replace(&mut self.semitones, semitones) != semitones);
        if shared {
            self.player.tune_envelopes(live[0], scene.kit.sample_rate);
        }
        self.sustain.push(if self.is_note { live[0][Envelope::Sustain.of(0)] } else { 1.0 });

        // The knob of `volume` comes after the reverb, but a route to it belongs to this voice.
        let volume_db = scene.knobs.at(Global::Volume.of(0), frame);
        let routed = |db: f32| if db == volume_db { 1.0 } else { db_to_gain(db - volume_db) };
        let softness = lerp(1.0, self.player.velocity, live[0][Global::Velocity]);
        let gains = live.map(|values| routed(values[Global::Volume]) * softness * softness);
        let play = Play { semitones, gains, touch_gain: touch.gain, pan: touch.pan };
        for (layer, changed) in self.layers.iter_mut().zip(changes.layers) {
            layer.tune(live, &play, changed || shared, scene);
        }
    }

    /// Adds part of the tick that began at `tick_frame` to the mix.
    fn add(
        &mut self,
        tick_frame: i64,
        part: Range<usize>,
        mut mix: [&mut [f32]; 2],
        scene: &Scene,
    ) {
        self.move_envelopes(part.clone());
        let fading = self.fade_in.as_ref().is_some_and(|fade| tick_frame < fade.end)
            || self.fade_out.as_ref().is_some_and(|fade| tick_frame + TICK as i64 > fade.start);
        for index in 0..LAYERS {
            let source = self.layers[index].source();
            let faded;
            let levels = match source {
                Source::Off => continue,
                _ if fading => {
                    // Between two drones, tones and the input are the same signal, but noise is not.
                    faded = self.faded(
                        tick_frame,
                        !self.is_note && !matches!(source, Source::Orbit | Source::Input),
                    );
                    &faded
                }
                _ => &self.levels,
            };
            let gains = self.layers[index].steady_gains().unwrap_or([1.0; 2]);
            let audio =
                self.layers[index].audio(part.clone(), tick_frame, &scene.input, &scene.kit);
            vectorized!(add_scaled(&mut mix, audio, gains, levels, part.start));
        }
    }

    /// Moves the envelopes through part of the tick, and notes the first one's levels there.
    fn move_envelopes(&mut self, part: Range<usize>) {
        let [first, second] = &mut self.player.envelopes;
        second.skip(part.len() as u64, self.modulation.live()[0][Envelope::Sustain.of(1)]);
        let held = self.sustain.steady().filter(|_| first.is_sustaining());
        match (std::mem::replace(&mut self.held_at, held), held) {
            (last, Some(_)) if last == held => {}
            (_, Some(level)) => self.levels.fill(level),
            (_, None) => part.for_each(|frame| {
                first.skip(1, self.sustain.at(frame));
                self.levels[frame] = first.level(self.sustain.at(frame));
            }),
        }
    }

    /// The levels under the fades, whose gains in and out add up to 1, or their powers do.
    fn faded(&self, tick_frame: i64, by_power: bool) -> Block {
        std::array::from_fn(|frame| {
            let done = |fade: &Fade| {
                smoothstep(
                    (tick_frame + frame as i64 - fade.start) as f32
                        / (fade.end - fade.start) as f32,
                )
            };
            let share = self.fade_in.as_ref().map_or(1.0, done)
                * (1.0 - self.fade_out.as_ref().map_or(0.0, done));
            self.levels[frame] * if by_power { share.sqrt() } else { share }
        })
    }
}

#[inline(always)]
fn add_scaled(
    mix: &mut [&mut [f32]; 2],
    audio: &Stereo,
    gains: [f32; 2],
    levels: &Block,
    first: usize,
) {
    for ((mix, audio), gain) in mix.iter_mut().zip(audio).zip(gains) {
        if let Some(mix) = mix.as_mut_array::<TICK>() {
            for frame in 0..TICK {
                mix[frame] += audio[frame] * gain * levels[frame];
            }
        } else {
            for ((mix, sample), level) in mix.iter_mut().zip(&audio[first..]).zip(&levels[first..])
            {
                *mix += sample * gain * level;
            }
        }
    }
}
