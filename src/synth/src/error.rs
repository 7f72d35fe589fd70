//! What can be wrong with a key, a value, a preset or a tuning.

/// A fault in something that a person wrote. Each message says what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No parameter has this key.
    #[error("unknown key `{}`{}", shorten(key), hint(nearest))]
    Key {
        /// The key as it was written.
        key: String,
        /// The key that was probably meant.
        nearest: Option<String>,
    },
    /// The parameter does not take this value.
    #[error("`{key}` cannot be `{}`: it takes {accepts}{}", shorten(given), hint(nearest))]
    Value {
        /// The parameter's key.
        key: String,
        /// The value as it was written.
        given: String,
        /// What the parameter takes, in words.
        accepts: String,
        /// The choice that was probably meant.
        nearest: Option<String>,
    },
    /// A line of a preset, scale or keyboard map is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// Something is wrong as a whole, such as a size or a sample rate.
    #[error("{0}")]
    Other(String),
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// Enough of a person's text to recognize it by, with control characters escaped.
pub(crate) fn shorten(text: &str) -> String {
    const SHOWN: usize = 60;
    printable(
        text.chars().take(SHOWN).chain(text.chars().nth(SHOWN).map(|_| '…')).collect::<String>(),
    )
}

/// `text` with its control characters escaped, so that it cannot steer a terminal. So are
/// the two other characters that XML forbids.
pub fn printable(text: impl std::fmt::Display) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let escape = |c: char| if is_unsafe(c) { c.escape_debug().to_string() } else { c.into() };
    text.to_string().chars().map(escape).collect()
}

/// The name that `typed` most resembles, if any is close enough to be a slip of the hand.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shorten(typed).to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &name);
        (edits + strsim::jaro_winkler(&typed, &name)) / 2.0
    };
    let scored = names.into_iter().map(|name| (likeness(name), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.55).then_some(best.1)
}
