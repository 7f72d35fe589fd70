//! Lists the sound outputs and MIDI ports, under names that stay the same between runs.

use std::fmt;

use cpal::Device;
use cpal::traits::{DeviceTrait, HostTrait};
use sough_support::printable;

use crate::jack_output;
use crate::midi_clients::{INPUTS, OUTPUTS};
use crate::settings::AUTO;

/// The devices that can be chosen now.
#[derive(Default)]
pub struct DeviceList {
    /// Each with its name for the settings, and a label for people.
    pub outputs: Vec<(String, String)>,
    pub midi_inputs: Vec<String>,
    pub midi_outputs: Vec<String>,
}

impl DeviceList {
    pub fn scan() -> Self {
        silence_alsa_errors();
        let mut outputs = vec![(AUTO.into(), "JACK if it runs, else the system's default".into())];
        outputs.extend(jack_output::connect().map(|_| (jack_output::NAME.into(), "JACK".into())));
        let describe = |device: Device| {
            let purpose = device.description().ok()?.extended().nth(1).map(str::to_owned);
            Some(Output { name: name_of(&device)?, label: device.to_string(), purpose })
        };
        let devices = cpal::default_host().output_devices().into_iter().flatten();
        // ALSA's own way into JACK would only hide the one above.
        let found = devices.filter_map(describe).filter(|output| output.name != jack_output::NAME);
        outputs.extend(with_distinct_labels(found));
        Self { outputs, midi_inputs: INPUTS.names(), midi_outputs: OUTPUTS.names() }
    }
}

impl fmt::Display for DeviceList {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.outputs.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let outputs: Vec<_> =
            self.outputs.iter().map(|(name, label)| format!("{name:width$}  {label}")).collect();
        for (title, lines) in [
            ("Sound outputs", &outputs),
            ("MIDI inputs", &self.midi_inputs),
            ("MIDI outputs", &self.midi_outputs),
        ] {
            writeln!(out, "{title}:{}", if lines.is_empty() { " none" } else { "" })?;
            lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
        Ok(())
    }
}

struct Output {
    name: String,
    label: String,
    /// The second line of ALSA's description, which tells one card's outputs apart.
    purpose: Option<String>,
}

/// Each output once. Those with one label also get their purpose, or failing that their name.
fn with_distinct_labels(found: impl Iterator<Item = Output>) -> Vec<(String, String)> {
    let mut outputs: Vec<Output> = Vec::new();
    for output in found {
        if outputs.iter().all(|listed| listed.name != output.name) {
            outputs.push(output);
        }
    }
    let label = |Output { name, label, purpose }: &Output| {
        let alike = || outputs.iter().filter(|other| other.name != *name && other.label == *label);
        match purpose {
            _ if alike().next().is_none() => label.clone(),
            Some(text) if alike().all(|other| other.purpose != *purpose) => {
                format!("{label}: {text}")
            }
            _ => format!("{label} ({name})"),
        }
    };
    outputs.iter().map(|output| (output.name.clone(), label(output))).collect()
}

/// The name under which the settings keep an output.
pub fn name_of(device: &Device) -> Option<String> {
    Some(stable_name(device.id().ok()?.id()))
}

/// ALSA numbers its cards in the order in which it finds them, so `hw:CARD=1,DEV=0` becomes
/// `hw:CARD=USB,DEV=0`. Other names stay as they are.
pub fn stable_name(name: &str) -> String {
    with_card_id(name, card_id).unwrap_or_else(|| name.to_owned())
}

fn with_card_id(name: &str, card_id: impl Fn(u8) -> Option<String>) -> Option<String> {
    let (before, rest) = name.split_once(":CARD=")?;
    let (number, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    Some(format!("{before}:CARD={}{after}", card_id(number.parse().ok()?)?))
}

#[cfg(target_os = "linux")]
fn card_id(number: u8) -> Option<String> {
    silence_alsa_errors();
    let info = alsa::Ctl::new(&format!("hw:{number}"), false).ok()?.card_info().ok()?;
    info.get_id().ok().map(str::to_owned)
}

#[cfg(not(target_os = "linux"))]
fn card_id(_: u8) -> Option<String> {
    None
}

/// Keeps ALSA from printing about each device that this thread tries and fails to open.
pub fn silence_alsa_errors() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_named_by_its_id_and_not_by_its_number() {
        let named = |name| with_card_id(name, |number| (number == 1).then(|| "USB".into()));
        assert_eq!(named("plughw:CARD=1,DEV=3").unwrap(), "plughw:CARD=USB,DEV=3");
        assert_eq!(named("sysdefault:CARD=1").unwrap(), "sysdefault:CARD=USB");
        assert_eq!(
            ["hw:CARD=2,DEV=0", "hw:CARD=PCH,DEV=1", "pulse"].map(named),
            [None, None, None]
        );
    }

    #[test]
    fn no_two_outputs_have_one_label() {
        let found = [
            ("front:A", "Card", Some("Front")),
            ("hw:A", "Card", Some("Direct")),
            ("hw:A", "Card", Some("Direct")),
            ("hw:B", "Card", Some("Direct")),
            ("pulse", "PulseAudio", Some("Server")),
        ];
        let outputs = found.into_iter().map(|(name, label, purpose)| Output {
            name: name.into(),
            label: label.into(),
            purpose: purpose.map(Into::into),
        });
        let labels: Vec<_> = with_distinct_labels(outputs).into_iter().map(|it| it.1).collect();
        assert_eq!(labels, ["Card: Front", "Card (hw:A)", "Card (hw:B)", "PulseAudio"]);
    }
}
