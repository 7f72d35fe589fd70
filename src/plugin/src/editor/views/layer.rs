//! A layer's controls. Those of its source come from the source's own declaration.

use egui::{Rect, Ui};
use sough_analysis::COLORS;
use sough_synth::{Picture, Source};

use super::State;
use super::displays::is_band;
use crate::editor::layout::grid;
use crate::editor::session::Session;
use crate::editor::widgets::{Row, button};

/// Shown under More, like any control that does not fit its row.
const RARE: &[&str] = &["lacunarity", "limit", "restart", "follow", "seed", "wideband"];
/// These two groups follow a source's other controls.
const PITCH: &[&str] = &["freq", "tune", "unison", "detune"];
const STEREO: &[&str] = &["correlation", "channel_delay"];
/// What every source passes through.
const SHAPING_GROUPS: &[&[&str]] = &[
    &["poles", "cutoff", "resonance", "keytrack"],
    &["low_cut", "high_cut"],
    &["drive", "decay"],
    &["level", "pan", "width"],
];
/// The width of a row's first column, in knobs.
const FIRST_COLUMN: f32 = 3.0;

pub fn layer(ui: &mut Ui, [upper, lower]: [Rect; 2], session: &mut Session, state: &mut State) {
    let section = format!("layer{}", state.layer + 1);
    let mut row = Row::new(ui, upper, session, &section);
    row.segments("source", FIRST_COLUMN);
    let source = row.session.patch().sources()[state.layer];
    let Some(info) = source.info() else {
        return row.hint("This layer is silent. Pick a source to add it to the sound.");
    };
    // The bands have sliders among the displays.
    let mut placed: Vec<_> = info.params().filter(|name| is_band(info, name)).collect();
    let elsewhere = [RARE, PITCH, STEREO, &placed].concat();
    let timbre: Vec<_> = info.params().filter(|name| !elsewhere.contains(name)).collect();
    placed.extend(row.group(&timbre));
    if placed.contains(&"slope") {
        named_slopes(&mut row);
    }
    if info.picture == Picture::Curve {
        curve_buttons(&mut row, state);
    }
    if source.data_key().is_some() {
        let space = row.titled("Recording", 2.2);
        if button(row.ui, space, "Match a recording", "Match a recording", false).clicked() {
            state.browse_files();
        }
    }
    placed.extend([PITCH, STEREO].into_iter().flat_map(|names| row.group(names)));
    if source == Source::Input && !row.session.has_input {
        row.hint("Only Sough FX has an audio input.");
    }

    let mut row = Row::new(ui, lower, session, &section);
    if state.shows_more {
        row.heading("More", "Rarely needed controls", FIRST_COLUMN);
        placed.extend(["source", "filter"].into_iter().chain(SHAPING_GROUPS.concat()));
        row.others(&placed);
    } else {
        row.segments("filter", FIRST_COLUMN);
        for names in SHAPING_GROUPS {
            row.group(names);
        }
    }
}

fn named_slopes(row: &mut Row) {
    let (id, space) = (row.id("slope"), row.titled("Named slopes", 5.5));
    for (cell, (name, slope)) in grid(space, COLORS.len(), 1, 3.0).zip(COLORS) {
        let selected = (row.session.get(id) - slope as f32).abs() < 0.005;
        if button(row.ui, cell, &format!("Slope {name}"), name, selected).clicked() {
            row.session.set(id, slope as f32);
        }
    }
}

fn curve_buttons(row: &mut Row, state: &mut State) {
    let count = row.session.patch().points(state.layer).len();
    let title = format!("Curve of {count} point{}", if count == 1 { "" } else { "s" });
    let mut cells = grid(row.titled(&title, 5.4), 3, 1, 3.0);
    let mut clicked =
        |name| cells.next().is_some_and(|cell| button(row.ui, cell, name, name, false).clicked());
    let [loads, clears, resets] =
        ["Load a table", "Clear the curve", "Reset the bands"].map(&mut clicked);
    if loads {
        state.browse_files();
    }
    if clears && let Err(error) = row.session.edit(|it| it.patch.set_points(state.layer, &[])) {
        row.session.report(error);
    }
    if resets {
        let bands = super::displays::bands(row.session.patch(), state.layer);
        row.session.edit(|it| bands.iter().for_each(|&id| it.patch.set(id, id.param().default())));
    }
}
