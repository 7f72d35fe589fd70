//! The sounds that play beside the editor's, and the level of each.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use parking_lot::Mutex;
use sough_synth::{Mix, Part, Preset, simplified};

use crate::mix_bus::{Fader, Link, MixBus};

/// The first part of the mix is the editor's sound, and this holds only its fader.
#[derive(Default)]
pub struct Mixer {
    pub first: Arc<Fader>,
    /// The other parts. Their levels are in the faders.
    others: Mutex<Vec<(Part, Arc<Fader>)>>,
    link: Mutex<Option<Link>>,
    revision: AtomicU64,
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
        fader.set_level_db(level_db);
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
        fader.remove();
        self.revision.fetch_add(1, Relaxed);
    }

    /// The audio thread's side, for a new device.
    pub fn connect(&self, rate: u32, is_mono: bool) -> Result<MixBus> {
        let ((mut link, bus), others) =
            (Link::with_bus(&self.first, rate, is_mono), self.others.lock());
        others.iter().try_for_each(|(part, fader)| link.send(part, fader))?;
        *self.link.lock() = Some(link);
        Ok(bus)
    }
}

#[cfg(test)]
mod tests {
    use sough_synth::{Factory, Transport};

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
        assert_eq!(bus.parts(), 1);
        let levels: Vec<_> = mixer.mix(white).parts().iter().map(|part| part.level_db).collect();
        assert_eq!(levels, [0.0, -6.0]);
    }
}
