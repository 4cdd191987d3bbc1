//! Puts a node after a picture in one clip, where several clips may share that picture.

use std::collections::HashSet;

use flipwire_graph::{Document, Registry, Wire};

use super::{map_wires, nodes, wiring::Socket};
use crate::editor::project::meanings::Meanings;

/// Makes what reads `picture` read `id`. If the `playing` clip shows it, the other clips are left alone.
pub(crate) fn read_instead(
    document: &mut Document,
    picture: &str,
    id: &str,
    playing: Option<&str>,
    registry: &Registry,
) {
    let before = document.clone();
    let shows_it = |name: &&str| {
        Socket::output(name).source(&before).is_some_and(|wire| before.depends_on(wire.node, picture))
    };
    let playing = playing.filter(shows_it);
    let others = other_clips_only(&before, playing);
    let spec = before.node(picture).and_then(|node| registry.spec_of(node));
    let first = spec.and_then(|spec| spec.outputs.first()).map(|output| output.name.as_str());
    let is_picture = |wire: Wire<'_>| wire.node == picture && (wire.output.is_none() || wire.output == first);

    let readers = before.nodes().filter(|node| node.wires().any(|(_, wire)| is_picture(wire)));
    for reader in readers.filter(|node| !others.contains(node.id())) {
        let mut json = reader.json().clone();
        map_wires(&mut json, |_, wire| Some(if is_picture(wire) { nodes::wire(id) } else { wire.to_json() }));
        document.set_entry("nodes", reader.id(), Some(json));
    }
    for (name, wire) in before.outputs() {
        if wire.is_some_and(is_picture) && playing.is_none_or(|playing| playing == name) {
            document.set_output(name, Some(Wire::new(id)));
        }
    }
}

/// The nodes that show in some clip, but not in the `playing` one. With none playing, there are none.
pub(super) fn other_clips_only<'a>(document: &'a Document, playing: Option<&str>) -> HashSet<&'a str> {
    let Some(playing) = playing.and_then(|name| Socket::output(name).source(document)) else {
        return HashSet::new();
    };
    let own = document.upstream(playing.node);
    let shown = document.outputs().filter_map(|(_, wire)| wire).flat_map(|wire| document.upstream(wire.node));
    shown.filter(|id| !own.contains(id)).collect()
}
