//! What a preset holds for a source beside its parameters, and how the audio thread gets it.
//!
//! Data is immutable and shared. A list keeps one more reference to each piece, so dropping a
//! [`Shared`] never frees memory. What only the list still refers to is freed when the next piece
//! is made, which happens off the audio thread.

use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use toml::Value;

use crate::dsp::upsampling::Upsampling;

/// Data that a preset stores for each layer. The default is what plays where it has none.
pub trait SourceData: Debug + Default + PartialEq + Send + Sync + 'static {
    /// Its key in a layer's section.
    const KEY: Option<&str>;
    /// Whether the source fades to new data by itself. If not, the layer dips and restarts.
    const CROSSFADES: bool;
    /// What the source reads while it plays.
    type Tables: Send + Sync;

    /// The error says what would be right.
    fn read(value: &Value) -> Result<Self, String>;
    fn write(&self) -> Value;
    /// Runs off the audio thread, once for each sample rate. Every engine runs it for the default.
    fn prepare(&self, upsampling: &Upsampling) -> Self::Tables;
}

/// For a source that has only parameters.
impl SourceData for () {
    const KEY: Option<&str> = None;
    const CROSSFADES: bool = false;
    type Tables = ();

    fn read(_: &Value) -> Result<Self, String> {
        Ok(())
    }

    fn write(&self) -> Value {
        Value::Array(Vec::new())
    }

    fn prepare(&self, _: &Upsampling) {}
}

/// The tables for one sample rate, in a list that only grows, so that reading it takes no lock.
struct Prepared<T> {
    sample_rate: f32,
    tables: T,
    next: OnceLock<Box<Self>>,
}

struct Entry<D: SourceData> {
    data: D,
    prepared: OnceLock<Box<Prepared<D::Tables>>>,
}

static KEPT: Mutex<Vec<Arc<dyn Any + Send + Sync>>> = Mutex::new(Vec::new());

/// A reference to data that the audio thread may clone and drop.
pub struct Shared<D: SourceData>(Arc<Entry<D>>);

impl<D: SourceData> Shared<D> {
    pub fn new(data: D) -> Self {
        let entry = Arc::new(Entry { data, prepared: OnceLock::new() });
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|entry| Arc::strong_count(entry) > 1);
        kept.push(entry.clone());
        Self(entry)
    }

    /// `None` for the default, which a preset leaves out. Equal data shares one piece, so it is
    /// prepared once, and the audio thread need not compare it in full.
    pub fn unless_default(data: D) -> Option<Self> {
        if data == D::default() {
            return None;
        }
        let kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_equal = |entry: &&Arc<dyn Any + Send + Sync>| {
            entry.downcast_ref::<Entry<D>>().is_some_and(|entry| entry.data == data)
        };
        let equal = kept.iter().find(is_equal).and_then(|entry| entry.clone().downcast().ok());
        drop(kept);
        Some(equal.map_or_else(|| Self::new(data), Self))
    }

    pub fn data(&self) -> &D {
        &self.0.data
    }

    /// Differs between any two pieces that exist at once.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The first call for a sample rate prepares them. Later ones neither allocate nor wait.
    pub fn tables(&self, upsampling: &Upsampling) -> &D::Tables {
        let (mut link, sample_rate) = (&self.0.prepared, upsampling.sample_rate);
        loop {
            let prepared = link.get_or_init(|| {
                let tables = self.data().prepare(upsampling);
                Box::new(Prepared { sample_rate, tables, next: OnceLock::new() })
            });
            if prepared.sample_rate == sample_rate {
                return &prepared.tables;
            }
            link = &prepared.next;
        }
    }
}

impl<D: SourceData> Clone for Shared<D> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<D: SourceData> PartialEq for Shared<D> {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address() || self.data() == other.data()
    }
}

impl<D: SourceData> Debug for Shared<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.data().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_outlives_its_last_user_until_more_is_made() {
        let shared = Shared::new(());
        let watcher = Arc::downgrade(&shared.0);
        let other = Shared::new(());
        assert_eq!(watcher.strong_count(), 2);
        drop((shared, other, Shared::new(())));
        Shared::new(());
        assert_eq!(watcher.strong_count(), 0);
    }
}
