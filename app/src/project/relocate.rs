//! Saves a project in a new place without cutting it off from its art.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use flipwire_graph::{Compiler, Document, Port, Registry, StagedFile, Type, Wire};
use serde_json::Value as Json;

use super::{Home, Project, folder_of};

impl Project {
    /// Paths are rewritten to lead to the same files, while scripts and an example's own art are copied.
    pub(crate) fn saved_as(&self, path: &Path) -> Result<Self, String> {
        let failed = |error: std::io::Error| format!("cannot save {}: {error}", path.display());
        fs::create_dir_all(Path::new(".").join(path.parent().unwrap_or(path))).map_err(failed)?;
        let (from, to) = (self.folder(), folder_of(path));
        let built_in =
            |file: &Path| if let Home::Example(example) = self.home { example.file(file) } else { None };

        let mut copies = Vec::new();
        let art = named_files(&self.document).into_iter().filter(|file| built_in(file).is_some());
        for file in art.chain(self.script_files(&from, &to)).collect::<BTreeSet<_>>() {
            let (bytes, copy) = (self.files().read(&file).map_err(failed)?, to.join(&file));
            match fs::read(&copy) {
                Ok(existing) if existing == bytes => {}
                Ok(_) => {
                    return Err(format!(
                        "{} already has another {}; save in a new folder",
                        to.display(),
                        file.display()
                    ));
                }
                Err(_) => {
                    fs::create_dir_all(copy.parent().unwrap_or(&to)).map_err(failed)?;
                    copies.push(StagedFile::write(&copy, |out| out.write_all(&bytes)).map_err(failed)?);
                }
            }
        }
        let needs_rewriting =
            |file: &Path| if file.is_absolute() { self.path().is_none() } else { from != to };
        let mut document = Document::clone(&self.document);
        for ((node, port), reader) in file_ports(&self.document) {
            let mut input =
                self.document.node(node).and_then(|node| node.input(port)).cloned().unwrap_or_default();
            let items = if let Json::Array(items) = &mut input {
                items.as_mut_slice()
            } else {
                std::slice::from_mut(&mut input)
            };
            for item in items {
                let Some(file) = item
                    .as_str()
                    .filter(|written| !written.is_empty() && reader.names_file(written))
                    .map(as_path)
                else {
                    continue;
                };
                if built_in(&file).is_none() && needs_rewriting(&file) {
                    *item = relative(&from.join(file), &to).into();
                }
            }
            document.set_input(node, port, Some(input)).map_err(|error| error.to_string())?;
        }
        for node in self.document.nodes().filter(|node| node.script_file().is_some() && from != to) {
            if !stays_inside(&as_path(node.kind())) {
                document
                    .set_kind(node.id(), &relative(&from.join(as_path(node.kind())), &to))
                    .map_err(|error| error.to_string())?;
            }
        }
        for (name, preset) in self.document.exports() {
            let Some(file) = preset["output"].as_str().map(as_path) else { continue };
            if needs_rewriting(&file) {
                let mut preset = preset.clone();
                preset["output"] = relative(&from.join(file), &to).into();
                document.set_export(name, Some(preset));
            }
        }
        copies.into_iter().try_for_each(StagedFile::commit).map_err(failed)?;
        let moved = Self { document: Arc::new(document), home: Home::File(path.to_owned()) };
        moved.save(path)?;
        Ok(moved)
    }

    /// Scripts and all that they read. They can reach only inside the project's folder, so they move with it.
    fn script_files(&self, from: &Path, to: &Path) -> Vec<PathBuf> {
        let is_moving = from != to || matches!(self.home, Home::Example(_));
        if !is_moving || !self.document.nodes().any(|node| node.script_file().is_some()) {
            return Vec::new();
        }
        let (compiled, art) =
            (Compiler::new(self.files()).compile(&self.document), named_files(&self.document));
        let others = compiled
            .files()
            .into_iter()
            .filter(|file| stays_inside(file) && !art.iter().any(|named| named == file));
        others.map(Path::to_owned).collect()
    }
}

fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Every path that the document's ports hold.
pub(super) fn named_files(document: &Document) -> Vec<PathBuf> {
    let paths = file_ports(document).into_iter().flat_map(|((node, port), reader)| {
        let items = document.node(node).into_iter().flat_map(move |node| node.items(port));
        items.filter_map(Json::as_str).filter(|written| reader.names_file(written))
    });
    paths.map(as_path).collect()
}

/// The ports that take files and are set, and the values of the params wired into them, each with the port
/// that reads it.
fn file_ports(document: &Document) -> BTreeMap<(&str, &str), &'static Port> {
    let mut found = BTreeMap::new();
    for node in document.nodes() {
        let ports = Registry::built_in().get(node.kind()).into_iter().flat_map(|spec| &spec.ports);
        for port in ports.filter(|port| port.types.contains(&Type::File)) {
            if node.input(&port.name).is_none() {
                continue;
            }
            found.insert((node.id(), port.name.as_str()), port);
            let sources =
                node.items(&port.name).iter().filter_map(|item| document.node(Wire::from_json(item)?.node));
            let params = sources.filter(|source| source.kind() == "param" && source.input("value").is_some());
            found.extend(params.map(|param| ((param.id(), "value"), port)));
        }
    }
    found
}

/// The way from `folder` to `file`, with `/` on every system.
pub(super) fn relative(file: &Path, folder: &Path) -> String {
    let mut plain = PathBuf::new();
    for component in file.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    pathdiff::diff_paths(&plain, folder).unwrap_or(plain).to_string_lossy().replace('\\', "/")
}

fn as_path(written: &str) -> PathBuf {
    written.replace('\\', "/").into()
}
