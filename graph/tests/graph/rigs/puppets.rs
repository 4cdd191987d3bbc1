//! Rigid parts, meshes, order, frames, anchors, slots and the loop check.

use flipwire_graph::{Bitmap, Cancel, DrawList, Paint, Picture, Quad, Sampler, Wire, kurbo::Rect};

use super::*;
use crate::project::document;

fn puppet(pose: &str, clips: &[&str], parts: Json) -> Json {
    json!(["puppet", { "pose": pose, "clips": clips, "parts": parts }])
}

fn picture(compiled: &Compiled, id: &str, seconds: f64) -> Picture {
    let Value::Picture(clip) = compiled.value(id).unwrap() else { panic!("{id} is not a picture") };
    clip.at(seconds).unwrap()
}

/// Stills that are 1, 2 and 3 pixels wide, each shown for a tenth of a second.
fn flipbook() -> Json {
    let still = |width: u32| (format!("w{width}"), json!(["rect", { "size": [width, 2] }]));
    merged(
        (1..=3).map(still).collect(),
        json!({ "book": ["concat", { "clips": ["@w1", "@w2", "@w3"], "each": 0.1 }] }),
    )
}

#[test]
fn a_rigid_part_moves_by_how_far_its_bone_is_from_rest() {
    let compiled = compile(json!({
        "bend": turn("lower", &[(0.0, 0.0), (1.0, 90.0)], json!({})),
        "box": ["rect", { "size": [4, 2] }],
        "hand": ["transform", { "clip": "@box", "position": [60, 0] }],
        "it": puppet("@bend", &["@hand", "@box"], json!([{ "bones": ["lower"] }, { "bones": [] }])),
    }));
    let boxes = |seconds| {
        quads(&compiled, "it", seconds).iter().map(|quad| quad.bounds().round()).collect::<Vec<_>>()
    };
    assert_eq!(boxes(0.0), [Rect::new(58.0, -1.0, 62.0, 1.0), Rect::new(-2.0, -1.0, 2.0, 1.0)]);
    assert_eq!(boxes(1.0), [Rect::new(29.0, 28.0, 31.0, 32.0), Rect::new(-2.0, -1.0, 2.0, 1.0)]);

    let Value::Picture(clip) = compiled.value("it").unwrap() else { unreachable!() };
    let mut sampler = Sampler::default();
    sampler.set_puppets_at_rest(true);
    assert_eq!(sampler.sample(clip, 1.0).unwrap().frame(), clip.at(0.0).unwrap().frame());
}

#[test]
fn a_point_moves_to_the_weighted_sum_and_shows_the_art_that_lay_there() {
    let mesh = json!({ "points": [[10, -5], [30, -5], [50, 5]], "triangles": [[0, 1, 2]], "weights": [[2, 0], [1, 3], [0, 1]] });
    let mut project = Project::new().with_image("bar.png", 80, 20);
    let compiled = project.compile(with_arm(json!({
        "bend": turn("lower", &[(0.0, 90.0)], json!({})),
        "bar": ["image", { "source": "bar.png", "pivot": [0, 0.5] }],
        "it": puppet("@bend", &["@bar"], json!([{ "bones": ["upper", "lower"], "mesh": mesh }])),
    })));
    let [Quad { corners, uvs, .. }] = &quads(&compiled, "it", 0.0)[..] else {
        panic!("it should be one triangle")
    };
    let expected = [(10.0, -5.0), (33.75, -1.25), (25.0, 20.0), (25.0, 20.0)];
    corners.iter().zip(expected).for_each(|(corner, expected)| assert_near(*corner, expected, 1e-9));
    assert_eq!(uvs[..3], [[0.125, 0.25], [0.375, 0.25], [0.625, 0.75]]);
}

#[test]
fn a_mesh_that_reaches_past_its_art_does_not_smear_the_art_s_edge() {
    let mesh = json!({ "points": [[-20, -20], [60, 0], [0, 30]], "triangles": [[0.0, 1.0, 2.0]] });
    let compiled = Project::new().with_image("bar.png", 8, 8).compile(with_arm(json!({
        "bar": ["image", { "source": "bar.png" }],
        "it": puppet("@rest", &["@bar"], json!([{ "bones": ["upper", "lower"], "mesh": mesh }])),
    })));
    let shown = picture(&compiled, "it", 0.0);
    assert_eq!([(0.0, 0.0), (20.0, 0.0)].map(|at| shown.nodes_at(at.into()).is_empty()), [false, true]);
    assert!(matches!(quads(&compiled, "it", 0.0)[0].texture.paint(), Paint::Layer { .. }));
    // With no weights written, each point follows its nearest bone.
    let parts = compiled.puppet_parts("it").unwrap();
    assert_eq!(parts[0].skin().unwrap().weights[..2], [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn depth_reorders_parts_and_they_take_new_keys() {
    let tracks = json!({ "upper": { "depth": keys(&[(0.0, 0.0), (1.0, 1.0)]), "opacity": keys(&[(0.0, 1.0), (1.0, 0.5)]) } });
    let compiled = compile(merged(
        flipbook(),
        json!({
            "swap": ["animate", { "pose": "@rest", "tracks": tracks }],
            "it": puppet("@swap", &["@w1", "@w2", "@w3"], json!([{ "bones": ["upper"] }, { "bones": ["lower"] }, { "bones": [], "hidden": true }])),
        }),
    ));
    let drawn = |seconds| {
        let mut list = DrawList::with_origins();
        list.fill(&picture(&compiled, "it", seconds)).unwrap();
        let quads = list.quads().iter().zip(list.origins());
        quads
            .map(|(quad, origin)| (quad.bounds().width(), quad.colors[0].0[3], origin.key()))
            .collect::<Vec<_>>()
    };
    let [(1.0, 1.0, first), (2.0, 1.0, second)] = drawn(0.0)[..] else { panic!("{:?}", drawn(0.0)) };
    assert_eq!(drawn(0.5), [(1.0, 0.75, first), (2.0, 1.0, second)]);
    let [(2.0, 1.0, behind), (1.0, 0.5, _)] = drawn(1.0)[..] else { panic!("{:?}", drawn(1.0)) };
    assert!(behind != first && behind != second);
}

#[test]
fn a_frame_key_chooses_in_its_own_parts_and_what_moves_them_plays_on() {
    let compiled = compile(merged(
        flipbook(),
        json!({
            "blink": ["animate", { "pose": "@rest", "tracks": { "upper": { "frame": keys(&[(0.0, 2.0), (0.2, 0.0), (0.4, 99.0)]) } } }],
            "again": ["loop", { "clip": "@book" }],
            "slide": ["tween", { "from": [0, 0], "to": [100, 0] }],
            "moving": ["transform", { "clip": "@again", "position": "@slide" }],
            "it": puppet("@blink", &["@moving", "@moving"], json!([{ "bones": ["upper"] }, { "bones": ["lower"] }])),
        }),
    ));
    for (seconds, widths) in [(0.15, [3.0, 2.0]), (0.25, [1.0, 3.0]), (0.65, [3.0, 1.0])] {
        let boxes: Vec<Rect> = quads(&compiled, "it", seconds).iter().map(Quad::bounds).collect();
        assert_eq!([0, 1].map(|part| boxes[part].width().round()), widths, "at {seconds} s");
        assert_near(boxes[0].center(), (100.0 * seconds, 0.0), 1e-9);
    }
}

#[test]
fn a_bent_picture_that_plays_out_of_its_first_frame_is_never_cut() {
    let compiled = compile(json!({
        "size": ["tween", { "from": [10, 4], "to": [120, 30] }],
        "box": ["rect", { "size": "@size" }],
        "it": puppet("@rest", &["@box"], json!([{ "bones": ["upper", "lower"] }])),
    }));
    assert_eq!(picture(&compiled, "it", 1.0).frame().unwrap().round(), Rect::new(-60.0, -15.0, 60.0, 15.0));
}

#[test]
fn layers_are_parts_and_several_are_frames() {
    let mut project = Project::new();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="80" height="20"><g id="open"><rect x="10" width="8" height="8"/></g>
        <g id="shut" style="display:none"><rect x="10" width="8" height="2"/></g></svg>"#;
    std::fs::write(project.folder.path().join("face.svg"), svg).unwrap();
    let nodes = |layers: Json| {
        with_arm(json!({
            "blink": ["animate", { "pose": "@rest", "tracks": { "upper": { "frame": keys(&[(0.0, 0.0), (1.0, 1.0)]) } } }],
            "it": ["puppet", { "pose": "@blink", "source": "face.svg", "pivot": [0, 0], "parts": [{ "layer": layers, "bones": ["upper"] }] }],
        }))
    };
    let compiled = project.compile(nodes(json!(["open", "shut"])));
    let [open, shut] = [0.0, 1.0].map(|seconds| quads(&compiled, "it", seconds)[0].bounds());
    assert!(
        open.contains((14.0, 7.0)) && !shut.contains((14.0, 7.0)) && shut.contains((14.0, 1.0)),
        "{open:?} {shut:?}"
    );

    let compiled = project.compile(nodes(json!("opened")));
    assert_reports(&compiled, &["`parts`", "`opened`", "`open`"]);
    assert_eq!(compiled.offers("it", "parts"), ["shut", "open"]);
}

#[test]
fn a_bone_carries_an_anchor_and_a_part_is_a_slot() {
    let mut rest = arm();
    rest[1]["bones"][2]["anchor"] = "muzzle".into();
    let nodes = json!({
        "rest": rest,
        "bend": turn("lower", &[(0.0, 90.0)], json!({})),
        "box": ["rect", { "size": [4, 2] }],
        "hand": puppet("@bend", &["@box"], json!([{ "bones": ["lower"], "slot": "glove" }])),
        "it": ["transform", { "clip": "@hand", "position": [100, 0] }],
    });
    let mut project = Project::new();
    let compiled = project.compile(nodes.clone());
    let [muzzle] = &picture(&compiled, "it", 0.0).anchors().unwrap()[..] else {
        panic!("it should have one anchor")
    };
    assert_eq!((&*muzzle.name, muzzle.position, muzzle.angle), ("muzzle", Point::new(130.0, 40.0), 90.0));
    assert_eq!(quads(&compiled, "it", 0.0)[0].texture.slot(), Some("glove"));

    project.compiler.set_slot("glove", Bitmap::from_fn([5, 7], |_, _| [255; 4]));
    let skinned = quads(&project.compile(nodes), "it", 0.0);
    assert!(matches!(skinned[0].texture.paint(), Paint::Image { bitmap, .. } if bitmap.size() == [5, 7]));
}

#[test]
fn the_loop_check_names_the_bone_and_the_node_behind_a_jump() {
    let warnings = |bones: Json, motion: Json| {
        let mut document = document(with_arm(merged(
            motion,
            json!({
                "box": ["rect", { "size": [70, 10], "pivot": [0, 0.5] }],
                "it": puppet("@ever", &["@box"], json!([{ "bones": bones }])),
            }),
        )));
        document.set_output("main", Some(Wire::new("it")));
        let compiled = Project::new().compiler.compile(&document);
        let seams = compiled.seams(&compiled.output(None).unwrap(), &Cancel::default());
        seams.iter().map(|seam| seam.warning.to_string()).collect::<Vec<_>>()
    };
    let keyed = |end| json!({ "lift": turn("lower", &[(0.0, 0.0), (1.0, end)], json!({})), "ever": ["loop", { "clip": "@lift" }] });
    let wired = json!({
        "lift": ["tween", { "to": 40 }],
        "again": ["loop", { "clip": "@lift" }],
        "ever": ["bone", { "pose": "@rest", "name": "lower", "rotation": "@again" }],
    });
    for bones in [json!(["lower"]), json!(["upper", "lower"])] {
        for motion in [keyed(40.0), wired.clone()] {
            let [warning] = &warnings(bones.clone(), motion)[..] else {
                panic!("{bones} should have one warning")
            };
            assert!(
                warning.contains("`lift`") && warning.contains("the rotation of `lower` jumps by 40°"),
                "{warning}"
            );
        }
        assert_eq!(warnings(bones, keyed(360.0)), [""; 0]);
    }
    assert_eq!(
        warnings(json!(["upper"]), keyed(40.0)),
        [""; 0],
        "a bone that moves no art is not seen to jump"
    );
}

#[test]
fn a_machine_of_poses_goes_into_a_sheet_as_the_clips_of_its_states() {
    let shown = |pose: &str| puppet(pose, &["@box"], json!([{ "bones": ["lower"] }]));
    let mut document = document(with_arm(json!({
        "box": ["rect", {}],
        "rest_keys": turn("lower", &[(0.0, 0.0)], json!({ "duration": 0.7, "loop": true })),
        "wave_keys": turn("lower", &[(0.0, 9.0)], json!({ "duration": 0.9, "loop": true })),
        "machine": ["states", { "clips": ["@rest_keys", "@wave_keys"], "names": ["idle", "wave"],
                                "transitions": [{ "from": "idle", "to": "wave", "at_end": true }] }],
        "main": shown("@machine"),
        "idle": shown("@rest_keys"),
        "wave": shown("@wave_keys"),
    })));
    let mut names_with = |clip: &str| {
        document.set_output(clip, Some(Wire::new(clip)));
        let compiled = Project::new().compiler.compile(&document);
        assert_eq!(compiled.period_advice("main"), None);
        compiled
            .each_state(compiled.output(Some("main")).unwrap())
            .into_iter()
            .map(|clip| clip.name)
            .collect::<Vec<_>>()
    };
    assert_eq!([names_with("main"), names_with("idle")], [["main"]; 2]);
    assert_eq!(names_with("wave"), ["idle", "wave"]);
}

#[test]
fn a_flipbook_that_is_keyed_or_hidden_does_not_lengthen_its_puppet() {
    let tracks = json!({ "lower": { "frame": keys(&[(0.0, 0.0), (0.5, 2.0)]) } });
    let shown = |art: &str, part: Json| puppet("@blink", &[art], json!([part]));
    let compiled = compile(merged(
        flipbook(),
        json!({
            "blink": ["animate", { "pose": "@rest", "tracks": tracks, "duration": 0.7, "loop": true }],
            "again": ["loop", { "clip": "@book" }],
            "slide": ["tween", { "to": [9, 0] }],
            "sliding": ["transform", { "clip": "@book", "position": "@slide" }],
            "once": shown("@book", json!({ "bones": ["lower"] })),
            "looping": shown("@again", json!({ "bones": ["lower"] })),
            "hidden": shown("@again", json!({ "bones": ["upper"], "hidden": true })),
            "playing": shown("@again", json!({ "bones": ["upper"] })),
            "moving": shown("@sliding", json!({ "bones": ["lower"] })),
        }),
    ));
    let length = |id| compiled.value(id).unwrap().length();
    assert_eq!(["once", "looping", "hidden"].map(length), [length("blink"); 3]);
    assert!(length("playing") != length("blink") && length("moving") != length("blink"));
    assert_eq!(
        [0.1, 0.6].map(|seconds| quads(&compiled, "looping", seconds)[0].bounds().width()),
        [1.0, 3.0]
    );
}

#[test]
fn a_bent_part_keeps_its_blend_mode() {
    let compiled = compile(json!({
        "box": ["rect", { "size": [60, 8] }],
        "both": ["stack", { "clips": ["@box", "@box"] }],
        "light": ["blend", { "clip": "@both", "mode": "add" }],
        "it": puppet("@rest", &["@light"], json!([{ "bones": ["upper", "lower"] }])),
    }));
    let quads = quads(&compiled, "it", 0.0);
    assert!(quads.len() > 2 && quads.iter().all(|quad| quad.blend == flipwire_graph::Blend::Add));
}

#[test]
fn a_misspelt_field_of_a_mesh_is_an_error() {
    let mesh =
        json!({ "points": [[0, 0], [9, 0], [0, 9]], "triangles": [[0, 1, 2]], "weight": [[1], [1], [1]] });
    let parts = json!([{ "bones": ["upper"], "mesh": mesh }]);
    let compiled = compile(json!({ "box": ["rect", {}], "it": puppet("@rest", &["@box"], parts) }));
    assert!(compiled.diagnostics()[0].message.contains("`weights`"), "{:?}", compiled.diagnostics());
}

#[test]
fn a_layer_that_cannot_stand_alone_gets_a_warning() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><g id="coat"><path d="M0 0h9v9z"/></g>
        <g id="shade" style="mix-blend-mode:multiply"><path d="M0 0h9v9z"/></g></svg>"#;
    let parts = json!([{ "layer": "coat" }, { "layer": "shade" }]);
    let nodes = json!({ "it": ["puppet", { "pose": "@rest", "source": "a.svg", "parts": parts }] });
    let compiled = Project::new().with_file("a.svg", svg).compile(with_arm(nodes));
    let [warning] = compiled.diagnostics() else { panic!("{:?}", compiled.diagnostics()) };
    assert!(warning.message.starts_with("`shade` blends with") && compiled.value("it").is_ok());
}

#[test]
fn art_of_any_size_gets_finite_weights() {
    let mesh = json!({ "points": [[0, 0], [9, 0], [0, 9]], "triangles": [[0, 1, 2]] });
    let compiled = compile(json!({
        "box": ["rect", { "size": 4 }],
        "far": ["transform", { "clip": "@box", "position": [1e300, 0] }],
        "both": ["stack", { "clips": ["@box", "@far"] }],
        "it": puppet("@rest", &["@both"], json!([{ "bones": ["upper", "lower"], "mesh": mesh }])),
    }));
    assert_eq!(quads(&compiled, "it", 0.0)[0].corners[1], (9.0, 0.0).into());
}
