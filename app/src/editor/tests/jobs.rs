//! Two whole jobs, as a newcomer does them in a small window.

use super::*;

impl User {
    /// An empty project in `folder`, with these pictures dropped on it.
    pub(super) fn starts_with(folder: &Path, files: &[std::path::PathBuf]) -> Self {
        let mut user =
            Self::in_a_small_window(Project::blank().saved_as(&folder.join("p.flipwire")).unwrap());
        user.drops(&files.iter().map(|file| file.as_path()).collect::<Vec<_>>());
        user
    }

    /// A place in the picture's own coordinates, when the viewport fits the canvas.
    pub(super) fn in_picture(&self, x: f32, y: f32) -> Pos2 {
        let view = self.0.state().player.clip.as_ref().unwrap().view;
        let canvas = crate::editor::preview::clip::area_of(view);
        let area = self.0.get_by_label("Canvas view").rect();
        let zoom = self.0.state().viewport.zoom();
        area.center() + vec2(x - canvas.center().x as f32, y - canvas.center().y as f32) * zoom
    }

    fn swings(&mut self, [x, y]: [f32; 2], across: f32) {
        self.drags(self.in_picture(x, y), self.in_picture(x + across, y));
    }

    /// The clips of the Godot resource that an export with no more said writes: each name, and whether it loops.
    fn exports_for_godot(&mut self, folder: &Path) -> Vec<(String, bool)> {
        self.presses(Modifiers::COMMAND, Key::E);
        self.clicks("Godot");
        self.clicks("Export");
        self.waits_to_read("Exported p.tres");
        let resource = std::fs::read_to_string(folder.join("p.tres")).unwrap();
        let after = |key| resource.split(key).skip(1);
        let names = after("\"name\": &\"").map(|rest| rest.split('"').next().unwrap().to_owned());
        names.zip(after("\"loop\": ").map(|rest| rest.starts_with("true"))).collect()
    }
}

#[test]
fn a_sprite_that_loops_gets_a_keyed_hop_that_loops_in_godot() {
    let folder = tempfile::tempdir().unwrap();
    let frames = ["hero_1.png", "hero_2.png"].map(|name| files::blob(folder.path(), name, [16, 16], false));
    let mut user = User::starts_with(folder.path(), &frames);
    user.clicks("Auto-key");
    user.clicks_at(user.on_ruler(0.3, 1.0), PointerButton::Primary);
    user.drags(user.in_picture(0.0, 0.0), user.in_picture(0.0, -7.0));
    user.clicks("Close loop");
    user.waits_to_read("This clip is cut off");
    user.clicks("Fit canvas");
    user.waits_to_read("The canvas is now 16 × 23");
    // The way down takes as long as the way up, and the round is a whole number of the sprite's.
    assert_eq!(user.input("hero_position", "keys")[2]["at"], 0.6);
    assert_eq!(user.length_of("main"), "0.67 s loop");
    assert!(user.0.state().player.findings.seams.is_empty());
    assert_eq!(user.exports_for_godot(folder.path()), [("main".to_owned(), true)]);
}

#[test]
fn six_parts_get_a_walk_and_a_wave_with_no_wire_touched() {
    let folder = tempfile::tempdir().unwrap();
    let parts = [
        ("arm_l.png", [20, 60]),
        ("arm_r.png", [20, 60]),
        ("body.png", [50, 80]),
        ("head.png", [40, 40]),
        ("leg_l.png", [20, 80]),
        ("leg_r.png", [20, 80]),
    ];
    let files = parts.map(|(name, size)| files::blob(folder.path(), name, size, true));
    let mut user = User::starts_with(folder.path(), &files);
    // The joint of each limb, and a place near its end.
    let limbs =
        [([-35.0, -52.0], -10.0), ([35.0, -52.0], -10.0), ([-10.0, 28.0], 90.0), ([10.0, 28.0], 90.0)];

    user.clicks("Pivot");
    for ([x, y], _) in limbs {
        user.clicks_at(user.in_picture(x, y), PointerButton::Primary);
    }
    user.clicks("Turn");
    user.clicks("Auto-key");
    user.clicks_at(user.on_ruler(0.5, 2.0), PointerButton::Primary);
    for (([x, _], end), across) in limbs.into_iter().zip([-20.0, 20.0, -20.0, 20.0]) {
        user.swings([x, end], across);
    }
    user.clicks("Close loop");
    user.clicks("Rename clip");
    user.enters("walk");
    let walk = user.exported("walk", 0.5);
    assert_eq!(user.length_of("walk"), "1 s loop");
    assert_eq!(user.exported("walk", 0.0).iter().filter(|quad| !walk.contains(quad)).count(), 4);

    user.clicks("New clip");
    user.enters("wave");
    user.clicks_at(user.on_ruler(0.5, 2.0), PointerButton::Primary);
    user.swings([35.0, -10.0], 60.0);
    user.clicks("Close loop");
    let wave = user.exported("wave", 0.5);
    assert_eq!(user.exported("wave", 0.0).iter().filter(|quad| !wave.contains(quad)).count(), 1);
    assert_eq!(user.exported("walk", 0.5), walk);
    assert_eq!(user.exports_for_godot(folder.path()), [("walk".to_owned(), true), ("wave".to_owned(), true)]);
}
