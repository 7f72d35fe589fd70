//! What can be set in a sound, and the keys that lead there.

use std::fmt::{self, Display, Formatter};

use sough_support::{nearest, printable};

use super::{Part, Sound, simplified};
use crate::error::Error;
use crate::params::table::{Global, Mix, Scene};
use crate::params::{COUNT, MAX_PARTS, Param, ParamId, SCENE_COUNT, Section};
use crate::patch::DataKey;

/// Something in a [`Sound`] that can be set or automated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Knob {
    /// A parameter [of the scene](Param::of_scene).
    Scene(ParamId),
    /// A parameter of a part, counted from 0.
    Part(usize, ParamId),
}

/// That of the first part, unless it is the scene's.
impl From<ParamId> for Knob {
    fn from(id: ParamId) -> Self {
        Self::of(0, id)
    }
}

impl From<Scene> for Knob {
    fn from(field: Scene) -> Self {
        Self::Scene(field.of(0))
    }
}

impl Knob {
    /// How many there are in a sound with the most parts.
    pub const COUNT: usize = SCENE_COUNT + MAX_PARTS * COUNT;

    /// A parameter of this part, unless it is the scene's.
    pub fn of(part: usize, id: ParamId) -> Self {
        if id.index() < COUNT { Self::Part(part, id) } else { Self::Scene(id) }
    }

    /// A number below [`COUNT`](Self::COUNT) that stands for it while a program runs. The scene's come first.
    pub fn index(self) -> usize {
        match self {
            Self::Scene(id) => id.index() - COUNT,
            Self::Part(part, id) => SCENE_COUNT + part * COUNT + id.index(),
        }
    }

    /// The knob with this [`index`](Self::index).
    pub fn at(index: usize) -> Self {
        match index.checked_sub(SCENE_COUNT) {
            Some(index) => Self::Part(index / COUNT, Param::all()[index % COUNT].id()),
            None => Self::Scene(Param::of_scene()[index].id()),
        }
    }

    /// Its description.
    pub fn param(self) -> &'static Param {
        let (Self::Scene(id) | Self::Part(_, id)) = self;
        id.param()
    }

    /// The parameter that it is in this part, if it is one of its patch's.
    pub fn in_part(self, part: usize) -> Option<ParamId> {
        (self == Self::Part(part, self.param().id())).then(|| self.param().id())
    }

    /// Which of the scene's macros it is, if any.
    pub fn scene_macro(self) -> Option<usize> {
        Scene::MACROS.iter().position(|&field| self == field.into())
    }

    /// The part that it belongs to.
    pub fn part(self) -> Option<usize> {
        match self {
            Self::Scene(id) => Mix::locate(id).map(|(part, _)| part),
            Self::Part(part, _) => Some(part),
        }
    }

    /// The same knob once its part has gone to the place that `place` gives, if any.
    pub fn moved(self, place: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        match (self, Mix::locate(self.param().id())) {
            (Self::Part(part, id), _) => place(part).map(|part| Self::Part(part, id)),
            (_, Some((part, field))) => place(part).map(|part| field.of(part).into()),
            _ => Some(self),
        }
    }
}

/// Its key in full: `2.layer1.cutoff`.
impl Display for Knob {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Self::Part(part, _) = self {
            write!(out, "{}.", part + 1)?;
        }
        out.write_str(self.param().key())
    }
}

impl Sound {
    /// Every knob that it has, the scene's first.
    pub fn knobs(&self) -> impl Iterator<Item = Knob> + use<> {
        let parts = self.parts.len();
        let all = (0..SCENE_COUNT + parts * COUNT).map(Knob::at);
        all.filter(move |knob| knob.part().is_none_or(|part| part < parts))
    }

    /// Where a knob stands. One of a part that it lacks is at its default.
    pub fn get(&self, knob: impl Into<Knob>) -> f32 {
        let knob = knob.into();
        let id = knob.param().id();
        match (knob.part().map(|part| self.parts.get(part)), Mix::locate(id)) {
            (Some(None), _) => knob.param().default(),
            (Some(Some(part)), None) => part.patch.get(id),
            (Some(Some(part)), Some((_, field))) => part.mix[field as usize],
            (None, _) => self.values[knob.index()],
        }
    }

    /// Sets a knob to the nearest value that it takes, unless it lacks that part.
    pub fn set(&mut self, knob: impl Into<Knob>, value: f32) {
        let knob = knob.into();
        let (id, value) = (knob.param().id(), knob.param().domain().clamp(value));
        match (knob.part().map(|part| self.parts.get_mut(part)), Mix::locate(id)) {
            (Some(None), _) => {}
            (Some(Some(part)), None) => part.patch.values[id] = value,
            (Some(Some(part)), Some((_, field))) => part.mix[field as usize] = value,
            (None, _) => self.values[knob.index()] = value,
        }
    }

    /// The knob that a key or a macro's name stands for. It may open with a part's name or its number
    /// from 1, as in `rain.volume` or `2.level`. Without either it belongs to the first part, except
    /// that the `volume` of a scene is that of the whole.
    pub fn find(&self, key: &str) -> Result<Knob, Error> {
        let typed = key.trim().to_lowercase();
        let typed = if self.is_scene() && typed == "volume" { "scene.volume" } else { &typed };
        let mut own = self.knobs().take_while(|knob| matches!(knob, Knob::Scene(_)));
        if let Some(knob) = own.find(|knob| knob.param().key() == typed) {
            return Ok(knob);
        }
        let is_called = |name: &String| !name.is_empty() && simplified(name) == simplified(key);
        if let Some(index) = self.macros.iter().position(is_called) {
            return Ok(Scene::MACROS[index].into());
        }
        if let Some(id) = self.first().with_key(key) {
            return Ok(Knob::Part(0, id));
        }
        // A part's name may hold dots too.
        for (dot, _) in key.rmatch_indices('.') {
            let (prefix, rest) = (simplified(&key[..dot]), &key[dot + 1..]);
            let named = |&index: &usize| simplified(&self.parts[index].name) == prefix;
            let numbered = (0..self.parts.len()).find(|index| (index + 1).to_string() == prefix);
            match (numbered, &Vec::from_iter((0..self.parts.len()).filter(named))[..]) {
                (Some(index), _) | (None, &[index]) => {
                    let found = || self.parts[index].find(rest).map(|id| Knob::Part(index, id));
                    let mut mix = Mix::FIELDS.iter().map(|field| field.of(index));
                    let mixed = mix.find(|id| id.param().name() == simplified(rest));
                    return mixed.map_or_else(found, |id| Ok(id.into()));
                }
                (None, [_, second, ..]) => {
                    let (name, number, rest) = (printable(&prefix), second + 1, printable(rest));
                    return Err(Error::Other(format!(
                        "several parts are called `{name}`; use a number, as in `{number}.{rest}`"
                    )));
                }
                (None, []) => {}
            }
        }
        let error = match self.macro_keys().filter(|_| self.named_macros()[0].0.part().is_none()) {
            Some(keys) => Error::Other(format!(
                "unknown key `{}`; this scene's macros are {keys}.",
                printable(key)
            )),
            None => self.first().unknown(key),
        };
        if self.parts.len() == 1 {
            return Err(error);
        }
        let names = Vec::from_iter(self.parts.iter().map(|part| printable(simplified(&part.name))));
        Err(Error::Other(format!(
            "{error}\nFor a part after the first, put its name or number in front, as in `2.volume`. \
             The parts are {}.",
            names.join(", ")
        )))
    }

    /// A key with a part's name that [`find`](Self::find) takes for a knob.
    pub fn key(&self, knob: Knob) -> String {
        let own = match (knob, knob.part()) {
            (_, None) => knob.scene_macro().map(|index| simplified(&self.macros[index])),
            (Knob::Part(_, id), Some(part)) => {
                let index = Global::MACROS.iter().position(|&field| id == field.into());
                let name = index
                    .map(|index| simplified(&self.parts[part].macros[index]))
                    .filter(|it| !it.is_empty());
                Some(format!(
                    "{}.{}",
                    simplified(&self.parts[part].name),
                    name.as_deref().unwrap_or(id.param().key())
                ))
            }
            (_, Some(part)) => {
                Some(format!("{}.{}", simplified(&self.parts[part].name), knob.param().name()))
            }
        };
        own.filter(|key| self.find(key) == Ok(knob)).unwrap_or_else(|| knob.to_string())
    }

    /// The macros that stand for the whole, each with its name: a scene's own, or else the first part's.
    pub fn named_macros(&self) -> Vec<(Knob, &str)> {
        let own = Scene::MACROS.map(Knob::from).into_iter().zip(&self.macros);
        let first =
            Global::MACROS.map(|it| Knob::Part(0, it.into())).into_iter().zip(&self.first().macros);
        let has_own = self.macros.iter().any(|name| !name.is_empty());
        let all = own.chain(first.filter(|_| !has_own));
        all.filter(|(_, name)| !name.is_empty()).map(|(knob, name)| (knob, name.as_str())).collect()
    }

    /// A list of what [`find`](Self::find) takes for each of those, unless there is none.
    pub fn macro_keys(&self) -> Option<String> {
        let own =
            Vec::from_iter(self.macros.iter().filter(|it| !it.is_empty()).map(|it| simplified(it)));
        if own.is_empty() { self.first().macro_keys() } else { Some(printable(own.join(", "))) }
    }
}

impl Part {
    /// The parameter with this key, or else the macro with this name.
    fn find(&self, key: &str) -> Result<ParamId, Error> {
        self.with_key(key).ok_or_else(|| self.unknown(key))
    }

    fn with_key(&self, key: &str) -> Option<ParamId> {
        let is_called =
            |name: &String| !name.is_empty() && simplified(name) == simplified(key.trim());
        ParamId::with_key(key)
            .or_else(|| Some(Global::MACROS[self.macros.iter().position(is_called)?].into()))
    }

    /// The error for a key that it lacks, with the nearest that it has.
    fn unknown(&self, key: &str) -> Error {
        let (key, nearest_key) = (key.trim().to_owned(), ParamId::nearest(key));
        let (typed, names) = (simplified(&key), self.macros.each_ref().map(|it| simplified(it)));
        // `cutoff` lacks only its section, so it is no mistyped macro.
        let is_unqualified = Param::all().iter().any(|param| param.name() == typed);
        let data = Vec::from_iter(DataKey::all().map(DataKey::key));
        let candidates = names.iter().chain(&nearest_key).chain(&data).map(String::as_str);
        let closer = nearest(&typed, candidates).filter(|_| !is_unqualified).map(printable);
        let error = Error::Key { key, nearest: closer.or(nearest_key) };
        match self.macro_keys() {
            Some(keys) => Error::Other(format!("{error} (this preset's macros are {keys})")),
            None => error,
        }
    }

    /// A list of what [`Sound::find`] takes for each named macro, unless there is none.
    fn macro_keys(&self) -> Option<String> {
        let key = |(name, number): (&String, usize)| match simplified(name) {
            key if ParamId::find(&key).is_ok() => format!("macro{number} ({key})"),
            key => key,
        };
        let named = self.macros.iter().zip(1..).filter(|(name, _)| !name.is_empty());
        Some(printable(Vec::from_iter(named.map(key)).join(", "))).filter(|keys| !keys.is_empty())
    }
}
