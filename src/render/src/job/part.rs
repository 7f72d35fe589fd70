//! Plays one part of a mix, with one track for each pair of channels.

use sough_synth::{Mode, Rounded};

use super::pipeline::{Pipeline, Scheduler};
use super::plan::Plan;
use super::surround::LFE_CHANNEL;
use super::track::Track;
use crate::Result;
use crate::audio::Block;

pub struct PartPlayer {
    /// They play on the caller's thread, until they are [spread](Self::spread) into `pipelines`.
    tracks: Vec<Track>,
    pipelines: Vec<Pipeline>,
    index: usize,
    pub gain: f32,
    /// Whether it can go to any time without playing what comes before.
    pub can_seek: bool,
    /// What was moved to close a loop.
    pub rounded: Vec<Rounded>,
}

impl PartPlayer {
    pub fn new(plan: &Plan, index: usize) -> Result<Self> {
        let (job, part) = (plan.job, &plan.job.mix.parts()[index]);
        let (mut tracks, mut rounded) = (Vec::new(), Vec::new());
        for pair in 0..plan.spec.layout.channels.div_ceil(2) {
            let mut track = Track::new(plan, index, pair)?;
            if let Some(frames) = plan.spec.frames.filter(|_| job.looped) {
                rounded = track.engine.close_loop_early(frames, plan.margins()[0] as u32)?;
            }
            tracks.push(track);
        }
        let patch = tracks[0].engine.patch();
        let is_played =
            patch.mode() == Mode::Keys || job.midi.is_some() || tracks[0].is_automated();
        let can_seek = !is_played && !patch.needs_history();
        Ok(Self { tracks, pipelines: Vec::new(), index, gain: part.gain(), can_seek, rounded })
    }

    /// The largest magnitude so far, before the engines limited what passed full scale.
    pub fn peak(&self) -> f32 {
        let here = self.tracks.iter().map(|track| track.engine.peak());
        here.chain(self.pipelines.iter().map(Pipeline::peak)).fold(0.0, f32::max)
    }

    /// Only before it is spread.
    pub fn is_sounding(&self) -> bool {
        self.tracks.iter().any(|track| track.engine.is_sounding())
    }

    /// Goes to `early` frames before `frame` at once, if it [can](Self::can_seek) and has not been spread.
    pub fn seek(&mut self, frame: u64, early: u64) {
        self.tracks.iter_mut().for_each(|track| track.seek(frame, early));
    }

    /// Adds the last frames of the LFE channel to `sum`, from a loop of `lap` frames that will begin
    /// `early`.
    pub fn add_end_of_lfe(&mut self, lap: u64, early: u64, sum: &mut [f32]) {
        let (engine, frames) = (&mut self.tracks[LFE_CHANNEL / 2].engine, sum.len());
        let (mut center, mut lfe) = (vec![0.0; frames], vec![0.0; frames]);
        engine.seek(lap - (frames as u64 + early) % lap);
        engine.render(&mut center, &mut lfe);
        sum.iter_mut().zip(lfe).for_each(|(sum, sample)| *sum += self.gain * sample);
    }

    /// Hands its tracks to other threads, which work ahead.
    pub fn spread(&mut self, scheduler: &mut Scheduler) -> Result<()> {
        for (pair, track) in (0..).zip(self.tracks.drain(..)) {
            self.pipelines.push(scheduler.add(track, self.index, pair)?);
        }
        Ok(())
    }

    /// Overwrites `block`, which holds the input if there is one. The part's gain is not applied.
    pub fn play(&mut self, block: &mut Block, has_input: bool) {
        for (pair, [left, right]) in block.as_chunks_mut().0.iter_mut().enumerate() {
            match self.pipelines.get_mut(pair) {
                Some(pipeline) => pipeline.read([left, right]),
                None => self.tracks[pair].play([left, right], has_input),
            }
        }
    }
}
