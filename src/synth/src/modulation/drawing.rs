//! A modulator's drawn shape: points joined by curves, or equal steps. It lasts one cell.

use std::fmt::{self, Display, Formatter};

use toml::Value;

use crate::dsp::lerp;
use crate::error::Error;
use crate::params::MODULATORS;

/// The most points or steps in a drawing.
pub const MAX_DRAWN_POINTS: usize = 32;
const FORM: &str = "give up to 32 steps from -1 to 1, like [1, -1, 0.5, -1], or up to 32 points in order, each a place from 0 \
    to 1, a value and if you like a bend from -1 to 1, like [[0, -1, 0.5], [1, 1]]";

/// What a modulator with `shape = "drawn"` plays. It has a fixed size, so that the audio thread can copy it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawing {
    points: [[f32; 3]; MAX_DRAWN_POINTS],
    count: usize,
    has_steps: bool,
}

/// A gate that is open for the first half of the cell.
impl Default for Drawing {
    fn default() -> Self {
        Self::of_steps(&[1.0, -1.0]).expect("they are in range")
    }
}

impl Drawing {
    /// Each point is a place in the cell, a value, and the bend of the curve to the next. Above 0 that starts
    /// fast and settles slowly. Two points at one place make a jump, and the last leads on to the next cell's first.
    pub fn of_points(given: &[[f32; 3]]) -> Result<Self, Error> {
        let fits = |&[place, value, bend]: &[f32; 3]| {
            (0.0..=1.0).contains(&place) && value.abs() <= 1.0 && bend.abs() <= 1.0
        };
        if !(1..=MAX_DRAWN_POINTS).contains(&given.len())
            || !given.iter().all(fits)
            || !given.is_sorted_by_key(|it| it[0])
        {
            return Err(Error::Other(FORM.into()));
        }
        let points = std::array::from_fn(|at| given.get(at).copied().unwrap_or_default());
        Ok(Self { points, count: given.len(), has_steps: false })
    }

    /// Each value holds for an equal share of the cell.
    pub fn of_steps(values: &[f32]) -> Result<Self, Error> {
        let points = values
            .iter()
            .enumerate()
            .map(|(at, &value)| [at as f32 / values.len() as f32, value, 0.0]);
        Ok(Self { has_steps: true, ..Self::of_points(&Vec::from_iter(points))? })
    }

    /// Its points, or the start of each step.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points[..self.count]
    }

    /// Whether it is made of steps.
    pub fn has_steps(&self) -> bool {
        self.has_steps
    }

    /// Its value at a place from 0 to 1.
    pub fn at(&self, place: f32) -> f32 {
        let next = self.points().partition_point(|point| point[0] <= place);
        let ([start, from, bend], [end, to, _]) =
            (self.points[(next + self.count - 1) % self.count], self.points[next % self.count]);
        let (start, end) = (start - f32::from(next == 0), end + f32::from(next == self.count));
        let share =
            if self.has_steps || end <= start { 0.0 } else { (place - start) / (end - start) };
        let curve = |x: f32| libm::powf(x, 1.0 + 5.0 * bend.abs());
        lerp(from, to, if bend > 0.0 { 1.0 - curve(1.0 - share) } else { curve(share) })
    }

    /// The same course in so many steps, or with none, as points.
    pub fn with_steps(&self, count: Option<usize>) -> Self {
        let Some(count) = count else { return Self { has_steps: false, ..*self } };
        let value =
            |step: usize| (self.at((step as f32 + 0.5) / count as f32) * 100.0).round() / 100.0;
        Self::of_steps(&Vec::from_iter((0..count).map(value))).unwrap_or(*self)
    }

    /// Gives a value to every step from one place to another. Points stay as they are.
    pub fn paint(&mut self, places: [f32; 2], value: f32) {
        let [from, to] =
            places.map(|place| ((place * self.count as f32) as usize).min(self.count - 1));
        if self.has_steps {
            self.points[from.min(to)..=from.max(to)]
                .iter_mut()
                .for_each(|step| step[1] = value.clamp(-1.0, 1.0));
        }
    }

    /// Adds a point and returns its index, unless it has steps or no room.
    pub fn insert(&mut self, [place, value]: [f32; 2]) -> Option<usize> {
        let (mut points, index) =
            (self.points().to_vec(), self.points().partition_point(|it| it[0] <= place));
        points.insert(index, [place, value, 0.0]);
        *self = Self::of_points(&points).ok().filter(|_| !self.has_steps)?;
        Some(index)
    }

    /// Removes a point, unless it is the only one.
    pub fn remove(&mut self, index: usize) {
        let others = self.points().iter().enumerate().filter(|it| it.0 != index).map(|it| *it.1);
        *self = Self::of_points(&Vec::from_iter(others)).unwrap_or(*self);
    }

    /// Moves a point. It stops at its neighbor's place, where the two make a jump.
    pub fn move_point(&mut self, index: usize, [place, value]: [f32; 2]) {
        if index < self.count && !self.has_steps {
            let first = self.points()[..index].last().map_or(0.0, |it| it[0]);
            let last = self.points().get(index + 1).map_or(1.0, |it| it[0]);
            self.points[index][..2]
                .copy_from_slice(&[place.clamp(first, last), value.clamp(-1.0, 1.0)]);
        }
    }

    /// Bends the curve after a point, so that its middle comes as near to `value` as it can.
    pub fn bend_through(&mut self, index: usize, value: f32) {
        if let Some([[_, from, bend], [_, to, _]]) =
            self.points[..self.count].get_mut(index..index + 2)
            && from != to
        {
            let share = ((value - *from) / (*to - *from)).clamp(1e-3, 0.999);
            let amount = (-libm::log2f(share.min(1.0 - share)) - 1.0) / 5.0;
            *bend = (amount.min(1.0).copysign(share - 0.5) * 100.0).round() / 100.0 + 0.0;
        }
    }

    /// The modulator whose drawing a key such as `mod1.points` names.
    pub fn modulator_of(key: &str) -> Option<usize> {
        let key = key.trim().to_lowercase();
        let number: usize = key.strip_prefix("mod")?.strip_suffix(".points")?.parse().ok()?;
        number.checked_sub(1).filter(|&index| index < MODULATORS)
    }

    pub(crate) fn read(value: &Value) -> Result<Self, Error> {
        let numbers = |list: &Value| -> Option<Vec<f32>> {
            list.as_array()?
                .iter()
                .map(|it| it.as_float().or(it.as_integer().map(|it| it as f64)).map(|it| it as f32))
                .collect()
        };
        let point = |point: &Value| match numbers(point)?[..] {
            [place, value] => Some([place, value, 0.0]),
            ref all => all.try_into().ok(),
        };
        let points = || value.as_array()?.iter().map(point).collect::<Option<Vec<_>>>();
        numbers(value).map_or_else(
            || Self::of_points(&points().unwrap_or_default()),
            |steps| Self::of_steps(&steps),
        )
    }
}

/// As a preset has it.
impl Display for Drawing {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let text = |&[place, value, bend]: &[f32; 3]| match bend {
            _ if self.has_steps => value.to_string(),
            0.0 => format!("[{place}, {value}]"),
            _ => format!("[{place}, {value}, {bend}]"),
        };
        write!(out, "[{}]", Vec::from_iter(self.points().iter().map(text)).join(", "))
    }
}
