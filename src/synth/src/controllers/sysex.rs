//! Reads the system exclusive messages that bear on pitch: master tuning, the MIDI Tuning Standard,
//! their like in Roland's GS and Yamaha's XG, and the resets of all three.
//!
//! Every device number is heard. Checksums are not checked, since senders disagree on them.

use super::registered::fine_semitones;
use super::retuning::{Keys, Retuning};

const NON_REAL_TIME: u8 = 0x7e;
const REAL_TIME: u8 = 0x7f;
const ROLAND: u8 = 0x41;
const YAMAHA: u8 = 0x43;
/// The length of a tuning program's name.
const NAME_BYTES: usize = 16;

/// What is left to do once a message has been read.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Nothing,
    RetuneSoundingNotes,
    Reset,
}

/// Applies one message, given from its `F0` on.
pub fn apply(message: &[u8], tuning: &mut Retuning) -> Effect {
    let [0xf0, body @ ..] = message else { return Effect::Nothing };
    let length = body.iter().take_while(|&&byte| byte < 0x80).count();
    match body[..length] {
        [NON_REAL_TIME, _, 0x09, 1..=3, ..]
        | [ROLAND, _, 0x42, 0x12, 0x40 | 0, 0, 0x7f, ..]
        | [YAMAHA, 0x10..=0x1f, 0x4c, 0, 0, 0x7e | 0x7f, ..] => return Effect::Reset,
        [REAL_TIME, _, 0x04, 0x03, lsb, msb, ..] => tuning.fine = fine([msb, lsb]),
        [REAL_TIME, _, 0x04, 0x04, _, msb, ..] => tuning.coarse = centered(msb),
        [kind @ (NON_REAL_TIME | REAL_TIME), _, 0x08, ref rest @ ..] => {
            let is_whole = tuning_standard(rest, tuning).is_some();
            if is_whole && kind == REAL_TIME {
                return Effect::RetuneSoundingNotes;
            }
        }
        [ROLAND, _, 0x42, 0x12, 0x40, block, address, ref data @ .., _checksum] => {
            match (block, address, data) {
                (0, 0, &[a, b, c, d, ..]) => tuning.fine = nibbles([a, b, c, d]),
                (0, 5, &[shift, ..]) => tuning.coarse = centered(shift),
                (0x10..=0x1f, 0x40..=0x4b, _) => {
                    // GS numbers its parts 10, 1 to 9, and 11 to 16.
                    let channel = match block & 15 {
                        0 => 9,
                        part @ 1..=9 => part - 1,
                        part => part,
                    };
                    set_cents(tuning, channel, address - 0x40, data);
                }
                _ => {}
            }
        }
        [YAMAHA, 0x10..=0x1f, 0x4c, group, part, address, ref data @ ..] => {
            match (group, part, address, data) {
                (0, 0, 0, &[a, b, c, d, ..]) => tuning.fine = nibbles([a, b, c, d]),
                (0, 0, 6, &[shift, ..]) => tuning.coarse = centered(shift),
                (8, 0..=15, 0x41..=0x4c, _) => set_cents(tuning, part, address - 0x41, data),
                _ => {}
            }
        }
        _ => {}
    }
    Effect::Nothing
}

/// Applies a message of the MIDI Tuning Standard from its second sub-ID on, if it is a whole one.
fn tuning_standard(message: &[u8], tuning: &mut Retuning) -> Option<()> {
    match *message {
        [0x01, program, ref dump @ ..] => set_all_keys(tuning, [0, program], dump)?,
        [0x04, bank, program, ref dump @ ..] => set_all_keys(tuning, [bank, program], dump)?,
        [0x02, program, count, ref changes @ ..] => {
            set_keys(tuning.program_mut([0, program]), count, changes)
        }
        [0x07, bank, program, count, ref changes @ ..] => {
            set_keys(tuning.program_mut([bank, program]), count, changes)
        }
        [sub_id @ (0x05 | 0x06), bank, program, ref dump @ ..] => {
            let octave = octave(dump.get(NAME_BYTES..)?, sub_id == 0x06)?;
            *tuning.program_mut([bank, program]) =
                std::array::from_fn(|key| Some(key as f32 - 60.0 + octave[key % 12]));
        }
        [sub_id @ (0x08 | 0x09), high, middle, low, ref offsets @ ..] => {
            let octave = octave(offsets, sub_id == 0x09)?;
            let channels = u32::from(high) << 14 | u32::from(middle) << 7 | u32::from(low);
            for (channel, tuned) in tuning.octaves.iter_mut().enumerate() {
                if channels >> channel & 1 == 1 {
                    *tuned = octave;
                }
            }
        }
        _ => return None,
    }
    Some(())
}

fn set_all_keys(tuning: &mut Retuning, program: [u8; 2], dump: &[u8]) -> Option<()> {
    let pitches = dump.get(NAME_BYTES..)?.as_chunks().0.get(..128)?;
    for (key, &bytes) in tuning.program_mut(program).iter_mut().zip(pitches) {
        *key = pitch(bytes).or(*key);
    }
    Some(())
}

fn set_keys(keys: &mut Keys, count: u8, changes: &[u8]) {
    for &[key, semitone, msb, lsb] in changes.as_chunks().0.iter().take(count.into()) {
        let key = &mut keys[usize::from(key)];
        *key = pitch([semitone, msb, lsb]).or(*key);
    }
}

/// Moves the notes of a channel's octave by whole cents, from note `first` on.
fn set_cents(tuning: &mut Retuning, channel: u8, first: u8, data: &[u8]) {
    let notes = &mut tuning.octaves[usize::from(channel)][first.into()..];
    notes.iter_mut().zip(data).for_each(|(note, &byte)| *note = centered(byte) / 100.0);
}

/// A key and a 14-bit fraction of a semitone above it. The highest value means "no change".
fn pitch(bytes @ [semitone, msb, lsb]: [u8; 3]) -> Option<f32> {
    let fraction = f32::from(word([msb, lsb])) / 16_384.0;
    (bytes != [0x7f; 3]).then_some(f32::from(semitone) - 60.0 + fraction)
}

/// Twelve offsets in semitones.
fn octave(bytes: &[u8], has_two_bytes_each: bool) -> Option<[f32; 12]> {
    Some(match has_two_bytes_each {
        true => bytes.as_chunks().0.first_chunk()?.map(fine),
        false => bytes.first_chunk()?.map(|byte| centered(byte) / 100.0),
    })
}

fn word([msb, lsb]: [u8; 2]) -> u16 {
    u16::from(msb) << 7 | u16::from(lsb)
}

fn fine(bytes: [u8; 2]) -> f32 {
    fine_semitones(word(bytes))
}

fn centered(byte: u8) -> f32 {
    f32::from(byte) - 64.0
}

/// The master tuning of GS and XG in semitones, from tenths of a cent around 1024.
fn nibbles(bytes: [u8; 4]) -> f32 {
    let value = bytes.into_iter().fold(0, |value, byte| value << 4 | u16::from(byte & 15));
    (f32::from(value.min(2047)) - 1024.0) / 1000.0
}
