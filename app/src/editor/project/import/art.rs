//! Turns art files into nodes that play.

use std::path::{Path, PathBuf};

use flipwire_graph::{
    Diagnostic, Document, Folder, Survey, Wire,
    kurbo::{Size, Vec2},
    limits,
};
use serde_json::{Value as Json, json};

use super::{
    figure::Part,
    sheet::{self, Cut},
    sorting::is_atlas,
    style,
};
use crate::{
    editor::project::edits::{self, EditResult, nodes},
    job::counted,
    project::{Project, paths},
};

/// Crisp art that is larger than this is more likely flat shapes than pixel art.
pub(super) const MAX_PIXEL_ART_SIDE: f64 = 128.0;
const MAX_TAGS: usize = 64;

/// One file, or the files of one numbered sequence.
pub(super) struct Art {
    files: Vec<PathBuf>,
    survey: Survey,
    /// If it looks like a sprite sheet.
    cut: Option<Cut>,
    is_crisp: bool,
}

impl Art {
    /// `files` must not be empty.
    pub(super) fn read(files: &[PathBuf]) -> Result<Self, Diagnostic> {
        let survey = Survey::of(Folder::new(""), &files[0].to_string_lossy())?;
        let names_its_frames = is_atlas(&files[0]) || is_aseprite(&files[0]);
        let may_be_sheet = survey.frames * files.len() == 1 && !names_its_frames;
        let cut = survey.bitmap.as_ref().filter(|_| may_be_sheet).and_then(sheet::guess_cut);
        let is_crisp = survey.bitmap.as_ref().is_some_and(style::is_crisp);
        Ok(Self { files: files.to_vec(), survey, cut, is_crisp })
    }

    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Of a frame.
    pub(super) fn size(&self) -> Size {
        self.cell().map_or(self.survey.size, |[width, height]| Size::new(width.into(), height.into()))
    }

    pub(super) fn is_one_picture_a_file(&self) -> bool {
        self.survey.frames == 1 && !is_atlas(&self.files[0])
    }

    /// That picture may yet be a sheet.
    pub(super) fn is_one_picture(&self) -> bool {
        self.is_one_picture_a_file() && self.files.len() == 1
    }

    /// Whether clear gaps part it into frames.
    pub(super) fn has_gaps(&self) -> bool {
        self.cut.is_some_and(|cut| cut.has_gaps)
    }

    pub(super) fn leave_uncut(&mut self) {
        self.cut = None;
    }

    /// Whether it is pixel art, if that may have frames of up to `max_side`.
    pub(super) fn is_pixel_art(&self, max_side: f64) -> bool {
        is_aseprite(&self.files[0]) || (self.is_crisp && self.size().max_side() <= max_side)
    }

    pub(super) fn to_part(&self) -> Part {
        Part::new(&self.stem(), self.survey.size, self.survey.pivot, self.survey.bitmap.as_ref())
    }

    /// Adds the node that shows its one picture, and wires it to nothing.
    pub(super) fn add_image(&self, document: &mut Document, project: &Project) -> String {
        let (name, source) = self.name_and_source(project);
        nodes::add(document, &name, "image", json!({ "source": source }))
    }

    /// Returns the node that reads the file. The first art of a project also sets its canvas, and each of
    /// its tags becomes an output.
    pub(super) fn add_to(
        &self,
        document: &mut Document,
        project: &Project,
        is_first: bool,
        output: Option<&str>,
    ) -> EditResult<String> {
        if is_first {
            self.fit_canvas(document);
        }
        if self.frames() == 1 {
            let id = self.add_image(document, project);
            return nodes::add_to_scene(document, &id, output).map(|()| id);
        }
        let (name, source) = self.name_and_source(project);
        let tags =
            self.survey.tags.iter().filter(|_| self.survey.tags.len() > 1 || is_aseprite(&self.files[0]));
        let tags: Vec<Option<&String>> = tags.take(if is_first { MAX_TAGS } else { 1 }).map(Some).collect();
        let mut first = None;
        for tag in if tags.is_empty() { vec![None] } else { tags } {
            let is_counted = tag.is_some_and(|tag| self.survey.counted_tags.contains(tag));
            let id =
                nodes::add(document, tag.unwrap_or(&name), "frames", self.ports(&source, tag, is_counted));
            // Aseprite stops such a tag when its count is up.
            let clip = match is_counted {
                true => id.clone(),
                false => {
                    nodes::add(document, &format!("{id}_loop"), "loop", json!({ "clip": nodes::wire(&id) }))
                }
            };
            match tag.filter(|_| is_first) {
                Some(tag) => document.set_output(tag, Some(Wire::new(&clip))),
                None => nodes::add_to_scene(document, &clip, output)?,
            }
            first.get_or_insert(id);
        }
        Ok(first.unwrap_or_default())
    }

    pub(super) fn summary(&self) -> String {
        let name = self.files[0].file_name().unwrap_or_default().display();
        let frames = counted(self.frames(), "frame");
        match self.cell() {
            Some([width, height]) => {
                format!("Cut {name} into {frames} of {width} × {height}. If that is wrong, change `cell`.")
            }
            None if self.survey.has_events => {
                format!("Added {name}, with {frames}, and its events as markers.")
            }
            None => format!("Added {name}, with {frames}."),
        }
    }

    fn cell(&self) -> Option<[u32; 2]> {
        self.cut.map(|cut| cut.cell)
    }

    fn stem(&self) -> String {
        self.files[0].file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn name_and_source(&self, project: &Project) -> (String, Json) {
        let sources: Vec<String> = self.files.iter().map(|file| project.reference_to(file)).collect();
        match sources.as_slice() {
            [only] if self.files[0].is_file() => (self.stem(), json!(only)),
            [pattern] => (name_of(&self.files[0]), json!(pattern)),
            all => (name_of(&self.files[0]), json!(all)),
        }
    }

    /// The ports of a `frames` node that differ from their defaults.
    fn ports(&self, source: &Json, tag: Option<&String>, is_counted: bool) -> Json {
        let ports = [
            ("source", source.clone()),
            ("tag", json!(tag)),
            ("cell", json!(self.cell())),
            ("repeats", json!(is_counted.then_some("as_tagged"))),
            ("blank_end", json!(self.cut.map(|_| "skip"))),
            ("short_delays", json!(self.survey.has_short_delays.then_some("as_browsers"))),
            ("events", json!(self.survey.has_events.then_some(true))),
        ];
        ports.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }

    pub(super) fn frames(&self) -> usize {
        let cells = self
            .survey
            .bitmap
            .as_ref()
            .zip(self.cell())
            .map_or(1, |(bitmap, cell)| sheet::used_cells(bitmap, cell));
        self.survey.frames * self.files.len() * cells
    }

    fn fit_canvas(&self, document: &mut Document) {
        set_canvas(document, self.size(), self.survey.pivot, self.is_pixel_art(MAX_PIXEL_ART_SIDE));
    }
}

pub(super) fn set_canvas(document: &mut Document, size: Size, origin: Option<Vec2>, is_pixel_art: bool) {
    let whole = |side: f64| edits::tidy(side.ceil().clamp(1.0, limits::CANVAS_SIDE.max() as f64));
    document.set_canvas_setting("size", Some(json!([whole(size.width), whole(size.height)])));
    document.set_canvas_setting("origin", origin.map(|at| json!([edits::tidy(at.x), edits::tidy(at.y)])));
    document.set_canvas_setting("pixel_art", is_pixel_art.then_some(true.into()));
}

/// Pixelorama's files count too: they hold pixel art in frames and tags.
fn is_aseprite(file: &Path) -> bool {
    ["ase", "aseprite", "pxo"].iter().any(|extension| paths::has_extension(file, extension))
}

/// `run` of `run_01.png`, and of `run_##.png`.
pub(super) fn name_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '#')
        .trim_end_matches(['_', '-', ' ', '.']);
    if name.is_empty() { "art" } else { name }.to_owned()
}
