//! Reads SVG files, as pictures or as outlines.

mod colors;
mod fonts;
mod groups;
mod outlines;

use std::{
    collections::BTreeSet,
    io::Read,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use kurbo::BezPath;
use resvg::usvg;
use roxmltree::Node;
use xxhash_rust::xxh3::xxh3_64;

use self::fonts::Fonts;
use super::{
    ReadError,
    art::{Cel, CelImage, Flipbook},
    decode_leniently,
    error::SvgError,
    format::GZIP_MAGIC,
    layers::Layered,
    parse_xml,
};
use crate::{Cancel, Drawing, limits, path, stack};

const ANIMATING_ELEMENTS: [&str; 5] = ["animate", "animateColor", "animateMotion", "animateTransform", "set"];

struct Svg {
    tree: usvg::Tree,
    has_text: bool,
    /// How the picture differs from what a browser would show. Each reads on from the file's name.
    warnings: Vec<String>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Layered, ReadError> {
    let text = text_of(bytes)?;
    let xml = parse_xml(&text).map_err(SvgError::Xml)?;
    let groups = groups::find(&xml);
    let Svg { tree, warnings, .. } = parse(&groups::prepared(xml.input_text(), &groups, false))?;
    let tree = Arc::new(tree);
    let drawing = Drawing::of_svg(tree.clone(), xxh3_64(bytes));
    let size = drawing.size();
    limits::COORDINATE.check(size.max_side() as u64).map_err(SvgError::TooLarge)?;
    let whole =
        Flipbook { cels: vec![Cel::new(CelImage::Drawing(drawing), size)], tags: Vec::new(), warnings };
    if let Err(error) = limits::ART_LAYERS.check(groups.len()) {
        return Ok(Layered { whole, layers: Err(error) });
    }
    // The renderer drops what is hidden, so those groups need a tree of their own.
    let revealed = match groups.iter().all(|group| group.shows_in(&tree)) {
        true => Ok((tree.clone(), whole.warnings.clone())),
        false => parse(&groups::prepared(xml.input_text(), &groups, true))
            .map(|svg| (Arc::new(svg.tree), svg.warnings)),
    };
    let entries = groups
        .iter()
        .map(|group| group.entry(&tree, revealed.as_ref().map_or(&tree, |(all, _)| all)))
        .collect();
    let isolate = move |whole: &Flipbook, index: usize, _: &Cancel| {
        let (tree, warnings) = revealed.clone()?;
        Ok(groups[index].isolated(&tree, Flipbook { warnings, ..whole.clone() }))
    };
    Ok(Layered::new(whole, entries, Box::new(isolate)))
}

/// Every visible shape's outline, in the file's order and its own pixels, and whether the file also
/// has text, which is left out.
pub(super) fn outlines(bytes: &[u8]) -> Result<(BezPath, bool), ReadError> {
    let Svg { tree, has_text, .. } = parse(&text_of(bytes)?)?;
    let outlines = outlines::of(&tree);
    if outlines.elements().is_empty() {
        return Err(SvgError::NoPaths.into());
    }
    Ok((path::checked(outlines).map_err(SvgError::Path)?, has_text))
}

fn text_of(bytes: &[u8]) -> Result<String, ReadError> {
    let mut unzipped = Vec::new();
    if bytes.starts_with(&GZIP_MAGIC) {
        let mut zipped = flate2::read::GzDecoder::new(bytes).take(limits::FILE_BYTES.max() + 1);
        zipped.read_to_end(&mut unzipped).map_err(unreadable)?;
        limits::FILE_BYTES.check(unzipped.len())?;
    }
    Ok(decode_leniently(if unzipped.is_empty() { bytes } else { &unzipped }))
}

fn parse(text: &str) -> Result<Svg, SvgError> {
    let xml = parse_xml(text).map_err(SvgError::Xml)?;
    let plain = colors::in_plain_form(&xml);

    let fonts = Fonts::default();
    let links_images = AtomicBool::new(false);
    let mut resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    // Linked images must not be opened behind the project's back.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| {
        links_images.store(true, Ordering::Relaxed);
        None
    });
    let tree =
        stack::with_plenty(|| usvg::Tree::from_str(&plain.text, &usvg::Options::default(), &resolvers));
    let tree = tree.map_err(unreadable)?;

    let has = |is_it: fn(Node<'_, '_>) -> bool| xml.descendants().any(is_it);
    let has_text = has(|node| node.tag_name().name() == "text");
    let warn_if = |holds: bool, text: &str| holds.then(|| text.to_owned());
    let warnings = [
        has_text.then(|| fonts.warning()),
        warn_if(links_images.load(Ordering::Relaxed), "links to an image, which is left out; embed it"),
        warn_if(
            has(is_animation),
            "is animated, but only its still picture is drawn; export its frames as images",
        ),
        warn_if(has(is_undrawn_text), "has flowed text or HTML, which is left out; convert it to paths"),
        listed(&plain.unknown).map(|colors| {
            format!("has colours that cannot be worked out, so write them as #rrggbb: {colors}")
        }),
    ];
    Ok(Svg { tree, has_text, warnings: warnings.into_iter().flatten().collect() })
}

/// The first few in quotes, if there are any.
fn listed(names: &BTreeSet<String>) -> Option<String> {
    const MOST: usize = 8;
    let quoted: Vec<String> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| quoted.join(", ") + if names.len() > MOST { " and more" } else { "" })
}

fn unreadable(error: impl std::error::Error) -> SvgError {
    SvgError::Unreadable(error.to_string())
}

fn is_animation(node: Node<'_, '_>) -> bool {
    let has_keyframes = |text: &str| text.contains("@keyframes") || text.contains("@-webkit-keyframes");
    ANIMATING_ELEMENTS.contains(&node.tag_name().name())
        || (colors::is_style_sheet(node) && node.text().is_some_and(has_keyframes))
}

/// In a `switch`, something else stands in for it.
fn is_undrawn_text(node: Node<'_, '_>) -> bool {
    ["flowRoot", "foreignObject"].contains(&node.tag_name().name())
        && node.parent().is_none_or(|parent| parent.tag_name().name() != "switch")
        && node
            .descendants()
            .take(1_000)
            .any(|inner| inner.is_text() && !inner.text().unwrap_or_default().trim().is_empty())
}
