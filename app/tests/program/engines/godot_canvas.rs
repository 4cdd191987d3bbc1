//! Holds Godot to treating a mesh as it does a sprite, and to importing our pixels as they are.

use std::{collections::BTreeSet, fs, path::Path};

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{copy_folder, play_in_godot};
use crate::{expect, flipwire, project_text};

/// Each clip's parts, from the back. Only `multiply` and `screen` differ from one flat picture when they are
/// tinted or filtered, and only normal parts take a shader.
const CLIPS: [(&str, &[&str]); 5] = [
    ("blended", &["@ground", "@multiply", "@screen", "@add", "@veil"]),
    ("added", &["@ground", "@add", "@veil"]),
    ("covered", &["@ground", "@add", "@lid"]),
    ("ring", &["@ring"]),
    ("rings", &["@multiply", "@ring"]),
];

/// A clip, and then up to two methods of `engines/godot-canvas/changes.gd`. Without its last change, a case is
/// the one that it must differ from.
const CASES: [&str; 19] = [
    "blended-night",
    "blended-lamp",
    "blended-lamp-light_mask",
    "blended-lamp-unshaded",
    "blended-faded_out",
    "blended-visibility_layer",
    "blended-children",
    "blended-children-y_sort",
    "blended-clip_only-unclip",
    "added-modulate",
    "added-self_modulate",
    "added-inherited_linear",
    "added-inherited_linear-own_nearest",
    "added-inherited_linear-top_level",
    "covered-parent_material",
    "covered-glow_material-instance_parameter",
    "ring-self_modulate",
    "ring-children-clip_and_draw",
    "rings-children-clip_only",
];

/// Dark enough that no sum reaches white. `faint` has pixels that Godot would make red.
fn write_project(folder: &Path) {
    let checks = |side: u32, [a, b]: [[u8; 4]; 2]| {
        RgbaImage::from_fn(16, 16, |x, y| Rgba(if (x / side + y / side).is_multiple_of(2) { a } else { b }))
    };
    let ring = |left: u32, color: [u8; 4]| {
        RgbaImage::from_fn(16, 16, |x, y| {
            let is_hole = (left..left + 6).contains(&x) && (5..11).contains(&y);
            Rgba(if is_hole { [0; 4] } else { color })
        })
    };
    let art = [
        ("ground", checks(8, [[150, 120, 40, 255], [40, 90, 140, 255]])),
        ("lid", checks(4, [[20, 140, 60, 255], [120, 30, 90, 255]])),
        ("veil", checks(2, [[200, 200, 200, 60], [0, 0, 0, 60]])),
        ("add_", checks(4, [[60, 0, 0, 128], [0, 60, 60, 128]])),
        ("multiply_", ring(4, [255, 140, 200, 160])),
        ("screen_", ring(7, [20, 110, 90, 160])),
        ("ring", ring(4, [200, 120, 40, 255])),
        ("faint", checks(1, [[255, 0, 0, 255], [0, 255, 0, 19]])),
    ];
    let mut nodes = json!({});
    fs::create_dir(folder.join("art")).unwrap();
    for (name, image) in art {
        let source = format!("art/{name}.png");
        image.save(folder.join(&source)).unwrap();
        nodes[name] = json!(["frames", { "source": source, "pivot": [0, 0] }]);
    }
    for mode in ["add", "multiply", "screen"] {
        nodes[mode] = json!(["blend", { "clip": format!("@{mode}_"), "mode": mode }]);
    }
    let mut outputs = json!({ "faint": "faint" });
    for (clip, parts) in CLIPS {
        nodes[format!("{clip}_clip")] = json!(["stack", { "clips": parts }]);
        outputs[clip] = json!(format!("{clip}_clip"));
    }
    let canvas = json!({ "size": [16, 16], "origin": [0, 0], "pixel_art": true });
    let mut project: Json = serde_json::from_str(&project_text(canvas, &nodes)).unwrap();
    project["outputs"] = outputs;
    fs::write(folder.join("parts.flipwire"), project.to_string()).unwrap();
}

/// Returns what the program said.
fn export(folder: &Path, options: &[&str]) -> String {
    let output = flipwire(folder).args(["export", ".", "--renderer", "cpu"]).args(options).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

fn without_last_change(case: &str) -> &str {
    case.rsplit_once('-').unwrap().0
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_treats_a_mesh_as_a_sprite_and_keeps_faint_colors() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    export(folder, &["-o", "parts.flipmesh"]);
    export(folder, &["-o", "sheet.tres"]);
    for (clip, _) in CLIPS {
        let still = format!("{clip}.png");
        expect(flipwire(folder).args(["render", ".", "--renderer", "cpu", "--clip", clip, "-o", &still]), 0);
    }
    copy_folder("godot-canvas", folder);
    let cases = CASES.into_iter().flat_map(|case| [without_last_change(case), case]);
    let cases: BTreeSet<String> = cases.map(str::to_owned).collect();
    play_in_godot(folder, "60", &Vec::from_iter(cases));

    let open = |name: String| image::open(folder.join(name + ".png")).unwrap().into_rgba8();
    let difference =
        |a: String, b: String| open(a).iter().zip(open(b).iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    let mut unlike = Vec::new();
    for case in CASES {
        let sprite = format!("{case}.sprite");
        let effect = difference(sprite.clone(), format!("{}.sprite", without_last_change(case)));
        assert!(effect > 16, "{case} hardly changes the sprite");
        // Each of six passes rounds to a whole level.
        unlike.extend(Some((case, difference(sprite, format!("{case}.mesh")))).filter(|(_, by)| *by > 3));
    }
    assert_eq!(unlike, []);
    for image in ["parts", "sheet"] {
        assert_eq!(difference(image.to_owned(), format!("imported-{image}")), 0, "Godot changed {image}.png");
    }
    // Godot has rewritten the settings, and kept ours.
    assert!(!export(folder, &["-o", "sheet.tres"]).contains("Fix Alpha Border"));
}

#[test]
fn import_settings_are_written_only_where_needed_and_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let settings = folder.join("out.png.import");
    export(folder, &["-o", "out.json"]);
    export(folder, &["-o", "out.html"]);
    export(folder, &["-o", "out.flipmesh", "--player", "love"]);
    export(folder, &["-o", "out.tres", "--clip", "ring"]);
    assert!(!settings.exists());

    for file in ["out.tres", "out.flipmesh"] {
        export(folder, &["-o", file]);
        assert!(fs::read_to_string(&settings).unwrap().contains("process/fix_alpha_border=false"));
        let imported = "[remap]\nuid=\"uid://b\"\n[params]\nprocess/fix_alpha_border=true\n";
        fs::write(&settings, imported).unwrap();
        assert!(export(folder, &["-o", file]).contains("`out.png`; turn off Fix Alpha Border"));
        assert_eq!(fs::read_to_string(&settings).unwrap(), imported);
        fs::remove_file(&settings).unwrap();
    }
}
