//! From layered art to a posed character, by the pointer.

use flipwire_graph::{Pose, Skin, kurbo::Point};

use super::*;
use crate::editor::project::rig::tracks::{self, Channel};

/// A figure seen from the side, about the middle of its picture. Its arm hangs over its body, and its legs touch.
const LAYERS: [(&str, [i32; 4]); 8] = [
    ("tail", [-75, 0, -10, 14]),
    ("leg_far", [2, 15, 18, 85]),
    ("leg_near", [-14, 15, 2, 85]),
    ("shoe", [-14, 78, 22, 92]),
    ("body", [-22, -45, 22, 25]),
    ("arm", [2, -40, 14, 10]),
    ("head", [-25, -92, 25, -42]),
    ("eye", [8, -75, 16, -67]),
];

const CHAINS: [&[[f32; 2]]; 5] = [
    &[[-2.0, 15.0], [-2.0, -15.0], [-2.0, -43.0], [-2.0, -88.0]],
    &[[-6.0, 22.0], [-6.0, 52.0], [-6.0, 84.0], [18.0, 86.0]],
    &[[10.0, 22.0], [10.0, 52.0], [10.0, 80.0]],
    &[[8.0, -36.0], [8.0, -16.0], [8.0, 6.0]],
    &[[-16.0, 7.0], [-44.0, 7.0], [-72.0, 7.0]],
];

fn draw(file: &Path, layers: &[(&str, [i32; 4])]) {
    let group = |(id, [x0, y0, x1, y1]): &(&str, [i32; 4])| {
        format!(
            r#"<g id="{id}"><rect x="{x0}" y="{y0}" width="{}" height="{}" fill="teal"/></g>"#,
            x1 - x0,
            y1 - y0
        )
    };
    let groups: String = layers.iter().map(group).collect();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="160" height="200" viewBox="-80 -100 160 200">{groups}</svg>"#
    );
    std::fs::write(file, svg).unwrap();
}

impl User {
    /// In the rest pose, with the tool put down.
    pub(super) fn rigs_a_figure(folder: &Path) -> Self {
        draw(&folder.join("hero.svg"), &LAYERS);
        let mut user = Self::opens(Project::blank().saved_as(&folder.join("p.flipwire")).unwrap());
        user.drops(&[&folder.join("hero.svg")]);
        user.clicks("Import as a puppet");
        for chain in CHAINS {
            chain.iter().for_each(|[x, y]| user.clicks_in_picture(*x, *y));
            user.taps(Key::Escape);
        }
        user.taps(Key::Escape);
        user
    }

    fn clicks_in_picture(&mut self, x: f32, y: f32) {
        self.clicks_at(self.in_picture(x, y), PointerButton::Primary);
    }

    fn drags_in_picture(&mut self, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) {
        self.drags(self.in_picture(x, y), self.in_picture(to_x, to_y));
    }

    fn pose(&self) -> Pose {
        self.0.state().player.rig_frame().unwrap().pose.clone()
    }

    /// Each bone, as `parent > name`.
    fn skeleton(&self) -> Vec<String> {
        let pose = self.pose();
        let parent = |parent: Option<usize>| parent.map_or("", |parent| &pose.bones()[parent].name);
        pose.bones().iter().map(|bone| format!("{} > {}", parent(bone.parent), bone.name)).collect()
    }

    /// Each part from the back, as `name: bones`.
    fn bindings(&self) -> Vec<String> {
        let Editor { player, session, .. } = self.0.state();
        let document = session.document();
        let parts = player.rig(session).unwrap().puppet.all_parts(&document);
        parts.iter().map(|part| format!("{}: {}", part.label(), part.bones().join(" "))).collect()
    }

    fn skin(&self, part: usize) -> Skin {
        self.0.state().player.rig_frame().unwrap().parts.as_ref().unwrap()[part].skin().unwrap().clone()
    }

    fn bone_keys(&self, bone: &str, channel: Channel) -> Vec<(Json, Json)> {
        let keys = tracks::keys_of(self.0.state().session.document().node("motion").unwrap(), bone, channel);
        keys.into_iter().map(|key| (key["at"].clone(), key["value"].clone())).collect()
    }

    #[track_caller]
    fn sees_tip(&self, bone: &str, [x, y]: [f64; 2]) {
        let pose = self.pose();
        let tip = pose.tip(pose.find(bone).unwrap());
        assert!(tip.distance(Point::new(x, y)) < 1.0, "the tip of {bone} is at {tip:?}");
    }

    fn has_no_problem(&self) -> bool {
        self.0.state().player.compiled.as_ref().unwrap().diagnostics().is_empty()
    }
}

#[test]
fn a_layered_file_becomes_a_puppet_whose_parts_find_their_bones() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    let skeleton = [
        " > root",
        "root > body",
        "body > body_2",
        "body_2 > head",
        "root > leg_near",
        "leg_near > leg_near_2",
        "leg_near_2 > shoe",
        "root > leg_far",
        "leg_far > leg_far_2",
        "body_2 > arm",
        "arm > arm_2",
        "root > tail",
        "tail > tail_2",
    ];
    assert_eq!(user.skeleton(), skeleton);
    let bindings = [
        "tail: tail tail_2",
        "leg_far: leg_far leg_far_2",
        "leg_near: leg_near leg_near_2",
        "shoe: shoe",
        "body: body body_2",
        "arm: arm arm_2",
        "head: head",
        "eye: head",
    ];
    assert_eq!(user.bindings(), bindings);
    assert!(user.has_no_problem() && !user.ids().contains(&"hero_2".to_owned()));
    user.sees_tip("tail_2", [-72.0, 7.0]);

    // Each bone is one step to undo.
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!((user.skeleton().len(), &*user.bindings()[0]), (12, "tail: tail"));
}

#[test]
fn the_offer_can_be_declined_and_lapses_with_the_next_edit() {
    let folder = tempfile::tempdir().unwrap();
    draw(&folder.path().join("hero.svg"), &LAYERS);
    let mut user = User::starts_with(folder.path(), &[folder.path().join("hero.svg")]);
    user.waits_to_read("hero.svg has 8 layers.");
    user.clicks("No, thanks");
    assert!(user.0.query_by_label("Import as a puppet").is_none() && user.ids() == ["hero"]);

    user.drops(&[&folder.path().join("hero.svg")]);
    user.waits_to_read("Import as a puppet");
    user.drags_in_picture([0.0, 0.0], [20.0, 0.0]);
    assert!(user.0.query_by_label("Import as a puppet").is_none());
}

#[test]
fn several_images_become_parts_that_can_be_dragged_together() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("body.png", [50, 80]), ("head.png", [40, 40])]
        .map(|(name, size)| files::blob(folder.path(), name, size, true));
    let mut user = User::starts_with(folder.path(), &files);
    let laid_out = user.sees();
    user.clicks("Import as a puppet");
    assert_eq!(
        (user.sees(), user.bindings()),
        (laid_out.clone(), vec!["body: ".to_owned(), "head: ".to_owned()])
    );
    user.taps(Key::Escape);
    user.drags_in_picture([0.0, -40.0], [0.0, -30.0]);
    assert_eq!(
        [user.sees()[0][1] - laid_out[0][1], user.sees()[1][1] - laid_out[1][1]].map(f64::round),
        [0.0, 10.0]
    );
}

#[test]
fn the_rest_pose_moves_joints_and_leaves_the_art_and_the_keys_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.waits_to_read("Rest pose: changes are for every clip");
    let art = user.sees();
    user.drags(user.place("Tip of leg_near"), user.in_picture(-3.0, 44.0));
    user.sees_tip("leg_near", [-3.0, 44.0]);
    user.sees_tip("leg_near_2", [-6.0, 84.0]);
    user.sees_tip("shoe", [18.0, 86.0]);
    let is_alike = |(old, new): (&f64, &f64)| (old - new).abs() < 0.11;
    assert!(art.as_flattened().iter().zip(user.sees().as_flattened()).all(is_alike));
    assert_eq!((user.sees().len(), user.input("motion", "tracks")), (art.len(), Json::Null));
    let art = user.sees();

    user.taps(Key::T);
    user.waits_to_read("Keying main, frame 0");
    user.drags_in_picture([-2.0, -70.0], [25.0, -43.0]);
    assert_ne!(user.sees(), art);
    user.taps(Key::T);
    assert_eq!(user.sees(), art);
    user.taps(Key::Space);
    assert!(!user.0.state().session.rig.is_resting);
}

#[test]
fn a_typed_length_stays_as_typed_though_a_tail_settles_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.clicks("Bone tail");
    user.clicks("Edit sways");
    user.clicks("Animate");
    user.0.state_mut().player.seek(0.9);
    user.settles();
    user.drags(user.place("Move root"), user.in_picture(-2.0, -30.0));
    user.clicks("Loop main");
    user.sets("Length of main", "24");
    assert_eq!(user.0.get_by_label("Length of main").value().as_deref(), Some("24 f"));
    assert!(user.0.query_by_label_contains("Plays once, for 24 frames").is_none());
}

#[test]
fn of_two_tips_that_lie_together_the_selected_one_is_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.clicks("Animate");
    for bone in ["leg_far_2", "leg_near_2"] {
        user.drags(user.place(&format!("Reach with {bone}")), user.in_picture(10.0, 70.0));
    }
    user.drags_in_picture([10.0, 70.0], [30.0, 60.0]);
    user.sees_tip("leg_near_2", [30.0, 60.0]);
    user.sees_tip("leg_far_2", [10.0, 70.0]);
}

#[test]
fn drags_set_keys_a_tip_reaches_and_a_pin_holds_a_foot() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    let rest = user.input("hero_bones", "bones");
    user.clicks("Animate");
    user.0.state_mut().player.seek(0.5);
    user.settles();
    // The art stands for its bone.
    user.drags_in_picture([-20.0, -61.0], [16.0, -61.0]);
    let turned = user.bone_keys("head", Channel::Rotation);
    assert_eq!((&turned[0], &turned[1].0), (&(json!(0), json!(0)), &json!(0.5)));
    assert!((turned[1].1.as_f64().unwrap() - 90.0).abs() < 3.0, "{turned:?}");

    user.drags(user.place("Reach with leg_near_2"), user.in_picture(10.0, 70.0));
    user.sees_tip("leg_near_2", [10.0, 70.0]);
    user.sees_tip("shoe", [34.0, 72.0]);
    assert!(user.pose().tip(4).x > 10.0, "the knee goes the way that the foot points");
    assert_eq!(user.0.state().session.rig.bone(), Some("leg_near_2"));

    user.clicks("Pin bone leg_near_2");
    user.drags(user.place("Move root"), user.in_picture(-2.0, 25.0));
    user.sees_tip("body", [-2.0, -5.0]);
    user.sees_tip("leg_near_2", [10.0, 70.0]);
    user.clicks("Unpin the tip of leg_near_2");
    user.sees_tip("leg_near_2", [10.0, 80.0]);
    assert_eq!(user.input("hero_bones", "bones"), rest);
    assert!(user.has_no_problem() && user.0.state().player.findings.seams.is_empty());
}

#[test]
fn a_bone_s_name_is_followed_everywhere_and_so_is_its_deletion() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.clicks("Animate");
    user.clicks("Bone tail_2");
    user.fills("Edit rotation", "20");
    user.taps(Key::Enter);
    user.clicks("Edit sways");
    user.taps(Key::N);
    assert_eq!(
        user.text().matches("\"tail_2\"").count(),
        5,
        "the bone, its part, its track, its sway and its pin"
    );

    user.taps(Key::F2);
    user.enters("tip \"é\"");
    assert!(user.has_no_problem() && !user.text().contains("\"tail_2\""));
    assert_eq!(user.bone_keys("tip \"é\"", Channel::Rotation), [(json!(0), json!(20))]);
    user.taps(Key::F2);
    user.enters("head");
    user.waits_to_read("is empty or taken");

    user.taps(Key::Delete);
    user.waits_to_read("Switch to the rest pose");
    user.taps(Key::T);
    user.taps(Key::Delete);
    assert!(user.has_no_problem() && !user.text().contains('é') && !user.text().contains("sway"));
    assert_eq!(user.bindings()[0], "tail: tail");
}

#[test]
fn the_tree_hangs_bones_binds_parts_and_orders_and_hides_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.clicks("Fold bone leg_near");
    user.drags(user.place("Bone tail"), user.place("Bone head"));
    assert!(user.skeleton().contains(&"head > tail".to_owned()));
    user.sees_tip("tail_2", [-72.0, 7.0]);
    let hung = user.skeleton();
    user.drags(user.place("Bone body"), user.place("Bone tail_2"));
    assert_eq!(user.skeleton(), hung, "a bone cannot go below itself");

    user.drags(user.place("Part eye"), user.place("Bone arm"));
    // What was chosen by hand outlasts a change of the bones.
    user.drags(user.place("Tip of head"), user.in_picture(0.0, -80.0));
    assert_eq!(user.bindings()[7], "eye: arm");
    user.clicks("Part eye");
    user.clicks("Follow head");
    assert_eq!(user.bindings()[7], "eye: arm head");
    user.clicks("Choose its bones by itself");
    assert_eq!(user.bindings()[7], "eye: head");

    user.drags(user.place("Part eye"), user.place("Part head") + vec2(0.0, 6.0));
    assert_eq!(user.bindings()[6..], ["eye: head", "head: head"]);
    let shown = user.sees().len();
    user.clicks("Hide part head");
    user.clicks("Hide bone arm");
    assert_eq!(user.sees().len(), shown - 1);
    assert!(user.0.query_by_label("Tip of arm_2").is_none());
}

#[test]
fn a_mesh_s_points_are_moved_added_and_removed_and_its_weights_painted() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    let area = |skin: &Skin| {
        let corners = skin.triangles.iter().map(|corners| corners.map(|corner| skin.points[corner as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).abs() / 2.0).sum::<f64>()
    };
    user.clicks("Mesh");
    user.clicks_in_picture(-60.0, 7.0);
    let fitted = user.skin(0);
    let roomiest =
        fitted.triangles.iter().map(|corners| corners.map(|corner| fitted.points[corner as usize]));
    let roomiest = roomiest.filter(|[a, ..]| (-65.0..-30.0).contains(&a.x) && (3.0..11.0).contains(&a.y));
    let [a, b, c] = roomiest.max_by_key(|[a, b, c]| (*b - *a).cross(*c - *a).abs() as u32).unwrap();
    let middle = [(a.x + b.x + c.x) as f32 / 3.0, (a.y + b.y + c.y) as f32 / 3.0];
    user.clicks_in_picture(middle[0], middle[1]);
    assert_eq!(user.skin(0).points.len(), fitted.points.len() + 1);
    user.drags_in_picture(middle, [middle[0], middle[1] - 30.0]);
    assert!(user.skin(0).points.last().unwrap().y < -15.0);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.points_at(user.in_picture(middle[0], middle[1]));
    user.clicks_at(user.in_picture(middle[0], middle[1]), PointerButton::Secondary);
    let edited = user.skin(0);
    assert_eq!(edited.points.len(), fitted.points.len());
    assert!((area(&edited) - area(&fitted)).abs() < 1.0, "the hole should be filled");

    let weight_at_the_end = |user: &User| {
        let Skin { points, weights, .. } = user.skin(0);
        points.iter().zip(weights).find(|(point, _)| point.distance((-68.0, 7.0).into()) < 4.0).unwrap().1[0]
    };
    user.clicks("Weights");
    user.drags_in_picture([-68.0, 2.0], [-68.0, 12.0]);
    let painted = weight_at_the_end(&user);
    assert!((0.3..=0.5).contains(&painted), "{painted}");
    let roughness = |user: &User| user.skin(0).weights.iter().map(|row| row[0] * row[0]).sum::<f64>();
    let before = roughness(&user);
    user.clicks("Smooth");
    user.drags_in_picture([-72.0, 7.0], [-56.0, 7.0]);
    assert!(roughness(&user) < before);
    user.clicks("Reset weights");
    assert!(weight_at_the_end(&user) == 0.0 && user.has_no_problem());
}

#[test]
fn saving_the_art_again_keeps_the_rig_and_a_lost_layer_is_relinked() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    let skeleton = user.skeleton();
    let mut layers = LAYERS.to_vec();
    layers[0] = ("brush", [-80, -4, -10, 18]);
    layers.push(("hat", [-20, -100, 20, -88]));
    draw(&folder.path().join("hero.svg"), &layers);
    user.waits_to_read("`tail`");
    user.clicks("Fold bone root");
    user.clicks("Part tail");
    user.waits_to_read("The layer “tail” is gone");
    user.clicks("Edit layer");
    user.clicks("brush");
    assert_eq!((user.skeleton(), &*user.bindings()[0]), (skeleton, "brush: tail tail_2"));
    assert!(user.has_no_problem() && user.skin(0).points.iter().any(|point| point.y > 17.0));

    user.clicks("Add a part");
    user.clicks("hat");
    user.waits_for(|editor| editor.session.document().to_string().contains("\"hat\""));
    user.settles();
    assert_eq!(user.bindings()[8], "hat: head");
}

#[test]
fn a_pinned_foot_is_keyed_round_the_loop_and_copied_to_its_twin() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    let goes_to = |user: &mut User, seconds| {
        user.0.state_mut().player.seek(seconds);
        user.settles();
    };
    user.clicks("Animate");
    user.clicks("Bone leg_near_2");
    user.taps(Key::N);
    goes_to(&mut user, 0.5);
    user.drags(user.place("Reach with leg_near_2"), user.in_picture(-26.0, 70.0));
    goes_to(&mut user, 0.0);
    user.drags(user.place("Reach with leg_near_2"), user.in_picture(14.0, 70.0));
    user.clicks("Bone leg_near");
    user.runs("Copy limb to its twin");
    // The far hip lies 16 px ahead, and its foot 4 px higher.
    for (seconds, near, far) in [(0.0, 14.0, -10.0), (0.5, -26.0, 30.0), (0.9, 6.0, -2.0)] {
        goes_to(&mut user, seconds);
        user.sees_tip("leg_near_2", [near, 70.0]);
        user.sees_tip("leg_far_2", [far, 66.0]);
    }
    let clip = user.0.state().player.clip.as_ref().unwrap();
    assert_eq!(clip.anim.length().to_string(), "1 s loop");
    assert!(user.has_no_problem() && user.0.state().player.findings.seams.is_empty());
}

#[test]
fn onion_skins_lie_behind_what_moves() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::rigs_a_figure(folder.path());
    user.clicks("Animate");
    user.0.state_mut().player.seek(0.5);
    user.settles();
    user.drags_in_picture([-20.0, -61.0], [16.0, -61.0]);
    let plain = user.sees();
    user.taps(Key::O);
    user.waits_for(|editor| !editor.player.sampled.as_ref().unwrap().skins.is_empty());
    let skins = user.0.state().player.sampled.as_ref().unwrap().skins.clone();
    // The head and the eye leave four each, and are themselves the last quads.
    assert_eq!(skins, plain.len() - 2..plain.len() + 6);
    assert_eq!(user.sees()[skins.end..], plain[skins.start..]);
}

#[test]
fn a_hand_follows_its_arm_and_a_sleeve_bends_past_the_elbow() {
    let folder = tempfile::tempdir().unwrap();
    let layers = [
        ("far_arm", [44, -60, 56, 0]),
        ("far_hand", [40, -4, 60, 40]),
        ("body", [-40, -70, 30, 60]),
        ("arm", [-30, -60, -18, 24]),
        ("hand", [-34, 20, -14, 44]),
    ];
    draw(&folder.path().join("hero.svg"), &layers);
    let mut user = User::starts_with(folder.path(), &[folder.path().join("hero.svg")]);
    user.clicks("Import as a puppet");
    let chains: [&[[f32; 2]]; 3] = [
        &[[0.0, 50.0], [0.0, -65.0]],
        &[[-24.0, -55.0], [-24.0, -20.0], [-24.0, 32.0]],
        &[[50.0, -55.0], [50.0, -20.0], [50.0, 30.0]],
    ];
    for chain in chains {
        chain.iter().for_each(|[x, y]| user.clicks_in_picture(*x, *y));
        user.taps(Key::Escape);
    }
    let counts: Vec<_> = user.bindings().iter().map(|part| part.split(' ').count() - 1).collect();
    assert_eq!((counts, &*user.bindings()[4]), (vec![2, 1, 1, 2, 1], "hand: arm_2"));
}
