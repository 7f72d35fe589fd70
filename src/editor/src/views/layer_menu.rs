//! What can be done to a layer as a whole.

use egui::{Button, Ui};
use sough_synth::{LAYERS, Layer, Section, Source};

use super::State;
use crate::session::Session;

/// A layer's source, or that it is muted or set to solo.
pub fn summary(session: &Session, layer: usize) -> String {
    let (id, is_on) = (Layer::Source.of(layer), |field: Layer| session.get(field.of(layer)) > 0.0);
    match session.patch().sources()[layer] {
        _ if is_on(Layer::Solo) => "solo".into(),
        source if source != Source::Off && is_on(Layer::Mute) => "muted".into(),
        _ => id.param().format(session.get(id)),
    }
}

/// The menu of the layer that is shown.
pub fn layer_menu(ui: &mut Ui, session: &mut Session, state: &mut State) {
    let layer = state.layer;
    ui.spacing_mut().item_spacing.y = 2.0;
    for (field, name) in [(Layer::Mute, "Mute"), (Layer::Solo, "Solo")] {
        let mut is_on = session.get(field.of(layer)) > 0.0;
        if ui.checkbox(&mut is_on, name).changed() {
            session.set(field.of(layer), is_on.into());
        }
    }
    ui.separator();
    if ui.button("Copy").clicked() {
        state.copied = Some((session.patch().clone().into(), layer));
    }
    if ui.add_enabled(state.copied.is_some(), Button::new("Paste")).clicked()
        && let Some((patch, from)) = &state.copied
        && let Err(error) = session.edit(|part| part.patch.paste_layer(layer, patch, *from))
    {
        session.report(format!("Cannot paste: {error}"));
    }
    for other in (0..LAYERS).filter(|&other| other != layer) {
        if ui.button(format!("Swap with layer {}", other + 1)).clicked() {
            session.edit(|part| part.patch.swap_layers(layer, other));
            state.layer = other;
        }
    }
}
