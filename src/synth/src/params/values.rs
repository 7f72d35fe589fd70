//! A value for every parameter, and typed views of one layer, envelope, modulator or route.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::layout::COUNT;
use super::layout::{ParamId, Section};
use super::param::Param;
use super::table::Global;

/// Plain values, each within its parameter's domain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Values([f32; COUNT]);

impl Values {
    pub fn section<S: Section>(&self, copy: usize) -> Fields<'_, S> {
        Fields { values: self, copy, section: PhantomData }
    }
}

impl Default for Values {
    fn default() -> Self {
        Self(std::array::from_fn(|index| Param::all()[index].default()))
    }
}

impl Index<ParamId> for Values {
    type Output = f32;

    fn index(&self, id: ParamId) -> &f32 {
        &self.0[id.index()]
    }
}

impl IndexMut<ParamId> for Values {
    fn index_mut(&mut self, id: ParamId) -> &mut f32 {
        &mut self.0[id.index()]
    }
}

impl Index<Global> for Values {
    type Output = f32;

    fn index(&self, field: Global) -> &f32 {
        &self[field.of(0)]
    }
}

/// The values of one copy of a section.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a, S> {
    values: &'a Values,
    copy: usize,
    section: PhantomData<S>,
}

impl<S: Section> Fields<'_, S> {
    pub fn is_on(self, field: S) -> bool {
        self[field] > 0.0
    }
}

impl<S: Section> Index<S> for Fields<'_, S> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, field: S) -> &f32 {
        &self.values[field.of(self.copy)]
    }
}
