//! What the audio thread shows to the editor. It never waits, and does nothing while no editor is
//! open.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use atomic_float::AtomicF32;
use parking_lot::Mutex;
use sough_synth::{Player, Readout};

/// Frames kept for the editor: a twelfth of a second even at 384 kHz.
const RING: usize = 1 << 15;
/// More than a screen shows, and few enough not to matter in tiny blocks.
const READOUTS_PER_SECOND: f32 = 200.0;

pub(crate) struct Monitor {
    open: AtomicBool,
    /// The part whose engine is read out.
    pub part: AtomicUsize,
    sample_rate: AtomicF32,
    ring: Box<[[AtomicF32; 2]]>,
    written: AtomicUsize,
    /// Kept apart from the ring, so that an editor that falls behind still misses no clip.
    peaks: [AtomicF32; 2],
    readout: Mutex<Option<Readout>>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            open: AtomicBool::new(false),
            part: AtomicUsize::new(0),
            sample_rate: AtomicF32::new(48_000.0),
            ring: (0..RING).map(|_| Default::default()).collect(),
            written: AtomicUsize::new(0),
            peaks: Default::default(),
            readout: Mutex::default(),
        }
    }
}

impl Monitor {
    pub fn set_open(&self, open: bool) {
        self.open.store(open, Relaxed);
    }

    pub fn set_sample_rate(&self, sample_rate: f32) {
        self.sample_rate.store(sample_rate, Relaxed);
    }

    pub fn sample_rate(&self) -> f32 {
        self.sample_rate.load(Relaxed)
    }

    /// Called by the audio thread with what `player` has just rendered.
    pub fn show(&self, player: &Player, channels: [&[f32]; 2]) {
        if !self.open.load(Relaxed) {
            return;
        }
        let start = self.written.load(Relaxed);
        for (channel, samples) in channels.into_iter().enumerate() {
            let mut peak = 0f32;
            for (offset, &sample) in samples.iter().enumerate() {
                self.ring[start.wrapping_add(offset) % RING][channel].store(sample, Relaxed);
                peak = peak.max(sample.abs());
            }
            self.peaks[channel].fetch_max(peak, Relaxed);
        }
        let end = start.wrapping_add(channels[0].len());
        self.written.store(end, Release);

        let interval = (self.sample_rate() / READOUTS_PER_SECOND) as usize;
        if start / interval != end / interval
            && let Some(mut readout) = self.readout.try_lock()
        {
            *readout = player.readout(self.part.load(Relaxed));
        }
    }

    /// The frames written after `cursor`, as far as they are still held. Moves the cursor on.
    pub fn read(&self, cursor: &mut usize) -> [Vec<f32>; 2] {
        let end = self.written.load(Acquire);
        // The oldest quarter may be overwritten while it is read.
        let count = end.wrapping_sub(std::mem::replace(cursor, end)).min(RING / 4 * 3);
        [0, 1].map(|channel| {
            let sample = |back| self.ring[end.wrapping_sub(back) % RING][channel].load(Relaxed);
            (1..=count).rev().map(sample).collect()
        })
    }

    /// Each channel's highest magnitude since the last call.
    pub fn take_peaks(&self) -> [f32; 2] {
        self.peaks.each_ref().map(|peak| peak.swap(0.0, Relaxed))
    }

    /// The engine's state, if there is a newer one than at the last call.
    pub fn take_readout(&self) -> Option<Readout> {
        self.readout.try_lock()?.take()
    }
}
