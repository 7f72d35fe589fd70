//! Writes a plan's audio into its file or into memory, and says what had to be done to it.

use std::path::Path;

use sough_analysis::decibels;
use sough_audio::{
    Audio, Container, Decoded, Destination, Format, Inputs, Labels, Reader, Recipe, Samples, Sink,
    invalid, output, require,
};

use super::options::Level;
use super::pass::Pass;
use super::plan::Plan;
use super::{NamedLayout, Render, headroom, looping};
use crate::{OnStatus, Progress, Result, Stage, Status};

/// A lossy encoder moves peaks and loses some level, so a file that decodes wrongly is made again.
const MAX_ATTEMPTS: u32 = 8;
const LEVEL_TOLERANCE_DB: f64 = 0.15;
const AUDIBLE_LOSS_DB: f64 = 0.5;
/// The room for that where a pipe allows only one attempt.
const BLIND_CEILING_DB: f64 = -3.0;
/// What a message calls audio that has no file.
const UNNAMED: &str = "the render";

pub fn write(job: &Render, path: &Path, on_status: OnStatus) -> Result<()> {
    let (mut inputs, encoding) = (Inputs::default(), job.options.file.encoding(path)?);
    job.add_inputs(&mut inputs);
    inputs.protect_from(path)?;
    let container = Container::of(path);
    let (mut plan, mut input) = Plan::new(job, container, on_status)?;
    let labels = labels(&plan, input.as_ref())?;
    let is_light = container == Container::Wav && encoding.broadcast.is_none();
    let warn = &mut |text: &str| on_status(Status::Warning(text.into()));
    let mut destination = Destination::new(path, plan.spec, labels, encoding, warn)?;
    if job.options.layout == Some(NamedLayout::Ambix) && container != Container::Wav {
        let warning = "players take four channels of FLAC or Ogg for quad, so import this as ambiX";
        on_status(Status::Warning(warning.into()));
    }
    let is_piped = job.options.input.iter().any(Audio::is_piped) || output::is_special(path);
    let name = if output::is_special(path) { UNNAMED.into() } else { path.to_string_lossy() };
    let blind_db = (container == Container::Ogg && is_piped).then_some(BLIND_CEILING_DB);
    let (mut cap_db, mut promised_db, mut extra_db) =
        (job.options.ceiling_db().or(blind_db), None, 0.0);
    for attempt in 0..MAX_ATTEMPTS {
        // Only the remarks on the attempt that is kept are passed on, unless it may never end.
        let mut remarks = Vec::new();
        let mut sort = |status: Status| match status {
            Status::Progress(_) => on_status(status),
            _ if container != Container::Ogg => on_status(status),
            _ if !remarks.contains(&status) => remarks.push(status),
            _ => {}
        };
        let held_db = headroom::fit(&mut plan, cap_db, extra_db, &mut sort)?;
        promised_db = if attempt == 0 { held_db } else { promised_db };
        let encoded = destination.encode(|writer| {
            let input = input.take().map_or_else(|| plan.reopen_input(), |it| Ok(Some(it)))?;
            play(&plan, input, is_light, (writer, &name), &mut sort)
        })?;
        let (over_db, missing_db) = match encoded.decoded.filter(|_| !is_piped) {
            Some(decoded) => {
                shortfall(job, decoded, promised_db, held_db.is_some() && job.options.snr.is_none())
            }
            None => (0.0, 0.0),
        };
        if over_db <= 0.0 && missing_db.abs() <= LEVEL_TOLERANCE_DB {
            let lost_db = encoded.decoded.map_or(0.0, |it| shortfall(job, it, None, true).1);
            if lost_db > AUDIBLE_LOSS_DB {
                remarks.push(Status::Warning(format!(
                    "the encoder drops treble, and with it {lost_db:.1} dB of the level; raise <quality>"
                )));
            }
            remarks.into_iter().for_each(&mut *on_status);
            return encoded.keep();
        }
        extra_db += missing_db;
        if over_db > 0.0 {
            let has_level = job.options.level().and_then(Level::mean_db).is_some();
            promised_db = promised_db.or(has_level.then_some(headroom::USUAL_CEILING_DB));
            let margin_db = 0.1 * f64::from(1 + attempt);
            cap_db =
                Some(held_db.unwrap_or(0.0).min(encoded.written_peak_db) - over_db - margin_db);
        }
    }
    Err(invalid!("its peaks rise too far in Ogg; raise <quality>, or lower the level"))
}

/// What a WAV file of floats would hold.
pub fn samples(mut job: Render, on_status: OnStatus) -> Result<Samples> {
    job.options.file.format = Some(Format::F32);
    let (mut plan, input) = Plan::new(&job, Container::Wav, on_status)?;
    let mut samples = Samples::with_room(plan.spec)?;
    headroom::fit(&mut plan, job.options.ceiling_db(), 0.0, on_status)?;
    play(&plan, input, true, (&mut samples, UNNAMED), on_status).map(|()| samples)
}

/// How far a lossy file passes full scale or the true peak that is promised, and how much level it
/// lacks if the limiter had to reach that.
fn shortfall(
    job: &Render,
    decoded: Decoded,
    promised_db: Option<f64>,
    is_limited: bool,
) -> (f64, f64) {
    let missing_db = match job.options.level().filter(|_| is_limited) {
        Some(Level::Rms(db)) => db - decoded.rms_db,
        Some(Level::Lufs(lufs)) => lufs - decoded.lufs.unwrap_or(lufs),
        _ => 0.0,
    };
    (promised_db.map_or(decoded.peak_db, |db| decoded.true_peak_db - db), missing_db)
}

fn labels(plan: &Plan, input: Option<&Reader>) -> Result<Labels> {
    let (job, mut sound) = (plan.job, plan.job.sound.clone());
    let automation = sound.timeline.drain(..).map(|lane| lane.to_string()).collect();
    let recipe = Recipe {
        automation,
        ..Recipe::new(plan.command()?, sound.seed(), Some(sound.to_recipe()))
    };
    let take = input.map(|input| input.info.take.clone().from_frame(plan.start));
    Ok(Labels {
        recipe,
        is_loop: job.options.looped,
        title: job.title(),
        take: take.unwrap_or_default(),
    })
}

fn play(
    plan: &Plan,
    input: Option<Reader>,
    is_light: bool,
    (sink, name): (&mut impl Sink, &str),
    on_status: OnStatus,
) -> Result<()> {
    let mut pass = Pass::begin(plan, input, is_light, on_status)?;
    looping::report(plan, &pass.renderer.rounded, on_status);
    let mut progress = Progress::new(Stage::Rendering, plan.spec.frames, plan.spec.rate);
    let (mut is_silent, mut peak) = (true, 0f32);
    while let Some(block) = pass.next()? {
        is_silent = is_silent && block.iter().flatten().all(|&sample| sample == 0.0);
        // This comes first, since the first write to a pipe may be the last.
        progress.advance(block[0].len(), on_status);
        peak = peak.max(sink.write(block, plan.start + progress.frames - block[0].len() as u64)?);
    }
    require!(
        progress.frames > 0,
        "there is nothing to render: the input ends before the file would begin"
    );
    let silence = is_silent.then(|| format!("{name} is entirely silent"));
    let overs = (peak > 1.0).then(|| {
        let peak = if plan.soft_clips() { pass.renderer.peak() } else { peak };
        format!(
            "samples pass full scale and will clip when played; the peak was {:+.2} dBFS, so lower \
             the level by at least that much",
            decibels(f64::from(peak).powi(2))
        )
    });
    for warning in pass.renderer.input_flaws()?.into_iter().chain(silence).chain(overs) {
        on_status(Status::Warning(warning));
    }
    let reduction_db = pass.limiter.map_or(0.0, |limiter| limiter.reduction_db());
    if let Some(ceiling) = plan.ceiling.filter(|_| reduction_db > 0.0) {
        let (db, unit) = (
            decibels(f64::from(ceiling.target).powi(2)),
            if ceiling.is_true_peak { "dBTP" } else { "dBFS" },
        );
        on_status(Status::Note(format!(
            "the limiter turned peaks down by up to {reduction_db:.2} dB, to hold them at {db:.1} {unit}"
        )));
    }
    Ok(())
}
