//! Holds the players' types to catching a misspelt name, and the web page to answering a visitor.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::{Value as Json, json};

use super::{assert_alike, run};
use crate::{expect, flipwire, project_text, repository};

/// A control's name, which must reach the page and the types as text.
const ODD_CONTROL: &str = "<b>\"é\"</b>";

/// Has each kind of name and each type of control. Its take ends in mid-swing, with events between any frames.
fn write_project(folder: &Path) {
    let transitions = json!([
        { "from": "left", "to": "right", "when": "jump" },
        { "from": "right", "to": "left", "when": "back and jump" },
        { "from": "right", "to": "gone", "when": "hide" },
    ]);
    let nodes = json!({
        "jump": ["control", { "name": "jump", "type": "trigger", "preview": "space" }],
        "back": ["control", { "name": "back", "type": "toggle" }],
        "hide": ["control", { "name": "hide", "type": "toggle", "preview": "H" }],
        "turn": ["control", { "name": "turn", "min": -90, "max": 180, "preview": "left right" }],
        "aim": ["control", { "name": "aim", "type": "vec2", "preview": "pointer" }],
        "ink": ["control", { "name": ODD_CONTROL, "type": "color" }],
        "side": ["states", { "clips": [0, 1, 2], "names": ["left", "right", "gone"], "transitions": transitions }],
        "grown": ["add", { "a": "@side", "b": 1 }],
        "size": ["smooth", { "value": "@grown", "time": 0.4, "bounce": 0.9 }],
        "bar": ["rect", { "size": [40, 16] }],
        "held": ["anchor", { "clip": "@bar", "name": "hand" }],
        "heard": ["marker", { "clip": "@held", "name": "step" }],
        "it": ["transform", {
            "clip": "@heard", "position": "@aim", "rotation": "@turn", "scale": "@size", "tint": "@ink",
        }],
    });
    let canvas = json!({ "size": [200, 120], "background": "#203040" });
    let mut project: Json = serde_json::from_str(&project_text(canvas, &nodes)).unwrap();
    project["nodes"]["bar"]["slot"] = json!("cover");
    project["outputs"]["still"] = json!("bar");
    // Applied one by one, the last two would leave the machine in `gone`.
    project["takes"] = json!({ "swing": { "duration": 1, "events": [
        { "at": 0, "set": { "aim": [10, -6], ODD_CONTROL: "#ff8000" } },
        { "at": 0.31, "fire": ["jump"] },
        { "at": 0.77, "set": { "back": true, "hide": true }, "fire": ["jump"] },
    ] } });
    fs::write(folder.join("it.flipwire"), project.to_string()).unwrap();
}

/// `MESH` stands for the arguments of a mesh's constructor.
const RIGHT_PROGRAM: &str = r#"
    const mesh = new FlipwireMesh<Names>(MESH);
    mesh.set('turn', 2).set('hide', true).set('aim', [1, 2]).set('<b>"é"</b>', [1, 0, 0, 1]).fire('jump');
    mesh.player.play('still');
    mesh.player.anchor('hand') ?? mesh.player.anchor('hand#2');
    mesh.replace('cover');
    const side: 'left' | 'right' | 'gone' | undefined = mesh.stateOf('side');
    mesh.on('marker', (name) => name === 'step').once('state', (machine, state) => machine === 'side' && state === side);
    mesh.on('state', () => {}).on('own', (count: number) => count);
    mesh.player.onState = (machine) => machine === 'side';
    const player = new MeshPlayer<never, Names>(mesh.player.data);

    // With no names it takes any, as it always has.
    declare const text: string;
    class Own extends FlipwireMesh {}
    const plain = new Own(MESH).set(text, [1, 2]).fire(text).on('marker', (name: string, more?: number) => name + more);
    plain.player.play(text);
    plain.player.onMarker = (name) => plain.replace(name);
    const all: FlipwireMesh[] = [mesh, plain];
    const players: MeshPlayer<unknown>[] = [player];
"#;

const MISTAKES: [&str; 21] = [
    "mesh.set('trun', 2)",
    "mesh.set('turn', true)",
    "mesh.set('hide', 'yes')",
    "mesh.set('aim', [1, 2, 3])",
    "mesh.set('jump', true)",
    "mesh.fire('jupm')",
    "mesh.fire('hide')",
    "mesh.stateOf('sid')",
    "mesh.stateOf('side') === 'lef'",
    "mesh.replace('covr')",
    "mesh.on('marker', (name) => name === 'stpe')",
    "mesh.once('marker', (name: 'stpe') => name)",
    "mesh.on('state', (machine) => machine === 'sid')",
    "mesh.on('state', (_, state) => state === 'lef')",
    "mesh.player.play('stil')",
    "mesh.player.queue('stil')",
    "mesh.player.clip.name === 'stil'",
    "mesh.player.anchor('hnd#2')",
    "player.set('trun', 2)",
    "player.onMarker = (name) => name === 'stpe'",
    "player.onState = (_, state) => state === 'lef'",
];

/// The same from JavaScript. Its last line is the mistake.
const JSDOC_PROGRAM: &str = "
    /** @type {FlipwireMesh<import('./it.flipmesh').Names>} */
    const mesh = new FlipwireMesh(MESH);
    mesh.fire('jump');
    mesh.fire('jupm');";

/// Compiles the right program followed by each mistake. Just the lines with mistakes must fail.
fn check_types(engine: &str, arguments: &str, own_lines: &str) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let export = ["export", ".", "--renderer", "cpu", "--player", engine, "-o", "it.flipmesh"];
    expect(flipwire(folder).args(export), 0);

    let import = format!("import {{ FlipwireMesh }} from './flipwire-{engine}.js';\n");
    let more_imports =
        "import { MeshPlayer } from './flipwire-mesh.js';\nimport type { Names } from './it.flipmesh';";
    let right = [&import, more_imports, RIGHT_PROGRAM, own_lines, "\n"].concat().replace("MESH", arguments);
    let script = [&import, JSDOC_PROGRAM].concat().replace("MESH", arguments);
    fs::write(folder.join("game.ts"), format!("{right}{}", MISTAKES.join(";\n"))).unwrap();
    fs::write(folder.join("script.js"), &script).unwrap();
    let modules = repository().join("engines/web/node_modules");
    let options = json!({
        "strict": true, "checkJs": true, "noEmit": true, "skipLibCheck": true, "types": [],
        "target": "es2022", "module": "es2022", "moduleResolution": "bundler",
        "paths": { "phaser": [modules.join("phaser")], "pixi.js": [modules.join("pixi.js")] },
    });
    let settings = json!({ "compilerOptions": options, "files": ["game.ts", "script.js"] });
    fs::write(folder.join("tsconfig.json"), settings.to_string()).unwrap();

    let output = Command::new(modules.join(".bin/tsc")).current_dir(folder).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    let errors = said.lines().filter(|line| line.contains("error TS"));
    let failed: BTreeSet<String> = errors.map(|line| line.split(',').next().unwrap().to_owned()).collect();
    let mistakes = (1..=MISTAKES.len()).map(|line| format!("game.ts({}", right.lines().count() + line));
    let expected = mistakes.chain([format!("script.js({}", script.lines().count())]).collect();
    assert_eq!(failed, expected, "{said}");
}

#[test]
fn a_misspelt_name_fails_to_compile_for_phaser() {
    let own = "mesh.setState('own').on('marker', () => {}, mesh); plain.on('marker', new Function());";
    check_types("phaser", "Object(), 0, 0, 'it'", own);
}

#[test]
fn a_misspelt_name_fails_to_compile_for_pixi() {
    check_types("pixi", "Object()", "mesh.on('pointerdown', (event) => mesh.addChild(event.currentTarget));");
}

/// Exports a page and carries out `script`, whose fields are parted by `|`. Returns the answers to its questions.
fn visit(folder: &Path, project: &Path, script: &[&str]) -> Vec<String> {
    expect(flipwire(folder).arg("export").arg(project).args(["--renderer", "cpu", "-o", "preview.html"]), 0);
    fs::write(folder.join("script.txt"), script.join("; ").replace("; ", "\n").replace('|', "\t")).unwrap();
    run(Command::new("node").arg(repository().join("engines/web/page/visit.js")).arg(folder));
    fs::read_to_string(folder.join("log.txt")).unwrap().lines().map(str::to_owned).collect()
}

/// The page shows a small canvas at twice its size.
#[track_caller]
fn assert_shot(folder: &Path, project: &Path, shot: &str, options: &[&str]) {
    let usual = ["--scale", "2", "--renderer", "cpu", "-o", "ours.png"];
    expect(flipwire(folder).arg("render").arg(project).args(usual).args(options), 0);
    let [ours, theirs] = ["ours.png", shot].map(|file| image::open(folder.join(file)).unwrap().into_rgb8());
    assert_alike(&ours, &theirs, shot);
}

#[test]
fn the_button_on_a_page_answers_the_pointer_and_a_key() {
    let folder = tempfile::tempdir().unwrap();
    let script = [
        "move|0.05|0.05; press; frames|2|20; state|look; release",
        "move|0.5|0.5; frames|2|20; state|look",
        "press; frames|2|20; state|look",
        "release; frames|2|20; state|look",
        "move|0.05|0.05; frames|40|100; state|look",
        "keydown|d; frames|1|20; state|look; keyup|d; frames|1|20; state|look",
    ];
    let states = visit(folder.path(), &repository().join("projects/button"), &script);
    assert_eq!(states, ["idle", "hover", "pressed", "clicked", "idle", "disabled", "idle"]);
}

#[test]
fn a_page_follows_each_preview_as_the_editor_does() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let turn = "frames|1|20; value|Value of turn";
    let script = [
        "move|0.75|0.25; frames|1|20; value|x of aim; value|y of aim",
        &format!("keydown|ArrowLeft; {turn}; keydown|ArrowRight; {turn}; keyup|ArrowLeft; {turn}"),
        // Space drives a control, so it does not pause.
        "keydown|Space; keyup|Space; frames|1|20; state|side; time",
        // A tap within one frame still counts.
        "keydown|h; keyup|h; frames|1|20; state|side",
    ];
    assert_eq!(visit(folder, folder, &script), ["50", "-30", "-90", "0", "180", "right", "0.10 s", "gone"]);
}

#[test]
fn the_widgets_of_a_page_set_its_controls() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let script = [
        "click|Fire jump; frames|1|20; state|side; click|hide; frames|1|20; state|side",
        "click|hide; click|Restart; frames|1|20; state|side",
        "fill|turn|90; move|0.25|0.5|Pad of aim; press; release; fill|y of aim|12",
        &format!("fill|{ODD_CONTROL}|#00ff80; frames|1|20; value|Value of turn; shot|set.png"),
        "click|Reset; frames|1|20; value|Value of turn; shows|Time",
        "select|Clip|still; frames|1|20; shows|Time; shows|turn",
    ];
    assert_eq!(
        visit(folder, folder, &script),
        ["right", "gone", "left", "90", "0", "false", "true", "false"]
    );
    let ink = format!("{ODD_CONTROL}=#00ff80");
    assert_shot(folder, folder, "set.png", &["--set", "turn=90", "--set", "aim=[-50,12]", "--set", &ink]);
}

#[test]
fn a_take_on_a_page_ends_on_the_picture_that_is_rendered() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let script = [
        "fill|turn|45; frames|3|20; click|Take swing; frames|1|20; click|Repeat",
        "move|0.1|0.1; frames|6|230; time; state|side; shot|first.png",
        "click|Play; frames|20|70; shot|again.png",
        "click|Repeat; frames|2|100; time",
        // The visitor takes over from there.
        "fill|turn|45; frames|1|100; time",
    ];
    assert_eq!(visit(folder, folder, &script), ["1.00 / 1.00 s", "left", "0.20 / 1.00 s", "0.30 s"]);
    for shot in ["first.png", "again.png"] {
        assert_shot(folder, folder, shot, &["--take", "swing", "--at", "1"]);
    }
}
