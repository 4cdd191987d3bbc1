//! Picks the cards and wires that are in view, and how simply to draw them.

use eframe::egui::{self, Mesh, Pos2, Rect, Shape, Ui};

use super::{
    NodeView,
    adapter::{Drawn, GRIP_WIDTH},
    board::Place,
    card::{self, Card, Pin, Row},
    compact::MIN_LABELLED_WIDTH,
    wire_drag::{wire_points, wire_stroke},
};
use crate::editor::{
    panels::{theme, widgets::camera::Camera},
    project::session::Session,
};

/// With more cards than this in view, and all too small for a name, they are drawn as one mesh.
const MAX_SKETCHED_CARDS: usize = 300;
/// With more wires than this in view, each is a straight line.
const MAX_CURVED_WIRES: usize = 400;
/// How far a wire may swing out past its ends, on screen.
const WIRE_REACH: f32 = 80.0;

/// The cards that get widgets of their own.
pub(super) struct Shown {
    pub(super) cards: Vec<usize>,
    /// Whether the rest of those in view are painted as [one mesh](super::board::Board::crowd).
    pub(super) is_crowd: bool,
}

impl NodeView {
    pub(super) fn shown(&self, ui: &Ui, camera: Camera) -> Shown {
        let mut cards: Vec<usize> =
            self.board.cards_in(camera.rect_to_content(self.area.expand(GRIP_WIDTH))).collect();
        let is_crowd = cards.len() > MAX_SKETCHED_CARDS && card::WIDTH * camera.zoom < MIN_LABELLED_WIDTH;
        if is_crowd {
            // A drag begins only after the pointer has left so small a card.
            let pointer =
                ui.input(|input| input.pointer.press_origin().into_iter().chain(input.pointer.latest_pos()));
            let card_at = |at: Pos2| self.board.cards_in(Rect::from_pos(camera.to_content(at))).next_back();
            cards = pointer.filter_map(card_at).collect();
        }
        cards.extend(self.wire.iter().filter_map(|wire| self.board.index_of(wire.anchor.node())));
        cards.sort_unstable();
        cards.dedup();
        Shown { cards, is_crowd }
    }

    /// With a rim round each selected card.
    pub(super) fn crowd_shapes(&mut self, session: &Session, camera: Camera) -> Vec<Shape> {
        let mut rims = Mesh::default();
        for index in session.selection().iter().filter_map(|id| self.board.index_of(id)) {
            let area = camera.rect_to_screen(self.board.areas[index]);
            rims.add_colored_rect(area.expand(1.5), egui::Color32::WHITE);
            rims.add_colored_rect(area, self.cards[index].fill);
        }
        vec![Shape::Mesh(self.board.crowd(&self.cards, camera, self.area)), rims.into()]
    }

    /// Each wire that may show in a part of the screen, with its input and its ends there.
    pub(super) fn wires_in<'a>(
        &'a self,
        part: Rect,
        drawn: &'a Drawn<'_>,
        camera: Camera,
    ) -> impl Iterator<Item = (&'a Row, [Pos2; 2])> {
        let part = camera.rect_to_content(part.expand(WIRE_REACH));
        self.board.links.iter().filter_map(move |link| {
            let [from, to] = self.board.ends(link);
            let on_screen =
                |place: Place, estimate| drawn.pin_at(place).unwrap_or(camera.to_screen(estimate));
            let input = || &self.cards[link.to.card].inputs[link.to.row];
            Rect::from_two_pos(from, to)
                .intersects(part)
                .then(|| (input(), [on_screen(link.from, from), on_screen(link.to, to)]))
        })
    }

    pub(super) fn wire_shapes(&self, drawn: &Drawn<'_>, camera: Camera) -> Vec<Shape> {
        let in_hand = self.wire.as_ref().and_then(|wire| wire.unplugged.clone()).map(Pin::Input);
        let marked = self.insertion.clone().map(|(_, socket)| Pin::Input(socket));
        let wires =
            self.wires_in(self.area, drawn, camera).filter(|(row, _)| Some(&row.pin) != in_hand.as_ref());
        let wires: Vec<_> = wires.collect();
        let are_curved = wires.len() <= MAX_CURVED_WIRES;
        let shape = |(row, [from, to]): (&Row, [Pos2; 2])| {
            let stroke = match Some(&row.pin) == marked.as_ref() {
                true => wire_stroke(egui::Color32::WHITE, camera.zoom * 1.6),
                false => wire_stroke(theme::type_color(row.ty), camera.zoom),
            };
            match are_curved {
                true => Shape::line(wire_points(from, to, camera.zoom, self.area), stroke),
                false => Shape::line_segment([from, to], stroke),
            }
        };
        wires.into_iter().map(shape).collect()
    }

    pub(super) fn on_screen_each<'a>(
        &self,
        cards: &'a [Card],
        shown: &Shown,
        camera: Camera,
    ) -> Vec<(usize, &'a Card, Rect)> {
        shown
            .cards
            .iter()
            .map(|&index| (index, &cards[index], camera.rect_to_screen(self.board.areas[index])))
            .collect()
    }
}
