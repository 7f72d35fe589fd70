//! A channel's registered parameters (RPNs), which controllers 100 and 101 select and data entry sets.

pub const BEND_RANGE: [u8; 2] = [0, 0];
const FINE_TUNING: [u8; 2] = [0, 1];
const COARSE_TUNING: [u8; 2] = [0, 2];
const TUNING_PROGRAM: [u8; 2] = [0, 3];
const TUNING_BANK: [u8; 2] = [0, 4];
pub const MPE_CONFIGURATION: [u8; 2] = [0, 6];
pub const NONE: [u8; 2] = [127, 127];

/// The 14-bit value that changes nothing.
const CENTER: u16 = 8192;
/// What MIDI assumes for the semitones of a bend range when only its cents are sent.
const USUAL_BEND_CENTS: u16 = 200;

/// A message that changes the selected parameter.
#[derive(Clone, Copy)]
pub enum Entry {
    /// The upper seven bits, which also clears the lower ones.
    Msb(u8),
    Lsb(u8),
    /// Data increment or decrement.
    Step(i16),
}

impl Entry {
    /// Applies it to a value whose upper part counts `base` of the lower.
    fn two_parts(self, value: u16, base: u16) -> u16 {
        match self {
            Self::Msb(byte) => u16::from(byte) * base,
            Self::Lsb(byte) => value - value % base + u16::from(byte).min(base - 1),
            Self::Step(step) => value.saturating_add_signed(step).min(128 * base - 1),
        }
    }

    /// Applies it to a value that has no lower part.
    fn one_part(self, value: u8) -> u8 {
        match self {
            Self::Msb(byte) => byte,
            Self::Lsb(_) => value,
            Self::Step(step) => (i16::from(value) + step).clamp(0, 127) as u8,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Registered {
    /// `None` until a message sets it.
    pub bend_cents: Option<u16>,
    fine: u16,
    coarse: u8,
    /// The bank that the next choice of a program refers to.
    next_bank: u8,
    /// The bank and number of the tuning program.
    pub program: [u8; 2],
}

impl Default for Registered {
    fn default() -> Self {
        Self { bend_cents: None, fine: CENTER, coarse: 64, next_bank: 0, program: [0, 0] }
    }
}

impl Registered {
    pub fn enter(&mut self, parameter: [u8; 2], entry: Entry) {
        match parameter {
            BEND_RANGE => {
                let cents = self.bend_cents.unwrap_or(USUAL_BEND_CENTS);
                self.bend_cents = Some(entry.two_parts(cents, 100));
            }
            FINE_TUNING => self.fine = entry.two_parts(self.fine, 128),
            COARSE_TUNING => self.coarse = entry.one_part(self.coarse),
            TUNING_PROGRAM => self.program = [self.next_bank, entry.one_part(self.program[1])],
            TUNING_BANK => self.next_bank = entry.one_part(self.next_bank),
            _ => {}
        }
    }

    /// The coarse and the fine tuning together.
    pub fn semitones(&self) -> f32 {
        f32::from(self.coarse) - 64.0 + fine_semitones(self.fine)
    }
}

/// Reads 14 bits that span a semitone to either side.
pub fn fine_semitones(value: u16) -> f32 {
    f32::from(value) / f32::from(CENTER) - 1.0
}
