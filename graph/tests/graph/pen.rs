//! `handwriting` and `pen_code`.

use flipwire_graph::{Compiled, DrawList, Paint, PenCode, PenEncoding, PenVariant, Quad, kurbo::Vec2};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, compile, merged, point, quads};

const FORMS: [(PenEncoding, &str, PenVariant, &str); 4] = [
    (PenEncoding::Isidore, "isidore", PenVariant::Konstantinos, "konstantinos"),
    (PenEncoding::Isidore, "isidore", PenVariant::Metavlitos, "metavlitos"),
    (PenEncoding::Roxana, "roxana", PenVariant::Konstantinos, "konstantinos"),
    (PenEncoding::Roxana, "roxana", PenVariant::Metavlitos, "metavlitos"),
];

fn writing(ports: Json) -> Compiled {
    compile(
        json!({ "ink": ["handwriting", merged(json!({ "speed": 100, "slowdown": 0, "lift": 0.5 }), ports)] }),
    )
}

fn playing(form: usize, hex: &str) -> Compiled {
    compile(
        json!({ "ink": ["pen_code", { "bytes": hex, "encoding": FORMS[form].1, "variant": FORMS[form].3 }] }),
    )
}

fn encoded(compiled: &Compiled, form: usize) -> Result<String, String> {
    let bytes = compiled.pen_code("ink", PenCode { encoding: FORMS[form].0, variant: FORMS[form].2 });
    Ok(bytes.map_err(|error| error.to_string())?.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn duration(compiled: &Compiled) -> f64 {
    compiled.value("ink").unwrap().length().finite().unwrap().seconds()
}

/// What is drawn into the ink's layer.
fn marks(compiled: &Compiled, seconds: f64) -> Vec<Quad> {
    let mut list = DrawList::default();
    if let Some(Paint::Layer { content, .. }) =
        quads(compiled, "ink", seconds).first().map(|quad| quad.texture.paint())
    {
        list.fill(content).unwrap();
    }
    list.quads().to_vec()
}

/// Left, top and diameter.
fn stamps(compiled: &Compiled, seconds: f64) -> Vec<[i32; 3]> {
    marks(compiled, seconds)
        .iter()
        .map(Quad::bounds)
        .map(|area| [area.x0, area.y0, area.width()].map(|n| n as i32))
        .collect()
}

#[test]
fn the_pen_moves_by_true_distance_and_lifts_between_strokes() {
    let compiled = writing(json!({ "path": "M0 0 L60 80 M100 0 A50 50 0 0 1 200 0" }));
    assert!((duration(&compiled) - 1.5 - std::f64::consts::FRAC_PI_2).abs() < 1e-3);
    assert!((point(&compiled, "ink.pen", 0.5) - Vec2::new(30.0, 40.0)).length() < 1e-3);
    assert!((point(&compiled, "ink.pen", 1.25) - Vec2::new(80.0, 40.0)).length() < 1e-3);
    assert!(marks(&compiled, 0.0).is_empty());
    assert_eq!(marks(&compiled, 1.01).len(), marks(&compiled, 1.49).len());
}

#[test]
fn the_pen_slows_in_turns_only() {
    let compiled = writing(json!({ "path": "M0 0 H100 V100", "slowdown": 1 }));
    let speed =
        |at: f64| (point(&compiled, "ink.pen", at + 0.01) - point(&compiled, "ink.pen", at)).length() * 100.0;
    assert!((speed(0.4) - 100.0).abs() < 0.1 && speed(duration(&compiled) / 2.0) < 50.0);
}

#[test]
fn pressure_thins_upstrokes_and_a_translucent_ink_is_applied_once() {
    let compiled =
        writing(json!({ "path": "M0 0 V100 M50 100 V0", "pressure": 1, "width": 10, "color": "#ff000080" }));
    let widest = |x: f64| {
        marks(&compiled, 9.0)
            .iter()
            .map(Quad::bounds)
            .filter(|b| (b.center().x - x).abs() < 1.0)
            .map(|b| b.width())
            .fold(0.0, f64::max)
    };
    assert!(widest(0.0) > 9.9 && widest(50.0) < 4.0);
    let [layer] = &quads(&compiled, "ink", 9.0)[..] else { panic!() };
    assert_eq!(layer.colors[0].to_string(), "#ff000080");
    assert!(marks(&compiled, 9.0).iter().all(|mark| mark.colors[0].to_string() == "#ffffff"));
}

#[test]
fn the_font_has_ascii_and_western_accents_and_names_what_it_lacks() {
    let letters: String =
        (' '..='~').chain('À'..='ö').chain('ø'..='ÿ').chain("ŒœŠšŽžŸ¡¿«»€£’“”…".chars()).collect();
    assert_eq!(writing(json!({ "text": letters })).diagnostics(), []);
    let [plain, composed, decomposed] =
        ["e", "é", "e\u{301}"].map(|text| duration(&writing(json!({ "text": text }))));
    assert!(plain < composed && composed == decomposed);
    assert_reports(&writing(json!({ "text": "a蝶" })), &["warning", "`ink`", "`蝶` (U+8776)"]);
}

#[test]
fn an_svg_file_is_written_shape_by_shape_in_its_own_pixels() {
    let mut project = Project::new();
    let svg = r#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="200" height="200" viewBox="0 0 100 100" fill="none" stroke="red">
        <rect width="100" height="100" fill="white" stroke="none"/><g transform="translate(10 0)"><line x2="50"/><path d="M0 0 h9" display="none"/></g><polyline points="0,20 0,70"/></svg>"#;
    std::fs::write(project.folder.path().join("a.SVG"), format!("\u{feff}{svg}")).unwrap();
    std::fs::write(project.folder.path().join("b.svg"), &svg[..90]).unwrap();
    let compiled =
        project.compile(json!({ "ink": ["handwriting", { "path": "a.SVG", "speed": 100, "lift": 1 }] }));
    assert_eq!(
        [0.0, 3.0].map(|t| point(&compiled, "ink.pen", t).round()),
        [Vec2::new(20.0, 0.0), Vec2::new(0.0, 140.0)]
    );
    assert_eq!(duration(&compiled), 3.0);
    assert_reports(
        &project.compile(json!({ "ink": ["handwriting", { "path": "b.svg" }] })),
        &["`path`", "`b.svg` is not a readable SVG"],
    );
}

#[test]
fn degenerate_writing_is_a_dot_a_blank_or_a_message() {
    assert_eq!(marks(&writing(json!({ "path": "M5 5 L5 5" })), 0.0).len(), 1);
    assert_eq!(marks(&writing(json!({ "text": " \n" })), 0.0).len(), 0);
    assert_reports(&writing(json!({ "text": "a", "speed": 0 })), &["`speed`", "above 0"]);
    assert_reports(&writing(json!({ "text": "a", "speed": 1e-30 })), &["`speed`", "limit"]);
    assert_reports(&writing(json!({ "path": "M0 0 Lx" })), &["`path`", "SVG path data"]);
}

#[test]
fn isidore_sweeps_either_axis_either_way() {
    // Down y from 5; a brush of 3; up from 127 - 7 with a skip of 2; then standing still on x = 9.
    let compiled = playing(0, "09 00  E5 05 01 02  B0 02 E7 07 D0 02 04 80 00  B0 00 E0 09 03 04");
    assert_eq!(
        stamps(&compiled, 9.0),
        [[1, 5, 1], [2, 6, 1], [3, 117, 3], [3, 116, 3], [9, 3, 1], [9, 4, 1]]
    );
    assert_eq!(stamps(&playing(1, "09  07 02 80 01"), 9.0), [[-1, 6, 3], [0, 6, 3], [1, 6, 3]]);
}

#[test]
fn speed_ramps_pauses_and_instant_increments_set_the_times() {
    // 10 a second; a ramp to 40 over three; a pause of 4; and two last steps that take no time.
    let compiled = playing(2, "09 00  E1 40 3F  C0 27 02  54 80 01  A0 03  90 01 45 45");
    assert_eq!(compiled.value("ink").unwrap().length().to_string(), "37/120 s");
    assert_eq!(
        [0.099, 0.1, 0.15, 0.183, 0.184, 0.3, 0.31].map(|t| stamps(&compiled, t).len()),
        [1, 2, 3, 3, 4, 4, 6]
    );
    assert_eq!(point(&compiled, "ink.pen", 1.0), Vec2::new(3.0, 1.0));
}

#[test]
fn a_bad_code_gives_its_offset() {
    let cases = [
        (0, "09", "offset 0"),
        (0, "09 00 01 F0", "offset 3"),
        (0, "09 00 01 C0 05", "offset 3"),
        (0, "09 00 80 00", "offset 2"),
        (1, "09 B0 00", "offset 1"),
        (2, "09 00 44 D0 01", "offset 3"),
        (3, "09 44 00 44", "offset 3"),
        (0, "09 00 0", "offset 2"),
        (0, "09 0g", "offset 1"),
    ];
    for (form, hex, offset) in cases {
        assert_reports(&playing(form, hex), &["`ink`", "`bytes`", offset]);
    }
}

#[test]
fn a_straight_line_takes_few_bytes_and_one_out_of_range_is_refused() {
    assert!(
        (0..4).all(|form| encoded(&writing(json!({ "path": "M10 10 H110" })), form).unwrap().len() <= 2 * 20)
    );
    let far = writing(json!({ "path": "M-5 0 L150 9" }));
    assert!(encoded(&far, 0).unwrap_err().contains("outside ISIDORE's range") && encoded(&far, 2).is_ok());
    assert!(encoded(&writing(json!({ "path": "M0 0 H192" })), 3).unwrap_err().contains("(192, 0)"));
}

fn scribble() -> impl Strategy<Value = Json> {
    let stroke = any::<[u8; 8]>()
        .prop_map(|n| n.map(|n| n / 2))
        .prop_map(|n| format!("M{} {} C{} {} {} {} {} {}", n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]));
    let speed = prop::sample::select(vec![3, 40, 200, 900, 5000]);
    (prop::collection::vec(stroke, 1..4), speed, 0..3, 0..3, 0..2).prop_map(|(strokes, speed, slowdown, lift, pressure)| {
        json!({ "path": strokes.join(" "), "speed": speed, "slowdown": slowdown, "lift": f64::from(lift) * 0.77, "pressure": pressure, "width": 1 + 4 * pressure })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn handwriting_keeps_its_pixels_and_timing_in_every_form(ports in scribble()) {
        const SLACK: f64 = 1.0 / 120.0;
        let written = writing(ports);
        let end = duration(&written);
        let played = [0, 1, 2, 3].map(|form| playing(form, &encoded(&written, form).unwrap()));
        let discs = |seconds: f64| -> Vec<_> { marks(&written, seconds).iter().map(|mark| mark.bounds().center()).collect() };
        let middles = |seconds: f64| -> Vec<_> { marks(&played[0], seconds).iter().map(|mark| mark.bounds().center()).collect() };
        for seconds in (1..=8).map(|eighth| end * f64::from(eighth) / 8.0) {
            for other in &played[1..] {
                prop_assert_eq!(stamps(other, seconds), stamps(&played[0], seconds));
            }
            // Nothing is stamped early or off the line, and nothing that has been written is missing.
            let ink = discs(seconds + SLACK);
            let stamped = middles(seconds + SLACK);
            prop_assert!(middles(seconds).iter().all(|stamp| ink.iter().any(|disc| disc.distance(*stamp) < 3.5)));
            prop_assert!(discs(seconds).iter().all(|disc| stamped.iter().any(|stamp| disc.distance(*stamp) < 2.5)));
        }
        prop_assert!((duration(&played[0]) - end).abs() <= SLACK);
        for form in 0..4 {
            let again = playing(form, &encoded(&played[3 - form], form).unwrap());
            prop_assert_eq!(stamps(&again, 1e6), stamps(&played[0], 1e6));
        }
    }

    #[test]
    fn any_bytes_play_or_give_an_offset(bytes in prop::collection::vec(0..0xf0_u8, 0..60), form in 0..4_usize) {
        let compiled = playing(form, &bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        match compiled.value("ink") {
            Ok(_) => prop_assert!(stamps(&compiled, 0.0).len() <= stamps(&compiled, 1e6).len()),
            Err(error) => prop_assert!(error.message.contains("offset"), "{}", error),
        }
    }
}
