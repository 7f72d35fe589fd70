//! Why a recording gives no preset.

/// The messages speak of the recording as "it", so that a caller can put its name in front.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The sample rate lies outside 8 to 384 kHz.
    #[error("its sample rate is {0} Hz, and must lie from 8000 to 384000")]
    Rate(f64),
    /// There are no channels, or no sound in them.
    #[error("it is silent")]
    Silent,
    /// There is sound, but too little.
    #[error("it has only {:.2} s of sound, and at least {least} s are needed", (100.0 * seconds).floor() / 100.0)]
    TooShort {
        /// How much there is.
        seconds: f64,
        /// How much is needed.
        least: f64,
    },
    /// There is less than a second of anything but speech, fades and silence.
    #[error(
        "it has less than a second of background: the rest is foreground, fades or digital silence; \
         use a part or a take with pauses in which the room is heard, or learn all of its sound as a texture"
    )]
    NoFloor,
    /// A track was asked for that the recording lacks, or more than two.
    #[error(
        "it has {0} track{plural}; choose one, or two different ones, counted from 1",
        plural = if *.0 == 1 { "" } else { "s" }
    )]
    Tracks(usize),
    /// The best preset that was found does not sound like the recording.
    #[error("the best preset is {db:.0} dB off {place}, so it is no match; try another part of it")]
    FarOff {
        /// The difference in level.
        db: f64,
        /// Where that is, in words.
        place: String,
    },
    /// The part to use begins after the recording's end.
    #[error("<start> lies past the end, which comes at {0:.1} s")]
    PastEnd(f64),
    /// All of the part to use is skipped.
    #[error("<skip> leaves nothing of it")]
    AllSkipped,
    /// The progress callback asked to stop.
    #[error("learning was canceled")]
    Canceled,
    /// The engine refused what was learned.
    #[error(transparent)]
    Synth(#[from] sough_synth::Error),
}
