//! The options that say where a field is read.

use sough_support::ThreadLimit;
use sough_support::units::{self, number};

use super::{Grid, Shape, Source};
use crate::Error;

/// An `f64` still holds eighths of a cell here.
const FARTHEST: f64 = 1e15;

/// A field, and the points at which it is read.
#[derive(Clone, Debug, clap::Args)]
pub struct FieldOptions {
    #[command(flatten)]
    shape: Shape,
    /// 1 is a line, 2 a plane, 3 a slice of space [default: 2, or 3 with a Z or --frames]
    #[arg(long, value_name = "1|2|3", value_parser = units::whole::<u8>(1..=3))]
    dims: Option<u8>,
    /// In pixels or values [default: 512x512, or 1024x256 in 1D]
    #[arg(long, value_name = "W[xH]", value_parser = size)]
    size: Option<(u32, Option<u32>)>,
    /// The position of the first pixel, in cells [default: 0]
    #[arg(long, value_name = "X[,Y[,Z]]", allow_hyphen_values = true, value_delimiter = ',')]
    #[arg(value_parser = number(-FARTHEST..=FARTHEST, &[]))]
    origin: Vec<f64>,
    /// Cells from one pixel to the next [default: 0.015625, or 1 for a pattern]
    #[arg(long, value_name = "D", value_parser = number(1e-12..=1e6, &[]))]
    step: Option<f64>,
    /// Make opposite edges meet with no seam, and the frames loop
    #[arg(long)]
    tile: bool,
    /// Slices along Z: an animated PNG, or one table after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = units::whole::<u32>(1..=100_000))]
    frames: u32,
    /// Cells from one frame to the next [default: the same as --step]
    #[arg(long, value_name = "D", value_parser = number(-1e6..=1e6, &[]))]
    frame_step: Option<f64>,
    #[command(flatten)]
    threads: ThreadLimit,
}

impl FieldOptions {
    /// Refuses options that do not go together.
    pub fn grid(&self) -> Result<Grid, Error> {
        let needs_depth = self.origin.len() > 2 || self.frames > 1;
        let dimensions = self.dims.map_or(if needs_depth { 3 } else { 2 }, usize::from);
        let given = self.origin.len();
        if dimensions < 3 && self.frames > 1 {
            return Err(Error::Invalid("<frames> moves along Z, so it needs `<dims> 3`".into()));
        } else if self.tile && matches!(self.shape.source(), Source::Pattern(_)) {
            return Err(Error::PatternTile);
        } else if given > dimensions {
            return Err(Error::Invalid(format!(
                "<origin> has {given} coordinates, but the field is {dimensions}D"
            )));
        }
        let (width, height) = self.size.unwrap_or((if dimensions == 1 { 1024 } else { 512 }, None));
        let height = height.unwrap_or(if dimensions == 1 { 256 } else { width });
        let mut grid = Grid::new(self.shape.source(), width as usize, height as usize);
        let step = self.step.unwrap_or(grid.steps[0]);
        (grid.dimensions, grid.frames, grid.is_tile) = (dimensions, self.frames, self.tile);
        grid.origin[..given].copy_from_slice(&self.origin);
        grid.steps = [step, step, self.frame_step.unwrap_or(step)];
        grid.threads = self.threads.limit;
        Ok(grid)
    }
}

fn size(text: &str) -> Result<(u32, Option<u32>), &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|&side: &u32| side > 0);
    let size = match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => side(width).zip(side(height).map(Some)),
        None => side(text).map(|width| (width, None)),
    };
    size.ok_or(
        "write a width, or a width and a height, such as 512 or 640x480, up to 8192x8192 in area",
    )
}
