//! Live clips and rigs, exported as meshes and run by the JavaScript player. `engines` holds the others to it.

use std::{fs, path::Path, process::Command};

use flipwire_export::{MeshData, MeshError};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{expect, flipwire, project_text};

/// What a test's script starts with.
const PRELUDE: &str = "
    import { MeshData, MeshPlayer } from './player.mjs';
    import { readFileSync } from 'node:fs';
    const open = async (file) => new MeshPlayer(await MeshData.parse(new Uint8Array(readFileSync(file)).buffer));
    const player = await open('it.flipmesh');
    const say = (value) => console.log(JSON.stringify(value));
    const refusal = async (act) => { try { await act(); } catch (error) { return error.message; } };
    const tip = () => [player.anchor('tip').x, player.anchor('tip').y];";

fn project(nodes: &Json) -> Json {
    project_text(json!({ "size": [64, 64] }), nodes).parse().unwrap()
}

/// Returns what the program said.
fn export(folder: &Path, project: &Json, file: &str, code: i32) -> String {
    fs::write(folder.join("p.flipwire"), project.to_string()).unwrap();
    expect(flipwire(folder).args(["export", "p.flipwire", "--renderer", "cpu", "-o", file]), code)
}

fn exported(project: &Json) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export(folder.path(), project, "it.flipmesh", 0);
    folder
}

/// Returns each value that the script has given to `say`.
fn play(folder: &TempDir, script: &str) -> Vec<Json> {
    fs::copy(folder.path().join("flipwire-mesh.js"), folder.path().join("player.mjs")).unwrap();
    let mut node = Command::new("node");
    let said = expect(
        node.current_dir(folder).args(["--input-type=module", "--eval", &(PRELUDE.to_owned() + script)]),
        0,
    );
    said.lines().map(|line| line.parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &Json, expected: [f64; 2], tolerance: f64) {
    let [x, y] = [0, 1].map(|axis| found[axis].as_f64().unwrap() - expected[axis]);
    assert!(x.hypot(y) <= tolerance, "{found} is not {expected:?}");
}

/// A box with the anchor `tip`, at the vec2 `place`, which these nodes give.
fn placed(mut nodes: Json) -> Json {
    nodes["box"] = json!(["rect", { "size": 4 }]);
    nodes["pinned"] = json!(["anchor", { "clip": "@box", "name": "tip" }]);
    nodes["it"] = json!(["transform", { "clip": "@pinned", "position": "@place" }]);
    project(&nodes)
}

fn switch() -> Json {
    placed(json!({
        "on": ["control", { "name": "on", "type": "toggle" }],
        "jump": ["control", { "name": "jump", "type": "trigger" }],
        "low": ["vec2", { "x": 1 }],
        "rise": ["tween", { "from": [10, 0], "to": [20, 0] }],
        "high": ["marker", { "clip": "@rise", "name": "a \"click\"", "at": 0.5 }],
        "place": ["states", {
            "clips": ["@low", "@high"],
            "names": ["low", "high"],
            "transitions": [{ "from": "low", "to": "high", "when": "on" }],
        }],
    }))
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn changes_apply_together_and_a_clip_starts_afresh_with_its_controls_as_they_are() {
    let said = play(
        &exported(&switch()),
        "const heard = [];
        player.onMarker = (name) => heard.push(name);
        player.onState = (node, state) => heard.push(`${node}=${state}`);
        player.set('on', true);
        player.set('on', false);
        player.update(1);
        say(player.state('place'));
        player.set('on', true);
        player.update(0.75);
        say(tip());
        player.play('main');
        say([player.state('place'), tip()]);
        say(heard);
        say(player.controls.map(({ name, type }) => [name, type]));",
    );
    assert_eq!(said[0], "low");
    assert_near(&said[1], [17.5, 0.0], 0.25);
    assert_eq!(said[2], json!(["high", [10, 0]]));
    assert_eq!(said[3], json!(["place=low", "place=high", "a \"click\""]));
    assert_eq!(said[4], json!([["on", "toggle"], ["jump", "trigger"]]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_player_says_what_is_wrong_with_a_call() {
    let calls = [
        ("player.set('of', true)", "no control of, only"),
        ("player.set('on', 'yes')", "is a toggle"),
        ("player.set('jump', 1)", "fire it"),
        ("player.fire('on')", "set it"),
        ("player.state('plaice')", "no machine plaice, only place"),
        ("player.seek(1)", "is live"),
        ("player.progress = 0.5", "is live"),
        ("player.update(-1)", "only runs forwards"),
    ];
    let script: String = calls.map(|(call, _)| format!("say(await refusal(() => {call}) ?? '');")).concat();
    let said = play(&exported(&switch()), &script);
    for (index, (call, part)) in calls.into_iter().enumerate() {
        assert!(said[index].as_str().unwrap().contains(part), "{call}: {}", said[index]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_damaged_or_newer_file_is_refused() {
    let folder = exported(&switch());
    let whole = fs::read(folder.path().join("it.flipmesh")).unwrap();
    let newer = [&whole[..8], &[3], &whole[9..]].concat();
    let cut = &whole[..whole.len() - 9];
    fs::write(folder.path().join("newer"), &newer).unwrap();
    fs::write(folder.path().join("cut"), cut).unwrap();
    let said = play(&folder, "for (const file of ['newer', 'cut']) say(await refusal(() => open(file)));");
    assert!(said[0].as_str().unwrap().contains("has format 3, but this player reads only 2"), "{said:?}");
    assert_eq!(said[1], "this mesh is damaged");
    assert!(MeshData::from_bytes(&whole).is_ok());
    assert_eq!(MeshData::from_bytes(&newer).unwrap_err(), MeshError::Newer(3));
    assert_eq!(MeshData::from_bytes(cut).unwrap_err(), MeshError::Damaged);
}

#[test]
fn only_a_folder_with_a_live_mesh_gets_the_players_that_run_one() {
    let fixed = project(&json!({ "it": ["rect", {}] }));
    let folder = exported(&fixed);
    let folder = folder.path();
    let size = |name: &str| fs::metadata(folder.join(name)).map_or(0, |file| file.len());
    let sizes = || ["flipwire-mesh.js", "flipwire_mesh.lua", "flipwire_mesh_live.gd"].map(size);
    let lean = sizes();
    assert_eq!(fs::read(folder.join("it.flipmesh")).unwrap()[8], 1);

    export(folder, &switch(), "live.flipmesh", 0);
    let full = sizes();
    assert!(lean.iter().zip(full).all(|(lean, full)| 2 * lean < full), "{lean:?} {full:?}");
    export(folder, &fixed, "it.flipmesh", 0);
    assert_eq!(sizes(), full);
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_baked_value_that_a_control_scales_up_stays_within_the_tolerance() {
    let folder = exported(&placed(json!({
        "sway": ["wave", { "amplitude": [0.01, 0.0], "center": [0, 0], "period": 1 }],
        "reach": ["control", { "name": "reach", "min": 0, "max": 50_000, "value": 50_000 }],
        "place": ["multiply", { "a": "@sway", "b": "@reach" }],
    })));
    let said = play(&folder, "for (let step = 0; step < 50; step++) { say(tip()); player.update(0.0231); }");
    assert_eq!(said.len(), 50);
    for (step, found) in (0..).zip(&said) {
        assert_near(found, [500.0 * (std::f64::consts::TAU * 0.0231 * f64::from(step)).sin(), 0.0], 0.25);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_slot_under_a_live_transform_takes_the_games_picture() {
    let mut project = switch();
    project["nodes"]["box"]["slot"] = "skin".into();
    let script = "const shown = () => (player.pose(), player.batches[0].texture ?? 'atlas');
        say(shown());
        player.replace('skin', 'theirs');
        say(shown());";
    assert_eq!(play(&exported(&project), script), ["atlas", "theirs"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_rig_that_is_not_live_ships_as_bones_and_can_be_sought() {
    let keys = json!([{ "at": 0, "value": 0 }, { "at": 1, "value": 90 }]);
    let project = project(&json!({
        "bones": ["skeleton", { "bones": [{ "name": "arm", "length": 20 }] }],
        "swing": ["animate", { "pose": "@bones", "tracks": { "arm": { "rotation": keys } } }],
        "box": ["rect", { "size": 4 }],
        "hand": ["anchor", { "clip": "@box", "name": "tip", "position": [20, 0] }],
        "it": ["puppet", { "pose": "@swing", "clips": ["@hand"], "parts": [{ "bones": ["arm"] }] }],
    }));
    let folder = exported(&project);
    assert_eq!(fs::read(folder.path().join("it.flipmesh")).unwrap()[8], 2);
    let said = play(&folder, "for (const seconds of [1, 0]) { player.seek(seconds); say(tip()); }");
    assert_near(&said[0], [0.0, 20.0], 0.25);
    assert_near(&said[1], [20.0, 0.0], 0.25);
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_scripts_control_and_its_fixed_work_both_reach_the_player() {
    let folder = tempfile::tempdir().unwrap();
    let script = "fn inputs() { [] }
        fn build(p) { transform(anchor(rect(), #{ name: \"tip\" }), #{ position: control(#{ name: \"aim\", type: \"vec2\" }) }) }";
    fs::write(folder.path().join("aimed.rhai"), script).unwrap();
    export(folder.path(), &project(&json!({ "it": ["aimed.rhai", {}] })), "it.flipmesh", 0);
    assert_near(&play(&folder, "player.set('aim', [7, 9]); say(tip());")[0], [7.0, 9.0], 0.01);
}

#[test]
fn a_node_that_cannot_be_live_is_named_with_the_way_out_which_works() {
    let folder = tempfile::tempdir().unwrap();
    let mut nodes = json!({
        "dial": ["control", { "name": "dial" }],
        "box": ["rect", { "size": 8 }],
        "haze": ["blur", { "clip": "@box", "radius": "@dial" }],
        "it": ["transform", { "clip": "@haze" }],
    });
    let said = export(folder.path(), &project(&nodes), "it.flipmesh", 1);
    assert!(said.contains("`haze`") && said.contains("`remap`"), "{said}");
    assert!(!folder.path().join("it.flipmesh").exists());

    nodes["radius"] = json!(["tween", { "from": 0, "to": 2 }]);
    nodes["haze"][1]["radius"] = "@radius".into();
    nodes["it"] = json!(["remap", { "clip": "@haze", "progress": "@dial" }]);
    export(folder.path(), &project(&nodes), "it.flipmesh", 0);
}

#[test]
fn the_types_hold_each_name_as_text() {
    let folder = exported(&switch());
    let types = fs::read_to_string(folder.path().join("it.flipmesh.d.ts")).unwrap();
    for member in [
        r#"clip: "main";"#,
        r#"marker: "a \"click\"";"#,
        r#"anchor: "tip";"#,
        "slot: never;",
        r#"trigger: "jump";"#,
        r#""on": boolean;"#,
        r#""place": "high" | "low";"#,
    ] {
        assert!(types.contains(member), "{types}");
    }
}

#[test]
fn a_preset_replaces_all_that_it_wrote_into_the_games_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = switch();
    project["exports"] = json!({ "game": { "output": "../game/it.flipmesh", "renderer": "cpu" } });
    let own = folder.path().join("art");
    fs::create_dir(&own).unwrap();
    fs::write(own.join("p.flipwire"), project.to_string()).unwrap();
    for _ in 0..2 {
        expect(flipwire(&own).args(["export", "."]), 0);
    }
    fs::write(folder.path().join("game/it.flipmesh.d.ts"), "export type Mine = 1;").unwrap();
    assert!(expect(flipwire(&own).args(["export", "."]), 1).contains("it.flipmesh.d.ts"));
}

#[test]
fn check_warns_of_a_live_node_that_a_mesh_preset_cannot_ship() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = project(&json!({
        "turn": ["control", { "name": "turn" }],
        "leaf": ["rect", {}],
        "it": ["book", { "pages": ["@leaf", "@leaf", "@leaf"], "page": "@turn" }],
    }));
    let mut check = |output: &str, code| {
        project["exports"] = json!({ "game": { "output": output } });
        fs::write(folder.path().join("p.flipwire"), project.to_string()).unwrap();
        expect(flipwire(folder.path()).args(["check", ".", "--strict"]), code)
    };
    check("it.json", 0);
    assert!(check("it.flipmesh", 1).contains("node `it`"));
}
