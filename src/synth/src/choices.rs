//! The parameters that take one of a list of names, as enums. A release freezes the position of
//! each choice in its list, so add new ones at the end.

use crate::source::list::with_sources;

/// Declares a list of choices as an enum and as its stored names.
macro_rules! choices {
    ($(#[$doc:meta])* $vis:vis $list:ident { $first:ident $first_name:literal $(, $variant:ident $name:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $vis enum $list {
            #[default]
            #[doc = concat!("`", $first_name, "`")]
            $first,
            $(#[doc = concat!("`", $name, "`")] $variant),*
        }

        impl From<$list> for f32 {
            fn from(choice: $list) -> Self {
                (choice as u8).into()
            }
        }

        impl $list {
            /// Every choice, in the order of the parameter's values.
            pub const ALL: &[Self] = &[Self::$first $(, Self::$variant)*];
            pub(crate) const NAMES: &[&str] = &[$first_name $(, $name)*];

            /// The choice that a parameter's value stands for.
            pub fn from_value(value: f32) -> Self {
                Self::ALL.get(value as usize).copied().unwrap_or_default()
            }
        }
    };
}

choices! {
    /// What turns the sound on.
    pub Mode { Keys "keys", Drone "drone", Transport "transport" }
}
macro_rules! source_choices {
    ($($source:ident $name:literal in $module:ident,)*) => {
        choices! {
            /// What a layer plays. [`info`](Self::info) describes each.
            pub Source { Off "off" $(, $source $name)* }
        }
    };
}
with_sources!(source_choices);
choices! {
    /// What a route reads.
    pub Signal {
        Off "off", Mod1 "mod1", Mod2 "mod2", Mod3 "mod3", Mod4 "mod4", Env1 "env1", Env2 "env2",
        Velocity "velocity", Key "key", Wheel "wheel", Pressure "pressure", Timbre "timbre",
        Input "input", Macro1 "macro1", Macro2 "macro2", Macro3 "macro3", Macro4 "macro4"
    }
}
choices! {
    /// How notes start and end.
    pub Trigger { Retrigger "retrigger", Legato "legato", Oneshot "oneshot" }
}
choices! {
    /// Where a modulator's time starts.
    pub Clock { Timeline "timeline", Note "note", Free "free" }
}
choices!(pub(crate) Limit { White "white", Drop "drop" });
choices!(pub(crate) Response { Off "off", Low "low", Band "band", High "high", Notch "notch", Comb "comb" });
choices!(pub(crate) Poles { Two "2", Four "4" });
choices! {
    /// What a modulator plays in each cell.
    pub Shape { Noise "noise", Sine "sine", Ramp "ramp", Swell "swell", Drawn "drawn" }
}
choices! {
    /// What the follower listens to.
    pub Followed { Input "input", Sidechain "sidechain" }
}
choices! {
    /// Which way a route swings.
    pub Polarity { Auto "auto", Both "both", Up "up" }
}
