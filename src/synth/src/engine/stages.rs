//! Cuts an engine's work into stages for several threads: the sources, the voices, and the reverb.
//!
//! No stage reads what a later one makes, so the bits are those of one engine. The stages allocate,
//! and are for offline work with no input. The engine meets them at two points: a layer gets its
//! source's audio through the [`Relay`](crate::source::relay::Relay), and the output stage may be [detached](DetachedOutput).

use std::mem::swap;

use super::Engine;
use super::output::{Space, SpaceSettings};
use crate::dsp::{Stereo, TICK};
use crate::modulation::matrix::Signals;
use crate::params::LAYERS;
use crate::params::table::Global;
use crate::smoother::ParamSmoother;
use crate::source::relay::Role;

/// What the stages pass on for one stretch of frames, beside the audio.
#[derive(Default)]
pub struct Handover {
    sources: [Vec<Stereo>; LAYERS],
    /// The reverb's settings for each tick that begins in the stretch.
    space: Vec<SpaceSettings>,
}

/// An engine's reverb and volume.
pub struct DetachedOutput {
    stage: Space,
    knobs: ParamSmoother,
    frame: i64,
}

impl Engine {
    /// From now on it renders nothing but the sources of these layers.
    pub(crate) fn send_sources(&mut self, layers: [bool; LAYERS]) {
        self.voices.memory.relay.roles = layers.map(|it| if it { Role::Send } else { Role::Skip });
        self.is_stage = true;
    }

    /// From now on it takes all sources from engines that have had the same calls.
    pub(crate) fn receive_sources(&mut self) {
        self.voices.memory.relay.roles = [Role::Receive; LAYERS];
        // The others will hand over a warm-up too.
        (self.is_stage, self.warm) = (true, None);
    }

    /// From now on it leaves the sum of the voices as it is. The volume must no longer change.
    pub(crate) fn detach_output(&mut self) -> DetachedOutput {
        let sample_rate = self.context.config.sample_rate;
        let stage = std::mem::replace(&mut self.output, Space::detached(sample_rate));
        let knobs = ParamSmoother::new(self.context.patch().clone(), sample_rate);
        self.is_stage = true;
        DetachedOutput { stage, knobs, frame: self.frame }
    }

    /// Trades with what the stages hand over. Call it before and after rendering a stretch.
    pub(crate) fn trade(&mut self, handover: &mut Handover, is_before: bool) {
        let relay = &mut self.voices.memory.relay;
        swap(&mut relay.blocks, &mut handover.sources);
        relay.taken = [0; LAYERS];
        for (blocks, role) in relay.blocks.iter_mut().zip(relay.roles) {
            blocks.truncate(if role == Role::Send { 0 } else { blocks.len() });
        }
        if let Some(log) = self.output.log.as_mut().filter(|_| !is_before) {
            swap(log, &mut handover.space);
            log.clear();
        }
    }

    /// Whether the blocks that its layers ask for, or their order, depend on how many ticks are run at once.
    /// Stages then run one at a time, so that they agree.
    pub(super) fn depends_on_stretches(&self) -> bool {
        self.context.patch().is_effect()
            || self.voices.all.iter().filter(|it| it.sounding).count() > 1
    }

    /// Whether the reverb is heard with the knobs and the macros as they stand.
    pub(crate) fn reverberates(&self) -> bool {
        self.context.matrix.settle(self.context.values(), &Signals::default())[Global::SpaceMix]
            > 0.0
    }
}

impl DetachedOutput {
    /// Finishes the next frames that its engine rendered.
    pub fn process(&mut self, [left, right]: [&mut [f32]; 2], handover: &Handover) {
        let (mut settings, mut done) = (handover.space.iter(), 0);
        while done < left.len() {
            let offset = self.frame.rem_euclid(TICK as i64) as usize;
            if offset == 0 {
                settings.next().inspect(|settings| self.stage.tune(**settings));
            }
            let span = done..left.len().min(done + TICK - offset);
            let audio = [&mut left[span.clone()], &mut right[span.clone()]];
            self.stage.process(audio, self.frame, &self.knobs);
            (self.frame, done) = (self.frame + span.len() as i64, span.end);
        }
    }
}
