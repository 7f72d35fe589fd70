//! Chooses the channels of a song that are played.

use std::collections::BTreeSet;

use sough_synth::Event;

use super::{Cue, Song};
use crate::{OnStatus, Result, Status};
use sough_audio::require;

/// In General MIDI, each key on this channel is a drum and no pitch.
const DRUMS: u8 = 10;

impl Song {
    /// Keeps the `asked` channels, counted from 1. With none, it keeps all but the drums, unless
    /// those are the only notes or the channels are those of MPE.
    pub fn choose_channels(
        &mut self,
        asked: &[u8],
        is_mpe: bool,
        on_status: OnStatus,
    ) -> Result<()> {
        let starts_note = |cue: &&Cue| matches!(cue, Cue::Play(Event::NoteOn(..)));
        let cues = self.cues.iter().map(|(_, cue)| cue);
        let used: BTreeSet<u8> = cues.filter(starts_note).filter_map(channel).collect();
        let all = Vec::from_iter(used.iter().map(u8::to_string)).join(",");
        let is_mpe = is_mpe || self.sets_up_mpe();
        let drops_drums = asked.is_empty() && !is_mpe && used.contains(&DRUMS) && used.len() > 1;
        if drops_drums {
            on_status(Status::Note(format!(
                "channel {DRUMS} holds General MIDI's drums, and is left out; `<midi-channels> {all}` plays it too"
            )));
        }
        require!(
            asked.is_empty() || asked.iter().any(|channel| used.contains(channel)),
            "<midi-channels>: the song has no notes there, only on these channels: {all}"
        );
        let is_kept = |channel: u8| match drops_drums {
            true => channel != DRUMS,
            false => asked.is_empty() || asked.contains(&channel),
        };
        if !used.iter().all(|&channel| is_kept(channel)) {
            self.channels = (1..=16).filter(|&channel| is_kept(channel)).collect();
        }
        // The master channel of MPE moves the notes of the others.
        self.cues
            .retain(|(_, cue)| channel(cue).is_none_or(is_kept) || is_mpe && !starts_note(&cue));
        Ok(())
    }

    /// Whether it gives a zone some channels, by registered parameter 6 on the first or the last.
    fn sets_up_mpe(&self) -> bool {
        let mut parameters = [[127; 2]; 16];
        self.cues.iter().any(|(_, cue)| {
            let Cue::Play(Event::Controller { channel, number, value }) = *cue else {
                return false;
            };
            let parameter = &mut parameters[usize::from(channel)];
            if let 100 | 101 = number {
                parameter[usize::from(101 - number)] = (value * 127.0).round() as u8;
            }
            number == 6 && value > 0.0 && *parameter == [0, 6] && matches!(channel, 0 | 15)
        })
    }
}

/// Counted from 1.
fn channel(cue: &Cue) -> Option<u8> {
    let index = match *cue {
        Cue::Play(Event::NoteOn(note, _) | Event::NoteOff(note) | Event::Expression(note, _)) => {
            note.channel?
        }
        Cue::Play(
            Event::Controller { channel, .. }
            | Event::PitchBend { channel, .. }
            | Event::Pressure { channel, .. },
        ) => channel,
        _ => return None,
    };
    Some(index + 1)
}
