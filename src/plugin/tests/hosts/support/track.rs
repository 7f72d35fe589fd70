//! The audio thread of the test host.

use clack_extensions::tail::{PluginTail, TailLength};
use clack_host::events::event_types::{MidiEvent, TransportEvent, TransportFlags};
use clack_host::events::{EventFlags, EventHeader};
use clack_host::prelude::*;
use clack_host::process::StartedPluginAudioProcessor;
use clack_host::utils::{BeatTime, SecondsTime};

use super::RATE;
use super::host::Host;

pub type Stereo = [Vec<f32>; 2];

pub struct Song {
    pub playing: bool,
    pub frame: i64,
    pub bpm: f64,
    /// Song frames for each frame played.
    pub speed: f64,
}

pub struct Track {
    processor: StartedPluginAudioProcessor<Host>,
    channels: (usize, usize),
    pub song: Song,
    /// What the sidechain carries in every frame, if it is connected.
    pub sidechain: Option<f32>,
    /// Delivered with the next block.
    events: EventBuffer,
    elapsed: usize,
    /// The MIDI that the plugin has sent, each message with its frame.
    pub sent: Vec<(usize, [u8; 3])>,
    /// The types of the other events that it has sent.
    pub reported: Vec<u16>,
}

impl Track {
    pub fn new(processor: StartedPluginAudioProcessor<Host>, channels: (usize, usize)) -> Self {
        let song = Song { playing: true, frame: 0, bpm: 120.0, speed: 1.0 };
        Self {
            processor,
            channels,
            song,
            sidechain: None,
            events: EventBuffer::new(),
            elapsed: 0,
            sent: Vec::new(),
            reported: Vec::new(),
        }
    }

    pub fn send(&mut self, event: impl AsRef<UnknownEvent>) -> &mut Self {
        self.events.push(&event);
        self
    }

    pub fn midi(&mut self, bytes: [u8; 3]) -> &mut Self {
        self.send(MidiEvent::new(0, 0, bytes))
    }

    /// Plays `frames` with a silent input.
    pub fn play(&mut self, frames: usize) -> Stereo {
        self.process(&[vec![0.0; frames], vec![0.0; frames]])
    }

    /// Plays `input` in blocks of the announced length.
    pub fn process(&mut self, input: &Stereo) -> Stereo {
        let mut output = Stereo::default();
        for (left, right) in input[0].chunks(512).zip(input[1].chunks(512)) {
            let block = self.block([left.to_vec(), right.to_vec()]);
            output.iter_mut().zip(block).for_each(|(all, block)| all.extend(block));
        }
        output
    }

    /// One call of the plugin. A channel that it fails to write comes back as NaN.
    pub fn block(&mut self, mut input: Stereo) -> Stereo {
        let (frames, (inputs, outputs)) = (input[0].len(), self.channels);
        let mut output = [vec![f32::NAN; frames], vec![f32::NAN; frames]];
        let [mut input_ports, mut output_ports] = [(); 2].map(|()| AudioPorts::with_capacity(4, 2));
        let mut side = self.sidechain.map(|value| [vec![value; frames], vec![value; frames]]);
        let buses = (inputs > 0)
            .then_some(&mut input[..inputs])
            .into_iter()
            .chain(side.as_mut().map(|it| &mut it[..]));
        let input_ports_given = Vec::from_iter(buses).into_iter().map(|bus| AudioPortBuffer {
            latency: 0,
            channels: AudioPortBufferType::f32_input_only(
                bus.iter_mut().map(InputChannel::variable),
            ),
        });
        let output_port = AudioPortBuffer {
            latency: 0,
            channels: AudioPortBufferType::f32_output_only(
                output[..outputs].iter_mut().map(Vec::as_mut_slice),
            ),
        };
        let mut sent = EventBuffer::with_capacity(1024);
        self.processor
            .process(
                &input_ports.with_input_buffers(input_ports_given),
                &mut output_ports.with_output_buffers([output_port]),
                &self.events.as_input(),
                &mut sent.as_output(),
                None,
                Some(&self.song.event(0)),
            )
            .unwrap();

        let midi = sent.iter().filter_map(|event| event.as_event::<MidiEvent>());
        self.sent.extend(midi.map(|midi| (self.elapsed + midi.time() as usize, midi.data())));
        let others = sent.iter().filter(|event| event.as_event::<MidiEvent>().is_none());
        self.reported.extend(others.map(|event| event.header().type_id()));
        self.events.clear();
        self.elapsed += frames;
        if self.song.playing {
            self.song.frame += (frames as f64 * self.song.speed).round() as i64;
        }
        output
    }

    pub fn tail(&mut self) -> TailLength {
        let plugin = self.processor.plugin_handle();
        plugin.get_extension::<PluginTail>().unwrap().get(&plugin)
    }

    pub fn reset(&mut self) {
        self.processor.reset();
    }
}

impl Song {
    /// The position at this frame of the next block.
    pub fn event(&self, offset: u32) -> TransportEvent {
        let seconds = (self.frame + i64::from(offset)) as f64 / RATE as f64;
        let mut flags = TransportFlags::HAS_TEMPO
            | TransportFlags::HAS_BEATS_TIMELINE
            | TransportFlags::HAS_SECONDS_TIMELINE;
        flags.set(TransportFlags::IS_PLAYING, self.playing);
        TransportEvent {
            header: EventHeader::new_core(offset, EventFlags::empty()),
            flags,
            song_pos_beats: BeatTime::from_float(seconds * self.bpm / 60.0),
            song_pos_seconds: SecondsTime::from_float(seconds),
            tempo: self.bpm,
            tempo_inc: 0.0,
            loop_start_beats: BeatTime::default(),
            loop_end_beats: BeatTime::default(),
            loop_start_seconds: SecondsTime::default(),
            loop_end_seconds: SecondsTime::default(),
            bar_start: BeatTime::default(),
            bar_number: 0,
            time_signature_numerator: 4,
            time_signature_denominator: 4,
        }
    }
}
