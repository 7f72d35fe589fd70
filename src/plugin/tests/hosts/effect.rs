use crate::support::vst3::Vst3;
use crate::support::*;

#[test]
fn it_opens_passing_audio_bit_for_bit_in_every_layout() {
    let input = noise(4000);
    assert_eq!(Plugin::effect().start().process(&input), input);

    let mut mono = Plugin::effect();
    mono.select_layout(1, (1, 1));
    assert_eq!(mono.start().process(&input)[0], input[0]);

    let mut widening = Plugin::effect();
    widening.select_layout(2, (1, 2));
    assert_eq!(widening.start().process(&input), [input[0].clone(), input[0].clone()]);
}

#[test]
fn a_host_may_pass_fewer_channels_than_the_layout_has() {
    let input = noise(4000);
    let play = |channels| {
        let mut plugin = Plugin::effect();
        plugin.pass_channels(channels);
        plugin.start().process(&input)
    };
    assert_eq!(play((1, 1))[0], input[0]);
    assert_eq!(play((2, 1))[0], input[0]);
    assert_eq!(play((1, 2)), [input[0].clone(), input[0].clone()]);
    assert_eq!(play((0, 2)), [[0.0; 4000]; 2]);
}

#[test]
fn bypass_fades_without_a_click_and_then_is_exact() {
    let mut plugin = Plugin::effect();
    plugin.set("Volume", "-40");
    let [on, off] = ["On", "Off"].map(|text| plugin.typed(100, "Bypass", text).unwrap());
    let (mut track, steady) = (plugin.start(), [vec![0.5; 4800], vec![0.5; 4800]]);
    let mut left = track.process(&steady)[0].clone();
    left.extend(&track.send(on).process(&steady)[0]);
    assert_eq!(left[9000..], steady[0][..600]);
    left.extend(&track.send(off).process(&steady)[0]);
    assert_eq!(left[14_000], left[4000]);
    // An S-curve over 960 frames is at most 1.5 times as steep as a line.
    let steps: Vec<f32> = left.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    assert!(steps.iter().all(|&step| step <= 0.5 * 1.5 / 960.0));
}

#[test]
fn a_nan_in_the_input_does_not_poison_later_audio() {
    let preset = "mode = 'drone'\nseed = 1\nspace.mix = 0.3
        layer1 = { source = 'input', filter = 'low', delay = 0.01 }";
    let [with_nan, with_zero] = [f32::NAN, 0.0].map(|sample| {
        let (mut plugin, mut input) = (Plugin::effect(), noise(4000));
        input[0][100] = sample;
        plugin.load_preset(preset);
        plugin.start().process(&input)
    });
    assert!(rms_db(&with_zero[0]) > -40.0);
    assert!(difference_db(&with_nan, &with_zero) < SAME_DBFS);
}

#[test]
fn every_factory_effect_gives_the_audio_of_render() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.wav");
    let input =
        noise(RATE / 4).map(|channel| channel.iter().map(|it| it / 4.0).collect::<Vec<_>>());
    write_wav(&path, &input);

    for factory in
        sough_synth::Factory::all().iter().filter(|it| it.preset().about.category == "Effects")
    {
        let mut plugin = Plugin::effect();
        plugin.load_preset(factory.toml());
        plugin.set("Seed", "11");
        let reference =
            render(&[factory.name(), "--seed", "11", "--input", path.to_str().unwrap()]);
        let error = difference_db(&plugin.start().process(&input), &reference);
        assert!(error < SAME_DBFS, "{} differs by {error} dBFS", factory.name());
    }
}

#[test]
fn a_sidechain_ducks_the_sound_in_both_formats_and_is_not_heard() {
    let preset = "mode = 'drone'\nseed = 1\nduck = 30\nfollower.source = 'sidechain'";
    let clap = |sidechain| {
        let mut plugin = Plugin::effect();
        plugin.load_preset(preset);
        let mut track = plugin.start();
        track.sidechain = sidechain;
        track.play(20 * 512);
        track.play(512)
    };
    let vst3 = |sidechain| {
        let mut plugin = Vst3::effect().start();
        plugin.load_preset(preset);
        plugin.sidechain = sidechain;
        Vec::from_iter((0..21).map(|_| plugin.play(512))).remove(20)
    };
    for [alone, ducked] in [[None, Some(0.1)].map(clap), [None, Some(0.1)].map(vst3)] {
        // At -20 dBFS the follower is two thirds of the way from its threshold to full scale.
        let change_db = rms_db(&ducked[0]) - rms_db(&alone[0]);
        assert!((change_db + 20.0).abs() < 0.01, "{change_db} dB");
    }
}
