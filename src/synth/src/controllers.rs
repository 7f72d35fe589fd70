//! The wheels, pedals, pressure and tuning of each MIDI channel, read as plain MIDI or as MPE.

mod registered;
mod retuning;
mod sysex;
mod zones;

use std::ops::RangeInclusive;

use self::registered::{Entry, Registered};
use self::retuning::{CHANNELS, Retuning};
use self::sysex::Effect;
use self::zones::{Zone, Zones};
use crate::dsp::lerp;
use crate::event::{Expression, NoteRef};
use crate::params::Values;
use crate::params::table::Global;
use crate::tuning::Tuning;

/// The bend of an MPE member channel, unless a message sets another.
const MPE_BEND_SEMITONES: f32 = 48.0;

/// How a note is being played, beyond its key and velocity.
#[derive(Clone, Copy, PartialEq)]
pub struct NoteControls {
    pub semitones: f32,
    pub wheel: f32,
    pub pressure: f32,
    pub timbre: f32,
    pub gain: f32,
    pub pan: f32,
}

impl Default for NoteControls {
    fn default() -> Self {
        Self { semitones: 0.0, wheel: 0.0, pressure: 0.0, timbre: 0.0, gain: 1.0, pan: 0.0 }
    }
}

impl NoteControls {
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
    /// The registered parameter that data entry changes.
    rpn: [u8; 2],
    registered: Registered,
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
            rpn: registered::NONE,
            registered: Registered::default(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Controllers {
    channels: [Channel; CHANNELS],
    /// A drone listens to the channel of the last note, or before any to that of the last message.
    of_last_note: Option<u8>,
    latest: u8,
    /// What MPE configuration messages have set up.
    zones: Zones,
    retuning: Retuning,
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

    pub fn control(&mut self, channel: u8, number: u8, value: f32, values: &Values) {
        let value = within(value, 0.0, 1.0);
        let (byte, state) = ((value * 127.0).round() as u8, self.channel(channel));
        match number {
            1 => state.wheel = value,
            7 => state.volume = value,
            11 => state.expression = value,
            64 => state.sustain = byte >= 64,
            74 => state.timbre = value,
            98 | 99 => state.rpn = registered::NONE,
            100 => state.rpn[1] = byte,
            101 => state.rpn[0] = byte,
            121 => {
                let Channel { volume, registered, .. } = *state;
                *state = Channel { volume, registered, ..Channel::default() }
            }
            6 => self.enter(Entry::Msb(byte), values),
            38 => self.enter(Entry::Lsb(byte), values),
            96 => self.enter(Entry::Step(1), values),
            97 => self.enter(Entry::Step(-1), values),
            _ => {}
        }
    }

    /// Data entry on the channel of the latest message.
    fn enter(&mut self, entry: Entry, values: &Values) {
        let channel = self.latest;
        let state = self.channel(channel);
        state.registered.enter(state.rpn, entry);
        match (state.rpn, entry, state.registered.bend_cents) {
            (registered::MPE_CONFIGURATION, Entry::Msb(members), _) => {
                let before = self.zones.of(channel);
                if self.zones.configure(channel, members) {
                    // Channels that join or leave a zone go back to their usual bend range.
                    let zones = [before, self.zones.of(channel)].into_iter().flatten();
                    for zone in zones.filter(|zone| zone.master == channel) {
                        self.set_bend_ranges(zone.channels, None);
                    }
                }
            }
            // In MPE, a range sent to one member channel holds for them all.
            (registered::BEND_RANGE, _, cents) => {
                if let Some(zone) = self.zone(channel, values).filter(|zone| zone.master != channel)
                {
                    self.set_bend_ranges(zone.channels.filter(|&each| each != zone.master), cents);
                }
            }
            _ => {}
        }
    }

    fn set_bend_ranges(&mut self, channels: impl Iterator<Item = u8>, cents: Option<u16>) {
        channels.for_each(|each| self.channels[usize::from(each)].registered.bend_cents = cents);
    }

    /// Follows a system exclusive message, and says whether it retunes keys that already sound.
    pub fn system_exclusive(&mut self, message: &[u8]) -> bool {
        let effect = sysex::apply(message, &mut self.retuning);
        if effect == Effect::Reset {
            *self = Self { of_last_note: self.of_last_note, ..Self::default() };
        }
        effect != Effect::Nothing
    }

    /// The pitch of a note's key above middle C, unless the key is silent.
    pub fn semitones(&self, note: NoteRef, tuning: &Tuning, values: &Values) -> Option<f32> {
        let (key, channel) = (note.key?, note.channel.unwrap_or(0) % CHANNELS as u8);
        // A member channel that has no tuning of its own takes its master's.
        let master = self.zone(channel, values).map_or(channel, |zone| zone.master);
        let channels = [channel, master].map(usize::from);
        let programs = channels.map(|channel| self.channels[channel].registered.program);
        let program = programs.into_iter().find(|&program| program != [0, 0]).unwrap_or_default();
        let octaves = channels.map(|channel| &self.retuning.octaves[channel]);
        let octave = octaves.into_iter().find(|&octave| *octave != [0.0; 12]);
        let pitch = self.retuning.semitones(program, key).or(tuning.semitones(key))?;
        Some(octave.map_or(pitch, |octave| pitch + octave[usize::from(key % 12)]))
    }

    fn zone(&self, channel: u8, values: &Values) -> Option<Zone> {
        let is_implied = self.zones == Zones::default() && values[Global::Mpe] > 0.0;
        if is_implied { Zones::WHOLE } else { self.zones }.of(channel % CHANNELS as u8)
    }

    /// The channels that a mode message on `channel` applies to: a master's reaches its whole zone.
    pub fn reach(&self, channel: u8, values: &Values) -> RangeInclusive<u8> {
        let led = self.zone(channel, values).filter(|zone| zone.master == channel);
        led.map_or(channel..=channel, |zone| zone.channels)
    }

    /// What the whole channel does to a note on it, and what MPE does to that note alone.
    pub fn note_controls(
        &self,
        channel: Option<u8>,
        values: &Values,
    ) -> (NoteControls, NoteControls) {
        let read = |channel: u8, usual_range: f32| {
            let state = &self.channels[usize::from(channel) % CHANNELS];
            let gain = state.volume * state.expression;
            let cents = state.registered.bend_cents;
            let range = cents.map_or(usual_range, |cents| f32::from(cents) / 100.0);
            NoteControls {
                semitones: state.bend * range + state.registered.semitones(),
                wheel: state.wheel,
                pressure: state.pressure,
                timbre: state.timbre,
                gain: gain * gain,
                pan: 0.0,
            }
        };
        let channel = channel.or(self.of_last_note).unwrap_or(self.latest);
        let master = self.zone(channel, values).map_or(channel, |zone| zone.master);
        let mut shared = read(master, values[Global::BendRange]);
        shared.semitones += self.retuning.coarse + self.retuning.fine;
        let is_member = master != channel;
        (
            shared,
            if is_member { read(channel, MPE_BEND_SEMITONES) } else { NoteControls::default() },
        )
    }

    pub fn sustains(&self, channel: Option<u8>, values: &Values) -> bool {
        let down = |channel: u8| self.channels[usize::from(channel) % CHANNELS].sustain;
        let channel = channel.unwrap_or(0);
        down(channel) || self.zone(channel, values).is_some_and(|zone| down(zone.master))
    }
}
