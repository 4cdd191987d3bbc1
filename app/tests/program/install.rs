//! What a new user meets first: the packages, `new` and the schema.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value as Json, json};

use crate::{expect, flipwire, project_text, repository};

fn examples() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(repository().join("projects")).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn new_copies_any_example_whole_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str], code| expect(flipwire(folder.path()).args(arguments), code);
    for example in examples() {
        let name = example.file_name().unwrap().to_str().unwrap();
        let own = format!("my {name} v1.2");
        run(&["new", &own, "--from", name], 0);
        let files = [&example, &folder.path().join(&own)].map(|folder| fs::read_dir(folder).unwrap().count());
        let [theirs, ours] = [example.join(name), folder.path().join(&own).join(&own)]
            .map(|stem| fs::read(stem.with_added_extension("flipwire")).unwrap());
        assert!(files[0] == files[1] && theirs == ours, "{name}");
    }
    run(&["render", "my winter v1.2", "--renderer", "cpu", "-o", "w.png"], 0);
    run(&["new", "deep/blank"], 0);
    run(&["check", "deep/blank/blank.flipwire", "--strict"], 0);
    assert!(run(&["new", "deep/blank", "--from", "coin"], 1).contains("already holds"));
    assert!(run(&["new", "other", "--from", "lanturn"], 1).contains("did you mean `lantern`"));
    assert!(!folder.path().join("other").exists());
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn the_schema_takes_every_example_and_catches_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("schema.json");
    fs::write(&schema, expect(flipwire(folder.path()).arg("schema"), 0)).unwrap();
    let faults = |files: Vec<PathBuf>| -> Vec<Json> {
        let mut node = Command::new("node");
        node.arg(repository().join("engines/web/validate.js")).arg(&schema).args(files);
        expect(&mut node, 0).lines().map(|line| line.parse().unwrap()).collect()
    };
    let sound = examples().map(|folder| folder.join(folder.file_name().unwrap()).with_extension("flipwire"));
    let sound: Vec<_> = sound.chain([repository().join("docs/nodes/nodes.flipwire")]).collect();
    assert_eq!(faults(sound.clone()), vec![Json::Null; sound.len()]);

    let mistakes = [
        (json!(["twean", {}]), "/nodes/it/type"),
        (json!(["tween", { "durration": 1 }]), "/nodes/it/in"),
        (json!(["tween", { "duration": "long" }]), "/nodes/it/in/duration"),
        (json!(["stack", { "ended": "stop" }]), "/nodes/it/in/ended"),
        (json!(["stack", { "clips": ["hero"] }]), "/nodes/it/in/clips"),
        (json!(["repeat", { "count": -1 }]), "/nodes/it/in/count"),
        (json!(["states", { "transitions": [{ "from": "a" }] }]), "/nodes/it/in/transitions"),
        (
            json!(["states", { "transitions": [{ "from": "a", "to": "b", "fades": 1 }] }]),
            "/nodes/it/in/transitions",
        ),
    ];
    let write = |(index, (node, _)): (usize, &(Json, &str))| {
        let file = folder.path().join(index.to_string());
        fs::write(&file, project_text(json!({}), &json!({ "it": node }))).unwrap();
        file
    };
    assert_eq!(faults(mistakes.iter().enumerate().map(write).collect()), mistakes.map(|(_, place)| place));

    let bad_takes = [
        (json!({ "events": [] }), "/takes/demo"),
        (json!({ "duration": -1 }), "/takes/demo/duration"),
        (json!({ "duration": 1, "events": [{ "at": 0, "fires": ["jump"] }] }), "/takes/demo/events/0"),
        (
            json!({ "duration": 1, "events": [{ "at": 0, "set": { "aim": [1] } }] }),
            "/takes/demo/events/0/set/aim",
        ),
    ];
    let write = |(index, (take, _)): (usize, &(Json, &str))| {
        let file = folder.path().join(index.to_string());
        fs::write(&file, json!({ "format": 1, "takes": { "demo": take } }).to_string()).unwrap();
        file
    };
    assert_eq!(faults(bad_takes.iter().enumerate().map(write).collect()), bad_takes.map(|(_, place)| place));
}

#[test]
#[cfg(target_os = "linux")]
fn both_packages_work_outside_the_checkout() {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| {
        expect(Command::new(program).current_dir(&folder).args(arguments), 0)
    };
    let made = run(repository().join("tools/dist").to_str().unwrap(), &[env!("CARGO_BIN_EXE_flipwire"), "."]);
    let [archive, deb] = made.lines().collect::<Vec<_>>()[..] else { panic!("{made}") };
    run("tar", &["-xf", archive, "--strip-components=1"]);
    run("dpkg-deb", &["--extract", deb, "."]);
    assert!(run("dpkg-deb", &["--field", deb, "Depends"]).contains("libc6"));
    for root in [".", "usr"].map(|root| folder.path().join(root)) {
        let [program, project] = ["bin/flipwire", "spark"].map(|name| root.join(name).display().to_string());
        run(&program, &["new", &project, "--from", "winter"]);
        run(&program, &["export", &project, "--fps", "2", "--renderer", "cpu", "-o", "w.json"]);
    }
    run("desktop-file-validate", &["usr/share/applications/flipwire.desktop"]);
    for (file, text) in [
        ("man/man1/flipwire-export.1.gz", "preset"),
        ("bash-completion/completions/flipwire", "--save-preset"),
        ("mime/packages/flipwire.xml", "*.flipwire"),
        ("icons/hicolor/scalable/apps/flipwire.svg", "<svg"),
        ("doc/flipwire/third-party-licences.gz", "Bitstream Vera"),
        ("doc/flipwire/docs/nodes.md", "tween"),
    ] {
        assert!(run("zcat", &["-f", &format!("usr/share/{file}")]).contains(text), "{file}");
    }
}
