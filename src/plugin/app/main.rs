//! `sough-app`: the instrument on its own, in a window or from a terminal.

mod card;
mod fade;
mod jack_client;
mod midi;
mod rig;
mod settings;
mod stage;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;
use sough_library::{Change, Library, units};
use sough_plugin::Shared;
use sough_synth::{Factory, Mode, Preset, Source};

use rig::Rig;
use settings::Settings;
use stage::Control;

/// What plays the very first time.
const FIRST_PRESET: &str = "trees";

/// Play Sough through a sound card or JACK
#[derive(Parser)]
#[command(name = "sough-app", version)]
struct Args {
    /// A factory preset, one of your own, or a TOML file [default: the last sound]
    preset: Option<PathBuf>,
    /// Play from the terminal, until Ctrl-C
    #[arg(long)]
    no_window: bool,
    /// Fade out and quit after this time, such as 90, 45m, 8h or 1:30:00
    #[arg(short, long, value_name = "TIME", value_parser = units::length)]
    duration: Option<f64>,
    /// Change a parameter, or a macro by its name, as in layer1.slope=-4.5. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    /// The output: auto, jack, or a name from --list-devices [default: the last one]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// List the sound outputs and MIDI ports
    #[arg(long)]
    list_devices: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    if args.list_devices {
        // The reader may have seen enough and closed the pipe.
        let _ = std::io::stdout().write_all(rig::Inventory::take().to_string().as_bytes());
        return ExitCode::SUCCESS;
    }
    let mut settings = Settings::load();
    let is_there =
        |name: &str| rig::Inventory::take().outputs.iter().any(|(output, _)| output == name);
    if let Some(device) = &args.device {
        settings.output.clone_from(device);
    } else if settings.output != settings::AUTO && !is_there(&settings.output) {
        say(format!("`{}` is not there, so the default output plays.", settings.output));
        settings.output = settings::AUTO.into();
    }
    let outcome = match open_sound(&args, &settings) {
        Ok(shared) => play(&args, shared, settings).map_err(|error| (error, 1)),
        Err(error) => Err((error, 2)),
    };
    outcome.map_or_else(
        |(error, code)| {
            say(format!("error: {error:#}"));
            ExitCode::from(code)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn open_sound(args: &Args, settings: &Settings) -> Result<Arc<Shared>> {
    let (mut preset, is_edited) = match (&args.preset, settings::last_sound()) {
        (Some(name), last) => {
            let preset = Library::user().load(name)?;
            if last.is_some() && settings.edited && !args.no_window {
                settings::keep_last_sound();
            }
            (preset, false)
        }
        (None, Some(last)) => (last, settings.edited),
        (None, None) => {
            (Factory::find(FIRST_PRESET).map_or_else(Preset::default, Factory::preset), false)
        }
    };
    let original = (!is_edited).then(|| preset.clone());
    for change in &args.set {
        change.apply(&mut preset).context("--set")?;
    }
    let shared = Shared::new(preset);
    shared.sound.set_original(original);
    *shared.window_size.lock() = settings.window;
    Ok(shared)
}

fn play(args: &Args, shared: Arc<Shared>, settings: Settings) -> Result<()> {
    let control = Arc::new(Control::new(args.duration));
    let on_signal = control.clone();
    on_interrupt(move || on_signal.stop()).context("cannot catch Ctrl-C")?;
    if shared.sound.preset().patch.sources().contains(&Source::Input) {
        say("This sound is an effect, and the app has no input. Use it in the plugin Sough FX.");
    }
    let rig = Arc::new(Rig::new(shared.clone(), control, settings));
    if !args.no_window {
        return window::run(&shared, &rig);
    }
    if shared.sound.preset().patch.mode() == Mode::Keys {
        say("This sound waits for MIDI notes. Add --set mode=drone to hear it without any.");
    }
    rig.run(rig::Patience::Limited)
}

#[cfg(unix)]
fn on_interrupt(stop: impl Fn() + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use std::io::IsTerminal;

    // Under `nohup`, which takes the terminal away, a hangup must stay ignored.
    let hangup = std::io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    std::thread::spawn(move || signals.forever().for_each(|_| stop()));
    Ok(())
}

#[cfg(windows)]
fn on_interrupt(stop: impl Fn() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(stop)?)
}

/// One line on standard error. Unlike `eprintln!`, it survives a closed pipe.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", units::printable(message));
}
