//! Plays a plan from its start to its end, with one engine for each pair of channels.

use std::ops::Range;

use anyhow::Result;
use sough_synth::{Engine, Mode, ParamId, Rounded, Setup};

use super::feed::Feed;
use super::plan::Plan;
use crate::audio::{BLOCK_FRAMES, Block, Reader};
use crate::fade::fade_ends;
use crate::midi::Cue;
use crate::progress::Progress;
use crate::sound::set_tempo;
use crate::units::frames;

pub struct Performance<'a> {
    plan: &'a Plan,
    engines: Vec<Engine>,
    feed: Option<Feed>,
    /// The cues still to come.
    cues: &'a [(f64, Cue)],
    /// The next frame, counted from the beginning of the sound.
    position: u64,
    /// Two channels for each engine, even if the file has an odd number.
    block: Block,
    rounded: Vec<Rounded>,
}

impl<'a> Performance<'a> {
    pub fn new(plan: &'a Plan, input: Option<Reader>) -> Result<Self> {
        let channels = plan.spec.layout.channels;
        let patch = &plan.sound.preset.patch;

        let voices = match patch.mode() {
            Mode::Keys if plan.song.notes() > 1 || plan.has_midi => {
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
            setup.limits = !plan.is_scaled;
            setup.mono = 2 * pair + 1 == channels;
            setup.live = false;
            let mut engine = Engine::new(setup, patch)?;
            if let Some(bpm) = plan.bpm {
                set_tempo(&mut engine, bpm);
            }
            if let Some(frames) = plan.spec.frames.filter(|_| plan.looped) {
                rounded = engine.close_loop(frames)?;
            }
            engines.push(engine);
        }
        let block = vec![Vec::new(); 2 * engines.len()];
        let feed = input.map(Feed::new);
        Ok(Self { plan, engines, feed, cues: &plan.song.cues, position: 0, block, rounded })
    }

    /// What was moved to close a loop.
    pub fn rounded(&self) -> &[Rounded] {
        &self.rounded
    }

    /// The largest magnitude so far, before the engines bent what passed full scale.
    pub fn peak(&self) -> f32 {
        self.engines.iter().map(Engine::peak).fold(0.0, f32::max)
    }

    /// What was wrong with the input, as far as it has been read.
    pub fn input_flaws(&self) -> Vec<String> {
        let flaws = |Feed { reader, .. }: &Feed| {
            reader.flaws().iter().map(|flaw| format!("{}: {flaw}", reader.name)).collect()
        };
        self.feed.as_ref().map_or(Vec::new(), flaws)
    }

    /// Goes to the plan's start: at once, unless the sound there depends on what came before.
    pub fn skip_to_start(&mut self) -> Result<()> {
        let Plan { start, sound, spec, .. } = self.plan;
        let patch = &sound.preset.patch;
        let is_played = patch.mode() == Mode::Keys || self.plan.has_midi || self.feed.is_some();
        if *start > 0 && !is_played && !patch.needs_history() {
            // A key that is held from the beginning only transposes a drone.
            self.take_due_cues();
            self.engines.iter_mut().for_each(|engine| engine.seek(*start));
            self.position = *start;
        }
        let mut progress = Progress::new("Running up to --start", Some(*start), spec.rate);
        while self.position < *start {
            match self.play(start - self.position)? {
                0 => break,
                played => progress.advance(played),
            }
        }
        Ok(())
    }

    /// The next block of the file, faded.
    pub fn next(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        let Plan { start, fade, spec, .. } = *self.plan;
        let (first, total) = (self.position.saturating_sub(start), spec.frames.unwrap_or(u64::MAX));
        let played = self.play(total - first)?;
        let block = &mut self.block[..spec.layout.channels.into()];
        block.iter_mut().for_each(|samples| fade_ends(samples, first, total, fade));
        Ok((played > 0).then_some(block))
    }

    /// Fills the block with at most `most` frames, and returns how many.
    fn play(&mut self, most: u64) -> Result<usize> {
        let mut count = most.min(BLOCK_FRAMES as u64) as usize;
        self.block.iter_mut().for_each(|samples| samples.resize(count, 0.0));
        if let Some(feed) = &mut self.feed {
            let real = feed.fill(&mut self.block)?;
            if self.plan.ends_with_input {
                count = real;
                self.block.iter_mut().for_each(|samples| samples.truncate(real));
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
        let run = if self.feed.is_some() { Engine::process } else { Engine::render };
        for (engine, [left, right]) in self.engines.iter_mut().zip(self.block.as_chunks_mut().0) {
            run(engine, &mut left[span.clone()], &mut right[span.clone()]);
        }
        self.position += span.len() as u64;
    }
}
