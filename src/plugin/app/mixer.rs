//! The sounds that play beside the editor's, and the level of each.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use anyhow::Result;
use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};
use sough_synth::{Engine, MAX_PARTS, Mix, Mode, Part, Preset, Setup, Transport, simplified};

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
    level_db: AtomicU32,
    is_removed: AtomicBool,
}

impl Fader {
    pub fn level_db(&self) -> f32 {
        f32::from_bits(self.level_db.load(Relaxed))
    }

    fn gain(&self) -> f32 {
        if self.is_removed.load(Relaxed) { 0.0 } else { 10f32.powf(self.level_db() / 20.0) }
    }
}

/// The first part of the mix is the editor's sound, and this holds only its fader.
#[derive(Default)]
pub struct Mixer {
    pub first: Arc<Fader>,
    /// The other parts. Their levels are in the faders.
    others: Mutex<Vec<(Part, Arc<Fader>)>>,
    link: Mutex<Option<Link>>,
    revision: AtomicU64,
}

/// The way to the bus of the device that is playing.
struct Link {
    setup: Setup,
    added: Producer<Channel>,
    /// What the audio thread has finished with, and may not free.
    removed: Consumer<Channel>,
}

impl Mixer {
    /// A number that changes whenever the mix does, apart from the editor's sound.
    pub fn revision(&self) -> u64 {
        self.revision.load(Relaxed)
    }

    /// The whole mix, with the editor's sound as `first`.
    pub fn mix(&self, first: Preset) -> Mix {
        let mut first = Part::new(simplified(&first.name), first);
        first.level_db = self.first.level_db();
        let mut mix = Mix::from(first);
        for (part, fader) in self.others.lock().iter() {
            let mut part = part.clone();
            part.level_db = fader.level_db();
            mix.add(part.into(), 0.0).expect("`add` has kept to the most parts");
        }
        mix
    }

    /// The name and the fader of each part after the first.
    pub fn others(&self) -> Vec<(String, Arc<Fader>)> {
        self.others.lock().iter().map(|(part, fader)| (part.name.clone(), fader.clone())).collect()
    }

    pub fn set_level(&self, fader: &Fader, level_db: f32) {
        fader.level_db.store(level_db.to_bits(), Relaxed);
        self.revision.fetch_add(1, Relaxed);
    }

    /// Takes over all of `mix` but its first preset, which must have its seed.
    pub fn load(&self, mut mix: Mix) -> Result<()> {
        mix.separate_seeds();
        self.others().iter().for_each(|(_, fader)| self.remove(fader));
        self.set_level(&self.first, mix.parts()[0].level_db);
        mix.parts()[1..].iter().try_for_each(|part| self.push(part))
    }

    /// Adds the parts of `added` beside the editor's sound, `first`.
    pub fn add(&self, first: Preset, added: Mix) -> Result<()> {
        let mut mix = self.mix(first);
        let before = mix.parts().len();
        mix.add(added, 0.0)?;
        mix.separate_seeds();
        mix.parts()[before..].iter().try_for_each(|part| self.push(part))
    }

    fn push(&self, part: &Part) -> Result<()> {
        let (fader, mut others) = (Arc::default(), self.others.lock());
        self.set_level(&fader, part.level_db);
        if let Some(link) = &mut *self.link.lock() {
            link.send(part, &fader)?;
        }
        others.push((part.clone(), fader));
        Ok(())
    }

    pub fn remove(&self, fader: &Arc<Fader>) {
        self.others.lock().retain(|(_, other)| !Arc::ptr_eq(fader, other));
        fader.is_removed.store(true, Relaxed);
        self.revision.fetch_add(1, Relaxed);
    }

    /// The audio thread's side, for a new device.
    pub fn connect(&self, rate: u32, is_mono: bool) -> Result<MixBus> {
        let mut setup = Setup::new(rate as f32);
        setup.mono = is_mono;
        let ((added, arriving), (leaving, removed)) =
            (RingBuffer::new(BUS_PLACES), RingBuffer::new(2 * BUS_PLACES));
        let (mut link, others) = (Link { setup, added, removed }, self.others.lock());
        others.iter().try_for_each(|(part, fader)| link.send(part, fader))?;
        *self.link.lock() = Some(link);
        Ok(MixBus {
            first: Gain { now: self.first.gain(), fader: self.first.clone() },
            channels: Vec::with_capacity(BUS_PLACES),
            arriving,
            leaving,
            smoothing: 1.0 / (SMOOTHING_SECONDS * rate as f32),
        })
    }
}

impl Link {
    fn send(&mut self, part: &Part, fader: &Arc<Fader>) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use sough_synth::Factory;

    use super::*;

    /// The level in dB of a second of the other parts, once they have settled.
    fn level_db(bus: &mut MixBus) -> f32 {
        let mut left = Vec::new();
        for _ in 0..2 {
            left = vec![0.0; 48_000];
            bus.begin(Transport { playing: true, ..Transport::default() });
            bus.add_to(&mut left, &mut vec![0.0; 48_000]);
        }
        10.0 * (left.iter().map(|sample| sample * sample).sum::<f32>() / 48e3).log10()
    }

    #[test]
    fn parts_come_and_go_at_their_levels_each_with_its_own_noise() {
        let mut white = Factory::find("white").unwrap().preset();
        white.patch.set_seed(1);
        let mixer = Mixer::default();
        mixer.add(white.clone(), white.clone().into()).unwrap();
        let mut bus = mixer.connect(48_000, false).unwrap();
        assert!((level_db(&mut bus) + 20.0).abs() < 0.1);
        mixer.add(white.clone(), white.clone().into()).unwrap();
        assert!((level_db(&mut bus) + 16.99).abs() < 0.1);

        let others = mixer.others();
        mixer.remove(&others[0].1);
        mixer.set_level(&others[1].1, -6.0);
        level_db(&mut bus);
        assert!((level_db(&mut bus) + 26.0).abs() < 0.1);
        assert_eq!(bus.channels.len(), 1);
        let levels: Vec<_> = mixer.mix(white).parts().iter().map(|part| part.level_db).collect();
        assert_eq!(levels, [0.0, -6.0]);
    }
}
