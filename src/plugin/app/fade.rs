//! The gain that keeps the app from starting with a blast or ending with a click.

const IN_SECONDS: f64 = 1.0;
/// A sleep timer fades over its last quarter, or this long if that is less.
const SLEEP_SECONDS: f64 = 60.0;
const STOP_SECONDS: f64 = 0.15;

/// All times are seconds of sound played since the app began.
pub struct Fade {
    start: f64,
    end: f64,
    out_seconds: f64,
    stop: f64,
}

impl Fade {
    /// Fades in from `start`, and out toward the `end` of a sleep timer.
    pub fn new(start: f64, end: Option<f64>) -> Self {
        let end = end.unwrap_or(f64::INFINITY);
        Self { start, end, out_seconds: SLEEP_SECONDS.min(end / 4.0), stop: f64::INFINITY }
    }

    /// Fades out quickly from `now`.
    pub fn stop(&mut self, now: f64) {
        self.stop = self.stop.min(now + STOP_SECONDS);
    }

    pub fn gain(&self, now: f64) -> f32 {
        // Loudness is heard about as the square root of the gain, so a square sounds even.
        let ramp = |share: f64| share.clamp(0.0, 1.0).powi(2) as f32;
        ramp((now - self.start) / IN_SECONDS.min(self.out_seconds))
            * ramp((self.end - now) / self.out_seconds)
            * ramp((self.stop - now) / STOP_SECONDS)
    }

    /// The time from which there is only silence.
    pub fn silent_from(&self) -> f64 {
        self.end.min(self.stop)
    }
}
