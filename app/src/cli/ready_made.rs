//! Copies a ready-made group into a project.

use std::{path::Path, sync::Arc};

use flipwire_graph::{Document, ReadyMade, suggest};

use super::{error::CliError, print};
use crate::project::Project;

pub(super) fn copy(name: &str, path: &Path) -> Result<(), CliError> {
    let name = name.strip_prefix(Document::GROUP_PREFIX).unwrap_or(name);
    let group = ReadyMade::named(name).ok_or_else(|| CliError::NoSuchReadyMade {
        name: name.to_owned(),
        suggestion: suggest(name, ReadyMade::all().map(ReadyMade::name)),
    })?;
    let mut project = Project::open(path)?;
    let is_new = group.copy_in(&project.document).is_none();
    let kind = group.copy_into(Arc::make_mut(&mut project.document));
    if is_new {
        project.save(project.path().unwrap_or(path))?;
    }
    print(kind)
}
