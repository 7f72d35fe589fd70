//! Plays a plan from its start to its end, with one engine for each pair of channels.

use std::ops::Range;

use sough_library::units::frames;
use sough_synth::{Engine, Mode, ParamId, Rounded, Setup};

use super::input::InputBuffer;
use super::plan::Plan;
use crate::audio::{BLOCK_FRAMES, Block, Reader};
use crate::fade::fade_ends;
use crate::song::Cue;
use crate::transport::set_tempo;
use crate::{OnStatus, Progress, Result, Stage};

/// One pass over the audio.
pub struct Renderer<'a> {
    plan: &'a Plan<'a>,
    engines: Vec<Engine>,
    input: Option<InputBuffer>,
    /// The cues still to come.
    cues: &'a [(f64, Cue)],
    /// The next frame, counted from the beginning of the sound.
    position: u64,
    /// Two channels for each engine, even if the file has an odd number.
    block: Block,
    /// The input of that block as it came, if the sound is to be added to it.
    dry: Block,
    /// How many frames of it the input still had.
    input_frames: usize,
    rounded: Vec<Rounded>,
}

impl<'a> Renderer<'a> {
    pub fn new(plan: &'a Plan, input: Option<Reader>) -> Result<Self> {
        let channels = plan.spec.layout.channels;
        let patch = &plan.job.preset.patch;

        let voices = match patch.mode() {
            Mode::Keys if plan.song.notes() > 1 || plan.job.midi.is_some() => {
                patch.get(ParamId::find("voices")?) as usize
            }
            Mode::Keys => 1,
            _ => 0,
        };
        let (mut engines, mut rounded) = (Vec::new(), Vec::new());
        for pair in 0..channels.div_ceil(2) {
            let mut setup = Setup::new(plan.spec.rate as f32);
            setup.pair = pair.into();
            setup.voices = voices;
            setup.limits = !plan.is_scaled();
            setup.mono = 2 * pair + 1 == channels;
            setup.live = false;
            let mut engine = Engine::new(setup, patch)?;
            if let Some(bpm) = plan.job.bpm {
                set_tempo(&mut engine, bpm);
            }
            if let Some(frames) = plan.spec.frames.filter(|_| plan.job.looped) {
                rounded = engine.close_loop(frames)?;
            }
            engines.push(engine);
        }
        let block = vec![Vec::new(); 2 * engines.len()];
        let input = input.map(InputBuffer::new);
        let (cues, dry) = (&plan.song.cues[..], Vec::new());
        Ok(Self { plan, engines, input, cues, position: 0, block, dry, input_frames: 0, rounded })
    }

    /// What was moved to close a loop.
    pub fn rounded(&self) -> &[Rounded] {
        &self.rounded
    }

    /// The largest magnitude so far, before the engines limited what passed full scale.
    pub fn peak(&self) -> f32 {
        self.engines.iter().map(Engine::peak).fold(0.0, f32::max)
    }

    /// What was wrong with the input, as far as it has been read.
    pub fn input_flaws(&mut self) -> Result<Vec<String>> {
        self.input.as_mut().map_or(Ok(Vec::new()), InputBuffer::flaws)
    }

    /// Goes to the plan's start: at once, unless the sound there depends on what came before.
    pub fn skip_to_start(&mut self, on_status: OnStatus) -> Result<()> {
        let Plan { start, job, spec, .. } = self.plan;
        let patch = &job.preset.patch;
        let is_played =
            patch.mode() == Mode::Keys || self.plan.job.midi.is_some() || self.input.is_some();
        if *start > 0 && !is_played && !patch.needs_history() {
            // A key that is held from the beginning only transposes a drone.
            self.take_due_cues();
            self.engines.iter_mut().for_each(|engine| engine.seek(*start));
            self.position = *start;
        }
        let mut progress = Progress::new(Stage::Seeking, Some(*start), spec.rate);
        while self.position < *start {
            match self.play(start - self.position)? {
                0 => break,
                played => progress.advance(played, on_status),
            }
        }
        Ok(())
    }

    /// The next block of the file, with the fades and the plan's gains.
    pub fn next(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        let Plan { start, fade, spec, noise_gain, gain, .. } = *self.plan;
        let (first, total) = (self.position.saturating_sub(start), spec.frames.unwrap_or(u64::MAX));
        let played = self.play(self.frames_left())?;
        let block = &mut self.block[..spec.layout.channels.into()];
        if let Some(gain) = noise_gain {
            for (samples, dry) in block.iter_mut().zip(&self.dry) {
                samples
                    .iter_mut()
                    .zip(dry)
                    .for_each(|(sample, dry)| *sample = dry + gain * *sample);
            }
        }
        block.iter_mut().for_each(|samples| fade_ends(samples, first, total, fade));
        if let Some(gain) = gain {
            amplify(block, gain);
        }
        Ok((played > 0).then_some(block))
    }

    /// The next block of the input and that of the preset, apart, until the input or the file ends.
    pub fn next_input_and_sound(&mut self) -> Result<Option<[Vec<&[f32]>; 2]>> {
        self.play(self.frames_left())?;
        let (frames, channels) = (self.input_frames, self.plan.spec.layout.channels.into());
        let parts = [&self.dry, &self.block]
            .map(|block| block.iter().take(channels).map(|samples| &samples[..frames]).collect());
        Ok((frames > 0).then_some(parts))
    }

    fn frames_left(&self) -> u64 {
        self.plan.spec.frames.unwrap_or(u64::MAX) - self.position.saturating_sub(self.plan.start)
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
            if self.plan.job.snr_db.is_some() {
                self.dry.clone_from(&self.block);
            }
        }
        let mut done = 0;
        while done < count {
            let until_cue = self.take_due_cues().min((count - done) as u64) as usize;
            self.run(done..done + until_cue);
            done += until_cue;
        }
        Ok(count)
    }

    /// Hands over the cues whose frame has come, and returns the frames until the next.
    fn take_due_cues(&mut self) -> u64 {
        while let [(seconds, cue), rest @ ..] = self.cues {
            let frame = frames(*seconds, self.plan.spec.rate);
            if frame > self.position {
                return frame - self.position;
            }
            for engine in &mut self.engines {
                match cue {
                    Cue::Play(event) => engine.play(*event),
                    Cue::SysEx(message) => engine.play_midi(message),
                    Cue::Tempo(bpm) => set_tempo(engine, *bpm),
                }
            }
            self.cues = rest;
        }
        u64::MAX
    }

    fn run(&mut self, span: Range<usize>) {
        let run = if self.input.is_some() { Engine::process } else { Engine::render };
        for (engine, [left, right]) in self.engines.iter_mut().zip(self.block.as_chunks_mut().0) {
            run(engine, &mut left[span.clone()], &mut right[span.clone()]);
        }
        self.position += span.len() as u64;
    }
}

pub fn amplify(block: &mut [Vec<f32>], gain: f32) {
    for samples in block {
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
}
