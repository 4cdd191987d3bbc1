//! Palettes, from files as other programs save them.

use super::*;

const COLORS: [[u8; 4]; 3] = [[26, 28, 44, 255], [239, 125, 87, 255], [255, 205, 117, 255]];

fn strip(colors: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_vec(colors.len() as u32, 1, colors.concat()).unwrap()
}

fn bands(source: &str) -> Json {
    json!({
        "ramp": ["gradient", { "size": [3, 1], "pivot": [0, 0] }],
        "it": ["gradient_map", { "clip": "@ramp", "source": source, "hard": true }],
    })
}

#[test]
fn every_kind_of_file_gives_its_colours_in_order() {
    let utf_16: Vec<u8> =
        "\u{feff}1a1c2c\nef7d57\nffcd75".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, &[u8]); 7] = [
        (
            "gimp.gpl",
            b"GIMP Palette\nName: 3 dusks\nColumns: 0\n#\n 26  28  44\t1\n239 125  87 Ember\n255 205 117\n\n",
        ),
        (
            "aseprite.gpl",
            b"GIMP Palette\r\nChannels: RGBA\r\n#\r\n26 28 44 255 a\r\n239 125 87 255 b\r\n255 205 117 255 c",
        ),
        ("plain.hex", b"\xef\xbb\xbf1a1c2c\r\nEF7D57\r\n#ffcd75\r\n"),
        ("wide.hex", &utf_16),
        ("jasc.PAL", b"JASC-PAL\r\n0100\r\n3\r\n26 28 44\r\n239 125 87\r\n255 205 117\r\n"),
        (
            "riff.pal",
            b"RIFF\x1c\0\0\0PAL data\x10\0\0\0\0\x03\x03\0\x1a\x1c\x2c\0\xef\x7d\x57\0\xff\xcd\x75\0",
        ),
        ("art.png", &[]),
    ];
    let mut studio = Studio::new(&strip(&[COLORS[0], [0; 4], COLORS[1], COLORS[0], COLORS[2]]));
    studio.canvas["size"] = json!([3, 1]);
    for (name, bytes) in files {
        if !bytes.is_empty() {
            fs::write(studio.path().join(name), bytes).unwrap();
        }
        assert_eq!(studio.draw_at(&bands(name), 0.0), strip(&COLORS), "{name}");
    }
}

#[test]
fn a_bad_palette_is_refused_with_its_cause() {
    let studio = Studio::new(&speckles());
    for (name, text, cause) in [
        ("a.gpl", "GIMP Palette\n1 2 3\n1 2 300\n", "line 3"),
        ("b.hex", "ff0000\nff00\n", "line 2"),
        ("c.pal", "JASC-PAL\n0100\n2\n1 2 3\n", "has 2 colours, but has 1"),
        ("d.pal", "\u{1}\u{2}\u{3}", "JASC-PAL"),
        ("e.hex", "\n", "no colours"),
        ("f.hex", &"ff0000\n".repeat(257), "limit"),
    ] {
        fs::write(studio.path().join(name), text).unwrap();
        let said = studio.refusal(bands(name));
        assert!(said.contains(name) && said.contains(cause), "{said}");
    }
    assert!(studio.refusal(bands("art.png")).contains("limit"));
}

#[test]
fn recolor_swaps_all_its_colours_at_once_and_keeps_the_rest() {
    let near = [240, 125, 87, 255];
    let mut studio = Studio::new(&strip(&[COLORS[0], COLORS[1], near, COLORS[2]]));
    let mut swap = |tolerance: f64| {
        let ports = json!({ "clip": "@art", "from": ["#1a1c2c", "#ef7d57"], "to": ["#ef7d57", "#1a1c2c"], "tolerance": tolerance });
        studio.draw(json!(["recolor", ports]))
    };
    assert_eq!(swap(0.0), strip(&[COLORS[1], COLORS[0], near, COLORS[2]]));
    assert_eq!(swap(0.02), strip(&[COLORS[1], COLORS[0], COLORS[0], COLORS[2]]));
}
