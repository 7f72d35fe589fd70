//! CLAP's audio thread: its buffers, events and transport in the engine's terms.

use std::sync::atomic::Ordering::Relaxed;

use clack_extensions::params::PluginAudioProcessorParams;
use clack_plugin::events::event_types::{
    MidiEvent, NoteExpressionEvent, NoteExpressionType, ParamValueEvent, TransportEvent,
    TransportFlags,
};
use clack_plugin::events::spaces::CoreEventSpace;
use clack_plugin::prelude::*;
use sough_synth::{Event, Expression, NoteRef, Transport};

use super::{AnyThread, MainThread, params};
use crate::Processor;
use crate::buffers::Channels;
use crate::parameters::Parameter;
use crate::processor::{Buffers, Sink};

pub(super) struct AudioThread<'a> {
    shared: &'a AnyThread,
    processor: Processor,
    sample_rate: f64,
}

impl<'a> PluginAudioProcessor<'a, AnyThread, MainThread<'a>> for AudioThread<'a> {
    fn activate(
        _: HostAudioProcessorHandle<'a>,
        _: &MainThread<'a>,
        shared: &'a AnyThread,
        PluginAudioConfiguration { sample_rate, .. }: PluginAudioConfiguration,
    ) -> Result<Self, PluginError> {
        let processor = Processor::new(&shared.instance, sample_rate as f32)?;
        Ok(Self { shared, processor, sample_rate })
    }

    fn start_processing(&mut self) -> Result<(), PluginError> {
        self.reset();
        Ok(())
    }

    fn reset(&mut self) {
        self.processor.reset();
    }

    #[allow(unsafe_code)]
    fn process(
        &mut self,
        process: Process,
        mut audio: Audio,
        Events { input, output }: Events,
    ) -> Result<ProcessStatus, PluginError> {
        let frames = audio.frames_count() as usize;
        let (inputs, outputs) = audio.raw_buffers();
        outputs.iter_mut().for_each(|port| port.constant_mask = 0);
        let ports = [inputs.first(), inputs.get(1), outputs.first()];
        let [inputs, sidechain, outputs] = ports.map(|port| {
            // SAFETY: the host lends these buffers for the length of this call.
            port.map_or(Channels::NONE, |port| unsafe {
                Channels::new(port.data32, port.channel_count as usize, frames)
            })
        });
        let is_offline = self.shared.is_offline.load(Relaxed);
        let buffers = Buffers { inputs, sidechain, outputs, frames, is_offline };
        let (instance, rate) = (&self.shared.instance, self.sample_rate);
        params::send_edits(instance, output);
        self.processor.process(buffers, output, |block| {
            block
                .set_transport(process.transport.map(|it| transport(it, rate)).unwrap_or_default());
            for event in input {
                block.play_to(event.header().time() as usize);
                match event.as_core_event() {
                    Some(CoreEventSpace::Transport(it)) => {
                        _ = block.set_transport(transport(it, rate))
                    }
                    Some(CoreEventSpace::Midi(it)) => block.play_midi(&it.data()),
                    Some(CoreEventSpace::MidiSysEx(it)) if !it.buffer_ptr().is_null() => {
                        // SAFETY: the host lends these bytes for the length of this call.
                        block.play_midi(unsafe { it.data() });
                    }
                    Some(other) => match note_event(&other) {
                        Some(event) => block.play(event),
                        None => params::receive(instance, &other),
                    },
                    None => {}
                }
            }
        });
        // Drones and modulators go on through silence, so the host must not put them to sleep.
        Ok(ProcessStatus::Continue)
    }
}

impl PluginAudioProcessorParams for AudioThread<'_> {
    fn flush(&mut self, input: &InputEvents, output: &mut OutputEvents) {
        params::flush(&self.shared.instance, input, output);
    }
}

impl Sink for OutputEvents<'_> {
    fn controller(&mut self, frame: usize, number: u8, value: u8) {
        let _ = self.try_push(MidiEvent::new(frame as u32, 0, [0xb0, number, value]));
    }

    fn parameter(&mut self, frame: usize, parameter: &Parameter, position: f32) {
        let (id, all) = (ClapId::new(parameter.host_id), Pckn::match_all());
        let _ = self.try_push(ParamValueEvent::new(frame as u32, id, all, position.into()));
    }
}

fn transport(host: &TransportEvent, sample_rate: f64) -> Transport {
    let has = |flag| host.flags.contains(flag);
    let frame = (host.song_pos_seconds.to_float() * sample_rate).round() as i64;
    Transport {
        playing: has(TransportFlags::IS_PLAYING),
        frame: has(TransportFlags::HAS_SECONDS_TIMELINE).then_some(frame),
        beats: has(TransportFlags::HAS_BEATS_TIMELINE).then_some(host.song_pos_beats.to_float()),
        bpm: has(TransportFlags::HAS_TEMPO).then_some(host.tempo),
    }
}

fn note_event(event: &CoreEventSpace) -> Option<Event> {
    Some(match event {
        CoreEventSpace::NoteOn(it) => Event::NoteOn(note(it.pckn()), it.velocity() as f32),
        CoreEventSpace::NoteOff(it) => Event::NoteOff(note(it.pckn())),
        CoreEventSpace::NoteChoke(it) => Event::Choke(note(it.pckn())),
        CoreEventSpace::NoteExpression(it) => Event::Expression(note(it.pckn()), expression(it)?),
        _ => return None,
    })
}

fn note(address: Pckn) -> NoteRef {
    NoteRef {
        channel: address.channel.into_specific().map(|channel| channel.min(15) as u8),
        key: address.key.into_specific().map(|key| key.min(127) as u8),
        id: address.note_id.into_specific().map(|id| id as i32),
    }
}

fn expression(event: &NoteExpressionEvent) -> Option<Expression> {
    let value = event.value() as f32;
    Some(match event.expression_type()? {
        NoteExpressionType::Volume => Expression::Volume(value),
        NoteExpressionType::Pan => Expression::Pan(2.0 * value - 1.0),
        NoteExpressionType::Tuning => Expression::Tuning(value),
        NoteExpressionType::Vibrato => Expression::Vibrato(value),
        NoteExpressionType::Brightness => Expression::Timbre(value),
        NoteExpressionType::Pressure => Expression::Pressure(value),
        _ => return None,
    })
}
