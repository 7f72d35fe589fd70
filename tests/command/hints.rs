//! What the command tells someone who is looking for a sound, a key or the right option.

use crate::support::{Folder, figure, text};

fn said(line: &str) -> String {
    Folder::new().said(&format!("sough {line} -d 10ms --seed 1 -o -"))
}

#[test]
fn a_macro_is_set_by_its_name() {
    let folder = Folder::new();
    let route = "[route1]\nfrom = 'macro2'\nto = 'volume'\ndepth = -0.1";
    folder.write("a.toml", format!("macros = ['Volume', 'Far Away']\n{route}"));
    let render = |set: &str| folder.audio(&format!("render a.toml -d 0.1 --set {set}"));
    assert!(render("FAR-away=1") == render("macro2=1") && render("macro2=1") != render("macro2=0"));
    assert!(render("volume=1") != render("macro1=1"));
    folder.refuses("sough render a.toml --set far=1 -o a.wav", "macro1 (volume), far-away");
}

#[test]
fn an_unknown_preset_brings_up_related_ones() {
    let folder = Folder::new();
    folder.write("b4.toml", "format = 1");
    let cases = [
        ("pad", "`cloud-pad`"),
        ("waves", "did you mean `seaside`, `ocean`"),
        ("percussion", "`clap`"),
        ("brown-noise", "did you mean `brown`"),
        ("thnuder", "did you mean `thunder`?"),
        ("b4", "did you mean `b4.toml`?"),
        ("oregano", "`oregano`; `sough presets`"),
    ];
    for (name, hint) in cases {
        folder.refuses(&format!("sough render {name} -o a.wav"), hint);
        folder.refuses(&format!("sough render {name} -o a.wav"), "`sough presets`");
    }
    assert!(!text(&folder.attempt("sough presets argon").stderr).contains("organ"));
}

#[test]
fn a_category_or_a_word_narrows_a_list() {
    let folder = Folder::new();
    let list = |line: &str| folder.printed(&format!("sough {line}"));
    let nature = list("presets NATURE");
    assert!(nature.contains("gustiness") && !nature.contains("organ"), "{nature}");
    assert_eq!(list("presets sleep"), list("presets 'Sleep and masking'"));
    let reverb = list("params Reverb");
    assert!(reverb.contains("space.decay") && !reverb.contains("layer1"), "{reverb}");
    assert!(list("params layer2.cutoff").contains("layer2.cutoff"));
    assert_eq!(folder.json("sough params layer2.cutoff --json").as_array().unwrap().len(), 1);
    folder.refuses("sough params zither", "`sough params`");
}

#[test]
fn a_setting_that_does_nothing_is_pointed_out_with_its_cause() {
    let wire = |from: &str, to: &str| format!("route1.from={from} --set route1.to={to}");
    let cases = [
        ("layer1.cutoff=400", "`layer1.filter` is off", "layer1.filter=low".into()),
        ("layer1.radius=2", "`layer1.source` is color", "layer1.source=orbit".into()),
        ("layer2.pan=1", "`layer2.source` is off", "layer2.source=color".into()),
        ("voices=2", "`mode` is drone", "mode=keys".into()),
        ("space.decay=5", "`space.mix` is 0", "space.mix=0.2".into()),
        ("space.damp=1", "`space.mix` is 0", wire("mod1", "space.mix")),
        ("macro3=1", "no route reads `macro3`", wire("macro3", "volume")),
        ("mod2.rate=3", "no route reads `mod2`", wire("mod2", "volume")),
        ("env2.decay=1 --set mode=keys", "no route reads `env2`", wire("env2", "volume")),
        ("env1.attack=1", "`mode` is drone", "mode=keys".into()),
        ("env1.release=1", "`mode` is drone", "mode=transport".into()),
        ("route1.depth=0.1", "`route1.from` is off", wire("mod1", "volume")),
    ];
    let folder = Folder::new();
    folder.write("a.toml", "mode = 'drone'");
    let render =
        |set: &str| folder.said(&format!("sough render a.toml -d 10ms --seed 1 --set {set} -o -"));
    for (set, cause, cure) in cases {
        assert!(render(set).contains(&format!("no effect, because {cause}")), "{}", render(set));
        assert_eq!(render(&format!("{set} --set {cure}")), "");
    }
    assert!(render("layer2.cutoff=400").contains("`layer2.source` is off"));
    assert_eq!(said("trace pink --set mod1.rate=3"), "");
    assert!(
        said("trace pink --set mod1.rate=3 --set mod1.sync=1/4").contains("`mod1.sync` is 1/4")
    );
    assert!(said("trace pink --set mod1.skew=1").contains("`mod1.shape` is noise"));
}

#[test]
fn a_preset_file_gets_the_warnings_that_set_gets() {
    let folder = Folder::new();
    let route = "[route1]\nfrom = 'mod1'\nto = 'layer2.level'\ndepth = 0.1";
    let cases = [
        ("[layer1]\ncutoff = 400", "`layer1.cutoff` has no effect, because `layer1.filter` is off"),
        (route, "`route1.to` has no effect, because `layer2.source` is off"),
        ("[env1]\nattack = 1\ndecay = 1", "`env1.decay` have no effect, because `mode` is drone"),
        (
            "[mod1]\ncc = 74\n[mod3]\ncc = 74",
            "`mod3.cc` has no effect of its own, because `mod1.cc`",
        ),
    ];
    let render =
        |set: &str| folder.said(&format!("sough render a.toml -d 10ms --seed 1 {set} -o -"));
    for (preset, warning) in cases {
        folder.write("a.toml", format!("mode = 'drone'\n{preset}"));
        assert!(render("").contains(warning) && render("").lines().count() == 1, "{}", render(""));
    }
    // Switching something off for one render leaves its settings without effect on purpose.
    folder.write("a.toml", "[layer1]\nfilter = 'low'\ncutoff = 400");
    assert_eq!(render("--set layer1.filter=off"), "");
}

#[test]
fn a_mistyped_macro_brings_up_the_macro() {
    let folder = Folder::new();
    folder.refuses("sough render cloud-pad --set brightnes=1 -o a.wav", "mean `brightness`");
    folder.refuses("sough render cloud-pad --set volme=1 -o a.wav", "mean `volume`");
    folder.refuses("sough render cloud-pad --set cutoff=1 -o a.wav", "mean `layer1.cutoff`");
}

#[test]
fn ffmpeg_is_advised_only_where_it_can_help() {
    let folder = Folder::new();
    for (line, advice) in [
        ("wavetable organ -o a.wt", "Serum"),
        ("wavetable organ -o a.mp3", "Serum"),
        ("render pink -o a.mid", "`sough trace`"),
        ("signal smpte -o a.png", "only .wav, .flac and .ogg. End the name"),
    ] {
        folder.refuses(&format!("sough {line}"), advice);
        assert!(!text(&folder.attempt(&format!("sough {line}")).stderr).contains("ffmpeg"));
    }
}

#[test]
fn a_silent_render_is_pointed_out() {
    assert!(said("render pink --set layer1.source=off").contains("entirely silent"));
    assert_eq!(said("render pink --set layer1.pan=1"), "");
}

#[test]
fn a_file_in_the_wrong_place_is_shown_the_right_one() {
    let folder = Folder::new();
    folder.run("sough render pink -d 5 -o r.WAV");
    for name in ["x.kbm", "x.scl", "x.mid"] {
        folder.write(name, "0\n");
    }
    let cases = [
        ("r.WAV", "is audio, not a preset; give it as --input"),
        ("x.mid", "--midi"),
        ("organ --scale x.kbm", "--keymap"),
        ("organ --keymap x.scl", "--scale"),
        ("organ --midi r.WAV", "--input"),
        ("organ --input x.mid", "--midi"),
    ];
    for (arguments, hint) in cases {
        folder.refuses(&format!("sough render {arguments} -o a.wav"), hint);
    }
    folder.run("ffmpeg -v error -i r.WAV -t 0.1 x.wma");
    folder.refuses("sough analyze x.wma", "ffmpeg -i FILE -f wav - |");
}

#[test]
fn a_key_or_a_tuning_that_moves_no_pitch_is_pointed_out() {
    let folder = Folder::new();
    folder.write("a.scl", "Fifths\n2\n3/2\n2/1\n");
    for (options, warning) in [
        ("--note 72", "--note has no effect on the pitch, because nothing in this preset follows"),
        ("--set layer1.source=orbit --scale a.scl", "no key is played"),
        ("--set layer1.source=orbit --scale a.scl --note 61", ""),
        ("--set layer1.filter=band --set layer1.keytrack=1 --note 72", ""),
    ] {
        let said = folder.said(&format!("sough render pink {options} -d 10ms --seed 1 -o -"));
        assert!(
            said.contains(warning) && said.is_empty() == warning.is_empty(),
            "{options}: {said}"
        );
    }
}

#[test]
fn lowering_the_level_by_what_the_limiter_took_ends_the_limiting() {
    let said = |line: &str| Folder::new().said(&format!("sough {line} -d 1 --seed 1 -o -"));
    let warning = said("render white --set volume=24");
    // The limiter holds peaks 0.1 dB under full scale.
    let safe = 24.1 - figure(&warning, "by up to ");
    assert_eq!(said(&format!("render white --set volume={}", safe - 0.02)), "");
    assert!(said(&format!("render white --set volume={}", safe + 0.02)).contains("limiter"));
}

#[test]
fn a_comma_in_a_number_and_a_namesake_of_a_factory_preset_are_pointed_out() {
    let folder = Folder::new();
    folder.refuses("sough render pink --set layer1.slope=-4,5 -o a.wav", "did you mean `-4.5`");
    folder.refuses("sough render pink --set layer1.cutoff=1,200 -o a.wav", "did you mean `1200`");
    std::fs::create_dir(folder.path("presets")).unwrap();
    folder.write("presets/pink.toml", "format = 1");
    assert!(folder.said("sough render pink -d 10ms -o -").contains("the factory's sound"));
}
