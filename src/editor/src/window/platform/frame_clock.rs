//! Times the frames on X11.
//!
//! baseview asks the Present extension when to draw. If it does so before the window is mapped, it
//! never hears the answer and never asks again, and the window stays blank. Its timers cannot be
//! stopped, so they would tick on while the window is hidden. This clock sleeps until it is needed.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use baseview::WindowWaker;

/// However fast the mouse moves, frames start no closer than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(16);

pub struct FrameClock {
    last: Cell<Instant>,
    next: Cell<Option<Instant>>,
    thread: Option<(Sender<Instant>, JoinHandle<()>)>,
}

impl FrameClock {
    /// At each deadline, the window's handler is polled.
    pub fn new(waker: WindowWaker) -> std::io::Result<Self> {
        let (sender, deadlines) = channel::<Instant>();
        let thread = std::thread::Builder::new().name("sough-frames".into()).spawn(move || {
            while let Ok(mut deadline) = deadlines.recv() {
                loop {
                    match deadlines.recv_timeout(deadline - Instant::now()) {
                        Ok(sooner) => deadline = sooner,
                        Err(RecvTimeoutError::Timeout) => break waker.request_poll(),
                        Err(RecvTimeoutError::Disconnected) => return,
                    }
                }
            }
        })?;
        Ok(Self { last: Instant::now().into(), next: None.into(), thread: Some((sender, thread)) })
    }

    /// Asks for a frame after `delay`, unless one is due sooner.
    pub fn schedule(&self, delay: Duration) {
        let Some(deadline) = Instant::now().checked_add(delay) else { return };
        let deadline = deadline.max(self.last.get() + SHORTEST_FRAME);
        if let Some((sender, _)) = &self.thread
            && self.next.get().is_none_or(|next| deadline < next)
        {
            self.next.set(Some(deadline));
            let _ = sender.send(deadline);
        }
    }

    /// Whether a frame should be drawn now.
    pub fn take_due(&self) -> bool {
        let now = Instant::now();
        let is_due = self.next.get().is_some_and(|next| next <= now);
        if is_due {
            self.next.set(None);
            self.last.set(now);
        }
        is_due
    }
}

impl Drop for FrameClock {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
