//! An editor under test, with its own folder of presets and a host that records its calls.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sough_editor::{Editor, Host, Performer, Shared};
use sough_library::Library;
use sough_synth::{ParamId, Sound, Transport};
use tempfile::TempDir;

/// Each report as `begin KEY`, `set KEY`, `end KEY` or `dirty`.
#[derive(Clone, Default)]
pub struct Reports(Arc<Mutex<Vec<String>>>);

impl Reports {
    fn record(&self, what: &str, id: ParamId) {
        self.0.lock().unwrap().push(format!("{what} {}", id.param().key()));
    }

    /// Those since the last call, without repeats.
    pub fn take(&self) -> Vec<String> {
        let mut reports = std::mem::take(&mut *self.0.lock().unwrap());
        reports.dedup();
        reports
    }
}

impl Host for Reports {
    fn begin(&self, id: ParamId) {
        self.record("begin", id);
    }
    fn set(&self, id: ParamId, _: f32) {
        self.record("set", id);
    }
    fn end(&self, id: ParamId) {
        self.record("end", id);
    }
    fn mark_dirty(&self) {
        self.0.lock().unwrap().push("dirty".into());
    }
}

pub struct Fixture {
    pub harness: Harness<'static>,
    pub editor: Rc<RefCell<Editor>>,
    pub shared: Arc<Shared>,
    pub reports: Reports,
    pub folder: TempDir,
}

/// The left channel of the next 0.2 s, after 0.19 s in which envelopes and glides settle.
pub fn settled_output(player: &mut Performer) -> Vec<f32> {
    let (mut left, mut right) = (vec![0.0; 18_720], vec![0.0; 18_720]);
    player.begin(Transport::default());
    player.render(&mut left, &mut right);
    left.split_off(9120)
}

pub fn is_sounding(player: &mut Performer) -> bool {
    settled_output(player).iter().any(|sample| sample.abs() > 1e-5)
}

impl Fixture {
    /// The instrument's editor, open on this preset at the smallest size.
    pub fn new(preset: &str) -> Self {
        Self::with_input(preset, false)
    }

    pub fn with_input(preset: &str, has_input: bool) -> Self {
        let shared = Shared::new(Sound::from_toml(&format!("format = 1\n{preset}")).unwrap());
        let (folder, reports) = (tempfile::tempdir().unwrap(), Reports::default());
        let editor = Editor::new(shared.clone(), Library::at(folder.path()), has_input);
        let editor = Rc::new(RefCell::new(editor));
        let (opened, shown, host) = (editor.clone(), editor.clone(), reports.clone());
        let harness = Harness::builder()
            .with_size(Editor::MIN_SIZE)
            .with_step_dt(0.02)
            .with_context_setup(move |context| opened.borrow_mut().open(context, Arc::new(host)))
            .build_ui(move |ui| {
                // The harness leaves a margin, which a real window does not have.
                let window = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
                let mut ui = ui.new_child(window);
                ui.set_clip_rect(ui.max_rect());
                shown.borrow_mut().show(&mut ui, None);
            });
        Self { harness, editor, shared, reports, folder }
    }

    pub fn player(&self) -> Performer {
        Performer::new(self.shared.clone(), 48_000.0, false).unwrap()
    }

    /// A parameter as `--set` would take it.
    pub fn value(&self, key: &str) -> String {
        let id = ParamId::find(key).unwrap();
        id.param().format_exact(self.shared.sound.get(id))
    }

    pub fn number(&self, key: &str) -> f32 {
        self.value(key).parse().unwrap()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    pub fn center(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, true);
        self.button(pos, PointerButton::Primary, false);
        self.harness.run_steps(2);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.center(label));
    }

    pub fn right_click(&mut self, label: &str) {
        for pressed in [true, false] {
            self.button(self.center(label), PointerButton::Secondary, pressed);
        }
        self.harness.run_steps(2);
    }

    /// Turns the wheel up by this many notches, wherever the pointer is.
    pub fn wheel(&mut self, notches: f32, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(0.0, notches),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers,
        });
        self.harness.run_steps(2);
    }

    /// Presses at `from` and moves to `to`, without letting go.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        for share in [0.5, 1.0] {
            self.harness.hover_at(from.lerp(to, share));
            self.harness.step();
        }
    }

    pub fn drag_onto(&mut self, label: &str, target: &str) {
        self.drag(label, self.center(target) - self.center(label));
    }

    pub fn drag(&mut self, label: &str, by: Vec2) {
        let from = self.center(label);
        self.pull(from, from + by);
        self.button(from + by, PointerButton::Primary, false);
        self.harness.step();
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run_steps(3);
    }

    /// Replaces the text in the field that has the focus.
    pub fn type_text(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(2);
    }
}
