//! Guesses which presets someone meant by a name that none has.

use std::cmp::Reverse;

use crate::{Entry, simplified};

const MAX_SUGGESTIONS: usize = 4;
/// Shorter words are the beginning of too many others.
const MIN_PREFIX_CHARS: usize = 3;
/// A typo changes one letter in this many. More would turn `argon` into `organ`.
const CHARS_PER_TYPO: usize = 4;

/// The presets with a typed word in their name; failing that, in their description, then in their
/// category; failing that, the one whose name was mistyped.
pub(crate) fn suggestions(typed: &str, entries: &[Entry]) -> Vec<String> {
    let wanted = words(typed);
    let ranked = |text: fn(&Entry) -> &str, fits: fn(&str, &str) -> bool| {
        let score = |entry: &Entry| {
            let own = words(text(entry));
            wanted.iter().filter(|word| own.iter().any(|own| fits(own, word))).count()
        };
        let mut found: Vec<_> = entries.iter().map(|entry| (score(entry), &entry.name)).collect();
        found.retain(|&(score, _)| score > 0);
        found.sort_by_key(|&(score, name)| (Reverse(score), name.len()));
        let names = found.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name.clone());
        Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty())
    };
    let is_same = |own: &str, word: &str| own == word;
    let begins = |own: &str, word: &str| {
        own == word || (word.chars().count() >= MIN_PREFIX_CHARS && own.starts_with(word))
    };
    ranked(|entry| &entry.name, begins)
        .or_else(|| ranked(|entry| entry.preset.as_ref().map_or("", |p| &p.description), is_same))
        .or_else(|| ranked(|entry| entry.preset.as_ref().map_or("", |p| &p.category), is_same))
        .unwrap_or_else(|| mistyped(&simplified(typed), entries).into_iter().collect())
}

fn mistyped(typed: &str, entries: &[Entry]) -> Option<String> {
    let typos = |entry: &Entry| strsim::osa_distance(typed, &simplified(&entry.name));
    let nearest = entries.iter().min_by_key(|entry| typos(entry))?;
    let most = (typed.chars().count() / CHARS_PER_TYPO).max(1);
    (typos(nearest) <= most).then(|| nearest.name.clone())
}

/// The words of `text`, in lower case and without a plural's ending.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let singular = words.map(|word| word.strip_suffix('s').unwrap_or(word));
    singular.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
