//! `sough play`: plays a sound through the default device.

#[cfg_attr(target_os = "linux", path = "play/alsa.rs")]
#[cfg_attr(not(target_os = "linux"), path = "play/cpal.rs")]
mod device;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use sough_audio::interrupt;
use sough_support::{printable, units};
use sough_synth::no_effect::Purpose;
use sough_synth::{Player, Setup};

use self::device::Device;
use crate::say;
use crate::sound::{self, SoundArgs, WithArgs};

const FADE_IN_SECONDS: f64 = 1.0;
const FADE_OUT_SECONDS: f32 = 0.5;

static IS_STOPPING: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sound: SoundArgs,
    #[command(flatten)]
    with: WithArgs,
    /// Fade out and end after this time, such as 90, 45m, 8h or 1:30:00 [default: at Ctrl-C]
    #[arg(short, long, value_name = "TIME", value_parser = units::length)]
    duration: Option<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let mut draft = sound::load(args.sound.name()?, Purpose::Audio)?;
    args.with.add_to(&mut draft, |name| sound::load(name, Purpose::Audio))?;
    args.sound.change(&mut draft)?;
    sound::report(&draft, Purpose::Audio);
    let (sound, phrase) = (&draft.sound, draft.sound.phrase());
    ensure!(
        !sound.needs_input(),
        "this sound is an effect; run it on a file with `sough render --input`"
    );
    let device = Device::open().map_err(|cause| {
        anyhow::anyhow!(
            "no sound device was found ({cause}); `sough render` writes the sound to a file"
        )
    })?;

    let mut player = Player::new(Setup::new(device.rate() as f32), sound)?;
    player.always_turn_down();
    // A fade would blunt a phrase's first note.
    if phrase.is_empty() {
        player.pause(0.0);
        player.resume(
            args.duration.map_or(FADE_IN_SECONDS, |it| FADE_IN_SECONDS.min(it / 4.0)) as f32
        );
    }
    player.set_timer(args.duration, 0.0);
    let mut phrase_frames = phrase.last().map_or(0, |last| units::frames(last.0, device.rate()));
    player.schedule(phrase.into());
    interrupt::on_interrupt(|signal| {
        if IS_STOPPING.swap(true, Relaxed) {
            interrupt::exit_by(signal)
        }
    })
    .context("cannot catch Ctrl-C")?;
    say(format_args!(
        "Playing {} with seed {}. Ctrl-C ends it.",
        printable(sound.title()),
        sound.seed()
    ));
    device.play(move |left, right| {
        if IS_STOPPING.load(Relaxed) {
            player.pause(FADE_OUT_SECONDS);
        }
        player.render(left, right);
        phrase_frames = phrase_frames.saturating_sub(left.len() as u64);
        !player.is_paused() && (phrase_frames > 0 || player.is_sounding())
    })
}
