//! Checks a [`Render`], and fills in what it leaves to the preset and to the files that it names.

use std::path::Path;
use std::sync::Arc;

use sough_library::Time;
use sough_library::params::is_routed;
use sough_library::paths::is_dash;
use sough_library::units::{self, frames, show_time};
use sough_synth::{Mode, ParamId, Patch, Source};

use super::limiter::{self, Ceiling};
use super::{NamedLayout, Render, ending, keys};
use crate::audio::{Container, Format, Layout, Reader, Spec};
use crate::error::{invalid, require};
use crate::song::{Cue, Song};
use crate::{Length, Level, OnStatus, Result, Status};

const DEFAULT_SECONDS: f64 = 10.0;
const DEFAULT_RATE: u32 = 48_000;

/// A render with every default filled in. Lengths are in frames.
pub struct Plan<'a> {
    pub job: &'a Render,
    pub spec: Spec,
    pub start: u64,
    pub fade: u64,
    /// The MIDI file, or else the held keys.
    pub song: Song,
    /// Its cues, for any thread.
    pub cues: Arc<[(f64, Cue)]>,
    /// The gain with which the preset is added to the input, once it is measured.
    pub noise_gain: Option<f32>,
    /// The gain of the whole, once it is measured.
    pub gain: Option<f32>,
    /// What the limiter holds it to after that, if anything.
    pub ceiling: Option<Ceiling>,
    /// Whether the file cannot hold what passes full scale.
    pub can_clip: bool,
}

impl<'a> Plan<'a> {
    /// Also returns the input, opened, since a pipe cannot be opened again.
    pub fn new(
        job: &'a Render,
        container: Container,
        on_status: OnStatus,
    ) -> Result<(Self, Option<Reader>)> {
        check_combination(job)?;
        let song = song(job, on_status)?;
        let input = job.input.as_deref().map(Reader::open).transpose()?;
        if let Some(warning) = input_warning(job) {
            on_status(Status::Warning(warning));
        }
        let spec = input
            .as_ref()
            .map_or_else(|| plain_spec(job), |input| input_spec(job, input, container))?;
        let (start, fade) = (frames(job.start, spec.rate), frames(job.fade, spec.rate));
        let spec = spec.with_frames(length(job, &song, spec.rate, on_status)?);
        let cues = song.cues.as_slice().into();
        let can_clip = spec.format != Format::F32 || container == Container::Ogg;
        let (noise_gain, gain, ceiling) = (None, None, None);
        let mut plan =
            Self { job, spec, start, fade, song, cues, noise_gain, gain, ceiling, can_clip };
        if job.length == Some(Length::Auto) {
            plan.spec.frames = Some(ending::find(&plan, on_status)?);
        }
        plan.check_length()?;
        Ok((plan, input))
    }

    /// The length, or 0 if it is not known.
    pub fn seconds(&self) -> f64 {
        self.spec.frames.unwrap_or(0) as f64 / f64::from(self.spec.rate)
    }

    /// The frame after the last, counted from the beginning of the sound.
    pub fn end(&self) -> i64 {
        const NEVER: u64 = 1 << 62;
        self.spec.frames.map_or(NEVER, |frames| self.start.saturating_add(frames).min(NEVER)) as i64
    }

    /// The frames before and after the file that are played for the limiter alone.
    pub fn margins(&self) -> [u64; 2] {
        let is_heard = self.ceiling.is_some() && self.fade == 0;
        let margin = if is_heard { limiter::margin(self.spec.rate) } else { 0 };
        [if self.job.looped { margin } else { margin.min(self.start) }, margin]
    }

    pub fn has_lfe(&self) -> bool {
        self.job.named_layout.is_some_and(NamedLayout::has_lfe)
    }

    /// Whether the engines bend what passes full scale, as they do live. They must not where a gain
    /// or the limiter follows.
    pub fn soft_clips(&self) -> bool {
        let Render { level, ceiling_db, snr_db, mix, .. } = self.job;
        !self.can_clip && level.is_none() && ceiling_db.or(*snr_db).is_none() && !mix.is_mixed()
    }

    /// Whether the length is that of a piped input, which is known only at its end.
    pub fn ends_with_input(&self) -> bool {
        self.spec.frames.is_none() && self.job.length.is_none()
    }

    /// The input from its beginning, for another pass.
    pub fn reopen_input(&self) -> Result<Option<Reader>> {
        self.job.input.as_deref().map(Reader::open).transpose()
    }

    /// Refuses a loop or a fade that does not fit the length.
    fn check_length(&self) -> Result<()> {
        let (frames, longest) = (self.spec.frames, f64::from(u32::MAX / self.spec.rate));
        require!(
            !self.job.looped || frames.is_some_and(|frames| frames <= 1 << u32::BITS),
            "length",
            "--loop needs a length of at most {} at this sample rate",
            show_time(longest)
        );
        require!(
            frames.is_none_or(|frames| self.fade <= frames.div_ceil(2)),
            "fade",
            "--fade applies to both ends, so it can be at most half the length"
        );
        require!(
            self.fade == 0 || !self.ends_with_input(),
            "fade",
            "--fade must know where a piped input ends; give its length with -d"
        );
        Ok(())
    }

    /// The options that shape the sound, spelled one way however they were typed. Paths are left
    /// out: they would leak into files that are passed on.
    pub fn command(&self) -> String {
        let (job, Spec { rate, layout, format, .. }) = (self.job, self.spec);
        let time = |flag: &str, seconds: f64| format!("{flag} {}", units::rounded(seconds, 9));
        let list = |numbers: &[u8]| Vec::from_iter(numbers.iter().map(u8::to_string)).join(",");
        let notes = keys::held(job);
        let channels = match job.named_layout {
            Some(named) => format!("--layout {}", named.name()),
            None => format!("--channels {}", layout.channels),
        };
        let options = [
            Some(format!(
                "render --rate {rate} {channels} --format {format}{}",
                job.file.recorded()
            )),
            self.spec.frames.map(|_| match job.length {
                Some(Length::Auto) => "-d auto".into(),
                _ => time("-d", self.seconds()),
            }),
            (self.start > 0).then(|| time("--start", job.start)),
            (self.fade > 0).then(|| time("--fade", job.fade)),
            job.level.map(|level| level.to_string()),
            job.ceiling_db.map(|db| Level::TruePeak(db).to_string()),
            job.looped.then(|| "--loop".into()),
            (!notes.is_empty()).then(|| format!("--note {}", list(&notes))),
            job.hold.map(|hold| time("--hold", hold)),
            job.bpm.map(|bpm| format!("--bpm {bpm}")),
            job.midi.as_ref().map(|_| "--midi FILE".into()),
            (!job.midi_channels.is_empty())
                .then(|| format!("--midi-channels {}", list(&job.midi_channels))),
            job.input.as_ref().map(|_| "--input FILE".into()),
            job.snr_db.map(|db| format!("--snr {db}")),
        ];
        options.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// Refuses settings that cannot go together.
fn check_combination(job: &Render) -> Result<()> {
    let has_keys = !job.notes.is_empty() || job.hold.is_some();
    require!(job.midi.is_none() || !has_keys, "midi", "--midi cannot go with --note or --hold");
    if job.looped {
        let is_played = has_keys || job.midi.is_some() || job.input.is_some();
        require!(
            !is_played && job.fade == 0.0 && job.start == 0.0,
            "looped",
            "--loop cannot go with --fade, --start, --note, --hold, --midi or --input"
        );
        if let Some(index) = job.patches().position(|patch| patch.mode() == Mode::Keys) {
            let part = if index == 0 { String::new() } else { format!("{}.", index + 1) };
            return Err(invalid!("looped", "--loop needs a drone; add `--set {part}mode=drone`"));
        }
        require!(
            job.automation.is_empty(),
            "looped",
            "--loop cannot go with --automate, which does not repeat; a modulator does"
        );
    }
    for (index, lane) in job.automation.iter().enumerate() {
        let key = lane.knob.param().key();
        let is_first = job.automation[..index].iter().all(|it| it.knob != lane.knob);
        require!(is_first, "automation", "`{key}` is automated twice; give all its points at once");
        require!(
            lane.knob.part().is_none_or(|part| part < job.mix.parts().len()),
            "automation",
            "`{key}` belongs to no part of the mix"
        );
    }
    require!(
        job.named_layout != Some(NamedLayout::Ambix) || job.input.is_none(),
        "named_layout",
        "--layout ambix makes a diffuse field, which an --input is not"
    );
    if job.snr_db.is_some() {
        require!(job.input.is_some(), "snr_db", "--snr needs an --input to add the preset to");
        require!(
            !job.patches().any(passes_input),
            "snr_db",
            "--snr adds the input itself, and this preset's `input` layer would count as noise; \
             set that layer's `source` to off, or leave out --snr"
        );
    }
    let measured = job.level.map(|level| level.to_string()).or(job.snr_db.map(|_| "--snr".into()));
    let measured = measured.or((job.length == Some(Length::Auto)).then(|| "-d auto".into()));
    if let Some((option, path)) = measured.zip(job.input.as_deref()) {
        let is_piped = is_dash(path) || path.metadata().is_ok_and(|found| !found.is_file());
        require!(!is_piped, "input", "{option}: the input is read twice, so it must be a file");
    }
    Ok(())
}

fn song(job: &Render, on_status: OnStatus) -> Result<Song> {
    if let Some(warning) = keys::no_effect_warning(job) {
        on_status(Status::Warning(warning));
    }
    let Some(path) = &job.midi else { return keys::song(job, on_status) };
    let mut song = Song::read(path, job.bpm)?;
    let mpe = ParamId::find("mpe")?;
    let is_mpe = job.patches().any(|patch| patch.get(mpe) > 0.0);
    song.choose_channels(&job.midi_channels, is_mpe, on_status)?;
    require!(
        song.notes() > 0 || job.patches().any(|patch| patch.mode() != Mode::Keys),
        "midi",
        "{} has no notes, and this preset only sounds with keys",
        path.display()
    );
    Ok(song)
}

fn passes_input(patch: &Patch) -> bool {
    patch.sources().contains(&Source::Input)
}

fn input_warning(job: &Render) -> Option<String> {
    let follows_input = job.patches().any(|patch| is_routed(patch, "input"));
    match (&job.input, job.patches().any(passes_input)) {
        (Some(_), false) if job.snr_db.is_none() && !follows_input => Some(
            "this preset does not use its input; to hear it, add --snr or give a layer \
             `source=input`"
                .into(),
        ),
        (None, true) => {
            let is_only_input = job.patches().all(only_passes_input);
            let silent = if is_only_input { "the result" } else { "that layer" };
            Some(format!("this preset is an effect, and without --input {silent} is silent"))
        }
        _ => None,
    }
}

fn asked_layout(job: &Render) -> Option<Layout> {
    job.named_layout.map(NamedLayout::layout).or(job.layout)
}

pub fn only_passes_input(patch: &Patch) -> bool {
    patch.sources().iter().all(|source| matches!(source, Source::Input | Source::Off))
}

fn plain_spec(job: &Render) -> Result<Spec> {
    let (rate, layout) =
        (job.rate.unwrap_or(DEFAULT_RATE), asked_layout(job).unwrap_or(Layout::usual(2)));
    Spec::new(rate, layout, job.format.unwrap_or(Format::S24))
}

fn input_spec(
    job: &Render,
    Reader { name, info, .. }: &Reader,
    container: Container,
) -> Result<Spec> {
    let (rate, channels) = (info.rate, info.layout.channels);
    require!(
        job.rate.is_none_or(|asked| asked == rate),
        "rate",
        "{name} is at {rate} Hz and Sough does not resample; leave out --rate"
    );
    require!(
        channels == 1 || asked_layout(job).is_none_or(|asked| asked.channels == channels),
        "layout",
        "{name} has {channels} channels and Sough does not remix; leave out --channels and --layout"
    );
    let layout = asked_layout(job)
        .filter(|_| channels == 1 || job.named_layout.is_some())
        .unwrap_or(info.layout);
    let fits_24_bits =
        info.integer_bits.is_some_and(|bits| bits <= 24) || container == Container::Flac;
    let format = job.format.unwrap_or(if fits_24_bits { Format::S24 } else { Format::F32 });
    // The engine, not the file format, limits an input's rate.
    Ok(Spec { rate, layout, format, frames: None })
}

/// The frames to write, unless there is no end or only a piped input knows it.
fn length(job: &Render, song: &Song, rate: u32, on_status: OnStatus) -> Result<Option<u64>> {
    let played = if job.midi.is_some() { "song" } else { "note" };
    let seconds = match job.length {
        Some(Length::Auto) => return Ok(None),
        Some(Length::Beats(beats)) => Some(job.seconds(Time::Beats(beats))?),
        length => length.map(|length| length.seconds(rate)),
    };
    let (end, whose) = match (seconds, &job.input) {
        (Some(f64::INFINITY), _) => return Ok(None),
        (Some(seconds), _) => {
            require!(
                frames(seconds, rate) > 0,
                "length",
                "-d is shorter than one frame at {rate} Hz"
            );
            if seconds + job.start < song.seconds {
                let lasts = show_time(song.seconds);
                on_status(Status::Note(format!(
                    "-d ends before the {played}, which lasts {lasts}"
                )));
            }
            return Ok(Some(frames(seconds, rate)));
        }
        (None, Some(path)) if is_dash(path) || !path.is_file() => return Ok(None),
        (None, Some(path)) => (count_frames(path)?, "input"),
        (None, None) if job.midi.is_some() || job.hold.is_some() => {
            (frames(song.seconds + job.tail_seconds(), rate), played)
        }
        (None, None) => return Ok(Some(frames(DEFAULT_SECONDS, rate))),
    };
    let (start, lasts) = (frames(job.start, rate), show_time(end as f64 / f64::from(rate)));
    require!(start < end, "start", "there is nothing to render: the {whose} ends at {lasts}");
    Ok(Some(end - start))
}

/// Counts by reading, since a header may give no length or a wrong one.
pub fn count_frames(path: &Path) -> Result<u64> {
    let (mut reader, mut frames) = (Reader::open(path)?, 0);
    while let Some(block) = reader.next()? {
        frames += block[0].len() as u64;
    }
    Ok(frames)
}
