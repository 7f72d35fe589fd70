//! Spreads the work of players that have no deadline over threads. This and [`crate::engine::stages`]
//! are all that the synth knows of threads.
//!
//! With more tracks than threads, each thread plays several. With fewer, a track is cut into stages:
//! its sources, its voices and its reverb. Time is never cut, since a filter or a reverb that starts midway would round
//! otherwise, and so the samples are the same to the bit on any number of threads.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use super::Player;
use super::channel::Feed;
use super::pipeline::{BUFFER_FRAMES, Batch, Buffer, Pipeline, Stage};
use super::score::Score;
use super::track::{self, Track};
use crate::event::{Cue, Event};
use crate::params::table::{Global, Mix, Source};
use crate::params::{LAYERS, Section};
use crate::sound::Knob;

/// A caller reads at most so many frames from one player before it turns to the next.
const BLOCK_FRAMES: usize = 8192;
/// The frames in a batch of a lone track. It takes so many to repay waking a thread.
const LONG_BATCH_FRAMES: usize = 4 * BLOCK_FRAMES;
/// More tracks than this are not cut into stages, which take an engine each.
const MOST_STAGED_TRACKS: usize = 8;

/// A stage, with the queues on either side of it.
type Step = (Receiver<Batch>, Stage, Sender<Batch>);

/// Hands the next `frames` of each player to at most so many `threads`, unless that is too little work.
/// From then on the players can only render, and at most 8192 frames each in turn. With `caller_helps`,
/// the caller says that it will do little with the samples.
pub fn spread(
    players: &mut [Player],
    threads: usize,
    frames: u64,
    caller_helps: bool,
) -> io::Result<Workers> {
    if threads < 2 || frames <= 2 * LONG_BATCH_FRAMES as u64 {
        return Ok(Workers::default());
    }
    let tracks = players.iter().map(|player| player.channels.len()).sum();
    let threads = (0..threads.min(tracks * (LAYERS + 2))).map(|_| Vec::new()).collect();
    let caller_helps = caller_helps && tracks == 1;
    let mut scheduler = Scheduler { tracks, frames, threads, next_thread: 0, caller_helps };
    for player in players {
        let (score, position) = (Arc::new(player.score.clone()), player.position());
        for mut channel in std::mem::take(&mut player.channels) {
            if let (Feed::Here(track), Some(part)) = (channel.feed, channel.part) {
                channel.feed = Feed::Piped(Box::new(
                    scheduler.add(track, &Job { score: score.clone(), part, position }),
                ));
                player.channels.push(channel);
            }
        }
    }
    scheduler.start()
}

/// What a track plays, and from where in the song.
#[derive(Clone)]
struct Job {
    score: Arc<Score>,
    part: usize,
    position: i64,
}

/// Deals tracks out to threads.
struct Scheduler {
    tracks: usize,
    /// How many frames each will be asked for.
    frames: u64,
    /// The steps that each thread takes in turn.
    threads: Vec<Vec<Step>>,
    next_thread: usize,
    /// Whether the caller has time for a stage, beside what it does with the samples.
    caller_helps: bool,
}

impl Scheduler {
    fn add(&mut self, track: Box<Track>, job: &Job) -> Pipeline {
        let Score { setup, sound, cues, .. } = &*job.score;
        let notes = cues.iter().filter(|(_, cue)| matches!(cue, Cue::Play(Event::NoteOn(..))));
        let polyphony = track::voices(*setup, sound, job.part).min(notes.count()).max(1);
        let (frames_left, mut stages) = (self.frames, self.cut(track, job));
        let mut batch_frames = (LONG_BATCH_FRAMES / self.tracks).max(BLOCK_FRAMES);
        // A thread that serves several tracks must fill a whole block for each, or the caller would
        // wait for one while it waits for another. A stage has a thread to itself.
        if stages.len() > 1 {
            // Between stages a batch holds every voice's sources, so a chord gets a shorter one.
            batch_frames = (batch_frames / polyphony).max(BUFFER_FRAMES);
        }
        let depth = if self.tracks == 1 { 2 } else { 1 } * stages.len() + 1;
        let last = stages.pop_if(|_| self.caller_helps);
        let (empty, mut from) = channel();
        for stage in stages {
            let (to, next) = channel();
            self.threads[self.next_thread].push((std::mem::replace(&mut from, next), stage, to));
            self.next_thread = (self.next_thread + 1) % self.threads.len();
        }
        let (batch, used) = Default::default();
        let mut pipeline =
            Pipeline { empty, full: from, last, batch, used, batch_frames, frames_left };
        (1..depth).for_each(|_| pipeline.request(Batch::new()));
        pipeline
    }

    /// The track's stages, as many as its share of the threads allows.
    fn cut(&self, mut track: Box<Track>, job: &Job) -> Vec<Stage> {
        let (Job { score, part, .. }, sources) = (job, track.engine.patch().sources());
        // Stages keep in step by their ticks, which a part that rests leaves out.
        let may_rest = !score.sound.links().is_empty()
            || score.is_muted(*part, [0; 2], 0)
            || score.lane(Mix::Level.of(*part).into()).is_some();
        let share = if self.tracks > MOST_STAGED_TRACKS || may_rest {
            1
        } else {
            self.threads.len() / self.tracks
        };
        // A slow source has first claim on a spare thread.
        let claimed = usize::from(sources.iter().any(|source| source.splits()) && !score.is_loop);
        let is_automated = score.lane(Knob::Part(*part, Global::Volume.into())).is_some();
        let detaches = share > 1 + claimed && track.engine.reverberates() && !is_automated;
        let output = detaches.then(|| track.engine.detach_output());

        let layers: Vec<usize> = (0..LAYERS).filter(|&it| sources[it] != Source::Off).collect();
        // A second engine would have to close a loop again, which can take a whole pass.
        let spare =
            if score.is_loop { 0 } else { share.saturating_sub(1 + usize::from(output.is_some())) };
        let helpers = spare.min(layers.len());
        let mut stages = Vec::new();
        for helper in 0..helpers {
            let mut own = [false; LAYERS];
            layers.iter().skip(helper).step_by(helpers).for_each(|&layer| own[layer] = true);
            let mut copy =
                Track::new(score.setup, &score.sound, *part).expect("it has been made once");
            track
                .sought
                .into_iter()
                .for_each(|(frame, early)| copy.seek(score, *part, frame, early));
            copy.engine.send_sources(own);
            stages.push(leaving_audio(stage_of(copy, job.clone())));
            track.engine.receive_sources();
        }
        stages.push(stage_of(track, job.clone()));
        if let Some(mut output) = output {
            stages.push(Box::new(move |Buffer { audio: [left, right], handover }| {
                output.process([left, right], handover);
            }));
        }
        stages
    }

    fn start(self) -> io::Result<Workers> {
        let mut workers = Vec::new();
        for mut steps in self.threads.into_iter().filter(|steps| !steps.is_empty()) {
            let mut take_turn = move || {
                steps.iter_mut().try_for_each(|(from, stage, to)| {
                    let mut batch = from.recv().ok()?;
                    batch.iter_mut().for_each(stage);
                    to.send(batch).ok()
                })
            };
            workers.push(thread::Builder::new().spawn(move || while take_turn().is_some() {})?);
        }
        Ok(Workers(workers))
    }
}

/// Threads that are waited for when this is dropped. Each ends once a player that it serves is gone,
/// so drop those first.
#[derive(Default)]
pub struct Workers(Vec<JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        // A panic has been reported already, by the read that waited for it.
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Has a stage whose audio is not used write that elsewhere, so that the buffers stay in the next one's cache.
fn leaving_audio(mut stage: Stage) -> Stage {
    let mut own = [Vec::new(), Vec::new()];
    Box::new(move |buffer| {
        own.iter_mut().for_each(|side| side.resize(buffer.audio[0].len(), 0.0));
        std::mem::swap(&mut buffer.audio, &mut own);
        stage(buffer);
        std::mem::swap(&mut buffer.audio, &mut own);
    })
}

fn stage_of(mut track: Box<Track>, mut job: Job) -> Stage {
    Box::new(move |Buffer { audio: [left, right], handover }| {
        track.engine.trade(handover, true);
        track.play(
            (&job.score, Some(job.part)),
            [i64::MAX / 2, job.position],
            &mut [left, right],
            (false, None),
            &mut |_| {},
        );
        track.engine.trade(handover, false);
        job.position += left.len() as i64;
    })
}
