//! Carries out the commands that act on the selected nodes.

use eframe::egui;

use crate::editor::{
    panels::{Tab, commands::Command},
    project::edits::{clipboard, groups, nodes, wiring},
    shell::Editor,
};

const DUPLICATE_OFFSET: f64 = 40.0;

impl Editor {
    pub(super) fn edit_nodes(&mut self, command: &Command, pointer: Option<egui::Pos2>) {
        let Self { session, node_view, player, dock, .. } = self;
        let ids = session.selection().to_vec();
        let registry = wiring::registry(player.compiled.as_deref());
        let active = ids.last().cloned().unwrap_or_default();
        let position = |id: &str| node_view.position(id);
        if matches!(command, Command::AddNode | Command::Rename | Command::Comment) {
            dock.reveal(Tab::Nodes);
        }
        match command {
            Command::AddNode => node_view.open_add_menu(pointer),
            Command::Rename => node_view.rename(&active),
            Command::Comment => node_view.add_comment(session, pointer),
            Command::Arrange => node_view.arrange(session, player),
            Command::SelectAll => session.select(session.document().nodes().map(|node| node.id().to_owned())),
            Command::Deselect => session.select([]),
            Command::Delete if self.viewport.remove_point(session) => {}
            Command::Delete | Command::Cut => {
                session.change(|document| nodes::delete(document, &ids, registry))
            }
            Command::Bypass => session.change(|document| nodes::toggle_bypass(document, &ids)),
            Command::Solo => {
                session.solo = ids.last().filter(|id| session.solo.as_ref() != Some(id)).cloned()
            }
            Command::Duplicate => {
                let copy = clipboard::copy(&session.document(), &ids, position);
                let corner = node_view.extent(&ids).min;
                let corner = [corner.x, corner.y].map(|at| f64::from(at) + DUPLICATE_OFFSET);
                let added = session.edit(|document| Ok(clipboard::paste(document, &copy, corner, true)));
                session.select(added.unwrap_or_default().into_values());
            }
            Command::Group => {
                if let Some(id) = session.edit(|document| groups::group(document, &ids, registry, position)) {
                    session.select([id]);
                }
            }
            Command::Ungroup => {
                let name = session.document().node(&active).and_then(|node| Some(node.group()?.to_owned()));
                let inner = session.edit(|document| groups::ungroup(document, &active, position(&active)));
                session.edit_project(|project| Ok(name.map(|name| groups::forget_if_unused(project, &name))));
                session.select(inner.unwrap_or(ids));
            }
            Command::StepIn => session.set_scope([session.scope(), &[active]].concat()),
            Command::StepOut => session
                .set_scope(session.scope().split_last().map_or(Vec::new(), |(_, outer)| outer.to_vec())),
            _ => {}
        }
    }
}
