//! Pictures: the values that become pixels.

mod anchor;
mod bitmap;
mod color;
mod copies;
mod draw_list;
mod drawing;
mod effects;
mod face;
mod nine_patch;
mod painted;
mod panel;
mod pool;
mod probe;
mod quad;
mod shaded;
mod shape;
mod slot;
mod stack;
mod surface;
mod tag;
mod texture;
mod things;
mod visible;

use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};

use self::copies::Layers;
pub use self::{
    anchor::Anchor,
    bitmap::{Bitmap, Cell},
    color::{Color, ColorError},
    draw_list::{DrawList, Origin},
    drawing::Drawing,
    effects::{Blend, Filter},
    probe::Placement,
    quad::Quad,
    stack::Ended,
    tag::Branch,
    texture::{Paint, Texture},
};
pub(crate) use self::{
    face::{Face, Vertex},
    nine_patch::NinePatch,
    panel::{Border, Panel},
    shape::{Gradient, Style, rounded_polygon},
    slot::Slot,
    surface::Surface,
    things::Thing,
};
use crate::label::Label;

/// What a clip shows at one instant: quads, back to front. Pixels, with x right and y down.
///
/// A picture shares its parts, so that moving or stacking one costs the same however much it holds. A
/// [`DrawList`] flattens it for drawing.
///
/// ```
/// use flipwire_graph::{DrawList, Picture, Texture, kurbo::{Affine, Rect}};
///
/// let tile = Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 8.0, 8.0));
/// let pair = Picture::stack(vec![tile.clone(), tile.transformed(Affine::translate((8.0, 0.0)))]);
///
/// let mut list = DrawList::default();
/// list.fill(&pair)?;
/// assert_eq!(list.bounds(), Some(Rect::new(0.0, 0.0, 16.0, 8.0)));
/// # Ok::<(), flipwire_graph::limits::LimitError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Picture {
    part: Option<Arc<Part>>,
    made_by: Option<Label>,
}

#[derive(Debug)]
struct Part {
    content: Content,
    /// Anchors alone have none.
    frame: Option<Rect>,
    /// Holds all that is drawn, which may reach past the frame.
    bounds: Option<Rect>,
    /// The quads and groups that flattening visits. Sharing lets this far exceed the memory in use.
    weight: u64,
    quad_count: u64,
    has_anchors: bool,
}

#[derive(Debug)]
enum Content {
    Quads(Vec<Quad>),
    Triangles { surface: Arc<Surface>, points: Vec<kurbo::Point> },
    Stack(Layers),
    Placed { picture: Picture, transform: Affine, tint: Color, blend: Option<Blend>, tag: Option<tag::Tag> },
    Anchor { name: Arc<str>, position: kurbo::Point },
}

impl Picture {
    /// `texture`, filling `frame`. A pixel-art canvas snaps a sprite to its grid.
    pub fn sprite(texture: Texture, frame: Rect) -> Self {
        Self::colored_sprite(texture, frame, Color::WHITE)
    }

    /// Free quads, which are never snapped. `frame` is the rectangle that the picture is said to fill.
    pub fn mesh(quads: Vec<Quad>, frame: Rect) -> Self {
        Self::mesh_in(quads, Some(frame))
    }

    /// Without a stated frame, it is the quads' bounds.
    fn mesh_in(quads: Vec<Quad>, frame: Option<Rect>) -> Self {
        let quad_count = quads.len() as u64;
        let has_anchors = quads.iter().any(anchor::carries_anchors);

        let bounds = quads.iter().map(Quad::bounds).reduce(|a, b| a.union(b));
        let frame = frame.or(bounds);
        let weight = quad_count + 1;
        Self::of(Part { content: Content::Quads(quads), frame, bounds, weight, quad_count, has_anchors })
    }

    /// The pictures, back to front. Its frame holds all of theirs.
    pub fn stack(pictures: Vec<Self>) -> Self {
        Self::stack_in(pictures, None)
    }

    /// A stack with a stated frame.
    pub(crate) fn framed(pictures: Vec<Self>, frame: Rect) -> Self {
        Self::stack_in(pictures, Some(frame))
    }

    fn stack_in(pictures: Vec<Self>, frame: Option<Rect>) -> Self {
        let parts = || pictures.iter().filter_map(|picture| picture.part.as_deref());
        if parts().next().is_none() {
            pool::keep_list(pictures);
            return Self::default();
        }
        let mut own_frame = None;
        let mut bounds = None;
        let mut has_anchors = false;
        let mut weight = pictures.len() as u64;
        let mut quad_count = 0_u64;
        for part in parts() {
            own_frame = union(own_frame, part.frame);
            bounds = union(bounds, part.bounds);
            weight = weight.saturating_add(part.weight);
            quad_count = quad_count.saturating_add(part.quad_count);
            has_anchors |= part.has_anchors;
        }
        let frame = frame.or(own_frame);
        Self::of(Part {
            content: Content::Stack(Layers::Listed(pictures)),
            frame,
            bounds,
            weight,
            quad_count,
            has_anchors,
        })
    }

    /// The picture with every corner moved by `transform`.
    pub fn transformed(self, transform: Affine) -> Self {
        self.placed(transform, Color::WHITE)
    }

    /// The picture with every quad multiplied by `tint`.
    pub fn tinted(self, tint: Color) -> Self {
        self.placed(Affine::IDENTITY, tint)
    }

    /// The rectangle that the picture is said to fill, clear margins included. An empty picture has none.
    pub fn frame(&self) -> Option<Rect> {
        self.part.as_ref()?.frame
    }

    /// Whether a node made it that gives this same picture at every instant.
    pub fn is_still(&self) -> bool {
        self.made_by.as_ref().is_some_and(Label::is_still)
    }

    pub(crate) fn colored_sprite(texture: Texture, frame: Rect, color: Color) -> Self {
        let quad =
            Quad { colors: [color; 4], position: Some(kurbo::Point::ZERO), ..Quad::upright(texture, frame) };
        Self::mesh(vec![quad], frame.abs())
    }

    pub(crate) fn placed(self, transform: Affine, tint: Color) -> Self {
        self.placed_and_blended(transform, tint, None)
    }

    fn placed_and_blended(self, transform: Affine, tint: Color, blend: Option<Blend>) -> Self {
        let Some(part) = &self.part else { return self };
        let bounds = part.bounds.map(|bounds| transform.transform_rect_bbox(bounds));
        let frame = if part.frame == part.bounds {
            bounds
        } else {
            part.frame.map(|frame| transform.transform_rect_bbox(frame))
        };
        let has_anchors = part.has_anchors;
        let weight = part.weight.saturating_add(1);
        let quad_count = part.quad_count;
        Self::of(Part {
            content: Content::Placed { picture: self, transform, tint, blend, tag: None },
            bounds,
            frame,
            weight,
            quad_count,
            has_anchors,
        })
    }

    /// Credits `label` with the picture, unless it only passed through that node.
    pub(crate) fn made_by(mut self, label: &Label) -> Self {
        self.made_by.get_or_insert_with(|| label.clone());
        self
    }

    pub(crate) fn is_finite(&self) -> bool {
        let is_finite = |area: Option<Rect>| area.is_none_or(|area| area.is_finite());
        self.part.as_ref().is_none_or(|part| is_finite(part.frame) && is_finite(part.bounds))
    }

    pub(crate) fn check_limits(&self) -> Result<(), crate::limits::LimitError> {
        self.part.as_ref().map_or(Ok(()), |part| {
            crate::limits::QUADS.check(part.quad_count)?;
            crate::limits::SAMPLING_STEPS.check(part.weight)
        })
    }

    /// How many quads it has or, if it is one layer, how many that has.
    fn quads_drawn(&self) -> u64 {
        let Some(part) = &self.part else { return 0 };
        match &part.content {
            Content::Placed { picture, .. } => crate::stack::with_room(|| picture.quads_drawn()),
            Content::Quads(quads)
                if let [quad] = &quads[..]
                    && let Paint::Layer { content, .. } = quad.texture.paint() =>
            {
                content.part.as_ref().map_or(1, |inner| inner.quad_count)
            }
            _ => part.quad_count,
        }
    }
}

impl crate::Anim<Picture> {
    /// Charges each picture's quads to the work budget, for a clip that makes them anew in every copy.
    pub(crate) fn counted(&self) -> Self {
        if self.constant().is_some() {
            return self.clone();
        }
        self.map_sampling(crate::anim::Depends::NOTHING, |picture, sampler| {
            sampler.count_steps(picture.quads_drawn()).map(|()| picture)
        })
    }
}

fn union(a: Option<Rect>, b: Option<Rect>) -> Option<Rect> {
    a.zip(b).map(|(a, b)| a.union(b)).or(a).or(b)
}

/// The rectangle of this size whose `pivot`, a fraction of the size, lies at (0, 0).
pub(crate) fn frame_around(size: Vec2, pivot: Vec2) -> Rect {
    let x0 = -pivot.x * size.x;
    let y0 = -pivot.y * size.y;
    Rect::new(x0, y0, x0 + size.x, y0 + size.y)
}

/// The unit vector at an angle in degrees, clockwise from the x axis: exact at right angles, and the same
/// on every machine.
pub(crate) fn direction(degrees: f64) -> Vec2 {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    match quarters as i64 & 3 {
        0 => Vec2::new(cos, sin),
        1 => Vec2::new(-sin, cos),
        2 => Vec2::new(-cos, -sin),
        _ => Vec2::new(sin, -cos),
    }
}
