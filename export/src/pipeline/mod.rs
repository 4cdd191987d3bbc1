//! Samples and draws a clip's frames on its canvas.

mod extent;
mod overflow;
mod run;

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{
    Anchor, Anim, Cancel, Color, DrawList, Picture, Sampler, Time,
    kurbo::{Affine, Point, Rect, Vec2},
    limits,
};

use self::overflow::Overflow;
pub use self::run::Cost;
pub(crate) use self::run::batch_size;
use crate::{Export, ExportError, Schedule, ScheduledFrame};

/// Its two halves can work on different frames at once.
pub(crate) struct FramePipeline<'a> {
    pub(crate) sampler: FrameSampler<'a>,
    pub(crate) drawer: FrameDrawer,
    /// Where (0, 0) lies in a frame, in pixels.
    pub(crate) pivot: Point,
    /// The canvas, in the picture's coordinates.
    pub(crate) area: Rect,
}

/// Turns instants into draw lists.
pub(crate) struct FrameSampler<'a> {
    clip: &'a Anim<Picture>,
    cancel: &'a Cancel,
    scale: f64,
    sampler: Sampler,
    last: Picture,
}

/// Turns draw lists into frames.
pub(crate) struct FrameDrawer {
    view: View,
    /// Pixel art is drawn on its own grid and then enlarged, so this may differ from the view's size.
    size: [u32; 2],
    overflow: Overflow,
}

impl<'a> FramePipeline<'a> {
    /// `fitted` gives the instants that an automatic size must hold.
    pub(crate) fn new(
        export: &'a Export,
        fitted: impl FnOnce() -> Result<Vec<Time>, ExportError>,
    ) -> Result<Self, ExportError> {
        let canvas = export.output.canvas;
        let scale = export.scale;
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(ExportError::NotPositive("scale"));
        }
        let mut sampler = FrameSampler::new(export);
        let area = match canvas.size.map(|size| size.map(f64::from)) {
            Some([width, height]) => {
                Rect::new(0.0, 0.0, width, height)
                    - Vec2::new(canvas.origin.x * width, canvas.origin.y * height)
            }
            None => sampler.bounds(&fitted()?, canvas.pixel_art)?,
        };
        let scaled =
            |scale: f64| [area.width(), area.height()].map(|side| ((side * scale).round() as u32).max(1));
        let view_scale = if canvas.pixel_art { 1.0 } else { scale };
        let size = scaled(scale);
        let mut view = View::new(scaled(view_scale));
        limits::CANVAS_SIDE.check(size.into_iter().chain(view.size).max().unwrap_or_default())?;
        view.transform = Affine::scale(view_scale).pre_translate(-area.origin().to_vec2());
        view.background = canvas.background;
        view.pixel_art = canvas.pixel_art;
        view.smooth_edges = canvas.smooth_edges;
        view.clean_rotation = canvas.clean_rotation;
        let pivot = (Vec2::ZERO - area.origin().to_vec2() * scale).to_point();
        Ok(Self { sampler, drawer: FrameDrawer { view, size, overflow: Overflow::default() }, pivot, area })
    }

    /// One that draws another clip on the same pixels.
    pub(crate) fn of_another(&self, clip: &'a Anim<Picture>, background: Color) -> Self {
        let mut view = self.drawer.view;
        view.background = background;
        let sampler = Sampler::with_cancel(self.sampler.cancel.clone());
        Self {
            sampler: FrameSampler { clip, sampler, last: Picture::default(), ..self.sampler },
            drawer: FrameDrawer { view, size: self.drawer.size, overflow: Overflow::default() },
            ..*self
        }
    }

    pub(crate) fn view(&self) -> View {
        self.drawer.view
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.drawer.size
    }

    pub(crate) fn draw(&mut self, at: Time, renderer: &mut Renderer) -> Result<Frame, ExportError> {
        let mut list = DrawList::default();
        self.sampler.sample(at, &mut list)?;
        self.drawer.draw(at, &list, renderer)
    }

    /// The schedule's shots, and then its end pose if that looks different from the last of them or, in a
    /// format that `has_anchors`, has moved one.
    pub(crate) fn shots(
        &mut self,
        schedule: &Schedule,
        has_anchors: bool,
        renderer: &mut Renderer,
    ) -> Result<Vec<ScheduledFrame>, ExportError> {
        let mut pose = |shot: &ScheduledFrame| {
            Ok::<_, ExportError>((self.draw(shot.at, renderer)?, self.sampler.anchors(has_anchors)?))
        };
        let mut shots = schedule.shots.clone();
        if let Some((last, end)) = schedule.shots.last().zip(schedule.end_pose)
            && pose(last)? != pose(&end)?
        {
            shots.push(end);
        }
        Ok(shots)
    }

    /// Says so if any frame that was drawn left the canvas.
    pub(crate) fn overflow_note(&self) -> Option<String> {
        self.drawer.overflow.note()
    }
}

impl FrameDrawer {
    pub(crate) fn draw(
        &mut self,
        at: Time,
        list: &DrawList,
        renderer: &mut Renderer,
    ) -> Result<Frame, ExportError> {
        let frame = renderer.render(list, &self.view)?;
        self.overflow.watch(at, list, &self.view, &frame);
        Ok(frame.resized(self.size))
    }
}

impl<'a> FrameSampler<'a> {
    fn new(export: &'a Export) -> Self {
        Self {
            clip: &export.output.clip,
            cancel: &export.cancel,
            scale: export.scale,
            sampler: Sampler::with_cancel(export.cancel.clone()),
            last: Picture::default(),
        }
    }

    pub(crate) fn sample(&mut self, at: Time, list: &mut DrawList) -> Result<(), ExportError> {
        // Dropped first, so that the next picture reuses its memory.
        self.last = Picture::default();
        let picture = self.sampler.sample(self.clip, at);
        if self.cancel.is_cancelled() {
            return Err(ExportError::Cancelled);
        }
        self.last = picture?;
        Ok(list.fill(&self.last)?)
    }

    /// The anchors of the last sample, in a frame's pixels from the pivot; none unless they `are_wanted`.
    pub(crate) fn anchors(&self, are_wanted: bool) -> Result<Vec<Anchor>, ExportError> {
        Ok(if are_wanted {
            self.last.clone().transformed(Affine::scale(self.scale)).anchors()?
        } else {
            Vec::new()
        })
    }

    /// The whole pixels that hold everything drawn at these instants.
    fn bounds(&mut self, instants: &[Time], pixel_art: bool) -> Result<Rect, ExportError> {
        let mut whole = None::<Rect>;
        let mut list = DrawList::default();
        for &at in instants {
            self.sample(at, &mut list)?;
            let corners = list
                .quads()
                .iter()
                .flat_map(|quad| if pixel_art { quad.snapped(Affine::IDENTITY) } else { quad.corners });
            whole = corners
                .map(|corner| Rect::from_points(corner, corner))
                .chain(whole)
                .reduce(|a, b| a.union(b));
        }
        Ok(whole_pixels(whole.unwrap_or_default()))
    }
}

/// At least one.
fn whole_pixels(Rect { x0, y0, x1, y1 }: Rect) -> Rect {
    /// Rounding error must not cost a whole extra pixel.
    const SLACK: f64 = 1e-6;
    let [x0, y0] = [x0, y0].map(|edge| (edge + SLACK).floor());
    let [x1, y1] = [x1, y1].map(|edge| (edge - SLACK).ceil());
    Rect::new(x0, y0, x1.max(x0 + 1.0), y1.max(y0 + 1.0))
}
