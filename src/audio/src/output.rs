//! Output files that appear whole or not at all.
//!
//! A regular file is written beside its destination under a temporary name, and renamed when it is
//! complete. Standard output, devices and FIFOs cannot be replaced, so they are written directly.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::paths::is_dash;
use sough_support::units::show_bytes;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// The temporary files of every open [`Output`].
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A destination being written, unbuffered. Dropping it before [`Output::finish`] leaves an
/// existing file as it was. Its errors name the destination.
#[derive(Debug)]
pub struct Output {
    name: String,
    file: File,
    replacement: Option<Replacement>,
}

#[derive(Debug)]
struct Replacement {
    temporary: tempfile::TempPath,
    destination: PathBuf,
}

impl Output {
    /// Starts writing to `path`, where `-` is standard output.
    pub fn create(path: &Path) -> io::Result<Self> {
        let name =
            if is_dash(path) { "standard output".into() } else { path.display().to_string() };
        let (file, replacement) = open(path).map_err(|error| named(&name, error))?;
        Ok(Self { name, file, replacement })
    }

    /// Whether this is a pipe or a device, where nothing written can be changed.
    pub fn is_stream(&self) -> bool {
        self.replacement.is_none()
    }

    /// Where what has been written can be read, unless this is a stream.
    pub fn unfinished_path(&self) -> Option<&Path> {
        self.replacement.as_ref().map(|replacement| &*replacement.temporary)
    }

    /// Sets aside room for the whole file, which makes writing it quicker and shows at once if the
    /// disk cannot hold it. A pipe gets a larger buffer.
    pub fn reserve(&self, bytes: u64) -> io::Result<()> {
        if self.is_stream() {
            widen_pipe(&self.file);
            return Ok(());
        }
        allocate(&self.file, bytes).map_err(|error| {
            let message = format!("{error}; it would take {}", show_bytes(bytes));
            named(&self.name, io::Error::new(error.kind(), message))
        })
    }

    /// Puts the finished file in place. It reaches the disk before an old file goes.
    pub fn finish(self) -> io::Result<()> {
        if self.replacement.as_ref().is_some_and(|it| it.destination.exists()) {
            sync(&self.file).map_err(|error| named(&self.name, error))?;
        }
        drop(self.file);
        commit(self.replacement).map_err(|error| named(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Only for an output that is not a stream.
impl Seek for Output {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position).map_err(|error| named(&self.name, error))
    }
}

/// Writes all of `bytes` to `path`, or nothing. They reach the disk before an old file goes.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let replace = || {
        let (mut file, replacement) = open(path)?;
        file.write_all(bytes)?;
        if replacement.is_some() {
            sync(&file)?;
        }
        drop(file);
        commit(replacement)
    };
    replace().map_err(|error| named(&path.display().to_string(), error))
}

/// Whether `path` names something other than a regular file: `-`, a device, a FIFO or a folder.
pub fn is_special(path: &Path) -> bool {
    is_dash(path) || is_windows_device(path) || path.metadata().is_ok_and(|found| !found.is_file())
}

/// Whether a write failed because the reader of its pipe has gone.
pub fn is_closed_pipe(error: &io::Error) -> bool {
    // The standard library takes only Windows's other two codes for that, 109 and 232.
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == ErrorKind::BrokenPipe
        || cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED)
}

/// Removes every unfinished file, and keeps others from appearing until `exit` has run.
pub fn remove_unfinished_and(exit: impl FnOnce()) {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        let _ = fs::remove_file(path);
    }
    exit();
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn named(name: &str, error: io::Error) -> io::Error {
    let kind = if is_closed_pipe(&error) { ErrorKind::BrokenPipe } else { error.kind() };
    io::Error::new(kind, format!("cannot write {name}: {error}"))
}

fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    if is_dash(path) {
        return Ok((raw_stdout()?, None));
    }
    // Opening what is there also refuses a folder or a write-protected file.
    let existing = File::options().write(true).open(path);
    if is_windows_device(path) {
        return Ok((existing?, None));
    }
    let destination = follow_links(std::path::absolute(path)?);
    let permissions = match existing {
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
    unfinished.retain(|path| path.exists());
    unfinished.push(temporary.to_path_buf());
    if let Some(permissions) = permissions {
        // Some file systems, such as a memory card's, have no permissions to keep.
        let _ = file.set_permissions(permissions);
    }
    Ok((file, Some(Replacement { temporary, destination })))
}

/// Waits for the disk. Some network shares cannot, so only a sign of lost data is an error.
fn sync(file: &File) -> io::Result<()> {
    const EIO: i32 = 5;
    file.sync_all().or_else(|error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Err(error),
        _ if error.raw_os_error() == Some(EIO) => Err(error),
        _ => Ok(()),
    })
}

fn commit(replacement: Option<Replacement>) -> io::Result<()> {
    let Some(Replacement { temporary, destination }) = replacement else { return Ok(()) };
    let mut unfinished = unfinished();
    unfinished.retain(|path| *path != *temporary);
    temporary.persist(destination).map_err(|failure| failure.error)
}

/// Windows resolves `NUL`, `CON` and named pipes to `\\.\NAME`, and gives no metadata for them.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    // `\\.\C:\a.wav` is an ordinary file.
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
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

/// With the usual 64 KiB, the writer and the reader spend more time waking each other than working.
fn widen_pipe(_file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_file, 1 << 20);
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
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    #[cfg(windows)]
    return std::os::windows::io::AsHandle::as_handle(&io::stdout())
        .try_clone_to_owned()
        .map(File::from);
    #[cfg(not(any(unix, windows)))]
    Err(ErrorKind::Unsupported.into())
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn each_code_for_a_closed_pipe_is_known_after_it_is_named() {
        for code in [109, 232, 233] {
            assert!(is_closed_pipe(&named("a pipe", io::Error::from_raw_os_error(code))));
        }
    }

    #[test]
    fn nul_is_a_stream() {
        assert!(is_special(Path::new("NUL")) && !is_special(Path::new("null.wav")));
        assert!(Output::create(Path::new("NUL")).unwrap().is_stream());
    }
}
