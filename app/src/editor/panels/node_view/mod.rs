//! The graph as cards and wires. It is rebuilt from the document, and changes nothing but through edits.

mod adapter;
mod adding;
mod arrange;
mod automatic;
mod camera;
mod card;
mod compact;
mod frames;
mod gestures;
mod layout;
mod overview;
mod packing;
mod placing;
mod popups;
mod wire_drag;
mod wire_target;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
};

use eframe::egui::{self, Pos2, Rect, Sense, Shape, Ui, vec2};
use flipwire_graph::{Compiled, Document, SampleError};
use rustc_hash::FxHashMap;

pub(crate) use self::adding::setting;
use self::{
    adapter::Drawn,
    automatic::Automatic,
    card::{Card, Detail, Pin},
    gestures::Gesture,
    placing::stored_position,
    popups::Popup,
    wire_drag::{WireDrag, wire_points, wire_stroke},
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

/// All that the cards are made from.
struct CardSources {
    document: Arc<Document>,
    content: Arc<Document>,
    compiled: Option<Arc<Compiled>>,
    sample_error: Option<SampleError>,
    open: [Option<String>; 2],
    /// The cards in the hand, which pass over the others.
    carried: HashSet<String>,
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
        let placed: Vec<_> =
            cards.iter().map(|card| (card, camera.rect_to_screen(self.area_of(card)))).collect();
        let paint = |painter: &egui::Painter, area: Rect, id: &str| {
            thumbnail::paint(painter, area, id, thumbnails, player)
        };
        let mut drawn =
            adapter::draw(&mut ui.new_child(egui::UiBuilder::new()), &placed, session, camera.zoom, &paint);
        ui.painter().set(wires, self.wire_shapes(&drawn, camera.zoom));
        self.visible.append(&mut drawn.thumbnails);

        pending.request(self.handle_card_events(ui, &mut drawn, session, camera));
        self.handle_gestures(ui, &background, &drawn, session, player, camera);
        self.drag_wire(ui, &drawn, session, player.compiled.as_deref(), camera.zoom);
        self.show_overview(ui, &placed, camera);
        popups::breadcrumbs(ui, area, session);
        self.show_popup(ui, session, player, camera, pending);
    }

    /// Brings the cards and their positions up to date.
    pub(crate) fn follow(&mut self, session: &Session, player: &Player) {
        self.follow_scope(session);
        let lone = Some(session.selection())
            .filter(|ids| ids.len() == 1 && !matches!(self.gesture, Some(Gesture::Boxing { .. })));
        let document = session.document();
        let open = [self.wire_over.clone(), lone.and_then(|ids| ids.first().cloned())];
        let carried: HashSet<String> = match &self.gesture {
            Some(Gesture::Moving { cards, .. }) => cards.iter().map(|(id, _)| id.clone()).collect(),
            _ => HashSet::new(),
        };
        let is_current = |old: &CardSources| {
            (Arc::ptr_eq(&old.document, &document)
                || (!carried.is_empty() && Arc::ptr_eq(&old.content, session.content())))
                && old.compiled.as_ref().map(Arc::as_ptr) == player.compiled.as_ref().map(Arc::as_ptr)
                && (&old.sample_error, &old.open, &old.carried) == (&player.sample_error, &open, &carried)
        };
        if self.cards_of.as_ref().is_some_and(is_current) {
            return self
                .positions
                .extend(carried.iter().filter_map(|id| Some((id.clone(), stored_position(&document, id)?))));
        }
        self.cards = Card::all(session, player).into();
        self.frames = frames::all(&document).iter().map(|frame| frame.area).collect();
        let was_carrying = self.cards_of.as_ref().is_some_and(|old| !old.carried.is_empty());
        let has_shifted = self.place_cards(&document, &carried);
        self.open_cards(&open, &document, player);
        if has_shifted && carried.is_empty() && !was_carrying && !self.is_moved_by_user && !self.refits {
            self.fit_legibly();
            self.reveal_selection(session);
        }
        self.cards_of = Some(CardSources {
            document,
            content: session.content().clone(),
            compiled: player.compiled.clone(),
            sample_error: player.sample_error.clone(),
            open,
            carried,
        });
    }

    /// Each graph keeps its own camera and positions.
    fn follow_scope(&mut self, session: &Session) {
        if self.scope != session.scope() {
            let left = (self.camera.take(), std::mem::take(&mut self.automatic));
            self.elsewhere.insert(std::mem::replace(&mut self.scope, session.scope().to_vec()), left);
            (self.camera, self.automatic) = self.elsewhere.remove(&self.scope).unwrap_or_default();
            self.positions.clear();
            self.gesture = None;
            self.wire = None;
            self.popup = None;
            self.is_moved_by_user = self.camera.is_some();
        }
    }

    /// `open` are the card under a dragged wire, and the selected one.
    fn open_cards(&mut self, open: &[Option<String>; 2], document: &Document, player: &Player) {
        // A card opens for a wire in any case, but for being selected only where it would cover no other.
        for (id, detail) in open.iter().zip([Detail::Full, Detail::Selected]).rev() {
            let Some(node) = id.as_deref().and_then(|id| document.node(id)) else { continue };
            let opened = Card::of_node(node, document, player, detail);
            let is_clear = self
                .cards
                .iter()
                .all(|card| card.id == opened.id || !self.area_of(card).intersects(self.area_of(&opened)));
            if is_clear || matches!(detail, Detail::Full) {
                let cards = Rc::make_mut(&mut self.cards);
                cards.retain(|card| card.id != opened.id);
                cards.push(opened);
            }
        }
    }

    /// Where a node's card lies on screen.
    pub(crate) fn on_screen(&self, id: &str) -> Option<Rect> {
        Some(self.camera?.rect_to_screen(self.extent(&[id.to_owned()])))
    }

    fn area_of(&self, card: &Card) -> Rect {
        Rect::from_min_size(
            self.positions.get(&card.id).copied().unwrap_or_default(),
            vec2(card::WIDTH, card.height()),
        )
    }

    /// Whether a comment frame holds the card.
    fn is_in(&self, card: &Card, frame: Rect) -> bool {
        frame.contains(self.area_of(card).center_top() + vec2(0.0, 10.0))
    }

    /// Each wire that may show, with its ends on screen.
    fn wires<'a>(&self, drawn: &'a Drawn<'_>) -> impl Iterator<Item = (&'a card::Row, [Pos2; 2])> {
        let area = self.area.expand(80.0);
        drawn.wires().filter(move |(_, [from, to])| Rect::from_two_pos(*from, *to).intersects(area))
    }

    fn wire_shapes(&self, drawn: &Drawn<'_>, zoom: f32) -> Vec<Shape> {
        let in_hand = self.wire.as_ref().and_then(|wire| wire.unplugged.clone()).map(Pin::Input);
        let marked = self.insertion.clone().map(|(_, socket)| Pin::Input(socket));
        let shape = |(row, [from, to]): (&card::Row, [Pos2; 2])| {
            let stroke = match Some(&row.pin) == marked.as_ref() {
                true => wire_stroke(egui::Color32::WHITE, zoom * 1.6),
                false => wire_stroke(theme::type_color(row.ty), zoom),
            };
            Shape::line(wire_points(from, to, zoom, self.area), stroke)
        };
        self.wires(drawn).filter(|(row, _)| Some(&row.pin) != in_hand.as_ref()).map(shape).collect()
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
