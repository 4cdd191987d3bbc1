//! Adding, inserting, bypassing and deleting nodes.

use flipwire_graph::{Document, Meaning, Registry, Wire};
use serde_json::Value as Json;

use super::{EditResult, redirect, set_field, wiring::OUTPUT_NODE};
use crate::editor::project::meanings::Meanings;

/// From one column of cards to the next, in points.
pub(crate) const COLUMN_STEP: f64 = 210.0;

/// Adds a node with a name like `name`, and returns its id.
pub(crate) fn add(document: &mut Document, name: &str, kind: &str, ports: Json) -> String {
    let id = document.free_key("nodes", name);
    document.set_entry("nodes", &id, Some(serde_json::json!({ "type": kind, "in": ports })));
    id
}

pub(crate) fn wire(id: &str) -> Json {
    Wire::new(id).to_json()
}

/// Puts a new node between `id` and all that read its first output.
pub(crate) fn add_after(
    document: &mut Document,
    id: &str,
    kind: &str,
    registry: &Registry,
) -> EditResult<String> {
    let first = document
        .node(id)
        .and_then(|node| registry.get(node.kind())?.outputs.first())
        .map(|output| output.name.as_str());
    let added =
        add(document, &format!("{}_{kind}", id.trim_end_matches("_loop")), kind, serde_json::json!({}));
    let is_first =
        |source: Wire<'_>| source.node == id && (source.output.is_none() || source.output == first);
    redirect(document, |source| is_first(source).then(|| Some(wire(&added))));
    document.set_input(&added, "clip", Some(wire(id)))?;
    place_after(document, &added, id);
    Ok(added)
}

/// Puts the card `id` at a place. Of the `others`, those from `edge` on move right together, if it needs room.
pub(crate) fn squeeze_in(
    document: &mut Document,
    id: &str,
    [x, y]: [f64; 2],
    edge: f64,
    others: impl IntoIterator<Item = (String, [f64; 2])>,
) {
    let later: Vec<_> =
        others.into_iter().filter(|(other, [left, _])| other != id && *left >= edge).collect();
    let shift = later.iter().map(|(_, [left, _])| x + COLUMN_STEP - left).fold(0.0, f64::max);
    for (other, [left, top]) in later.into_iter().filter(|_| shift > 0.0) {
        document.set_position(&other, [left + shift, top]);
    }
    document.set_position(id, [x, y]);
}

/// Puts a card in the column after its source's. One that follows an automatic place gets an automatic one too.
pub(crate) fn place_after(document: &mut Document, id: &str, source: &str) {
    let Some([x, y]) = document.position(source) else { return };
    let placed = |document: &Document| -> Vec<_> {
        document.entries("layout").filter_map(|(id, _)| Some((id.clone(), document.position(id)?))).collect()
    };
    if document.position(OUTPUT_NODE).is_none() {
        let last = placed(document).iter().map(|(_, [left, _])| *left).fold(x, f64::max);
        document.set_position(OUTPUT_NODE, [last + COLUMN_STEP, y]);
    }
    squeeze_in(document, id, [x + COLUMN_STEP, y], x + COLUMN_STEP / 2.0, placed(document));
}

/// Shows a picture in front of whatever the output `name`, or else `main`, shows now.
pub(crate) fn add_to_scene(document: &mut Document, id: &str, name: Option<&str>) -> EditResult {
    let name = name.unwrap_or("main");
    let shown = document.outputs().find(|(own, _)| *own == name).and_then(|(_, source)| source);
    let Some((source, node)) = shown.and_then(|source| Some((source, document.node(source.node)?))) else {
        document.set_output(name, Some(Wire::new(id)));
        return Ok(());
    };
    if let Some(layers) = Registry::built_in().port_that_means(node, Meaning::Layers) {
        let stack = node.id().to_owned();
        let clips = [node.items(layers), &[wire(id)]].concat();
        return Ok(document.set_input(&stack, layers, Some(clips.into()))?);
    }
    let ports = serde_json::json!({ "clips": [source.to_json(), wire(id)] });
    let back = source.node.to_owned();
    let stack = add(document, "scene", "stack", ports);
    place_after(document, &stack, &back);
    document.set_output(name, Some(Wire::new(&stack)));
    Ok(())
}

/// What read from a deleted node then reads from what passed through it.
pub(crate) fn delete(document: &mut Document, ids: &[String], registry: &Registry) {
    for id in ids {
        let spec = document.node(id).and_then(|node| Some((node, registry.get(node.kind())?)));
        let through = spec.and_then(|(node, spec)| {
            let source = node.items(&spec.through_port(node)?.name).iter().find_map(Wire::from_json)?;
            Some((spec.outputs.first()?.name.as_str(), source.to_json()))
        });
        redirect(document, |source| {
            let is_first = |first: &str| source.output.is_none_or(|output| output == first);
            (source.node == id)
                .then(|| through.clone().filter(|(first, _)| is_first(first)).map(|(_, upstream)| upstream))
        });
        document.remove_node(id);
    }
}

/// Switches them all off, or all on again if they all are off.
pub(crate) fn toggle_bypass(document: &mut Document, ids: &[String]) {
    let is_any_on = ids.iter().filter_map(|id| document.node(id)).any(|node| !node.is_bypassed());
    ids.iter().for_each(|id| set_field(document, "nodes", id, "bypass", is_any_on.then_some(true.into())));
}
