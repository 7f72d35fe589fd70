//! The audio thread's side of the mixer, and the queues by which parts reach it and leave.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use atomic_float::AtomicF32;
use rtrb::{Consumer, Producer, RingBuffer};
use sough_synth::{Engine, MAX_PARTS, Mode, Part, Setup, Transport};

/// Parts that are fading out still hold a place on the bus.
const BUS_PLACES: usize = 2 * MAX_PARTS;
const CHUNK: usize = 256;
/// The time constant with which a level follows its fader.
const SMOOTHING_SECONDS: f32 = 0.03;
/// A removed part is dropped once it is 100 dB down.
const INAUDIBLE: f32 = 1e-5;

/// A part's level, which any thread may read or change.
#[derive(Default)]
pub struct Fader {
    level_db: AtomicF32,
    is_removed: AtomicBool,
}

impl Fader {
    pub fn level_db(&self) -> f32 {
        self.level_db.load(Relaxed)
    }

    pub fn set_level_db(&self, level_db: f32) {
        self.level_db.store(level_db, Relaxed);
    }

    /// Fades the part out, after which the bus lets go of it.
    pub fn remove(&self) {
        self.is_removed.store(true, Relaxed);
    }

    fn gain(&self) -> f32 {
        if self.is_removed.load(Relaxed) { 0.0 } else { 10f32.powf(self.level_db() / 20.0) }
    }
}

/// The way to the bus of the device that is playing.
pub struct Link {
    setup: Setup,
    added: Producer<Channel>,
    /// What the audio thread has finished with, and may not free.
    removed: Consumer<Channel>,
}

impl Link {
    /// Both ends, for a device. `first` is the fader of the editor's sound.
    pub fn with_bus(first: &Arc<Fader>, rate: u32, is_mono: bool) -> (Self, MixBus) {
        let mut setup = Setup::new(rate as f32);
        setup.mono = is_mono;
        let (added, arriving) = RingBuffer::new(BUS_PLACES);
        let (leaving, removed) = RingBuffer::new(2 * BUS_PLACES);
        let bus = MixBus {
            first: Gain { now: first.gain(), fader: first.clone() },
            channels: Vec::with_capacity(BUS_PLACES),
            arriving,
            leaving,
            smoothing: 1.0 / (SMOOTHING_SECONDS * rate as f32),
        };
        (Self { setup, added, removed }, bus)
    }

    /// Makes an engine for the part, which fades in on the bus.
    pub fn send(&mut self, part: &Part, fader: &Arc<Fader>) -> Result<()> {
        while self.removed.pop().is_ok() {}
        let (mut setup, hears_midi) = (self.setup, part.preset.patch.mode() == Mode::Keys);
        if !hears_midi {
            setup.voices = 0;
        }
        let engine = Box::new(Engine::new(setup, &part.preset.patch)?);
        // The queue fills only when the device has stopped, and the next one gets every part anew.
        let _ = self.added.push(Channel {
            engine,
            hears_midi,
            gain: Gain { fader: fader.clone(), now: 0.0 },
        });
        Ok(())
    }
}

struct Gain {
    fader: Arc<Fader>,
    now: f32,
}

impl Gain {
    fn apply(&mut self, left: &mut [f32], right: &mut [f32], smoothing: f32) {
        let (target, start) = (self.fader.gain(), self.now);
        // The distance decays by itself, since a sum would stall short of the target.
        let mut distance = if (start - target).abs() < INAUDIBLE { 0.0 } else { start - target };
        for (left, right) in left.iter_mut().zip(right) {
            distance *= 1.0 - smoothing;
            (*left, *right) = (*left * (target + distance), *right * (target + distance));
        }
        self.now =
            if target + distance == start && !left.is_empty() { target } else { target + distance };
    }
}

struct Channel {
    engine: Box<Engine>,
    /// A drone beside the editor's sound keeps its pitch, whatever is played.
    hears_midi: bool,
    gain: Gain,
}

/// Sums the parts on the audio thread. It neither allocates nor frees.
pub struct MixBus {
    first: Gain,
    channels: Vec<Channel>,
    arriving: Consumer<Channel>,
    leaving: Producer<Channel>,
    smoothing: f32,
}

impl MixBus {
    /// Call this first in each callback.
    pub fn begin(&mut self, transport: Transport) {
        let is_gone = |it: &Channel| it.gain.now == 0.0 && it.gain.fader.is_removed.load(Relaxed);
        while !self.leaving.is_full()
            && let Some(index) = self.channels.iter().position(is_gone)
        {
            let _ = self.leaving.push(self.channels.remove(index));
        }
        while self.channels.len() < BUS_PLACES
            && let Ok(channel) = self.arriving.pop()
        {
            self.channels.push(channel);
        }
        self.channels.iter_mut().for_each(|channel| channel.engine.set_transport(transport));
    }

    /// How many play beside the first.
    #[cfg(test)]
    pub fn parts(&self) -> usize {
        self.channels.len()
    }

    pub fn play_midi(&mut self, message: &[u8]) {
        let listening = self.channels.iter_mut().filter(|channel| channel.hears_midi);
        listening.for_each(|channel| channel.engine.play_midi(message));
    }

    /// Scales the first part, which the slices hold, and adds the others.
    pub fn add_to(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.first.apply(left, right, self.smoothing);
        for Channel { engine, gain, .. } in &mut self.channels {
            for sums in left.chunks_mut(CHUNK).zip(right.chunks_mut(CHUNK)) {
                let [mut left, mut right] = [[0.0; CHUNK]; 2];
                let (left, right) = (&mut left[..sums.0.len()], &mut right[..sums.0.len()]);
                engine.render(left, right);
                gain.apply(left, right, self.smoothing);
                for (sums, samples) in [(sums.0, left), (sums.1, right)] {
                    sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += *sample);
                }
            }
        }
        // Each engine stays under +6 dBFS, and so must their sum.
        if !self.channels.is_empty() || self.first.now > 1.0 {
            for sample in left.iter_mut().chain(right).filter(|sample| sample.abs() > 1.0) {
                *sample = (2.0 - sample.abs().recip()).copysign(*sample);
            }
        }
    }
}
