//! Memory that is reserved at once but not touched until it is needed.
//!
//! Most patches use few of the delay lines that an engine must be ready to use, and
//! untouched pages cost nothing. That is what lets 64 channels render in little memory.

use std::ops::{Deref, DerefMut};

/// Empty until [`claim`](Self::claim), which does not allocate.
pub struct LazyBuffer {
    samples: Vec<f32>,
    length: usize,
}

impl LazyBuffer {
    pub fn new(length: usize) -> Self {
        Self { samples: Vec::with_capacity(length), length }
    }

    /// Makes it whole. What was not in use before is silent.
    pub fn claim(&mut self) {
        self.samples.resize(self.length, 0.0);
    }

    pub fn release(&mut self) {
        self.samples.clear();
    }
}

impl Deref for LazyBuffer {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.samples
    }
}

impl DerefMut for LazyBuffer {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.samples
    }
}
