//! The script that every mesh player carries out, and what each must report. The answers come from the
//! project's own clips, and not from any player.

use std::path::Path;

use flipwire_graph::{Anim, Compiler, Document, DrawList, Folder, Picture, Time};
use serde_json::json;

use super::ODD_NAME;
use crate::project_text;

/// Every instant of the script is a whole number of these, so that steps land exactly on markers too.
const TICKS_PER_SECOND: i64 = 64;

/// What a player must say when it is asked to report.
#[derive(Debug)]
pub(super) struct Report {
    clip: &'static str,
    seconds: f64,
    is_finished: bool,
    heard: Vec<String>,
    picture: Picture,
}

pub(super) struct Vectors {
    pub(super) script: Vec<String>,
    pub(super) reports: Vec<Report>,
    clips: [(&'static str, Anim<Picture>); 2],
}

/// `idle` has an intro of 0.5 s and a period of 1 s. `swing` lasts 1 s, and jumps half way.
pub(super) fn write_project(folder: &Path) {
    let marker =
        |clip: &str, name: &str, at: f64| json!(["marker", { "clip": clip, "name": name, "at": at }]);
    let nodes = json!({
        "box": ["rect", { "size": [20, 10] }],
        "armed": ["anchor", { "clip": "@box", "name": "tip", "position": [10, 0] }],
        "turn": ["tween", { "from": 0, "to": 360 }],
        "spun": ["transform", { "clip": "@armed", "rotation": "@turn" }],
        "a": marker("@spun", "round", 0.0),
        "b": marker("@a", ODD_NAME, 0.25),
        "c": marker("@b", "closed", 1.0),
        "ever": ["loop", { "clip": "@c" }],
        "wait": ["hold", { "clip": "@box", "by": 0.5 }],
        "woken": marker("@wait", "yawn", 0.125),
        "it": ["concat", { "clips": ["@woken", "@ever"] }],
        "way": ["keyframes", { "keys": [{ "at": 0, "value": [0, 0], "curve": "quad_in" }, { "at": 0.5, "value": [40, 9] }] }],
        "half": ["transform", { "clip": "@armed", "position": "@way" }],
        "twice": ["loop", { "clip": "@half", "times": 2 }],
        "d": marker("@twice", "start", 0.0),
        "e": marker("@d", "hit", 0.75),
        "f": marker("@e", "end", 1.0),
    });
    let text = project_text(json!({ "size": "auto" }), &nodes)
        .replace(r#""main":"it""#, r#""idle":"it","swing":"f""#);
    std::fs::write(folder.join("vectors.flipwire"), text).unwrap();
}

impl Vectors {
    pub(super) fn new(folder: &Path) -> Self {
        let document = Document::open(&folder.join("vectors.flipwire")).unwrap();
        let compiled = Compiler::new(Folder::new(folder)).compile(&document);
        let clips = ["idle", "swing"].map(|name| (name, compiled.output(Some(name)).unwrap().clip));
        let mut vectors = Self { script: Vec::new(), reports: Vec::new(), clips };
        vectors.rules();
        ["idle", "swing"].into_iter().for_each(|clip| vectors.wander(clip));
        vectors
    }

    /// Each rule of the manual's, one by one. `jump` has a marker's handler play a clip, or with none pause.
    fn rules(&mut self) {
        let cases: [(&str, &str, f64, bool, &[&str]); 18] = [
            ("update 0.25", "idle", 0.25, false, &["yawn"]),
            (
                "update 2.5",
                "idle",
                0.75,
                false,
                &["round", ODD_NAME, "closed", "round", ODD_NAME, "closed", "round", ODD_NAME],
            ),
            ("seek 10.125", "idle", 1.125, false, &[]),
            ("queue swing,update 0.25", "idle", 1.375, false, &[]),
            ("update 0.375", "swing", 0.25, false, &["closed", "start"]),
            ("speed 2,update 9", "swing", 1.0, true, &["hit", "end"]),
            ("update 1,queue idle,update 0.125", "idle", 0.25, false, &["yawn"]),
            ("speed -1,play swing,update 0.5", "swing", 0.5, false, &["end", "hit"]),
            ("update 3", "swing", 0.0, true, &["start"]),
            (
                "speed 1,play swing,loop true,update 1.25",
                "swing",
                0.25,
                false,
                &["start", "hit", "end", "start"],
            ),
            ("progress 0.875,update 5", "swing", 0.875, false, &["hit"]),
            ("progress -3", "swing", 0.0, false, &["hit", "start"]),
            ("paused false,update 0.125", "swing", 0.125, false, &[]),
            ("play idle,loop false,seek 1,update 7", "idle", 1.5, true, &["closed"]),
            ("jump hit idle,play swing,update 5", "idle", 0.0, false, &["start", "hit"]),
            ("jump closed,seek 1,queue swing,update 5", "idle", 1.5, false, &["closed"]),
            ("jump nothing,play idle,seek 1,progress 1", "idle", 1.5, false, &["closed"]),
            ("paused false,update 0.125", "idle", 0.625, false, &["round"]),
        ];
        for (actions, clip, seconds, is_finished, heard) in cases {
            self.script.extend(actions.split(',').map(|action| action.replace(' ', "\t")));
            self.expect(clip, seconds, is_finished, heard.iter().map(|name| name.to_string()).collect());
        }
    }

    /// Steps at random, short and long, forwards and back. A loop stays far from its intro.
    fn wander(&mut self, name: &'static str) {
        let clip = self.clip(name).clone();
        let mut seed = 7_u64;
        let (end, mut tick) =
            if name == "idle" { (i64::MAX, 100 * TICKS_PER_SECOND + 3) } else { (TICKS_PER_SECOND, 3) };
        let time = |tick: i64| Time::new(tick, TICKS_PER_SECOND).unwrap();
        self.script.extend([format!("play\t{name}"), format!("seek\t{}", time(tick).seconds())]);
        for _ in 0..150 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let length = [1, 3, 8, 8, 13, 16, 32, 150][(seed >> 40) as usize % 8];
            let from = tick;
            let way = if seed >> 63 == 0 { 1 } else { -1 };
            tick = (from + way * length).clamp(0, end);
            self.script
                .extend([format!("speed\t{}", 2 * way), format!("update\t{}", time(length).seconds() / 2.0)]);
            let mut crossed = clip.markers(time(from.min(tick) - 1), time(from.max(tick) + 1)).unwrap();
            crossed.retain(|marker| {
                marker.at != time(from) && (time(from.min(tick))..=time(from.max(tick))).contains(&marker.at)
            });
            if way < 0 {
                crossed.reverse();
            }
            let is_finished = name == "swing" && tick == if way > 0 { end } else { 0 };
            // Backwards, a loop comes round at its end.
            let round = |tick: i64| {
                (tick - 32 - i64::from(way < 0)).rem_euclid(TICKS_PER_SECOND) + 32 + i64::from(way < 0)
            };
            let seconds = time(if name == "idle" { round(tick) } else { tick }).seconds();
            self.expect(
                name,
                seconds,
                is_finished,
                crossed.iter().map(|marker| marker.name.to_string()).collect(),
            );
        }
        self.script.push("speed\t1".to_owned());
    }

    fn expect(&mut self, clip: &'static str, seconds: f64, is_finished: bool, heard: Vec<String>) {
        let picture = self.clip(clip).at(seconds).unwrap();
        self.script.push("report".to_owned());
        self.reports.push(Report { clip, seconds, is_finished, heard, picture });
    }

    fn clip(&self, name: &str) -> &Anim<Picture> {
        &self.clips.iter().find(|(own, _)| *own == name).unwrap().1
    }
}

impl Report {
    #[track_caller]
    pub(super) fn check(&self, line: &str) {
        let fields: Vec<&str> = line.split('\t').collect();
        let numbers = |field: usize| {
            fields[field].split_whitespace().map(|text| text.parse().unwrap()).collect::<Vec<f64>>()
        };
        assert_eq!(
            (fields[0], numbers(1)[0], fields[2] == "true", &fields[5..]),
            (
                self.clip,
                self.seconds,
                self.is_finished,
                &self.heard.iter().map(String::as_str).collect::<Vec<_>>()[..]
            )
        );
        let is_near = |theirs: &[f64], ours: &[f64]| {
            theirs.len() == ours.len() && theirs.iter().zip(ours).all(|(a, b)| (a - b).abs() <= 0.25)
        };
        let mut list = DrawList::default();
        list.fill(&self.picture).unwrap();
        let corners: Vec<f64> =
            list.quads().iter().flat_map(|quad| quad.corners).flat_map(|at| [at.x, at.y]).collect();
        assert!(is_near(&numbers(4), &corners), "{line}\n{corners:?}");
        let pointing = |x: f64, y: f64, radians: f64| [x, y, 16.0 * radians.cos(), 16.0 * radians.sin()];
        let anchors = self.picture.anchors().unwrap();
        let ours: Vec<f64> = anchors
            .iter()
            .flat_map(|tip| pointing(tip.position.x, tip.position.y, tip.angle.to_radians()))
            .collect();
        let theirs: Vec<f64> =
            numbers(3).chunks(3).flat_map(|tip| pointing(tip[0], tip[1], tip[2])).collect();
        assert!(is_near(&theirs, &ours), "{line}\n{ours:?}");
    }
}
