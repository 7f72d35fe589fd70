//! Finds sounds by the words that people use for them.

use super::{About, Factory};

/// Words that say nothing, where every item is a noise.
const FILLERS: [&str; 6] = ["noise", "sound", "the", "a", "of", "and"];
/// What makes other forms of a word, the longest first.
const ENDINGS: [&str; 7] = ["ings", "ing", "ies", "ed", "es", "s", "y"];
/// No ending is taken from a word that would be left shorter.
const SHORTEST_STEM: usize = 3;

/// The items that have every word of `query` or a form of it, the best first, then the most
/// lifelike, and else in their order. A name counts most, then a tag, the category and the description. If nothing has the whole
/// words, those that begin alike are found, as they are while someone is still typing.
pub fn search<'a, T>(
    query: &str,
    items: impl IntoIterator<Item = T>,
    words_of: impl Fn(&T) -> (&'a str, &'a About),
) -> Vec<T> {
    let all = stems(query);
    let is_telling = |word: &&String| !FILLERS.iter().any(|filler| stem(filler) == **word);
    let telling = Vec::from_iter(all.iter().filter(is_telling).cloned());
    let wanted = if telling.is_empty() { all } else { telling };
    let rank = |item: &T| {
        let (name, About { title, category, description, tags }) = words_of(item);
        let fields = [&format!("{name} {title}"), &tags.join(" "), category, description]
            .map(|it| stems(it));
        let place = |fits: fn(&str, &str) -> bool| -> Option<usize> {
            let of =
                |word: &String| fields.iter().position(|own| own.iter().any(|own| fits(own, word)));
            wanted.iter().map(of).sum()
        };
        let whole = place(|own, word| own == word);
        let place = whole.or_else(|| place(|own, word| own.starts_with(word)))?;
        Some((
            whole.is_none(),
            place,
            stems(name) != wanted && stems(title) != wanted,
            if wanted.is_empty() { 0 } else { Factory::prominence(name) },
        ))
    };
    let mut found = Vec::from_iter(items.into_iter().filter_map(|item| Some((rank(&item)?, item))));
    found.sort_by_key(|(rank, _)| *rank);
    let is_partial = found.first().is_some_and(|(rank, _)| rank.0);
    found.into_iter().filter(|(rank, _)| rank.0 == is_partial).map(|(_, item)| item).collect()
}

fn stems(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem).collect()
}

/// What the forms of a word have in common: `hum` for `humming`, and `wav` for `wave` and `waves`.
fn stem(word: &str) -> String {
    let is_long = |stem: &&str| stem.len() >= SHORTEST_STEM;
    let stem = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending).filter(is_long));
    let stem = stem.unwrap_or(word);
    let mut letters =
        Vec::from_iter(stem.strip_suffix('e').filter(is_long).unwrap_or(stem).chars());
    letters.dedup_by(|a, b| a == b && a.is_alphabetic() && !"eo".contains(*a));
    if letters.len() < SHORTEST_STEM { stem.into() } else { letters.into_iter().collect() }
}
