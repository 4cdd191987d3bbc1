//! Pixelorama files.

use serde_json::{Value as Json, json};

use super::{BLUE, CLEAR, DARK_RED, GREY, RED, assert_shows, open, row, zip};
use crate::{
    art::{frames, project_with},
    project::{assert_reports, merged, time},
};

/// A red `body` that moves right in the second frame, and a grey `top`, both in a group.
fn file(project: Json, top: Json, top_cel: Json) -> Vec<u8> {
    let layers = json!([
        { "name": "body", "parent": 2 },
        merged(json!({ "name": "top", "parent": 2 }), top),
        { "name": "all", "type": 1, "parent": -1 },
    ]);
    let frames = [1, 2].map(|duration| json!({ "duration": duration, "cels": [{}, top_cel, {}] }));
    let usual =
        json!({ "size_x": 3, "size_y": 1, "fps": 4.0, "pxo_version": 5, "layers": layers, "frames": frames });
    zip(&[
        ("data.json", merged(usual, project).to_string().into()),
        ("image_data/frames/1/layer_1", [RED, RED, CLEAR].concat()),
        ("image_data/frames/1/layer_2", [CLEAR, GREY, GREY].concat()),
        ("image_data/frames/2/layer_1", [CLEAR, CLEAR, BLUE].concat()),
        ("image_data/frames/2/layer_2", [CLEAR; 3].concat()),
    ])
}

#[test]
fn layers_and_cels_blend_clip_fade_and_reorder() {
    for (top, cel, expected) in [
        (json!({}), json!({}), [RED, GREY, GREY]),
        (json!({ "visible": false }), json!({}), [RED, RED, CLEAR]),
        (json!({ "blend_mode": 3 }), json!({}), [RED, DARK_RED, GREY]),
        (json!({ "blend_mode": 1 }), json!({}), [RED, CLEAR, CLEAR]),
        (json!({ "clipping_mask": true }), json!({}), [RED, GREY, CLEAR]),
        (json!({ "opacity": 0.4 }), json!({ "opacity": 0.5 }), [RED, [230, 26, 26, 255], [26, 26, 26, 51]]),
        (json!({}), json!({ "z_index": -1 }), [RED, RED, GREY]),
        (json!({}), json!({ "offset": "(-1, 0)" }), [GREY, GREY, CLEAR]),
        (json!({ "type": 3 }), json!({ "offset": "(-1, 0)" }), [RED, GREY, GREY]),
    ] {
        assert_shows(&file(json!({}), top, cel), "", &expected);
    }
    let before_erase = file(json!({ "pxo_version": 3 }), json!({ "blend_mode": 2 }), json!({}));
    assert_shows(&before_erase, "", &[RED, DARK_RED, GREY]);
}

#[test]
fn a_layer_plays_with_the_delays_and_tags_of_its_file() {
    let file = file(json!({ "tags": [{ "name": "end", "from": 2, "to": 2 }] }), json!({}), json!({}));
    for (tag, length, first) in [("", "0.75", [RED, RED, CLEAR]), ("end", "0.5", [CLEAR, CLEAR, BLUE])] {
        let ports = json!({ "layer": "all/body", "tag": tag, "pivot": [0, 0] });
        let compiled = frames(&mut project_with(&[("art", &file)]), "art", ports);
        assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time(length)));
        assert_eq!(row(&compiled, 0.0, 3), first);
    }
}

#[test]
fn what_is_left_out_or_damaged_is_named() {
    for (project, top, words) in [
        (json!({}), json!({ "effects": [{ "enabled": true }] }), ["warning", "a layer effect", "`top`"]),
        (json!({}), json!({ "blend_mode": 17 }), ["warning", "`hue`", "`top`"]),
        (json!({}), json!({ "type": 2 }), ["warning", "3D", "`top`"]),
        (json!({}), json!({ "parent": 1 }), ["error", "damaged Pixelorama", "parent"]),
        (json!({ "size_x": 4 }), json!({}), ["error", "damaged Pixelorama", "size of a cel"]),
        (json!({ "size_x": 100_000 }), json!({}), ["error", "100000 × 1", "limit"]),
    ] {
        assert_reports(&open(&file(project, top, json!({})), ""), &words);
    }
    assert_reports(&open(b"GCPF\x02\0\0\0", ""), &["error", "Pixelorama before 1.0"]);
}
