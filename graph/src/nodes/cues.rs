//! Nodes that tell the game when and where.

use std::sync::Arc;

use kurbo::{Point, Vec2};

use super::{Category, Meaning, NodeSpec, PICTURE, Port, VEC2, warp::time_node};
use crate::{
    Anim, Diagnostic, Picture, Time, Type,
    anim::{Code, Operation},
    diagnostic::OnPort,
    spec::Build,
    value::map_clip,
};

pub(super) fn marker() -> NodeSpec {
    let at = Port::seconds("at", "When it happens. In a loop, it does so every period.")
        .default(0)
        .at_least(0.0)
        .means(Meaning::Event);
    let doc = "Adds a named event, such as a footstep, for the game to hear. It can cue a sound (sfx), \
               and follows every time warp.";
    time_node("marker", doc, [name_port("marker"), at], |value, node| {
        let name = name(node)?;
        let at: Time = node.get("at")?;
        if let Some(end) = value.length().finite().filter(|end| at > *end) {
            let advice = if end.is_zero() { "; give the still a length with `hold`" } else { "" };
            node.warn(
                "at",
                format!("{at} s lies past the clip's end at {end} s, so `{name}` never happens{advice}"),
            );
        }
        Ok(map_clip!(value, |clip| clip.marked(&name, at).on("at")?))
    })
    .with_keywords(&["event", "sound", "cue", "footstep"])
}

pub(super) fn anchor() -> NodeSpec {
    let ports = [
        Port::animated("clip", PICTURE, "The picture.").means(Meaning::Retimed),
        name_port("anchor"),
        Port::animated("position", VEC2, "Where it lies in the picture.")
            .default([0, 0])
            .unit("px")
            .handle(Meaning::Position, "Anchor"),
    ];
    let doc = "Adds a named point, such as a muzzle, for the game to read. It follows every transform.";
    NodeSpec::new("anchor", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let name = name(node)?;
        let clip = node.optional("clip")?.unwrap_or_else(Anim::<Picture>::empty);
        let position: Anim<Vec2> = node.get("position")?;
        let alone = Anim::still(Picture::default().anchored(name.clone(), Point::ZERO));
        let anchored = clip.zip(&position, move |picture, at| picture.anchored(name.clone(), at.to_point()));
        Ok(anchored.played_as(|| {
            let rest = Operation::constant(Operation::UNMOVED.into_iter().skip(2));
            let parts = Operation::joined([((&position).into(), 2), (rest, 5)]);
            let anchor = Operation::from(&alone).placed(parts, Operation::constant([1.0; 4]));
            Operation::new(Code::Stack, [(&clip).into(), anchor], [])
        }))
    })
    .with_keywords(&["socket", "attach", "muzzle", "point"])
}

fn name_port(default: &str) -> Port {
    Port::setting("name", &[Type::Text], "What the game knows it by.").default(default)
}

fn name(node: &Build) -> Result<Arc<str>, Diagnostic> {
    let name: String = node.get("name")?;
    if name.is_empty() { Err(Diagnostic::error("cannot be empty").on("name")) } else { Ok(name.into()) }
}
