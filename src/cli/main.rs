//! The `sough` command.

fn main() {}
