//! Every clip as a tag of one Aseprite file, in the form that Unity's Aseprite importer reads.

mod seal;
mod slices;

use std::{cmp::Reverse, io, path::Path, sync::Arc};

use aseprite::{AsepriteFile, Color, ColorMode, LayerRef, LoopDirection, Pixels, UserData};
use flipwire_graph::{
    kurbo::{Point, Vec2},
    limits,
};
use rustc_hash::FxHashMap;

pub(crate) use self::seal::is_export;
use crate::{
    ExportError, Report,
    destination::Destination,
    schedule::Milliseconds,
    sheet::{Clip, ClipFrame, Flipbook},
};

/// Unity makes an animation event of a cel whose user data starts with this.
const EVENT_PREFIX: &str = "event:";
const MAX_PALETTE_COLORS: usize = 256;

/// The one canvas of the file, on which the clips' pivots coincide.
struct Stage {
    size: [u32; 2],
    pivot: Point,
}

struct Writer<'a> {
    book: &'a Flipbook,
    stage: Stage,
    file: AsepriteFile,
    /// The picture's layer comes first. A cel holds one event, so a frame with more needs more layers.
    layers: Vec<LayerRef>,
}

pub(crate) fn write(
    book: &Flipbook,
    path: &Path,
    destination: &mut Destination,
) -> Result<Report, ExportError> {
    check_limits(book)?;
    let mut writer = Writer::new(book, &path.file_stem().unwrap_or_default().to_string_lossy())?;
    book.clips.iter().try_for_each(|clip| writer.add_clip(clip))?;
    let Writer { stage, mut file, .. } = writer;
    slices::all(book, &stage).into_iter().for_each(|slice| file.add_slice(slice));
    file.set_palette(&commonest_colors(book)).map_err(io::Error::other)?;
    let bytes = seal::sealed(file)?;

    let mut notes = book.notes.clone();
    notes.push(stage.pivot_note());
    notes.extend(odd_marker_note(book));
    notes.extend(seal::keep_painted(path, destination)?);
    destination.stage(path, |out| Ok(out.write_all(&bytes)?))?;
    Ok(Report::new(book.frames().count(), stage.size, notes))
}

/// The format counts in 16 bits.
fn check_limits(book: &Flipbook) -> Result<(), ExportError> {
    limits::ASEPRITE_FRAMES.check(book.frames().count())?;
    // Equal frames are not linked, so that painting over one leaves the others alone.
    limits::SHEET_PIXELS.check(book.frames().map(|frame| book.image(frame).pixels.len()).sum::<usize>())?;
    let anchors = book.frames().flat_map(|frame| &frame.anchors).map(|anchor| anchor.name.len());
    let markers = book.frames().flat_map(|frame| &frame.markers).map(|name| name.len());
    let clips = book.clips.iter().map(|clip| clip.name.len());
    limits::ASEPRITE_NAME_BYTES.check(anchors.chain(markers).chain(clips).max().unwrap_or(0))?;
    Ok(limits::ASEPRITE_EVENTS.check(book.frames().map(|frame| frame.markers.len()).max().unwrap_or(0))?)
}

impl Stage {
    fn new(clips: &[Clip]) -> Result<Self, ExportError> {
        let furthest = |a: Point, b: Point| Point::new(a.x.max(b.x), a.y.max(b.y));
        let pivot = clips.iter().map(|clip| clip.pivot).reduce(furthest).unwrap_or_default();
        let mut stage = Self { size: [1, 1], pivot };
        for clip in clips {
            let corner = stage.corner_of(clip);
            let end = [corner.x + f64::from(clip.size[0]), corner.y + f64::from(clip.size[1])];
            stage.size = [0, 1].map(|axis| stage.size[axis].max(end[axis] as u32));
        }
        limits::IMAGE_SIDE.check(stage.size[0].max(stage.size[1]))?;
        Ok(stage)
    }

    /// Where the top left corner of a clip's frames lies, in whole pixels.
    fn corner_of(&self, clip: &Clip) -> Vec2 {
        (self.pivot - clip.pivot).round()
    }

    /// Unity does not read slices. Its pivot is a share of the canvas, from the bottom left.
    fn pivot_note(&self) -> String {
        let [width, height] = self.size.map(f64::from);
        let [x, y] = [self.pivot.x / width, 1.0 - self.pivot.y / height];
        let [x, y] = [x, y].map(|share| (share * 1e5).round() / 1e5 + 0.0);
        format!("in Unity, set Pivot Space to Canvas and Pivot Alignment to Custom, with X {x} and Y {y}")
    }
}

impl<'a> Writer<'a> {
    fn new(book: &'a Flipbook, name: &str) -> Result<Self, ExportError> {
        let stage = Stage::new(&book.clips)?;
        let [width, height] = stage.size.map(|side| side as u16);
        let mut file = AsepriteFile::new(width, height, ColorMode::Rgba);
        let layers = vec![file.add_layer(name)];
        Ok(Self { book, stage, file, layers })
    }

    fn add_clip(&mut self, clip: &Clip) -> Result<(), ExportError> {
        let first = self.file.frames().len();
        let mut milliseconds = Milliseconds::default();
        for frame in &clip.frames {
            let duration = u16::try_from(milliseconds.next(frame.duration)?);
            let index = self.file.add_frame(duration.map_err(|_| ExportError::LongFrame(frame.duration))?);
            self.add_cels(index, frame, self.stage.corner_of(clip)).map_err(io::Error::other)?;
        }
        // 0 is for ever.
        let repeats = if clip.loops { 0 } else { 1 };
        let frames = first..=self.file.frames().len() - 1;
        self.file
            .add_tag_with(&clip.name, frames, LoopDirection::Forward, repeats)
            .map_err(io::Error::other)?;
        Ok(())
    }

    fn add_cels(
        &mut self,
        index: usize,
        frame: &ClipFrame,
        corner: Vec2,
    ) -> Result<(), aseprite::AsepriteError> {
        let image = self.book.image(frame);
        let [width, height] = image.size.map(|side| side as u16);
        let x = (corner.x + f64::from(frame.offset[0])) as i16;
        let y = (corner.y + f64::from(frame.offset[1])) as i16;
        let pixels = Pixels::new(image.pixels.as_flattened().to_vec(), width, height, ColorMode::Rgba)?;
        self.file.set_cel(self.layers[0], index, pixels, x, y)?;
        for (order, marker) in frame.markers.iter().enumerate() {
            if order == self.layers.len() {
                self.layers.push(self.file.add_layer(&format!("event {}", order + 1)));
            }
            if order > 0 {
                let clear = Pixels::new(vec![0; 4], 1, 1, ColorMode::Rgba)?;
                self.file.set_cel(self.layers[order], index, clear, x, y)?;
            }
            let event = UserData { text: Some(format!("{EVENT_PREFIX}{marker}")), ..UserData::default() };
            self.file.set_cel_user_data(self.layers[order], index, event);
        }
        Ok(())
    }
}

/// The palette is only for whoever paints over the frames. Its first entry is clear, as Aseprite's own are.
fn commonest_colors(book: &Flipbook) -> Vec<Color> {
    let mut counts = FxHashMap::<[u8; 4], usize>::default();
    for pixel in
        book.frames().flat_map(|frame| book.image(frame).pixels.iter()).filter(|pixel| pixel[3] == u8::MAX)
    {
        *counts.entry(*pixel).or_default() += 1;
    }
    let mut colors: Vec<[u8; 4]> = counts.keys().copied().collect();
    colors.sort_unstable_by_key(|color| (Reverse(counts[color]), *color));
    let entries = std::iter::once([0; 4]).chain(colors).take(MAX_PALETTE_COLORS);
    entries.map(|[r, g, b, a]| Color { r, g, b, a, name: None }).collect()
}

fn odd_marker_note(book: &Flipbook) -> Option<String> {
    let is_method_name = |name: &&Arc<str>| {
        !name.starts_with(char::is_numeric)
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let odd = book.frames().flat_map(|frame| &frame.markers).find(|name| !is_method_name(name))?;
    Some(format!(
        "Unity calls the method that a marker names, and takes what follows a comma as its argument; `{odd}` is \
         not a method's name"
    ))
}
