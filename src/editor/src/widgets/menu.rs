//! The menu that a right click on a control for a number opens.

use egui::{Align2, Rect, Response, StrokeKind, Ui, vec2};
use sough_synth::{Driver, ParamId, SCENE_MACROS, Signal, Sound};

use super::paint::text;
use crate::session::Session;
use crate::{routing, theme};

const NEW_MODULATOR_TIME: &str = "2m";

/// Returns whether the user asked to type a value.
pub fn context_menu(ui: &Ui, control: &Response, session: &mut Session, id: ParamId) -> bool {
    let mut types = false;
    control.context_menu(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        types = ui.button("Type a value").clicked();
        if ui.button("Reset").clicked() {
            session.set(id, id.param().default());
        }
        if id.param().domain().is_continuous() {
            ui.separator();
            midi_items(ui, session, id);
        }
        if is_routable(session, id) {
            ui.separator();
            route_items(ui, session, id);
        }
        if session.knob(id).takes_links() && session.sound().is_scene() {
            ui.menu_button("Link to the scene", |ui| link_items(ui, session, id));
        }
    });
    if session.shared.midi_map.learning() == Some(session.knob(id)) {
        mark_learning(ui, control.rect);
    }
    types
}

/// Whether a route of the part can move it.
pub fn is_routable(session: &Session, id: ParamId) -> bool {
    id.param().domain().is_continuous() && session.knob(id).in_part(session.selected()).is_some()
}

fn midi_items(ui: &mut Ui, session: &Session, id: ParamId) {
    let (map, id) = (&session.shared.midi_map, session.knob(id));
    let is_learning = map.learning() == Some(id);
    if ui.button(if is_learning { "Cancel MIDI learn" } else { "MIDI learn" }).clicked() {
        map.learn((!is_learning).then_some(id));
    }
    if map.get(id).is_some_and(|number| ui.button(format!("Forget CC {number}")).clicked()) {
        map.remove(id);
    }
    if !map.to_text().is_empty() && ui.button("Forget all controllers").clicked() {
        map.clear();
    }
}

fn route_items(ui: &mut Ui, session: &mut Session, id: ParamId) {
    for route in routing::routes_to(session.patch(), id) {
        let source = routing::name(session.part(), route.source(session.patch()));
        if ui.button(format!("Remove {source}")).clicked() {
            session.edit(|part| route.clear(&mut part.patch));
        }
    }
    ui.menu_button("Move with", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for source in
            [&routing::MODULATORS[..], &routing::ENVELOPES, &routing::MACRO_SIGNALS].concat()
        {
            if ui.button(routing::name(session.part(), source)).clicked() {
                connect(session, source, id);
            }
        }
    });
}

fn link_items(ui: &mut Ui, session: &mut Session, id: ParamId) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (sound, knob) = (session.sound(), session.knob(id));
    let macros = (0..SCENE_MACROS).filter(|_| knob.scene_macro().is_none());
    let macros =
        macros.map(|index| (Driver::Macro(index), routing::scene_macro_name(sound, index)));
    let modulators = sound
        .modulators()
        .iter()
        .enumerate()
        .map(|(at, it)| (Driver::Modulator(at), it.name.clone()));
    let named = macros.chain(modulators).map(|(driver, name)| (Some(driver), name));
    for (driver, name) in Vec::from_iter(named.chain([(None, "New slow noise".into())])) {
        // On a copy, so that a link that is refused leaves no new modulator behind.
        let link = |sound: &mut Sound| {
            let mut linked = sound.clone();
            let driver =
                driver.map_or_else(|| linked.add_modulator("drift", NEW_MODULATOR_TIME), Ok)?;
            linked.link(driver, knob).map(drop).map(|()| *sound = linked)
        };
        if ui.button(name).clicked() {
            session.edit_sound(link).unwrap_or_else(|error| session.report(error));
        }
    }
}

pub fn connect(session: &mut Session, source: Signal, target: ParamId) {
    if let Err(problem) = session.edit(|part| routing::connect(&mut part.patch, source, target)) {
        session.report(problem);
    }
}

fn mark_learning(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, theme::ROUND, (1.5, theme::EXPECTED), StrokeKind::Inside);
    let label = Rect::from_center_size(rect.center(), vec2(56.0, 14.0));
    ui.painter().rect_filled(label, 7, theme::EXPECTED);
    text(ui, label, Align2::CENTER_CENTER, "Send a CC", theme::bold(9.5), theme::BACKGROUND);
}
