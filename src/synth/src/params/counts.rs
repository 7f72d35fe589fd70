//! How many of each part a patch has.

/// The most parts in a sound.
pub const MAX_PARTS: usize = 16;
/// How many layers a patch has.
pub const LAYERS: usize = 3;
/// How many modulators a patch has.
pub const MODULATORS: usize = 4;
/// How many routes a patch has.
pub const ROUTES: usize = 24;
/// How many macros a patch has.
pub const MACROS: usize = 4;
/// How many macros a scene has beside those of its parts.
pub const SCENE_MACROS: usize = 8;
pub(crate) const ENVELOPES: usize = 2;
/// Room for the parameters of a part, each of which may be a route's target.
pub const MOST_PARAMS: usize = 1024;
