//! Each source does what it declares, and its data reaches the engine whole.

use sough_synth::preview::ExpectedSpectrum;
use sough_synth::{Engine, Param, Setup, Source};

use crate::support::*;

fn sources() -> impl Iterator<Item = Source> {
    Source::ALL.iter().copied().filter(|&source| source != Source::Off)
}

#[test]
fn a_parameter_that_a_source_does_not_declare_changes_no_bit() {
    for source in sources() {
        let settings =
            format!("source={} width=0.5 per_minute=3000 phrase=32 callers=8", source.name());
        let play = |change: Option<&Param>| {
            let mut patch = patch(&settings);
            if let Some(param) = change {
                let (domain, value) = (param.domain(), param.default());
                patch.set(
                    param.id(),
                    domain.at_travel(if domain.to_travel(value) < 0.5 { 0.9 } else { 0.1 }),
                );
            }
            let setup = Setup { voices: 0, live: false, ..Setup::new(96_000.0) };
            let [mut left, mut right] = [440.0, 97.0].map(|hz| sine(hz, RATE, 2000));
            Engine::new(setup, &patch).unwrap().process(&mut left, &mut right);
            right
        };
        let (plain, patch) = (play(None), patch(&settings));
        assert!(peak(&plain) > 0.0, "{settings} is silent");
        for param in Param::all()
            .iter()
            .filter(|param| param.section() == "layer1" && !patch.uses(param.id()))
        {
            assert!(play(Some(param)) == plain, "{} reads {}", source.name(), param.key());
        }
    }
}

#[test]
fn a_source_has_the_spectrum_and_the_pitch_that_it_declares() {
    let expected = ExpectedSpectrum::new(RATE);
    for source in sources() {
        let (info, patch) = (source.info().unwrap(), patch(&format!("source={}", source.name())));
        assert_eq!(expected.density(&patch, &[1000.0]).is_some(), info.has_spectrum, "{source:?}");
        assert_eq!(patch.uses(id("follow")), info.has_pitch, "{source:?}");
    }
}

#[test]
fn a_chain_through_the_last_routes_has_settled_at_the_start() {
    let link = |number: usize| {
        format!(
            " route{number}.polarity=up{}",
            route(number, "macro1", &format!("route{}.depth", number - 1), 0.0)
        )
    };
    let chain: String = (2..=24).map(link).collect();
    let settings =
        format!("macro1=1 {chain} {} route24.depth=-0.25", route(1, "macro1", "pan", 0.0));
    // Each link doubles what it is given, up to the end of its travel.
    assert_eq!(engine(&settings, RATE).readout().live.get(id("pan")), -1.0);
}
