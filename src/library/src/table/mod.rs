//! The one reader of tables, as people type them and as programs export them.
//!
//! It finds the separator, the header and the rows of numbers, and passes over titles, comments and
//! a summary at the end. What the columns mean is left to the caller.

mod cell;

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use self::cell::{DecimalMark, is_missing_number, is_number, is_unit};
use crate::Error;
use crate::files::{invalid, read_text};

/// REW's largest export, with no smoothing at 192 kHz, has half of both.
const MAX_BYTES: usize = 32 << 20;
const MAX_ROWS: usize = 1 << 20;
/// So many lines decide the separator.
const SAMPLED_LINES: usize = 1000;
/// Of those that part the lines equally well, the last wins. A space stands for any run of them.
const SEPARATORS: [u8; 5] = *b", |;\t";
const COMMENT_MARKS: [&str; 5] = ["#", "*", "%", "//", "'"];

/// What is wrong with a table.
pub type Problem = String;

pub struct Table {
    /// The titles and comments, in lower case.
    pub remarks: String,
    /// What the line above the rows calls each column, in lower case. There may be none.
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// The lines after the rows, which open with a word.
    pub summary: Vec<Row>,
    pub separator: u8,
    mark: DecimalMark,
}

pub struct Row {
    /// Counted from 1.
    pub line: u64,
    cells: StringRecord,
}

impl Row {
    /// Its cell in a column, which may be empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim().trim_matches('"')
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The columns up to its last cell that is not empty.
    pub fn width(&self) -> usize {
        (0..self.cells.len())
            .rposition(|column| !self.cell(column).is_empty())
            .map_or(0, |at| at + 1)
    }

    pub fn fault(&self, problem: impl std::fmt::Display) -> Problem {
        format!("line {}: {problem}", self.line)
    }

    pub fn numbers(&self) -> usize {
        self.cells().filter(|cell| is_number(cell)).count()
    }

    fn first(&self) -> &str {
        self.cells().find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    /// Whether it opens as a title, a setting or a summary does.
    fn opens_with_word(&self) -> bool {
        !is_number(self.first())
            && !is_missing_number(self.first())
            && (self.width() == 1 || !self.first().starts_with(|c: char| c.is_ascii_digit()))
    }

    fn is_comment(&self) -> bool {
        let line = self.cell(0);
        !is_missing_number(line) && COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
    }

    /// Where semicolons part the cells, a comment that opens with one has an empty first cell.
    fn is_remark(&self) -> bool {
        self.is_comment() || self.cell(0).starts_with(';')
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.cells().map(str::to_owned).collect();
        if self.is_remark() {
            names[0] = names[0].trim_start_matches(['#', '*', '%', '/', '\'', ';', ' ']).into();
            names.drain(..usize::from(names[0].is_empty()));
        }
        names
    }
}

/// Reads the file at `path`, and gives its text in lower case to `interpret`.
pub fn read<T>(
    path: &Path,
    interpret: impl FnOnce(&str) -> Result<T, Problem>,
) -> Result<T, Error> {
    let text = read_text(path, MAX_BYTES)?.to_lowercase().replace("\r\n", "\n");
    let text = text.replace('\r', "\n").replace(['−', '–'], "-").replace('\u{a0}', " ");
    interpret(&text).map_err(sough_synth::Error::Other).map_err(invalid(path))
}

impl Table {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let sample: String = text.split_inclusive('\n').take(SAMPLED_LINES).collect();
        let separator = separator(&sample)?;
        let (remarks, mut rows): (Vec<_>, Vec<_>) =
            split(text, separator)?.into_iter().partition(Row::is_remark);
        let is_full = |row: &Row| row.numbers() >= 2;
        let is_plain = |row: &Row| is_full(row) && !row.opens_with_word();
        // The rows may each open with a label, and then a summary has fewer numbers.
        let has_labels = !rows.iter().any(is_plain);
        let is_data = |row: &Row| is_plain(row) || has_labels && is_full(row);
        let first = rows.iter().position(is_data).ok_or("it has no row of two numbers")?;
        let last = rows.iter().rposition(|row| is_data(row) || !row.opens_with_word());
        let summary = rows.split_off(last.unwrap_or(first) + 1);

        let is_heading = |row: &Row| row.width() >= 2 && row.numbers() == 0;
        let heading = rows[..first].iter().rposition(is_heading);
        // A row whose number is mistyped or missing must be refused, and not pass for a title.
        let titles = heading.map_or_else(
            || rows[..first].iter().rposition(Row::opens_with_word).map_or(0, |at| at + 1),
            |heading| heading + 1,
        );
        let above: Vec<Row> = rows.drain(..titles).collect();
        let header = match (heading, remarks.iter().rfind(|remark| remark.line < rows[0].line)) {
            (Some(_), _) => header(&above),
            (None, Some(remark)) if remark.names().len() == rows[0].width() => remark.names(),
            _ => Vec::new(),
        };
        let remarks = remarks.iter().chain(&above).flat_map(|row| row.cells().chain(["\n"]));
        let remarks = remarks.collect::<Vec<_>>().join(" ");
        let mark = DecimalMark::of(rows.iter().flat_map(Row::cells));
        let mut table = Self { remarks, header, rows, summary, separator, mark };
        table.close_gaps();
        table.check_widths().and(table.check_spaces()).map(|()| table)
    }

    /// The columns of its widest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::width).max().unwrap_or(0)
    }

    pub fn has_numbers(&self, column: usize) -> bool {
        self.rows.iter().any(|row| is_number(row.cell(column)))
    }

    /// Each row with its cell in `column`, in which a number has a decimal point and nothing between
    /// its thousands. A mark that could be either is refused.
    pub fn column(&self, column: usize) -> impl Iterator<Item = Result<(&Row, String), Problem>> {
        let cells = self.rows.iter().map(move |row| row.cell(column));
        let mark = self.mark.in_column(cells, self.separator == b';');
        self.rows.iter().map(move |row| {
            let cell = mark.plain(row.cell(column));
            cell.map(|cell| (row, cell)).map_err(|problem| row.fault(problem))
        })
    }

    /// Tabs are also used to line columns up. Then every row has as many cells that are not empty.
    fn close_gaps(&mut self) {
        let filled = |row: &Row| row.cells().filter(|cell| !cell.is_empty()).count();
        let count = filled(&self.rows[0]);
        let names = self.header.iter().filter(|name| !name.is_empty()).count();
        let is_even = self.rows.iter().all(|row| filled(row) == count);
        if self.separator == b'\t' && is_even && names <= count && self.width() > count {
            self.header.retain(|name| !name.is_empty());
            for row in &mut self.rows {
                row.cells = row.cells().filter(|cell| !cell.is_empty()).collect();
            }
        }
    }

    /// Where spaces part the cells, one between thousands makes two numbers of `1 000`.
    fn check_spaces(&self) -> Result<(), Problem> {
        let narrowest = self.rows.iter().map(Row::width).min().unwrap_or(0);
        let named = if self.header.is_empty() { narrowest } else { self.header.len() };
        let is_split = |row: &&Row| {
            let digits = row.cell(1).chars().take_while(char::is_ascii_digit).count();
            let is_odd = row.width() > named.min(narrowest) || row.cell(1).starts_with('0');
            self.separator == b' ' && row.cell(0).len() <= 2 && digits == 3 && is_odd
        };
        let problem = "a space may stand between thousands here; write 1000";
        self.rows.iter().find(is_split).map_or(Ok(()), |row| Err(row.fault(problem)))
    }

    /// A decimal comma or one between thousands moves the numbers after it into other columns.
    fn check_widths(&self) -> Result<(), Problem> {
        let (most, whose) = match self.header.len() {
            0 => (self.rows[0].width(), "first"),
            names => (names, "header"),
        };
        let is_wider = |row: &&Row| self.separator == b',' && row.cells().skip(most).any(is_number);
        self.rows.iter().find(is_wider).map_or(Ok(()), |row| {
            Err(row.fault(format_args!(
                "this row has {} columns, and the {whose} has {most}; if a number has a comma in it, \
                 write 1000 or 1.5",
                row.width()
            )))
        })
    }
}

/// The names in the last of these lines, or in the one before it if the last has only units.
fn header(above: &[Row]) -> Vec<String> {
    match above {
        [.., names, units]
            if names.width() == units.width()
                && names.numbers() == 0
                && units.cells().all(|cell| is_unit(cell) || cell == "-")
                && !names.cells().any(is_unit) =>
        {
            let unit = |cell: &str| cell.trim_matches(['(', ')', '[', ']', '-']).to_owned();
            let pairs = names.cells().zip(units.cells().map(unit));
            pairs.map(|(name, unit)| format!("{name} ({unit})")).collect()
        }
        _ => above.last().map_or(Vec::new(), Row::names),
    }
}

/// The separator that a `sep=;` line names, or else the one that gives most rows two numbers.
fn separator(sample: &str) -> Result<u8, Problem> {
    if let Some(&[named, ..]) =
        sample.trim_start_matches('"').strip_prefix("sep=").map(str::as_bytes)
    {
        return Ok(named);
    }
    let rows = |separator: u8| split(sample, separator).unwrap_or_default();
    let is_data = |row: &Row| !row.is_remark() && row.numbers() >= 2;
    let score = |&separator: &u8| rows(separator).into_iter().filter(is_data).count();
    let separator = SEPARATORS.into_iter().max_by_key(score).unwrap_or(b',');
    // In `20,25, 70,5` only the commas before a space seem to part the cells.
    let is_uneven = |row: &Row| {
        let spaced = row.cells.iter().skip(1).take(row.width().max(1) - 1);
        let spaced: Vec<bool> = spaced.map(|cell| cell.starts_with(' ')).collect();
        is_data(row)
            && spaced.contains(&true)
            && spaced.contains(&false)
            && !row.cells.as_slice().contains('.')
    };
    match rows(separator).into_iter().find(is_uneven).filter(|_| separator == b',') {
        Some(row) => Err(row.fault(
            "commas stand both within numbers and between them; use decimal points, or semicolons \
             between the columns",
        )),
        None => Ok(separator),
    }
}

/// The lines that are not empty, in cells.
fn split(text: &str, separator: u8) -> Result<Vec<Row>, Problem> {
    let tidy = |line: &str| {
        let start = line.len() - line.trim_start().len();
        let line = line[start..].find(" #").map_or(line, |at| &line[..start + at]);
        if separator == b' ' { cell::with_single_spaces(line) } else { line.to_owned() }
    };
    let text: String = text.lines().map(|line| tidy(line) + "\n").collect();
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut rows) = (reader.from_reader(text.as_bytes()), Vec::new());
    let mut cells = StringRecord::new();
    while reader.read_record(&mut cells).map_err(|error| error.to_string())? {
        if rows.len() == MAX_ROWS {
            return Err(format!("a table may have {MAX_ROWS} rows"));
        }
        let row = Row { line: reader.position().line() - 1, cells: cells.clone() };
        rows.extend(Some(row).filter(|row| row.width() > 0 && row.cell(0) != "sep="));
    }
    Ok(rows)
}
