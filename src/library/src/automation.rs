//! `--automate`: a knob's values over time, typed or from a CSV file.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use sough_synth::{Mix, ParamId};

use crate::files::read_text;
use crate::units::printable;
use crate::{Error, Time, find_key, paths};

/// The most points of one knob.
pub const MAX_AUTOMATION_POINTS: usize = 100_000;
const MAX_CSV_BYTES: usize = 16 << 20;
const FORM: &str = "write KEY=VALUE@TIME,… as in volume=-24@0,0@20s, or KEY=FILE.csv";

/// One knob's way through time. It runs straight along the knob's travel between the points, and
/// holds before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Automation {
    /// The part of the mix, counted from 0.
    pub part: usize,
    /// A continuous parameter.
    pub id: ParamId,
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

    /// Reads all that `--automate` takes: what [`parse`](Self::parse) does, `KEY=FILE.csv` with a
    /// time and a value in each row, or `FILE.csv` whose header names a key for each later column.
    pub fn load(text: &str, mix: &Mix, bpm: Option<f64>) -> Result<Vec<Self>, Error> {
        let is_csv = |name: &str| {
            ["csv", "tsv", "txt"].contains(&paths::extension(Path::new(name)).as_str())
        };
        let (key, path) = match text.split_once('=') {
            _ if Path::new(text).is_file() => (None, text),
            Some((key, name)) if is_csv(name) || Path::new(name).is_file() => (Some(key), name),
            None if is_csv(text) => (None, text),
            _ => return Self::parse(text, mix, bpm).map(|lane| vec![lane]),
        };
        let table = read_text(Path::new(path), MAX_CSV_BYTES)?;
        Self::from_csv(&table, key, mix, bpm)
            .map_err(|error| Error::Automation(format!("{path}: {error}")))
    }

    fn from_csv(
        text: &str,
        key: Option<&str>,
        mix: &Mix,
        bpm: Option<f64>,
    ) -> Result<Vec<Self>, Error> {
        let fail = |problem: &str| Error::Automation(problem.into());
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        let mut rows = (lines.filter(|(_, line)| !line.starts_with('#')))
            .map(|(number, line)| (number, cells(line)))
            .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
            .peekable();
        let is_header =
            |cell: &str| !cell.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let header = rows.next_if(|(_, cells)| is_header(&cells[0])).map(|(_, cells)| cells);
        let mut lanes = match (key, header) {
            (Some(key), _) => vec![Self::new(key, mix)?],
            (None, Some(header)) if header.len() > 1 => {
                header[1..].iter().map(|key| Self::new(key, mix)).collect::<Result<_, _>>()?
            }
            _ => {
                return Err(fail(
                    "name the key, as in volume=FILE.csv, or add a header: time,volume",
                ));
            }
        };
        for (number, cells) in rows {
            let at_line = |problem: String| fail(&format!("line {number}: {problem}"));
            if cells.len() > 1 + lanes.len() || cells.len() < 2 && key.is_some() {
                let wanted = 1 + lanes.len();
                return Err(at_line(format!("expected {wanted} columns, with the time first")));
            }
            for (lane, value) in lanes.iter_mut().zip(&cells[1..]).filter(|(_, it)| !it.is_empty())
            {
                lane.push(&cells[0], value, bpm).map_err(at_line)?;
            }
        }
        match lanes.iter().find(|lane| lane.points.is_empty()) {
            Some(empty) => Err(fail(&format!("it has no value for `{}`", empty.id.param().key()))),
            None => Ok(lanes),
        }
    }

    fn new(key: &str, mix: &Mix) -> Result<Self, Error> {
        let (part, id) = find_key(mix, key)?;
        if !id.param().domain().is_continuous() {
            let key = id.param().key();
            return Err(Error::Automation(format!(
                "`{key}` moves in steps, so only --set takes it"
            )));
        }
        Ok(Self { part, id, points: Vec::new() })
    }

    fn push(&mut self, time: &str, value: &str, bpm: Option<f64>) -> Result<(), String> {
        let seconds = match (Time::parse(time)?, bpm) {
            (Time::Beats(_), None) => return Err("bars and beats need --bpm here".into()),
            (time, bpm) => time.seconds(bpm.unwrap_or_default()),
        };
        let value = self.id.param().parse(value).map_err(|error| error.to_string())?;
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
        write!(out, "{}.{}=", self.part + 1, self.id.param().key())?;
        for (index, (seconds, value)) in self.points.iter().enumerate() {
            write!(out, "{}{value}@{seconds}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}

/// A row's cells, without empty ones at its end. Where commas do not part them, they are decimal.
fn cells(line: &str) -> Vec<String> {
    let separator = [';', '\t', ','].into_iter().find(|&it| line.contains(it));
    let parts: Vec<&str> = match separator {
        Some(separator) => line.trim_end_matches(separator).split(separator).collect(),
        None => line.split_whitespace().collect(),
    };
    parts.into_iter().map(|cell| cell.trim().trim_matches('"').replace(',', ".")).collect()
}
