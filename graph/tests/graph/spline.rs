//! `spline`.

use flipwire_graph::{Value, kurbo::Vec2, to_pico8};
use serde_json::{Value as Json, json};

use crate::project::{assert_numbers, assert_reports, compile, point};

#[test]
fn even_speed_covers_equal_distances_however_the_handles_lie() {
    let compiled = compile(
        json!({ "s": ["spline", { "points": "M0 0 C0 0 10 0 100 0 Q200 0 200 80 A40 40 0 0 1 120 80" }] }),
    );
    let points: Vec<Vec2> = (0..=400).map(|step| point(&compiled, "s", f64::from(step) / 400.0)).collect();
    let first = (points[1] - points[0]).length();
    assert!(points.array_windows().all(|[a, b]| ((*b - *a).length() / first - 1.0).abs() < 1e-3));
    assert_numbers(&compiled, "s.angle", &[(0.0, 0.0), (0.1, 0.0)]);
}

#[test]
fn segment_speed_shares_time_by_length_and_runs_each_parameter_evenly() {
    let points = [0, 0, 0, 0, 0, 0, 80, 0, 80, 0, 80, 80, 80, 160, 80, 240];
    let compiled =
        compile(json!({ "s": ["spline", { "points": points, "speed": "segment", "duration": 4 }] }));
    for (seconds, expected) in [(0.5, (10.0, 0.0)), (1.0, (80.0, 0.0)), (2.5, (80.0, 120.0))] {
        assert!((point(&compiled, "s", seconds) - expected.into()).length() < 1e-9);
    }
    assert_numbers(&compiled, "s.angle", &[(0.0, 0.0), (1.0, 90.0)]);
}

#[test]
fn a_pasted_list_comes_back_out_as_it_went_in() {
    let list = "1,-2,3.5,4,5,6,7,8,7,8,9,10,11,12,13,14,20,20,21,21,22,22,23,23";
    let pasted = [
        json!(list),
        json!(format!("\"{list}\"\n")),
        json!(list.replace(',', ",\r\n\t ") + ","),
        format!("[{list}]").parse::<Json>().unwrap(),
    ];
    for points in pasted {
        let compiled = compile(json!({ "s": ["spline", { "points": points }] }));
        let Value::Path(path) = compiled.value("s.path").unwrap() else { panic!() };
        assert_eq!(to_pico8(&path.at(0.0).unwrap()), format!("\"{list}\""));
    }
}

#[test]
fn an_overshooting_ease_carries_on_along_the_last_heading() {
    let compiled = compile(
        json!({ "s": ["spline", { "points": "M0 0 H50 V50" }], "e": ["ease", { "clip": "@s", "curve": "back_out" }] }),
    );
    assert!((point(&compiled, "e", 0.5) - Vec2::new(50.0, 58.76975)).length() < 1e-4);
}

#[test]
fn a_degenerate_path_stands_still_or_is_explained() {
    for points in [json!("M5 5"), json!("M5 5 Z"), json!([5, 5, 5, 5, 5, 5, 5, 5])] {
        let compiled = compile(json!({ "s": ["spline", { "points": points }] }));
        assert_eq!(point(&compiled, "s", 0.5), Vec2::new(5.0, 5.0));
        assert_numbers(&compiled, "s.angle", &[(0.5, 0.0)]);
    }
    let cases = [
        ("", "0 numbers"),
        ("1,2,3", "eight"),
        ("1,2,x", "`x`"),
        ("Z", "start with M"),
        ("M0 0 L", "SVG"),
        ("M0 0 L1e99 0", "limit"),
        ("M0 0 A1e300 1e300 0 1 1 1 1", "limit"),
    ];
    for (points, word) in cases {
        assert_reports(
            &compile(json!({ "s": ["spline", { "points": points }] })),
            &["`s`", "`points`", word],
        );
    }
}
