//! Nodes that join clips.

use super::{Category, Meaning, NodeSpec, PICTURE, Port};
use crate::{
    Anim, Diagnostic, Ended, Length, Picture, Time, Type, Value,
    diagnostic::OnPort,
    spec::Build,
    value::{ClipValue, map_clip},
};

const ENDINGS: [(&str, Ended); 3] = [("hold", Ended::Hold), ("hide", Ended::Hide), ("loop", Ended::Loop)];

pub(super) fn concat() -> NodeSpec {
    let ports = [
        Port::animated("clips", Type::CLIPS, "The parts, in order and all of one type.").list(),
        Port::seconds("each", "The length that stills among them get. Unset, they are skipped.")
            .at_least(0.0),
    ];
    let doc = "Joins clips into a sequence, one after another. Their lengths add.";
    NodeSpec::new("concat", Category::Time, doc, ports, ("clip", Type::CLIPS), |node| {
        let parts: Vec<Value> = node.list("clips")?;
        let is_blank = |part: &Value| matches!(part, Value::Picture(clip) if clip.is_empty());
        let model = parts.into_iter().find(|part| !is_blank(part));
        Ok(map_clip!(model.unwrap_or(Value::Picture(Anim::empty())), |clip| concat_like(&clip, node)?))
    })
    .with_keywords(&["sequence", "join", "then", "append"])
}

/// Joins the node's clips, which must have the type of `_model`.
fn concat_like<T: ClipValue>(_model: &Anim<T>, node: &mut Build) -> Result<Anim<T>, Diagnostic> {
    let mut parts: Vec<Anim<T>> = node.alike_clips("clips")?;
    let is_still = |part: &Anim<T>| part.length() == Length::STILL && !part.is_empty();
    if let Some(each) = node.optional::<Time>("each")? {
        for part in parts.iter_mut().filter(|part| is_still(part)) {
            *part = part.hold(each).on("each")?;
        }
    }
    if let Some(index) = parts.iter().position(is_still)
        && parts.iter().any(|part| part.length() != Length::STILL)
    {
        let advice = "set `each`, or give it a length with `hold`";
        node.warn("clips", format!("part {} is a still, so it is skipped; {advice}", index + 1));
    }
    if let Some(index) = parts.iter().position(|part| part.length().finite().is_none())
        && parts[index + 1..].iter().any(|part| !part.is_empty())
    {
        node.warn("clips", format!("part {} is endless, so those after it never play; `trim` it", index + 1));
    }
    let is_flipbook = T::TYPE == Type::Picture && parts.iter().all(|part| part.constant().is_some());
    if is_flipbook { Anim::flipbook(parts) } else { Anim::concat(parts) }.on("clips")
}

pub(super) fn stack() -> NodeSpec {
    let ports = [
        Port::animated("clips", PICTURE, "The parts, back to front.").list().means(Meaning::Layers),
        Port::choice_of("ended", &ENDINGS, "What a shorter part does once it ends. Stills always show."),
    ];
    let doc = "Shows pictures together. It lasts as long as the longest.";
    NodeSpec::new("stack", Category::Time, doc, ports, ("clip", PICTURE), |node| {
        let ended = node.chosen("ended", &ENDINGS)?;
        Anim::stack(node.list::<Anim<Picture>>("clips")?, ended).on("clips")
    })
    .with_keywords(&["layers", "scene", "merge", "combine", "composite", "parent"])
}
