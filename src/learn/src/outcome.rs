//! What learning gives, and how it is told to the user.

use sough_analysis::{Spectrum, decibels};
use sough_synth::Sound;

use crate::verdict::WorstBand;

/// A preset, and how it compares with the recording.
#[derive(Clone, Debug)]
pub struct Match {
    /// It plays the sound without end as a drone, or a one-shot on each key.
    pub sound: Sound,
    /// Why the result may disappoint, such as that the recording is no texture.
    pub notice: Option<String>,
    /// How much of the recording the preset rests on.
    pub used_seconds: f64,
    /// How much the learner was given.
    pub total_seconds: f64,
    /// The spectrum of the part that was used.
    pub recording: Spectrum,
    /// The spectrum of a trial render of the preset.
    pub played: Spectrum,
    /// Where those differ most, from 100 Hz to 16 kHz and where the recording has sound.
    pub worst_band: WorstBand,
    /// The tracks that were used, counted from 1, unless those were all.
    pub tracks: Vec<usize>,
    /// For a texture, the mean relative difference between a trial's statistics and the recording's.
    pub distance: Option<f64>,
    /// For one-shots, how many examples were found.
    pub examples: Option<usize>,
}

impl Match {
    /// Makes its texture the second one of a part's, so that `morph` leads from that part's sound to it.
    pub fn morph_from(&mut self, mut sound: Sound, part: usize) -> Result<(), sough_synth::Error> {
        let patch = &mut sound.parts_mut()[part].patch;
        patch.set_second_texture(patch.texture_layer().unwrap_or(0), &self.sound.first().patch)?;
        self.sound = sound;
        Ok(())
    }

    /// One line on how much was used and how close the result is.
    pub fn summary(&self) -> String {
        let (used, total, WorstBand { hz, db }) =
            (self.used_seconds, self.total_seconds, self.worst_band);
        let level = decibels(self.recording.power().iter().sum());
        let tracks = match self.tracks[..] {
            [only] => format!(" from track {only}"),
            [first, second] => format!(" from tracks {first} and {second}"),
            _ => String::new(),
        };
        let audio = if self.sound.holds_audio() {
            " The preset holds that audio, so share it only as you may share the recording."
        } else {
            ""
        };
        if let Some(count) = self.examples {
            let plural = if count == 1 { "" } else { "s" };
            return format!("Found {count} example{plural}{tracks}, of {used:.2} s in all.{audio}");
        }
        let band = if hz < 999.0 { format!("{hz:.0} Hz") } else { format!("{:.1} kHz", hz / 1e3) };
        let band = if hz > 0.0 { format!(" (the worst is at {band})") } else { String::new() };
        let motion = self
            .distance
            .map(|distance| format!(", and its modulation within {:.0}%", 100.0 * distance));
        format!(
            "Used {used:.1} s of {total:.1} s{tracks}, at {level:.1} dBFS. The preset's third octaves lie within {db:.1} dB{band}{}.{audio}",
            motion.unwrap_or_default()
        )
    }
}
