//! The example projects, compiled into the program.

use std::{io, path::Path};

use flipwire_graph::{Files, Folder};
use include_dir::{Dir, include_dir};

static EXAMPLES: Dir<'_> = include_dir!("$FLIPWIRE_EXAMPLES");

#[derive(Clone, Copy)]
pub(crate) struct Example(&'static Dir<'static>);

impl Example {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        EXAMPLES.dirs().map(Self)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|example| example.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.path().to_str().unwrap_or_default()
    }

    /// Writes its files under `folder`, and returns the folder that holds them.
    pub(crate) fn unpack(self, folder: &Path) -> io::Result<std::path::PathBuf> {
        let own = folder.join(self.0.path());
        std::fs::create_dir_all(&own)?;
        self.0.extract(folder).map(|()| own)
    }

    pub(super) fn file(self, path: &Path) -> Option<&'static [u8]> {
        self.0.get_file(self.0.path().join(path)).map(include_dir::File::contents)
    }
}

/// Art that a user adds to an example lies on disk, so whatever the example lacks is looked for there.
impl Files for Example {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.file(path).map_or_else(|| Folder::new("").read(path), |bytes| Ok(bytes.to_vec()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        if !folder.as_os_str().is_empty() {
            return Folder::new("").list(folder);
        }
        Ok(self.0.files().filter_map(|file| Some(file.path().file_name()?.to_str()?.to_owned())).collect())
    }

    fn version(&self, path: &Path) -> Option<u64> {
        self.file(path).map(|_| 0).or_else(|| Folder::new("").version(path))
    }
}
