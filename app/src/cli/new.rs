//! Starts a project in a folder of its own.

use std::path::Path;

use super::{error::CliError, print};
use crate::project::{self, EXTENSION, Project};

pub(super) fn new(folder: &Path, example: Option<&str>) -> Result<(), CliError> {
    let start = example.map_or_else(|| Ok(Project::blank()), Project::example)?;
    if let Some(name) = project::names_in(folder).unwrap_or_default().first() {
        return Err(CliError::FolderTaken { folder: folder.to_owned(), name: name.clone() });
    }
    // `.` and `..` have a name only once they are resolved.
    let resolved = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let file =
        folder.join(resolved.file_name().unwrap_or("untitled".as_ref())).with_added_extension(EXTENSION);
    start.saved_as(&file)?;
    print(file.display())
}
