//! Reads the editor's sources, and checks who uses whom.

use std::{fs, path::Path};

/// Each may use those before it.
const FLOORS: [&str; 4] = ["project", "preview", "panels", "shell"];
const FLOORS_WITHOUT_EGUI: [&str; 2] = ["project", "preview"];
/// What any panel may use. Everything else in `panels` is a panel.
const SHARED: [&str; 4] = ["commands", "theme", "widgets", "Tab"];

#[test]
fn a_floor_uses_only_those_before_it_and_no_panel_uses_another() {
    let editor = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor");
    let mut found = Vec::new();
    for entry in fs::read_dir(&editor).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if FLOORS.contains(&name) {
            check_tree(&path, &[], &mut found);
        } else {
            let is_allowed = ["mod.rs", "tests"].contains(&name) || name.starts_with('.');
            assert!(is_allowed, "{name} is on no floor");
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn the_check_finds_a_breach_however_it_is_written() {
    let count = |module: &str, source| breaches(&module.split("::").collect::<Vec<_>>(), source).len();
    for (module, source) in [
        ("project::session", "use crate::editor::panels::commands::Command;"),
        ("project::session", "use crate::{job, editor::{project::edits, shell::{Editor}}};"),
        ("project::edits::keys", "fn f() { super::super::super::preview::clip::area_of(view); }"),
        ("project::session", "use crate::editor;"),
        ("preview::player", "use eframe::Frame;"),
        ("preview::player", "fn f(context: &egui::Context) {}"),
        ("panels::help", "use crate::editor::shell as window;"),
        ("panels::help", "use super::{theme, viewport::Viewport};"),
        ("panels::help", "use super::*;"),
        ("panels::timeline::ruler", "use crate::editor::panels::{self, theme};"),
        ("panels::widgets::modal", "use crate::editor::panels::inspector::Inspector;"),
    ] {
        assert_eq!(count(module, source), 1, "{source} in {module}");
    }
    for (module, source) in [
        ("project::session", "use crate::project::Project; // Not egui's, nor crate::editor::shell's."),
        ("preview::player", "pub(super) use crate::editor::project::session::Session;"),
        ("panels::timeline::ruler", "use super::{bars::Bar, super::{Tab, widgets::{self, modal}}};"),
        ("shell::menus", "use crate::editor::panels::{help, viewport};"),
    ] {
        assert_eq!(count(module, source), 0, "{source} in {module}");
    }
}

/// `parent` is the module that holds `path`, from `editor` down.
fn check_tree(path: &Path, parent: &[&str], found: &mut Vec<String>) {
    let name = path.file_stem().unwrap().to_str().unwrap();
    let module = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| check_tree(&entry.unwrap().path(), &module, found));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let uses = breaches(&module, &fs::read_to_string(path).unwrap());
        found.extend(uses.iter().map(|used| format!("{} may not use {used}", path.display())));
    }
}

/// What the source of `module` uses, but may not.
fn breaches(module: &[&str], source: &str) -> Vec<String> {
    let tokens = tokens(source);
    let is_egui = |token: &&&str| token.starts_with("egui") || ["eframe", "emath", "epaint"].contains(token);
    let egui = tokens.iter().find(is_egui).filter(|_| FLOORS_WITHOUT_EGUI.contains(&module[0]));
    let mut found: Vec<String> = egui.map(ToString::to_string).into_iter().collect();

    let own = [&["crate", "editor"], module].concat();
    let mut paths = Vec::new();
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        rest = match rest {
            ["crate" | "super", ":", ":", ..] => read_paths(rest, own.clone(), &mut paths),
            _ => &rest[1..],
        };
    }
    found.extend(paths.iter().filter(|path| !may_use(module, path)).map(|path| path.join("::")));
    found
}

/// Taking in all of `editor` or `panels` counts as a breach, as it would hide what is then used.
fn may_use(module: &[&str], path: &[&str]) -> bool {
    let level = |floor: &str| FLOORS.iter().position(|name| *name == floor);
    match path {
        ["crate", "editor", "panels", inside @ ..] if module[0] == "panels" => {
            inside.first().is_some_and(|part| SHARED.contains(part) || module.get(1) == Some(part))
        }
        ["crate", "editor", floor, ..] => level(floor).is_some() && level(floor) <= level(module[0]),
        ["crate", "editor" | "*"] => false,
        _ => true,
    }
}

/// Words and single marks, without comments or the file's own module of tests.
fn tokens(source: &str) -> Vec<&str> {
    let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut tokens = Vec::new();
    for line in source.lines().take_while(|line| *line != "mod tests {") {
        let code = line.split("//").next().unwrap();
        for piece in code.split_inclusive(is_mark) {
            let (word, mark) = piece.split_at(piece.find(is_mark).unwrap_or(piece.len()));
            tokens.extend([word, mark].into_iter().filter(|token| !token.trim().is_empty()));
        }
    }
    tokens
}

/// Reads one path, or a tree of them in braces, that goes on from `path`. Returns the tokens after it.
fn read_paths<'a, 't>(
    tokens: &'t [&'a str],
    mut path: Vec<&'a str>,
    paths: &mut Vec<Vec<&'a str>>,
) -> &'t [&'a str] {
    let mut rest = &tokens[1..];
    match tokens[0] {
        "{" => {
            while rest[0] != "}" {
                rest = match rest[0] {
                    "," => &rest[1..],
                    "as" => &rest[2..],
                    _ => read_paths(rest, path.clone(), paths),
                };
            }
            return &rest[1..];
        }
        "crate" => path = vec!["crate"],
        "super" => path.truncate(path.len() - 1),
        "self" => {}
        name => path.push(name),
    }
    if let [":", ":", more @ ..] = rest {
        return read_paths(more, path, paths);
    }
    paths.push(path);
    rest
}
