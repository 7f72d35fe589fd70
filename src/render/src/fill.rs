//! Fills the gaps in a take with its own ambience, or writes that ambience alone.

use std::ops::Range;
use std::path::Path;

use sough_audio::{
    BLOCK_FRAMES, Container, Destination, Encoding, Format, Info, Inputs, Labels, Reader, Recipe,
    Spec, TakeChunks, invalid, output, require,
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

impl Fill {
    /// Writes the filled `take` to `path`, and tells `on_filled` of each gap with the take's rate.
    pub fn write(
        &self,
        take: &Path,
        path: &Path,
        on_filled: &mut dyn FnMut(Filled, u32),
        on_status: OnStatus,
    ) -> Result<()> {
        let mut inputs = Inputs::default();
        inputs.add("take", take);
        inputs.protect_from(path)?;
        require!(
            self.tone || !output::is_special(take),
            "the take is read twice, so it must be a file"
        );
        require!(
            self.tone || Container::of(path) != Container::Ogg,
            "Ogg would change every sample of the take; write a .wav or .flac file"
        );
        let mut ahead = Reader::open(take)?;
        let (name, Info { rate, layout, integer_bits, .. }) =
            (ahead.name.clone(), ahead.info.clone());
        let refuse = |error: sough_learn::Error| invalid!("cannot fill {name}: {error}");
        let frames =
            |span: &Range<f64>| units::frames(span.start, rate)..units::frames(span.end, rate);
        let ranges = Vec::from_iter(self.at.iter().map(frames));
        // Floats are most often made from 24 bits.
        let dither = 2f32.powi(1 - integer_bits.unwrap_or(24).clamp(16, 24) as i32);
        let mut filler =
            Filler::new(rate.into(), layout.channels.into(), dither, &ranges, self.seed)
                .map_err(refuse)?;
        let tone = self.tone.then(|| units::frames(self.duration.unwrap_or(30.0), rate).max(1));
        filler = tone.into_iter().fold(filler, Filler::for_tone);

        let spec =
            Spec::new(rate, layout, format(integer_bits, Container::of(path)))?.with_frames(tone);
        // The ambience alone has no place on the take's timeline.
        let chunks = if self.tone { TakeChunks::default() } else { ahead.info.take.clone() };
        let recipe =
            Recipe::new(if self.tone { "fill --tone" } else { "fill" }.into(), self.seed, None);
        let labels = Labels { recipe, is_loop: false, title: String::new(), take: chunks };
        let warn = &mut |text: &str| on_status(Status::Warning(text.into()));
        let mut destination = Destination::new(path, spec, labels, Encoding::default(), warn)?;
        let mut behind = tone.is_none().then(|| Reader::open(take)).transpose()?;
        let mut progress = Progress::new(Stage::Rendering, tone.or(ahead.info.frames), rate);
        let encoded = destination.encode(|writer| {
            loop {
                let left =
                    tone.map_or(0, |all| (all - progress.frames).min(BLOCK_FRAMES as u64) as usize);
                let silence = || (left > 0).then(|| vec![vec![0.0; left]; layout.channels.into()]);
                let next = behind
                    .as_mut()
                    .map(Reader::next)
                    .transpose()?
                    .map_or_else(silence, |it| it.cloned());
                let Some(mut block) = next else { break };
                while filler.needs_more(block[0].len()) {
                    filler.look(ahead.next()?.map(Vec::as_slice));
                }
                filler
                    .mend(&mut block)
                    .map_err(refuse)?
                    .into_iter()
                    .for_each(|gap| on_filled(gap, rate));
                writer.write(&block, progress.frames)?;
                progress.advance(block[0].len(), on_status);
            }
            require!(progress.frames > 0, "cannot fill {name}: it is empty");
            let length = progress.frames as f64 / f64::from(rate);
            match self.at.iter().find(|span| span.start >= length) {
                Some(span) => Err(invalid!(
                    "<at> {} lies past the end of {name}, which lasts {}",
                    show_time(span.start),
                    show_time(length)
                )),
                None => Ok(()),
            }
        })?;
        let flaws = behind.as_ref().unwrap_or(&ahead).flaws();
        flaws.into_iter().for_each(|flaw| on_status(Status::Warning(format!("{name}: {flaw}"))));
        encoded.keep()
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
