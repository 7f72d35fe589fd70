//! A snapshot of the engine for a display.

use super::{Engine, Stage};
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

/// What the engine is doing in its newest voice. It holds no heap memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
    /// The tempo.
    pub bpm: f64,
}

impl Engine {
    /// Copies out what a display needs. It is cheap enough for the audio thread.
    pub fn readout(&self) -> Readout {
        let (voice, modulation) = self.newest();
        let (mut modulation, scene) = (modulation.clone(), &self.scene);
        let signals = self.master.player.signals(self.values(), self.frame, 0);
        if self.stage == Stage::Fresh {
            modulation.prime(scene, self.frame, &signals);
        } else if voice.is_none() {
            modulation.update(scene, self.frame, self.frame, &signals);
        }
        let playhead = |index| {
            modulation.tune(index, scene, self.frame, scene.timeline.at(self.frame));
            Playhead(Some((modulation.modulators[index], scene.timeline, self.frame)))
        };
        let drift = |layer: usize| {
            voice?.layers[layer].generators()[0].orbit().map(|orbit| orbit.drifted())
        };
        Readout {
            modulators: std::array::from_fn(playhead),
            live: Patch { values: *modulation.live()[0], tuning: scene.knobs.patch.tuning },
            drift: std::array::from_fn(|layer| drift(layer).unwrap_or(0.0)),
            voices: self.voices.iter().filter(|voice| voice.is_alive()).count(),
            bpm: scene.timeline.bpm,
        }
    }
}
