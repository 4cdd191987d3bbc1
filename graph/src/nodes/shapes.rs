//! Shapes, with fills, gradients, outlines and round corners.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};

use super::{COLOR, Category, Meaning, NUMBER, NodeSpec, PATH, PICTURE, Port, VEC2};
use crate::{
    Anim, Color, Diagnostic, Path, Picture, Texture, Type, Value,
    diagnostic::OnPort,
    limits,
    picture::{Gradient, Style, direction, frame_around, rounded_polygon},
    spec::Build,
};

const OUTPUTS: &[(&str, &[Type])] = &[("picture", PICTURE), ("path", PATH)];

pub(super) fn rect() -> NodeSpec {
    let ports =
        with_style([size_port(32).means(Meaning::BoxSize), color_port(), pivot_port(), radius_port()]);
    NodeSpec::with_outputs("rect", Category::Pictures, "A rectangle.", ports, OUTPUTS, |node| {
        let form = frame(node)?.zip(&node.get::<Anim<f64>>("radius")?, |frame, radius| (frame, radius));
        let outline = |(Rect { x0, y0, x1, y1 }, radius)| {
            Arc::new(rounded_polygon(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from), radius))
        };
        let picture = form.zip(&style(node)?, move |form @ (frame, radius), style| {
            if style.is_plain() && radius == 0.0 {
                Picture::colored_sprite(Texture::solid(), frame, style.fill)
            } else {
                style.draw(outline(form), frame)
            }
        });
        Ok(vec![picture.into(), form.map(outline).into()])
    })
    .with_keywords(&["rectangle", "box", "square"])
}

pub(super) fn ellipse() -> NodeSpec {
    let ports = with_style([size_port(32).means(Meaning::OvalSize), color_port(), pivot_port()]);
    NodeSpec::with_outputs("ellipse", Category::Pictures, "An ellipse or a circle.", ports, OUTPUTS, |node| {
        let square = [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(Point::from);
        let outline = move |frame| Arc::new(fitting(frame) * rounded_polygon(&square, 1.0));
        let frame = frame(node)?;
        let picture = frame.zip(&style(node)?, move |frame, style| {
            if style.is_plain() {
                Picture::colored_sprite(Texture::ellipse(), frame, style.fill)
            } else {
                style.draw(outline(frame), frame)
            }
        });
        Ok(vec![picture.into(), frame.map(outline).into()])
    })
    .with_keywords(&["circle", "ball", "oval", "dot", "disc", "ring"])
}

pub(super) fn polygon() -> NodeSpec {
    let sides = Port::integer("sides", "How many sides.").default(6).at_least(3.0);
    let ports =
        with_style([size_port(64).means(Meaning::Size), color_port(), sides, pivot_port(), radius_port()]);
    let doc =
        "A regular polygon, with a corner at the top. `size` is that of the ellipse through its corners.";
    NodeSpec::with_outputs("polygon", Category::Pictures, doc, ports, OUTPUTS, |node| {
        let sides: u32 = node.get("sides")?;
        limits::CORNERS.check(sides).on("sides")?;
        spokes(node, sides, &Anim::still(1.0))
    })
    .with_keywords(&["triangle", "hexagon", "diamond"])
}

pub(super) fn star() -> NodeSpec {
    let points = Port::integer("points", "How many points.").default(5).at_least(2.0);
    let inner = Port::animated("inner", NUMBER, "How far out the notches lie, as a fraction.").default(0.5);
    let ports = with_style([
        size_port(64).means(Meaning::Size),
        color_port(),
        points,
        inner.range(0.0, 1.0),
        pivot_port(),
        radius_port(),
    ]);
    let doc = "A star, with a point at the top. `size` is that of the ellipse through its points.";
    NodeSpec::with_outputs("star", Category::Pictures, doc, ports, OUTPUTS, |node| {
        let corners = node.get::<u32>("points")?.saturating_mul(2);
        limits::CORNERS.check(corners).on("points")?;
        spokes(node, corners, &node.get("inner")?)
    })
    .with_keywords(&["twinkle", "spikes"])
}

pub(super) fn shape() -> NodeSpec {
    let path =
        Port::animated("path", PATH, "Its edge.").default("M0 24 C-48 -8 -20 -40 0 -14 C20 -40 48 -8 0 24 Z");
    let doc = "Fills and outlines any path. For a line alone, make `color` transparent.";
    NodeSpec::new(
        "shape",
        Category::Pictures,
        doc,
        with_style([path, color_port()]),
        ("picture", PICTURE),
        |node| {
            Ok(node.get::<Anim<Path>>("path")?.zip(&style(node)?, |path, style| {
                let frame = path.bounding_box();
                if path.is_empty() { Picture::default() } else { style.draw(path, frame) }
            }))
        },
    )
    .with_keywords(&["path", "line", "vector", "heart"])
}

pub(super) fn pivot_port() -> Port {
    Port::setting("pivot", VEC2, "The point that lies at (0, 0), as a fraction of the size.")
        .default([0.5, 0.5])
}

pub(super) fn size_port(side: u32) -> Port {
    let size = Port::animated("size", &[Type::Vec2, Type::Number], "The width and height.");
    size.default([side, side]).at_least(0.0).unit("px")
}

fn color_port() -> Port {
    Port::animated("color", COLOR, "The fill.").default("white")
}

fn radius_port() -> Port {
    Port::animated("radius", NUMBER, "Rounds the corners.").default(0).at_least(0.0).unit("px")
}

fn with_style(own: impl IntoIterator<Item = Port>) -> Vec<Port> {
    let style = [
        Port::choice("gradient", &["none", "linear", "radial"], "How the fill runs from `color` to `to`."),
        Port::animated("to", COLOR, "The gradient's last colour.").default("black"),
        Port::animated("angle", NUMBER, "Which way a linear gradient runs; 90 is down.")
            .default(90)
            .unit("°"),
        Port::animated("outline", NUMBER, "The width of a line centred on the edge.")
            .default(0)
            .at_least(0.0)
            .unit("px"),
        Port::animated("outline_color", COLOR, "That line's colour.").default("black"),
    ];
    own.into_iter().chain(style).collect()
}

fn style(node: &Build) -> Result<Anim<Style>, Diagnostic> {
    let kind: String = node.get("gradient")?;
    let gradient =
        node.get::<Anim<Color>>("to")?.zip(&node.get("angle")?, move |to, angle| match kind.as_str() {
            "linear" => Some((to, Gradient::Linear(angle))),
            "radial" => Some((to, Gradient::Radial)),
            _ => None,
        });
    let outline =
        node.get::<Anim<f64>>("outline")?.zip(&node.get("outline_color")?, |width, color| (width, color));
    let rest = gradient.zip(&outline, |gradient, (outline_width, outline_color)| Style {
        fill: Color::WHITE,
        gradient,
        outline_width,
        outline_color,
    });
    Ok(rest.zip(&node.get("color")?, |style, fill| Style { fill, ..style }))
}

pub(super) fn frame(node: &Build) -> Result<Anim<Rect>, Diagnostic> {
    let pivot: Vec2 = node.get("pivot")?;
    Ok(node.vec2_or_number("size")?.map(move |size| frame_around(size, pivot)))
}

/// From the square of side 2 about (0, 0) to `frame`.
fn fitting(frame: Rect) -> Affine {
    Affine::scale_non_uniform(frame.width() / 2.0, frame.height() / 2.0)
        .then_translate(frame.center().to_vec2())
}

/// A shape with `count` corners evenly spaced round its middle, every other one `inner` of the way out.
fn spokes(node: &Build, count: u32, inner: &Anim<f64>) -> Result<Vec<Value>, Diagnostic> {
    let reach = inner.zip(&node.get::<Anim<f64>>("radius")?, |inner, radius| (inner, radius));
    let form = frame(node)?.zip(&reach, move |frame, (inner, radius)| {
        let corner = |index: u32| {
            let way = direction(360.0 * f64::from(index) / f64::from(count) - 90.0);
            fitting(frame) * (way * if index % 2 == 1 { inner } else { 1.0 }).to_point()
        };
        let outline: BezPath = rounded_polygon(&(0..count).map(corner).collect::<Vec<_>>(), radius);
        (Arc::new(outline), frame)
    });
    let picture = form.zip(&style(node)?, |(path, frame), style| style.draw(path, frame));
    Ok(vec![picture.into(), form.map(|(path, _)| path).into()])
}
