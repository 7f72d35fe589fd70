//! The part of a recording that is learned from.

use std::ops::Range;

/// A stretch of time, less some that are skipped. All are in seconds from the recording's start.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// What is used. Its end may be infinite.
    pub span: Range<f64>,
    /// What is left out of that. They may overlap.
    pub skips: Vec<Range<f64>>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { span: 0.0..f64::INFINITY, skips: Vec::new() }
    }
}

impl Selection {
    /// The frames that are used, in order.
    pub(crate) fn frames(&self, rate: f64) -> Vec<Range<u64>> {
        let frames = |span: &Range<f64>| {
            (span.start * rate).round() as u64..(span.end * rate).round() as u64
        };
        let mut kept = vec![frames(&self.span)];
        for skip in self.skips.iter().map(frames) {
            let sides = |part: Range<u64>| {
                [part.start..part.end.min(skip.start), part.start.max(skip.end)..part.end]
            };
            kept = kept.into_iter().flat_map(sides).filter(|part| !part.is_empty()).collect();
        }
        kept
    }
}
