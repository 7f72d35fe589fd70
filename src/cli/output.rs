//! Output files that appear whole or not at all.
//!
//! A regular file is written beside its destination under a temporary name, and renamed when it is
//! complete. Standard output, devices and FIFOs cannot be replaced, so they are written directly.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// The temporary files to remove if a signal ends the process.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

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
    /// disk cannot hold it. Not every system can, so no other failure counts.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn reserve(&self, bytes: u64) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if !self.is_stream() {
            use rustix::fs::{FallocateFlags, fallocate};
            use rustix::io::Errno;
            let reserved = fallocate(&self.file, FallocateFlags::KEEP_SIZE, 0, bytes);
            if let Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) = reserved {
                let size = indicatif::DecimalBytes(bytes);
                return Err(self.named(io::Error::other(format!("{error}; it would take {size}"))));
            }
        }
        Ok(())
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

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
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

    static WATCH: Once = Once::new();
    WATCH.call_once(watch_signals);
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

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the unfinished files, and keeps others from appearing until `exit` has run.
fn clean_up_and(exit: impl FnOnce()) {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        let _ = fs::remove_file(path);
    }
    exit();
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use std::io::IsTerminal;

    // Under `nohup`, which takes the terminal away, a hangup must stay ignored.
    let hangup = io::stderr().is_terminal().then_some(SIGHUP);
    let watched = [SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hangup);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return };
    std::thread::spawn(move || {
        // Once SIGXFSZ is caught, passing the file size limit is an ordinary write error.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            clean_up_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
}

#[cfg(windows)]
fn watch_signals() {
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(|| clean_up_and(|| std::process::exit(INTERRUPTED)));
}
