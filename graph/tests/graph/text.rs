//! Typesetting.

use flipwire_graph::{Compiled, Paint, Quad, kurbo::Rect};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, compile, merged, quads};

fn set(text: &str, ports: Json) -> Vec<Quad> {
    let ports = merged(json!({ "text": text, "size": 100, "align": "left" }), ports);
    quads(&compile(json!({ "it": ["text", ports] })), "it", 0.0)
}

fn boxes(text: &str, ports: Json) -> Vec<Rect> {
    set(text, ports).iter().map(Quad::bounds).collect()
}

#[test]
fn text_is_kerned_joined_and_ordered() {
    let plain = |text| boxes(text, json!({}));
    assert!(plain("AV")[1].x0 < plain("AA")[1].x0 - 3.0, "V tucks under A");
    assert_eq!(plain("fi").len(), 1, "a ligature");
    let hebrew = plain("אב");
    assert!(hebrew[0].x0 > hebrew[1].x0, "the first letter is on the right");
    let first_glyph = |text| match set(text, json!({}))[0].texture.paint() {
        Paint::Drawing(drawing) => drawing.content_hash(),
        _ => panic!("not a glyph"),
    };
    assert_ne!(first_glyph("ب"), first_glyph("بب"), "Arabic letters join");
}

#[test]
fn lines_wrap_align_and_fit() {
    let wrapped = boxes("H H H\r\nH", json!({ "width": 220, "align": "right" }));
    let rows: Vec<f64> = wrapped.iter().map(|glyph| glyph.y0 - wrapped[0].y0).collect();
    assert_eq!(rows, [0.0, 0.0, 120.0, 240.0]);
    assert!(wrapped[1..].iter().all(|glyph| (-12.0..0.0).contains(&glyph.x1)), "{wrapped:?}");
    let fitted = boxes("HHH HHH", json!({ "width": 100, "fit": true }));
    assert!((95.0..101.0).contains(&fitted[5].x1), "{fitted:?}");
}

#[test]
fn letters_and_words_start_in_turn_and_a_loop_stays_a_loop() {
    let compiled = compile(json!({
        "letters": ["text", { "text": "ab cd", "delay": 1 }],
        "words": ["text", { "text": "ab cd", "delay": 1, "by": "word" }],
        "wave": ["wave", { "amplitude": [0, 10] }],
        "ripple": ["text", { "text": "HH", "delay": 0.25, "offset": "@wave" }],
    }));
    let shown = |id| [0.0, 1.0, 3.0].map(|seconds| quads(&compiled, id, seconds).len());
    assert_eq!([shown("letters"), shown("words")], [[1, 2, 4], [2, 4, 4]]);
    assert_eq!(compiled.value("ripple").unwrap().length().to_string(), "1 s loop");
    let ripple = quads(&compiled, "ripple", 0.0);
    assert_eq!((ripple[1].bounds().y0 - ripple[0].bounds().y0).round(), -10.0);
}

#[test]
fn fonts_come_from_files_and_say_what_they_lack() {
    assert_reports(&compile(json!({ "it": ["text", { "text": "a勝" }] })), &["warning", "U+52DD"]);
    let mut project = Project::new();
    let mut with_font = |name: &str, bytes: &[u8]| {
        std::fs::write(project.folder.path().join(name), bytes).unwrap();
        project.compile(
            json!({ "it": ["text", { "text": "iiii", "size": 100, "align": "left", "font": name }] }),
        )
    };
    let mono = dejavu::sans_mono::regular();
    assert!(quads(&with_font("mono.ttf", mono), "it", 0.0)[3].bounds().x0 > 180.0);
    assert_reports(&with_font("note.ttf", b"hello"), &["error", "note.ttf", "not a TTF"]);
    assert_reports(&with_font("cut.ttf", &mono[..2000]), &["error", "cut.ttf", "damaged"]);
}

/// Which glyphs show, and where.
fn glyphs(quads: &[Quad]) -> Vec<(u64, Rect)> {
    let glyph = |quad: &Quad| match quad.texture.paint() {
        Paint::Drawing(drawing) => (drawing.content_hash(), quad.bounds()),
        _ => panic!("not a glyph"),
    };
    quads.iter().map(glyph).collect()
}

#[track_caller]
fn assert_says(compiled: &Compiled, id: &str, seconds: f64, text: &str) {
    let written = quads(&compile(json!({ "it": ["text", { "text": text }] })), "it", 0.0);
    assert_eq!(glyphs(&quads(compiled, id, seconds)), glyphs(&written), "`{id}` should say {text}");
}

#[test]
fn a_number_that_moves_counts_on_screen() {
    let compiled = compile(json!({
        "score": ["tween", { "to": 2501, "duration": 2 }],
        "plain": ["text", { "text": "@score" }],
        "worded": ["text", { "text": "@score", "prefix": "$", "suffix": " won", "decimals": 2, "thousands": "," }],
        "padded": ["text", { "text": "@score", "digits": 6 }],
        "typed": ["text", { "text": "@score", "delay": 1 }],
    }));
    assert_eq!(compiled.diagnostics(), []);
    assert_eq!(compiled.value("plain").unwrap().length().to_string(), "2 s");
    for (seconds, text) in [(0.0, "0"), (1.0, "1251"), (2.0, "2501")] {
        assert_says(&compiled, "plain", seconds, text);
    }
    assert_says(&compiled, "worded", 1.0, "$1,250.50 won");
    assert_says(&compiled, "padded", 2.0, "002501");
    assert_eq!([0.5, 1.5, 3.0].map(|seconds| quads(&compiled, "typed", seconds).len()), [1, 2, 4]);

    let script = r#"fn build(p) { text(#{ text: tween(0, 50, 1), suffix: "%" }) }"#;
    let scripted = Project::new().with_file("s.rhai", script).compile(json!({ "it": ["s.rhai", {}] }));
    assert_says(&scripted, "it", 0.5, "25%");
}

#[test]
fn a_still_number_fits_any_text_port_and_differs_by_copy() {
    let compiled = compile(json!({
        "level": ["param", { "value": 2.5 }],
        "title": ["text", { "text": 7, "prefix": "@level" }],
        "copy": ["copy", {}],
        "digit": ["text", { "text": "@copy.index" }],
        "digits": ["repeat", { "clip": "@digit", "count": 11 }],
    }));
    assert_says(&compiled, "title", 0.0, "2.57");
    assert_eq!(quads(&compiled, "digits", 0.0).len(), 12);

    let with = |ports| compile(json!({ "rise": ["tween", {}], "it": ["text", ports] }));
    assert_reports(&with(json!({ "prefix": "@rise" })), &["prefix", "takes only a still", "`rise`"]);
    assert_reports(&with(json!({ "align": "@rise" })), &["align", "carries a number"]);
    assert_reports(&with(json!({ "decimals": 16 })), &["decimals", "from 0 to 15"]);
    assert_reports(&with(json!({ "text": "@rise", "suffix": "!".repeat(10_000) })), &["text", "limit"]);
}
