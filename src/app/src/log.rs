//! What the app says in a terminal.

use std::io::Write;

use sough_support::printable;

/// One line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}
