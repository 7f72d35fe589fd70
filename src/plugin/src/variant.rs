//! What tells the instrument from the effect. Projects store the IDs, so they never change.

pub const VENDOR: &str = "Sough";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Instrument,
    Effect,
}

/// The channels of the input, the sidechain and the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub inputs: usize,
    pub sidechain: usize,
    pub outputs: usize,
}

impl Layout {
    pub fn input_buses(self) -> u32 {
        u32::from(self.inputs > 0) + u32::from(self.sidechain > 0)
    }
}

impl Variant {
    pub const ALL: [Self; 2] = [Self::Instrument, Self::Effect];

    pub fn has_input(self) -> bool {
        self == Self::Effect
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Instrument => "Sough",
            Self::Effect => "Sough FX",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Instrument => "A noise synthesizer",
            Self::Effect => "Noise and smooth random movement for a track",
        }
    }

    pub fn clap_id(self) -> &'static str {
        match self {
            Self::Instrument => "sough.instrument",
            Self::Effect => "sough.effect",
        }
    }

    pub fn vst3_id(self) -> [u8; 16] {
        match self {
            Self::Instrument => *b"SoughNoiseSynth1",
            Self::Effect => *b"SoughNoiseEffect",
        }
    }

    /// The first is the default. CLAP projects store a layout's place in this list.
    pub fn layouts(self) -> &'static [Layout] {
        match self {
            Self::Instrument => &[
                Layout { inputs: 0, sidechain: 0, outputs: 2 },
                Layout { inputs: 0, sidechain: 0, outputs: 1 },
            ],
            Self::Effect => &[
                Layout { inputs: 2, sidechain: 2, outputs: 2 },
                Layout { inputs: 1, sidechain: 1, outputs: 1 },
                Layout { inputs: 1, sidechain: 2, outputs: 2 },
            ],
        }
    }
}
