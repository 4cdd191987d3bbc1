//! Cuts quads that reach very far down to the view. Hardware would do it in single precision, and badly.

use flipwire_graph::kurbo::Rect;

/// Single precision still holds 1/256 pixel at this distance.
pub(super) const FAR_PIXELS: f64 = 32_768.0;

/// x and y, u and v, and a premultiplied colour.
pub(super) type Vertex = [f64; 8];

/// The part of a quad inside `area`, as quads with two equal corners.
pub(super) fn inside(area: Rect, [a, b, c, d]: [Vertex; 4]) -> Vec<[Vertex; 4]> {
    let edges = [(0, area.x0, 1.0), (0, area.x1, -1.0), (1, area.y0, 1.0), (1, area.y1, -1.0)];
    let fan = |polygon: Vec<Vertex>| -> Vec<_> {
        polygon.array_windows().skip(1).map(|&[near, far]| [polygon[0], near, far, far]).collect()
    };
    [[a, b, c], [a, c, d]]
        .into_iter()
        .flat_map(|triangle| fan(edges.into_iter().fold(triangle.into(), cut)))
        .collect()
}

fn cut(polygon: Vec<Vertex>, (axis, edge, inwards): (usize, f64, f64)) -> Vec<Vertex> {
    let is_inside = |vertex: &Vertex| (vertex[axis] - edge) * inwards >= 0.0;
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend(is_inside(from).then_some(*from));
        if is_inside(from) != is_inside(to) {
            // Always from the inner end, so that the two triangles on an edge find the same point.
            let (inner, outer) = if is_inside(from) { (from, to) } else { (to, from) };
            let share = (edge - inner[axis]) / (outer[axis] - inner[axis]);
            let part = |index: usize| {
                if index == axis { edge } else { inner[index] + (outer[index] - inner[index]) * share }
            };
            kept.push(std::array::from_fn(part));
        }
    }
    kept
}
