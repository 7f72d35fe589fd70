//! A host's audio buffers. It may pass any number of channels, any of them may be null, and an
//! output may be the same memory as an input.

#![allow(unsafe_code)]

use std::marker::PhantomData;

pub struct Channels<'a> {
    list: *const *mut f32,
    count: usize,
    frames: usize,
    memory: PhantomData<&'a mut [f32]>,
}

impl Channels<'_> {
    pub const NONE: Self =
        Self { list: std::ptr::null(), count: 0, frames: 0, memory: PhantomData };

    /// # Safety
    ///
    /// `list` is null or holds `count` pointers. Each of those is null or leads to `frames` samples,
    /// which nothing else touches while this value lives.
    pub unsafe fn new(list: *const *mut f32, count: usize, frames: usize) -> Self {
        Self { list, count: if list.is_null() { 0 } else { count }, frames, memory: PhantomData }
    }

    /// Where `length` samples from `start` lie, if the host has them.
    fn locate(&self, channel: usize, start: usize, length: usize) -> Option<*mut f32> {
        // SAFETY: `new` was promised that the list is this long.
        let samples = (channel < self.count).then(|| unsafe { *self.list.add(channel) })?;
        (!samples.is_null() && start + length <= self.frames).then(|| samples.wrapping_add(start))
    }

    /// Fills `samples` from frame `start` on, and says whether the channel exists.
    pub fn read(&self, channel: usize, start: usize, samples: &mut [f32]) -> bool {
        let source = self.locate(channel, start, samples.len());
        // SAFETY: `locate` has checked the range.
        source.map(|it| unsafe { it.copy_to(samples.as_mut_ptr(), samples.len()) }).is_some()
    }

    pub fn write(&mut self, channel: usize, start: usize, samples: &[f32]) {
        if let Some(target) = self.locate(channel, start, samples.len()) {
            // SAFETY: `locate` has checked the range.
            unsafe { target.copy_from(samples.as_ptr(), samples.len()) };
        }
    }

    /// Silences the channels from `first` on.
    pub fn clear_from(&mut self, first: usize) {
        for target in (first..self.count).filter_map(|it| self.locate(it, 0, self.frames)) {
            // SAFETY: `locate` has checked the range.
            unsafe { target.write_bytes(0, self.frames) };
        }
    }
}
