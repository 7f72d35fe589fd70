//! Photographs the editor for the manual: the app, playing into a dummy JACK server under Xvfb.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::shell::{self, target_dir};
use crate::{hosts, tools};

/// The editor's default size at 200%.
const SCREEN: &str = "2400x1280";
/// Long enough for the fade-in and the spectrum's average.
const SETTLE: Duration = Duration::from_secs(10);

/// Asked to end when dropped, so that it can clean up.
struct Background(Child);

impl Background {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(command.spawn().with_context(|| format!("cannot start {command:?}"))?))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        shell::succeeds(Command::new("kill").arg(self.0.id().to_string()));
        let _ = self.0.wait();
    }
}

pub fn take() -> Result<()> {
    tools::debian(&[hosts::DEBIAN_PACKAGES, &["ffmpeg"]].concat())?;
    hosts::build()?;
    let home = target_dir().join("screenshot");
    let _ = fs::remove_dir_all(&home);
    fs::create_dir_all(&home)?;
    fs::write(home.join(".Xresources"), "Xft.dpi: 192\n")?;

    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
    let mut xvfb = Background::start(xvfb.arg(format!("{SCREEN}x24")).stdout(Stdio::piped()))?;
    let output = BufReader::new(xvfb.0.stdout.take().context("Xvfb has no output")?);
    let display = format!(":{}", output.lines().next().context("Xvfb did not start")??);
    let command = |program: &str, words: &str| {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", &home);
        command.env("DISPLAY", &display).env("JACK_DEFAULT_SERVER", "sough-screenshot");
        command.stdout(Stdio::null());
        command
    };

    let jackd = "--no-realtime --sync --timeout 5000 -d dummy -r 48000 -p 1024";
    let _server = Background::start(&mut command("jackd", jackd))?;
    shell::run(command("jack_wait", "--wait --timeout 20").stderr(Stdio::null()))?;
    // Off every control, so that no tooltip shows.
    shell::run(&mut command("xdotool", "mousemove 0 0"))?;
    let app = target_dir().join("debug/sough-app");
    let arguments = "glacier --set seed=7 --device jack";
    let _app = Background::start(&mut command(&app.to_string_lossy(), arguments))?;
    sleep(SETTLE);
    let grab = format!("-v error -y -f x11grab -draw_mouse 0 -i {display} -frames:v 1 -pred mixed");
    shell::run(command("ffmpeg", &grab).arg("docs/images/editor.png"))
}
