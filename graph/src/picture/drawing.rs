//! Vector art, which has no pixels until it is seen.

use std::{fmt, sync::Arc};

use kurbo::{Rect, Size};
#[cfg(feature = "svg")]
use resvg::usvg;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::shape::Shape;

/// A rectangle of an SVG file, a shape or a glyph. Cheap to clone.
#[derive(Clone)]
pub struct Drawing {
    art: Art,
    area: Rect,
    content_hash: u64,
}

#[derive(Clone)]
enum Art {
    #[cfg(feature = "svg")]
    Svg(Arc<usvg::Tree>),
    /// The indices lead from the root to the one node that is drawn.
    #[cfg(feature = "svg")]
    SvgNode(Arc<usvg::Tree>, Arc<[usize]>),
    Shape(Arc<Shape>),
}

impl Drawing {
    pub(super) fn of_shape(shape: Shape, area: Rect) -> Self {
        Self { content_hash: shape.content_hash(), art: Art::Shape(Arc::new(shape)), area }
    }

    #[cfg(feature = "svg")]
    pub(crate) fn of_svg(tree: Arc<usvg::Tree>, content_hash: u64) -> Self {
        let area = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
        Self { art: Art::Svg(tree), area, content_hash }
    }

    #[cfg(feature = "svg")]
    pub(crate) fn of_svg_node(tree: Arc<usvg::Tree>, route: Arc<[usize]>, content_hash: u64) -> Self {
        Self { art: Art::SvgNode(tree.clone(), route), ..Self::of_svg(tree, content_hash) }
    }

    pub(crate) fn part(&self, area: Rect) -> Self {
        let edges = [area.x0, area.y0, area.x1, area.y1].map(f64::to_le_bytes);
        Self {
            area,
            content_hash: xxh3_64_with_seed(edges.as_flattened(), self.content_hash),
            ..self.clone()
        }
    }

    /// The part between these UVs.
    pub(super) fn share(&self, uvs: Rect) -> Self {
        self.part(super::probe::unit_square_to(self.area).transform_rect_bbox(uvs))
    }

    /// Its size in pixels, before any scaling.
    pub fn size(&self) -> Size {
        self.area.size()
    }

    /// A number that equal drawings share.
    pub fn content_hash(&self) -> u64 {
        self.content_hash
    }

    /// Premultiplied pixels, row by row, with the drawing stretched to fill them.
    pub fn rasterize(&self, size: [u32; 2]) -> Vec<[u8; 4]> {
        self.pixels(size, false)
    }

    /// As [`rasterize`](Self::rasterize), for pixel art: shapes and glyphs get hard edges.
    pub fn rasterize_crisp(&self, size: [u32; 2]) -> Vec<[u8; 4]> {
        self.pixels(size, true)
    }

    fn pixels(&self, [width, height]: [u32; 2], is_crisp: bool) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; width as usize * height as usize];
        let across = f64::from(width) / self.area.width();
        let down = f64::from(height) / self.area.height();
        let transform = tiny_skia::Transform::from_scale(across as f32, down as f32)
            .pre_translate(-self.area.x0 as f32, -self.area.y0 as f32);
        if let Some(mut pixmap) = tiny_skia::PixmapMut::from_bytes(pixels.as_flattened_mut(), width, height) {
            match &self.art {
                #[cfg(feature = "svg")]
                Art::Svg(tree) => crate::stack::with_plenty(|| resvg::render(tree, transform, &mut pixmap)),
                #[cfg(feature = "svg")]
                Art::SvgNode(tree, route) => {
                    crate::stack::with_plenty(|| render_node(tree.root(), route, transform, &mut pixmap));
                }
                Art::Shape(shape) => shape.paint(&mut pixmap, transform, is_crisp),
            }
        }
        pixels
    }
}

#[cfg(feature = "svg")]
fn render_node(
    group: &usvg::Group,
    route: &[usize],
    transform: tiny_skia::Transform,
    pixmap: &mut tiny_skia::PixmapMut<'_>,
) -> Option<()> {
    let (index, rest) = route.split_first()?;
    match group.children().get(*index)? {
        usvg::Node::Group(inner) if !rest.is_empty() => {
            render_node(inner, rest, transform.pre_concat(inner.transform()), pixmap)
        }
        node => {
            // The renderer moves a node to the corner of its bounds, which this undoes.
            let bounds = node.abs_layer_bounding_box()?;
            resvg::render_node(node, transform.pre_translate(bounds.x(), bounds.y()), pixmap)
        }
    }
}

impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Drawing({})", self.size())
    }
}
