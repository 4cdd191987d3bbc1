//! Samples and draws a clip's frames on its canvas.

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{
    Anchor, Anim, Cancel, DrawList, Picture, Sampler, Time,
    kurbo::{Affine, Point, Rect, Vec2},
    limits,
};

use crate::{Export, ExportError, Schedule, Shot, spill::Spill};

pub(crate) struct Stage<'a> {
    clip: &'a Anim<Picture>,
    cancel: &'a Cancel,
    view: View,
    /// Pixel art is drawn on its own grid and then enlarged, so this may differ from the view's size.
    pub(crate) size: [u32; 2],
    /// Where (0, 0) lies in a frame, in pixels.
    pub(crate) pivot: Point,
    /// The canvas, in the picture's coordinates.
    pub(crate) area: Rect,
    scale: f64,
    sampler: Sampler,
    /// What was last sampled.
    picture: Picture,
    spill: Spill,
    list: DrawList,
}

impl<'a> Stage<'a> {
    /// `fitted` gives the instants that an automatic size must hold.
    pub(crate) fn new(
        export: &'a Export,
        fitted: impl FnOnce() -> Result<Vec<Time>, ExportError>,
    ) -> Result<Self, ExportError> {
        let (canvas, scale) = (export.output.canvas, export.scale);
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(ExportError::NotPositive("scale"));
        }
        let mut stage = Self {
            clip: &export.output.clip,
            cancel: &export.cancel,
            view: View::new([1, 1]),
            size: [1, 1],
            pivot: Point::ZERO,
            area: Rect::ZERO,
            scale,
            picture: Picture::default(),
            spill: Spill::default(),
            sampler: Sampler::with_cancel(export.cancel.clone()),
            list: DrawList::default(),
        };
        let area = match canvas.size.map(|size| size.map(f64::from)) {
            Some([width, height]) => {
                Rect::new(0.0, 0.0, width, height)
                    - Vec2::new(canvas.origin.x * width, canvas.origin.y * height)
            }
            None => stage.bounds(&fitted()?, canvas.pixel_art)?,
        };
        let scaled =
            |scale: f64| [area.width(), area.height()].map(|side| ((side * scale).round() as u32).max(1));
        let view_scale = if canvas.pixel_art { 1.0 } else { scale };
        (stage.size, stage.view.size) = (scaled(scale), scaled(view_scale));
        limits::CANVAS_SIDE.check(stage.size.into_iter().chain(stage.view.size).max().unwrap_or_default())?;
        stage.view.transform = Affine::scale(view_scale).pre_translate(-area.origin().to_vec2());
        (stage.view.background, stage.view.pixel_art) = (canvas.background, canvas.pixel_art);
        stage.area = area;
        stage.pivot = (Vec2::ZERO - area.origin().to_vec2() * scale).to_point();
        Ok(stage)
    }

    pub(crate) fn view(&self) -> View {
        self.view
    }

    pub(crate) fn draw(&mut self, at: Time, renderer: &mut Renderer) -> Result<Frame, ExportError> {
        self.sample(at)?;
        let frame = renderer.render(&self.list, &self.view)?;
        self.spill.watch(at, &self.list, &self.view, &frame);
        Ok(frame.resized(self.size))
    }

    /// The schedule's shots, and then its end pose if that looks different from the last of them or, in a
    /// format that `has_anchors`, has moved one.
    pub(crate) fn shots(
        &mut self,
        schedule: &Schedule,
        has_anchors: bool,
        renderer: &mut Renderer,
    ) -> Result<Vec<Shot>, ExportError> {
        let mut pose = |shot: &Shot| {
            Ok::<_, ExportError>((
                self.draw(shot.at, renderer)?,
                has_anchors.then(|| self.anchors()).transpose()?,
            ))
        };
        let mut shots = schedule.shots.clone();
        if let Some((last, end)) = schedule.shots.last().zip(schedule.end_pose)
            && pose(last)? != pose(&end)?
        {
            shots.push(end);
        }
        Ok(shots)
    }

    /// The anchors of the frame that was last drawn, in its pixels from the pivot.
    pub(crate) fn anchors(&self) -> Result<Vec<Anchor>, ExportError> {
        Ok(self.picture.clone().transformed(Affine::scale(self.scale)).anchors()?)
    }

    /// Says so if any frame that was drawn left the canvas.
    pub(crate) fn spill_note(&self) -> Option<String> {
        self.spill.note()
    }

    fn sample(&mut self, at: Time) -> Result<(), ExportError> {
        let picture = self.sampler.sample(self.clip, at);
        if self.cancel.is_cancelled() {
            return Err(ExportError::Cancelled);
        }
        self.picture = picture?;
        Ok(self.list.fill(&self.picture)?)
    }

    /// The whole pixels that hold everything drawn at these instants.
    fn bounds(&mut self, instants: &[Time], pixel_art: bool) -> Result<Rect, ExportError> {
        /// Rounding error must not cost a whole extra pixel.
        const SLACK: f64 = 1e-6;
        let mut whole: Option<Rect> = None;
        for &at in instants {
            self.sample(at)?;
            let corners = self
                .list
                .quads()
                .iter()
                .flat_map(|quad| if pixel_art { quad.snapped(Affine::IDENTITY) } else { quad.corners });
            whole = corners
                .map(|corner| Rect::from_points(corner, corner))
                .chain(whole)
                .reduce(|a, b| a.union(b));
        }
        let Rect { x0, y0, x1, y1 } = whole.unwrap_or_default();
        let ([x0, y0], [x1, y1]) =
            ([x0, y0].map(|edge| (edge + SLACK).floor()), [x1, y1].map(|edge| (edge - SLACK).ceil()));
        Ok(Rect::new(x0, y0, x1.max(x0 + 1.0), y1.max(y0 + 1.0)))
    }
}
