//! One part on its way into the sum: its track, at its level.

use super::fade::Ramp;
use super::pipeline::Pipeline;
use super::score::Score;
use super::track::Track;
use crate::dsp::{TICK, lerp};
use crate::engine::{ControllerOut, Sidechain};

/// Where a channel's audio comes from.
pub enum Feed {
    Here(Box<Track>),
    /// From other threads, which work ahead.
    Piped(Box<Pipeline>),
}

pub struct Channel {
    /// By this a [`SharedSound`](super::SharedSound) knows it while parts come and go.
    pub id: usize,
    /// The part that it plays, unless it is leaving.
    pub part: Option<usize>,
    pub feed: Feed,
    /// From 0 to 1, as it arrives and leaves.
    pub presence: Ramp,
    /// The song's tick, and its gain at the start and at the end of that.
    gains: Option<(i64, [f32; 2])>,
}

impl Channel {
    pub fn new(track: Box<Track>, id: usize) -> Self {
        Self { id, part: Some(id), feed: Feed::Here(track), presence: Ramp::at(1.0), gains: None }
    }

    pub fn track(&self) -> Option<&Track> {
        if let Feed::Here(track) = &self.feed { Some(track) } else { None }
    }

    pub fn track_mut(&mut self) -> Option<&mut Track> {
        if let Feed::Here(track) = &mut self.feed { Some(track) } else { None }
    }

    pub fn reset(&mut self) {
        self.track_mut().into_iter().for_each(Track::reset);
        (self.presence, self.gains) = (Ramp::at(self.part.is_some().into()), None);
    }

    /// Whether it has left, and is no longer heard.
    pub fn is_gone(&self) -> bool {
        self.part.is_none() && self.presence.steady() == Some(0.0)
    }

    /// Overwrites `audio`, which holds the input if there is one. It begins at the player's frame and
    /// the song position in `now`.
    pub fn play(
        &mut self,
        score: &Score,
        now: [i64; 2],
        audio: &mut [&mut [f32]; 2],
        feed: (bool, Sidechain),
        send: &mut dyn FnMut(ControllerOut),
    ) {
        if self.is_gone() {
            return audio.iter_mut().for_each(|side| side.fill(0.0));
        }
        match &mut self.feed {
            Feed::Here(track) => track.play((score, self.part), now, audio, feed, send),
            Feed::Piped(pipeline) => pipeline.read(audio),
        }
        // A preset has no gain to work out.
        let is_plain = !score.sound.is_scene()
            && score.lanes().count() == 0
            && self.gains.is_none_or(|it| it.1 == [1.0; 2]);
        if is_plain && self.part.is_some() {
            self.gains = Some((i64::MIN, [1.0; 2]));
            return self.presence.apply(audio);
        }
        let mut done = 0;
        while done < audio[0].len() {
            let now = now.map(|frame| frame + done as i64);
            let offset = now[1].rem_euclid(TICK as i64) as usize;
            let span = done..audio[0].len().min(done + TICK - offset);
            let [from, to] = self.gains(score, now.map(|frame| frame - offset as i64));
            for side in audio.iter_mut().filter(|_| [from, to] != [1.0; 2]) {
                for (sample, frame) in side[span.clone()].iter_mut().zip(offset as u32..) {
                    *sample *=
                        if from == to { to } else { lerp(from, to, frame as f32 / TICK as f32) };
                }
            }
            done = span.end;
        }
        self.presence.apply(audio);
    }

    /// The gains at both ends of the tick that begins `now`. One that is leaving keeps its last.
    fn gains(&mut self, score: &Score, now: [i64; 2]) -> [f32; 2] {
        let (end, Some(part)) = (now.map(|frame| frame + TICK as i64), self.part) else {
            return [self.gains.map_or(0.0, |(_, [_, to])| to); 2];
        };
        let gains = match self.gains {
            Some((tick, gains)) if tick == now[1] => gains,
            Some((tick, [_, to])) if tick + TICK as i64 == now[1] => [to, score.gain(part, end)],
            _ => [now, end].map(|at| score.gain(part, at)),
        };
        self.gains.insert((now[1], gains)).1
    }
}
