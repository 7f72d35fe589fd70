//! What every voice reads while it plays.

use crate::controllers::Controllers;
use crate::kit::Kit;
use crate::knobs::Knobs;
use crate::modulation::wiring::Wiring;
use crate::source::input::Input;
use crate::timeline::Timeline;

pub struct Scene {
    pub kit: Kit,
    pub knobs: Knobs,
    pub wiring: Wiring,
    pub timeline: Timeline,
    pub controllers: Controllers,
    pub input: Input,
    /// The frame of the last thing played.
    pub last_event: i64,
}
