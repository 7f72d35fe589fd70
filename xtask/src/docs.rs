//! `cargo xtask docs`: regenerates the parts of the manual that come from the code.

use std::fs;

use anyhow::Result;

use crate::shell::{self, sough};
use crate::{gallery, screenshot};

pub fn run() -> Result<()> {
    fs::write("docs/parameters.md", shell::read(&mut sough("params --markdown"))?)?;
    gallery::draw()?;
    screenshot::take()
}
