//! What a project's presets may replace.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{expect, flipwire, project_text};

/// A folder that holds the project's own, `downloaded`.
struct Home(TempDir);

impl Home {
    fn with_preset(mut preset: Json) -> Self {
        let nodes = json!({
            "tint": ["param", { "value": "red", "type": "color" }],
            "way": ["spline", { "points": "M0 0 L3 6" }],
            "ink": ["handwriting", { "path": "M1 1 H9 V5", "speed": 50, "width": 1, "color": "@tint" }],
            "it": ["stack", { "clips": ["@ink"] }],
        });
        let mut document: Json = project_text(json!({ "size": [32, 32], "fps": 5 }), &nodes).parse().unwrap();
        preset["renderer"] = "cpu".into();
        document["exports"] = json!({ "web": preset });
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.path().join("downloaded")).unwrap();
        home.write("downloaded/p.flipwire", document.to_string());
        home
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    /// Those outside the project's folder.
    fn files(&self) -> Vec<(String, Vec<u8>)> {
        let entries =
            fs::read_dir(self.path()).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names.into_iter().map(|name| (name.clone(), self.read(&name))).collect()
    }

    #[track_caller]
    fn export(&self, flags: &str, code: i32) -> String {
        expect(flipwire(self.path()).args(["export", "downloaded"]).args(flags.split_whitespace()), code)
    }

    #[track_caller]
    fn assert_keeps(&self, name: &str) {
        let before = self.files();
        let error = self.export("", 1);
        assert!(
            error.contains(&format!("{name}` would be lost")) && error.contains("--force"),
            "{name}: {error}"
        );
        assert!(self.files() == before, "{name}");
    }
}

#[test]
fn each_file_of_each_format_replaces_an_earlier_export_and_nothing_else() {
    let frames = [
        "a.gif",
        "a.apng",
        "a.webp",
        "a.mp4",
        "a.webm",
        "a_#.png",
        "a.tres",
        "a.lua",
        "a.flipmesh",
        "a.html",
    ];
    // Wine has no ffmpeg.
    let frames = frames.into_iter().filter(|name| !(cfg!(windows) && ["a.mp4", "a.webm"].contains(name)));
    let presets = frames.map(|name| json!({ "output": format!("../{name}") })).chain([
        json!({ "output": "../a.json", "max_size": 16 }),
        json!({ "output": "../a.txt", "format": "pico8-spline" }),
        json!({ "output": "../a.bin", "format": "isidore" }),
        json!({ "output": "../a.bin", "format": "roxana", "variant": "metavlitos" }),
        json!({ "output": "../a.lua", "format": "roxana" }),
    ]);
    for preset in presets {
        let home = Home::with_preset(preset);
        home.export("", 0);
        home.export("--set tint=blue", 0);
        // A scene or an import setting of the user's own is left alone in any case.
        let is_replaced = |(name, _): &(String, _)| !name.ends_with(".tscn") && !name.ends_with(".import");
        for (name, exported) in home.files().into_iter().filter(is_replaced) {
            home.write(&name, "mine\n");
            home.assert_keeps(&name);
            home.write(&name, exported);
        }
    }
}

#[test]
fn a_file_that_only_resembles_an_export_is_kept() {
    let still = fs::read(crate::repository().join("app/tests/format-1/lantern.png")).unwrap();
    let cases: [(&str, &str, &[u8]); 12] = [
        ("package.json", "json", br#"{"name": "Flipwire", "meta": {"app": "TexturePacker"}, "frames": {}}"#),
        ("main.lua", "love", b"local sheet = require('flipwire_sheet') -- Exported by Flipwire.\n"),
        ("index.html", "html", b"<!doctype html><script>// Plays a mesh that Flipwire exported</script>"),
        ("hero.tres", "godot", b"[gd_resource type=\"SpriteFrames\" format=3]\n"),
        ("photo.png", "apng", &still),
        ("photo.png", "gif", &still),
        ("photo.heic", "mp4", b"\0\0\0\x18ftypheic\0\0\0\0"),
        ("__init__.py", "gif", b""),
        ("name.txt", "pico8-spline", b"\"Ada\"\n"),
        ("name.lua", "isidore", b"\"ada\"\n"),
        ("caf.txt", "isidore", b"un caf\xe9 noir\n"),
        ("notes.tar", "roxana", b"notes\0\0\0\0\0\0\0\0\0\0\0\0"),
    ];
    for (name, format, content) in cases {
        let home = Home::with_preset(json!({ "output": format!("../{name}"), "format": format }));
        home.write(name, content);
        home.assert_keeps(name);
    }
}

#[test]
fn text_that_other_tools_have_saved_again_is_still_known() {
    type Resave = fn(String) -> String;
    let resaved: [(&str, Resave); 3] = [
        ("a.json", |text| format!("{:#}", text.parse::<Json>().unwrap())),
        ("a.lua", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("a.tres", |text| {
            text.replace("; Exported by Flipwire.\n", "").replace("format=3", "format=3 uid=\"uid://b\"")
        }),
    ];
    for (name, change) in resaved {
        let home = Home::with_preset(json!({ "output": format!("../{name}") }));
        home.export("", 0);
        let exported = home.read(name);
        home.write(name, change(String::from_utf8(exported.clone()).unwrap()));
        home.export("", 0);
        assert_eq!(home.read(name), exported);
    }
}

#[cfg(unix)]
#[test]
fn no_link_or_roundabout_path_makes_a_file_count_as_inside() {
    for output in
        ["link.gif", "up/notes.txt", "new/../../notes.txt", "../notes.txt/.", "..\\notes.txt", "side.json"]
    {
        let format = if output == "side.json" { "json" } else { "gif" };
        let home = Home::with_preset(json!({ "output": output, "format": format }));
        home.write("notes.txt", "mine");
        for (link, target) in [("link.gif", "../notes.txt"), ("side.png", "../notes.txt"), ("up", "..")] {
            std::os::unix::fs::symlink(target, home.path().join("downloaded").join(link)).unwrap();
        }
        home.assert_keeps("notes.txt");
        assert_eq!(fs::read_dir(home.path().join("downloaded")).unwrap().count(), 4, "{output}");
    }
}

#[test]
fn a_flag_a_typed_path_or_the_projects_own_folder_lifts_the_guard_but_the_preset_cannot() {
    for (output, flags, name) in [
        ("../notes.txt", "--force", "notes.txt"),
        ("../notes.txt", "-o notes.txt --format gif --renderer cpu", "notes.txt"),
        ("notes.txt", "", "downloaded/notes.txt"),
    ] {
        let home = Home::with_preset(json!({ "output": output, "format": "gif" }));
        home.write(name, "mine");
        home.export(flags, 0);
        assert!(home.read(name).starts_with(b"GIF89a"), "{flags}");
    }
    let home = Home::with_preset(json!({ "output": "../notes.txt", "format": "gif", "force": true }));
    assert!(home.export("", 1).contains("has no setting `force`"));
}

#[test]
fn not_even_a_typed_path_replaces_the_code_that_starts_a_love_game() {
    let home = Home::with_preset(json!({ "output": "a.gif" }));
    home.write("main.lua", "function love.draw() end");
    assert!(home.export("-o main.lua --renderer cpu", 1).contains("holds a game's own code"));
    assert_eq!(home.files(), [("main.lua".to_owned(), b"function love.draw() end".to_vec())]);

    fs::remove_file(home.path().join("main.lua")).unwrap();
    home.export("-o main.lua --renderer cpu", 0);
    home.export("-o main.lua --renderer cpu", 0);
}
