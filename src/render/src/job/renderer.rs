//! Plays a plan from its start to its end: a player for each pair of channels, whose sound it lays out,
//! fades and scales.

use sough_support::units::frames;
use sough_synth::{Player, Rounded, Workers, spread};

use super::input::InputBuffer;
use super::plan::Plan;
use super::surround::{LFE_CHANNEL, LFE_SETTLING_SECONDS, LfeFilter, NamedLayout, encode_ambix};
use crate::fade::fade_ends;
use crate::{OnStatus, Progress, Result, Stage};
use sough_audio::{Audio, BLOCK_FRAMES, Block, Reader, invalid};

/// One pass over the audio.
pub struct Renderer<'a> {
    plan: &'a Plan<'a>,
    players: Vec<Player>,
    /// After `players`, so that it is dropped after them.
    workers: Workers,
    /// What was moved in each part to close a loop.
    pub rounded: Vec<Vec<Rounded>>,
    input: Option<InputBuffer>,
    /// With both sides of its present block.
    sidechain: Option<(InputBuffer, Block)>,
    lfe: Option<LfeFilter>,
    /// The next frame, counted from the beginning of the sound. A loop begins below 0.
    position: i64,
    /// Two channels for each player, even if the file has an odd number.
    block: Block,
    /// The input of that block as it came, if it is needed again.
    dry: Block,
    /// How many frames of it the input still had.
    input_frames: usize,
}

impl<'a> Renderer<'a> {
    pub fn new(plan: &'a Plan, input: Option<Reader>) -> Result<Self> {
        let (mut players, mut rounded) = (plan.players()?, Vec::new());
        for player in players.iter_mut().filter(|_| plan.job.options.looped) {
            let closed = player.close_loop(plan.spec.frames.unwrap_or(0), plan.margins()[0] as u32);
            rounded = closed.map_err(|error| invalid!("{error}"))?;
        }
        let sidechain = plan.job.options.sidechain.as_ref().map(Audio::open).transpose()?;
        let block = vec![Vec::new(); plan.spec.layout.channels.next_multiple_of(2).into()];
        Ok(Self {
            plan,
            players,
            rounded,
            workers: Workers::default(),
            input: input.map(InputBuffer::new),
            sidechain: sidechain.map(|it| (InputBuffer::new(it), vec![Vec::new(); 2])),
            lfe: plan.has_lfe().then(|| LfeFilter::new(plan.spec.rate)),
            position: if plan.job.options.looped { -(plan.margins()[0] as i64) } else { 0 },
            dry: Vec::new(),
            block,
            input_frames: 0,
        })
    }

    /// The largest magnitude so far, before the players limited what passed full scale.
    pub fn peak(&self) -> f32 {
        self.players.iter().map(Player::peak).fold(0.0, f32::max)
    }

    pub fn is_sounding(&self) -> bool {
        self.players.iter().any(Player::is_sounding)
    }

    /// What was wrong with the input, as far as it has been read.
    pub fn input_flaws(&mut self) -> Result<Vec<String>> {
        let inputs = self.input.iter_mut().chain(self.sidechain.iter_mut().map(|it| &mut it.0));
        Ok(inputs.map(InputBuffer::flaws).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Goes to the margin before the plan's start: at once, unless the sound there depends on what
    /// came before. `is_light` says that the caller will do little with the samples.
    pub fn begin(&mut self, is_light: bool, on_status: OnStatus) -> Result<()> {
        let Plan { start, job, spec, .. } = self.plan;
        let settling = self.lfe.as_ref().map_or(0, |_| frames(LFE_SETTLING_SECONDS, spec.rate));
        let (early, listens) = (self.plan.margins()[0], job.options.leading_audio().is_some());
        if *start > settling.max(early) && !listens && self.players[0].can_seek() {
            let (frame, early) = (start - settling, early.saturating_sub(settling));
            self.players.iter_mut().for_each(|player| player.seek(frame, early as u32));
            self.position = (frame - early) as i64;
        }
        // The end of a loop rings into its beginning.
        if let Some((lfe, lap)) = self.lfe.as_mut().zip(spec.frames.filter(|_| job.options.looped))
        {
            let [mut center, mut end] = [0; 2].map(|_| vec![0.0; settling as usize]);
            self.players[LFE_CHANNEL / 2].seek(lap - (settling + early) % lap, 0);
            self.players[LFE_CHANNEL / 2].render(&mut center, &mut end);
            lfe.process(&mut end);
        }
        // Other threads cannot work ahead of an input.
        let threads = if listens { 1 } else { job.options.threads.count() };
        let frames = self.frames_until(self.plan.end()) + self.plan.margins()[1];
        self.workers = spread(&mut self.players, threads, frames, is_light)?;
        let mut progress = Progress::new(Stage::Seeking, Some(*start), spec.rate);
        while let played @ 1.. = self.play(self.frames_until(*start as i64 - early as i64))? {
            progress.advance(played, on_status);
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
            if self.plan.job.options.snr.is_some() {
                self.dry.clone_from(&self.block);
            }
        }
        if let Some((sidechain, sides)) = &mut self.sidechain {
            sides.iter_mut().for_each(|side| side.resize(count, 0.0));
            sidechain.fill(sides)?;
        }
        for (player, [left, right]) in self.players.iter_mut().zip(self.block.as_chunks_mut().0) {
            match (&self.input, &self.sidechain) {
                (None, None) => player.render(left, right),
                (Some(_), None) => player.process(left, right),
                (input, Some((_, sides))) => {
                    if input.is_none() {
                        [&mut *left, &mut *right].into_iter().for_each(|side| side.fill(0.0));
                    }
                    player.process_with(left, right, [&sides[0], &sides[1]]);
                }
            }
        }
        self.lfe.iter_mut().for_each(|lfe| lfe.process(&mut self.block[LFE_CHANNEL]));
        if self.plan.job.options.layout == Some(NamedLayout::Ambix) {
            encode_ambix(&mut self.block);
        }
        self.position += count as i64;
        Ok(count)
    }
}

pub fn amplify(block: &mut [Vec<f32>], gain: f32) {
    for samples in block {
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
}
