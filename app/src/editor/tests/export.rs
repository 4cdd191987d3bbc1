//! The export dialog, presets and repeating.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::{Value as Json, json};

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
    next_day.presses(Modifiers::NONE, Key::F5);
    next_day.waits_to_read("unchanged");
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
    user.waits_for(|editor| editor.dialog.is_none());
    user.clicks("Cancel export");
    user.waits_to_read("Not exported: the export was cancelled");
    assert_eq!(files(), before);
}

#[test]
fn a_slot_is_named_in_the_inspector_and_a_mesh_is_previewed_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    user.runs("go to meadow");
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

#[test]
fn several_presets_share_one_question_and_a_harmless_one_does_not_wait_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = super::project(json!({ "dot": ["rect", {}] }), "dot");
    for output in ["../a.gif", "../b.gif", "own.gif"] {
        let preset = json!({ "output": output, "renderer": "cpu" });
        std::sync::Arc::make_mut(&mut project.document).set_export(output, Some(preset));
    }
    let file = folder.path().join("downloaded/p.flipwire");
    std::fs::create_dir(folder.path().join("downloaded")).unwrap();
    project.save(&file).unwrap();
    let foreign = ["a.gif", "b.gif"].map(|name| folder.path().join(name));
    foreign.iter().for_each(|file| std::fs::write(file, "mine").unwrap());

    let mut user = User::opens(Project::open(&file).unwrap());
    user.presses(Modifiers::SHIFT, Key::F5);
    user.waits_to_read("Replace 2 files outside the project?");
    assert!(folder.path().join("downloaded/own.gif").exists());
    user.clicks("Replace");
    user.waits_to_read("Exported b.gif");
    assert!(foreign.iter().all(|file| std::fs::read(file).unwrap().starts_with(b"GIF")));
}

#[test]
fn a_preset_asks_before_it_replaces_a_foreign_file_outside_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = super::project(json!({ "dot": ["rect", {}] }), "dot");
    let preset = json!({ "output": "../notes.lua", "renderer": "cpu" });
    std::sync::Arc::make_mut(&mut project.document).set_export("game", Some(preset));
    let file = folder.path().join("downloaded/p.flipwire");
    std::fs::create_dir(folder.path().join("downloaded")).unwrap();
    project.save(&file).unwrap();
    let side_file = folder.path().join("notes.png");
    std::fs::write(&side_file, "mine").unwrap();

    let mut user = User::opens(Project::open(&file).unwrap());
    let ways: [fn(&mut User); 3] = [
        |user| user.taps(Key::F5),
        |user| user.presses(Modifiers::SHIFT, Key::F5),
        |user| {
            user.presses(Modifiers::COMMAND, Key::E);
            user.clicks("Export");
        },
    ];
    for export in ways {
        export(&mut user);
        user.waits_to_read("Replace 1 file outside the project?");
        user.waits_to_read("notes.png");
        user.clicks("Don't export");
        assert_eq!(std::fs::read(&side_file).unwrap(), b"mine");
    }
    user.taps(Key::F5);
    user.waits_to_read("outside the project?");
    user.clicks("Replace");
    user.waits_to_read("Exported notes.lua");
    assert!(std::fs::read(&side_file).unwrap().starts_with(b"\x89PNG"));

    // The answer held for that once, and a name that the user types needs none.
    std::fs::write(&side_file, "mine again").unwrap();
    user.taps(Key::F5);
    user.waits_to_read("outside the project?");
    user.taps(Key::Escape);
    let typed = folder.path().join("typed.gif");
    std::fs::write(&typed, "mine").unwrap();
    user.presses(Modifiers::COMMAND, Key::E);
    user.enters(typed.to_str().unwrap());
    user.waits_to_read("Exported typed.gif");
    assert_eq!(std::fs::read(&side_file).unwrap(), b"mine again");
}

#[test]
fn art_that_is_replaced_during_an_export_is_exported_in_turn() {
    let folder = tempfile::tempdir().unwrap();
    let paint = |side: u32, color: [u8; 4]| {
        image::RgbaImage::from_pixel(side, side, image::Rgba(color))
            .save(folder.path().join("next.png"))
            .unwrap();
        std::fs::rename(folder.path().join("next.png"), folder.path().join("art.png")).unwrap();
    };
    paint(8, [255, 0, 0, 255]);
    let nodes =
        json!({ "art": ["image", { "source": "art.png" }], "held": ["hold", { "clip": "@art", "by": 5 }] });
    let file = folder.path().join("p.flipwire");
    super::project(nodes, "held").save(&file).unwrap();
    let mut user = User::opens(Project::open(&file).unwrap());
    user.presses(Modifiers::COMMAND, Key::E);
    user.types("out_##.png");
    user.clicks("Keep as a preset in the project");
    user.clicks("Export again on every save");
    user.0.get_by_label("Export").click();
    while !user.0.state().exporter.is_busy() {
        user.0.step();
    }
    // A staged frame shows that the export has read the old art.
    let count = || std::fs::read_dir(folder.path()).unwrap().count();
    let start = std::time::Instant::now();
    while count() == 2 {
        assert!(start.elapsed() < super::PATIENCE, "no frame was written");
    }
    paint(16, [0, 255, 0, 255]);
    let last = || {
        image::open(folder.path().join("out_49.png")).map(|image| image.into_rgba8().get_pixel(100, 100).0)
    };
    user.waits_for(|_| last().is_ok_and(|pixel| pixel == [0, 255, 0, 255]));
}

/// `T1` loops, `T2` plays once and leaves the canvas, and `T3` has an intro.
fn three_clips(folder: &std::path::Path, presets: Json) -> User {
    let nodes = json!({
        "grow": ["tween", { "from": 4, "to": 8 }],
        "box": ["rect", { "size": "@grow" }],
        "ever": ["loop", { "clip": "@box" }],
        "aside": ["transform", { "clip": "@box", "position": [8, 0] }],
        "late": ["concat", { "clips": ["@box", "@ever"] }],
    });
    let mut project = super::project(nodes, "box").saved_as(&folder.join("p.flipwire")).unwrap();
    let document = std::sync::Arc::make_mut(&mut project.document);
    document.set_canvas_setting("size", Some(json!([16, 16])));
    document.set_output("main", None);
    for (name, node) in [("T1", "ever"), ("T2", "aside"), ("T3", "late")] {
        document.set_output(name, Some(flipwire_graph::Wire::new(node)));
    }
    presets
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, preset)| document.set_export(name, Some(preset.clone())));
    project.save(&folder.join("p.flipwire")).unwrap();
    User::in_a_small_window(project)
}

fn presets(user: &User) -> Json {
    user.0.state().session.document().exports().map(|(name, preset)| (name, preset.clone())).collect()
}

#[test]
fn a_retyped_path_exports_the_clip_that_shows_and_a_failure_keeps_the_dialog_but_no_preset() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blocked"), "a file, not a folder").unwrap();
    let godot = json!({ "output": "hop.tres", "format": "godot", "clip": "renamed", "renderer": "cpu" });
    let mut user = three_clips(folder.path(), json!({ "godot": godot }));
    user.0.state_mut().player.output = Some("T2".to_owned());
    user.presses(Modifiers::COMMAND, Key::E);
    user.waits_to_read("“T3” has an intro");

    // The first would spoil another preset, the second fails as it writes, and the third cannot start.
    for (path, reason) in [
        ("hop.flipmesh", "Cannot export: preset `hop.flipmesh` would replace a file of preset `godot`"),
        ("blocked/hop.gif", "Cannot export: cannot write"),
        ("hop.what", "Cannot export: cannot tell the format"),
    ] {
        user.enters(path);
        user.waits_to_read(reason);
        assert_eq!(presets(&user), json!({ "godot": godot }));
    }
    user.enters("hop.gif");
    user.waits_to_read("Exported hop.gif");
    assert!(user.0.state().dialog.is_none());
    assert!(std::fs::read(folder.path().join("hop.gif")).unwrap().starts_with(b"GIF"));
    let gif = json!({ "output": "hop.gif", "clip": "T2", "renderer": "cpu" });
    assert_eq!(presets(&user), json!({ "godot": godot, "hop.gif": gif }));
}

#[test]
fn an_export_that_fails_behind_the_editor_brings_its_dialog_back() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blocked"), "a file, not a folder").unwrap();
    let mut user = three_clips(folder.path(), json!({}));
    user.presses(Modifiers::COMMAND, Key::E);
    user.types("blocked/hop.gif");
    user.0.key_down(Key::Enter);
    user.0.step();
    assert!(user.0.state().exporter.is_busy());
    user.0.state_mut().dialog = None;
    user.waits_to_read("Cannot export: cannot write");
    assert_eq!(presets(&user), json!({}));
}

#[test]
fn a_sheet_for_godot_is_two_clicks_away_says_how_each_clip_plays_and_fits_one_that_is_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = three_clips(folder.path(), json!({}));
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Godot");
    for line in [
        "“T1” loops every 1 s.",
        "“T2” plays once, for 1 s.",
        "“T3” has an intro of 1 s, then loops every 1 s. The game gets the intro as “T3_intro”.",
        "“T2” is cut off by the canvas.",
    ] {
        user.waits_to_read(line);
    }
    user.clicks("Fit canvas for this export");
    user.clicks("Export");
    user.waits_to_read("Exported p.tres");
    assert_eq!(user.0.state().session.document().canvas_setting("size"), Some(&json!([16, 8])));
    assert!(user.0.query_by_label_contains("leaves the canvas").is_none());
    assert!(std::fs::read_to_string(folder.path().join("p.tres")).unwrap().contains("T3_intro"));

    // Inside a Godot project, that is what the dialog starts with.
    let game = tempfile::tempdir().unwrap();
    std::fs::write(game.path().join("project.godot"), "").unwrap();
    let mut user = three_clips(&game.path().join("art"), json!({}));
    user.presses(Modifiers::COMMAND, Key::E);
    user.taps(Key::Enter);
    user.waits_to_read("Exported p.tres");
}

#[test]
fn a_loop_check_that_gives_up_is_among_the_problems() {
    let nodes = json!({
        "way": ["expr", { "code": "if t > 0.99 { throw \"late\" } vec2(t, 0)" }],
        "dot": ["rect", {}],
        "moved": ["transform", { "clip": "@dot", "position": "@way" }],
        "ever": ["loop", { "clip": "@moved" }],
    });
    let mut user = User::edits(nodes, "ever");
    user.runs("Problems");
    user.waits_to_read("node `ever`: the loop check gave up");
}

#[test]
fn the_name_that_is_offered_for_a_sheet_spares_the_art() {
    let folder = tempfile::tempdir().unwrap();
    let mut user =
        User::starts_with(folder.path(), &[super::files::blob(folder.path(), "p.png", [16, 16], false)]);
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Web game");
    user.clicks("Export");
    user.waits_to_read("Exported p_clip.json");
}

#[test]
fn the_dialog_says_that_a_live_clip_stays_live_in_a_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::example("health").unwrap().saved_as(&folder.path().join("h.flipwire")).unwrap();
    let mut user = User::opens(project);
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Godot");
    user.waits_to_read("stays live");
    assert!(user.0.query_by_label_contains("never change").is_none());
}

#[test]
fn the_dialog_says_what_to_set_in_gamemaker_and_in_unity() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    user.presses(Modifiers::COMMAND, Key::E);
    user.fills("Frame rate", "2");
    user.clicks("GameMaker");
    user.waits_to_read("speed 2.0833 frames per second");
    user.clicks("Export");
    user.waits_to_read("in 1 strip");
    user.waits_for(|editor| editor.dialog.is_none() && !editor.exporter.is_busy());
    assert_eq!(user.0.state().session.document().exports().next().unwrap().1["format"], "gamemaker");

    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Unity");
    user.waits_to_read("Pivot Alignment to Custom");
    user.clicks("Export");
    user.waits_to_read("Exported b.aseprite");
    assert!(folder.path().join("b.aseprite").is_file());
}

#[test]
fn a_list_opens_over_the_dialog_every_time_and_escape_closes_only_the_list() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = saved_butterfly(folder.path());
    for (format, file) in [("Lossless WebP", "b.webp"), ("Animated PNG", "b.apng")] {
        user.presses(Modifiers::COMMAND, Key::E);
        user.clicks("Format");
        user.taps(Key::Escape);
        user.clicks("Format");
        user.clicks_at(user.place(format), eframe::egui::PointerButton::Primary);
        user.fills("Frame rate", "1");
        user.clicks("Export");
        user.waits_to_read(&format!("Exported {file}"));
    }
}
