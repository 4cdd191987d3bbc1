//! Script nodes and `expr`.

use std::fs;

use flipwire_graph::{Cancel, Compiled, Compiler, Folder, Registry, Sampler, Value, kurbo::Vec2};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_numbers, assert_reports, compile, document, merged, point, quads};

impl Project {
    pub(crate) fn with_file(self, name: &str, text: &str) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }
}

/// A number script whose `build` has this body from line 4 on, and gets a ramp from 0 to 10 in 2 s as `p.x`.
fn source(body: &str) -> String {
    format!("fn inputs() {{ [number(\"x\")] }}\nfn output() {{ \"number\" }}\nfn build(p) {{\n{body}\n}}\n")
}

fn nodes() -> Json {
    json!({ "ramp": ["tween", { "to": 10, "duration": 2 }], "mine": ["s.rhai", { "x": "@ramp" }] })
}

pub(crate) fn run(body: &str) -> Compiled {
    Project::new().with_file("s.rhai", &source(body)).compile(nodes())
}

#[track_caller]
pub(crate) fn assert_gives(cases: &[(&str, f64)]) {
    for (body, expected) in cases {
        let compiled = run(body);
        assert_eq!(compiled.diagnostics(), [], "{body}");
        assert_numbers(&compiled, "mine", &[(1.0, *expected), (1.0, *expected)]);
    }
}

#[test]
fn there_are_no_number_traps() {
    assert_gives(&[
        ("1 / 2", 0.5),
        (
            "let d = p.x.looped().duration; if d > 5 && d == 1 / 0 && d != 5 && 1e-20 > 0 && 0.1 + 0.2 == 0.3 { 1 } else { 0 }",
            1.0,
        ),
        (
            "let a = [3, 0.5, 2]; a.sort(); let b = [0.3, 0.1, 0.2]; b.sort(|x, y| y - x); a[0] + 10 * b[2]",
            1.5,
        ),
        ("let n = 0; for x in range(0, 1, 0.25) { n += x } for i in 0..0.3 * 10 { n += 10 } n", 31.5),
        ("let x = 2; x **= -1; if x in 0..1 { [7, 8][x.floor] + x } else { 0 }", 7.5),
        ("let s = \"ab\"; s.pad(5, \"\"); s.pad(5, \"xy\"); s.replace(\"x\", \"--\"); s.len()", 7.0),
        ("(color(\"red\") * 0.5).r", 0.5),
        ("let x = 1; x /= 4; x", 0.25),
        ("sqrt(4) + sin(0) + hypot(3, 4.0) + pow(2, 3) + 2 ** -1", 15.5),
        ("vec2(0, 0.5).y + (2 * vec2(1, 2) / 4).x", 1.0),
        ("[5, 6, 7][div(5, 2)] + [5, 6][floor(1.9)] + [5, 6, 7][4 / 2]", 20.0),
        ("anim(1, |t| TAU / PI + min(t, 3) + max(1, 0.5) + abs(-1) + 7 % 4)", 8.0),
        ("clamp(7, 0, 1.5) + mix(0, 10, 1 / 4) + smoothstep(0, 2, 1) + curve(\"quad_in\", 0.5)", 4.75),
        ("let x = 1; x += 0.5; x *= 2; if 3 == x { x } else { 0 }", 3.0),
    ]);
}

#[test]
fn the_whole_algebra_is_there() {
    assert_gives(&[
        ("p.x.map(|v| v * v)", 25.0),
        ("let x = p.x; x.map(|v| v + x.at(2))", 15.0),
        ("p.x.map(|v| v + p.x.duration)", 7.0),
        ("p.x.zip(3, |a, b| a - b)", 2.0),
        ("(1 - p.x) * p.x / 4 + -p.x", -10.0),
        ("concat([p.x.stretch(1 / 4), p.x.reverse()])", 7.5),
        ("p.x.trim(#{ end: 0.4 }).looped().delay(0.1)", 0.5),
        ("p.x.ease(\"quad_in\").ping_pong(2)", 2.5),
        ("node(\"loop\", #{ clip: p.x.stretch(\"1/3\"), times: 3 })", 5.0),
        ("(wave(1, 0.4) + wave(1, 0.6)).period", 1.2),
        ("spline(\"M0 0 L0 9\").angle + vec2(p.x, 2).x", 95.0),
        ("anim(1.0 / 0, |t| 3 * t)", 3.0),
        ("path(\"M0 0 H8\").point_at(0.5).x + polyline([vec2(0, 0), vec2(3, 4)]).length", 9.0),
        ("mix(color(\"black\"), rgb(1, 0, 0), 0.5).r", 0.5),
        ("rect([4, 6]).at(0).quads[0].corners[2].y", 3.0),
        ("noise(0.3, 7, 4) - noise(4.3, 7, 4) + random(1) - random(1.0)", 0.0),
        ("const K = 4; anim(1, |t| K * t)", 4.0),
    ]);
}

#[test]
fn nothing_carries_over_and_closures_do_not_share_a_loop_variable() {
    assert_gives(&[
        ("let calls = 0; anim(1, |t| { calls += 1; calls })", 1.0),
        (
            "let seen = #{ all: [] }; let note = || { seen.all.push(1); seen.all.len() }; anim(1, |t| note.call() + note.call())",
            2.0,
        ),
        ("let parts = []; for i in 0..4 { parts.push(anim(1, |t| i)); } concat(parts)", 1.0),
        ("let n = 1; let a = anim(1, |t| n); n = 2; a", 1.0),
    ]);
}

#[test]
fn settings_arrive_plain_and_ports_are_checked_like_any_others() {
    let script = r#"//! Adds things up. Twice.
        fn inputs() { [integer("n", 2).range(1, 9), seconds("s", "1/4"), toggle("on", true), choice("way", ["a", "b"], "b"),
                       text("word", "abc"), point("at", 1, 2), color("tint", color("red")), number("k", 5).range(0, 6), path("line")] }
        fn output() { "number" }
        fn build(p) { p.at.y + p.k + [0, 0, 100][p.n] + p.s + p.word.len() + p.tint.at(0).r + if p.on && p.way == "b" { 1000 } else { 0 } }"#;
    let mut project =
        Project::new().with_file("s.rhai", &format!("\u{feff}{}", script.replace('\n', "\r\n")));
    let compiled = project.compile(json!({ "mine": ["s.rhai", { "k": 50 }] }));
    assert_numbers(&compiled, "mine", &[(0.0, 1112.25)]);
    assert_eq!(compiled.registry().get("s.rhai").unwrap().summary(), "Adds things up.");
    assert_reports(&project.compile(json!({ "mine": ["s.rhai", { "n": 10 }] })), &["`n`", "from 1 to 9"]);
    assert_reports(&project.compile(json!({ "mine": ["s.rhai", { "wrd": "" }] })), &["did you mean `word`"]);
}

#[test]
fn an_error_shows_its_place_its_line_its_node_and_its_instant() {
    let compiled = run("anim(1, |t| if t > 0.6 { throw \"late\" } else { t })");
    let Value::Number(clip) = compiled.value("mine").unwrap() else { panic!() };
    let shown = "node `mine`, at 0.75 s: s.rhai:4:26: late\n    4 | anim(1, |t| if t > 0.6 { throw \"late\" } else { t })\n      |                          ^";
    assert_eq!(clip.at(0.75).unwrap_err().to_string(), shown);

    let cases: [(&str, &[&str]); 13] = [
        ("if p.x > 0 { 1 } else { 0 }", &["s.rhai:4:8", "cannot be compared"]),
        ("sin(p.x)", &["`.map`"]),
        ("anim(1, || 1)", &["should take 1 value"]),
        ("for i in 0..2.5 {}", &["whole numbers", "`floor`"]),
        ("let a = ;", &["s.rhai:4:9"]),
        ("\nanim(1, |t| missing(t))", &["s.rhai:5:13", "no function `missing (number)`", "at 0 s"]),
        ("anim(1, |t| \"text\")", &["s.rhai:4:1", "gives text"]),
        ("anim(1, |t| 0.0 / 0.0)", &["s.rhai:4:1", "NaN"]),
        ("p.x.stretch(0)", &["s.rhai:4:5", "`stretch`, port `factor`", "above 0"]),
        ("node(\"twen\", #{})", &["did you mean `tween`"]),
        ("p.y", &["s.rhai:4:3", "no `y`"]),
        ("let a = 1;", &["s.rhai:3:1", "nothing"]),
        ("rect()", &["a picture, not a number", "fn output() { \"picture\" }"]),
    ];
    for (body, words) in cases {
        assert_reports(&run(body), &[&["node `mine`"], words].concat());
    }
    let compiled = run("anim(1, |t| if t < 0.5 { 1 } else { vec2(1, 1) })");
    let Value::Number(clip) = compiled.value("mine").unwrap() else { panic!() };
    assert!(clip.at(1.0).unwrap_err().message().contains("a vec2 here, but a number at its start"));
}

#[test]
fn a_runaway_script_meets_a_limit() {
    let bodies = [
        "loop { try { loop {} } catch {} }",
        "anim(1, |t| { loop { p.x.map(|v| v).at(1); } })",
        "build(p)",
        "let s = \"a\"; s.pad(100000, \"a\"); s.replace(\"a\", s + \"\")",
        "let big = []; big.pad(90000, 0); let all = []; all.pad(90000, || big)",
        "node(\"s.rhai\", #{})",
        "let a = [1]; loop { a += a; }",
        "let s = \"x\"; loop { s += s; }",
        "let m = #{}; let big = []; big.pad(50000, 0); let i = 0; loop { m[`k${i}`] = big; i += 1; }",
        "let f = || 1; loop { let g = f; f = || g; }",
        "let a = []; loop { a = [a]; }",
    ];
    for body in bodies {
        assert_reports(&run(body), &["`mine`", "limit"]);
    }
    for body in ["sleep(60)", "sleep(0.5)", "timestamp()", "eval(\"1\")"] {
        assert_reports(&run(body), &["error", "s.rhai:4"]);
    }
}

#[test]
fn a_cancelled_sampler_stops_a_script_and_a_composed_clip_runs_no_script_per_frame() {
    let mut project =
        Project::new().with_file("s.rhai", &source("print(`built ${vec2(1, 2)}`); (p.x * 2).looped()"));
    assert_numbers(&project.compile(nodes()), "mine", &[(1.0, 10.0), (2.5, 5.0)]);
    assert_eq!(project.compiler.console().take(), ["built vec2(1, 2)"]);

    let cancel = Cancel::default();
    let compiled = run("anim(1, |t| { while t > 0 {} 0 })");
    let Value::Number(clip) = compiled.value("mine").unwrap() else { panic!() };
    cancel.cancel();
    let error = Sampler::with_cancel(cancel).sample(clip, 1.0).unwrap_err();
    assert_eq!(error.message(), "cancelled");
    assert!(error.is_cancelled() && !clip.at(1.0).unwrap_err().is_cancelled());
}

#[test]
fn a_script_is_not_charged_for_memory_that_another_thread_takes() {
    let mut project =
        Project::new().with_file("s.rhai", &source("print(0); let n = 0; while n < 300000 { n += 1; } n"));
    let console = project.compiler.console();
    let script = std::thread::spawn(move || project.compile(nodes()));
    while console.take().is_empty() && !script.is_finished() {
        std::thread::yield_now();
    }
    let art = std::hint::black_box(vec![1_u8; 400 << 20]);
    assert_numbers(&script.join().unwrap(), "mine", &[(0.0, 300_000.0)]);
    drop(art);
}

#[test]
fn what_a_script_holds_is_counted_and_not_measured() {
    let holding = |copies: u32| {
        let fill = "let big = []; big.pad(100000, 0); let all = []; let f = || big;";
        run(&format!("{fill} for i in 0..{copies} {{ all.push(f); }} for i in 0..600000 {{ i; }} 1"))
    };
    assert_numbers(&holding(160), "mine", &[(0.0, 1.0)]);
    let shared = "let text = \"\"; text.pad(900000, \"x\"); let all = []; all.pad(2000, || text); all.len()";
    assert_gives(&[(shared, 2000.0)]);
    assert_reports(&holding(170), &["limit of 268435456 bytes"]);
}

#[test]
fn imports_and_files_come_only_from_inside_the_project() {
    let outside = Project::new().with_file("secret.rhai", "fn twice(x) { 0 }").with_image("secret.png", 1, 1);
    let secret = outside.folder.path().join("secret");
    let sibling = outside.folder.path().file_name().unwrap().display();
    let with = |top: &str, body: &str| {
        let project = Project::new().with_file(
            "lib/maths.rhai",
            "import \"two\" as two;\nfn twice(x) { x * two::TWO }\nfn bad() { oops }",
        );
        let project = project
            .with_file("lib/two.rhai", "export const TWO = 2;")
            .with_file("me.rhai", "import \"me\" as me;");
        #[cfg(unix)]
        std::os::unix::fs::symlink(outside.folder.path(), project.folder.path().join("link")).unwrap();
        project
            .with_file("s.rhai", &format!("{top} const K = 1; fn k() {{ K }} {}", source(body)))
            .compile(nodes())
    };
    let compiled = with("import \"lib/maths\" as m;", "p.x.map(|v| m::twice(v) + k() + K)");
    assert_numbers(&compiled, "mine", &[(1.0, 12.0)]);
    assert_eq!(compiled.files().len(), 3);
    assert_reports(&with("import \"lib/maths\" as m;", "m::bad()"), &["lib/maths.rhai:3:12", "`oops`"]);
    assert_reports(&with("import \"me\" as m;", "1"), &["limit"]);
    let escapes =
        [secret.display().to_string(), format!("../{sibling}/secret"), format!("lib/../../{sibling}/secret")];
    for path in escapes.into_iter().chain(cfg!(unix).then(|| "link/secret".to_owned())) {
        assert_reports(
            &with(&format!("import {path:?} as m;"), "1"),
            &["s.rhai:1", "inside the project's folder"],
        );
        assert_reports(
            &with("", &format!("image({:?}); 1", path.clone() + ".png")),
            &["inside the project's folder"],
        );
        assert_reports(&with("", &format!("node({:?})", path + ".rhai")), &["inside the project's folder"]);
    }
}

#[test]
fn a_live_compiler_reloads_offers_and_keeps_the_last_good_version() {
    let project =
        Project::new().with_file("s.rhai", &source("p.x + 1")).with_file("scripts/other.rhai", &source("1"));
    let mut compiler = Compiler::live(Folder::new(project.folder.path()));
    let document = document(nodes());
    assert!(compiler.compile(&document).registry().get("scripts/other.rhai").is_some());
    let mut save_by_rename = |text: &str| {
        fs::write(project.folder.path().join("s.tmp"), text).unwrap();
        fs::rename(project.folder.path().join("s.tmp"), project.folder.path().join("s.rhai")).unwrap();
        assert!(compiler.files_changed());
        compiler.compile(&document)
    };
    let reordered = source("p.x + 20").replace("[number", "[toggle(\"new\"), number");
    assert_numbers(&save_by_rename(&reordered), "mine", &[(1.0, 25.0)]);
    for broken in ["fn build(p) {", &source("anim(1, |t| nope)")] {
        let compiled = save_by_rename(broken);
        assert_reports(&compiled, &["error", "s.rhai:"]);
        assert_numbers(&compiled, "mine", &[(1.0, 25.0)]);
    }
    assert_eq!(save_by_rename(&source("p.x")).diagnostics(), []);
}

#[test]
fn expr_computes_any_type_from_t_a_and_b() {
    let expr = |code: &str| {
        compile(
            json!({ "ramp": ["tween", { "to": 10 }], "e": ["expr", { "code": code, "a": "@ramp", "b": [1, 2], "duration": 4 }] }),
        )
    };
    assert_numbers(&expr("a * 2 + t + b.y"), "e", &[(0.5, 12.5), (3.0, 25.0)]);
    assert_eq!(point(&expr("b * t / 2"), "e", 1.0), Vec2::new(0.5, 1.0));
    assert_reports(&expr("a + c"), &["`e`", "code:1:5", "no variable `c`"]);
}

const STRIPS: &str = r#"
fn inputs() { [picture("front"), picture("back")] }
fn cut(u, p) {
    let radius = 250 * u * (0.9 + 0.2 * cos(TAU * p));
    let angle = PI * (1 - (1 - p + (1 - p) ** u) / 2);
    let x = radius * cos(angle);
    let q = min(1, 10 * abs(x) / 250);
    vec2(x, -max(radius * sin(angle), 16 * sqrt(1 - (1 - q) ** 2)))
}
fn build(p) {
    let cuts = [0, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1];
    anim(1, |t| {
        let quads = [];
        for i in 1..cuts.len() {
            let a = cut(cuts[i - 1], t);
            let b = cut(cuts[i], t);
            let shows_front = b.x >= a.x;
            let face = if shows_front { p.front.at(t).face } else { p.back.at(t).face };
            let us = [cuts[i - 1], cuts[i]].map(|u| if shows_front { u } else { 1 - u });
            let down = vec2(0, 400);
            quads.push(face.quad([a, b, b + down, a + down], [vec2(us[0], 0), vec2(us[1], 0), vec2(us[1], 1), vec2(us[0], 1)]));
        }
        quads
    })
}"#;

#[test]
fn the_strips_page_curl_can_be_written_as_a_script() {
    let faces = json!({ "front": "@front", "back": "@back" });
    let compiled = Project::new()
        .with_file("page.rhai", STRIPS)
        .with_image("f.png", 2, 2)
        .with_image("b.png", 3, 3)
        .compile(json!({
            "front": ["image", { "source": "f.png" }],
            "back": ["image", { "source": "b.png" }],
            "scripted": ["page.rhai", faces],
            "native": ["page_curl", merged(faces.clone(), json!({ "shading": 0 }))],
        }));
    for seconds in [0.0, 0.2, 0.45, 0.7, 1.0] {
        let scripted = quads(&compiled, "scripted", seconds);
        let native = quads(&compiled, "native", seconds);
        assert_eq!((scripted.len(), native.len()), (9, 9));
        for (a, b) in scripted.iter().zip(&native) {
            assert!(a.corners.iter().zip(b.corners).all(|(a, b)| a.distance(b) < 1e-6));
            assert!(
                a.uvs == b.uvs && a.colors == b.colors && std::ptr::eq(a.texture.paint(), b.texture.paint())
            );
        }
    }
}

#[test]
fn every_bundled_script_loads_and_does_its_job() {
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")).unwrap() {
        let path = file.unwrap().path();
        assert!(Registry::built_in().get(path.file_stem().unwrap().to_str().unwrap()).is_some(), "{path:?}");
    }
    let scripts = ["blink", "flag_wave", "orbit", "shake", "squash"]
        .map(|id| (id.to_owned(), json!([id, { "clip": "@box" }])));
    let compiled = compile(merged(
        scripts.into_iter().collect(),
        json!({
            "box": ["rect", { "size": 20 }],
            "trail": ["trail", { "clip": "@orbit" }],
            "hit_burst": ["hit_burst", {}],
            "jump": ["tween", { "to": [100, 0], "duration": 0.01 }],
            "spring": ["spring_follow", { "target": "@jump" }],
        }),
    ));
    assert_eq!(compiled.diagnostics(), []);
    let first = |id, seconds| quads(&compiled, id, seconds)[0].clone();
    assert_eq!([0.05, 0.15, 9.0].map(|t| first("blink", t).colors[0].0[3]), [0.0, 1.0, 1.0]);
    assert_eq!(
        [0.0, 0.5].map(|t| first("orbit", t).bounds().center().round()),
        [(60.0, 0.0).into(), (0.0, 60.0).into()]
    );
    assert!(
        first("shake", 0.1).bounds() != first("box", 0.0).bounds()
            && first("shake", 0.5).bounds() == first("box", 0.0).bounds()
    );
    assert!(
        (first("squash", 0.0).bounds().height() - 12.0).abs() < 1e-9
            && (first("squash", 0.1).bounds().area() - 400.0).abs() < 1e-6
    );
    assert!(
        first("flag_wave", 0.3).corners[0] == (-10.0, -10.0).into()
            && quads(&compiled, "flag_wave", 0.3)[23].corners[1].y != -10.0
    );
    assert_eq!(
        ["trail", "flag_wave"].map(|id| compiled.value(id).unwrap().length().to_string()),
        ["2 s loop", "1 s loop"]
    );
    assert!(first("trail", 0.2).bounds().center().distance((60.0, 0.0).into()) < 1e-6);
    assert_eq!(quads(&compiled, "hit_burst", 0.2).len(), 11);
    let [early, peak, end] = [0.05, 0.27, 9.0].map(|t| point(&compiled, "spring", t).x);
    assert!(early < 30.0 && peak > 115.0 && (end - 100.0).abs() < 1e-6, "{early} {peak} {end}");
}

/// A snippet with a `build` is a whole script, and any other is the body of one.
#[test]
fn every_snippet_in_the_manual_runs() {
    let manual = include_str!("../../../docs/scripts.md");
    let snippets: Vec<&str> =
        manual.split("```rhai\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(snippets.len() >= 6);
    for snippet in snippets {
        let script = if snippet.contains("fn build") {
            snippet.to_owned()
        } else {
            format!("fn inputs() {{ [picture(\"clip\")] }} fn build(p) {{\n{snippet}}}")
        };
        let mut project = Project::new().with_file("s.rhai", &script);
        let ports = if script.contains("\"clip\"") { json!({ "clip": "@box" }) } else { json!({}) };
        let ports =
            if script.contains("\"pose\"") { json!({ "pose": "@rest", "bone": "lamp" }) } else { ports };
        let rest = json!(["skeleton", { "bones": [{ "name": "lamp", "length": 5 }] }]);
        let compiled =
            project.compile(json!({ "box": ["rect", {}], "rest": rest, "mine": ["s.rhai", ports] }));
        assert_eq!(compiled.diagnostics(), [], "{snippet}");
        match compiled.value("mine").unwrap() {
            Value::Pose(clip) => assert_eq!(clip.at(0.4).unwrap().tip(0).round(), (0.0, 5.0).into()),
            Value::Picture(_) => assert!(!quads(&compiled, "mine", 0.4).is_empty(), "{snippet}"),
            _ => assert!(point(&compiled, "mine", 0.4).is_finite()),
        }
    }
}

#[test]
fn files_that_only_later_copies_read_count_as_read() {
    let script = "fn inputs() { [integer(\"n\", 0)] } fn build(p) { image(`tile_${p.n}.png`) }";
    let mut project = Project::new().with_file("s.rhai", script).with_image("tile_0.png", 1, 1).with_image(
        "tile_1.png",
        1,
        1,
    );
    let compiled = project.compile(json!({ "which": ["copy", {}], "tile": ["s.rhai", { "n": "@which" }], "both": ["repeat", { "clip": "@tile", "count": 2 }] }));
    assert!(compiled.files().contains(&std::path::Path::new("tile_1.png")));
}

#[test]
fn a_fault_in_build_is_not_laid_at_a_function_of_a_longer_name() {
    let mut project = Project::new().with_file("s.rhai", "fn build_row() { 1 }\nfn build(p) { build_row() }");
    assert_reports(&project.compile(json!({ "it": ["s.rhai", {}] })), &["s.rhai:2:1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_script_named_in_the_wrong_case_works_with_a_warning() {
    let mut project = Project::new().with_file("box.rhai", "fn build(p) { rect(4) }");
    assert_reports(&project.compile(json!({ "it": ["BOX.rhai", {}] })), &["warning", "really `box.rhai`"]);
}
