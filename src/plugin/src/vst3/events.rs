//! What comes and goes with a VST3 block. Notes arrive in one list and each parameter's changes in a
//! queue of its own, so they are merged here by their frames.

use sough_synth::{Event as Played, Expression, NoteRef};
use vst3::ComRef;
use vst3::Steinberg::Vst::Event_::EventTypes_::*;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::kResultOk;

use super::expressions::expression;
use super::{Plugin, midi};
use crate::parameters::Parameter;
use crate::processor::{Block, Sink};

/// The frames between two values on a ramp. The engine reads its knobs no more often, and glides between them.
const RAMP_STEP: i32 = 64;

/// How far each of a block's queues has been read.
pub struct Automation(Vec<Cursor>);

struct Cursor {
    id: ParamID,
    queue: i32,
    /// The next point, with its frame and value.
    point: i32,
    frame: i32,
    value: f64,
    /// The frame and the value that were last played, if a straight line leads from there to that point.
    ramp: Option<(i32, f64)>,
}

impl Cursor {
    /// The next frame on which it changes its parameter.
    fn due(&self) -> i32 {
        let ramp = self.ramp.filter(|&(_, value)| value != self.value);
        ramp.map_or(self.frame, |(frame, _)| self.frame.min(frame.saturating_add(RAMP_STEP)))
    }

    /// Moves on to that frame, and returns the value there.
    fn advance(&mut self) -> f64 {
        let due = self.due();
        let on_ramp = |(frame, from): (i32, f64)| {
            from + (self.value - from) * f64::from(due - frame)
                / (f64::from(self.frame) - f64::from(frame))
        };
        let value = self.ramp.filter(|_| due < self.frame).map_or(self.value, on_ramp);
        self.ramp = self.ramp.map(|_| (due, value));
        value
    }
}

impl Automation {
    pub fn new(parameters: usize) -> Self {
        Self(Vec::with_capacity(parameters))
    }
}

unsafe fn cursor(changes: ComRef<IParameterChanges>, queue: i32, point: i32) -> Option<Cursor> {
    unsafe {
        let points = ComRef::from_raw(changes.getParameterData(queue))?;
        let (mut frame, mut value) = (0, 0.0);
        let exists = point < points.getPointCount()
            && points.getPoint(point, &mut frame, &mut value) == kResultOk;
        exists.then(|| Cursor {
            id: points.getParameterId(),
            queue,
            point,
            frame,
            value,
            ramp: None,
        })
    }
}

/// Plays the block up to its last event. On one frame, parameters come before notes.
pub unsafe fn deliver(
    plugin: &Plugin,
    data: &ProcessData,
    Automation(cursors): &mut Automation,
    block: &mut Block<Outputs>,
) {
    let changes = unsafe { ComRef::from_raw(data.inputParameterChanges) };
    cursors.clear();
    if let Some(changes) = changes {
        let queues = 0..unsafe { changes.getParameterCount() };
        let firsts = queues.filter_map(|queue| unsafe { cursor(changes, queue, 0) });
        // A continuous parameter's first ramp starts on the frame before the block.
        let with_ramp = |cursor: Cursor| {
            let parameter =
                plugin.instance.parameters.find(cursor.id).filter(|it| it.steps.is_none());
            Cursor {
                ramp: parameter.map(|it| (-1, it.position(&plugin.instance.shared.sound).into())),
                frame: cursor.frame.min(data.numSamples),
                ..cursor
            }
        };
        cursors.extend(firsts.take(cursors.capacity()).map(with_ramp));
        cursors.sort_unstable_by_key(|cursor| (midi::precedence(cursor.id), cursor.queue));
    }
    let list = unsafe { ComRef::from_raw(data.inputEvents) };
    let mut events = list.into_iter().flat_map(|list| unsafe { read_events(list) }).peekable();

    while let Some(frame) =
        cursors.iter().map(Cursor::due).chain(events.peek().map(|it| it.sampleOffset)).min()
    {
        block.play_to(frame.max(0) as usize);
        cursors.retain_mut(|now| {
            if now.due() > frame {
                return true;
            }
            let value = now.advance();
            match plugin.instance.parameters.find(now.id) {
                Some(parameter) => plugin.set_normalized(parameter, value),
                None => {
                    let is_playing = block.is_playing();
                    plugin.controllers.receive(now.id, value, is_playing, |it| block.play_midi(it));
                }
            }
            if frame < now.frame {
                return true;
            }
            let next = changes.and_then(|it| unsafe { cursor(it, now.queue, now.point + 1) });
            next.map(|next| {
                *now = Cursor { ramp: now.ramp, frame: next.frame.min(data.numSamples), ..next }
            })
            .is_some()
        });
        if cursors.iter().all(|cursor| cursor.due() > frame) {
            while let Some(event) = events.next_if(|event| event.sampleOffset <= frame) {
                unsafe { play(&event, block) };
            }
        }
    }
}

unsafe fn read_events(list: ComRef<IEventList>) -> impl Iterator<Item = Event> {
    (0..unsafe { list.getEventCount() }).filter_map(move |index| unsafe {
        let mut event = std::mem::zeroed();
        (list.getEvent(index, &mut event) == kResultOk).then_some(event)
    })
}

unsafe fn play(event: &Event, block: &mut Block<Outputs>) {
    let note = |channel: i16, key: i16, id: i32| NoteRef {
        channel: Some(channel.clamp(0, 15) as u8),
        key: Some(key.clamp(0, 127) as u8),
        id: (id != -1).then_some(id),
    };
    match event.r#type.into() {
        kNoteOnEvent => {
            let on = unsafe { event.__field0.noteOn };
            let note = note(on.channel, on.pitch, on.noteId);
            block.play(Played::NoteOn(note, on.velocity));
            if on.tuning != 0.0 {
                block.play(Played::Expression(note, Expression::Tuning(on.tuning / 100.0)));
            }
        }
        kNoteOffEvent => {
            let off = unsafe { event.__field0.noteOff };
            block.play(Played::NoteOff(note(off.channel, off.pitch, off.noteId)));
        }
        kPolyPressureEvent => {
            let it = unsafe { event.__field0.polyPressure };
            let note = note(it.channel, it.pitch, it.noteId);
            block.play(Played::Expression(note, Expression::Pressure(it.pressure)));
        }
        kNoteExpressionValueEvent => {
            let it = unsafe { event.__field0.noteExpressionValue };
            if let Some(expression) = expression(it.typeId, it.value) {
                let note = NoteRef { id: Some(it.noteId), ..NoteRef::default() };
                block.play(Played::Expression(note, expression));
            }
        }
        kDataEvent => {
            let data = unsafe { event.__field0.data };
            if data.r#type == DataEvent_::DataTypes_::kMidiSysEx as u32 && !data.bytes.is_null() {
                block.play_midi(unsafe { std::slice::from_raw_parts(data.bytes, data.size as _) });
            }
        }
        _ => {}
    }
}

pub struct Outputs<'a> {
    events: Option<ComRef<'a, IEventList>>,
    changes: Option<ComRef<'a, IParameterChanges>>,
}

impl<'a> Outputs<'a> {
    pub unsafe fn of(data: &'a ProcessData) -> Self {
        let events = unsafe { ComRef::from_raw(data.outputEvents) };
        Self { events, changes: unsafe { ComRef::from_raw(data.outputParameterChanges) } }
    }
}

impl Sink for Outputs<'_> {
    fn controller(&mut self, frame: usize, number: u8, value: u8) {
        let midiCCOut = LegacyMIDICCOutEvent {
            controlNumber: number,
            channel: 0,
            value: value as _,
            value2: 0,
        };
        let mut event = Event {
            busIndex: 0,
            sampleOffset: frame as i32,
            ppqPosition: 0.0,
            flags: 0,
            r#type: kLegacyMIDICCOutEvent as u16,
            __field0: Event__type0 { midiCCOut },
        };
        self.events.map(|events| unsafe { events.addEvent(&mut event) });
    }

    fn parameter(&mut self, frame: usize, parameter: &Parameter, position: f32) {
        let (Some(changes), mut index) = (self.changes, 0) else { return };
        let value = parameter.normalized(position);
        let queue =
            unsafe { ComRef::from_raw(changes.addParameterData(&parameter.host_id, &mut index)) };
        queue.map(|queue| unsafe { queue.addPoint(frame as i32, value, &mut index) });
    }
}
