//! Carries out the commands that act on the selected nodes.

use eframe::egui;

use crate::editor::{
    panels::{Tab, commands::Command, node_view},
    project::{
        edits::{animators, duplicate::duplicate, groups, nodes, wiring},
        sharing,
    },
    shell::Editor,
};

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
            Command::Delete | Command::Cut => self.delete_nodes(&ids, *command == Command::Cut),
            Command::Paste(Some(text)) => self.paste_nodes(text, pointer),
            Command::Bypass => session.change(|document| nodes::toggle_bypass(document, &ids)),
            Command::Solo => {
                session.solo = ids.last().filter(|id| session.solo.as_ref() != Some(id)).cloned()
            }
            Command::Duplicate => self.duplicate_nodes(&ids),
            Command::Group => {
                if let Some(id) = session.edit(|document| groups::group(document, &ids, registry, position)) {
                    session.select([id]);
                }
            }
            Command::Ungroup => {
                let name = session.document().node(&active).and_then(|node| Some(node.group()?.to_owned()));
                let inner = session.edit(|document| groups::ungroup(document, &active, position(&active)));
                session.edit_project(|project| Ok(name.map(|name| groups::forget_if_unused(project, &name))));
                node_view.make_way(inner.as_deref().unwrap_or_default(), position(&active), session);
                session.select(inner.unwrap_or(ids));
            }
            Command::StepIn => session.set_scope([session.scope(), &[active]].concat()),
            Command::StepOut => session
                .set_scope(session.scope().split_last().map_or(Vec::new(), |(_, outer)| outer.to_vec())),
            _ => {}
        }
    }

    /// Their keys go with them. So does all else that animated only them, if a copy of it `is_kept`.
    fn delete_nodes(&mut self, ids: &[String], is_kept: bool) {
        let registry = wiring::registry(self.player.compiled.as_deref());
        let before = self.session.document();
        let mut belongings = animators::of(&before, registry, ids);
        belongings.retain(|id| is_kept || animators::is_keyed(&before, registry, id));
        self.session.change(|document| {
            nodes::delete(document, ids, registry);
            animators::remove_unread(document, belongings);
        });
        let used: Vec<String> =
            ids.iter().filter_map(|id| Some(before.node(id)?.group()?.to_owned())).collect();
        self.session.edit_project(|project| {
            groups::forget_unused_ready_made(project, &used);
            Ok(())
        });
    }

    fn duplicate_nodes(&mut self, ids: &[String]) {
        let Self { session, node_view, player, .. } = self;
        node_view.follow(session, player);
        let compiled = player.compiled.as_deref();
        let before = session.document();
        let is_picture = |id: &str| wiring::carries_picture(id, &before, compiled);
        let position = |id: &str| node_view.position(id);
        let output = player.output.as_deref();
        let copies = session.edit(|document| {
            duplicate(document, ids, output, wiring::registry(compiled), is_picture, position)
        });
        let Some(copies) = copies else { return };
        session.select(ids.iter().filter_map(|id| copies.get(id).cloned()));
        node_view.find_room_for_copies(&copies.into_values().collect::<Vec<_>>(), session, player);
    }

    fn paste_nodes(&mut self, text: &str, pointer: Option<egui::Pos2>) {
        let Self { session, node_view, player, .. } = self;
        node_view.follow(session, player);
        let has_scene = node_view::setting(session, player).has_scene(&session.document());
        let scene = has_scene.then(|| player.output.as_deref().unwrap_or("main"));
        sharing::paste(session, text, node_view.spot(pointer), scene);
        let pasted = session.selection().to_vec();
        node_view.find_room(&pasted, session, player);
    }
}
