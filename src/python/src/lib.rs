//! `sough._core`, the compiled half of the Python package. Its functions take the command's options
//! as words, which `sough/` makes of keywords. So both have one parser, one set of limits and one result.

mod arrays;
mod fork;
mod job;
mod sound;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
mod module {
    use clap::Args;
    use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
    use pyo3::prelude::*;
    use sough_library::{Entry, Library};
    use sough_picture::{FieldOptions, roundings};
    use sough_render::analyze::{Analyze, Measurement, Target};
    use sough_render::signal::{Kind, Signal};
    use sough_render::{Fill, Learn, Options, Progress, Render, Stage, Status};

    use crate::arrays::{Array, Given, to_array};
    #[pymodule_export]
    use crate::fork::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use crate::job::Refusal;
    use crate::job::{Outcome, parse, run};
    #[pymodule_export]
    use crate::sound::{Sound, Stream};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn render<'py>(
        py: Python<'py>,
        sound: &Sound,
        words: Vec<String>,
        input: Option<Given>,
        sidechain: Option<Given>,
    ) -> Outcome<Array<'py>> {
        let (input, sidechain) =
            (input.map(Given::audio).transpose()?, sidechain.map(Given::audio).transpose()?);
        let samples = run(py, |on_status| {
            let options = Options { input, sidechain, ..parse(&words)? };
            Ok(Render::new(sound.0.clone(), options).samples(on_status)?)
        });
        to_array(py, samples)
    }

    #[pyfunction]
    fn signal(py: Python, words: Vec<String>) -> Outcome<Array> {
        #[derive(Args)]
        struct Named {
            #[arg(long, ignore_case = true)]
            name: Kind,
            #[command(flatten)]
            signal: Signal,
        }
        let samples = run(py, |on_status| {
            let Named { name, signal } = parse(&words)?;
            Ok(signal.samples(name, on_status)?)
        });
        to_array(py, samples)
    }

    #[pyfunction]
    fn fill<'py>(py: Python<'py>, take: Given, words: Vec<String>) -> Outcome<Array<'py>> {
        let take = take.audio()?;
        let samples = run(py, |on_status| {
            let mut gaps = Vec::new();
            let samples =
                parse::<Fill>(&words)?.samples(&take, &mut |gap| gaps.push(gap), on_status)?;
            gaps.into_iter().map(Status::Note).for_each(on_status);
            Ok(samples)
        });
        to_array(py, samples)
    }

    #[pyfunction]
    fn learn(py: Python, recording: Given, name: &str, words: Vec<String>) -> Outcome<Sound> {
        let recording = recording.audio()?;
        run(py, |on_status| {
            let learned = parse::<Learn>(&words)?.run(&mut recording.open()?, name, on_status)?;
            on_status(Status::Note(learned.summary()));
            Ok(Sound(learned.sound.named(name)))
        })
    }

    /// The report as JSON. A `sound` is expected in place of any that the `words` name.
    #[pyfunction]
    fn analyze(
        py: Python,
        audio: Given,
        words: Vec<String>,
        sound: Option<&Sound>,
    ) -> Outcome<String> {
        let audio = audio.audio()?;
        run(py, |on_status| {
            let options: Analyze = parse(&words)?;
            let target = match sound {
                Some(sound) => Some(Target::of_sound(&sound.0, on_status)?),
                None => options.target(&mut Default::default(), on_status)?,
            };
            let measured = Measurement::of(&audio, options.band.clone(), on_status)?;
            for flaw in measured.reader.flaws() {
                on_status(Status::Warning(format!("{}: {flaw}", measured.reader.name)));
            }
            Ok(serde_json::to_string(&options.report(&measured, target.as_ref()))?)
        })
    }

    /// Frames by rows by columns.
    #[pyfunction]
    fn field(py: Python, words: Vec<String>) -> Outcome<Bound<PyArray3<f32>>> {
        let ((grid, values), remarks) = run(py, |on_status| {
            let grid = parse::<FieldOptions>(&words)?.grid()?;
            grid.tile().iter().flat_map(roundings).map(Status::Note).for_each(&mut *on_status);
            let values = grid
                .values(&mut || Progress::new(Stage::Rendering, None, 1).advance(0, on_status))?;
            Ok((grid, values))
        })?;
        let (frames, count) = (grid.frames as usize, values.len());
        Ok((
            values.into_pyarray(py).reshape([frames, count / frames / grid.width, grid.width])?,
            remarks,
        ))
    }

    /// The list as JSON.
    #[pyfunction]
    fn presets(py: Python, search: &str) -> Outcome<String> {
        run(py, |on_status| {
            let entries = Library::user().entries();
            let listed = Entry::search(&entries, search).into_iter().filter_map(|entry| {
                entry
                    .listing()
                    .inspect_err(|error| on_status(Status::Warning(error.to_string())))
                    .ok()
            });
            Ok(serde_json::to_string(&Vec::from_iter(listed))?)
        })
    }
}
