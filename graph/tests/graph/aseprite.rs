//! Aseprite files, written here chunk by chunk from the format's specification.

use std::{
    io::{self, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use flipwire_graph::{Compiled, Compiler, Files, Value};
use serde_json::{Value as Json, json};

use crate::{
    art::{pixels, project_with},
    layers::row,
    project::{assert_reports, document, merged, quads, time},
};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const CLEAR: [u8; 4] = [0; 4];

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

pub(crate) fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn chunk(kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[6 + parts.concat().len() as u32]), words(&[kind]), parts.concat()].concat()
}

/// `fields` are the flags, type, depth in groups, blend mode and opacity.
fn layer(fields: [u16; 5]) -> Vec<u8> {
    named_layer("layer", fields)
}

fn named_layer(name: &str, [flags, kind, level, blend, opacity]: [u16; 5]) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, level, 0, 0, blend, opacity, 0]), text(name), longs(&[0])])
}

fn cel(layer: u16, kind: u16, z_index: i16, body: &[Vec<u8>]) -> Vec<u8> {
    chunk(
        0x2005,
        &[words(&[layer, 0, 0]), vec![255], words(&[kind, z_index as u16]), vec![0; 5], body.concat()],
    )
}

fn image(layer: u16, z_index: i16, pixels: &[u8]) -> Vec<u8> {
    cel(layer, 2, z_index, &[words(&[2, 1]), zlib(pixels)])
}

/// A sprite of 2 × 1 pixels. Frame k lasts (k + 1) × 100 ms.
fn file(depth: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes = [longs(&[0]), words(&[0xA5E0, frames.len() as u16, 2, 1, depth, 3])].concat();
    bytes.resize(128, 0);
    for (number, chunks) in (1..).zip(frames) {
        let size = longs(&[16 + chunks.concat().len() as u32]);
        bytes.extend(
            [size, words(&[0xF1FA, chunks.len() as u16, number * 100, 0, 0, 0]), chunks.concat()].concat(),
        );
    }
    bytes
}

fn open(bytes: &[u8], ports: Json) -> Compiled {
    project_with(&[("hero.png", bytes)])
        .compile(json!({ "clip": ["frames", merged(json!({ "source": "hero.png" }), ports)] }))
}

const PLAIN: [u16; 5] = [1, 0, 0, 0, 255];

fn layered() -> Vec<u8> {
    let red = [RED, CLEAR].concat();
    let grey = [GREY, GREY].concat();
    let icc_profile = chunk(0x2007, &[words(&[2, 0]), vec![0; 16]]);
    let multiply = [1, 0, 0, 1, 255];
    let hidden_group = [0, 1, 0, 0, 255];
    let in_group = [1, 0, 1, 0, 255];
    let reference = [65, 0, 0, 0, 255];
    let layers = [PLAIN, multiply, hidden_group, in_group, reference].map(layer).to_vec();
    let cels = vec![image(0, 0, &red), image(1, 0, &grey), image(3, 0, &red), image(4, 0, &red)];
    let link = |layer, z_index| cel(layer, 1, z_index, &[words(&[0])]);
    file(
        32,
        &[
            [vec![icc_profile, chunk(0x7777, &[])], layers, cels].concat(),
            vec![link(0, 2), link(1, 0)],
            vec![link(1, 0)],
        ],
    )
}

#[test]
fn a_named_layer_plays_alone_and_a_hidden_group_shows_only_its_visible_layers() {
    let layers = [
        ("sketch", [65, 0, 0, 0, 255]),
        ("face", [0, 1, 0, 0, 255]),
        ("eye", [1, 0, 1, 0, 255]),
        ("tear", [0, 0, 1, 0, 255]),
        ("shade", [1, 0, 0, 1, 255]),
    ];
    let first = [image(2, 0, &[RED, CLEAR].concat()), image(3, 0, &[CLEAR, GREY].concat())];
    let first = layers.map(|(name, fields)| named_layer(name, fields)).into_iter().chain(first).collect();
    let bytes = file(32, &[first, vec![image(2, 0, &[CLEAR, RED].concat())], vec![]]);
    let played = |layer: &str| {
        let compiled = open(&bytes, json!({ "layer": layer, "fps": 1, "pivot": [0, 0] }));
        [0.0, 1.0, 2.0].map(|seconds| row(&compiled, seconds, 2))
    };
    assert_eq!(played("face"), [[RED, CLEAR], [CLEAR, RED], [CLEAR, CLEAR]]);
    assert_eq!(played("face/tear"), [[CLEAR, GREY], [CLEAR, CLEAR], [CLEAR, CLEAR]]);
    let listed = project_with(&[("a", &bytes)]).compiler.layers("a").unwrap().layers;
    let facts: Vec<_> = listed.iter().map(|it| (it.path.as_str(), it.is_visible, it.is_plain)).collect();
    assert_eq!(
        facts,
        [("face", false, true), ("eye", false, true), ("tear", false, true), ("shade", true, false)]
    );
    assert_eq!(listed[1].bounds.map(|bounds| bounds.width()), Some(2.0), "over all its frames");
}

#[test]
fn layers_blend_hide_link_and_reorder() {
    let compiled = open(&layered(), json!({}));
    let shown = [0.0, 0.1, 0.3].map(|seconds| pixels(&compiled, "clip", seconds));
    assert_eq!(shown, [[[128, 0, 0, 255], GREY], [RED, GREY], [GREY, GREY]]);
    assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time("0.6")));
}

/// Every file is [`layered`].
#[derive(Default)]
struct CountedReads(AtomicU32);

impl Files for CountedReads {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        self.0.fetch_add(1, Relaxed);
        Ok(layered())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn version(&self, _: &Path) -> Option<u64> {
        Some(0)
    }
}

#[test]
fn a_file_is_read_once_for_all_its_frames_and_nodes() {
    let files = Arc::new(CountedReads::default());
    let source = json!({ "source": "hero.aseprite" });
    let nodes = json!({ "still": ["image", source], "clip": ["frames", source] });
    let compiled = Compiler::new(files.clone()).compile(&document(nodes));
    for seconds in [0.0, 0.1, 0.3] {
        assert_eq!(quads(&compiled, "clip", seconds).len(), 1);
    }
    assert_eq!(files.0.load(Relaxed), 1);
}

#[test]
fn a_group_is_drawn_by_itself_only_if_the_file_says_so() {
    let red = [RED, CLEAR].concat();
    let grey = [GREY, GREY].concat();
    let faded = [[1, 1, 0, 0, 51], [1, 0, 1, 0, 255], [1, 0, 1, 0, 255]].map(layer).to_vec();
    let faded = file(32, &[[faded, vec![image(1, 0, &grey), image(2, 0, &red)]].concat()]);
    let compiled = open(&faded, json!({}));
    assert_eq!(pixels(&compiled, "clip", 0.0), [[51, 0, 0, 51], [26, 26, 26, 51]]);
    assert_eq!(compiled.diagnostics(), []);

    let shaded = [PLAIN, [1, 1, 0, 0, 255], [1, 0, 1, 1, 255]].map(layer).to_vec();
    let mut shaded = file(32, &[[shaded, vec![image(0, 0, &grey), image(2, 0, &red)]].concat()]);
    assert_eq!(pixels(&open(&shaded, json!({})), "clip", 0.0), [RED, GREY]);
    shaded[14] = 1;
    assert_eq!(pixels(&open(&shaded, json!({})), "clip", 0.0), [[128, 0, 0, 255], GREY]);
}

#[test]
fn each_blend_mode_gives_its_colour() {
    let expected: [[u8; 3]; 19] = [
        [60, 180, 120],
        [47, 71, 19],
        [213, 209, 141],
        [171, 141, 38],
        [60, 100, 40],
        [200, 180, 120],
        [255, 255, 76],
        [21, 35, 0],
        [94, 164, 38],
        [177, 125, 38],
        [140, 80, 80],
        [166, 138, 122],
        [20, 180, 100],
        [180, 105, 60],
        [46, 166, 106],
        [213, 113, 53],
        [255, 255, 160],
        [140, 0, 0],
        [255, 142, 85],
    ];
    for (mode, expected) in (0..).zip(expected) {
        let cels =
            [image(0, 0, &[200, 100, 40, 255, 0, 0, 0, 0]), image(1, 0, &[60, 180, 120, 255].repeat(2))];
        let chunks = [[layer(PLAIN), layer([1, 0, 0, mode, 255])], cels].concat();
        let [over_colour, over_nothing] = pixels(&open(&file(32, &[chunks]), json!({})), "clip", 0.0)[..]
        else {
            panic!()
        };
        assert!(expected.iter().zip(over_colour).all(|(a, b)| a.abs_diff(b) <= 1), "{mode}: {over_colour:?}");
        assert_eq!(over_nothing, [60, 180, 120, 255]);
    }
}

#[test]
fn an_index_past_the_palette_is_clear_and_each_frame_has_its_own_palette() {
    let palette =
        chunk(0x2019, &[longs(&[2, 0, 1, 0, 0]), words(&[0]), GREY.into(), words(&[0]), RED.into()]);
    let old_palette = chunk(0x0004, &[words(&[1]), vec![1, 1, 128, 128, 128]]);
    let frames = [
        vec![palette, layer(PLAIN), image(0, 0, &[1, 200])],
        vec![old_palette, cel(0, 1, 0, &[words(&[0])])],
    ];
    let compiled = open(&file(8, &frames), json!({}));
    assert_eq!([0.0, 0.1].map(|seconds| pixels(&compiled, "clip", seconds)), [[RED, CLEAR], [GREY, CLEAR]]);
}

fn tiled() -> Vec<u8> {
    let palette =
        chunk(0x2019, &[longs(&[2, 0, 1, 0, 0]), words(&[0]), GREY.into(), words(&[0]), RED.into()]);
    let tileset = chunk(
        0x2023,
        &[longs(&[0, 2, 2]), words(&[2, 1, 1]), vec![0; 14], text(""), longs(&[0]), zlib(&[0, 0, 1, 0])],
    );
    let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let map =
        |tile: u32| cel(0, 3, 0, &[words(&[1, 1, 32]), masks.clone(), vec![0; 10], zlib(&longs(&[tile]))]);
    file(8, &[vec![palette, tileset, layer([1, 2, 0, 0, 255]), map(1)], vec![map(1 | 1 << 31)]])
}

#[test]
fn indexed_tilemaps_flip_and_grey_keeps_its_alpha() {
    let compiled = open(&tiled(), json!({}));
    assert_eq!([0.0, 0.1].map(|seconds| pixels(&compiled, "clip", seconds)), [[RED, CLEAR], [CLEAR, RED]]);
    let grey = file(16, &[vec![layer(PLAIN), image(0, 0, &[128, 255, 255, 51])]]);
    assert_eq!(pixels(&open(&grey, json!({})), "clip", 0.0), [GREY, [51; 4]]);
}

/// `fields` are the first and last frame, the direction and the repeat count.
fn tags(listed: &[(&str, [u16; 4])]) -> Vec<u8> {
    let tag = |&(name, [first, last, direction, repeats]): &(&str, [u16; 4])| {
        [words(&[first, last]), vec![direction as u8], words(&[repeats]), vec![0; 10], text(name)].concat()
    };
    chunk(0x2018, &[words(&[listed.len() as u16, 0, 0, 0, 0]), listed.iter().flat_map(tag).collect()])
}

/// Each key is a frame, a rectangle and a pivot.
fn slice(name: &str, keys: &[u32]) -> Vec<u8> {
    chunk(0x2022, &[longs(&[keys.len() as u32 / 7, 2, 0]), text(name), longs(keys)])
}

/// Four frames, each as bright as its number.
fn numbered(chunks: Vec<Vec<u8>>) -> Vec<u8> {
    let mut frames: Vec<_> = (0..4).map(|index| vec![image(0, 0, &[index, 255, 0, 0])]).collect();
    frames[0].splice(0..0, [layer(PLAIN)].into_iter().chain(chunks));
    file(16, &frames)
}

fn tagged() -> Vec<u8> {
    numbered(vec![
        tags(&[
            ("on", [1, 3, 0, 0]),
            ("back", [1, 3, 1, 0]),
            ("there", [1, 3, 2, 0]),
            ("from", [1, 3, 3, 0]),
        ]),
        slice("feet", &[0, 1, 0, 1, 1, 1, 1, 2, 0, 0, 1, 1, 0, 1]),
        slice("hand", &[0, 0, 0, 1, 1, 0, 0]),
    ])
}

fn played(compiled: &Compiled) -> Vec<u8> {
    let count = compiled.value("clip").unwrap().length().finite().unwrap().floor();
    (0..count).map(|at| pixels(compiled, "clip", at as f64)[0][0]).collect()
}

#[test]
fn a_repeat_count_gets_a_warning_and_a_choice() {
    for (direction, repeats, expected) in [
        (0, 2, &[1, 2, 3, 1, 2, 3][..]),
        (2, 1, &[1, 2, 3]),
        (2, 2, &[1, 2, 3, 2, 1]),
        (3, 3, &[3, 2, 1, 2, 3, 2, 1]),
    ] {
        let file = numbered(vec![tags(&[("blink", [1, 3, direction, repeats])])]);
        let with = |choice: Json| open(&file, json!({ "tag": "blink", "fps": 1, "repeats": choice }));
        assert_eq!(played(&with(json!("as_tagged"))), expected);
        assert_eq!(played(&with(json!("once"))), played(&with(Json::Null)));
        assert_eq!(with(json!("once")).diagnostics(), []);
        assert_reports(&with(Json::Null), &["warning", "repeat count", "as_tagged"]);
    }
}

#[test]
fn tags_that_share_a_name_are_numbered() {
    let file =
        numbered(vec![tags(&[("talk", [0, 0, 0, 0]), ("talk_2", [1, 1, 0, 0]), ("talk", [2, 3, 0, 0])])]);
    let with = |tag: &str| open(&file, json!({ "tag": tag, "fps": 1 }));
    assert_eq!(with("").offers("clip", "tag"), ["talk_1", "talk_2", "talk_3"]);
    assert_eq!(
        ["talk", "talk_1", "talk_2", "talk_3"].map(|tag| played(&with(tag))),
        [&[0][..], &[0], &[1], &[2, 3]]
    );
    assert_reports(&with("talk"), &["warning", "`talk_1` or `talk_3`"]);
}

#[test]
fn a_hidden_slice_holds_the_pivot_and_is_no_anchor() {
    let compiled = open(
        &numbered(vec![slice("feet", &[1, 1, 0, 1, 1, 1, 1, 2, 0, 0, 0, 0, 0, 0])]),
        json!({ "fps": 1 }),
    );
    let Ok(Value::Picture(clip)) = compiled.value("clip") else { panic!() };
    for (seconds, anchors) in [(0.0, 0), (1.0, 1), (2.0, 0)] {
        assert_eq!(quads(&compiled, "clip", seconds)[0].corners[0], (-2.0, -1.0).into());
        assert_eq!(clip.at(seconds).unwrap().anchors().unwrap().len(), anchors);
    }
}

#[test]
fn tags_play_in_their_direction_and_slices_give_the_pivot() {
    for (ports, expected) in [
        (json!({ "tag": "on" }), &[1, 2, 3][..]),
        (json!({ "tag": "back" }), &[3, 2, 1]),
        (json!({ "tag": "there" }), &[1, 2, 3, 2]),
        (json!({ "tag": "from" }), &[3, 2, 1, 2]),
        (json!({ "tag": "back", "direction": "forward", "order": [2, 0] }), &[3, 1]),
    ] {
        assert_eq!(played(&open(&tagged(), merged(json!({ "fps": 1 }), ports))), expected);
    }
    assert_reports(&open(&tagged(), json!({ "tag": "bakc" })), &["did you mean `back`"]);

    let corner = |ports: Json, seconds: f64| quads(&open(&tagged(), ports), "clip", seconds)[0].corners[0];
    assert_eq!(
        [0.0, 0.3].map(|seconds| corner(json!({}), seconds)),
        [(-2.0, -1.0).into(), (0.0, -1.0).into()]
    );
    assert_eq!(corner(json!({ "slice": "hand" }), 0.0), (0.0, 0.0).into());
    assert_eq!(corner(json!({ "pivot": [0.5, 0] }), 0.0), (-1.0, 0.0).into());
}

#[test]
fn a_slice_with_a_centre_cuts_a_panel_frame_by_frame() {
    // Each key has its frame, its bounds and its centre, and with both flags a pivot too.
    for (flags, pivot) in [(1, &[][..]), (3, &[0, 0])] {
        let keys = [&[0, 0, 0, 2, 1, 1, 0, 1, 1], pivot, &[2, 0, 0, 2, 1, 0, 0, 1, 1], pivot].concat();
        let bytes = numbered(vec![chunk(0x2022, &[longs(&[2, flags, 0]), text("panel"), longs(&keys)])]);
        let compiled = project_with(&[("ui.ase", &bytes)]).compile(json!({
            "art": ["frames", { "source": "ui.ase", "fps": 1 }],
            "it": ["nine_slice", { "clip": "@art", "size": 10 }],
        }));
        let widths =
            |seconds| quads(&compiled, "it", seconds).iter().map(|quad| quad.bounds().width()).collect();
        assert_eq!([1.0, 2.0].map::<_, Vec<f64>>(widths), [[1.0, 9.0], [9.0, 1.0]]);
    }
}

#[test]
fn any_damage_gives_a_picture_or_an_error_that_names_the_file() {
    for whole in [layered(), tiled(), tagged()] {
        let cut_short = (0..whole.len()).step_by(7).map(|length| whole[..length].to_vec());
        let changed = (4..whole.len())
            .filter(|at| !(40..128).contains(at))
            .flat_map(|at| [(at, 3), (at, 255)])
            .map(|(at, byte)| {
                let mut bytes = whole.clone();
                bytes[at] = byte;
                bytes
            });
        for bytes in cut_short.chain(changed) {
            let compiled = open(&bytes, json!({}));
            assert!(compiled.value("clip").err().is_none_or(|error| error.message.contains("hero.png")));
        }
    }
}
