//! Reads lanes of automation from a table.

use std::path::Path;

use sough_audio::paths;
use sough_support::printable;
use sough_synth::{Lane, Sound, Unit};

use crate::Error;
use crate::table::{self, Problem, Row, Table};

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

/// The key and the table that `KEY=FILE.csv` or `FILE.csv` names.
pub fn lane_table(text: &str) -> Option<(Option<&str>, &Path)> {
    let is_csv =
        |name: &str| ["csv", "tsv", "txt"].contains(&paths::extension(Path::new(name)).as_str());
    match text.split_once('=') {
        _ if Path::new(text).is_file() => Some((None, Path::new(text))),
        Some((key, name)) if is_csv(name) || Path::new(name).is_file() => {
            Some((Some(key), Path::new(name)))
        }
        None if is_csv(text) => Some((None, Path::new(text))),
        _ => None,
    }
}

/// The lanes that `text` gives or names.
pub fn load(text: &str, sound: &Sound, bpm: Option<f64>) -> Result<Vec<Lane>, Error> {
    let Some((key, path)) = lane_table(text) else {
        return Ok(vec![Lane::parse(text, sound, bpm)?]);
    };
    let lane = key.map(|key| Lane::new(key, sound)).transpose()?;
    table::read(path, |text| from_table(&Table::parse(text)?, lane, sound, bpm))
}

/// `given` is the lane to fill, if its key was typed.
fn from_table(
    table: &Table,
    given: Option<Lane>,
    sound: &Sound,
    bpm: Option<f64>,
) -> Result<Vec<Lane>, Problem> {
    let sums_up = |row: &Row| SUMMARIES.iter().any(|word| row.cell(0).starts_with(word));
    if let Some(row) = table.summary.iter().find(|row| row.numbers() > 0 && !sums_up(row)) {
        return Err(row.fault("this row has a value and no time; mend it, or remove it"));
    }
    let headings: Vec<_> = table.header.iter().map(|name| name_and_unit(name)).collect();
    let (time, time_unit) = time_column(&headings, sound)?;
    let unit = |column: usize| headings.get(column).map_or("", |heading| heading.1);
    let is_used = |&column: &usize| match headings.get(column) {
        // A column of remarks has no key and no number.
        Some((name, _)) => {
            !name.is_empty() && (table.has_numbers(column) || sound.find(name).is_ok())
        }
        None => table.rows.iter().any(|row| !row.cell(column).is_empty()),
    };
    let all = 0..table.width().max(headings.len());
    let others: Vec<usize> = all.filter(|&column| column != time).filter(is_used).collect();
    let named = |column: usize| {
        let unnamed = "name the key, as in volume=FILE.csv, or add a header: time,volume";
        let lane = Lane::new(headings.get(column).ok_or(unnamed)?.0, sound);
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
        if is_factor && is_level && !heading.contains("db") && sound.find(heading).is_err() {
            let (heading, key) = (printable(heading), lane.knob.param().key());
            return Err(format!("`{key}` is in dB; convert `{heading}`, and head it `dB`"));
        }
        for (time, value) in table.column(time).zip(table.column(*column)) {
            let ((row, time), (_, value)) = (time?, value?);
            if is_alone && value.is_empty() || !value.is_empty() && time.is_empty() {
                return Err(row.fault("expected 2 columns, a time and a value"));
            } else if !value.is_empty() {
                let (time, value) = (with_unit(time, time_unit), with_unit(value, unit(*column)));
                lane.push(&time, &value, bpm).map_err(|problem| row.fault(problem))?;
            }
        }
        if lane.points.is_empty() {
            return Err(format!("it has no value for `{}`", lane.knob.param().key()));
        }
    }
    Ok(lanes.into_iter().map(|(_, lane)| lane).collect())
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
fn time_column(headings: &[(&str, &str)], sound: &Sound) -> Result<(usize, &'static str), Problem> {
    let is_count = |word: &str| ["sample", "frame", "tick"].iter().any(|it| word.starts_with(it));
    let is_unit = |name: &str| !name.is_empty() && (unit_of(name).is_some() || is_count(name));
    let named = headings.iter().position(|(name, _)| TIME_NAMES.contains(name) || is_unit(name));
    let is_other = |(name, _): &(&str, &str)| !name.is_empty() && sound.find(name).is_err();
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
