//! Finds out why a parameter does nothing to a sound.

use sough_synth::{Param, ParamId, Patch};

use super::params_named;

/// The choices that switch other parameters of their section on and off.
const SELECTORS: [&str; 4] = ["source", "filter", "shape", "sync"];

/// What keeps `param` from having an effect, if anything does.
pub fn cause(patch: &Patch, param: &Param) -> Option<String> {
    let section = param.section();
    let state = |key: &str| format!("`{key}` is {}", value(patch, key));
    if !patch.uses(param.id()) {
        let keys = SELECTORS.map(|name| format!("{section}.{name}"));
        let keys = keys.iter().map(String::as_str).chain(["mode"]);
        let selectors: Vec<ParamId> = keys.filter_map(|key| ParamId::find(key).ok()).collect();
        // If no one change is enough, the layer is off as well as its filter.
        let culprit = selectors.iter().find(|selector| can_wake(patch, **selector, param.id()));
        return culprit.or(selectors.first()).map(|id| state(id.param().key()));
    }
    if section == "space" && param.name() != "mix" {
        let is_moved = routes(patch).any(|[_, _, to]| to == "space.mix");
        return (value(patch, "space.mix") == "0" && !is_moved).then(|| state("space.mix"));
    }
    if section.starts_with("route") && !matches!(param.name(), "from" | "to") {
        // A route that lacks only one end has a warning of its own.
        let ends = ["from", "to"].map(|end| format!("{section}.{end}"));
        return ends.iter().all(|end| value(patch, end) == "off").then(|| state(&ends[0]));
    }
    let signal = if param.key().starts_with("macro") { param.key() } else { section };
    let needs_route = signal.starts_with("macro") || signal == "env2" || is_modulator(param);
    let is_read = routes(patch).any(|[from, via, _]| from == signal || via == signal);
    (needs_route && !is_read).then(|| format!("no route reads `{signal}`"))
}

/// Whether `param` belongs to one of the modulators.
pub fn is_modulator(param: &Param) -> bool {
    param.section().starts_with("mod")
}

/// Whether some choice of `selector` gives `id` an effect.
fn can_wake(patch: &Patch, selector: ParamId, id: ParamId) -> bool {
    let mut patch = patch.clone();
    (0..=selector.param().domain().range().1 as u32).any(|choice| {
        patch.set(selector, choice as f32);
        patch.uses(id)
    })
}

/// The `from`, `via` and `to` of each route that has both its ends.
fn routes(patch: &Patch) -> impl Iterator<Item = [String; 3]> {
    let parts = |route: &Param| {
        ["from", "via", "to"].map(|name| value(patch, &format!("{}.{name}", route.section())))
    };
    params_named("from").map(parts).filter(|[from, _, to]| from != "off" && to != "off")
}

fn value(patch: &Patch, key: &str) -> String {
    ParamId::find(key).map_or(String::new(), |id| id.param().format_exact(patch.get(id)))
}
