//! `--automate`: a knob's values over time, typed or from a CSV file.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use sough_synth::{Knob, Mix, Unit};

use crate::table::{self, Problem, Row, Table};
use crate::units::printable;
use crate::{Error, Time, find_key, paths};

/// The most points of one knob.
pub const MAX_AUTOMATION_POINTS: usize = 100_000;
/// What a header may call the column of times, and the units that it may give them.
const TIME_NAMES: [&str; 8] =
    ["time", "t", "timestamp", "position", "zeit", "temps", "tiempo", "at"];
const TIME_UNITS: [(&str, &[&str]); 6] = [
    ("s", &["", "s", "sec", "secs", "seconds", "h:mm:ss", "hh:mm:ss", "mm:ss"]),
    ("ms", &["ms", "msec", "millis", "milliseconds"]),
    ("m", &["m", "min", "mins", "minutes"]),
    ("h", &["h", "hours"]),
    ("beats", &["beat", "beats"]),
    ("bars", &["bar", "bars"]),
];
/// What may open a line with a number after the rows. Any other word is a mistyped time.
const SUMMARIES: [&str; 9] = ["mean", "av", "median", "min", "max", "std", "sum", "total", "count"];
const FORM: &str = "write KEY=VALUE@TIME,… as in volume=-24@0,0@20s, or KEY=FILE.csv";

/// One knob's way through time. It runs straight along the knob's travel between the points, and
/// holds before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Automation {
    /// A continuous one.
    pub knob: Knob,
    /// Each time in seconds with its value, in order. Two at one time make a jump.
    pub points: Vec<(f64, f32)>,
}

impl Automation {
    /// Reads `KEY=VALUE@TIME,…`. It opens no file. Bars and beats need a `bpm`.
    pub fn parse(text: &str, mix: &Mix, bpm: Option<f64>) -> Result<Self, Error> {
        let (key, points) = text.split_once('=').ok_or(Error::Automation(FORM.into()))?;
        let mut lane = Self::new(key, mix)?;
        for point in points.trim_end_matches([',', ' ']).split(',') {
            let (value, time) = point.split_once('@').ok_or(Error::Automation(FORM.into()))?;
            let in_point = |problem| format!("in `{}`, {problem}", printable(point.trim()));
            lane.push(time, value, bpm).map_err(in_point).map_err(Error::Automation)?;
        }
        Ok(lane)
    }

    /// The key and the table that `KEY=FILE.csv` or `FILE.csv` names.
    pub fn table(text: &str) -> Option<(Option<&str>, &Path)> {
        let is_csv = |name: &str| {
            ["csv", "tsv", "txt"].contains(&paths::extension(Path::new(name)).as_str())
        };
        match text.split_once('=') {
            _ if Path::new(text).is_file() => Some((None, Path::new(text))),
            Some((key, name)) if is_csv(name) || Path::new(name).is_file() => {
                Some((Some(key), Path::new(name)))
            }
            None if is_csv(text) => Some((None, Path::new(text))),
            _ => None,
        }
    }

    /// Reads all that `--automate` takes: what [`parse`](Self::parse) does, `KEY=FILE.csv` with a
    /// time and a value in each row, or `FILE.csv` whose header names a key for each other column.
    pub fn load(text: &str, mix: &Mix, bpm: Option<f64>) -> Result<Vec<Self>, Error> {
        let Some((key, path)) = Self::table(text) else {
            return Self::parse(text, mix, bpm).map(|lane| vec![lane]);
        };
        let lane = key.map(|key| Self::new(key, mix)).transpose()?;
        table::read(path, |text| Self::from_table(&Table::parse(text)?, lane, mix, bpm))
    }

    /// `given` is the lane to fill, if its key was typed.
    fn from_table(
        table: &Table,
        given: Option<Self>,
        mix: &Mix,
        bpm: Option<f64>,
    ) -> Result<Vec<Self>, Problem> {
        let sums_up = |row: &Row| SUMMARIES.iter().any(|word| row.cell(0).starts_with(word));
        if let Some(row) = table.summary.iter().find(|row| row.numbers() > 0 && !sums_up(row)) {
            return Err(row.fault("this row has a value and no time; mend it, or remove it"));
        }
        let headings: Vec<_> = table.header.iter().map(|name| name_and_unit(name)).collect();
        let (time, time_unit) = time_column(&headings, mix)?;
        let unit = |column: usize| headings.get(column).map_or("", |heading| heading.1);
        let is_used = |&column: &usize| match headings.get(column) {
            // A column of remarks has no key and no number.
            Some((name, _)) => {
                !name.is_empty() && (table.has_numbers(column) || find_key(mix, name).is_ok())
            }
            None => table.rows.iter().any(|row| !row.cell(column).is_empty()),
        };
        let all = 0..table.width().max(headings.len());
        let others: Vec<usize> = all.filter(|&column| column != time).filter(is_used).collect();
        let named = |column: usize| {
            let unnamed = "name the key, as in volume=FILE.csv, or add a header: time,volume";
            let lane = Self::new(headings.get(column).ok_or(unnamed)?.0, mix);
            lane.map_err(|error| format!("in the header, {error}"))
        };
        let mut lanes = match (given, &others[..]) {
            (Some(lane), &[column]) => vec![(column, lane)],
            (Some(lane), _) => {
                let is_its = |&&column: &&usize| named(column).is_ok_and(|it| it.knob == lane.knob);
                let column = others.iter().find(is_its);
                vec![(*column.ok_or("expected 2 columns, a time and a value")?, lane)]
            }
            (None, _) => (others.iter().map(|&column| Ok((column, named(column)?))))
                .collect::<Result<_, Problem>>()?,
        };
        let is_alone = lanes.len() == 1 && others.len() == 1;
        for (column, lane) in &mut lanes {
            let heading = table.header.get(*column).map_or("", String::as_str);
            let is_factor = ["amp", "lin", "factor"].iter().any(|word| heading.contains(word));
            let is_level = lane.knob.param().domain().unit() == Unit::Decibels;
            if is_factor && is_level && !heading.contains("db") && find_key(mix, heading).is_err() {
                let (heading, key) = (printable(heading), lane.knob.param().key());
                return Err(format!("`{key}` is in dB; convert `{heading}`, and head it `dB`"));
            }
            for (time, value) in table.column(time).zip(table.column(*column)) {
                let ((row, time), (_, value)) = (time?, value?);
                if is_alone && value.is_empty() || !value.is_empty() && time.is_empty() {
                    return Err(row.fault("expected 2 columns, a time and a value"));
                } else if !value.is_empty() {
                    let (time, value) =
                        (with_unit(time, time_unit), with_unit(value, unit(*column)));
                    lane.push(&time, &value, bpm).map_err(|problem| row.fault(problem))?;
                }
            }
            if lane.points.is_empty() {
                return Err(format!("it has no value for `{}`", lane.knob.param().key()));
            }
        }
        Ok(lanes.into_iter().map(|(_, lane)| lane).collect())
    }

    fn new(key: &str, mix: &Mix) -> Result<Self, Error> {
        let knob = find_key(mix, key)?;
        if !knob.param().domain().is_continuous() {
            let key = knob.param().key();
            return Err(Error::Automation(format!(
                "`{key}` moves in steps, so only --set takes it"
            )));
        }
        Ok(Self { knob, points: Vec::new() })
    }

    /// Where the knob stands at a time.
    pub fn value_at(&self, seconds: f64) -> f32 {
        let next = self.points.partition_point(|&(time, _)| time <= seconds);
        let [(start, from), (end, to)] =
            [next.max(1) - 1, next.min(self.points.len() - 1)].map(|at| self.points[at]);
        let (domain, share) = (self.knob.param().domain(), (seconds - start) / (end - start));
        let travel = domain.to_travel(to) - domain.to_travel(from);
        if travel == 0.0 { from } else { domain.shift(from, share as f32 * travel) }
    }

    fn push(&mut self, time: &str, value: &str, bpm: Option<f64>) -> Result<(), String> {
        let seconds = match (Time::parse(time)?, bpm) {
            (Time::Beats(_), None) => return Err("bars and beats need --bpm here".into()),
            (time, bpm) => time.seconds(bpm.unwrap_or_default()),
        };
        let value = self.knob.param().parse(value).map_err(|error| error.to_string())?;
        if self.points.last().is_some_and(|&(before, _)| seconds < before) {
            return Err("the time goes back; list the points in order".into());
        } else if self.points.len() == MAX_AUTOMATION_POINTS {
            return Err(format!("a knob may have {MAX_AUTOMATION_POINTS} points"));
        }
        self.points.push((seconds, value));
        Ok(())
    }
}

/// The form that [`Automation::parse`] reads back to the bit.
impl Display for Automation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}=", self.knob)?;
        for (index, (seconds, value)) in self.points.iter().enumerate() {
            write!(out, "{}{value}@{seconds}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}

/// The two halves of a heading such as `time (ms)`, `cutoff [khz]`, `time_s` or `timems`.
fn name_and_unit(heading: &str) -> (&str, &str) {
    let is_time = |(name, _): &(&str, &str)| TIME_NAMES.contains(name);
    let halves =
        heading.split_once(['(', '[']).or(heading.split_once(['_', '/', ' ']).filter(is_time));
    let joined = heading.strip_prefix("time").filter(|unit| unit_of(unit).is_some());
    let (name, unit) = halves.or(joined.map(|unit| ("time", unit))).unwrap_or((heading, ""));
    (name.trim(), unit.trim_matches([')', ']', ' ']).trim_start_matches("in "))
}

/// The column of the times, which is the first unless a heading says otherwise, and their unit.
fn time_column(headings: &[(&str, &str)], mix: &Mix) -> Result<(usize, &'static str), Problem> {
    let is_count = |word: &str| ["sample", "frame", "tick"].iter().any(|it| word.starts_with(it));
    let is_unit = |name: &str| !name.is_empty() && (unit_of(name).is_some() || is_count(name));
    let named = headings.iter().position(|(name, _)| TIME_NAMES.contains(name) || is_unit(name));
    let is_other = |(name, _): &(&str, &str)| !name.is_empty() && find_key(mix, name).is_err();
    let Some(column) = named.or_else(|| headings.iter().position(is_other)) else {
        return if headings.is_empty() { Ok((0, "")) } else { Err("head a column `time`".into()) };
    };
    let (name, unit) = headings[column];
    let word = if unit.is_empty() && is_unit(name) { name } else { unit };
    let unit = unit_of(word).ok_or_else(|| {
        format!("its times are in `{}`; give them in s, ms, min, h, beats or bars", printable(word))
    })?;
    Ok((column, unit))
}

fn unit_of(word: &str) -> Option<&'static str> {
    TIME_UNITS.iter().find(|unit| unit.1.contains(&word)).map(|unit| unit.0)
}

/// A bare number with the unit of its column.
fn with_unit(cell: String, unit: &str) -> String {
    if cell.parse::<f64>().is_ok() { cell + unit } else { cell }
}
