//! Random machines give the same results at any frame rate, and in any order of sampling.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::*;

const SECONDS: u32 = 6;
/// Events and ends lie on this grid, so that they often meet each other, a step or a frame.
const GRID: u32 = 12;
const STATES: usize = 4;

fn on_grid(ticks: impl Strategy<Value = u32>) -> impl Strategy<Value = String> {
    ticks.prop_map(|ticks| format!("{ticks}/{GRID}"))
}

/// The nodes of a state's clip: a still, one that ends, a loop, a loop with an intro, or one that is live itself.
fn clip(id: String) -> impl Strategy<Value = Json> {
    (0..7_usize, 1..9_u32, 0..9_u32, -50..50).prop_map(move |(kind, length, marker, from)| {
        let [body, cued, rounds] = ["body", "cued", "rounds"].map(|part| format!("{id}_{part}"));
        let wire = |id: &str| format!("@{id}");
        let kinds = [
            still(from),
            json!(["add", { "a": wire(&cued) }]),
            json!(["add", { "a": wire(&rounds) }]),
            json!(["stepped", { "clip": wire(&rounds), "fps": 5 }]),
            json!(["concat", { "clips": [wire(&body), wire(&rounds)] }]),
            json!(["play", { "clip": wire(&rounds), "speed": "@x" }]),
            json!(["blend_space", { "clips": [wire(&rounds), "@sway"], "amount": "@x" }]),
        ];
        json!({
            &body: ["tween", { "from": from, "to": from + 40, "duration": format!("{length}/{GRID}") }],
            &cued: ["marker", { "clip": wire(&body), "name": id, "at": format!("{}/{GRID}", marker.min(length)) }],
            &rounds: ["loop", { "clip": wire(&cued) }],
            &id: kinds[kind],
        })
    })
}

fn transition(names: Vec<String>) -> impl Strategy<Value = Json> {
    let terms = prop::sample::subsequence(vec!["x > 0.5", "x <= 0", "on", "not on", "tap", "slow_tap"], 0..3);
    let from = select([names.clone(), vec!["*".to_owned()]].concat());
    let flags = any::<[bool; 2]>();
    (from, select(names), terms, flags, on_grid(0..8_u32)).prop_map(|(from, to, terms, [at_end, restart], fade)| {
        let restart = restart && (at_end || terms.iter().any(|term| term.ends_with("tap")));
        json!({ "from": from, "to": to, "when": terms.join(" and "), "at_end": at_end, "restart": restart, "fade": fade, "curve": "back_out" })
    })
}

/// `inner`, if given, is the last state's clip.
fn machine(id: &'static str, inner: Option<&'static str>) -> impl Strategy<Value = Json> {
    let names: Vec<String> = (0..STATES).map(|index| format!("{id}{index}")).collect();
    let clips: Vec<_> = names.iter().cloned().map(clip).collect();
    (clips, prop::collection::vec(transition(names.clone()), 3..12)).prop_map(move |(clips, transitions)| {
        let mut machine = states(&names.join(" "), transitions.into());
        machine[1]["speeds"] = json!({ &names[1]: "x" });
        inner.into_iter().for_each(|inner| machine[1]["clips"][STATES - 1] = json!(inner));
        clips.into_iter().fold(json!({ id: machine }), merged)
    })
}

/// A tick of the grid, and what is done there.
fn event() -> impl Strategy<Value = (u32, &'static str, f64)> {
    (0..SECONDS * GRID, select(vec!["x", "on", "tap", "slow_tap"]), select(vec![-1.0, 0.0, 0.5, 1.0, 3.0]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_random_machine_is_the_same_at_any_frame_rate_and_in_any_order(
        inner in machine("inner", None),
        outer in machine("outer", Some("@inner")),
        events in prop::collection::vec(event(), 0..30),
        order in Just((0..=SECONDS * GRID).collect::<Vec<_>>()).prop_shuffle(),
    ) {
        let rest = json!({
            "x": control("x", "number"), "on": control("on", "toggle"), "tap": control("tap", "trigger"),
            "slow_tap": ["control", { "name": "slow_tap", "type": "trigger", "buffer": 0.25 }],
            "sway": ["wave", { "period": 0.7 }],
            "soft": ["smooth", { "value": "@outer", "bounce": 0.5 }], "it": ["add", { "a": "@outer", "b": "@soft" }],
        });
        let compiled = Project::new().compiler.compile(&shown(merged(merged(inner, outer), rest)));
        let written = events.iter().map(|&(tick, name, number)| match name {
            "x" => json!({ "at": format!("{tick}/{GRID}"), "set": { name: number } }),
            "on" => json!({ "at": format!("{tick}/{GRID}"), "set": { name: number > 0.0 } }),
            _ => json!({ "at": format!("{tick}/{GRID}"), "fire": [name] }),
        });
        let written: Json = written.collect();
        let seconds_of = |tick: u32| f64::from(tick) / f64::from(GRID);
        let clip = played(&compiled, "it", written.clone());
        let expected: Vec<f64> = (0..=SECONDS * GRID).map(|tick| clip.at(seconds_of(tick)).unwrap()).collect();
        let markers = clip.markers(Time::ZERO, SECONDS.into()).unwrap();

        let shuffled = played(&compiled, "it", written);
        for tick in order {
            prop_assert_eq!(shuffled.at(seconds_of(tick)).unwrap(), expected[tick as usize], "at tick {}", tick);
        }
        prop_assert_eq!(&shuffled.markers(Time::ZERO, SECONDS.into()).unwrap(), &markers);

        // Frames are cut short at each tick, as a game's are not, so that its events come at the take's instants.
        for rate in [5.0, 30.0, 59.94, 144.0, 1000.0] {
            let mut instance = compiled.instance(None).unwrap();
            let mut heard = Vec::new();
            for (tick, expected) in (0..).zip(&expected) {
                while instance.seconds() < seconds_of(tick) - 1e-12 {
                    let next_frame = ((instance.seconds() * rate + 1e-6).floor() + 1.0) / rate;
                    instance.advance(next_frame.min(seconds_of(tick)) - instance.seconds()).unwrap();
                    heard.extend_from_slice(instance.markers());
                }
                for &(_, name, number) in events.iter().filter(|event| event.0 == tick) {
                    match name {
                        "x" => instance.set(name, number),
                        "on" => instance.set(name, number > 0.0),
                        _ => instance.fire(name),
                    }
                    .unwrap();
                }
                let actual = instance.sample(&numbers(&compiled, "it")).unwrap();
                prop_assert!((actual - expected).abs() < 1e-6, "at {rate} a second and tick {tick}: {actual}, not {expected}");
            }
            instance.advance(0.0).unwrap();
            heard.extend_from_slice(instance.markers());
            let key = |seconds: f64, name: &str| ((seconds * 1e6 + 0.123).round() as i64, name.to_owned());
            let mut heard: Vec<_> = heard.iter().map(|marker| key(marker.seconds, &marker.name)).collect();
            let mut listed: Vec<_> = markers.iter().map(|marker| key(marker.at.seconds(), &marker.name)).collect();
            for list in [&mut heard, &mut listed] {
                list.sort();
            }
            prop_assert_eq!(heard, listed, "at {} a second", rate);
        }
    }
}
