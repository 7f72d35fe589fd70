//! The framework's events and transport in the engine's terms, and back.

use nice_plug::prelude::{NoteEvent, Transport as HostTransport};
use sough_synth::{ControllerOut, Event, Expression, NoteRef, Transport};

pub fn transport(host: &HostTransport) -> Transport {
    Transport {
        playing: host.playing,
        frame: host.pos_samples(),
        beats: host.pos_beats(),
        bpm: host.tempo,
    }
}

pub fn translate(event: NoteEvent<()>) -> Option<Event> {
    use NoteEvent::*;
    let note = |key: nice_plug::midi::Key| NoteRef {
        channel: event.channel().and_then(|channel| channel.number()),
        key: key.number(),
        id: event.voice_id().and_then(|voice| voice.id()),
    };
    let express = |key, expression| Event::Expression(note(key), expression);
    Some(match event {
        NoteOn { key, velocity, .. } => Event::NoteOn(note(key), velocity),
        NoteOff { key, .. } => Event::NoteOff(note(key)),
        Choke { key, .. } => Event::Choke(note(key)),
        PolyPressure { key, pressure, .. } => express(key, Expression::Pressure(pressure)),
        PolyVolume { key, gain, .. } => express(key, Expression::Volume(gain)),
        PolyPan { key, pan, .. } => express(key, Expression::Pan(pan)),
        PolyTuning { key, tuning, .. } => express(key, Expression::Tuning(tuning)),
        PolyVibrato { key, vibrato, .. } => express(key, Expression::Vibrato(vibrato)),
        PolyBrightness { key, brightness, .. } => express(key, Expression::Timbre(brightness)),
        MidiChannelPressure { channel, pressure, .. } => {
            Event::Pressure { channel, value: pressure }
        }
        MidiCC { channel, cc, value, .. } => Event::Controller { channel, number: cc, value },
        MidiPitchBend { channel, value, .. } => {
            // The wheel's rest is 8192 of 16383, which is not one half, so go back to its steps.
            let steps = (value.clamp(0.0, 1.0) * 16_383.0).round() as u16;
            Event::from_midi(&[0xe0 | channel, (steps & 127) as u8, (steps >> 7) as u8])?
        }
        _ => return None,
    })
}

/// The controller's offset counts from frame `start` of the host's block.
pub fn controller(controller: &ControllerOut, start: usize) -> NoteEvent<()> {
    NoteEvent::MidiCC {
        timing: (start + controller.offset) as u32,
        channel: 0,
        cc: controller.number,
        value: f32::from(controller.value) / 127.0,
    }
}
