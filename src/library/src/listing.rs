//! What a list of sounds says about each.

use serde::Serialize;
use sough_synth::{Global, ParamId};

use crate::{Entry, Error};

/// One sound in a list. The field names are the JSON format, frozen by a release.
#[derive(Debug, Serialize)]
pub struct Listing {
    /// What finds it again.
    pub name: String,
    /// Its name for people.
    pub title: String,
    /// The heading that it stands under.
    pub category: String,
    /// Whether its first part is a drone or is played by keys.
    pub mode: String,
    /// One sentence on it.
    pub description: String,
    /// The names of its macros.
    pub macros: Vec<String>,
    /// More words that find it.
    pub tags: Vec<String>,
    /// Its file, unless it is a factory sound.
    pub path: Option<String>,
    /// Its macros as they are typed.
    #[serde(skip)]
    pub macro_keys: Option<String>,
}

impl Entry {
    /// What a list says about it, or what is wrong with its file.
    pub fn listing(&self) -> Result<Listing, &Error> {
        let (Self { name, path, .. }, sound) = (self, self.sound.as_ref()?);
        let (about, part) = (sound.about().clone(), sound.first());
        Ok(Listing {
            name: name.clone(),
            title: about.title,
            category: about.category,
            mode: ParamId::from(Global::Mode).param().format_exact(part.patch.get(Global::Mode)),
            description: about.description,
            macros: if sound.is_scene() {
                sound.named_macros().iter().map(|it| it.1.into()).collect()
            } else {
                part.macros.to_vec()
            },
            tags: about.tags,
            path: path.as_ref().map(|path| path.display().to_string()),
            macro_keys: sound.macro_keys(),
        })
    }
}
