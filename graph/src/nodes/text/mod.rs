//! Typeset text that can move letter by letter.

#[cfg(feature = "text")]
pub(super) mod typeset;
pub(super) mod wording;

use kurbo::{Affine, Rect, Vec2};

use super::{
    COLOR, Category, NUMBER, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, TOGGLE, VEC2,
    transform::scaled_and_turned,
};
use crate::{
    Anim, Color, Diagnostic, Picture, Time, Type, diagnostic::OnPort, feature::with_feature, spec::Build,
};

pub(super) const ALIGNMENTS: [(&str, f64); 3] = [("center", 0.5), ("left", 0.0), ("right", 1.0)];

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
        Port::animated(
            "text",
            &[Type::Text, Type::Number],
            "What it says. A number that moves counts on screen.",
        )
        .default("Text"),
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
    let ports: Vec<Port> = ports.into_iter().chain(wording::ports()).collect();
    let doc = "Sets text, or a number that counts, in a font. Its letters, words or lines can move one after another.";
    NodeSpec::new("text", Category::Pictures, doc, ports, ("picture", PICTURE), build).with_keywords(&[
        "label",
        "title",
        "letters",
        "words",
        "font",
        "score",
        "counter",
        "typewriter",
    ])
}

/// A text's letters, words or lines, in their places.
#[derive(Clone)]
struct Units {
    /// Each one's picture, and its middle.
    pictures: Vec<(Picture, Vec2)>,
    frame: Rect,
}

/// A text once it is set.
enum Typeset {
    Fixed(Units),
    /// A number that moves, and the most units that it was seen to have.
    Counter(Anim<Units>, usize),
}

fn build(node: &mut Build) -> Result<Anim<Picture>, Diagnostic> {
    let typeset: Result<Typeset, Diagnostic> = with_feature!("text", typeset::typeset(node));
    Ok(match typeset? {
        Typeset::Fixed(units) => {
            motions(node, units.pictures.len() as u32)?.map(move |motions| units.moved(&motions))
        }
        Typeset::Counter(units, count) => {
            units.zip(&motions(node, count.max(1) as u32)?, |units, motions| units.moved(&motions))
        }
    })
}

impl Units {
    /// Should a counter grow longer than it was seen to, its further units move with the last.
    fn moved(&self, motions: &[Option<Motion>]) -> Picture {
        let motions = motions.iter().chain(motions.last().into_iter().cycle());
        let placed = self.pictures.iter().zip(motions).map(|((picture, middle), motion)| {
            motion.map_or_else(Picture::default, |(transform, color)| {
                picture.clone().placed(transform.pre_translate(-*middle).then_translate(*middle), color)
            })
        });
        Picture::framed(placed.collect(), self.frame)
    }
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
