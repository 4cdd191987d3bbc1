//! The command line.

use std::fs;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{expect, flipwire, repository};

/// A two-frame sheet that slides to `reach`, and a node of an unknown type.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::from_fn(4, 2, |x, _| image::Rgba([60 * x as u8, 0, 0, 255]))
        .save(folder.path().join("s_1.png"))
        .unwrap();
    let document = json!({
        "format": 1,
        "canvas": { "size": [8, 2], "origin": [0, 0], "fps": 2, "pixel_art": true },
        "nodes": {
            "book": { "type": "frames", "in": { "source": "s_1.png", "cell": [2, 2], "fps": 2, "pivot": [0, 0] } },
            "reach": { "type": "param", "in": { "value": [4, 0] } },
            "slide": { "type": "tween", "in": { "to": { "wire": "reach" } } },
            "moved": { "type": "transform", "in": { "clip": { "wire": "book" }, "position": { "wire": "slide" } } },
            "ever": { "type": "loop", "in": { "clip": { "wire": "moved" } } },
            "stranger": { "type": "from_the_future" },
        },
        "outputs": { "once": "moved", "main": "ever" },
    });
    fs::write(folder.path().join("p.flipwire"), document.to_string()).unwrap();
    folder
}

#[track_caller]
fn run(folder: &TempDir, line: &str, code: i32) -> String {
    expect(flipwire(folder.path()).args(line.split(' ')), code)
}

#[test]
fn sample_prints_length_and_quads_in_image_uvs() {
    let sampled: Json = run(&project(), "sample . ever --at 3/2 --set reach=6,2", 0).parse().unwrap();
    let quad = json!({
        "corners": [[3.0, 1.0], [5.0, 1.0], [5.0, 3.0], [3.0, 3.0]],
        "uvs": [[0.5, 0.0], [1.0, 0.0], [1.0, 1.0], [0.5, 1.0]],
        "image": "s_1.png",
    });
    assert_eq!(
        sampled,
        json!({ "type": "picture", "duration": "endless", "intro": 0.0, "period": 1.0, "markers": [], "values": [[quad]] })
    );
}

#[test]
fn export_and_render_follow_their_flags() {
    let folder = project();
    assert_eq!(run(&folder, "export . -o out/a.gif", 0), "out/a.gif: 2 frames of 8 × 2\n");
    assert_eq!(
        run(&folder, "export . -o b_#.png --clip once --fps 4 --scale 2", 0),
        "b_#.png: 5 frames of 16 × 4\n"
    );
    assert_eq!(run(&folder, "export . -o c --format gif --duration 3", 0), "c: 6 frames of 8 × 2\n");
    run(&folder, "render p.flipwire --at 1/2 -o still.png", 0);
    assert_eq!(
        image::open(folder.path().join("still.png")).unwrap().into_rgba8().get_pixel(3, 0).0,
        [180, 0, 0, 255]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn export_needs_no_driver_and_its_bytes_ignore_the_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    let export = |renderer: &str, threads: &str, code| {
        let mut command = flipwire(folder.path());
        command.arg("export").arg(repository().join("projects/butterfly")).args([
            "-o",
            "b.gif",
            "--renderer",
            renderer,
        ]);
        command.envs([("WGPU_BACKEND", "vulkan"), ("VK_DRIVER_FILES", "none"), ("VK_ICD_FILENAMES", "none")]);
        (
            expect(command.env("RAYON_NUM_THREADS", threads), code),
            fs::read(folder.path().join("b.gif")).unwrap(),
        )
    };
    assert_eq!(export("auto", "1", 0), export("cpu", "3", 0));
    assert!(export("gpu", "1", 1).0.contains("--renderer cpu"));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2_and_no_file_changes() {
    let folder = project();
    let snapshot = || {
        fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| fs::read(entry.unwrap().path()).unwrap())
            .collect::<Vec<_>>()
    };
    let before = snapshot();
    let cases = [
        ("check .", 1, "p.flipwire: node `stranger`: there is no node type"),
        ("check gone.flipwire", 1, "gone.flipwire cannot be read"),
        ("fmt s_1.png", 1, "s_1.png is not UTF-8"),
        ("export . -o s_#.png", 1, "`s_1.png` is read by the project"),
        ("export . -o p.flipwire --format gif", 1, "is read by the project"),
        ("export . -o a.gif --clip onse", 1, "did you mean `once`"),
        ("export . -o a.gif --set raech=1", 1, "did you mean `reach`"),
        ("export . -o a.gif --scale 9999", 1, "limit"),
        ("render . -o a.jpg", 1, ".png"),
        ("sample . slid", 1, "did you mean `slide`"),
        ("nodes twen", 1, "did you mean `tween`"),
        ("export . -o a.gif --fps 0", 2, "above 0"),
        ("render . --at soon -o a.png", 2, "not a time"),
        ("export .", 2, "--output"),
    ];
    for (line, code, words) in cases {
        let message = run(&folder, line, code);
        assert!(message.contains(words), "{line}: {message}");
    }
    assert_eq!(snapshot(), before);
}

#[test]
fn strict_fails_on_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.flipwire"), r#"{"format": 1, "canvas": {"pixelart": true}}"#).unwrap();
    assert!(run(&folder, "check .", 0).contains("1 warning"));
    assert!(run(&folder, "check . --strict", 1).contains("did you mean `pixel_art`"));
}

#[test]
fn fmt_changes_the_form_and_nothing_else() {
    let folder = project();
    let read = || fs::read_to_string(folder.path().join("p.flipwire")).unwrap();
    let before = read();
    run(&folder, "fmt .", 0);
    assert!(read().starts_with("{\n  \"format\": 1,\n"));
    assert_eq!(read().parse::<Json>().unwrap().to_string(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_editor_points_to_export() {
    assert!(expect(&mut flipwire(&repository()), 1).contains("flipwire export"));
}

#[test]
fn a_node_is_described_as_json() {
    let tween: Json = expect(flipwire(&repository()).args(["nodes", "tween", "--json"]), 0).parse().unwrap();
    assert_eq!(tween["ports"][2]["name"], "duration");
}

#[test]
fn a_ready_made_group_is_found_by_intent_and_copied_into_a_project() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str], status| expect(flipwire(folder.path()).args(args), status);
    assert!(run(&["nodes", "--search", "flames"], 0).trim_start().starts_with("groups/fire "));
    assert!(run(&["nodes", "fire"], 0).contains("Keywords: flame, "));
    let project =
        r#"{"format": 1, "nodes": {"blaze": {"type": "groups/fire"}}, "outputs": {"main": "blaze"}}"#;
    fs::write(folder.path().join("p.flipwire"), project).unwrap();
    run(&["check", "."], 1);
    run(&["ready-made", "fier", "."], 1);
    for _ in 0..2 {
        assert_eq!(run(&["ready-made", "fire", "."], 0).trim(), "groups/fire");
    }
    run(&["check", ".", "--strict"], 0);
}

#[test]
fn splines_and_handwriting_export_as_data() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = json!({
        "ink": { "type": "handwriting", "in": { "path": "M1 34 H3", "speed": 10, "width": 1 } },
        "far": { "type": "handwriting", "in": { "path": "M0 0 H300" } },
        "way": { "type": "spline", "in": { "points": "M0 0 L3 6" } },
    });
    let document = json!({ "format": 1, "nodes": nodes, "outputs": { "main": "ink" } });
    fs::write(folder.path().join("p.flipwire"), document.to_string()).unwrap();
    let written = |flags: &str, name: &str| {
        run(&folder, &format!("export . {flags} -o {name}"), 0);
        fs::read(folder.path().join(name)).unwrap()
    };
    assert_eq!(written("--format pico8-spline", "way.txt"), b"\"0,0,1,2,2,4,3,6\"\n");
    assert_eq!(written("--format isidore", "ink.bin"), b"\x09\x00\xe1\x01\x22\x22\xc0\xff\x00\x22");
    assert_eq!(
        written("--format isidore", "ink.lua"),
        b"\"\\009\\000\\225\\001\\034\\034\\192\\255\\000\\034\"\n"
    );
    assert!(
        written("--format roxana --variant metavlitos", "ink.bin")
            .starts_with(b"\x09\xe0\x41\x62\x00\x44\x00\x54\x00")
    );
    assert!(
        run(&folder, "export . --format roxana --clip far -o far.bin", 1)
            .contains("node `far`: a stroke reaches (192, 0)")
    );
}

#[test]
fn data_is_found_inside_a_group() {
    let folder = tempfile::tempdir().unwrap();
    let way = json!({ "type": "spline", "in": { "points": "M0 0 L3 6" } });
    let ink = json!({ "type": "handwriting", "in": { "path": "M1 34 H3", "speed": 10, "width": 1 } });
    let document = json!({
        "format": 1,
        "groups": { "both": { "nodes": { "way": way, "ink": ink }, "outputs": { "ink": "ink", "way": "way" } } },
        "nodes": { "it": { "type": "groups/both" } },
        "outputs": { "main": "it", "route": "it.way" },
    });
    fs::write(folder.path().join("p.flipwire"), document.to_string()).unwrap();
    run(&folder, "check . --strict", 0);
    run(&folder, "export . --clip route --format pico8-spline -o way.txt", 0);
    run(&folder, "export . --format isidore -o ink.bin", 0);
    let [way, ink] = ["way.txt", "ink.bin"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(way, b"\"0,0,1,2,2,4,3,6\"\n");
    assert_eq!(ink, b"\x09\x00\xe1\x01\x22\x22\xc0\xff\x00\x22");
}
