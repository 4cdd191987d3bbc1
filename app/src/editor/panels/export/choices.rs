//! What the export dialog's fields hold, kept to what the project has.

use std::path::{Path, PathBuf};

use flipwire_export::{DataFormat, ExportError, Format};
use flipwire_graph::Document;

use crate::{
    editor::project::{edits::controls, session::Session},
    job::{self, Content, PresetError, RendererName, Settings},
    project::Project,
};

/// An output of this name is exported when none is named.
const MAIN_CLIP: &str = "main";

#[derive(Clone, PartialEq)]
pub(super) struct Choices {
    /// Its file and its clip follow from the rest, through [`follow`](Self::follow).
    pub(super) settings: Settings,
    /// For a format that holds one clip.
    pub(super) single_clip: String,
    /// For a format that by itself takes every clip, or finds its own node.
    pub(super) only_clip: Option<String>,
    /// For a name that is typed without one.
    extension: String,
    pub(super) is_kept: bool,
    /// Unset, the preset is the one that writes this file, or else is named after it.
    pub(super) typed_name: Option<String>,
    /// The preset that was picked from the list.
    picked: Option<String>,
    pub(super) watches: bool,
}

/// Why an export is not even tried.
#[derive(Debug, thiserror::Error)]
pub(super) enum Objection {
    #[error("there is no clip yet. Import some art, or add a shape")]
    NoClips,
    #[error(transparent)]
    Format(#[from] ExportError),
    #[error(transparent)]
    Preset(PresetError),
}

impl Choices {
    /// `shown_clip` stands in for a clip that the settings do not name, or that is gone.
    pub(super) fn new(
        settings: Settings,
        project: &Project,
        shown_clip: Option<String>,
        watches: bool,
    ) -> Self {
        let mut choices = Self {
            settings: Settings::default(),
            single_clip: shown_clip.unwrap_or_default(),
            only_clip: None,
            extension: Format::Gif.extension().to_owned(),
            is_kept: true,
            typed_name: None,
            picked: None,
            watches,
        };
        let same =
            job::presets(project).into_iter().find(|(_, preset)| preset.as_ref().ok() == Some(&settings));
        choices.load(same.map(|(name, _)| name), settings, &project.document);
        choices
    }

    pub(super) fn load(&mut self, preset: Option<String>, mut settings: Settings, document: &Document) {
        settings.drawing.renderer.get_or_insert(RendererName::Cpu);
        settings.drawing.set.retain(|(id, _)| {
            document.node(id).is_some_and(|node| node.is_param()) || controls::exists(document, id)
        });
        self.settings = settings;
        self.picked = preset;
        self.typed_name = None;
        let named = self.settings.drawing.clip.clone();
        if self.holds_one_clip() {
            // With none named, a preset means the main clip. Without a preset, the one that shows is meant.
            let meant = named.or(self.picked.as_ref().map(|_| MAIN_CLIP.to_owned()));
            if let Some(clip) = meant.filter(|clip| has_clip(document, clip)) {
                self.single_clip = clip;
            }
        } else {
            self.only_clip = named;
        }
        self.follow(self.file().to_owned(), document);
    }

    pub(super) fn file(&self) -> &Path {
        self.settings.output.as_deref().unwrap_or(Path::new(""))
    }

    /// Turns a typed path into a file of the present format, unless it names another.
    pub(super) fn completion(&self) -> impl Fn(PathBuf) -> PathBuf + use<> {
        let extension = self.extension.clone();
        move |path| match path.extension() {
            Some(own) if !own.is_empty() => path,
            _ => path.with_extension(&extension),
        }
    }

    /// Takes this file, with the format that its name asks for and a clip that exists.
    pub(super) fn follow(&mut self, file: PathBuf, document: &Document) {
        let content = self.settings.content().ok();
        let is_pen_code =
            matches!(content, Some(Content::Data(DataFormat::PenBytes(_) | DataFormat::PenLua(_))));
        // A pen code may be written as Lua.
        let names_format =
            Format::of_path(&file).is_ok_and(|format| !(is_pen_code && format == Format::Love));
        if names_format && file.extension() != self.file().extension() {
            self.settings.format = None;
        }
        self.settings.output = Some(file);
        if let Some(extension) = self.file().extension().filter(|_| self.settings.content().is_ok()) {
            self.extension = extension.to_string_lossy().into_owned();
        }
        self.follow_clips(document);
    }

    fn follow_clips(&mut self, document: &Document) {
        if !has_clip(document, &self.single_clip) {
            let first = document.outputs().map(|(name, _)| name).min_by_key(|name| *name != MAIN_CLIP);
            self.single_clip = first.unwrap_or(MAIN_CLIP).to_owned();
        }
        self.settings.drawing.clip = if self.holds_one_clip() {
            Some(self.single_clip.clone()).filter(|clip| clip != MAIN_CLIP)
        } else {
            // Data may come from a node, and from one inside a group, which is written `node/inner`.
            let is_node = |id: &str| id.split('/').next().is_some_and(|id| document.node(id).is_some());
            let takes_nodes = !self.settings.has_named_clips();
            self.only_clip.take_if(|clip| !(has_clip(document, clip) || (takes_nodes && is_node(clip))));
            self.only_clip.clone()
        };
    }

    pub(super) fn holds_one_clip(&self) -> bool {
        !self.settings.has_named_clips() && !matches!(self.settings.content(), Ok(Content::Data(_)))
    }

    /// So a file of another name or kind makes a new preset, and leaves the old one alone.
    pub(super) fn usual_name(&self, project: &Project) -> String {
        let file = project.reference_to(self.file());
        let writes_it = |settings: &Settings| {
            settings.output.as_deref().is_some_and(|own| project.reference_to(own) == file)
        };
        let presets = job::presets(project).into_iter();
        let names = presets.filter(|(_, preset)| preset.as_ref().is_ok_and(writes_it)).map(|(name, _)| name);
        names
            .min_by_key(|name| Some(name) != self.picked.as_ref())
            .unwrap_or_else(|| self.file().file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub(super) fn preset_name(&self, project: &Project) -> String {
        self.typed_name.clone().unwrap_or_else(|| self.usual_name(project))
    }

    pub(super) fn check(&self, project: &Project) -> Result<(), Objection> {
        if matches!(self.settings.content()?, Content::Frames(_))
            && project.document.outputs().next().is_none()
        {
            return Err(Objection::NoClips);
        }
        let mut document = Document::clone(&project.document);
        self.store(&mut document, project);
        let name = self.preset_name(project);
        let kept = Project { document: document.into(), home: project.home.clone() };
        let clash = job::presets(&kept).into_iter().filter_map(|(_, preset)| preset.err()).find(|error| {
            matches!(error, PresetError::Clash { name: one, other } if self.is_kept && [one, other].contains(&&name))
        });
        clash.map_or(Ok(()), |clash| Err(Objection::Preset(clash)))
    }

    /// Stores the preset, if that was asked for, as one undo step.
    pub(super) fn keep(&self, session: &mut Session) {
        let project = session.project().clone();
        session.edit_project(|document| {
            self.store(document, &project);
            Ok(())
        });
        session.end_gesture();
    }

    fn store(&self, document: &mut Document, project: &Project) {
        if self.is_kept {
            let preset = self.settings.to_preset(project.reference_to(self.file()));
            document.set_export(&self.preset_name(project), Some(preset));
        }
    }
}

fn has_clip(document: &Document, clip: &str) -> bool {
    document.outputs().any(|(name, _)| name == clip)
}
