//! The settings of what follows a layer's source, for a source that corrects its level for them.

use super::cuts::Edge;
use super::filter;

#[derive(Clone, Copy, Default)]
pub struct Shaping {
    pub drive_db: f32,
    pub filter: filter::Topology,
    /// After key tracking.
    pub cutoff_hz: f32,
    pub resonance: f32,
    pub tuning: filter::Coefficients,
    /// The low and the high cut.
    pub cuts_hz: [f32; 2],
    pub edges: [Edge; 2],
}
