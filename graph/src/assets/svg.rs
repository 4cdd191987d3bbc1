//! Reads the outlines in an SVG file.

use kurbo::{BezPath, Point};
use usvg::tiny_skia_path::{self, PathSegment};

use crate::{path, stack};

/// Every visible shape's outline, in the file's order and its own pixels.
pub(super) fn outlines(bytes: &[u8]) -> Result<BezPath, String> {
    let text = super::decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    let mut resolvers = usvg::Resolvers::default();
    // Linked images have no outline, and must not be opened behind the project's back.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(text.trim_start(), &usvg::Options::default(), &resolvers)
        .map_err(|error| format!("is not a readable SVG file: {error}"))?;
    let mut outlines = BezPath::new();
    collect(tree.root(), &mut outlines);
    if outlines.elements().is_empty() {
        return Err("holds no paths; convert any text in it to paths".to_owned());
    }
    path::checked(outlines)
}

fn collect(group: &usvg::Group, out: &mut BezPath) {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => stack::with_room(|| collect(inner, out)),
            usvg::Node::Path(shape) if shape.is_visible() => {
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
