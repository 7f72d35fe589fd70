//! The audio thread's work in a host: a block is played up to each event, and then takes that up.

use std::sync::Arc;

use sough_synth::{ControllerOut, Error, Event, Transport};

use super::buffers::Channels;
use super::bypass::Bypass;
use super::parameters::Parameter;
use super::playhead::Playhead;
use super::{Instance, Layout};
use sough_editor::Performer;
use sough_editor::catch;

/// The most frames rendered at once, which bounds the scratch memory whatever the host delivers.
const CHUNK: usize = 512;

/// Takes what the plugin sends to the host while it plays. A host may have no room for it, or no use.
pub trait Sink {
    /// A modulator's MIDI controller on the first channel.
    fn controller(&mut self, frame: usize, number: u8, value: u8);
    /// A parameter that a learned MIDI controller has moved.
    fn parameter(&mut self, frame: usize, parameter: &Parameter, position: f32);
}

/// One call of the host's.
pub struct Buffers<'a> {
    pub inputs: Channels<'a>,
    pub sidechain: Channels<'a>,
    pub outputs: Channels<'a>,
    pub frames: usize,
    /// Whether the host is bouncing, and nobody listens.
    pub is_offline: bool,
}

pub struct Processor {
    instance: Arc<Instance>,
    performer: Performer,
    sample_rate: f32,
    layout: Layout,
    playhead: Playhead,
    bypass: Bypass,
    was_offline: bool,
    /// Whether a bounce has begun just before the song does, and nothing has been played in it.
    is_pre_rolling: bool,
    /// The input, the sidechain, and what the engine makes of them.
    scratch: Box<[[[f32; CHUNK]; 2]; 3]>,
}

impl Processor {
    /// Fails if the engine cannot run at `sample_rate`.
    pub fn new(instance: &Arc<Instance>, sample_rate: f32) -> Result<Self, Error> {
        let layout = *instance.layout.lock();
        Ok(Self {
            instance: instance.clone(),
            performer: Performer::new(instance.shared.clone(), sample_rate, layout.outputs == 1)?,
            sample_rate,
            layout,
            playhead: Playhead::default(),
            bypass: Bypass::new(sample_rate),
            was_offline: false,
            is_pre_rolling: false,
            scratch: Box::new([[[0.0; CHUNK]; 2]; 3]),
        })
    }

    /// Starts over with the instance's present layout, unless that or the rate needs a new engine.
    pub fn restart(&mut self, sample_rate: f32) -> bool {
        let layout = *self.instance.layout.lock();
        let fits = sample_rate == self.sample_rate && layout.outputs == self.layout.outputs;
        if fits {
            self.layout = layout;
            self.reset();
        }
        fits
    }

    /// Ends every note and tail.
    pub fn reset(&mut self) {
        self.performer.reset();
        self.bypass.reset();
        self.playhead = Playhead::default();
    }

    /// Fills the outputs. `events` passes the host's events to the block, in their order.
    pub fn process<S: Sink>(
        &mut self,
        mut buffers: Buffers,
        sink: &mut S,
        events: impl FnOnce(&mut Block<S>),
    ) {
        let played = catch(|| {
            nice_assert_no_alloc::assert_no_alloc(|| {
                let mut block = Block { processor: self, buffers: &mut buffers, sink, done: 0 };
                events(&mut block);
                block.play_to(usize::MAX);
            });
        });
        buffers.outputs.clear_from(if played.is_some() { 2 } else { 0 });
        if played.is_none() {
            catch(|| self.reset());
        }
    }

    /// Takes up what the host and the editor have changed.
    fn catch_up(&mut self) {
        let playing = self.playhead.is_playing();
        self.performer.begin(Transport { playing, ..Transport::default() });
    }
}

/// A block that is being played.
pub struct Block<'a, 'b, S> {
    processor: &'a mut Processor,
    buffers: &'a mut Buffers<'b>,
    sink: &'a mut S,
    done: usize,
}

impl<S: Sink> Block<'_, '_, S> {
    /// Takes the song's position at the present frame, and says whether that has caused a reset.
    pub fn set_transport(&mut self, transport: Transport) -> bool {
        // An empty block only delivers parameters, and need not say where the song is.
        if self.buffers.frames == 0 {
            return false;
        }
        let (processor, is_offline) = (&mut *self.processor, self.buffers.is_offline);
        let was_offline = std::mem::replace(&mut processor.was_offline, is_offline);
        // A bounce must not depend on what was played before it, or while it waited to start.
        let starts_bounce =
            is_offline && (!was_offline || transport.playing && !processor.playhead.is_playing());
        // Nor on the latency of the project, by which Ardour starts early.
        let second_before = -processor.sample_rate as i64..0;
        let is_early = transport.frame.is_some_and(|frame| second_before.contains(&frame));
        let was_pre_rolling = processor.is_pre_rolling;
        processor.is_pre_rolling = is_offline && is_early && (starts_bounce || was_pre_rolling);
        let resets = starts_bounce || was_pre_rolling && transport.frame == Some(0);
        if resets {
            processor.reset();
        }
        processor.performer.begin(processor.playhead.follow(transport));
        resets
    }

    pub fn is_playing(&self) -> bool {
        self.processor.playhead.is_playing()
    }

    pub fn play(&mut self, event: Event) {
        self.perform(Some(event), |performer| performer.play(event));
    }

    /// Plays one MIDI 1.0 message, which may be SysEx.
    pub fn play_midi(&mut self, bytes: &[u8]) {
        self.perform(Event::from_midi(bytes), |performer| performer.play_midi(bytes));
    }

    fn perform(&mut self, event: Option<Event>, play: impl FnOnce(&mut Performer)) {
        // Hosts send these to silence a track as they start. A reset would lose any other.
        self.processor.is_pre_rolling &=
            matches!(event, Some(Event::NoteOff(_) | Event::Controller { value: 0.0, .. }));
        self.processor.catch_up();
        let Processor { instance, performer, .. } = &mut *self.processor;
        let (sound, revision) = (&instance.shared.sound, instance.shared.sound.revision());
        play(performer);
        if sound.revision() != revision {
            for parameter in instance.parameters.all() {
                if let Some(position) = parameter.take_change(sound) {
                    self.sink.parameter(self.done, parameter, position);
                }
            }
        }
    }

    /// Plays up to `frame`, or to the block's end. An event that comes late takes effect at once.
    pub fn play_to(&mut self, frame: usize) {
        let end = frame.min(self.buffers.frames);
        while self.done < end {
            let frames = CHUNK.min(end - self.done);
            self.render(frames);
            self.done += frames;
        }
    }

    fn render(&mut self, frames: usize) {
        self.processor.catch_up();
        let Processor { instance, performer, layout, scratch, bypass, .. } = &mut *self.processor;
        let [[dry_left, dry_right], [side_left, side_right], [left, right]] =
            scratch.each_mut().map(|pair| pair.each_mut().map(|side| &mut side[..frames]));
        let start = self.done;
        // A host may pass more inputs than it has agreed to, and leave those unconnected.
        let read = |bus: &Channels, agreed: usize, left: &mut [f32], right: &mut [f32]| {
            if agreed < 1 || !bus.read(0, start, left) {
                left.fill(0.0);
            }
            if agreed < 2 || !bus.read(1, start, right) {
                right.copy_from_slice(left);
            }
        };
        read(&self.buffers.inputs, layout.inputs, dry_left, dry_right);
        let controllers = if instance.variant.has_input() {
            left.copy_from_slice(dry_left);
            right.copy_from_slice(dry_right);
            read(&self.buffers.sidechain, layout.sidechain, side_left, side_right);
            performer.process(left, right, [side_left, side_right])
        } else {
            performer.render(left, right)
        };
        let is_bypassed = instance.parameters.is_bypassed();
        for &ControllerOut { offset, number, value, .. } in controllers.iter() {
            if !is_bypassed {
                self.sink.controller(start + offset, number, value);
            }
        }
        let sides = [(&mut *dry_left, &*left), (&mut *dry_right, &*right)];
        bypass.blend(is_bypassed, sides.into_iter());
        self.buffers.outputs.write(0, start, dry_left);
        self.buffers.outputs.write(
            1,
            start,
            if layout.outputs == 1 { dry_left } else { dry_right },
        );
        self.processor.playhead.advance(frames, self.processor.sample_rate);
    }
}
