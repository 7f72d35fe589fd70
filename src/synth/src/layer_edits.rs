//! Moves a whole layer, with its data and its routes, within a patch or from one to another.

use crate::error::Error;
use crate::params::table::{Layer, Route, Source};
use crate::params::{ParamId, ROUTES, Section};
use crate::patch::Patch;

impl Patch {
    /// Replaces the layer `to` by the layer `from` of `other`. The routes that moved the old one go, and those that
    /// move the new one come along. An error changes nothing.
    pub fn paste_layer(&mut self, to: usize, other: &Self, from: usize) -> Result<(), Error> {
        let mut patch = self.clone();
        patch.take_layer(to, other, from);
        let mut free =
            (0..ROUTES).filter(|&route| self.target_in(route, to).is_some() || self.is_free(route));
        for (route, field) in
            (0..ROUTES).filter_map(|route| Some((route, other.target_in(route, from)?)))
        {
            let own = free.next().ok_or_else(|| {
                Error::Other(format!("that layer's routes do not fit; a sound has {ROUTES}"))
            })?;
            Route::FIELDS.iter().for_each(|key| patch.set(key.of(own), other.get(key.of(route))));
            patch.set(Route::To.of(own), field.of(to).as_target());
        }
        *self = patch;
        Ok(())
    }

    /// Exchanges two layers. Their routes follow them.
    pub fn swap_layers(&mut self, first: usize, second: usize) {
        let before = self.clone();
        for (to, from) in [(first, second), (second, first)] {
            self.copy_knobs(to, &before, from);
            for (route, field) in
                (0..ROUTES).filter_map(|route| Some((route, before.target_in(route, from)?)))
            {
                self.set(Route::To.of(route), field.of(to).as_target());
            }
        }
    }

    /// Puts what was learned from a recording into a layer, at a layer's usual level. Any further layer of it,
    /// such as a room's hum, goes into one that is off, if there is one.
    pub fn take_learned(&mut self, layer: usize, learned: &Self) {
        let in_use = |patch: &Self, layer: &usize| patch.sources()[*layer] != Source::Off;
        let layers = || 0..self.data.len();
        let spare = Vec::from_iter(layers().filter(|it| *it != layer && !in_use(self, it)));
        let sources = Vec::from_iter(layers().filter(|it| in_use(learned, it)));
        let loudest =
            sources.iter().map(|&from| learned.get(Layer::Level.of(from))).fold(f32::MIN, f32::max);
        for (from, to) in sources.into_iter().zip([layer].into_iter().chain(spare)) {
            self.take_layer(to, learned, from);
            self.set(Layer::Level.of(to), learned.get(Layer::Level.of(from)) - loudest);
        }
    }

    /// Has a layer play the texture of `other`, and leaves its knobs as they are.
    pub fn take_texture(&mut self, layer: usize, other: &Self) {
        if let Some(from) = other.texture_layer() {
            self.data[layer].texture.clone_from(&other.data[from].texture);
        }
    }

    /// Whether a layer holds the texture of `other`.
    pub fn has_texture_of(&self, layer: usize, other: &Self) -> bool {
        other
            .texture_layer()
            .is_some_and(|from| self.data[layer].texture == other.data[from].texture)
    }

    /// Replaces a layer, and frees the routes that moved it.
    fn take_layer(&mut self, to: usize, other: &Self, from: usize) {
        self.copy_knobs(to, other, from);
        for route in 0..ROUTES {
            if self.target_in(route, to).is_some() {
                Route::FIELDS
                    .iter()
                    .for_each(|key| self.set(key.of(route), key.of(route).param().default()));
            }
        }
    }

    fn copy_knobs(&mut self, to: usize, other: &Self, from: usize) {
        Layer::FIELDS.iter().for_each(|field| self.set(field.of(to), other.get(field.of(from))));
        self.data[to].clone_from(&other.data[from]);
    }

    /// The field that a route moves, if that lies in this layer.
    fn target_in(&self, route: usize, layer: usize) -> Option<Layer> {
        let (own, field) = Layer::locate(ParamId::from_target(self.get(Route::To.of(route)))?)?;
        (own == layer).then_some(field)
    }

    fn is_free(&self, route: usize) -> bool {
        [Route::From, Route::To].iter().all(|end| self.get(end.of(route)) == 0.0)
    }
}
