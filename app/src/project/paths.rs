//! The paths of files that a document holds, in its groups too.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use flipwire_graph::{Document, Port, Registry, Type, Wire};
use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Art,
    Script,
}

/// Replaces each path for which `change` gives another.
pub(crate) fn rewrite(document: &mut Document, change: &mut dyn FnMut(&Path, Use) -> Option<String>) {
    let registry = Registry::built_in().clone().with_groups(document);
    rewrite_graph(document, &registry, change);
    for name in document.entries("groups").map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        let Some(mut group) = document.group(&name) else { continue };
        if rewrite_graph(&mut group, &registry, change) {
            document.set_group(&name, group);
        }
    }
}

pub(crate) fn named(document: &Document, wanted: Use) -> Vec<PathBuf> {
    let mut found = Vec::new();
    rewrite(&mut document.clone(), &mut |path, used| {
        found.extend((used == wanted).then(|| path.to_owned()));
        None
    });
    found
}

/// Returns whether anything changed.
fn rewrite_graph(
    graph: &mut Document,
    registry: &Registry,
    change: &mut dyn FnMut(&Path, Use) -> Option<String>,
) -> bool {
    let mut changed: BTreeMap<String, Json> = BTreeMap::new();
    let mut put = |id: &str, pointer: String, path: String| {
        let node = changed
            .entry(id.to_owned())
            .or_insert_with(|| graph.node(id).map(|node| node.json().clone()).unwrap_or_default());
        if let Some(slot) = node.pointer_mut(&pointer) {
            *slot = path.into();
        }
    };
    for ((id, port), reader) in file_ports(graph, registry) {
        let Some(node) = graph.node(id) else { continue };
        for (index, written) in
            node.items(port).iter().enumerate().filter_map(|(index, item)| Some((index, item.as_str()?)))
        {
            let place = if node.input(port).is_some_and(Json::is_array) {
                format!("/{index}")
            } else {
                String::new()
            };
            if !written.is_empty()
                && reader.names_file(written)
                && let Some(path) = change(&as_path(written), Use::Art)
            {
                put(id, format!("/in/{}{place}", port.replace('~', "~0").replace('/', "~1")), path);
            }
        }
    }
    for node in graph.nodes() {
        if let Some(path) = node.script_file().and_then(|file| change(&as_path(file), Use::Script)) {
            put(node.id(), "/type".to_owned(), path);
        }
    }
    let is_changed = !changed.is_empty();
    changed.into_iter().for_each(|(id, json)| graph.set_entry("nodes", &id, Some(json)));
    is_changed
}

/// The ports that take files, and the values of the params and inputs wired into them, each with the port
/// that reads it.
fn file_ports<'a>(graph: &'a Document, registry: &'a Registry) -> BTreeMap<(&'a str, &'a str), &'a Port> {
    let mut found = BTreeMap::new();
    for node in graph.nodes().filter(|node| !node.is_input()) {
        let ports = registry.get(node.kind()).into_iter().flat_map(|spec| &spec.ports);
        for port in ports.filter(|port| port.types.contains(&Type::File)) {
            found.insert((node.id(), port.name.as_str()), port);
            let sources =
                node.items(&port.name).iter().filter_map(|item| graph.node(Wire::from_json(item)?.node));
            let params = sources.filter(|source| source.is_port());
            found.extend(params.map(|param| ((param.id(), "value"), port)));
        }
    }
    found
}

/// The way from `folder` to `file`, with `/` on every system.
pub(crate) fn relative(file: &Path, folder: &Path) -> String {
    let mut plain = PathBuf::new();
    for component in file.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    pathdiff::diff_paths(&plain, folder).unwrap_or(plain).to_string_lossy().replace('\\', "/")
}

pub(crate) fn as_path(written: &str) -> PathBuf {
    written.replace('\\', "/").into()
}

pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// In any case of letters.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
