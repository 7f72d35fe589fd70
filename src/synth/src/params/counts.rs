//! How many of each part a patch has.

/// How many layers a patch has.
pub const LAYERS: usize = 3;
/// How many modulators a patch has.
pub const MODULATORS: usize = 4;
/// How many routes a patch has.
pub const ROUTES: usize = 24;
/// How many macros a patch has.
pub const MACROS: usize = 4;
pub(crate) const ENVELOPES: usize = 2;
/// Every parameter. The compiler checks it against the table.
pub(crate) const COUNT: usize = 444;
