//! Flattens a painting's layers.

use super::{
    Clipping, Content, Layer, Mask, Operator, Painting, Place,
    paint::{Paint, scaled, share},
};
use crate::{
    Cancel,
    assets::{
        ReadError,
        blend::Mode,
        patch::{Area, Patch},
    },
    limits,
};

const CLEAR: [u8; 4] = [0; 4];

/// Draws one frame.
pub(super) struct Composer<'a> {
    painting: &'a Painting,
    frame: usize,
    cancel: &'a Cancel,
    drawn_pixels: usize,
    /// The area of the patches that wait while a group is drawn.
    waiting_pixels: usize,
}

impl<'a> Composer<'a> {
    pub(super) fn new(painting: &'a Painting, frame: usize, cancel: &'a Cancel) -> Self {
        Self { painting, frame, cancel, drawn_pixels: 0, waiting_pixels: 0 }
    }

    pub(super) fn whole(&mut self) -> Result<Patch, ReadError> {
        let mut canvas = Patch::filled(Area::of_canvas(self.painting.size), self.painting.backdrop);
        self.draw_all(&mut canvas, &self.painting.layers)?;
        Ok(canvas)
    }

    /// The layer at the end of a route, with what is clipped to it, and as its groups fade, mask and shade it.
    pub(super) fn part(&mut self, route: &[Place<'_>]) -> Result<Patch, ReadError> {
        let Some(last) = route.last() else { return Ok(Patch::default()) };
        let mut part = self.unmasked(last.layer())?;
        for place in route.iter().rev() {
            let layer = place.layer();
            self.apply_masks(&mut part, layer)?;
            let paint = Paint { mode: Mode::Normal, operator: Operator::Over, ..self.paint(layer) };
            let mut alone = Patch::default();
            self.lay_with_clipped(&mut alone, part, paint, layer.clipping, place.clipped())?;
            for shade in place.inheriting().filter(|shade| !shade.is_hidden) {
                self.draw(&mut alone, shade, &[])?;
            }
            part = alone;
        }
        Ok(part)
    }

    fn draw_all(&mut self, canvas: &mut Patch, layers: &[Layer]) -> Result<(), ReadError> {
        let is_base = |place: &Place<'_>| place.index == 0 || !place.layer().is_clipped;
        let places = (0..layers.len()).map(|index| Place { siblings: layers, index });
        let mut bases: Vec<Place<'_>> = places.filter(is_base).collect();
        bases.sort_by_key(|place| {
            let z_index = place.layer().z_index_in(self.frame);
            (place.index as i64 + i64::from(z_index), z_index)
        });
        for base in bases.into_iter().filter(|base| !base.layer().is_hidden) {
            self.draw(canvas, base.layer(), base.clipped())?;
        }
        Ok(())
    }

    fn draw(&mut self, canvas: &mut Patch, layer: &Layer, clipped: &[Layer]) -> Result<(), ReadError> {
        if layer.passes_through() && clipped.iter().all(|layer| layer.is_hidden) {
            return self.pass_through(canvas, layer);
        }
        let own = self.beside(canvas, |composer| composer.masked(layer))?;
        self.lay_with_clipped(canvas, own, self.paint(layer), layer.clipping, clipped)
    }

    fn lay_with_clipped(
        &mut self,
        canvas: &mut Patch,
        mut base: Patch,
        paint: Paint,
        clipping: Clipping,
        clipped: &[Layer],
    ) -> Result<(), ReadError> {
        if clipping != Clipping::Together {
            self.lay(canvas, &base, paint)?;
        }
        for layer in clipped.iter().filter(|layer| !layer.is_hidden) {
            let top =
                self.beside(canvas, |composer| composer.beside(&base, |composer| composer.masked(layer)))?;
            let own = self.paint(layer);
            match clipping {
                Clipping::Together => self.lay(&mut base, &top, Paint { operator: Operator::Atop, ..own })?,
                Clipping::Apart | Clipping::ToShape => {
                    let fading = if clipping == Clipping::Apart { paint.opacity } else { 1.0 };
                    let mut top = top.cropped(base.area);
                    top.combine(&base, |pixel, shape| pixel[3] = scaled(pixel[3], shape[3]));
                    self.lay(canvas, &top, Paint { opacity: own.opacity * fading, ..own })?;
                }
            }
        }
        if clipping == Clipping::Together {
            self.lay(canvas, &base, paint)?;
        }
        Ok(())
    }

    /// The group's layers are drawn straight on the canvas. Its opacity and masks then undo a share of that.
    fn pass_through(&mut self, canvas: &mut Patch, group: &Layer) -> Result<(), ReadError> {
        let opacity = group.opacity_in(self.frame) * group.fill;
        if opacity == 1.0 && group.masks.is_empty() {
            return self.draw_all(canvas, group.children());
        }
        let before = canvas.clone();
        self.beside(&before, |composer| composer.draw_all(canvas, group.children()))?;
        self.spend(canvas.area)?;
        let before = before.covering(canvas.area, CLEAR);
        let mut strength = Patch::filled(canvas.area, [u8::MAX; 4]);
        self.apply_masks(&mut strength, group)?;
        for ((pixel, before), strength) in canvas.pixels.iter_mut().zip(before.pixels).zip(strength.pixels) {
            *pixel = self.painting.light.fade(before, *pixel, opacity * share(strength[3]));
        }
        Ok(())
    }

    fn masked(&mut self, layer: &Layer) -> Result<Patch, ReadError> {
        let mut own = self.unmasked(layer)?;
        self.apply_masks(&mut own, layer)?;
        Ok(own)
    }

    fn unmasked(&mut self, layer: &Layer) -> Result<Patch, ReadError> {
        let mut own = Patch::default();
        match &layer.content {
            Content::Absent => {}
            Content::Pixels(decode) => own = decode(self.frame)?,
            Content::Group { layers, .. } => self.draw_all(&mut own, layers)?,
        }
        self.spend(own.area)?;
        Ok(own.cropped(Area::of_canvas(self.painting.size)))
    }

    fn apply_masks(&mut self, patch: &mut Patch, layer: &Layer) -> Result<(), ReadError> {
        for decode in &layer.masks {
            let Mask { levels, outside } = decode()?;
            self.spend(levels.area)?;
            self.spend(patch.area)?;
            let levels = levels.covering(patch.area, outside);
            patch.combine(&levels, |pixel, level| pixel[3] = scaled(pixel[3], level));
        }
        Ok(())
    }

    fn lay(&mut self, canvas: &mut Patch, top: &Patch, paint: Paint) -> Result<(), ReadError> {
        let mut area = canvas.area;
        if paint.shows_alone() {
            area = area.union(top.area);
        }
        if area != canvas.area || paint.clears_the_rest() {
            self.spend(area)?;
            let kept = if paint.clears_the_rest() { top.area } else { area };
            *canvas = std::mem::take(canvas).cropped(kept).covering(area, CLEAR);
        }
        canvas.combine(top, |under, top| *under = paint.lay(*under, top));
        Ok(())
    }

    fn paint(&self, layer: &Layer) -> Paint {
        Paint {
            mode: layer.mode,
            operator: layer.operator,
            opacity: layer.opacity_in(self.frame),
            fill: layer.fill,
            light: self.painting.light,
        }
    }

    /// Does `work` while a patch waits in memory.
    fn beside<T>(
        &mut self,
        waiting: &Patch,
        work: impl FnOnce(&mut Self) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        self.waiting_pixels += waiting.pixels.len();
        limits::ART_PIXELS.check(self.waiting_pixels)?;
        let result = work(self);
        self.waiting_pixels -= waiting.pixels.len();
        result
    }

    fn spend(&mut self, area: Area) -> Result<(), ReadError> {
        if self.cancel.is_cancelled() {
            return Err(ReadError::Cancelled);
        }
        self.drawn_pixels = self.drawn_pixels.saturating_add(area.pixel_count());
        Ok(limits::ART_LAYER_PIXELS.check(self.drawn_pixels)?)
    }
}
