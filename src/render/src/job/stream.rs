//! A sound without end, which is read block by block from any place.

use sough_audio::{BLOCK_FRAMES, Container, Format, Samples, Sink, Spec};
use sough_synth::{Player, Sound};

use super::plan::Plan;
use super::{Options, Render};
use crate::{FileOptions, OnStatus, Progress, Result, Stage, Status};

/// Gives the samples of a render in floats that begins where it was last [placed](Self::seek).
pub struct Stream {
    job: Render,
    spec: Spec,
    players: Vec<Player>,
    position: u64,
    has_warned: bool,
}

impl Stream {
    /// Stands at the sound's beginning. Of the `options` it takes the rate, the channels, the keys and the tempo.
    pub fn new(sound: Sound, options: Options, on_status: OnStatus) -> Result<Self> {
        let Options { file: FileOptions { rate, channels, .. }, note, hold, bpm, .. } = options;
        let (format, duration) = (Some(Format::F32), Some(crate::Length::Endless));
        let file = FileOptions { rate, channels, format, duration, ..FileOptions::default() };
        let job = Render::new(sound, Options { file, note, hold, bpm, ..Options::default() });
        let (plan, _) = Plan::new(&job, Container::Wav, on_status)?;
        Ok(Self { spec: plan.spec, players: plan.players()?, position: 0, has_warned: false, job })
    }

    /// The frame that is read next.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Goes to `frame`: at once, unless the sound there depends on what came before.
    pub fn seek(&mut self, frame: u64, on_status: OnStatus) -> Result<()> {
        let can_jump = frame > 0 && self.players[0].can_seek();
        if can_jump || frame < self.position {
            self.players = Plan::new(&self.job, Container::Wav, &mut |_| {})?.0.players()?;
            self.position = 0;
        }
        if can_jump {
            self.players.iter_mut().for_each(|player| player.seek(frame, 0));
            self.position = frame;
        }
        self.play(frame - self.position, None, on_status)
    }

    /// The next frames.
    pub fn read(&mut self, frames: u64, on_status: OnStatus) -> Result<Samples> {
        let mut samples = Samples::with_room(self.spec.with_frames(Some(frames)))?;
        self.play(frames, Some(&mut samples), on_status).map(|()| samples)
    }

    fn play(
        &mut self,
        frames: u64,
        mut kept: Option<&mut Samples>,
        on_status: OnStatus,
    ) -> Result<()> {
        let stage = if kept.is_some() { Stage::Rendering } else { Stage::Seeking };
        let mut progress = Progress::new(stage, Some(frames), self.spec.rate);
        let mut block = vec![Vec::new(); 2 * self.players.len()];
        while progress.frames < frames {
            let count = (frames - progress.frames).min(BLOCK_FRAMES as u64) as usize;
            block.iter_mut().for_each(|samples| samples.resize(count, 0.0));
            for (player, [left, right]) in self.players.iter_mut().zip(block.as_chunks_mut().0) {
                player.render(left, right);
            }
            if let Some(samples) = &mut kept {
                samples.write(&block[..self.spec.layout.channels.into()], self.position)?;
            }
            self.position += count as u64;
            progress.advance(count, on_status);
        }
        let passes = self.players.iter().any(|player| player.peak() > 1.0);
        if passes && !std::mem::replace(&mut self.has_warned, true) {
            on_status(Status::Warning("samples pass full scale; lower the level".into()));
        }
        Ok(())
    }
}
