//! Sprite sheets: named clips whose frames lie on pages.

mod atlas;
mod cache;
mod clips;
mod flipbook;
mod grid;
mod normals;
mod pack;
mod page;
mod pages;
mod sprites;

use flipwire_gpu::Renderer;
use flipwire_graph::{Cell, limits};

pub(crate) use self::{
    atlas::atlas,
    clips::{Clip, ClipFrame, plans},
    flipbook::Flipbook,
    sprites::Sprites,
};
pub use self::{cache::FrameCache, normals::NormalMap, page::Page};
use crate::{Export, ExportError};

/// Every graphics chip of the last decade takes textures of this size.
const USUAL_MAX_SIDE: u32 = 4096;
const LARGE_MEBIBYTES: u64 = 64;

/// How a sheet is laid out. By default its frames are trimmed, shared and tightly packed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetOptions {
    /// Whole frames in equal cells, in order, with each clip starting a row.
    pub grid: bool,
    /// How many cells a grid has across.
    pub columns: Option<u32>,
    /// Keeps the clear borders of frames.
    pub untrimmed: bool,
    /// How many times each image's edge pixels are repeated round it: 1 unless it says, or 0 in a grid.
    pub extrude: Option<u32>,
    /// Rounds each side of a page up to a power of two.
    pub power_of_two: bool,
    /// The longest side of a page: 4096 unless it says, or a frame needs more.
    pub max_size: Option<u32>,
    /// Gives each page a second image, of normals for a game's 2D lights.
    pub normal_map: Option<NormalMap>,
}

/// A packed sprite sheet.
#[derive(Debug)]
pub struct Sheet {
    pub(crate) pages: Vec<Page>,
    /// One for each page, or none.
    pub(crate) normal_pages: Vec<Page>,
    pub(crate) clips: Vec<Clip>,
    notes: Vec<String>,
    /// How many of the notes, at their start, are about a clip that leaves its canvas.
    clip_notes: usize,
}

/// Where an image lies, without its rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) page: usize,
    pub(crate) cell: Cell,
}

/// The size of each page, and the place of each frame of each clip.
struct Layout {
    sizes: Vec<[u32; 2]>,
    places: Vec<Vec<Place>>,
}

/// What a layout must keep to.
#[derive(Clone, Copy)]
struct PageLimits {
    max_side: u32,
    rim: u32,
    power_of_two: bool,
}

impl Sheet {
    pub(crate) fn new(
        export: &Export,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, ExportError> {
        let options = &export.sheet;
        let mut notes = Vec::new();
        let is_grid = options.grid || options.columns.is_some();
        let mut sprites = Sprites::new(!is_grid && !options.untrimmed);
        let mut clips = clips::draw(export, &mut sprites, renderer, progress, &mut notes)?;
        let clip_notes = notes.len();
        let page_limits = PageLimits::new(options, is_grid, &sprites)?;
        page_limits.check_columns(options.columns, &sprites)?;
        let layout = match is_grid {
            true => grid::lay(&clips, &sprites, page_limits, options.columns),
            false => pages::lay(&clips, &sprites, page_limits, export)?,
        };
        let area: u64 = layout.sizes.iter().map(|size| u64::from(size[0]) * u64::from(size[1])).sum();
        limits::SHEET_PIXELS.check(area)?;
        let mebibytes = (area * if options.normal_map.is_some() { 8 } else { 4 }) >> 20;
        if mebibytes >= LARGE_MEBIBYTES {
            let and_normals = if options.normal_map.is_some() { ", with its normals" } else { "" };
            notes.push(format!(
                "this sheet is very large: {mebibytes} MiB of texture memory{and_normals}; a lower rate or scale makes it smaller"
            ));
        }
        layout.place(&mut clips);
        let rim = page_limits.rim;
        let pages = layout.paint(&clips, [0; 4], |page, clip, frame| {
            page.paint(&sprites[frame.sprite].pixels, frame.place.cell, rim, !clip.pixel_art);
        });
        let paint_normals = |page: &mut Page, _: &Clip, frame: &ClipFrame| {
            page.paint(&sprites[frame.sprite].normals, frame.place.cell, rim, false);
        };
        let normal_pages = options.normal_map.map(|_| layout.paint(&clips, normals::FLAT, paint_normals));
        Ok(Self { pages, normal_pages: normal_pages.unwrap_or_default(), clips, notes, clip_notes })
    }

    /// The images; at least one.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// How many frames all its clips have.
    pub fn frames(&self) -> usize {
        self.clips.iter().map(|clip| clip.frames.len()).sum()
    }

    /// What the user may not expect.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The notes about its pages, for a caller that asks [`Export::is_cut_off`] about each clip itself.
    pub fn page_notes(&self) -> &[String] {
        &self.notes[self.clip_notes..]
    }
}

impl Layout {
    /// Tells each frame its place.
    fn place(&self, clips: &mut [Clip]) {
        for (clip, places) in clips.iter_mut().zip(&self.places) {
            clip.frames.iter_mut().zip(places).for_each(|(frame, place)| frame.place = *place);
        }
    }

    /// Makes the pages. `paint` gets one frame for each place.
    fn paint(
        &self,
        clips: &[Clip],
        background: [u8; 4],
        paint: impl Fn(&mut Page, &Clip, &ClipFrame),
    ) -> Vec<Page> {
        let mut pages: Vec<Page> = self.sizes.iter().map(|size| Page::filled(*size, background)).collect();
        let mut painted = rustc_hash::FxHashSet::default();
        for clip in clips {
            for frame in clip.frames.iter().filter(|frame| painted.insert(frame.place)) {
                paint(&mut pages[frame.place.page], clip, frame);
            }
        }
        pages
    }
}

impl PageLimits {
    fn new(options: &SheetOptions, is_grid: bool, sprites: &Sprites) -> Result<Self, ExportError> {
        let rim = options.extrude.unwrap_or((!is_grid).into());
        let needed = u64::from(sprites.largest().into_iter().max().unwrap_or(1)) + 2 * u64::from(rim);
        limits::IMAGE_SIDE.check(needed.max(options.max_size.unwrap_or(0).into()))?;
        let needed = needed as u32;
        let power_of_two = options.power_of_two;
        let page_limits = Self { max_side: 0, rim, power_of_two };
        let max_side = match options.max_size {
            Some(max) if power_of_two => max.checked_ilog2().map_or(0, |power| 1 << power),
            Some(max) => max,
            None => USUAL_MAX_SIDE.max(page_limits.rounded(needed)),
        };
        if needed > max_side {
            Err(ExportError::FrameTooLarge { needed, max_side })
        } else {
            Ok(Self { max_side, ..page_limits })
        }
    }

    fn check_columns(self, columns: Option<u32>, sprites: &Sprites) -> Result<(), ExportError> {
        let most_columns = self.max_side / self.with_rim(sprites.largest())[0];
        if let Some(columns) = columns.filter(|columns| *columns > most_columns) {
            return Err(ExportError::Unsuitable(format!(
                "{columns} columns do not fit on a page of {} px; {most_columns} do",
                self.max_side
            )));
        }
        Ok(())
    }

    fn rounded(self, side: u32) -> u32 {
        if self.power_of_two { side.next_power_of_two() } else { side }
    }

    fn with_rim(self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side + 2 * self.rim)
    }

    /// The place of an image whose rim starts at `corner`.
    fn place(self, page: usize, corner: [u32; 2], size: [u32; 2]) -> Place {
        Place { page, cell: Cell { origin: corner.map(|at| at + self.rim), size } }
    }
}
