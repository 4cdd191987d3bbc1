//! Typeset text that can move letter by letter.

#[cfg(feature = "text")]
mod typeset;

use kurbo::{Affine, Rect, Vec2};

use super::{
    COLOR, Category, NUMBER, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, TOGGLE, VEC2,
    transform::scaled_and_turned,
};
use crate::{
    Anim, Color, Diagnostic, Picture, Time, Type, diagnostic::OnPort, feature::with_feature, spec::Build,
};

const ALIGNMENTS: [(&str, f64); 3] = [("center", 0.5), ("left", 0.0), ("right", 1.0)];

const UNITS: [&str; 3] = ["letter", "word", "line"];
const MOTION_PORTS: [&str; 5] = ["color", "offset", "rotation", "scale", "opacity"];

pub(super) fn text() -> NodeSpec {
    let pivot = "The point that lies at (0, 0), as a fraction of the size. Unset, it follows `align`.";
    let delay = "How much later each unit starts than the last; it is hidden until then. If the motion is a loop, \
                 each runs that far behind instead.";
    let font = "A TTF, OTF, TTC or WOFF file, or a BMFont bitmap font. Unset, it is DejaVu Sans Bold.";
    let face = "One of a collection's fonts, or a variable font's named style. Unset, the first.";
    let weight =
        "How bold a variable font or a collection is: 400 is regular, and 700 bold. Unset, the face's own.";
    let ports = [
        Port::setting("text", &[Type::Text], "What it says.").default("Text"),
        Port::setting("font", &[Type::File], font),
        Port::setting("size", NUMBER, "The font's size.").default(32).at_least(0.0).unit("px"),
        Port::animated("color", COLOR, "The fill.").default("white"),
        Port::choice_of("align", &ALIGNMENTS, "How the lines line up."),
        // Scripts can give the ports above by position, so new ones go below.
        Port::setting("face", &[Type::Text], face),
        Port::setting("weight", NUMBER, weight).range(1.0, 1000.0).suggesting(400),
        Port::setting("width", NUMBER, "Lines wrap at this width. Unset, they end only at line breaks.")
            .at_least(0.0)
            .unit("px"),
        Port::setting("fit", TOGGLE, "Shrinks the text to `width`, instead of wrapping it.").default(false),
        Port::setting("line_height", NUMBER, "From one line to the next, in sizes.")
            .default(1.2)
            .range(0.0, 100.0),
        Port::setting("spacing", NUMBER, "Added between letters.").default(0).unit("px"),
        Port::setting("pivot", VEC2, pivot).suggesting([0.5, 0.5]),
        Port::choice("by", &UNITS, "The unit that moves. Each is a copy, as in `repeat`."),
        Port::seconds("delay", delay).default(0).at_least(0.0),
        Port::animated("offset", VEC2, "How far each unit is from its place.").default([0, 0]).unit("px"),
        Port::animated("rotation", NUMBER, "How far each turns about its middle.").default(0).unit("°"),
        Port::animated("scale", NUMBER_OR_VEC2, "How many times as large each is.").default(1),
        Port::animated("opacity", NUMBER, "Fades each.").default(1).range(0.0, 1.0),
    ];
    let doc = "Sets text in a font. Its letters, words or lines can move one after another.";
    NodeSpec::new("text", Category::Pictures, doc, ports, ("picture", PICTURE), build).with_keywords(&[
        "label",
        "title",
        "letters",
        "words",
        "font",
        "score",
        "typewriter",
    ])
}

/// A text's letters, words or lines, in their places.
struct Units {
    /// Each one's picture, and its middle.
    pictures: Vec<(Picture, Vec2)>,
    frame: Rect,
}

fn build(node: &mut Build) -> Result<Anim<Picture>, Diagnostic> {
    let units: Result<Units, Diagnostic> = with_feature!("text", typeset::units(node));
    let Units { pictures, frame } = units?;
    Ok(motions(node, pictures.len() as u32)?.map(move |motions| {
        let placed = pictures.iter().zip(motions).map(|((picture, middle), motion)| {
            motion.map_or_else(Picture::default, |(transform, color)| {
                picture.clone().placed(transform.pre_translate(-*middle).then_translate(*middle), color)
            })
        });
        Picture::framed(placed.collect(), frame)
    }))
}

type Motion = (Affine, Color);

/// Each unit's motion, or `None` while it is hidden.
fn motions(node: &mut Build, count: u32) -> Result<Anim<Vec<Option<Motion>>>, Diagnostic> {
    let parts = node.for_each_copy(count, &MOTION_PORTS, |node| {
        let transform = scaled_and_turned(node)?.zip(&node.get("offset")?, Affine::then_translate);
        let color = node.get::<Anim<Color>>("color")?.zip(&node.get("opacity")?, Color::faded);
        Ok(transform.zip(&color, |transform, color| Some((transform, color))))
    })?;
    let delay: Time = node.get("delay")?;
    let is_loop = |part: &Anim<_>| part.length().cycle().is_some_and(|cycle| cycle.intro.is_zero());
    if !parts.iter().all(is_loop) {
        return Anim::staggered(&parts, count, delay, Vec::with_capacity).on("delay");
    }
    let behind =
        (0..count).zip(parts.iter().cycle()).map(|(index, part)| part.offset(delay.times(index)?.negated()));
    Anim::staggered(
        &behind.collect::<Result<Vec<_>, _>>().on("delay")?,
        count,
        Time::ZERO,
        Vec::with_capacity,
    )
    .on("delay")
}
