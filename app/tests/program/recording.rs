//! Meshes of particles and of writing, whose parts are each followed by themselves.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use flipwire_export::{Export, Mesh, MeshData};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{
    Bitmap, Compiler, DrawList, Folder, Paint, Picture,
    kurbo::{Affine, Point},
};
use serde_json::{Value as Json, json};

use crate::project_text;

fn export(canvas: Json, mut nodes: Json) -> Export {
    nodes["dot"] = json!(["rect", { "size": 6 }]);
    let document = project_text(canvas, &nodes).parse().unwrap();
    Export::new(Compiler::new(Folder::new(".")).compile(&document).output(None).unwrap())
}

fn unclipped(nodes: Json) -> Export {
    export(json!({ "size": "auto" }), nodes)
}

fn record(export: &Export) -> Mesh {
    export.record(&mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {}).unwrap()
}

fn list(picture: &Picture) -> DrawList {
    let mut list = DrawList::default();
    list.fill(picture).unwrap();
    list
}

/// Back to front, with the content of each layer in its place.
fn corners(picture: &Picture) -> Vec<Point> {
    let mut found = Vec::new();
    for quad in list(picture).quads() {
        let Paint::Layer { content, frame, .. } = quad.texture.paint() else {
            found.extend(quad.corners);
            continue;
        };
        let [origin, right, _, below] = quad.corners;
        let across = (right - origin) / frame.width();
        let down = (below - origin) / frame.height();
        let placement = Affine::new([across.x, across.y, down.x, down.y, origin.x, origin.y]);
        found.extend(corners(content).into_iter().map(|at| placement * (at - frame.origin()).to_point()));
    }
    found
}

fn duration(export: &Export) -> f64 {
    export.schedule().unwrap().shots.iter().map(|shot| shot.duration.seconds()).sum()
}

/// Checks the file at many instants: the same quads, in the same order, each within the tolerance.
#[track_caller]
fn assert_followed(nodes: Json) {
    let export = unclipped(nodes.clone());
    let mesh = record(&export);
    assert!(mesh.notes().is_empty() && mesh.error_px() <= 0.25, "{:?}: {nodes}", mesh.notes());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it.flipmesh");
    export
        .write(&path, flipwire_export::Format::Mesh, &mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {})
        .unwrap();
    let data = MeshData::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    let atlas = Bitmap::from_fn([1, 1], |_, _| [0; 4]);
    let real = |seconds: f64| corners(&export.output.clip.at(seconds).unwrap());
    let is_near =
        |a: &[Point], b: &[Point]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.distance(*b) <= 0.25);
    let whole = duration(&export);
    let mut checked = 0;
    for seconds in (1..701).map(|step| f64::from(step) / 701.0 * whole) {
        // A cut is found only to 0.02 ms.
        if is_near(&real(seconds - 2e-5), &real(seconds + 2e-5)) {
            let played = corners(&data.picture("main", seconds, &atlas).unwrap());
            assert!(is_near(&played, &real(seconds)), "at {seconds} s: {nodes}");
            checked += played.len();
        }
    }
    assert!(checked > 10_000, "{checked} corners: {nodes}");
}

fn stream(clip: &str, count: u32, lifetime: f64, period: f64) -> Json {
    json!(["particles", { "clip": clip, "mode": "stream", "count": count, "lifetime": lifetime, "period": period }])
}

fn writing(letters: usize) -> Json {
    json!(["handwriting", { "text": "quick fox ".repeat(letters / 10), "size": 24, "pressure": 0.5 }])
}

#[test]
fn particles_come_and_go_on_time_and_in_order() {
    assert_followed(json!({ "it": stream("@dot", 300, 0.3, 1.0) }));
    assert_followed(json!({ "it": stream("@dot", 40, 1.2, 0.5) }));
    assert_followed(json!({ "it": stream("@dot", 6000, 0.004, 0.5) }));
    assert_followed(json!({
        "it": ["particles", { "clip": "@dot", "count": 100, "gravity": [0, 3000], "spin": 4000, "variation": 0.8 }],
    }));
    assert_followed(json!({
        "few": stream("@dot", 70, 0.3, 0.5), "many": stream("@dot", 110, 0.2, 0.5),
        "it": ["stack", { "clips": ["@few", "@dot", "@many"] }],
    }));
}

#[test]
fn they_do_inside_copies_and_layers_and_as_they_change_shape() {
    assert_followed(json!({ "spray": stream("@dot", 12, 0.1, 0.2), "it": stream("@spray", 12, 0.4, 0.5) }));
    assert_followed(
        json!({ "spray": stream("@dot", 30, 0.3, 0.5), "it": ["repeat", { "clip": "@spray", "layout": "circle" }] }),
    );
    assert_followed(json!({ "spray": stream("@dot", 100, 0.3, 0.5), "it": ["layer", { "clip": "@spray" }] }));
    assert_followed(json!({
        "bar": ["rect", { "size": [9, 2] }], "pair": ["stack", { "clips": ["@dot", "@bar"] }],
        "shapes": ["concat", { "clips": ["@dot", "@pair", "@bar"], "each": 0.003 }],
        "it": stream("@shapes", 40, 0.1, 0.25),
    }));
}

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn a_crowd_of_anchors_is_right_at_every_step_in_a_real_player() {
    const READ_ANCHORS: &str = "
        import { MeshData, MeshPlayer } from './player.mjs';
        import { readFileSync } from 'node:fs';
        const player = new MeshPlayer(await MeshData.parse(new Uint8Array(readFileSync('it.flipmesh')).buffer));
        console.log(JSON.stringify(Array.from({ length: 30 }, (_, step) => {
            player.seek(step / 60 + 1e-6);
            const anchors = Array.from({ length: 200 }, (_, k) => ({ ...player.anchor(k ? `anchor#${k + 1}` : 'anchor') }));
            return anchors.filter((anchor) => 'x' in anchor).map(({ x, y }) => [x, y]);
        })));";
    // One is always a crowd, and the other only at times.
    for count in [150, 64] {
        let export = unclipped(
            json!({ "pinned": ["anchor", { "clip": "@dot" }], "it": stream("@pinned", count, 0.3, 0.5) }),
        );
        let folder = tempfile::tempdir().unwrap();
        let mut renderer = Renderer::new(Backend::Cpu).unwrap();
        export
            .write(
                &folder.path().join("it.flipmesh"),
                flipwire_export::Format::Mesh,
                &mut renderer,
                |_, _| {},
            )
            .unwrap();
        std::fs::copy(folder.path().join("flipwire-mesh.js"), folder.path().join("player.mjs")).unwrap();
        let mut node = std::process::Command::new("node");
        let said =
            crate::expect(node.current_dir(&folder).args(["--input-type=module", "--eval", READ_ANCHORS]), 0);
        for (step, played) in (0..).zip(serde_json::from_str::<Vec<Vec<(f64, f64)>>>(&said).unwrap()) {
            let real = export.output.clip.at(f64::from(step) / 60.0 + 1e-6).unwrap().anchors().unwrap();
            assert_eq!(played.len(), real.len(), "step {step} of {count}");
            assert!(
                real.iter().zip(played).all(|(real, played)| real.position.distance(played.into()) <= 0.25)
            );
        }
    }
}

#[test]
fn writing_is_followed_as_it_moves_and_is_unwritten() {
    assert_followed(json!({ "it": writing(10) }));
    assert_followed(json!({ "pen": writing(10), "it": ["reverse", { "clip": "@pen" }] }));
    assert_followed(json!({
        "pen": writing(10), "turn": ["tween", { "from": 0, "to": 200, "duration": 2 }],
        "it": ["transform", { "clip": "@pen", "rotation": "@turn", "scale": [2, 1] }],
    }));
}

#[test]
fn writing_that_slides_off_the_canvas_and_particles_on_a_page_look_right() {
    let sliding = json!({
        "pen": writing(10), "way": ["tween", { "from": [-20, -30], "to": [-90, 10], "duration": 2 }],
        "it": ["transform", { "clip": "@pen", "position": "@way" }],
    });
    // A page is as large as all its particles together, so none of them can be sampled alone.
    let page = json!({
        "spray": ["particles", { "clip": "@dot", "count": 30, "area": [60, 60], "speed": 30, "variation": 0.9 }],
        "it": ["page_curl", { "front": "@spray", "progress": 0 }],
    });
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    for nodes in [sliding, page] {
        let export = export(json!({ "size": [64, 48] }), nodes);
        let mesh = record(&export);
        let size = mesh.atlas().size();
        let atlas = Bitmap::from_fn(size, |x, y| mesh.atlas().pixels()[(y * size[0] + x) as usize]);
        let mut inked = 0;
        for shot in export.schedule().unwrap().shots {
            let played = list(&mesh.data().picture("main", shot.at.seconds(), &atlas).unwrap());
            let edge = export.view().unwrap().transform.inverse() * Point::ZERO;
            assert!(
                played.bounds().is_none_or(|bounds| bounds.x0 > edge.x - 0.25 && bounds.y0 > edge.y - 0.25)
            );
            let played = renderer.render(&played, &export.view().unwrap()).unwrap();
            let real = export.draw(shot.at, &mut renderer).unwrap();
            let worst = played.pixels().iter().zip(real.pixels()).map(|(a, b)| a[3].abs_diff(b[3])).max();
            assert!(worst < Some(200), "{worst:?} at {}", shot.at);
            inked += real.pixels().iter().filter(|pixel| pixel[3] > 200).count();
        }
        assert!(inked > 200, "{inked}");
    }
}

#[test]
fn ten_times_the_particles_take_about_ten_times_the_sampling() {
    let quads_sampled = |emitter: Json| {
        let mut export = unclipped(json!({ "pinned": ["anchor", { "clip": "@dot" }], "it": emitter }));
        let total = Arc::new(AtomicUsize::new(0));
        let counter = total.clone();
        export.output.clip = export.output.clip.map(move |picture| {
            counter.fetch_add(list(&picture).quads().len(), Ordering::Relaxed);
            picture
        });
        record(&export);
        total.load(Ordering::Relaxed)
    };
    for clip in ["@dot", "@pinned"] {
        let few = quads_sampled(stream(clip, 100, 0.5, 0.5));
        for many in [stream(clip, 1000, 0.5, 0.5), stream(clip, 100, 5.0, 0.5), stream(clip, 1000, 0.5, 5.0)]
        {
            let sampled = quads_sampled(many.clone());
            assert!(sampled < 13 * few, "{sampled} quads against {few}: {many}");
        }
    }
}

#[test]
fn ten_times_the_letters_take_about_ten_times_the_work() {
    // Each run that is flattened is allocated.
    let [few, many] = [10, 100].map(|letters| {
        let export = unclipped(json!({ "it": writing(letters) }));
        allocation_counter::measure(|| drop(record(&export))).count_total
    });
    assert!(many < 15 * few, "{many} allocations against {few}");
}
