//! The numbers behind every display. Nothing here draws.

pub mod envelope;
pub mod meter;
pub mod orbit;
pub mod plot;
pub mod spectrogram;
pub mod spectrum;

use sough_synth::{Engine, Patch, Readout, Setup};

use super::session::Session;
use meter::Meter;
use spectrogram::Spectrogram;
use spectrum::LiveSpectrum;

/// After this long without audio, the host has stopped calling or the device is gone.
const STALLED_SECONDS: f32 = 0.3;

#[derive(Default)]
pub struct DisplayData {
    pub meter: Meter,
    pub readout: Readout,
    /// Made anew whenever the sample rate changes.
    pub analysis: Option<Analysis>,
    cursor: usize,
    waited_seconds: f32,
    running: bool,
    /// The revision of the sound, and the part, that `readout` shows while no audio runs.
    rest_revision: Option<(u64, usize)>,
}

pub struct Analysis {
    pub sample_rate: f32,
    pub spectrum: LiveSpectrum,
    pub spectrogram: Spectrogram,
}

impl DisplayData {
    /// Takes in what was played in the last `seconds`.
    pub fn update(&mut self, session: &mut Session, seconds: f32) {
        let (monitor, seconds) = (&session.shared.monitor, seconds.min(STALLED_SECONDS));
        self.waited_seconds += seconds;
        if let Some(readout) = monitor.take_readout() {
            (self.readout, self.waited_seconds, self.running) = (readout, 0.0, true);
            self.rest_revision = None;
        }
        self.running &= self.waited_seconds <= STALLED_SECONDS;
        let revision = (session.shared.sound.revision(), session.selected());
        if !self.running && self.rest_revision.replace(revision) != Some(revision) {
            self.readout = readout_at_rest(session.patch());
        }

        let sample_rate = monitor.sample_rate();
        let mut audio = monitor.read(&mut self.cursor);
        if !self.running {
            audio.fill(vec![0.0; (seconds * sample_rate) as usize]);
        }
        self.analysis.take_if(|analysis| analysis.sample_rate != sample_rate);
        let analysis = self.analysis.get_or_insert_with(|| Analysis {
            sample_rate,
            spectrum: LiveSpectrum::new(sample_rate),
            spectrogram: Spectrogram::new(sample_rate),
        });
        analysis.spectrum.push(&audio, seconds);
        analysis.spectrogram.push(&audio);
        self.meter.push(monitor.take_peaks(), seconds);
        session.modulated = self.running.then(|| self.readout.live.clone());
    }
}

/// The start of the song, from an engine that is never played.
fn readout_at_rest(patch: &Patch) -> Readout {
    Engine::new(Setup::offline(48_000.0), patch).map(|engine| engine.readout()).unwrap_or_default()
}

/// The samples in a frame that lasts about as long as `at_48k` of them do at 48 kHz.
fn frame_size(at_48k: usize, sample_rate: f32) -> usize {
    1 << (at_48k as f32 * sample_rate / 48_000.0).log2().round() as usize
}

#[cfg(test)]
fn sine(hz: f32, sample_rate: f32, frames: usize) -> [Vec<f32>; 2] {
    let phase = |frame| std::f64::consts::TAU * f64::from(hz / sample_rate) * frame as f64;
    [(); 2].map(|()| (0..frames).map(|frame| 0.1 * phase(frame).sin() as f32).collect())
}
