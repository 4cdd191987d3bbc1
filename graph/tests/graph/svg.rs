//! SVG files as pictures.

use flipwire_graph::{Compiled, Paint};
use serde_json::json;

use crate::{
    art::{frames, pixels, project_with},
    project::{assert_reports, quads},
};

fn open(body: &str) -> Compiled {
    let file = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{body}</svg>"#);
    frames(&mut project_with(&[("a.svg", file.as_bytes())]), "a.svg", json!({}))
}

#[test]
fn an_svg_is_drawn_at_any_size_can_be_cut_and_opens_no_other_file() {
    let svg = br#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 2">
        <path d="M4 0h2v2H4z" fill="red"/><image href="other.png" width="8" height="2"/></svg>"#;
    let mut project = project_with(&[("a.svg", svg)]).with_image("other.png", 1, 1);
    let compiled = frames(&mut project, "a.svg", json!({ "cell": [4, 2], "fps": 1 }));
    assert_eq!([0.0, 1.0].map(|at| pixels(&compiled, "clip", at)), [[[0; 4]; 2], [[255, 0, 0, 255], [0; 4]]]);
    assert_reports(&compiled, &["warning", "links to an image"]);
}

#[test]
fn newer_forms_of_colour_are_painted() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    for (style, attributes, expected) in [
        ("", r#"fill="blue" style="fill:blue; fill:color(display-p3 0.9175 0.2003 0.1386);""#, RED),
        ("", r#"fill = 'oklch(62.8% 0.2577 29.23)'"#, RED),
        ("", r#"fill="rgb(255 0 0 / 20%)""#, [51, 0, 0, 51]),
        ("", r#"fill="hsl(0deg, 100%, 50%)""#, RED),
        ("", r#"fill="rgba(255, 0, 0, 20%)""#, [51, 0, 0, 51]),
        ("", r#"fill="rebeccapurple""#, [102, 51, 153, 255]),
        ("", r#"color="red" fill="currentcolor""#, RED),
        ("", r#"style="--a:red;fill:var(--a)""#, RED),
        ("", r#"fill="var(--unset, red)""#, RED),
        ("rect:first-child, rect { /* warm */ fill: hwb(0 0% 0%) !important }", "", RED),
        ("<![CDATA[:root{--a:var(--b);--b:light-dark(rgb(255,0,0),blue)} rect{fill:var(--a)}]]>", "", RED),
    ] {
        let compiled = open(&format!(r#"<style>{style}</style><rect width="40" height="40" {attributes}/>"#));
        assert_eq!(
            (pixels(&compiled, "clip", 0.0)[0], compiled.diagnostics()),
            (expected, &[][..]),
            "{style}{attributes}"
        );
    }
}

#[test]
fn what_cannot_be_drawn_is_named() {
    for (body, warning) in [
        (
            r#"<rect width="4" height="4" fill="color-mix(in srgb, red, blue)"/>"#,
            "`color-mix(in srgb, red, blue)`",
        ),
        (
            r#"<rect width="4" height="4" style="--a:var(--a);fill:var(--a);stroke:var(--b)"/>"#,
            "`var(--a)`, `var(--b)`",
        ),
        (r#"<rect width="4" height="4"><animate attributeName="x" to="4" dur="1s"/></rect>"#, "is animated"),
        ("<style>@keyframes spin { to { opacity: 0 } }</style>", "is animated"),
        ("<flowRoot><flowPara>Hello</flowPara></flowRoot>", "flowed text"),
    ] {
        assert_reports(&open(body), &["warning", "`a.svg`", warning]);
    }
}

#[test]
fn text_is_drawn_whatever_fonts_the_machine_has() {
    for (family, warning) in [("sans-serif", "this machine's fonts"), ("No Such Font", "`No Such Font`")] {
        let compiled = open(&format!(r#"<text x="4" y="32" font-size="32" font-family="{family}">E</text>"#));
        let Paint::Drawing(drawing) = quads(&compiled, "clip", 0.0)[0].texture.paint().clone() else {
            panic!()
        };
        assert!(drawing.rasterize([40, 40]).iter().filter(|pixel| pixel[3] > 127).count() > 40);
        assert_reports(&compiled, &["warning", warning]);
    }
}
