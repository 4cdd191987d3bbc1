//! An SVG file's top-level groups, as its layers.

use std::{borrow::Cow, ops::Range, sync::Arc};

use kurbo::Rect;
use resvg::usvg;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    Drawing,
    assets::{
        Cel, CelImage, Flipbook,
        layers::Entry,
        patch::{Area, Patch},
    },
    limits, stack,
};

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const SHOWN: &str = "display:inline!important;visibility:visible!important";
/// A group that is clipped, masked or filtered is drawn this large at most, to find its edges.
const PROBE_SIDE: f64 = 2_048.0;

/// A top-level group, as the file's text has it.
pub(super) struct Group {
    id: Option<String>,
    label: Option<String>,
    /// The id by which it is found in the renderer's tree.
    handle: String,
    element: Range<usize>,
    /// Where an attribute can be added.
    after_name: usize,
    style: Option<Range<usize>>,
}

pub(super) fn find(xml: &Document<'_>) -> Vec<Group> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    xml.descendants()
        .filter_map(|node| node.attribute("id"))
        .for_each(|id| *uses.entry(id).or_default() += 1);
    let root = xml.root_element();
    // What an entity stands for lies before the root, and cannot be changed in one place alone.
    let is_group =
        |node: &Node<'_, '_>| node.tag_name().name() == "g" && node.range().start > root.range().start;
    let group = |(index, element): (usize, Node<'_, '_>)| {
        let id = element.attribute("id");
        let source = &xml.input_text()[element.range()];
        let name_length = source.find(|next: char| next.is_whitespace() || "/>".contains(next)).unwrap_or(0);
        Group {
            id: id.map(str::to_owned),
            label: element.attribute((INKSCAPE, "label")).map(str::to_owned),
            handle: id
                .filter(|id| !id.is_empty() && uses[id] == 1)
                .map_or_else(|| format!("flipwire-group-{index}"), str::to_owned),
            element: element.range(),
            after_name: element.range().start + name_length,
            style: element.attribute_node("style").map(|style| style.range_value()),
        }
    };
    root.children().filter(is_group).enumerate().map(group).collect()
}

/// The text, with a handle on each group. With `shows_all`, none of them is hidden.
pub(super) fn prepared<'a>(text: &'a str, groups: &[Group], shows_all: bool) -> Cow<'a, str> {
    let mut insertions: Vec<(usize, String)> = Vec::new();
    for group in groups {
        // An id that other elements share must stay, so its group is put inside another.
        let is_wrapped = group.id.as_ref().is_some_and(|id| *id != group.handle);
        let wrapper = || format!(r#"<g xmlns="http://www.w3.org/2000/svg" id="{}">"#, group.handle);
        insertions.extend(is_wrapped.then(|| (group.element.start, wrapper())));
        insertions
            .extend(group.id.is_none().then(|| (group.after_name, format!(r#" id="{}""#, group.handle))));
        insertions.extend(shows_all.then(|| group.showing(text)));
        insertions.extend(is_wrapped.then(|| (group.element.end, "</g>".to_owned())));
    }
    if insertions.is_empty() {
        return text.into();
    }
    let mut changed = String::new();
    let mut copied = 0;
    for (at, addition) in insertions {
        changed.extend([&text[copied..at], &addition]);
        copied = at;
    }
    (changed + &text[copied..]).into()
}

impl Group {
    /// What to add to the text, and where, so that the group shows.
    fn showing(&self, text: &str) -> (usize, String) {
        let Some(style) = self.style.clone() else {
            return (self.after_name, format!(r#" style="{SHOWN}""#));
        };
        let own = text[style.clone()].trim_end();
        (style.end, format!("{}{SHOWN}", if own.is_empty() || own.ends_with(';') { "" } else { ";" }))
    }

    /// Whether anything of it shows in this tree.
    pub(super) fn shows_in(&self, tree: &usvg::Tree) -> bool {
        self.node_in(tree).is_some_and(|(_, _, node)| {
            any(node, &|node| match node {
                usvg::Node::Path(path) => path.is_visible(),
                usvg::Node::Image(image) => image.is_visible(),
                usvg::Node::Text(_) => true,
                usvg::Node::Group(group) => !group.filters().is_empty(),
            })
        })
    }

    /// `own` is the file's tree, and `revealed` that in which no group is hidden.
    pub(super) fn entry(&self, own: &usvg::Tree, revealed: &usvg::Tree) -> Entry {
        let blends = |node: &usvg::Node| matches!(node, usvg::Node::Group(group) if group.blend_mode() != usvg::BlendMode::Normal);
        let node = self.node_in(revealed).map(|(_, _, node)| node);
        let first = |node| children(node).first();
        let mut lowest = std::iter::successors(node, |node| first(*node));
        Entry {
            name: self.label.clone().or(self.id.clone()).unwrap_or_default(),
            id: self.id.clone(),
            depth: 0,
            is_group: true,
            is_visible: self.shows_in(own) || !self.shows_in(revealed),
            is_plain: !lowest.any(blends),
        }
    }

    /// The group alone, in the whole file's frame.
    pub(super) fn isolated(&self, tree: &Arc<usvg::Tree>, mut flipbook: Flipbook) -> Flipbook {
        let found = self.node_in(tree);
        if found.as_ref().is_some_and(|(_, is_changed, _)| *is_changed) {
            flipbook
                .warnings
                .push("fades, clips or filters its whole picture, which is left out of a layer".to_owned());
        }
        for Cel { image, size, covered, .. } in &mut flipbook.cels {
            let CelImage::Drawing(drawing) = image else { continue };
            *covered = Rect::ZERO;
            let Some((route, _, node)) = &found else { continue };
            let Some(bounds) = node.abs_layer_bounding_box() else { continue };
            let edges = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f64::from);
            let mut area =
                whole_pixels(Rect::new(edges[0], edges[1], edges[2], edges[3])).intersect(size.to_rect());
            let hash = xxh3_64_with_seed(self.handle.as_bytes(), drawing.content_hash());
            let own = Drawing::of_svg_node(tree.clone(), route.as_slice().into(), hash);
            if !area.is_zero_area() && any(node, &has_loose_bounds) && !any(node, &is_vast) {
                area = shown_part(&own, area);
            }
            if !area.is_zero_area() {
                *drawing = own.part(area);
                *covered = area;
            }
        }
        flipbook
    }

    /// The indices that lead to it from the root, whether the groups on the way change how it looks, and itself.
    fn node_in<'a>(&self, tree: &'a usvg::Tree) -> Option<(Vec<usize>, bool, &'a usvg::Node)> {
        let mut route = Vec::new();
        let mut group = tree.root();
        let mut is_changed = false;
        // The view box, and the root's own settings, each wrap everything in a group.
        loop {
            if let Some(index) = group.children().iter().position(|node| node.id() == self.handle) {
                route.push(index);
                return Some((route, is_changed, &group.children()[index]));
            }
            let [usvg::Node::Group(inner)] = group.children() else { return None };
            route.push(0);
            is_changed |= inner.opacity().get() < 1.0 || has_loose_bounds(&group.children()[0]);
            group = inner;
        }
    }
}

fn children(node: &usvg::Node) -> &[usvg::Node] {
    if let usvg::Node::Group(group) = node { group.children() } else { &[] }
}

fn any(node: &usvg::Node, holds: &dyn Fn(&usvg::Node) -> bool) -> bool {
    holds(node) || children(node).iter().any(|child| stack::with_room(|| any(child, holds)))
}

fn has_loose_bounds(node: &usvg::Node) -> bool {
    match node {
        usvg::Node::Group(group) => {
            group.clip_path().is_some() || group.mask().is_some() || !group.filters().is_empty()
        }
        usvg::Node::Path(path) => !path.is_visible(),
        usvg::Node::Image(_) | usvg::Node::Text(_) => true,
    }
}

/// Whether it, or a clip path or mask of its own, reaches so far that the rasteriser's numbers would overflow.
fn is_vast(node: &usvg::Node) -> bool {
    let reach = |bounds: usvg::Rect| {
        [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()]
            .map(f32::abs)
            .into_iter()
            .fold(0.0, f32::max)
    };
    let mut is_too_far = node
        .abs_stroke_bounding_box()
        .is_some_and(|bounds| limits::COORDINATE.check(reach(bounds) as u64).is_err());
    node.subroots(|root| is_too_far |= root.children().iter().any(|child| any(child, &is_vast)));
    is_too_far
}

/// The smallest rectangle of whole pixels round `area`, rounding errors aside.
fn whole_pixels(area: Rect) -> Rect {
    const TOLERANCE: f64 = 1e-3;
    area.inset(-TOLERANCE).expand()
}

/// The part of `area` in which the drawing is not clear.
fn shown_part(drawing: &Drawing, area: Rect) -> Rect {
    let scale = (PROBE_SIDE / area.size().max_side()).min(1.0);
    let size = [area.width(), area.height()].map(|side| (side * scale).ceil() as u32);
    let shown =
        Patch { area: Area::of_canvas(size), pixels: drawing.part(area).rasterize(size) }.trimmed().area;
    let to_file = kurbo::Affine::translate(area.origin().to_vec2())
        .pre_scale_non_uniform(area.width() / f64::from(size[0]), area.height() / f64::from(size[1]));
    if shown.is_empty() {
        Rect::ZERO
    } else {
        whole_pixels(to_file.transform_rect_bbox(shown.to_rect())).intersect(area)
    }
}
