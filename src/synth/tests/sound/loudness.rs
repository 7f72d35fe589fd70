//! No setting, and no move of one, is much louder than its level says.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::sample::select;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use sough_noise::hash;
use sough_synth::{Engine, Param, ParamId, Patch, Section, Setup, Source};

use crate::support::*;

const SECONDS: f32 = 2.0;

/// The level of the loudest 100 ms.
fn loudest_db(audio: &[f32], rate: f32) -> f64 {
    loudest_span_db(audio, rate, 100)
}

fn loudest_span_db(audio: &[f32], rate: f32, ms: usize) -> f64 {
    let powers: Vec<f64> =
        audio.chunks_exact((rate / 200.0) as usize).map(|part| moment(part, 2)).collect();
    let mean = |powers: &[f64]| powers.iter().sum::<f64>() / powers.len() as f64;
    db(powers.windows(ms / 5).map(mean).max_by(f64::total_cmp).unwrap())
}

/// The same for Gaussian noise at −20 dBFS with the spectrum of `audio`: the mean of four draws.
fn gaussian_db(audio: &[f32], rate: f32) -> f64 {
    let mut padded: Vec<f64> = audio.iter().map(|&sample| sample.into()).collect();
    padded.resize(audio.len().next_power_of_two(), 0.0);
    let (plan, powers) = (RealFftPlanner::new().plan_fft_inverse(padded.len()), fft(padded));
    let draw = |seed: u64| {
        let bin = |(power, index): (&f64, i64)| {
            let [size, turns] = [0, 1].map(|part| f64::from(hash::unit(seed, 2 * index + part)));
            Complex64::from_polar((-power * (1.0 - size).ln()).sqrt(), TAU * turns)
        };
        let (mut bins, mut noise) =
            (powers.iter().zip(0..).map(bin).collect::<Vec<_>>(), plan.make_output_vec());
        (bins[0].im, bins[powers.len() - 1].im) = (0.0, 0.0);
        plan.process(&mut bins, &mut noise).unwrap();
        let scale = 0.1 * (noise.len() as f64 / noise.iter().map(|x| x * x).sum::<f64>()).sqrt();
        loudest_db(
            &noise[..audio.len()].iter().map(|x| (x * scale) as f32).collect::<Vec<_>>(),
            rate,
        )
    };
    (0..4).map(draw).sum::<f64>() / 4.0
}

/// The right channel. The clipper is off, since it would hide a blast. The `jump`'s parameter changes
/// between two values every 0.4 s.
fn unclipped(patch: &Patch, rate: f32, jump: Option<(ParamId, f32)>) -> Vec<f32> {
    let setup = Setup::offline(rate);
    let (mut engine, mut audio) = (Engine::new(setup, patch).unwrap(), Vec::new());
    for part in 0..5 {
        if let Some((id, value)) = jump {
            engine.set(id, if part % 2 == 1 { value } else { patch.get(id) });
        }
        let [_, right] = take(&mut engine, (SECONDS / 5.0 * rate) as usize);
        audio.extend(right);
    }
    audio
}

/// By how much its loudest 100 ms exceed those of Gaussian noise. Silence gives NaN, which fails any bound.
fn excess_db(audio: &[f32], rate: f32) -> f64 {
    loudest_db(audio, rate) - gaussian_db(audio, rate)
}

#[test]
fn level_correction_never_runs_ahead_of_the_signal() {
    let swept = |to: &str, rate: u8| format!("mod1.rate={rate} {}", route(1, "mod1", to, 1.0));
    for (settings, rate) in [
        (format!("high_cut=200 {}", swept("slope", 4)), RATE),
        (format!("low_cut=8000 {}", swept("slope", 20)), 96_000.0),
        (format!("slope=-6.02 {}", swept("low_cut", 8)), RATE),
        (format!("slope=6.02 {}", swept("high_cut", 8)), RATE),
        (format!("high_cut=200 filter=comb cutoff=40 resonance=1 {}", swept("slope", 1)), RATE),
        ("slope=6.02 drive=16 high_cut=125".to_owned(), RATE),
        ("slope=-6.02 drive=36 low_cut=2000".to_owned(), 96_000.0),
        ("slope=6.02 high_cut=20".to_owned(), RATE),
        ("source=dust ring=0.02 variety=45 spread=0 chirp=-2 drive=36".to_owned(), 16_000.0),
        ("low_cut=8000".to_owned(), 16_000.0),
        ("low_cut=1000 high_cut=1000 filter=low resonance=1".to_owned(), RATE),
    ] {
        let audio = unclipped(&patch(&settings), rate, None);

        below!(excess_db(&audio, rate), 3.0, "{settings} at {rate} Hz");
    }
}

/// The loudest 100 ms while two curves and transpositions take turns under these sliders.
fn switched_db(sliders: &[f32], turns: [([f32; 2], f32); 2]) -> f64 {
    let patches = turns.map(|([low, high], tune)| {
        let mut patch = patch(&format!("source=spectrum tune={tune}"));
        patch.set_points(0, &[[low, -150.0], [low, 0.0], [high, 0.0], [high, -150.0]]).unwrap();
        (1..).zip(sliders).for_each(|(band, &db)| patch.set(id(&format!("band{band}")), db));
        patch
    });
    let setup = Setup { crossfades: true, ..Setup::offline(RATE) };
    let mut engine = Engine::new(setup, &patches[0]).unwrap();
    let turn = |patch: &Patch| {
        engine.set_patch(patch);
        left(&mut engine, 24_000)
    };
    loudest_db(&patches.iter().cycle().take(3).flat_map(turn).collect::<Vec<_>>(), RATE)
}

/// The power of a narrow band is exponentially distributed, and exceeds 10 times its mean once in
/// 22,000 windows. No Gaussian noise at −20 dBFS is likely to be louder.
const NARROW_BAND_DB: f64 = -10.0;

#[test]
fn a_new_curve_under_uneven_sliders_is_no_blast() {
    let (mut sliders, bass) = ([-24.0; 10], [20.0, 30.0]);
    sliders[0] = 24.0;
    below!(
        switched_db(&sliders, [(bass, 0.0), ([320.0, 480.0], 0.0)]),
        NARROW_BAND_DB,
        "new points"
    );
    below!(switched_db(&sliders, [(bass, 0.0), (bass, 48.0)]), NARROW_BAND_DB, "a jump of tune");
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn no_change_of_curve_under_any_sliders_is_a_blast(
        sliders in proptest::collection::vec(select(vec![0f32, -24.0, 24.0]), 10),
        turns in proptest::array::uniform2((0f32..7.0, 0.5f32..2.0, select(vec![0f32, 12.0]))),
    ) {
        let band = |(low, width, tune): (f32, f32, f32)| ([low, low + width].map(|octave| 20.0 * octave.exp2()), tune);
        let loudest = switched_db(&sliders, turns.map(band));
        prop_assert!(loudest < NARROW_BAND_DB, "{loudest} dBFS");
    }
}

#[test]
fn the_check_catches_a_burst_and_silence() {
    let mut audio = render("", RATE, SECONDS);
    audio[48_000..50_400].iter_mut().for_each(|sample| *sample *= 4.0);
    below!(6.0, excess_db(&audio, RATE), "12 dB for 50 ms");
    assert!(excess_db(&[0.0; 9600], RATE).is_nan());
}

const RESONANCE_DB: f64 = 7.0;

/// How far resonance lifts a source over its loudest 25 ms, once the limiter's average of as long has filled.
fn resonance_db(settings: &str) -> f64 {
    let [dry, wet] =
        ["filter=off", "resonance=1"].map(|more| render(&format!("{settings} {more}"), RATE, 4.0));
    loudest_db(&wet[9600..], RATE) - loudest_span_db(&dry, RATE, 25)
}

#[test]
fn resonance_adds_at_most_7_db_to_a_tone() {
    for settings in [
        "source=orbit body=1 freq=1000 filter=low",
        "source=orbit body=1 freq=1000 filter=high poles=4",
        "source=dust density=200 ring=1 freq=1000 spread=0 filter=band",
        "source=dust density=200 ring=1 freq=1000 spread=0 filter=comb",
    ] {
        let added_db = resonance_db(settings);
        assert!((0.0..=RESONANCE_DB).contains(&added_db), "{settings}: {added_db} dB");
    }
}

/// A band 10 Hz wide swells and fades, and the limiter's average lags each swell.
#[test]
fn resonance_adds_under_half_a_db_more_to_narrow_noise() {
    let band = "source=spectrum points=[[995,-99],[995,0],[1005,0],[1005,-99]] filter=band";
    below!(resonance_db(band), RESONANCE_DB + 0.5, "{band}");
}

#[test]
fn a_shorter_reverb_does_not_let_out_what_the_longer_one_stored() {
    let mut engine = engine("slope=0 space.mix=1 space.decay=30", RATE);
    left(&mut engine, 6 * 48_000);
    engine.set(id("space.decay"), 0.2);
    below!(loudest_db(&left(&mut engine, 48_000), RATE), -17.0, "after the change");
}

/// A layer with some of its parameters anywhere in their ranges, and often at an end.
fn layers() -> impl Strategy<Value = (Source, Vec<(&'static str, f32)>)> {
    let sources: Vec<Source> = Source::ALL
        .iter()
        .copied()
        .filter(|source| ![Source::Off, Source::Input].contains(source))
        .collect();
    select(sources).prop_flat_map(|source| {
        let shared =
            ["drive", "filter", "cutoff", "resonance", "poles", "low_cut", "high_cut", "width"];
        let names =
            source.info().unwrap().params().iter().map(|it| it.of(0).param().name()).chain(shared);
        let travel = || prop_oneof![Just(0f32), Just(1f32), 0f32..1.0, 0f32..1.0];
        let settings: Vec<_> =
            names.map(|name| proptest::option::of((Just(name), travel()))).collect();
        (Just(source), settings.prop_map(|settings| settings.into_iter().flatten().collect()))
    })
}

fn layer_patch(source: Source, settings: &[(&str, f32)], more: &str) -> Patch {
    let mut patch = patch(&format!("source={} {more}", source.name()));
    for &(name, travel) in settings {
        let domain = id(name).param().domain();
        let choice = (travel * domain.range().1).round();
        patch.set(id(name), if domain.is_continuous() { domain.at_travel(travel) } else { choice });
    }
    patch
}

/// What the level of a layer is measured against while it plays `patch`, with `moved` anywhere.
///
/// Gaussian noise with the same spectrum is no measure for sparse drops, or for a line that hardly moves
/// in two seconds, so those are held to [`NARROW_BAND_DB`]. On drops and tones, resonance adds its share.
fn allowed_db(patch: &Patch, moved: &str, audio: &[f32], rate: f32) -> f64 {
    let may = |name: &str, is_so: fn(f32) -> bool| name == moved || is_so(patch.get(id(name)));
    let source = patch.sources()[0];
    let is_uneven = match source {
        Source::Dust => may("density", |it| it < 2000.0) || may("ring", |it| it > 0.02),
        Source::Line => may("low_cut", |hz| hz < 10.0),
        Source::Grains => may("level_jitter", |db| db > 0.0),
        Source::Shots | Source::Call => true,
        _ => false,
    };
    let resonates = [Source::Dust, Source::Orbit, Source::Shots, Source::Call].contains(&source)
        && patch.uses(id("resonance"))
        && may("resonance", |it| it > 0.0);
    // A tone above half the sample rate is silent, and so is a line that drops such octaves, or a
    // texture that is only a bed, and has that off.
    let is_above =
        |name: &str| patch.get(id(name)) * (patch.get(id("tune")) / 12.0).exp2() > 0.4 * rate;
    let may_be_silent = match source {
        Source::Orbit => is_above("freq"),
        Source::Line => is_above("rate") && patch.get(id("limit")) > 0.0,
        Source::Texture => patch.get(id("bed")) == -96.0,
        _ => false,
    };
    let is_uneven = is_uneven || may_be_silent && peak(audio) == 0.0;
    let margin_db = if moved.is_empty() { 3.0 } else { 6.0 };
    let plain_db = if is_uneven { NARROW_BAND_DB } else { gaussian_db(audio, rate) + margin_db };
    plain_db + if resonates { RESONANCE_DB } else { 0.0 }
}

fn rates() -> impl Strategy<Value = f32> {
    select(vec![48_000f32, 44_100.0, 8000.0, 16_000.0, 22_050.0, 32_000.0, 96_000.0])
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_layer_is_within_3_db_of_gaussian_noise((source, settings) in layers(), rate in rates()) {
        let over_db = |later_seed: u8| {
            let mut patch = layer_patch(source, &settings, "");
            patch.set(id("layer1.seed"), patch.get(id("layer1.seed")) + f32::from(later_seed));
            let audio = unclipped(&patch, rate, None);
            loudest_db(&audio, rate) - allowed_db(&patch, "", &audio, rate)
        };
        // The loudest moment of noise a few hertz wide scatters by 1.3 dB, so one draw can pass the margin by chance.
        let first_db = over_db(0);
        prop_assert!(first_db < 0.0 || (0..4).map(over_db).sum::<f64>() < 0.0, "{first_db} dB over");
    }

    #[test]
    fn any_layer_is_within_6_db_while_a_knob_jumps_or_is_routed(
        (source, settings) in layers(),
        rate in rates(),
        knob in any::<proptest::sample::Index>(),
        travel in select(vec![0f32, 1.0]),
        modulator in proptest::option::of((select(vec!["quintic", "hold"]), 1..100)),
    ) {
        let mut patch = layer_patch(source, &settings, "");
        let may_move = |param: &&Param| {
            param.section() == "layer1"
                && param.domain().is_continuous()
                && patch.uses(param.id())
                && !["level", "gain", "pan"].contains(&param.name())

        };
        let knob = *knob.get(&Param::all().iter().filter(may_move).collect::<Vec<_>>());
        let mut jump = Some((knob.id(), knob.domain().at_travel(travel)));
        if let Some((curve, hz)) = modulator {
            let words = format!("mod1.curve={curve} mod1.rate={hz} {}", route(1, "mod1", knob.key(), 1.0));
            (patch, jump) = (layer_patch(source, &settings, &words), None);
        }
        let audio = unclipped(&patch, rate, jump);
        let (loudest, allowed) = (loudest_db(&audio, rate), allowed_db(&patch, knob.name(), &audio, rate));
        prop_assert!(loudest < allowed, "{loudest} dBFS with {}, where {allowed} is allowed", knob.key());
    }
}
