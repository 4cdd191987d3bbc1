//! Writes one frame.

use std::path::Path;

use flipwire_export::Format;
use flipwire_graph::Time;

use super::{args::Input, error::CliError, loaded::Loaded, print};
use crate::job;

pub(super) fn render(input: &Input, at: Time, path: &Path) -> Result<(), CliError> {
    let loaded = Loaded::open(input)?;
    let (export, mut renderer) = loaded.drawing(&input.drawing)?;
    loaded.warn_about(&export.output.node);
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(CliError::NotPng(path.to_owned()));
    }
    let report = export.write_still(at, path, &mut renderer).map_err(|error| loaded.blame(error))?;
    print(format!("{}: {}", path.display(), job::summary(&report, Format::Png)))
}
