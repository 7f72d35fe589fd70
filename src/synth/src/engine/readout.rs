//! A snapshot of the engine for a display.

use super::voices::VoicePool;
use crate::context::VoiceContext;
use crate::modulation::modulator::Modulator;
use crate::params::{LAYERS, MODULATORS};
use crate::patch::Patch;
use crate::timeline::Timeline;

/// Where a modulator's clock stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playhead(pub(crate) Option<(Modulator, Timeline, i64)>);

impl Playhead {
    /// Its present rate, after sync and routes.
    pub fn cells_per_second(&self) -> f64 {
        self.0.map_or(0.0, |(modulator, timeline, _)| {
            modulator.cells_per_frame() * f64::from(timeline.sample_rate)
        })
    }
}

/// What the engine is doing in its newest voice. The audio thread may drop it.
#[derive(Clone, Debug, Default)]
pub struct Readout {
    /// The patch after its routes.
    pub live: Patch,
    /// Where each modulator stands. [`preview::modulator`](crate::preview::modulator) reads its
    /// past and its future.
    pub modulators: [Playhead; MODULATORS],
    /// The cells that each layer's orbit has drifted.
    pub drift: [f64; LAYERS],
    /// The voices that sound.
    pub voices: usize,
    /// Where the follower stands, from 0 to 1.
    pub follower: f32,
    /// The tempo.
    pub bpm: f64,
}

impl Readout {
    /// `is_fresh` says that nothing has been played, so that the modulators have yet to start.
    pub(super) fn capture(
        voices: &VoicePool,
        context: &VoiceContext,
        frame: i64,
        is_fresh: bool,
    ) -> Self {
        let (voice, modulation) = voices.newest();
        let mut modulation = modulation.clone();
        let signals = voices.global.state.signals(context.values(), frame, 0);
        if is_fresh {
            modulation.prime(context, frame, &signals);
        } else if voice.is_none() {
            modulation.update(context, frame, frame, &signals);
        }
        let playhead = |index| {
            modulation.tune(index, context, frame, context.timeline.at(frame));
            Playhead(Some((modulation.modulators[index], context.timeline, frame)))
        };
        Self {
            modulators: std::array::from_fn(playhead),
            live: Patch { values: *modulation.live()[0], ..context.patch().clone() },
            drift: std::array::from_fn(|layer| {
                voice.map_or(0.0, |voice| voice.layers[layer].source.drift())
            }),
            voices: voices.all.iter().filter(|voice| voice.is_alive()).count(),
            follower: context.follower.level(),
            bpm: context.timeline.bpm,
        }
    }
}
