//! Finds the settings that do nothing to a sound, and says why.

use crate::modulation::drawing::Drawing;
use crate::params::table::{
    Envelope, Global, Layer, Mode, Modulator, Route, Shape, Signal, Source,
};
use crate::params::{LAYERS, MODULATORS, Param, ParamId, ROUTES, Section};
use crate::patch::Patch;

/// What is made from a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Audio, in which a modulator counts only if something reads it.
    Audio,
    /// A trace of every modulator.
    Trace,
}

/// The parameters that are away from their defaults, yet have no effect.
pub fn unused_settings(patch: &Patch, purpose: Purpose) -> Vec<ParamId> {
    let is_unused = |param: &&Param| {
        patch.get(param.id()) != param.default() && cause(patch, param.id(), purpose).is_some()
    };
    Param::all().iter().filter(is_unused).map(Param::id).collect()
}

/// One sentence for each cause that keeps some of `settings` from having an effect, and one for
/// each unused curve, each controller number that modulators share, and each route with one end.
pub fn warnings(patch: &Patch, settings: &[ParamId], purpose: Purpose) -> Vec<String> {
    let mut groups: Vec<(String, Vec<&Param>)> = Vec::new();
    for param in Param::all().iter().filter(|param| settings.contains(&param.id())) {
        let Some(cause) = cause(patch, param.id(), purpose) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, params)) => params.push(param),
            None => groups.push((cause, vec![param])),
        }
    }
    let sentence = |(cause, params): (String, Vec<&Param>)| {
        let keys: Vec<String> = params.iter().map(|param| format!("`{}`", param.key())).collect();
        let verb = if keys.len() == 1 { "has" } else { "have" };
        format!("{} {verb} no effect, because {cause}", keys.join(", "))
    };
    let others = unused_curves(patch)
        .chain(unused_drawings(patch))
        .chain(shared_controllers(patch))
        .chain(loose_routes(patch))
        .chain(empty_layers(patch));
    groups.into_iter().map(sentence).chain(others).collect()
}

fn unused_curves(patch: &Patch) -> impl Iterator<Item = String> {
    let layers = patch.sources().into_iter().enumerate();
    let unused =
        layers.filter(|&(at, source)| source != Source::Spectrum && !patch.points(at).is_empty());
    unused.map(|(at, _)| {
        let cause = state(patch, Layer::Source.of(at));
        format!("`layer{}.points` has no effect, because {cause} and not spectrum", at + 1)
    })
}

fn unused_drawings(patch: &Patch) -> impl Iterator<Item = String> {
    let is_unused = |&at: &usize| {
        *patch.drawing(at) != Drawing::default()
            && patch.get(Modulator::Shape.of(at)) != Shape::Drawn.into()
    };
    (0..MODULATORS).filter(is_unused).map(|at| {
        format!(
            "`mod{}.points` has no effect, because {} and not drawn",
            at + 1,
            state(patch, Modulator::Shape.of(at))
        )
    })
}

fn empty_layers(patch: &Patch) -> impl Iterator<Item = String> {
    (0..LAYERS).filter(|&layer| patch.lacks_audio(layer)).map(|layer| {
        let cause = state(patch, Layer::Source.of(layer));
        format!("layer{} is silent, because {cause} and it holds no audio; `sough match` makes such a layer", layer + 1)
    })
}

fn shared_controllers(patch: &Patch) -> impl Iterator<Item = String> {
    Modulator::Cc.each().filter_map(|id| {
        let number = Some(patch.get(id)).filter(|&number| number > 0.0)?;
        let first = Modulator::Cc.each().find(|&other| patch.get(other) == number)?;
        (first != id).then(|| {
            let (key, first) = (id.param().key(), first.param().key());
            format!(
                "`{key}` has no effect of its own, because `{first}` is {number} too and each \
                 overwrites the other"
            )
        })
    })
}

fn loose_routes(patch: &Patch) -> impl Iterator<Item = String> {
    (0..ROUTES).filter_map(|route| {
        let missing = match [Route::From, Route::To].map(|end| patch.get(end.of(route)) > 0.0) {
            [true, false] => Route::To,
            [false, true] => Route::From,
            _ => return None,
        };
        let key = missing.of(route).param().key();
        Some(format!("route{} does nothing until `{key}` is set", route + 1))
    })
}

/// What keeps a parameter from having an effect, if anything does.
pub fn cause(patch: &Patch, id: ParamId, purpose: Purpose) -> Option<String> {
    let unread = |signal: Signal| {
        let name = Signal::NAMES[signal as usize];
        (!patch.reads(signal)).then(|| format!("no route reads `{name}`"))
    };
    let signal = |is_it: &dyn Fn(Signal) -> bool| Signal::ALL.iter().copied().find(|&it| is_it(it));
    if !patch.uses(id) {
        Some(state(patch, selector_to_change(patch, id)))
    } else if let Some(signal) = signal(&|signal| signal.macro_id() == Some(id)) {
        unread(signal)
    } else if id == Global::EchoTime.into() && patch.get(Global::EchoSync) > 0.0 {
        Some(state(patch, Global::EchoSync.into()))
    } else if let Some(mix) = [Global::SpaceMix, Global::EchoMix]
        .map(ParamId::from)
        .into_iter()
        .find(|&mix| mix != id && mix.param().section() == id.param().section())
    {
        let is_moved = patch.routes().any(|route| route.to == mix);
        (patch.get(mix) == 0.0 && !is_moved).then(|| state(patch, mix))
    } else if id == Global::FollowerKey.into() {
        (patch.get(Global::FollowerTrigger) == 0.0)
            .then(|| state(patch, Global::FollowerTrigger.into()))
    } else if let Some((layer, Layer::Position)) = Layer::locate(id) {
        let focus = Layer::Focus.of(layer);
        let is_moved = patch.routes().any(|route| route.to == focus);
        (patch.get(focus) == 0.0 && !is_moved).then(|| state(patch, focus))
    } else if let Some((
        layer,
        field @ (Layer::Events | Layer::EventDensity | Layer::Rhythm | Layer::Hum | Layer::Morph),
    )) = Layer::locate(id)
    {
        let first = patch.data[layer].texture().data();
        let mut textures = [first].into_iter().chain(first.second.as_ref().map(|it| &it.texture));
        let (has_it, part) = match field {
            Layer::Rhythm => (textures.any(|it| it.rhythm.is_some()), "rhythm"),
            Layer::Hum => (textures.any(|it| !it.partials.is_empty()), "hum"),
            Layer::Morph => (first.second.is_some(), "second texture"),
            _ => (textures.any(|it| it.events.len() + it.clicks.len() > 0), "events"),
        };
        (!has_it).then(|| format!("the texture of layer{} has no {part}", layer + 1))
    } else if let Some((route, field)) = Route::locate(id) {
        route_cause(patch, route, field, purpose)
    } else if let Some((index, _)) = Modulator::locate(id) {
        let is_sent = patch.get(Modulator::Cc.of(index)) > 0.0;
        let own = signal(&|signal| signal.modulator() == Some(index))?;
        unread(own).filter(|_| purpose == Purpose::Audio && !is_sent)
    } else {
        let (index, field) = Envelope::locate(id)?;
        let own = [Signal::Env1, Signal::Env2][index];
        match (patch.mode(), field) {
            (Mode::Keys, _) | (Mode::Transport, Envelope::Release | Envelope::Bend) => {
                unread(own).filter(|_| own != Signal::Env1)
            }
            // A drone's envelopes rest at their sustain, which scales only a note's level.
            (_, Envelope::Sustain) if patch.reads(own) => None,
            _ => Some(state(patch, Global::Mode.into())),
        }
    }
}

fn route_cause(patch: &Patch, route: usize, field: Route, purpose: Purpose) -> Option<String> {
    let from = Route::From.of(route);
    match (field, ParamId::from_target(patch.get(Route::To.of(route)))) {
        (Route::To, Some(target)) => match Modulator::locate(target) {
            // A route to a modulator's rate scales a synced one too.
            Some((index, Modulator::Rate)) => cause(patch, Modulator::Sync.of(index), purpose),
            _ => cause(patch, target, purpose),
        },
        // A route that lacks only one end has a warning of its own.
        (Route::From | Route::To, _) | (_, Some(_)) => None,
        (_, None) => (patch.get(from) == 0.0).then(|| state(patch, from)),
    }
}

/// The choice that, set otherwise, would give a parameter an effect. If no one change is enough, the
/// layer is off as well as its filter, and this is its source.
fn selector_to_change(patch: &Patch, id: ParamId) -> ParamId {
    let selectors = match (Layer::locate(id), Modulator::locate(id)) {
        (Some((layer, _)), _) => [Layer::Source.of(layer), Layer::Filter.of(layer)],
        (_, Some((index, _))) => [Modulator::Shape.of(index), Modulator::Sync.of(index)],
        _ => return Global::Mode.into(),
    };
    let can_enable = |selector: &ParamId| {
        let mut patch = patch.clone();
        (0..=selector.param().domain().range().1 as u32).any(|choice| {
            patch.set(*selector, choice as f32);
            patch.uses(id)
        })
    };
    selectors.into_iter().find(can_enable).unwrap_or(selectors[0])
}

fn state(patch: &Patch, id: ParamId) -> String {
    format!("`{}` is {}", id.param().key(), id.param().format_exact(patch.get(id)))
}
