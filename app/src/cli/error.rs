//! Why a command fails.

use std::{error::Error, io, path::PathBuf};

use flipwire_export::ExportError;

use crate::{
    editor::EditorError,
    job::{JobError, PresetError, SettingsError, counted},
    project::ProjectError,
};

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Job(#[from] JobError),
    #[error(transparent)]
    Preset(#[from] PresetError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Editor(#[from] EditorError),
    /// A fault that lies in the project `file`.
    #[error("{}: {source}", .file.display())]
    InProject { file: PathBuf, source: Box<dyn Error> },
    #[error("{}", ExportError::Cancelled)]
    Cancelled,
    /// `check` has reported each problem, and counts them.
    #[error("{summary}")]
    CheckFailed { summary: String },
    #[error("{} failed: `{}`", counted(.0.len(), "preset"), .0.join("`, `"))]
    PresetsFailed(Vec<String>),
    #[error("there is no preset `{name}`{suggestion}")]
    NoSuchPreset { name: String, suggestion: String },
    #[error("there is no node type `{id}`{suggestion}")]
    NoSuchNodeType { id: String, suggestion: String },
    #[error("there is no ready-made group `{name}`{suggestion}")]
    NoSuchReadyMade { name: String, suggestion: String },
    #[error("`{0}` finds no type of node; `flipwire nodes` lists them all")]
    NothingFound(String),
    #[error("{} already holds the project {name}; choose another folder", .folder.display())]
    FolderTaken { folder: PathBuf, name: String },
    #[error("`render` writes a PNG, so `{}` should end in `.png`", .0.display())]
    NotPng(PathBuf),
    #[error("cannot write to {}: {source}", .folder.display())]
    Write { folder: PathBuf, source: io::Error },
    #[error("cannot print the result: {0}")]
    Print(io::Error),
}
