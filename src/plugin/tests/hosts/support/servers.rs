//! The programs that tests start: a screen, a JACK server and the app. None reaches a real device.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Polls until `ready` gives a value. The limit only ends a test that would hang.
#[track_caller]
pub fn wait_for<T>(what: &str, ready: impl FnMut() -> Option<T>) -> T {
    poll(Duration::from_secs(180), ready).unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

pub fn poll<T>(limit: Duration, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(value) = ready() {
            return Some(value);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    None
}

/// Asked to end when dropped, so that it can clean up.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(
            child.unwrap_or_else(|error| {
                panic!("{command:?}: {error}; run `cargo xtask test --all`")
            }),
        )
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_for("a program to end", || self.0.try_wait().unwrap())
    }

    pub fn stop(&mut self) -> ExitStatus {
        self.ask_to_end();
        self.wait()
    }

    pub fn signal(&self, name: &str) {
        let _ = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status();
    }

    fn ask_to_end(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.ask_to_end();
        if poll(Duration::from_secs(10), || self.0.try_wait().ok().flatten()).is_none() {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

/// A user's home, with its own ALSA devices, JACK server and screen.
pub struct Studio {
    screen: Option<(String, Process)>,
    home: TempDir,
    /// Held by the one test that may run a JACK server.
    jack_turn: Option<File>,
}

impl Studio {
    /// `alsa` is the whole ALSA configuration. In it, `HOME` stands for the folder.
    pub fn new(alsa: &str) -> Self {
        let home = tempfile::Builder::new().prefix("sough").tempdir().unwrap();
        let alsa = alsa.replace("HOME", home.path().to_str().unwrap());
        fs::write(home.path().join("alsa.conf"), alsa).unwrap();
        Self { screen: None, home, jack_turn: None }
    }

    pub fn with_screen(mut self) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "2560x1600x24",
        ]);
        let mut xvfb = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        self.screen = Some((format!(":{number}"), xvfb));
        self
    }

    /// JACK has room for eight servers, and frees a dead one's place only for the same name. So
    /// the tests share one name, and take turns.
    pub fn with_jack(mut self) -> Self {
        let turn = File::create(std::env::temp_dir().join("sough-tests-jack.lock")).unwrap();
        turn.lock().unwrap();
        self.jack_turn = Some(turn);
        self
    }

    pub fn display(&self) -> &str {
        &self.screen.as_ref().unwrap().0
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `words` are split at spaces.
    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.home.path()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        command.stdin(Stdio::null()).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command.env(
            "JACK_DEFAULT_SERVER",
            if self.jack_turn.is_some() { "sough-tests" } else { "sough-none" },
        );
        command.env("JACK_NO_START_SERVER", "1").env("JACK_NO_AUDIO_RESERVATION", "1");
        command.envs(self.screen.as_ref().map(|(display, _)| ("DISPLAY", display)));
        command
    }

    /// What a program printed, if it succeeded. JACK's tools can hang as they close, so ask those again.
    pub fn ask(&self, program: &str, words: &str) -> Option<String> {
        let mut command = self.command(program, words);
        command.stdout(File::create(self.path("answer.txt")).unwrap()).stderr(Stdio::null());
        let mut process = Process::start(&mut command);
        let status = poll(Duration::from_secs(30), || process.0.try_wait().unwrap())?;
        status.success().then(|| self.read("answer.txt"))
    }

    /// Starts a program, with all that it prints going into the file `log`.
    pub fn start(&self, program: &str, words: &str, log: &str) -> Process {
        self.logged(&mut self.command(program, words), log)
    }

    pub fn logged(&self, command: &mut Command, log: &str) -> Process {
        let log = File::create(self.path(log)).unwrap();
        Process::start(command.stdout(log.try_clone().unwrap()).stderr(log))
    }

    /// In step with its clients, so that a busy machine delays audio but loses none.
    pub fn start_jack(&self) -> Process {
        let words = "--no-realtime --sync --timeout 5000 -d dummy -r 48000 -p 1024";
        let server = self.start("jackd", words, "jackd.log");
        wait_for("JACK", || self.ask("jack_lsp", "").filter(|ports| ports.contains("playback_2")));
        server
    }
}
