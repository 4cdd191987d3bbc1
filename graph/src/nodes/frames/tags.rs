//! Chooses which frames play, and in what order.

use crate::{
    Diagnostic,
    assets::{Cel, Direction, Flipbook, Tag},
    diagnostic::OnPort,
    limits,
    spec::Build,
    suggest,
};

pub(super) const REPEATS: [(&str, bool); 2] = [("once", false), ("as_tagged", true)];

/// The frames that `tag` and `order` pick, and the indices into those that play.
pub(super) fn chosen_frames(
    node: &mut Build,
    flipbook: Flipbook,
) -> Result<(Vec<Cel>, Vec<usize>), Diagnostic> {
    let Flipbook { mut cels, tags, .. } = flipbook;
    node.offer("tag", tags.iter().map(|tag| tag.name.as_str()));
    let name = node.optional::<String>("tag")?.filter(|name| !name.is_empty());
    let tag = name.map(|name| find(node, &tags, &name)).transpose()?;
    if let Some(tag) = tag {
        cels = picked(&cels, &tag.frames).on("tag")?;
    }
    let order: Vec<usize> = node.list::<u32>("order")?.into_iter().map(|index| index as usize).collect();
    if !order.is_empty() {
        cels = picked(&cels, &order).on("order")?;
    }
    let direction = match node.optional::<String>("direction")? {
        Some(word) => Direction::named(&word),
        None => tag.map(|tag| tag.direction).unwrap_or_default(),
    };
    let repeats = tag.and_then(|tag| tag.repeats);
    let as_tagged = node.opts_in("repeats", &REPEATS, || {
        let differs = direction.order(cels.len(), repeats).len() != direction.order(cels.len(), None).len();
        let (tag, count) = tag.zip(repeats).filter(|_| differs)?;
        Some(format!(
            "the tag `{}` has a repeat count of {count}, which is ignored; choose `as_tagged` or `once`",
            tag.name
        ))
    })?;
    let played = direction.order(cels.len(), repeats.filter(|_| as_tagged));
    if as_tagged {
        limits::FRAMES.check(played.len()).on("repeats")?;
    }
    Ok((cels, played.collect()))
}

fn find<'a>(node: &mut Build, tags: &'a [Tag], name: &str) -> Result<&'a Tag, Diagnostic> {
    let twins: Vec<&Tag> = tags.iter().filter(|tag| tag.shared_name.as_deref() == Some(name)).collect();
    if let [first, .., last] = twins[..] {
        let count = twins.len();
        let choices = format!("`{}` {} `{}`", first.name, if count == 2 { "or" } else { "to" }, last.name);
        node.warn("tag", format!("{count} tags are named `{name}`, and the first plays; choose {choices}"));
    }
    let Some(tag) = tags.iter().find(|tag| tag.name == name).or(twins.first().copied()) else {
        let advice = match tags {
            [] => ": the source has none".to_owned(),
            _ => suggest(name, tags.iter().map(|tag| tag.name.as_str())),
        };
        return Err(Diagnostic::error(format!("there is no tag `{name}`{advice}")).on("tag"));
    };
    if tag.missing_frames > 0 {
        let missing = tag.missing_frames;
        let all = missing.saturating_add(tag.frames.len());
        let advice = "so it plays without them; export it with all its frames, empty ones too";
        node.warn("tag", format!("the atlas lacks {missing} of the {all} frames of `{name}`, {advice}"));
    }
    Ok(tag)
}

fn picked(cels: &[Cel], indices: &[usize]) -> Result<Vec<Cel>, Diagnostic> {
    limits::FRAMES.check(indices.len())?;
    let missing = |index| {
        Diagnostic::error(format!("there is no frame {index}; they run from 0 to {}", cels.len() - 1))
    };
    indices.iter().map(|&index| cels.get(index).cloned().ok_or_else(|| missing(index))).collect()
}
