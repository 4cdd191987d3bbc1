//! Completions and man pages, made from the flags.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{args::Cli, error::CliError};

pub(super) fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "flipwire", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub(super) fn write_man_pages(folder: &Path) -> Result<(), CliError> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(|source| CliError::Write { folder: folder.to_owned(), source })
}
