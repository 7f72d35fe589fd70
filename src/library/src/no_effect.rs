//! Finds the settings that do nothing to a sound, and says why.

use sough_synth::{Mode, Param, ParamId, Patch, Source};

use crate::params::{choice, is_routed, named};

/// The choices that switch other parameters of their section on and off.
const SELECTORS: [&str; 4] = ["source", "filter", "shape", "sync"];

/// What is made from a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Audio, in which a modulator counts only if something reads it.
    Audio,
    /// A trace of every modulator.
    Trace,
}

/// The parameters that are away from their defaults, yet have no effect.
pub fn unused_settings(patch: &Patch, purpose: Purpose) -> Vec<ParamId> {
    let is_unused = |param: &&Param| {
        patch.get(param.id()) != param.default() && cause(patch, param, purpose).is_some()
    };
    Param::all().iter().filter(is_unused).map(Param::id).collect()
}

/// One sentence for each cause that keeps some of `settings` from having an effect, and one for
/// each unused curve and each controller number that modulators share.
pub fn warnings(patch: &Patch, settings: &[ParamId], purpose: Purpose) -> Vec<String> {
    let mut groups: Vec<(String, Vec<&Param>)> = Vec::new();
    for param in Param::all().iter().filter(|param| settings.contains(&param.id())) {
        let Some(cause) = cause(patch, param, purpose) else { continue };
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
    let others = unused_curves(patch).chain(shared_controllers(patch));
    groups.into_iter().map(sentence).chain(others).collect()
}

fn unused_curves(patch: &Patch) -> impl Iterator<Item = String> {
    let layers = patch.sources().into_iter().enumerate();
    let unused =
        layers.filter(|&(at, source)| source != Source::Spectrum && !patch.points(at).is_empty());
    unused.map(|(at, _)| {
        let cause = state(patch, &format!("layer{}.source", at + 1));
        format!("`layer{}.points` has no effect, because {cause} and not spectrum", at + 1)
    })
}

fn shared_controllers(patch: &Patch) -> impl Iterator<Item = String> {
    named("cc").filter_map(|param| {
        let number = Some(patch.get(param.id())).filter(|&number| number > 0.0)?;
        let first = named("cc").find(|other| patch.get(other.id()) == number)?;
        (first.id() != param.id()).then(|| {
            let (key, first) = (param.key(), first.key());
            format!(
                "`{key}` has no effect of its own, because `{first}` is {number} too and each \
                 overwrites the other"
            )
        })
    })
}

/// What keeps `param` from having an effect, if anything does.
fn cause(patch: &Patch, param: &Param, purpose: Purpose) -> Option<String> {
    if !patch.uses(param.id()) {
        return selector_to_change(patch, param).map(|id| state(patch, id.param().key()));
    }
    let section = param.section();
    let unread =
        |signal: &str| (!is_routed(patch, signal)).then(|| format!("no route reads `{signal}`"));
    match section.trim_end_matches(char::is_numeric) {
        "" if param.key().starts_with("macro") => unread(param.key()),
        "space" if param.name() != "mix" => {
            let is_moved = named("to").any(|to| choice(patch, to.key()) == "space.mix");
            (choice(patch, "space.mix") == "0" && !is_moved).then(|| state(patch, "space.mix"))
        }
        "route" => route_cause(patch, param, purpose),
        "mod" => {
            let is_sent = choice(patch, &format!("{section}.cc")) != "0";
            unread(section).filter(|_| purpose == Purpose::Audio && !is_sent)
        }
        "env" => {
            // A drone's envelopes rest at their sustain, which scales only a note's level.
            let (is_used, shapes_level) = match (patch.mode(), param.name()) {
                (Mode::Keys, _) | (Mode::Transport, "release" | "bend") => (true, true),
                (_, name) => (name == "sustain" && is_routed(patch, section), false),
            };
            match is_used {
                true => unread(section).filter(|_| section != "env1" || !shapes_level),
                false => Some(state(patch, "mode")),
            }
        }
        _ => None,
    }
}

fn route_cause(patch: &Patch, param: &Param, purpose: Purpose) -> Option<String> {
    let [from, to] = ["from", "to"].map(|end| format!("{}.{end}", param.section()));
    let target = ParamId::find(&to).ok().and_then(|to| ParamId::from_target(patch.get(to)));
    match (param.name(), target) {
        ("to", Some(target)) => {
            // A route to a modulator's rate scales a synced one too.
            let as_synced = ParamId::find(&target.param().key().replace(".rate", ".sync"));
            cause(patch, as_synced.unwrap_or(target).param(), purpose)
        }
        // A route that lacks only one end has a warning of its own, from the preset.
        ("from" | "to", _) | (_, Some(_)) => None,
        (_, None) => (choice(patch, &from) == "off").then(|| state(patch, &from)),
    }
}

/// The choice that, set otherwise, would give `param` an effect. If no one change is enough, the
/// layer is off as well as its filter, and this is its source.
fn selector_to_change(patch: &Patch, param: &Param) -> Option<ParamId> {
    let keys = SELECTORS.map(|name| format!("{}.{name}", param.section()));
    let keys = keys.iter().map(String::as_str).chain(["mode"]);
    let selectors: Vec<ParamId> = keys.filter_map(|key| ParamId::find(key).ok()).collect();
    let can_enable = |selector: &&ParamId| {
        let mut patch = patch.clone();
        (0..=selector.param().domain().range().1 as u32).any(|choice| {
            patch.set(**selector, choice as f32);
            patch.uses(param.id())
        })
    };
    selectors.iter().find(can_enable).or(selectors.first()).copied()
}

fn state(patch: &Patch, key: &str) -> String {
    format!("`{key}` is {}", choice(patch, key))
}
