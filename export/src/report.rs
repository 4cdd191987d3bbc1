//! What came of an export.

use std::path::{Path, PathBuf};

/// What an export wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The files, in order.
    pub files: Vec<PathBuf>,
    /// How many frames they hold, or in a mesh how many keys.
    pub frames: usize,
    /// The frames' width and height; in a sheet, those of its first clip.
    pub size: [u32; 2],
    /// The width and height of each page, if it is a sheet or a mesh.
    pub pages: Vec<[u32; 2]>,
    /// What came of a mesh.
    pub mesh: Option<MeshReport>,
    /// The slots of a mesh.
    pub slots: Vec<String>,
    /// What the user may not expect.
    pub notes: Vec<String>,
}

/// The error and the size of an exported mesh.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshReport {
    /// See [`Mesh::error_px`](crate::Mesh::error_px).
    pub error_px: f64,
    /// The size of its data file.
    pub data_bytes: usize,
}

impl Report {
    pub(crate) fn new(frames: usize, size: [u32; 2], notes: Vec<String>) -> Self {
        Self { files: Vec::new(), frames, size, pages: Vec::new(), mesh: None, slots: Vec::new(), notes }
    }
}

/// Points out the file that a longer export left after the last of this one.
pub(crate) fn leftover_note(next: &Path) -> Option<String> {
    next.exists().then(|| format!("`{}` and any after it are not from this export", next.display()))
}
