//! Samples and draws a clip's frames on its canvas.

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{
    Anim, Cancel, DrawList, Picture, Sampler, Time,
    kurbo::{Affine, Rect, Vec2},
    limits,
};

use crate::{Export, ExportError, Schedule, Shot};

pub(crate) struct Stage<'a> {
    clip: &'a Anim<Picture>,
    cancel: &'a Cancel,
    view: View,
    /// Pixel art is drawn on its own grid and then enlarged, so this may differ from the view's size.
    pub(crate) size: [u32; 2],
    sampler: Sampler,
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
        Ok(stage)
    }

    pub(crate) fn view(&self) -> View {
        self.view
    }

    pub(crate) fn draw(&mut self, at: Time, renderer: &mut Renderer) -> Result<Frame, ExportError> {
        self.sample(at)?;
        Ok(renderer.render(&self.list, &self.view)?.resized(self.size))
    }

    /// Hands each frame to `take`, and then the end pose if it differs from the last.
    pub(crate) fn film(
        &mut self,
        schedule: &Schedule,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
        mut take: impl FnMut(Frame, Shot) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let total = schedule.shots.len();
        for (index, &shot) in schedule.shots.iter().enumerate() {
            let frame = self.draw(shot.at, renderer)?;
            let end_pose = match schedule.end_pose.filter(|_| index + 1 == total) {
                Some(end) => Some((self.draw(end.at, renderer)?, end)).filter(|(pose, _)| *pose != frame),
                None => None,
            };
            take(frame, shot)?;
            end_pose.map_or(Ok(()), |(pose, end)| take(pose, end))?;
            progress(index + 1, total);
        }
        Ok(())
    }

    fn sample(&mut self, at: Time) -> Result<(), ExportError> {
        let picture = self.sampler.sample(self.clip, at);
        if self.cancel.is_cancelled() {
            return Err(ExportError::Cancelled);
        }
        Ok(self.list.fill(&picture?)?)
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
