//! Gathers the floor of a stream of any length, in constant memory.

use std::ops::Range;

use sough_analysis::decibels;
use sough_support::Threads;

use super::floor::{self, Floor};
use crate::Error;
use crate::ambience::calmest;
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
/// A floor is only a lull if the background is usually so much louder, and lasts so many times as long.
const LULL: (f64, f64) = (3.0, 3.0);
const FADE_SECONDS: f64 = 0.1;

/// All that was found of one floor.
pub struct Gathered {
    pub spectrum: Periodogram,
    pub seconds: f64,
    /// What the user should know of a background that moves.
    pub notice: Option<String>,
    level_db: f32,
}

impl Gathered {
    fn new(rate: f64, level_db: f32) -> Self {
        Self { spectrum: Periodogram::new(rate), seconds: 0.0, notice: None, level_db }
    }

    fn add(&mut self, stretch: &Stretch, runs: &[Range<usize>], rate: f64) {
        if self.seconds < ENOUGH_SECONDS {
            self.spectrum
                .add(stretch, &mask(stretch[0].len(), runs, (FADE_SECONDS * rate) as usize));
            self.seconds += runs.iter().map(|run| run.len() as f64 / rate).sum::<f64>();
        }
    }
}

pub struct Survey {
    rate: f64,
    pending: Stretch,
    /// Whole stretches, which wait to be searched side by side.
    waiting: Vec<Stretch>,
    floors: Vec<Gathered>,
    /// All that is no speech. It stands in if no floor lasts.
    restless: Gathered,
    sounded: bool,
}

/// The samples of each channel.
type Stretch = Vec<Vec<f32>>;

impl Survey {
    pub fn new(rate: f64) -> Self {
        let restless = Gathered::new(rate, 0.0);
        Self {
            rate,
            pending: Vec::new(),
            waiting: Vec::new(),
            floors: Vec::new(),
            restless,
            sounded: false,
        }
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
            if self.restless.seconds < 2.0 * STRETCH_SECONDS {
                self.restless.add(stretch, &calmest(stretch, rate), rate);
            }
            floor.inspect(|floor| self.gather(stretch, floor));
        }
    }

    fn gather(&mut self, stretch: &Stretch, floor: &Floor) {
        let same =
            self.floors.iter().position(|known| (known.level_db - floor.level_db).abs() < SAME_DB);
        let index = same.unwrap_or_else(|| {
            let index = self.floors.partition_point(|known| known.level_db < floor.level_db);
            self.floors.insert(index, Gathered::new(self.rate, floor.level_db));
            index
        });
        self.floors.truncate(MOST_FLOORS);
        self.floors
            .get_mut(index)
            .into_iter()
            .for_each(|known| known.add(stretch, &floor.runs, self.rate));
    }

    /// The lowest floor that lasts.
    pub fn finish(mut self, threads: Threads) -> Result<Gathered, Error> {
        self.search(LEAST_IN_STRETCH_SECONDS, threads);
        self.waiting.push(std::mem::take(&mut self.pending));
        let alone = self.floors.is_empty();
        self.search(if alone { LEAST_SECONDS } else { LEAST_IN_STRETCH_SECONDS }, threads);
        let longest = self.floors.iter().fold(0.0, |longest, floor| floor.seconds.max(longest));
        let lasts = |floor: &Gathered| floor.seconds >= LEAST_SECONDS.max(LEAST_SHARE * longest);
        let level_db =
            |it: &Gathered| decibels(it.spectrum.spectrum().power_between(100.0, 8000.0));
        let restless = Some(self.restless).filter(|it| it.seconds >= LEAST_SECONDS);
        let (floor, notice) = match (self.floors.into_iter().find(lasts), restless) {
            (Some(floor), usual) => {
                let usual = usual.filter(|it| it.seconds > LULL.1 * longest);
                let above_db =
                    usual.map(|it| level_db(&it) - level_db(&floor)).filter(|&db| db > LULL.0);
                (floor, above_db.map(|db| format!("its background moves, and the preset is its deepest lull, {db:.0} dB under its usual level")))
            }
            (None, Some(calmest)) => {
                let seconds = calmest.seconds;
                (
                    calmest,
                    Some(format!(
                        "its background never rests, so the preset is the mean of its calmest {seconds:.1} s"
                    )),
                )
            }
            (None, None) => return Err(if self.sounded { Error::NoFloor } else { Error::Silent }),
        };
        Ok(Gathered {
            notice: notice.map(|it| it + "; `sough fill` and <grains> keep the movement"),
            ..floor
        })
    }
}
