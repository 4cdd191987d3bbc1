//! The only module that knows egui_node_editor.
//!
//! Its whole-graph widget keeps a second copy of the graph, rewrites positions on zoom, pans only with the
//! middle button and joins only equal types. So this uses just its node widget, on a graph that is thrown
//! away each frame, and reports what the user did.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use eframe::egui::{self, Align2, Color32, Pos2, Rect, RichText, Sense, Ui, Vec2, vec2};
use egui_node_editor::{
    AnyParameterId, DataTypeTrait, GraphNodeWidget, InputParamKind, NodeDataTrait, NodeId, NodeResponse,
    PanZoom, UserResponseTrait, WidgetValueTrait,
};
use flipwire_graph::Severity;
use rustc_hash::FxHashMap;

use super::{
    board::Place,
    card::{self, Card, Pin, Row},
};
use crate::editor::{
    panels::{
        theme,
        widgets::{self, text},
    },
    preview::thumbnails,
    project::session::Session,
};

/// The widget's margin on each side, at zoom 1.
const MARGIN: f32 = 15.0;
/// Below this zoom a card's rows cannot be read, so it is only sketched.
pub(super) const DETAIL_ZOOM: f32 = 0.62;
pub(super) const GRIP_WIDTH: f32 = 20.0;
const SHADOW: egui::Shadow =
    egui::Shadow { offset: [0, 3], blur: 10, spread: 1, color: Color32::from_black_alpha(150) };

type Graph<'a> = egui_node_editor::Graph<CardData<'a>, PinColor, Input<'a>>;

pub(super) enum Event {
    Clicked(String),
    Dragged(String),
    /// A drag began on this pin.
    Pulled(Pin),
}

/// Where things ended up on screen, and what was done to them.
#[derive(Default)]
pub(super) struct Drawn<'a> {
    pub(super) pins: Vec<(&'a Row, Pos2)>,
    /// Where among those each card's begin, by its index.
    first_pins: FxHashMap<usize, usize>,
    /// Back to front.
    pub(super) cards: Vec<(String, Rect)>,
    pub(super) events: Vec<Event>,
    /// The nodes whose thumbnails show.
    pub(super) thumbnails: Vec<String>,
}

/// Paints a node's thumbnail, and says what kind of thing that is.
pub(super) type PaintThumbnail<'a> = dyn Fn(&egui::Painter, Rect, &str) -> Option<&'static str> + 'a;

impl<'a> Drawn<'a> {
    pub(super) fn pin_at(&self, place: Place) -> Option<Pos2> {
        Some(self.pins.get(self.first_pins.get(&place.card)? + place.row)?.1)
    }

    pub(super) fn place_of(&self, pin: &Pin) -> Option<Pos2> {
        self.pins.iter().find(|(row, _)| row.pin == *pin).map(|(_, at)| *at)
    }

    /// The frontmost card at a point, or within `reach` of its sides.
    pub(super) fn card_at(&self, at: Pos2, reach: f32) -> Option<&str> {
        self.cards
            .iter()
            .rfind(|(_, area)| area.expand2(vec2(reach, 0.0)).contains(at))
            .map(|(id, _)| id.as_str())
    }

    /// Makes an area of the screen one from which a pin's wire can be pulled.
    pub(super) fn grip(&mut self, ui: &Ui, pin: &Pin, area: Rect) -> egui::Response {
        let response = ui.interact(area, egui::Id::new(pin), Sense::click_and_drag());
        self.events.extend(
            response.drag_started_by(egui::PointerButton::Primary).then(|| Event::Pulled(pin.clone())),
        );
        response
    }
}

/// Draws each card, which comes with its index, in its area of the screen.
pub(super) fn draw<'a>(
    ui: &mut Ui,
    cards: &[(usize, &'a Card, Rect)],
    session: &Session,
    zoom: f32,
    thumbnail: &PaintThumbnail<'_>,
) -> Drawn<'a> {
    let selection: HashSet<&String> = session.selection().iter().collect();
    let mut graph = Graph::new();
    let mut drawn = Drawn::default();
    let mut nodes = Vec::new();
    for &(index, card, area) in cards {
        let is_selected = selection.contains(&card.id);
        if zoom >= DETAIL_ZOOM && ui.clip_rect().intersects(area.expand(GRIP_WIDTH)) {
            nodes.push((add(&mut graph, CardData(card, thumbnail)), index, card, area.min, is_selected));
            drawn.thumbnails.extend(card.has_thumbnail.then(|| card.id.clone()));
        } else {
            drawn.first_pins.insert(index, drawn.pins.len());
            drawn.sketch(ui, card, area, is_selected, thumbnail);
        }
    }

    draw_in_full(ui, &mut graph, nodes, zoom, &mut drawn);
    drawn
}

/// Shows the node widget of each card: its node in `graph`, its index, its top left corner, and whether it is selected.
fn draw_in_full<'a>(
    ui: &mut Ui,
    graph: &mut Graph<'_>,
    nodes: Vec<(NodeId, usize, &'a Card, Pos2, bool)>,
    mut zoom: f32,
    drawn: &mut Drawn<'a>,
) {
    let mut pan_zoom = PanZoom::default();
    pan_zoom.zoom(ui.clip_rect(), ui.style(), zoom);
    ui.set_style(pan_zoom.zoomed_style.clone());
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ui.spacing_mut().interact_size.y = card::ROW_HEIGHT * zoom;

    let mut locations = HashMap::new();
    let mut rects = HashMap::new();
    for (node_id, index, card, mut position, selected) in nodes {
        let shadow = ui.painter().add(egui::Shape::Noop);
        let widget = GraphNodeWidget {
            position: &mut position,
            graph,
            port_locations: &mut locations,
            node_rects: &mut rects,
            node_id,
            ongoing_drag: None,
            selected,
            pan: Vec2::ZERO,
        };
        let event = |response: NodeResponse<Never, CardData<'_>>| match response {
            NodeResponse::SelectNode(_) => Some(Event::Clicked(card.id.clone())),
            NodeResponse::MoveNode { .. } => Some(Event::Dragged(card.id.clone())),
            _ => None,
        };
        drawn.events.extend(widget.show(&pan_zoom, ui, &mut zoom).into_iter().filter_map(event));
        let Some(&area) = rects.get(&node_id) else { continue };
        ui.painter().set(shadow, SHADOW.as_shape(area, 4.0 * zoom));
        drawn.cards.push((card.id.clone(), area));

        drawn.first_pins.insert(index, drawn.pins.len());
        let node = &graph[node_id];
        let ids = node.input_ids().map(AnyParameterId::from).chain(node.output_ids().map(Into::into));
        for (id, row) in ids.zip(card.inputs.iter().chain(&card.outputs)) {
            let at = locations.get(&id).copied().unwrap_or(area.center());
            // The widget's own pins are too small to catch.
            drawn.grip(ui, &row.pin, Rect::from_center_size(at, vec2(GRIP_WIDTH, card::ROW_HEIGHT * zoom)));
            drawn.pins.push((row, at));
        }
    }
}

fn add<'a>(graph: &mut Graph<'a>, data: CardData<'a>) -> NodeId {
    let card = data.0;
    // The widget's own title cannot be cut to fit, so it stays empty and `top_bar_ui` draws one.
    graph.add_node(String::new(), data, |graph, node| {
        for row in &card.inputs {
            let color = PinColor(theme::type_color(row.ty));
            let kind = InputParamKind::ConnectionOrConstant;
            graph.add_input_param(node, row.name.clone(), color, Input(Some(row)), kind, true);
        }
        for row in &card.outputs {
            graph.add_output_param(node, row.name.clone(), PinColor(theme::type_color(row.ty)));
        }
    })
}

#[derive(Clone, Debug)]
enum Never {}
impl UserResponseTrait for Never {}

#[derive(PartialEq, Eq)]
struct PinColor(Color32);

/// The user state throughout is the zoom.
impl DataTypeTrait<f32> for PinColor {
    fn data_type_color(&self, _: &mut f32) -> Color32 {
        self.0
    }

    fn name(&self) -> Cow<'_, str> {
        "pin".into()
    }
}

#[derive(Default)]
struct Input<'a>(Option<&'a Row>);

impl<'a> WidgetValueTrait for Input<'a> {
    type Response = Never;
    type UserState = f32;
    type NodeData = CardData<'a>;

    fn value_widget(
        &mut self,
        _: &str,
        _: NodeId,
        ui: &mut Ui,
        zoom: &mut f32,
        data: &CardData<'a>,
    ) -> Vec<Never> {
        if let Some(row) = self.0 {
            let area = line(ui, *zoom, &format!("{} input {}", data.0.title, row.name), &row.help);
            let color =
                if row.caption.is_some() && row.source.is_none() { theme::DIM_TEXT } else { theme::TEXT };
            let name = text(ui, area, Align2::LEFT_CENTER, row.shown_name(), 12.5 * *zoom, color);
            if let Some(color) = row.swatch {
                ui.painter().rect_filled(
                    area.with_min_x(area.right() - 28.0 * *zoom).shrink(3.0 * *zoom),
                    2.0,
                    color,
                );
            } else {
                let rest = area.with_min_x(name.right() + 6.0 * *zoom);
                text(ui, rest, Align2::RIGHT_CENTER, &row.detail, 12.0 * *zoom, theme::DIM_TEXT);
            }
        }
        Vec::new()
    }
}

struct CardData<'a>(&'a Card, &'a PaintThumbnail<'a>);
type Responses<'a> = Vec<NodeResponse<Never, CardData<'a>>>;

impl<'a> NodeDataTrait for CardData<'a> {
    type Response = Never;
    type UserState = f32;
    type DataType = PinColor;
    type ValueType = Input<'a>;

    fn top_bar_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph<'a>, zoom: &mut f32) -> Responses<'a> {
        let area = line(ui, *zoom, &format!("Node {}", self.0.title), &self.0.help);
        let title = text(ui, area, Align2::LEFT_CENTER, &self.0.title, 14.0 * *zoom, Color32::WHITE);
        let rest = area.with_min_x(title.right() + 6.0 * *zoom);
        text(ui, rest, Align2::LEFT_CENTER, &self.0.kind, 11.0 * *zoom, Color32::from_white_alpha(150));
        Vec::new()
    }

    fn output_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph<'a>, zoom: &mut f32, name: &str) -> Responses<'a> {
        let area = line(ui, *zoom, &format!("{} output {name}", self.0.title), "");
        let label = text(ui, area, Align2::RIGHT_CENTER, name, 12.5 * *zoom, theme::TEXT);
        if let Some(row) = self.0.outputs.iter().find(|row| row.name == name) {
            let mut rest = area.with_max_x(label.left() - 6.0 * *zoom);
            if self.0.is_live && self.0.outputs.first().is_some_and(|first| first.name == name) {
                let mark = Align2::LEFT_CENTER.align_size_within_rect(Vec2::new(30.0, 14.0) * *zoom, rest);
                widgets::live_mark(ui, mark, &self.0.id);
                rest.min.x = mark.right() + 4.0 * *zoom;
            }
            text(ui, rest, Align2::LEFT_CENTER, &row.detail, 11.0 * *zoom, theme::type_color(row.ty));
        }
        Vec::new()
    }

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph<'a>, zoom: &mut f32) -> Responses<'a> {
        if self.0.has_thumbnail {
            ui.add_space(card::THUMBNAIL_GAP * *zoom);
            let (area, response) =
                ui.allocate_exact_size(Vec2::from(thumbnails::SIZE) * *zoom, Sense::hover());
            if let Some(kind) = (self.1)(ui.painter(), area, &self.0.id) {
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::WidgetType::Image,
                        true,
                        format!("{kind} of {}", self.0.id),
                    )
                });
            }
            ui.add_space(card::THUMBNAIL_GAP * *zoom);
        }
        if let Some(why) = &self.0.player_obstacle {
            let area = line(ui, *zoom, why, why);
            let color = theme::severity_color(Severity::Warning);
            text(ui, area, Align2::LEFT_CENTER, "Cannot ship in a mesh", 11.5 * *zoom, color);
        }
        if let Some((severity, message)) = &self.0.problem {
            ui.set_max_width((card::WIDTH - 2.0 * MARGIN) * *zoom);
            ui.add_space(3.0 * *zoom);
            ui.add(
                egui::Label::new(
                    RichText::new(message).size(11.5 * *zoom).color(theme::severity_color(*severity)),
                )
                .wrap(),
            );
        }
        Vec::new()
    }

    fn titlebar_color(&self, _: &Ui, _: NodeId, _: &Graph<'a>, _: &mut f32) -> Option<Color32> {
        Some(self.0.fill)
    }

    fn can_delete(&self, _: NodeId, _: &Graph<'a>, _: &mut f32) -> bool {
        false
    }
}

/// Takes one row of the card, and names it for screen readers.
fn line(ui: &mut Ui, zoom: f32, label: &str, help: &str) -> Rect {
    let size = vec2(card::WIDTH - 2.0 * MARGIN, card::ROW_HEIGHT) * zoom;
    let (area, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, label));
    if !help.is_empty() {
        response.on_hover_ui(|ui| {
            ui.reset_style();
            ui.label(help);
        });
    }
    area
}
