//! The graph as cards and wires. It is rebuilt from the document, and changes nothing but through edits.

mod adapter;
mod adding;
mod arrange;
mod automatic;
mod board;
mod camera;
mod card;
mod compact;
mod following;
mod frames;
mod gestures;
mod layout;
mod overview;
mod packing;
mod placing;
mod popups;
mod showing;
mod wire_drag;
mod wire_target;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use eframe::egui::{self, Pos2, Rect, Sense, Shape, Ui, vec2};
use rustc_hash::FxHashMap;

pub(crate) use self::adding::setting;
use self::{
    automatic::Automatic, board::Board, card::Card, following::CardSources, gestures::Gesture, popups::Popup,
    wire_drag::WireDrag,
};
use super::{
    commands::PendingCommand,
    theme,
    widgets::{
        self,
        camera::Camera,
        thumbnail::{self, Thumbnails},
    },
};
use crate::editor::{
    preview::player::Player,
    project::{edits::wiring::Socket, session::Session},
};

const GRID_POINTS: f32 = 40.0;

type Positions = FxHashMap<String, Pos2>;

pub(crate) struct NodeView {
    /// `None` until the view has been fitted to the graph.
    camera: Option<Camera>,
    /// Where each card shows.
    positions: Positions,
    automatic: Automatic,
    /// The area of each comment frame.
    frames: Vec<Rect>,
    /// The cameras and positions of the other graphs that were visited, by scope.
    elsewhere: HashMap<Vec<String>, (Option<Camera>, Automatic)>,
    scope: Vec<String>,
    /// Whether the user has moved the view since it was last fitted.
    is_moved_by_user: bool,
    /// Whether nodes have just been laid out, and so should be fitted unless the view is the user's.
    refits: bool,
    /// Back to front.
    cards: Rc<Vec<Card>>,
    cards_of: Option<CardSources>,
    board: Board,
    gesture: Option<Gesture>,
    wire: Option<WireDrag>,
    /// The card under a dragged wire, which opens to show all its ports.
    wire_over: Option<String>,
    /// The wire that a node would be inserted into if it were dropped or added now.
    insertion: Option<(String, Socket)>,
    popup: Option<Popup>,
    area: Rect,
    /// The nodes whose thumbnails show.
    pub(crate) visible: Vec<String>,
}

impl Default for NodeView {
    fn default() -> Self {
        Self {
            camera: None,
            positions: Positions::default(),
            automatic: Automatic::default(),
            frames: Vec::new(),
            elsewhere: HashMap::new(),
            scope: Vec::new(),
            is_moved_by_user: false,
            refits: false,
            cards: Rc::default(),
            cards_of: None,
            board: Board::default(),
            gesture: None,
            wire: None,
            wire_over: None,
            insertion: None,
            popup: None,
            area: Rect::from_min_size(Pos2::ZERO, vec2(800.0, 400.0)),
            visible: Vec::new(),
        }
    }
}

impl NodeView {
    pub(crate) fn position(&self, id: &str) -> [f64; 2] {
        self.positions.get(id).map_or([0.0; 2], |at| [at.x.into(), at.y.into()])
    }

    /// A place in the graph for new nodes: under the pointer, or else high in the view.
    pub(crate) fn spot(&self, pointer: Option<Pos2>) -> [f64; 2] {
        let on_screen =
            pointer.filter(|at| self.area.contains(*at)).unwrap_or(self.area.min + vec2(40.0, 40.0));
        let at = self.camera.map_or(Pos2::ZERO, |camera| camera.to_content(on_screen));
        [at.x.into(), at.y.into()]
    }

    /// The area of these nodes' cards, or with none of all cards and comments.
    pub(crate) fn extent(&self, ids: &[String]) -> Rect {
        let ids: HashSet<&String> = ids.iter().collect();
        let cards = self.cards.iter().filter(|card| ids.is_empty() || ids.contains(&card.id));
        let frames = self.frames.iter().copied().filter(|_| ids.is_empty());
        cards.map(|card| self.area_of(card)).chain(frames).reduce(Rect::union).unwrap_or(Rect::ZERO)
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &Player,
        thumbnails: &Thumbnails,
        pending: &mut PendingCommand,
    ) {
        let (area, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Panel, true, "Node view"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area);
        let before = std::mem::replace(&mut self.area, area);
        self.follow(session, player);
        self.update_camera(ui, before, session, player);
        ui.painter().rect_filled(area, 0.0, theme::BACKGROUND);
        let Some(camera) = self.camera else { return };
        backdrop(ui, area, camera);
        if self.cards.len() == 1 {
            widgets::hint(ui.painter(), area, "Drop art here, or right-click to add a node.");
        }
        let wires = ui.painter().add(Shape::Noop);
        self.show_frames(ui, session, camera);

        let cards = self.cards.clone();
        let shown = self.shown(ui, camera);
        if shown.is_crowd {
            ui.painter().extend(self.crowd_shapes(session, camera));
        }
        let placed = self.on_screen_each(&cards, &shown, camera);
        let paint = |painter: &egui::Painter, area: Rect, id: &str| {
            thumbnail::paint(painter, area, id, thumbnails, player)
        };
        let mut drawn =
            adapter::draw(&mut ui.new_child(egui::UiBuilder::new()), &placed, session, camera.zoom, &paint);
        if !shown.is_crowd {
            ui.painter().set(wires, self.wire_shapes(&drawn, camera));
        }
        self.visible.append(&mut drawn.thumbnails);

        pending.request(self.handle_card_events(ui, &mut drawn, session, camera));
        self.handle_gestures(ui, &background, &drawn, session, player, camera);
        self.drag_wire(ui, &drawn, session, player.compiled.as_deref(), camera.zoom);
        self.show_overview(ui, camera);
        popups::breadcrumbs(ui, area, session);
        self.show_popup(ui, session, player, camera, pending);
    }

    /// Where a node's card lies on screen.
    pub(crate) fn on_screen(&self, id: &str) -> Option<Rect> {
        Some(self.camera?.rect_to_screen(self.extent(&[id.to_owned()])))
    }

    fn area_of(&self, card: &Card) -> Rect {
        card.area_among(&self.positions)
    }

    /// Whether a comment frame holds the card.
    fn is_in(&self, card: &Card, frame: Rect) -> bool {
        frame.contains(self.area_of(card).center_top() + vec2(0.0, 10.0))
    }
}

/// Faint lines, which show that the view is moving even where there are no nodes.
fn backdrop(ui: &Ui, area: Rect, camera: Camera) {
    let step = GRID_POINTS * camera.zoom * (1.0 / camera.zoom).log2().round().max(0.0).exp2();
    let places = |axis: usize| {
        let first = area.min[axis] + (camera.origin[axis] - area.min[axis]).rem_euclid(step);
        (0..=(area.size()[axis] / step) as u16).map(move |index| first + step * f32::from(index))
    };
    ui.painter().extend(places(0).map(|x| Shape::vline(x, area.y_range(), (1.0, theme::GRID))));
    ui.painter().extend(places(1).map(|y| Shape::hline(area.x_range(), y, (1.0, theme::GRID))));
}
