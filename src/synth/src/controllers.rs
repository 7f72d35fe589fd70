//! The wheels, pedals and pressure of each MIDI channel, read as plain MIDI or as MPE.

use crate::dsp::lerp;
use crate::event::Expression;
use crate::params::Values;
use crate::params::table::Global;

const CHANNELS: usize = 16;
/// The bend of an MPE member channel, unless a message sets another.
const MPE_BEND_SEMITONES: f32 = 48.0;
const BEND_RANGE_RPN: [u8; 2] = [0, 0];
const MPE_RPN: [u8; 2] = [0, 6];
const NO_RPN: [u8; 2] = [127, 127];

/// How a note is being played, beyond its key and velocity.
#[derive(Clone, Copy, PartialEq)]
pub struct Touch {
    pub semitones: f32,
    pub wheel: f32,
    pub pressure: f32,
    pub timbre: f32,
    pub gain: f32,
    pub pan: f32,
}

impl Default for Touch {
    fn default() -> Self {
        Self { semitones: 0.0, wheel: 0.0, pressure: 0.0, timbre: 0.0, gain: 1.0, pan: 0.0 }
    }
}

impl Touch {
    pub fn express(&mut self, expression: Expression) {
        match expression {
            Expression::Tuning(semitones) => self.semitones = within(semitones, -120.0, 120.0),
            Expression::Pressure(value) => self.pressure = within(value, 0.0, 1.0),
            Expression::Timbre(value) => self.timbre = within(value, 0.0, 1.0),
            Expression::Vibrato(value) => self.wheel = within(value, 0.0, 1.0),
            Expression::Volume(gain) => self.gain = within(gain, 0.0, 4.0),
            Expression::Pan(pan) => self.pan = within(pan, -1.0, 1.0),
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            semitones: self.semitones + other.semitones,
            wheel: (self.wheel + other.wheel).min(1.0),
            pressure: (self.pressure + other.pressure).min(1.0),
            timbre: (self.timbre + other.timbre).min(1.0),
            gain: self.gain * other.gain,
            pan: self.pan + other.pan,
        }
    }

    /// Moves a share of the way to `goal`, which hides the steps of seven-bit controllers.
    pub fn toward(self, goal: Self, share: f32) -> Self {
        let step =
            |from: f32, to: f32| if (to - from).abs() < 1e-4 { to } else { lerp(from, to, share) };
        Self {
            semitones: step(self.semitones, goal.semitones),
            wheel: step(self.wheel, goal.wheel),
            pressure: step(self.pressure, goal.pressure),
            timbre: step(self.timbre, goal.timbre),
            gain: step(self.gain, goal.gain),
            pan: step(self.pan, goal.pan),
        }
    }
}

/// `value` within its range, or 0 if it is not a number.
pub fn within(value: f32, min: f32, max: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(min, max) }
}

#[derive(Clone, Copy)]
struct Channel {
    bend: f32,
    wheel: f32,
    pressure: f32,
    timbre: f32,
    volume: f32,
    expression: f32,
    sustain: bool,
    bend_range: Option<f32>,
    rpn: [u8; 2],
}

impl Default for Channel {
    fn default() -> Self {
        Self {
            bend: 0.0,
            wheel: 0.0,
            pressure: 0.0,
            timbre: 0.0,
            volume: 1.0,
            expression: 1.0,
            sustain: false,
            bend_range: None,
            rpn: NO_RPN,
        }
    }
}

#[derive(Clone, Default)]
pub struct Controllers {
    channels: [Channel; CHANNELS],
    /// A drone listens to the channel of the last note, or before any to that of the last message.
    of_last_note: Option<u8>,
    latest: u8,
    /// The master channel of the zone that an MPE configuration message has set up.
    zone: Option<u8>,
}

impl Controllers {
    fn channel(&mut self, channel: u8) -> &mut Channel {
        self.latest = channel % CHANNELS as u8;
        &mut self.channels[usize::from(self.latest)]
    }

    pub fn hear_note(&mut self, channel: Option<u8>) {
        self.of_last_note = channel;
    }

    pub fn bend(&mut self, channel: u8, value: f32) {
        self.channel(channel).bend = within(value, -1.0, 1.0);
    }

    pub fn press(&mut self, channel: u8, value: f32) {
        self.channel(channel).pressure = within(value, 0.0, 1.0);
    }

    pub fn control(&mut self, channel: u8, number: u8, value: f32) {
        let value = within(value, 0.0, 1.0);
        let (byte, state) = ((value * 127.0).round() as u8, self.channel(channel));
        match number {
            1 => state.wheel = value,
            7 => state.volume = value,
            11 => state.expression = value,
            64 => state.sustain = byte >= 64,
            74 => state.timbre = value,
            98 | 99 => state.rpn = NO_RPN,
            100 => state.rpn[1] = byte,
            101 => state.rpn[0] = byte,
            121 => {
                *state = Channel {
                    volume: state.volume,
                    bend_range: state.bend_range,
                    ..Channel::default()
                }
            }
            6 if state.rpn == MPE_RPN && matches!(channel, 0 | 15) => {
                self.zone = (byte > 0).then_some(channel)
            }
            6 if state.rpn == BEND_RANGE_RPN => {
                state.bend_range = Some(byte.into());
                // In MPE, a range sent to one member channel holds for them all.
                if let Some(master) = self.zone.filter(|&master| master != channel) {
                    let members =
                        (0..).zip(&mut self.channels).filter(|&(number, _)| number != master);
                    members.for_each(|(_, member)| member.bend_range = Some(byte.into()));
                }
            }
            _ => {}
        }
    }

    /// The channel that moves every note, if MPE is on.
    pub fn master(&self, values: &Values) -> Option<u8> {
        self.zone.or((values[Global::Mpe] > 0.0).then_some(0))
    }

    /// What the whole channel does to a note on it, and what MPE does to that note alone.
    pub fn touch(&self, channel: Option<u8>, values: &Values) -> (Touch, Touch) {
        let read = |channel: u8, bend_range: f32| {
            let state = &self.channels[usize::from(channel) % CHANNELS];
            let gain = state.volume * state.expression;
            let semitones = state.bend * state.bend_range.unwrap_or(bend_range);
            Touch {
                semitones,
                wheel: state.wheel,
                pressure: state.pressure,
                timbre: state.timbre,
                gain: gain * gain,
                pan: 0.0,
            }
        };
        let channel = channel.or(self.of_last_note).unwrap_or(self.latest);
        match self.master(values).filter(|&master| master != channel) {
            Some(master) => {
                (read(master, values[Global::BendRange]), read(channel, MPE_BEND_SEMITONES))
            }
            None => (read(channel, values[Global::BendRange]), Touch::default()),
        }
    }

    pub fn sustains(&self, channel: Option<u8>, values: &Values) -> bool {
        let down = |channel: u8| self.channels[usize::from(channel) % CHANNELS].sustain;
        down(channel.unwrap_or(0)) || self.master(values).is_some_and(down)
    }
}
