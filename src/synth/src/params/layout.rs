//! Where each parameter stands in the list of all. Nothing that is stored depends on that order.

use super::counts::{ENVELOPES, LAYERS, MAX_PARTS, MODULATORS, ROUTES};
use super::table::{Envelope, Global, Layer, Mix, Modulator, Route, Scene, Whole};

/// The number of parameters in a patch, and of those that follow them and belong to a scene as a whole.
pub const COUNT: usize = after::<Route>();
pub const SCENE_COUNT: usize = after::<Mix>() - COUNT;

/// Stands for a parameter while a program runs. Store its key instead, which never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ParamId(u16);

impl ParamId {
    /// Its position in [`Param::all`](crate::Param::all).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Global> for ParamId {
    fn from(field: Global) -> Self {
        field.of(0)
    }
}

/// The typed keys of a part of the table that may be repeated: `Layer::Cutoff.of(1)` stands for
/// `layer2.cutoff`.
pub trait Section: Copy + PartialEq + 'static {
    /// What its keys open with, before the copy's number.
    const PREFIX: &str;
    /// How many there are of it.
    const COPIES: usize;
    /// The index of its first parameter.
    const START: usize;
    /// Every field of one copy.
    const FIELDS: &[Self];

    /// Its place among those.
    fn offset(self) -> usize;

    /// This field in the given copy, counted from 0.
    #[inline(always)]
    fn of(self, copy: usize) -> ParamId {
        ParamId((Self::START + copy * Self::FIELDS.len() + self.offset()) as u16)
    }

    /// This field in every copy.
    fn each(self) -> impl Iterator<Item = ParamId> + Clone {
        (0..Self::COPIES).map(move |copy| self.of(copy))
    }

    /// The copy and the field that `id` stands for, if it lies in this section.
    fn locate(id: ParamId) -> Option<(usize, Self)> {
        let (index, fields) = (id.index().checked_sub(Self::START)?, Self::FIELDS.len());
        (index / fields < Self::COPIES).then(|| (index / fields, Self::FIELDS[index % fields]))
    }
}

macro_rules! place {
    ($section:ident, $prefix:literal, $copies:expr, $start:expr) => {
        impl Section for $section {
            const PREFIX: &str = $prefix;
            const COPIES: usize = $copies;
            const START: usize = $start;
            const FIELDS: &[Self] = $section::ALL;

            fn offset(self) -> usize {
                self as usize
            }
        }
    };
}

const fn after<S: Section>() -> usize {
    S::START + S::COPIES * S::FIELDS.len()
}

place!(Global, "", 1, 0);
place!(Layer, "layer", LAYERS, after::<Global>());
place!(Envelope, "env", ENVELOPES, after::<Layer>());
place!(Modulator, "mod", MODULATORS, after::<Envelope>());
place!(Route, "route", ROUTES, after::<Modulator>());
place!(Whole, "", 1, after::<Route>());
place!(Scene, "scene", 1, after::<Whole>());
place!(Mix, "part", MAX_PARTS, after::<Scene>());

impl Global {
    /// The macros, in order.
    pub const MACROS: [Self; super::MACROS] =
        [Self::Macro1, Self::Macro2, Self::Macro3, Self::Macro4];
}

impl Scene {
    /// The macros, in order.
    pub const MACROS: [Self; super::SCENE_MACROS] = {
        use Scene::*;
        [Macro1, Macro2, Macro3, Macro4, Macro5, Macro6, Macro7, Macro8]
    };
}

impl Layer {
    /// The octave sliders, from the lowest.
    pub const BANDS: [Self; 10] = {
        use Layer::*;
        [Band1, Band2, Band3, Band4, Band5, Band6, Band7, Band8, Band9, Band10]
    };
}

const _: () = assert!(COUNT <= super::counts::MOST_PARAMS);
