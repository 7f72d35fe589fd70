//! Questions about a patch that are asked by the names of its parameters.

use sough_synth::{Param, Patch};

/// Every parameter whose key ends in `.name`, such as each layer's `pan`.
pub fn named(name: &str) -> impl Iterator<Item = &'static Param> {
    Param::all().iter().filter(move |param| param.name() == name && !param.section().is_empty())
}

/// The value of the parameter `key` as a preset spells it, or nothing for an unknown key.
pub fn choice(patch: &Patch, key: &str) -> String {
    let param = Param::all().iter().find(|param| param.key() == key);
    param.map_or(String::new(), |param| param.format_exact(patch.get(param.id())))
}

/// Whether a route that has a target reads `signal`, as its source or to scale its depth.
pub fn is_routed(patch: &Patch, signal: &str) -> bool {
    named("from").any(|route| {
        let part = |name: &str| choice(patch, &format!("{}.{name}", route.section()));
        let from = part("from");
        from != "off" && part("to") != "off" && (from == signal || part("via") == signal)
    })
}
