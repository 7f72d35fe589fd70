//! A card for each modulator and envelope, and the controls of the one that is picked.

use egui::{Align2, Color32, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, lerp, pos2, vec2};
use sough_synth::{Envelope, Modulator, Readout, Section, Shape, Signal, preview};

use crate::display_data::{DisplayData, envelope};
use crate::layout::{Cut, GAP, Layout};
use crate::session::Session;
use crate::widgets::{Icon, Row, area, focus_ring, panel, source_handle, text};
use crate::{routing, theme};

const GROUPS: &[&[Modulator]] = &[
    &[Modulator::Sync, Modulator::Clock, Modulator::Once, Modulator::Rate],
    &[
        Modulator::Kind,
        Modulator::Curve,
        Modulator::Fractal,
        Modulator::Roughness,
        Modulator::Octaves,
        Modulator::Lacunarity,
        Modulator::Skew,
        Modulator::Jitter,
    ],
];
/// The cells of a modulator that lie behind and ahead of its playhead.
const PAST_CELLS: f64 = 2.0;
const FUTURE_CELLS: f64 = 4.0;

pub fn modulators(
    ui: &mut Ui,
    layout: &Layout,
    session: &mut Session,
    displays: &DisplayData,
    picked: &mut Signal,
) {
    panel(ui, layout.modulators, theme::PANEL);
    let mut cards = layout.modulators.shrink2(vec2(0.0, 2.0));
    let controls = cards.cut_bottom(layout.row, 2.0);
    cards.min += vec2(GAP, GAP - 2.0);
    // An envelope's card is three fifths as wide as a modulator's.
    let width = (cards.width() - 6.0 * GAP) / 5.2;
    for (index, source) in routing::MODULATORS.into_iter().enumerate() {
        let (plot, color) = card(ui, cards.cut_left(width, GAP), session, source, picked);
        scroll(ui, plot, &displays.readout, index, color);
    }
    for (index, source) in routing::ENVELOPES.into_iter().enumerate() {
        let (plot, color) = card(ui, cards.cut_left(0.6 * width, GAP), session, source, picked);
        let plot = plot.shrink2(vec2(GAP, 0.0));
        let place =
            |(time, level)| pos2(lerp(plot.x_range(), time), plot.bottom() - level * plot.height());
        let outline = envelope::outline(session.patch(), index);
        let points: Vec<Pos2> = outline.into_iter().map(place).collect();
        area(ui.painter(), &points, plot.bottom(), color.gamma_multiply(0.25));
        ui.painter().line(points, Stroke::new(1.5, color));
    }

    if let Some(index) = picked.modulator() {
        let mut row = Row::new(ui, controls, session, index);
        row.segments(Modulator::Shape, 1.7);
        for fields in GROUPS {
            row.group(fields);
        }
        row.others(&[&[Modulator::Shape][..], &GROUPS.concat()].concat());
        if row.session.get(Modulator::Shape.of(index)) == f32::from(Shape::Drawn) {
            super::drawing::drawing(
                row.ui,
                row.rest,
                row.session,
                index,
                theme::signal_color(*picked),
            );
        }
    } else {
        let index = usize::from(*picked == Signal::Env2);
        let mut row = Row::<Envelope>::new(ui, controls, session, index);
        let label = ["Shapes each note's level", "Drag it onto any knob"][index];
        row.heading(&format!("Env {}", index + 1), label, 2.9);
        row.others(&[]);
    }
}

/// Draws a card's frame and title. Returns the space for its curve, and the color for it.
fn card(
    ui: &Ui,
    rect: Rect,
    session: &Session,
    source: Signal,
    picked: &mut Signal,
) -> (Rect, Color32) {
    let response = source_handle(ui, rect, source, Sense::click_and_drag());
    if response.clicked() {
        *picked = source;
    }
    let color = theme::signal_color(source);
    let edge = match (*picked == source, response.hovered()) {
        (true, _) => Stroke::new(1.5, color),
        (false, true) => Stroke::new(1.0, theme::FAINT),
        (false, false) => Stroke::NONE,
    };
    ui.painter().rect(rect, theme::ROUND, theme::INSET, edge, StrokeKind::Inside);
    focus_ring(ui, &response);

    let mut plot = rect.shrink2(vec2(2.0, 5.0));
    let mut line = plot.cut_top(13.0, 4.0).shrink2(vec2(4.0, 0.0));
    Icon::Grip.paint(ui, line.cut_left(10.0, 3.0).center(), color);
    let name = routing::name(session.part(), source);
    text(ui, line, Align2::LEFT_CENTER, name, theme::bold(11.0), color);
    let routes = routing::count_from(session.patch(), source);
    let status = match routes {
        0 if source == Signal::Env1 => "level".to_owned(),
        0 if source == Signal::Env2 => "unused".to_owned(),
        0 => "drag to a knob".to_owned(),
        1 => "1 route".to_owned(),
        _ => format!("{routes} routes"),
    };
    let idle = routes == 0 && source != Signal::Env1;
    let dim = if idle { theme::FAINT } else { theme::DIM };
    text(ui, line, Align2::RIGHT_CENTER, status, theme::font(10.5), dim);
    (plot, color.gamma_multiply(if idle && *picked != source { 0.45 } else { 1.0 }))
}

/// A modulator moving past its playhead. Noise is a function of time, so its future is known too.
fn scroll(ui: &Ui, plot: Rect, readout: &Readout, index: usize, color: Color32) {
    // A fast modulator is shown in more cells, so that it scrolls no faster than the eye follows.
    let cell_seconds = readout.modulators[index].cells_per_second().recip().clamp(0.25, 1e4);
    let curve = |channel, cells: std::ops::Range<f64>, space: Rect| {
        let mut values = vec![0.0; space.width() as usize];
        let seconds = cells.start * cell_seconds..cells.end * cell_seconds;
        preview::modulator(readout, index, channel, seconds, &mut values);
        let step = space.width() / (values.len() - 1) as f32;
        let place = |(index, value): (usize, f32)| {
            pos2(
                space.left() + index as f32 * step,
                space.center().y - value * space.height() / 2.0,
            )
        };
        values.into_iter().enumerate().map(place).collect::<Vec<_>>()
    };
    let now = lerp(plot.x_range(), (PAST_CELLS / (PAST_CELLS + FUTURE_CELLS)) as f32);
    let (behind, ahead, painter) = (plot.with_max_x(now), plot.with_min_x(now), ui.painter());
    if readout.live.get(Modulator::Stereo.of(index)) > 0.0 {
        let right = curve(1, -PAST_CELLS..FUTURE_CELLS, plot);
        painter.line(right, Stroke::new(1.0, color.gamma_multiply(0.3)));
    }
    let (past, future) = (curve(0, -PAST_CELLS..0.0, behind), curve(0, 0.0..FUTURE_CELLS, ahead));
    let playhead = future[0];
    area(painter, &past, plot.bottom(), color.gamma_multiply(0.35));
    painter.line(past, Stroke::new(1.6, color));
    painter.line(future, Stroke::new(1.2, color.gamma_multiply(0.7)));
    painter.vline(now, plot.y_range(), (1.0, theme::TEXT.gamma_multiply(0.3)));
    painter.circle(playhead, 3.0, theme::TEXT, (1.0, theme::INSET));
}
