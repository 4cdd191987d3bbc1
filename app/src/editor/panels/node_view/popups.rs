//! What floats over the node view: its menus, a name being typed, and the way back out of a group.

use eframe::egui::{self, Key, Pos2, Rect, Ui, vec2};

use super::{NodeView, adding, card::Pin, wire_drag::fitting_pin};
use crate::editor::{
    panels::{
        commands::{self, Command, PendingCommand},
        widgets::{
            self,
            camera::Camera,
            search::{self, Item, Outcome, Search},
        },
    },
    preview::player::Player,
    project::{
        edits::adding::{Destination, Offer, offers},
        session::Session,
    },
};

const ADD_MENU_WIDTH: f32 = 240.0;

pub(super) enum Popup {
    Add { search: Search, origin: Origin },
    Commands { at: Pos2, is_new: bool },
    Naming { what: Named, text: String, is_new: bool },
}

/// How the add menu was opened, which decides where the new node goes.
pub(super) enum Origin {
    /// By a key or a menu, which leaves the wiring to the editor.
    Command,
    /// By a click on the place for it.
    Click,
    /// By dropping the wire from this pin, for the new node to take up.
    Wire(Pin),
}

pub(super) enum Named {
    Node(String),
    Comment(String, Pos2),
}

impl Popup {
    pub(super) fn add_menu(at: Pos2, origin: Origin) -> Self {
        Self::Add { search: Search::new(at, ADD_MENU_WIDTH, "Search nodes"), origin }
    }
}

impl NodeView {
    /// Opens the add menu at the pointer, or in the middle if that is elsewhere.
    pub(crate) fn open_add_menu(&mut self, pointer: Option<Pos2>) {
        let at = pointer
            .filter(|at| self.area.contains(*at))
            .unwrap_or(self.area.center() - vec2(ADD_MENU_WIDTH / 2.0, 100.0));
        self.popup = Some(Popup::add_menu(at, Origin::Command));
    }

    pub(crate) fn has_popup(&self) -> bool {
        self.popup.is_some()
    }

    pub(crate) fn close_popup(&mut self) {
        self.popup = None;
    }

    pub(crate) fn rename(&mut self, id: &str) {
        self.popup =
            Some(Popup::Naming { what: Named::Node(id.to_owned()), text: id.to_owned(), is_new: true });
    }

    pub(super) fn show_popup(
        &mut self,
        ui: &Ui,
        session: &mut Session,
        player: &Player,
        camera: Camera,
        pending: &mut PendingCommand,
    ) {
        let Some(mut popup) = self.popup.take() else { return };
        let stays = match &mut popup {
            Popup::Add { search, origin } => self.offer_nodes(ui, search, origin, session, player, camera),
            Popup::Commands { at, is_new } => {
                let menu = floating(ui, *at, |ui| {
                    ui.set_width(210.0);
                    egui::containers::menu::menu_style(ui.style_mut());
                    ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                        node_menu(ui, session, pending)
                    });
                });
                !pending.is_waiting() && (std::mem::take(is_new) || !search::is_dismissed(&menu.response))
            }
            Popup::Naming { what, text, is_new } => {
                self.ask_name(ui, what, text, std::mem::take(is_new), session, camera)
            }
        };
        self.popup = stays.then_some(popup);
    }

    fn offer_nodes(
        &mut self,
        ui: &Ui,
        search: &mut Search,
        origin: &Origin,
        session: &mut Session,
        player: &Player,
        camera: Camera,
    ) -> bool {
        let compiled = player.compiled.as_deref();
        let loose = if let Origin::Wire(pin) = origin { Some(pin) } else { None };
        let fits = |offer: &Offer<'_>| match (loose, &self.insertion) {
            (Some(pin), _) => fitting_pin(offer.spec, "", pin, session, compiled).is_some(),
            (None, Some((source, socket))) => {
                adding::insertion(offer.spec, "", source, socket, session, compiled).is_some()
            }
            (None, None) => true,
        };
        let offered: Vec<Offer<'_>> = offers(session, compiled).into_iter().filter(fits).collect();
        let is_on_wire = loose.is_some() || self.insertion.is_some();
        let is_applied = |offer: Offer<'_>| {
            !is_on_wire && (matches!(origin, Origin::Command) || offer.ready_made.is_some())
        };
        let explain = |index: usize| match offered[index] {
            offer if is_applied(offer) => {
                offer.destination(&session.document(), &adding::setting(session, player)).sentence()
            }
            _ if is_on_wire => "Goes on this wire.".to_owned(),
            _ => Destination::Loose.sentence(),
        };
        let items: Vec<Item<'_>> = offered.iter().copied().map(Item::from).collect();
        let outcome = search.show(ui.ctx(), &items, &explain);
        if let Outcome::Chosen(index) = outcome {
            match offered[index] {
                offer if is_applied(offer) => self.apply(offer, Some(search.at), session, player),
                offer => self.add(offer, camera.to_content(search.at), loose, session, player),
            }
        }
        matches!(outcome, Outcome::Open)
    }

    fn ask_name(
        &mut self,
        ui: &Ui,
        what: &Named,
        text: &mut String,
        is_new: bool,
        session: &mut Session,
        camera: Camera,
    ) -> bool {
        let at = match what {
            Named::Node(id) => self.positions.get(id).copied().unwrap_or_default(),
            Named::Comment(_, at) => *at,
        };
        let field = floating(ui, camera.to_screen(at), |ui| {
            let new_line = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter);
            let field = match what {
                Named::Node(_) => egui::TextEdit::singleline(text).desired_width(170.0),
                Named::Comment(..) => {
                    egui::TextEdit::multiline(text).desired_width(280.0).desired_rows(1).return_key(new_line)
                }
            };
            let field = field.show(ui);
            if matches!(what, Named::Comment(..)) {
                ui.weak("Shift+Enter begins a note under the title.");
            }
            let response = field.response.response.clone();
            widgets::name(&response, "New name");
            if is_new || ui.is_sizing_pass() || !(response.has_focus() || response.lost_focus()) {
                widgets::focus_and_select(field, ui);
            }
            response
        });
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
        let is_done = !is_new && (is_entered || field.inner.lost_focus());
        if is_done {
            field.inner.surrender_focus();
        }
        if is_done && !ui.input(|input| input.key_pressed(Key::Escape)) {
            match what {
                Named::Node(id) => session.rename(id, text.trim()),
                Named::Comment(id, _) => self.write_comment(id, text.trim(), session),
            }
        }
        !is_done
    }
}

/// What can be done to the selected nodes.
fn node_menu(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    use Command::*;
    let make = Machine(commands::machine::MachineCommand::Make);
    for command in
        [Solo, Bypass, Rename, Duplicate, Copy, Delete, Group, StepIn, Ungroup, ShareGroup, make, Comment]
    {
        if let Some(entry) =
            commands::entries().find(|(own, ..)| *own == command && command.is_enabled(session))
        {
            commands::button(ui, entry, session, pending);
        }
    }
}

fn floating<R>(ui: &Ui, at: Pos2, contents: impl FnOnce(&mut Ui) -> R) -> egui::InnerResponse<R> {
    let area = egui::Area::new("node popup".into()).order(egui::Order::Foreground).fixed_pos(at);
    area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, contents).inner)
}

pub(super) fn breadcrumbs(ui: &mut Ui, area: Rect, session: &mut Session) {
    let names: Vec<String> = [session.project().name()].into_iter().chain(session.groups()).collect();
    if names.len() == 1 {
        return;
    }
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)));
    egui::Frame::menu(ui.style()).show(ui, |ui| {
        ui.horizontal(|ui| {
            for (depth, name) in names.iter().enumerate().take(names.len() - 1) {
                let link = ui
                    .link(name)
                    .on_hover_text(format!("Step out ({})", commands::shortcut(ui.ctx(), &Command::StepOut)));
                widgets::name(&link, &format!("Back to {name}"));
                if link.clicked() {
                    session.set_scope(session.scope()[..depth].to_vec());
                }
                ui.weak("›");
            }
            ui.strong(&names[names.len() - 1]);
        })
    });
}
