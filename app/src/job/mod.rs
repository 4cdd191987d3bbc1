//! Carries out an export, for the command line and the editor alike.

mod data;
mod error;
mod memory;
mod mesh;
mod seams;
mod settings;
mod summary;
mod values;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use flipwire_export::{Export, Format, NormalMap, Overwrite, Part, Unfinished};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Cancel, Compiled, Compiler, Diagnostic, Document, Time};

pub(crate) use self::{
    error::{JobError, PresetError, SettingsError},
    memory::Memory,
    mesh::{mesh_advice, mesh_obstacles},
    seams::check_loops,
    settings::{Content, Drawing, FormatName, PartName, PlayerName, RendererName, Settings, VariantName},
    summary::{counted, mesh_summary, sheet_summary, summary},
    values::{Amount, text_of},
};
use crate::project::Project;

pub(crate) struct Job<'a> {
    pub(crate) project: &'a Project,
    pub(crate) compiled: &'a Compiled,
    pub(crate) settings: &'a Settings,
    pub(crate) cancel: &'a Cancel,
}

/// What a job wrote.
pub(crate) struct Outcome {
    /// Reads on from the file's name.
    pub(crate) summary: String,
    pub(crate) notes: Vec<String>,
    /// The one that drew it, never `auto`.
    pub(crate) renderer: Option<RendererName>,
}

/// All that an export is made from, to tell whether it would come out differently now.
#[derive(PartialEq)]
pub(crate) struct Sources {
    document: Arc<Document>,
    /// Each with the version that was read, which need not be the one on the disk by now.
    files: Vec<(PathBuf, u64)>,
}

/// A compiler with the params of `--set`.
pub(crate) fn compiler(project: &Project, drawing: &Drawing) -> Compiler {
    let mut compiler = Compiler::new(project.files());
    set_params(&mut compiler, project, drawing);
    compiler
}

/// In place of those that it had.
pub(crate) fn set_params(compiler: &mut Compiler, project: &Project, drawing: &Drawing) {
    compiler.reset();
    for (id, value) in &drawing.set {
        let own = project.document.node(id).and_then(|node| node.input("value"));
        compiler.set_param(id, values::param_value(value, own.is_some_and(|own| own.is_string())));
    }
}

/// Each of the project's presets, or what is wrong with it.
pub(crate) fn presets(project: &Project) -> Vec<(String, Result<Settings, PresetError>)> {
    let folder = project.path().and_then(Path::parent).map_or(project.folder(), Path::to_owned);
    let mut presets: Vec<(String, Result<Settings, PresetError>)> = Vec::new();
    for (name, json) in project.document.exports() {
        let check_clash = |settings: Settings| {
            let clash = presets
                .iter()
                .find(|(_, other)| other.as_ref().is_ok_and(|other| other.clashes_with(&settings)));
            match clash {
                Some((other, _)) => Err(PresetError::Clash { name: name.to_owned(), other: other.clone() }),
                None => Ok(settings),
            }
        };
        let preset = Settings::from_preset(json, &folder)
            .map_err(|source| PresetError::Invalid { name: name.to_owned(), source })
            .and_then(check_clash);
        presets.push((name.to_owned(), preset));
    }
    presets
}

/// What a preset may replace. It came with the project, so the user may never have seen its path.
pub(crate) fn preset_overwrite(project: &Project, confirmed: BTreeSet<PathBuf>) -> Overwrite {
    Overwrite::OwnKindOutside { folder: project.folder(), confirmed }
}

/// Says so if the part that is exported, or else the whole clip, lacks the markers of some particles.
pub(crate) fn marker_warning(export: &Export) -> Option<Diagnostic> {
    let clip = &export.output.clip;
    let Ok(schedule) = export.schedule() else {
        return clip.marker_warning(Time::ZERO, clip.marker_span().ok()?);
    };
    let last = schedule.shots.last()?;
    clip.marker_warning(schedule.shots.first()?.at, last.at.plus(last.duration).ok()?)
}

impl Job<'_> {
    /// The export that draws the job's frames.
    pub(crate) fn export(&self) -> Result<Export, JobError> {
        let Self { compiled, settings: settings @ Settings { drawing, .. }, .. } = self;
        let mut outputs = match drawing.clip.as_deref() {
            None if settings.has_named_clips() => compiled.outputs(),
            clip => compiled.output(clip).map(|output| vec![output]),
        }?;
        if let Some(clip) = drawing.clip.as_deref().filter(|_| settings.normal_map && settings.is_sheet()) {
            let name = NormalMap::output_for(clip);
            if compiled.document().outputs().any(|(own, _)| own == name) {
                outputs.push(compiled.output(Some(&name))?);
            }
        }
        match drawing.take.as_deref() {
            Some(_) if settings.is_mesh() => return Err(JobError::TakeInMesh),
            Some(name) => {
                let take = compiled.take(name)?;
                for output in &mut outputs {
                    output.clip = output.clip.under(&take).map_err(Diagnostic::error)?;
                }
            }
            None if settings.is_flipbook() => {
                outputs = outputs.into_iter().flat_map(|output| compiled.each_state(output)).collect();
                // A state may also be a clip of the same name, as the editor makes it.
                let mut seen = BTreeSet::new();
                outputs.retain(|output| seen.insert((output.name.clone(), output.node.clone())));
            }
            None => {}
        }
        let mut export = Export::new(outputs.remove(0));
        export.others = outputs;
        export.fps = drawing.fps.map(|fps| fps.0);
        export.scale = drawing.scale.map_or(1.0, Amount::to_f64);
        export.part = match (drawing.duration, settings.part) {
            (Some(duration), _) => Part::First(duration.0),
            (None, Some(PartName::Loop)) => Part::Loop,
            (None, _) => Part::All,
        };
        export.frames = settings.frames.clone().map(|range| range.0);
        export.sheet = settings.sheet_options();
        export.mesh = settings.mesh_options();
        if settings.is_mesh() {
            export.mesh.controls = compiled.controls().cloned().collect();
            // A take with a fault has its own diagnostic, and must not keep a game from its mesh.
            let take = |(name, _): (&String, _)| Some((name.clone(), compiled.take(name).ok()?));
            export.mesh.takes = self.project.document.entries("takes").filter_map(take).collect();
        }
        export.protected = self.project.protected_files(compiled);
        export.cancel = self.cancel.clone();
        Ok(export)
    }

    pub(crate) fn renderer(&self) -> Result<Renderer, JobError> {
        Renderer::new(self.settings.drawing.backend()).map_err(JobError::NoRenderer)
    }

    /// `warn` hears the project's warnings and advice, whether or not the job then works.
    pub(crate) fn run(
        &self,
        overwrite: &Overwrite,
        memory: Option<&mut Memory>,
        warn: &mut dyn FnMut(String),
        progress: impl FnMut(usize, usize),
    ) -> Result<Outcome, JobError> {
        let path = self.settings.output.as_deref().ok_or(JobError::NoFile)?;
        let unfinished = Unfinished::in_folder(path.parent().unwrap_or(path));
        let outcome = match self.settings.content()? {
            Content::Data(format) => data::write(self, path, format, overwrite, warn),
            Content::Frames(format) => self.write_frames(path, format, overwrite, memory, warn, progress),
        };
        let (left, mended): (Vec<_>, Vec<_>) =
            unfinished.into_iter().partition(|earlier| earlier.note.exists());
        left.iter().map(ToString::to_string).for_each(warn);
        let mut outcome = outcome?;
        if mended.iter().any(|earlier| earlier.target.file_name() == path.file_name()) {
            outcome.notes.push("its last export was interrupted; its files now match again".to_owned());
        }
        Ok(outcome)
    }

    fn write_frames(
        &self,
        path: &Path,
        format: Format,
        overwrite: &Overwrite,
        memory: Option<&mut Memory>,
        warn: &mut dyn FnMut(String),
        progress: impl FnMut(usize, usize),
    ) -> Result<Outcome, JobError> {
        let mut export = self.export()?;
        export.overwrite = overwrite.clone();
        export.cache = memory.as_ref().map(|memory| memory.frames.clone());
        self.warnings(&export, format).into_iter().for_each(warn);
        let fingerprint = memory::fingerprint(&export, self.settings);
        if let Some(last) = memory.as_ref().and_then(|memory| memory.unchanged(path, fingerprint)) {
            let summary = format!("{}, unchanged", last.summary);
            return Ok(Outcome { summary, notes: Vec::new(), renderer: Some(last.renderer) });
        }
        let mut renderer = self.renderer()?;
        let mut report = export.write(path, format, &mut renderer, progress)?;
        if format.is_mesh() {
            report.notes.extend(mesh_advice(self.compiled, &export, &report.slots));
        }
        let renderer = if renderer.backend() == Backend::Cpu { RendererName::Cpu } else { RendererName::Gpu };
        let summary = summary(&report, format);
        if let Some(memory) = memory {
            memory.note(path, fingerprint, &report.files, &summary, renderer);
        }
        Ok(Outcome { summary, notes: report.notes, renderer: Some(renderer) })
    }

    /// Each once.
    fn warnings(&self, export: &Export, format: Format) -> Vec<String> {
        let mut warnings = Vec::new();
        for output in export.outputs() {
            warnings.extend(self.compiled.warnings_for(&output.node).iter().map(ToString::to_string));
            if output.clip.is_live() && format.is_mesh() {
                continue;
            }
            if self.settings.drawing.duration.is_none() && output.clip.length().finite().is_none() {
                warnings.extend(self.compiled.period_advice(&output.node));
            }
            if output.clip.is_live() && format.is_flipbook() {
                warnings.push(format!(
                    "`{}` is live, but in this file its controls keep their starting values",
                    output.name
                ));
            }
            if self.settings.has_named_clips() {
                let mut alone = export.clone();
                alone.output = output.clone();
                warnings.extend(marker_warning(&alone).as_ref().map(ToString::to_string));
            }
        }
        let mut said = BTreeSet::new();
        warnings.into_iter().filter(|warning| said.insert(warning.clone())).collect()
    }
}

impl Sources {
    /// Folders are left out: they change whenever an export is written into them.
    pub(crate) fn of(project: &Project, compiled: &Compiled) -> Self {
        let folder = project.folder();
        let read = compiled.file_versions().into_iter().filter(|(path, _)| !folder.join(path).is_dir());
        Self {
            document: project.document.clone(),
            files: read.map(|(path, version)| (path.to_owned(), version)).collect(),
        }
    }
}
