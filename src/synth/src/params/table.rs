//! Every parameter, declared once. A release freezes the keys, ranges, curves and defaults.

use sough_noise::{Curve, Fractal, Kind};

use super::domain::{Domain, Unit};
pub use crate::choices::*;
use crate::dsp::clocks::MAX_OCTAVES;
use crate::dsp::color_table::MAX_SLOPE;
use crate::dsp::cuts::{DEFAULT_LOW_CUT_HZ, HIGH_CUT_OFF_HZ};
use crate::dsp::decay::DECAY_OFF_S;
use crate::dsp::filter::MIN_CUTOFF_HZ;

/// One line of the table, before it is repeated for each layer, modulator or route.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub name: &'static str,
    pub domain: Domain,
    pub default: f32,
    pub scope: Scope,
    pub help: &'static str,
}

pub(crate) trait Rows {
    const ROWS: &[Row];
}

/// When a parameter has any effect.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scope {
    Always,
    Keys,
    Sounding,
    Filtered,
    Unsynced,
    /// With the sources that list it in their declaration.
    Declared,
    Shapes(&'static [Shape]),
}

/// After `off`, each note value comes plain, dotted and triplet, from eight whole notes down.
#[rustfmt::skip]
const NOTE_VALUES: &[&str] = &[
    "off",
    "8/1", "8/1d", "8/1t", "4/1", "4/1d", "4/1t", "2/1", "2/1d", "2/1t", "1/1", "1/1d", "1/1t",
    "1/2", "1/2d", "1/2t", "1/4", "1/4d", "1/4t", "1/8", "1/8d", "1/8t", "1/16", "1/16d", "1/16t",
    "1/32", "1/32d", "1/32t", "1/64", "1/64d", "1/64t",
];

/// The length in quarter notes of the note value that a `sync` parameter holds.
pub(crate) fn sync_beats(value: f32) -> Option<f64> {
    let index = (value as usize).checked_sub(1)?;
    Some(32.0 / f64::from(1 << (index / 3)) * [1.0, 1.5, 2.0 / 3.0][index % 3])
}

/// The highest seed: every whole number up to it survives a host's 32-bit normalized value.
pub const MAX_SEED: u32 = 999_999;
/// The most notes that sound at once.
pub const MAX_VOICES: usize = 32;
pub(crate) const MAX_CALLERS: usize = 8;
pub(crate) const MAX_UNISON: usize = 7;
pub(crate) const MAX_ECHO_S: f32 = 2.5;
pub(crate) const MAX_DELAY_S: f32 = 0.1;
pub(crate) const MAX_CHANNEL_DELAY_S: f32 = 0.002;

const fn linear(min: f32, max: f32, unit: Unit) -> Domain {
    Domain::Linear { min, max, unit }
}

const fn log(min: f32, max: f32, unit: Unit) -> Domain {
    Domain::Log { min, max, knee: 0.0, unit }
}

const fn from_zero(knee: f32, max: f32, unit: Unit) -> Domain {
    Domain::Log { min: 0.0, max, knee, unit }
}

const fn whole(min: u32, max: u32) -> Domain {
    Domain::Whole { min, max }
}

const fn choice(names: &'static [&'static str], slots: u32) -> Domain {
    Domain::Choice { names, slots }
}

const SHARE: Domain = linear(0.0, 1.0, Unit::None);
const BIPOLAR: Domain = linear(-1.0, 1.0, Unit::None);
/// The least level. A part that has it is silent.
pub(crate) const SILENT_DB: f32 = -96.0;
const LEVEL: Domain = linear(SILENT_DB, 24.0, Unit::Decibels);
const TIME: Domain = from_zero(0.002, 30.0, Unit::Seconds);
const OCTAVES: Domain = linear(1.0, MAX_OCTAVES as f32, Unit::None);
const BAND: Domain = linear(-24.0, 24.0, Unit::Decibels);
const LACUNARITY: Domain = linear(1.0, 4.0, Unit::None);

/// Declares one section: an enum of its fields and their rows.
macro_rules! section {
    ($section:ident { $($field:ident $key:literal, $domain:expr, $default:expr, $scope:expr, $help:literal;)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[doc = concat!("The keys of the section `", stringify!($section), "`.")]
        pub enum $section { $(#[doc = $help] $field),* }

        impl $section {
            pub(crate) const ALL: &[Self] = &[$(Self::$field),*];
        }

        impl Rows for $section {
            const ROWS: &[Row] = &[
                $(Row { name: $key, domain: $domain, default: $default, scope: $scope, help: $help }),*
            ];
        }
    };
}

const ANY: Scope = Scope::Always;
const SOURCE: Scope = Scope::Declared;
const SOUNDING: Scope = Scope::Sounding;
const FILTERED: Scope = Scope::Filtered;
const KEYS: Scope = Scope::Keys;
const NOISE: Scope = Scope::Shapes(&[Shape::Noise]);
const SWELL: Scope = Scope::Shapes(&[Shape::Swell]);
const CELLS: Scope = Scope::Shapes(&[Shape::Sine, Shape::Ramp, Shape::Swell]);

section!(Global {
    Mode "mode", choice(Mode::NAMES, 8), 0.0, ANY, "What turns the sound on: notes, nothing (it is always on), or the host playing.";
    Volume "volume", LEVEL, 0.0, ANY, "Master trim.";
    Seed "seed", whole(0, MAX_SEED), 0.0, ANY, "Picks the noise. The same seed always gives the same sound; 0 draws a new one.";
    Voices "voices", whole(1, MAX_VOICES as u32), 16.0, KEYS, "How many notes sound at once.";
    Trigger "trigger", choice(Trigger::NAMES, 8), 0.0, KEYS, "Each note starts a voice; overlapping notes share one; or notes play out however short they are.";
    Glide "glide", from_zero(0.01, 10.0, Unit::Seconds), 0.0, ANY, "Time to slide from the last key to a new one.";
    Velocity "velocity", SHARE, 0.7, KEYS, "How much softer a gently played note is. At 1, half the velocity is 12 dB down.";
    BendRange "bend_range", whole(0, 48), 2.0, ANY, "Reach of the pitch wheel in semitones.";
    Mpe "mpe", Domain::Toggle, 0.0, KEYS, "Read MIDI as MPE: channel 1 moves every note, and the others bend by 48 semitones.";
    Macro1 "macro1", SHARE, 0.0, ANY, "A knob that the preset names and routes.";
    Macro2 "macro2", SHARE, 0.0, ANY, "A knob that the preset names and routes.";
    Macro3 "macro3", SHARE, 0.0, ANY, "A knob that the preset names and routes.";
    Macro4 "macro4", SHARE, 0.0, ANY, "A knob that the preset names and routes.";
    SpaceMix "space.mix", SHARE, 0.0, ANY, "Share of reverb. At 0 it is off.";
    SpaceDecay "space.decay", log(0.2, 30.0, Unit::Seconds), 2.0, ANY, "Time for the reverb to fall by 60 dB.";
    SpaceDamp "space.damp", SHARE, 0.0, ANY, "How much sooner the reverb's treble dies.";
    EchoMix "echo.mix", SHARE, 0.0, ANY, "Level of the first repeat, against the sound. At 0 the echo is off.";
    EchoSync "echo.sync", choice(NOTE_VALUES, 64), 20.0, ANY, "The note value between repeats, in place of the time. One that lasts over 2.5 s is halved.";
    EchoTime "echo.time", log(0.01, MAX_ECHO_S, Unit::Seconds), 0.3, ANY, "Time between repeats, while they follow no note value.";
    EchoFeedback "echo.feedback", linear(0.0, 0.9, Unit::None), 0.4, ANY, "Level of each repeat against the last.";
    EchoDamp "echo.damp", SHARE, 0.3, ANY, "How much darker each repeat is.";
    EchoDrift "echo.drift", SHARE, 0.0, ANY, "Lets noise bend the repeats' pitch, as an uneven tape does.";
    EchoCross "echo.cross", SHARE, 0.0, ANY, "From repeats that keep their place, to ones that bounce from side to side.";
    FollowerSource "follower.source", choice(Followed::NAMES, 4), 0.0, ANY, "What the follower listens to. Routes read it as `input`.";
    FollowerAttack "follower.attack", log(0.0005, 1.0, Unit::Seconds), 0.01, ANY, "Time constant with which the follower rises.";
    FollowerRelease "follower.release", log(0.001, 4.0, Unit::Seconds), 0.05, ANY, "Time constant with which its power falls.";
    FollowerThreshold "follower.threshold", linear(-90.0, -6.0, Unit::Decibels), -60.0, ANY, "The level at which the follower leaves 0. It reaches 1 at full scale.";
    FollowerLowCut "follower.low_cut", from_zero(1.0, 20_000.0, Unit::Hertz), 0.0, ANY, "The follower does not hear what lies below. At 0 it is off.";
    FollowerHighCut "follower.high_cut", log(MIN_CUTOFF_HZ, HIGH_CUT_OFF_HZ, Unit::Hertz), HIGH_CUT_OFF_HZ, ANY, "The follower does not hear what lies above. At the top it is off.";
    FollowerTrigger "follower.trigger", Domain::Toggle, 0.0, KEYS, "Each transient above the threshold plays a note, as hard as it was.";
    FollowerKey "follower.key", whole(0, 127), 60.0, KEYS, "The key that a transient plays.";
});

section!(Layer {
    Source "source", choice(Source::NAMES, 16), 0.0, ANY, "What the layer plays.";
    Slope "slope", linear(-MAX_SLOPE, MAX_SLOPE, Unit::DecibelsPerOctave), -3.01, SOURCE, "Tilt of the spectrum: -6.02 is brown, -3.01 pink, 0 white, 3.01 blue and 6.02 violet.";
    Kind "kind", choice(Kind::NAMES, 32), 0.0, SOURCE, "The kind of noise in the field.";
    Curve "curve", choice(Curve::NAMES, 8), 3.0, SOURCE, "The blend between lattice points, from steps (bright) to quintic (smooth).";
    Fractal "fractal", choice(Fractal::NAMES, 8), 0.0, SOURCE, "Sums octaves as they are, or folded into ridges or billows.";
    Rate "rate", log(0.01, 384_000.0, Unit::Hertz), 400.0, SOURCE, "Cells read each second in the lowest octave: rumble when slow, white noise when fast.";
    Octaves "octaves", OCTAVES, 4.0, SOURCE, "How many ever finer copies of the noise are summed.";
    Lacunarity "lacunarity", LACUNARITY, 2.0, SOURCE, "How much finer each octave is than the last.";
    Roughness "roughness", SHARE, 0.5, SOURCE, "Strength of each octave against the last. On a line, 1 is pink and 0.707 brown. A call grows hoarse toward 1.";
    Limit "limit", choice(Limit::NAMES, 4), 0.0, SOURCE, "Octaves too fast for the sample rate turn into white noise, or fade out.";
    Freq "freq", log(8.0, 20_000.0, Unit::Hertz), 261.625_55, SOURCE, "Pitch at note 60, or with no key.";
    Radius "radius", log(0.05, 20.0, Unit::None), 0.7, SOURCE, "Size of the orbit in cells. A wider one passes more detail and is brighter.";
    Warp "warp", SHARE, 0.0, SOURCE, "Bends the field with more noise, for a sharper, vocal edge.";
    Drift "drift", from_zero(0.05, 20.0, Unit::Hertz), 0.0, SOURCE, "Cells that the orbit travels each second. At 0 the timbre is steady.";
    Body "body", SHARE, 0.3, SOURCE, "Power moved from the overtones to the fundamental. At 1 the tone is a sine.";
    Unison "unison", whole(1, MAX_UNISON as u32), 1.0, SOURCE, "Copies of the tone, detuned against each other.";
    Detune "detune", linear(0.0, 100.0, Unit::Cents), 12.0, SOURCE, "How far the outer unison copies lie from the pitch.";
    Restart "restart", Domain::Toggle, 0.0, SOURCE, "Every note begins at the same phase and point of drift.";
    Density "density", log(0.1, 20_000.0, Unit::Hertz), 2000.0, SOURCE, "Drops each second. Where over 24 would ring at once, every second one is left out, again and again.";
    Scatter "scatter", SHARE, 1.0, SOURCE, "Timing of the drops or shots, from a steady pulse to anywhere in their cells.";
    Ring "ring", from_zero(0.001, 4.0, Unit::Seconds), 0.0, SOURCE, "Time for a drop to fall by 60 dB. At 0 it is an impulse.";
    Spread "spread", linear(0.0, 8.0, Unit::Octaves), 1.0, SOURCE, "Range of the drops' or callers' pitches, centered on freq.";
    Grit "grit", SHARE, 0.0, SOURCE, "Turns each drop from a damped sine into a burst of noise.";
    Variety "variety", linear(0.0, 60.0, Unit::Decibels), 0.0, SOURCE, "Distance between the quietest and the loudest drops, callers, or shots of a drone.";
    Chirp "chirp", linear(-2.0, 2.0, Unit::Octaves), 0.0, SOURCE, "How far the pitch of a drop or a call slides while it sounds. Bubbles rise.";
    Clump "clump", SHARE, 0.0, SOURCE, "Gathers the drops into flurries with gaps between, as in rain or crackle.";
    Delay "delay", linear(0.0, MAX_DELAY_S, Unit::Seconds), 0.0, SOURCE, "Delays the input. Modulate it for wow and flutter.";
    Tune "tune", linear(-48.0, 48.0, Unit::Semitones), 0.0, SOURCE, "Transposes the rate, freq, curve, texture or recording.";
    Follow "follow", SHARE, 1.0, SOURCE, "How much the key moves the rate, freq, texture or recording.";
    Decay "decay", log(0.002, DECAY_OFF_S, Unit::Seconds), DECAY_OFF_S, SOUNDING, "Time for the layer to fall by 60 dB after a note starts. At the top it holds.";
    Drive "drive", linear(0.0, 36.0, Unit::Decibels), 0.0, SOUNDING, "Soft clipping that keeps the level. At 0 it is off.";
    Filter "filter", choice(Response::NAMES, 16), 0.0, SOUNDING, "The filter's response.";
    Cutoff "cutoff", log(MIN_CUTOFF_HZ, 20_000.0, Unit::Hertz), 1000.0, FILTERED, "The filter's frequency, or the comb's pitch, at note 60 or with no key.";
    Resonance "resonance", SHARE, 0.0, FILTERED, "Narrows the filter until it whistles.";
    Poles "poles", choice(Poles::NAMES, 4), 0.0, FILTERED, "Steepness of the filter. With 4, the comb keeps only odd harmonics.";
    Keytrack "keytrack", SHARE, 0.0, FILTERED, "How much the key moves the cutoff.";
    LowCut "low_cut", from_zero(1.0, 20_000.0, Unit::Hertz), DEFAULT_LOW_CUT_HZ, SOUNDING, "Removes what lies below, at 24 dB per octave. At 0 it passes DC.";
    HighCut "high_cut", log(MIN_CUTOFF_HZ, HIGH_CUT_OFF_HZ, Unit::Hertz), HIGH_CUT_OFF_HZ, SOUNDING, "Removes what lies above, at 24 dB per octave. At the top it is off.";
    Level "level", LEVEL, 0.0, SOUNDING, "At 0 dB a source has an RMS of -20 dBFS, and the input is unchanged.";
    Pan "pan", BIPOLAR, 0.0, SOUNDING, "From left to right, at constant power.";
    Width "width", SHARE, 1.0, SOUNDING, "From the same sound in every channel to an independent one in each. A tone keeps its fundamental in the middle.";
    Seed "seed", whole(0, MAX_SEED), 0.0, SOURCE, "Pins this layer's noise, whatever the main seed. At 0 it follows that seed.";
    Wideband "wideband", Domain::Toggle, 0.0, SOURCE, "Keeps content above 24 kHz at high sample rates.";
    Gain "gain", linear(0.0, 2.0, Unit::None), 1.0, SOUNDING, "A plain factor on the level, which routes move linearly. A sine at a depth of 0.5 modulates the amplitude by 100%.";
    Correlation "correlation", BIPOLAR, 0.0, SOURCE, "Correlation between the channels at full width, from opposite through independent to equal.";
    ChannelDelay "channel_delay", linear(-MAX_CHANNEL_DELAY_S, MAX_CHANNEL_DELAY_S, Unit::Seconds), 0.0, SOURCE, "Delays the right channel, or below 0 the left.";
    Band1 "band1", BAND, 0.0, SOURCE, "Raises or lowers the octave around 31.5 Hz. The level stays.";
    Band2 "band2", BAND, 0.0, SOURCE, "Raises or lowers the octave around 63 Hz. The level stays.";
    Band3 "band3", BAND, 0.0, SOURCE, "Raises or lowers the octave around 125 Hz. The level stays.";
    Band4 "band4", BAND, 0.0, SOURCE, "Raises or lowers the octave around 250 Hz. The level stays.";
    Band5 "band5", BAND, 0.0, SOURCE, "Raises or lowers the octave around 500 Hz. The level stays.";
    Band6 "band6", BAND, 0.0, SOURCE, "Raises or lowers the octave around 1 kHz. The level stays.";
    Band7 "band7", BAND, 0.0, SOURCE, "Raises or lowers the octave around 2 kHz. The level stays.";
    Band8 "band8", BAND, 0.0, SOURCE, "Raises or lowers the octave around 4 kHz. The level stays.";
    Band9 "band9", BAND, 0.0, SOURCE, "Raises or lowers the octave around 8 kHz. The level stays.";
    Band10 "band10", BAND, 0.0, SOURCE, "Raises or lowers the octave around 16 kHz. The level stays.";
    Speed "speed", log(0.0625, 16.0, Unit::None), 1.0, SOURCE, "How fast the texture moves, with no change in pitch. At 1 it is as recorded.";
    Contrast "contrast", linear(0.0, 2.0, Unit::None), 1.0, SOURCE, "From steady noise, through as recorded at 1, to exaggerated. The mean level stays.";
    Piece "piece", log(0.25, 4.0, Unit::Seconds), 1.4, SOURCE, "The usual length of the recording's pieces. None is cut inside an event.";
    PitchJitter "pitch_jitter", linear(0.0, 24.0, Unit::Semitones), 0.0, SOURCE, "Distance between the lowest and the highest pieces or shots.";
    LevelJitter "level_jitter", linear(0.0, 24.0, Unit::Decibels), 0.0, SOURCE, "Distance between the quietest and the loudest pieces. The mean level stays.";
    Position "position", SHARE, 0.5, SOURCE, "The part of the recording that `focus` favors, from its start to its end.";
    Focus "focus", SHARE, 0.0, SOURCE, "From the whole recording at 0, to only the pieces around `position`.";
    Variation "variation", SHARE, 0.5, SOURCE, "How much each shot differs from its example in timbre and waveform.";
    PerMinute "per_minute", log(0.5, 3000.0, Unit::None), 30.0, SOURCE, "How many shots or calls a drone plays in a minute.";
    Bed "bed", LEVEL, 0.0, SOURCE, "Level of the texture's continuous wash.";
    Events "events", LEVEL, 0.0, SOURCE, "Level of its drops, crackles and clicks.";
    Rhythm "rhythm", LEVEL, 0.0, SOURCE, "Level of what comes round in it, such as a clock.";
    Hum "hum", LEVEL, 0.0, SOURCE, "Level of its steady tones.";
    EventDensity "event_density", log(0.1, 10.0, Unit::None), 1.0, SOURCE, "How many events there are, against the recording. Each stays as it is.";
    Morph "morph", SHARE, 0.0, SOURCE, "From the layer's texture to its second one, if it holds two.";
    Range "range", linear(0.0, 3.0, Unit::Octaves), 0.7, SOURCE, "How far the pitch wanders within a call.";
    Length "length", log(0.01, 8.0, Unit::Seconds), 0.2, SOURCE, "The usual length of a call.";
    Trill "trill", from_zero(1.0, 100.0, Unit::Hertz), 0.0, SOURCE, "How fast a call's pitch and loudness flutter. At 0 they do not.";
    Overtones "overtones", SHARE, 0.2, SOURCE, "From a pure whistle to a bright cry.";
    Strike "strike", SHARE, 0.0, SOURCE, "From a call that swells to a struck bar, with a sudden start and overtones that are no harmonics.";
    Phrase "phrase", log(1.0, 32.0, Unit::None), 4.0, SOURCE, "The usual number of calls between two rests.";
    Callers "callers", whole(1, MAX_CALLERS as u32), 3.0, SOURCE, "How many call, each with a pitch, a place and a distance of its own.";
    Mute "mute", Domain::Toggle, 0.0, SOUNDING, "Silences the layer.";
    Solo "solo", Domain::Toggle, 0.0, ANY, "Silences every layer that is not set to solo too.";
});

section!(Envelope {
    Attack "attack", TIME, 0.005, ANY, "Time to rise after a note starts.";
    Decay "decay", TIME, 0.3, ANY, "Time to fall from the peak to the sustain level.";
    Sustain "sustain", SHARE, 1.0, ANY, "Level while the note is held.";
    Release "release", TIME, 0.2, ANY, "Time to fall silent after the note ends.";
    Bend "bend", BIPOLAR, 0.5, ANY, "At 0 the stages are straight. Above it they start fast and settle slowly.";
});

section!(Modulator {
    Shape "shape", choice(Shape::NAMES, 16), 0.0, ANY, "Fractal noise, or one sine, ramp, swell or drawn shape in each cell.";
    Rate "rate", log(0.001, 100.0, Unit::Hertz), 1.0, Scope::Unsynced, "Cells each second.";
    Sync "sync", choice(NOTE_VALUES, 64), 0.0, ANY, "One cell for each note value, in place of the rate. A d marks dotted and a t triplet.";
    Clock "clock", choice(Clock::NAMES, 8), 0.0, ANY, "Follows the song position, restarts on a new path with each note, or runs freely.";
    Kind "kind", choice(Kind::NAMES, 32), 0.0, NOISE, "The kind of noise.";
    Curve "curve", choice(Curve::NAMES, 8), 3.0, NOISE, "The blend between cells, from sample and hold to quintic (smooth).";
    Fractal "fractal", choice(Fractal::NAMES, 8), 0.0, NOISE, "Sums octaves as they are, or folded into ridges or billows.";
    Octaves "octaves", OCTAVES, 1.0, NOISE, "How many ever faster copies of the noise are summed.";
    Lacunarity "lacunarity", LACUNARITY, 2.0, NOISE, "How much faster each octave is than the last.";
    Roughness "roughness", SHARE, 0.5, NOISE, "Strength of each octave against the last.";
    Skew "skew", SHARE, 0.5, SWELL, "Where in its cell a swell peaks.";
    Jitter "jitter", SHARE, 0.0, CELLS, "How much the cells differ in timing and height.";
    Chance "chance", SHARE, 1.0, ANY, "The share of cells that fire. The others rest.";
    Phase "phase", SHARE, 0.0, ANY, "Where in the first cell it starts.";
    Once "once", Domain::Toggle, 0.0, ANY, "Holds its value after one cell.";
    Loop "loop", whole(0, 1024), 0.0, ANY, "Repeats after this many cells, with no seam. At 0 it never repeats.";
    Stereo "stereo", SHARE, 0.0, ANY, "How far the right channel's path departs from the left's.";
    Steps "steps", whole(0, 128), 0.0, ANY, "Rounds the output to this many levels. At 0 it is smooth.";
    Cc "cc", whole(0, 119), 0.0, ANY, "Sends the modulator as this MIDI controller. At 0 nothing is sent.";
});

section!(Route {
    From "from", choice(Signal::NAMES, 64), 0.0, ANY, "What moves the target.";
    To "to", Domain::Target, 0.0, ANY, "The key of any continuous parameter.";
    Depth "depth", BIPOLAR, 0.0, ANY, "How far it moves, as a share of the target's whole travel.";
    Polarity "polarity", choice(Polarity::NAMES, 8), 0.0, ANY, "Swings both ways or only up. With auto, modulators and the key swing both ways and the rest go up.";
    Bend "bend", BIPOLAR, 0.0, ANY, "Above 0 the target rests low, then surges. Below 0 it rests high, then dips.";
    Via "via", choice(Signal::NAMES, 64), 0.0, ANY, "A second source that scales the depth, from nothing to full.";
    Offset "offset", SHARE, 0.0, ANY, "Reads a modulator this many cells behind, so that targets move alike but not together.";
});

section!(Whole {
    Dry "dry", LEVEL, SILENT_DB, ANY, "Passes the input beside the sound, after its volume and effects. At the bottom it is off.";
    Duck "duck", linear(0.0, 60.0, Unit::Decibels), 0.0, ANY, "Turns the sound down by so much times the first part's follower. The dry input stays.";
});

section!(Scene {
    Volume "volume", LEVEL, 0.0, ANY, "A trim on the sum of all parts.";
    Macro1 "macro1", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro2 "macro2", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro3 "macro3", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro4 "macro4", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro5 "macro5", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro6 "macro6", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro7 "macro7", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
    Macro8 "macro8", SHARE, 0.0, ANY, "A knob that the scene names, and links to its parts.";
});

section!(Mix {
    Level "level", LEVEL, 0.0, ANY, "The part's level in the scene, on top of its own volume.";
    Mute "mute", Domain::Toggle, 0.0, ANY, "Silences the part.";
    Solo "solo", Domain::Toggle, 0.0, ANY, "Silences every part that is not set to solo too.";
    Key "key", whole(0, 127), 0.0, ANY, "The one key that triggers the part, at its own pitch. At 0 there is none.";
});
