//! How the names of presets are compared, and which of them belong to the factory.

use unicode_normalization::UnicodeNormalization;

use sough_synth::simplified;

/// Asks for a factory preset even if the user has one of the same name.
pub(crate) const FACTORY_PREFIX: &str = "factory:";

/// The factory names of release 0.1.0, which win over a user's. The list never grows: a later name
/// may already stand in someone's script for a sound of their own.
const RESERVED: &str = "\
    aeolian-harp aircraft-cabin blue brown build-up cave choir clap closed-hat cloud-pad crash \
    crickets deep-brown downlifter drifting-pan dropouts ducking-rain engine ensemble fan fire \
    following-hiss ghost-whistle glacier glass-pad growl-bass helicopter hum-50 hum-60 impact \
    jet-flanger kick lead marimba next-door notched open-hat organ pan-flute pink pluck \
    pluck-bass pump radio-fading rain random-gate reactor reverse-cymbal riser server-room \
    shaker shortwave slow-breathing snare speech-masking stream sub-bass surf swarm tape-hiss \
    tape-wow throat through thunder tin-roof tines tom train trees underwater velvet vinyl \
    violet wandering-filter white whoosh wind womb worn-record";

/// Whether this name means the factory's preset whatever files the user has.
pub(crate) fn is_reserved(name: &str) -> bool {
    let name = simplified(name);
    RESERVED.split(' ').any(|reserved| reserved == name)
}

/// `name` in the form in which names are compared: [`simplified`], and with its accents composed,
/// since macOS stores them apart from their letters.
pub(crate) fn normalized(name: &str) -> String {
    simplified(name).nfc().collect()
}
