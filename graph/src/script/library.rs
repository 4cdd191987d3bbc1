//! Finds scripts, and keeps them parsed for as long as their files stay the same.

use std::sync::Arc;

use super::{Script, host::Host};
use crate::{
    Cancel, Diagnostic, NodeSpec,
    assets::{FileError, LocateError, decode_text},
    limits::{self, LimitError},
    spec::{BUNDLED_SCRIPTS, LoadedScript, Resources},
};

/// Why a script's file gives no text.
#[derive(Debug, thiserror::Error)]
pub(super) enum ScriptFileError {
    #[error(transparent)]
    Locate(#[from] LocateError),
    #[error(transparent)]
    Read(#[from] FileError),
    #[error("`{0}` is {1}")]
    TooLarge(String, LimitError),
    #[error("`{0}` is not UTF-8 or UTF-16 text; save it as UTF-8")]
    NotText(String),
}

/// The script nodes that come with Flipwire. A test fails if one does not load.
pub(super) fn bundled() -> impl Iterator<Item = NodeSpec> {
    BUNDLED_SCRIPTS.into_iter().filter_map(|(name, text)| {
        Script::declare(name, &format!("{name}.rhai"), text.into(), &mut Host::default()).ok()
    })
}

/// The node that the script at `file` declares, and the files that this depends on.
pub(crate) fn load(file: &str, resources: &Resources, cancel: &Cancel) -> LoadedScript {
    let known = resources.scripts().get(file).cloned();
    let is_current =
        |(stamps, _): &LoadedScript| stamps.iter().all(|stamp| resources.assets.is_current(stamp));
    known.filter(is_current).unwrap_or_else(|| {
        let mut host = Host::new(resources, cancel);
        let text = read(file, false, &mut host).map_err(Diagnostic::error);
        let spec = text.and_then(|text| Script::declare(file, file, text, &mut host)).map(Arc::new);
        if !cancel.is_cancelled() {
            resources.scripts().insert(file.to_owned(), (host.stamps.clone(), spec.clone()));
        }
        (host.stamps, spec)
    })
}

pub(super) fn read(file: &str, is_confined: bool, host: &mut Host) -> Result<Arc<str>, ScriptFileError> {
    let located = host.resources.assets.locate(file, is_confined, &mut host.stamps)?;
    host.warnings.extend(located.case_warning(file));
    let bytes = host.resources.assets.bytes(&located.stamp).map_err(|error| error.in_file(file))?;
    limits::SCRIPT_FILE_BYTES
        .check(bytes.len())
        .map_err(|error| ScriptFileError::TooLarge(file.to_owned(), error))?;
    Ok(decode_text(&bytes).ok_or_else(|| ScriptFileError::NotText(file.to_owned()))?.into())
}
