//! The parameter table and the preset format.

use sough_synth::{Factory, MAX_SOUND_BYTES, Param, Part};

use crate::support::*;

const WIND: &str = "format = 1\nname = \"Low wind\"\nmode = \"drone\"\n\n[layer1]\nslope = -4.5\nfilter = \"band\"\ncutoff = 400\npoles = 4\n\n[route1]\nfrom = \"mod1\"\nto = \"layer1.cutoff\"\ndepth = 0.15\n";

#[test]
fn a_preset_loads_alike_however_it_is_saved() {
    let clean = preset(WIND).unwrap().patch;
    assert_eq!(
        (clean.get(id("cutoff")), clean.get(id("route1.to"))),
        (400.0, id("cutoff").as_target())
    );
    for text in [
        WIND.replace('\n', "\r\n"),
        format!("\u{feff}{WIND}"),
        WIND.to_uppercase(),
        WIND.replace('\n', "  # note\n\n\t"),
        WIND.replace("400", "\"0.4 kHz\""),
        WIND.replace("400", "+4_00.0"),
        WIND.replace("[layer1]\nslope", "layer1.slope")
            .replace("\nfilter", "\nlayer1.filter")
            .replace("\ncutoff", "\nlayer1.cutoff")
            .replace("\npoles", "\nlayer1.poles"),
    ] {
        assert_eq!(preset(&text).map(|preset| preset.patch), Ok(clean.clone()), "{text}");
    }
}

#[test]
fn a_broken_preset_names_its_line_and_what_would_be_right() {
    for (from, to, message) in [
        (
            "cutoff =",
            "cutof =",
            "line 8: unknown key `layer1.cutof`; did you mean `layer1.cutoff`?",
        ),
        ("400", "4", "line 8: `layer1.cutoff` cannot be `4`: it takes 20 to 20000 Hz"),
        ("400", "nan", "line 8"),
        ("400", "[400]", "single value"),
        ("400", "400\nCutoff = 3", "line 9: `layer1.cutoff` is set twice"),
        ("\"band\"", "\"bnad\"", "did you mean `band`?"),
        ("\"band\"", "band", "line 7"),
        ("\"band\"", "“band”", "line 7: there is a curly quote"),
        ("cutoff =", "cutoff\u{a0}=", "line 8: there is a no-break"),
        ("400", "−400", "line 8: there is a dash"),
        ("format = 1", "```toml\nformat = 1", "line 1: remove the backticks"),
        ("poles = 4", "unison = 2.5", "a whole number from 1 to 7"),
        ("poles = 4", "volume = 3", "`volume` belongs at the top"),
        ("name", "nmae", "did you mean `name`?"),
        ("layer1.cutoff", "layer1.filter", "continuous"),
        ("format = 1", "new = 1\nformat = 3", "line 2: format 3 comes from a newer Sough"),
    ] {
        let error = preset(&WIND.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(preset(&" ".repeat(MAX_SOUND_BYTES + 1)).unwrap_err().to_string().contains("128 MiB"));
    assert!(preset(&format!("a = {}", "[".repeat(100_000))).is_err());
}

#[test]
fn any_value_and_any_text_survive_being_saved() {
    for travel in [0.0, 0.013, 0.37, 0.9, 1.0] {
        let mut preset = Part::default();
        preset.about.title = "a \"b\"\n[layer1]\nlevel = 24 \\ \u{7}'''".to_owned();
        preset.macros[2] = "]\n".to_owned();
        for param in Param::all() {
            let value = if param.name() == "to" {
                id("pan").as_target()
            } else {
                param.domain().at_travel(travel)
            };
            preset.patch.set(param.id(), value);
        }
        assert_eq!(reread(&preset), preset);
    }
}

#[test]
fn what_a_display_shows_can_be_typed_back() {
    for param in Param::all().iter().filter(|param| param.name() != "to") {
        for step in 0..=40 {
            let shown = param.format(param.domain().at_travel(step as f32 / 40.0));
            assert_eq!(
                param.parse(&shown).map(|value| param.format(value)),
                Ok(shown),
                "{}",
                param.key()
            );
        }
    }
    assert_eq!(
        (id("slope").param().label(), id("low_cut").param().format(1250.0).as_str()),
        ("Layer 1 Slope", "1.25 kHz")
    );
}

#[test]
fn the_five_colors_are_plain() {
    for (name, slope) in
        [("white", 0.0), ("Pink", -3.01), ("brown", -6.02), ("blue", 3.01), ("violet", 6.02)]
    {
        assert_eq!(
            Factory::find(name).unwrap().preset().patch,
            patch(&format!("seed=0 slope={slope}"))
        );
    }
}
