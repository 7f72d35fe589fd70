//! One pass over a file's audio: the renderer, and behind it the limiter if the plan has a ceiling.

use super::limiter::Limiter;
use super::plan::Plan;
use super::renderer::Renderer;
use crate::{OnStatus, Result};
use sough_audio::Reader;

pub struct Pass<'a> {
    pub renderer: Renderer<'a>,
    pub limiter: Option<Limiter>,
    has_ended: bool,
    is_loop: bool,
}

impl<'a> Pass<'a> {
    /// Stands at the file's first frame. `is_light` says that the caller will do little with the samples.
    pub fn begin(
        plan: &'a Plan,
        input: Option<Reader>,
        is_light: bool,
        on_status: OnStatus,
    ) -> Result<Self> {
        let (rate, channels) = (plan.spec.rate, plan.spec.layout.channels.into());
        let mut limiter = plan.ceiling.map(|ceiling| Limiter::new(ceiling, rate, channels));
        let mut renderer = Renderer::new(plan, input)?;
        renderer.begin(is_light, on_status)?;
        while let Some(block) = renderer.next_before()? {
            limiter.iter_mut().for_each(|limiter| limiter.watch(block));
        }
        Ok(Self { renderer, limiter, has_ended: false, is_loop: plan.job.options.looped })
    }

    /// The next block of the file.
    pub fn next(&mut self) -> Result<Option<&mut [Vec<f32>]>> {
        let Some(limiter) = &mut self.limiter else { return self.renderer.next() };
        while !self.has_ended && !limiter.is_ready() {
            if let Some(block) = self.renderer.next()? {
                limiter.push(block);
                continue;
            }
            // A file that is limited ends as a longer one goes on. Any other is left as it is.
            while (self.is_loop || limiter.has_acted())
                && let Some(block) = self.renderer.next_after()?
            {
                limiter.watch(block);
            }
            limiter.end();
            self.has_ended = true;
        }
        Ok(limiter.pop().map(Vec::as_mut_slice))
    }
}
