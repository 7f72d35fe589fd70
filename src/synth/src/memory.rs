//! How far the past reaches into a patch's sound.

use crate::dsp::cuts::LOWEST_CUT_HZ;
use crate::dsp::drive::BYPASS_BELOW_HZ;
use crate::dsp::svf::BUTTERWORTH;
use crate::dsp::{NEPERS_IN_60_DB, semitones_to_ratio};
use crate::engine::output::echo_seconds;
use crate::layer::structure::filter_topology;
use crate::modulation::matrix::ModMatrix;
use crate::params::table::{Envelope, Global, Layer, Source, Trigger};
use crate::params::{ParamId, Section};
use crate::patch::Patch;

/// Time constants after which a filter has forgotten how it began: 156 dB, which leaves room for
/// what resonance and makeup gain add.
const FORGETTING: f32 = 18.0;
/// Covers the memory of the sources, the splines and an orbit's fades, at the lowest rate.
const SHORT_MEMORY_S: f32 = 0.5;

/// A patch does not know the tempo, so a synced echo is taken at its longest among these.
const SLOW_TEMPOS: [f64; 3] = [70.0, 90.0, 110.0];

impl Patch {
    /// Whether [`Engine::seek`](crate::Engine::seek) has to run forward from zero, because a route moves a rate or a
    /// pitch, or feeds back into itself.
    pub fn needs_history(&self) -> bool {
        self.needs_history_while(&[])
    }

    /// The same while something outside it keeps turning these knobs.
    pub(crate) fn needs_history_while(&self, turned: &[ParamId]) -> bool {
        // An envelope and a decay run at a rate too.
        let is_timing = |&id: &ParamId| {
            Envelope::locate(id).is_some() || matches!(Layer::locate(id), Some((_, Layer::Decay)))
        };
        turned.iter().any(is_timing)
            || ModMatrix::of(&self.values, 0).needs_history(&self.values, self.sources(), turned)
    }

    /// How long the sound can go on after the last note ends: its release, the echo and the reverb.
    pub fn tail_seconds(&self) -> f32 {
        let most = |id| ModMatrix::of(&self.values, 0).extremes(&self.values, id)[1];
        let oneshot = Trigger::from_value(self.values[Global::Trigger]) == Trigger::Oneshot;
        let course =
            if oneshot { most(Envelope::Attack.of(0)) + most(Envelope::Decay.of(0)) } else { 0.0 };
        let reverb = if most(Global::SpaceMix.of(0)) > 0.0 {
            1.5 * most(Global::SpaceDecay.of(0))
        } else {
            0.0
        };
        course + most(Envelope::Release.of(0)) + self.echo_seconds(1.5 * NEPERS_IN_60_DB) + reverb
    }

    /// How long the echo can take to fall by so many nepers.
    fn echo_seconds(&self, nepers: f32) -> f32 {
        let most =
            |key: Global| ModMatrix::of(&self.values, 0).extremes(&self.values, key.into())[1];
        if most(Global::EchoMix) == 0.0 {
            return 0.0;
        }
        let delay = |bpm| echo_seconds(self.values[Global::EchoSync], most(Global::EchoTime), bpm);
        let longest = SLOW_TEMPOS.map(delay).into_iter().fold(0.0, f32::max);
        longest * (1.0 + nepers / -libm::logf(most(Global::EchoFeedback)))
    }

    /// How long it takes for the way a drone began to leave no trace, with its key at `semitones`:
    /// in the voice, and then in the echo and the reverb.
    pub(crate) fn memory_seconds(&self, sample_rate: f32, semitones: f32) -> [f32; 2] {
        let matrix = ModMatrix::of(&self.values, 0);
        let extremes = |id: ParamId| matrix.extremes(&self.values, id);
        let edge = |hz: f32| FORGETTING / (std::f32::consts::PI * hz * BUTTERWORTH[1] as f32);
        let layer = |(index, source): (usize, Source)| {
            let of = |key: Layer| extremes(key.of(index));
            let topology = filter_topology(self.values.section(index));
            let tracked = semitones_to_ratio(of(Layer::Keytrack)[1] * semitones);
            let ringing =
                [of(Layer::Cutoff)[0] * tracked.min(1.0), of(Layer::Cutoff)[1] * tracked.max(1.0)]
                    .map(|hz| topology.tuning(hz, of(Layer::Resonance)[1], sample_rate))
                    .map(|tuning| topology.time_constant(&tuning) / sample_rate);
            let low_cut = if of(Layer::LowCut)[1] > 0.0 {
                edge(of(Layer::LowCut)[0].max(LOWEST_CUT_HZ))
            } else {
                0.0
            };
            source.memory_seconds(&of)
                + FORGETTING * ringing[0].max(ringing[1])
                + low_cut
                + edge(of(Layer::HighCut)[0])
                + edge(BYPASS_BELOW_HZ)
        };
        let layers = self
            .sources()
            .into_iter()
            .enumerate()
            .filter(|&(_, source)| source != Source::Off)
            .map(layer);
        let reverb = match extremes(Global::SpaceMix.of(0))[1] {
            0.0 => 0.0,
            _ => extremes(Global::SpaceDecay.of(0))[1] * FORGETTING / NEPERS_IN_60_DB,
        };
        [SHORT_MEMORY_S + layers.fold(0.0, f32::max), self.echo_seconds(FORGETTING) + reverb]
    }
}
