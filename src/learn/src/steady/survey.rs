//! Gathers the floor of a stream of any length, in constant memory.

use sough_support::Threads;

use super::floor::{self, Floor};
use crate::Error;
use crate::periodogram::{Periodogram, mask};
use crate::stats::SILENCE;

/// The stream is searched in stretches this long. The last may be half as long again.
const STRETCH_SECONDS: f64 = 30.0;
/// Less floor than this gives no spectrum worth having.
pub const LEAST_SECONDS: f64 = 1.0;
/// Another stretch may add to the floor, so each need hold only this much of it.
const LEAST_IN_STRETCH_SECONDS: f64 = 0.4;
/// This much measures a third octave at 20 Hz to 0.1 dB, so more is not worth the time.
const ENOUGH_SECONDS: f64 = 300.0;
/// Floors this close in level are the same one.
const SAME_DB: f32 = 1.5;
/// The different floors that are kept, from the lowest up.
const MOST_FLOORS: usize = 6;
/// A lower floor is passed over if it lasts less than this share of the longest one.
const LEAST_SHARE: f64 = 0.03;
/// Each stretch that waits takes 12 MB at 48 kHz.
const MOST_WAITING: usize = 8;
const FADE_SECONDS: f64 = 0.1;

/// All that was found of one floor.
pub struct Gathered {
    pub spectrum: Periodogram,
    pub seconds: f64,
    level_db: f32,
}

pub struct Survey {
    rate: f64,
    pending: Stretch,
    /// Whole stretches, which wait to be searched side by side.
    waiting: Vec<Stretch>,
    floors: Vec<Gathered>,
    sounded: bool,
}

/// The samples of each channel.
type Stretch = Vec<Vec<f32>>;

impl Survey {
    pub fn new(rate: f64) -> Self {
        Self { rate, pending: Vec::new(), waiting: Vec::new(), floors: Vec::new(), sounded: false }
    }

    pub fn push(&mut self, channels: &[Vec<f32>], threads: Threads) {
        self.pending.resize(channels.len(), Vec::new());
        self.pending.iter_mut().zip(channels).for_each(|(pending, block)| pending.extend(block));
        let length = (STRETCH_SECONDS * self.rate) as usize;
        while self.pending[0].len() >= length * 3 / 2 {
            let stretch = self.pending.iter_mut().map(|all| all.drain(..length).collect());
            self.waiting.push(stretch.collect());
            if self.waiting.len() >= threads.count().min(MOST_WAITING) {
                self.search(LEAST_IN_STRETCH_SECONDS, threads);
            }
        }
    }

    fn search(&mut self, least_seconds: f64, threads: Threads) {
        let (stretches, rate) = (std::mem::take(&mut self.waiting), self.rate);
        let floors = threads.map(&stretches, |stretch| floor::find(stretch, rate, least_seconds));
        for (stretch, floor) in stretches.iter().zip(floors) {
            self.sounded = self.sounded || stretch.iter().flatten().any(|it| it * it > SILENCE);
            floor.inspect(|floor| self.gather(stretch, floor));
        }
    }

    fn gather(&mut self, stretch: &Stretch, floor: &Floor) {
        let same =
            self.floors.iter().position(|known| (known.level_db - floor.level_db).abs() < SAME_DB);
        let index = same.unwrap_or_else(|| {
            let index = self.floors.partition_point(|known| known.level_db < floor.level_db);
            let spectrum = Periodogram::new(self.rate);
            self.floors
                .insert(index, Gathered { spectrum, seconds: 0.0, level_db: floor.level_db });
            index
        });
        self.floors.truncate(MOST_FLOORS);
        if let Some(known) =
            self.floors.get_mut(index).filter(|known| known.seconds < ENOUGH_SECONDS)
        {
            let mask = mask(stretch[0].len(), &floor.runs, (FADE_SECONDS * self.rate) as usize);
            known.spectrum.add(stretch, &mask);
            known.seconds += floor.runs.iter().map(|run| run.len() as f64 / self.rate).sum::<f64>();
        }
    }

    /// The lowest floor that lasts.
    pub fn finish(mut self, threads: Threads) -> Result<Gathered, Error> {
        self.search(LEAST_IN_STRETCH_SECONDS, threads);
        self.waiting.push(std::mem::take(&mut self.pending));
        let alone = self.floors.is_empty();
        self.search(if alone { LEAST_SECONDS } else { LEAST_IN_STRETCH_SECONDS }, threads);
        let longest = self.floors.iter().fold(0.0, |longest, floor| floor.seconds.max(longest));
        let lasts = |floor: &Gathered| floor.seconds >= LEAST_SECONDS.max(LEAST_SHARE * longest);
        self.floors.into_iter().find(lasts).ok_or(if self.sounded {
            Error::NoFloor
        } else {
            Error::Silent
        })
    }
}
