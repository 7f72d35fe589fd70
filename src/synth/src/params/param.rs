//! The description of each parameter, built from the table and found by its key.

use std::sync::LazyLock;

use sough_support::nearest;

use super::domain::Domain;
use super::layout::{COUNT, ParamId, Section};
use super::table::{
    Envelope, Global, Layer, Mix, Modulator, Route, Row, Rows, Scene, Scope, Source, Whole,
};
use crate::error::Error;

impl ParamId {
    /// The parameter with this key, in any letter case. The error suggests the nearest one.
    pub fn find(key: &str) -> Result<Self, Error> {
        let key = key.trim();
        Self::with_key(key)
            .ok_or_else(|| Error::Key { key: key.to_owned(), nearest: Self::nearest(key) })
    }

    /// The key that was probably meant.
    pub(crate) fn nearest(key: &str) -> Option<String> {
        let in_first_layer =
            Param::all().iter().find(|param| param.name.eq_ignore_ascii_case(key.trim()));
        let keys = Param::all().iter().map(Param::key);
        in_first_layer.map(Param::key).or_else(|| nearest(key.trim(), keys)).map(str::to_owned)
    }

    /// Like [`find`](Self::find), without the time that a suggestion takes.
    pub(crate) fn with_key(key: &str) -> Option<Self> {
        Param::all().iter().find(|param| param.key.eq_ignore_ascii_case(key.trim())).map(Param::id)
    }

    /// The parameter's description.
    pub fn param(self) -> &'static Param {
        &TABLE[self.index()]
    }

    /// The value of a route's `to` that aims it at this parameter. Like the ID, it is not for storing.
    pub fn as_target(self) -> f32 {
        (self.index() + 1) as f32
    }

    /// The continuous parameter at which a route's `to` aims, if any.
    pub fn from_target(value: f32) -> Option<Self> {
        let param = Param::all().get((value as usize).checked_sub(1)?)?;
        param.domain.is_continuous().then_some(param.id)
    }
}

/// What is known of one parameter.
#[derive(Debug)]
pub struct Param {
    id: ParamId,
    pub(super) key: String,
    label: String,
    name: &'static str,
    pub(super) domain: Domain,
    default: f32,
    help: &'static str,
    pub(crate) scope: Scope,
}

impl Param {
    /// Every parameter of a patch, section by section.
    pub fn all() -> &'static [Self] {
        &TABLE[..COUNT]
    }

    /// Those of a sound as a whole. No patch has them.
    pub fn of_scene() -> &'static [Self] {
        &TABLE[COUNT..]
    }

    /// Its handle.
    pub fn id(&self) -> ParamId {
        self.id
    }

    /// Its permanent key: `layer1.low_cut`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The part of the key before the dot (`layer1`), or nothing for a key such as `volume`.
    pub fn section(&self) -> &str {
        self.key.split_once('.').map_or("", |(section, _)| section)
    }

    /// The part of the key after the dot: `low_cut`.
    pub fn name(&self) -> &str {
        self.key.rsplit('.').next().unwrap_or(self.name)
    }

    /// The key in words: `Layer 1 Low Cut`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The values that it takes.
    pub fn domain(&self) -> Domain {
        self.domain
    }

    /// Its value where a preset is silent.
    pub fn default(&self) -> f32 {
        self.default
    }

    /// A sentence or two for a tooltip.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// Whether hosts see it. A route's `from`, `via` and `to` are only stored, as are mute, solo and a part's key.
    pub fn is_automatable(&self) -> bool {
        !matches!(Route::locate(self.id), Some((_, Route::From | Route::Via | Route::To)))
            && !matches!(Layer::locate(self.id), Some((_, Layer::Mute | Layer::Solo)))
            && !matches!(Mix::locate(self.id), Some((_, Mix::Mute | Mix::Solo | Mix::Key)))
    }
}

static TABLE: LazyLock<Vec<Param>> = LazyLock::new(|| {
    let mut table = Vec::with_capacity(COUNT);
    append::<Global>(&mut table);
    append::<Layer>(&mut table);
    append::<Envelope>(&mut table);
    append::<Modulator>(&mut table);
    append::<Route>(&mut table);
    append::<Whole>(&mut table);
    append::<Scene>(&mut table);
    append::<Mix>(&mut table);
    // So that a new patch makes a sound.
    table[Layer::Source.of(0).index()].default = Source::Color as u8 as f32;
    table
});

fn append<S: Section + Rows>(table: &mut Vec<Param>) {
    for copy in 0..S::COPIES {
        for (field, &Row { name, domain, default, scope, help }) in S::FIELDS.iter().zip(S::ROWS) {
            let key = match S::PREFIX {
                "" => name.to_owned(),
                prefix if S::COPIES == 1 => format!("{prefix}.{name}"),
                prefix => format!("{prefix}{}.{name}", copy + 1),
            };
            let (id, label) = (field.of(copy), in_words(&key));
            table.push(Param { id, key, label, name, domain, default, help, scope });
        }
    }
}

fn in_words(key: &str) -> String {
    let word = |word: &str| {
        let (letters, number) = word.split_at(word.trim_end_matches(char::is_numeric).len());
        let capitals = if matches!(letters, "cc" | "mpe") { letters.len() } else { 1 };
        let (head, rest) = letters.split_at(capitals);
        format!("{}{rest} {number}", head.to_uppercase()).trim_end().to_owned()
    };
    key.split(['.', '_']).map(word).collect::<Vec<_>>().join(" ")
}
