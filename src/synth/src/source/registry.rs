//! Reaches each source's declaration and data by its name in the list.

use std::sync::LazyLock;

use toml::Value;

use super::data::{Shared, SourceData};
use super::generator::{Controls, Density, Generator, LoopRate, MOST_CORRECTED, SourceInfo};
use super::list::with_sources;
use crate::dsp::upsampling::Upsampling;
use crate::params::Fields;
use crate::params::table::{Layer, Source};

/// The data of a source.
pub type Data<G> = <G as Generator>::Data;

impl Source {
    /// Its name in presets: `color`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether it reads a parameter that only some sources have.
    pub(crate) fn declares(self, param: Layer) -> bool {
        self.info().is_some_and(|info| info.params.contains(&param))
    }
}

macro_rules! registry {
    ($($source:ident $name:literal in $module:ident,)*) => {
        impl Source {
            /// Its declaration. `off` has none.
            pub fn info(self) -> Option<&'static SourceInfo> {
                match self {
                    Self::Off => None,
                    $(Self::$source => Some(&super::$module::$source::INFO),)*
                }
            }

            /// The key in a layer's section under which a preset stores data for it: `points`.
            pub fn data_key(self) -> Option<&'static str> {
                match self {
                    Self::Off => None,
                    $(Self::$source => Data::<super::$module::$source>::KEY,)*
                }
            }

            pub(crate) fn splits(self) -> bool {
                match self {
                    Self::Off => false,
                    $(Self::$source => super::$module::$source::SPLITS,)*
                }
            }

            pub(crate) fn memory_seconds(self, range: &dyn Fn(Layer) -> [f32; 2]) -> f32 {
                match self {
                    Self::Off => 0.0,
                    $(Self::$source => super::$module::$source::memory_seconds(range),)*
                }
            }

            pub(crate) fn loop_rate(self, layer: Fields<Layer>, semitones: f32) -> Option<LoopRate> {
                match self {
                    Self::Off => None,
                    $(Self::$source => super::$module::$source::loop_rate(layer, semitones),)*
                }
            }
        }

        $(const _: () = assert!(super::$module::$source::INFO.corrected.len() <= MOST_CORRECTED);)*

        /// One layer's data for each source. It is kept while the layer plays another.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct LayerData {
            $(pub $module: Option<Shared<Data<super::$module::$source>>>,)*
        }

        struct Defaults {
            $($module: Shared<Data<super::$module::$source>>,)*
        }

        static DEFAULTS: LazyLock<Defaults> =
            LazyLock::new(|| Defaults { $($module: Shared::new(Default::default()),)* });

        impl LayerData {
            $(
                /// The layer's data for this source, or else the default.
                pub fn $module(&self) -> &Shared<Data<super::$module::$source>> {
                    self.$module.as_ref().unwrap_or_else(|| &DEFAULTS.$module)
                }
            )*

            /// Makes the tables of every source ready for the audio thread.
            pub fn prepare(&self, upsampling: &Upsampling) {
                $(self.$module().tables(upsampling);)*
            }

            /// Takes over what differs in `other`, so that equal data does not restart a layer.
            pub fn update(&mut self, other: &Self) {
                $(if self.$module != other.$module {
                    self.$module.clone_from(&other.$module);
                })*
            }

            /// Changes when a layer that plays `source` has to restart for new data.
            pub fn restart_tag(&self, source: Source) -> usize {
                match source {
                    $(Source::$source if !Data::<super::$module::$source>::CROSSFADES => {
                        self.$module().address()
                    })*
                    _ => 0,
                }
            }

            pub fn read(&mut self, source: Source, value: &Value) -> Result<(), String> {
                match source {
                    Source::Off => {}
                    $(Source::$source => {
                        self.$module = Shared::unless_default(SourceData::read(value)?);
                    })*
                }
                Ok(())
            }

            /// Its data for a source, unless that is the same as in `old`.
            pub fn write(&self, source: Source, old: &Self) -> Option<Value> {
                match source {
                    Source::Off => None,
                    $(Source::$source => (self.$module != old.$module).then(|| self.$module().data().write()),)*
                }
            }

            pub fn density<'a>(&'a self, source: Source, controls: &Controls<'a>) -> Option<Density<'a>> {
                match source {
                    Source::Off => None,
                    $(Source::$source => super::$module::$source::density(
                        controls,
                        self.$module().tables(&controls.band.upsampling),
                    ),)*
                }
            }
        }
    };
}
with_sources!(registry);
