//! The command line. Results go to stdout; diagnostics and progress go to stderr.

mod args;
mod bench;
mod check;
mod error;
mod export;
#[cfg(target_os = "linux")]
mod headless;
mod help;
mod loaded;
mod new;
mod ready_made;
mod reference;
mod render;
mod sample;
mod schema;
mod watch;

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use clap::Parser;

use self::{
    args::{Cli, Command},
    error::CliError,
    loaded::Loaded,
};
use crate::{editor, project::Project};

pub(crate) fn run() -> ExitCode {
    let cli = Cli::parse();
    #[cfg(target_os = "linux")]
    if cli.command.as_ref().is_some_and(Command::may_use_adapter) {
        headless::restart_if_no_desktop();
    }
    let result = match cli.command {
        None => edit(cli.project.as_deref()),
        Some(command) => dispatch(command),
    };
    result.map_or_else(
        |error| {
            tell("error", error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn dispatch(command: Command) -> Result<(), CliError> {
    match command {
        Command::Export(args) => export::export(&args),
        Command::Render { input, at, output } => render::render(&input, at, &output),
        Command::Sample { input, node, at } => {
            print(sample::sample(&Loaded::open(&input)?, &node, &at, input.drawing.take.as_deref())?)
        }
        Command::Check { input, strict } => check::check(&Loaded::open(&input)?, strict),
        Command::Bench { input, frames, editor: false } => bench::frames(&input, frames),
        Command::Bench { input, frames, editor: true } => bench::editor(&input, frames),
        Command::New { folder, from } => new::new(&folder, from.as_deref()),
        Command::Schema => print(format!("{:#}", schema::schema())),
        Command::Completions { shell } => print(help::completions(shell)),
        Command::Man { folder } => help::write_man_pages(&folder),
        Command::Fmt { project } => format(&project),
        Command::Nodes { markdown: true, .. } => print(reference::markdown()),
        Command::ReadyMade { name, project } => ready_made::copy(&name, &project),
        Command::Nodes { search: Some(words), json, .. } => print(reference::search(&words, json)?),
        Command::Nodes { id, json, .. } => print(reference::describe(id.as_deref(), json)?),
    }
}

fn edit(path: Option<&Path>) -> Result<(), CliError> {
    let project = path.map_or_else(|| Project::example("butterfly"), Project::open)?;
    Ok(editor::run(project)?)
}

fn format(path: &Path) -> Result<(), CliError> {
    let project = Project::open(path)?;
    let file = project.path().unwrap_or(path);
    let is_standard = std::fs::read(file).is_ok_and(|bytes| bytes == project.document.to_string().as_bytes());
    if is_standard { Ok(()) } else { Ok(project.save(file)?) }
}

/// Unlike `println!`, this takes a closed pipe, as with `| head`, calmly.
fn print(result: impl Display) -> Result<(), CliError> {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(CliError::Print(error)),
        _ => Ok(()),
    }
}

fn tell(severity: impl Display, message: impl Display) {
    // With stderr closed there is nobody left to tell.
    writeln!(io::stderr(), "{severity}: {message}").ok();
}
