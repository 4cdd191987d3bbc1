//! The ready-made groups, described as any other type of node is.

use std::sync::LazyLock;

use flipwire_graph::{Document, NodeSpec, ReadyMade, Registry};

/// What menus and the reference list them under.
pub(crate) const HEADING: &str = "Ready-made";

/// Each group, with the type that it has in a project.
pub(crate) fn all() -> impl Iterator<Item = (ReadyMade, &'static NodeSpec)> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut library = Document::default();
        ReadyMade::all().for_each(|group| drop(group.copy_into(&mut library)));
        Registry::built_in().clone().with_groups(&library)
    });
    let spec = |group: ReadyMade| REGISTRY.get(&format!("{}{}", Document::GROUP_PREFIX, group.name()));
    ReadyMade::all().filter_map(move |group| Some((group, spec(group)?)))
}
