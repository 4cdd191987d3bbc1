//! Aseprite files, written here chunk by chunk from the format's specification.

use std::io::Write;

use flipwire_graph::Compiled;
use serde_json::{Value as Json, json};

use crate::{
    art::{pixels, project_with},
    project::{assert_reports, merged, quads, time},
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

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn chunk(kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[6 + parts.concat().len() as u32]), words(&[kind]), parts.concat()].concat()
}

/// `fields` are the flags, type, depth in groups, blend mode and opacity.
fn layer([flags, kind, level, blend, opacity]: [u16; 5]) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, level, 0, 0, blend, opacity, 0]), text("layer"), longs(&[0])])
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
    let (red, grey) = ([RED, CLEAR].concat(), [GREY, GREY].concat());
    let icc_profile = chunk(0x2007, &[words(&[2, 0]), vec![0; 16]]);
    let [multiply, hidden_group, in_group, reference] =
        [[1, 0, 0, 1, 255], [0, 1, 0, 0, 255], [1, 0, 1, 0, 255], [65, 0, 0, 0, 255]];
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
fn layers_blend_hide_link_and_reorder() {
    let compiled = open(&layered(), json!({}));
    let shown = [0.0, 0.1, 0.3].map(|seconds| pixels(&compiled, "clip", seconds));
    assert_eq!(shown, [[[128, 0, 0, 255], GREY], [RED, GREY], [GREY, GREY]]);
    assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time("0.6")));
}

#[test]
fn a_group_fades_its_layers_with_a_warning() {
    let chunks = vec![layer([1, 1, 0, 0, 51]), layer([1, 0, 1, 0, 255]), image(1, 0, &[RED, CLEAR].concat())];
    let compiled = open(&file(32, &[chunks]), json!({}));
    assert_eq!(pixels(&compiled, "clip", 0.0), [[51, 0, 0, 51], CLEAR]);
    assert_reports(&compiled, &["warning", "group `layer`"]);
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

fn tagged() -> Vec<u8> {
    let tag = |name: &str, direction: u8| [words(&[1, 3]), vec![direction], vec![0; 12], text(name)].concat();
    let tags = chunk(
        0x2018,
        &[words(&[4, 0, 0, 0, 0]), tag("on", 0), tag("back", 1), tag("there", 2), tag("from", 3)],
    );
    let slice = |name: &str, keys: &[u32]| {
        chunk(0x2022, &[longs(&[keys.len() as u32 / 7, 2, 0]), text(name), longs(keys)])
    };
    let slices =
        [slice("feet", &[0, 1, 0, 1, 1, 1, 1, 2, 0, 0, 1, 1, 0, 1]), slice("hand", &[0, 0, 0, 1, 1, 0, 0])];
    let mut frames: Vec<_> = (0..4).map(|index| vec![image(0, 0, &[index, 255, 0, 0])]).collect();
    frames[0].splice(0..0, [layer(PLAIN), tags].into_iter().chain(slices));
    file(16, &frames)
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
        let compiled = open(&tagged(), merged(json!({ "fps": 1 }), ports));
        let count = compiled.value("clip").unwrap().length().finite().unwrap().floor();
        assert_eq!(
            (0..count).map(|at| pixels(&compiled, "clip", at as f64)[0][0]).collect::<Vec<_>>(),
            expected
        );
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
