//! One layer of one voice: source, drive, filter, cuts, level and pan.

mod overshoot;
pub mod structure;

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;

use sough_noise::hash;

use self::overshoot::OvershootGuard;
use self::structure::{ShapingCache, Structure};
use crate::context::VoiceContext;
use crate::dsp::channel_delay::ChannelDelay;
use crate::dsp::cuts::Cut;
use crate::dsp::decay::Decay;
use crate::dsp::drive::Drive;
use crate::dsp::filter::Filter;
use crate::dsp::limiter::PowerMeter;
use crate::dsp::memo::Memo;
use crate::dsp::spline::{DroopCompensator, Spline};
use crate::dsp::svf::StereoPair;
use crate::dsp::{Stereo, TICK, db_to_gain, over, vectorized};
use crate::params::table::{Layer as Key, MAX_CHANNEL_DELAY_S, Source};
use crate::params::{Fields, Section, Values};
use crate::source::generator::{Class, Controls, Start, VoiceStart};
use crate::source::slot::{Request, SourceMemory, SourceSlot};
use crate::source::streams::Streams;

/// The cuts' block method rounds at about −140 dBFS, in a way that depends on where it began.
/// After more gain than this, two starts might no longer agree within −100 dBFS.
const MOST_GAIN_AFTER_BLOCK_IIR: f32 = 16.0;
/// Ticks for which the splines still move after a change, with the two that `gain` lags.
const SETTLING_TICKS: u8 = 5;

/// What a voice tells its layers whenever it changes.
#[derive(Clone, Copy, Default)]
pub struct VoiceControls {
    /// The key and its bend, from note 60.
    pub semitones: f32,
    pub gains: [f32; 2],
    /// From MIDI volume and note expressions, which are not meant for a track that passes through.
    pub expression_gain: f32,
    pub pan: f32,
}

pub struct Layer {
    index: usize,
    voice_start: VoiceStart,
    structure: Option<Structure>,
    /// Of the source, while it is heard.
    class: Option<Class>,
    settling: u8,
    shaping: ShapingCache,
    level: Memo<f32, f32>,
    pub source: SourceSlot,
    channel_delay: ChannelDelay,
    drive: Drive,
    filter: Filter,
    low_cut: Cut<true>,
    high_cut: Cut<false>,
    guards: [OvershootGuard; 2],
    meter_speed: f32,
    linear_gain: [DroopCompensator; 2],
    gain: [Spline; 2],
    decay: Decay,
    /// Whether the low cut should take the next tick's mean as its resting level.
    starts_with_offset: bool,
    audio: Stereo,
}

impl Layer {
    pub fn new(index: usize, sample_rate: f32, source: SourceSlot) -> Self {
        Self {
            index,
            voice_start: VoiceStart::default(),
            structure: None,
            class: None,
            settling: 0,
            shaping: ShapingCache::default(),
            level: Memo::default(),
            source,
            channel_delay: ChannelDelay::new(MAX_CHANNEL_DELAY_S * sample_rate),
            drive: Drive::new(sample_rate),
            filter: Filter::new(sample_rate),
            low_cut: Cut::default(),
            high_cut: Cut::default(),
            guards: Default::default(),
            meter_speed: PowerMeter::speed(sample_rate),
            linear_gain: Default::default(),
            gain: Default::default(),
            decay: Decay::default(),
            starts_with_offset: false,
            audio: [[0.0; TICK]; 2],
        }
    }

    /// Has the system provide its largest buffers now, and not when a note first needs them.
    pub fn prefault(&mut self, memory: &mut SourceMemory) {
        memory.prefault(&self.source);
        self.filter.clear_combs();
    }

    pub fn start(&mut self, voice_start: VoiceStart) {
        self.voice_start = voice_start;
        (self.structure, self.class, self.gain, self.decay) = Default::default();
    }

    /// The kind of signal that it plays, unless it is off or has decayed.
    pub fn class(&self) -> Option<Class> {
        self.class.filter(|_| !self.decay.is_over())
    }

    /// Whether two voices of a drone play unrelated signals here, and so cross at equal power.
    pub fn crosses_by_power(&self, context: &VoiceContext) -> bool {
        let Some(info) = self.structure.and_then(|it| it.source.info()) else { return false };
        let is_moved = |key: &Key| context.matrix.moves(key.of(self.index));
        let repeats = info.closes_loops
            && self.voice_start.loop_frames.is_some()
            && !info.rates.iter().any(is_moved);
        info.class == Class::Noise && !repeats
    }

    pub fn has_decayed(&self) -> bool {
        self.decay.is_over()
    }

    /// Whether it needs more control points although no setting moves.
    pub fn is_settling(&self) -> bool {
        self.class.is_some() && self.guards.iter().any(OvershootGuard::is_settling)
    }

    /// Takes the next control point. It costs nothing once nothing has `changed` for a few ticks.
    pub fn tune(
        &mut self,
        live: [&Values; 2],
        voice: &VoiceControls,
        changed: bool,
        context: &VoiceContext,
    ) {
        let layer = live[0].section(self.index);
        // Drive keeps the level of the input by following it.
        let follows_input = self.class() == Some(Class::Input) && layer.is_on(Key::Drive);
        let has_new_data = self.source.follow(&context.patch().data[self.index]);
        let changed = changed || follows_input || has_new_data || self.is_settling();
        self.settling = if changed { SETTLING_TICKS } else { self.settling.saturating_sub(1) };
        if self.settling == 0 {
            return;
        }
        let wanted = Structure::of(live[0], self.index, context);
        if self.structure != Some(wanted) {
            self.settling = SETTLING_TICKS;
            if self.gain.iter().all(Spline::is_zero) {
                self.restart(wanted, layer, context);
            }
        }
        let Some(structure) = self.structure else { return };
        let has_solo = Key::Solo.each().any(|id| live[0][id] > 0.0);
        let is_heard = !layer.is_on(Key::Mute) && layer.is_on(Key::Solo) == has_solo;
        for (side, values) in live.into_iter().enumerate() {
            let gain = self.tune_side(side, &structure, values.section(self.index), voice, context);
            self.gain[side].push(if structure == wanted && is_heard { gain } else { 0.0 });
        }
        if self.voice_start.note_seed.is_some() {
            self.decay.tune(layer[Key::Decay], context.config.sample_rate);
        }
    }

    fn restart(&mut self, structure: Structure, layer: Fields<Key>, context: &VoiceContext) {
        let voice_seed = hash::mix(structure.seed, self.voice_start.note_seed.unwrap_or(0));
        let start = Start {
            layer,
            index: self.index,
            voice: self.voice_start,
            layer_seed: structure.seed,
            voice_seed,
            is_switch: self.structure.is_some_and(|last| structure.replaces(&last)),
            streams: &context.config.channels.map(|channel| Streams::new(voice_seed, channel)),
            band: context.config.band(structure.wideband),
        };
        self.source.restart(structure.source, &start, &context.patch().data[self.index]);
        let info = structure.source.info();
        (self.structure, self.class) = (Some(structure), info.map(|info| info.class));
        self.starts_with_offset = info.is_some_and(|info| info.has_offset);
        if structure.source == Source::Off {
            return;
        }
        if structure.delays_channels {
            self.channel_delay.restart();
        }
        self.drive.restart();
        self.filter.restart(structure.filter);
        self.low_cut.restart();
        self.high_cut.restart();
        (self.shaping, self.guards, self.linear_gain) = Default::default();
    }

    /// Tunes every unit of one side, and returns that side's gain.
    fn tune_side(
        &mut self,
        side: usize,
        structure: &Structure,
        layer: Fields<Key>,
        voice: &VoiceControls,
        context: &VoiceContext,
    ) -> f32 {
        let Some(info) = structure.source.info() else { return 0.0 };
        let (config, is_input) = (&context.config, info.class == Class::Input);
        let shaping =
            self.shaping.get(layer, structure.filter, voice.semitones, config.sample_rate);
        let correlation = if structure.correlates { layer[Key::Correlation] } else { 0.0 };
        let controls = Controls {
            layer,
            semitones: voice.semitones,
            streams: self.source.streams(side, layer[Key::Width], correlation),
            band: config.band(structure.wideband),
            shaping: &shaping,
            input_rms: context.input.rms(),
        };
        let levels = self.source.tune(side, &controls);
        let direction = if side == 0 { -1.0 } else { 1.0 };
        let delay_frames = layer[Key::ChannelDelay] * direction * config.sample_rate;
        self.channel_delay.tune(side, delay_frames.max(0.0));
        self.drive.tune(side, shaping.drive_db, levels.sounding_rms);
        self.filter.tune(side, &shaping.tuning);
        self.low_cut.tune(side, shaping.edges[0]);
        self.high_cut.tune(side, shaping.edges[1]);
        if !is_input {
            self.guards[side].tune(info, &controls, &levels);
        }

        let toward = (layer[Key::Pan] + voice.pan).clamp(-1.0, 1.0) * direction;
        let pan = if toward == 0.0 || config.mono {
            1.0
        } else {
            libm::sinf(FRAC_PI_4 * (1.0 + toward)) * std::f32::consts::SQRT_2
        };
        self.level.get(layer[Key::Level], db_to_gain)
            * levels.makeup
            * pan
            * voice.gains[side]
            * if is_input { 1.0 } else { voice.expression_gain }
            * self.linear_gain[side].next(layer[Key::Gain])
    }

    pub fn begin_tick(&mut self) {
        self.decay.begin_tick();
    }

    /// The audio of these frames of a tick, which began at the engine's frame `first_frame`. All
    /// but the input is rendered whole with the tick's first part. There is none if another
    /// [stage](crate::engine::stages) goes on with it.
    pub fn audio(
        &mut self,
        tick: i64,
        first_frame: i64,
        frames: Range<usize>,
        context: &VoiceContext,
        memory: &mut SourceMemory,
    ) -> Option<&Stereo> {
        let is_input = self.class == Some(Class::Input);
        if let Some(structure) = self.structure.filter(|_| is_input || frames.start == 0) {
            let (frames, band) =
                (if is_input { frames } else { 0..TICK }, context.config.band(structure.wideband));
            let sides = memory.relay.sides(self.index, structure.source.splits());
            let request = Request { tick, first_frame, frames, sides, band, input: &context.input };
            if sides != [false; 2] {
                self.source.render(&request, memory, &mut self.audio);
            }
            memory.relay.exchange(self.index, sides, &mut self.audio);
            memory.relay.plays(self.index).then_some(())?;
            if structure.delays_channels {
                self.channel_delay.process(&mut self.audio);
            }
            self.process(request.frames, is_input, context);
        }
        memory.relay.plays(self.index).then_some(&self.audio)
    }

    fn process(&mut self, frames: Range<usize>, is_input: bool, context: &VoiceContext) {
        for (guard, audio) in self.guards.iter_mut().zip(&self.audio) {
            guard.measure(audio, self.meter_speed);
        }
        self.drive.process(&mut self.audio, frames.clone());
        self.filter.process(&mut self.audio, frames.clone(), context.config.interpolator);
        if std::mem::take(&mut self.starts_with_offset) {
            let mean = |block: [f32; TICK]| f64::from(block.iter().sum::<f32>()) / TICK as f64;
            self.low_cut.rest_at(StereoPair(self.audio.map(mean)));
        }
        let allows_block_iir =
            !is_input && self.gain.iter().all(|gain| gain.at(0) < MOST_GAIN_AFTER_BLOCK_IIR);
        self.low_cut.process(&mut self.audio, frames.clone(), allows_block_iir);
        self.high_cut.process(&mut self.audio, frames.clone(), allows_block_iir);
        for (guard, audio) in self.guards.iter_mut().zip(&mut self.audio) {
            guard.limit(audio, self.meter_speed);
        }
        if self.steady_gains().is_none() {
            vectorized!(self.amplify(frames));
        }
    }

    /// The gains, if they hold for the whole tick. Then [`audio`](Self::audio) still lacks them,
    /// which saves a pass over it.
    pub fn steady_gains(&self) -> Option<[f32; 2]> {
        let level = self.decay.steady()?;
        Some([self.gain[0].steady()? * level, self.gain[1].steady()? * level])
    }

    #[inline(always)]
    fn amplify(&mut self, frames: Range<usize>) {
        for (audio, gain) in self.audio.iter_mut().zip(self.gain) {
            over(
                frames.clone(),
                #[inline(always)]
                |frame| audio[frame] *= gain.at(frame) * self.decay.at(frame),
            );
        }
    }
}
