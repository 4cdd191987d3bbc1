//! Keeps the cards and their places in step with the project. After an edit of some values, only their cards are
//! made again.

use std::{collections::HashSet, ptr, rc::Rc, sync::Arc};

use flipwire_graph::{Compiled, Document, SampleError};

use super::{
    NodeView,
    board::Board,
    card::{Card, Detail},
    frames,
    gestures::Gesture,
    placing::stored_position,
};
use crate::editor::{preview::player::Player, project::session::Session};

/// All that the cards are made from.
pub(super) struct CardSources {
    document: Arc<Document>,
    content: Arc<Document>,
    compiled: Option<Arc<Compiled>>,
    sample_error: Option<SampleError>,
    /// The card under a dragged wire, and the selected one.
    open: [Option<String>; 2],
    /// The cards in the hand, which pass over the others.
    carried: HashSet<String>,
    /// Those that were opened and brought to the front, in that order: where each was, and as it was.
    closed: Vec<(usize, Card)>,
}

impl NodeView {
    /// Brings the cards and their positions up to date.
    pub(crate) fn follow(&mut self, session: &Session, player: &Player) {
        self.follow_scope(session);
        let mut now = self.sources(session, player);
        if self.cards_of.as_ref().is_some_and(|old| old.gives_cards_of(&now)) {
            for (id, at) in
                now.carried.iter().filter_map(|id| Some((id, stored_position(&now.document, id)?)))
            {
                self.positions.insert(id.clone(), at);
                self.board.move_card(id, at);
            }
            return;
        }
        let mut old = self.cards_of.take();
        let was_opened = old.as_mut().map(|old| self.close_cards(old)).unwrap_or_default();
        let have_kept_shape = old.as_ref().and_then(|old| self.update_cards(old, &now, session, player));
        if have_kept_shape.is_none() {
            self.cards = Card::all(session, player).into();
        }
        self.frames = frames::all(&now.document).iter().map(|frame| frame.area).collect();
        let are_in_place = have_kept_shape == Some(true)
            && !self.refits
            && old.as_ref().is_some_and(|old| old.has_places_of(&now));
        let has_shifted = !are_in_place && self.place_cards(&now.document, &now.carried);
        now.closed = self.open_cards(&now, player);
        let opened = &self.cards[self.cards.len() - now.closed.len()..];
        let are_opened_alike = opened.len() == was_opened.len()
            && opened.iter().zip(&was_opened).all(|(own, was)| own.id == was.id && own.lies_as(was));
        if !are_in_place || !are_opened_alike {
            self.board = Board::new(&self.cards, &self.positions);
        }
        let was_carrying = old.is_some_and(|old| !old.carried.is_empty());
        if has_shifted && now.carried.is_empty() && !was_carrying && !self.is_moved_by_user && !self.refits {
            self.fit_legibly();
            self.reveal_selection(session);
        }
        self.cards_of = Some(now);
    }

    /// Each graph keeps its own camera and positions.
    fn follow_scope(&mut self, session: &Session) {
        if self.scope != session.scope() {
            let left = (self.camera.take(), std::mem::take(&mut self.automatic));
            self.elsewhere.insert(std::mem::replace(&mut self.scope, session.scope().to_vec()), left);
            (self.camera, self.automatic) = self.elsewhere.remove(&self.scope).unwrap_or_default();
            self.positions.clear();
            self.cards_of = None;
            self.gesture = None;
            self.wire = None;
            self.popup = None;
            self.is_moved_by_user = self.camera.is_some();
        }
    }

    fn sources(&self, session: &Session, player: &Player) -> CardSources {
        let lone = Some(session.selection())
            .filter(|ids| ids.len() == 1 && !matches!(self.gesture, Some(Gesture::Boxing { .. })));
        CardSources {
            document: session.document(),
            content: session.content().clone(),
            compiled: player.compiled.clone(),
            sample_error: player.sample_error.clone(),
            open: [self.wire_over.clone(), lone.and_then(|ids| ids.first().cloned())],
            carried: match &self.gesture {
                Some(Gesture::Moving { cards, .. }) => cards.iter().map(|(id, _)| id.clone()).collect(),
                _ => HashSet::new(),
            },
            closed: Vec::new(),
        }
    }

    /// Makes again the closed cards that have changed, and returns whether all [lie as they did](Card::lies_as).
    /// `None` if nodes have come or gone.
    fn update_cards(
        &mut self,
        old: &CardSources,
        now: &CardSources,
        session: &Session,
        player: &Player,
    ) -> Option<bool> {
        let old_compiled = old.compiled.as_deref()?;
        let compiled = now.compiled.as_deref().filter(|_| old.sample_error == now.sample_error)?;
        let troubled =
            compiled.diagnostics().iter().filter_map(|found| found.node.as_deref()?.split('/').next());
        let troubled: HashSet<&str> = troubled.collect();
        let is_same_graph = Arc::ptr_eq(&old.content, &now.content) && ptr::eq(old_compiled, compiled);
        let (outputs, cards) = Rc::make_mut(&mut self.cards).split_last_mut()?;
        if is_same_graph {
            return Some(true);
        }
        if cards.len() != now.document.nodes().count() {
            return None;
        }
        let mut have_kept_shape = true;
        let mut replace = |card: &mut Card, new: Card| {
            have_kept_shape &= card.lies_as(&new);
            *card = new;
        };
        for (card, (before, node)) in cards.iter_mut().zip(old.document.nodes().zip(now.document.nodes())) {
            if card.id != node.id() {
                return None;
            }
            if troubled.contains(node.id()) || !card.still_shows((before, old_compiled), (node, compiled)) {
                replace(card, Card::of_node(node, &now.document, player, Detail::Closed));
            }
        }
        replace(outputs, Card::of_outputs(&now.document, Some(compiled), !session.scope().is_empty()));
        Some(have_kept_shape)
    }

    /// Returns where each card that it opens was, and as it was.
    fn open_cards(&mut self, sources: &CardSources, player: &Player) -> Vec<(usize, Card)> {
        let mut closed = Vec::new();
        let [under_wire, selected] = &sources.open;
        let selected = selected.as_ref().filter(|id| Some(*id) != under_wire.as_ref());
        // A card opens for a wire in any case, but for being selected only where it would cover no other.
        for (id, detail) in [(selected, Detail::Selected), (under_wire.as_ref(), Detail::Full)] {
            let Some(node) = id.and_then(|id| sources.document.node(id)) else { continue };
            let Some(index) = self.cards.iter().position(|card| card.id == node.id()) else { continue };
            let opened = Card::of_node(node, &sources.document, player, detail);
            let area = self.area_of(&opened);
            let is_clear =
                || self.cards.iter().all(|card| card.id == opened.id || !self.area_of(card).intersects(area));
            if matches!(detail, Detail::Full) || is_clear() {
                let cards = Rc::make_mut(&mut self.cards);
                closed.push((index, cards.remove(index)));
                cards.push(opened);
            }
        }
        closed
    }

    /// Undoes [`open_cards`](Self::open_cards), and returns the cards as they were while open.
    fn close_cards(&mut self, sources: &mut CardSources) -> Vec<Card> {
        let cards = Rc::make_mut(&mut self.cards);
        let opened = cards.split_off(cards.len() - sources.closed.len());
        for (index, card) in sources.closed.drain(..).rev() {
            cards.insert(index, card);
        }
        opened
    }
}

impl CardSources {
    /// But for the places of those that are carried.
    fn gives_cards_of(&self, now: &Self) -> bool {
        let is_only_carrying = !now.carried.is_empty() && Arc::ptr_eq(&self.content, &now.content);
        (Arc::ptr_eq(&self.document, &now.document) || is_only_carrying)
            && self.compiled.as_ref().map(Arc::as_ptr) == now.compiled.as_ref().map(Arc::as_ptr)
            && (&self.sample_error, &self.open, &self.carried) == (&now.sample_error, &now.open, &now.carried)
    }

    fn has_places_of(&self, now: &Self) -> bool {
        self.carried == now.carried && self.document.entries("layout").eq(now.document.entries("layout"))
    }
}
