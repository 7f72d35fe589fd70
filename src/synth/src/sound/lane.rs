//! One knob's way through time.

use std::fmt::{self, Display, Formatter};

use sough_support::{Length, printable};

use super::{Knob, Sound};
use crate::error::Error;

const MAX_POINTS: usize = 100_000;
const FORM: &str = "write KEY=VALUE@TIME,… as in volume=-24@0,0@20s, or KEY=FILE.csv";

/// A knob's automation. It runs straight along the knob's travel between the points, and holds before
/// the first and after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// A continuous one.
    pub knob: Knob,
    /// Each time in seconds with its value, in order. Two at one time make a jump.
    pub points: Vec<(f64, f32)>,
}

impl Lane {
    /// A lane with no points yet, for the knob of `sound` with this key.
    pub fn new(key: &str, sound: &Sound) -> Result<Self, Error> {
        let knob = sound.find(key)?;
        if !knob.param().domain().is_continuous() {
            let key = knob.param().key();
            return Err(Error::Other(format!("`{key}` moves in steps, so it can only be set")));
        }
        Ok(Self { knob, points: Vec::new() })
    }

    /// Reads `KEY=VALUE@TIME,…`. Bars and beats need a `bpm`.
    pub fn parse(text: &str, sound: &Sound, bpm: Option<f64>) -> Result<Self, Error> {
        let (key, points) = text.split_once('=').ok_or(Error::Other(FORM.into()))?;
        let mut lane = Self::new(key, sound)?;
        for point in points.trim_end_matches([',', ' ']).split(',') {
            let (value, time) = point.split_once('@').ok_or(Error::Other(FORM.into()))?;
            let in_point = |problem| format!("in `{}`, {problem}", printable(point.trim()));
            lane.push(time, value, bpm).map_err(in_point).map_err(Error::Other)?;
        }
        Ok(lane)
    }

    /// Adds a point from typed text.
    pub fn push(&mut self, time: &str, value: &str, bpm: Option<f64>) -> Result<(), String> {
        let seconds = match (Length::parse(time)?, bpm) {
            (Length::Seconds(seconds), _) => seconds,
            (beats @ Length::Beats(_), Some(bpm)) => beats.seconds(1, bpm),
            (Length::Beats(_), None) => {
                return Err("bars and beats need a steady tempo here".into());
            }
            _ => return Err("give the time in seconds".into()),
        };
        let value = self.knob.param().parse(value).map_err(|error| error.to_string())?;
        if self.points.last().is_some_and(|&(before, _)| seconds < before) {
            return Err("the time goes back; list the points in order".into());
        } else if self.points.len() == MAX_POINTS {
            return Err(format!("a knob may have {MAX_POINTS} points"));
        }
        self.points.push((seconds, value));
        Ok(())
    }

    /// The frame of the point with this index.
    pub(crate) fn frame(&self, point: usize, rate: f32) -> i64 {
        (self.points[point].0 * f64::from(rate)).round() as i64
    }

    /// How many points have been reached at a frame.
    pub(crate) fn reached(&self, frame: i64, rate: f32) -> usize {
        self.points.partition_point(|point| (point.0 * f64::from(rate)).round() as i64 <= frame)
    }

    /// Where the knob stands at a frame.
    pub(crate) fn value(&self, frame: i64, rate: f32) -> f32 {
        let next = self.reached(frame, rate);
        if next == 0 || next == self.points.len() {
            return self.points[next.max(1) - 1].1;
        }
        let [start, end] = [next - 1, next].map(|point| self.frame(point, rate));
        let (domain, from, to) =
            (self.knob.param().domain(), self.points[next - 1].1, self.points[next].1);
        let share = (frame - start) as f32 / (end - start) as f32;
        domain.shift(from, share * (domain.to_travel(to) - domain.to_travel(from)))
    }
}

/// The form that [`Lane::parse`] reads back to the bit.
impl Display for Lane {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let points = self.points.iter().map(|(seconds, value)| format!("{value}@{seconds}"));
        write!(out, "{}={}", self.knob, Vec::from_iter(points).join(","))
    }
}
