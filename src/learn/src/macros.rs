//! Gives a learned preset the macros that apply to it. Where they start, they change nothing.

use sough_synth::no_effect::{Purpose, cause};
use sough_synth::{Global, Layer, ParamId, Part, Polarity, Route, Section, Signal, Source};

/// Where a macro that goes both ways starts.
const MIDDLE: f32 = 0.5;

/// A macro's name, where it starts, and what its far end makes of each target.
type Macro = (&'static str, f32, Vec<(ParamId, f32)>);

pub fn add(part: &mut Part) {
    let (patch, volume) = (&mut part.patch, ParamId::from(Global::Volume));
    let layers =
        Vec::from_iter((0..).zip(patch.sources()).filter(|it| it.1 != Source::Off).map(|it| it.0));
    let each =
        |key: Layer, value: f32| Vec::from_iter(layers.iter().map(|&layer| (key.of(layer), value)));
    let has_effect = |key: Layer| cause(patch, key.of(0), Purpose::Audio).is_none();
    let density = match patch.sources()[0] {
        Source::Texture if has_effect(Layer::EventDensity) => {
            Some((Layer::EventDensity.of(0), 10.0))
        }
        // Without events, the same wash moves faster or slower.
        Source::Texture => Some((Layer::Speed.of(0), 3.0)),
        Source::Shots => {
            Some((Layer::PerMinute.of(0), (4.0 * patch.get(Layer::PerMinute.of(0))).min(3000.0)))
        }
        _ => None,
    };
    let mut intensity = vec![(volume, 6.0)];
    // Air takes the treble gently, and a wall steeply.
    let mut distance = vec![(volume, -9.0), (Global::SpaceMix.into(), 0.35)];
    if has_effect(Layer::Band10) {
        intensity.extend([(Layer::Band9.of(0), 2.0), (Layer::Band10.of(0), 3.0)]);
        distance.extend(
            [
                (Layer::Band7, -2.0),
                (Layer::Band8, -5.0),
                (Layer::Band9, -11.0),
                (Layer::Band10, -20.0),
            ]
            .map(|(key, db)| (key.of(0), db)),
        );
    } else {
        distance.extend(each(Layer::HighCut, 6000.0));
    }
    let macros: [Option<Macro>; 4] = [
        Some(("Intensity", MIDDLE, intensity)),
        density.map(|target| ("Density", MIDDLE, vec![target])),
        Some(("Distance", 0.0, distance)),
        Some(("Shelter", 0.0, [each(Layer::HighCut, 900.0), vec![(volume, -2.0)]].concat())),
    ];
    let mut route = 0;
    for (index, (name, start, targets)) in macros.into_iter().flatten().enumerate() {
        part.macros[index] = name.into();
        patch.set(Global::MACROS[index], start);
        for (target, value) in targets {
            let domain = target.param().domain();
            let depth = domain.to_travel(value) - domain.to_travel(patch.get(target));
            let from = [Signal::Macro1, Signal::Macro2, Signal::Macro3, Signal::Macro4][index];
            patch.set(Route::From.of(route), from.into());
            patch.set(Route::To.of(route), target.as_target());
            patch.set(Route::Depth.of(route), (depth * 1e4).round() / 1e4);
            patch.set(
                Route::Polarity.of(route),
                if start == MIDDLE { Polarity::Both } else { Polarity::Auto }.into(),
            );
            route += 1;
        }
    }
}
