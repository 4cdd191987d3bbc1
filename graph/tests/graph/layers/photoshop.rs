//! Photoshop files.

use super::{
    BLUE, CLEAR, DARK_RED, GREEN, GREY, Pixel, RED, WHITE, assert_shows, open,
    photoshop_file::{
        Format, GREY_MODE, Layer, PLAIN, RAW, RUNS, ZIP, ZIP_OF_DIFFERENCES, group, layer, section,
    },
    row,
};
use crate::project::assert_reports;

fn blended(layer: Layer, mode: &[u8; 4]) -> Layer {
    layer.changed(|layer| layer.mode = *mode)
}

fn clipped(layer: Layer) -> Layer {
    layer.changed(|layer| layer.is_clipped = true)
}

fn hidden(layer: Layer) -> Layer {
    layer.changed(|layer| layer.is_hidden = true)
}

fn faded(layer: Layer, opacity: u8) -> Layer {
    layer.changed(|layer| layer.opacity = opacity)
}

#[test]
fn every_depth_and_compression_gives_the_same_layers() {
    let layers = [
        layer("wall", -1, &[GREEN, WHITE, WHITE, BLUE, CLEAR, GREEN]),
        layer("dot", 0, &[RED, RED]).masked(1, &[0], &[255, 0]),
    ];
    for bits in [8, 16, 32] {
        for compression in [RAW, RUNS, ZIP, ZIP_OF_DIFFERENCES] {
            for is_large in [false, true] {
                let file = Format { bits, compression, is_large, ..PLAIN }.file(4, &layers);
                assert_shows(&file, "", &[RED, WHITE, BLUE, CLEAR]);
                assert_shows(&file, "dot", &[RED, CLEAR, CLEAR, CLEAR]);
            }
        }
    }
    let grey = [layer("grey", 0, &[GREY])];
    assert_shows(&Format { mode: GREY_MODE, bits: 16, ..PLAIN }.file(2, &grey), "", &[GREY, CLEAR]);
    assert_shows(&Format { bits: 32, ..PLAIN }.file(1, &grey), "", &[[188, 188, 188, 255]]);
}

#[test]
fn a_file_without_layers_shows_its_merged_picture() {
    let planes = [0, 1, 0, 2, 0, 2, 0, 2, 255, 255, 255, 0, 255, 0];
    assert_shows(&[PLAIN.header(2), vec![0; 12], planes.to_vec()].concat(), "Background", &[RED, RED]);

    let mut table = vec![0; 768];
    table[256 + 1] = 255;
    let clear_index = [b"8BIM\x04\x17\0\0".as_slice(), &section(&[0, 2], false)].concat();
    let header = Format { mode: 2, ..PLAIN }.header(3);
    let file =
        [header, section(&table, false), section(&clear_index, false), vec![0, 0, 0, 0, 0, 0, 1, 2, 0]];
    assert_shows(&file.concat(), "", &[GREEN, CLEAR, [0, 0, 0, 255]]);
}

#[test]
fn each_blend_mode_gives_its_colour() {
    let under = layer("under", 0, &[[51, 102, 204, 255]]);
    let top = layer("top", 0, &[[204, 51, 153, 255], RED]);
    for (mode, [r, g, b]) in [
        (b"dark", [51, 51, 153]),
        (b"mul ", [41, 20, 122]),
        (b"idiv", [0, 0, 170]),
        (b"lbrn", [0, 0, 102]),
        (b"dkCl", [51, 102, 204]),
        (b"lite", [204, 102, 204]),
        (b"scrn", [214, 133, 235]),
        (b"lddg", [255, 153, 255]),
        (b"lgCl", [204, 51, 153]),
        (b"over", [82, 41, 214]),
        (b"hLit", [173, 41, 214]),
        (b"lLit", [204, 0, 255]),
        (b"pLit", [153, 102, 204]),
        (b"hMix", [255, 0, 255]),
        (b"diff", [153, 51, 51]),
        (b"smud", [173, 112, 112]),
        (b"fsub", [0, 51, 51]),
        (b"fdiv", [64, 255, 255]),
        (b"colr", [194, 41, 143]),
        (b"lum ", [61, 112, 214]),
    ] {
        let file = PLAIN.file(2, &[under.clone(), blended(top.clone(), mode)]);
        assert_eq!(row(&open(&file, ""), 0.0, 2), [[r, g, b, 255], RED], "{}", mode.escape_ascii());
    }
}

#[test]
fn fill_fades_most_modes_but_weakens_some() {
    let shown = |mode| {
        let top = blended(layer("top", 0, &[WHITE]), mode).with(b"iOpa", &[51, 0, 0, 0]);
        row(&open(&PLAIN.file(1, &[layer("under", 0, &[[205, 0, 0, 255]]), top]), ""), 0.0, 1)
    };
    assert_eq!(shown(b"norm"), [[215, 51, 51, 255]]);
    assert_eq!(shown(b"lddg"), [[255, 51, 51, 255]]);
}

#[test]
fn a_group_passes_blending_through_or_keeps_it_in() {
    let shown = |own: Layer| {
        let shade = blended(layer("shade", 0, &[GREY, GREY]), b"mul ");
        let file = PLAIN.file(2, &[vec![layer("wall", 0, &[RED, RED])], group(own, &[shade])].concat());
        row(&open(&file, ""), 0.0, 2)
    };
    let isolated = layer("group", 0, &[]);
    let through = blended(isolated.clone(), b"pass");
    assert_eq!(shown(isolated.clone()), [GREY, GREY]);
    assert_eq!(shown(isolated.masked(0, &[255], &[0, 0])), [GREY, RED]);
    assert_eq!(shown(through.clone()), [DARK_RED, DARK_RED]);
    assert_eq!(shown(faded(through.clone(), 51)), [[230, 0, 0, 255]; 2]);
    assert_eq!(shown(through.masked(0, &[0], &[255, 0])), [RED, DARK_RED]);
}

#[test]
fn clipped_layers_lie_on_their_base_and_go_with_it() {
    let wall = layer("wall", 0, &[BLUE; 3]);
    let base = layer("base", 0, &[RED, RED]);
    let on_it = [
        clipped(blended(layer("shade", 1, &[GREY, GREY]), b"mul ")),
        hidden(clipped(layer("off", 0, &[GREEN]))),
    ];
    let file = |base: Layer| PLAIN.file(3, &[&[wall.clone(), base], on_it.as_slice()].concat());
    assert_shows(&file(base.clone()), "", &[RED, DARK_RED, BLUE]);
    assert_shows(&file(hidden(base.clone())), "", &[BLUE; 3]);
    assert_shows(&file(hidden(base.clone())), "base", &[RED, DARK_RED, CLEAR]);
    assert_shows(&file(base.clone()), "shade", &[CLEAR, GREY, GREY]);
    let unfilled = base.with(b"iOpa", &[0; 4]);
    assert_shows(&file(unfilled.clone()), "", &[BLUE; 3]);
    assert_shows(&file(unfilled.with(b"clbl", &[0; 4])), "", &[BLUE, [0, 0, 128, 255], BLUE]);
}

#[test]
fn a_named_layer_is_faded_and_masked_by_its_groups() {
    let own = hidden(faded(layer("arm", 0, &[]), 51)).masked(1, &[0], &[255, 0]);
    let file =
        PLAIN.file(3, &group(own, &[layer("hand", 0, &[RED, RED]), hidden(layer("ring", 2, &[BLUE]))]));
    assert_shows(&file, "", &[CLEAR; 3]);
    assert_shows(&file, "arm", &[[51, 0, 0, 51], CLEAR, CLEAR]);
    assert_shows(&file, "ring", &[CLEAR, CLEAR, [0, 0, 51, 51]]);
}

#[test]
fn a_mask_may_be_off_or_thin() {
    let masked = |rest: &[u8]| PLAIN.file(2, &[layer("a", 0, &[RED, RED]).masked(0, &[255], rest)]);
    assert_shows(&masked(&[0, 0]), "", &[RED, CLEAR]);
    assert_shows(&masked(&[0, 2]), "", &[RED, RED]);
    assert_shows(&masked(&[0, 16, 1, 204]), "", &[RED, [51, 0, 0, 51]]);
}

/// A rectangle over the middle half of the canvas.
fn vector_mask(flags: u8) -> Vec<u8> {
    let record = |start: &[u8]| [start, &vec![0; 26 - start.len()]].concat();
    let knot = |[x, y]: [u32; 2]| {
        let point = [y << 22, x << 22].map(u32::to_be_bytes).concat();
        [vec![0, 2], point.repeat(3)].concat()
    };
    let knots = [[1, 0], [3, 0], [3, 4], [1, 4]].map(knot).concat();
    [vec![0, 0, 0, 3, 0, 0, 0, flags], record(&[0, 0, 0, 4, 0, 1]), knots].concat()
}

#[test]
fn a_vector_mask_cuts_a_layer_and_gives_a_fill_its_shape() {
    let cut = |flags| PLAIN.file(4, &[layer("a", 0, &[RED; 4]).with(b"vmsk", &vector_mask(flags))]);
    assert_shows(&cut(0), "", &[CLEAR, RED, RED, CLEAR]);
    assert_shows(&cut(1), "", &[RED, CLEAR, CLEAR, RED]);
    assert_shows(&cut(4), "", &[RED; 4]);
    let level = |key: &str, level: f64| [key.as_bytes(), b"doub", &level.to_be_bytes()].concat();
    let color = [level("Rd  ", 0.0), level("Grn ", 255.0), level("Bl  ", 0.0)].concat();
    let shape = layer("a", 0, &[]).with(b"SoCo", &color).with(b"vmsk", &vector_mask(0));
    assert_shows(&Format { bits: 16, ..PLAIN }.file(4, &[shape]), "", &[CLEAR, GREEN, GREEN, CLEAR]);
}

#[test]
fn what_is_left_out_is_named_only_where_it_would_show() {
    let odd = || layer("odd", 1, &[BLUE]);
    let cases: [(Layer, &str, Pixel); 6] = [
        (odd().with(b"lfx2", b"masterFXSwitchbool\x01enabbool\0enabbool\x01"), "a layer effect", BLUE),
        (blended(odd(), b"diss"), "`dissolve`", BLUE),
        (odd().with(b"knko", &[1, 0, 0, 0]), "a knockout", BLUE),
        (odd().masked(0, &[], &[255, 16, 2, 64, 0, 0, 0, 0, 0, 0, 0]), "feather", BLUE),
        (layer("odd", 0, &[]).with(b"levl", &[]), "an adjustment layer", CLEAR),
        (layer("odd", 0, &[]).with(b"GdFl", &[]), "no stored pixels", CLEAR),
    ];
    for (odd, words, pixel) in cases {
        let file = |odd| PLAIN.file(2, &[layer("body", 0, &[RED]), odd]);
        let compiled = open(&file(odd.clone()), "");
        assert_reports(&compiled, &["warning", "`art`", words, "`odd`"]);
        assert_eq!(row(&compiled, 0.0, 2), [RED, pixel]);
        assert_reports(&open(&file(clipped(odd.clone())), "body"), &["warning", words]);
        assert_shows(&file(odd.clone()), "body", &[RED, CLEAR]);
        assert_shows(&file(hidden(odd)), "", &[RED, CLEAR]);
    }
    for off in [b"masterFXSwitchbool\0enabbool\x01", b"masterFXSwitchbool\x01enabbool\0"] {
        assert_shows(&PLAIN.file(2, &[odd().with(b"lfx2", off)]), "", &[CLEAR, BLUE]);
    }
}

#[test]
fn a_file_that_cannot_be_shown_says_why() {
    let dot = [layer("dot", 0, &[RED])];
    assert_reports(&open(&Format { mode: 4, ..PLAIN }.file(1, &dot), ""), &["error", "CMYK", "convert"]);
    assert_reports(&open(&PLAIN.file(20_000, &dot), ""), &["error", "limit"]);
    let deep = (0..70).fold(dot.to_vec(), |inner, _| group(layer("group", 0, &[]), &inner));
    assert_reports(&open(&PLAIN.file(1, &deep), ""), &["error", "limit of 64 groups"]);
    assert_reports(
        &open(&PLAIN.file(1, &vec![dot[0].clone(); 10_001]), ""),
        &["error", "limit of 10000 layers"],
    );
    let mut giant = PLAIN.file(1, &dot);
    // The first record's bottom edge.
    giant[52..56].copy_from_slice(&i32::MAX.to_be_bytes());
    assert_reports(&open(&giant, ""), &["error", "limit"]);
}

#[test]
fn a_cut_off_file_is_refused_and_other_damage_gives_a_picture_or_an_error() {
    let masked = layer("a", 0, &[RED, GREY]).masked(0, &[9], &[0, 0]).with(b"vmsk", &vector_mask(0));
    for compression in [RUNS, ZIP_OF_DIFFERENCES] {
        let file = Format { compression, ..PLAIN }
            .file(2, &group(layer("group", 0, &[]), std::slice::from_ref(&masked)));
        for at in 4..file.len() {
            assert_reports(&open(&file[..at], ""), &["error", "`art`", "cut short"]);
            let mut damaged = file.clone();
            damaged[at] ^= 0xC3;
            let compiled = open(&damaged, "group");
            assert!(compiled.diagnostics().iter().all(|found| found.message.contains("`art`")));
        }
    }
}
