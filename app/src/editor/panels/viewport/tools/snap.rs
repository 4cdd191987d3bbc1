//! Draws a drag to whole pixels, and to the edges and middles of the canvas and of other things.

use eframe::egui::{Color32, Painter, Shape};
use flipwire_graph::kurbo::{Point, Rect, Vec2};

use super::Piece;
use crate::editor::{
    panels::viewport::{canvas::Projection, handle::Scene},
    preview::clip,
};

/// A guide draws in what comes this near to it.
const REACH_POINTS: f64 = 5.0;
/// Only this many layers, from the front, give guides.
const MAX_LAYERS: usize = 200;
const GUIDE_COLOR: Color32 = Color32::from_rgb(0xff, 0x5c, 0xc8);

/// What a drag moves that can snap, in the picture's coordinates.
#[derive(Clone)]
pub(crate) struct Snap {
    /// Away from any guide, it lands on the grid.
    point: Point,
    /// A box whose edges and middle snap too.
    area: Option<Rect>,
    /// The pixels from one line of the grid to the next.
    grid: f64,
    against: Against,
}

/// What gives guides, beside the canvas.
#[derive(Clone)]
enum Against {
    /// Every layer but these, which move, and those inside them.
    AllBut(Vec<usize>),
    Box(Rect),
}

/// The lines that one drag can snap to. They stay where they were when it began.
pub(crate) struct Guides {
    snap: Snap,
    /// The x of each upright one, and the y of each level one.
    lines: [Vec<f64>; 2],
}

/// How far a drag goes once it has snapped, and the guide that holds it along each axis.
pub(crate) struct Snapped {
    pub(crate) by: Vec2,
    pub(crate) lines: [Option<f64>; 2],
}

impl Snap {
    /// A point that belongs to a layer.
    pub(crate) fn of_point(point: Point, layer: Option<usize>) -> Self {
        Self { point, area: None, grid: 1.0, against: Against::AllBut(layer.into_iter().collect()) }
    }

    /// The corner of a shape, which lies between pixels if its size is odd.
    pub(crate) fn of_corner(point: Point, layer: Option<usize>) -> Self {
        Self { grid: 0.5, ..Self::of_point(point, layer) }
    }

    /// Things that move together, within this box.
    pub(crate) fn of_things(pieces: &[Piece], area: Rect) -> Option<Self> {
        let against = Against::AllBut(pieces.iter().filter_map(|piece| piece.layer).collect());
        Some(Self { point: pieces.last()?.pivot(), area: Some(area), grid: 1.0, against })
    }

    /// A pivot snaps to the box of its own thing. A joint lies among others, whose edges would only be in the way.
    pub(crate) fn of_pivot(point: Point, piece: &Piece) -> Self {
        Self { point, area: None, grid: 1.0, against: Against::Box(piece.bounds()) }
    }

    pub(crate) fn guides(self, scene: &Scene<'_>) -> Guides {
        let canvas = scene.sampled.map(|sampled| clip::area_of(sampled.request.clip.view));
        let mut points: Vec<Point> = canvas.into_iter().flat_map(landmarks).collect();
        match &self.against {
            Against::Box(area) => points.extend(landmarks(*area)),
            Against::AllBut(moved) => {
                let tree = scene.tree;
                let is_still = |index: &usize| !tree.lineage(*index).any(|outer| moved.contains(&outer));
                let shown = (0..tree.layers.len())
                    .filter(|index| !tree.layers[*index].is_own_art && !tree.is_hidden(*index));
                for piece in
                    shown.filter(is_still).take(MAX_LAYERS).filter_map(|index| Piece::of_layer(scene, index))
                {
                    points.extend(landmarks(piece.bounds()));
                    points.extend(piece.mount.has_placer().then(|| piece.pivot()));
                }
            }
        }
        Guides {
            snap: self,
            lines: [0, 1].map(|axis| points.iter().map(|point| along(*point, axis)).collect()),
        }
    }
}

impl Guides {
    pub(crate) fn snap(&self, by: Vec2, projection: Projection) -> Snapped {
        let reach = REACH_POINTS * projection.point_size();
        let Snap { point, area, grid, .. } = self.snap;
        let moving: Vec<Point> = std::iter::once(point).chain(area.into_iter().flat_map(landmarks)).collect();
        let [(x, upright), (y, level)] = [0, 1].map(|axis| {
            let by = along(by.to_point(), axis);
            let gaps = moving.iter().flat_map(|own| {
                self.lines[axis].iter().map(move |line| (line - along(*own, axis) - by, *line))
            });
            let nearest =
                gaps.filter(|(gap, _)| gap.abs() <= reach).min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            let start = along(point, axis);
            nearest.map_or((((start + by) / grid).round() * grid - start, None), |(gap, line)| {
                (by + gap, Some(line))
            })
        });
        Snapped { by: Vec2::new(x, y), lines: [upright, level] }
    }
}

impl Snapped {
    pub(crate) fn paint(&self, painter: &Painter, projection: Projection) {
        let area = painter.clip_rect();
        let on_screen = |line: f64| projection.to_screen(Point::new(line, line));
        let stroke = (1.0, GUIDE_COLOR);
        painter.extend(self.lines[0].map(|x| Shape::vline(on_screen(x).x, area.y_range(), stroke)));
        painter.extend(self.lines[1].map(|y| Shape::hline(area.x_range(), on_screen(y).y, stroke)));
    }
}

/// Between them, these have the coordinates of a box's middle and of all its edges.
fn landmarks(area: Rect) -> [Point; 3] {
    [area.center(), Point::new(area.x0, area.y0), Point::new(area.x1, area.y1)]
}

fn along(point: Point, axis: usize) -> f64 {
    [point.x, point.y][axis]
}
