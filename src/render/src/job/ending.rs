//! Completes a plan with its length, which for `auto` lasts until the sound has fallen silent.

use sough_support::units::{frames, show_time};
use sough_synth::{Envelope, Global, Layer, Mode, ParamId, Patch, Section, Trigger};

use super::Render;
use super::checks::only_passes_input;
use super::level::warn_of_input_flaws;
use super::plan::Plan;
use super::renderer::Renderer;
use crate::{Length, OnStatus, Progress, Result, Stage};
use sough_audio::{Audio, Container, Reader, invalid, require};

/// Silence begins 90 dB under the peak, where cutting it off cannot be heard.
const SILENCE: f32 = 3.2e-5;
/// Longer than the longest attack, decay, release and reverb together.
const LONGEST_TAIL_SECONDS: f64 = 180.0;
/// What an effect's filters and delay may add to its reverb.
const RINGING_SECONDS: f64 = 5.0;

impl<'a> Plan<'a> {
    /// Also returns the input, opened, since a pipe cannot be opened again.
    pub fn new(
        job: &'a Render,
        container: Container,
        on_status: OnStatus,
    ) -> Result<(Self, Option<Reader>)> {
        let (mut plan, input) = Self::outline(job, container, on_status)?;
        if job.options.file.duration == Some(Length::Auto) {
            plan.spec.frames = Some(find(&plan, on_status)?);
        }
        plan.check_length().map(|()| (plan, input))
    }
}

/// The frames from the plan's start through the last sample that is not silent.
fn find(plan: &Plan, on_status: OnStatus) -> Result<u64> {
    let (job, rate) = (plan.job, plan.spec.rate);
    let is_released = job.options.hold.is_some() || job.options.midi.is_some();
    for part in job.sound.parts() {
        let (patch, name) = (&part.patch, &part.name);
        require!(
            patch.mode() == Mode::Keys || job.options.input.is_some() && only_passes_input(patch),
            "<duration> auto needs a sound that ends, and `{name}` is a drone that never ends; give a length"
        );
        require!(
            is_released || !sustains(patch),
            "<duration> auto needs a sound that ends, and `{name}` never ends while its key is down; add <hold>"
        );
    }
    // An effect never stops by itself, so it is played to a time by which its tail must be over.
    let input_frames = job.options.leading_audio().map(Audio::count_frames).transpose()?;
    let played = frames(plan.song.seconds, rate).max(input_frames.unwrap_or(0));
    let tail = input_frames
        .map_or(LONGEST_TAIL_SECONDS, |_| f64::from(job.sound.tail_seconds()) + RINGING_SECONDS);
    let limit = played + frames(tail, rate);

    let mut renderer = Renderer::new(plan, plan.reopen_input()?)?;
    let mut progress = Progress::new(Stage::Measuring, None, rate);
    let (mut peak, mut end) = (0f32, 0);
    while progress.frames < limit && (progress.frames <= played || renderer.is_sounding()) {
        let block = renderer.next_unscaled()?;
        peak = block.iter().flatten().fold(peak, |peak, sample| sample.abs().max(peak));
        let last = |samples: &Vec<f32>| samples.iter().rposition(|it| it.abs() > SILENCE * peak);
        if let Some(last) = block.iter().filter_map(last).max() {
            end = progress.frames + last as u64 + 1;
        }
        progress.advance(block[0].len(), on_status);
    }
    require!(
        end + u64::from(rate) <= limit,
        "<duration> auto needs a sound that ends, and this one never ends; add <hold>, or give a length"
    );
    if end == 0 {
        warn_of_input_flaws(&mut renderer, on_status)?;
    }
    require!(end > 0, "<duration> auto needs a sound, and this one is silent");
    let lasts = show_time(end as f64 / f64::from(rate));
    // One more frame, so that the file ends on a silent one.
    let length = (end + 1).checked_sub(plan.start).filter(|&frames| frames > 1);
    length.ok_or_else(|| invalid!("there is nothing to render: the sound ends at {lasts}"))
}

/// Whether a note surely goes on for as long as its key is down.
fn sustains(patch: &Patch) -> bool {
    let holds = |id: ParamId| patch.uses(id) && patch.get(id) == id.param().domain().range().1;
    patch.mode() == Mode::Keys
        && patch.get(Global::FollowerTrigger) == 0.0
        && Trigger::from_value(patch.get(Global::Trigger)) != Trigger::Oneshot
        && patch.get(Envelope::Sustain.of(0)) > 0.0
        && Layer::Decay.each().any(holds)
}
