//! What a project stores of an instance: the sound as a preset's text, and the editor's size.
//!
//! The framework stores the host's parameters too, and loads them one by one with no way to refuse.
//! So [`prepare`] first reads the preset, and derives those parameters from it or drops them all.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use nice_plug::plugin::{ParamValue, PluginState};
use sough_synth::{Param, Preset};

use super::params::{BYPASS_KEY, stands_for, steps};
use crate::Shared;
use crate::sound::seed_id;

const PRESET: &str = "preset";
const EDITED: &str = "edited";
const WINDOW: &str = "window";

type Fields = BTreeMap<String, String>;

pub fn save(shared: &Shared) -> Fields {
    let mut fields = Fields::new();
    fields.insert(PRESET.into(), shared.sound.preset().to_toml());
    fields.insert(EDITED.into(), shared.sound.is_edited().to_string());
    if let Some([width, height]) = *shared.window_size.lock() {
        fields.insert(WINDOW.into(), format!("{width}x{height}"));
    }
    fields
}

/// Makes the parameters in `state` agree with its preset, or removes them if it cannot be read.
pub fn prepare(state: &mut PluginState) {
    let mut stored = std::mem::take(&mut state.params);
    let Ok(preset) = read_preset(&state.fields) else { return };
    let keeps_seed = |param: &Param| param.id() == seed_id() && preset.patch.seed() == 0;
    for param in Param::all().iter().filter(|param| param.is_automatable() && !keeps_seed(param)) {
        let value = host_value(param, preset.patch.get(param.id()), stored.get(param.key()));
        state.params.insert(param.key().into(), value);
    }
    state.params.extend(stored.remove_entry(BYPASS_KEY));
}

/// Keeps the stored value where it means the same, so that a host gets back just what it had set.
fn host_value(param: &Param, value: f32, stored: Option<&ParamValue>) -> ParamValue {
    let (domain, (min, max)) = (param.domain(), steps(param));
    match (stored, domain.is_continuous()) {
        (Some(&ParamValue::F32(travel @ 0.0..=1.0)), true) if stands_for(domain, travel, value) => {
            ParamValue::F32(travel)
        }
        (Some(&ParamValue::I32(step)), false)
            if (min..=max).contains(&step) && domain.clamp(step as f32) == value =>
        {
            ParamValue::I32(step)
        }
        (_, true) => ParamValue::F32(domain.to_travel(value)),
        (_, false) => ParamValue::I32(value as i32),
    }
}

pub fn load(shared: &Shared, fields: &Fields) {
    let preset = match read_preset(fields) {
        Ok(preset) => preset,
        Err(problem) => {
            *shared.notice.lock() = Some(format!("The project's sound was not loaded: {problem}"));
            return;
        }
    };
    shared.sound.replace(&preset);
    shared.host_loaded.store(true, Relaxed);
    shared.sound.set_original(fields.get(EDITED).is_none_or(|it| it != "true").then_some(preset));
    let size = fields.get(WINDOW).and_then(|size| size.split_once('x'));
    if let Some((Ok(width), Ok(height))) = size.map(|(x, y)| (x.parse(), y.parse())) {
        *shared.window_size.lock() = Some([width, height]);
    }
}

fn read_preset(fields: &Fields) -> Result<Preset, String> {
    let text = fields.get(PRESET).ok_or("it holds no preset")?;
    Preset::from_toml(text).map_err(|error| error.to_string())
}
