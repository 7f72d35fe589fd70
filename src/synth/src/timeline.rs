//! Time in frames and in beats, and where the song lies in it.
//!
//! The engine's own time starts at 0 and never jumps. When the host locates, it is the song's
//! origin that moves.

use crate::event::Transport;

/// Beats are fixed point, so that a synced clock is as exact as one that counts frames.
pub const BEAT: f64 = (1u64 << 28) as f64;
/// Hosts that work in seconds report positions that are off by a frame or two.
const JITTER_FRAMES: u64 = 4;
/// A smaller gap from the host's beats is rounding. Up to the second it is a tempo ramp, which
/// the clocks follow; beyond that it is a jump.
const ROUNDING_BEATS: f64 = 1e-5;
const RAMP_BEATS: f64 = 0.25;
/// Song positions beyond this, 45 years at 768 kHz, are taken for a host's mistake.
const FARTHEST_FRAME: u64 = 1 << 50;
const FARTHEST_BEAT: f64 = 1e10;

/// A point in the engine's time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub frames: i64,
    /// In units of 1 / [`BEAT`].
    pub beats: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    pub sample_rate: f32,
    pub bpm: f64,
    pub playing: bool,
    /// When the song's position was 0, had it played without a jump.
    pub song_origin: Moment,
    /// A frame and the beats at it, since when the tempo has held.
    anchor: (i64, f64),
    last_reported: Option<i64>,
}

impl Timeline {
    pub fn new(sample_rate: f32, bpm: f64) -> Self {
        Self {
            sample_rate,
            bpm,
            playing: true,
            song_origin: Moment::default(),
            anchor: (0, 0.0),
            last_reported: None,
        }
    }

    fn beats_per_frame(&self) -> f64 {
        self.bpm / (60.0 * f64::from(self.sample_rate))
    }

    fn beats(&self, frame: i64) -> f64 {
        self.anchor.1 + (frame - self.anchor.0) as f64 * self.beats_per_frame()
    }

    pub fn at(&self, frame: i64) -> Moment {
        Moment { frames: frame, beats: (self.beats(frame) * BEAT).round() as i64 }
    }

    /// Follows the host's transport at the frame `now`, and says whether the song started or jumped.
    /// An engine that is `fresh` has nothing to stay in step with, and follows it exactly.
    pub fn follow(&mut self, transport: Transport, now: i64, fresh: bool) -> bool {
        if let Some(bpm) =
            transport.bpm.filter(|bpm| (1.0..=10_000.0).contains(bpm) && *bpm != self.bpm)
        {
            (self.anchor, self.bpm) = ((now, self.beats(now)), bpm);
        }
        let was_playing = std::mem::replace(&mut self.playing, transport.playing);
        if !transport.playing {
            return false;
        }
        let starts = fresh || !was_playing;
        let frame = transport.frame.filter(|frame| frame.unsigned_abs() < FARTHEST_FRAME);
        // Some hosts split a block and report its start for each part.
        if std::mem::replace(&mut self.last_reported, frame) == frame && frame.is_some() && !starts
        {
            return false;
        }
        let beats = transport.beats.filter(|beats| beats.abs() < FARTHEST_BEAT);
        let beats_ahead = beats
            .map_or(0.0, |beats| beats - (self.beats(now) - self.song_origin.beats as f64 / BEAT));
        let frames_ahead = frame.map_or(0, |frame| frame - (now - self.song_origin.frames));
        if !starts
            && frames_ahead.unsigned_abs() <= JITTER_FRAMES
            && beats_ahead.abs() <= RAMP_BEATS
        {
            self.anchor.1 += if beats_ahead.abs() > ROUNDING_BEATS { beats_ahead } else { 0.0 };
            return false;
        }
        let frame = frame.or(beats.map(|beats| (beats / self.beats_per_frame()).round() as i64));
        if let Some(frame) = frame.filter(|frame| frame.unsigned_abs() < FARTHEST_FRAME) {
            let beats = beats.unwrap_or(frame as f64 * self.beats_per_frame());
            self.song_origin = Moment {
                frames: now - frame,
                beats: ((self.beats(now) - beats) * BEAT).round() as i64,
            };
        }
        true
    }
}
