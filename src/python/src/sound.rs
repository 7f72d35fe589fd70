//! A sound as Python holds it, and the stream that plays one.

use std::path::PathBuf;

use anyhow::anyhow;
use pyo3::prelude::*;
use sough_library::{Draft, check_sound_name, write_sound};
use sough_render::{OnStatus, Options, Status, load_preset_or_recording};
use sough_synth::no_effect::Purpose;

use crate::arrays::{Array, to_array};
use crate::job::{Outcome, parse, run};

#[pyclass(frozen, module = "sough._core")]
pub struct Sound(pub sough_synth::Sound);

/// A sound, or its name or path.
#[derive(FromPyObject)]
enum Named {
    Sound(Py<Sound>),
    Path(PathBuf),
}

impl Named {
    fn draft(&self, on_status: OnStatus) -> anyhow::Result<Draft> {
        Ok(match self {
            Self::Sound(sound) => sound.get().0.clone().into(),
            Self::Path(path) => load_preset_or_recording(path, on_status)?,
        })
    }
}

/// What `render` has as `--with`, `--set`, `--automate` and `--seed`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    with: Vec<(Named, f32)>,
    set: Vec<String>,
    automate: Vec<String>,
    seed: Option<String>,
}

#[pymethods]
impl Sound {
    /// With `draws`, a seed of 0 is replaced, as it is for a render.
    #[staticmethod]
    fn load(py: Python, sound: Named, changes: Changes, draws: bool) -> Outcome<Self> {
        run(py, |on_status| {
            let mut draft = sound.draft(on_status)?;
            for (other, level_db) in &changes.with {
                draft.add(other.draft(on_status)?, *level_db)?;
            }
            for change in &changes.set {
                draft.change(&change.parse().map_err(anyhow::Error::msg)?)?;
            }
            let seed =
                changes.seed.as_deref().map(sough_support::units::whole(0..=sough_synth::MAX_SEED));
            let seed = seed.transpose().map_err(|problem| anyhow!("<seed>: {problem}"))?;
            let remark = if draws {
                draft.seed(seed).map(|drawn| Status::Note(format!("seed {drawn}")))
            } else {
                draft.seed_without_drawing(seed).map(Status::Warning)
            };
            remark.into_iter().for_each(&mut *on_status);
            draft.automate(&changes.automate, None)?;
            draft
                .warnings(Purpose::Audio)
                .into_iter()
                .map(Status::Warning)
                .for_each(&mut *on_status);
            draft.notes.into_iter().map(Status::Note).for_each(on_status);
            Ok(Self(draft.sound))
        })
    }

    #[staticmethod]
    fn from_toml(py: Python, text: &str, name: &str) -> Outcome<Self> {
        run(py, |_| Ok(Self(sough_synth::Sound::from_toml(text)?.named(name))))
    }

    fn to_toml(&self, py: Python) -> String {
        py.detach(|| self.0.to_toml())
    }

    fn save(&self, py: Python, path: PathBuf) -> Outcome<()> {
        run(py, |_| {
            check_sound_name(&path)?;
            Ok(write_sound(&path, &self.0, false)?)
        })
    }

    /// The name by which a scene's keys would call its first part.
    #[getter]
    fn name(&self) -> &str {
        &self.0.first().name
    }

    #[getter]
    fn title(&self) -> String {
        self.0.title()
    }

    #[getter]
    fn seed(&self) -> u32 {
        self.0.seed()
    }
}

#[pyclass(module = "sough._core")]
pub struct Stream(std::sync::Mutex<sough_render::Stream>);

#[pymethods]
impl Stream {
    #[staticmethod]
    fn open(py: Python, sound: &Sound, words: Vec<String>) -> Outcome<Self> {
        run(py, |on_status| {
            let stream =
                sough_render::Stream::new(sound.0.clone(), parse::<Options>(&words)?, on_status)?;
            Ok(Self(stream.into()))
        })
    }

    fn read<'py>(&mut self, py: Python<'py>, frames: u64) -> Outcome<Array<'py>> {
        to_array(py, run(py, |on_status| Ok(self.stream().read(frames, on_status)?)))
    }

    fn seek(&mut self, py: Python, frame: u64) -> Outcome<()> {
        run(py, |on_status| Ok(self.stream().seek(frame, on_status)?))
    }

    fn tell(&mut self) -> u64 {
        self.stream().position()
    }
}

impl Stream {
    /// Python lets one thread at a time borrow it, so the mutex is never locked. It only makes the class `Sync`.
    fn stream(&mut self) -> &mut sough_render::Stream {
        self.0.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}
