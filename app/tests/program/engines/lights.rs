//! Lights a sheet's normal map in real engines, with the manual's code.

use std::{fs, path::Path, process::Command};

use serde_json::json;

use super::{copy_folder, game_code, play_in_godot, run};
use crate::{expect, flipwire, project_text, repository};

/// `play` leaves `lit.png`, of a grey ball in the middle of 64 × 64 px, with a lamp to its top right.
fn check(file: &str, play: impl Fn(&Path)) {
    let contrasts = ["0", "12"].map(|depth| {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let nodes = json!({ "it": ["ellipse", { "size": 40, "color": "#b0b0b0" }] });
        fs::write(folder.join("p.flipwire"), project_text(json!({ "size": [64, 64] }), &nodes)).unwrap();
        let normals = ["--normal-map", "--normal-bevel", "12", "--normal-depth", depth];
        expect(flipwire(folder).args(["export", ".", "--renderer", "cpu", "-o", file]).args(normals), 0);
        play(folder);
        let lit = image::open(folder.join("lit.png")).unwrap().into_luma8();
        [(32, 15), (48, 32), (32, 48), (15, 32)].map(|place| i32::from(lit[place][0]))
    });
    let [flat, round] = contrasts;
    let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| round[side] - flat[side]);
    assert!(top.min(right) > 10 && bottom.max(left) < -10, "{contrasts:?}");
}

#[test]
fn phaser_lights_a_sheet() {
    check("ball.json", |folder| {
        fs::write(folder.join("game.js"), game_code("pixels", "Lights in Phaser")).unwrap();
        run(Command::new("node").arg(repository().join("engines/web/lights/shoot.js")).arg(folder));
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_lights_a_sheet() {
    check("ball.tres", |folder| {
        copy_folder("godot-lights", folder);
        fs::write(folder.join("game.gd"), game_code("pixels", "Lights in Godot")).unwrap();
        play_in_godot(folder, "60", &[]);
    });
}
