//! Meshes, read back and played by the crate's own reader.

use std::io::Read;

use flipwire_export::{Mesh, MeshData, MeshError};
use flipwire_graph::{Compiler, DrawList, Folder, Value, kurbo::Affine};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn smooth(clip: Anim<Picture>) -> Export {
    let mut export = export(clip, "30");
    export.output.canvas.size = None;
    export.output.canvas.pixel_art = false;
    export
}

fn record(export: &Export) -> Mesh {
    export.record(&mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {}).unwrap()
}

fn corners(picture: &Picture) -> Vec<Vec2> {
    let mut list = DrawList::default();
    list.fill(picture).unwrap();
    list.quads().iter().flat_map(|quad| quad.corners.map(|corner| corner.to_vec2())).collect()
}

fn played(data: &MeshData, seconds: f64) -> Vec<Vec2> {
    corners(&data.picture("main", seconds, &Bitmap::from_fn([1, 1], |_, _| [0; 4])).unwrap())
}

fn orbit(turns: f64, radius: f64) -> Anim<Picture> {
    Anim::from_fn(Time::ONE, move |t| {
        dot(radius).transformed(Affine::rotate(t * turns * std::f64::consts::TAU))
    })
    .unwrap()
}

#[test]
fn even_motion_takes_two_keys_and_a_wider_tolerance_takes_fewer() {
    assert_eq!(record(&smooth(slide("5"))).data().key_count(), 2);
    let keys = [0.05, 0.25, 2.0].map(|tolerance_px| {
        let mut export = smooth(orbit(1.0, 100.0));
        export.mesh.tolerance_px = tolerance_px;
        record(&export).data().key_count()
    });
    assert!(keys[0] > keys[1] && keys[1] > keys[2] && keys[1] <= 70, "{keys:?}");
    assert!(record(&smooth(orbit(120.0, 100.0))).data().key_count() > 120);
}

#[test]
fn a_cut_between_frames_stays_a_cut() {
    let clip =
        slide("1/7").then(&slide("1/7").map(|dot| dot.transformed(Affine::translate((0.0, 50.0))))).unwrap();
    let mesh = record(&smooth(clip));
    let heights = [1.0 / 7.0 - 1e-4, 1.0 / 7.0].map(|seconds| played(mesh.data(), seconds)[0].y);
    assert_eq!(heights, [0.0, 50.0]);
}

#[test]
fn a_puppet_s_parts_change_places_as_their_depth_is_keyed() {
    let document = r#"{ "format": 1, "outputs": { "main": "it" }, "nodes": {
        "rest": { "type": "skeleton", "in": { "bones": [{ "name": "a" }, { "name": "b" }] } },
        "swap": { "type": "animate", "in": { "pose": { "wire": "rest" }, "duration": 1,
            "tracks": { "b": { "depth": [{ "at": 0, "value": 0 }, { "at": 0.5, "value": -1 }] } } } },
        "small": { "type": "rect", "in": { "size": 2 } },
        "large": { "type": "rect", "in": { "size": 8 } },
        "it": { "type": "puppet", "in": { "pose": { "wire": "swap" },
            "clips": [{ "wire": "small" }, { "wire": "large" }], "parts": [{ "bones": ["a"] }, { "bones": ["b"] }] } }
    } }"#;
    let compiled = Compiler::new(Folder::new(".")).compile(&document.parse().unwrap());
    let Ok(Value::Picture(clip)) = compiled.value("it") else { unreachable!() };
    // No player can run a closure, so this puppet is recorded, and does not ship as a rig.
    let mesh = record(&smooth(clip.map(|picture| picture)));
    let backmost = [0.2, 0.49, 0.5, 0.9].map(|seconds| played(mesh.data(), seconds)[0].x.round());
    assert_eq!(backmost, [-1.0, -1.0, -4.0, -4.0]);
}

#[test]
fn a_still_a_held_pose_and_an_empty_clip_are_meshes_too() {
    for (clip, corner_count) in [
        (Anim::still(dot(3.0)), 4),
        (Anim::still(dot(3.0)).hold(time("100000")).unwrap(), 4),
        (Anim::empty(), 0),
    ] {
        assert_eq!(played(record(&smooth(clip)).data(), 0.0).len(), corner_count);
    }
}

#[test]
fn a_file_is_read_back_and_one_that_is_newer_or_damaged_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("orbit.flipmesh");
    let report = write(&smooth(orbit(1.0, 9.0)), &path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    assert_eq!(report.mesh.unwrap().data_bytes, bytes.len());
    assert_eq!(
        played(&MeshData::from_bytes(&bytes).unwrap(), 0.3),
        played(record(&smooth(orbit(1.0, 9.0))).data(), 0.3)
    );
    assert_eq!(MeshData::from_bytes(&bytes[..bytes.len() / 2]).unwrap_err(), MeshError::Damaged);
    bytes[8] = 3;
    assert_eq!(MeshData::from_bytes(&bytes).unwrap_err(), MeshError::Newer(3));
}

#[test]
fn a_numbered_anchor_never_takes_the_name_of_another() {
    let gun = |picture: Picture, name: &str| picture.anchored(name.into(), (1.0, 0.0).into());
    let two = gun(gun(dot(0.0), "gun"), "gun");
    let clip = Anim::frames([two.clone(), gun(two, "gun#2")], time("10")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("guns.flipmesh");
    write(&smooth(clip), &path).unwrap();
    // The names end the compressed part of the file, in the order in which they first show.
    let mut content = Vec::new();
    flate2::read::ZlibDecoder::new(&fs::read(path).unwrap()[28..]).read_to_end(&mut content).unwrap();
    assert!(content.ends_with(["gun", "gun#3", "gun#2", "main"].concat().as_bytes()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_corner_strays_past_the_tolerance(turns in 0.1..9.0, radius in 1.0..400.0, tolerance_px in 0.05..2.0) {
        let mut export = smooth(orbit(turns, radius));
        export.mesh.tolerance_px = tolerance_px;
        let mesh = record(&export);
        prop_assert!(mesh.error_px() <= tolerance_px);
        for seconds in (0..=997).map(|step| f64::from(step) / 997.0) {
            let real = corners(&export.output.clip.at(seconds).unwrap());
            let worst = played(mesh.data(), seconds).iter().zip(real).map(|(a, b)| (*a - b).length()).fold(0.0, f64::max);
            prop_assert!(worst <= tolerance_px, "{worst} px at {seconds} s");
        }
    }
}

#[test]
fn a_recording_that_is_cancelled_says_so() {
    let export = smooth(orbit(1.0, 10.0));
    let result = export.record(&mut Renderer::new(Backend::Cpu).unwrap(), |_, _| export.cancel.cancel());
    assert!(matches!(result, Err(ExportError::Cancelled)));
}
