//! Selecting and moving cards, and dropping them on wires.

use eframe::egui::{self, PointerButton, Pos2, Rect, Response, StrokeKind, Ui};
use flipwire_graph::Compiled;

use super::{
    NodeView,
    adapter::{Drawn, Event},
    adding,
    card::Pin,
    frames,
    popups::{Origin, Popup},
    wire_drag::{WireDrag, wire_points},
};
use crate::editor::{
    panels::{commands::Command, theme, widgets::camera::Camera},
    preview::player::Player,
    project::{
        edits::wiring::{self, OUTPUT_NODE, Socket},
        session::Session,
    },
};

/// Points are in the graph, so that a gesture survives panning.
pub(super) enum Gesture {
    /// `frame` is a comment that is carried along, and where it was.
    Moving {
        from: Pos2,
        cards: Vec<(String, Pos2)>,
        frame: Option<(String, Rect)>,
    },
    Boxing {
        from: Pos2,
        kept: Vec<String>,
    },
}

impl NodeView {
    /// Acts on what was done to cards and pins. A double click gives a command.
    pub(super) fn handle_card_events(
        &mut self,
        ui: &Ui,
        drawn: &mut Drawn<'_>,
        session: &mut Session,
        camera: Camera,
    ) -> Option<Command> {
        let pointer = ui.input(|input| input.pointer.clone());
        let extends = extends_selection(ui);
        let from = pointer.press_origin().map(|at| camera.to_content(at));
        // The first click brings its card to the front, so the toolkit may report a quick second one of another.
        let pointed = pointer.interact_pos().and_then(|at| drawn.card_at(at, 0.0));
        let is_second_click = pointer.button_double_clicked(PointerButton::Primary)
            && pointed.is_some_and(|id| session.selection() == [id]);
        let mut command = None;
        for event in std::mem::take(&mut drawn.events) {
            match event {
                Event::Clicked(_) if is_second_click => {
                    let can_enter = Command::StepIn.is_enabled(session);
                    command = Some(if can_enter { Command::StepIn } else { Command::Rename });
                }
                Event::Clicked(id) if extends => session.select(toggled(session.selection(), id)),
                Event::Clicked(id) => session.select([id]),
                Event::Pulled(pin) => self.wire = Some(WireDrag::from_pin(pin, &self.cards)),
                Event::Dragged(id)
                    if let (None, Some(from), true) = (&self.gesture, from, pointer.primary_down()) =>
                {
                    if id != OUTPUT_NODE && !session.selection().contains(&id) {
                        session.select(if extends {
                            toggled(session.selection(), id.clone())
                        } else {
                            vec![id.clone()]
                        });
                    }
                    let ids = if id == OUTPUT_NODE { &[id] } else { session.selection() };
                    let cards =
                        ids.iter().filter_map(|id| Some((id.clone(), *self.positions.get(id)?))).collect();
                    self.gesture = Some(Gesture::Moving { from, cards, frame: None });
                }
                Event::Dragged(_) => {}
            }
        }
        command
    }

    pub(super) fn handle_gestures(
        &mut self,
        ui: &Ui,
        background: &Response,
        drawn: &Drawn<'_>,
        session: &mut Session,
        player: &Player,
        camera: Camera,
    ) {
        let pointer = ui.input(|input| input.pointer.clone());
        let from = pointer.press_origin().map(|at| camera.to_content(at));
        if background.clicked() {
            session.select([]);
        }
        if background.dragged_by(PointerButton::Primary) && ui.input(|input| input.modifiers.alt) {
            self.is_moved_by_user = true;
            self.camera = Some(Camera { origin: camera.origin + background.drag_delta(), ..camera });
        } else if let Some(from) = from.filter(|_| background.drag_started_by(PointerButton::Primary)) {
            self.gesture = Some(Gesture::Boxing {
                from,
                kept: if extends_selection(ui) { session.selection().to_vec() } else { Vec::new() },
            });
        }
        let asks = (pointer.secondary_clicked() && ui.rect_contains_pointer(self.area))
            || background.double_clicked();
        if let Some(at) = pointer.interact_pos().filter(|_| asks && self.popup.is_none()) {
            match drawn.card_at(at, 0.0).filter(|id| *id != OUTPUT_NODE).map(str::to_owned) {
                Some(id) => {
                    if !session.selection().contains(&id) {
                        session.select([id]);
                    }
                    self.popup = Some(Popup::Commands { at, is_new: true });
                }
                None => self.popup = Some(Popup::add_menu(at, Origin::Click)),
            }
        }
        if let Some(Popup::Add { search, origin: Origin::Command | Origin::Click }) = &self.popup {
            self.insertion =
                self.wire_in(Rect::from_center_size(search.at, egui::Vec2::splat(14.0)), drawn, |_, _| true);
        } else if let Some(at) = pointer.latest_pos().filter(|_| self.gesture.is_some()) {
            self.continue_gesture(ui, camera.to_content(at), drawn, session, player, camera);
        } else {
            self.insertion = None;
        }
        if self.gesture.take_if(|_| !pointer.primary_down()).is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn continue_gesture(
        &mut self,
        ui: &Ui,
        at: Pos2,
        drawn: &Drawn<'_>,
        session: &mut Session,
        player: &Player,
        camera: Camera,
    ) {
        match &self.gesture {
            None => {}
            Some(Gesture::Boxing { from, kept }) => {
                let area = Rect::from_two_pos(*from, at);
                let inside = self
                    .board
                    .cards_in(area)
                    .map(|index| &self.cards[index])
                    .filter(|card| !kept.contains(&card.id));
                session.select(kept.iter().cloned().chain(inside.map(|card| card.id.clone())));
                ui.painter().rect(
                    camera.rect_to_screen(area),
                    2.0,
                    theme::ACCENT.gamma_multiply(0.18),
                    (1.0, theme::ACCENT),
                    StrokeKind::Inside,
                );
            }
            Some(Gesture::Moving { from, cards, frame }) => {
                let by = at - *from;
                session.change(|document| {
                    cards.iter().for_each(|(id, start)| {
                        document.set_position(id, [(start.x + by.x).into(), (start.y + by.y).into()])
                    });
                    frame.iter().for_each(|(id, area)| frames::place(document, id, area.translate(by)));
                });
                if let [(id, _)] = cards.as_slice() {
                    let is_alone = frame.is_none();
                    self.offer_insertion(
                        ui,
                        &id.clone(),
                        is_alone,
                        drawn,
                        session,
                        player.compiled.as_deref(),
                    );
                }
            }
        }
    }

    /// Marks the wire that a dragged card would go into, and puts it there once it is dropped.
    fn offer_insertion(
        &mut self,
        ui: &Ui,
        id: &str,
        is_alone: bool,
        drawn: &Drawn<'_>,
        session: &mut Session,
        compiled: Option<&Compiled>,
    ) {
        let document = session.document();
        let is_read = !session.readers(id).is_empty()
            || document.outputs().any(|(_, wire)| wire.is_some_and(|wire| wire.node == id));
        let spec = document
            .node(id)
            .filter(|_| !is_read && is_alone)
            .and_then(|node| wiring::registry(compiled).get(node.kind()));
        let area = drawn.cards.iter().find(|(own, _)| own == id).map_or(Rect::NOTHING, |(_, area)| *area);
        let fits = |source: &str, socket: &Socket| {
            spec.is_some_and(|spec| adding::insertion(spec, id, source, socket, session, compiled).is_some())
        };
        self.insertion = spec.and_then(|_| self.wire_in(area, drawn, fits));
        let dropped_on = self.insertion.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        if let Some((spec, (source, socket))) = spec.zip(dropped_on) {
            self.insert(spec, id, (&source, &socket), session, compiled);
        }
    }

    /// The wire that passes nearest to the middle of an area of the screen, among those in it that `fit`.
    fn wire_in(
        &self,
        area: Rect,
        drawn: &Drawn<'_>,
        fits: impl Fn(&str, &Socket) -> bool,
    ) -> Option<(String, Socket)> {
        let camera = self.camera?;
        let near = self.wires_in(area, drawn, camera).filter_map(|(row, [from, to])| {
            let nearest = |pair: &[Pos2]| {
                let start = pair[0];
                let along = pair[1] - pair[0];
                start + along * ((area.center() - start).dot(along) / along.length_sq()).clamp(0.0, 1.0)
            };
            let points = wire_points(from, to, camera.zoom, area);
            let inside = points.windows(2).map(nearest).filter(|point| area.contains(*point));
            let distance = inside.map(|point| point.distance(area.center())).reduce(f32::min)?;
            let Pin::Input(socket) = &row.pin else { return None };
            let Some(source) = &row.source else { return None };
            fits(source, socket).then_some((distance, source, socket))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, source, socket)| (source.clone(), socket.clone()))
    }
}

fn extends_selection(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}

fn toggled(selection: &[String], id: String) -> Vec<String> {
    let others = selection.iter().filter(|other| **other != id).cloned();
    others.chain((!selection.contains(&id)).then(|| id.clone())).collect()
}
