//! Nodes that place and frame a picture.

use kurbo::{Affine, Vec2};

use super::{
    COLOR, Category, Meaning, NUMBER, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, TOGGLE, VEC2,
    shapes::pivot_port,
};
use crate::{
    Anim, Color, Diagnostic, Picture, Texture,
    anim::{Operation, Sum},
    picture::{direction, frame_around},
    spec::Build,
};

pub(super) fn transform() -> NodeSpec {
    let pivot = "The point of the picture that it scales and turns about, and that lands on `position`.";
    let ports = [
        Port::animated("clip", PICTURE, "The picture."),
        Port::animated("position", VEC2, "Where it goes.")
            .default([0, 0])
            .unit("px")
            .means(Meaning::Position),
        Port::animated("rotation", NUMBER, "How far it turns, clockwise.")
            .default(0)
            .unit("°")
            .means(Meaning::Angle),
        Port::animated("scale", NUMBER_OR_VEC2, "How many times as large; a negative one mirrors.")
            .default(1)
            .means(Meaning::Scale),
        Port::animated("pivot", VEC2, pivot).default([0, 0]).unit("px").means(Meaning::Pivot),
        Port::animated("opacity", NUMBER, "Fades each quad.").default(1).range(0.0, 1.0),
        Port::animated("tint", COLOR, "Multiplies its colours.").default("white"),
        Port::setting("hidden", TOGGLE, "Draws nothing. The length, the markers and the anchors stay.")
            .default(false)
            .means(Meaning::Hidden),
    ];
    let doc = "Scales, rotates and then moves a picture.";
    NodeSpec::new("transform", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let pivot = node.get::<Anim<Vec2>>("pivot")?;
        let position = node.get("position")?;
        let placement = scaled_and_turned(node)?.zip3(&pivot, &position, |linear, pivot, position| {
            linear.pre_translate(-pivot).then_translate(position)
        });
        let tint = node.get::<Anim<Color>>("tint")?.zip(&node.get("opacity")?, Color::faded);
        let clip: Anim<Picture> = node.get("clip")?;
        let is_hidden: bool = node.get("hidden")?;
        let shown = if is_hidden { clip.map(Picture::hidden) } else { clip.clone() };
        let placed = shown.placed(&placement, &tint);
        placed.try_played_as(|| placing(node, &clip, is_hidden))
    })
    .with_keywords(&[
        "move", "parent", "position", "scale", "resize", "flip", "mirror", "pivot", "tint", "rotate",
        "opacity",
    ])
}

/// What a `transform` does, for a game's player.
fn placing(node: &Build, clip: &Anim<Picture>, is_hidden: bool) -> Result<Operation, Diagnostic> {
    let parts = Operation::joined([
        ((&node.get::<Anim<Vec2>>("position")?).into(), 2),
        ((&node.get::<Anim<f64>>("rotation")?).into(), 1),
        ((&node.vec2_or_number("scale")?).into(), 2),
        ((&node.get::<Anim<Vec2>>("pivot")?).into(), 2),
    ]);
    let opacity = if is_hidden { Anim::still(0.0) } else { node.get("opacity")? };
    let color: Anim<Color> = node.get("tint")?;
    let tint = color.zip(&opacity, Color::faded).played_as(|| {
        let fade = Operation::joined([(Operation::constant([1.0; 3]), 3), ((&opacity).into(), 1)]);
        fade.with(Sum::Multiply, &color)
    });
    Ok(Operation::from(clip).placed(parts, (&tint).into()))
}

/// The transform of a node's `scale` and `rotation` ports.
pub(super) fn scaled_and_turned(node: &Build) -> Result<Anim<Affine>, Diagnostic> {
    Ok(node.vec2_or_number("scale")?.zip(&node.get::<Anim<f64>>("rotation")?, |scale, degrees| {
        let Vec2 { x: cos, y: sin } = direction(degrees);
        Affine::new([cos * scale.x, sin * scale.x, -sin * scale.y, cos * scale.y, 0.0, 0.0])
    }))
}

pub(super) fn crop() -> NodeSpec {
    let ports = [
        Port::animated("clip", PICTURE, "The picture.").means(Meaning::Restyled),
        Port::setting("size", VEC2, "The width and height to keep.")
            .default([250, 400])
            .at_least(0.0)
            .unit("px"),
        pivot_port(),
    ];
    let doc = "Keeps one rectangle of a picture. That becomes its frame, which a page or a rope then fits.";
    NodeSpec::new("crop", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let frame = frame_around(node.get("size")?, node.get("pivot")?);
        Ok(node
            .get::<Anim<Picture>>("clip")?
            .map(move |picture| Picture::sprite(Texture::layer(picture, frame), frame)))
    })
    .with_keywords(&["cut", "window"])
}
