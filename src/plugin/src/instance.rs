//! One plugin in a project, with all that it has yet to tell the host.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use sough_library::Library;
use sough_synth::{ParamId, Sound};

use super::parameters::{Parameter, Parameters, macro_titles};
use super::{Layout, Variant};
use sough_editor::{Editor, Host, Shared};

/// A step of a gesture in the editor.
#[derive(Clone, Copy)]
pub enum Edit {
    Begin,
    /// With the new position.
    Set(f32),
    End,
}

/// The editor may run on a thread of its own, from which no format lets it call the host.
#[derive(Default)]
pub struct Outbox {
    /// Each with its parameter's host ID, the oldest first.
    pub edits: VecDeque<(u32, Edit)>,
    /// Something that the project stores has changed, by no gesture.
    pub is_dirty: bool,
    /// That has moved parameters, which the host is to read anew.
    pub has_moved: bool,
}

/// What the project gets when it is saved.
#[derive(Default)]
pub enum Saved {
    /// The sound that the instance opened with. Only the host has set parameters, if anyone has.
    #[default]
    Blank,
    /// The state of a newer Sough, which this one cannot play, as it came.
    Unread(Vec<u8>),
    /// A sound that was loaded, or edited in the editor.
    Chosen,
}

pub struct Instance {
    pub variant: Variant,
    pub shared: Arc<Shared>,
    pub parameters: Parameters,
    pub layout: Mutex<Layout>,
    pub outbox: Mutex<Outbox>,
    pub saved: Mutex<Saved>,
    /// The titles that the host was last told of.
    macro_titles: Mutex<Vec<(ParamId, String)>>,
    /// Made with the first window. It outlives each one, so that undo does too.
    editor: OnceLock<Arc<Mutex<Editor>>>,
}

impl Instance {
    pub fn new(variant: Variant) -> Arc<Self> {
        let shared = Shared::new(sough_editor::blank_sound(variant.has_input()));
        Arc::new(Self {
            variant,
            parameters: Parameters::new(&shared.sound, variant.has_input()),
            layout: Mutex::new(variant.layouts()[0]),
            outbox: Mutex::default(),
            saved: Mutex::default(),
            macro_titles: Mutex::new(macro_titles(&shared.sound)),
            editor: OnceLock::new(),
            shared,
        })
    }

    pub fn editor(&self) -> Arc<Mutex<Editor>> {
        let make = || Editor::new(self.shared.clone(), Library::user(), self.variant.has_input());
        self.editor.get_or_init(|| Arc::new(Mutex::new(make()))).clone()
    }

    /// Plays a preset that the user has picked in the host's browser. The host is then to read the parameters anew.
    pub fn load_preset(&self, mut sound: Sound) {
        if self.variant.has_input() {
            sound.keep_input();
        }
        self.shared.load(&sound, false);
        *self.saved.lock() = Saved::Chosen;
        self.parameters.take_changes(&self.shared.sound);
    }

    pub fn title(&self, parameter: &Parameter) -> String {
        let (titles, id) = (self.macro_titles.lock(), parameter.param.map(|param| param.id()));
        let named = titles.iter().find(|(other, _)| Some(*other) == id);
        named.map_or(parameter.label(), |(_, title)| title).to_owned()
    }

    /// Takes up the preset's names for the macros, and says whether the host must read them anew.
    pub fn update_titles(&self) -> bool {
        let titles = macro_titles(&self.shared.sound);
        std::mem::replace(&mut *self.macro_titles.lock(), titles.clone()) != titles
    }

    fn post(&self, id: ParamId, edit: impl FnOnce(&Parameter) -> Edit) {
        if let Some(parameter) = self.parameters.of(id) {
            let edit = (parameter.host_id, edit(parameter));
            let edits = &mut self.outbox.lock().edits;
            // A host that is not listening must not make a long drag pile up.
            if let (Some(&(last, Edit::Set(_))), Edit::Set(_)) = (edits.back(), edit.1)
                && last == edit.0
            {
                edits.pop_back();
            }
            edits.push_back(edit);
        }
    }
}

impl Host for Instance {
    fn begin(&self, id: ParamId) {
        self.post(id, |_| Edit::Begin);
    }

    fn set(&self, id: ParamId, value: f32) {
        *self.saved.lock() = Saved::Chosen;
        self.post(id, |parameter| {
            let position = parameter.position_of(value);
            parameter.set_known(position);
            Edit::Set(position)
        });
    }

    fn end(&self, id: ParamId) {
        self.post(id, |_| Edit::End);
    }

    fn mark_dirty(&self) {
        let has_moved = self.parameters.take_changes(&self.shared.sound);
        if has_moved {
            *self.saved.lock() = Saved::Chosen;
        }
        let mut outbox = self.outbox.lock();
        outbox.is_dirty = true;
        outbox.has_moved |= has_moved;
    }
}
