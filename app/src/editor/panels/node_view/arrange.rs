//! Lays the whole graph out again. A comment frame moves as one piece, with all that it holds.

use std::collections::HashMap;

use eframe::egui::{Rect, Vec2};

use super::{
    NodeView, Positions,
    card::Card,
    frames,
    layout::{self, Block},
    packing,
};
use crate::editor::{preview::player::Player, project::session::Session};

impl NodeView {
    pub(crate) fn arrange(&mut self, session: &mut Session, player: &Player) {
        self.cards = Card::all(session, player).into();
        self.cards_of = None;
        let mut frames = frames::all(&session.document());
        frames.sort_by(|a, b| b.area.area().total_cmp(&a.area.area()));
        // No node's id holds a `/`, so these differ from them all.
        let frame_ids: Vec<String> = frames.iter().map(|frame| format!("/{}", frame.id)).collect();
        let outermost = |holds: &dyn Fn(Rect) -> bool| {
            frames.iter().zip(&frame_ids).find(|(frame, _)| holds(frame.area)).map(|(_, id)| id.as_str())
        };
        let card_owners: HashMap<&str, &str> = self
            .cards
            .iter()
            .map(|card| (card.id.as_str(), outermost(&|area| self.is_in(card, area)).unwrap_or(&card.id)))
            .collect();
        let frame_owners = frames.iter().zip(&frame_ids).map(|(frame, id)| {
            (outermost(&|area| area.contains_rect(frame.area)).unwrap_or(id), frame.area, Vec::new())
        });
        let frame_pieces: Vec<_> = frame_owners.collect();
        let card_pieces = self.cards.iter().map(|card| {
            let sources = Block::from(card).sources.into_iter();
            let sources = sources.filter_map(|source| card_owners.get(source).copied()).collect();
            (card_owners[card.id.as_str()], self.area_of(card), sources)
        });

        let mut blocks = Vec::<Block<'_>>::new();
        let mut areas = HashMap::<&str, (usize, Rect)>::new();
        for (id, area, sources) in frame_pieces.iter().cloned().chain(card_pieces) {
            let (index, whole) = areas.entry(id).or_insert_with(|| {
                blocks.push(Block { id, size: Vec2::ZERO, sources: Vec::new() });
                (blocks.len() - 1, area)
            });
            *whole = whole.union(area);
            blocks[*index].size = whole.size();
            blocks[*index].sources.extend(sources.into_iter().filter(|source: &&str| *source != id));
        }
        let mut places = Positions::default();
        layout::complete(&blocks, &mut places);
        let places = packing::folded(&blocks, &places, self.area.size(), 0.0).unwrap_or(places);

        let shift = |owner: &str| places[owner] - areas[owner].1.min;
        let moved = |card: &Card| (card.id.clone(), self.area_of(card).min + shift(card_owners[&*card.id]));
        let positions: Vec<_> = self.cards.iter().map(moved).collect();
        session.change(|document| {
            positions.iter().for_each(|(id, at)| document.set_position(id, [at.x.into(), at.y.into()]));
            for (frame, (owner, ..)) in frames.iter().zip(&frame_pieces) {
                frames::place(document, &frame.id, frame.area.translate(shift(owner)));
            }
        });
        self.follow(session, player);
        self.fit(&[]);
    }
}
