//! Edits the selected nodes, or else the canvas and the outputs.

mod blend_space;
mod bone;
mod canvas;
mod color_list;
mod control;
mod curve;
mod extras;
mod fields;
mod keys;
mod life;
mod machine;
mod menu;
mod pages;
mod palette;
mod port;
mod port_row;
mod problems;
mod puppet_part;
mod ramp;
mod row;
mod sharing;
mod target;

use std::sync::Arc;

use eframe::egui::{Key, Ui};
use flipwire_graph::Node;

use self::row::row;
use super::{
    commands::{Command, PendingCommand},
    widgets::{self, color_picker::ColorPicker, file_chooser::FileChooser},
};
use crate::editor::{
    preview::player::Player,
    project::{
        machine::{Machine, Part},
        rig::RigSelection,
        session::Session,
    },
};

#[derive(Default)]
pub(crate) struct Inspector {
    /// The nodes shown last frame.
    shown: Vec<String>,
    /// The part of a machine that was shown in their place.
    shown_part: Option<(String, Part)>,
    /// The bone or the part of a puppet that was shown in their place.
    shown_in_rig: RigSelection,
    browsing: Option<Browsing>,
    color_picker: ColorPicker,
    /// Whether the press that is going on has made an edit here.
    has_dragged: bool,
}

/// An open file chooser, with the nodes and the port that it is for.
struct Browsing {
    chooser: FileChooser,
    nodes: Vec<String>,
    port: String,
}

/// What the rows of a page read and change.
struct Page<'a> {
    session: &'a mut Session,
    player: &'a mut Player,
    pending: &'a mut PendingCommand,
    browsing: &'a mut Option<Browsing>,
}

impl Inspector {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        self.take_chosen_files(session);
        fields::watch_escape(ui);
        let before = session.document();
        self.color_picker.show(ui.ctx(), session, player);

        // A click on another node also ends the edit of a field, which must still go to the node it was for.
        let mut shown = std::mem::replace(&mut self.shown, session.selection().to_vec());
        let part =
            std::mem::replace(&mut self.shown_part, session.part().map(|(id, part)| (id.to_owned(), part)));
        let in_rig = std::mem::replace(&mut self.shown_in_rig, session.rig.clone());
        if shown != self.shown || part != self.shown_part || in_rig != self.shown_in_rig {
            ui.ctx().request_repaint();
        }
        let document = session.document();
        if shown.iter().any(|id| document.node(id).is_none()) {
            shown.clone_from(&self.shown);
        }
        let nodes: Vec<Node<'_>> = shown.iter().filter_map(|id| document.node(id)).collect();
        let rig = player.rig(session);
        let mut page = Page { session, player, pending, browsing: &mut self.browsing };
        // Nodes of one type share how far their page is scrolled, so that they are easy to compare.
        let kinds: Vec<&str> = nodes.iter().map(|node| node.kind()).collect();
        let machine = part.as_ref().and_then(|(id, part)| Some((Machine::named(&document, id)?, *part)));
        let contents = |ui: &mut Ui| match machine.filter(|(machine, part)| machine.has(*part)) {
            Some((machine, part)) => page.machine_part(ui, &machine, part),
            None if let Some((rig, bone)) = rig.as_ref().zip(in_rig.bone()) => page.bone(ui, rig, bone),
            None if let Some((rig, part)) = rig.as_ref().zip(in_rig.part) => page.puppet_part(ui, rig, part),
            None => page.show(ui, &nodes),
        };
        ui.push_id((kinds, part.is_some()), |ui| {
            widgets::page(ui, |ui| drop(ui.push_id((&shown, &part, in_rig.bone(), in_rig.part), contents)))
        });

        self.has_dragged |= !Arc::ptr_eq(&before, &session.document());
        self.has_dragged &= ui.input(|input| input.pointer.primary_down());
        if self.has_dragged && ui.input(|input| input.key_pressed(Key::Escape)) {
            session.edit_afresh(|_| Ok(()));
        }
    }

    /// Other panels have colours to pick too, even while this one is hidden.
    pub(crate) fn show_color_picker(
        &mut self,
        context: &eframe::egui::Context,
        session: &mut Session,
        player: &mut Player,
    ) {
        self.color_picker.show(context, session, player);
    }

    fn take_chosen_files(&mut self, session: &mut Session) {
        let Some(chosen) = self.browsing.as_ref().and_then(|browsing| browsing.chooser.poll()) else {
            return;
        };
        let Some(Browsing { nodes, port, .. }) = self.browsing.take() else { return };
        let Some(files) = chosen else {
            return session.fail("No file chooser is available here; type the path instead.");
        };
        let paths: Vec<String> = files.iter().map(|file| session.project().reference_to(file)).collect();
        let input: serde_json::Value = match paths.as_slice() {
            [] => return,
            [only] => only.as_str().into(),
            _ => paths.into(),
        };
        session.edit(|document| {
            Ok(nodes.iter().try_for_each(|node| document.set_input(node, &port, Some(input.clone())))?)
        });
    }
}

impl Page<'_> {
    fn go_to(&mut self, id: &str) {
        self.session.select([id.to_owned()]);
        self.pending.request(Command::Reveal);
    }
}
