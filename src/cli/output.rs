//! Output files that appear whole or not at all.
//!
//! A regular file is written beside its destination under a temporary name, and renamed when it is
//! complete. Standard output, devices and FIFOs cannot be replaced, so they are written directly.

mod signals;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::DecimalBytes;

use self::signals::unfinished;
use crate::paths::is_dash;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A destination being written, unbuffered. Dropping it before [`Output::finish`] leaves an
/// existing file as it was. Its errors name the destination.
pub struct Output {
    name: String,
    file: File,
    replacement: Option<Replacement>,
}

struct Replacement {
    temporary: tempfile::TempPath,
    destination: PathBuf,
}

impl Output {
    /// Starts writing to `path`, where `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        let name =
            if is_dash(path) { "standard output".into() } else { path.display().to_string() };
        let (file, replacement) = open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, file, replacement })
    }

    /// Whether this is a pipe or a device, where nothing written can be changed.
    pub fn is_stream(&self) -> bool {
        self.replacement.is_none()
    }

    /// Sets aside room for the whole file, which makes writing it quicker and shows at once if the
    /// disk cannot hold it.
    pub fn reserve(&self, bytes: u64) -> io::Result<()> {
        let reserved = if self.is_stream() { Ok(()) } else { allocate(&self.file, bytes) };
        reserved.map_err(|error| {
            self.named(io::Error::other(format!("{error}; it would take {}", DecimalBytes(bytes))))
        })
    }

    /// Goes back to the first byte. Only for an output that is not a stream.
    pub fn rewind(&mut self) -> io::Result<()> {
        self.file.rewind().map_err(|error| self.named(error))
    }

    /// Puts the finished file in place.
    pub fn finish(self) -> Result<()> {
        drop(self.file);
        let Some(Replacement { temporary, destination }) = self.replacement else { return Ok(()) };
        let mut unfinished = unfinished();
        unfinished.retain(|path| *path != *temporary);
        let renamed = temporary.persist(destination).map_err(|failure| failure.error);
        renamed.with_context(|| format!("cannot write {}", self.name))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes all of `bytes` to `path`, or nothing.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(bytes)?;
    output.finish()
}

fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    if is_dash(path) {
        return Ok((raw_stdout()?, None));
    }
    let destination = follow_links(std::path::absolute(path)?);
    // Opening what is there also refuses a folder or a write-protected file.
    let permissions = match File::options().write(true).open(path) {
        // A file that has no name, reached through `/dev/stdout`, cannot be replaced either.
        Ok(file) if file.metadata()?.is_file() && destination.exists() => {
            Some(file.metadata()?.permissions())
        }
        Ok(stream) => return Ok((stream, None)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = destination.parent().unwrap_or(&destination);

    let mut unfinished = unfinished();
    // `File::create_new` gives the permissions that the user's umask asks for.
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".sough-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    unfinished.push(temporary.to_path_buf());
    if let Some(permissions) = permissions {
        // Some file systems, such as a memory card's, have no permissions to keep.
        let _ = file.set_permissions(permissions);
    }
    Ok((file, Some(Replacement { temporary, destination })))
}

/// Not every file system can do this, so only a lack of room is an error.
#[cfg(target_os = "linux")]
fn allocate(file: &File, bytes: u64) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate, fstatvfs};
    use rustix::io::Errno;

    // Asked for too much, ext4 takes all that there is before it gives up.
    if fstatvfs(file)
        .is_ok_and(|disk| disk.f_blocks > 0 && bytes > disk.f_bfree.saturating_mul(disk.f_frsize))
    {
        return Err(Errno::NOSPC.into());
    }
    match fallocate(file, FallocateFlags::empty(), 0, bytes) {
        Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => Err(error.into()),
        _ => Ok(()),
    }
}

#[cfg(not(target_os = "linux"))]
fn allocate(_: &File, _: u64) -> io::Result<()> {
    Ok(())
}

/// The file that `path` leads to, which need not exist yet.
fn follow_links(mut path: PathBuf) -> PathBuf {
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// Standard output without its line buffer, which would search all audio for line ends.
fn raw_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}
