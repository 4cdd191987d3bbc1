//! Adds a node where the user asked: on a loose wire, into a whole one, or wherever it belongs.

use eframe::egui::{Pos2, Rect, vec2};
use flipwire_graph::{Compiled, Document, NodeSpec, Type, Wire};

use super::{
    NodeView,
    card::{self, Pin},
    wire_drag::{ends, fitting_pin},
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::{
            adding::{Destination, Offer, Setting},
            nodes::{COLUMN_STEP, squeeze_in},
            wiring::{self, Socket},
        },
        session::Session,
    },
};

pub(crate) fn setting<'a>(session: &Session, player: &'a Player) -> Setting<'a> {
    Setting {
        compiled: player.compiled.as_deref(),
        output: player.output.as_deref(),
        selection: session.selection().to_vec(),
    }
}

/// The socket of the node `id` that could take a wire's source, and the output that could take its place.
pub(super) fn insertion(
    spec: &NodeSpec,
    id: &str,
    source: &str,
    socket: &Socket,
    session: &Session,
    compiled: Option<&Compiled>,
) -> Option<(Socket, String)> {
    let document = session.document();
    let fitting = |loose: Pin| fitting_pin(spec, id, &loose, session, compiled);
    let Pin::Input(inlet) = fitting(Pin::Output(source.to_owned()))? else {
        return None;
    };
    let Pin::Output(outlet) = fitting(Pin::Input(socket.clone()))? else {
        return None;
    };
    let is_free = inlet.index.is_some()
        || document.node(id).and_then(|node| node.input(&inlet.port)).and_then(Wire::from_json).is_none();
    let is_alike = spec.port(&inlet.port)?.is_animated;
    (is_free && is_alike && socket.node != id && !document.depends_on(id, &socket.node))
        .then_some((inlet, outlet))
}

impl NodeView {
    /// Whatever the node would then overlap downstream moves right to make room.
    pub(super) fn insert(
        &self,
        spec: &NodeSpec,
        id: &str,
        (source, socket): (&str, &Socket),
        session: &mut Session,
        compiled: Option<&Compiled>,
    ) {
        let Some((inlet, outlet)) = insertion(spec, id, source, socket, session, compiled) else { return };
        session.edit(|document| {
            inlet.plug(document, Some(source))?;
            socket.plug(document, Some(&outlet))?;
            let [x, y] = document.position(id).unwrap_or(self.position(id));
            let edge = self.position(&socket.node)[0];
            let x = x.max(self.position(Wire::new(source).node)[0] + COLUMN_STEP);
            let others = self.cards.iter().map(|card| (card.id.clone(), self.position(&card.id)));
            squeeze_in(document, id, [x, y], edge, others);
            Ok(())
        });
    }

    /// Puts a card next to the one that it reads, be that placed by the user or by the view.
    pub(crate) fn place_after(&self, id: &str, source: &str, session: &mut Session) {
        if session.document().position(id).is_none() {
            let [x, y] = self.position(source);
            let others = self.cards.iter().map(|card| (card.id.clone(), self.position(&card.id)));
            session.change(|document| {
                squeeze_in(document, id, [x + COLUMN_STEP, y], x + COLUMN_STEP / 2.0, others)
            });
        }
    }

    /// Adds a node with no wiring by the user: after the selected picture, or into the scene. One that belongs
    /// in neither goes near the `pointer`.
    pub(crate) fn apply(
        &mut self,
        offer: Offer<'_>,
        pointer: Option<Pos2>,
        session: &mut Session,
        player: &Player,
    ) {
        self.follow(session, player);
        let setting = setting(session, player);
        let is_loose = matches!(offer.destination(&session.document(), &setting), Destination::Loose);
        let spot = self.spot(pointer);
        let added = session.edit(|document| {
            let ids = offer.apply(document, &setting)?;
            ids.iter().filter(|_| is_loose).for_each(|id| document.set_position(id, spot));
            ids.iter().for_each(|id| show_if_first(document, id, offer.spec));
            Ok(ids)
        });
        let Some(ids) = added else { return };
        session.select(ids.clone());
        if is_loose {
            self.find_room(&ids, session, player);
        } else {
            self.reveal(session, player);
        }
    }

    /// Adds a node at a place in the graph: on a `loose` wire, into the marked one, or by itself.
    pub(super) fn add(
        &mut self,
        offer: Offer<'_>,
        mut at: Pos2,
        loose: Option<&Pin>,
        session: &mut Session,
        player: &Player,
    ) {
        let spec = offer.spec;
        let setting = setting(session, player);
        let compiled = setting.compiled;
        at.x -= if matches!(loose, Some(Pin::Input(_))) { card::WIDTH } else { 0.0 };
        let Some(id) = session.edit(|document| Ok(offer.create(document))) else { return };
        let pin = loose.and_then(|loose| fitting_pin(spec, &id, loose, session, compiled));
        session.edit(|document| {
            document.set_position(&id, [at.x.into(), at.y.into()]);
            if let Some((source, socket)) = loose.zip(pin.as_ref()).and_then(|(a, b)| ends(a, b)) {
                if socket.node != id {
                    socket.hand_literal_to(document, &id, spec, wiring::registry(compiled))?;
                }
                socket.plug(document, Some(source))?;
            }
            show_if_first(document, &id, spec);
            Ok(())
        });
        if let Some((source, socket)) = self.insertion.take() {
            self.insert(spec, &id, (&source, &socket), session, compiled);
        }
        session.edit(|document| offer.fit(document, &id, &setting));
        session.select([id]);
        let height = card::ROW_HEIGHT * (spec.ports.len().min(8) + spec.outputs.len() + 5) as f32;
        self.camera = self
            .camera
            .map(|camera| camera.revealing(Rect::from_min_size(at, vec2(card::WIDTH, height)), self.area));
    }
}

/// The first picture shows at once.
fn show_if_first(document: &mut Document, id: &str, spec: &NodeSpec) {
    let gives_picture = spec.outputs.first().is_some_and(|output| output.types == [Type::Picture]);
    if gives_picture && document.outputs().next().is_none() {
        document.set_output("main", Some(Wire::new(id)));
    }
}
