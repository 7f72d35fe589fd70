use sough_synth::Factory;

use crate::fixture::{Fixture, is_sounding};

const SOUND: &str = "mode = 'drone'\nlayer1 = { source = 'dust', density = 900 }\nroute1 = { from = 'mod2', to = 'layer1.pan', depth = 0.25 }";

fn choose(ui: &mut Fixture, layer: &str, item: &str) {
    ui.right_click(layer);
    ui.click(item);
}

#[test]
fn a_layer_is_copied_and_swapped_with_its_routes() {
    let mut ui = Fixture::new(SOUND);
    choose(&mut ui, "Layer 1", "Copy");
    choose(&mut ui, "Layer 3", "Paste");
    let state = |ui: &Fixture, keys: [&str; 4]| keys.map(|key| ui.value(key));
    assert_eq!(
        state(&ui, ["layer3.density", "route1.to", "route2.to", "route2.depth"]),
        ["900", "layer1.pan", "layer3.pan", "0.25"]
    );
    ui.click("Edit the layer");
    ui.click("Swap with layer 2");
    assert_eq!(
        state(&ui, ["layer2.source", "layer3.source", "route1.to", "route2.to"]),
        ["dust", "off", "layer1.pan", "layer2.pan"]
    );
    assert_eq!(ui.reports.take(), ["dirty"]);
}

#[test]
fn mute_and_another_layers_solo_silence_a_layer() {
    for (layer, item) in [("Layer 1", "Mute"), ("Layer 2", "Solo")] {
        let mut ui = Fixture::new(&format!("{SOUND}\nlayer2 = {{ source = 'color', gain = 0 }}"));
        let mut player = ui.player();
        assert!(is_sounding(&mut player));
        choose(&mut ui, layer, item);
        assert!(!is_sounding(&mut player), "{item}");
        ui.click("Undo");
        assert!(is_sounding(&mut player));
    }
}

#[test]
fn a_texture_layer_takes_a_factory_texture() {
    let mut ui = Fixture::new("layer2 = { source = 'texture', level = -6 }");
    for label in ["Layer 2", "Factory texture", "Ocean"] {
        ui.click(label);
    }
    assert!(
        ui.shared
            .sound
            .sound()
            .first()
            .patch
            .has_texture_of(1, &Factory::find("ocean").unwrap().preset().patch)
    );
    assert_eq!(ui.number("layer2.level"), -6.0);
}
