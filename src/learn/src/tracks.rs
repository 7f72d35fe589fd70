//! Picks the one or two tracks of a recording that are learned from.

use sough_analysis::Levels;

use crate::Error;

/// So many samples of all tracks wait for the choice: 40 s of eight tracks at 48 kHz.
const MOST_SAMPLES: usize = 16 << 20;
/// A track with less than this share of the strongest one's power, 15 dB down, has only bleed or hiss.
const LEAST_SHARE: f64 = 0.03;

pub struct Tracks {
    /// Counted from 0. There are none until they are chosen.
    pub chosen: Vec<usize>,
    /// Every track, from where the first began to sound.
    waiting: Vec<Vec<f32>>,
}

impl Tracks {
    /// The `asked` ones count from 1. With none, more than two are chosen among by their level.
    pub fn new(count: usize, asked: &[usize]) -> Result<Self, Error> {
        let is_repeated = matches!(asked, [first, second] if first == second);
        if asked.len() > 2 || is_repeated || asked.iter().any(|track| !(1..=count).contains(track))
        {
            return Err(Error::Tracks(count));
        }
        let chosen = match asked {
            [] if count <= 2 => (0..count).collect(),
            _ => asked.iter().map(|track| track - 1).collect(),
        };
        Ok(Self { chosen, waiting: vec![Vec::new(); count] })
    }

    /// How many the recording has.
    pub fn count(&self) -> usize {
        self.waiting.len()
    }

    /// Keeps a block until the choice is made, and says whether there is enough to make it.
    pub fn wait(&mut self, block: &[&[f32]]) -> bool {
        if !self.waiting[0].is_empty() || block.iter().copied().flatten().any(|&it| it != 0.0) {
            self.waiting.iter_mut().zip(block).for_each(|(all, new)| all.extend(*new));
        }
        self.waiting[0].len() * self.count() >= MOST_SAMPLES
    }

    /// Chooses the first two that carry sound, and returns what has waited of those.
    pub fn choose(&mut self) -> Vec<Vec<f32>> {
        let power = |samples: &Vec<f32>| {
            let mut levels = Levels::new(1);
            levels.push(&[samples]);
            (levels.power() - levels.dc().powi(2)).max(0.0)
        };
        let powers: Vec<f64> = self.waiting.iter().map(power).collect();
        let least = LEAST_SHARE * powers.iter().fold(0.0, |most, power| power.max(most));
        self.chosen = (0..self.count()).filter(|&track| powers[track] >= least).take(2).collect();
        let mut waiting: Vec<_> = self.waiting.iter_mut().map(std::mem::take).collect();
        self.chosen.iter().map(|&track| std::mem::take(&mut waiting[track])).collect()
    }
}
