//! What a project stores of an instance, as JSON.
//!
//! The sound is the preset's text in `fields`. The values in `params` only let a host get back the
//! very positions that it had set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sough_synth::{MAX_SOUND_BYTES, Sound};

use super::instance::{Instance, Saved};
use super::parameters::Parameter;
use super::variant::VERSION;

/// Far above the largest sound. A longer state is damaged, and is refused unread.
pub const MAX_BYTES: usize = 2 * MAX_SOUND_BYTES;

const PRESET: &str = "preset";
const EDITED: &str = "edited";
const WINDOW: &str = "window";
const ZOOM: &str = "zoom";
const MIDI_MAP: &str = "midi_map";

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(default)]
    version: String,
    params: BTreeMap<String, Value>,
    fields: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Value {
    /// The travel of a continuous parameter.
    F32(f32),
    /// The plain value of any other.
    I32(i32),
    /// The bypass.
    Bool(bool),
}

impl Value {
    fn new(parameter: &Parameter, position: f32) -> Self {
        match (parameter.param, parameter.steps) {
            (None, _) => Self::Bool(position == 1.0),
            (_, None) => Self::F32(position),
            (_, Some(_)) => Self::I32((position + parameter.lowest) as i32),
        }
    }

    fn position(&self, parameter: &Parameter) -> f32 {
        match *self {
            Self::F32(travel) => travel,
            Self::I32(value) => value as f32 - parameter.lowest,
            Self::Bool(is_on) => is_on.into(),
        }
    }
}

pub fn save(instance: &Instance) -> serde_json::Result<Vec<u8>> {
    if let Saved::Unread(bytes) = &*instance.saved.lock() {
        return Ok(bytes.clone());
    }
    let (shared, sound) = (&instance.shared, &instance.shared.sound);
    let params = instance.parameters.all().iter();
    let params = params.map(|it| (it.key().to_owned(), Value::new(it, it.position(sound))));
    let fields = [
        (PRESET, Some(sound.sound().to_toml())),
        (EDITED, Some(sound.is_edited().to_string())),
        (WINDOW, shared.window_size.lock().map(|[width, height]| format!("{width}x{height}"))),
        (ZOOM, shared.chosen_zoom().map(|zoom| zoom.to_string())),
        (MIDI_MAP, Some(shared.midi_map.to_text()).filter(|text| !text.is_empty())),
    ];
    let fields = fields.into_iter().filter_map(|(name, text)| Some((name.to_owned(), text?)));
    let version = VERSION.into();
    serde_json::to_vec(&State { version, params: params.collect(), fields: fields.collect() })
}

/// Loads all of a state or none of it, and says whether it was one of ours. The editor shows why
/// anything was refused.
///
/// A sound that cannot be read, such as one of a newer format, still counts as ours, since some hosts
/// drop a plugin whose state fails.
pub fn load(instance: &Instance, bytes: &[u8]) -> bool {
    let state = serde_json::from_slice::<State>(bytes);
    let outcome = match &state {
        Ok(state) => apply(instance, state),
        Err(error) => Err(format!("its state is damaged ({error})")),
    };
    let Err(problem) = outcome else {
        *instance.saved.lock() = Saved::Chosen;
        return true;
    };
    let mut saved = instance.saved.lock();
    // In an instance that has a sound, this was a preset, and that sound is the one to save.
    let keeps = is_newer(bytes) && !matches!(*saved, Saved::Chosen);
    let mut notice = format!("The project's sound was not loaded: {problem}");
    if keeps {
        *saved = Saved::Unread(bytes.to_vec());
        notice += ". It stays in the project until you pick or edit a sound here.";
    }
    *instance.shared.notice.lock() = Some(notice);
    keeps || state.is_ok()
}

/// Whether a newer Sough wrote a state, whatever else has changed in it.
fn is_newer(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Head {
        version: String,
    }
    let numbers = |version: &str| {
        Vec::from_iter(version.split(['.', '-']).map_while(|it| it.parse::<u32>().ok()))
    };
    serde_json::from_slice::<Head>(bytes)
        .is_ok_and(|head| numbers(&head.version) > numbers(VERSION))
}

fn apply(instance: &Instance, State { params, fields, .. }: &State) -> Result<(), String> {
    let (shared, field) = (&instance.shared, |name| fields.get(name).map(String::as_str));
    let sound = Sound::from_toml(field(PRESET).ok_or("it holds no preset")?);
    shared.load(&sound.map_err(|error| error.to_string())?, field(EDITED) == Some("true"));
    for parameter in instance.parameters.all() {
        if let Some(value) = params.get(parameter.key()) {
            parameter.set_known(value.position(parameter));
        }
    }
    // The host reads them all after a load, so none is left to report.
    instance.parameters.take_changes(&shared.sound);
    shared.midi_map.set_text(field(MIDI_MAP).unwrap_or_default());
    let size = field(WINDOW).and_then(|size| size.split_once('x'));
    if let Some((Ok(width), Ok(height))) = size.map(|(x, y)| (x.parse(), y.parse())) {
        *shared.window_size.lock() = Some([width, height]);
    }
    if let Some(Ok(zoom)) = field(ZOOM).map(str::parse) {
        shared.set_zoom(zoom);
    }
    Ok(())
}
