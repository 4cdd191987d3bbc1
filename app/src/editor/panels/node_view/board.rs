//! Where every card and wire lies in the graph. It is kept from frame to frame, so that a frame need only pick out
//! what is in view.

use std::sync::Arc;

use eframe::egui::{Color32, Mesh, Pos2, Rect, Vec2, vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Positions,
    card::{self, Card, Pin},
};
use crate::editor::panels::{theme, widgets::camera::Camera};

#[derive(Default)]
pub(super) struct Board {
    /// That of each card.
    pub(super) areas: Vec<Rect>,
    pub(super) links: Vec<Link>,
    /// Each card's index.
    indices: FxHashMap<String, usize>,
    /// All cards and wires, and the view that they were painted for.
    crowd: Option<(Camera, Rect, Arc<Mesh>)>,
    /// All cards, as the overview shows them.
    map: Option<(Camera, Arc<Mesh>)>,
}

/// A wire.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) from: Place,
    pub(super) to: Place,
    color: Color32,
}

/// A pin, by its card and its place among that card's inputs and then outputs.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) card: usize,
    pub(super) row: usize,
}

impl Board {
    pub(super) fn new(cards: &[Card], positions: &Positions) -> Self {
        let mut outputs = FxHashMap::default();
        for (index, card) in cards.iter().enumerate() {
            for (row, output) in (card.inputs.len()..).zip(&card.outputs) {
                if let Pin::Output(source) = &output.pin {
                    outputs.insert(source.as_str(), Place { card: index, row });
                }
            }
        }
        let inputs = cards.iter().enumerate().flat_map(|(index, card)| {
            card.inputs.iter().enumerate().map(move |(row, input)| (Place { card: index, row }, input))
        });
        let links = inputs.filter_map(|(to, input)| {
            Some(Link {
                from: *outputs.get(input.source.as_deref()?)?,
                to,
                color: theme::type_color(input.ty),
            })
        });
        Self {
            areas: cards.iter().map(|card| card.area_among(positions)).collect(),
            links: links.collect(),
            indices: cards.iter().enumerate().map(|(index, card)| (card.id.clone(), index)).collect(),
            crowd: None,
            map: None,
        }
    }

    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        self.indices.get(id).copied()
    }

    pub(super) fn move_card(&mut self, id: &str, to: Pos2) {
        if let Some(index) = self.index_of(id).filter(|index| self.areas[*index].min != to) {
            self.areas[index] = Rect::from_min_size(to, self.areas[index].size());
            self.crowd = None;
            self.map = None;
        }
    }

    pub(super) fn extent(&self) -> Rect {
        self.areas.iter().fold(Rect::NOTHING, |all, area| all.union(*area))
    }

    /// The cards that reach into a part of the graph, back to front.
    pub(super) fn cards_in(&self, part: Rect) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.areas.len()).filter(move |index| self.areas[*index].intersects(part))
    }

    /// Near enough for a card that is not drawn in full.
    pub(super) fn ends(&self, link: &Link) -> [Pos2; 2] {
        let below_top = |place: Place| vec2(0.0, card::FIRST_PIN + card::ROW_HEIGHT * place.row as f32);
        [
            self.areas[link.from.card].right_top() + below_top(link.from),
            self.areas[link.to.card].left_top() + below_top(link.to),
        ]
    }

    /// The cards in `screen` as plain boxes, over their wires as straight lines.
    pub(super) fn crowd(&mut self, cards: &[Card], camera: Camera, screen: Rect) -> Arc<Mesh> {
        if let Some((.., mesh)) =
            self.crowd.as_ref().filter(|(own, area, _)| (*own, *area) == (camera, screen))
        {
            return mesh.clone();
        }
        let mut mesh = Mesh::default();
        let mut taken = FxHashSet::default();
        for link in &self.links {
            let [from, to] = self.ends(link).map(|end| camera.to_screen(end));
            if Rect::from_two_pos(from, to).intersects(screen) && taken.insert(whole_points(from, to)) {
                add_line(&mut mesh, from, to, link.color);
            }
        }
        self.add_boxes(&mut mesh, cards, camera, screen);
        self.crowd.insert((camera, screen, Arc::new(mesh))).2.clone()
    }

    pub(super) fn map(&mut self, cards: &[Card], camera: Camera) -> Arc<Mesh> {
        if let Some((_, mesh)) = self.map.as_ref().filter(|(own, _)| *own == camera) {
            return mesh.clone();
        }
        let mut mesh = Mesh::default();
        self.add_boxes(&mut mesh, cards, camera, Rect::EVERYTHING);
        self.map.insert((camera, Arc::new(mesh))).1.clone()
    }

    /// Each is at least a point wide and high. Of those that fall on the same points, one stands for all.
    fn add_boxes(&self, mesh: &mut Mesh, cards: &[Card], camera: Camera, screen: Rect) {
        let mut taken = FxHashSet::default();
        for (area, card) in self.areas.iter().map(|area| camera.rect_to_screen(*area)).zip(cards) {
            if area.intersects(screen) && taken.insert(whole_points(area.min, area.max)) {
                mesh.add_colored_rect(
                    Rect::from_min_size(area.min, area.size().max(Vec2::splat(1.0))),
                    card.fill,
                );
            }
        }
    }
}

fn whole_points(from: Pos2, to: Pos2) -> [i32; 4] {
    [from.x as i32, from.y as i32, to.x as i32, to.y as i32]
}

fn add_line(mesh: &mut Mesh, from: Pos2, to: Pos2, color: Color32) {
    let side = (to - from).normalized().rot90() / 2.0;
    let first = mesh.vertices.len() as u32;
    for corner in [from - side, from + side, to + side, to - side] {
        mesh.colored_vertex(corner, color);
    }
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first, first + 2, first + 3);
}
