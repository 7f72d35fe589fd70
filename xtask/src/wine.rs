//! A Windows of our own under `target/`, with a screen and a sound card that writes a file.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::shell;

pub const DEBIAN_PACKAGES: &[&str] =
    &["wine", "wine64", "xvfb", "libgl1", "libgl1-mesa-dri", "gcc-mingw-w64-x86-64"];
pub const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// Rust's standard library draws its random numbers from a library that Wine 8 lacks.
const RANDOM_LIBRARY: &str = "#include <windows.h>\n#include <ntsecapi.h>\n\
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T count) { return RtlGenRandom(to, count); }\n";

/// It shuts down when dropped.
pub struct Wine {
    folder: PathBuf,
    screen: Child,
    display: String,
}

impl Wine {
    /// Sets up a new one in `folder`.
    pub fn start(folder: PathBuf) -> Result<Self> {
        let folder = shell::empty_folder(folder)?;
        let options = "-displayfd 1 -nolisten tcp -screen 0 1400x1000x24".split(' ');
        let mut screen = Command::new("Xvfb")
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let number = screen.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        let mut this = Self { folder, screen, display: String::new() };
        this.display = format!(":{}", number.context("Xvfb did not start")??);
        let device = format!(
            "pcm.default {{ type file; file \"{}\"; slave.pcm {{ type null }} }}",
            this.recording().display()
        );
        fs::write(this.folder.join("alsa.conf"), device)?;
        fs::create_dir(this.folder.join("prefix"))?;
        // A server that stays makes each program start quickly.
        shell::run(this.host("wineserver").arg("--persistent"))?;
        shell::run(&mut this.command("wineboot"))?;
        let (source, library) =
            (this.folder.join("random.c"), this.drive("windows/system32/bcryptprimitives.dll"));
        if !library.exists() {
            fs::write(&source, RANDOM_LIBRARY)?;
            shell::run(Command::new(COMPILER).arg("-shared").arg(source).arg("-o").arg(library))?;
        }
        Ok(this)
    }

    /// A path on its drive C.
    pub fn drive(&self, path: &str) -> PathBuf {
        self.folder.join("prefix/drive_c").join(path)
    }

    /// The raw samples that its sound card has played.
    pub fn recording(&self) -> PathBuf {
        self.folder.join("played.raw")
    }

    /// Has any Wine that `command` starts be this one.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("WINEPREFIX", self.folder.join("prefix")).env("DISPLAY", &self.display);
        command
            .env("ALSA_CONFIG_PATH", self.folder.join("alsa.conf"))
            .env("WINEDEBUG", "-all")
            .env("LC_ALL", "C.UTF-8");
        // No debugger waits after a crash, nothing is downloaded, and no entry goes into the desktop's menus.
        command.env(
            "WINEDLLOVERRIDES",
            "winedbg.exe,mscoree,mshtml,winemenubuilder.exe,winepulse.drv=d",
        )
    }

    fn host(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        self.enter(&mut command);
        command
    }

    /// A call of a Windows program.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.host("wine");
        command.arg(program.as_ref()).stdin(Stdio::null());
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        shell::succeeds(self.host("wineserver").arg("--kill"));
        let _ = self.screen.kill().and_then(|()| self.screen.wait());
    }
}
