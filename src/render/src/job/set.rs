//! Files that a game plays together: a sound's stems, and its loops at steps of a knob. They share
//! one gain, so that stems sum to the mix, and a calm step stays quieter than a wild one.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use sough_analysis::decibels;
use sough_audio::{Container, invalid, require};
use sough_support::{Length, units};
use sough_synth::{Knob, Mix, Scene, Section, Sound, Whole, simplified};

use super::options::Level;
use super::plan::Plan;
use super::series::numbered_path;
use super::{Render, level};
use crate::{OnStatus, Result, Status};

/// What stands for a part's name in that of its file.
const PART: &str = "{part}";
const MAX_STEPS: u32 = 100;
/// For the peaks that a lossy encoder adds. One file of a set cannot be made again at another gain.
const OGG_HEADROOM_DB: f64 = 3.0;

/// `KEY=COUNT`, as it was typed.
#[derive(Clone, Debug)]
pub struct Steps {
    key: String,
    count: u32,
}

impl FromStr for Steps {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, count) = text.split_once('=').ok_or("write KEY=COUNT, as in storm=5")?;
        Ok(Self { key: key.into(), count: units::whole(2..=MAX_STEPS)(count)? })
    }
}

/// One file of a set.
pub struct Member {
    /// What is played into it.
    pub job: Render,
    /// Where it goes.
    pub path: PathBuf,
}

impl Render {
    /// The files for each of the `steps`, and with `stems` for each part, named after `path`. They
    /// still need [one gain](Self::level_set).
    pub fn set(&self, path: &Path, steps: Option<&Steps>, stems: bool) -> Result<Vec<Member>> {
        require!(
            !sough_audio::output::is_special(path),
            "<stems> and <steps> write several files, so name one, as in weather.wav"
        );
        require!(self.options.snr.is_none(), "<snr> cannot go with <stems> or <steps>");
        let mut members = vec![Member { job: self.clone(), path: path.into() }];
        // The dry input is in no part, so it is in no stem.
        let (sound, dry) = (&mut members[0].job.sound, Knob::from(Whole::Dry.of(0)));
        sound.set(dry, dry.param().default());
        sound.timeline.retain(|lane| lane.knob != dry);
        if let Some(Steps { key, count }) = steps {
            let knob = self.sound.find(key).map_err(|error| invalid!("<steps>: {error}"))?;
            require!(
                knob.param().domain().is_continuous(),
                "<steps>: `{knob}` is no knob that moves evenly"
            );
            let step = |number: u32| {
                let (mut job, travel) = (self.clone(), (number - 1) as f32 / (count - 1) as f32);
                job.sound.set(knob, knob.param().domain().at_travel(travel));
                let numbered = |path: &Path| numbered_path(path, number, *count);
                let path = numbered(path)
                    .or_else(|| numbered(&with_suffix(path, "{n}")))
                    .unwrap_or_default();
                Member { job, path }
            };
            members = (1..=*count).map(step).collect();
        }
        Ok(if stems { members.iter().flat_map(Member::stems).collect() } else { members })
    }

    /// Gives all `members` of its set one length and one gain. The loudest mix then has the level that was asked
    /// for, unless a mix or a stem would clip.
    pub fn level_set(&self, members: &mut [Member], on_status: OnStatus) -> Result<()> {
        let mut mixes = Vec::from_iter(members.iter().map(|it| it.job.clone()));
        for mix in &mut mixes {
            mutes(&self.sound).for_each(|knob| mix.sound.set(knob, self.sound.get(knob)));
        }
        mixes.dedup_by(|a, b| a.sound == b.sound);
        let (container, options) = (Container::of(&members[0].path), &self.options);
        let on_progress = &mut |status: Status| {
            matches!(status, Status::Progress(_)).then(|| on_status(status)).unwrap_or_default()
        };
        let (first, _) = Plan::new(&mixes[0], container, on_progress)?;
        let frames = first
            .spec
            .frames
            .ok_or_else(|| invalid!("<stems> and <steps> need a length; give <duration>"))?;
        let most_db = match (options.ceiling_db(), container) {
            (db, Container::Ogg) => Some(db.unwrap_or(0.0) - OGG_HEADROOM_DB),
            (db, _) => db.or(first.can_clip.then_some(0.0)),
        };
        let duration = Some(Length::Seconds(frames as f64 / f64::from(first.spec.rate)));
        let with_true_peak = options.true_peak.is_some();
        let (mut gain_db, mut peak_db) = (None::<f64>, f64::MIN);
        let stems = members.iter().map(|it| &it.job).filter(|_| members.len() > mixes.len());
        for (job, level) in
            mixes.iter().map(|it| (it, options.level())).chain(stems.map(|it| (it, None::<Level>)))
        {
            let mut job = job.clone();
            job.options.file.duration = duration;
            let (plan, _) = Plan::new(&job, container, on_progress)?;
            let meters = level::measure(&plan, 1.0, with_true_peak, on_progress)?;
            let peak = if with_true_peak { meters.true_peak.peak() } else { meters.levels.peak() };
            peak_db = peak_db.max(decibels(peak.powi(2)));
            if let Some(level) = level.filter(|_| peak > 0.0) {
                let db = decibels(f64::from(level.gain(&plan, &meters, on_progress)?).powi(2));
                gain_db = Some(gain_db.map_or(db, |least| least.min(db)));
            }
        }
        let mut gain_db = gain_db.unwrap_or(0.0);
        if let Some(over_db) =
            most_db.map(|most| peak_db + gain_db - most).filter(|&over| over > 0.0)
        {
            gain_db -= over_db + 0.01;
            on_status(Status::Warning(format!(
                "all files are turned down by {:.2} dB, so that none clips; a limiter would change their balance",
                over_db + 0.01
            )));
        }
        for Member { job, .. } in members {
            let options = &mut job.options;
            (options.rms, options.lufs, options.peak, options.true_peak) = Default::default();
            options.file.duration = duration;
            trim(&mut job.sound, gain_db as f32)?;
        }
        Ok(())
    }
}

impl Member {
    /// One for each part that is not muted, in which all others are.
    fn stems(&self) -> Vec<Self> {
        let sound = &self.job.sound;
        let name = |part: usize| {
            simplified(&sound.parts()[part].name).replace(|it: char| !it.is_alphanumeric(), "-")
        };
        let stem = |part: usize| {
            let mut job = self.job.clone();
            mutes(sound)
                .filter(|knob| knob.part() != Some(part))
                .for_each(|knob| job.sound.set(knob, 1.0));
            let is_unique = !name(part).is_empty()
                && (0..sound.parts().len()).all(|other| other == part || name(other) != name(part));
            let name = if is_unique { name(part) } else { format!("{}{}", name(part), part + 1) };
            let path = match self.path.to_str().filter(|text| text.contains(PART)) {
                Some(text) => text.replace(PART, &name).into(),
                None => with_suffix(&self.path, &name),
            };
            Self { job, path }
        };
        (0..sound.parts().len())
            .filter(|&part| sound.get(Mix::Mute.of(part)) == 0.0)
            .map(stem)
            .collect()
    }
}

fn mutes(sound: &Sound) -> impl Iterator<Item = Knob> + use<> {
    Mix::Mute.each().take(sound.parts().len()).map(Knob::from)
}

/// `rain.wav` as `rain-SUFFIX.wav`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{suffix}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// Moves the scene's volume, with its lane. Each file's recipe then has the gain.
fn trim(sound: &mut Sound, db: f32) -> Result<()> {
    let knob = Knob::from(Scene::Volume);
    let (mut volume, (least, most)) = (sound.get(knob), knob.param().domain().range());
    let lane = sound.timeline.iter_mut().filter(|lane| lane.knob == knob);
    for value in
        lane.flat_map(|lane| &mut lane.points).map(|point| &mut point.1).chain([&mut volume])
    {
        *value = (*value + db).max(least);
        require!(*value <= most, "no `volume` gives these files that level; ask for less");
    }
    sound.set(knob, volume);
    Ok(())
}
