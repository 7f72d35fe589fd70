//! The Vorbis comments of a FLAC or Ogg file.

use super::{Layout, Recipe, Spec};

/// Holds the recipe as JSON.
pub const RECIPE: &str = "SOUGH_RECIPE";
/// The ID of the FLAC application blocks that hold a recipe which is too long for a tag.
pub const RECIPE_BLOCK: &str = "sogh";
/// A FLAC block holds 16 MiB, and readers take no longer packet in Ogg.
pub const MAX_RECIPE_BYTES: usize = 15 << 20;
/// Gives a layout other than the usual one (RFC 9639, 8.6.2).
pub const CHANNEL_MASK: &str = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK";

pub fn tags(spec: &Spec, recipe: &Recipe, is_loop: bool) -> Vec<(&'static str, String)> {
    let mut tags = vec![("ENCODER", Recipe::software()), ("COMMENT", recipe.command_line())];
    // Engines read LOOPSTART with either of the others. LOOPEND is the first frame past the loop.
    if let Some(frames) = spec.frames.filter(|_| is_loop) {
        let points = [("LOOPSTART", 0), ("LOOPLENGTH", frames), ("LOOPEND", frames)];
        tags.extend(points.map(|(name, frame)| (name, frame.to_string())));
    }
    if let Layout { channels: 3.., mask } = spec.layout {
        tags.push((CHANNEL_MASK, format!("0x{mask:04X}")));
    }
    tags.extend(Some(recipe.to_json()).filter(|json| holds(json)).map(|json| (RECIPE, json)));
    tags
}

/// Whether a tag can hold this recipe.
pub fn holds(json: &str) -> bool {
    json.len() <= MAX_RECIPE_BYTES
}
