//! The host's parameters, derived from the table.
//!
//! They mirror the [`Sound`](crate::Sound), which stays the truth: a host holds a continuous value
//! as 32 bits of knob travel, and that is too coarse to give a preset's value back exactly.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use nice_plug::context::gui::GuiContext;
use nice_plug::prelude::{
    BoolParam, FloatParam, FloatRange, IntParam, IntRange, Param as _, ParamPtr, Params,
};
use sough_synth::{Domain, Param, ParamId};

use super::state;
use crate::Shared;
use crate::sound::seed_id;

pub const BYPASS_KEY: &str = "bypass";

enum Mirror {
    /// A continuous parameter, as its travel from 0 to 1.
    Travel(FloatParam),
    /// Any other, as its plain value.
    Steps(IntParam),
}

#[derive(Clone, Copy)]
pub enum Gesture {
    Begin,
    /// With the plain value.
    Set(f32),
    End,
}

impl Gesture {
    fn send<P: nice_plug::params::Param>(
        self,
        context: &GuiContext,
        param: &P,
        convert: impl Fn(f32) -> P::Plain,
    ) {
        let setter = context.param_setter();
        match self {
            Self::Begin => setter.begin_set_parameter(param),
            Self::Set(value) => setter.set_parameter(param, convert(value)),
            Self::End => setter.end_set_parameter(param),
        }
    }
}

pub struct HostParams {
    shared: Arc<Shared>,
    /// In the table's order, with a gap for each parameter that hosts do not see.
    mirrors: Box<[Option<Mirror>]>,
    bypass: Option<BoolParam>,
}

impl HostParams {
    /// The host's defaults are the values that `shared` has now.
    pub fn new(shared: &Arc<Shared>, with_bypass: bool) -> Arc<Self> {
        Arc::new_cyclic(|this| {
            let mirror = |param: &'static Param| {
                let value = shared.sound.get(param.id());
                param.is_automatable().then(|| Mirror::new(param, value, this.clone()))
            };
            Self {
                shared: shared.clone(),
                mirrors: Param::all().iter().map(mirror).collect(),
                bypass: with_bypass.then(|| BoolParam::new("Bypass", false).make_bypass()),
            }
        })
    }

    pub fn is_bypassed(&self) -> bool {
        self.bypass.as_ref().is_some_and(BoolParam::value)
    }

    /// The host's side of a continuous parameter.
    pub fn knob(&self, id: ParamId) -> Option<&FloatParam> {
        match &self.mirrors[id.index()] {
            Some(Mirror::Travel(knob)) => Some(knob),
            _ => None,
        }
    }

    /// Tells the host of a change made in the editor.
    pub fn report(&self, context: &GuiContext, id: ParamId, gesture: Gesture) {
        match &self.mirrors[id.index()] {
            Some(Mirror::Travel(knob)) => {
                gesture.send(context, knob, |value| id.param().domain().to_travel(value));
            }
            Some(Mirror::Steps(steps)) => gesture.send(context, steps, |value| value as i32),
            None => {}
        }
    }

    /// Passes a change by the host on to the sound. This may run on the audio thread.
    fn follow(&self, id: ParamId) {
        let (sound, domain) = (&self.shared.sound, id.param().domain());
        let offset = match &self.mirrors[id.index()] {
            Some(Mirror::Travel(knob)) => {
                let travel = knob.unmodulated_plain_value();
                if !stands_for(domain, travel, sound.get(id)) {
                    sound.set(id, domain.at_travel(travel));
                }
                knob.value() - travel
            }
            Some(Mirror::Steps(steps)) => {
                sound.set(id, steps.unmodulated_plain_value() as f32);
                let (min, max) = domain.range();
                (steps.value() as f32 - sound.get(id)) / (max - min)
            }
            None => return,
        };
        sound.set_host_offset(id, offset);
    }
}

/// Whether a host's `travel` is as close to `value` as it can get.
pub fn stands_for(domain: Domain, travel: f32, value: f32) -> bool {
    domain.to_travel(value) == travel || domain.at_travel(travel) == value
}

/// The whole numbers that a host sees for a parameter that is not continuous.
pub fn steps(param: &Param) -> (i32, i32) {
    let (min, max) = param.domain().range();
    match param.domain() {
        Domain::Choice { slots, .. } => (0, slots as i32 - 1),
        // An instance always has a seed, so there is no 0 for a host to show or store.
        _ if param.id() == seed_id() => (1, max as i32),
        _ => (min as i32, max as i32),
    }
}

impl Mirror {
    fn new(param: &'static Param, value: f32, owner: Weak<HostParams>) -> Self {
        let domain = param.domain();
        let changed = move || {
            if let Some(owner) = owner.upgrade() {
                owner.follow(param.id());
            }
        };
        if domain.is_continuous() {
            let range = FloatRange::Linear { min: 0.0, max: 1.0 };
            let parse = move |text: &str| Some(domain.to_travel(param.parse(text).ok()?));
            Self::Travel(
                FloatParam::new(param.label(), domain.to_travel(value), range)
                    .with_value_to_string(Arc::new(move |at| param.format(domain.at_travel(at))))
                    .with_string_to_value(Arc::new(parse))
                    .with_callback(Arc::new(move |_| changed())),
            )
        } else {
            let (min, max) = steps(param);
            Self::Steps(
                IntParam::new(param.label(), value as i32, IntRange::Linear { min, max })
                    .with_value_to_string(Arc::new(move |step| param.format(step as f32)))
                    .with_string_to_value(Arc::new(
                        move |text| Some(param.parse(text).ok()? as i32),
                    ))
                    .with_callback(Arc::new(move |_| changed())),
            )
        }
    }

    fn as_ptr(&self) -> ParamPtr {
        match self {
            Self::Travel(knob) => knob.as_ptr(),
            Self::Steps(steps) => steps.as_ptr(),
        }
    }
}

// SAFETY: the pointers lead into `self`, which exists only inside an `Arc` and is never changed,
// so they stay valid for as long as the framework holds that `Arc`.
#[allow(unsafe_code)]
unsafe impl Params for HostParams {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        let mirrors = Param::all().iter().zip(&self.mirrors).filter_map(|(param, mirror)| {
            Some((param.key().to_owned(), mirror.as_ref()?.as_ptr(), group(param)))
        });
        let bypass = self.bypass.iter().map(|it| (BYPASS_KEY.into(), it.as_ptr(), String::new()));
        mirrors.chain(bypass).collect()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        state::save(&self.shared)
    }

    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        state::load(&self.shared, fields);
    }
}

/// The words of the label that name the section: `Layer 1` of `Layer 1 Low Cut`.
fn group(param: &Param) -> String {
    let words: Vec<&str> = param.label().split(' ').collect();
    let own =
        if param.section().is_empty() { words.len() } else { param.name().split('_').count() };
    words[..words.len().saturating_sub(own)].join(" ")
}
