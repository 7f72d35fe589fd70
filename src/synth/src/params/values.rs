//! A value for every parameter, and typed views of one layer, envelope, modulator or route.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::table::{Envelope, Global, Layer, Modulator, Route};
use super::{COUNT, ENVELOPES, LAYERS, MODULATORS, Param, ParamId, ROUTES, Row};

/// The fields of a part of the table that may be repeated.
pub(crate) trait Section: Copy + 'static {
    const PREFIX: &str;
    const COPIES: usize;
    const START: usize;
    const FIELDS: &[Self];
    const ROWS: &[Row];

    fn offset(self) -> usize;

    /// This field in the given copy, counted from 0.
    fn of(self, copy: usize) -> ParamId {
        ParamId((Self::START + copy * Self::ROWS.len() + self.offset()) as u16)
    }

    /// The copy and the field that `id` stands for, if it lies in this section.
    fn locate(id: ParamId) -> Option<(usize, Self)> {
        let index = id.index().checked_sub(Self::START)?;
        let copy = index / Self::ROWS.len();
        (copy < Self::COPIES).then(|| (copy, Self::FIELDS[index % Self::ROWS.len()]))
    }
}

macro_rules! place {
    ($section:ident, $prefix:literal, $copies:expr, $start:expr) => {
        impl Section for $section {
            const PREFIX: &str = $prefix;
            const COPIES: usize = $copies;
            const START: usize = $start;
            const FIELDS: &[Self] = $section::FIELDS;
            const ROWS: &[Row] = $section::ROWS;

            fn offset(self) -> usize {
                self as usize
            }
        }
    };
}

const fn after<S: Section>() -> usize {
    S::START + S::COPIES * S::ROWS.len()
}

place!(Global, "", 1, 0);
place!(Layer, "layer", LAYERS, after::<Global>());
place!(Envelope, "env", ENVELOPES, after::<Layer>());
place!(Modulator, "mod", MODULATORS, after::<Envelope>());
place!(Route, "route", ROUTES, after::<Modulator>());

/// Plain values, each within its parameter's domain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Values([f32; COUNT]);

impl Values {
    pub fn section<S: Section>(&self, copy: usize) -> Fields<'_, S> {
        Fields(&self.0[S::START + copy * S::ROWS.len()..][..S::ROWS.len()], PhantomData)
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
pub(crate) struct Fields<'a, S>(&'a [f32], PhantomData<S>);

impl<S: Section> Fields<'_, S> {
    pub fn is_on(self, field: S) -> bool {
        self[field] > 0.0
    }
}

impl<S: Section> Index<S> for Fields<'_, S> {
    type Output = f32;

    fn index(&self, field: S) -> &f32 {
        &self.0[field.offset()]
    }
}
