//! `page_curl` and `book`.

use flipwire_graph::{
    Compiled, Paint, Quad,
    kurbo::{Point, Rect, Vec2},
};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, compile, merged, quads};

fn page(ports: Json) -> Compiled {
    let ports =
        merged(json!({ "front": "@front", "back": "@back", "size": [200, 300], "shading": 0 }), ports);
    let nodes = json!({ "front": ["image", { "source": "front.png" }], "back": ["image", { "source": "back.png" }], "page": ["page_curl", ports] });
    Project::new().with_image("front.png", 2, 3).with_image("back.png", 2, 3).compile(nodes)
}

fn source(quad: &Quad) -> &str {
    match quad.texture.paint() {
        Paint::Image { source, .. } => source.as_deref().unwrap(),
        Paint::Layer { .. } => "layer",
        _ => "plain",
    }
}

/// Each corner, with where it lies on the flat right-hand page.
fn vertices(quad: &Quad) -> impl Iterator<Item = (Point, Point)> {
    let is_back = source(quad) == "back.png";
    let flat = move |[u, v]: [f32; 2]| {
        Point::new(200.0 * f64::from(if is_back { 1.0 - u } else { u }), 300.0 * f64::from(v))
    };
    quad.corners.into_iter().zip(quad.uvs.map(flat))
}

#[test]
fn strips_follow_their_formula() {
    // At p = 1/2 the radius is 0.7 w u, and the angle 180° (1/2 + 2^-u) / 2 backward, and its supplement forward.
    for (direction, x, face) in [("forward", 22.373, "back.png"), ("backward", -22.373, "front.png")] {
        let strips = quads(
            &page(json!({ "progress": 0.5, "direction": direction, "divisions": [0, 0.5, 1] })),
            "page",
            0.0,
        );
        assert!(strips[0].corners[1].distance(Point::new(x, -66.328)) < 0.01, "{:?}", strips[0].corners);
        assert!(strips[1].corners[2].distance(Point::new(0.0, 160.0)) < 1e-9);
        assert_eq!((strips.len(), source(&strips[1])), (2, face));
    }
}

#[test]
fn an_unwired_page_turns_once_in_its_direction() {
    for (model, width) in [("strips", 220.0), ("corner", 200.0)] {
        for (direction, [start, end]) in [("forward", [0.0, 2.0]), ("backward", [2.0, 0.0])] {
            let compiled =
                page(json!({ "model": model, "direction": direction, "duration": 2, "thickness": 0 }));
            for (seconds, face, edge) in [(start, "front.png", width), (end, "back.png", -width)] {
                let shown: Vec<Quad> = quads(&compiled, "page", seconds)
                    .into_iter()
                    .filter(|quad| quad.bounds().area() > 1e-6)
                    .collect();
                assert!(shown.iter().all(|quad| source(quad) == face), "{model} {direction}");
                let all = shown.iter().flat_map(vertices);
                assert!(
                    { all }.all(|(at, flat)| at.distance(Point::new(flat.x * edge / 200.0, flat.y)) < 1e-4),
                    "{model} {direction}"
                );
            }
        }
    }
}

#[test]
fn curled_paper_never_stretches_or_leaves_the_spine_wherever_it_is_pulled() {
    let pulls = (0..49).map(|index| json!({ "pull": [index % 7 * 130 - 400, index / 7 * 150 - 200] }));
    let turns = (1..20).flat_map(|step| {
        ["top", "bottom"].map(|corner| json!({ "progress": f64::from(step) / 20.0, "corner": corner }))
    });
    for ports in pulls.chain(turns) {
        let bands = quads(&page(merged(json!({ "model": "corner" }), ports.clone())), "page", 0.0);
        let all: Vec<(Point, Point)> = bands.iter().flat_map(vertices).collect();
        assert!(
            all.iter().all(|(a, flat_a)| all
                .iter()
                .all(|(b, flat_b)| a.distance(*b) <= flat_a.distance(*flat_b) + 1e-3)),
            "{ports}"
        );
        assert!(
            all.iter().filter(|(_, flat)| flat.x < 1e-4).all(|(at, flat)| at.distance(*flat) < 1e-2),
            "{ports}"
        );
        let area = |quad: &Quad| {
            let flat: Vec<Point> = vertices(quad).map(|(_, flat)| flat).collect();
            (flat[2] - flat[0]).cross(flat[3] - flat[1]).abs() / 2.0
        };
        assert!((bands.iter().map(area).sum::<f64>() - 60_000.0).abs() < 1.0, "{ports}");
    }
}

#[test]
fn the_corner_goes_where_it_is_pulled() {
    for ports in [json!({ "pull": [60, 210] }), json!({ "pull": "M200 300 L-80 120", "progress": 0.5 })] {
        let bands = quads(&page(merged(json!({ "model": "corner" }), ports)), "page", 0.0);
        let corner = bands
            .iter()
            .flat_map(vertices)
            .find(|(_, flat)| flat.distance(Point::new(200.0, 300.0)) < 1e-3)
            .unwrap()
            .0;
        assert!((corner.to_vec2() - Vec2::new(60.0, 210.0)).length() < 1e-3);
    }
}

#[test]
fn a_shadow_falls_only_while_a_page_turns_and_a_hard_edged_one_only_on_another_page() {
    let shadows = |compiled: &Compiled, id: &str, seconds| -> Vec<Quad> {
        quads(compiled, id, seconds)
            .into_iter()
            .filter(|quad| quad.colors.iter().all(|color| color.0[..3] == [0.0; 3]))
            .collect()
    };
    let curl = page(json!({ "model": "corner", "shading": 1 }));
    assert_eq!(
        [0.0, 0.4, 1.0].map(|seconds| shadows(&curl, "page", seconds).is_empty()),
        [true, false, true]
    );
    assert!(shadows(&page(json!({ "shading": 1 })), "page", 0.4).is_empty());
    let opening =
        compile(json!({ "p": ["rect", {}], "book": ["book", { "pages": ["@p", "@p", "@p"], "page": 0.5 }] }));
    let cast = shadows(&opening, "book", 0.0);
    assert!(!cast.is_empty() && cast.iter().all(|quad| quad.bounds().x0 >= 0.0));
}

#[test]
fn a_slight_pull_any_way_moves_the_paper_only_slightly() {
    for pull in [[201, 301], [199, 302], [202, 299], [199, 299]] {
        let bands = quads(&page(json!({ "model": "corner", "pull": pull })), "page", 0.0);
        assert!(bands.iter().flat_map(vertices).all(|(at, flat)| at.distance(flat) < 2.0), "{pull:?}");
    }
}

#[test]
fn only_a_face_that_is_not_one_quad_needs_a_layer() {
    let compiled = Project::new().with_image("a.png", 4, 2).compile(json!({
        "cell": ["frames", { "source": "a.png", "cell": [2, 2] }],
        "mirrored": ["transform", { "clip": "@cell", "scale": [-3, 1] }],
        "pair": ["stack", { "clips": ["@cell", "@cell"] }],
        "page": ["page_curl", { "front": "@mirrored", "back": "@pair" }],
        "cut": ["crop", { "clip": "@pair", "size": [1, 8] }],
    }));
    let first = &quads(&compiled, "page", 0.0)[0];
    assert_eq!((source(first), first.uvs[0]), ("a.png", [1.0, 0.0]));
    assert_eq!(source(&quads(&compiled, "page", 1.0)[8]), "layer");
    assert_eq!(quads(&compiled, "cut", 0.0)[0].bounds(), Rect::new(-0.5, -4.0, 0.5, 4.0));
}

#[test]
fn a_book_shows_the_right_pages_forwards_and_back() {
    let book = |ports: Json| {
        let pages =
            (0..5).map(|red| (format!("p{red}"), json!(["rect", { "color": format!("#0{red}0000") }])));
        let ports = merged(
            json!({ "pages": ["@p0", "@p1", "@p2", "@p3", "@p4"], "model": "corner", "shading": 0 }),
            ports,
        );
        compile(pages.chain([("book".to_owned(), json!(["book", ports]))]).collect())
    };
    let shown = |compiled: &Compiled, seconds| {
        let mut reds: Vec<u8> =
            quads(compiled, "book", seconds).iter().map(|quad| quad.colors[0].to_bytes()[0]).collect();
        reds.dedup();
        reds
    };
    let forward = book(json!({}));
    assert_eq!(forward.value("book").unwrap().length().to_string(), "3.5 s");
    assert_eq!(
        [0.0, 1.0, 1.7, 2.5, 3.5].map(|t| shown(&forward, t)),
        [vec![0], vec![2, 0, 1], vec![1, 2], vec![1, 4, 2, 3], vec![3, 4]]
    );
    assert_eq!(
        [0.0, 3.5].map(|t| shown(&book(json!({ "direction": "backward" })), t)),
        [vec![3, 4], vec![0]]
    );
    assert_eq!(shown(&book(json!({ "page": 99 })), 0.0), [3, 4]);
}

#[test]
fn a_page_that_cannot_exist_is_explained() {
    assert_reports(&page(json!({ "size": [0, 10] })), &["`page`", "`size`", "above 0"]);
    assert_reports(&page(json!({ "divisions": [0, 0.6, 0.5, 1] })), &["`divisions`", "rise"]);
    assert!(quads(&compile(json!({ "book": ["book", {}] })), "book", 0.0).is_empty());
}
