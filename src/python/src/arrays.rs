//! Audio on its way between NumPy and the jobs.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use sough_audio::{Audio, Samples};

use crate::job::Outcome;

/// Frames by channels.
pub type Array<'py> = Bound<'py, PyArray2<f32>>;

/// A path, or an array in C order with its rate and the bits that its integers had.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Array(PyReadonlyArray2<'py, f32>, u32, Option<u32>),
    File(PathBuf),
}

impl Given<'_> {
    /// An array is copied, since another thread may write to it while the job runs.
    pub fn audio(self) -> PyResult<Audio> {
        Ok(match self {
            Self::File(path) => Audio::File(path),
            Self::Array(array, rate, integer_bits) => {
                let (channels, values) = (array.shape()[1], array.to_vec()?);
                Audio::Samples(Arc::new(Samples { rate, channels, integer_bits, values }))
            }
        })
    }
}

/// Hands a job's samples over without a copy.
pub fn to_array(py: Python, outcome: Outcome<Samples>) -> Outcome<Array> {
    let (Samples { channels, values, .. }, remarks) = outcome?;
    let shape = [values.len() / channels, channels];
    Ok((values.into_pyarray(py).reshape(shape)?, remarks))
}
