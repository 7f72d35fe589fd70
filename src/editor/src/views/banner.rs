//! The line under the header that shows a problem, a result, or the progress of a background task.

use egui::text::LayoutJob;
use egui::{Align2, Key, Rect, Role, Sense, Ui, WidgetInfo};

use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme;
use crate::widgets::{Icon, button, icon_button, text};

pub struct Banner {
    message: String,
    is_problem: bool,
    /// A problem with a device stays for as long as it lasts.
    can_dismiss: bool,
    progress: Option<f32>,
}

impl Banner {
    /// What there is to say, if anything.
    pub fn new(session: &Session, device_problem: Option<String>) -> Option<Self> {
        let (notice, task) = (session.notice(), session.matching.as_ref());
        let status = task.map(|task| task.title()).or_else(|| session.status.clone());
        let is_problem = notice.is_some() || (device_problem.is_some() && status.is_none());
        let dismissible = notice.or(status);
        let can_dismiss = dismissible.is_some();
        let message = dismissible.into_iter().chain(device_problem).reduce(|a, b| a + "\n" + &b)?;
        let progress = task.filter(|_| !is_problem).map(|task| task.progress());
        Some(Self { message, is_problem, can_dismiss, progress })
    }

    pub fn show(self, ui: &Ui, rect: Rect, session: &mut Session) {
        let (color, sign) =
            if self.is_problem { (theme::ALERT, "!") } else { (theme::ACCENT, "i") };
        ui.painter().rect_filled(rect, theme::ROUND, theme::PANEL.lerp_to_gamma(color, 0.2));
        let mut rest = rect.shrink(3.0);
        let mark = rest.cut_left(30.0, 0.0);
        ui.painter().circle_filled(mark.center(), 8.0, color);
        text(ui, mark, Align2::CENTER_CENTER, sign, theme::bold(12.0), theme::BACKGROUND);
        if let Some(progress) = self.progress {
            let cancel = rest.cut_right(70.0, 2.0 * GAP).shrink(3.0);
            if button(ui, cancel, "Cancel matching", "Cancel", false).clicked() {
                session.matching = None;
            }
            progress_bar(ui, rest.cut_right(0.4 * rest.width(), GAP), progress);
        } else if self.can_dismiss
            && (icon_button(ui, rest.cut_right(30.0, 0.0), Icon::Close, "Dismiss", true)
                || ui.input(|input| input.key_pressed(Key::Escape)))
        {
            session.dismiss_notice();
        }
        let mut job =
            LayoutJob::simple(self.message.clone(), theme::font(12.0), theme::TEXT, rest.width());
        job.wrap.max_rows = 2;
        let galley = ui.painter().layout_job(job);
        let bounds = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rest);
        ui.painter().galley(bounds.min, galley, theme::TEXT);
        let response = ui.interact(bounds, ui.scope_id().with("banner"), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &self.message));
        response.on_hover_text(self.message);
    }
}

fn progress_bar(ui: &Ui, mut rect: Rect, progress: f32) {
    let (readout, percent) = (rect.cut_right(36.0, GAP), format!("{:.0}%", 100.0 * progress));
    text(ui, readout, Align2::RIGHT_CENTER, percent, theme::font(12.0), theme::TEXT);
    let mut track = Rect::from_center_size(rect.center(), [rect.width(), 6.0].into());
    ui.painter().rect_filled(track, 3, theme::BACKGROUND);
    ui.painter().rect_filled(track.cut_left(progress * rect.width(), 0.0), 3, theme::ACCENT);
}
