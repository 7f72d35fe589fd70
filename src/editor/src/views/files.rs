//! A file browser for recordings, Scala tunings, tables of curves, and presets that lie outside the library.

use std::env::home_dir;
use std::path::{Path, PathBuf};

use egui::{Align2, Key, Rect, Ui};
use sough_library::{Error, Library, load_keymap, load_scale, read_curve, read_sound};
use sough_synth::{Layer, Part, Section, Source};

use super::recording::MatchForm;
use super::{Overlay, Page, State};
use crate::layout::{Cut, GAP};
use crate::preferences::Preferences;
use crate::session::Session;
use crate::theme;
use crate::widgets::list::{LINE_HEIGHT, line, list};
use crate::widgets::{button, caption, text, text_field};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Folder,
    Scale,
    Keymap,
    Table,
    Recording,
    Preset,
}

impl Kind {
    fn of(path: &Path) -> Option<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if path.is_dir() => Some(Self::Folder),
            Some("scl") => Some(Self::Scale),
            Some("kbm") => Some(Self::Keymap),
            Some("csv" | "tsv" | "txt" | "frd") => Some(Self::Table),
            Some(extension) if sough_audio::EXTENSIONS.contains(&extension) && path.is_file() => {
                Some(Self::Recording)
            }
            Some("toml") => Some(Self::Preset),
            _ => None,
        }
    }

    fn label(self) -> &'static str {
        ["folder", "scale", "keyboard map", "table of a curve", "recording", "preset"]
            [self as usize]
    }
}

#[derive(Default)]
pub struct Files {
    /// The layer that a recording is picked for.
    pub layer: Option<usize>,
    /// The folder that was last entered.
    folder: Option<PathBuf>,
    typed: String,
    /// The folder's contents with their names, once it has been read.
    listing: Option<Vec<(Kind, String, PathBuf)>>,
}

/// `top` is the space for the path.
pub fn show(
    ui: &mut Ui,
    [mut top, mut rect]: [Rect; 2],
    session: &mut Session,
    library: &Library,
    state: &mut State,
) {
    if state.files.listing.is_none() {
        let last = Preferences::read(library).ok().and_then(|it| it.folder);
        let folders = [state.files.folder.clone(), last, Some(library.folder().into()), home_dir()];
        let folder = folders.into_iter().flatten().find(|folder| folder.is_dir());
        open(&folder.unwrap_or(".".into()), session, library, state);
    }
    let Files { typed, listing, .. } = &mut state.files;
    let places = [("Presets", Some(library.folder().into())), ("Home", home_dir())];
    let place = places.map(|(name, path)| {
        let is_clicked =
            button(ui, top.cut_right(64.0, GAP), &format!("{name} folder"), name, false).clicked();
        path.filter(|_| is_clicked)
    });
    let field = text_field(ui, top, "Path of a folder or a file", typed);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    // File managers copy paths within quotes.
    let mut picked = entered.then(|| PathBuf::from(typed.trim().trim_matches('"')));
    picked = picked.into_iter().chain(place.into_iter().flatten()).next();
    tuning(ui, rect.cut_bottom(LINE_HEIGHT, GAP), session);

    let listing = listing.get_or_insert_default();
    if listing.len() <= 1 {
        let label = "No recordings, tunings, tables or presets in this folder.";
        text(ui, rect, Align2::CENTER_CENTER, label, theme::font(13.0), theme::DIM);
    }
    list(ui, rect, "files", listing.len(), None, |ui, index| {
        let (kind, name, path) = &listing[index];
        let (response, mut space) = line(ui, index, name, false);
        let label = space.cut_right(100.0, GAP);
        text(ui, label, Align2::RIGHT_CENTER, kind.label(), theme::font(11.0), theme::FAINT);
        let color = if *kind == Kind::Folder { theme::DIM } else { theme::TEXT };
        text(ui, space, Align2::LEFT_CENTER, name, theme::font(12.5), color);
        if response.clicked() && !response.double_clicked() {
            picked = Some(path.clone());
        }
    });
    if let Some(path) = picked {
        open(&path, session, library, state);
    }
}

/// Enters a folder, or uses a file.
pub fn open(path: &Path, session: &mut Session, library: &Library, state: &mut State) {
    if let Some(folder) = path.parent().filter(|it| path.is_file() && *it != library.folder()) {
        // The file opens all the same if this cannot be stored.
        let _ = Preferences::update(library, |it| it.folder = Some(folder.into()));
    }
    let outcome = match Kind::of(path) {
        None if path.is_file() => {
            let name = path.file_name().unwrap_or_default().display();
            return session.report(format!(
                "{name} is not named as a recording, a tuning, a table or a preset."
            ));
        }
        Some(Kind::Folder) | None => {
            state.files.enter(path).map_err(|cause| Error::Read { path: path.into(), cause })
        }
        Some(Kind::Scale) => session.edit(|part| load_scale(part, path)),
        Some(Kind::Keymap) => session.edit(|part| load_keymap(part, path)),
        Some(Kind::Table) => {
            let mut reading = String::new();
            let load = |part: &mut Part| load_table(part, state.layer, path).map(|it| reading = it);
            match session.edit(load) {
                Ok(()) => {
                    (state.browsing, state.mixing, state.page) = (false, false, Page::Layer);
                    session.dismiss_notice();
                    session.status = Some(reading);
                    return;
                }
                failure => failure,
            }
        }
        Some(Kind::Recording) => {
            MatchForm::new(path.into(), state.files.layer.filter(|_| state.browsing))
                .map(|form| state.overlay = Some(Overlay::Match(form)))
                .map_err(|cause| Error::Read { path: path.into(), cause })
        }
        Some(Kind::Preset) if state.adds_parts() => read_sound(path).and_then(|sound| {
            state.browsing = false;
            session.add_parts(sound).map_err(|cause| Error::Invalid { path: path.into(), cause })
        }),
        Some(Kind::Preset) => read_sound(path).map(|sound| session.load_picked(sound)),
    };
    match outcome {
        Ok(()) => session.dismiss_notice(),
        Err(error) => session.report(error),
    }
}

/// Makes the layer play the curve in a table, and says how that was read.
fn load_table(part: &mut Part, layer: usize, path: &Path) -> Result<String, Error> {
    let curve = read_curve(path, None)?;
    let set = part.patch.set_points(layer, &curve.points);
    set.map_err(|cause| Error::Invalid { path: path.into(), cause })?;
    part.patch.set(Layer::Source.of(layer), Source::Spectrum.into());
    Ok(curve.reading)
}

impl Files {
    pub fn rescan(&mut self) {
        (self.listing, self.layer) = (None, None);
    }

    fn enter(&mut self, folder: &Path) -> std::io::Result<()> {
        let item = |entry: std::fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            Some((Kind::of(&entry.path()).filter(|_| !name.starts_with('.'))?, name, entry.path()))
        };
        let mut listing: Vec<_> = folder.read_dir()?.flatten().filter_map(item).collect();
        listing.sort_by_cached_key(|(kind, name, _)| (*kind, name.to_lowercase()));
        if let Some(parent) = folder.parent() {
            listing.insert(0, (Kind::Folder, "↑ Up".into(), parent.into()));
        }
        (self.typed, self.listing) = (folder.display().to_string(), Some(listing));
        self.folder = Some(folder.into());
        Ok(())
    }
}

fn tuning(ui: &Ui, mut rect: Rect, session: &mut Session) {
    let part = session.part();
    if part.scale().or(part.keymap()).is_some()
        && button(ui, rect.cut_right(100.0, GAP), "Reset tuning", "Reset tuning", false).clicked()
    {
        // The map goes first: without one, any scale is valid.
        if let Err(error) = session.edit(|it| it.set_keymap(None).and_then(|()| it.set_scale(None)))
        {
            session.report(error);
        }
    }
    rect.min.x += 12.0;
    caption(ui, rect.cut_left(56.0, 0.0), "Tuning");
    text(
        ui,
        rect,
        Align2::LEFT_CENTER,
        tuning_summary(session.part()),
        theme::font(12.5),
        theme::TEXT,
    );
}

/// The scale's own description, and whether a keyboard map goes with it.
pub fn tuning_summary(part: &Part) -> String {
    let scale = match part.scale_description() {
        None => "Equal temperament",
        Some("") => "Unnamed scale",
        Some(description) => description,
    };
    format!("{scale}{}", if part.keymap().is_some() { ", with a keyboard map" } else { "" })
}
