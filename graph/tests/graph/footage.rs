//! Art that is too much to hold, and folders that are too large to search.

use std::{
    io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use flipwire_graph::{Compiled, Compiler, Files, Paint, Value};
use serde_json::{Value as Json, json};

use crate::project::{assert_reports, document, quads};

const SIDE: u16 = 2048;
/// The area of this many frames is what the cache keeps.
const CACHED_FRAMES: u8 = 16;

/// A folder in memory. Frame k of `film.gif`, and `shot_k.gif`, have a pixel whose red is k in their corner.
#[derive(Default)]
struct Disk {
    count: u16,
    reads: AtomicU64,
    listings: AtomicU64,
    version: AtomicU64,
}

fn gif(reds: impl Iterator<Item = u8>) -> Vec<u8> {
    let palette: Vec<u8> = (0..=255).flat_map(|red| [red, 0, 0]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), SIDE, SIDE, &palette).unwrap();
    for red in reds {
        encoder
            .write_frame(&gif::Frame { delay: 100, ..gif::Frame::from_indexed_pixels(1, 1, [red], None) })
            .unwrap();
    }
    encoder.into_inner().unwrap()
}

fn shot_number(path: &Path) -> Option<u16> {
    path.to_str()?.strip_prefix("shot_")?.strip_suffix(".gif")?.parse().ok()
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.reads.fetch_add(1, Relaxed);
        Ok(shot_number(path)
            .map_or_else(|| gif(0..self.count as u8), |number| gif([number as u8].into_iter())))
    }

    fn list(&self, _: &Path) -> io::Result<Vec<String>> {
        self.listings.fetch_add(1, Relaxed);
        Ok((0..self.count).map(|number| format!("shot_{number}.gif")).collect())
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let exists = shot_number(path).is_some() || ["", ".", "film.gif"].map(Path::new).contains(&path);
        exists.then(|| self.version.load(Relaxed))
    }
}

fn compile(count: u16, nodes: Json) -> (Arc<Disk>, Compiled) {
    let disk = Arc::new(Disk { count, ..Disk::default() });
    (disk.clone(), Compiler::new(disk).compile(&document(nodes)))
}

fn red_at(compiled: &Compiled, second: u8) -> u8 {
    match quads(compiled, "clip", second.into())[0].texture.paint() {
        Paint::Image { bitmap, .. } => bitmap.pixels()[0][0],
        other => panic!("{other:?}"),
    }
}

fn error_at(compiled: &Compiled, seconds: f64) -> String {
    let Ok(Value::Picture(clip)) = compiled.value("clip") else { panic!("{:?}", compiled.diagnostics()) };
    clip.at(seconds).unwrap_err().to_string()
}

#[test]
fn a_sequence_is_decoded_as_it_plays_and_only_its_last_frames_are_kept() {
    let (disk, compiled) = compile(200, json!({ "clip": ["frames", { "source": "shot_#.gif" }] }));
    assert_eq!(disk.reads.swap(0, Relaxed), 200);
    (0..2 * CACHED_FRAMES).for_each(|frame| assert_eq!(red_at(&compiled, frame), frame));
    assert_eq!(disk.reads.swap(0, Relaxed), 2 * u64::from(CACHED_FRAMES));
    red_at(&compiled, 2 * CACHED_FRAMES - 2);
    assert_eq!(disk.reads.load(Relaxed), 0);

    disk.version.store(1, Relaxed);
    assert!(error_at(&compiled, 0.0).contains("`shot_0.gif` has changed"));
}

#[test]
fn a_long_animation_plays_either_way_without_starting_again_for_each_frame() {
    let (disk, compiled) = compile(30, json!({ "clip": ["frames", { "source": "film.gif" }] }));
    (0..30).for_each(|frame| assert_eq!(red_at(&compiled, frame), frame));
    assert_eq!(disk.reads.swap(0, Relaxed), 2);
    (0..30).rev().for_each(|frame| assert_eq!(red_at(&compiled, frame), frame));
    assert!(disk.reads.load(Relaxed) <= 4);
}

#[test]
fn an_animation_that_shows_at_two_times_keeps_its_place_in_both() {
    let (disk, compiled) = compile(70, json!({ "clip": ["frames", { "source": "film.gif" }] }));
    for frame in (0..20).flat_map(|frame| [frame, frame + 50]) {
        assert_eq!(red_at(&compiled, frame), frame);
    }
    assert!(disk.reads.load(Relaxed) <= 3);
}

#[test]
fn any_number_of_stills_may_play_in_turn_but_not_all_at_once() {
    let count = 5 * CACHED_FRAMES;
    let nodes = |kind: &str, ports: Json| {
        let image =
            |number| (format!("n{number}"), json!(["image", { "source": format!("shot_{number}.gif") }]));
        let mut nodes: Json = (0..count).map(image).collect();
        nodes["clip"] = json!([kind, ports]);
        nodes["clip"][1]["clips"] = (0..count).map(|number| format!("@n{number}")).collect();
        compile(count.into(), nodes).1
    };
    assert_eq!(red_at(&nodes("concat", json!({ "each": 1 })), count - 1), count - 1);
    assert!(
        error_at(&nodes("stack", json!({})), 0.0).contains("limit of 268435456 pixels of art in use at once")
    );
}

#[test]
fn a_folder_is_listed_once_for_all_the_names_in_the_wrong_case() {
    let sources: Json = (0..500).map(|number| format!("Shot_{number}.gif")).collect();
    let (disk, compiled) = compile(500, json!({ "clip": ["frames", { "source": sources }] }));
    assert_eq!((red_at(&compiled, 7), disk.listings.load(Relaxed)), (7, 1));
    let (_, misspelt) = compile(500, json!({ "clip": ["image", { "source": "shot_499.giff" }] }));
    assert_reports(&misspelt, &["did you mean `shot_499.gif`"]);
}
