//! Fits triangles round a silhouette.
//!
//! The whole of its rectangle is triangulated, and every triangle that touches the art is kept. So no art is lost,
//! however rough the outline is.

use indexmap::IndexSet;
use kurbo::{Point, Rect, Vec2};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::{
    Skin,
    outline::outlines,
    silhouette::{Grid, Silhouette},
};

/// In cells. The outline lies further from the art than it may stray, with room for a texel's filter.
const MARGIN: f64 = 3.6;
const TOLERANCE: f64 = 1.5;
const FILTER_REACH: f64 = 1.0;
/// About how many points a part gets inside its outline.
const INNER_POINTS: f64 = 40.0;
/// In cells. A thin part's triangles get no smaller.
const MIN_SPACING: f64 = 7.0;

type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// The mesh has no weights yet.
pub(super) fn triangulate(silhouette: &Silhouette) -> Skin {
    let Silhouette { grid, limit, to_rig } = silhouette;
    let spacing = (grid.cells_on().count() as f64 / INNER_POINTS).sqrt().max(MIN_SPACING);
    let mut mesh = Mesh::new();
    for polygon in outlines(&grid.grown(MARGIN), TOLERANCE, 1.3 * spacing) {
        add_outline(&mut mesh, &polygon, *limit);
    }
    let rim: Vec<Point> = mesh.vertices().map(|vertex| point_of(vertex.position())).collect();
    let is_roomy = |point: &Point| rim.iter().all(|other| other.distance(*point) > 0.6 * spacing);
    let inner = lattice(*limit, spacing).filter(|point| grid.is_on_at(*point)).filter(is_roomy);
    let Rect { x0, y0, x1, y1 } = *limit;
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
    // Without these, art that touches the border would keep a sliver that reaches a far corner.
    let border =
        (0..4).flat_map(|side| spaced(corners[side], corners[(side + 1) % 4], spacing)).filter(is_roomy);
    for point in inner.chain(border).chain(corners) {
        // Only a coordinate that is not finite is refused, and the grid has none.
        mesh.insert(Point2::new(point.x, point.y)).ok();
    }

    let art = grid.grown(FILTER_REACH);
    let mut used = IndexSet::new();
    let faces = mesh.inner_faces().filter(|face| touches(&art, face.positions().map(point_of)));
    let triangles =
        faces.map(|face| face.vertices().map(|vertex| used.insert_full(vertex.fix()).0 as u32)).collect();
    let points = used.iter().map(|vertex| *to_rig * point_of(mesh.vertex(*vertex).position())).collect();
    Skin { points, triangles, weights: Vec::new() }
}

fn add_outline(mesh: &mut Mesh, polygon: &[Point], limit: Rect) {
    let inside =
        |point: &Point| Point2::new(point.x.max(limit.x0).min(limit.x1), point.y.max(limit.y0).min(limit.y1));
    let corners: Vec<_> = polygon.iter().filter_map(|point| mesh.insert(inside(point)).ok()).collect();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
        // A side that would cross another is left out.
        mesh.try_add_constraint(*from, *to);
    }
}

/// Points between two others.
fn spaced(from: Point, to: Point, spacing: f64) -> impl Iterator<Item = Point> {
    let count = (from.distance(to) / spacing).ceil();
    (1..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
}

/// The corners of equal-sided triangles, centred on an area.
fn lattice(area: Rect, spacing: f64) -> impl Iterator<Item = Point> {
    let step = Vec2::new(spacing, spacing * 0.75_f64.sqrt());
    let columns = (area.width() / step.x / 2.0).ceil() as i32;
    let rows = (area.height() / step.y / 2.0).ceil() as i32;
    let row = move |row: i32| {
        let shift = f64::from(row & 1) / 2.0;
        let at = move |column| Vec2::new((f64::from(column) + shift) * step.x, f64::from(row) * step.y);
        (-columns..=columns).map(move |column| area.center() + at(column))
    };
    (-rows..=rows).flat_map(row).filter(move |point| area.inset(-1.0).contains(*point))
}

/// Whether a triangle, whose corners run with the x axis towards the y axis, overlaps a cell that is on.
fn touches(grid: &Grid, [a, b, c]: [Point; 3]) -> bool {
    let Rect { x0, y0, x1, y1 } = Rect::from_points(a, b).union_pt(c).expand();
    let overlaps = |x: i32, y: i32| {
        let middle = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
            let side = to - from;
            side.cross(middle - from) + side.x.abs().midpoint(side.y.abs()) > 0.0
        })
    };
    (y0 as i32..y1 as i32).any(|y| (x0 as i32..x1 as i32).any(|x| grid.is_on(x, y) && overlaps(x, y)))
}

fn point_of(position: Point2<f64>) -> Point {
    Point::new(position.x, position.y)
}
