//! The effect's input: how it passes beside the sound, and the follower that listens to it.

use egui::{Align2, Rect, Ui, lerp, vec2};
use sough_synth::{Global, Section, Whole};

use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, panel, text};

pub const GROUPS: &[&[Global]] = &[
    &[
        Global::FollowerSource,
        Global::FollowerAttack,
        Global::FollowerRelease,
        Global::FollowerThreshold,
    ],
    &[Global::FollowerLowCut, Global::FollowerHighCut],
    &[Global::FollowerTrigger, Global::FollowerKey],
];

/// `level` is where the follower stands, from 0 to 1.
pub fn input(ui: &mut Ui, [upper, lower]: [Rect; 2], session: &mut Session, level: f32) {
    let mut row = Row::new(ui, upper, session, 0);
    row.heading("Input", "The track beside the sound", 3.0);
    row.group(Whole::FIELDS);
    let space = row.titled("Follower's level", 7.0).shrink2(vec2(0.0, 2.0));

    meter(row.ui, space, level, row.session.get(Global::FollowerThreshold.of(0)));
    let mut row = Row::new(ui, lower, session, 0);
    row.heading("Follower", "Moves routes, and ducks", 3.0);
    for fields in GROUPS {
        row.group(fields);
    }
    if !row.session.patch().uses(Global::FollowerTrigger.of(0)) {
        row.hint("In keys mode, transients can play notes.");
    }
}

/// It runs from the threshold to full scale.
fn meter(ui: &Ui, rect: Rect, level: f32, threshold_db: f32) {
    panel(ui, rect, theme::INSET);
    let mut space = rect.shrink2(vec2(10.0, 0.0));
    let reading = if level > 0.0 {
        format!("{:.0} dB", threshold_db * (1.0 - level))
    } else {
        "below".into()
    };
    text(
        ui,
        space.cut_right(42.0, GAP),
        Align2::RIGHT_CENTER,
        reading,
        theme::font(11.5),
        theme::DIM,
    );
    let track = Rect::from_center_size(space.center(), vec2(space.width(), 6.0));
    ui.painter().rect_filled(track, 3, theme::RAISED);
    ui.painter().rect_filled(track.with_max_x(lerp(track.x_range(), level)), 3, theme::ACCENT);
}
