//! Brings scripts into a project: new ones, copies of bundled ones, and those of other projects.

use std::{
    io,
    path::{Path, PathBuf},
};

use flipwire_graph::{Compiler, Document, NodeSpec, Registry, Type, Wire};

use super::{
    edits::{nodes, splice},
    meanings::Meanings,
    script_file::ScriptFile,
    session::Session,
};
use crate::project::{Project, paths};

#[derive(Debug, thiserror::Error)]
#[error("cannot copy {}: {source}", .file.display())]
pub(crate) struct CopyError {
    file: PathBuf,
    source: io::Error,
}

/// Writes a script into the project's folder: a copy of the `original`'s, or else the template. Returns its name.
pub(crate) fn create(project: &Project, original: Option<&NodeSpec>) -> io::Result<String> {
    let stem = original.map_or("my_node".to_owned(), |spec| format!("my_{}", spec.id));
    let text = original.and_then(|spec| spec.script()).unwrap_or(include_str!("template.rhai"));
    ScriptFile::create(&project.folder(), &stem, text)
}

/// Adds a node whose type is the script `kind`, and selects it.
pub(crate) fn add_node(session: &mut Session, kind: &str, position: [f64; 2]) {
    let added = session.edit(|document| {
        let id = document.add_node(kind);
        document.set_position(&id, position);
        // The first node shows at once.
        if document.outputs().next().is_none() {
            document.set_output("main", Some(Wire::new(&id)));
        }
        Ok(id)
    });
    session.select(added);
}

/// The port through which the script `kind` takes a picture to change, if it works and has one.
pub(crate) fn picture_port(project: &Project, kind: &str) -> Option<String> {
    let mut alone = Document::default();
    let id = alone.add_node(kind);
    let compiled = Compiler::new(project.files()).compile(&alone);
    let node = alone.node(&id)?;
    let port = compiled.registry().spec_of(node)?.through_port(node)?;
    port.accepts(Type::Picture).then(|| port.name.clone())
}

/// Puts a node between `picture` and what reads that, and selects it. It takes the picture in `port`.
pub(crate) fn add_after(
    session: &mut Session,
    kind: &str,
    port: &str,
    picture: &str,
    output: Option<&str>,
    registry: &Registry,
) {
    let added = session.edit(|document| {
        let id = document.add_node(kind);
        splice::read_instead(document, picture, &id, output, registry);
        document.set_input(&id, port, Some(nodes::wire(picture)))?;
        nodes::place_after(document, &id, picture);
        Ok(id)
    });
    session.select(added);
}

/// A project that was never saved has no folder to copy into.
pub(crate) fn is_outside(project: &Project, file: &Path) -> bool {
    project.path().is_some() && !paths::stays_inside(Path::new(&project.reference_to(file)))
}

/// The type of node that a script is, once it has been copied in if it lies elsewhere.
pub(crate) fn adopt(project: &Project, file: &Path) -> Result<String, CopyError> {
    if !is_outside(project, file) {
        return Ok(project.reference_to(file));
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let copy = |script: ScriptFile| match ScriptFile::open(project.folder().join(format!("{stem}.rhai"))) {
        Ok(own) if own.text == script.text => Ok(format!("{stem}.rhai")),
        _ => ScriptFile::create(&project.folder(), &stem, &script.text),
    };
    ScriptFile::open(file.to_owned())
        .and_then(copy)
        .map_err(|source| CopyError { file: file.to_owned(), source })
}
