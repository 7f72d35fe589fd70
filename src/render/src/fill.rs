//! Fills the gaps in a take with its own ambience, or writes that ambience alone.

use std::ops::Range;
use std::path::Path;

use sough_audio::{
    Audio, BLOCK_FRAMES, Container, Destination, Encoding, Format, Info, Inputs, Labels, Reader,
    Recipe, Samples, Sink, Spec, TakeChunks, invalid, require,
};
use sough_learn::{Filled, Filler};
use sough_support::units::{self, show_time};
use sough_synth::MAX_SEED;

use crate::{OnStatus, Progress, Result, Stage, Status};

/// What to fill in a take.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Fill {
    /// Replace this stretch, as in 12.3-14.1, in place of every digital silence; may be repeated
    #[arg(long, value_name = "FROM-TO", value_parser = units::span, value_delimiter = ',', conflicts_with = "tone")]
    pub at: Vec<Range<f64>>,
    /// Write only the take's ambience, without the take
    #[arg(long)]
    pub tone: bool,
    /// The length of that ambience [default: 30 s]
    #[arg(short, long, value_name = "TIME", value_parser = units::length, requires = "tone", allow_hyphen_values = true)]
    pub duration: Option<f64>,
    /// Another seed gives another fill
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = units::whole(0..=MAX_SEED), allow_hyphen_values = true)]
    pub seed: u32,
}

/// The callback that is given a sentence on each gap.
type OnFilled<'a> = &'a mut dyn FnMut(String);

impl Fill {
    /// Writes the filled `take` to `path`.
    pub fn write(
        &self,
        take: &Audio,
        path: &Path,
        on_filled: OnFilled,
        on_status: OnStatus,
    ) -> Result<()> {
        let mut inputs = Inputs::default();
        take.path().inspect(|path| inputs.add("take", path));
        inputs.protect_from(path)?;
        require!(
            self.tone || Container::of(path) != Container::Ogg,
            "Ogg would change every sample of the take; write a .wav or .flac file"
        );
        let mut ahead = self.open(take)?;
        let spec = self.spec(&ahead.info, Container::of(path))?;
        // The ambience alone has no place on the take's timeline.
        let chunks = if self.tone { TakeChunks::default() } else { ahead.info.take.clone() };
        let recipe =
            Recipe::new(if self.tone { "fill --tone" } else { "fill" }.into(), self.seed, None);
        let labels = Labels { recipe, is_loop: false, title: String::new(), take: chunks };
        let warn = &mut |text: &str| on_status(Status::Warning(text.into()));
        let mut destination = Destination::new(path, spec, labels, Encoding::default(), warn)?;
        destination
            .encode(|writer| self.play(take, &mut ahead, writer, on_filled, on_status))?
            .keep()
    }

    /// The samples of the filled `take`.
    pub fn samples(
        &self,
        take: &Audio,
        on_filled: OnFilled,
        on_status: OnStatus,
    ) -> Result<Samples> {
        let mut ahead = self.open(take)?;
        let spec = self.spec(&ahead.info, Container::Wav)?;
        let frames = spec.frames.map_or_else(|| take.count_frames(), Ok)?;
        let mut samples = Samples::with_room(spec.with_frames(Some(frames)))?;
        self.play(take, &mut ahead, &mut samples, on_filled, on_status).map(|()| samples)
    }

    fn open(&self, take: &Audio) -> Result<Reader> {
        require!(self.tone || !take.is_piped(), "the take is read twice, so it must be a file");
        take.open()
    }

    /// It has a length only for the ambience alone.
    fn spec(&self, take: &Info, container: Container) -> Result<Spec> {
        let spec = Spec::new(take.rate, take.layout, format(take.integer_bits, container))?;
        Ok(spec.with_frames(self.tone_frames(take.rate)))
    }

    fn tone_frames(&self, rate: u32) -> Option<u64> {
        self.tone.then(|| units::frames(self.duration.unwrap_or(30.0), rate).max(1))
    }

    fn filler(&self, take: &Info) -> Result<Filler, sough_learn::Error> {
        let Info { rate, layout, integer_bits, .. } = *take;
        let frames =
            |span: &Range<f64>| units::frames(span.start, rate)..units::frames(span.end, rate);
        let ranges = Vec::from_iter(self.at.iter().map(frames));
        // Floats are most often made from 24 bits.
        let dither = 2f32.powi(1 - integer_bits.unwrap_or(24).clamp(16, 24) as i32);
        let filler = Filler::new(rate.into(), layout.channels.into(), dither, &ranges, self.seed)?;
        Ok(self.tone_frames(rate).into_iter().fold(filler, Filler::for_tone))
    }

    /// `ahead` is the take, which the filler reads before the place that is written.
    fn play(
        &self,
        take: &Audio,
        ahead: &mut Reader,
        sink: &mut impl Sink,
        on_filled: OnFilled,
        on_status: OnStatus,
    ) -> Result<()> {
        let (name, Info { rate, layout, frames, .. }) = (ahead.name.clone(), ahead.info.clone());
        let refuse = |error: sough_learn::Error| invalid!("cannot fill {name}: {error}");
        let (mut filler, tone) =
            (self.filler(&ahead.info).map_err(refuse)?, self.tone_frames(rate));
        let mut behind = tone.is_none().then(|| take.open()).transpose()?;
        let mut progress = Progress::new(Stage::Rendering, tone.or(frames), rate);
        let (mut has_filled, mut has_pauses) = (false, false);
        loop {
            let left =
                tone.map_or(0, |all| (all - progress.frames).min(BLOCK_FRAMES as u64) as usize);
            let silence = || (left > 0).then(|| vec![vec![0.0; left]; layout.channels.into()]);
            let next = behind.as_mut().map(Reader::next).transpose()?;
            let Some(mut block) = next.map_or_else(silence, |it| it.cloned()) else { break };
            while filler.needs_more(block[0].len()) {
                filler.look(ahead.next()?.map(Vec::as_slice));
            }
            for gap in filler.mend(&mut block).map_err(refuse)? {
                (has_filled, has_pauses) = (true, has_pauses || gap.steady_share < 1.0);
                on_filled(self.describe(gap, rate));
            }
            sink.write(&block, progress.frames)?;
            progress.advance(block[0].len(), on_status);
        }
        require!(progress.frames > 0, "cannot fill {name}: it is empty");
        let length = progress.frames as f64 / f64::from(rate);
        if let Some(span) = self.at.iter().find(|span| span.start >= length) {
            let (start, length) = (show_time(span.start), show_time(length));
            return Err(invalid!("<at> {start} lies past the end of {name}, which lasts {length}"));
        }
        if !has_filled {
            on_status(Status::Warning(format!(
                "{name} has no digital silence, so nothing was filled; name a stretch with <at>"
            )));
        } else if !has_pauses {
            on_status(Status::Warning(format!(
                "{name} has no pauses, so the fill is like its quietest moments; if the take has no \
                 ambience at all, those are speech, and the fill is too loud"
            )));
        }
        let flaws = behind.as_ref().unwrap_or(ahead).flaws();
        flaws.into_iter().for_each(|flaw| on_status(Status::Warning(format!("{name}: {flaw}"))));
        Ok(())
    }

    fn describe(&self, Filled { frames, steady_share }: Filled, rate: u32) -> String {
        let [from, to] = [frames.start, frames.end].map(|frame| frame as f64 / f64::from(rate));
        let source = match (100.0 * steady_share).round() {
            0.0 => "the take's pauses".into(),
            100.0 => "the steady floor, for lack of pauses".into(),
            share => format!("the take's pauses, and {share}% of steady floor for lack of more"),
        };
        match self.tone {
            true => format!("Made {to:.3} s from {source}."),
            false => format!("Filled {from:.3}-{to:.3} ({:.3} s) from {source}.", to - from),
        }
    }
}

/// The take's own format, or the nearest that Sough writes in this kind of file.
fn format(integer_bits: Option<u32>, container: Container) -> Format {
    match (integer_bits, container) {
        (Some(..=16), _) => Format::S16,
        (Some(..=24), _) | (_, Container::Flac) => Format::S24,
        (Some(_), _) => Format::S32,
        (None, _) => Format::F32,
    }
}
