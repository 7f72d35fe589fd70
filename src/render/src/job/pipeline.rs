//! Spreads a render's tracks over threads.
//!
//! With more tracks than threads, each thread plays several. With fewer, a track is cut into stages:
//! its sources, its voices and its reverb. A few buffers go round from stage to stage, so memory does
//! not grow with length. Time is never cut, since a filter or a reverb that starts midway would round
//! otherwise, and so the samples are the same to the bit on any number of threads.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use sough_synth::{Handover, LAYERS, Source};

use super::plan::Plan;
use super::track::Track;
use crate::Result;
use crate::audio::BLOCK_FRAMES;

/// The frames in a buffer of a lone track. It takes so many to repay waking a thread.
pub const LONG_BUFFER_FRAMES: usize = 4 * BLOCK_FRAMES;
/// Between stages a buffer holds every voice's sources, so a chord gets a shorter one.
const SHORT_BUFFER_FRAMES: usize = 1024;
/// More tracks than this are not cut into stages, which take an engine each.
const MOST_STAGED_TRACKS: usize = 8;

#[derive(Default)]
struct Buffer {
    audio: [Vec<f32>; 2],
    handover: Handover,
    /// The track's peak up to the end of this buffer.
    peak: f32,
}

type Stage = Box<dyn FnMut(&mut Buffer) + Send>;

/// A stage, with the queues on either side of it.
type Step = (Receiver<Buffer>, Stage, Sender<Buffer>);

/// Deals tracks out to threads.
pub struct Scheduler<'a> {
    plan: &'a Plan<'a>,
    tracks: usize,
    /// How many frames each will be asked for.
    frames: u64,
    /// The steps that each thread takes in turn.
    threads: Vec<Vec<Step>>,
    next_thread: usize,
    /// Whether the caller has time for a stage, beside what it does with the samples.
    caller_helps: bool,
}

impl<'a> Scheduler<'a> {
    pub fn new(plan: &'a Plan, tracks: usize, frames: u64, caller_helps: bool) -> Self {
        let count = plan.job.threads().min(tracks * (LAYERS + 2));
        let threads = (0..count).map(|_| Vec::new()).collect();
        Self {
            plan,
            tracks,
            frames,
            threads,
            next_thread: 0,
            caller_helps: caller_helps && tracks == 1,
        }
    }

    /// Takes the track of one `pair` of channels of a `part`.
    pub fn add(&mut self, track: Track, part: usize, pair: u16) -> Result<Pipeline> {
        let frames_left = self.frames;
        let polyphony = track.polyphony;
        let mut stages = self.cut(track, part, pair)?;
        let mut buffer_frames = (LONG_BUFFER_FRAMES / self.tracks).max(BLOCK_FRAMES);
        // A thread that serves several tracks must fill a whole block for each, or the caller would
        // wait for one while it waits for another. A stage has a thread to itself.
        if stages.len() > 1 {
            buffer_frames = (buffer_frames / polyphony).max(SHORT_BUFFER_FRAMES);
        }
        let depth = if self.tracks == 1 { 2 } else { 1 } * stages.len() + 1;
        let last = stages.pop_if(|_| self.caller_helps);
        let (empty, mut from) = channel();
        for stage in stages {
            let (to, next) = channel();
            self.threads[self.next_thread].push((std::mem::replace(&mut from, next), stage, to));
            self.next_thread = (self.next_thread + 1) % self.threads.len();
        }
        let (buffer, used) = Default::default();
        let mut pipeline =
            Pipeline { empty, full: from, last, buffer, used, buffer_frames, frames_left };
        (1..depth).for_each(|_| pipeline.request(Buffer::default()));
        Ok(pipeline)
    }

    /// The track's stages, as many as its share of the threads allows.
    fn cut(&self, mut track: Track, part: usize, pair: u16) -> Result<Vec<Stage>> {
        let job = self.plan.job;
        let share =
            if self.tracks > MOST_STAGED_TRACKS { 1 } else { self.threads.len() / self.tracks };
        let mut lanes = job.automation.iter().filter(|lane| lane.knob.part() == Some(part));
        // A slow source has first claim on a spare thread.
        let claimed = usize::from(track.engine.has_slow_source() && !job.looped);
        let output = (share > 1 + claimed
            && track.engine.reverberates()
            && lanes.all(|lane| lane.knob.param().key() != "volume"))
        .then(|| track.engine.detach_output());

        let sources = track.engine.patch().sources();
        let layers: Vec<usize> = (0..LAYERS).filter(|&it| sources[it] != Source::Off).collect();
        // A second engine would have to close a loop again, which can take a whole pass.
        let spare =
            if job.looped { 0 } else { share.saturating_sub(1 + usize::from(output.is_some())) };
        let helpers = spare.min(layers.len());
        let mut stages = Vec::new();
        for helper in 0..helpers {
            let mut own = [false; LAYERS];
            layers.iter().skip(helper).step_by(helpers).for_each(|&layer| own[layer] = true);
            let mut copy = Track::new(self.plan, part, pair)?;
            track.sought.into_iter().for_each(|(frame, early)| copy.seek(frame, early));
            copy.engine.send_sources(own);
            stages.push(stage_of(copy));
            track.engine.receive_sources();
        }
        stages.push(stage_of(track));
        if let Some(mut output) = output {
            stages.push(Box::new(move |Buffer { audio: [left, right], handover, peak }| {
                output.process([left, right], handover);
                *peak = output.peak();
            }));
        }
        Ok(stages)
    }

    /// Starts the threads, and adds them to `workers`.
    pub fn start(self, workers: &mut Workers) -> io::Result<()> {
        for mut steps in self.threads.into_iter().filter(|steps| !steps.is_empty()) {
            let mut take_turn = move || {
                steps.iter_mut().try_for_each(|(from, stage, to)| {
                    let mut buffer = from.recv().ok()?;
                    stage(&mut buffer);
                    to.send(buffer).ok()
                })
            };
            workers.0.push(thread::Builder::new().spawn(move || while take_turn().is_some() {})?);
        }
        Ok(())
    }
}

/// Threads that are waited for when this is dropped. Each ends once a pipeline that it serves is gone,
/// so drop those first.
#[derive(Default)]
pub struct Workers(Vec<JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        // A panic has been reported already, by the read that waited for it.
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn stage_of(mut track: Track) -> Stage {
    Box::new(move |Buffer { audio: [left, right], handover, peak }| {
        track.play_stage([left, right], handover);
        *peak = track.engine.peak();
    })
}

/// The caller's end of one track's stages.
pub struct Pipeline {
    empty: Sender<Buffer>,
    full: Receiver<Buffer>,
    /// The stage that the caller runs itself.
    last: Option<Stage>,
    buffer: Buffer,
    /// How many frames of that buffer have been read.
    used: usize,
    buffer_frames: usize,
    /// The frames that have yet to be requested.
    frames_left: u64,
}

impl Pipeline {
    /// Fills `audio` with the next frames, which must not pass the plan's end.
    pub fn read(&mut self, mut audio: [&mut [f32]; 2]) {
        let (total, mut done) = (audio[0].len(), 0);
        while done < total {
            if self.used == self.buffer.audio[0].len() {
                self.advance();
            }
            let count = (total - done).min(self.buffer.audio[0].len() - self.used);
            for (to, from) in audio.iter_mut().zip(&self.buffer.audio) {
                to[done..][..count].copy_from_slice(&from[self.used..][..count]);
            }
            (done, self.used) = (done + count, self.used + count);
        }
    }

    /// The largest magnitude so far, before the engine limited what passed full scale.
    pub fn peak(&self) -> f32 {
        self.buffer.peak
    }

    fn advance(&mut self) {
        let spent = std::mem::take(&mut self.buffer);
        self.request(spent);
        (self.buffer, self.used) = (self.full.recv().expect("a rendering thread has panicked"), 0);
        assert!(!self.buffer.audio[0].is_empty(), "a read passed the end of the plan");
        self.last.iter_mut().for_each(|stage| stage(&mut self.buffer));
    }

    fn request(&mut self, mut buffer: Buffer) {
        let frames = self.frames_left.min(self.buffer_frames as u64);
        self.frames_left -= frames;
        buffer.audio.iter_mut().for_each(|side| side.resize(frames as usize, 0.0));
        // If the thread is gone, the next `recv` tells.
        let _ = self.empty.send(buffer);
    }
}
