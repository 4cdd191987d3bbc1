//! Font files of each kind.
//!
//! In `fonts/`, the only letter is `A`, a bar with 0.1 em after it. The variable font, which is also there as WOFF and
//! WOFF2, widens it from 0.1 em at a weight of 400 to 0.5 at 800. The collection has the weights 400 and 700.

use flipwire_graph::{Compiled, Quad, kurbo::Rect};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::{
    art::{pixels, project_with},
    project::{assert_reports, merged, quads},
};

const VARIABLE: &[u8] = include_bytes!("../fonts/bars.ttf");
const COLLECTION: &[u8] = include_bytes!("../fonts/bars.ttc");
const WEB_FONTS: [&[u8]; 2] = [include_bytes!("../fonts/bars.woff"), include_bytes!("../fonts/bars.woff2")];

fn set_on(page: &RgbaImage, font: &[u8], ports: Json) -> Compiled {
    let mut project = project_with(&[("my font", font)]);
    page.save(project.folder.path().join("my page.png")).unwrap();
    let usual = json!({ "text": "AA", "font": "my font", "size": 100, "pivot": [0, 0], "align": "left" });
    project.compile(json!({ "it": ["text", merged(usual, ports)] }))
}

fn set(font: &[u8], ports: Json) -> Compiled {
    set_on(&RgbaImage::from_pixel(8, 8, Rgba([255, 0, 0, 255])), font, ports)
}

fn boxes(compiled: &Compiled) -> Vec<Rect> {
    quads(compiled, "it", 0.0).iter().map(Quad::bounds).collect()
}

#[test]
fn a_weight_or_a_face_is_chosen_from_a_variable_font_or_a_collection() {
    for font in [VARIABLE, COLLECTION, WEB_FONTS[0], WEB_FONTS[1]] {
        for (ports, bar) in [
            (json!({}), 10.0),
            (json!({ "weight": 700 }), 40.0),
            (json!({ "face": "bold" }), 40.0),
            (json!({ "face": "Bars Bold" }), 40.0),
        ] {
            let compiled = set(font, ports);
            let [first, second] = boxes(&compiled)[..] else { panic!() };
            // Each glyph has a clear rim of a pixel or so.
            assert!(
                (2.0..=3.0).contains(&(first.width() - bar)) && (second.x0 - first.x0).round() == bar + 10.0
            );
            assert_eq!(compiled.diagnostics(), []);
            assert_eq!(compiled.offers("it", "face"), ["Bars Regular", "Bars Bold"]);
        }
        assert_reports(&set(font, json!({ "face": "Bars Blod" })), &["error", "did you mean `Bars Bold`"]);
    }
    assert_reports(&set(VARIABLE, json!({ "weight": 900 })), &["warning", "to 900 is 800"]);
    assert_reports(&set(COLLECTION, json!({ "weight": 600 })), &["warning", "to 600 is 700"]);
    assert_reports(&set(b"", json!({ "font": "", "weight": 300 })), &["warning", "built-in"]);
    WEB_FONTS.iter().for_each(|font| assert_reports(&set(&font[..200], json!({})), &["error", "damaged"]));
}

const TEXT_FORM: &str = "info face=\"a = b\" size=-8 charset= padding=0,0,0,0\r
common lineHeight=8 base=6 pages=1\r
page id=0 file=\"my page.png\"\r
chars count=1\r
char id=32 x=8 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=3 page=0 letter=\"space\"\r
char id=65   x=1 y=2 width=4 height=5 xoffset=-1 yoffset=1 xadvance=6 page=0 letter=\"\"\"\r
kerning first=65 second=65 amount=-1\r
";

const XML_FORM: &str = r#"<?xml version="1.0"?><font><info size="8"/><common lineHeight="8" base="6"/>
    <pages><page id="0" file="my page.png"/></pages><chars><char id="32" x="0" y="0" width="0" height="0" xadvance="3"/>
    <char id="65" x="1" y="2" width="4" height="5" xoffset="-1" yoffset="1" xadvance="6"/></chars>
    <kernings><kerning first="65" second="65" amount="-1"/></kernings></font>"#;

const JSON_FORM: &str = r#"{ "pages": ["my page.png"], "common": { "lineHeight": 8, "base": 6 },
    "chars": [{ "id": 32, "x": 0, "y": 0, "width": 0, "height": 0, "xadvance": 3 },
        { "id": 65, "x": 1, "y": 2, "width": 4, "height": 5, "xoffset": -1, "yoffset": 1, "xadvance": 6 }],
    "kernings": [{ "first": 65, "second": 65, "amount": -1 }] }"#;

fn binary_form() -> Vec<u8> {
    let words = |numbers: &[i16]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let blocks = [
        words(&[-8, 0, 0, 0, 0, 0, 0, 0]),
        words(&[8, 6, 8, 8, 1, 0, 0, 0]),
        b"my page.png\0".to_vec(),
        words(&[32, 0, 0, 0, 0, 0, 0, 0, 3, 0, 65, 0, 1, 2, 4, 5, -1, 1, 6, 0]),
        words(&[65, 0, 65, 0, -1]),
    ];
    let block =
        |(kind, body): (u8, Vec<u8>)| [&[kind][..], &(body.len() as u32).to_le_bytes(), &body].concat();
    b"BMF\x03".iter().copied().chain((1..).zip(blocks).flat_map(block)).collect()
}

#[test]
fn a_bitmap_font_of_any_form_is_kerned_and_scaled() {
    for font in [TEXT_FORM.into(), XML_FORM.into(), JSON_FORM.into(), binary_form()] {
        let compiled = set(&font, json!({ "text": "AA A", "size": 16, "line_height": 1 }));
        assert_eq!(boxes(&compiled), [-2.0, 8.0, 26.0].map(|left| Rect::new(left, 2.0, left + 8.0, 12.0)));
        assert_eq!(compiled.diagnostics(), []);
    }
}

#[test]
fn a_centred_bitmap_font_stands_on_whole_pixels() {
    let centred = set(TEXT_FORM.as_bytes(), json!({ "size": 8, "pivot": [0.5, 0.5] }));
    assert_eq!(boxes(&centred)[0], Rect::new(-7.0, -3.0, -3.0, 2.0));
}

#[test]
fn a_bitmap_font_keeps_its_colours_unless_it_is_white_on_black() {
    assert_eq!(pixels(&set(TEXT_FORM.as_bytes(), json!({})), "it", 0.0)[0], [255, 0, 0, 255]);
    let grey = RgbaImage::from_pixel(8, 8, Rgba([51, 51, 51, 255]));
    assert_eq!(pixels(&set_on(&grey, TEXT_FORM.as_bytes(), json!({})), "it", 0.0), [[51; 4]; 20]);
}

#[test]
fn a_bitmap_font_says_what_is_wrong() {
    assert_reports(&set(TEXT_FORM.as_bytes(), json!({ "size": 12 })), &["warning", "8, 16 or 24"]);
    assert_reports(&set(TEXT_FORM.as_bytes(), json!({ "size": 8, "text": "AB" })), &["warning", "U+0042"]);
    for (from, to, cause) in [
        ("my page", "lost", "`lost.png`"),
        ("x=1 ", "x=9 ", "U+0041 outside `my page.png`"),
        ("x=1 ", "", "no number for `x`"),
        ("pages=1", "packed=1", "without packing"),
        ("chars count", "distanceField range", "distance field"),
    ] {
        assert_reports(
            &set(TEXT_FORM.replace(from, to).as_bytes(), json!({})),
            &["error", "`my font`", cause],
        );
    }
}
