//! The tuning that system exclusive messages have set, on top of the patch's own.

pub const CHANNELS: usize = 16;
/// The most tuning programs that are kept. Past that, the oldest is forgotten.
const MAX_PROGRAMS: usize = 16;

/// The pitch of each key that a program retunes, in semitones above middle C.
pub type Keys = [Option<f32>; 128];

#[derive(Clone)]
pub struct Retuning {
    /// Master fine tuning, in semitones.
    pub fine: f32,
    /// Master coarse tuning, in semitones.
    pub coarse: f32,
    /// For each channel, the semitones by which each of the notes C to B is moved.
    pub octaves: [[f32; 12]; CHANNELS],
    /// Each under its bank and number.
    programs: [(Option<[u8; 2]>, Keys); MAX_PROGRAMS],
    next_slot: usize,
}

impl Default for Retuning {
    fn default() -> Self {
        Self {
            fine: 0.0,
            coarse: 0.0,
            octaves: Default::default(),
            programs: [(None, [None; 128]); MAX_PROGRAMS],
            next_slot: 0,
        }
    }
}

impl Retuning {
    fn slot(&self, program: [u8; 2]) -> Option<usize> {
        self.programs.iter().position(|(name, _)| *name == Some(program))
    }

    /// The pitch that `program` gives `key`, if it gives one.
    pub fn semitones(&self, program: [u8; 2], key: u8) -> Option<f32> {
        *self.programs[self.slot(program)?].1.get(usize::from(key))?
    }

    pub fn program_mut(&mut self, program: [u8; 2]) -> &mut Keys {
        let slot = self.slot(program).unwrap_or_else(|| {
            let slot = self.next_slot;
            self.next_slot = (slot + 1) % MAX_PROGRAMS;
            self.programs[slot] = (Some(program), [None; 128]);
            slot
        });
        &mut self.programs[slot].1
    }
}
