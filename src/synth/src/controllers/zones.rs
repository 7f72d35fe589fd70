//! The two zones of MPE. Each is a master channel at one end, and the member channels next to it.

use std::ops::RangeInclusive;

const LOWER_MASTER: u8 = 0;
const UPPER_MASTER: u8 = 15;

/// How many member channels each zone has. A zone with none is off.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Zones {
    lower: u8,
    upper: u8,
}

pub struct Zone {
    pub master: u8,
    /// The master and its members.
    pub channels: RangeInclusive<u8>,
}

impl Zones {
    /// One zone over all channels.
    pub const WHOLE: Self = Self { lower: 15, upper: 0 };

    /// Follows a configuration message, and says whether `master` can have a zone. The other zone
    /// gives up the channels that this one takes.
    pub fn configure(&mut self, master: u8, members: u8) -> bool {
        let (this, other) = match master {
            LOWER_MASTER => (&mut self.lower, &mut self.upper),
            UPPER_MASTER => (&mut self.upper, &mut self.lower),
            _ => return false,
        };
        *this = members.min(15);
        if members > 0 {
            *other = 14u8.saturating_sub(members).min(*other);
        }
        true
    }

    /// The zone that `channel` belongs to, unless it is plain MIDI.
    pub fn of(self, channel: u8) -> Option<Zone> {
        let zones = [
            Zone { master: LOWER_MASTER, channels: LOWER_MASTER..=self.lower },
            Zone { master: UPPER_MASTER, channels: UPPER_MASTER - self.upper..=UPPER_MASTER },
        ];
        zones.into_iter().find(|zone| zone.channels.len() > 1 && zone.channels.contains(&channel))
    }
}
