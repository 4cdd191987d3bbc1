//! Gives a palette file to a node.

use std::path::Path;

use flipwire_graph::{Registry, Widget};

use crate::editor::project::{
    edits::{nodes, wiring::Socket},
    meanings::Meanings,
    session::Session,
};

/// The selected node takes it if it has a palette. Otherwise a new node holds the clip `output` to its colours.
pub(crate) fn use_palette(session: &mut Session, registry: &Registry, file: &Path, output: Option<&str>) {
    let before = session.document();
    let source = session.project().reference_to(file);
    let selected = session.selected().and_then(|id| before.node(id));
    let taker = selected.and_then(|node| {
        let port =
            registry.spec_of(node)?.ports.iter().rfind(|port| matches!(port.widget, Widget::ColorsOf(_)))?;
        Some((node.id(), port.name.as_str()))
    });
    let shown = Socket::output(output.unwrap_or_default()).source(&before);
    let changed = match (taker, shown) {
        (Some((id, port)), _) => session.edit(|document| {
            document.set_input(id, port, Some(source.into()))?;
            Ok(id.to_owned())
        }),
        (None, Some(shown)) => session.edit(|document| {
            let id = nodes::add_after(document, shown.node, "palette", registry)?;
            document.set_input(&id, "source", Some(source.into()))?;
            Ok(id)
        }),
        (None, None) => return session.fail("A palette needs a picture to colour. Add one first."),
    };
    if let Some(id) = changed {
        session.announce(format!(
            "{id} takes its colours from {}.",
            file.file_name().unwrap_or_default().display()
        ));
        session.select([id]);
    }
}
