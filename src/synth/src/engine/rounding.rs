//! Moves rates and pitches to whole numbers of cycles in a loop.

use sough_support::sort_by_number;

use crate::modulation::matrix::ModMatrix;
use crate::note_state::NoteState;
use crate::params::table::{Clock, Modulator, Shape, sync_beats};
use crate::params::{MODULATORS, ParamId, Section};
use crate::patch::Patch;

/// A rate or pitch that was moved so that a loop closes.
#[derive(Clone, Debug, PartialEq)]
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

/// Rates that are equal move together, so they stay equal: they take the highest of their own
/// results, or a little more if the modulators' own loops then all fit.
fn round_together(equals: &[Rate], slower: &[(&Rate, f64)]) -> f64 {
    let highest = equals.iter().map(|rate| rate.round(slower)).fold(0.0, f64::max);
    let suits_all = |cycles: &f64| equals.iter().all(|rate| cycles % rate.multiple == 0.0);
    let near =
        (0..).map(|more| highest + f64::from(more)).take_while(|&cycles| cycles < 1.1 * highest);
    near.take(1024).find(suits_all).unwrap_or(highest)
}

impl Patch {
    /// What [`Engine::close_loop`](crate::Engine::close_loop) would move for a loop of this length
    /// with no key down. It renders nothing, so it is cheap enough to search for a length that fits.
    pub fn loop_rounding(&self, seconds: f64, bpm: f64) -> Vec<Rounded> {
        self.clone().round_rates(seconds, bpm, &NoteState::drone())
    }

    /// Gives every modulator, tone and grid of drops a whole number of cycles in the loop.
    pub(super) fn round_rates(
        &mut self,
        seconds: f64,
        bpm: f64,
        state: &NoteState,
    ) -> Vec<Rounded> {
        let synced: [bool; MODULATORS] =
            std::array::from_fn(|index| self.values[Modulator::Sync.of(index)] > 0.0);
        for index in 0..MODULATORS {
            let values = &mut self.values;
            if let Some(beats) = sync_beats(std::mem::take(&mut values[Modulator::Sync.of(index)]))
            {
                values[Modulator::Rate.of(index)] = (bpm / 60.0 / beats) as f32;
            }
            values[Modulator::Clock.of(index)] = Clock::Timeline as u8 as f32;
        }
        let matrix = ModMatrix::of(&self.values, 0);
        let live = matrix.settle(&self.values, &state.signals(&self.values, 0, 0));

        let mut rates = Vec::new();
        for index in (0..MODULATORS).filter(|&index| matrix.read[index]) {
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
        for (index, source) in self.sources().into_iter().enumerate() {
            rates.extend(source.loop_rate(live.section(index), state.pitch.at(0)).map(|rate| {
                Rate {
                    id: rate.param.of(index),
                    kind: if rate.is_pitch { Kind::Pitch } else { Kind::Pulse },
                    cycles: f64::from(rate.hz) * seconds,
                    multiple: 1.0,
                }
            }));
        }
        sort_by_number(&mut rates, |rate| rate.cycles);

        let mut done = Vec::new();
        for equals in rates.chunk_by(|a, b| b.cycles / a.cycles - 1.0 < 1e-6) {
            let cycles = round_together(equals, &done);
            done.extend(equals.iter().map(|rate| (rate, cycles)));
        }
        let (values, mut moved) = (&mut self.values, Vec::new());
        for (rate, cycles) in done {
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
                *own = if f64::from(*own) == rate.multiple && cycles % rate.multiple == 0.0 {
                    *own
                } else {
                    cycles as f32
                };
            }
        }
        moved
    }
}
