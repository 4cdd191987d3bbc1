//! Krita files.

use serde_json::json;

use super::{BLUE, CLEAR, DARK_RED, GREEN, GREY, Pixel, RED, WHITE, assert_shows, open, row, zip};
use crate::{
    art::{frames, project_with},
    project::{assert_reports, time},
};

/// One tile at `left`, whose first pixels are these.
fn tiles(left: i32, pixels: &[Vec<u8>], is_compressed: bool) -> Vec<u8> {
    let size = pixels[0].len();
    let mut data = pixels.concat();
    data.resize(64 * 64 * size, 0);
    if is_compressed {
        let planes: Vec<u8> =
            (0..size).flat_map(|offset| data.iter().skip(offset).step_by(size).copied()).collect();
        data = lzf::compress(&planes).unwrap();
    }
    let header = format!("VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE {size}\nDATA 1\n");
    [format!("{header}{left},0,LZF,{}\n", data.len() + 1).into(), vec![is_compressed.into()], data].concat()
}

fn bgra(pixels: &[Pixel]) -> Vec<Vec<u8>> {
    pixels.iter().map(|&[r, g, b, a]| vec![b, g, r, a]).collect()
}

/// Three pixels wide. Its layers are listed from the top.
fn file(attributes: &str, layers: &str, rest: &str) -> Vec<u8> {
    let list = format!(
        r#"<DOC><IMAGE name="é" width="3" height="1" {attributes}><layers>{layers}</layers>{rest}</IMAGE></DOC>"#
    );
    let keys = r#"<keyframes><channel name="content"><keyframe time="0" frame="red"/>
        <keyframe time="3" frame="grey"><offset x="1" y="0"/></keyframe></channel></keyframes>"#;
    let stored = [
        ("red", tiles(0, &bgra(&[RED, RED]), true)),
        ("grey", tiles(0, &bgra(&[GREY, GREY]), false)),
        ("far", tiles(-64, &bgra(&[BLUE]), true)),
        ("far.defaultpixel", vec![0, 255, 0, 255]),
        ("deep", tiles(0, &[vec![0, 0, 0, 0, 128, 128, 255, 255]], true)),
        ("greyscale", tiles(0, &[vec![128, 255]], true)),
        ("mask.pixelselection", tiles(0, &[vec![0], vec![255]], true)),
        ("mask.pixelselection.defaultpixel", vec![255]),
        ("broken", tiles(0, &bgra(&[RED]), true)[..80].to_vec()),
        ("keys.xml", keys.into()),
    ];
    let mut files = vec![
        ("mimetype".to_owned(), b"application/x-krita".to_vec()),
        ("maindoc.xml".to_owned(), list.into()),
    ];
    files.extend(stored.map(|(name, bytes)| (format!("é/layers/{name}"), bytes)));
    zip(&files)
}

fn paint(name: &str, attributes: &str) -> String {
    format!(r#"<layer nodetype="paintlayer" name="{name}" filename="{name}" {attributes}/>"#)
}

fn plain(layers: &[String]) -> Vec<u8> {
    file("", &layers.concat(), "")
}

#[test]
fn tiles_lie_where_their_layer_has_moved_and_its_default_pixel_fills_the_rest() {
    assert_shows(&plain(&[paint("grey", r#"x="2""#), paint("red", r#"x="-1""#)]), "", &[RED, CLEAR, GREY]);
    assert_shows(&plain(&[paint("far", r#"x="65""#)]), "", &[GREEN, BLUE, CLEAR]);
    let on_white = file("", &paint("red", ""), r#"<ProjectionBackgroundColor ColorData="/////w=="/>"#);
    assert_shows(&on_white, "", &[RED, RED, WHITE]);
    assert_shows(&on_white, "red", &[RED, RED, CLEAR]);
}

#[test]
fn deep_grey_and_linear_colours_become_srgb() {
    let deep = paint("deep", r#"colorspacename="RGBA16""#);
    assert_shows(&file("", &deep, ""), "", &[DARK_RED, CLEAR, CLEAR]);
    assert_shows(&plain(&[paint("greyscale", r#"colorspacename="GRAYA""#)]), "", &[GREY, CLEAR, CLEAR]);
    let linear = r#"profile="sRGB-elle-V2-g10.icc""#;
    assert_shows(&file(linear, &deep, ""), "", &[[188, 0, 0, 255], CLEAR, CLEAR]);
    let half_red = [paint("red", r#"opacity="128""#), paint("far", "")].concat();
    assert_shows(&file(linear, &half_red, ""), "", &[[188, 187, 0, 255], [188, 187, 0, 255], GREEN]);
    assert_reports(&open(&file(r#"colorspacename="CMYK""#, "", ""), ""), &["error", "CMYK", "convert"]);
}

#[test]
fn layers_inherit_alpha_pass_through_and_are_masked() {
    let shade = paint("grey", r#"x="1" compositeop="multiply" channelflags="1110""#);
    let shaded = plain(&[shade.clone(), paint("red", "")]);
    assert_shows(&shaded, "", &[RED, DARK_RED, CLEAR]);
    assert_shows(&shaded, "red", &[RED, DARK_RED, CLEAR]);
    for (passes, expected) in [(1, DARK_RED), (0, RED)] {
        let group = format!(
            r#"<layer nodetype="grouplayer" passthrough="{passes}"><layers>{shade}</layers></layer>"#
        );
        assert_shows(&plain(&[group, paint("red", "")]), "", &[RED, expected, CLEAR]);
    }
    let masked = |mask: &str| {
        plain(&[paint("red", "").replace("/>", &format!("><masks><mask {mask}/></masks></layer>"))])
    };
    assert_shows(&masked(r#"nodetype="transparencymask" filename="mask" x="1""#), "", &[RED, CLEAR, CLEAR]);
    assert_shows(
        &masked(r#"nodetype="transparencymask" filename="mask" visible="0""#),
        "",
        &[RED, RED, CLEAR],
    );
    assert_reports(&open(&masked(r#"nodetype="filtermask""#), ""), &["warning", "a filter mask", "`red`"]);
}

#[test]
fn an_animated_layer_plays_its_drawings_over_the_range() {
    let range = r#"<animation><framerate value="4"/><range from="1" to="4"/></animation>"#;
    let file = file("", &paint("red", r#"keyframes="keys.xml""#), range);
    for layer in ["", "red"] {
        let compiled =
            frames(&mut project_with(&[("art", &file)]), "art", json!({ "layer": layer, "pivot": [0, 0] }));
        assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time("1")));
        assert_eq!([0.25, 0.5].map(|at| row(&compiled, at, 3)), [[RED, RED, CLEAR], [CLEAR, GREY, GREY]]);
    }
}

#[test]
fn what_is_left_out_or_damaged_is_named() {
    for (layer, words) in [
        (r#"<layer nodetype="shapelayer" name="ink"/>"#.to_owned(), ["warning", "a vector layer", "`ink`"]),
        (r#"<layer nodetype="adjustmentlayer" name="ink"/>"#.to_owned(), ["warning", "adjustment", "`ink`"]),
        (paint("red", r#"compositeop="parallel""#), ["warning", "`parallel`", "`red`"]),
        (paint("red", r#"layerstyle="{0}""#), ["warning", "a layer style", "`red`"]),
        (paint("broken", ""), ["error", "damaged Krita", "cut short"]),
        (paint("deep", ""), ["error", "damaged Krita", "header"]),
        (paint("lost", ""), ["error", "damaged Krita", "layers/lost"]),
    ] {
        assert_reports(&open(&plain(&[layer]), ""), &words);
    }
}
