//! The tree of a character's bones, and the list of its parts.

mod dragging;
mod rows;

use std::collections::HashSet;

use eframe::egui::{self, Sense, Ui, vec2};

use self::rows::{Item, Row, RowAction};
use super::{
    commands::{
        Command, PendingCommand,
        rig::{RigCommand, rig_menu},
    },
    widgets::{self, name_field::NameField, tree},
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::wiring,
        rig::{Rig, RigSelection, armature::Armature, parts::PartEdit},
        session::Session,
    },
};

#[derive(Default)]
pub(crate) struct RigTree {
    /// The names of the bones whose children are out of sight.
    folded: HashSet<String>,
    /// The selection that the rows last showed.
    followed: RigSelection,
    dragged: Option<Item>,
    renamed: Option<Item>,
    name_field: Option<NameField>,
}

/// What the rows read and change.
struct Context<'a> {
    rig: &'a Rig,
    armature: &'a Armature,
    session: &'a mut Session,
    player: &'a Player,
    pending: &'a mut PendingCommand,
}

impl RigTree {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &Player,
        pending: &mut PendingCommand,
    ) {
        let Some(rig) = player.rig(session) else {
            let text =
                "Drop a layered file on the window and import it as a puppet. Its bones and parts show here.";
            return widgets::hint(ui.painter(), ui.available_rect_before_wrap(), text);
        };
        choose_character(ui, &rig, session, player);
        let registry = wiring::registry(player.compiled.as_deref());
        let armature = match Armature::read(&session.document(), registry, &rig.skeleton) {
            Ok(armature) => armature,
            Err(refusal) => {
                return widgets::hint(ui.painter(), ui.available_rect_before_wrap(), &refusal.to_string());
            }
        };
        let is_new_selection = std::mem::replace(&mut self.followed, session.rig.clone()) != session.rig;
        if let Some(bone) =
            session.rig.bone().and_then(|name| armature.find(name)).filter(|_| is_new_selection)
        {
            for above in armature.lineage(bone).skip(1) {
                self.folded.remove(&armature.bones[above].name);
            }
        }
        let context = &mut Context { rig: &rig, armature: &armature, session, player, pending };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            heading(ui, "Bones", |_| {});
            let mut rows = rows::of_bones(ui, context, &self.folded);
            if rows.is_empty() {
                tree::note(ui, "None yet. Click their joints over the art, with Draw bones.");
            }
            heading(ui, "Parts, from the front", |ui| add_part_menu(ui, context));
            rows.extend(rows::of_parts(ui, context));
            tree::note(
                ui,
                "Drag a bone onto another to hang it from that, or a part onto a bone to make it follow.",
            );
            if let Some(row) = rows.iter().rfind(|row| is_new_selection && row.is_selected) {
                ui.scroll_to_rect(row.area, None);
            }
            let seen = ui.clip_rect();
            for row in rows
                .iter()
                .filter(|row| seen.intersects(row.area) || self.renamed == Some(row.item.clone()))
                .collect::<Vec<_>>()
            {
                self.show_row(ui, row, context);
            }
            self.dragged.take_if(|dragged| !dragging::follow(ui, dragged, &rows, context));
        });
    }

    pub(crate) fn start_renaming(&mut self, session: &Session, rig: &Rig) {
        let document = session.document();
        let part = session
            .rig
            .part
            .and_then(|index| Some((Item::Part(index), rig.puppet.all_parts(&document).get(index)?.label())));
        if let Some((item, name)) =
            part.or(session.rig.bone().map(|name| (Item::Bone(name.to_owned()), name)))
        {
            self.name_field = Some(NameField::new(name));
            self.renamed = Some(item);
        }
    }

    fn show_row(&mut self, ui: &mut Ui, row: &Row, context: &mut Context<'_>) {
        let is_renamed = self.renamed.as_ref() == Some(&row.item);
        let (response, action) = row.show(ui, !is_renamed);
        let starts_drag = response.drag_started_by(egui::PointerButton::Primary);
        if response.clicked() {
            select(&row.item, ui.input(|input| input.modifiers.any()), context);
        } else if matches!(action, Some(RowAction::Pin))
            || (!row.is_selected && (starts_drag || response.secondary_clicked()))
        {
            select(&row.item, false, context);
        }
        match (action, &row.item) {
            (Some(RowAction::Fold), Item::Bone(name)) if !self.folded.remove(name) => {
                self.folded.insert(name.clone());
            }
            (Some(RowAction::Hide), item) => toggle_hidden(item, context),
            (Some(RowAction::Pin), _) => context.pending.request(Command::Rig(RigCommand::Pin)),
            _ if response.double_clicked() => self.start_renaming(context.session, context.rig),
            _ if starts_drag => self.dragged = Some(row.item.clone()),
            _ => {}
        }
        response.context_menu(|ui| rig_menu(ui, context.session, context.pending));
        if is_renamed {
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("name").max_rect(row.name_area()));
            if let Some(name) = NameField::show(&mut self.name_field, ui, "Name of the bone or part") {
                rename(&row.item, &name, context);
            }
            self.renamed.take_if(|_| self.name_field.is_none());
        }
    }
}

fn select(item: &Item, adds: bool, Context { rig, session, .. }: &mut Context<'_>) {
    match item {
        Item::Part(index) => session.select_puppet_part(rig, *index),
        Item::Bone(name) => session.select_bones(rig, session.rig.after_click(name, adds)),
    }
}

fn toggle_hidden(item: &Item, Context { rig, armature, session, .. }: &mut Context<'_>) {
    session.edit(|document| match item {
        Item::Part(index) => rig.puppet.edit_part(document, *index, PartEdit::toggle_hidden),
        Item::Bone(name) => {
            let mut armature = armature.clone();
            armature.toggle_hidden(name)?;
            armature.write(document)
        }
    });
}

fn rename(item: &Item, name: &str, Context { rig, session, player, .. }: &mut Context<'_>) {
    match item {
        Item::Bone(old) => session.rename_bone(rig, wiring::registry(player.compiled.as_deref()), old, name),
        Item::Part(index) => {
            session.edit(|document| rig.puppet.edit_part(document, *index, |part| part.set_name(name)));
        }
    }
}

/// A menu, if the clip has several.
fn choose_character(ui: &mut Ui, current: &Rig, session: &mut Session, player: &Player) {
    let rigs = player.rigs(session);
    if rigs.len() < 2 {
        return;
    }
    let menu = egui::ComboBox::from_id_salt("character")
        .selected_text(&current.shown.node)
        .width(ui.available_width() - 8.0);
    let menu = menu.show_ui(ui, |ui| {
        for rig in rigs {
            if ui.selectable_label(*rig == *current, &rig.shown.node).clicked() {
                session.select([]);
                session.select_bones(&rig, Vec::new());
            }
        }
    });
    widgets::name(&menu.response, "Character");
}

/// Offers the layers of the puppet's file that no part shows, such as one that has just been drawn.
fn add_part_menu(ui: &mut Ui, Context { rig, session, player, .. }: &mut Context<'_>) {
    let document = session.document();
    let parts = rig.puppet.all_parts(&document);
    let mut layers = player.layers_of(rig).to_vec();
    layers.retain(|layer| parts.iter().all(|part| !part.layers().contains(&layer.as_str())));
    if layers.is_empty() {
        return;
    }
    let menu = ui.menu_button("+", |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            for layer in layers.iter().filter(|layer| ui.button(*layer).clicked()) {
                let added = session.edit(|document| {
                    rig.puppet.edit_parts(document, |parts| {
                        parts.push(PartEdit::of_layer(layer));
                        Ok(parts.len() - 1)
                    })
                });
                session.rig.has_new_part = added.is_some();
                if let Some(part) = added {
                    session.select_puppet_part(rig, part);
                }
            }
        });
    });
    widgets::name(&menu.response.on_hover_text("Add a layer of the file as a part"), "Add a part");
}

fn heading(ui: &mut Ui, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), tree::ROW_HEIGHT + 2.0), Sense::hover());
    let area = area.shrink2(vec2(6.0, 1.0));
    widgets::text(ui, area, egui::Align2::LEFT_CENTER, text, 11.5, super::theme::DIM_TEXT);
    buttons(&mut ui.new_child(
        egui::UiBuilder::new().max_rect(area).layout(egui::Layout::right_to_left(egui::Align::Center)),
    ));
}
