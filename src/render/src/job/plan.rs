//! Fills in what a [`Render`] leaves to the preset and to the files that it names.

use std::sync::Arc;

use sough_audio::{Audio, Container, Format, Layout, Reader, Spec, invalid, require};
use sough_support::units::{frames, show_time};
use sough_synth::{Cue, Global, MAX_VOICES, Mode, Player, Setup, Transport};

use super::checks::{check_combination, input_warning};
use super::limiter::{self, Ceiling};
use super::surround::LFE_CHANNEL;
use super::{NamedLayout, Options, Render, keys};
use crate::song::Song;
use crate::{Length, OnStatus, Result, Status, recipe};

const DEFAULT_SECONDS: f64 = 10.0;

/// A render with every default filled in. Lengths are in frames.
pub struct Plan<'a> {
    pub job: &'a Render,
    pub spec: Spec,
    pub start: u64,
    pub fade: u64,
    /// The MIDI file, or else the held keys.
    pub song: Song,
    /// Its cues, for every player.
    cues: Arc<[(f64, Cue)]>,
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
    /// All of a [new](Self::new) plan but a length that can only be found by playing it.
    pub fn outline(
        job: &'a Render,
        container: Container,
        on_status: OnStatus,
    ) -> Result<(Self, Option<Reader>)> {
        check_combination(job)?;
        let input = job.options.input.as_ref().map(Audio::open).transpose()?;
        let sidechain = job.options.sidechain.as_ref().map(Audio::open).transpose()?;
        let mut file = job.options.file.clone();
        file.rate = file.rate.or(sidechain.as_ref().map(|it| it.info.rate));
        let spec = match &input {
            Some(input) => input_spec(job, input, container)?,
            None => file.spec(asked_layout(job))?,
        };
        if let Some(Reader { name, info, .. }) = &sidechain {
            require!(
                info.rate == spec.rate,
                "{name} is at {} Hz and Sough does not resample; give a sidechain at {} Hz",
                info.rate,
                spec.rate
            );
        }
        let song = song(job, spec.rate, on_status)?;
        input_warning(job).into_iter().for_each(|text| on_status(Status::Warning(text.into())));
        if job.options.looped && !job.sound.timeline.is_empty() {
            on_status(Status::Note("a loop leaves out the timeline, which does not repeat".into()));
        }
        if job.options.looped && !job.sound.modulators().is_empty() {
            on_status(Status::Note(
                "a loop holds the scene's slow modulators in their middle".into(),
            ));
        }
        let frames = |length| {
            job.options.seconds(length, spec.rate).map(|it| frames(it.unwrap_or(0.0), spec.rate))
        };
        let (start, fade) = (frames(job.options.start)?, frames(job.options.fade)?);
        let spec = spec.with_frames(length(job, &song, start, spec.rate, on_status)?);
        let cues = song.cues.as_slice().into();
        let can_clip = spec.format != Format::F32 || container == Container::Ogg;
        let (noise_gain, gain, ceiling) = (None, None, None);
        Ok((
            Self { job, spec, start, fade, song, cues, noise_gain, gain, ceiling, can_clip },
            input,
        ))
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
        [if self.job.options.looped { margin } else { margin.min(self.start) }, margin]
    }

    pub fn has_lfe(&self) -> bool {
        self.job.options.layout.is_some_and(NamedLayout::has_lfe)
    }

    /// Whether a preset is soft-clipped where it passes full scale, as it is live. It must not be where
    /// a gain or the limiter follows.
    pub fn soft_clips(&self) -> bool {
        let Render { options, sound } = self.job;
        !self.can_clip && options.level().is_none() && options.snr.is_none() && !sound.is_scene()
    }

    /// A player for each pair of channels.
    pub fn players(&self) -> Result<Vec<Player>> {
        (0..self.spec.layout.channels.div_ceil(2)).map(|pair| self.player(pair)).collect()
    }

    fn player(&self, pair: u16) -> Result<Player> {
        let Render { options, sound } = self.job;
        // The center and the LFE are no left and right to pan between.
        let is_center = self.has_lfe() && usize::from(pair) == LFE_CHANNEL / 2;
        let setup = Setup {
            pair: pair.into(),
            voices: if self.song.notes() > 1 || options.midi.is_some() || sound.follows() {
                MAX_VOICES
            } else {
                1
            },
            limits: self.soft_clips(),
            mono: 2 * pair + 1 == self.spec.layout.channels || is_center,
            crossfades: options.looped,
            ..Setup::offline(self.spec.rate as f32)
        };
        let mut player = Player::new(setup, sound).map_err(|error| invalid!("{error}"))?;
        options.bpm.into_iter().for_each(|bpm| player.set_transport(Transport::at_tempo(bpm)));
        player.schedule(self.cues.clone());
        Ok(player)
    }

    /// Whether the length is that of a piped input, which is known only at its end.
    pub fn ends_with_input(&self) -> bool {
        self.spec.frames.is_none() && self.job.options.file.duration.is_none()
    }

    /// The input from its beginning, for another pass.
    pub fn reopen_input(&self) -> Result<Option<Reader>> {
        self.job.options.input.as_ref().map(Audio::open).transpose()
    }

    /// Refuses a loop or a fade that does not fit the length.
    pub fn check_length(&self) -> Result<()> {
        let (frames, longest) = (self.spec.frames, f64::from(u32::MAX / self.spec.rate));
        require!(
            !self.job.options.looped || frames.is_some_and(|frames| frames <= 1 << u32::BITS),
            "<loop> needs a length of at most {} at this sample rate",
            show_time(longest)
        );
        require!(
            frames.is_none_or(|frames| self.fade <= frames.div_ceil(2)),
            "<fade> applies to both ends, so it can be at most half the length"
        );
        require!(
            self.fade == 0 || !self.ends_with_input(),
            "<fade> must know where a piped input ends; give its length with <duration>"
        );
        Ok(())
    }

    /// The command for the recipe, with every default filled in and every time in seconds.
    pub fn command(&self) -> Result<String> {
        let (options, rate) = (&self.job.options, self.spec.rate);
        let time = |length| {
            options.seconds(length, rate).map(|it| it.filter(|&it| it > 0.0).map(Length::Seconds))
        };
        let duration = options.file.duration.filter(|&it| it == Length::Auto);
        let duration = duration.or(self.spec.frames.map(|_| Length::Seconds(self.seconds())));
        let mut recorded = Options {
            file: options.file.of(&self.spec, duration),
            start: time(options.start)?,
            fade: time(options.fade)?,
            hold: time(options.hold)?,
            note: keys::held(self.job),
            midi_channels: self.song.channels.clone(),
            ..options.clone()
        };
        recorded.file.channels.take_if(|_| options.layout.is_some());
        Ok(recipe::command("render", &recorded))
    }
}

fn song(job: &Render, rate: u32, on_status: OnStatus) -> Result<Song> {
    if let Some(warning) = keys::no_effect_warning(job) {
        on_status(Status::Warning(warning));
    }
    let Some(path) = &job.options.midi else { return keys::song(job, rate, on_status) };
    let mut song = Song::read(path, job.options.bpm)?;
    let is_mpe = job.patches().any(|patch| patch.get(Global::Mpe) > 0.0);
    song.choose_channels(&job.options.midi_channels, is_mpe, on_status)?;
    require!(
        song.notes() > 0 || job.patches().any(|patch| patch.mode() != Mode::Keys),
        "{} has no notes, and this preset only sounds with keys",
        path.display()
    );
    Ok(song)
}

fn asked_layout(job: &Render) -> Option<Layout> {
    job.options.layout.map(NamedLayout::layout).or(job.options.file.channels.map(Layout::usual))
}

fn input_spec(
    job: &Render,
    Reader { name, info, .. }: &Reader,
    container: Container,
) -> Result<Spec> {
    let (rate, channels) = (info.rate, info.layout.channels);
    require!(
        job.options.file.rate.is_none_or(|asked| asked == rate),
        "{name} is at {rate} Hz and Sough does not resample; leave out <rate>"
    );
    require!(
        channels == 1 || asked_layout(job).is_none_or(|asked| asked.channels == channels),
        "{name} has {channels} channels and Sough does not remix; leave out <channels> and <layout>"
    );
    let layout = asked_layout(job)
        .filter(|_| channels == 1 || job.options.layout.is_some())
        .unwrap_or(info.layout);
    let fits_24_bits =
        info.integer_bits.is_some_and(|bits| bits <= 24) || container == Container::Flac;
    let format =
        job.options.file.format.unwrap_or(if fits_24_bits { Format::S24 } else { Format::F32 });
    // The engine, not the file format, limits an input's rate.
    Ok(Spec { rate, layout, format, frames: None })
}

/// The frames to write, unless there is no end or only a piped input knows it.
fn length(
    job: &Render,
    song: &Song,
    start: u64,
    rate: u32,
    on_status: OnStatus,
) -> Result<Option<u64>> {
    let played = if job.options.midi.is_some() { "song" } else { "note" };
    let seconds = job.options.seconds(job.options.file.duration, rate)?;
    let (end, whose) = match (seconds, job.options.leading_audio()) {
        (Some(f64::INFINITY), _) => return Ok(None),
        (Some(seconds), _) => {
            require!(
                frames(seconds, rate) > 0,
                "<duration> is shorter than one frame at {rate} Hz"
            );
            if seconds + start as f64 / f64::from(rate) < song.seconds {
                let lasts = show_time(song.seconds);
                on_status(Status::Note(format!(
                    "<duration> ends before the {played}, which lasts {lasts}"
                )));
            }
            return Ok(Some(frames(seconds, rate)));
        }
        (None, Some(audio)) if audio.is_piped() => return Ok(None),
        (None, Some(audio)) => (audio.count_frames()?, "input"),
        (None, None) if job.options.midi.is_some() || job.options.hold.is_some() => {
            (frames(song.seconds + f64::from(job.sound.tail_seconds()), rate), played)
        }
        (None, None) => return Ok(Some(frames(DEFAULT_SECONDS, rate))),
    };
    let lasts = show_time(end as f64 / f64::from(rate));
    require!(start < end, "there is nothing to render: the {whose} ends at {lasts}");
    Ok(Some(end - start))
}
