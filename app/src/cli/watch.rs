//! Waits for a project, or a file that it reads, to change.

use std::time::Duration;

use flipwire_graph::{Cancel, Document};
use serde_json::Value as Json;

use super::{loaded::Loaded, tell};
use crate::{job::Sources, project::Project};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// A project may read thousands of files, so those are looked at less often than its own.
const LOOKS_PER_SURVEY: usize = 4;

/// The project as it was compiled for the presets that set the same params.
pub(super) struct Watched {
    pub(super) params: Vec<(String, Json)>,
    pub(super) loaded: Loaded,
    pub(super) sources: Sources,
}

/// Returns the project as it now is. One that cannot be opened is reported once, and waited out.
pub(super) fn wait_for_change(project: Project, watched: &mut [Watched], cancel: &Cancel) -> Project {
    let Some(path) = project.path() else { return project };
    let mut seen = None;
    let mut is_broken = false;
    for look in (1..=LOOKS_PER_SURVEY).cycle().take_while(|_| !cancel.is_cancelled()) {
        std::thread::sleep(WATCH_INTERVAL);
        let version = project.file_version();
        if seen.replace(version) != Some(version) {
            match Document::open(path) {
                Ok(document) if is_broken || document != *project.document => {
                    return Project { document: document.into(), ..project };
                }
                Ok(_) => {}
                Err(error) => {
                    is_broken = true;
                    tell("error", format!("{} {error}", path.display()));
                }
            }
        }
        if is_broken || look < LOOKS_PER_SURVEY {
            continue;
        }
        let mut stale = watched.iter_mut().filter(|watched| watched.loaded.compiler.files_changed());
        if stale.any(|Watched { loaded, sources, .. }| {
            Sources::of(&project, &loaded.compiler.compile(&project.document)) != *sources
        }) {
            break;
        }
    }
    project
}
