//! Turns a font file into a `text` node.

use std::path::{Path, PathBuf};

use flipwire_graph::{Diagnostic, Document, Folder, Survey};
use serde_json::json;

use crate::{
    editor::project::edits::{self, EditResult, nodes},
    project::{Project, paths},
};

const EXTENSIONS: [&str; 7] = ["ttf", "otf", "ttc", "otc", "woff", "woff2", "fnt"];

pub(super) struct Font {
    file: PathBuf,
    /// The size that it was drawn at, if it is a bitmap font.
    size: Option<f64>,
}

impl Font {
    /// `None` if the file is no font. A BMFont may be XML or JSON, as an atlas may.
    pub(super) fn read(file: &Path) -> Option<Result<Self, Diagnostic>> {
        let has =
            |extensions: &[&str]| extensions.iter().any(|extension| paths::has_extension(file, extension));
        let read = || {
            Survey::font_size(Folder::new(""), &file.to_string_lossy())
                .map(|size| Self { file: file.to_owned(), size })
        };
        if has(&EXTENSIONS) { Some(read()) } else { has(&["xml", "json"]).then(read).filter(Result::is_ok) }
    }

    /// Whether `file` is this font or, going by its name, one of its pages.
    pub(super) fn brings(&self, file: &Path) -> bool {
        let own = self.file.with_extension("");
        let page = file.with_extension("");
        let suffix = page.to_str().zip(own.to_str()).and_then(|(page, own)| page.strip_prefix(own));
        let is_page = suffix
            .is_some_and(|suffix| suffix.chars().all(|letter| letter == '_' || letter.is_ascii_digit()));
        file == self.file || (self.size.is_some() && is_page)
    }

    pub(super) fn add_to(
        &self,
        document: &mut Document,
        project: &Project,
        output: Option<&str>,
    ) -> EditResult<String> {
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let id = nodes::add(document, &name, "text", json!({ "font": project.reference_to(&self.file) }));
        document.set_input(&id, "size", self.size.map(edits::tidy))?;
        nodes::add_to_scene(document, &id, output).map(|()| id)
    }

    pub(super) fn summary(&self) -> String {
        format!("Added a text in {}.", self.file.file_name().unwrap_or_default().display())
    }
}
