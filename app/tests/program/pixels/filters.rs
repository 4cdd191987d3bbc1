//! Each filter follows its rule.

use std::collections::BTreeSet;

use super::*;

type Formula = fn([f64; 4]) -> [f64; 4];

fn each_channel([r, g, b, a]: [f64; 4], change: fn(f64) -> f64) -> [f64; 4] {
    [change(r), change(g), change(b), a]
}

#[test]
fn colour_filters_follow_their_formulas() {
    let cases: [(&str, Json, Formula); 8] = [
        ("levels", json!({ "low": 0.2, "high": 0.8, "gamma": 0.5 }), |c| {
            each_channel(c, |v| ((v - 0.2) / 0.6).clamp(0.0, 1.0).powi(2))
        }),
        ("levels", json!({ "low": 1, "high": 0 }), |c| each_channel(c, |v| 1.0 - v)),
        ("levels", json!({ "high": 4, "of": "alpha" }), |[r, g, b, _]| [r, g, b, 0.25]),
        ("posterize", json!({ "steps": 3 }), |c| each_channel(c, |v| (2.0 * v).round() / 2.0)),
        ("threshold", json!({ "level": 0.4 }), |c| [c[0], c[1], c[2], (brightness(c) >= 0.4).into()]),
        ("adjust", json!({ "brightness": 2, "contrast": 0.5 }), |c| each_channel(c, |v| v.min(0.5) + 0.25)),
        ("gradient_map", json!({ "colors": ["transparent", "red"], "stops": [0.5, 1] }), |c| {
            [1.0, 0.0, 0.0, 2.0 * brightness(c) - 1.0]
        }),
        ("gradient_map", json!({ "colors": ["blue", "red"], "hard": true }), |c| {
            [(brightness(c) >= 0.5).into(), 0.0, (brightness(c) < 0.5).into(), 1.0]
        }),
    ];
    let mut studio = Studio::new(&speckles());
    for (kind, mut ports, formula) in cases {
        ports["clip"] = "@art".into();
        let expected = by_formula(&speckles(), |_, color| formula(color));
        assert!(share_unlike(&studio.draw(json!([kind, ports])), &expected) < 0.005, "{kind} {ports}");
    }
}

#[test]
fn a_turn_of_hue_is_that_of_css() {
    let mut studio = Studio::new(&RgbaImage::from_pixel(1, 1, Rgba([255, 0, 0, 255])));
    // The first column of the standard's matrix at 180°, clamped.
    assert_eq!(studio.draw(json!(["adjust", { "clip": "@art", "hue": 180 }])).into_raw(), [0, 109, 109, 255]);
}

#[test]
fn grey_stays_grey_at_any_saturation() {
    let mut studio = Studio::new(&RgbaImage::from_pixel(1, 1, Rgba([90, 90, 90, 255])));
    let drawn = studio.draw(json!(["adjust", { "clip": "@art", "saturation": 1e18 }]));
    assert_eq!(drawn.into_raw(), [90, 90, 90, 255]);
}

#[test]
fn filters_in_a_row_take_one_pass_and_still_clamp_between_them() {
    let mut studio = Studio::new(&speckles());
    studio.draw(json!(["levels", { "clip": "@art", "high": 0.5 }]));
    let calls_of_one = studio.renderers[0].draw_calls();
    let nodes = json!({
        "up": ["levels", { "clip": "@art", "high": 0.5 }],
        "down": ["adjust", { "clip": "@up", "brightness": 0.5 }],
        "white": ["flash", { "clip": "@down", "amount": 0.5, "color": "white" }],
        "it": ["levels", { "clip": "@white", "low": 1, "high": 0 }],
    });
    let expected = by_formula(&speckles(), |_, color| each_channel(color, |v| 0.5 - v.min(0.5) / 2.0));
    assert_eq!(share_unlike(&studio.draw_at(&nodes, 0.0), &expected), 0.0);
    assert!(studio.renderers[0].draw_calls() <= calls_of_one);
}

#[test]
fn playing_compiles_no_shader() {
    let mut studio = Studio::new(&speckles());
    let nodes = json!({
        "share": ["tween", { "from": 0, "to": 1 }],
        "ink": ["tween", { "from": "black", "to": "white" }],
        "noise": ["clouds", { "period": 1, "pivot": [0, 0] }],
        "pushed": ["displace", { "clip": "@art", "map": "@noise" }],
        "mapped": ["gradient_map", { "clip": "@pushed", "colors": ["@ink", "red"] }],
        "it": ["dissolve", { "clip": "@mapped", "amount": "@share", "edge": 0.1 }],
    });
    let first = studio.draw_at(&nodes, 0.0);
    let compiled = studio.renderers[0].compiled_shaders();
    assert!([0.3, 0.5, 1.0].iter().all(|seconds| studio.draw_at(&nodes, *seconds) != first));
    assert!(compiled > Some(0) && studio.renderers[0].compiled_shaders() == compiled);
}

#[test]
fn a_dissolve_only_ever_takes_away_and_spares_its_ends() {
    let mut studio = Studio::new(&speckles());
    let stages = [0.0, 0.35, 0.5, 0.65, 1.0].map(|amount| {
        studio.draw(json!(["dissolve", { "clip": "@art", "amount": amount, "edge": 0.1, "cell": 6 }]))
    });
    assert_eq!(stages[0], speckles());
    assert!(stages[4].pixels().all(|pixel| pixel[3] == 0));
    assert!(stages[2].pixels().any(|pixel| pixel.0 == [0xff, 0xb3, 0x47, 255]), "it has no band");
    for [earlier, later] in stages.array_windows() {
        assert!(earlier != later && earlier.pixels().zip(later.pixels()).all(|(a, b)| b[3] <= a[3]));
    }
}

#[test]
fn white_displaces_by_the_amount_and_a_tile_by_its_offset() {
    let mut studio = Studio::new(&speckles());
    let nodes = |wrap: bool| {
        json!({
            "white": ["rect", { "size": 200 }],
            "it": ["displace", { "clip": "@art", "map": "@white", "amount": [5, 3], "wrap": wrap }],
        })
    };
    let mut expected = rolled(&speckles(), 5, 3);
    assert_eq!(studio.draw_at(&nodes(true), 0.0), expected);
    assert_eq!(
        studio.draw(json!(["tile", { "clip": "@art", "size": SIZE, "pivot": [0, 0], "offset": [5, 3] }])),
        expected
    );
    expected
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| *x < 5 || *y < 3)
        .for_each(|(.., pixel)| pixel.0 = [0; 4]);
    assert_eq!(studio.draw_at(&nodes(false), 0.0), expected);
}

#[test]
fn polar_runs_clockwise_from_the_top_and_outwards() {
    let art = RgbaImage::from_fn(64, 64, |x, y| Rgba([4 * x as u8, 4 * y as u8, 0, 255]));
    let disc = Studio::new(&art).draw(json!(["polar", { "clip": "@art" }]));
    for (place, expected) in [((48, 32), [64, 130]), ((31, 56), [127, 194]), ((23, 31), [192, 66])] {
        assert!(
            (0..2).all(|channel| disc[place][channel].abs_diff(expected[channel]) <= 4),
            "{:?}",
            disc[place]
        );
    }
    assert_eq!(disc[(2, 2)][3], 0);
}

#[test]
fn dithering_keeps_the_average_and_to_its_palette() {
    let mut studio = Studio::new(&RgbaImage::from_pixel(16, 16, Rgba([64, 0, 128, 255])));
    let dots =
        studio.draw(json!(["dither", { "clip": "@art", "matrix": 8, "colors": ["black", "red", "blue"] }]));
    let count = |color: [u8; 4]| dots.pixels().filter(|pixel| pixel.0 == color).count();
    let [black, red, blue] = [[0, 0, 0, 255], [255, 0, 0, 255], [0, 0, 255, 255]].map(count);
    assert!(black + red + blue == 256 && red.abs_diff(64) <= 16 && blue.abs_diff(128) <= 16, "{red} {blue}");
}

#[test]
fn motion_blur_spreads_a_moving_bar_and_loses_none_of_it() {
    let mut studio = Studio::new(&speckles());
    let nodes = json!({
        "bar": ["rect", { "size": [8, 60] }],
        "way": ["tween", { "from": [0, 0], "to": [32, 0], "duration": 2 }],
        "moved": ["transform", { "clip": "@bar", "position": "@way" }],
        "it": ["motion_blur", { "clip": "@moved", "shutter": 0.25, "samples": 20 }],
    });
    let smear = studio.draw_at(&nodes, 1.0);
    let alphas: Vec<u32> = (0..SIZE[0]).map(|x| smear[(x, 5)][3].into()).collect();
    assert!(alphas.iter().sum::<u32>().abs_diff(8 * 255) < 40 && alphas[16] == 255, "{alphas:?}");
    assert_eq!(alphas.iter().filter(|alpha| **alpha > 8).count(), 12);
}

#[test]
fn clean_rotation_keeps_an_outline_whole_where_plain_rotation_breaks_it() {
    const OUTLINE: [u8; 4] = [20, 10, 30, 255];
    const FILL: [u8; 4] = [230, 60, 40, 255];
    let is_inside = |x: i32, y: i32| f64::from(x - 16).hypot(1.6 * f64::from(y - 16)) < 12.5;
    let sides = |x: i32, y: i32| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    let art = RgbaImage::from_fn(33, 33, |x, y| match (x.cast_signed(), y.cast_signed()) {
        (x, y) if !is_inside(x, y) => Rgba([0; 4]),
        (x, y) => Rgba(if sides(x, y).iter().all(|(x, y)| is_inside(*x, *y)) { FILL } else { OUTLINE }),
    });
    let mut studio = Studio::new(&art);
    studio.canvas["pixel_art"] = true.into();
    let mut gaps = |is_clean: bool| {
        studio.canvas["clean_rotation"] = is_clean.into();
        let mut gaps = 0;
        for angle in [13, 30, 45, 160] {
            let ports =
                json!({ "clip": "@art", "pivot": [16.5, 16.5], "position": [16.5, 16.5], "rotation": angle });
            let turned = studio.draw(json!(["transform", ports]));
            assert_eq!(
                turned.pixels().map(|pixel| pixel.0).collect::<BTreeSet<_>>(),
                [[0; 4], OUTLINE, FILL].into()
            );
            let is_clear = |(x, y): (i32, i32)| turned[(x.cast_unsigned(), y.cast_unsigned())][3] == 0;
            let filled = turned.enumerate_pixels().filter(|(.., pixel)| pixel.0 == FILL);
            gaps += filled
                .filter(|(x, y, _)| sides(x.cast_signed(), y.cast_signed()).into_iter().any(is_clear))
                .count();
        }
        gaps
    };
    assert!(gaps(false) > 0);
    assert_eq!(gaps(true), 0);
}

#[test]
fn a_mistake_is_named_with_its_port() {
    let studio = Studio::new(&speckles());
    for (it, words) in [
        (json!(["gradient", { "stops": [0.5] }]), ["stops", "each of the 2"]),
        (json!(["gradient", { "stops": [0.5, 0.2] }]), ["stops", "go back"]),
        (json!(["clouds", { "period": 1, "flow": [0.5, 0] }]), ["flow", "whole numbers"]),
        (json!(["dither", { "clip": "@art", "matrix": 3 }]), ["matrix", "2, 4, 8 or 16"]),
        (
            json!(["recolor", { "clip": "@art", "from": ["red"], "to": ["red", "blue"] }]),
            ["to", "each of the 1"],
        ),
        (json!(["displace", { "clip": "@art", "map": "@art", "amount": [1e5, 0] }]), ["amount", "limit"]),
    ] {
        let said = studio.refusal(json!({ "it": it }));
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
}
