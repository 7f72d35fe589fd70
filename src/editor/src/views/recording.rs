//! The dialog that asks which part of a recording to use, and what to make of it.

use std::ops::Range;
use std::path::PathBuf;

use egui::{Align2, CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, lerp, remap_clamp, vec2};
use sough_learn::{Method, Selection};
use sough_support::units::{rounded, show_time};

use super::dialogs::{dialog, main_button};
use crate::matching::Matching;
use crate::session::Session;
use crate::theme;
use crate::waveform::{Outline, Waveform};
use crate::widgets::{panel, text};

const METHODS: [(Method, &str, &str); 5] = [
    (Method::Texture, "Texture", "Rain, fire or surf, as statistics that bend far."),
    (Method::Grains, "Grains", "Any sound, truly and without end. Holds the audio."),
    (Method::Shots, "One-shots", "A new step or hit on each key. Holds the audio."),
    (Method::Steady, "Steady floor", "The room tone under any speech or bumps."),
    (Method::Density, "Smooth curve", "That floor as a few points to edit."),
];

const MORPH: (Method, &str, &str) =
    (Method::Texture, "Morph target", "A second texture, which the Morph knob leads to.");

pub struct MatchForm {
    path: PathBuf,
    waveform: Waveform,
    /// In seconds. With none, all is used.
    range: Option<Range<f64>>,
    /// The layer whose button was used.
    layer: Option<usize>,
}

impl MatchForm {
    pub fn new(path: PathBuf, layer: Option<usize>) -> std::io::Result<Self> {
        Ok(Self { waveform: Waveform::start(path.clone())?, path, range: None, layer })
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, session: &mut Session) -> bool {
        dialog(ui, "Match a recording", |ui| {
            ui.weak(self.path.file_name().unwrap_or_default().to_string_lossy());
            let (rect, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), 90.0), Sense::hover());
            panel(ui, rect, theme::INSET);
            match self.waveform.outcome() {
                Some(Ok(outline)) => {
                    _ = ui.label(pick_range(ui, rect.shrink(4.0), outline, &mut self.range))
                }
                Some(Err(problem)) => _ = ui.colored_label(theme::ALERT, problem),
                None => {
                    text(
                        ui,
                        rect,
                        Align2::CENTER_CENTER,
                        "Reading…",
                        theme::font(12.5),
                        theme::DIM,
                    );
                    ui.label("");
                }
            }
            let mut chosen = None;
            let morph = session.patch().texture_layer().map(|_| MORPH);
            for (index, (method, name, help)) in METHODS.into_iter().chain(morph).enumerate() {
                ui.horizontal(|ui| {
                    if ui.add_sized([110.0, 26.0], main_button(name)).clicked() {
                        chosen = Some((method, index == METHODS.len()));
                    }
                    ui.label(help);
                });
            }
            let replaced =
                self.layer.map_or("the present sound".into(), |it| format!("layer {}", it + 1));
            ui.weak(format!("The result replaces {replaced}. Undo brings that back."));
            let part = || {
                self.range
                    .clone()
                    .map_or_else(Selection::default, |span| Selection { span, skips: Vec::new() })
            };
            let onto = |morphs: bool| morphs.then(|| (session.sound().clone(), session.selected()));
            match chosen.map(|(method, morphs)| {
                let mut matching =
                    Matching::start(self.path.clone(), method, part(), onto(morphs))?;
                matching.layer = self.layer.filter(|_| !morphs).map(|it| (session.selected(), it));
                std::io::Result::Ok(matching)
            }) {
                Some(Ok(matching)) => session.matching = Some(matching),
                Some(Err(error)) => session.report(format!("Cannot start matching: {error}")),
                None => {}
            }
            ui.button("Cancel").clicked() || chosen.is_some()
        })
    }
}

/// Draws the outline, lets a drag choose the range and a click all of it, and says what is chosen.
fn pick_range(ui: &Ui, rect: Rect, outline: &Outline, range: &mut Option<Range<f64>>) -> String {
    let response = ui.interact(rect, ui.scope_id().with("waveform"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Waveform"));
    let seconds = |x: f32| outline.seconds * f64::from(remap_clamp(x, rect.x_range(), 0.0..=1.0));
    let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
    if let Some((from, to)) = ends.filter(|_| response.dragged()) {
        *range =
            Some(seconds(from.x.min(to.x))..seconds(from.x.max(to.x))).filter(|it| !it.is_empty());
    }
    range.take_if(|_| response.on_hover_cursor(CursorIcon::Text).clicked());
    let (columns, count) = (rect.width() as usize, outline.peaks.len());
    for column in (0..columns).filter(|_| count > 0) {
        let first = column * count / columns;
        let peaks = &outline.peaks[first..((column + 1) * count / columns).max(first + 1)];
        let reach = (peaks.iter().copied().fold(0.0, f32::max) * rect.height() / 2.0).max(0.5);
        let x = lerp(rect.x_range(), (column as f32 + 0.5) / columns as f32);
        let color = if range.as_ref().is_none_or(|it| it.contains(&seconds(x))) {
            theme::ACCENT
        } else {
            theme::FAINT
        };
        ui.painter().vline(x, rect.center().y - reach..=rect.center().y + reach, (1.0, color));
    }
    let shown = |seconds: f64| show_time(rounded(seconds, 2));
    match range {
        Some(range) => {
            format!("From {} to {}. Click to use all of it.", shown(range.start), shown(range.end))
        }
        None => format!("All {}. Drag across the part to use.", shown(outline.seconds)),
    }
}
