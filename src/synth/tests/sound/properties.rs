//! What holds for any patch at all.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use sough_synth::{
    Domain, Engine, LAYERS, Param, ParamId, Part, Patch, ROUTES, Setup, Signal, Source,
};

use crate::support::*;

fn continuous() -> Vec<ParamId> {
    Param::all().iter().filter(|param| param.domain().is_continuous()).map(Param::id).collect()
}

/// Any value of any parameter.
fn settings() -> impl Strategy<Value = (ParamId, f32)> {
    select(Param::all().iter().map(Param::id).collect::<Vec<_>>()).prop_flat_map(|id| {
        let value = match id.param().domain() {
            Domain::Target => select(continuous()).prop_map(ParamId::as_target).boxed(),
            domain if domain.is_continuous() => {
                (0f32..=1.0).prop_map(move |travel| domain.at_travel(travel)).boxed()
            }
            domain => (0..=domain.range().1 as u32).prop_map(|value| value as f32).boxed(),
        };
        (Just(id), value)
    })
}

/// Patches whose layers sound, with curves and whole routes.
fn patches() -> impl Strategy<Value = Patch> {
    let sources = vec(1..Source::ALL.len(), 1..=LAYERS);
    let curves = vec(vec((20f32..20_000.0, -40f32..10.0).prop_map(<[f32; 2]>::from), 0..8), LAYERS);
    let routes = vec((1..=ROUTES, 1..Signal::ALL.len(), select(continuous()), -0.3f32..0.3), 0..12);
    (vec(settings(), 0..150), sources, curves, routes).prop_map(
        |(settings, sources, curves, routes)| {
            let mut patch = patch("");
            settings.into_iter().for_each(|(id, value)| patch.set(id, value));
            for (layer, (source, points)) in sources.into_iter().zip(curves).enumerate() {
                patch.set(id(&format!("layer{}.source", layer + 1)), source as f32);
                patch.set_points(layer, &points).unwrap();
            }
            for (number, from, to, depth) in routes {
                for (name, value) in
                    [("from", from as f32), ("to", to.as_target()), ("depth", depth)]
                {
                    patch.set(id(&format!("route{number}.{name}")), value);
                }
            }
            with_audio(patch)
        },
    )
}

fn start(patch: &Patch, rate: f32) -> Engine {
    Engine::new(Setup { voices: 2, live: false, ..Setup::new(rate) }, patch).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_preset_survives_writing_and_reading(patch in patches(), words in any::<[String; 4]>()) {
        let mut preset = Part::default();
        preset.patch = patch;
        [preset.about.title, preset.about.category, preset.about.description, preset.macros[1]] = words;
        prop_assert_eq!(reread(&preset), preset);
    }

    #[test]
    fn any_split_into_blocks_gives_the_same_bits(
        patch in patches(),
        rate in select(vec![48_000f32, 22_050.0, 88_200.0]),
        steps in vec((settings(), 40u8..80, 1usize..3000), 1..5),
        blocks in vec(1usize..700, 1..6),
    ) {
        let play = |blocks: &[usize]| {
            let (mut engine, mut sizes, mut bits) = (start(&patch, rate), blocks.iter().cycle(), Vec::new());
            for &((id, value), key, frames) in &steps {
                engine.play(on(key));
                engine.set(id, value);
                let ([mut left, mut right], mut done) = ([440.0, 97.0].map(|hz| sine(hz, rate, frames)), 0);
                while done < frames {
                    let end = frames.min(done + sizes.next().unwrap());
                    engine.process(&mut left[done..end], &mut right[done..end]);
                    done = end;
                }
                bits.extend(left.into_iter().chain(right).map(f32::to_bits));
            }
            bits
        };
        prop_assert!(play(&blocks) == play(&[3000]));
    }

    #[test]
    fn any_seek_agrees_with_the_full_render(mut patch in patches(), frame in 0usize..6 * 22_050) {
        patch.set_text("mode", "drone").unwrap();
        let full = take(&mut start(&patch, 22_050.0), frame + 3000);
        let mut engine = start(&patch, 22_050.0);
        engine.seek(frame as u64);
        for (part, full) in take(&mut engine, 3000).iter().zip(&full) {
            let error = peak_db(&combine(part, &full[frame..], -1.0));
            prop_assert!(error < -100.0, "{error} dBFS");
        }
    }
}
