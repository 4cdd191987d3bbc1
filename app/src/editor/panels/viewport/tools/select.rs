//! Selects what is clicked or boxed, and moves, turns and scales it.

use eframe::egui::{self, Key};
use flipwire_graph::{
    Meaning,
    kurbo::{Point, Rect},
};

use super::{Piece, PointerUse, Tool, ToolContext, pick};
use crate::editor::{
    panels::{
        commands::Command,
        theme,
        viewport::{
            gizmo,
            handle::{Handle, Scene},
            node_handles,
        },
    },
    project::{meanings::Meanings, session::Session},
};

/// A box selects among this many things, from the front.
const MAX_BOXED: usize = 1_000;

#[derive(Default)]
pub(super) struct Select {
    marquee: Option<Marquee>,
}

/// A box that is being dragged out from empty space.
struct Marquee {
    from: Point,
    /// What was selected when it began.
    before: Vec<String>,
    /// The box of each thing that it can select, and that thing's node.
    things: Vec<(Rect, String)>,
}

impl Tool for Select {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        // While a spline is being drawn, a box would only be in the way.
        if scene.selected.is_some_and(|node| scene.registry().has_port_that_means(node, Meaning::Route)) {
            return Vec::new();
        }
        let mut handles = gizmo::handles(scene);
        if scene.pieces.len() <= 1 {
            // A layer shows the handles of its art too, such as an emitter.
            let row = scene.subject.and_then(|node| scene.tree.row_of(node.id()));
            let art = row.and_then(|row| scene.document.node(&scene.tree.layers[row].name));
            for handle in
                scene.subject.into_iter().chain(art).flat_map(|node| node_handles::handles(scene, node))
            {
                if handles.iter().all(|known| known.label != handle.label) {
                    handles.push(handle);
                }
            }
        }
        handles
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some(scene) = context.scene else { return PointerUse::Ignored };
        if let Some(at) = context.click {
            click(scene, at, context);
        } else if let Some(at) = context.drag_start(context.background) {
            if let Some(mover) = grab(scene, at, context.session) {
                return PointerUse::Drags(mover);
            }
            self.marquee = Some(Marquee::new(scene, at, context.session));
        } else if self.marquee.is_none() {
            return PointerUse::Ignored;
        }
        self.marquee.take_if(|marquee| !marquee.follow(context));
        PointerUse::Used
    }
}

fn click(scene: &Scene<'_>, at: Point, ToolContext { ui, session, pending, .. }: &mut ToolContext<'_>) {
    let under = pick::choices(scene, at);
    let mut selection = session.selection().to_vec();
    if ui.input(|input| input.modifiers.shift || input.modifiers.command) {
        let Some(clicked) = under.first() else { return };
        let thing_of = |id: &str| scene.tree.row_of(id).map(|row| scene.tree.thing(row));
        let is_same =
            |id: &mut String| id == clicked || (thing_of(id).is_some() && thing_of(id) == thing_of(clicked));
        if selection.extract_if(.., is_same).count() == 0 {
            selection.push(clicked.clone());
        }
    } else {
        // A second click goes to the next node out.
        let selected = under.iter().position(|id| std::slice::from_ref(id) == selection);
        let next = selected.map_or(0, |place| (place + 1) % under.len());
        selection = under.get(next).cloned().into_iter().collect();
    }
    session.select(selection);
    pending.request(under.first().map(|_| Command::Reveal));
}

/// A drag moves what is selected if it begins there, and else selects and moves what it begins on.
fn grab(scene: &Scene<'_>, at: Point, session: &mut Session) -> Option<Handle> {
    let under = pick::piece_at(scene, session, at);
    // Where a thing's box is clear, another thing that shows there is what is meant.
    let holds =
        |piece: &Piece| piece.box_holds(at) && (piece.is_group || under.is_none() || piece.covers(at));
    let is_between = || {
        scene.pieces.len() > 1
            && under.is_none()
            && gizmo::bounds(&scene.pieces).is_some_and(|area| area.contains(at))
    };
    let is_selected = |piece: &Piece| {
        let things = scene.tree.things_of(session.selection());
        things.len() > 1 && piece.layer.is_some_and(|layer| things.contains(&layer))
    };
    if scene.pieces.iter().any(holds) || is_between() || under.as_ref().is_some_and(is_selected) {
        return gizmo::mover(&scene.pieces);
    }
    let under = under?;
    session.select([under.mount.node().to_owned()]);
    gizmo::mover(&[under])
}

impl Marquee {
    fn new(scene: &Scene<'_>, from: Point, session: &Session) -> Self {
        let tree = scene.tree;
        let is_art = |index: &usize| {
            let layer = &tree.layers[*index];
            !layer.is_own_art && (!layer.holds_layers() || tree.own_art(*index).is_some())
        };
        let open = (0..tree.layers.len()).filter(|index| !tree.is_hidden(*index) && !tree.is_locked(*index));
        let thing = |index: usize| {
            Some((Piece::of_layer(scene, index)?.bounds(), tree.layers[index].main_node.clone()))
        };
        let things = open.filter(is_art).take(MAX_BOXED).filter_map(thing).collect();
        Self { from, before: session.selection().to_vec(), things }
    }

    /// Selects what the box touches now. Returns whether the drag goes on.
    fn follow(&self, ToolContext { ui, projection, session, .. }: &mut ToolContext<'_>) -> bool {
        let pointer =
            ui.input(|input| input.pointer.latest_pos().filter(|_| !input.key_pressed(Key::Escape)));
        let Some(pointer) = pointer else {
            session.select(self.before.clone());
            return false;
        };
        let area = Rect::from_points(self.from, projection.to_scene(pointer));
        let mut selection =
            if ui.input(|input| input.modifiers.shift) { self.before.clone() } else { Vec::new() };
        for (_, id) in self.things.iter().rev().filter(|(bounds, _)| bounds.overlaps(area)) {
            if !selection.contains(id) {
                selection.push(id.clone());
            }
        }
        session.select(selection);
        ui.painter().rect(
            egui::Rect::from_two_pos(projection.to_screen(self.from), pointer),
            0.0,
            theme::ACCENT.gamma_multiply(0.2),
            (1.0, theme::HANDLE_LINE),
            egui::StrokeKind::Inside,
        );
        ui.input(|input| input.pointer.primary_down())
    }
}
