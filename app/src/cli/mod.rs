//! The command line. Results go to stdout; diagnostics and progress go to stderr.

mod args;
mod data;
mod draw;
mod loaded;
mod reference;
mod sample;

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use clap::Parser;
use flipwire_export::{DataFormat, Format};
use flipwire_graph::{PenCode, PenEncoding, PenVariant};

use self::{
    args::{Cli, Command, FormatName, VariantName},
    loaded::Loaded,
};
use crate::{editor, project::Project};

pub(crate) fn run() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => edit(cli.project.as_deref()),
        Some(command) => dispatch(command),
    };
    result.map_or_else(
        |message| {
            tell("error", message);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn dispatch(command: Command) -> Result<(), String> {
    match command {
        Command::Export { input, output, format, variant, lua, part } => {
            let frames = |format| draw::export(&input, &output, format, part);
            let pen = |encoding| data::export(&input, &output, pen_format(encoding, variant, lua, &output));
            match format {
                None => frames(None),
                Some(FormatName::Gif) => frames(Some(Format::Gif)),
                Some(FormatName::Png) => frames(Some(Format::Png)),
                Some(FormatName::Pico8Spline) => data::export(&input, &output, DataFormat::Pico8Spline),
                Some(FormatName::Isidore) => pen(PenEncoding::Isidore),
                Some(FormatName::Roxana) => pen(PenEncoding::Roxana),
            }
        }
        Command::Render { input, at, output } => draw::render(&input, at, &output),
        Command::Sample { input, node, at } => print(sample::sample(&Loaded::new(&input)?, &node, &at)?),
        Command::Check { input, strict } => Loaded::new(&input)?.check(strict),
        Command::Fmt { project } => format(&project),
        Command::Nodes { markdown: true, .. } => print(reference::markdown()),
        Command::Nodes { id, json, .. } => print(reference::describe(id.as_deref(), json)?),
    }
}

fn pen_format(encoding: PenEncoding, variant: VariantName, lua: bool, path: &Path) -> DataFormat {
    let variant = match variant {
        VariantName::Konstantinos => PenVariant::Konstantinos,
        VariantName::Metavlitos => PenVariant::Metavlitos,
    };
    let is_lua = lua || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"));
    (if is_lua { DataFormat::PenLua } else { DataFormat::PenBytes })(PenCode { encoding, variant })
}

fn edit(path: Option<&Path>) -> Result<(), String> {
    let project = path.map_or_else(|| Project::example("butterfly"), Project::open)?;
    editor::run(project).map_err(|reason| {
        format!("the editor cannot open a window: {reason}\nWith no display, use `flipwire export PROJECT -o OUT.gif`.")
    })
}

fn format(path: &Path) -> Result<(), String> {
    let project = Project::open(path)?;
    let file = project.path().unwrap_or(path);
    let is_standard = std::fs::read(file).is_ok_and(|bytes| bytes == project.document.to_string().as_bytes());
    if is_standard { Ok(()) } else { project.save(file) }
}

/// Unlike `println!`, this takes a closed pipe, as with `| head`, calmly.
fn print(result: impl Display) -> Result<(), String> {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the result: {error}"))
        }
        _ => Ok(()),
    }
}

fn tell(severity: impl Display, message: impl Display) {
    // With stderr closed there is nobody left to tell.
    writeln!(io::stderr(), "{severity}: {message}").ok();
}
