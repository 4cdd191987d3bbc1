//! Layered art. Each format's files are written here, from its specification.

mod krita;
mod names;
mod openraster;
mod photoshop;
mod photoshop_file;
mod pixelorama;
mod svg;

use std::io::Write;

use flipwire_graph::{Compiled, Paint};
use serde_json::json;

use crate::{
    art::{frames, project_with},
    project::quads,
};

type Pixel = [u8; 4];

const CLEAR: Pixel = [0; 4];
const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];
const GREY: Pixel = [128, 128, 128, 255];
const WHITE: Pixel = [255; 4];
const DARK_RED: Pixel = [128, 0, 0, 255];

/// A file's frames, one a second, with its corner at (0, 0). An empty `layer` names none.
fn open(bytes: &[u8], layer: &str) -> Compiled {
    frames(&mut project_with(&[("art", bytes)]), "art", json!({ "layer": layer, "pivot": [0, 0], "fps": 1 }))
}

/// The premultiplied pixels that `clip` shows along the top of a canvas of this width.
pub(crate) fn row(compiled: &Compiled, seconds: f64, width: usize) -> Vec<Pixel> {
    let mut row = vec![CLEAR; width];
    for quad in quads(compiled, "clip", seconds) {
        let bounds = quad.bounds();
        let count = bounds.width() as usize;
        let own = match quad.texture.paint() {
            Paint::Image { bitmap, cell, .. } => bitmap.pixels()[cell.origin[0] as usize..][..count].to_vec(),
            Paint::Drawing(drawing) => drawing.rasterize([count as u32, 1]),
            other => panic!("{other:?}"),
        };
        row[bounds.x0 as usize..][..count].copy_from_slice(&own);
    }
    row
}

/// The first frame is this row of pixels, and there is no diagnostic.
#[track_caller]
fn assert_shows(bytes: &[u8], layer: &str, expected: &[Pixel]) {
    let compiled = open(bytes, layer);
    assert_eq!(compiled.diagnostics(), [], "{layer}");
    assert_eq!(row(&compiled, 0.0, expected.len()), expected, "{layer}");
}

fn zip(files: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let file = archive.new_file(name.as_ref()).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}
