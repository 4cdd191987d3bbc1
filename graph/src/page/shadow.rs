//! Soft shadows, made of quads whose corners fade out.

use kurbo::{Point, Vec2};

use crate::{
    Color, Quad, Texture,
    path::unit,
    picture::{Face, Vertex},
};

pub(super) fn ink(opacity: f64) -> Color {
    Color([0.0, 0.0, 0.0, opacity.clamp(0.0, 1.0) as f32])
}

/// A shadow round the convex hull of `points`, fading out over `blur` pixels.
pub(super) fn soft(points: Vec<Point>, blur: f64, opacity: f64, quads: &mut Vec<Quad>) {
    /// Each ring's distance and opacity, as shares. Two rings bend the falloff, which hides its rim.
    const RINGS: [(f64, f64); 3] = [(0.0, 1.0), (0.35, 0.35), (1.0, 0.0)];
    let hull = convex_hull(points);
    let edges = hull.iter().zip(hull.iter().cycle().skip(1));
    let edges: Vec<(Point, Vec2)> =
        edges.filter_map(|(from, to)| Some((*to, -unit(*to - *from)?.turn_90()))).collect();
    // Each corner is rounded by spokes that swing from one edge's normal to the next's.
    let mut spokes = Vec::new();
    for (&(corner, before), &(_, after)) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let between = [0.3, 0.5, 0.7]
            .into_iter()
            .filter(|_| before.dot(after) < 0.9)
            .filter_map(|t| unit(before.lerp(after, t)));
        spokes.extend(std::iter::once(before).chain(between).chain([after]).map(|normal| (corner, normal)));
    }
    let face = Face::plain(Texture::solid());
    let vertex = |((corner, normal), (reach, share)): ((Point, Vec2), (f64, f64))| Vertex {
        at: corner + normal * blur * reach,
        uv: Vec2::ZERO,
        tint: ink(opacity * share),
    };
    for (&a, &b) in spokes.iter().zip(spokes.iter().cycle().skip(1)) {
        quads.extend(
            RINGS.array_windows().map(|&[inner, outer]| {
                face.quad([(a, inner), (b, inner), (b, outer), (a, outer)].map(vertex))
            }),
        );
    }
}

/// Clockwise on screen, by Andrew's monotone chain.
fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).cross(point - b) <= 1e-9) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}
