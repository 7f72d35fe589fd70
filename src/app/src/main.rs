//! `sough-app`: the instrument on its own, in a window or from a terminal.
#![windows_subsystem = "windows"]

mod autosave;
mod callback;
#[cfg(windows)]
mod console;
mod device_panel;
mod devices;
mod jack_output;
mod log;
mod midi;
mod midi_clients;
mod midi_queue;
mod playback;
mod settings;
mod system_output;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sough_audio::interrupt::on_interrupt;
use sough_editor::Shared;
use sough_library::{Change, Draft, Library};
use sough_support::units;
use sough_synth::{Factory, Mode};

use callback::Control;
use devices::DeviceList;
use playback::Playback;
use settings::{MidiInput, Settings};

use crate::log::say;

/// What plays the very first time.
const FIRST_PRESET: &str = "ocean";

/// Play Sough through a sound card or JACK
#[derive(Parser)]
#[command(name = "sough-app", version)]
struct Args {
    /// A factory preset, one of your own presets or scenes, or a TOML file [default: the last sound]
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
    /// The MIDI input: all, none, or a name from --list-devices [default: the last one]
    #[arg(long, value_name = "NAME")]
    midi_in: Option<MidiInput>,
    /// List the sound outputs and MIDI ports
    #[arg(long)]
    list_devices: bool,
}

fn main() -> ExitCode {
    #[cfg(windows)]
    console::attach();
    let args = Args::parse();
    if args.list_devices {
        // The reader may have seen enough and closed the pipe.
        let _ = std::io::stdout().write_all(DeviceList::scan().to_string().as_bytes());
        return ExitCode::SUCCESS;
    }
    let outcome =
        open_settings(&args).and_then(|settings| Ok((open_sound(&args, &settings)?, settings)));
    let (error, code) = match outcome.map(|(shared, settings)| play(&args, shared, settings)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (error, 1),
        Err(error) => (error, 2),
    };
    say(format!("error: {error:#}"));
    #[cfg(windows)]
    console::show_if_detached(&format!("{error:#}"));
    ExitCode::from(code)
}

fn open_settings(args: &Args) -> Result<Settings> {
    let mut settings = Settings::load();
    settings.output = devices::stable_name(args.device.as_ref().unwrap_or(&settings.output));
    let is_there = |name: &str| {
        DeviceList::scan().outputs.iter().any(|(own, label)| own == name || label == name)
    };
    if args.device.is_none() && settings.output != settings::AUTO && !is_there(&settings.output) {
        say(format!("`{}` is not there, so the default output plays.", settings.output));
        settings.missing_output =
            Some(std::mem::replace(&mut settings.output, settings::AUTO.into()));
    }
    if let Some(input) = &args.midi_in {
        if let MidiInput::Port(name) = input {
            ensure!(
                DeviceList::scan().midi_inputs.contains(name),
                "no MIDI input is called `{name}`; `sough-app --list-devices` shows them"
            );
        }
        settings.set_midi_input(input.clone());
    }
    Ok(settings)
}

fn open_sound(args: &Args, settings: &Settings) -> Result<Arc<Shared>> {
    let (sound, is_edited) = match (&args.preset, settings::last_sound()) {
        (Some(name), last) => {
            let sound = Library::user().load(name)?;
            if settings.edited && last.is_some_and(|last| last != sound) && !args.no_window {
                settings::keep_last_sound();
            }
            (sound, false)
        }
        (None, Some(last)) => (last, settings.edited),
        (None, None) => {
            (Factory::find(FIRST_PRESET).map(Factory::sound).unwrap_or_default(), false)
        }
    };
    let mut draft = Draft::from(sound.clone());
    args.set.iter().try_for_each(|change| draft.change(change)).context("--set")?;
    draft.notes.iter().for_each(|note| say(format!("note: {note}")));
    let shared = Shared::new(draft.sound);
    shared.sound.set_original((!is_edited).then_some(sound));
    *shared.window_size.lock() = settings.window;
    shared.midi_map.set_text(&settings.midi_learn);
    Ok(shared)
}

fn play(args: &Args, shared: Arc<Shared>, settings: Settings) -> Result<()> {
    let control = Arc::new(Control::new(args.duration));
    let on_signal = control.clone();
    on_interrupt(move |_| on_signal.stop()).context("cannot catch Ctrl-C")?;
    if shared.sound.sound().needs_input() {
        say("This sound is an effect, and the app has no input. Use it in the plugin Sough FX.");
    }
    let playback = Arc::new(Playback::new(shared.clone(), control, settings));
    if !args.no_window {
        return window::run(&shared, &playback);
    }
    if shared.sound.sound().parts().iter().all(|part| part.patch.mode() == Mode::Keys) {
        say("This sound waits for MIDI notes. Add --set mode=drone to hear it without any.");
    }
    playback.run(playback::Retry::Limited)
}
