//! The list of sources: each one's type, its name in presets, and its file.
//!
//! Hosts store a source by its place in the list, so a new one goes at the end.

/// Calls a macro with the list.
macro_rules! with_sources {
    ($then:ident) => {
        $then! {
            Color "color" in color,
            Line "line" in line,
            Orbit "orbit" in orbit,
            Dust "dust" in dust,
            Input "input" in input,
            Spectrum "spectrum" in spectrum,
            Texture "texture" in texture,
            Grains "grains" in grains,
            Shots "shots" in shots,
            Call "call" in call,
        }
    };
}
pub(crate) use with_sources;
