//! Holds every player to the project's own answers, on random live graphs and takes, at several frame rates.
//! `CONFORMANCE_GRAPHS` and `CONFORMANCE_SEED` choose the run.
//!
//! A driver carries out a folder's `script.txt`, whose fields are parted by tabs:
//!
//! | Line | Does |
//! | --- | --- |
//! | `open FILE` | Makes a new player of that mesh. |
//! | `play CLIP`, `fire NAME`, `update SECONDS` | As the player's own. |
//! | `set NAME VALUE…` | With `true`, `false`, or one, two or four numbers. |
//! | `report MACHINE…` | Adds a line to `log.txt`, as [`Report`] reads it. |

mod graphs;
mod report;

use std::{collections::BTreeMap, fs, path::Path, process::Command, sync::LazyLock};

use flipwire_export::{Export, Format};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Bitmap, Color, Compiler, ControlValue, Folder, Instance, kurbo::Vec2, players};
use image::{Rgba, RgbaImage};
use rand::RngExt;
use serde_json::json;

use self::{graphs::Graph, report::Report};
use super::{copy_folder, files_in, in_a_folder_with, play_in_godot, play_in_love_both_ways, run};
use crate::{project_text, repository};

const DEFAULT_GRAPHS: u64 = 40;
/// Few graphs read a joint. In the last of these, a bone's angle alone chooses the picture.
const SEEDS_WITH_JOINTS: [u64; 2] = [102, 198];
const FRAME_RATES: [f64; 3] = [7.0, 60.0, 144.0];
const TAKE_SECONDS: f64 = 2.5;

/// The exports and the script, and what each report must say. Made once for all the engines.
static VECTORS: LazyLock<Vectors> = LazyLock::new(Vectors::new);

struct Vectors {
    files: BTreeMap<String, Vec<u8>>,
    reports: Vec<Report>,
}

enum Action {
    Set(&'static str, ControlValue),
    Fire,
    Report,
    /// The end of a frame.
    Nothing,
}

impl Vectors {
    fn new() -> Self {
        let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
        let first = setting("CONFORMANCE_SEED").unwrap_or(0);
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        // It has no fine detail, as an atlas has no mipmaps for that.
        let texel =
            |x: u32, y: u32| Rgba([(x * 7) as u8, 250 - (y * 10) as u8, (x.abs_diff(18) * 9) as u8, 255]);
        RgbaImage::from_fn(36, 24, texel).save(folder.join("art.png")).unwrap();
        let mut script = Vec::new();
        let mut reports = Vec::new();
        let seeds = first..first + setting("CONFORMANCE_GRAPHS").unwrap_or(DEFAULT_GRAPHS);
        for seed in seeds.chain(SEEDS_WITH_JOINTS) {
            add_graph(seed, folder, &mut script, &mut reports);
        }
        fs::write(folder.join("script.txt"), script.join("\n")).unwrap();
        Self { files: files_in(folder), reports }
    }
}

fn add_graph(seed: u64, folder: &Path, script: &mut Vec<String>, reports: &mut Vec<Report>) {
    let mut graph = Graph::new(seed);
    let text = project_text(json!({ "size": [160, 160] }), &graph.nodes);
    fs::write(folder.join(format!("{seed}.flipwire")), &text).unwrap();
    let compiled = Compiler::new(Folder::new(folder)).compile(&text.parse().unwrap());
    let output = compiled.output(None).map_err(|error| format!("graph {seed}: {error}")).unwrap();
    if !output.clip.is_live() {
        return;
    }
    let mut export = Export::new(output);
    export.mesh.controls = compiled.controls().cloned().collect();
    let file = format!("{seed}.flipmesh");
    let written =
        export.write(&folder.join(&file), Format::Mesh, &mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {});
    written.map_err(|error| format!("graph {seed}: {error}")).unwrap();
    let atlas = image::open(folder.join(format!("{seed}.png"))).unwrap().into_rgba8();
    let atlas = Bitmap::from_fn([atlas.width(), atlas.height()], |x, y| atlas[(x, y)].0);

    let take = random_take(&mut graph);
    let mut instance = compiled.instance(None).unwrap();
    graph.machines.retain(|machine| instance.clone().state(machine).unwrap().is_some());
    script.push(format!("open\t{file}"));
    for fps in FRAME_RATES {
        let frames: Vec<_> =
            (1..(TAKE_SECONDS * fps) as u32).map(|frame| (f64::from(frame) / fps, Action::Nothing)).collect();
        let mut actions: Vec<_> = take.iter().chain(&frames).collect();
        actions.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut events = Vec::new();
        let mut now = 0.0;
        for (seconds, action) in actions {
            if *seconds > now {
                script.push(format!("update\t{}", seconds - now));
                instance.advance(seconds - now).unwrap();
                events.extend(instance.markers().iter().map(|marker| marker.name.to_string()));
                events.extend(
                    instance.changes().iter().map(|change| format!("{}={}", change.node, change.state)),
                );
                now = *seconds;
            }
            script.extend(act(action, &mut instance, &graph.machines));
            if let Action::Report = action {
                let what = format!("graph {seed} at {seconds} s and {fps} frames a second");
                reports.push(Report::new(
                    what,
                    &mut instance,
                    &graph.machines,
                    std::mem::take(&mut events),
                    &atlas,
                ));
            }
        }
        // The next rate starts afresh, with the controls as this one has left them.
        script.push("play\tmain".to_owned());
        instance.restart();
    }
}

/// It ends with a report, so that no event is left over.
fn random_take(graph: &mut Graph) -> Vec<(f64, Action)> {
    let mut take = Vec::new();
    for _ in 0..14 {
        // Many fall on a step, or on the end of a clip.
        let seconds = graph.between(0.0, TAKE_SECONDS - 0.1);
        let seconds = if graph.dice.random() { seconds } else { (seconds * 4.0).floor() / 4.0 };
        let mut number = |least, most| graph.between(least, most);
        let action = match number(0.0, 7.0) as u32 {
            0 | 1 => Action::Set("dial", number(-0.1, 1.1).into()),
            2 => Action::Set("on", (number(0.0, 1.0) < 0.6).into()),
            3 => Action::Set("aim", Vec2::new(number(-25.0, 25.0), number(-25.0, 20.0)).into()),
            4 => Action::Set("ink", Color([0.0; 4].map(|_| number(0.3, 1.0) as f32)).into()),
            _ => Action::Fire,
        };
        take.push((seconds, action));
    }
    let instants: Vec<f64> = (0..4).map(|_| graph.between(0.0, TAKE_SECONDS - 0.01) + 0.000_37).collect();
    take.extend(
        [0.0, TAKE_SECONDS + 0.001_3].into_iter().chain(instants).map(|seconds| (seconds, Action::Report)),
    );
    take
}

/// Returns the line that does the same to a player.
fn act(action: &Action, instance: &mut Instance, machines: &[String]) -> Option<String> {
    match *action {
        Action::Set(name, value) => {
            instance.set(name, value).unwrap();
            let fields: Vec<String> = match value {
                ControlValue::Toggle(is_on) => vec![is_on.to_string()],
                _ => players::numbers_of(value).iter().map(f64::to_string).collect(),
            };
            Some(format!("set\t{name}\t{}", fields.join("\t")))
        }
        Action::Fire => instance.fire("jump").map(|()| Some("fire\tjump".to_owned())).unwrap(),
        Action::Report => Some([&["report".to_owned()], machines].concat().join("\t")),
        Action::Nothing => None,
    }
}

/// `play` gets a folder with the exports and the script.
fn check(play: impl Fn(&Path)) {
    in_a_folder_with(&VECTORS.files, |folder| {
        play(folder);
        check_log(folder);
    });
}

fn check_log(folder: &Path) {
    let log = fs::read_to_string(folder.join("log.txt")).unwrap();
    assert!(!VECTORS.reports.is_empty());
    assert_eq!(log.lines().count(), VECTORS.reports.len());
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    let checked = VECTORS
        .reports
        .iter()
        .zip(log.lines())
        .map(|(report, line)| report.check(line, &mut renderer, folder));
    let faults: Vec<String> = checked.filter_map(Result::err).collect();
    assert!(
        faults.is_empty(),
        "{} of {} reports differ:\n{}",
        faults.len(),
        VECTORS.reports.len(),
        faults.join("\n")
    );
}

#[test]
fn the_javascript_player_conforms() {
    check(|folder| {
        run(Command::new("node").arg(repository().join("engines/web/conformance.js")).arg(folder))
    });
}

#[test]
fn the_love_player_conforms() {
    play_in_love_both_ways(|play| {
        check(|folder| {
            copy_folder("love-conformance", folder);
            play(folder);
        });
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn the_godot_player_conforms() {
    check(|folder| {
        copy_folder("godot-conformance", folder);
        play_in_godot(folder, "60", &[]);
    });
}
