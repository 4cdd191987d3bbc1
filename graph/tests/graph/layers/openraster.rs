//! OpenRaster files.

use image::{ImageFormat, RgbaImage};

use super::{BLUE, CLEAR, DARK_RED, GREY, Pixel, RED, assert_shows, open, zip};
use crate::project::assert_reports;

fn png(pixels: &[Pixel]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Three pixels wide. Its layers are listed from the top, and each of its images is two pixels wide.
fn file(version: &str, stack: &str) -> Vec<u8> {
    let list = format!(r#"<image version="{version}" w="3" h="1"><stack>{stack}</stack></image>"#);
    let mut giant = png(&[RED]);
    giant[16..24].fill(0x7F);
    zip(&[
        ("mimetype", b"image/openraster".to_vec()),
        ("stack.xml", list.into()),
        ("red.png", png(&[RED; 2])),
        ("blue.png", png(&[BLUE; 2])),
        ("grey.png", png(&[GREY; 2])),
        ("giant.png", giant),
        ("drawing.svg", b"<svg/>".to_vec()),
    ])
}

const BODY: &str = r#"<layer name="body" src="red.png"/>"#;

#[test]
fn each_operator_keeps_its_parts_of_a_layer_and_of_what_is_below() {
    for (attributes, expected) in [
        ("", [RED, BLUE, BLUE]),
        (r#"visibility="hidden""#, [RED, RED, CLEAR]),
        (r#"opacity="0,2""#, [RED, [204, 0, 51, 255], [0, 0, 51, 51]]),
        (r#"composite-op="svg:plus""#, [RED, [255, 0, 255, 255], BLUE]),
        (r#"composite-op="svg:dst-in""#, [CLEAR, RED, CLEAR]),
        (r#"composite-op="svg:dst-out""#, [RED, CLEAR, CLEAR]),
        (r#"composite-op="svg:src-atop""#, [RED, BLUE, CLEAR]),
        (r#"composite-op="svg:dst-atop""#, [CLEAR, RED, BLUE]),
        (r#"composite-op="krita:linear_burn""#, [RED, [0, 0, 0, 255], BLUE]),
    ] {
        let file = file("0.0.5", &format!(r#"<layer name="top" src="blue.png" x="1" {attributes}/>{BODY}"#));
        assert_shows(&file, "", &expected);
    }
}

#[test]
fn a_stack_is_isolated_unless_it_says_not_and_moves_its_layers_in_old_files() {
    let shade = r#"<layer name="shade" src="grey.png" composite-op="svg:multiply"/>"#;
    let stacked = |version, attributes| file(version, &format!("<stack {attributes}>{shade}</stack>{BODY}"));
    assert_shows(&stacked("0.0.5", r#"x="1""#), "", &[RED, GREY, GREY]);
    assert_shows(&stacked("0.0.6", r#"x="1""#), "", &[GREY, GREY, CLEAR]);
    assert_shows(&stacked("0.0.6", r#"isolation="auto""#), "", &[DARK_RED, DARK_RED, CLEAR]);
}

#[test]
fn what_is_left_out_damaged_or_too_large_is_named() {
    let deep = ["<stack>", "</stack>"].map(|tag| tag.repeat(100_000)).concat();
    for (stack, words) in [
        (r#"<layer name="ink" src="drawing.svg"/>"#, ["warning", "not a PNG", "`ink`"]),
        (r#"<layer name="ink" src="red.png" composite-op="own:glow"/>"#, ["warning", "`own:glow`", "`ink`"]),
        (r#"<layer src="lost.png"/>"#, ["error", "damaged OpenRaster", "`lost.png`"]),
        (r#"<layer src="red.png" x="left"/>"#, ["error", "`x`", "not a number"]),
        (r#"<layer src="giant.png"/>"#, ["error", "limit", "pixels"]),
        (&deep, ["error", "limit", "inside one another"]),
        (&" ".repeat(65 << 20), ["error", "limit", "list of layers"]),
    ] {
        assert_reports(&open(&file("0.0.5", stack), ""), &words);
    }
    let whole = file("0.0.5", BODY);
    assert_reports(&open(&whole[..whole.len() - 30], ""), &["error", "cut short"]);
}
