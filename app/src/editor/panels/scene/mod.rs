//! The tree of what is drawn.

mod actions;
mod landing;
mod renaming;
mod row;
mod states;

use std::{collections::HashSet, rc::Rc};

use eframe::egui::{self, Key, Rect, Sense, Ui, vec2};

use self::{
    actions::Arranger,
    landing::{Landing, Spot},
    renaming::Renaming,
    row::{Look, Row, RowAction},
};
use super::{
    commands::{
        Command, PendingCommand,
        scene::{LayerCommand, layer_menu},
    },
    widgets::{
        self,
        tree::{ROW_HEIGHT, scroll_at_edges},
    },
};
use crate::editor::{
    preview::player::Player,
    project::{
        scene::{Tree, TreeCache},
        session::Session,
    },
};

#[derive(Default)]
pub(crate) struct SceneTree {
    tree: TreeCache,
    machine: states::PlayingMachine,
    /// The names of the layers whose children are out of sight.
    folded: HashSet<String>,
    /// The selection that the rows last showed.
    followed: Vec<String>,
    /// What was selected after the pointer last acted here.
    made: Vec<String>,
    /// The layers that are being dragged.
    dragged: Vec<usize>,
    renaming: Option<Renaming>,
}

impl SceneTree {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let tree = self.tree(session, player);
        self.dragged.retain(|index| *index < tree.layers.len());
        self.renaming.take_if(|renaming| renaming.is_stale(&tree));
        states::show(ui, &mut self.machine, session, player, pending);
        if tree.layers.is_empty() {
            let text = "Drop art on the window, and its layers show here.";
            return widgets::hint(ui.painter(), ui.available_rect_before_wrap(), text);
        }
        let revealed = self.follow_selection(&tree, session);
        let is_unfolded = |index: &usize| {
            tree.lineage(*index).skip(1).all(|outer| !self.folded.contains(&tree.layers[outer].name))
        };
        let rows: Vec<usize> = (0..tree.layers.len()).filter(is_unfolded).collect();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let (list, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), ROW_HEIGHT * rows.len() as f32),
                Sense::hover(),
            );
            let rows: Vec<Row<'_>> =
                (0_u16..).zip(rows).map(|(line, index)| Row::new(&tree, index, list, line)).collect();
            if let Some(row) = rows.iter().find(|row| Some(row.index) == revealed) {
                ui.scroll_to_rect(row.area, None);
            }
            self.show_space_below(ui, &tree, session);
            self.show_rows(ui, &rows, session, player, pending);
            self.follow_drag(ui, &rows, session, player);
        });
    }

    /// Whether the selection was made here, and so is one of layers and not of nodes.
    pub(crate) fn has_made_selection(&self, session: &Session) -> bool {
        self.made == session.selection()
    }

    pub(crate) fn has_selected_layers(&mut self, session: &Session, player: &Player) -> bool {
        !self.tree(session, player).things_of(session.selection()).is_empty()
    }

    pub(crate) fn perform(&mut self, command: LayerCommand, session: &mut Session, player: &mut Player) {
        let tree = self.tree(session, player);
        let things = tree.things_of(session.selection());
        match things.last() {
            None => session.fail("Select a layer first, in the Scene panel or the viewport."),
            Some(last) if command == LayerCommand::Rename => self.start_renaming(&tree, *last),
            Some(_) => Arranger { tree: &tree, session, player }.perform(command, &things),
        }
        self.made = session.selection().to_vec();
    }

    fn tree(&mut self, session: &Session, player: &Player) -> Rc<Tree> {
        self.tree.get(session, player.compiled.as_ref(), player.output.as_deref())
    }

    /// Unfolds the way to a layer that was selected elsewhere, and gives it.
    fn follow_selection(&mut self, tree: &Tree, session: &Session) -> Option<usize> {
        if self.followed == session.selection() {
            return None;
        }
        self.followed = session.selection().to_vec();
        if self.has_made_selection(session) {
            return None;
        }
        self.made.clear();
        let row = tree.row_of(session.selected()?)?;
        self.unfold_to(tree, row);
        Some(row)
    }

    /// It says what the rows cannot, and a click on it selects nothing.
    fn show_space_below(&self, ui: &mut Ui, tree: &Tree, session: &mut Session) {
        let space = Rect::from_min_max(ui.cursor().min, ui.clip_rect().max);
        if space.is_positive() && ui.interact(space, ui.id().with("below"), Sense::click()).clicked() {
            session.select([]);
        }
        let is_flat = tree.layers.len() > 1 && tree.layers.iter().all(|layer| layer.parent.is_none());
        let note = match (tree.is_cut_short, is_flat) {
            (true, _) => "More layers than these are past the limit of this list.",
            (_, true) => "Drag a layer onto another to parent it, so that it follows that one.",
            _ => return ui.add_space(ROW_HEIGHT / 2.0),
        };
        widgets::tree::note(ui, note);
    }

    fn show_rows(
        &mut self,
        ui: &mut Ui,
        rows: &[Row<'_>],
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let seen = ui.clip_rect();
        let selection = session.selection().to_vec();
        for row in rows.iter().filter(|row| seen.intersects(row.area)) {
            let tree = row.tree;
            let look = Look {
                is_selected: selection.iter().any(|id| tree.row_of(id) == Some(row.index)),
                is_folded: self.folded.contains(&row.layer().name),
                shows_name: self.renaming.as_ref().is_none_or(|renaming| renaming.layer != row.index),
            };
            let (response, action) = row.show(ui, look);
            match action {
                Some(RowAction::Fold) => self.toggle_fold(&row.layer().name),
                Some(RowAction::Switch(command)) => {
                    Arranger { tree, session, player }.perform(command, &[row.index])
                }
                None if response.double_clicked() => self.start_renaming(tree, tree.thing(row.index)),
                None if response.clicked() => {
                    self.click(ui, rows, row, session);
                    pending.request(Command::Reveal);
                }
                None => {}
            }
            let starts_drag = response.drag_started_by(egui::PointerButton::Primary);
            if (starts_drag || response.secondary_clicked()) && !look.is_selected {
                session.select([row.layer().main_node.clone()]);
            }
            if starts_drag {
                self.dragged = dragged_with(row, session);
            }
            if starts_drag || response.secondary_clicked() {
                self.made = session.selection().to_vec();
            }
            response.context_menu(|ui| menu(ui, row, session, pending));
            if self
                .renaming
                .take_if(|renaming| renaming.layer == row.index && !renaming.show(ui, row, session))
                .is_some()
            {
                self.made = session.selection().to_vec();
            }
        }
    }

    fn toggle_fold(&mut self, name: &str) {
        if !self.folded.remove(name) {
            self.folded.insert(name.to_owned());
        }
    }

    /// Brings a layer into sight.
    fn unfold_to(&mut self, tree: &Tree, layer: usize) {
        for outer in tree.lineage(layer).skip(1) {
            self.folded.remove(&tree.layers[outer].name);
        }
    }

    /// Ctrl adds a row or takes it away, and Shift adds all from the last that was selected.
    fn click(&mut self, ui: &Ui, rows: &[Row<'_>], row: &Row<'_>, session: &mut Session) {
        let tree = row.tree;
        let modifiers = ui.input(|input| input.modifiers);
        let line_of = |index: usize| rows.iter().position(|row| row.index == index);
        let last = session.selected().and_then(|id| line_of(tree.row_of(id)?));
        let clicked = row.layer().main_node.clone();
        let mut selection = if modifiers.any() { session.selection().to_vec() } else { Vec::new() };
        let was_selected = selection.extract_if(.., |id| tree.row_of(id) == Some(row.index)).count() > 0;
        if let Some((last, line)) = last.zip(line_of(row.index)).filter(|_| modifiers.shift) {
            for between in rows[last.min(line)..=last.max(line)].iter().filter(|row| !row.layer().is_own_art)
            {
                let id = between.layer().main_node.clone();
                if id != clicked && !selection.contains(&id) {
                    selection.push(id);
                }
            }
        }
        selection.extend((modifiers.shift || !was_selected).then_some(clicked));
        session.select(selection);
        self.made = session.selection().to_vec();
    }

    fn start_renaming(&mut self, tree: &Tree, layer: usize) {
        self.unfold_to(tree, layer);
        self.renaming = Some(Renaming::new(tree, layer));
    }

    /// Shows where the dragged layers would go, and puts them there when they are let go.
    fn follow_drag(&mut self, ui: &Ui, rows: &[Row<'_>], session: &mut Session, player: &mut Player) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.dragged.clear();
        }
        let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|_| !self.dragged.is_empty());
        let Some((pointer, first)) = pointer.zip(rows.first()) else { return self.dragged.clear() };
        let target = Landing::at(rows, &self.dragged, pointer)
            .filter(|_| ui.clip_rect().expand(ROW_HEIGHT).contains(pointer));
        if ui.input(|input| input.pointer.primary_down()) {
            scroll_at_edges(ui, pointer);
            return landing::paint(ui, first.tree, &self.dragged, target.as_ref(), pointer);
        }
        self.dragged.clear();
        if let Some(Landing { spot: Spot { place, .. }, layers }) = target {
            Arranger { tree: first.tree, session, player }.move_to(&layers, place);
            if let Some(parent) = place.parent {
                self.folded.remove(&first.tree.layers[parent].name);
            }
            self.made = session.selection().to_vec();
        }
    }
}

/// The layer of a row, and then the others that are selected along with it.
fn dragged_with(row: &Row<'_>, session: &Session) -> Vec<usize> {
    let mut layers = row.tree.outermost(&row.tree.things_of(session.selection()));
    let Some(held) = layers.iter().position(|index| *index == row.index) else { return vec![row.index] };
    layers.swap(0, held);
    layers
}

/// The commands for layers, and the way to each of the row's nodes.
fn menu(ui: &mut Ui, row: &Row<'_>, session: &Session, pending: &mut PendingCommand) {
    layer_menu(ui, session, pending);
    ui.separator();
    ui.menu_button("Inspect", |ui| {
        let tree = row.tree;
        let own_art = tree.own_art(row.index).map(|art| &tree.layers[art].nodes);
        for id in row.layer().nodes.iter().chain(own_art.into_iter().flatten()) {
            if ui.button(id).clicked() {
                pending.request(Command::GoTo(id.clone()));
            }
        }
    });
}
