//! Why a job fails, or a preset cannot be used.

use flipwire_export::ExportError;
use flipwire_gpu::RenderError;
use flipwire_graph::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JobError {
    /// The export itself failed, was refused or was cancelled.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// The clip that was asked for has no result.
    #[error(transparent)]
    Clip(#[from] Diagnostic),
    #[error("{0} with `--renderer cpu`")]
    NoRenderer(RenderError),
    #[error("say which file to write")]
    NoFile,
    #[error("a mesh cannot be made from a take; export frames or a sheet, or leave the take out")]
    TakeInMesh,
    #[error("there is no `{}` node to export", .types.join("` or `"))]
    NoNode { types: Vec<String> },
    #[error("say which `{}` node to export with `--clip`: one of `{}`", .types.join("` or `"), .ids.join("`, `"))]
    SeveralNodes { types: Vec<String>, ids: Vec<String> },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PresetError {
    #[error("preset `{name}` {source}")]
    Invalid { name: String, source: SettingsError },
    #[error("preset `{name}` would replace a file of preset `{other}`; give it another file name")]
    Clash { name: String, other: String },
}

/// Each message reads on from the preset's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error(r#"should look like {{"output": "build/coin.json"}}"#)]
    NoOutput,
    #[error("has no setting `{key}`{suggestion}")]
    UnknownKey { key: String, suggestion: String },
    #[error("has a bad `{key}`: {source}")]
    BadValue { key: String, source: serde_json::Error },
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
}
