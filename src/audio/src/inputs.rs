//! Keeps a job from replacing a file that it reads.

use std::io;
use std::path::Path;

use same_file::Handle;

use crate::paths::is_dash;

/// The files that a job reads. They are known by what they are, so no link or other spelling of
/// a name hides one.
#[derive(Debug, Default)]
pub struct Inputs(Vec<(&'static str, Handle)>);

impl Inputs {
    /// Adds a file, where `-` is standard input. Its `role` is a noun, such as `song`.
    pub fn add(&mut self, role: &'static str, path: &Path) {
        self.0.extend(regular_file(path, Handle::stdin).map(|file| (role, file)));
    }

    /// Takes over all of `other`.
    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    /// Refuses an `output` that is one of them, where `-` is standard output.
    pub fn protect_from(&self, output: &Path) -> io::Result<()> {
        let file = regular_file(output, Handle::stdout);
        self.0.iter().find(|(_, input)| Some(input) == file.as_ref()).map_or(Ok(()), |(role, _)| {
            let name = output.display();
            Err(io::Error::other(format!(
                "cannot write {name}: it is also the {role}, which would be lost; choose another name"
            )))
        })
    }
}

/// Opening a FIFO would wait for its other end, and no pipe or device can be lost.
fn regular_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let file = match is_dash(path) {
        true => standard().ok()?,
        false => path.is_file().then(|| Handle::from_path(path))?.ok()?,
    };
    file.as_file().metadata().is_ok_and(|found| found.is_file()).then_some(file)
}
