//! The echo: a stereo delay whose repeats darken, cross sides and drift. It is skipped while it is silent.

use super::{TICK, lerp};

/// Time constant with which the delay follows a new time or tempo, as a tape's speed does.
const GLIDE_S: f64 = 0.06;
/// What a repeat loses its treble above, from no damping to the most.
const DAMP_HZ: [f32; 2] = [24_000.0, 800.0];
/// More than the wobbles add up to.
const MOST_DRIFT_S: f64 = 0.01;
const SILENCE: f32 = 1e-7;
/// The frames on either side of a place that its interpolation reads.
const REACH: usize = 2;

/// Value noise during one tick. It is read on every frame, so a loop repeats wherever the ticks fall in it.
#[derive(Clone, Copy, Default)]
pub struct Wobble {
    /// Where in a cell the tick begins, and the cells in a frame.
    pub place: f64,
    pub step: f64,
    /// The delay that it adds at the start of that cell, and of the next two.
    pub frames: [f64; 3],
}

impl Wobble {
    fn at(&self, frame: usize) -> f64 {
        let place = self.place + self.step * frame as f64;
        let cell = usize::from(place >= 1.0);
        let (t, from) = ((place - cell as f64).min(1.0), self.frames[cell]);
        from + (self.frames[cell + 1] - from) * t * t * (3.0 - 2.0 * t)
    }
}

#[derive(Clone, Copy, Default)]
pub struct EchoSettings {
    pub mix: f32,
    pub seconds: f32,
    /// How much of each side's wobbles is added to that.
    pub drift: f32,
    pub wobbles: [[Wobble; 2]; 2],
    pub feedback: f32,
    pub damp: f32,
    pub cross: f32,
}

pub struct Echo {
    sample_rate: f64,
    /// A ring, of which only the last `written` frames count. So it never has to be cleared.
    line: Vec<[f32; 2]>,
    written: usize,
    quiet_frames: usize,
    /// At the start and at the end of the tick.
    settings: [EchoSettings; 2],
    delay_frames: [f64; 2],
    /// The share of the way that the damping filter moves in a frame, and where it stands.
    smoothing: f32,
    damped: [f32; 2],
}

impl Echo {
    /// Its memory is reserved, and costs nothing until it is written.
    pub fn new(sample_rate: f32, longest_seconds: f32) -> Self {
        let length = (((longest_seconds + MOST_DRIFT_S as f32) * sample_rate) as usize + 2 * REACH)
            .next_power_of_two();
        let (written, quiet_frames, settings, delay_frames, smoothing, damped) = Default::default();
        let (sample_rate, line) = (sample_rate.into(), vec![[0.0; 2]; length]);
        Self { sample_rate, line, written, quiet_frames, settings, delay_frames, smoothing, damped }
    }

    /// Has the system provide its memory now.
    pub fn prefault(&mut self) {
        std::hint::black_box(&mut self.line).fill([0.0; 2]);
    }

    pub fn reset(&mut self) {
        (self.written, self.settings, self.damped) = Default::default();
    }

    pub fn is_off(&self) -> bool {
        self.settings.iter().all(|settings| settings.mix == 0.0)
    }

    pub fn is_sounding(&self) -> bool {
        self.written > 0
    }

    /// Begins a tick.
    pub fn tune(&mut self, settings: EchoSettings) {
        if settings.mix == 0.0 && self.settings[1].mix == 0.0 {
            return self.reset();
        }
        // One that has just been turned off fades out as it was.
        let settings = if settings.mix == 0.0 {
            EchoSettings {
                mix: 0.0,
                wobbles: self.settings[1].wobbles.map(|side| {
                    side.map(|it| Wobble { place: it.place + it.step * TICK as f64, ..it })
                }),
                ..self.settings[1]
            }
        } else {
            settings
        };
        let (wanted, is_new) =
            ((f64::from(settings.seconds) * self.sample_rate).round(), self.written == 0);
        let left = (self.delay_frames[1] - wanted)
            * (1.0 - TICK as f64 / (GLIDE_S * self.sample_rate)).max(0.0);
        let delay = if is_new || left.abs() < 1e-6 { wanted } else { wanted + left };
        self.delay_frames = [if is_new { delay } else { self.delay_frames[1] }, delay];
        self.settings = [if is_new { settings } else { self.settings[1] }, settings];
        let hz = DAMP_HZ[0] * libm::powf(DAMP_HZ[1] / DAMP_HZ[0], settings.damp);
        let smoothing = -libm::expm1f(-std::f32::consts::TAU * hz / self.sample_rate as f32);
        self.smoothing = lerp(1.0, smoothing, (10.0 * settings.damp).min(1.0));
        if self.quiet_frames as f64 > delay + MOST_DRIFT_S * self.sample_rate + TICK as f64 {
            (self.written, self.damped) = Default::default();
        }
    }

    /// `audio` begins `offset` frames into the tick, and ends within it unless the echo is off.
    pub fn process(&mut self, [left, right]: &mut [&mut [f32]; 2], offset: usize) {
        if self.is_off() {
            return;
        }
        let [from, to] = self.settings;
        for ((left, right), frame) in left.iter_mut().zip(&mut **right).zip(offset..) {
            if self.written == 0 && left.abs().max(right.abs()) <= SILENCE {
                continue;
            }
            let share = frame as f32 / TICK as f32;
            let ([start, end], drift) =
                (self.delay_frames, f64::from(lerp(from.drift, to.drift, share)));
            for (side, [wow, flutter]) in to.wobbles.iter().enumerate() {
                let delay = start
                    + (end - start) * f64::from(share)
                    + drift * (wow.at(frame) + flutter.at(frame));
                let repeat = self.read(side, delay.max(REACH as f64 + 1.0));
                self.damped[side] += self.smoothing * (repeat - self.damped[side]) + 1e-20;
            }
            let ([first, second], cross) = (self.damped, lerp(from.cross, to.cross, share));
            let (feedback, mix) =
                (lerp(from.feedback, to.feedback, share), lerp(from.mix, to.mix, share));
            // Repeats that bounce begin on the left.
            let sent = [
                lerp(*left + feedback * first, 0.5 * (*left + *right) + feedback * second, cross),
                lerp(*right + feedback * second, feedback * first, cross),
            ];
            let mask = self.line.len() - 1;
            self.line[self.written & mask] = sent;
            self.written = self.written.checked_add(1).unwrap_or(self.line.len());
            self.quiet_frames =
                if sent[0].abs().max(sent[1].abs()) > SILENCE { 0 } else { self.quiet_frames + 1 };
            (*left, *right) = (*left + mix * first, *right + mix * second);
        }
    }

    /// By Lagrange's cubic, whose gain never passes 1, and which is exact for a whole delay.
    fn read(&self, side: usize, delay_frames: f64) -> f32 {
        let (whole, t) = (delay_frames as usize, (delay_frames - delay_frames.floor()) as f32);
        let at = |age: usize| {
            self.written
                .checked_sub(age)
                .map_or(0.0, |at| self.line[at & (self.line.len() - 1)][side])
        };
        let (near, far) = (t * (t - 1.0), (t + 1.0) * (t - 2.0));
        near * ((t + 1.0) * at(whole + 2) - (t - 2.0) * at(whole - 1)) / 6.0
            + far * ((t - 1.0) * at(whole) - t * at(whole + 1)) / 2.0
    }
}
