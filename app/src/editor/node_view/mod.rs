//! The graph as cards and wires. It is rebuilt from the document, and changes nothing but through edits.

mod adapter;
mod add_menu;
mod camera;
mod card;
mod layout;
mod wire_drag;

use std::collections::HashMap;

use eframe::egui::{self, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};
use flipwire_graph::{Compiled, Document, NodeSpec, Type, Wire};

use self::{
    adapter::{Drawn, Event},
    add_menu::{AddMenu, Outcome},
    camera::Camera,
    card::{Card, Detail, Pin},
    wire_drag::{WireDrag, wire_shape},
};
use super::{
    player::Player,
    session::Session,
    theme,
    wiring::{self, OUTPUT_NODE},
};

/// How far outside a card, at zoom 1, a wire still finds it.
const REACH: f32 = 14.0;

#[derive(Default)]
pub(super) struct NodeView {
    /// `None` until the view has been fitted to the graph.
    camera: Option<Camera>,
    /// Includes automatic positions, which are kept so that nodes do not jump about as wires change.
    positions: HashMap<String, Pos2>,
    /// The card being moved, and its exact position; the document holds only whole points.
    moving: Option<(String, Pos2)>,
    wire: Option<WireDrag>,
    /// The card under a dragged wire, which opens to show all its ports.
    wire_over: Option<String>,
    menu: Option<AddMenu>,
    area: Option<Rect>,
}

impl NodeView {
    pub(super) fn fit(&mut self) {
        self.camera = None;
    }

    /// Opens the add menu at the pointer, or in the middle if that is elsewhere.
    pub(super) fn open_add_menu(&mut self, pointer: Option<Pos2>) {
        let at = |area: Rect| {
            pointer.filter(|at| area.contains(*at)).unwrap_or(area.center() - vec2(115.0, 160.0))
        };
        self.menu = self.area.map(|area| AddMenu::new(at(area), None));
    }

    /// A place in the graph, high in the view, for a node that is added with no pointer.
    pub(super) fn free_spot(&self) -> [f64; 2] {
        let at = self
            .camera
            .zip(self.area)
            .map_or(Pos2::ZERO, |(camera, area)| camera.to_graph(area.min + vec2(40.0, 30.0)));
        [at.x.into(), at.y.into()]
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session, player: &Player) {
        let (area, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Panel, true, "Node view"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area);
        let has_shrunk = self.area.replace(area).is_some_and(|before| area.height() < before.height());

        let (document, compiled) = (session.document(), player.compiled.as_deref());
        let cards = Card::all(&document, player, |id| match Some(id) {
            id if id == self.wire_over.as_deref() => Detail::Full,
            id if id == session.selected.as_deref() => Detail::Selected,
            _ => Detail::Closed,
        });
        self.place(&cards, &document);
        let mut camera = self.camera.unwrap_or_else(|| Camera::fitting(self.extent(&cards), area));
        if let Some(selected) =
            cards.iter().find(|card| has_shrunk && Some(&card.id) == session.selected.as_ref())
        {
            // The script pane has opened, and must not hide the node that it is for.
            camera = camera.revealing(self.extent(std::slice::from_ref(selected)), area);
        }
        camera.steer(ui, &background);
        self.camera = Some(camera);

        ui.painter().rect_filled(area, 0.0, theme::WELL);
        if document.nodes().next().is_none() {
            theme::hint(ui.painter(), area, "Right-click, or press A, to add a node.");
        }
        let wires = ui.painter().add(Shape::Noop);
        let placed: Vec<_> =
            cards.iter().map(|card| (card, camera.to_screen(self.positions[&card.id]))).collect();
        let mut drawn = adapter::draw(
            &mut ui.new_child(egui::UiBuilder::new()),
            &placed,
            session.selected.as_deref(),
            camera.zoom,
        );
        ui.painter().set(wires, self.wire_shapes(&cards, &drawn, camera.zoom));

        for event in std::mem::take(&mut drawn.events) {
            self.handle(event, ui, &cards, session, camera.zoom);
        }
        self.moving.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        if background.clicked() {
            session.selected = None;
        }
        if background.secondary_clicked() || background.double_clicked() {
            self.open_add_menu(background.interact_pointer_pos());
        }
        self.drag_wire(ui, &drawn, session, compiled, camera.zoom);
        self.offer_nodes(ui, session, compiled, camera);
    }

    fn place(&mut self, cards: &[Card], document: &Document) {
        const FARTHEST: f64 = 1e6;
        let stored = |id: &str| {
            document.position(id).map(|at| at.map(|points| points.clamp(-FARTHEST, FARTHEST) as f32).into())
        };
        let known = |card: &Card| {
            Some((card.id.clone(), stored(&card.id).or(self.positions.get(&card.id).copied())?))
        };
        let is_first = self.positions.is_empty();
        let mut positions: HashMap<String, Pos2> = cards.iter().filter_map(known).collect();
        layout::complete(cards, &mut positions);
        if is_first && let ([output], Some(area)) = (cards, self.area) {
            // An empty project needs its room to the left of Output.
            let room = Rect::from_center_size(positions[&output.id] + vec2(-200.0, 120.0), vec2(1.0, 1.0));
            self.camera = Some(Camera::fitting(room, area));
        }
        self.positions = positions;
    }

    fn extent(&self, cards: &[Card]) -> Rect {
        let area =
            |card: &Card| Rect::from_min_size(self.positions[&card.id], vec2(card::WIDTH, card.height()));
        cards.iter().map(area).fold(Rect::NOTHING, Rect::union)
    }

    fn wire_shapes(&self, cards: &[Card], drawn: &Drawn, zoom: f32) -> Vec<Shape> {
        let in_hand = self.wire.as_ref().and_then(|wire| wire.unplugged.clone()).map(Pin::Input);
        let rows =
            cards.iter().flat_map(|card| &card.inputs).filter(|row| Some(&row.pin) != in_hand.as_ref());
        let shape = |row: &card::Row| {
            let from = drawn.pins.get(&Pin::Output(row.source.clone()?))?;
            Some(wire_shape(*from, *drawn.pins.get(&row.pin)?, theme::type_color(row.ty), zoom))
        };
        rows.filter_map(shape).collect()
    }

    fn handle(&mut self, event: Event, ui: &Ui, cards: &[Card], session: &mut Session, zoom: f32) {
        match event {
            Event::Clicked(id) => session.selected = Some(id).filter(|id| id != OUTPUT_NODE),
            Event::Closed(id) => remove(session, &id),
            Event::Pulled(pin) => self.wire = Some(WireDrag::from_pin(pin, cards)),
            Event::Dragged(_, by) if ui.input(|input| input.pointer.middle_down()) => {
                self.camera.iter_mut().for_each(|camera| camera.pan(by));
            }
            Event::Dragged(id, by) => {
                let (_, at) = self.moving.get_or_insert_with(|| (id.clone(), self.positions[&id]));
                *at += by / zoom;
                session.edit(|document| {
                    document.set_position(&id, [at.x.into(), at.y.into()]);
                    Ok(())
                });
            }
        }
    }

    fn drag_wire(
        &mut self,
        ui: &Ui,
        drawn: &Drawn,
        session: &mut Session,
        compiled: Option<&Compiled>,
        zoom: f32,
    ) {
        self.wire_over = None;
        let pointer = ui.input(|input| drop_point(input).filter(|_| !input.key_pressed(egui::Key::Escape)));
        let (Some(wire), Some(pointer)) = (self.wire.take(), pointer) else { return };
        let under = drawn
            .cards
            .iter()
            .rev()
            .find(|(_, area)| area.expand2(vec2(REACH * zoom, 0.0)).contains(pointer));
        let under = under.map(|(id, _)| id.as_str());
        let other_card = under.filter(|id| *id != wire.anchor.node());
        let target = other_card.and_then(|id| wire.target(id, pointer, drawn, &session.document(), compiled));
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
                self.menu = is_on_background.then(|| AddMenu::new(pointer, Some(wire.anchor)));
            }
            Ok(pin) => session.edit(|document| wire.finish(document, pin.as_ref())),
        }
    }

    fn offer_nodes(&mut self, ui: &Ui, session: &mut Session, compiled: Option<&Compiled>, camera: Camera) {
        let Some(mut menu) = self.menu.take() else { return };
        let (document, loose) = (session.document(), menu.loose_wire.clone());
        let fits = |spec: &NodeSpec| {
            loose
                .as_ref()
                .is_none_or(|pin| wire_drag::fitting_pin(spec, "", pin, &document, compiled).is_some())
        };
        let offered: Vec<&NodeSpec> = wiring::registry(compiled).iter().filter(|spec| fits(spec)).collect();
        match menu.show(ui.ctx(), &offered) {
            Outcome::Open => self.menu = Some(menu),
            Outcome::Dismissed => {}
            Outcome::Chosen(spec) => {
                let shift = if matches!(loose, Some(Pin::Input(_))) { card::WIDTH } else { 0.0 };
                let at = camera.to_graph(menu.at);
                let at = pos2(at.x - shift, at.y);
                add(session, spec, at, loose.as_ref(), compiled);
                let height = card::ROW_HEIGHT * (spec.ports.len().min(8) + spec.outputs.len() + 2) as f32;
                self.camera = Some(
                    camera.revealing(Rect::from_min_size(at, vec2(card::WIDTH, height)), ui.clip_rect()),
                );
            }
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

fn add(session: &mut Session, spec: &NodeSpec, at: Pos2, loose: Option<&Pin>, compiled: Option<&Compiled>) {
    let mut id = String::new();
    session.edit(|document| {
        id = document.add_node(&spec.id);
        document.set_position(&id, [at.x.into(), at.y.into()]);
        let pin = loose.and_then(|loose| wire_drag::fitting_pin(spec, &id, loose, document, compiled));
        if let Some((source, socket)) = loose.zip(pin.as_ref()).and_then(|(a, b)| wire_drag::ends(a, b)) {
            if socket.node != id {
                socket.hand_literal_to(document, &id, spec, wiring::registry(compiled))?;
            }
            socket.plug(document, Some(source))?;
        }
        if spec.id == "handwriting" && document.node(&id).is_some_and(|node| node.inputs().next().is_none()) {
            document.set_input(&id, "text", Some("Hello".into()))?;
        }
        // The first picture shows at once.
        if document.outputs().next().is_none()
            && spec.outputs.first().is_some_and(|output| output.types == [Type::Picture])
        {
            document.set_output("main", Some(Wire::new(&id)));
        }
        Ok(())
    });
    session.selected = Some(id);
}

pub(super) fn remove(session: &mut Session, id: &str) {
    session.selected.take_if(|selected| selected == id);
    session.edit(|document| {
        document.remove_node(id);
        Ok(())
    });
}
