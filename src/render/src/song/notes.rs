//! Pairs each note-on of a song with the note-off that ends it.

use std::collections::{BTreeMap, VecDeque};

use sough_synth::{Event, NoteRef};

use super::{Cue, Cues};

const SUSTAIN_PEDAL: u8 = 64;

/// A channel and a key on it.
type Key = (Option<u8>, Option<u8>);

/// Gives every note an ID and a note-off of its own, by `end_seconds` at the latest.
///
/// A note-off ends the oldest note on its key. Some files strike a key twice and lift it once, so it
/// also ends those that no later note-off is left to end. "All notes off" becomes a note-off for
/// each, which lets one-shots play out.
pub fn paired(cues: Cues, end_seconds: f64) -> Cues {
    let spare = spare_note_offs(&cues);
    let mut song = Pairing::default();
    for (id, ((seconds, cue), spare)) in (0..).zip(cues.into_iter().zip(spare)) {
        match (stroke(&cue), cue) {
            (Some((key, true)), Cue::Play(Event::NoteOn(note, velocity))) => {
                let note = NoteRef { id: Some(id), ..note };
                song.sounding.entry(key).or_default().push_back(note);
                song.cues.push((seconds, Cue::Play(Event::NoteOn(note, velocity))));
            }
            (Some((key, _)), _) => {
                let notes = song.sounding.entry(key).or_default();
                let kept = notes.len().saturating_sub(1).min(spare);
                song.cues.extend(notes.drain(..notes.len() - kept).map(|note| off(seconds, note)));
            }
            (_, Cue::Play(Event::Controller { channel, number: 123.., .. })) => {
                song.lift_all(channel, seconds)
            }
            (_, cue) => {
                if let Cue::Play(Event::Controller { channel, number: SUSTAIN_PEDAL, value }) = cue
                {
                    song.pedals[usize::from(channel)] = value > 0.0;
                }
                song.cues.push((seconds, cue));
            }
        }
    }
    (0..16).for_each(|channel| song.lift_all(channel, end_seconds));
    song.cues
}

#[derive(Default)]
struct Pairing {
    cues: Cues,
    /// Oldest first.
    sounding: BTreeMap<Key, VecDeque<NoteRef>>,
    pedals: [bool; 16],
}

impl Pairing {
    /// Lifts a channel's pedal and keys.
    fn lift_all(&mut self, channel: u8, seconds: f64) {
        if std::mem::take(&mut self.pedals[usize::from(channel)]) {
            let lift = Event::Controller { channel, number: SUSTAIN_PEDAL, value: 0.0 };
            self.cues.push((seconds, Cue::Play(lift)));
        }
        let keys = self.sounding.range_mut((Some(channel), None)..(Some(channel + 1), None));
        let mut notes: Vec<_> = keys.flat_map(|(_, notes)| notes.drain(..)).collect();
        // The newest goes last, or a legato voice would slide to the others on its way out.
        notes.sort_by_key(|note| note.id);
        self.cues.extend(notes.into_iter().map(|note| off(seconds, note)));
    }
}

fn off(seconds: f64, note: NoteRef) -> (f64, Cue) {
    (seconds, Cue::Play(Event::NoteOff(note)))
}

/// The key that a cue strikes or lifts, and whether it goes down.
fn stroke(cue: &Cue) -> Option<(Key, bool)> {
    match *cue {
        Cue::Play(Event::NoteOn(note, velocity)) => {
            Some(((note.channel, note.key), velocity > 0.0))
        }
        Cue::Play(Event::NoteOff(note)) => Some(((note.channel, note.key), false)),
        _ => None,
    }
}

/// For each cue, how many later note-offs on its key belong to no later note.
fn spare_note_offs(cues: &Cues) -> Vec<usize> {
    let (mut spare, mut by_key) = (vec![0; cues.len()], BTreeMap::<Key, usize>::new());
    for (spare, (_, cue)) in spare.iter_mut().zip(cues).rev() {
        if let Some((key, is_down)) = stroke(cue) {
            let count = by_key.entry(key).or_default();
            *spare = *count;
            *count = if is_down { count.saturating_sub(1) } else { *count + 1 };
        }
    }
    spare
}
