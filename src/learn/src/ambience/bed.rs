//! Strings a take's pauses together into ambience of any length, near a spectrum that is asked for.

use std::array::from_fn;
use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_2;

use sough_noise::hash;
use sough_support::sort_by_number;

use super::snippet::{Snippet, Stock, distance, equalized};
use crate::levels::Bands;
use crate::stats::smooth;

const CROSSFADE_SECONDS: f64 = 0.06;
/// No pause returns sooner than this, or before this share of all has played. The steady floor plays meanwhile.
const REST_SECONDS: f64 = 8.0;
const REST_SHARE: f64 = 0.6;
/// A piece of the steady floor is this long, and made of so many snippets.
const STEADY_SECONDS: f64 = 0.6;
const STEADY_SNIPPETS: usize = 8;
/// A piece keeps this much of its own difference from the spectrum that is asked for, in dB.
const OWN_DB: f32 = 1.0;

pub struct Bed {
    rate: f64,
    seed: u64,
    /// Audio that is made and not yet taken. Its end is still to be crossfaded.
    made: Vec<Vec<f32>>,
    /// The start of each pause that played of late, or `None` for the floor, with its frames.
    recent: VecDeque<(Option<u64>, usize)>,
    /// How many frames of pauses and of the floor were made since the last restart.
    pub frames: [usize; 2],
}

impl Bed {
    pub fn new(rate: f64, channels: usize, seed: u64) -> Self {
        Self {
            rate,
            seed,
            made: vec![Vec::new(); channels],
            recent: VecDeque::new(),
            frames: [0; 2],
        }
    }

    /// Begins another fill, so many frames of the take after the last.
    pub fn restart(&mut self, frames_later: usize) {
        self.recent.push_back((None, frames_later));
        self.made.iter_mut().for_each(Vec::clear);
        self.frames = [0; 2];
    }

    /// The next frames, from near the take's frame `place`. `wanted` gives the spectrum so many frames into them.
    pub fn take(
        &mut self,
        frames: usize,
        place: Option<u64>,
        stock: &Stock,
        wanted: impl Fn(usize) -> Vec<Bands>,
    ) -> Vec<Vec<f32>> {
        let fade = (CROSSFADE_SECONDS * self.rate) as usize;
        while self.made[0].len() < frames + fade {
            let made = self.made[0].len();
            let piece = self.piece(place, stock, &wanted(made));
            let middle = wanted(made + piece.frames().min(frames.saturating_sub(made)) / 2);
            for (all, ((samples, own), wanted)) in
                self.made.iter_mut().zip(piece.channels.iter().zip(&piece.levels).zip(middle))
            {
                // One band's level is too uncertain in so short a piece to go by alone.
                let errors = smooth(
                    &Vec::from_iter(wanted.iter().zip(own).map(|(wanted, own)| wanted - own)),
                    1,
                );
                let gains = from_fn(|band| errors[band] - errors[band].clamp(-OWN_DB, OWN_DB));
                let samples = equalized(samples, &gains, self.rate, stock);
                let overlap = fade.min(made);
                for (step, (old, new)) in all[made - overlap..].iter_mut().zip(&samples).enumerate()
                {
                    let (rising, falling) =
                        (FRAC_PI_2 * (step as f32 + 0.5) / overlap as f32).sin_cos();
                    *old = falling * *old + rising * new;
                }
                // The filter's own start is left out.
                all.extend(&samples[if made == 0 { fade / 4 } else { overlap }..]);
            }
        }
        self.made.iter_mut().map(|all| all.drain(..frames).collect()).collect()
    }

    fn piece(&mut self, place: Option<u64>, stock: &Stock, wanted: &[Bands]) -> Snippet {
        self.seed = hash::mix(self.seed, 0);
        let all = stock.pauses.iter().map(Snippet::frames).sum::<usize>() as f64;
        let rest = (REST_SECONDS * self.rate).max(REST_SHARE * all) as usize;
        while self.recent.iter().skip(1).map(|it| it.1).sum::<usize>() > rest {
            self.recent.pop_front();
        }
        // In dB: a far pause and a short one are worse, and the seed decides among those that are as good.
        let cost = |it: &&Snippet| {
            let away =
                place.map_or(0.0, |place| place.abs_diff(it.start) as f64 / self.rate) as f32;
            let seconds = (it.frames() as f64 / self.rate) as f32;
            distance(&it.levels, wanted) + (0.03 * away).min(2.0) - 1.5 * seconds.min(1.0)
                + 1.5 * hash::unit(self.seed, it.start as i64)
        };
        let mut ranked =
            Vec::from_iter(if stock.pauses.is_empty() { stock.lulls } else { stock.pauses });
        sort_by_number(&mut ranked, cost);
        let is_rested =
            |it: &&&Snippet| self.recent.iter().all(|(start, _)| *start != Some(it.start));
        let pause = ranked.iter().find(is_rested).filter(|_| !stock.pauses.is_empty());
        let piece = match pause {
            Some(pause) => pause.without_hum(self.rate, stock),
            None => self.steady(&ranked[..ranked.len().min(STEADY_SNIPPETS)], stock),
        };
        self.recent.push_back((pause.map(|it| it.start), piece.frames()));
        self.frames[usize::from(pause.is_none())] += piece.frames();
        piece
    }

    fn steady(&self, snippets: &[&Snippet], stock: &Stock) -> Snippet {
        let frames = (STEADY_SECONDS * self.rate) as usize;
        let mut sums = vec![vec![0.0; frames]; self.made.len()];
        let snippets = Vec::from_iter(snippets.iter().map(|it| it.without_hum(self.rate, stock)));
        for (index, snippet) in (0..).zip(snippets.iter().cycle().take(STEADY_SNIPPETS)) {
            for (sums, noise) in sums.iter_mut().zip(snippet.blurred(
                frames,
                hash::mix(self.seed, index),
                stock.plans,
            )) {
                sums.iter_mut()
                    .zip(noise)
                    .for_each(|(sum, it)| *sum += it / (STEADY_SNIPPETS as f32).sqrt());
            }
        }
        Snippet::new(0, sums, self.rate, stock.plans)
    }
}
