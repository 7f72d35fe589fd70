//! Moves rates and pitches to whole numbers of cycles in a loop.

use super::Engine;
use crate::params::table::{Clock, Layer, Modulator, Shape, Source, sync_beats};
use crate::params::{MODULATORS, ParamId, Section};
use crate::source::transposition;

/// A rate or pitch that was moved so that a loop closes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rounded {
    /// The parameter that sets it.
    pub id: ParamId,
    /// What it was, in Hz.
    pub from: f64,
    /// What it is now, in Hz.
    pub to: f64,
}

/// Rates of one kind that stand in a whole ratio make a rhythm or a chord, and stay in it.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Noise,
    Pulse,
    Pitch,
}

struct Rate {
    id: ParamId,
    kind: Kind,
    /// In the loop, before rounding.
    cycles: f64,
    /// A modulator's own loop, if that fits in this one, or else 1.
    multiple: f64,
}

impl Rate {
    /// `slower` has the rates that are already rounded, each with its result.
    fn round(&self, slower: &[(&Self, f64)]) -> f64 {
        if self.kind == Kind::Noise {
            // Noise that wraps after a single cell would stand still.
            return ((self.cycles / self.multiple).round().max(1.0) * self.multiple).max(2.0);
        }
        let in_step = |&(other, rounded): &(&Self, f64)| {
            let ratio = self.cycles / other.cycles;
            let related =
                other.kind == self.kind && ratio < 33.0 && (ratio - ratio.round()).abs() < 1e-3;
            // One that had to move far would drag the others along.
            (related && rounded < 1.5 * other.cycles).then(|| rounded * ratio.round())
        };
        (slower.iter().find_map(in_step).unwrap_or(self.cycles) / self.multiple).round().max(1.0)
            * self.multiple
    }
}

impl Engine {
    /// Gives every modulator, tone and grid of drops a whole number of cycles in the loop.
    pub(super) fn round_rates(&mut self, seconds: f64) -> Vec<Rounded> {
        let (bpm, wiring) = (self.scene.timeline.bpm, self.scene.wiring);
        let synced: [bool; MODULATORS] =
            std::array::from_fn(|index| self.values()[Modulator::Sync.of(index)] > 0.0);
        for index in 0..MODULATORS {
            let values = &mut self.scene.knobs.patch.values;
            if let Some(beats) = sync_beats(std::mem::take(&mut values[Modulator::Sync.of(index)]))
            {
                values[Modulator::Rate.of(index)] = (bpm / 60.0 / beats) as f32;
            }
            values[Modulator::Clock.of(index)] = Clock::Timeline as u8 as f32;
        }
        self.scene.wiring = wiring.steady();
        self.prime_master();
        self.scene.wiring = wiring;
        let live = *self.master.modulation.live()[0];

        let mut rates = Vec::new();
        for index in (0..MODULATORS).filter(|&index| wiring.read[index]) {
            let keys = live.section(index);
            let (cycles, own) =
                (f64::from(keys[Modulator::Rate]) * seconds, f64::from(keys[Modulator::Loop]));
            let is_noise = Shape::from_value(keys[Modulator::Shape]) == Shape::Noise;
            let kind = if is_noise && !synced[index] { Kind::Noise } else { Kind::Pulse };
            rates.push(Rate {
                id: Modulator::Rate.of(index),
                kind,
                cycles,
                multiple: if own <= cycles { own.max(1.0) } else { 1.0 },
            });
        }
        for (index, source) in self.scene.knobs.patch.sources().into_iter().enumerate() {
            let layer = live.section(index);
            let (key, kind, hz) = match source {
                Source::Orbit => (
                    Layer::Freq,
                    Kind::Pitch,
                    layer[Layer::Freq] * transposition(layer, self.master.player.pitch.at(0)),
                ),
                Source::Dust if layer[Layer::Scatter] < 1.0 => {
                    (Layer::Density, Kind::Pulse, layer[Layer::Density])
                }
                _ => continue,
            };
            rates.push(Rate {
                id: key.of(index),
                kind,
                cycles: f64::from(hz) * seconds,
                multiple: 1.0,
            });
        }
        rates.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));

        let (values, mut done, mut moved) =
            (&mut self.scene.knobs.patch.values, Vec::new(), Vec::new());
        for rate in &rates {
            let cycles = rate.round(&done);
            done.push((rate, cycles));
            if (cycles / rate.cycles - 1.0).abs() > 1e-6 {
                values[rate.id] = (f64::from(values[rate.id]) * cycles / rate.cycles) as f32;
                moved.push(Rounded {
                    id: rate.id,
                    from: rate.cycles / seconds,
                    to: cycles / seconds,
                });
            }
            if let Some((index, _)) = Modulator::locate(rate.id) {
                let own = &mut values[Modulator::Loop.of(index)];
                *own = if f64::from(*own) == rate.multiple { *own } else { cycles as f32 };
            }
        }
        moved
    }
}
