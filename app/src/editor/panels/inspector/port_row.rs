//! The row of one port, which edits it in one node or in several.

use eframe::egui::{self, Color32, Sense, Ui, vec2};
use flipwire_graph::Widget;

use super::{
    Browsing, Page, control, keys,
    port::{self, Change},
    row::Row,
    target::{self, Action, Target},
};
use crate::editor::{
    panels::{
        theme,
        widgets::{self, file_chooser::FileChooser},
    },
    project::{
        edits::{self, groups, wiring},
        meanings::Meanings,
    },
};

const DIAMOND_SIZE: egui::Vec2 = vec2(13.0, 18.0);

impl Page<'_> {
    pub(super) fn port_row(&mut self, ui: &mut Ui, targets: &[Target<'_>]) {
        let Some(lead) = targets.iter().rfind(|target| target.is_editable()).or(targets.last()) else {
            return;
        };
        if targets.iter().all(control::is_idle) {
            return;
        }
        let port = lead.port;
        let mixed = target::differences(targets);
        let is_set = targets.iter().any(|target| target.input().is_some());
        let row = Row { name: &port.name, doc: &port.doc, is_set, is_mixed: mixed.contains(&true) };
        let shown = row.show(ui, |ui| {
            self.diamond(ui, targets);
            let mut of_control = None;
            if let [only] = targets {
                self.expose_button(ui, only);
                of_control = control::button(ui, only).or(control::preview_menu(ui, only));
            }
            let offers =
                self.player.compiled.as_ref().map(|compiled| compiled.offers(lead.node.id(), &port.name));
            port::show(ui, lead, mixed, offers.unwrap_or_default()).or(of_control)
        });
        let chosen = shown.context_menu(ui, |ui| self.port_menu(ui, targets, lead));
        if let [only] = targets {
            self.sharing_note(ui, only);
            if port.widget == Widget::OverLife {
                self.life(ui, only);
            }
        }
        let typed = shown.inner.map(|change| match change {
            Change::Do(action) => Change::Do(control::suited(lead, action)),
            other => other,
        });
        match typed.or(chosen).or(shown.is_reset.then_some(Change::Do(Action::Reset))) {
            Some(Change::Do(action)) => self.apply(targets, &action),
            Some(Change::Browse) => {
                let chooser = FileChooser::art(ui.ctx(), &self.session.project().folder(), port.is_list);
                let nodes = targets.iter().map(|target| target.node.id().to_owned()).collect();
                *self.browsing = Some(Browsing { chooser, nodes, port: port.name.clone() });
            }
            Some(Change::GoTo(source)) => self.go_to(&source),
            Some(Change::MakeControl) => self.make_control(lead),
            None => {}
        }
    }

    /// Makes one edit of all the targets. Playback pauses if that has to do with a key at the playhead.
    pub(super) fn apply(&mut self, targets: &[Target<'_>], action: &Action) {
        if self.rename_control(targets, action) {
            return;
        }
        let compiled = self.player.compiled.clone();
        let now = self.player.now();
        self.session.edit(|document| {
            targets.iter().try_for_each(|target| target.apply(document, action, compiled.as_deref(), &now))
        });
        self.update_twins(targets);
        let document = self.session.document();
        let registry = wiring::registry(compiled.as_deref());
        let is_keyed = |target: &Target<'_>| {
            let node = document.node(target.node.id());
            let driver =
                node.and_then(|node| edits::keys::driver(&document, registry, node, &target.port.name));
            driver.is_some_and(|driver| registry.holds_keys(driver))
        };
        let may_key = matches!(action, Action::Set(_) | Action::SetKey | Action::RemoveKey);
        if may_key && self.player.is_playing && targets.iter().any(is_keyed) {
            self.player.seek(now.seconds);
        }
    }

    fn diamond(&mut self, ui: &mut Ui, targets: &[Target<'_>]) {
        match targets {
            _ if !targets.iter().any(Target::is_keyable) => {
                drop(ui.allocate_exact_size(DIAMOND_SIZE, Sense::hover()))
            }
            [only] => keys::diamond(ui, only.node, only.port, only.keyed.as_ref(), self.session, self.player),
            _ => self.joint_diamond(ui, targets),
        }
    }

    /// Sets a key in all of them, or removes it if they all have one.
    fn joint_diamond(&mut self, ui: &mut Ui, targets: &[Target<'_>]) {
        let now = self.player.now();
        let keyable = || targets.iter().filter(|target| target.is_keyable());
        let (verb, action, fill, edge) = if keyable().all(|target| target.is_on_a_key(&now)) {
            ("Remove the key of", Action::RemoveKey, theme::MARKER, theme::MARKER)
        } else if keyable().any(|target| target.has_keys) {
            ("Add a key to", Action::SetKey, Color32::TRANSPARENT, theme::MARKER)
        } else {
            ("Animate", Action::SetKey, Color32::TRANSPARENT, theme::DIM_TEXT)
        };
        let label = format!("{verb} {}", targets.first().map_or("", |target| &target.port.name));
        let (area, response) = ui.allocate_exact_size(DIAMOND_SIZE, Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        widgets::diamond(
            ui.painter(),
            area.center(),
            4.5,
            fill,
            if response.hovered() { theme::TEXT } else { edge },
        );
        if response.on_hover_text(&label).clicked() {
            self.apply(targets, &action);
        }
    }

    /// Inside a group, makes a value a port of it.
    fn expose_button(&mut self, ui: &mut Ui, target: &Target<'_>) {
        let Target { node, port, .. } = target;
        let can_expose =
            !self.session.scope().is_empty() && !node.is_input() && !port.is_list && target.wire().is_none();
        if can_expose && port::icon_button(ui, "⬈", &format!("Make {} a port of the group", port.name)) {
            self.session
                .edit(|document| groups::expose(document, node.id(), &port.name, target.shown().cloned()));
        }
    }
}
