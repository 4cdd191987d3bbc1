//! Reads SVG files, as pictures or as outlines.

use std::{
    io::Read,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use kurbo::{BezPath, Point};
use resvg::usvg::{
    self,
    tiny_skia_path::{self, PathSegment},
};
use xxhash_rust::xxh3::xxh3_64;

use super::art::{Cel, CelImage, Flipbook};
use crate::{Drawing, limits, path, stack};

pub(super) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

struct Svg {
    tree: usvg::Tree,
    has_text: bool,
    links_images: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Flipbook, String> {
    let Svg { tree, has_text, links_images } = parse(bytes)?;
    let drawing = Drawing::of_svg(tree, xxh3_64(bytes));
    let size = drawing.size();
    limits::COORDINATE.check(size.max_side() as u64).map_err(|error| format!("is {error} wide or high"))?;
    let warnings = [
        (has_text, "has text, which depends on this machine's fonts; convert it to paths"),
        (links_images, "links to an image, which is left out; embed it"),
    ];
    Ok(Flipbook {
        cels: vec![Cel::new(CelImage::Drawing(drawing), size)],
        tags: Vec::new(),
        warnings: warnings.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_owned()).collect(),
    })
}

fn parse(bytes: &[u8]) -> Result<Svg, String> {
    static FONTS: LazyLock<usvg::FontdbResolver> = LazyLock::new(usvg::FontdbResolver::system);
    let unreadable = |error: &dyn std::error::Error| format!("is not a readable SVG file: {error}");
    let mut unzipped = Vec::new();
    if bytes.starts_with(&GZIP_MAGIC) {
        let mut zipped = flate2::read::GzDecoder::new(bytes).take(limits::FILE_BYTES.max());
        zipped.read_to_end(&mut unzipped).map_err(|error| unreadable(&error))?;
    }
    let bytes = if unzipped.is_empty() { bytes } else { &unzipped };
    let text = super::decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    let links_images = AtomicBool::new(false);
    let mut resolvers = usvg::Resolvers { font: &*FONTS, ..usvg::Resolvers::default() };
    // Linked images must not be opened behind the project's back.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| {
        links_images.store(true, Ordering::Relaxed);
        None
    });
    let tree =
        stack::with_plenty(|| usvg::Tree::from_str(text.trim_start(), &usvg::Options::default(), &resolvers));
    let (tree, has_text) = (tree.map_err(|error| unreadable(&error))?, text.contains("<text"));
    Ok(Svg { tree, has_text, links_images: links_images.load(Ordering::Relaxed) })
}

/// Every visible shape's outline, in the file's order and its own pixels, and whether the file also
/// has text, which is left out.
pub(super) fn outlines(bytes: &[u8]) -> Result<(BezPath, bool), String> {
    let Svg { tree, has_text, .. } = parse(bytes)?;
    let mut outlines = BezPath::new();
    collect(tree.root(), tree.size(), &mut outlines);
    if outlines.elements().is_empty() {
        return Err("holds no paths; convert any text in it to paths".to_owned());
    }
    Ok((path::checked(outlines)?, has_text))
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
