//! Reads a curve from a table of frequencies and levels: CSV, or the text that REW and Audacity
//! export.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sough_support::{printable, shorten, units};
use sough_synth::MAX_POINTS;

use crate::Error;
use crate::table::{self, Problem, Table};

/// A table with too many rows is averaged down to this, which is finer than any hum needs.
const POINTS_PER_OCTAVE: f64 = 384.0;
/// Audacity's shortest spectrum has this many rows.
const FEWEST_BINS: usize = 63;
/// No measurement lies further from 0 dB. A larger number was meant for another column.
const MAX_LEVEL_DB: f64 = 400.0;
/// A table that ends below this has frequencies in another unit, or the numbers of its bands.
const LOWEST_TOP_HZ: f64 = 24.0;
/// Parts of the names that mark a column, the surest first.
const FREQUENCY_WORDS: [&str; 9] =
    ["cent", "mid", "nominal", "freq", "fréq", "frec", "hz", "част", "гц"];
const LEVEL_WORDS: [&str; 11] =
    ["db", "дб", "spl", "level", "pegel", "leq", "gain", "mag", "amp", "raw", "psd"];

/// Hz, and dB.
type Point = [f64; 2];

/// What the levels in a table measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Bands as wide as a share of their frequency, or a response. Pink noise is level.
    Bands,
    /// Bands of one width, as in an FFT. White noise is level.
    Density,
    /// Spectrum levels in dBFS per Hz, which the sound is to have as they are.
    Absolute,
}

impl Scale {
    const NAMES: [(&str, Self); 3] =
        [("bands", Self::Bands), ("density", Self::Density), ("absolute", Self::Absolute)];

    /// Levels on this scale as those of a curve, on which pink noise is level. They agree at 1 kHz.
    pub(crate) fn against_pink(self, mut points: Vec<Point>) -> Vec<[f32; 2]> {
        if self != Self::Bands {
            points.iter_mut().for_each(|[hz, db]| *db += 10.0 * libm::log10(*hz / 1000.0));
        }
        // An absolute curve gets two more points at each end.
        let most = if self == Self::Absolute { MAX_POINTS - 4 } else { MAX_POINTS };
        thinned(points, most).into_iter().map(|point| point.map(|value| value as f32)).collect()
    }
}

/// A table's curve.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Hz and dB relative to pink noise, by rising frequency.
    pub points: Vec<[f32; 2]>,
    /// A sentence on how the table was read, and how to have it read the other way.
    pub reading: String,
}

/// The file that `FILE` or `FILE:SCALE` names, and the scale that it asks for.
pub fn table_and_scale(text: &str) -> (PathBuf, Option<Scale>) {
    let named =
        text.rsplit_once(':').filter(|_| !Path::new(text).is_file()).and_then(|(path, word)| {
            let (_, scale) =
                Scale::NAMES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name))?;
            Some((path.into(), Some(*scale)))
        });
    named.unwrap_or((text.into(), None))
}

/// Reads a table on this `scale`, or else on the one that its header and its rows show.
pub fn read_curve(path: &Path, scale: Option<Scale>) -> Result<Curve, Error> {
    let Levels { points, scale: shown, columns } =
        table::read(path, |text| match text.trim_start().strip_prefix("filtercurve:") {
            Some(settings) => filter_curve(settings),
            None => levels(&Table::parse(text)?),
        })?;
    let name = printable(path.file_name().unwrap_or_default().display());
    let scale = scale.unwrap_or(shown);
    let how = match scale {
        Scale::Bands => format!(
            "as levels in bands, where pink noise is flat; if white noise is, as in an FFT, name it \
             `{name}:density` or head the levels `dB/Hz`"
        ),
        Scale::Absolute => "as spectrum levels in dBFS per Hz".into(),
        Scale::Density => {
            format!(
                "as the bins of an FFT, where white noise is flat; if pink noise is, name it \
                 `{name}:bands` or head the levels `dB per band`"
            )
        }
    };
    let reading = format!("{name}: read {} points{columns} {how}", points.len());
    Ok(Curve { points: scale.against_pink(points), reading })
}

/// Reads `[[HZ,DB],…]` as it would a table with those rows.
pub(crate) fn listed_curve(list: &str, scale: Scale) -> Result<Vec<[f32; 2]>, Problem> {
    let pairs = list.split(']').map(|pair| pair.trim_matches(['[', ',', ' ']));
    let read = |(pair, number): (&str, usize)| {
        let (hz, db) = pair.split_once(',').unwrap_or((pair, ""));
        point(hz.trim(), 1.0, db.trim(), false)
            .map_err(|problem| format!("point {number}: {problem}"))
    };
    let points = pairs.filter(|pair| !pair.is_empty()).zip(1..).map(read);
    Ok(scale.against_pink(in_order(points.collect::<Result<_, _>>()?)?))
}

struct Levels {
    /// By rising frequency.
    points: Vec<Point>,
    scale: Scale,
    /// Which part of the table they are from, unless that goes without saying.
    columns: String,
}

fn levels(table: &Table) -> Result<Levels, Problem> {
    let [frequency, level] = columns(table)?;
    let name = |column: usize| table.header.get(column).map_or("", String::as_str);
    let hz_per_unit = if name(frequency).contains("khz") { 1000.0 } else { 1.0 };
    let is_linear = is_linear(name(level))?;
    let mut points = Vec::new();
    for (hz, db) in table.column(frequency).zip(table.column(level)) {
        let ((row, hz), (_, db)) = (hz?, db?);
        points.push(point(&hz, hz_per_unit, &db, is_linear).map_err(|it| row.fault(it))?);
    }
    let points = in_order(points)?;
    let may_be_linear = ["mag", "amp", "gain"].iter().any(|word| name(level).contains(word))
        && !name(level).contains("db")
        && points.iter().all(|point| (0.0..=2.0).contains(&point[1]));
    if may_be_linear && !is_linear {
        let name = printable(name(level));
        return Err(format!("`{name}` may be a factor or a level; add `(linear)` or `(dB)` to it"));
    }
    let mut columns = String::new();
    if table.width() > 2 {
        columns += &format!(" from columns {} and {}", frequency + 1, level + 1);
    }
    if is_linear
        && points.iter().all(|point| point[1] > 20.0)
        && name(level).contains("level")
        && !name(level).contains("factor")
    {
        return Err(format!(
            "`{}` may be in dB; add `(dB)` or `(factor)` to it",
            printable(name(level))
        ));
    } else if is_linear {
        columns += ", with linear magnitudes,";
    }
    if !table.summary.is_empty() {
        columns += &format!(" without the {} lines of words after them,", table.summary.len());
    }
    Ok(Levels { scale: scale(table, name(level), &points), points, columns })
}

/// The columns of the frequency and of the level.
fn columns(table: &Table) -> Result<[usize; 2], Problem> {
    let marked = |words: &[&str], other: Option<usize>| {
        let has = |word: &&str| {
            (0..table.header.len()).find(|&at| Some(at) != other && table.header[at].contains(word))
        };
        words.iter().find_map(has)
    };
    let level = marked(&LEVEL_WORDS, None);
    let frequency = marked(&FREQUENCY_WORDS, level);
    let first = (0..).find(|&at| !table.rows[0].cell(at).is_empty()).unwrap_or(0);
    match (frequency, level, table.width() - first) {
        (Some(frequency), Some(level), _) => Ok([frequency, level]),
        (Some(frequency), None, 2) if frequency > first => Ok([frequency, first]),
        (Some(frequency), None, _) => Ok([frequency, frequency + 1]),
        (None, Some(level), 2) if level == first => Ok([first + 1, first]),
        (None, Some(level), 3..) if level != first + 1 => Err(UNCLEAR.into()),
        (None, _, 3..) if !leads_with_frequency(table, first) => Err(UNCLEAR.into()),
        _ => Ok([first, first + 1]),
    }
}

const UNCLEAR: &str = "it is not clear which columns to take; give each point a row, under a header \
    such as `Hz,dB`, and write decimals with a point";

/// Whether the `first` of several columns without names has the frequencies, as in a file of
/// frequency, level and phase. It may also count the rows, or open rows that each hold a whole
/// curve, or be the half of a number with a decimal comma.
fn leads_with_frequency(table: &Table, first: usize) -> bool {
    let number = |cell: &str| cell.replace(',', ".").parse::<f64>().ok();
    let down: Vec<f64> = table.rows.iter().filter_map(|row| number(row.cell(first))).collect();
    let across: Vec<f64> = table.rows[0].cells().filter_map(number).collect();
    let has_points = table.rows.iter().any(|row| row.cells().any(|cell| cell.contains('.')));
    // Decimals have no sign, and are not the same in every row.
    let is_whole = table.rows.iter().any(|row| row.cell(first + 1).starts_with('-'))
        && table.width() == first + 3
        || table.rows.iter().all(|row| row.cells().skip(first + 2).all(|cell| cell == "0"));
    (down.is_sorted() || down.is_sorted_by(|a, b| a >= b))
        && !down.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
        && !(across.is_sorted() && down.len() <= across.len())
        && (has_points || is_whole || table.separator != b',')
}

/// Whether a column of this name has factors on the amplitude in place of decibels.
fn is_linear(name: &str) -> Result<bool, Problem> {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    // A sound level that is called linear is one with no weighting.
    let is_linear = !["db", "spl", "leq", "pegel"].iter().any(|word| name.contains(word))
        && words.any(|word| ["lin", "linear", "ratio", "factor", "v", "pa"].contains(&word));
    let is_power = ["power", "psd", "energy", "²", "^2"].iter().any(|word| name.contains(word));
    if is_power && !name.contains("db") || name.contains('%') {
        return Err(format!(
            "`{}` is no level in dB; convert it, and head it `dB`",
            printable(name)
        ));
    }
    Ok(is_linear)
}

fn point(hz: &str, hz_per_unit: f64, level: &str, is_linear: bool) -> Result<Point, Problem> {
    if hz.is_empty() || level.is_empty() {
        return Err("a row needs a frequency in Hz and a level in dB".into());
    }
    let no_number = |cell: &str| format!("`{}` is not a number", shorten(cell));
    let plain = hz.parse::<f64>().ok().map(|number| number * hz_per_unit);
    let hz = plain.or_else(|| units::hertz(hz)).ok_or_else(|| no_number(hz))?;
    let digits = level.trim_end_matches(|c: char| "dbfspla ".contains(c));
    let value: f64 = level.parse().or(digits.parse()).map_err(|_| no_number(level))?;
    let db = if is_linear { 20.0 * libm::log10(value.max(1e-10)) } else { value };
    if !(0.0..1e9).contains(&hz) {
        return Err(format!("{hz} Hz is no frequency"));
    } else if is_linear && value < 0.0 {
        return Err(format!("{value} is no linear magnitude; if it is a level, head it `dB`"));
    }
    // Exports give DC, which is dropped, as silence.
    if hz > 0.0 && !(-MAX_LEVEL_DB..=MAX_LEVEL_DB).contains(&db) {
        return Err(format!(
            "the level is {db}; give one within ±{MAX_LEVEL_DB} dB, such as -120 for silence"
        ));
    }
    Ok([hz, db])
}

fn in_order(mut points: Vec<Point>) -> Result<Vec<Point>, Problem> {
    // An FFT's first row is DC, which has no place on a logarithmic axis.
    points.retain(|point| point[0] > 0.0);
    // A table that runs downward meets each edge from its other side.
    if !points.is_sorted_by(|a, b| a[0] <= b[0]) && points.is_sorted_by(|a, b| a[0] >= b[0]) {
        points.reverse();
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let top_hz = points.last().ok_or("it has no row of two numbers above 0 Hz")?[0];
    let counts_bands = points.windows(2).all(|pair| pair[1][0] - pair[0][0] == 1.0);
    if top_hz <= LOWEST_TOP_HZ || counts_bands && points.len() > 3 && top_hz < 50.0 {
        return Err(format!(
            "its highest frequency would be {top_hz} Hz; give each in Hz with no mark between its \
             thousands, or head them `kHz`"
        ));
    }
    Ok(points)
}

/// Audacity's Plot Spectrum exports the bins of an FFT under a header in the user's language. REW
/// may too, but of a response, and it says that they are its own.
fn scale(table: &Table, level_name: &str, points: &[Point]) -> Scale {
    let says = |words: &[&str]| words.iter().any(|word| level_name.contains(word));
    let is_rew = says(&["spl"]) || table.remarks.split_whitespace().any(|word| word == "rew");
    let bin_hz = points[points.len() - 1][0] / points.len() as f64;
    // A spreadsheet may have rounded them to whole numbers.
    let is_bin = |(point, bin): (&Point, u32)| (point[0] - bin_hz * f64::from(bin)).abs() <= 1.0;
    let divides = |rate: f64| {
        let octaves = libm::log2(rate / bin_hz);
        (octaves - octaves.round()).abs() < 1e-3
    };
    let is_fft = points.len() >= FEWEST_BINS
        && points.iter().zip(1..).all(is_bin)
        && ((points.len() + 1).is_power_of_two() || [32e3, 44.1e3, 48e3].into_iter().any(divides));
    let is_density = says(&["/hz", "√hz", "sqrt", "rthz", "per hz", "psd", "asd", "density"])
        || is_fft && !is_rew;
    if is_density && !says(&["band"]) { Scale::Density } else { Scale::Bands }
}

/// Audacity's equalizers export one line: `FilterCurve:f0="20" f1="100" … v0="-6" v1="0"`.
fn filter_curve(settings: &str) -> Result<Levels, Problem> {
    let values = |letter: char| {
        let numbered = settings.split_whitespace().filter_map(|setting| {
            let (index, value) = setting.strip_prefix(letter)?.split_once('=')?;
            Some((index.parse::<u32>().ok()?, value.trim_matches('"').replace(',', ".")))
        });
        numbered.collect::<BTreeMap<_, _>>()
    };
    let levels = values('v');
    let read = |(index, hz): (u32, String)| {
        let level = levels.get(&index).map_or("", String::as_str);
        point(&hz, 1.0, level, false).map_err(|problem| format!("point {index}: {problem}"))
    };
    let points = in_order(values('f').into_iter().map(read).collect::<Result<_, _>>()?)?;
    Ok(Levels { points, scale: Scale::Bands, columns: String::new() })
}

/// `points`, or if they are too many for a curve, the mean power of each small group of them.
fn thinned(points: Vec<Point>, most: usize) -> Vec<Point> {
    if points.len() <= most {
        return points;
    }
    let step = |point: &Point| (POINTS_PER_OCTAVE * libm::log2(point[0])).floor();
    let mean = |group: &[Point]| {
        let (count, top) =
            (group.len() as f64, group.iter().map(|it| it[1]).fold(f64::MIN, f64::max));
        let power: f64 = group.iter().map(|it| libm::exp10((it[1] - top) / 10.0)).sum();
        [group.iter().map(|it| it[0]).sum::<f64>() / count, top + 10.0 * libm::log10(power / count)]
    };
    points.chunk_by(|a, b| step(a) == step(b)).map(mean).collect()
}
