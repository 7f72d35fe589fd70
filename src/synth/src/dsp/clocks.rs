//! A position for each octave of a fractal, in fixed point.
//!
//! At a steady rate a position is its step times the time since the origin, so any time can be
//! reached at once. A new rate carries on from where each octave stands, so it glides.

use sough_noise::Phase;

pub const MAX_OCTAVES: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Clocks<const OCTAVES: usize = MAX_OCTAVES>
where
    [Phase; OCTAVES]: Default,
{
    /// The positions at the time `since`.
    anchors: [Phase; OCTAVES],
    steps: [Phase; OCTAVES],
    since: i64,
    rate: f64,
    lacunarity: f32,
    running: bool,
}

impl<const OCTAVES: usize> Clocks<OCTAVES>
where
    [Phase; OCTAVES]: Default,
{
    /// Clocks that read 0 at `origin`. Until [`run`](Self::run), a rate holds from there.
    pub fn from_origin(origin: i64) -> Self {
        Self { since: origin, ..Self::default() }
    }

    /// From now on, a new rate holds only from the time at which it is set.
    pub fn run(&mut self) {
        self.running = true;
    }

    /// `rate` is in cells of the first octave per unit of time.
    pub fn set_rate(&mut self, time: i64, rate: f64, lacunarity: f32) {
        if (rate, lacunarity) == (self.rate, self.lacunarity) {
            return;
        }
        if self.running {
            self.anchors = std::array::from_fn(|octave| self.at(octave, time));
            self.since = time;
        }
        (self.rate, self.lacunarity) = (rate, lacunarity);
        let mut step = rate;
        for slot in &mut self.steps {
            // Rounding up makes a cell that should begin on a frame begin there, not just after.
            *slot = Phase::from_f64(step * (1.0 + 4.0 * f64::EPSILON)) + Phase((step > 0.0).into());
            step *= f64::from(lacunarity);
        }
    }

    pub fn at(&self, octave: usize, time: i64) -> Phase {
        self.anchors[octave] + self.steps[octave] * time.wrapping_sub(self.since)
    }

    pub fn step(&self, octave: usize) -> Phase {
        self.steps[octave]
    }
}
