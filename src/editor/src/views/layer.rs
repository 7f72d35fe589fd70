//! A layer's controls. Those of its source come from the source's own declaration.

use std::sync::LazyLock;

use egui::{Rect, Ui};
use sough_analysis::COLORS;
use sough_synth::{Factory, Layer, Patch, Picture, Section, Source};

use super::State;
use crate::layout::{Cut, grid};
use crate::session::Session;
use crate::widgets::{Row, button, pick, sense_click};

/// Shown under More, like any control that does not fit its row.
const RARE: &[Layer] =
    &[Layer::Lacunarity, Layer::Limit, Layer::Restart, Layer::Follow, Layer::Seed, Layer::Wideband];
/// These two groups follow a source's other controls.
const PITCH: &[Layer] = &[Layer::Freq, Layer::Tune, Layer::Unison, Layer::Detune];
const STEREO: &[Layer] = &[Layer::Correlation, Layer::ChannelDelay];
/// What every source passes through.
const SHAPING_GROUPS: &[&[Layer]] = &[
    &[Layer::Poles, Layer::Cutoff, Layer::Resonance, Layer::Keytrack],
    &[Layer::LowCut, Layer::HighCut],
    &[Layer::Drive, Layer::Decay],
    &[Layer::Level, Layer::Pan, Layer::Width],
];
/// The width of a row's first column, in knobs.
const FIRST_COLUMN: f32 = 3.0;
const SOURCE_COLUMN: f32 = 4.0;

pub fn layer(ui: &mut Ui, [upper, lower]: [Rect; 2], session: &mut Session, state: &mut State) {
    let mut row = Row::new(ui, upper, session, state.layer);
    row.segments(Layer::Source, SOURCE_COLUMN);
    let source = row.session.patch().sources()[state.layer];
    let Some(info) = source.info() else {
        return row.hint("This layer is silent. Pick a source to add it to the sound.");
    };
    // The bands have sliders among the displays.
    let mut placed = Layer::BANDS.to_vec();
    let elsewhere = [RARE, PITCH, STEREO, &placed].concat();
    let timbre: Vec<_> =
        info.params().iter().copied().filter(|name| !elsewhere.contains(name)).collect();
    placed.extend(row.group(&timbre));
    if placed.contains(&Layer::Slope) {
        named_slopes(&mut row);
    }
    if info.picture == Picture::Curve {
        curve_buttons(&mut row, state);
    }
    if source.data_key().is_some() {
        recording_buttons(&mut row, source, state);
    }
    placed.extend([PITCH, STEREO].into_iter().flat_map(|names| row.group(names)));
    if source == Source::Input && !row.session.has_input {
        row.hint("Only Sough FX has an audio input.");
    }

    let mut row = Row::new(ui, lower, session, state.layer);
    if state.shows_more {
        row.heading("More", "Rarely needed controls", FIRST_COLUMN);
        placed.extend(
            [Layer::Source, Layer::Filter, Layer::Mute, Layer::Solo]
                .into_iter()
                .chain(SHAPING_GROUPS.concat()),
        );
        row.others(&placed);
    } else {
        row.segments(Layer::Filter, FIRST_COLUMN);
        for names in SHAPING_GROUPS {
            row.group(names);
        }
    }
}

/// The factory presets that play a texture, each with its title.
static TEXTURES: LazyLock<Vec<(String, Patch)>> = LazyLock::new(|| {
    let parts =
        Factory::presets().map(Factory::preset).filter(|part| part.patch.texture_layer().is_some());
    let mut textures: Vec<(String, Patch)> = Vec::new();
    for part in parts {
        // Some presets share one.
        if !textures.iter().any(|(_, own)| {
            own.texture_layer().is_some_and(|layer| own.has_texture_of(layer, &part.patch))
        }) {
            textures.push((part.about.title, part.patch));
        }
    }
    textures
});

fn recording_buttons(row: &mut Row<Layer>, source: Source, state: &mut State) {
    let (layer, patch) = (state.layer, row.session.patch());
    let title = if patch.lacks_audio(layer) { "No recording yet" } else { "Recording" };
    let mut space = row.titled(title, 2.2);
    if source == Source::Texture {
        let own = TEXTURES.iter().find(|it| row.session.patch().has_texture_of(layer, &it.1));
        let response = sense_click(
            row.ui,
            space.cut_top(space.height() / 2.0 - 1.0, 2.0),
            "Factory texture",
            false,
        );
        let titles = Vec::from_iter(TEXTURES.iter().map(|it| it.0.as_str()));
        if let Some(index) =
            pick(row.ui, &response, ["", own.map_or("Factory…", |it| &it.0)], &titles)
        {
            row.session.edit(|part| part.patch.take_texture(layer, &TEXTURES[index].1));
        }
    }
    if button(row.ui, space, "Match a recording", "Match a recording", false).clicked() {
        state.browse_files();
        state.files.layer = Some(layer);
    }
}

fn named_slopes(row: &mut Row<Layer>) {
    let (id, space) = (row.id(Layer::Slope), row.titled("Named slopes", 5.5));
    for (cell, (name, slope)) in grid(space, COLORS.len(), 1, 3.0).zip(COLORS) {
        let selected = (row.session.get(id) - slope as f32).abs() < 0.005;
        if button(row.ui, cell, &format!("Slope {name}"), name, selected).clicked() {
            row.session.set(id, slope as f32);
        }
    }
}

fn curve_buttons(row: &mut Row<Layer>, state: &mut State) {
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
        let bands = Layer::BANDS.map(|band| band.of(state.layer));
        row.session.edit(|it| bands.iter().for_each(|&id| it.patch.set(id, id.param().default())));
    }
}
