//! The host's parameters, derived from the table.
//!
//! A host sees a continuous parameter as its travel from 0 to 1, and any other as a count of steps
//! from its lowest value. Both are called a position here. The sound stays the truth, because
//! 32 bits of travel are too coarse to give a preset's value back exactly.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use atomic_float::AtomicF32;
use sough_synth::{Domain, Global, Param, ParamId, Scene, Section};

use sough_editor::EditedSound;

use crate::order;

const BYPASS_KEY: &str = "bypass";
/// The number of the slot follows, since hosts tell the items of a list apart by their text.
const SPARE: &str = "unused ";

pub struct Parameter {
    /// The number by which hosts store automation.
    pub host_id: u32,
    /// `None` for the effect's bypass, which is no part of the sound.
    pub param: Option<&'static Param>,
    pub default: f32,
    /// The number of steps, unless it is continuous.
    pub steps: Option<u32>,
    /// The value at position 0 of a parameter with steps.
    pub lowest: f32,
    /// The position that the host knows. It is given back for as long as it means the sound's value.
    known: AtomicF32,
    /// A position that the host has announced on its main thread, and will deliver with the audio. Otherwise NaN.
    announced: AtomicF32,
}

pub struct Parameters {
    list: Vec<Parameter>,
    places: HashMap<u32, usize>,
}

impl Parameters {
    /// The defaults are the values that `sound` has now.
    pub fn new(sound: &EditedSound, has_bypass: bool) -> Self {
        let list = Vec::from_iter(
            order::places(has_bypass).map(|id| Parameter::new(id.map(ParamId::param), sound)),
        );
        let places = list.iter().enumerate().map(|(place, it)| (it.host_id, place)).collect();
        Self { list, places }
    }

    pub fn all(&self) -> &[Parameter] {
        &self.list
    }

    pub fn find(&self, host_id: u32) -> Option<&Parameter> {
        self.places.get(&host_id).map(|&place| &self.list[place])
    }

    pub fn of(&self, id: ParamId) -> Option<&Parameter> {
        self.find(host_id(id.param().key()))
    }

    /// Says whether `sound` has moved any away from where the host knows it. The host is then to read them all.
    pub fn take_changes(&self, sound: &EditedSound) -> bool {
        self.list.iter().filter_map(|it| it.take_change(sound)).count() > 0
    }

    pub fn is_bypassed(&self) -> bool {
        self.find(host_id(BYPASS_KEY)).is_some_and(|bypass| bypass.known.load(Relaxed) == 1.0)
    }
}

/// The released IDs: Java's string hash of the key, without the top bit, which VST3 reserves.
pub fn host_id(key: &str) -> u32 {
    key.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) << 1 >> 1
}

/// What a host should call each macro: by the sound's name for it, where it has one.
pub fn macro_titles(sound: &EditedSound) -> Vec<(ParamId, String)> {
    let sound = sound.sound();
    let names = Vec::from_iter(sound.macros.iter().chain(&sound.first().macros));
    let ids = Vec::from_iter(
        Scene::MACROS.map(|it| it.of(0)).into_iter().chain(Global::MACROS.map(ParamId::from)),
    );
    let title = |index: usize| {
        let (id, name) = (ids[index], names[index].trim());
        let label = id.param().label();
        // Hosts and scripts find parameters by their titles, so no two may be the same.
        let labels =
            Param::all().iter().chain(Param::of_scene()).map(Param::label).chain(["Bypass"]);
        let mut taken = labels.chain(names[..index].iter().map(|name| name.trim()));
        let title = match name {
            "" => label.to_owned(),
            _ if taken.any(|it| it.eq_ignore_ascii_case(name)) => format!("{name} ({label})"),
            _ => name.to_owned(),
        };
        (id, title)
    };
    (0..ids.len()).map(title).collect()
}

impl Parameter {
    fn new(param: Option<&'static Param>, sound: &EditedSound) -> Self {
        let (lowest, steps) = param.map_or((0.0, Some(1)), |param| {
            let (min, max) = param.domain().range();
            match param.domain() {
                domain if domain.is_continuous() => (0.0, None),
                Domain::Choice { slots, .. } => (0.0, Some(slots - 1)),
                // An instance always has a seed, so there is no 0 for a host to show or store.
                _ if param.id() == Global::Seed.into() => (1.0, Some(max as u32 - 1)),
                _ => (min, Some((max - min) as u32)),
            }
        });
        let host_id = host_id(param.map_or(BYPASS_KEY, Param::key));
        let mut this = Self {
            host_id,
            param,
            default: 0.0,
            steps,
            lowest,
            known: 0.0.into(),
            announced: f32::NAN.into(),
        };
        this.default = param.map_or(0.0, |param| this.position_of(sound.get(param.id())));
        this.set_known(this.default);
        this
    }

    pub fn key(&self) -> &'static str {
        self.param.map_or(BYPASS_KEY, Param::key)
    }

    pub fn label(&self) -> &'static str {
        self.param.map_or("Bypass", Param::label)
    }

    /// The words of the label that name the section: `Layer 1` of `Layer 1 Low Cut`.
    pub fn group(&self) -> String {
        let Some(param) = self.param.filter(|param| !param.section().is_empty()) else {
            return String::new();
        };
        let words: Vec<&str> = param.label().split(' ').collect();
        words[..words.len().saturating_sub(param.name().split('_').count())].join(" ")
    }

    /// Whether hosts should offer its values as a list.
    pub fn is_choice(&self) -> bool {
        self.param.is_some_and(|param| matches!(param.domain(), Domain::Choice { .. }))
    }

    /// Whether this is one of the slots that a choice keeps for later releases.
    fn is_spare(&self, value: f32) -> bool {
        self.is_choice() && self.param.is_some_and(|param| value > param.domain().range().1)
    }

    /// The highest position.
    pub fn top(&self) -> f32 {
        self.steps.unwrap_or(1) as f32
    }

    /// A position as a share of the highest.
    pub fn normalized(&self, position: f32) -> f64 {
        (position / self.top()).into()
    }

    pub fn position_of(&self, value: f32) -> f32 {
        match (self.param, self.steps) {
            (Some(param), None) => param.domain().to_travel(value),
            _ => (value - self.lowest).clamp(0.0, self.top()),
        }
    }

    fn value_at(&self, position: f32) -> f32 {
        match (self.param, self.steps) {
            (Some(param), None) => param.domain().at_travel(position),
            _ => position + self.lowest,
        }
    }

    fn nearest(&self, position: f32) -> f32 {
        let position = position.clamp(0.0, self.top());
        if self.steps.is_some() { position.round() } else { position }
    }

    /// Whether `position` is as close to the sound's value as a host can get.
    fn agrees(&self, position: f32, sound: &EditedSound) -> bool {
        self.param.is_none_or(|param| {
            let value = sound.get(param.id());
            self.position_of(value) == position
                || param.domain().clamp(self.value_at(position)) == value
        })
    }

    pub fn position(&self, sound: &EditedSound) -> f32 {
        let known = self.known.load(Relaxed);
        match self.param {
            Some(param) if !self.agrees(known, sound) => self.position_of(sound.get(param.id())),
            _ => known,
        }
    }

    /// Takes a change by the host.
    pub fn set_position(&self, position: f32, sound: &EditedSound) {
        if position.is_nan() {
            return;
        }
        let position = self.nearest(position);
        self.set_known(position);
        if let Some(param) = self.param.filter(|_| !self.agrees(position, sound)) {
            sound.set(param.id(), self.value_at(position));
        }
    }

    /// Takes what a host's own modulators add to the position.
    pub fn set_modulation(&self, amount: f32, sound: &EditedSound) {
        if let Some(param) = self.param.filter(|_| amount.is_finite()) {
            let (min, max) = param.domain().range();
            let span = if self.steps.is_some() { max - min } else { 1.0 };
            sound.set_host_offset(param.id(), amount / span);
        }
    }

    /// Remembers that the host has, or is about to get, this position.
    pub fn set_known(&self, position: f32) {
        self.known.store(self.nearest(position), Relaxed);
        self.announced.store(f32::NAN, Relaxed);
    }

    /// Takes a position that is to be read back, but not yet played.
    pub fn announce(&self, position: f32) {
        self.announced.store(self.nearest(position), Relaxed);
    }

    /// The position to show to the host.
    pub fn shown_position(&self, sound: &EditedSound) -> f32 {
        Some(self.announced.load(Relaxed))
            .filter(|it| !it.is_nan())
            .unwrap_or_else(|| self.position(sound))
    }

    /// The position, if the sound has moved away from the one that the host knows.
    pub fn take_change(&self, sound: &EditedSound) -> Option<f32> {
        let position = self.position(sound);
        let announced = Some(self.announced.swap(f32::NAN, Relaxed)).filter(|it| !it.is_nan());
        (announced.unwrap_or(self.known.swap(position, Relaxed)) != position).then_some(position)
    }

    pub fn format(&self, position: f32) -> String {
        let value = self.value_at(self.nearest(position));
        match self.param {
            Some(_) if self.is_spare(value) => format!("{SPARE}{value}"),
            Some(param) => param.format(value),
            None => if value == 1.0 { "On" } else { "Off" }.into(),
        }
    }

    /// The position of a typed value.
    pub fn parse(&self, text: &str) -> Option<f32> {
        let spare = text
            .strip_prefix(SPARE)
            .and_then(|slot| slot.parse().ok())
            .filter(|&slot| self.is_spare(slot));
        match self.param {
            _ if let Some(slot) = spare => Some(self.nearest(slot)),
            Some(param) => Some(self.position_of(param.parse(text).ok()?)),
            None => match text.trim().to_lowercase().as_str() {
                "on" | "true" | "1" => Some(1.0),
                "off" | "false" | "0" => Some(0.0),
                _ => None,
            },
        }
    }
}
