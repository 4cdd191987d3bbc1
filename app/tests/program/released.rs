//! What users have stored keeps opening. `format-1/` and `mesh-format-2/` are frozen: add to them, and never
//! change them.

use std::{fs, path::PathBuf, process::Command};

use flipwire_export::MeshData;
use flipwire_gpu::{Backend, Renderer, View};
use flipwire_graph::{Bitmap, Document, DrawList, kurbo::Affine};
use serde_json::Value as Json;

use crate::{expect, flipwire, repository};

fn frozen(path: &str) -> PathBuf {
    repository().join("app/tests/format-1").join(path)
}

fn read(path: PathBuf) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Smoothing may improve, but nothing may move or change colour.
#[track_caller]
fn assert_alike(pixels: &[u8], expected: PathBuf, mean_levels: f64) {
    let wanted = image::open(&expected).unwrap().into_rgba8();
    let weighted = |pixel: &[u8; 4]| {
        [pixel[0], pixel[1], pixel[2], 255].map(|level| f64::from(level) * f64::from(pixel[3]) / 255.0)
    };
    let [own, wanted] =
        [pixels, &wanted].map(|bytes| bytes.as_chunks().0.iter().flat_map(weighted).collect::<Vec<_>>());
    let mean = own.iter().zip(&wanted).map(|(a, b)| (a - b).abs()).sum::<f64>() / own.len() as f64;
    assert!(own.len() == wanted.len() && mean <= mean_levels, "{expected:?} differs by {mean}");
}

#[test]
fn every_frozen_project_opens_whole_and_plays_as_it_did() {
    let out = tempfile::tempdir().unwrap();
    let folders = fs::read_dir(frozen("projects")).unwrap();
    let frame = out.path().join("frame.png");
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(folders.len(), 13);
    for folder in folders {
        let file = folder.join(folder.file_name().unwrap()).with_extension("flipwire");
        assert_eq!(Document::open(&file).unwrap().to_string().parse::<Json>().unwrap(), read(file));
        expect(flipwire(&folder).args(["check", "."]), 0);
        for (node, expected) in read(folder.join("expected.json")).as_object().unwrap() {
            let sampled: Json = expect(flipwire(&folder).args(["sample", ".", node]), 0).parse().unwrap();
            expected
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(key, value)| assert_eq!(sampled[key], *value, "{folder:?}"));
        }
        for at in ["0.3", "1.7"] {
            expect(
                flipwire(&folder)
                    .args(["render", ".", "--scale", "0.25", "--renderer", "cpu", "--at", at, "-o"])
                    .arg(&frame),
                0,
            );
            assert_alike(
                &image::open(&frame).unwrap().into_rgba8(),
                folder.join(format!("expected-{at}.png")),
                0.25,
            );
        }
    }
}

#[test]
fn each_later_node_draws_as_it_did() {
    let folder = frozen("later-nodes");
    let out = tempfile::tempdir().unwrap();
    let frame = out.path().join("frame.png");
    let file = folder.join("later-nodes.flipwire");
    let project = read(file.clone());
    assert_eq!(Document::open(&file).unwrap().to_string().parse::<Json>().unwrap(), project);
    let nodes = project["outputs"].as_object().unwrap();
    assert_eq!(nodes.len(), 38);
    for node in nodes.keys() {
        let mut render = flipwire(&folder);
        render.args(["render", ".", "--renderer", "cpu", "--at", "0.7", "--clip", node, "-o"]).arg(&frame);
        render.args(project["takes"].get(node).map(|_| format!("--take={node}")));
        expect(&mut render, 0);
        assert_alike(&image::open(&frame).unwrap().into_rgba8(), folder.join(format!("{node}.png")), 0.1);
    }
}

/// Between them, the files hold every operation. The other players are held to this one's rules by `conformance`.
#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn todays_player_plays_the_frozen_live_meshes_as_they_played() {
    let frozen = repository().join("app/tests/mesh-format-2");
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    expect(
        flipwire(folder)
            .arg("export")
            .arg(repository().join("projects/health"))
            .args(["-o", "today.flipmesh"]),
        0,
    );
    for file in fs::read_dir(&frozen).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    expect(Command::new("node").arg(repository().join("engines/web/conformance.js")).arg(folder), 0);
    let [log, expected] =
        ["log.txt", "expected.txt"].map(|file| fs::read_to_string(folder.join(file)).unwrap());
    assert_eq!(log.split_whitespace().count(), expected.split_whitespace().count());
    for (own, old) in log.split_whitespace().zip(expected.split_whitespace()) {
        let is_near =
            matches!((own.parse::<f64>(), old.parse::<f64>()), (Ok(a), Ok(b)) if (a - b).abs() < 0.002);
        assert!(own == old || is_near, "{old} has become {own}");
    }
}

#[test]
fn the_frozen_mesh_plays_as_its_project_did() {
    let data = fs::read(frozen("lantern.flipmesh")).unwrap();
    let atlas = image::open(frozen("lantern.png")).unwrap().into_rgba8();
    let data = MeshData::from_bytes(&data).unwrap();
    let atlas = Bitmap::from_fn(atlas.dimensions().into(), |x, y| atlas[(x, y)].0);
    for at in [0.3, 1.7] {
        let picture = data.picture("main", at, &atlas).unwrap();
        let mut list = DrawList::default();
        let canvas = picture.frame().unwrap();
        let mut view = View::new([canvas.width(), canvas.height()].map(|side| (side / 4.0).round() as u32));
        view.transform = Affine::scale(0.25).pre_translate(-canvas.origin().to_vec2());
        list.fill(&picture).unwrap();
        let frame = Renderer::new(Backend::Cpu).unwrap().render(&list, &view).unwrap();
        assert_alike(
            frame.pixels().as_flattened(),
            frozen(&format!("projects/lantern/expected-{at}.png")),
            0.5,
        );
    }
}

/// Nodes, ports, outputs, types and choices may be added, and ranges widened.
#[test]
fn no_released_node_port_or_default_has_gone_or_changed() {
    let now: Json = expect(flipwire(&repository()).args(["nodes", "--json"]), 0).parse().unwrap();
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    let namesake = |list: &Json, old: &Json, key: &str| {
        items(list).into_iter().find(|new| new[key] == old[key]).unwrap_or_default()
    };
    let holds = |new: &Json, old: &Json| items(old).iter().all(|item| items(new).contains(item));
    for old in ["nodes.json", "later-nodes.json"].into_iter().flat_map(|file| items(&read(frozen(file)))) {
        let new = namesake(&now, &old, "id");
        let id = &old["id"];
        assert_eq!(new["outputs"][0]["name"], old["outputs"][0]["name"], "the first output of {id}");
        for output in items(&old["outputs"]) {
            assert!(
                holds(&namesake(&new["outputs"], &output, "name")["types"], &output["types"]),
                "{id} has lost {output}"
            );
        }
        for old in items(&old["ports"]) {
            let new = namesake(&new["ports"], &old, "name");
            let end = |port: &Json, side: usize| {
                port["range"][side].as_f64().unwrap_or([f64::NEG_INFINITY, f64::INFINITY][side])
            };
            let is_as_wide = end(&new, 0) <= end(&old, 0) && end(&new, 1) >= end(&old, 1);
            let takes_as_much = ["types", "choices"].iter().all(|key| holds(&new[key], &old[key]))
                && (new["animated"] == true || old["animated"] == false);
            assert!(
                is_as_wide && takes_as_much && ["default", "list"].iter().all(|key| new[key] == old[key]),
                "{id}: {old} became {new}"
            );
        }
    }
}
