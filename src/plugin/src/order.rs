//! The order in which hosts list the parameters. Ardour stores automation by a parameter's place, so
//! this list only ever grows at its end, wherever the synth's table gets a new row.

use std::ops::Range;

use sough_synth::{
    Envelope, Global, LAYERS, Layer, MAX_PARTS, MODULATORS, Mix, Modulator, ParamId, Route, Scene,
    Section, Whole,
};

/// Every parameter that a host sees, with `None` for the effect's bypass.
pub fn places(has_bypass: bool) -> impl Iterator<Item = Option<ParamId>> {
    let before_bypass = [
        rows(Global::Mode, Global::SpaceDamp, 0..1),
        rows(Layer::Source, Layer::Wideband, 0..LAYERS),
        rows(Envelope::Attack, Envelope::Bend, 0..2),
        rows(Modulator::Shape, Modulator::Cc, 0..MODULATORS),
        rows(Route::From, Route::Offset, 0..12),
    ];
    let after_bypass = [
        rows(Route::From, Route::Offset, 12..24),
        fields(Layer::Gain, Layer::Contrast).iter().flat_map(|field| field.each()).collect(),
        rows(Scene::Volume, Scene::Volume, 0..1),
        rows(Mix::Level, Mix::Level, 0..MAX_PARTS),
        rows(Layer::Piece, Layer::PerMinute, 0..LAYERS),
        rows(Layer::Bed, Layer::Callers, 0..LAYERS),
        rows(Scene::Macro1, Scene::Macro8, 0..1),
        rows(Global::EchoMix, Global::FollowerKey, 0..1),
        rows(Whole::Dry, Whole::Duck, 0..1),
    ];
    let shown =
        |ids: Vec<ParamId>| ids.into_iter().filter(|id| id.param().is_automatable()).map(Some);
    shown(before_bypass.concat())
        .chain(has_bypass.then_some(None))
        .chain(shown(after_bypass.concat()))
}

fn fields<S: Section>(first: S, last: S) -> &'static [S] {
    &S::FIELDS[first.offset()..=last.offset()]
}

/// Those fields of each copy in turn.
fn rows<S: Section>(first: S, last: S, copies: Range<usize>) -> Vec<ParamId> {
    copies.flat_map(|copy| fields(first, last).iter().map(move |field| field.of(copy))).collect()
}
