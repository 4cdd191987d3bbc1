//! Shows the bars, and each panel with what it needs.

use eframe::egui::{self, Ui};

use super::{Editor, menus};
use crate::editor::panels::{Tab, commands::keys, help, problems, theme};

impl Editor {
    pub(super) fn panels(&mut self, ui: &mut Ui) {
        let problems = problems::all(&self.player);
        egui::Panel::top("menu")
            .frame(theme::bar())
            .show(ui, |ui| menus::menu_bar(ui, &self.session, &mut self.pending));
        egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui, &problems));
        let is_covered = self.dialog.is_some();
        let Self {
            session,
            player,
            thumbnails,
            dock,
            node_view,
            states,
            viewport,
            timeline,
            scene,
            rig_tree,
            clips,
            controls,
            takes,
            inspector,
            script_pane,
            preferences,
            pending,
            ..
        } = self;
        script_pane.follow(ui.ctx(), session, player);
        node_view.visible = player.clip.iter().map(|clip| clip.node.clone()).collect();
        dock.show(ui, problems.count, &mut |ui, tab| {
            if is_covered {
                // A tooltip stays open for as long as its widget is enabled, and would draw over the dialog.
                let opacity = ui.opacity();
                ui.disable();
                ui.set_opacity(opacity);
            }
            keys::follow_pointer(ui, tab, session);
            match tab {
                Tab::Viewport => {
                    viewport.show(ui, session, player, &mut preferences.overlays, thumbnails, pending)
                }
                Tab::Timeline | Tab::Curves => {
                    timeline.show(ui, tab, session, player, &mut preferences.timeline, pending)
                }
                Tab::Script => script_pane.show(ui, session, player, pending),
                Tab::Problems => problems::show(ui, &problems, session, player, pending),
                Tab::Nodes => node_view.show(ui, session, player, thumbnails, pending),
                Tab::States => states.show(ui, session, player, thumbnails, pending),
                Tab::Inspector => inspector.show(ui, session, player, pending),
                Tab::Scene => scene.show(ui, session, player, pending),
                Tab::Rig => rig_tree.show(ui, session, player, pending),
                Tab::Clips => clips.show(ui, session, player, pending),
                Tab::Controls => controls.show(ui, session, player, pending),
                Tab::Takes => takes.show(ui, session, player, pending),
                Tab::Help => help::show(ui, session, player),
            }
        });
        if !dock.shows(Tab::Inspector) {
            inspector.show_color_picker(ui.ctx(), session, player);
        }
    }
}
