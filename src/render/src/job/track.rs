//! One engine with its cues and its automation: a pair of channels of one part.

use std::ops::Range;
use std::sync::Arc;

use sough_library::Automation;
use sough_library::units::frames;
use sough_synth::{Engine, Handover, Mode, ParamId, Patch, Setup};

use super::plan::Plan;
use super::surround::LFE_CHANNEL;
use crate::Result;
use crate::song::Cue;
use crate::transport::set_tempo;

pub struct Track {
    pub engine: Engine,
    /// The most notes that it plays at once, and at least 1.
    pub polyphony: usize,
    /// The arguments of [`seek`](Self::seek), if it was called.
    pub sought: Option<(u64, u64)>,
    score: Score,
}

/// What happens to an engine, and when.
struct Score {
    rate: u32,
    cues: Arc<[(f64, Cue)]>,
    next_cue: usize,
    hears_notes: bool,
    /// Those still to come, the next one last.
    ramps: Vec<Ramp>,
    /// The next frame, counted from the beginning of the sound.
    position: u64,
}

/// One stretch of a knob's automation.
struct Ramp {
    span: Range<u64>,
    id: ParamId,
    to: f32,
}

impl Track {
    pub fn new(plan: &Plan, part: usize, pair: u16) -> Result<Self> {
        let (job, rate, channels) = (plan.job, plan.spec.rate, plan.spec.layout.channels);
        let (mut patch, mut ramps) = (job.mix.parts()[part].preset.patch.clone(), Vec::new());
        for lane in job.automation.iter().filter(|lane| lane.knob.part() == Some(part)) {
            ramps.extend(ramps_of(lane, rate, &mut patch));
        }
        ramps.sort_by_key(|ramp| ramp.span.start);
        ramps.reverse();

        let mut setup = Setup::new(rate as f32);
        setup.pair = pair.into();
        setup.voices = voices(plan, &patch)?;
        setup.limits = plan.soft_clips();
        // The center and the LFE are no left and right to pan between.
        let is_center = plan.has_lfe() && usize::from(pair) == LFE_CHANNEL / 2;
        setup.mono = 2 * pair + 1 == channels || is_center;
        (setup.live, setup.crossfades) = (false, job.looped);
        let mut engine = Engine::new(setup, &patch)?;
        if let Some(bpm) = job.bpm {
            set_tempo(&mut engine, bpm);
        }
        let polyphony = setup.voices.min(plan.song.notes()).max(1);
        let (cues, hears_notes) = (plan.cues.clone(), job.hears_notes(&patch));
        Ok(Self {
            engine,
            polyphony,
            sought: None,
            score: Score { rate, cues, next_cue: 0, hears_notes, ramps, position: 0 },
        })
    }

    /// Whether a knob has yet to move.
    pub fn is_automated(&self) -> bool {
        !self.score.ramps.is_empty()
    }

    /// Goes to `early` frames before `frame` at once. No cue or ramp may lie between.
    pub fn seek(&mut self, frame: u64, early: u64) {
        self.sought = Some((frame, early));
        // A key that is held from the beginning only transposes a drone.
        self.score.take_due_cues(&mut self.engine);
        self.engine.seek_early(frame, early as u32);
        self.score.position = frame - early;
    }

    /// Overwrites `audio`, which holds the input if there is one.
    pub fn play(&mut self, audio: [&mut [f32]; 2], has_input: bool) {
        self.score.play(&mut self.engine, audio, has_input);
    }

    /// Plays as one stage of a pipeline.
    pub fn play_stage(&mut self, audio: [&mut [f32]; 2], handover: &mut Handover) {
        self.engine.with_handover(handover, |engine| self.score.play(engine, audio, false));
    }
}

impl Score {
    fn play(&mut self, engine: &mut Engine, [left, right]: [&mut [f32]; 2], has_input: bool) {
        let run = if has_input { Engine::process } else { Engine::render };
        let mut done = 0;
        while done < left.len() {
            let until = self.take_due_cues(engine).min(self.take_due_ramps(engine));
            let span = done..done + until.min((left.len() - done) as u64) as usize;
            run(engine, &mut left[span.clone()], &mut right[span.clone()]);
            (self.position, done) = (self.position + span.len() as u64, span.end);
        }
    }

    /// Hands over the cues whose frame has come, and returns the frames until the next.
    fn take_due_cues(&mut self, engine: &mut Engine) -> u64 {
        while let Some((seconds, cue)) = self.cues.get(self.next_cue) {
            let frame = frames(*seconds, self.rate);
            if frame > self.position {
                return frame - self.position;
            }
            match cue {
                Cue::Tempo(bpm) => set_tempo(engine, *bpm),
                _ if !self.hears_notes => {}
                Cue::Play(event) => engine.play(*event),
                Cue::SysEx(message) => engine.play_midi(message),
            }
            self.next_cue += 1;
        }
        u64::MAX
    }

    /// Starts the ramps whose frame has come, and returns the frames until the next.
    fn take_due_ramps(&mut self, engine: &mut Engine) -> u64 {
        while let Some(ramp) = self.ramps.pop_if(|ramp| ramp.span.start <= self.position) {
            engine.ramp(ramp.id, ramp.to, ramp.span.end.saturating_sub(ramp.span.start));
        }
        self.ramps.last().map_or(u64::MAX, |ramp| ramp.span.start - self.position)
    }
}

/// A knob's ramps, each as early as the engine needs it. `patch` gets the value to begin with.
fn ramps_of(
    Automation { knob, points, .. }: &Automation,
    rate: u32,
    patch: &mut Patch,
) -> Vec<Ramp> {
    let id = knob.param().id();
    let (lag, mut ramps) = (Engine::lag_frames(id), Vec::new());
    points.first().into_iter().for_each(|&(_, value)| patch.set(id, value));
    for &[(start, from), (end, to)] in points.array_windows() {
        let (start, end) = (frames(start, rate), frames(end, rate));
        if start < lag {
            let domain = id.param().domain();
            let share = (lag - start) as f32 / end.saturating_sub(start).max(lag - start) as f32;
            patch.set(
                id,
                domain.shift(from, share * (domain.to_travel(to) - domain.to_travel(from))),
            );
        }
        ramps.push(Ramp { span: start.saturating_sub(lag)..end.saturating_sub(lag), id, to });
    }
    ramps.retain(|ramp| ramp.span.end > 0 || lag == 0);
    ramps
}

fn voices(plan: &Plan, patch: &Patch) -> Result<usize> {
    Ok(match patch.mode() {
        Mode::Keys if plan.song.notes() > 1 || plan.job.midi.is_some() => {
            patch.get(ParamId::find("voices")?) as usize
        }
        Mode::Keys => 1,
        _ => 0,
    })
}
