//! What a player and a host tell the engine.

/// Picks out notes. A part that is `None` matches any note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoteRef {
    /// The MIDI channel, from 0.
    pub channel: Option<u8>,
    /// The MIDI key.
    pub key: Option<u8>,
    /// The host's number for the note, where it gives one.
    pub id: Option<i32>,
}

impl NoteRef {
    /// The key that is held when a sound needs one and none is named.
    pub const MIDDLE_C: Self = Self::key(60);

    /// A key on the first channel.
    pub const fn key(key: u8) -> Self {
        Self { channel: Some(0), key: Some(key), id: None }
    }

    /// Whether this picks out `note`, in every part that it names. Some hosts give all notes one
    /// number, so that never decides alone, and some give a number only to a note's end.
    pub(crate) fn matches(self, note: Self) -> bool {
        let has_same_id = self.id.is_some() && self.id == note.id;
        let fits = |wanted: Option<u8>, part: Option<u8>| {
            wanted.is_none() || wanted == part || part.is_none() && has_same_id
        };
        (self.id.is_none() || has_same_id || note.id.is_none() && self.key.is_some())
            && fits(self.channel, note.channel)
            && fits(self.key, note.key)
    }
}

/// A property of one sounding note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expression {
    /// Semitones away from its key.
    Tuning(f32),
    /// The `pressure` route source, from 0 to 1.
    Pressure(f32),
    /// The `timbre` route source, from 0 to 1.
    Timbre(f32),
    /// Added to the `wheel` route source, from 0 to 1.
    Vibrato(f32),
    /// A gain from 0 to 4, where 1 changes nothing.
    Volume(f32),
    /// From -1 (left) to 1 (right).
    Pan(f32),
}

/// Something played. It takes effect on the next frame rendered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// Starts a note with a velocity from 0 to 1. A velocity of 0 ends it instead.
    NoteOn(NoteRef, f32),
    /// Releases notes.
    NoteOff(NoteRef),
    /// Silences notes at once, without their release.
    Choke(NoteRef),
    /// Changes notes that are sounding.
    Expression(NoteRef, Expression),
    /// A MIDI controller. The engine reads the wheel (1), volume (7), expression (11), the sustain
    /// pedal (64), timbre (74), the registered parameters for bend range, tuning and MPE, and the
    /// mode messages (120 and up).
    Controller {
        /// From 0.
        channel: u8,
        /// The controller's number.
        number: u8,
        /// From 0 to 1.
        value: f32,
    },
    /// The pitch wheel.
    PitchBend {
        /// From 0.
        channel: u8,
        /// From -1 to 1.
        value: f32,
    },
    /// Channel pressure.
    Pressure {
        /// From 0.
        channel: u8,
        /// From 0 to 1.
        value: f32,
    },
}

impl Event {
    /// Reads one MIDI 1.0 channel message, if it is of a kind that the engine plays.
    /// [`Engine::play_midi`](crate::Engine::play_midi) takes system exclusive messages too.
    pub fn from_midi(bytes: &[u8]) -> Option<Self> {
        let (status, first) = (*bytes.first()?, *bytes.get(1)? & 127);
        let (channel, second) = (status & 15, bytes.get(2).map(|byte| byte & 127));
        let note = NoteRef { channel: Some(channel), key: Some(first), id: None };
        let share = |byte: u8| f32::from(byte) / 127.0;
        Some(match status >> 4 {
            0x8 => Self::NoteOff(note),
            0x9 => Self::NoteOn(note, share(second?)),
            0xa => Self::Expression(note, Expression::Pressure(share(second?))),
            0xb => Self::Controller { channel, number: first, value: share(second?) },
            0xd => Self::Pressure { channel, value: share(first) },
            0xe => {
                let steps = f32::from(i16::from(second?) * 128 + i16::from(first) - 8192);
                Self::PitchBend {
                    channel,
                    value: steps / if steps > 0.0 { 8191.0 } else { 8192.0 },
                }
            }
            _ => return None,
        })
    }
}

/// Something that happens in a song.
#[derive(Clone, Debug)]
pub enum Cue {
    /// A note or a controller.
    Play(Event),
    /// A system exclusive message, from its `F0` on.
    SysEx(Box<[u8]>),
    /// A new tempo.
    Tempo(f64),
}

/// The tempo until one is set.
pub const DEFAULT_BPM: f64 = 120.0;

/// Where the host's song stands at the next frame rendered. What is `None` carries on as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transport {
    /// Whether the song is moving.
    pub playing: bool,
    /// The song position in frames.
    pub frame: Option<i64>,
    /// The song position in quarter notes.
    pub beats: Option<f64>,
    /// Quarter notes each minute.
    pub bpm: Option<f64>,
}

impl Transport {
    /// A song that plays on at this tempo.
    pub fn at_tempo(bpm: f64) -> Self {
        Self { playing: true, bpm: Some(bpm), ..Self::default() }
    }
}
