//! How hosts know the two plugins. Projects store these IDs, so they never change.

use nice_plug::prelude::*;
use sough_synth::MACROS;

use super::Adapter;
use crate::sound::id_of;

type Instrument = Adapter<false>;
type Effect = Adapter<true>;

impl<const EFFECT: bool> ClapPlugin for Adapter<EFFECT> {
    const CLAP_ID: &str = if EFFECT { "sough.effect" } else { "sough.instrument" };
    const CLAP_DESCRIPTION: Option<&str> = Some(if EFFECT {
        "Noise and smooth random movement for a track"
    } else {
        "A noise synthesizer"
    });
    const CLAP_MANUAL_URL: Option<&str> = None;
    const CLAP_SUPPORT_URL: Option<&str> = None;
    const CLAP_FEATURES: &[ClapFeature] = if EFFECT {
        &[
            ClapFeature::AudioEffect,
            ClapFeature::MultiEffects,
            ClapFeature::Stereo,
            ClapFeature::Mono,
        ]
    } else {
        &[ClapFeature::Instrument, ClapFeature::Synthesizer, ClapFeature::Stereo, ClapFeature::Mono]
    };

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        let macros = (1..=MACROS).map(|number| format!("macro{number}"));
        let rest = ["env1.attack", "env1.release", "space.mix", "volume"].map(String::from);
        let knobs = macros.chain(rest).filter_map(|key| self.params.knob(id_of(&key)));
        context.add_section("Sough", |section| {
            section.add_page("Main", |page| knobs.for_each(|knob| page.add_param(knob)));
        });
    }
}

impl<const EFFECT: bool> Vst3Plugin for Adapter<EFFECT> {
    const VST3_CLASS_ID: [u8; 16] =
        if EFFECT { *b"SoughNoiseEffect" } else { *b"SoughNoiseSynth1" };
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] = if EFFECT {
        &[Vst3SubCategory::Fx, Vst3SubCategory::Modulation]
    } else {
        &[Vst3SubCategory::Instrument, Vst3SubCategory::Synth]
    };
}

nice_export_clap!(Instrument, Effect);
nice_export_vst3!(Instrument, Effect);
