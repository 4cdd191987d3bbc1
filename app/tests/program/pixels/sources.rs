//! Clouds, gradients and patterns.

use super::*;

fn source(kind: &str, mut ports: Json) -> Json {
    ports["size"] = json!(SIZE);
    ports["pivot"] = json!([0, 0]);
    json!([kind, ports])
}

#[test]
fn clouds_of_each_kind_use_their_range_tile_and_close_their_loop() {
    let mut studio = Studio::new(&speckles());
    for kind in ["perlin", "cells", "ridged"] {
        let ports =
            json!({ "kind": kind, "cell": 7, "octaves": 2, "tile": true, "period": 2, "flow": [1, -1] });
        let nodes = json!({ "it": source("clouds", ports) });
        let [first, middle, last] = [0.0, 0.7, 1.9999].map(|seconds| studio.draw_at(&nodes, seconds));
        assert!(gap(&first, &last) < 0.5 && gap(&first, &middle) > 20.0, "{kind}");
        let reds = || middle.pixels().map(|pixel| pixel[0]);
        assert!(reds().max().unwrap() - reds().min().unwrap() > 170, "{kind}");

        let rows = |y| image::imageops::crop_imm(&middle, 0, y, SIZE[0], 1).to_image();
        let steepest = (1..SIZE[1]).map(|y| gap(&rows(y - 1), &rows(y))).fold(0.0, f64::max);
        assert!(gap(&rows(SIZE[1] - 1), &rows(0)) <= 1.3 * steepest, "{kind} has a seam");
    }
}

#[test]
fn a_gradient_runs_from_edge_to_edge_or_between_its_points() {
    type Place = fn([f64; 2]) -> f64;
    let cases: [(Json, Place); 5] = [
        (json!({}), |[u, _]| u),
        (json!({ "angle": -90 }), |[_, v]| 1.0 - v),
        (json!({ "start": [8, 0], "end": [16, 0] }), |[u, _]| 4.0 * u - 1.0),
        (json!({ "kind": "radial" }), |[u, v]| (2.0 * u - 1.0).hypot(2.0 * v - 1.0)),
        (json!({ "kind": "angular" }), |[u, v]| {
            ((3.0 * (v - 0.5)).atan2(4.0 * (u - 0.5)) / std::f64::consts::TAU).rem_euclid(1.0)
        }),
    ];
    let mut studio = Studio::new(&speckles());
    for (ports, place) in cases {
        let expected = by_formula(&speckles(), |uv, _| [place(uv), place(uv), place(uv), 1.0]);
        assert_eq!(share_unlike(&studio.draw(source("gradient", ports.clone())), &expected), 0.0, "{ports}");
    }
}

#[test]
fn a_pattern_repeats_and_slides() {
    let mut studio = Studio::new(&speckles());
    for kind in ["stripes", "checker", "grid", "dots"] {
        let plain = studio.draw(source("pattern", json!({ "kind": kind, "cell": 4 })));
        let slid = studio.draw(source("pattern", json!({ "kind": kind, "cell": 4, "offset": [11, 9] })));
        assert!(share_unlike(&slid, &rolled(&plain, 3, 1)) == 0.0 && slid != plain, "{kind}");
    }
}

#[test]
fn in_pixel_art_a_source_has_a_value_for_each_pixel_of_the_canvas_and_a_filter_for_each_of_its_pictures() {
    let mut studio = Studio::new(&speckles());
    studio.canvas["pixel_art"] = true.into();
    let nodes =
        |small: Json| json!({ "small": small, "it": ["transform", { "clip": "@small", "scale": 4 }] });
    let ramp = studio.draw_at(&nodes(json!(["gradient", { "size": [8, 6], "pivot": [0, 0] }])), 0.0);
    assert!((1..SIZE[0]).all(|x| ramp[(x, 0)][0] > ramp[(x - 1, 0)][0]));
    let dots =
        studio.draw_at(&nodes(json!(["dither", { "clip": "@art", "colors": ["black", "white"] }])), 0.0);
    assert!(dots.enumerate_pixels().all(|(x, y, pixel)| *pixel == dots[(x / 4 * 4, y / 4 * 4)]));
}
