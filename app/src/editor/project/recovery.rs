//! Recovery copies: how unsaved work is stored, and found again after a crash.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use flipwire_graph::Document;

use crate::project::{EXTENSION, Home, Project};

/// The unsaved work of an editor that ended without being asked to.
pub(crate) struct Recovery {
    folder: PathBuf,
    /// Held so that no other editor offers it too.
    _lock: File,
    /// The project as it is on disk, and the document that was being edited.
    pub(crate) project: Project,
    pub(crate) document: Arc<Document>,
    /// Whether the file has been saved by another since the work was begun on it.
    pub(crate) is_outdated: bool,
}

/// Writes the copy into a folder of this editor's own, which stays locked for as long as it runs.
pub(crate) fn keep(
    storage: &Path,
    own: &mut Option<(PathBuf, File)>,
    project: &Project,
    saved: &Document,
) -> io::Result<()> {
    let (folder, _) = match own {
        Some(own) => own,
        None => {
            fs::create_dir_all(storage.join("recovery"))?;
            let folder = tempfile::Builder::new().prefix("").tempdir_in(storage.join("recovery"))?.keep();
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            own.insert((folder, lock))
        }
    };
    let mut copy = Document::clone(&project.document);
    match &project.home {
        Home::File(path) => {
            copy.set_entry("recovered", "file", Some(std::path::absolute(path)?.to_string_lossy().into()));
            copy.set_entry("recovered", "saved", Some(fingerprint(saved).into()));
        }
        Home::Example(example) => copy.set_entry("recovered", "example", Some(example.name().into())),
        Home::Nowhere => {}
    }
    copy.save(&folder.join("work").with_extension(EXTENSION))
}

fn fingerprint(document: &Document) -> u64 {
    xxhash_rust::xxh3::xxh3_64(document.to_string().as_bytes())
}

impl Recovery {
    /// One that no running editor holds.
    pub(crate) fn find(storage: &Path) -> Option<Self> {
        fs::read_dir(storage.join("recovery")).ok()?.find_map(|entry| Self::read(entry.ok()?.path()))
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let lock = File::open(folder.join("lock")).ok().filter(|lock| lock.try_lock().is_ok())?;
        let mut document = Document::open(&folder.join("work").with_extension(EXTENSION)).ok()?;
        let project = match document
            .entries("recovered")
            .find_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
        {
            Some(("file", path)) => Project::open(path.as_ref())
                .unwrap_or(Project { home: Home::File(path.into()), ..Project::blank() }),
            Some((_, name)) => Project::example(name).unwrap_or_else(|_| Project::blank()),
            None => Project::blank(),
        };
        let saved = document.entries("recovered").find_map(|(_, value)| value.as_u64());
        let is_outdated = saved.is_some_and(|saved| saved != fingerprint(&project.document));
        document.remove_section("recovered");
        Some(Self { folder, _lock: lock, project, document: document.into(), is_outdated })
    }

    pub(crate) fn discard(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }
}
