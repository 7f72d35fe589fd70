//! Lays the controls of one section out from left to right, leaving out what has no effect.

use std::marker::PhantomData;

use egui::{Align2, Rect, Ui, vec2};
use sough_synth::{Domain, Modulator, Param, ParamId, Section, Unit};

use super::{caption, knob, segments, switch, text};
use crate::layout::{Cut, grid};
use crate::session::Session;
use crate::{routing, theme};

/// The fullest row of a modulator, and of anything else, is this many knobs wide.
const KNOBS_ACROSS: (f32, f32) = (17.2, 16.2);
const MARGIN: f32 = 12.0;
const SWITCHES_PER_COLUMN: usize = 3;

pub struct Row<'a, S> {
    pub ui: &'a mut Ui,
    pub session: &'a mut Session,
    /// The remaining space.
    pub rest: Rect,
    /// Which layer, modulator or envelope it is.
    copy: usize,
    section: PhantomData<S>,
    knob_width: f32,
    is_empty: bool,
}

impl<'a, S: Section> Row<'a, S> {
    pub fn new(ui: &'a mut Ui, rect: Rect, session: &'a mut Session, copy: usize) -> Self {
        let rest = rect.shrink2(vec2(MARGIN, 2.0));
        let across = if S::PREFIX == Modulator::PREFIX { KNOBS_ACROSS.0 } else { KNOBS_ACROSS.1 };
        let knob_width = (rest.width() / across).min(96.0);
        Self { ui, session, rest, copy, section: PhantomData, knob_width, is_empty: true }
    }

    pub fn id(&self, field: S) -> ParamId {
        field.of(self.copy)
    }

    /// Space this many `knobs` wide under a heading.
    pub fn titled(&mut self, title: &str, knobs: f32) -> Rect {
        self.divide();
        let mut space = self.rest.cut_left(knobs * self.knob_width, 0.0).shrink2(vec2(0.0, 3.0));
        caption(self.ui, space.cut_top(12.0, 4.0), title);
        space
    }

    /// A title over a few words on what the row is for.
    pub fn heading(&mut self, title: &str, purpose: &str, knobs: f32) {
        let space = self.titled(title, knobs);
        text(self.ui, space, Align2::LEFT_TOP, purpose, theme::font(11.5), theme::FAINT);
    }

    /// Every choice of a parameter as a button, in two rows under its name. Where those would be
    /// too narrow there are three rows, and the name takes the first button's place.
    pub fn segments(&mut self, field: S, knobs: f32) {
        let (id, name) = (self.id(field), self.id(field).param().name());
        if !self.session.patch().uses(id) {
            return;
        }
        let count = id.param().domain().range().1 as usize + 1;
        if count <= 6 && 0.8 * count.div_ceil(2) as f32 <= knobs {
            let space = self.titled(name, knobs);
            return segments(self.ui, grid(space, count.div_ceil(2), 2, 3.0), self.session, id);
        }
        self.divide();
        let space = self.rest.cut_left(knobs * self.knob_width, 0.0).shrink2(vec2(0.0, 1.0));
        let mut cells = grid(space, (count + 1).div_ceil(3), 3, 3.0);
        caption(self.ui, cells.next().unwrap_or(space), name);
        segments(self.ui, cells, self.session, id);
    }

    /// A group of controls after a dividing line: menus and switches in columns, then knobs.
    /// Returns those that were shown: all that have an effect, if they fit.
    pub fn group(&mut self, fields: &[S]) -> Vec<S> {
        let mut shown = Vec::new();
        let ids =
            fields.iter().map(|&field| self.id(field)).filter(|&id| self.session.patch().uses(id));
        let (switches, knobs): (Vec<_>, Vec<_>) = ids
            .partition(|id| matches!(id.param().domain(), Domain::Choice { .. } | Domain::Toggle));
        if switches.is_empty() && knobs.is_empty() {
            return shown;
        }
        self.divide();
        for column in switches.chunks(SWITCHES_PER_COLUMN) {
            if !self.fits(2.3) {
                break;
            }
            shown.extend(column.iter().filter_map(|&id| Some(S::locate(id)?.1)));
            let space = self.rest.cut_left(2.3 * self.knob_width, 4.0).shrink2(vec2(0.0, 2.0));
            let height =
                (space.height() + 3.0) / SWITCHES_PER_COLUMN as f32 * column.len() as f32 - 3.0;
            let space = Rect::from_center_size(space.center(), vec2(space.width(), height));
            for (cell, &id) in grid(space, 1, column.len(), 3.0).zip(column) {
                switch(self.ui, cell, self.session, id, &title(id.param()));
            }
        }
        for id in knobs {
            // A slope has the longest unit, and a few names are long too.
            let is_long = id.param().domain().unit() == Unit::DecibelsPerOctave
                || id.param().name().len() > 10;
            let wider = if is_long { 1.3 } else { 1.0 };
            if !self.fits(wider) {
                break;
            }
            shown.extend(S::locate(id).map(|(_, field)| field));
            let cell = self.rest.cut_left(wider * self.knob_width, 0.0);
            knob(self.ui, cell, self.session, id, &title(id.param()));
        }
        shown
    }

    /// A sentence in the remaining space.
    pub fn hint(&self, sentence: &str) {
        let space = self.rest.shrink2(vec2(20.0, 0.0));
        text(self.ui, space, Align2::LEFT_CENTER, sentence, theme::font(12.5), theme::DIM);
    }

    /// The last knob may reach into the margin.
    fn fits(&self, knobs: f32) -> bool {
        knobs * self.knob_width <= self.rest.width() + MARGIN
    }

    /// The parameters of the section that are not among `placed`, so that none is out of reach.
    pub fn others(&mut self, placed: &[S]) {
        self.group(&Vec::from_iter(
            S::FIELDS.iter().copied().filter(|field| !placed.contains(field)),
        ));
    }

    fn divide(&mut self) {
        if !std::mem::take(&mut self.is_empty) {
            let line = self.rest.cut_left(0.2 * self.knob_width, 0.0).shrink2(vec2(0.0, 8.0));
            self.ui.painter().vline(line.center().x, line.y_range(), (1.0, theme::LINE));
        }
    }
}

fn title(param: &Param) -> String {
    routing::title_case(param.name())
}
