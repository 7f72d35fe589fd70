//! Reads a Standard MIDI File into one list of events in seconds.

mod channels;
mod notes;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use midly::live::LiveEvent;
use midly::{EventIter, Format, Header, MetaMessage, Timing, TrackEventKind};
use sough_support::sort_by_number;
use sough_synth::{Cue, DEFAULT_BPM, Event};

use crate::Error;
use sough_audio::{ReadError, require_valid};

type Result<T> = std::result::Result<T, ReadError>;

const MAX_BYTES: u64 = 16 << 20;
/// The most events in a MIDI file that is read or written.
pub const MAX_EVENTS: usize = 1_000_000;
const MAX_HOURS: f64 = 24.0;

/// Cues, each with its time.
type Cues = Vec<(f64, Cue)>;

/// What to play, and when.
#[derive(Default)]
pub struct Song {
    /// In order of their time in seconds.
    pub cues: Cues,
    /// Where the last track ends.
    pub seconds: f64,
    /// The channels that are played, counted from 1, unless those are all.
    pub channels: Vec<u8>,
}

impl Song {
    /// Reads a file. A `bpm` replaces every tempo in it.
    pub fn read(path: &Path, bpm: Option<f64>) -> crate::Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
            require_valid!(
                bytes.len() as u64 <= MAX_BYTES,
                "a MIDI file may have {} MiB",
                MAX_BYTES >> 20
            );
            Self::parse(&bytes, bpm)
        };
        read().map_err(|cause| Error::Read { name: path.display().to_string(), cause })
    }

    /// How many notes start.
    pub fn notes(&self) -> usize {
        self.cues.iter().filter(|(_, cue)| matches!(cue, Cue::Play(Event::NoteOn(..)))).count()
    }

    fn parse(bytes: &[u8], fixed_bpm: Option<f64>) -> Result<Self> {
        let (header, mut cues, last_tick) = read_tracks(bytes)?;
        cues.retain(|(_, cue)| fixed_bpm.is_none() || !matches!(cue, Cue::Tempo(_)));
        // The sort is stable, so that events on one tick keep the order in which they were written.
        sort_by_number(&mut cues, |cue| cue.0);

        let tick_seconds = |bpm: f64| match header.timing {
            Timing::Metrical(ticks) => 60.0 / (bpm * f64::from(ticks.as_int())),
            Timing::Timecode(midly::Fps::Fps29, ticks) => 1.001 / (30.0 * f64::from(ticks)),
            Timing::Timecode(fps, ticks) => 1.0 / (f64::from(fps.as_int()) * f64::from(ticks)),
        };
        // Times count from the last change of tempo, so that rounding does not pile up.
        let (mut from_tick, mut from_seconds) = (0.0, 0.0);
        let mut pace = tick_seconds(fixed_bpm.unwrap_or(DEFAULT_BPM));
        require_valid!(pace.is_finite(), "its header divides time into 0 ticks");
        for (time, cue) in &mut cues {
            let tick = *time;
            *time = from_seconds + (tick - from_tick) * pace;
            if let Cue::Tempo(bpm) = *cue {
                (from_tick, from_seconds, pace) = (tick, *time, tick_seconds(bpm));
            }
        }
        let seconds = from_seconds + (last_tick - from_tick) * pace;
        let hours = seconds / 3600.0;
        require_valid!(
            hours <= MAX_HOURS,
            "it lasts {hours:.1} hours, and a song may last {MAX_HOURS}"
        );
        Ok(Self { cues: notes::paired(cues, seconds), seconds, channels: Vec::new() })
    }
}

/// The header, the cues of all tracks timed in ticks, and the last tick.
fn read_tracks(bytes: &[u8]) -> Result<(Header, Cues, f64)> {
    let (header, tracks) = midly::parse(bytes)
        .map_err(|error| ReadError::Invalid(format!("it is not a Standard MIDI File ({error})")))?;
    let promised = tracks.size_hint().0;
    let (mut cues, mut last_tick, mut found) = (Vec::new(), 0f64, 0);
    for track in tracks {
        let events = match track {
            Ok(events) => events,
            // Padding after the last track is common and harmless.
            Err(_) if found >= promised => break,
            Err(_) => {
                let problem =
                    format!("it is cut short or damaged in track {} of {promised}", found + 1);
                return Err(ReadError::Invalid(problem));
            }
        };
        found += 1;
        let first_tick = if header.format == Format::Sequential { last_tick } else { 0.0 };
        let end = read_track(events, first_tick, &mut cues)
            .map_err(|cause| ReadError::Invalid(format!("track {found}: {cause}")))?;
        last_tick = last_tick.max(end);
    }
    require_valid!(found >= promised, "it is cut short: it has {found} of its {promised} tracks");
    Ok((header, cues, last_tick))
}

/// Appends a track's cues and returns the tick at which it ends.
fn read_track(mut events: EventIter, mut tick: f64, cues: &mut Cues) -> Result<f64> {
    // A system exclusive message may come in several packets.
    let mut sysex = Vec::new();
    loop {
        let status = events.running_status();
        let Some(event) = events.next() else { return Ok(tick) };
        let event = event.map_err(|error| {
            ReadError::Invalid(format!("it is damaged after tick {tick} ({error})"))
        })?;
        tick += f64::from(event.delta.as_int());
        // The standard ends running status at a meta event, but many files carry it on.
        let running = events.running_status_mut();
        *running = running.or(status);
        let cue = match event.kind {
            TrackEventKind::Midi { channel, message } => {
                let mut bytes = Vec::with_capacity(3);
                LiveEvent::Midi { channel, message }.write_std(&mut bytes)?;
                Event::from_midi(&bytes).map(Cue::Play)
            }
            TrackEventKind::SysEx(packet) => {
                sysex = [&[0xf0], packet].concat();
                take_if_whole(&mut sysex)
            }
            TrackEventKind::Escape(packet) if !sysex.is_empty() || packet.starts_with(&[0xf0]) => {
                sysex.extend(packet);
                take_if_whole(&mut sysex)
            }
            TrackEventKind::Meta(MetaMessage::Tempo(microseconds)) => {
                require_valid!(microseconds > 0, "its tempo at tick {tick} gives a beat no time");
                Some(Cue::Tempo(60e6 / f64::from(microseconds.as_int())))
            }
            TrackEventKind::Meta(MetaMessage::EndOfTrack) if is_padding(events.unread()) => {
                return Ok(tick);
            }
            _ => None,
        };
        cues.extend(cue.map(|cue| (tick, cue)));
        require_valid!(cues.len() <= MAX_EVENTS, "a song may have {MAX_EVENTS} events");
    }
}

fn take_if_whole(sysex: &mut Vec<u8>) -> Option<Cue> {
    sysex.ends_with(&[0xf7]).then(|| Cue::SysEx(std::mem::take(sysex).into()))
}

fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_refused_or_has_its_cues_in_order_within_a_day() {
        let track =
            b"\0\xff\x51\x03\x07\xa1\x20\0\x90\x45\x7f\x81\x40\x45\0\x10\xe0\0\x50\0\xff\x2f\0";
        let track = [&b"MTrk\0\0\0"[..], &[track.len() as u8], track].concat();
        let intact = [&b"MThd\0\0\0\x06\0\x01\0\x02\0\x60"[..], &track, &track].concat();
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut file = intact.clone();
            for _ in 0..random.usize(1..4) {
                let any = random.u8(..);
                file[random.usize(..intact.len())] = random.choice([0, 0x80, 0xff, any]).unwrap();
            }
            let Ok(Song { cues, seconds, .. }) = Song::parse(&file, None) else { continue };
            assert!(cues.is_sorted_by(|a, b| a.0 <= b.0) && seconds <= 86_400.0, "{file:x?}");
            assert!(cues.iter().all(|(time, _)| (0.0..=seconds).contains(time)), "{file:x?}");
            accepted += 1;
        }
        assert!((1000..19_000).contains(&accepted), "both outcomes are tried: {accepted}");
    }
}
