//! How a scene moves its parts: links from its macros and its slow noise, each along a curve.

use sough_noise::hash;
use sough_support::{Length, printable, units};

use super::{Knob, Sound, simplified};
use crate::dsp::{lerp, smoothstep};
use crate::error::Error;
use crate::params::table::{Mix, SILENT_DB, Scene, Whole};
use crate::params::{Domain, SCENE_MACROS, Section, Unit};

const MAX_LINKS: usize = 256;
const MAX_POINTS: usize = 16;
const MAX_MODULATORS: usize = 16;
const MODULATOR_SECONDS: std::ops::RangeInclusive<f64> = 1.0..=864_000.0;
/// The speed and the weight of each of a modulator's octaves. They are frozen.
const OCTAVES: [(f64, f32); 2] = [(1.0, 0.8), (3.3, 0.2)];

/// A modulator of a scene. It wanders between 0 and 1 with the song position.
#[derive(Clone, Debug, PartialEq)]
pub struct SlowNoise {
    /// What links call it. It also picks its path.
    pub name: String,
    /// The time from one of its random values to the next.
    pub seconds: f64,
}

impl SlowNoise {
    pub(crate) fn at(&self, seed: u32, seconds: f64) -> f32 {
        let seed = self.name.bytes().fold(seed.into(), |seed, byte| hash::mix(seed, byte.into()));
        let octave = |((speed, weight), tag): ((f64, f32), u64)| {
            let place = seconds / self.seconds * speed;
            let value = |ahead| hash::unit(hash::mix(seed, tag), place.floor() as i64 + ahead);
            weight * lerp(value(0), value(1), smoothstep((place - place.floor()) as f32))
        };
        OCTAVES.into_iter().zip(0..).map(octave).sum()
    }
}

/// What a link reads. Each counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// A macro of the scene.
    Macro(usize),
    /// One of its [`modulators`](Sound::modulators).
    Modulator(usize),
}

/// Adds to a knob, by where its driver stands. The knob itself stays free to be set and automated.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// What moves it.
    pub from: Driver,
    /// A continuous knob.
    pub to: Knob,
    /// Each place of the driver from 0 to 1, in order, with what is added there. That is in the knob's
    /// unit, or in octaves for a knob with a logarithmic scale.
    pub points: Vec<(f32, f32)>,
}

impl Link {
    /// What it adds at a place of its driver. At the least level, no other link can undo that.
    pub(crate) fn offset(&self, place: f32) -> f32 {
        let next = self.points.partition_point(|point| point.0 <= place);
        let [from, to] =
            [next.max(1) - 1, next.min(self.points.len() - 1)].map(|at| self.points[at]);
        let share = if to.0 > from.0 { (place - from.0) / (to.0 - from.0) } else { 0.0 };
        match lerp(from.1, to.1, share) {
            ..=SILENT_DB if self.to.param().domain().unit() == Unit::Decibels => f32::NEG_INFINITY,
            offset => offset,
        }
    }

    /// The least and the most that it can add.
    pub(crate) fn reach(&self) -> [f32; 2] {
        let offsets = || self.points.iter().map(|point| point.1);
        [offsets().fold(f32::MAX, f32::min), offsets().fold(f32::MIN, f32::max)]
    }

    /// Its points as people type them: `-20@0, 0@1`.
    pub fn curve(&self) -> String {
        Vec::from_iter(self.points.iter().map(|(place, offset)| format!("{offset}@{place}")))
            .join(", ")
    }

    /// Replaces the points by such a text. An error changes nothing.
    pub fn set_curve(&mut self, text: &str) -> Result<(), Error> {
        let points = text.split(',').map(|point| point.split_once('@').unwrap_or((point, "")));
        self.set_points(points.map(|(offset, place)| [place, offset]))
    }

    /// Replaces the points by typed ones, each a place and an offset. An error changes nothing.
    pub(super) fn set_points<'a>(
        &mut self,
        texts: impl Iterator<Item = [&'a str; 2]>,
    ) -> Result<(), Error> {
        let (span, unit) = span(self.to.param().domain());
        let read = |[place, offset]: [&str; 2]| {
            let offset = units::number(-f64::from(span)..=span.into(), unit)(offset);
            Ok((units::number(0.0..=1.0, &[])(place)? as f32, offset? as f32))
        };
        let points: Vec<_> =
            texts.map(read).collect::<Result<_, String>>().map_err(Error::Other)?;
        if !(1..=MAX_POINTS).contains(&points.len()) || !points.is_sorted_by_key(|point| point.0) {
            return Err(Error::Other(format!(
                "a link takes from 1 to {MAX_POINTS} points, in order"
            )));
        }
        self.points = points;
        Ok(())
    }
}

/// The offset that takes a knob from end to end, and the ways to write its unit.
fn span(domain: Domain) -> (f32, &'static [&'static str]) {
    let (min, max) = domain.range();
    match domain {
        Domain::Log { knee, .. } => (libm::log2f((max + knee) / (min + knee)), &["oct"]),
        _ => (max - min, if domain.unit() == Unit::Decibels { &["db"] } else { &[] }),
    }
}

impl Knob {
    /// Whether a link can move it.
    pub fn takes_links(self) -> bool {
        self.param().domain().is_continuous() && Whole::locate(self.param().id()).is_none()
    }

    /// `value` with the offsets of its links.
    pub(crate) fn linked(self, value: f32, offset: f32) -> f32 {
        self.param().domain().shift(value, offset / span(self.param().domain()).0)
    }
}

impl Sound {
    /// Its links, in order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The same, to change their points.
    pub fn links_mut(&mut self) -> &mut [Link] {
        &mut self.links
    }

    /// Its slow modulators.
    pub fn modulators(&self) -> &[SlowNoise] {
        &self.modulators
    }

    /// Adds a link that rises from nothing to a tenth of the knob's travel, and returns it.
    pub fn link(&mut self, from: Driver, to: Knob) -> Result<&mut Link, Error> {
        let key = to.param().key();
        let problem = match from {
            _ if !to.param().domain().is_continuous() => {
                format!("`{key}` moves in steps, so it can only be set")
            }
            Driver::Macro(_) if to.scene_macro().is_some() => {
                "only a modulator can move a macro of the scene".into()
            }
            _ if !to.takes_links() => format!("no link can move `{key}`"),
            _ if self.links.len() == MAX_LINKS => format!("a scene may have {MAX_LINKS} links"),
            _ => {
                let points =
                    vec![(0.0, 0.0), (1.0, (span(to.param().domain()).0 * 10.0).round() / 100.0)];
                let index = self.links.len();
                self.links.push(Link { from, to, points });
                return Ok(&mut self.links[index]);
            }
        };
        Err(Error::Other(problem))
    }

    /// Removes the link at this place, and its modulator if no other link reads that.
    pub fn unlink(&mut self, index: usize) {
        let from = self.links.remove(index).from;
        let is_unread = self.links.iter().all(|link| link.from != from);
        if let (Driver::Modulator(gone), true) = (from, is_unread) {
            self.modulators.remove(gone);
            for link in &mut self.links {
                if let Driver::Modulator(at) = &mut link.from {
                    *at -= usize::from(*at > gone);
                }
            }
        }
    }

    /// Adds a modulator with a typed time, and returns it. A name that is taken gets a number.
    pub fn add_modulator(&mut self, name: &str, time: &str) -> Result<Driver, Error> {
        let seconds = match Length::parse(time) {
            Ok(Length::Seconds(seconds)) if MODULATOR_SECONDS.contains(&seconds) => seconds,
            _ => {
                return Err(Error::Other(
                    "a modulator takes a time from 1 s to 10 days, like \"3m\"".into(),
                ));
            }
        };
        if self.modulators.len() == MAX_MODULATORS {
            return Err(Error::Other(format!("a scene may have {MAX_MODULATORS} modulators")));
        }
        let mut names = [simplified(name)]
            .into_iter()
            .chain((2..).map(|it| format!("{}{it}", simplified(name))));
        let name = names
            .find(|name| self.modulators.iter().all(|it| it.name != *name))
            .unwrap_or_default();
        self.modulators.push(SlowNoise { name, seconds });
        Ok(Driver::Modulator(self.modulators.len() - 1))
    }

    /// The modulator with this name, or else the macro of the scene with this name or key.
    pub fn driver(&self, name: &str) -> Result<Driver, Error> {
        let modulator = self.modulators.iter().position(|it| it.name == simplified(name));
        let macro_ = || self.find(name).ok()?.scene_macro().map(Driver::Macro);
        modulator.map(Driver::Modulator).or_else(macro_).ok_or_else(|| {
            Error::Other(format!(
                "`{}` is none of the scene's `macros` or [modulators]",
                printable(name)
            ))
        })
    }

    /// What [`driver`](Self::driver) takes for it.
    pub fn driver_name(&self, driver: Driver) -> String {
        match driver {
            Driver::Modulator(index) => self.modulators[index].name.clone(),
            Driver::Macro(index) => Some(simplified(&self.macros[index]))
                .filter(|name| self.driver(name) == Ok(driver))
                .unwrap_or_else(|| Knob::from(Scene::MACROS[index]).to_string()),
        }
    }

    /// Whether a macro of the scene has a name, a link or a lane.
    pub fn uses_macro(&self, index: usize) -> bool {
        let knob = Knob::from(Scene::MACROS[index]);
        !self.macros[index].is_empty()
            || self.links.iter().any(|link| link.from == Driver::Macro(index) || link.to == knob)
            || self.timeline.iter().any(|lane| lane.knob == knob)
    }

    /// Takes over the macros, modulators, links and lanes of `other`, whose parts follow from `first` on.
    /// What moved its volume then moves those parts' levels.
    pub(super) fn adopt(&mut self, other: &Self, first: usize) -> Result<(), Error> {
        let mut places = [0; SCENE_MACROS];
        let mut free =
            Vec::from_iter((0..SCENE_MACROS).filter(|&it| !self.uses_macro(it))).into_iter();
        for index in (0..SCENE_MACROS).filter(|&index| other.uses_macro(index)) {
            let full = || Error::Other(format!("a scene may have {SCENE_MACROS} macros"));
            places[index] = free.next().ok_or_else(full)?;
            self.macros[places[index]].clone_from(&other.macros[index]);
            self.set(Scene::MACROS[places[index]], other.get(Scene::MACROS[index]));
        }
        let moved = |knob: Knob| match knob.scene_macro() {
            Some(index) => Some(Scene::MACROS[places[index]].into()),
            None => knob.part().and(knob.moved(|part| Some(first + part))),
        };
        let modulators =
            other.modulators.iter().map(|it| self.add_modulator(&it.name, &it.seconds.to_string()));
        let modulators: Vec<_> = modulators.collect::<Result<_, _>>()?;
        for link in &other.links {
            let from = match link.from {
                Driver::Macro(index) => Driver::Macro(places[index]),
                Driver::Modulator(index) => modulators[index],
            };
            let levels = || {
                (first..first + other.parts.len()).map(|part| Mix::Level.of(part).into()).collect()
            };
            for to in moved(link.to).map_or_else(levels, |knob| vec![knob]) {
                self.link(from, to)?.points.clone_from(&link.points);
            }
        }
        let lanes = other.timeline.iter().cloned();
        self.timeline
            .extend(lanes.filter_map(|lane| Some(super::Lane { knob: moved(lane.knob)?, ..lane })));
        Ok(())
    }
}
