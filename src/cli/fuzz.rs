//! Fuzzes the parsers of options with random joins of short tokens.

use sough_library::{Change, Draft};
use sough_support::{Length, units};
use sough_synth::Factory;

const TOKENS: &str = "0|1|9|60|.|e|e308|e-400|-|−|–|+|:| |k|hz|ms|h|d|smp|inf|nan|c|b|#|♭|İ|=|\"|\
    48000|1-9|-1|volume=|gustiness=";
const TEXTS: usize = 5000;

#[test]
fn each_parser_accepts_some_texts_and_only_values_in_its_range() {
    let tokens: Vec<&str> = TOKENS.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut draft = Draft::from(Factory::find("wind").unwrap().sound());
    let mut accepted = [0; 7];
    for _ in 0..TEXTS {
        let text: String =
            (0..random.usize(..5)).map(|_| tokens[random.usize(..tokens.len())]).collect();
        let changed = text.parse::<Change>().ok().and_then(|it| draft.change(&it).ok());
        let is_in_range = [
            units::time(&text).ok().map(|seconds| (0.0..=3650.0 * 86_400.0).contains(&seconds)),
            units::band(&text).ok().map(|hz| 0.0 < *hz.start() && hz.end().is_finite()),
            units::level(&text).ok().map(|db| (-120.0..=0.0).contains(&db)),
            units::sample_rate(&text).ok().map(|hz| (8000..=384_000).contains(&hz)),
            Length::parse_positive(&text).ok().map(|length| length.seconds(48_000, 120.0) > 0.0),
            units::key(&text).ok().map(|key| key <= 127),
            changed.map(|()| draft.sound.knobs().all(|knob| draft.sound.get(knob).is_finite())),
        ];
        assert!(!is_in_range.contains(&Some(false)), "{text:?}: {is_in_range:?}");
        for (count, outcome) in accepted.iter_mut().zip(is_in_range) {
            *count += usize::from(outcome.is_some());
        }
    }
    assert!(accepted.iter().all(|count| (1..TEXTS / 2).contains(count)), "{accepted:?}");
}
