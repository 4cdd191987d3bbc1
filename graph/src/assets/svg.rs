//! Reads the outlines in an SVG file.

use kurbo::{BezPath, Point};
use usvg::tiny_skia_path::{self, PathSegment};

use crate::{path, stack};

/// Every visible shape's outline, in the file's order and its own pixels, and whether the file also
/// has text, which is left out.
pub(super) fn outlines(bytes: &[u8]) -> Result<(BezPath, bool), String> {
    let text = super::decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    let mut resolvers = usvg::Resolvers::default();
    // Linked images have no outline, and must not be opened behind the project's back.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(text.trim_start(), &usvg::Options::default(), &resolvers)
        .map_err(|error| format!("is not a readable SVG file: {error}"))?;
    let mut outlines = BezPath::new();
    collect(tree.root(), tree.size(), &mut outlines);
    if outlines.elements().is_empty() {
        return Err("holds no paths; convert any text in it to paths".to_owned());
    }
    Ok((path::checked(outlines)?, text.contains("<text")))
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
