//! Cuts a layer's content up along the quads that show the layer, so that no player needs a render target.

use flipwire_graph::kurbo::{Affine, Point, Rect};

use super::run::{Run, Vertex, spanning};

/// A point this near to an edge, in pixels, is on it.
const SLACK: f64 = 1e-4;
/// A block is not taken apart to cut off this little, by which a pen's marks can reach past their own layer.
const BLOCK_SLACK: f64 = 0.02;

/// The quads that show a layer.
pub(super) struct Carrier {
    pieces: Vec<Piece>,
}

/// A convex part of a quad, across which everything changes evenly.
struct Piece {
    /// Clockwise, in the layer's own space.
    outline: Vec<Point>,
    bounds: Rect,
    triangle: [Vertex; 3],
    /// From the layer's space to shares of the triangle's second and third corners.
    to_shares: Affine,
}

impl Carrier {
    /// The quads' UVs span `frame`.
    pub(super) fn new(quads: &[[Vertex; 4]], frame: Rect) -> Self {
        let place = |vertex: Vertex| {
            Point::new(frame.x0 + vertex.uv.x * frame.width(), frame.y0 + vertex.uv.y * frame.height())
        };
        Self { pieces: quads.iter().flat_map(|quad| Piece::of_quad(*quad, quad.map(place))).collect() }
    }

    /// Whether it only moves, turns, scales and shears.
    pub(super) fn is_flat(&self) -> bool {
        self.pieces.len() == 1
    }

    pub(super) fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Adds what shows of a run to `carried`, as [`carry`](Self::carry) has it. A block stays whole if it can.
    pub(super) fn carry_run(&self, mut run: Run, is_open: bool, carried: &mut Vec<Run>) {
        let Some(outline) = run.block.as_ref().and(run.quads.first()) else {
            run.quads = self.carry(&run.quads, is_open);
            carried.extend((!run.quads.is_empty()).then_some(run));
            return;
        };
        let corners = outline.map(|vertex| vertex.at);
        if let [only] = self.pieces.as_slice()
            && only.triangle.iter().all(|vertex| vertex.color == only.triangle[0].color)
            && only.edges().all(|edge| corners.iter().all(|corner| depth(edge, *corner) >= -BLOCK_SLACK))
        {
            run.quads = self.carry(&run.quads, true);
            carried.push(run);
        } else if self.pieces.iter().any(|piece| piece.bounds.overlaps(bounds_of(&corners))) {
            run.opened().into_iter().for_each(|part| self.carry_run(part, is_open, carried));
        }
    }

    /// The parts of `content` that show, where they show. A [flat](Self::is_flat) carrier cuts nothing off
    /// if it `is_open`.
    fn carry(&self, content: &[[Vertex; 4]], is_open: bool) -> Vec<[Vertex; 4]> {
        let mut carried = Vec::new();
        let areas: Vec<Rect> = content.iter().map(|quad| bounds_of(&quad.map(|vertex| vertex.at))).collect();
        let keeps_all = is_open && self.is_flat();
        for outer in &self.pieces {
            let moved = |inner: Vertex| {
                let Vertex { at, color, .. } = outer.vertex_at(inner.at);
                Vertex { at, uv: inner.uv, color: std::array::from_fn(|at| color[at] * inner.color[at]) }
            };
            // A bent part has hundreds of pieces, and each meets few of the quads.
            let near = outer.bounds.inflate(BLOCK_SLACK, BLOCK_SLACK);
            for (quad, area) in
                content.iter().zip(&areas).filter(|(_, area)| keeps_all || near.overlaps(**area))
            {
                let corners = quad.map(|vertex| vertex.at);
                if keeps_all || corners.iter().all(|corner| outer.holds(*corner)) {
                    carried.push(quad.map(moved));
                } else if outer.bounds.overlaps(*area) {
                    for inner in Piece::of_quad(*quad, corners) {
                        let shared = inner.edges().fold(outer.outline.clone(), cut);
                        let shared = shared.into_iter().map(|at| moved(Vertex { at, ..inner.vertex_at(at) }));
                        carried.extend(fan(&shared.collect::<Vec<_>>()));
                    }
                }
            }
        }
        carried
    }
}

impl Piece {
    /// The whole quad if it is even, and else its triangles. `places` are its corners in the layer's space.
    fn of_quad(quad: [Vertex; 4], places: [Point; 4]) -> Vec<Self> {
        let of_triangle = |corners: [usize; 3]| {
            let span = spanning(corners.map(|corner| places[corner]));
            let outline = corners.map(|corner| places[corner]).into();
            let piece = || Self::new(outline, corners.map(|corner| quad[corner]), span);
            (span.determinant().abs() > SLACK * SLACK).then(piece)
        };
        let halves: Vec<Self> = [[0, 1, 2], [0, 2, 3]].into_iter().filter_map(of_triangle).collect();
        let turns: Vec<f64> = (0..4)
            .map(|corner| spanning([0, 1, 2].map(|step| places[(corner + step) % 4])).determinant())
            .collect();
        let is_convex = turns.iter().all(|turn| *turn > 0.0) || turns.iter().all(|turn| *turn < 0.0);
        let (corners, other) = if turns[0].abs() > turns[2].abs() { ([0, 1, 2], 3) } else { ([0, 2, 3], 1) };
        let whole = of_triangle(corners).filter(|half| {
            let guess = half.vertex_at(places[other]);
            let real = quad[other];
            let is_tinted_evenly =
                (0..4).all(|channel| (guess.color[channel] - real.color[channel]).abs() < 1e-3);
            is_convex
                && is_tinted_evenly
                && guess.at.distance(real.at) < 1e-2
                && guess.uv.distance(real.uv) < 1e-5
        });
        whole.map_or(halves, |half| vec![Self::new(places.into(), half.triangle, half.to_shares.inverse())])
    }

    fn new(mut outline: Vec<Point>, triangle: [Vertex; 3], span: Affine) -> Self {
        if span.determinant() < 0.0 {
            outline.reverse();
        }
        Self { bounds: bounds_of(&outline), outline, triangle, to_shares: span.inverse() }
    }

    fn vertex_at(&self, place: Point) -> Vertex {
        let Point { x: of_b, y: of_c } = self.to_shares * place;
        let [a, b, c] = self.triangle;
        let point = |[a, b, c]: [Point; 3]| a + (b - a) * of_b + (c - a) * of_c;
        let channel = |index: usize| {
            let [a, b, c] = self.triangle.map(|vertex| f64::from(vertex.color[index]));
            (a + (b - a) * of_b + (c - a) * of_c) as f32
        };
        Vertex {
            at: point([a.at, b.at, c.at]),
            uv: point([a.uv, b.uv, c.uv]),
            color: std::array::from_fn(channel),
        }
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        around(&self.outline)
    }

    fn holds(&self, point: Point) -> bool {
        self.edges().all(|edge| depth(edge, point) >= -SLACK)
    }
}

fn around(polygon: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// How far a point lies inside an edge.
fn depth([from, to]: [Point; 2], point: Point) -> f64 {
    (to - from).cross(point - from) / (to - from).hypot2().sqrt()
}

/// The part of a convex polygon that lies inside an edge: one step of Sutherland and Hodgman's method.
fn cut(polygon: Vec<Point>, edge: [Point; 2]) -> Vec<Point> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for [from, to] in around(&polygon) {
        let start = depth(edge, from);
        let end = depth(edge, to);
        kept.extend((start >= -SLACK).then_some(from));
        if start.min(end) < -SLACK && start.max(end) > SLACK {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

fn fan(polygon: &[Vertex]) -> impl Iterator<Item = [Vertex; 4]> {
    let last = polygon.len().saturating_sub(1);
    (1..last)
        .step_by(2)
        .map(move |next| [0, next, next + 1, last.min(next + 2)].map(|corner| polygon[corner]))
}

fn bounds_of(points: &[Point]) -> Rect {
    points.iter().map(|point| Rect::from_points(*point, *point)).reduce(|a, b| a.union(b)).unwrap_or_default()
}
