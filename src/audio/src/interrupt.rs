//! Catches the signals with which a user or the system ends a program.

use std::io;

/// Calls `handler` on another thread at Ctrl-C, a request to terminate, or a hangup, and passes it
/// the signal's number. A hangup that is ignored, as under `nohup`, stays ignored.
///
/// From then on, passing the file size limit is an ordinary write error.
#[cfg(unix)]
pub fn on_interrupt(handler: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let caught = [SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hangup);
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let watch = move || signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(handler);
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Calls `handler` on another thread at Ctrl-C or Ctrl-Break, or when the console closes. It is
/// passed 2, the number of `SIGINT`.
#[cfg(windows)]
pub fn on_interrupt(handler: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(2)).map_err(io::Error::other)
}

/// Ends the process as `signal` would have, had it not been caught.
pub fn exit_by(signal: i32) -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only fills in the
    // present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0
            && present.sa_sigaction == libc::SIG_IGN
    }
}
