//! Each clip as a strip of frames, which GameMaker cuts up by the `_stripN` in its name.

mod beat;
mod names;

use std::path::Path;

use flipwire_graph::{Cell, limits};

use self::beat::Beat;
use crate::{
    ExportError, Page, Report,
    destination::Destination,
    png,
    sheet::{Clip, Flipbook},
};

/// The markers that a note lists for one clip.
const MAX_LISTED_MARKERS: usize = 12;

/// No file is written at `path` itself: its stem starts the strips' names.
pub(crate) fn write(
    book: &Flipbook,
    path: &Path,
    destination: &mut Destination,
) -> Result<Report, ExportError> {
    let stem = path.file_stem().and_then(|stem| stem.to_str()).ok_or_else(|| {
        ExportError::Unsuitable(format!("`{}` is not a name that GameMaker can read", path.display()))
    })?;
    let clip_names: Vec<&str> = book.clips.iter().map(|clip| clip.name.as_str()).collect();
    let mut report = Report::new(0, book.clips.first().map_or([1, 1], |clip| clip.size), book.notes.clone());
    for (clip, name) in book.clips.iter().zip(names::for_files(&clip_names)) {
        let beat = Beat::of(clip)?;
        let sprite = format!("{stem}_{name}");
        let file = format!("{sprite}_strip{}.png", beat.frames.len());
        let strip = paint(book, clip, &beat)?;
        destination
            .stage(&path.with_file_name(&file), |out| png::encode(strip.size(), strip.pixels(), out))?;
        report.frames += beat.frames.len();
        report.notes.push(format!("`{file}`: {}", settings(clip, &beat)));
        let stale = names::other_strips(path, &sprite, &file);
        report.notes.extend(stale.iter().map(|stale| format!("`{stale}` is not from this export")));
    }
    Ok(report)
}

fn paint(book: &Flipbook, clip: &Clip, beat: &Beat) -> Result<Page, ExportError> {
    let [width, height] = clip.size;
    let count = beat.frames.len();
    limits::SHEET_PIXELS.check(count as u64 * u64::from(width) * u64::from(height))?;
    let mut strip = Page::filled([width * count as u32, height], [0; 4]);
    for (column, frame) in (0..).zip(beat.frames.iter().map(|index| &clip.frames[*index])) {
        let image = book.image(frame);
        let cell = Cell { origin: [column * width + frame.offset[0], frame.offset[1]], size: image.size };
        strip.paint(&image.pixels, cell, 0, !clip.pixel_art);
    }
    Ok(strip)
}

/// What to set in the sprite's editor.
fn settings(clip: &Clip, beat: &Beat) -> String {
    let [x, y] = [clip.pivot.x, clip.pivot.y].map(|pixels| pixels.round() + 0.0);
    let speed = (1e4 / beat.period.seconds()).round() / 1e4;
    let mut text = format!("origin {x} × {y}, speed {speed} frames per second");
    match &clip.next {
        Some(next) => text += &format!(", plays once before `{next}`"),
        None if !clip.loops => text += ", plays once",
        None => {}
    }
    let markers = clip.frames.iter().enumerate().flat_map(|(index, frame)| {
        frame.markers.iter().map(move |name| format!("`{name}` on image {}", beat.first_showing(index)))
    });
    let mut markers: Vec<String> = markers.take(MAX_LISTED_MARKERS + 1).collect();
    if let Some(surplus) = markers.get_mut(MAX_LISTED_MARKERS) {
        "and more".clone_into(surplus);
    }
    if !markers.is_empty() {
        text += &format!("; broadcast {}", markers.join(", "));
    }
    if beat.drops_frames(clip) {
        text += "; some frames are too brief to show at that speed";
    }
    text
}
