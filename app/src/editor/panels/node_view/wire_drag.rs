//! A wire in the user's hand.

use eframe::egui::{self, Color32, Pos2, Rect, Stroke, Ui, epaint::CubicBezierShape, vec2};
use flipwire_graph::{Compiled, Document, EditError, NodeSpec, Port, Type};

use super::{
    NodeView,
    adapter::Drawn,
    card::{Card, Pin},
    popups::{Origin, Popup},
    wire_target::Target,
};
use crate::editor::{
    panels::theme,
    project::{
        edits::wiring::{self, OUTPUT_NODE, Socket},
        session::Session,
    },
};

/// How far outside a card, at zoom 1, a wire still finds it.
const REACH: f32 = 14.0;

pub(super) struct WireDrag {
    /// The end that stays put.
    pub(super) anchor: Pin,
    /// The input that the other end was pulled out of. It stays plugged in until the drop.
    pub(super) unplugged: Option<Socket>,
    ty: Option<Type>,
}

impl WireDrag {
    pub(super) fn from_pin(pin: Pin, cards: &[Card]) -> Self {
        let row =
            cards.iter().flat_map(|card| card.inputs.iter().chain(&card.outputs)).find(|row| row.pin == pin);
        let ty = row.and_then(|row| row.ty);
        match (pin, row.and_then(|row| row.source.clone())) {
            (Pin::Input(socket), Some(source)) => {
                Self { anchor: Pin::Output(source), unplugged: Some(socket), ty }
            }
            (anchor, _) => Self { anchor, unplugged: None, ty },
        }
    }

    pub(super) fn paint(
        &self,
        ui: &Ui,
        pointer: Pos2,
        target: Option<&Target>,
        drawn: &Drawn<'_>,
        zoom: f32,
    ) {
        let Some(fixed) = drawn.place_of(&self.anchor) else { return };
        let refusal = target.and_then(|target| target.verdict.as_ref().err());
        let loose = target
            .filter(|_| refusal.is_none())
            .and_then(|target| drawn.place_of(&target.pin))
            .unwrap_or(pointer);
        let color = if refusal.is_some() { theme::ERROR_FILL } else { theme::type_color(self.ty) };
        let (from, to) = if matches!(self.anchor, Pin::Output(_)) { (fixed, loose) } else { (loose, fixed) };
        ui.painter().line(wire_points(from, to, zoom, ui.clip_rect()), wire_stroke(color, zoom));
        if let Some(text) = refusal.map(ToString::to_string).or(target.and_then(|target| target.hint.clone()))
        {
            egui::Tooltip::always_open(
                ui.ctx().clone(),
                ui.layer_id(),
                "refusal".into(),
                egui::PopupAnchor::Pointer,
            )
            .gap(16.0)
            .show(|ui| ui.label(text));
        }
    }

    /// Plugs the loose end into `pin`, or with `None` leaves it out.
    pub(super) fn finish(&self, document: &mut Document, pin: Option<&Pin>) -> Result<(), EditError> {
        let new = pin.and_then(|pin| ends(&self.anchor, pin));
        if let Some((source, socket)) = new {
            // Within one list the two entries swap, which is how a stack is reordered.
            let old = self
                .unplugged
                .as_ref()
                .filter(|old| old.index.is_some() && (&old.node, &old.port) == (&socket.node, &socket.port));
            let displaced = socket
                .index
                .and_then(|index| wiring::items(document, &socket.node, &socket.port).get(index).cloned());
            socket.plug(document, Some(source))?;
            if let Some(old) = old {
                return old.put(document, displaced);
            }
        }
        let left = self.unplugged.as_ref().filter(|old| new.is_none_or(|(_, socket)| socket != *old));
        left.map_or(Ok(()), |old| old.plug(document, None))
    }
}

impl NodeView {
    pub(super) fn drag_wire(
        &mut self,
        ui: &Ui,
        drawn: &Drawn<'_>,
        session: &mut Session,
        compiled: Option<&Compiled>,
        zoom: f32,
    ) {
        self.wire_over = None;
        let pointer = ui.input(|input| drop_point(input).filter(|_| !input.key_pressed(egui::Key::Escape)));
        let Some(wire) = self.wire.take() else { return };
        let Some(pointer) = pointer else { return };
        let under = drawn.card_at(pointer, REACH * zoom);
        let other_card = under.filter(|id| *id != wire.anchor.node());
        let target = other_card.and_then(|id| wire.target(id, pointer, zoom, drawn, session, compiled));
        if ui.input(|input| input.pointer.any_down()) {
            wire.paint(ui, pointer, target.as_ref(), drawn, zoom);
            self.wire_over = other_card.filter(|_| matches!(wire.anchor, Pin::Output(_))).map(str::to_owned);
            self.wire = Some(wire);
            return;
        }
        match target.map(|target| target.verdict.map(|()| target.pin)).transpose() {
            Err(refusal) => session.fail(refusal),
            Ok(None) if wire.unplugged.is_none() => {
                let is_on_background = under.is_none() && ui.clip_rect().contains(pointer);
                self.popup = is_on_background.then(|| Popup::add_menu(pointer, Origin::Wire(wire.anchor)));
            }
            Ok(pin) => drop(session.edit(|document| Ok(wire.finish(document, pin.as_ref())?))),
        }
    }
}

/// Where the button came up, since a quick hand has moved on by the end of the frame; until then, the pointer.
fn drop_point(input: &egui::InputState) -> Option<Pos2> {
    let release = |event: &egui::Event| match event {
        egui::Event::PointerButton { pos, pressed: false, .. } => Some(*pos),
        _ => None,
    };
    input.events.iter().find_map(release).or(input.pointer.latest_pos())
}

/// The source and the socket, if one pin is an output and the other an input.
pub(super) fn ends<'a>(a: &'a Pin, b: &'a Pin) -> Option<(&'a str, &'a Socket)> {
    match (a, b) {
        (Pin::Output(source), Pin::Input(socket)) | (Pin::Input(socket), Pin::Output(source)) => {
            Some((source, socket))
        }
        _ => None,
    }
}

/// The first pin of a new node `id` that could take up a wire from `loose`.
pub(super) fn fitting_pin(
    spec: &NodeSpec,
    id: &str,
    loose: &Pin,
    session: &Session,
    compiled: Option<&Compiled>,
) -> Option<Pin> {
    let document = &*session.document();
    match loose {
        Pin::Output(source) => {
            let carried = wiring::carried(source, document, compiled);
            let fits = |port: &&Port| match wiring::live_value(source, compiled) {
                Some(value) => port.check_value(value).is_ok(),
                None => carried.iter().any(|(ty, length)| port.check_wire(*ty, *length).is_ok()),
            };
            // A number fits a text too, but is more likely meant for a port of its own type.
            let is_alike = |port: &&Port| carried.iter().any(|(ty, _)| port.types.contains(ty));
            let port = spec.ports.iter().filter(fits).min_by_key(|port| !is_alike(port))?;
            Some(Pin::Input(Socket::free(document, id, port)))
        }
        Pin::Input(socket) => {
            let accepts = |ty: &Type| match socket.spec(document, wiring::registry(compiled)) {
                Some(port) => port.accepts(*ty),
                None => socket.node != OUTPUT_NODE || *ty == Type::Picture || !session.scope().is_empty(),
            };
            let index = spec.outputs.iter().position(|output| output.types.iter().any(accepts))?;
            Some(Pin::Output(if index == 0 {
                id.to_owned()
            } else {
                format!("{id}.{}", spec.outputs[index].name)
            }))
        }
    }
}

/// The points of a wire, over the stretch that may show in `area`.
pub(super) fn wire_points(from: Pos2, to: Pos2, zoom: f32, area: Rect) -> Vec<Pos2> {
    const TOLERANCE: f32 = 0.25;
    // A wire that leads back to a new line would otherwise swing far out on both sides.
    let farthest = if to.x < from.x { 110.0 * zoom } else { f32::INFINITY };
    let reach = vec2(((to.x - from.x).abs() / 2.0).max(30.0 * zoom).min(farthest), 0.0);
    let points = [from, from + reach, to - reach, to];
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE);
    // Wang's bound on the steps that keep a cubic within a tolerance.
    let steps = (0.75 * (to - from - 3.0 * reach).length() / TOLERANCE).sqrt().ceil().clamp(1.0, 400.0);
    let mut points: Vec<_> = (0..=steps as u16).map(|step| curve.sample(f32::from(step) / steps)).collect();
    let shows = |pair: &[Pos2]| Rect::from_two_pos(pair[0], pair[1]).expand(4.0).intersects(area);
    points.truncate(points.windows(2).rposition(shows).map_or(0, |last| last + 2));
    points.drain(..points.windows(2).position(shows).unwrap_or(0));
    points
}

pub(super) fn wire_stroke(color: Color32, zoom: f32) -> Stroke {
    Stroke::new((2.2 * zoom).max(1.2), color)
}
