//! Plays one part of a mix, with one engine for each pair of channels.

use std::ops::Range;

use sough_library::Automation;
use sough_library::units::frames;
use sough_synth::{Engine, Mode, ParamId, Patch, Rounded, Setup};

use super::plan::Plan;
use super::surround::LFE_CHANNEL;
use crate::Result;
use crate::audio::Block;
use crate::song::Cue;
use crate::transport::set_tempo;

/// One stretch of a knob's automation.
struct Ramp {
    span: Range<u64>,
    id: ParamId,
    to: f32,
}

pub struct PartPlayer<'a> {
    engines: Vec<Engine>,
    rate: u32,
    /// The cues still to come.
    cues: &'a [(f64, Cue)],
    hears_notes: bool,
    /// Those still to come, the next one last.
    ramps: Vec<Ramp>,
    /// The next frame, counted from the beginning of the sound.
    position: u64,
    pub gain: f32,
    /// Whether it can go to any time without playing what comes before.
    pub can_seek: bool,
    /// What was moved to close a loop.
    pub rounded: Vec<Rounded>,
}

impl<'a> PartPlayer<'a> {
    pub fn new(plan: &'a Plan, index: usize) -> Result<Self> {
        let (job, rate, channels) = (plan.job, plan.spec.rate, plan.spec.layout.channels);
        let part = &job.mix.parts()[index];
        let (mut patch, mut ramps) = (part.preset.patch.clone(), Vec::new());
        for lane in job.automation.iter().filter(|lane| lane.part == index) {
            ramps.extend(ramps_of(lane, rate, &mut patch));
        }
        ramps.sort_by_key(|ramp| ramp.span.start);
        ramps.reverse();

        let (mut engines, mut rounded) = (Vec::new(), Vec::new());
        for pair in 0..channels.div_ceil(2) {
            let mut setup = Setup::new(rate as f32);
            setup.pair = pair.into();
            setup.voices = voices(plan, &patch)?;
            setup.limits = !plan.is_scaled();
            // The center and the LFE are no left and right to pan between.
            let is_center = plan.has_lfe() && usize::from(pair) == LFE_CHANNEL / 2;
            setup.mono = 2 * pair + 1 == channels || is_center;
            setup.live = false;
            let mut engine = Engine::new(setup, &patch)?;
            if let Some(bpm) = job.bpm {
                set_tempo(&mut engine, bpm);
            }
            if let Some(frames) = plan.spec.frames.filter(|_| job.looped) {
                rounded = engine.close_loop(frames)?;
            }
            engines.push(engine);
        }
        let is_played = patch.mode() == Mode::Keys || job.midi.is_some() || !ramps.is_empty();
        Ok(Self {
            engines,
            rate,
            cues: &plan.song.cues,
            hears_notes: job.hears_notes(&patch),
            ramps,
            position: 0,
            gain: part.gain(),
            can_seek: !is_played && !patch.needs_history(),
            rounded,
        })
    }

    /// The largest magnitude so far, before the engines limited what passed full scale.
    pub fn peak(&self) -> f32 {
        self.engines.iter().map(Engine::peak).fold(0.0, f32::max)
    }

    pub fn is_sounding(&self) -> bool {
        self.engines.iter().any(Engine::is_sounding)
    }

    /// Goes to `frame` at once, if it [can](Self::can_seek).
    pub fn seek(&mut self, frame: u64) {
        // A key that is held from the beginning only transposes a drone.
        self.take_due_cues();
        self.engines.iter_mut().for_each(|engine| engine.seek(frame));
        self.position = frame;
    }

    /// Adds the last frames of the LFE channel to `sum`, from a loop of `lap` frames that has yet to
    /// begin.
    pub fn add_end_of_lfe(&mut self, lap: u64, sum: &mut [f32]) {
        let (engine, frames) = (&mut self.engines[LFE_CHANNEL / 2], sum.len());
        let (mut center, mut lfe) = (vec![0.0; frames], vec![0.0; frames]);
        engine.seek(lap - frames as u64 % lap);
        engine.render(&mut center, &mut lfe);
        sum.iter_mut().zip(lfe).for_each(|(sum, sample)| *sum += self.gain * sample);
    }

    /// Overwrites `block`, which holds the input if there is one. The part's gain is not applied.
    pub fn play(&mut self, block: &mut Block, has_input: bool) {
        let run = if has_input { Engine::process } else { Engine::render };
        let (count, mut done) = (block[0].len(), 0);
        while done < count {
            let until = self.take_due_cues().min(self.take_due_ramps());
            let span = done..done + until.min((count - done) as u64) as usize;
            for (engine, [left, right]) in self.engines.iter_mut().zip(block.as_chunks_mut().0) {
                run(engine, &mut left[span.clone()], &mut right[span.clone()]);
            }
            (self.position, done) = (self.position + span.len() as u64, span.end);
        }
    }

    /// Hands over the cues whose frame has come, and returns the frames until the next.
    fn take_due_cues(&mut self) -> u64 {
        while let [(seconds, cue), rest @ ..] = self.cues {
            let frame = frames(*seconds, self.rate);
            if frame > self.position {
                return frame - self.position;
            }
            for engine in &mut self.engines {
                match cue {
                    Cue::Tempo(bpm) => set_tempo(engine, *bpm),
                    _ if !self.hears_notes => {}
                    Cue::Play(event) => engine.play(*event),
                    Cue::SysEx(message) => engine.play_midi(message),
                }
            }
            self.cues = rest;
        }
        u64::MAX
    }

    /// Starts the ramps whose frame has come, and returns the frames until the next.
    fn take_due_ramps(&mut self) -> u64 {
        while let Some(ramp) = self.ramps.pop_if(|ramp| ramp.span.start <= self.position) {
            let frames = ramp.span.end.saturating_sub(ramp.span.start);
            self.engines.iter_mut().for_each(|engine| engine.ramp(ramp.id, ramp.to, frames));
        }
        self.ramps.last().map_or(u64::MAX, |ramp| ramp.span.start - self.position)
    }
}

/// A knob's ramps, each as early as the engine needs it. `patch` gets the value to begin with.
fn ramps_of(Automation { id, points, .. }: &Automation, rate: u32, patch: &mut Patch) -> Vec<Ramp> {
    let (id, lag, mut ramps) = (*id, Engine::lag_frames(*id), Vec::new());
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
