//! The export dialog, presets and repeating.

use eframe::egui::{Key, Modifiers};
use serde_json::json;

use super::User;
use crate::project::Project;

fn saved_butterfly(folder: &std::path::Path) -> User {
    User::opens(Project::example("butterfly").unwrap().saved_as(&folder.join("b.flipwire")).unwrap())
}

#[test]
fn a_sheet_is_previewed_kept_as_a_preset_and_repeated_with_one_key() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Format");
    user.clicks("Sheet for LÖVE");
    user.fills("Frame rate", "2");
    user.fills("Largest page", "200");
    user.waits_to_read("pages of up to");
    user.clicks("Export");
    user.waits_to_read("Exported b.lua");
    let preset = json!({ "output": "b.lua", "fps": 2, "renderer": "cpu", "max_size": 200 });
    assert_eq!(user.0.state().session.document().exports().collect::<Vec<_>>(), [("b.lua", &preset)]);
    user.presses(Modifiers::COMMAND, Key::S);

    let table = folder.path().join("b.lua");
    let first = std::fs::read(&table).unwrap();
    std::fs::remove_file(&table).unwrap();
    let mut next_day = User::opens(Project::open(folder.path()).unwrap());
    next_day.presses(Modifiers::NONE, Key::F5);
    next_day.waits_to_read("Exported b.lua");
    assert_eq!(std::fs::read(&table).unwrap(), first);
}

#[test]
fn an_export_runs_behind_the_editor_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    let before = files();
    user.presses(Modifiers::COMMAND, Key::E);
    user.fills("Duration", "3000");
    user.clicks("Export");
    assert!(user.0.state().dialog.is_none());
    user.clicks("Cancel export");
    user.waits_to_read("Not exported: the export was cancelled");
    assert_eq!(files(), before);
}

#[test]
fn a_slot_is_named_in_the_inspector_and_a_mesh_is_previewed_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    user.selects(&["meadow"]);
    user.fills("Edit slot", "sky");
    user.taps(Key::Enter);
    assert_eq!(user.0.state().session.document().node("meadow").unwrap().slot(), Some("sky"));
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Format");
    user.clicks("Mesh, for any engine");
    user.clicks("Player");
    user.clicks("Godot 4");
    user.waits_to_read("slots: sky");
    user.clicks("Atlas");
    user.clicks("Export");
    user.waits_to_read("Exported b.flipmesh");
    assert_eq!(
        ["flipwire_mesh.gd", "flipwire_mesh.lua"].map(|name| folder.path().join(name).exists()),
        [true, false]
    );
}

#[test]
fn a_preset_leads_to_the_same_file_when_the_project_was_opened_by_a_relative_path() {
    let folder = tempfile::tempdir().unwrap();
    let mut project =
        Project::example("butterfly").unwrap().saved_as(&folder.path().join("b.flipwire")).unwrap();
    let preset = json!({ "output": "out/b.gif", "fps": 1, "renderer": "cpu" });
    std::sync::Arc::make_mut(&mut project.document).set_export("b.gif", Some(preset.clone()));
    project.save(project.path().unwrap()).unwrap();
    let relative = pathdiff::diff_paths(project.path().unwrap(), std::env::current_dir().unwrap());
    let mut user = User::opens(Project { home: crate::project::Home::File(relative.unwrap()), ..project });
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Export");
    user.waits_to_read("Exported b.gif");
    assert!(folder.path().join("out/b.gif").exists());
    assert_eq!(user.0.state().session.document().exports().collect::<Vec<_>>(), [("b.gif", &preset)]);
}
