//! Nudging a patch's knobs.

use sough_synth::{Factory, Param, Patch};

use crate::support::*;

fn varied(patch: &Patch, amount: f32, seed: u32) -> Patch {
    let mut patch = patch.clone();
    patch.vary(amount, seed);
    patch
}

#[test]
fn a_variation_follows_its_seed_and_amount_and_moves_no_layers_level_and_no_choice() {
    for name in ["pink", "snare", "rain", "thunder", "tines", "choir"] {
        let patch = Factory::find(name).unwrap().preset().patch;
        let near = varied(&patch, 0.25, 1);
        assert!(varied(&patch, 0.0, 1) == patch && varied(&patch, 0.25, 1) == near, "{name}");
        assert!(near != patch && near != varied(&patch, 0.25, 2), "{name}");
        for param in Param::all() {
            let travel = |patch: &Patch| param.domain().to_travel(patch.get(param.id()));
            let is_free = param.domain().is_continuous() && param.name() != "level";
            let most = if is_free { 0.0626 } else { 0.0 };
            assert!((travel(&near) - travel(&patch)).abs() <= most, "{name}: {}", param.key());
        }
    }
}

#[test]
fn a_variation_stays_in_tune_and_keeps_what_moves_the_level() {
    let routes = route(1, "macro1", "level", 0.2) + &route(2, "macro2", "radius", 0.2);
    let patch =
        patch(&format!("source=orbit macro1=0.5 macro2=0.5 mod1.rate=3 mod2.rate=3 {routes}"));
    let far = varied(&patch, 1.0, 3);
    let moved = |key| far.get(id(key)) != patch.get(id(key));
    assert!(["macro2", "route2.depth", "radius", "mod1.rate"].into_iter().all(moved));
    assert!(
        !["macro1", "route1.depth", "freq", "tune", "drive", "space.mix"].into_iter().any(moved)
    );
    assert_eq!(far.get(id("mod1.rate")), far.get(id("mod2.rate")));
}
