//! Turns art files into nodes that play.

use std::path::{Path, PathBuf};

use flipwire_graph::{Diagnostic, Document, Folder, Survey, Wire, limits};
use serde_json::{Value as Json, json};

use super::sheet;
use crate::{
    editor::project::edits::{self, EditResult, nodes},
    job::counted,
    project::{Project, paths},
};

/// Art this small is taken for pixel art.
const MAX_PIXEL_ART_SIDE: f64 = 128.0;
const MAX_TAGS: usize = 64;
const ATLAS_EXTENSIONS: [&str; 5] = ["json", "xml", "atlas", "plist", "txt"];

/// One file, or the files of one numbered sequence.
pub(super) struct Art {
    files: Vec<PathBuf>,
    survey: Survey,
    /// The size of a frame, if it looks like a sprite sheet.
    cell: Option<[u32; 2]>,
}

impl Art {
    pub(super) fn read_all(mut files: Vec<PathBuf>) -> Result<Vec<Self>, Diagnostic> {
        let series = |file: &PathBuf| {
            file.with_file_name(name_of(file)).with_added_extension(file.extension().unwrap_or_default())
        };
        files.sort_by_key(|file| (series(file), file.as_os_str().len(), file.clone()));
        // An atlas brings its own image.
        let is_atlas =
            |file: &&PathBuf| ATLAS_EXTENSIONS.iter().any(|extension| paths::has_extension(file, extension));
        let atlases: Vec<PathBuf> = files.iter().filter(is_atlas).cloned().collect();
        files.retain(|file| {
            atlases.contains(file)
                || atlases.iter().all(|atlas| atlas.with_extension("") != file.with_extension(""))
        });
        let read = |files: &[PathBuf]| {
            let survey = Survey::of(Folder::new(""), &files[0].to_string_lossy())?;
            let names_its_frames = atlases.contains(&files[0]) || is_aseprite(&files[0]);
            let may_be_sheet = survey.frames * files.len() == 1 && !names_its_frames;
            let cell = survey.bitmap.as_ref().filter(|_| may_be_sheet).and_then(sheet::guess_cell);
            Ok(Self { files: files.to_vec(), survey, cell })
        };
        files.chunk_by(|a, b| series(a) == series(b)).map(read).collect()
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
        let sources: Vec<String> = self.files.iter().map(|file| project.reference_to(file)).collect();
        let (name, source) = match sources.as_slice() {
            [only] if self.files[0].is_file() => {
                (self.files[0].file_stem().unwrap_or_default().to_string_lossy().into_owned(), json!(only))
            }
            [pattern] => (name_of(&self.files[0]), json!(pattern)),
            all => (name_of(&self.files[0]), json!(all)),
        };
        if is_first {
            self.fit_canvas(document);
        }
        if self.frames() == 1 {
            let id = nodes::add(document, &name, "image", json!({ "source": source }));
            return nodes::add_to_scene(document, &id, output).map(|()| id);
        }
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
        match self.cell {
            Some([width, height]) => {
                format!("Cut {name} into {frames} of {width} × {height}. If that is wrong, change `cell`.")
            }
            None => format!("Added {name}, with {frames}."),
        }
    }

    /// The ports of a `frames` node that differ from their defaults.
    fn ports(&self, source: &Json, tag: Option<&String>, is_counted: bool) -> Json {
        let ports = [
            ("source", source.clone()),
            ("tag", json!(tag)),
            ("cell", json!(self.cell)),
            ("repeats", json!(is_counted.then_some("as_tagged"))),
            ("blank_end", json!(self.cell.map(|_| "skip"))),
            ("short_delays", json!(self.survey.has_short_delays.then_some("as_browsers"))),
        ];
        ports.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }

    fn frames(&self) -> usize {
        let cells = self
            .survey
            .bitmap
            .as_ref()
            .zip(self.cell)
            .map_or(1, |(bitmap, cell)| sheet::used_cells(bitmap, cell));
        self.survey.frames * self.files.len() * cells
    }

    fn fit_canvas(&self, document: &mut Document) {
        let size =
            self.cell.map_or([self.survey.size.width, self.survey.size.height], |cell| cell.map(f64::from));
        let is_pixel_art = is_aseprite(&self.files[0])
            || (self.survey.bitmap.is_some() && size[0].max(size[1]) <= MAX_PIXEL_ART_SIDE);
        let size = size.map(|side| edits::tidy(side.ceil().clamp(1.0, limits::CANVAS_SIDE.max() as f64)));
        document.set_canvas_setting("size", Some(Json::from(size)));
        document.set_canvas_setting(
            "origin",
            self.survey.pivot.map(|pivot| json!([edits::tidy(pivot.x), edits::tidy(pivot.y)])),
        );
        document.set_canvas_setting("pixel_art", is_pixel_art.then_some(true.into()));
    }
}

fn is_aseprite(file: &Path) -> bool {
    ["ase", "aseprite"].iter().any(|extension| paths::has_extension(file, extension))
}

/// `run` of `run_01.png`, and of `run_##.png`.
fn name_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '#')
        .trim_end_matches(['_', '-', ' ', '.']);
    if name.is_empty() { "art" } else { name }.to_owned()
}
