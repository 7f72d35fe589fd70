//! What one cell of a table holds, and which mark its numbers have before their decimals.

use sough_support::printable;

/// What spreadsheets and programs write in place of a number that they lack.
const MISSING: [&str; 14] = [
    "#n/a", "#div/0!", "#name?", "#num!", "#ref!", "#value!", "#null!", "n/a", "na", "nan", "null",
    "none", "-", "?",
];
const UNITS: [&str; 16] = [
    "hz", "khz", "db", "dbfs", "dbspl", "dba", "s", "sec", "ms", "min", "h", "%", "st", "oct",
    "beats", "bars",
];

/// Whether it is a number, a time or a note value, with or without a unit. A date is none, and
/// neither is a key such as `2.volume`.
pub fn is_number(cell: &str) -> bool {
    let (number, unit) = cell.split_once(' ').unwrap_or((cell, ""));
    let digits = number.trim_start_matches(['-', '+']);
    let begins = digits.trim_start_matches(['.', ',']).starts_with(|c: char| c.is_ascii_digit());
    let ends_in_word = number.rsplit_once('.').is_some_and(|(_, end)| {
        end.starts_with(char::is_alphabetic) && !end.starts_with("e+") && !end.starts_with("e-")
    });
    let is_date = digits.matches(['-', '/']).count() >= 2;
    (begins && !ends_in_word && !is_date && !number.ends_with(',') || digits == "inf")
        && !digits.contains([';', '\t', '|'])
        && (unit.is_empty() || is_unit(unit.trim()))
}

pub fn is_missing_number(cell: &str) -> bool {
    // Spreadsheets translate their errors, as in `#bezug!` and `#nv`.
    let is_error = cell.starts_with('#') && cell.ends_with('!') && !cell.contains(' ');
    is_error || cell == "#nv" || cell.starts_with("err:") || MISSING.contains(&cell)
}

pub fn is_unit(cell: &str) -> bool {
    UNITS.contains(&cell.trim_matches(['(', ')', '[', ']']))
}

/// A line with one space between its cells, and none between a number or a name and its unit.
pub fn with_single_spaces(line: &str) -> String {
    let mut joined = String::new();
    for word in line.split_whitespace() {
        let follows_number = joined.ends_with(|c: char| c.is_ascii_digit());
        let is_attached = word.starts_with(['(', '[']) || follows_number && is_unit(word);
        if !joined.is_empty() && !is_attached {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// Which marks surely stand before decimals somewhere in a table.
#[derive(Clone, Copy)]
pub struct DecimalMark {
    point: bool,
    comma: bool,
}

impl DecimalMark {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut found = Self { point: false, comma: false };
        for cell in cells.filter(|cell| is_number(cell)) {
            match cell.rfind(['.', ',']).filter(|_| !may_group_thousands(cell)) {
                Some(at) if cell[at..].starts_with('.') => found.point = true,
                Some(_) => found.comma = true,
                None => {}
            }
        }
        found
    }

    /// A point is taken for a decimal one, unless the column has whole numbers too and either runs
    /// out of order or `may_be_european`.
    pub fn in_column<'a>(
        self,
        cells: impl Iterator<Item = &'a str>,
        may_be_european: bool,
    ) -> Self {
        let (mut has_whole, mut values) = (false, Vec::new());
        for cell in cells.filter(|cell| is_number(cell)) {
            has_whole |= !cell.contains('.');
            values.extend(cell.parse::<f64>());
        }
        let is_in_order = values.is_sorted() || values.is_sorted_by(|a, b| a >= b);
        let is_doubtful = has_whole && (may_be_european || !is_in_order);
        Self { point: self.point || !self.comma && !is_doubtful, ..self }
    }

    /// The cell with a decimal point, and nothing between its thousands.
    pub fn plain(self, cell: &str) -> Result<String, String> {
        let Some(at) = cell.rfind(['.', ',']).filter(|_| is_number(cell)) else {
            return Ok(cell.to_owned());
        };
        let (name, is_sure) = match &cell[at..=at] {
            "." => ("point", self.point),
            _ => ("comma", self.comma && !self.point),
        };
        let (whole, decimals) = (&cell[..at], &cell[at + 1..]);
        let is_grouped = whole.contains(['.', ',']);
        if may_group_thousands(cell) && !is_sure || is_grouped && !may_group_thousands(whole) {
            let cell = printable(cell);
            return Err(format!("the {name} in `{cell}` is ambiguous; write 1125 or 1.1250"));
        }
        Ok(format!("{}.{decimals}", whole.replace(['.', ','], "")))
    }
}

/// Whether it reads as `1.000` or `12,500` does, with one kind of mark.
fn may_group_thousands(cell: &str) -> bool {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    let is_grouped_by = |mark: char| {
        digits.split_once(mark).is_some_and(|(first, rest)| {
            let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
            (1..=3).contains(&first.len())
                && is_digits(first)
                && !first.starts_with('0')
                && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
        })
    };
    is_grouped_by('.') || is_grouped_by(',')
}
