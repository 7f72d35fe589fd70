//! What can be wrong with a key, a value, a preset or a tuning.

use sough_support::shorten;

/// A fault in something that a person wrote. Each message says what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
        key: Box<str>,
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
    /// A recipe names a recording by its hash, and none with that hash was given.
    #[error("it comes from a recipe, and lacks its recording; use the preset that holds it")]
    Withheld,
    /// Something is wrong as a whole, such as a size or a sample rate.
    #[error("{0}")]
    Other(String),
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
