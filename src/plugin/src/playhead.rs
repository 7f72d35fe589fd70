//! Tells a song that plays on from one that has jumped.
//!
//! The engine takes any position that it does not expect for a jump, and then restarts its drone.
//! But under varispeed a host's position runs faster or slower than the frames, and some hosts round
//! their beats. So the engine hears of a position only when there is news in it.

use std::ops::RangeInclusive;

use sough_synth::Transport;

/// Song frames for each frame played. A step outside this range is a jump, unless it is repeated.
const VARISPEED: RangeInclusive<f64> = 0.4..=2.5;
/// How alike two successive speeds are when a host shuttles.
const SHUTTLE_TOLERANCE: f64 = 0.1;
/// Hosts that work in seconds report positions that are off by a frame or two.
const JITTER_FRAMES: f64 = 4.0;
/// Ardour rounds its beats to 1920 ticks, and this allows for two such roundings.
const ROUNDING_BEATS: f64 = 2.0 / 1920.0;
/// Below the quarter of a beat that the engine takes for a jump.
const LARGEST_CORRECTION_BEATS: f64 = 0.2;

#[derive(Default)]
pub struct Playhead {
    is_playing: bool,
    /// The last position that the host gave, and the frames played since.
    frame: Option<i64>,
    elapsed: usize,
    speed: f64,
    /// The beats that the engine has counted to by now.
    beats: Option<f64>,
    bpm: Option<f64>,
}

impl Playhead {
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Counts frames that have been played.
    pub fn advance(&mut self, frames: usize, sample_rate: f32) {
        self.elapsed += frames;
        let minutes = frames as f64 / f64::from(sample_rate) / 60.0;
        self.beats = self.beats.zip(self.bpm).map(|(beats, bpm)| beats + bpm * minutes);
    }

    /// What the engine should be told of the host's report.
    pub fn follow(&mut self, host: Transport) -> Transport {
        let was_playing = std::mem::replace(&mut self.is_playing, host.playing);
        self.bpm = host.bpm.or(self.bpm);
        let without_position = Transport { frame: None, beats: None, ..host };
        let step = host.frame.zip(self.frame).filter(|_| was_playing && host.playing);
        let step = step.map(|(now, before)| now as f64 - before as f64);
        // Some hosts split a block and report its start for each part.
        if step == Some(0.0) {
            return without_position;
        }
        let elapsed = std::mem::take(&mut self.elapsed) as f64;
        self.frame = host.frame;
        if !step.is_some_and(|step| self.plays_on(step, elapsed)) {
            self.beats = host.beats;
            return host;
        }
        let most = LARGEST_CORRECTION_BEATS;
        self.beats = match host.beats.zip(self.beats) {
            Some((now, counted)) if (now - counted).abs() <= ROUNDING_BEATS => {
                return without_position;
            }
            Some((now, counted)) => Some(counted + (now - counted).clamp(-most, most)),
            None => host.beats,
        };
        Transport { beats: self.beats, ..without_position }
    }

    fn plays_on(&mut self, step: f64, elapsed: f64) -> bool {
        let speed = step / elapsed;
        let before = std::mem::replace(&mut self.speed, speed);
        (step - elapsed).abs() <= JITTER_FRAMES
            || VARISPEED.contains(&speed)
            || (speed / before - 1.0).abs() <= SHUTTLE_TOLERANCE
    }
}
