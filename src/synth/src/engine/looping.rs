//! Makes a drone repeat with no seam.
//!
//! Each lap is a new voice that plays the same song positions, so the output is periodic by
//! construction, and the reverb follows. What remains is to hide the handover. Modulators and
//! drift wrap, so both voices move alike. Tones are drawn into phase and cross at equal gain,
//! and noise crosses at equal power.

use super::{Engine, Rounded, Stage};
use crate::dsp::TICK;
use crate::params::table::Mode;
use crate::{Error, Transport};

const SHORTEST_LOOP_S: f32 = 0.1;
/// The longest crossfade, and the longest time before it in which tones are drawn into phase.
const FADE_S: f32 = 0.5;
const APPROACH_S: f32 = 8.0;

impl Engine {
    /// Makes the output of a drone that has played nothing repeat every `frames`, with no seam.
    ///
    /// It rounds rates and pitches in the engine's patch, and returns them. They stay rounded even
    /// after a [`reset`](Self::reset), until they are [`set`](Self::set) again.
    pub fn close_loop(&mut self, frames: u64) -> Result<Vec<Rounded>, Error> {
        let refuse = |why: &str| Err(Error::Other(why.to_owned()));
        let (lap, kit) = (frames.min(1 << 50) as i64, &self.scene.kit);
        if self.stage != Stage::Fresh {
            return refuse("a loop must be closed before anything is played");
        } else if self.scene.knobs.patch.mode() == Mode::Keys {
            return refuse("only a drone can loop; set `mode` to `drone`");
        } else if lap < kit.frames(SHORTEST_LOOP_S) {
            return refuse("a loop must last at least 0.1 s");
        }
        self.set_transport(Transport { playing: true, frame: Some(0), ..Transport::default() });
        let rounded = self.round_rates(lap as f64 / f64::from(self.scene.kit.sample_rate));

        // Play the end of the lap before the first, so that its tail rings into the beginning.
        let patch = &self.scene.knobs.patch;
        let memory = self.memory_frames();
        self.lap_frames = Some(lap);
        let lead = self.lap_lead(lap).1;
        let laps = memory / lap + 1;
        let steady = !patch.needs_history() && laps == 1;
        let first =
            if steady { -(memory + lead).min(lap + lead - 1) - 1 } else { -laps * lap - lead };
        (self.stage, self.frame) = (Stage::Running, first);
        self.start_lap(-laps * lap);

        self.discard(-first);
        Ok(rounded)
    }

    /// The frames of the crossfade, and those by which a lap's voice starts before its lap.
    fn lap_lead(&self, lap: i64) -> (i64, i64) {
        let fade = self.scene.kit.frames(FADE_S).min(lap / 4);
        (fade, fade + self.scene.kit.frames(APPROACH_S).min(lap / 2))
    }

    /// Starts the voice of the lap that begins at `origin`, and returns its slot.
    fn start_lap(&mut self, origin: i64) -> usize {
        self.scene.timeline.song_origin = self.scene.timeline.at(origin);
        self.prime_master();
        self.launch_drone(self.memory_frames().min(self.scene.kit.frames(APPROACH_S)))
    }

    /// Starts the next lap's voice if it is due, and gives the frames until that is next the case.
    pub(super) fn turn_lap(&mut self) -> usize {
        let Some(lap) = self.lap_frames else { return usize::MAX };
        let (fade, lead) = self.lap_lead(lap);
        let origin = self.scene.timeline.song_origin.frames + lap;
        if self.frame < origin - lead {
            return (origin - lead - self.frame) as usize;
        }
        let last = self.voices.iter().position(|voice| voice.is_alive()).unwrap_or(0);
        let next = self.start_lap(origin);
        let Ok([last, next]) = self.voices.get_disjoint_mut([last, next]) else { return 1 };
        (last.fade_out, next.fade_in) = (Some(origin - fade..origin), Some(origin - fade..origin));
        let [last_left, next_left] =
            [&last, &next].map(|voice| (TICK - voice.offset(self.frame)) % TICK);
        for (last, next) in last.layers.iter_mut().zip(&next.layers) {
            for (last, next) in last.generators_mut().iter_mut().zip(next.generators()) {
                if let (Some(last), Some(next)) = (last.orbit_mut(), next.orbit()) {
                    last.close_on(last_left, (next, next_left), (lead - fade) / TICK as i64 - 1);
                }
            }
        }
        lap as usize
    }
}
