//! A curve in dB against pink noise: straight over log frequency between its points, and level
//! beyond them.

use libm::{exp, expm1, log};
use toml::Value;

use sough_support::sort_by_number;

/// The most points in a curve. Three such curves fit in a preset.
pub const MAX_POINTS: usize = 10_000;
const AUDIBLE_HZ: [f32; 2] = [20.0, 20_000.0];
/// So far under its highest point, a curve is silent.
const SILENT_DB: f32 = 200.0;
const NEPERS_PER_DB: f64 = std::f64::consts::LN_10 / 10.0;

/// Points of Hz and dB, by rising frequency. Two at one frequency make an edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve(Vec<[f32; 2]>);

impl Curve {
    pub fn new(points: &[[f32; 2]]) -> Result<Self, String> {
        if points.len() > MAX_POINTS {
            return Err(format!("there are {} points; at most {MAX_POINTS} fit", points.len()));
        }
        for (number, &[hz, db]) in (1..).zip(points) {
            if !(hz.is_finite() && hz > 0.0) {
                return Err(format!(
                    "point {number} is at {hz} Hz; it needs a finite frequency above 0"
                ));
            } else if !db.is_finite() {
                return Err(format!(
                    "point {number} has a level of {db} dB; it needs a finite one, such as -120 for silence"
                ));
            }
        }
        let mut points = points.to_vec();
        // A list that runs downward meets each edge from its other side.
        if points.is_sorted_by(|a, b| a[0] >= b[0]) && !points.is_sorted_by(|a, b| a[0] <= b[0]) {
            points.reverse();
        }
        sort_by_number(&mut points, |point| point[0]);
        Ok(Self(points))
    }

    pub fn from_toml(value: &Value) -> Result<Self, String> {
        const EXAMPLE: &str = "like [[100, 0], [1000, -6]]";
        let number = |value: &Value| {
            Some(value.as_float().or(value.as_integer().map(|whole| whole as f64))? as f32)
        };
        let point = |(value, place): (&Value, usize)| {
            let pair = match value.as_array().map(Vec::as_slice) {
                Some([hz, db]) => number(hz).zip(number(db)),
                _ => None,
            };
            pair.map(<[f32; 2]>::from).ok_or_else(|| {
                format!("point {place} must be two numbers, Hz and dB, in a list {EXAMPLE}")
            })
        };
        let list =
            value.as_array().ok_or_else(|| format!("expected pairs of Hz and dB, {EXAMPLE}"))?;
        Self::new(&list.iter().zip(1..).map(point).collect::<Result<Vec<_>, _>>()?)
    }

    pub fn to_toml(&self) -> Value {
        // By way of its text, 0.7 stays 0.7 and does not become 0.699999988.
        let number = |value: f32| value.to_string().parse().unwrap_or(Value::Float(value.into()));
        Value::Array(self.0.iter().map(|point| Value::Array(point.map(number).into())).collect())
    }

    /// This curve with silence outside its points and outside [`AUDIBLE_HZ`], and the power in dBFS that it
    /// then has if 0 dB at 1 kHz is 0 dBFS per Hz. That power is the same at every sample rate.
    pub fn absolute(&self) -> Result<(Self, f32), String> {
        let (ends, [lowest, highest]) = (self.0.first().zip(self.0.last()), AUDIBLE_HZ);
        let ends = ends.map(|(first, last)| (first[0].max(lowest), last[0].min(highest)));
        let (low, high) = ends.filter(|(low, high)| low < high).ok_or_else(|| {
            format!("an absolute curve is silent outside its points, so it needs two that span some of {lowest} to {highest} Hz")
        })?;
        let below_top = self.0.partition_point(|point| point[0] < high);
        let top_db = level_db(&self.0, below_top, high.into()) as f32;
        let inner = self.0[..below_top].iter().copied().filter(|point| point[0] > low);
        let silence = self.0.iter().map(|point| point[1]).fold(f32::MIN, f32::max) - SILENT_DB;
        let points = [[low, silence], [low, curve_db(&self.0, low)]].into_iter().chain(inner);
        let curve = Self::new(&Vec::from_iter(points.chain([[high, top_db], [high, silence]])))?;
        let power = 1000.0 * curve.power_between(low.into(), high.into(), 0.0);
        Ok((curve, 10.0 * libm::log10(power) as f32))
    }

    pub fn points(&self) -> &[[f32; 2]] {
        &self.0
    }

    /// The power between two frequencies, where pink has 1 for each factor of e, less `offset_db`.
    /// Each stretch is a power law, so the integral is exact however narrow a peak is.
    pub fn power_between(&self, low_hz: f64, high_hz: f64, offset_db: f64) -> f64 {
        let mut above = self.0.partition_point(|point| f64::from(point[0]) <= low_hz);
        let (mut from, mut power) = (low_hz, 0.0);
        while from < high_hz {
            let to = self.0.get(above).map_or(high_hz, |point| high_hz.min(point[0].into()));
            if to > from {
                let [a, b] =
                    [from, to].map(|hz| (level_db(&self.0, above, hz) - offset_db) * NEPERS_PER_DB);
                let fall = -(a - b).abs();
                power += log(to / from)
                    * exp(a.max(b))
                    * if fall < 0.0 { expm1(fall) / fall } else { 1.0 };
            }
            (from, above) = (to, above + 1);
        }
        power
    }
}

/// The level in dB at `hz` of a curve whose points are sorted, as [`Patch::points`](crate::Patch::points)
/// gives them. On an edge it is the level just above.
pub fn curve_db(points: &[[f32; 2]], hz: f32) -> f32 {
    level_db(points, points.partition_point(|point| point[0] <= hz), hz.into()) as f32
}

/// The level at `hz`, in the stretch that ends at point number `above`.
fn level_db(points: &[[f32; 2]], above: usize, hz: f64) -> f64 {
    let point = |index: usize| points.get(index).map(|point| point.map(f64::from));
    match (point(above.wrapping_sub(1)), point(above)) {
        (Some([low_hz, low_db]), Some([high_hz, high_db])) => {
            low_db + (high_db - low_db) * log(hz / low_hz) / log(high_hz / low_hz)
        }
        (Some([_, db]), None) | (None, Some([_, db])) => db,
        (None, None) => 0.0,
    }
}
