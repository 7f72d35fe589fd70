//! Throws scraps of text at every parser of an option.

use sough_library::Change;
use sough_synth::Factory;

use crate::length::Length;
use crate::render::parse_key;
use crate::units;

#[test]
fn any_text_is_refused_or_lies_in_its_options_range() {
    let scraps = "0|1|9|60|.|e|e308|e-400|-|−|–|+|:| |k|hz|ms|h|d|smp|inf|nan|c|b|#|♭|İ|=|\"|volume|gustiness";
    let scraps: Vec<&str> = scraps.split('|').collect();
    let (mut random, mut preset) =
        (fastrand::Rng::with_seed(1), Factory::find("wind").unwrap().preset());
    for _ in 0..3000 {
        let text: String =
            (0..random.usize(..6)).map(|_| scraps[random.usize(..scraps.len())]).collect();
        let fits = [
            units::time(&text).map_or(true, |seconds| (0.0..=3650.0 * 86_400.0).contains(&seconds)),
            units::band(&text).map_or(true, |hz| 0.0 < *hz.start() && hz.end().is_finite()),
            units::level(&text).map_or(true, |db| (-120.0..=0.0).contains(&db)),
            units::sample_rate(&text).map_or(true, |hz| (8000..=384_000).contains(&hz)),
            Length::parse(&text).map_or(true, |length| length.seconds(48_000) > 0.0),
            parse_key(&text).map_or(true, |key| key <= 127),
            text.parse::<Change>().map_or(true, |change| {
                change.apply(&mut preset).map_or(true, |id| preset.patch.get(id).is_finite())
            }),
        ];
        assert_eq!(fits, [true; 7], "{text:?}");
    }
}
