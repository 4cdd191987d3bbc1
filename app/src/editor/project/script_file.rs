//! A script that is open for editing, kept in step with its file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use flipwire_graph::{StagedFile, decode_text, limits};

pub(crate) struct ScriptFile {
    path: PathBuf,
    pub(crate) text: String,
    /// The file's content when it was last read or written.
    on_disk: String,
    /// Why the text is not saved.
    pub(crate) error: Option<SyncError>,
}

pub(crate) enum SyncError {
    ChangedElsewhere,
    Failed(io::Error),
}

impl ScriptFile {
    pub(crate) fn open(path: PathBuf) -> io::Result<Self> {
        let on_disk = read(&path)?;
        Ok(Self { path, text: for_editing(&on_disk), on_disk, error: None })
    }

    /// Writes `text` to a new file in `folder` whose name starts with `stem`, and returns that name.
    pub(crate) fn create(folder: &Path, stem: &str, text: &str) -> io::Result<String> {
        let mut names = std::iter::once(format!("{stem}.rhai"))
            .chain((2..).map(|number| format!("{stem}_{number}.rhai")));
        let name = names.find(|name| fs::symlink_metadata(folder.join(name)).is_err()).unwrap_or_default();
        StagedFile::write(&folder.join(&name), |out| out.write_all(text.as_bytes()))?.commit()?;
        Ok(name)
    }

    pub(crate) fn is_edited(&self) -> bool {
        self.text != for_editing(&self.on_disk)
    }

    /// Saves edits or takes up another program's, unless there are both.
    pub(crate) fn sync(&mut self) {
        let is_changed = match read(&self.path) {
            Ok(found) => found != self.on_disk,
            // It was a script once, so someone has put something else there.
            Err(error) => error.kind() == io::ErrorKind::InvalidData,
        };
        match (self.is_edited(), is_changed) {
            (true, true) => self.error = Some(SyncError::ChangedElsewhere),
            (true, false) => self.keep_mine(),
            (false, true) => self.take_theirs(),
            (false, false) => self.error = None,
        }
    }

    pub(crate) fn keep_mine(&mut self) {
        let text =
            if self.on_disk.contains("\r\n") { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        let written =
            StagedFile::write(&self.path, |out| out.write_all(text.as_bytes())).and_then(StagedFile::commit);
        self.error = written.map(|()| self.on_disk = text).err().map(SyncError::Failed);
    }

    pub(crate) fn take_theirs(&mut self) {
        if let Ok(reopened) = Self::open(self.path.clone()) {
            *self = reopened;
        }
    }
}

fn read(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || limits::SCRIPT_FILE_BYTES.check(metadata.len()).is_err() {
        return Err(io::ErrorKind::InvalidData.into());
    }
    decode_text(&fs::read(path)?).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

fn for_editing(on_disk: &str) -> String {
    on_disk.replace("\r\n", "\n")
}

#[test]
fn a_script_that_was_replaced_by_what_is_no_text_is_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it.rhai");
    fs::write(&path, "// first").unwrap();
    let mut script = ScriptFile::open(path.clone()).unwrap();
    let theirs = vec![b'x'; limits::SCRIPT_FILE_BYTES.max() as usize + 1];
    fs::write(&path, &theirs).unwrap();
    script.text = "// mine".to_owned();
    script.sync();
    assert!(matches!(script.error, Some(SyncError::ChangedElsewhere)));
    assert!(fs::read(&path).unwrap() == theirs);
}
