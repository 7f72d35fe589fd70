//! People's text in messages: made safe to show, and corrected where it was mistyped.

use std::fmt::Display;

/// `text` with its control characters escaped, so that it cannot steer a terminal. So are
/// the two other characters that XML forbids.
pub fn printable(text: impl Display) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let escape = |c: char| if is_unsafe(c) { c.escape_debug().to_string() } else { c.into() };
    text.to_string().chars().map(escape).collect()
}

/// Enough of a person's text to recognize it by, made [`printable`].
pub fn shorten(text: &str) -> String {
    const SHOWN: usize = 60;
    printable(String::from_iter(
        text.chars().take(SHOWN).chain(text.chars().nth(SHOWN).map(|_| '…')),
    ))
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

/// `message` with each option that it names as `<name>` in the `spelling` of a front end, where that
/// knows it.
pub fn word_options(message: &str, spelling: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = message.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| {
        let worded = piece.split_once('>').and_then(|(name, rest)| Some(spelling(name)? + rest));
        done + &worded.unwrap_or_else(|| format!("<{piece}"))
    })
}
