//! Meshes that are fitted and weighted by themselves.

use flipwire_graph::{
    Skin,
    kurbo::{Affine, Rect, Triangle},
};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// A project with `art.png`, which is opaque in these boxes.
fn painted(size: [u32; 2], boxes: &[Rect]) -> Project {
    let project = Project::new();
    let pixel = |x: u32, y: u32| {
        image::Rgba([9, 9, 9, u8::from(boxes.iter().any(|area| area.contains((f64::from(x), f64::from(y)))))])
    };
    image::RgbaImage::from_fn(size[0], size[1], pixel).save(project.folder.path().join("art.png")).unwrap();
    project
}

fn bent(bones: &[&str], placed: Json) -> Json {
    with_arm(json!({
        "image": ["image", { "source": "art.png", "pivot": [0, 0] }],
        "art": ["transform", merged(json!({ "clip": "@image" }), placed)],
        "it": ["puppet", { "pose": "@rest", "clips": ["@art"], "parts": [{ "bones": bones }] }],
    }))
}

fn skin(compiled: &Compiled) -> Skin {
    compiled.puppet_parts("it").unwrap()[0].skin().unwrap().clone()
}

/// How many triangles hold a point.
fn cover(skin: &Skin, point: Point) -> usize {
    let holds = |corners: &&[u32; 3]| {
        let [a, b, c] = corners.map(|corner| skin.points[corner as usize]);
        [(a, b), (b, c), (c, a)]
            .iter()
            .all(|(from, to)| Triangle::new(*from, *to, point).area() / Triangle::new(a, b, c).area() > 0.0)
    };
    skin.triangles.iter().filter(holds).count()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_pixel_that_is_not_clear_lies_in_exactly_one_triangle(
        size in [1..400_u32, 1..90],
        shares in prop::collection::vec([0.0..1.0, 0.0..1.0, 0.0..0.6, 0.0..0.6_f64], 1..7),
        degrees in prop::sample::select(vec![0.0_f64, 30.0, 90.0]),
        mirror in prop::sample::select(vec![1.0, -2.0]),
    ) {
        let [width, height] = size.map(f64::from);
        let area = |[x, y, across, down]: &[f64; 4]| {
            let corner = Point::new(x * width, y * height).floor();
            Rect::from_origin_size(corner, ((across * width).ceil(), (down * down * height).ceil())).intersect(Rect::new(0.0, 0.0, width, height))
        };
        let boxes: Vec<Rect> = shares.iter().map(area).collect();
        let compiled = painted(size, &boxes).compile(bent(&["upper", "lower"], json!({ "rotation": degrees, "scale": [mirror, 1] })));
        let skin = skin(&compiled);
        let to_rig = Affine::scale_non_uniform(mirror, 1.0).then_rotate(degrees.to_radians());
        for Rect { x0, y0, x1, y1 } in boxes.iter().map(|area| area.inflate(-0.0137, -0.0291)) {
            for point in [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0.midpoint(x1) + 0.0071, y0)] {
                prop_assert_eq!(cover(&skin, to_rig * Point::from(point)), 1, "at {:?}", point);
            }
        }
        prop_assert!(skin.weights.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9));
        // It stays inside the image, and so needs no layer.
        let is_plain = quads(&compiled, "it", 0.0).iter().all(|quad| matches!(quad.texture.paint(), flipwire_graph::Paint::Image { .. }));
        prop_assert!(is_plain);
    }
}

#[test]
fn the_mesh_keeps_close_to_the_art() {
    let corner = [Rect::new(20.0, 20.0, 280.0, 60.0), Rect::new(20.0, 20.0, 60.0, 280.0)];
    let skin = skin(&painted([300, 300], &corner).compile(bent(&["upper", "lower"], json!({}))));
    assert_eq!([(100.1, 100.2), (270.1, 90.2), (2.1, 2.2)].map(|point| cover(&skin, point.into())), [0; 3]);
    assert!((30..200).contains(&skin.points.len()), "{} points", skin.points.len());
}

#[test]
fn away_from_a_joint_art_follows_one_bone_and_at_it_both() {
    let bar = painted([70, 10], &[Rect::new(0.0, 0.0, 70.0, 10.0)])
        .compile(bent(&["upper", "lower"], json!({ "position": [0, -5] })));
    let Skin { points, weights, .. } = skin(&bar);
    for (point, row) in points.iter().zip(&weights) {
        match point.x - 30.0 {
            ..-12.0 => assert_eq!(row, &[1.0, 0.0], "{point:?}"),
            12.0.. => assert_eq!(row, &[0.0, 1.0], "{point:?}"),
            -2.0..2.0 => assert!(row[0] > 0.25 && row[1] > 0.25, "{point:?}: {row:?}"),
            _ => {}
        }
    }
    assert!(points.iter().any(|point| (point.x - 30.0).abs() < 2.0));
}

#[test]
fn one_trouser_leg_does_not_follow_the_other_s_bone() {
    let legs = [
        Rect::new(0.0, 0.0, 48.0, 12.0),
        Rect::new(0.0, 0.0, 20.0, 100.0),
        Rect::new(28.0, 0.0, 48.0, 100.0),
    ];
    let leg = |name: &str, x: u32| json!({ "name": name, "position": [x, 5], "rotation": 90, "length": 90 });
    let rest = json!({ "rest": ["skeleton", { "bones": [leg("left", 10), leg("right", 38)] }] });
    let Skin { points, weights, .. } =
        skin(&painted([48, 100], &legs).compile(merged(bent(&["left", "right"], json!({})), rest)));
    for (point, row) in points.iter().zip(weights).filter(|(point, _)| point.y > 40.0) {
        // A point in the middle of the gap shows no art.
        let least = if (20.0..28.0).contains(&point.x) { 0.98 } else { 1.0 };
        assert!(row[usize::from(point.x > 24.0)] >= least, "{row:?} at {point:?}");
    }
}

#[test]
fn clear_art_draws_nothing() {
    let compiled = painted([8, 8], &[]).compile(bent(&["upper", "lower"], json!({})));
    assert!(quads(&compiled, "it", 0.0).is_empty());
}

#[test]
fn keying_a_pose_fits_nothing_again_and_moving_a_bone_weighs_again() {
    let mut project = painted([70, 10], &[Rect::new(0.0, 0.0, 70.0, 10.0)]);
    let mut nodes = merged(
        bent(&["upper", "lower"], json!({})),
        json!({ "bend": turn("lower", &[(0.0, 10.0)], json!({})) }),
    );
    let first = project.compile(nodes.clone()).puppet_parts("it").unwrap();
    nodes["it"][1]["pose"] = "@bend".into();
    let keyed = project.compile(nodes.clone()).puppet_parts("it").unwrap();
    assert!(
        !std::sync::Arc::ptr_eq(&first, &keyed)
            && std::ptr::eq(first[0].skin().unwrap(), keyed[0].skin().unwrap())
    );

    nodes["rest"][1]["bones"][2]["position"] = json!([50, 0]);
    let moved = skin(&project.compile(nodes));
    assert!(
        moved.points == first[0].skin().unwrap().points && moved.weights != first[0].skin().unwrap().weights
    );
}

#[test]
fn a_tuft_stays_with_the_fur_beside_it() {
    let comb =
        (0..5).map(|tooth| Rect::new(f64::from(tooth) * 14.0, 0.0, f64::from(tooth) * 14.0 + 9.0, 40.0));
    let boxes: Vec<Rect> = comb.chain([Rect::new(0.0, 0.0, 70.0, 10.0)]).collect();
    let compiled =
        painted([70, 40], &boxes).compile(bent(&["upper", "lower"], json!({ "position": [0, -5] })));
    let Skin { points, weights, .. } = skin(&compiled);
    // The last tooth hangs from the middle of the lower bone, whatever gaps lie between it and the upper one.
    for (point, row) in points.iter().zip(weights).filter(|(point, _)| !(11.0..54.0).contains(&point.x)) {
        assert!(row[usize::from(point.x > 30.0)] > 0.95, "{point:?}: {row:?}");
    }
}
