//! Reads a curve from a table of frequencies and levels: CSV, or the text that REW and Audacity
//! export.

use std::collections::BTreeMap;
use std::path::Path;

use sough_synth::{LAYERS, MAX_POINTS, Preset};

use crate::Error;
use crate::files::{invalid, read_text};
use crate::units::printable;

/// REW's largest export, with no smoothing at 192 kHz, is about half of this.
const MAX_TABLE_BYTES: usize = 32 << 20;
/// A table with too many rows is averaged down to this, which is finer than any hum needs.
const POINTS_PER_OCTAVE: f64 = 384.0;
/// Audacity's shortest spectrum has this many rows.
const FEWEST_BINS: usize = 63;
/// Words in a header that mark the two columns.
const FREQUENCY_WORDS: [&str; 2] = ["freq", "hz"];
const LEVEL_WORDS: [&str; 6] = ["db", "spl", "level", "gain", "mag", "raw"];

/// Hz, and dB relative to pink noise.
type Point = [f64; 2];

/// Reads a table as points of Hz and dB relative to pink noise, by rising frequency.
pub fn read_points(path: &Path) -> Result<Vec<[f32; 2]>, Error> {
    let points = parse(&read_text(path, MAX_TABLE_BYTES)?).map_err(invalid(path))?;
    Ok(thinned(points).into_iter().map(|point| point.map(|value| value as f32)).collect())
}

/// Makes a table the curve of a layer, counted from 0. An error changes nothing.
pub fn load_points(preset: &mut Preset, layer: usize, path: &Path) -> Result<(), Error> {
    preset.patch.set_points(layer, &read_points(path)?).map_err(invalid(path))
}

/// The key of a layer's curve.
pub(crate) fn key(layer: usize) -> String {
    format!("layer{}.points", layer + 1)
}

/// The layer whose curve has this key, which may open with a part of a mix.
pub(crate) fn layer_of(typed: &str) -> Option<usize> {
    let typed = format!(".{}", typed.trim().to_lowercase());
    (0..LAYERS).find(|&layer| typed.ends_with(&format!(".{}", key(layer))))
}

/// Sets a layer's curve from a list as a preset has it, or from a path.
pub(crate) fn change(preset: &mut Preset, layer: usize, value: &str) -> Result<(), Error> {
    if !value.starts_with('[') || Path::new(value).is_file() {
        return load_points(preset, layer, Path::new(value));
    }
    let set = preset.patch.set_text(&key(layer), value);
    set.map_err(|cause| Error::Change { cause: cause.into(), macros: None })
}

fn parse(text: &str) -> Result<Vec<Point>, sough_synth::Error> {
    let text = text.to_lowercase().replace("\r\n", "\n").replace('−', "-");
    let mut points = match text.trim_start().strip_prefix("filtercurve:") {
        Some(settings) => filter_curve(settings)?,
        None => table(&text)?,
    };
    // An FFT's first row is DC, which has no place on a logarithmic axis.
    points.retain(|point| point[0] > 0.0);
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        let problem = "it has no row of two numbers, a frequency in Hz and a level in dB";
        return Err(sough_synth::Error::Other(problem.into()));
    };
    // A table that runs downward meets each edge from its other side.
    if first[0] > last[0] && points.is_sorted_by(|a, b| a[0] >= b[0]) {
        points.reverse();
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Ok(points)
}

fn table(text: &str) -> Result<Vec<Point>, sough_synth::Error> {
    let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !is_comment(line));
    let rows = lines.map(|(number, line)| (number, line, fields(line)));
    let has_decimal_commas = has_decimal_commas(rows.clone().flat_map(|(_, _, fields)| fields));
    let is_text = |field: &String| quantity(field, true).is_err();
    let (mut columns, mut header, mut width, mut points) = (None, "", None, Vec::new());
    for (number, line, fields) in rows.filter(|(_, _, fields)| !fields.is_empty()) {
        if points.is_empty() && fields.iter().all(is_text) {
            (columns, header) = (Columns::named(&fields).or(columns), line);
            continue;
        }
        // Above the header, a title or a setting may hold a number too.
        let begins_with_word = is_text(&fields[0]) && fields[0].starts_with(char::is_alphabetic);
        if points.is_empty() && columns.is_none() && begins_with_word {
            continue;
        }
        // A comma in a number would move the numbers after it into other columns.
        let (count, first) = (fields.len(), *width.get_or_insert(fields.len()));
        let point = match count > first && !is_text(&fields[first]) {
            true => Err(format!("this row has {count} columns, and the first has {first}")),
            false => columns.unwrap_or_default().read(&fields, has_decimal_commas),
        };
        points.push(point.map_err(|problem| sough_synth::Error::Line { line: number, problem })?);
    }
    if is_audacity_spectrum(header, &points) {
        points.iter_mut().for_each(|[hz, db]| *db += 10.0 * libm::log10(*hz / 1000.0));
    }
    Ok(points)
}

/// A spreadsheet's errors begin as comments do, but stand for a number that is missing.
fn is_comment(line: &str) -> bool {
    let begins = |marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    begins(&["*", "#", ";", "//"])
        && !begins(&["#n/a", "#div/0!", "#name?", "#num!", "#ref!", "#value!"])
}

/// Whether a comma can only be a decimal one: no number has a point, and not every comma stands
/// where it could group thousands.
fn has_decimal_commas(fields: impl Iterator<Item = String>) -> bool {
    let mut is_certain = false;
    for field in fields.filter(|field| quantity(field, true).is_ok()) {
        if field.contains('.') {
            return false;
        }
        is_certain |= field.split_once(',').is_some_and(|(whole, rest)| {
            let decimals = rest.chars().take_while(char::is_ascii_digit).count();
            decimals != 3 || whole.len() > 3 || whole.starts_with(['-', '0'])
        });
    }
    is_certain
}

/// Audacity's Plot Spectrum exports the level in each bin of an FFT, in which white noise is level
/// and pink noise falls. Its header is translated, but for the units.
fn is_audacity_spectrum(header: &str, points: &[Point]) -> bool {
    let is_bin =
        |(point, bin): (&Point, u32)| (point[0] / points[0][0] - f64::from(bin)).abs() < 0.1;
    header.contains("(hz)\t")
        && header.trim_end().ends_with("(db)")
        && points.len() >= FEWEST_BINS
        && points.iter().zip(1..).take(FEWEST_BINS).all(is_bin)
}

/// Audacity's equalizers export one line: `FilterCurve:f0="20" f1="100" … v0="-6" v1="0"`.
fn filter_curve(settings: &str) -> Result<Vec<Point>, sough_synth::Error> {
    let values = |letter: char| {
        let numbered = settings.split_whitespace().filter_map(|setting| {
            let (index, value) = setting.strip_prefix(letter)?.split_once('=')?;
            Some((index.parse::<u32>().ok()?, value.trim_matches('"')))
        });
        numbered.collect::<BTreeMap<_, _>>()
    };
    let levels = values('v');
    let point = |(index, hz): (u32, &str)| {
        let fields = [hz, levels.get(&index).unwrap_or(&"")].map(str::to_owned);
        let point = Columns::default().read(&fields, true);
        point.map_err(|problem| sough_synth::Error::Other(format!("point {index}: {problem}")))
    };
    values('f').into_iter().map(point).collect()
}

/// Where a row has its two numbers.
#[derive(Clone, Copy)]
struct Columns {
    frequency: usize,
    level: usize,
    hz_per_unit: f64,
}

impl Default for Columns {
    fn default() -> Self {
        Self { frequency: 0, level: 1, hz_per_unit: 1.0 }
    }
}

impl Columns {
    fn named(header: &[String]) -> Option<Self> {
        let has = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
        let frequency = header.iter().position(|name| has(name, &FREQUENCY_WORDS))?;
        let is_level = |&at: &usize| at != frequency && has(&header[at], &LEVEL_WORDS);
        let level = (0..header.len()).find(is_level).unwrap_or(frequency + 1);
        let hz_per_unit = if header[frequency].contains("khz") { 1000.0 } else { 1.0 };
        Some(Self { frequency, level, hz_per_unit })
    }

    fn read(self, fields: &[String], has_decimal_commas: bool) -> Result<Point, String> {
        let [hz, db] = [self.frequency, self.level].map(|column| {
            let field = fields.get(column).filter(|field| !field.is_empty());
            let field = field.ok_or("a row needs a frequency in Hz and a level in dB")?;
            quantity(field, has_decimal_commas)
        });
        match (hz? * self.hz_per_unit, db?) {
            (hz, _) if !(0.0..1e9).contains(&hz) => Err(format!("{hz} Hz is no frequency")),
            // Exports give DC, which is dropped, as silence.
            (hz, db) if hz > 0.0 && !(db as f32).is_finite() => {
                Err(format!("the level is {db}; give a finite one, such as -120 for silence"))
            }
            (hz, db) => Ok([hz, db]),
        }
    }
}

/// Splits a row at its tabs, semicolons, commas or spaces, whichever it has first in that order,
/// but never within quotes. A comma between digits is a decimal one if spaces part the columns.
fn fields(line: &str) -> Vec<String> {
    let line = line.split(" #").next().unwrap_or(line).replace(" khz", "khz");
    let line = line.replace(" hz", "hz").replace(" db", "db").replace(" (", "(");
    let unquoted: String = line.split('"').step_by(2).collect::<Vec<_>>().join("0");
    let words = || unquoted.split_whitespace();
    let is_spaced = words().count() > 1
        && words().all(|word| quantity(word, true).is_ok())
        && !words().any(|word| word.starts_with(',') || word.ends_with(','));
    let delimiter = ['\t', ';', ','].into_iter().find(|&it| unquoted.contains(it));
    let delimiter = delimiter.filter(|&it| it != ',' || !is_spaced);
    let mut is_quoted = false;
    let parts = line.split(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && delimiter.map_or(c.is_whitespace(), |it| it == c)
    });
    let cleaned = parts.map(|part| part.trim().trim_matches('"').trim().to_owned());
    // Tabs and spaces are also used to line columns up.
    let is_column = |part: &String| !part.is_empty() || matches!(delimiter, Some(',' | ';'));
    let mut fields: Vec<String> = cleaned.filter(is_column).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

/// A number that may end in `k`, `Hz` or `dB`, and may have a decimal comma.
fn quantity(field: &str, has_decimal_commas: bool) -> Result<f64, String> {
    let bare = ["hz", "dbfs", "db"].iter().find_map(|it| field.strip_suffix(it)).unwrap_or(field);
    let (digits, factor) = bare.strip_suffix('k').map_or((bare, 1.0), |digits| (digits, 1000.0));
    let shown = || printable(field.chars().take(40).collect::<String>());
    match digits.trim().replacen(',', ".", 1).parse::<f64>() {
        Ok(_) if digits.contains(',') && !has_decimal_commas => {
            Err(format!("the comma in `{}` is ambiguous; write 1000 or 1.5", shown()))
        }
        Ok(number) => Ok(number * factor),
        Err(_) => Err(format!("`{}` is not a number", shown())),
    }
}

/// `points`, or if they are too many for a curve, the mean power of each small group of them.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    if points.len() <= MAX_POINTS {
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
