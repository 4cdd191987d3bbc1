//! A game's playing copies, and an editor's playback.

use flipwire_graph::{Cancel, ControlValue, Sampler};

use super::*;

fn fighter() -> Compiled {
    Project::new().compiler.compile(&shown(json!({
        "hit": control("hit", "trigger"), "mood": ["control", { "name": "mood", "max": 3 }],
        "idle": still(0), "reel": tween(10, 20, 0.01), "hurt": marked("@reel", "ouch", 0.0),
        "it": states("idle hurt", json!([{ "from": "*", "to": "hurt", "when": "hit" }, { "from": "hurt", "to": "idle", "at_end": true }])),
    })))
}

#[test]
fn a_copy_has_its_own_controls_and_loses_nothing_that_happens_inside_a_frame_or_at_a_read() {
    let mut first = fighter().instance(None).unwrap();
    let mut second = first.clone();
    first.fire("hit").unwrap();
    assert_eq!([first.state("it").unwrap(), second.state("it").unwrap()], [Some("hurt"), Some("idle")]);
    first.advance(0.1).unwrap();
    assert_eq!(
        first.markers().iter().map(|marker| (&*marker.name, marker.seconds)).collect::<Vec<_>>(),
        [("ouch", 0.0)]
    );
    let changes: Vec<_> =
        first.changes().iter().map(|change| (&*change.node, &*change.state, change.seconds)).collect();
    assert_eq!(changes, [("it", "hurt", 0.0), ("it", "idle", 0.01)]);
    first.advance(0.1).unwrap();
    assert!(first.markers().is_empty() && first.changes().is_empty());
}

#[test]
fn a_picture_that_is_kept_between_frames_is_never_stale() {
    let transitions = json!([
        { "from": "rest", "to": "steps", "when": "pace > 0" }, { "from": "steps", "to": "once", "when": "pace > 2", "at_end": true },
        { "from": "once", "to": "rest", "when": "pace < 1", "fade": 0.1 },
    ]);
    let mut machine = states("rest steps once", transitions);
    machine[1]["speeds"] = json!({ "steps": "pace" });
    let compiled = Project::new().compiler.compile(&shown(json!({
        "pace": control("pace", "number"), "rest": still(5), "machine": machine,
        "once": ["tween", { "to": 40, "duration": 0.4, "curve": "steps(4)" }], "steps": ["loop", { "clip": "@once" }],
        "lean": control("lean", "number"), "it": ["add", { "a": "@machine", "b": "@lean" }],
    })));
    let clip = compiled.output(None).unwrap().clip;
    let mut instance = compiled.instance(None).unwrap();
    let mut kept = 0;
    let mut last = instance.picture().unwrap();
    for frame in 0..600 {
        instance.set("pace", [0, 1, 3, 3, 0][frame / 40 % 5]).unwrap();
        instance.set("lean", (frame / 77) as f64).unwrap();
        instance.advance(1.0 / 60.0).unwrap();
        let picture = instance.picture().unwrap();
        assert_eq!(picture.frame(), instance.sample(&clip).unwrap().frame(), "frame {frame}");
        kept += usize::from(picture.is_same(&std::mem::replace(&mut last, picture.clone())));
    }
    assert!(kept > 300, "{kept}");
}

#[test]
fn a_restart_keeps_the_controls_and_a_mistake_is_named() {
    let compiled = fighter();
    let mut instance = compiled.instance(None).unwrap();
    instance.advance(2.0).unwrap();
    instance.set("mood", 9).unwrap();
    instance.fire("hit").unwrap();
    instance.restart();
    assert_eq!((instance.seconds(), instance.sample(&numbers(&compiled, "mood"))), (0.0, Ok(3.0)));
    assert_eq!(instance.state("it"), Ok(Some("idle")));
    let refusals = [
        instance.set("mod", 1),
        instance.set("mood", f64::NAN),
        instance.set("hit", true),
        instance.fire("mood"),
    ];
    for (refusal, words) in
        refusals.into_iter().zip(["did you mean `mood`", "is a number", "so fire it", "so set it"])
    {
        assert!(refusal.unwrap_err().to_string().contains(words), "{words}");
    }
    assert!([-0.1, f64::NAN, f64::INFINITY].into_iter().all(|seconds| instance.advance(seconds).is_err()));
}

#[test]
fn a_playback_under_a_changed_take_is_as_a_new_one() {
    let compiled = compile(json!({
        "x": control("x", "number"), "low": still(0), "high": still(1), "soft": ["smooth", { "value": "@it", "time": 9 }],
        "it": states("low high", json!([{ "from": "low", "to": "high", "when": "x" }, { "from": "high", "to": "low", "when": "not x" }])),
    }));
    let take = |last: f64| {
        let events = json!([{ "at": 3, "set": { "x": 1 } }, { "at": last, "set": { "x": 0 } }]);
        compiled.read_take(&json!({ "duration": 20, "events": events })).unwrap()
    };
    let cancel = Cancel::default();
    let old = compiled.playback(&take(15.0)).unwrap();
    assert_eq!(old.moment(12.0, &cancel).unwrap().value("x"), Some(ControlValue::Number(1.0)));
    let results = [old.with_take(&take(9.0)), compiled.playback(&take(9.0)).unwrap()].map(|playback| {
        let mut sampler = Sampler::default();
        let values = [12.0, 4.5, 8.9].map(|seconds| {
            sampler.set_moment(Some(playback.moment(seconds, &cancel).unwrap()));
            sampler.sample(&numbers(&compiled, "soft"), 0.0).unwrap()
        });
        (values, playback.changes(20.0, &cancel).unwrap())
    });
    assert_eq!(results[0], results[1]);
    assert_eq!(results[0].1.iter().map(|change| change.seconds).collect::<Vec<_>>(), [0.0, 3.0, 9.0]);
}
