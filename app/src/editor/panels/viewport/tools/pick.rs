//! Finds what the pointer is on.

use eframe::egui::{Align2, Color32, FontId, Ui, vec2};
use flipwire_graph::{Meaning, Node, kurbo::Point};

use super::Piece;
use crate::editor::{
    panels::{theme, viewport::handle::Scene},
    project::{meanings::Meanings, session::Session},
};

/// The nodes of this graph that show at a point, the one that is most likely meant first.
pub(super) fn choices(scene: &Scene<'_>, at: Point) -> Vec<String> {
    let registry = scene.registry();
    let tree = scene.tree;
    let ids = scene.stage.nodes_at(tree, at);
    let mut nodes: Vec<Node<'_>> = ids.iter().filter_map(|id| scene.document.node(id)).collect();
    let is_stack = |node: &Node<'_>| registry.has_port_that_means(*node, Meaning::Layers);
    let moves_its_picture = |node: &Node<'_>| {
        registry.has_handles(*node) && !registry.has_port_that_means(*node, Meaning::Retimed)
    };
    // A transform beyond a stack moves other things too, unless they are the children of this art.
    let within_stack = nodes.iter().take_while(|node| !is_stack(node)).count();
    let nearest = nodes[..within_stack].iter().position(moves_its_picture).or_else(|| {
        let own_art =
            tree.row_of(nodes[..within_stack].last()?.id()).filter(|row| tree.layers[*row].is_own_art)?;
        let placer = tree.layers[tree.thing(own_art)].placer.as_ref()?;
        nodes.iter().position(|node| node.id() == placer)
    });
    if let Some(nearest) = nearest {
        nodes[..=nearest].rotate_right(1);
    }
    nodes.into_iter().filter(|node| !is_stack(node)).map(|node| node.id().to_owned()).collect()
}

/// The thing in front at a point.
pub(super) fn piece_at(scene: &Scene<'_>, session: &Session, at: Point) -> Option<Piece> {
    Piece::of_node(scene, session, scene.document.node(choices(scene, at).first()?)?)
}

/// Chooses what a tool works on, so that one part after another needs no click to select it.
#[derive(Default)]
pub(super) struct Aim {
    /// The name of a selected thing that no longer goes before those that cover it.
    spent: Option<String>,
}

impl Aim {
    /// What is in front at a point. The selected thing goes first wherever it has a pixel, and has all empty space.
    pub(super) fn piece(&self, scene: &Scene<'_>, session: &Session, at: Point) -> Option<Piece> {
        let selected = scene.pieces.first().filter(|_| scene.pieces.len() == 1);
        let is_preferred = |piece: &&Piece| self.spent.as_ref() != Some(&piece.name) && piece.covers(at);
        selected.filter(is_preferred).cloned().or_else(|| piece_at(scene, session, at)).or(selected.cloned())
    }

    pub(super) fn spend(&mut self, piece: &Piece) {
        self.spent = Some(piece.name.clone());
    }

    /// A thing that is selected afresh, after another, goes first again.
    pub(super) fn follow_selection(&mut self, scene: &Scene<'_>) {
        self.spent.take_if(|name| scene.pieces.last().is_some_and(|piece| piece.name != *name));
    }
}

/// Says beside the pointer what a tool would work on.
pub(super) fn name_at_pointer(ui: &Ui, text: &str) {
    let Some(pointer) = ui.ctx().pointer_hover_pos() else { return };
    let painter = ui.painter();
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), theme::TEXT);
    let fits = pointer.x + galley.size().x + 20.0 < painter.clip_rect().right();
    let (anchor, way) = if fits { (Align2::LEFT_TOP, 1.0) } else { (Align2::RIGHT_TOP, -1.0) };
    let place = anchor.anchor_size(pointer + vec2(14.0 * way, 14.0), galley.size());
    painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(200));
    painter.galley(place.min, galley, theme::TEXT);
}
