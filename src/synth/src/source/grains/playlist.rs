//! The order in which a recording's pieces play.
//!
//! Time passes in rounds. Each plays every piece once, so all rounds are equally long, and any of them
//! can be found at once. The seed and the round's number shuffle the pieces, and swaps then improve
//! the joins. A round opens with a piece that only its number picks, so the one before can lead to it.

use sough_noise::{Phase, hash};

use crate::source::recording::material::{Material, Piece};
use crate::source::recording::stored::MAX_PIECES;

/// The swaps that are tried in a round, which bounds its cost.
const MOST_SWAPS: usize = 768;
/// Costs are squares of quarters of a dB. Joins within 1 dB are all as good, and the hash adds up to 2 dB
/// so that rounds differ.
const GOOD_JOIN: u32 = 4;
const CHANCE: u64 = 64;
/// The cost of a piece that might return soon after the end of its round, and of two in their recorded order.
const TOO_SOON: u32 = 100;
const AS_RECORDED: u32 = 1 << 20;
/// A loop's pieces are sped up or slowed down by at most this share to fill it.
const MOST_STRETCH: f64 = 0.06;

/// Which pieces a round plays, and how.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Program {
    /// Which cutting they come from, the first of them, and how many.
    pub length: usize,
    pub first: usize,
    pub count: usize,
    /// The range of their pitches.
    pub semitones: f32,
}

/// One playing of a piece. Its times are in the recording's frames.
#[derive(Clone, Copy, Default)]
pub struct Grain {
    pub piece: Piece,
    pub start: Phase,
    pub end: Phase,
    pub speed: f64,
    pub seed: u64,
}

/// How a loop ends: after so many whole rounds, with some pieces of one more.
#[derive(Clone, Copy)]
struct Closing {
    rounds: i64,
    count: usize,
    last: u8,
    /// Of the whole loop.
    frames: i64,
}

pub struct Playlist {
    seed: u64,
    program: Program,
    /// The length of a whole round.
    frames: i64,
    closing: Option<Closing>,
    round: i64,
    order: [u8; MAX_PIECES],
    /// How many of those this round plays, and how many it has.
    count: usize,
    played: usize,
    /// The factor on their speeds that keeps the round's length.
    pace: f64,
    /// When the next piece starts, and when the round ends.
    next: Phase,
    end: Phase,
}

impl Playlist {
    /// With `loop_frames` it repeats after about that time.
    pub fn new(seed: u64, program: Program, loop_frames: Option<f64>, material: &Material) -> Self {
        let (order, next, end) = ([0; MAX_PIECES], Phase(0), Phase(0));
        let (frames, closing, round, count, played, pace) = (0, None, 0, 0, 0, 1.0);
        let mut list =
            Self { seed, program, frames, closing, round, order, count, played, pace, next, end };
        list.frames = list.sum(0..program.count, material);
        loop_frames.inspect(|&frames| list.close(frames, material));
        list
    }

    /// The time after which it repeats, if it does.
    pub fn loop_frames(&self) -> Option<i64> {
        self.closing.map(|closing| closing.frames)
    }

    /// Goes to the start of the round that holds a time.
    pub fn seek(&mut self, frame: i64, material: &Material) {
        let pass = self.closing.map_or(0, |it| frame - frame.rem_euclid(it.frames));
        let round = (frame - pass).div_euclid(self.frames);
        let round = self.closing.map_or(round, |it| round.min(it.rounds));
        self.end = Phase(i128::from(pass + round * self.frames) << 64);
        self.begin(round, self.opening(round), material);
    }

    /// The next grain. Another `program` starts a new round there, after the piece `last`.
    pub fn next(&mut self, program: Program, last: Piece, material: &Material) -> Grain {
        if program != self.program {
            (self.program, self.closing, self.end) = (program, None, self.next);
            self.frames = self.sum(0..program.count, material);
            let cost = |&at: &usize| {
                let piece = self.piece(at, material);
                self.cost(last, piece, material.mismatch(last.to, piece.from))
            };
            let tried = (1..=4)
                .map(|draw| (self.draw(self.round + 1, draw) % program.count as u64) as usize);
            self.begin(self.round + 1, tried.min_by_key(cost).unwrap_or(0), material);
        } else if self.played == self.count {
            let round = self.after(self.round);
            self.begin(round, self.opening(round), material);
        }
        let (at, start) = (usize::from(self.order[self.played]), self.next);
        let (piece, speed) = (self.piece(at, material), self.pitch(at) * self.pace);
        self.played += 1;
        self.next = match self.played == self.count {
            true => self.end,
            false => start + Phase::from_f64(f64::from(material.frames(piece)) / speed),
        };
        Grain {
            piece,
            start,
            end: self.next,
            speed,
            seed: self.draw(self.round, 0x100 + at as u64),
        }
    }

    /// Finds the pieces that come nearest to filling a loop.
    fn close(&mut self, wanted: f64, material: &Material) {
        let rounds = (wanted.ceil() as i64 - 1).max(0) / self.frames;
        self.closing = Some(Closing { rounds, count: 1, last: 0, frames: 1 });
        self.shuffle(rounds, self.opening(rounds), material);
        let length =
            |at: usize| i64::from(material.frames(self.piece(self.order[at].into(), material)));
        let (mut count, mut frames) = (0, rounds * self.frames);
        while count + 1 < self.program.count && ((frames + length(count)) as f64) < wanted {
            (count, frames) = (count + 1, frames + length(count));
        }
        // The last piece may be any that is left, in place of the one that passes the end or the one before.
        let lasts =
            (count..self.program.count).flat_map(|at| [(count, at), (count.max(2) - 1, at)]);
        let total = |(place, at): (usize, usize)| {
            frames + length(at) - (place..count).map(length).sum::<i64>()
        };
        let error = |&choice: &(usize, usize)| (total(choice) - wanted as i64).abs();
        let best = lasts.filter(|&(place, _)| place <= count).min_by_key(error);
        let (place, at, frames) = match best.filter(|it| error(it) as f64 <= MOST_STRETCH * wanted)
        {
            Some(choice) => (choice.0, choice.1, total(choice)),
            None => (count, count, (wanted.ceil() as i64).max(frames + 1)),
        };
        self.closing = Some(Closing { rounds, count: place + 1, last: self.order[at], frames });
    }

    fn after(&self, round: i64) -> i64 {
        if self.closing.is_some_and(|it| it.rounds == round) { 0 } else { round + 1 }
    }

    /// Starts a round where the last one ends.
    fn begin(&mut self, round: i64, opening: usize, material: &Material) {
        self.shuffle(round, opening, material);
        let mut frames = self.frames;
        self.count = self.program.count;
        if let Some(closing) = self.closing.filter(|it| it.rounds == round) {
            (self.count, frames) = (closing.count, closing.frames - round * self.frames);
            self.order[self.count - 1] = closing.last;
        }
        let order = || self.order[..self.count].iter().map(|&at| usize::from(at));
        let taken = order().map(|at| self.sum([at], material) as f64 / self.pitch(at));
        self.pace = taken.sum::<f64>() / self.sum(order(), material) as f64;
        (self.played, self.next) = (0, self.end);
        self.end = self.next + Phase(i128::from(frames) << 64);
    }

    fn shuffle(&mut self, round: i64, opening: usize, material: &Material) {
        let Program { length, first, count, .. } = self.program;
        let (mut order, seed) = (std::array::from_fn(|at| at as u8), self.draw(round, 5));
        order.swap(0, opening);
        for at in 2..count {
            order.swap(at, 1 + (hash::mix(seed, at as u64) % at as u64) as usize);
        }
        self.round = round;
        let (cutting, after) = (&material.cuttings[length], self.after(round));
        let (follower, sides) = (self.opening(after), [round, after].map(|it| self.side(it)));
        // Of the piece at a place, with its join to the next.
        let cost = |order: &[u8; MAX_PIECES], place: usize| {
            let at = usize::from(order[place]);
            let next = if place + 1 < count { order[place + 1].into() } else { follower };
            let [a, b] = [at, next].map(|at| first + at);
            let is_soon = (place < count / 4 && at % 2 != sides[0])
                || (count - place <= count / 4 && at % 2 == sides[1]);
            let mismatch = cutting.mismatches[a * cutting.pieces.len() + b];
            self.cost(cutting.pieces[a], cutting.pieces[b], mismatch)
                + TOO_SOON * u32::from(is_soon)
        };
        for swap in (0..MOST_SWAPS.min(3 * count * count) as u64).filter(|_| count > 2) {
            let bits = hash::mix(seed, MAX_PIECES as u64 + swap);
            let [a, b] = [bits as u32, (bits >> 32) as u32].map(|it| 1 + it as usize % (count - 1));
            let (a, b) = (a.min(b), a.max(b));
            let near = |order: &_| {
                cost(order, a - 1)
                    + cost(order, a)
                    + cost(order, b)
                    + u32::from(b > a + 1) * cost(order, b - 1)
            };
            let before = near(&order);
            order.swap(a, b);
            if near(&order) >= before {
                order.swap(a, b);
            }
        }
        self.order = order;
    }

    fn cost(&self, a: Piece, b: Piece, mismatch: u8) -> u32 {
        let chance =
            hash::mix(self.seed ^ self.round as u64, (a.to << 16 | b.from) as u64) % CHANCE;
        let order = u32::from(a.to == b.from) + u32::from(a == b) * 2;
        u32::from(mismatch).max(GOOD_JOIN).pow(2) + chance as u32 + AS_RECORDED * order
    }

    /// A round opens with even or with odd pieces, and the one before closes with the others.
    fn side(&self, round: i64) -> usize {
        self.opening(round) % 2
    }

    fn opening(&self, round: i64) -> usize {
        (self.draw(round, 0) % self.program.count as u64) as usize
    }

    fn pitch(&self, at: usize) -> f64 {
        let share = hash::unit(self.draw(self.round, 6), at as i64) - 0.5;
        libm::exp2(f64::from(share * self.program.semitones) / 12.0)
    }

    fn draw(&self, round: i64, tag: u64) -> u64 {
        hash::mix(hash::mix(self.seed, round as u64), tag)
    }

    fn piece(&self, at: usize, material: &Material) -> Piece {
        material.cuttings[self.program.length].pieces[self.program.first + at]
    }

    fn sum(&self, pieces: impl IntoIterator<Item = usize>, material: &Material) -> i64 {
        pieces.into_iter().map(|at| i64::from(material.frames(self.piece(at, material)))).sum()
    }
}
