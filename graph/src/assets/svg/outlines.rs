//! The outlines of an SVG file's shapes.

use kurbo::{BezPath, Point};
use resvg::usvg::{
    self,
    tiny_skia_path::{self, PathSegment},
};

use crate::stack;

pub(super) fn of(tree: &usvg::Tree) -> BezPath {
    let mut outlines = BezPath::new();
    collect(tree.root(), tree.size(), &mut outlines);
    outlines
}

/// Drawing programs export a page's colour as a rectangle, which nobody means to have written.
fn is_backdrop(shape: &usvg::Path, page: usvg::Size) -> bool {
    let Some(area) = shape.abs_bounding_box() else { return false };
    let is_box = shape
        .data()
        .segments()
        .all(|segment| !matches!(segment, PathSegment::QuadTo(..) | PathSegment::CubicTo(..)))
        && shape.data().len() <= 6;
    shape.stroke().is_none()
        && is_box
        && area.width() >= page.width() - 0.5
        && area.height() >= page.height() - 0.5
}

fn collect(group: &usvg::Group, page: usvg::Size, out: &mut BezPath) {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => stack::with_room(|| collect(inner, page, out)),
            usvg::Node::Path(shape) if shape.is_visible() && !is_backdrop(shape, page) => {
                let Some(placed) = shape.data().clone().transform(shape.abs_transform()) else { continue };
                for segment in placed.segments() {
                    match segment {
                        PathSegment::MoveTo(to) => out.move_to(point(to)),
                        PathSegment::LineTo(to) => out.line_to(point(to)),
                        PathSegment::QuadTo(handle, to) => out.quad_to(point(handle), point(to)),
                        PathSegment::CubicTo(first, second, to) => {
                            out.curve_to(point(first), point(second), point(to))
                        }
                        PathSegment::Close => out.close_path(),
                    }
                }
            }
            _ => {}
        }
    }
}
