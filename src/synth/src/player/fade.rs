//! Fades: into and out of a pause, and at the end of a sleep timer.
//!
//! Loudness is heard about as the square root of the gain, so every ramp is squared. The timer counts
//! frames, since a clock may slow down while a device sleeps.

/// A sleep timer fades over this share of its time, and at most so long.
const SLEEP_SHARE: f64 = 0.25;
const SLEEP_S: f64 = 120.0;
/// A sound comes back this slowly when its timer is taken away in the fade.
const WAKING_S: f32 = 1.0;

/// A value that moves to its target in a straight line, and then equals it exactly.
#[derive(Clone, Copy)]
pub struct Ramp {
    target: f32,
    step: f32,
    frames_left: u32,
}

impl Ramp {
    pub fn at(target: f32) -> Self {
        Self { target, step: 0.0, frames_left: 0 }
    }

    fn value(&self) -> f32 {
        self.target - self.step * self.frames_left as f32
    }

    pub fn steady(&self) -> Option<f32> {
        (self.frames_left == 0).then_some(self.target)
    }

    /// Heads for `target`, unless it does already and would arrive sooner.
    pub fn head_for(&mut self, target: f32, frames: f32) {
        if target != self.target || (frames as u32) < self.frames_left {
            let step = (target - self.value()) / frames.floor().max(1.0);
            *self = Self { target, step, frames_left: frames as u32 };
        }
    }

    /// Moves on through `audio`, and scales that by its square.
    pub fn apply(&mut self, [left, right]: &mut [&mut [f32]; 2]) {
        if self.steady() != Some(1.0) {
            for (left, right) in left.iter_mut().zip(&mut **right) {
                self.frames_left = self.frames_left.saturating_sub(1);
                let gain = self.value().powi(2);
                (*left, *right) = (*left * gain, *right * gain);
            }
        }
    }
}

pub struct Fade {
    sample_rate: f32,
    pause: Ramp,
    sleep: Ramp,
    /// The frames until the timer ends, and the length of its fade.
    timer: Option<(u64, u64)>,
}

impl Fade {
    pub fn new(sample_rate: f32) -> Self {
        Self { sample_rate, pause: Ramp::at(1.0), sleep: Ramp::at(1.0), timer: None }
    }

    pub fn head_for(&mut self, gain: f32, seconds: f32) {
        self.pause.head_for(gain, seconds * self.sample_rate);
    }

    pub fn is_silent(&self) -> bool {
        self.pause.steady() == Some(0.0)
    }

    pub fn set_timer(&mut self, seconds: Option<f64>, elapsed: f64) {
        let frames = |seconds: f64| (seconds * f64::from(self.sample_rate)) as u64;
        self.timer =
            seconds.map(|it| (frames(it - elapsed), frames(SLEEP_S.min(SLEEP_SHARE * it))));
        match self.timer.filter(|(left, fade)| left < fade) {
            Some((left, fade)) => {
                self.sleep = Ramp::at(self.sleep.value().min(left as f32 / fade as f32))
            }
            None => self.sleep.head_for(1.0, WAKING_S * self.sample_rate),
        }
    }

    pub fn process(&mut self, audio: &mut [&mut [f32]; 2]) {
        self.pause.apply(audio);
        let frames = audio[0].len() as u64;
        let Some((left, fade)) = self.timer else { return self.sleep.apply(audio) };
        let [left_side, right_side] = audio;
        let before = left.saturating_sub(fade).min(frames) as usize;
        let ((left_before, left_after), (right_before, right_after)) =
            (left_side.split_at_mut(before), right_side.split_at_mut(before));
        self.sleep.apply(&mut [left_before, right_before]);
        if left <= fade + frames {
            self.sleep.head_for(0.0, left.min(fade) as f32);
            self.sleep.apply(&mut [left_after, right_after]);
        }
        self.timer = (left > frames).then(|| (left - frames, fade));
        if self.timer.is_none() {
            (self.pause, self.sleep) = (Ramp::at(0.0), Ramp::at(1.0));
        }
    }
}
