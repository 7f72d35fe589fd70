//! A crossfade between the engine's output and the untouched input.

const FADE_SECONDS: f32 = 0.02;

#[derive(Default)]
pub struct Bypass {
    step: f32,
    /// From 0 (playing) to 1 (bypassed). After a reset it jumps to whichever is asked for.
    position: Option<f32>,
}

impl Bypass {
    pub fn new(sample_rate: f32) -> Self {
        Self { step: (FADE_SECONDS * sample_rate).recip(), position: None }
    }

    pub fn reset(&mut self) {
        self.position = None;
    }

    /// Each pair is a channel that holds the input, and what the engine made of it.
    pub fn blend<'a>(
        &mut self,
        bypassed: bool,
        channels: impl Iterator<Item = (&'a mut [f32], &'a [f32])>,
    ) {
        let (goal, step) = if bypassed { (1.0, self.step) } else { (0.0, -self.step) };
        let start = self.position.unwrap_or(goal);
        for (channel, wet) in channels {
            let mut position = start;
            if start != goal {
                for (sample, wet) in channel.iter_mut().zip(wet) {
                    position = (position + step).clamp(0.0, 1.0);
                    let dry = if sample.is_finite() { *sample } else { 0.0 };
                    let share = position * position * (3.0 - 2.0 * position);
                    *sample = if share == 1.0 { dry } else { wet + (dry - wet) * share };
                }
            } else if !bypassed {
                channel.copy_from_slice(wet);
            }
            self.position = Some(position);
        }
    }
}
