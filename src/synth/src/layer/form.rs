//! What a layer is, apart from how it is tuned.

use crate::dsp::cuts::Edge;
use crate::dsp::filter;
use crate::params::table::{Layer as Key, Poles, Response, Source};
use crate::params::{Fields, Values};
use crate::seeds;
use crate::source::Basis;

/// The settings that cannot glide. To change them, the layer dips to silence for a few ticks.
#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub source: Source,
    basis: Option<Basis>,
    pub filter: filter::Form,
    pub unison: usize,
    pub wideband: bool,
    pub seed: u64,
    wiring_version: u64,
}

impl Form {
    pub fn of(values: &Values, index: usize, wiring_version: u64) -> Self {
        let layer = values.section(index);
        let source = Source::from_value(layer[Key::Source]);
        Self {
            source,
            wiring_version,
            basis: matches!(source, Source::Line | Source::Orbit).then(|| Basis::of(layer)),
            filter: filter_form(layer),
            unison: if source == Source::Orbit { layer[Key::Unison] as usize } else { 1 },
            wideband: layer.is_on(Key::Wideband),
            seed: if source == Source::Input { 0 } else { seeds::layer(values, index) },
        }
    }
}

pub fn filter_form(layer: Fields<Key>) -> filter::Form {
    filter::Form {
        response: Response::from_value(layer[Key::Filter]),
        four_poles: Poles::from_value(layer[Key::Poles]) == Poles::Four,
        holds_power: !matches!(
            Source::from_value(layer[Key::Source]),
            Source::Orbit | Source::Input
        ),
    }
}

pub fn edges(layer: Fields<Key>, sample_rate: f32) -> [Edge; 2] {
    [
        Edge::low_cut(layer[Key::LowCut], sample_rate),
        Edge::high_cut(layer[Key::HighCut], sample_rate),
    ]
}
