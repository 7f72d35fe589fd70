//! What a layer is made of, apart from how it is tuned.

use sough_noise::hash;

use crate::context::VoiceContext;
use crate::dsp::cuts::Edge;
use crate::dsp::filter;
use crate::dsp::memo::Memo;
use crate::dsp::semitones_to_ratio;
use crate::dsp::shaping::Shaping;
use crate::params::table::{Layer as Key, Poles, Response, Source};
use crate::params::{Fields, Section, Values};
use crate::seeds;
use crate::source::generator::Class;

/// The settings that cannot glide. To change them, the layer dips to silence for a few ticks.
#[derive(Clone, Copy, PartialEq)]
pub struct Structure {
    pub source: Source,
    pub filter: filter::Topology,
    pub wideband: bool,
    pub seed: u64,
    /// Whether one channel may be delayed, which makes both half a tick late.
    pub delays_channels: bool,
    /// Whether the source reads `correlation`.
    pub correlates: bool,
    /// A hash of the choices and the data that the source reads when it starts.
    source_tag: u64,
    matrix_version: u64,
}

impl Structure {
    /// Whether it has another source or other routes than `last`, as a new preset may.
    pub fn replaces(&self, last: &Self) -> bool {
        (self.source, self.matrix_version) != (last.source, last.matrix_version)
    }

    pub fn of(values: &Values, index: usize, context: &VoiceContext) -> Self {
        let layer = values.section(index);
        let source = Source::from_value(layer[Key::Source]);
        let choices = source.info().into_iter().flat_map(|info| info.restarts_on);
        let data_tag = context.patch().data[index].restart_tag(source) as u64;
        let delay = Key::ChannelDelay.of(index);
        let may_delay = values[delay] != 0.0 || context.matrix.moves(delay);
        Self {
            source,
            filter: filter_topology(layer),
            wideband: is_wideband(layer),
            seed: if source.declares(Key::Seed) { seeds::layer(values, index) } else { 0 },
            delays_channels: may_delay && source.declares(Key::ChannelDelay),
            correlates: source.declares(Key::Correlation),
            source_tag: choices
                .fold(data_tag, |tag, &key| hash::mix(tag, layer[key].to_bits().into())),
            matrix_version: context.matrix.version,
        }
    }
}

pub fn is_wideband(layer: Fields<Key>) -> bool {
    layer.is_on(Key::Wideband) && Source::from_value(layer[Key::Source]).declares(Key::Wideband)
}

pub fn filter_topology(layer: Fields<Key>) -> filter::Topology {
    let info = Source::from_value(layer[Key::Source]).info();
    filter::Topology {
        response: Response::from_value(layer[Key::Filter]),
        four_poles: Poles::from_value(layer[Key::Poles]) == Poles::Four,
        holds_power: info.is_some_and(|info| info.class == Class::Noise),
    }
}

/// A route to one parameter retunes the whole layer in each tick, so the coefficients are cached.
#[derive(Default)]
pub struct ShapingCache {
    filter: Memo<[f32; 3], (f32, filter::Coefficients)>,
    resonance: Memo<f32, filter::Coefficients>,
    edges: Memo<[f32; 2], [Edge; 2]>,
}

impl ShapingCache {
    /// `filter` must be the same in every call.
    pub fn get(
        &mut self,
        layer: Fields<Key>,
        filter: filter::Topology,
        semitones: f32,
        sample_rate: f32,
    ) -> Shaping {
        let (cuts_hz, resonance) =
            ([layer[Key::LowCut], layer[Key::HighCut]], layer[Key::Resonance]);
        let inputs = [layer[Key::Cutoff], layer[Key::Keytrack] * semitones, resonance];
        let (cutoff_hz, tuning) = *self.filter.get(inputs, |[hz, semitones, resonance]| {
            let hz = (hz * semitones_to_ratio(semitones)).max(filter::MIN_CUTOFF_HZ);
            let tuning = self.resonance.get(resonance, |it| filter.tuning(hz, it, sample_rate));
            (hz, filter.retuned(*tuning, hz, sample_rate))
        });
        let edges = *self.edges.get(cuts_hz, |cuts_hz| Edge::pair(cuts_hz, sample_rate));
        Shaping {
            drive_db: layer[Key::Drive],
            filter,
            cutoff_hz,
            resonance,
            tuning,
            cuts_hz,
            edges,
        }
    }
}
