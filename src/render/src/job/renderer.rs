//! Plays a plan from its start to its end: sums the parts, and lays out, fades and scales the sum.

use sough_library::units::frames;
use sough_synth::{Knob, Rounded};

use super::input::InputBuffer;
use super::part::PartPlayer;
use super::pipeline::{LONG_BUFFER_FRAMES, Scheduler, Workers};
use super::plan::Plan;
use super::surround::{LFE_CHANNEL, LFE_SETTLING_SECONDS, LfeFilter, NamedLayout, encode_ambix};
use crate::audio::{BLOCK_FRAMES, Block, Reader};
use crate::fade::fade_ends;
use crate::{OnStatus, Progress, Result, Stage};

/// One pass over the audio.
pub struct Renderer<'a> {
    plan: &'a Plan<'a>,
    parts: Vec<PartPlayer>,
    /// After `parts`, so that it is dropped after them.
    workers: Workers,
    input: Option<InputBuffer>,
    lfe: Option<LfeFilter>,
    /// The next frame, counted from the beginning of the sound. A loop begins below 0.
    position: i64,
    /// Two channels for each engine of a part, even if the file has an odd number.
    block: Block,
    /// The input of that block as it came, if it is needed again.
    dry: Block,
    /// A later part of that block.
    part_block: Block,
    /// How many frames of it the input still had.
    input_frames: usize,
}

impl<'a> Renderer<'a> {
    pub fn new(plan: &'a Plan, input: Option<Reader>) -> Result<Self> {
        let parts = (0..plan.job.mix.parts().len()).map(|index| PartPlayer::new(plan, index));
        let block = vec![Vec::new(); plan.spec.layout.channels.next_multiple_of(2).into()];
        Ok(Self {
            plan,
            parts: parts.collect::<Result<_>>()?,
            workers: Workers::default(),
            input: input.map(InputBuffer::new),
            lfe: plan.has_lfe().then(|| LfeFilter::new(plan.spec.rate)),
            position: if plan.job.looped { -(plan.margins()[0] as i64) } else { 0 },
            dry: Vec::new(),
            part_block: block.clone(),
            block,
            input_frames: 0,
        })
    }

    /// What was moved in each part to close a loop.
    pub fn rounded(&self) -> impl Iterator<Item = &[Rounded]> {
        self.parts.iter().map(|part| &part.rounded[..])
    }

    /// The largest magnitude so far, before the engines limited what passed full scale.
    pub fn peak(&self) -> f32 {
        self.parts.iter().map(PartPlayer::peak).fold(0.0, f32::max)
    }

    pub fn is_sounding(&self) -> bool {
        self.parts.iter().any(PartPlayer::is_sounding)
    }

    /// What was wrong with the input, as far as it has been read.
    pub fn input_flaws(&mut self) -> Result<Vec<String>> {
        self.input.as_mut().map_or(Ok(Vec::new()), InputBuffer::flaws)
    }

    /// Goes to the margin before the plan's start: at once, unless the sound there depends on what
    /// came before. `is_light` says that the caller will do little with the samples.
    pub fn begin(&mut self, is_light: bool, on_status: OnStatus) -> Result<()> {
        let Plan { start, job, spec, .. } = self.plan;
        let settling = self.lfe.as_ref().map_or(0, |_| frames(LFE_SETTLING_SECONDS, spec.rate));
        let early = self.plan.margins()[0];
        if *start > settling.max(early)
            && self.input.is_none()
            && self.parts.iter().all(|part| part.can_seek)
        {
            let (frame, early) = (start - settling, early.saturating_sub(settling));
            self.parts.iter_mut().for_each(|part| part.seek(frame, early));
            self.position = (frame - early) as i64;
        }
        // The end of a loop rings into its beginning.
        if let Some((lfe, lap)) = self.lfe.as_mut().zip(spec.frames.filter(|_| job.looped)) {
            let mut end = vec![0.0; settling as usize];
            self.parts.iter_mut().for_each(|part| part.add_end_of_lfe(lap, early, &mut end));
            lfe.process(&mut end);
        }
        self.spread(is_light)?;
        let mut progress = Progress::new(Stage::Seeking, Some(*start), spec.rate);
        while let played @ 1.. = self.play(self.frames_until(*start as i64 - early as i64))? {
            progress.advance(played, on_status);
        }
        Ok(())
    }

    /// Hands the work to other threads, unless there is little of it or it must wait for an input.
    fn spread(&mut self, caller_helps: bool) -> Result<()> {
        let is_long = self.frames_until(self.plan.end()) > 2 * LONG_BUFFER_FRAMES as u64;
        if is_long && self.input.is_none() && self.plan.job.threads() > 1 {
            let tracks = self.parts.len() * self.block.len() / 2;
            let frames = self.frames_until(self.plan.end()) + self.plan.margins()[1];
            let mut scheduler = Scheduler::new(self.plan, tracks, frames, caller_helps);
            self.parts.iter_mut().try_for_each(|part| part.spread(&mut scheduler))?;
            scheduler.start(&mut self.workers)?;
        }
        Ok(())
    }

    /// The next block of the margin before the file.
    pub fn next_before(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        self.next_until(self.plan.start as i64)
    }

    /// The next block of the file, with the fades and the plan's gains.
    pub fn next(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        self.next_until(self.plan.end())
    }

    /// The next block of the margin after the file.
    pub fn next_after(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        self.next_until(self.plan.end() + self.plan.margins()[1] as i64)
    }

    fn next_until(&mut self, end: i64) -> Result<Option<&mut [Vec<f32>]>> {
        let Plan { start, fade, spec, noise_gain, gain, .. } = *self.plan;
        let first = (self.position - start as i64).max(0) as u64;
        let played = self.play(self.frames_until(end))?;
        let block = &mut self.block[..spec.layout.channels.into()];
        if let Some(gain) = noise_gain {
            for (samples, dry) in block.iter_mut().zip(&self.dry) {
                samples
                    .iter_mut()
                    .zip(dry)
                    .for_each(|(sample, dry)| *sample = dry + gain * *sample);
            }
        }
        if fade > 0 {
            let total = spec.frames.unwrap_or(u64::MAX);
            block.iter_mut().for_each(|samples| fade_ends(samples, first, total, fade));
        }
        if let Some(gain) = gain {
            amplify(block, gain);
        }
        Ok((played > 0).then_some(block))
    }

    /// The next block of the sound, with no fade or gain, whatever the file's length.
    pub fn next_unscaled(&mut self) -> Result<&[Vec<f32>]> {
        self.play(u64::MAX)?;
        Ok(&self.block[..self.plan.spec.layout.channels.into()])
    }

    /// The next block of the input and that of the preset, apart, until the input or the file ends.
    pub fn next_input_and_sound(&mut self) -> Result<Option<[Vec<&[f32]>; 2]>> {
        self.play(self.frames_until(self.plan.end()))?;
        let (frames, channels) = (self.input_frames, self.plan.spec.layout.channels.into());
        let parts = [&self.dry, &self.block]
            .map(|block| block.iter().take(channels).map(|samples| &samples[..frames]).collect());
        Ok((frames > 0).then_some(parts))
    }

    fn frames_until(&self, frame: i64) -> u64 {
        (frame - self.position).max(0) as u64
    }

    /// Fills the block with at most `most` frames, and returns how many.
    fn play(&mut self, most: u64) -> Result<usize> {
        let mut count = most.min(BLOCK_FRAMES as u64) as usize;
        self.block.iter_mut().for_each(|samples| samples.resize(count, 0.0));
        if let Some(input) = &mut self.input {
            self.input_frames = input.fill(&mut self.block)?;
            if self.plan.ends_with_input() {
                count = self.input_frames;
                self.block.iter_mut().for_each(|samples| samples.truncate(count));
            }
            if self.plan.job.snr_db.is_some() || self.parts.len() > 1 {
                self.dry.clone_from(&self.block);
            }
        }
        self.sum_parts();
        self.lfe.iter_mut().for_each(|lfe| lfe.process(&mut self.block[LFE_CHANNEL]));
        if self.plan.job.named_layout == Some(NamedLayout::Ambix) {
            encode_ambix(&mut self.block);
        }
        self.trim();
        self.position += count as i64;
        Ok(count)
    }

    /// Applies the volume of the whole mix.
    fn trim(&mut self) {
        let (job, rate) = (self.plan.job, f64::from(self.plan.spec.rate));
        let gain = |db: f32| libm::powf(10.0, db / 20.0);
        if let Some(lane) = job.automation.iter().find(|lane| lane.knob == Knob::Volume) {
            for (index, frame) in (self.position..).take(self.block[0].len()).enumerate() {
                let gain = gain(lane.value_at(frame as f64 / rate));
                self.block.iter_mut().for_each(|samples| samples[index] *= gain);
            }
        } else if job.mix.volume_db != 0.0 {
            amplify(&mut self.block, gain(job.mix.volume_db));
        }
    }

    /// Overwrites the block, which holds the input if there is one.
    fn sum_parts(&mut self) {
        let (has_input, count) = (self.input.is_some(), self.block[0].len());
        let [first, others @ ..] = &mut self.parts[..] else { return };
        first.play(&mut self.block, has_input);
        if first.gain != 1.0 {
            amplify(&mut self.block, first.gain);
        }
        for part in others {
            match has_input {
                true => self.part_block.clone_from(&self.dry),
                false => self.part_block.iter_mut().for_each(|samples| samples.resize(count, 0.0)),
            }
            part.play(&mut self.part_block, has_input);
            for (sums, samples) in self.block.iter_mut().zip(&self.part_block) {
                sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += part.gain * sample);
            }
        }
    }
}

pub fn amplify(block: &mut [Vec<f32>], gain: f32) {
    for samples in block {
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
}
