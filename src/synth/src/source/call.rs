//! The `call` source: birds, frogs, whales and chimes, as phrases of short tones from several callers.
//!
//! The layer's seed picks a species: a few kinds of call, and a pace. Each caller has a grid in time, and
//! one phrase starts somewhere in each of its cells.

mod voice;

use sough_noise::{Phase, hash};

use self::voice::{Settings, line};
use super::generator::{Controls, Generator, Render, SourceInfo, Start, transposition};
use crate::dsp::clocks::Clocks;
use crate::dsp::{NOMINAL_RMS, Stereo, TICK, db_to_gain, lerp, vectorized};
use crate::params::table::{Layer, MAX_CALLERS};

/// The calls of one caller that may sound at once. A faster pace is slowed to what fits.
const OVERLAP: usize = 3;
/// The kinds of call that a species has.
const KINDS: u64 = 3;
/// A call is up to this many times as long as `length`, or as short.
const LENGTH_RANGE: f32 = 1.4;

pub struct Call {
    species: u64,
    seed: u64,
    is_note: bool,
    settings: Settings,
    manner: Manner,
    /// Counts the cells.
    clock: Clocks<1>,
    callers: [Caller; MAX_CALLERS],
    count: usize,
}

/// What the knobs ask of each phrase as it starts.
#[derive(Clone, Copy, Default)]
struct Manner {
    seconds: f32,
    calls: f32,
    calls_hz: f32,
    spread_octaves: f32,
    variety_db: f32,
    width: f32,
}

#[derive(Clone, Copy, Default)]
struct Caller {
    /// The first cell whose phrase has not started yet.
    cell: Option<i64>,
    phrase: Phrase,
    calls: [Option<voice::Tone>; OVERLAP],
}

#[derive(Clone, Copy, Default)]
struct Phrase {
    seed: u64,
    /// When its next call starts, which of them that is, and how many it has.
    next: i64,
    index: u32,
    count: u32,
}

impl Generator for Call {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        params: &[
            Layer::Range,
            Layer::Chirp,
            Layer::Length,
            Layer::Trill,
            Layer::Overtones,
            Layer::Roughness,
            Layer::Phrase,
            Layer::PerMinute,
            Layer::Callers,
            Layer::Freq,
            Layer::Spread,
            Layer::Variety,
            Layer::Strike,
            Layer::Tune,
            Layer::Follow,
            Layer::ChannelDelay,
            Layer::Seed,
        ],
        restarts_on: &[Layer::Callers],
        rates: &[Layer::Length, Layer::Phrase, Layer::PerMinute, Layer::Strike],
        ..SourceInfo::PLAIN
    };
    type Data = ();
    type Scratch = ();

    fn new(start: &Start) -> Self {
        let is_note = start.voice.note_seed.is_some();
        Self {
            species: start.layer_seed,
            seed: start.pair_seed(),
            is_note,
            settings: Settings::default(),
            manner: Manner::default(),
            clock: Clocks::from_origin(0),
            callers: Default::default(),
            count: if is_note { 1 } else { start.layer[Layer::Callers] as usize },
        }
    }

    fn tune(&mut self, side: usize, &Controls { layer, semitones, .. }: &Controls, _: &()) {
        if side == 0 {
            self.settings = Settings {
                hz: layer[Layer::Freq] * transposition(layer, semitones),
                range_octaves: layer[Layer::Range],
                chirp_octaves: layer[Layer::Chirp],
                trill_hz: layer[Layer::Trill],
                overtones: layer[Layer::Overtones],
                roughness: layer[Layer::Roughness],
                strike: layer[Layer::Strike],
            };
            self.manner = Manner {
                seconds: layer[Layer::Length],
                calls: layer[Layer::Phrase],
                calls_hz: layer[Layer::PerMinute] / 60.0,
                spread_octaves: layer[Layer::Spread],
                variety_db: layer[Layer::Variety],
                width: layer[Layer::Width],
            };
        }
    }

    fn render(&mut self, Render { block, band, .. }: Render<Self>, out: &mut Stereo) {
        let (frame, rate) = (block * TICK as i64, band.upsampling.base_rate);
        let Manner { seconds, calls, calls_hz, .. } = self.manner;
        // A cell holds the longest phrase, so each ends before the next begins.
        let longest = (1.3 * calls).ceil() * seconds * LENGTH_RANGE * self.spacing();
        let cell_seconds = (calls * self.count as f32 / calls_hz).max(longest);
        let cells = 1.0 / f64::from(cell_seconds * rate);
        self.clock.set_rate(frame, cells, 1.0);
        self.clock.run();
        let crowd = (self.count as f32 * calls * seconds / cell_seconds).max(1.0);
        *out = [[0.0; TICK]; 2];
        for who in 0..self.count {
            let (mut caller, seed) = (self.callers[who], hash::mix(self.seed, who as u64));
            let place = self.clock.at(0, frame) + Phase(seed.into());
            if self.is_note && caller.cell.replace(0).is_none() {
                caller.phrase = Phrase { seed, next: 0, index: 0, count: 1 };
            }
            loop {
                self.sing(&mut caller, who, frame, rate, crowd);
                let cell = *caller.cell.get_or_insert(place.cell() - 1);
                let seed = hash::mix(seed, cell as u64);
                let within = Phase::from_f64(
                    (hash::unit(seed, 0) * (1.0 - 0.7 * longest / cell_seconds)).into(),
                );
                let ahead = ((Phase(i128::from(cell) << 64) + within - place).to_f64() / cells)
                    .floor() as i64;
                if self.is_note || ahead >= TICK as i64 {
                    break;
                }
                let count = (calls * lerp(0.7, 1.3, hash::unit(seed, 1))).round() as u32;
                (caller.cell, caller.phrase) =
                    (Some(cell + 1), Phrase { seed, next: frame + ahead, index: 0, count });
            }
            for slot in &mut caller.calls {
                slot.take_if(|call| (frame - call.start) as f32 > call.frames);
                let Some(call) = slot else { continue };
                vectorized!({
                    let audio = call.render(frame, &self.settings, rate);
                    for (out, gain) in out.iter_mut().zip(call.gains) {
                        out.iter_mut().zip(audio).for_each(|(out, sample)| *out += gain * sample);
                    }
                });
            }
            self.callers[who] = caller;
        }
    }

    fn memory_seconds(range: &dyn Fn(Layer) -> [f32; 2]) -> f32 {
        range(Layer::Length)[1] * LENGTH_RANGE
    }
}

impl Call {
    /// From the start of one call to that of the next, in lengths of the first. Struck ones ring into each other.
    fn spacing(&self) -> f32 {
        lerp(
            lerp(1.2, 1.7, hash::unit(self.species, 0)),
            1.0 / (OVERLAP - 1) as f32,
            self.settings.strike,
        )
    }

    /// Starts the calls of a caller's phrase that are due by the end of the tick at `frame`.
    fn sing(&self, caller: &mut Caller, who: usize, frame: i64, rate: f32, crowd: f32) {
        let Manner { seconds, spread_octaves, variety_db, width, .. } = self.manner;
        let phrase = &mut caller.phrase;
        while phrase.index < phrase.count && phrase.next < frame + TICK as i64 {
            let seed = hash::mix(phrase.seed, 2 + u64::from(phrase.index));
            // A phrase repeats a kind of call a few times, and then may go on with another.
            let run = u64::from(phrase.index) / (2 + phrase.seed % 4);
            let kind = hash::mix(self.species, 1 + hash::mix(!phrase.seed, run) % KINDS);
            let length = lerp(
                1.0 / LENGTH_RANGE,
                LENGTH_RANGE,
                0.8 * hash::unit(kind, -8) + 0.2 * hash::unit(seed, 0),
            );
            // The callers are evenly apart in pitch and in distance, so none is ever much like another.
            let own = |tag: u64| {
                let turn = who + (hash::mix(self.species, tag) % self.count as u64) as usize;
                ((turn % self.count) as f32 + hash::unit(hash::mix(self.species, tag), who as i64))
                    / self.count as f32
            };
            let [pitch, distance, side] = match self.is_note || self.count == 1 {
                true => [0.5, 0.0, 0.5],
                false => [own(8), who as f32 / (self.count - 1) as f32, own(9)],
            };
            let tune =
                0.25 * line(!kind, 0.5) + 0.15 * line(phrase.seed, phrase.index as f32 / 4.0);
            let gain = NOMINAL_RMS
                * db_to_gain(-distance * variety_db)
                * lerp(0.7, 1.0, hash::unit(seed, 1))
                / crowd.sqrt();
            let (frames, pan) = (length * seconds * rate, (2.0 * side - 1.0) * width);
            let oldest = caller
                .calls
                .iter_mut()
                .min_by_key(|slot| slot.map(|it| it.start + it.frames as i64));
            *oldest.expect("there are slots") = Some(voice::Tone {
                kind,
                seed,
                start: phrase.next,
                frames,
                octaves: (pitch - 0.5) * spread_octaves + tune * self.settings.range_octaves,
                distance,
                gains: [1.0 - pan, 1.0 + pan].map(|power| gain * power.sqrt()),
                turns: [0.0; 2],
            });
            phrase.index += 1;
            phrase.next += (frames * self.spacing()) as i64 + 1;
        }
    }
}
