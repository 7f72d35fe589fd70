//! What a layer plays. Each source is one file that implements [`generator::Generator`], and one
//! line in `list.rs`.

pub mod band;
pub mod basis;
pub mod data;
pub mod generator;
pub mod list;
pub mod recording;
pub mod registry;
pub mod relay;
pub mod slot;
pub mod streams;

macro_rules! modules {
    ($($source:ident $name:literal in $module:ident,)*) => { $(pub mod $module;)* };
}
list::with_sources!(modules);
