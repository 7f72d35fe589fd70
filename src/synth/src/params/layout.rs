//! Where each parameter stands in the list of all. Hosts show that order, so a release freezes it.
//!
//! The sections come first, each copy in one piece. Layer rows that are newer than the first
//! release follow, each row for every layer in turn, so that another row moves nothing.

use super::counts::{COUNT, ENVELOPES, LAYERS, MODULATORS, ROUTES};
use super::table::{Envelope, Global, Layer, Modulator, Route, Row};

/// Stands for a parameter while a program runs. Store its key instead, which never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ParamId(u16);

impl ParamId {
    /// Its position in [`Param::all`](crate::Param::all).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The fields of a part of the table that may be repeated.
pub(crate) trait Section: Copy + 'static {
    const PREFIX: &str;
    const COPIES: usize;
    const START: usize;
    /// How many rows of each copy stand together from `START` on.
    const STRIDE: usize;
    const FIELDS: &[Self];
    const ROWS: &[Row];

    fn offset(self) -> usize;

    /// This field in the given copy, counted from 0.
    #[inline(always)]
    fn of(self, copy: usize) -> ParamId {
        ParamId(match self.offset().checked_sub(Self::STRIDE) {
            None => Self::START + copy * Self::STRIDE + self.offset(),
            Some(row) => APPENDED_START + row * Self::COPIES + copy,
        } as u16)
    }

    /// The copy and the field that `id` stands for, if it lies in this section.
    fn locate(id: ParamId) -> Option<(usize, Self)> {
        let (copy, row) = match id.index().checked_sub(APPENDED_START) {
            Some(index) => (index % Self::COPIES, Self::STRIDE + index / Self::COPIES),
            None => {
                let index = id.index().checked_sub(Self::START)?;
                (index / Self::STRIDE, index % Self::STRIDE)
            }
        };
        Self::FIELDS.get(row).filter(|_| copy < Self::COPIES).map(|&field| (copy, field))
    }
}

macro_rules! place {
    ($section:ident, $prefix:literal, $copies:expr, $start:expr, $stride:expr) => {
        impl Section for $section {
            const PREFIX: &str = $prefix;
            const COPIES: usize = $copies;
            const START: usize = $start;
            const STRIDE: usize = $stride;
            const FIELDS: &[Self] = $section::FIELDS;
            const ROWS: &[Row] = $section::ROWS;

            fn offset(self) -> usize {
                self as usize
            }
        }
    };
}

const fn after<S: Section>() -> usize {
    S::START + S::COPIES * S::STRIDE
}

place!(Global, "", 1, 0, Global::ROWS.len());
place!(Layer, "layer", LAYERS, after::<Global>(), Layer::Wideband as usize + 1);
place!(Envelope, "env", ENVELOPES, after::<Layer>(), Envelope::ROWS.len());
place!(Modulator, "mod", MODULATORS, after::<Envelope>(), Modulator::ROWS.len());
place!(Route, "route", ROUTES, after::<Modulator>(), Route::ROWS.len());

const APPENDED_START: usize = after::<Route>();

const _: () = assert!(
    COUNT == APPENDED_START + LAYERS * (Layer::ROWS.len() - Layer::STRIDE),
    "each new layer row adds 3 to `COUNT` in params/counts.rs"
);
