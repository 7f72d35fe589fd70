//! What runs in any device's audio callback, and what the other threads see of it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::Result;
use sough_editor::{Performer, Shared};
use sough_synth::Transport;

/// The app neither starts with a blast nor ends with a click.
const START_SECONDS: f64 = 1.0;
const STOP_SECONDS: f32 = 0.15;
/// Silence played after a fade, so that its end has left the device's buffers.
const DRAIN_SECONDS: f64 = 0.1;

/// What the callback shares with other threads. It outlives each device, so that the sleep timer carries on when one is replaced.
#[derive(Default)]
pub struct Control {
    timer_seconds: Option<f64>,
    stopping: AtomicBool,
    finished: AtomicBool,
    lost: AtomicBool,
    played_seconds: AtomicU64,
    bpm: AtomicU64,
}

impl Control {
    pub fn new(timer_seconds: Option<f64>) -> Self {
        Self { timer_seconds, ..Self::default() }
    }

    /// Asks for a quick fade, after which the app ends.
    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }

    /// A driver may call this any number of times, from any thread or a signal handler.
    pub fn lose_device(&self) {
        self.lost.store(true, Relaxed);
    }

    pub fn take_loss(&self) -> bool {
        self.lost.swap(false, Relaxed)
    }

    pub fn played_seconds(&self) -> f64 {
        f64::from_bits(self.played_seconds.load(Relaxed))
    }

    pub fn set_bpm(&self, bpm: f64) {
        self.bpm.store(bpm.to_bits(), Relaxed);
    }
}

pub struct AudioCallback {
    performer: Performer,
    control: Arc<Control>,
    frame_seconds: f64,
    /// For how long the sound has been over.
    drained_seconds: f64,
}

impl AudioCallback {
    pub fn new(
        shared: &Arc<Shared>,
        control: &Arc<Control>,
        rate: u32,
        is_mono: bool,
    ) -> Result<Self> {
        let mut performer = Performer::new(shared.clone(), rate as f32, is_mono)?;
        performer.player.pause(0.0);
        performer
            .player
            .resume(control.timer_seconds.map_or(START_SECONDS, |it| START_SECONDS.min(it / 4.0))
                as f32);
        performer.player.set_timer(control.timer_seconds, control.played_seconds());
        Ok(Self {
            performer,
            control: control.clone(),
            frame_seconds: f64::from(rate).recip(),
            drained_seconds: 0.0,
        })
    }

    /// Call this first in each callback.
    pub fn begin(&mut self) {
        self.performer.begin(Transport::at_tempo(f64::from_bits(self.control.bpm.load(Relaxed))));
        if self.control.is_stopping() {
            self.performer.player.pause(STOP_SECONDS);
        }
    }

    pub fn play_midi(&mut self, message: &[u8]) {
        self.performer.play_midi(message);
    }

    /// Fills both slices, and calls `send` with the offset and the bytes of each MIDI controller.
    pub fn render(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        mut send: impl FnMut(usize, [u8; 3]),
    ) {
        let seconds = left.len() as f64 * self.frame_seconds;
        self.drained_seconds += if self.performer.player.is_paused() { seconds } else { 0.0 };
        for controller in self.performer.render(left, right) {
            send(controller.offset, [0xb0, controller.number, controller.value]);
        }
        self.control
            .played_seconds
            .store((self.control.played_seconds() + seconds).to_bits(), Relaxed);
        self.control.finished.store(self.drained_seconds >= DRAIN_SECONDS, Relaxed);
    }
}
