//! Decides where each card shows, and finds room for new ones.

use std::collections::HashSet;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use flipwire_graph::Document;

use super::{
    NodeView, Positions,
    camera::MIN_LEGIBLE_ZOOM,
    card::{self, Card, Detail},
    frames,
    layout::{self, Block},
    packing,
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::{
            nodes::{self, COLUMN_STEP},
            wiring::OUTPUT_NODE,
        },
        session::Session,
    },
};

/// The room that is left between new cards and the others.
const GAP: f32 = 24.0;

pub(super) fn stored_position(document: &Document, id: &str) -> Option<Pos2> {
    const FARTHEST: f64 = 1e6;
    document.position(id).map(|at| at.map(|points| points.clamp(-FARTHEST, FARTHEST) as f32).into())
}

impl NodeView {
    /// Returns whether most of the cards have moved, as they do when an arrangement is undone.
    pub(super) fn place_cards(&mut self, document: &Document, carried: &HashSet<String>) -> bool {
        self.automatic.follow(&self.cards);
        let stored = |card: &Card| Some((card.id.clone(), stored_position(document, &card.id)?));
        let mut places: Positions = self.cards.iter().filter_map(stored).collect();
        let unstored: Vec<&String> =
            self.cards.iter().map(|card| &card.id).filter(|id| !places.contains_key(*id)).collect();

        // A node that came with no position may need room anywhere, so the automatic ones are found again.
        let automatic = &mut self.automatic.positions;
        self.refits |= self.camera.is_none() || unstored.iter().any(|id| !automatic.contains_key(*id));
        if self.refits {
            let found = completed(&self.cards, places.clone(), self.area.size());
            automatic.extend(unstored.iter().filter_map(|id| Some(((*id).clone(), *found.get(*id)?))));
        }
        places.extend(unstored.iter().filter_map(|id| Some(((*id).clone(), *automatic.get(*id)?))));
        layout::separate(self.cards.iter().filter(|card| !carried.contains(&card.id)), &mut places);

        let has_moved =
            |(id, at): &(&String, &Pos2)| self.positions.get(*id).is_some_and(|was| was.x != at.x);
        let moved = places.iter().filter(has_moved).count();
        self.positions = places;
        2 * moved > self.cards.len()
    }

    /// Moves nodes that were just added, with any new ones that they read, until they cover nothing. Then shows them.
    pub(crate) fn find_room(&mut self, ids: &[String], session: &mut Session, player: &Player) {
        let document = session.document();
        let upstream = ids.iter().flat_map(|id| document.upstream(id));
        let new: HashSet<&str> = upstream.filter(|id| !self.positions.contains_key(*id)).collect();
        if new.is_empty() {
            return;
        }
        // An edit clears the status bar, which may have something to say of the new nodes.
        let notice = session.notice.take();
        let outputs = document.outputs().filter_map(|(_, wire)| wire);
        let shown: HashSet<&str> = outputs.flat_map(|wire| document.upstream(wire.node)).collect();
        let is_automatic = document.entries("layout").all(|(id, _)| new.contains(id.as_str()));
        if is_automatic && new.is_subset(&shown) {
            // The view lays this graph out by itself, and the wires say where these belong.
            session.change(|document| document.remove_section("layout"));
        } else {
            self.move_clear(&new, session, player);
        }
        session.notice = notice;
        self.reveal(session, player);
    }

    /// As [`find_room`](Self::find_room), but the originals stay where they are even if the view laid them out.
    pub(crate) fn find_room_for_copies(&mut self, ids: &[String], session: &mut Session, player: &Player) {
        let notice = session.notice.take();
        let before = session.document();
        let unstored = self.cards.iter().filter(|card| before.position(&card.id).is_none());
        session.change(|document| {
            unstored.for_each(|card| document.set_position(&card.id, self.position(&card.id)))
        });
        session.notice = notice;
        self.find_room(ids, session, player);
    }

    /// Moves the cards on the right aside for those that have come out of a group, whose card was at `corner`.
    pub(crate) fn make_way(&self, ids: &[String], corner: [f64; 2], session: &mut Session) {
        let document = session.document();
        let placed = ids.iter().filter_map(|id| Some((id, document.position(id)?)));
        let Some((last, at)) = placed.max_by(|(_, a), (_, b)| a[0].total_cmp(&b[0])) else { return };
        let others = self
            .cards
            .iter()
            .map(|card| &card.id)
            .filter(|id| *id == OUTPUT_NODE || document.node(id).is_some());
        let others = others.filter(|id| !ids.contains(id)).map(|id| (id.clone(), self.position(id)));
        session
            .change(|document| nodes::squeeze_in(document, last, at, corner[0] + COLUMN_STEP / 2.0, others));
    }

    fn move_clear(&self, new: &HashSet<&str>, session: &mut Session, player: &Player) {
        let document = session.document();
        let area = |id: &&str| {
            // It is not compiled yet, so whether it has a thumbnail is not known.
            let card = Card {
                has_thumbnail: true,
                ..Card::of_node(document.node(id)?, &document, player, Detail::Closed)
            };
            Some(Rect::from_min_size(stored_position(&document, id)?, vec2(card::WIDTH, card.height())))
        };
        let Some(block) = new.iter().filter_map(area).reduce(Rect::union) else { return };
        let now = |card: &Card| {
            let shown = self.area_of(card);
            let pushed = stored_position(&document, &card.id).map_or(0.0, |at| at.x - shown.left());
            shown.translate(vec2(pushed, 0.0))
        };
        let cards: Vec<Rect> = self.cards.iter().map(now).collect();
        let frames: Vec<Rect> = frames::all(&document).iter().map(|frame| frame.area).collect();
        let [down, left] = [Vec2::DOWN, Vec2::LEFT].map(|way| escape(block, way, &cards, &frames));
        // Below the originals is where a copy is looked for, unless that is far.
        let by = if down.length() <= 2.0 * left.length() { down } else { left };
        let moved = new.iter().filter_map(|id| Some((*id, stored_position(&document, id)? + by)));
        session
            .change(|edited| moved.for_each(|(id, at)| edited.set_position(id, [at.x.into(), at.y.into()])));
    }
}

/// A position for every card. If the file gives none at all, the graph is folded to suit the view's `room`.
fn completed(cards: &[Card], mut places: Positions, room: Vec2) -> Positions {
    let blocks: Vec<Block<'_>> = cards.iter().map(Into::into).collect();
    let is_free = places.is_empty();
    layout::complete(&blocks, &mut places);
    let folded = is_free.then(|| packing::folded(&blocks, &places, room, MIN_LEGIBLE_ZOOM)).flatten();
    folded.unwrap_or(places)
}

/// How far a block must go in one direction to cover no card, and to cross the edge of no frame.
fn escape(block: Rect, way: Vec2, cards: &[Rect], frames: &[Rect]) -> Vec2 {
    let reach = |area: Rect, way: Vec2| area.min.to_vec2().dot(way).max(area.max.to_vec2().dot(way));
    let mut by = Vec2::ZERO;
    // Each step leaves one obstacle behind for good.
    for _ in 0..cards.len() + frames.len() {
        let moved = block.translate(by);
        let crossed = frames.iter().filter(|frame| !frame.contains_rect(moved));
        let Some(obstacle) = cards.iter().chain(crossed).find(|area| area.intersects(moved)) else { break };
        by += way * (reach(*obstacle, way) + reach(moved, -way) + GAP);
    }
    by
}
