//! Files as people really save them.

use flipwire_graph::{Document, Value};
use serde_json::json;

use crate::{
    art::project_with,
    project::{Project, compile, quads},
};

const EDITED: &str = r#"// My coin.
{
  "format": 1,
  "canvas": { "size": [8, 8,], }, /* Tiny. */
  "nodes": {
    // It spins.
    /* Slowly,
       for now. */
    "spin": { "type": "tween", "in": { "to": 360, /* degrees */ }, },
    "say": { "type": "text", "note": "Mine.", "in": { "text": "http://a,] /* b */ \" //" } }, // Shout it.
    "last": { "type": "rect" }
    // "old": { "type": "wave" },
  },
  "groups": { "g": { "nodes": { "inner": { // Deep.
    "type": "rect" } } } },
} // The end."#;

#[test]
fn comments_become_notes_whatever_the_encoding_and_line_ends() {
    let windows = format!("\u{feff}{}", EDITED.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [EDITED.as_bytes(), windows.as_bytes(), &utf16] {
        let document: Document = Document::from_bytes(bytes).unwrap().to_string().parse().unwrap();
        let notes: Vec<_> = document.nodes().map(|node| node.json()["note"].as_str().unwrap()).collect();
        assert_eq!(
            notes,
            ["It spins.\nSlowly,\nfor now.\ndegrees", "Mine.\nShout it.", r#""old": { "type": "wave" },"#]
        );
        assert_eq!(document.note(), Some("My coin.\nTiny.\nThe end."));
        assert_eq!(document.group("g").unwrap().node("inner").unwrap().json()["note"], "Deep.");
        assert_eq!(document.node("say").unwrap().input("text").unwrap(), "http://a,] /* b */ \" //");
    }
}

#[test]
fn what_cannot_be_read_names_its_cause_and_its_line() {
    let cases = [
        ("{ // note\n \"a\": \"art\\hero.png\" }", "line 2 column 12; in a path, write each \\ as /"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
        ("{ “format”: 1 }", "straight double quotes"),
        ("{ \"format\": 1 /* oops }", "never closed"),
        ("{ \"a\": [,] }", "expected value"),
    ];
    for (text, words) in cases {
        let message = text.parse::<Document>().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_splines_numbers_may_be_parted_by_anything_but_not_hold_decimal_commas() {
    let end = |points: &str| match compile(json!({ "it": ["spline", { "points": points }] })).value("it") {
        Ok(Value::Vec2(clip)) => Ok(clip.at(1.0).unwrap()),
        other => Err(other.unwrap_err().to_string()),
    };
    for points in ["0;0;1;1;2;2;3.5;4", "0,0; 1,1; 2,2; 3.5,4;", "0\t0\r\n1\t1\r\n2\t2\r\n3.5\t4\r\n"] {
        assert_eq!(end(points), Ok((3.5, 4.0).into()));
    }
    assert!(end("0;0;1,5;1,5;2;2").unwrap_err().contains("decimal commas"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_could_mean_two_files_or_holds_an_escape_says_so() {
    let mut project = Project::new().with_image("Hero.png", 1, 1).with_image("HERO.png", 1, 1);
    for (source, words) in
        [("hero.png", "could be `HERO.png` or `Hero.png`"), ("art\run.png", "write it as /")]
    {
        let message = project
            .compile(json!({ "it": ["image", { "source": source }] }))
            .value("it")
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_script_may_have_its_extension_in_capitals() {
    let mut project = project_with(&[
        ("BOX.RHAI", br#"import "Side.Rhai" as side; fn build(p) { rect(side::length()) }"#),
        ("Side.Rhai", b"fn length() { 4 }"),
    ]);
    let compiled = project.compile(json!({ "box": ["BOX.RHAI", {}] }));
    assert_eq!(quads(&compiled, "box", 0.0)[0].bounds().width(), 4.0);
}
