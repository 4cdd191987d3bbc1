//! Nodes that pass between projects, on the clipboard or in a file.

use std::{
    io,
    path::{Path, PathBuf},
};

use flipwire_graph::{Document, Meaning, Registry};
use serde_json::{Value as Json, json};

use super::{
    edits::{Refusal, clipboard, entry, keys, nodes},
    meanings::Meanings,
    session::Session,
};
use crate::project::{Home, Project, ProjectError, paths};

pub(crate) const GROUP_EXTENSION: &str = "flipgroup";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ShareError {
    #[error(transparent)]
    BadPath(io::Error),
    #[error(transparent)]
    Save(ProjectError),
}

/// Copied nodes as text, which says where they came from. `storage` is the editor's own folder.
pub(crate) fn clipboard_text(mut copy: Document, project: &Project, storage: &Path) -> String {
    copy.set_entry(clipboard::ORIGIN, "project", Some(identity(project).into()));
    copy.set_entry(clipboard::ORIGIN, "folder", Some(art_folder(project, storage).to_string_lossy().into()));
    copy.to_string()
}

/// Adds the nodes, or the spline's points, that `text` holds. What was a layer shows in the output `scene`.
pub(crate) fn paste(session: &mut Session, text: &str, corner: [f64; 2], scene: Option<&str>) {
    let is_path = |text: &str| {
        text.trim_start_matches(|letter: char| letter.is_whitespace() || "\"'[{Mm-.".contains(letter))
            .starts_with(|letter: char| letter.is_ascii_digit())
    };
    match text.parse::<Document>() {
        Ok(copy) => {
            let field = |key: &str| entry(&copy, clipboard::ORIGIN, key).and_then(Json::as_str);
            let is_at_home = field("project") == Some(&identity(session.project()));
            let folder = field("folder").filter(|_| !is_at_home).map(PathBuf::from);
            add_nodes(session, copy, folder.as_deref(), corner, is_at_home, scene);
        }
        Err(_) if is_path(text) => paste_points(session, text.trim().trim_matches('"'), corner),
        Err(_) => session.fail("The clipboard holds neither nodes nor a spline's points."),
    }
}

/// Adds nodes whose paths start from `folder`, or with `None` from this project's.
pub(crate) fn add_copy(
    session: &mut Session,
    copy: Document,
    folder: Option<&Path>,
    corner: [f64; 2],
    is_at_home: bool,
) {
    add_nodes(session, copy, folder, corner, is_at_home, None);
}

fn add_nodes(
    session: &mut Session,
    mut copy: Document,
    folder: Option<&Path>,
    corner: [f64; 2],
    is_at_home: bool,
    scene: Option<&str>,
) {
    paths::rewrite(&mut copy, &mut |path, used| {
        let project = session.project();
        let file = folder?.join(path);
        let adopted = (used == paths::Use::Script).then(|| super::scripts::adopt(project, &file).ok());
        Some(adopted.flatten().unwrap_or_else(|| project.reference_to(&file)))
    });
    let open = session.groups();
    let added = session.edit(|document| {
        let ids = clipboard::paste(document, &copy, corner, is_at_home);
        let layers = clipboard::listed(&copy, clipboard::LAYERS).into_iter().filter(|_| scene.is_some());
        layers.filter_map(|id| ids.get(id)).try_for_each(|id| nodes::add_to_scene(document, id, scene))?;
        let used = clipboard::copy(document, &ids.values().cloned().collect::<Vec<_>>(), |_| corner);
        match used.entries("groups").find(|(name, _)| open.contains(name)) {
            Some((name, _)) => Err(Refusal::GroupInItself(name.clone())),
            None => Ok((ids, used.entries("groups").map(|(name, _)| name.clone()).collect::<Vec<_>>())),
        }
    });
    let Some((ids, groups)) = added else { return };
    if let Some(name) = groups.iter().find(|name| copy.entries("groups").all(|(own, _)| own != *name)) {
        session.announce(format!(
            "This project has a different group of that name, so the new one is `{name}`."
        ));
    }
    let animators = clipboard::listed(&copy, clipboard::ANIMATORS);
    session.select(ids.into_iter().filter(|(id, _)| !animators.contains(&id.as_str())).map(|(_, id)| id));
}

/// Writes copied nodes with their groups, for another project to import.
pub(crate) fn save_group(
    mut copy: Document,
    project: &Project,
    storage: &Path,
    path: &Path,
) -> Result<(), ShareError> {
    copy.remove_section(clipboard::ORIGIN);
    let from = art_folder(project, storage);
    let to = std::path::absolute(path).map_err(ShareError::BadPath)?.with_file_name("");
    paths::rewrite(&mut copy, &mut |file, _| Some(paths::relative(&from.join(file), &to)));
    copy.save(path).map_err(|error| ShareError::Save(ProjectError::saving(path, error)))
}

fn paste_points(session: &mut Session, points: &str, spot: [f64; 2]) {
    let selected = session.selected().map(str::to_owned);
    let id = session.edit(|document| {
        let registry = Registry::built_in();
        let route =
            selected.as_ref().and_then(|id| registry.port_that_means(document.node(id)?, Meaning::Route));
        match selected.zip(route) {
            Some((id, port)) => {
                keys::assign(document, registry, &id, port, points.into(), &keys::Now::default()).map(|()| id)
            }
            None => {
                let id = nodes::add(document, "spline", "spline", json!({ "points": points }));
                document.set_position(&id, spot);
                Ok(id)
            }
        }
    });
    session.select(id);
}

/// Where the project's paths start from on disk. An example's art has to be put there first.
fn art_folder(project: &Project, storage: &Path) -> PathBuf {
    let unpacked = match project.home {
        Home::Example(example) => example.unpack(&storage.join("examples")).ok(),
        _ => None,
    };
    unpacked.unwrap_or_else(|| project.folder())
}

fn identity(project: &Project) -> String {
    project.folder().join(project.name()).to_string_lossy().into_owned()
}
