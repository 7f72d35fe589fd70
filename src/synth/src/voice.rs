//! One voice: three layers under an envelope.
//!
//! A voice counts its ticks from its own origin. A note therefore starts on its exact frame and
//! sounds the same wherever it falls, and a drone, whose origin is the song's, sounds the same
//! wherever playback began.

use std::ops::Range;

use crate::context::VoiceContext;
use crate::dsp::spline::{LEADS, Spline};
use crate::dsp::{Block, Stereo, TICK, db_to_gain, lerp, smoothstep, vectorized};
use crate::layer::{Layer, VoiceControls};
use crate::modulation::{Changes, Modulation};
use crate::note_state::NoteState;
use crate::params::table::{Envelope, Global};
use crate::params::{LAYERS, Section};
use crate::source::generator::VoiceStart;
use crate::source::slot::{SourceMemory, SourceSlot};

/// After so many ticks in which nothing moved, every dip is over and every spline has arrived, and
/// the controls need not be worked out.
const STILL_TICKS: u8 = 12;

/// A fade over a stretch of the engine's frames.
pub type Fade = Range<i64>;

pub struct Voice {
    pub sounding: bool,
    pub state: NoteState,
    /// Whether only the pedal holds the note.
    pub pedaled: bool,
    pub modulation: Modulation,
    /// On the heap, since hosts have engines built on threads with small stacks.
    pub layers: Vec<Layer>,
    pub fade_in: Option<Fade>,
    pub fade_out: Option<Fade>,
    /// The frame on which it was started. Before that, in a warm-up, its controls stand still.
    pub start_frame: i64,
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
    pub fn new(sample_rate: f32, mut source: impl FnMut() -> SourceSlot) -> Self {
        Self {
            sounding: false,
            state: NoteState::drone(),
            pedaled: false,
            modulation: Modulation::default(),
            layers: (0..LAYERS).map(|index| Layer::new(index, sample_rate, source())).collect(),
            fade_in: None,
            fade_out: None,
            start_frame: 0,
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
    pub fn start(
        &mut self,
        state: NoteState,
        modulation: &Modulation,
        voice_start: VoiceStart,
        frame: i64,
    ) {
        self.modulation.clone_from(modulation);
        self.layers.iter_mut().for_each(|layer| layer.start(voice_start));
        self.is_note = voice_start.note_seed.is_some();
        self.origin = if self.is_note { frame } else { frame - voice_start.song_frame };
        (self.state, self.start_frame, self.sounding) = (state, frame, true);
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
    pub fn start_fade_out(&mut self, fade: Fade) {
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
        self.state
            .envelopes
            .iter_mut()
            .zip(sustains)
            .for_each(|(envelope, sustain)| envelope.release(sustain));
        (self.state.released, self.pedaled) = (true, false);
    }

    /// Renders and discards the ticks before its start, so that its filters are full from the start.
    pub fn warm_up(&mut self, frames: i64, context: &VoiceContext, memory: &mut SourceMemory) {
        let first = self.start_frame - frames - self.offset(self.start_frame - frames) as i64;
        let [mut left, mut right] = [[0.0; TICK]; 2];
        for frame in (first..self.start_frame).step_by(TICK) {
            let count = TICK.min((self.start_frame - frame) as usize);
            self.render(frame, &mut [&mut left[..count], &mut right[..count]], context, memory);
        }
    }

    /// Adds to the mix, which begins at the engine's frame `first`.
    pub fn render(
        &mut self,
        first: i64,
        [left, right]: &mut [&mut [f32]; 2],
        context: &VoiceContext,
        memory: &mut SourceMemory,
    ) {
        let mut done = 0;
        while done < left.len() {
            let frame = first + done as i64;
            let offset = self.offset(frame);
            if offset == 0 {
                self.tick(frame, context);
            }
            if !self.sounding {
                return;
            }
            let end = left.len().min(done + TICK - offset);
            let mix = [&mut left[done..end], &mut right[done..end]];
            self.add(frame - offset as i64, offset..offset + end - done, mix, context, memory);
            done = end;
        }
    }

    fn tick(&mut self, frame: i64, context: &VoiceContext) {
        if self.begun && self.is_over(frame) {
            self.sounding = false;
            return;
        }
        if self.begun {
            self.still_ticks =
                if self.may_move(frame, context) { 0 } else { self.still_ticks.saturating_add(1) };
            if self.still_ticks <= STILL_TICKS {
                let controls_moved = self.state.smooth_controls(context);
                if controls_moved {
                    self.still_ticks = 0;
                }
                self.control(frame, LEADS[2], controls_moved, context);
            }
        } else {
            self.state.smooth_controls(context);
            (self.begun, self.still_ticks) = (true, 0);
            // The first call lets routes from this voice reach the envelopes and other routes.
            self.state.tune_envelopes(self.modulation.live()[0], context.config.sample_rate);
            self.modulate(frame, LEADS[0], context);
            LEADS.into_iter().for_each(|lead| self.control(frame, lead, true, context));
        }
        self.layers.iter_mut().for_each(Layer::begin_tick);
    }

    /// Whether any control might be moving.
    fn may_move(&self, frame: i64, context: &VoiceContext) -> bool {
        !context.matrix.is_empty
            || context.input.is_used()
            || !context.knobs.moving().is_empty()
            || frame <= context.last_event + TICK as i64
            || self.state.pitch.slides_at(frame)
            || self.layers.iter().any(Layer::is_settling)
    }

    fn is_over(&self, frame: i64) -> bool {
        let envelope = &self.state.envelopes[0];
        let decayed = self.layers.iter().any(Layer::has_decayed)
            && self.layers.iter().all(|layer| layer.class().is_none());
        let faded = self.fade_out.as_ref().is_some_and(|fade| frame >= fade.end);
        envelope.is_over()
            || (envelope.is_sustaining() && self.sustain.is_zero())
            || decayed
            || faded
    }

    fn modulate(&mut self, frame: i64, lead: i64, context: &VoiceContext) -> Changes {
        let signals = match context.matrix.is_empty {
            true => Default::default(),
            false => self.state.signals(self.modulation.live()[0], frame, lead),
        };
        self.modulation.update(context, frame, (frame + lead).max(self.start_frame), &signals)
    }

    /// Works out the control point that lies `lead` frames after `frame`.
    #[inline(never)]
    fn control(&mut self, frame: i64, lead: i64, controls_moved: bool, context: &VoiceContext) {
        let changes = self.modulate(frame, lead, context);
        let (live, note_controls) = (self.modulation.live(), self.state.note_controls());
        let semitones = self.state.pitch.at(frame + lead) + note_controls.semitones;
        let shared = controls_moved
            | changes.shared
            | (std::mem::replace(&mut self.semitones, semitones) != semitones);
        if shared {
            self.state.tune_envelopes(live[0], context.config.sample_rate);
        }
        self.sustain.push(if self.is_note { live[0][Envelope::Sustain.of(0)] } else { 1.0 });

        // The knob of `volume` comes after the reverb, but a route to it belongs to this voice.
        let volume_db = context.knobs.at(Global::Volume.of(0), frame);
        let routed = |db: f32| if db == volume_db { 1.0 } else { db_to_gain(db - volume_db) };
        let softness = lerp(1.0, self.state.velocity, live[0][Global::Velocity]);
        let gains = live.map(|values| routed(values[Global::Volume]) * softness * softness);
        let controls = VoiceControls {
            semitones,
            gains,
            expression_gain: note_controls.gain,
            pan: note_controls.pan,
        };
        for (layer, changed) in self.layers.iter_mut().zip(changes.layers) {
            layer.tune(live, &controls, changed || shared, context);
        }
    }

    /// Adds part of the tick that began at `tick_frame` to the mix.
    fn add(
        &mut self,
        tick_frame: i64,
        part: Range<usize>,
        mut mix: [&mut [f32]; 2],
        context: &VoiceContext,
        memory: &mut SourceMemory,
    ) {
        let tick = (tick_frame - self.origin) / TICK as i64;
        self.move_envelopes(part.clone());
        let fading = self.fade_in.as_ref().is_some_and(|fade| tick_frame < fade.end)
            || self.fade_out.as_ref().is_some_and(|fade| tick_frame + TICK as i64 > fade.start);
        for index in 0..LAYERS {
            if self.layers[index].class().is_none() {
                continue;
            }
            let faded;
            let levels = if fading {
                faded = self.faded(
                    tick_frame,
                    !self.is_note && self.layers[index].crosses_by_power(context),
                );
                &faded
            } else {
                &self.levels
            };
            let gains = self.layers[index].steady_gains().unwrap_or([1.0; 2]);
            let audio = self.layers[index].audio(tick, tick_frame, part.clone(), context, memory);
            if let Some(audio) = audio {
                vectorized!(add_scaled(&mut mix, audio, gains, levels, part.start));
            }
        }
    }

    /// Moves the envelopes through part of the tick, and notes the first one's levels there.
    fn move_envelopes(&mut self, part: Range<usize>) {
        let [first, second] = &mut self.state.envelopes;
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
    #[inline(never)]
    fn faded(&self, tick_frame: i64, by_power: bool) -> Block {
        std::array::from_fn(|frame| {
            let now = tick_frame + frame as i64;
            let fade_in = self.fade_in.as_ref().map(|fade| (now - fade.start, fade));
            let fade_out = self.fade_out.as_ref().map(|fade| (fade.end - now, fade));
            let gain =
                |(frames, fade): (i64, &Fade)| fade_gain(frames, fade.end - fade.start, by_power);
            self.levels[frame] * fade_in.map_or(1.0, gain) * fade_out.map_or(1.0, gain)
        })
    }
}

/// The gain `frames` from the silent end of a fade. Counting from there keeps the smallest shares
/// exact, whose roots are not small.
fn fade_gain(frames: i64, length: i64, by_power: bool) -> f32 {
    /// The root leaves silence at an angle. Rounding that corner keeps a loop's seam smooth.
    const CORNER_FRAMES: i64 = 32;
    let share = smoothstep(frames as f32 / length as f32);
    if !by_power {
        return share;
    }
    let x = (frames as f32 / CORNER_FRAMES.min(length / 8).max(1) as f32).clamp(0.0, 1.0);
    share.sqrt() * (x * x * x * (10.0 + x * (6.0 * x - 15.0)))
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
