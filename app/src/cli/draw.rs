//! The commands that write pictures.

use std::path::Path;

use flipwire_export::{Export, ExportError, Format, Part, Report};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::Time;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    args::{Input, PartName, RendererName},
    loaded::{Loaded, counted},
    print, tell,
};

pub(super) fn export(
    input: &Input,
    path: &Path,
    format: Option<Format>,
    part: PartName,
) -> Result<(), String> {
    let loaded = Loaded::new(input)?;
    let mut export = prepare(&loaded, input)?;
    if part == PartName::Loop {
        export.part = Part::Loop;
    }
    if let Some(advice) = loaded.compiled.period_advice(&export.output.node)
        && input.duration.is_none()
        && export.output.clip.length().finite().is_none()
    {
        tell("note", loaded.in_file(advice));
    }
    let format = format.map_or_else(|| Format::of_path(path), Ok).map_err(|error| error.to_string())?;
    let mut renderer = renderer(input)?;

    // The bar hides itself when stderr is not a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let written = export.write(path, format, &mut renderer, move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    conclude(&loaded, path, written)
}

pub(super) fn render(input: &Input, at: Time, path: &Path) -> Result<(), String> {
    let loaded = Loaded::new(input)?;
    let export = prepare(&loaded, input)?;
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(format!("`render` writes a PNG, so `{}` should end in `.png`", path.display()));
    }
    conclude(&loaded, path, export.write_still(at, path, &mut renderer(input)?))
}

fn prepare(loaded: &Loaded, input: &Input) -> Result<Export, String> {
    let output = loaded.compiled.output(input.clip.as_deref()).map_err(|error| loaded.in_file(error))?;
    loaded.warn_about(&output.node);
    let mut export = Export::new(output);
    export.fps = input.fps;
    export.scale = input.scale.seconds();
    export.part = input.duration.map_or(Part::All, Part::First);
    export.protected = loaded.project.protected_files(&loaded.compiled);
    Ok(export)
}

fn renderer(input: &Input) -> Result<Renderer, String> {
    let backend = match input.renderer {
        RendererName::Auto => Backend::Auto,
        RendererName::Gpu => Backend::Gpu,
        RendererName::Cpu => Backend::Cpu,
    };
    Renderer::new(backend).map_err(|error| format!("{error} with `--renderer cpu`"))
}

fn conclude(loaded: &Loaded, path: &Path, written: Result<Report, ExportError>) -> Result<(), String> {
    let report = written.map_err(|error| loaded.in_file(error))?;
    report.notes.iter().for_each(|note| tell("note", note));
    let [width, height] = report.size;
    print(format!("{}: {} of {width} × {height}", path.display(), counted(report.frames, "frame")))
}
