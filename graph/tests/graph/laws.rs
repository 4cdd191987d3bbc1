//! The algebra's laws, on seeded random clips, at every boundary and between them.

use flipwire_graph::{
    Anim, Animatable, Curve, DrawList, Ended, Instant, Length, Picture, Texture, Time, kurbo::Rect,
};
use proptest::{prelude::*, test_runner::RngSeed};

/// Every boundary of a generated clip is a multiple of 1 / GRID seconds.
const GRID: i64 = 660;

fn duration() -> impl Strategy<Value = Time> {
    (1..4_i64, prop::sample::select(vec![3_i64, 10, 11]))
        .prop_map(|(count, rate)| Time::new(count, rate).unwrap())
}

/// A finite clip that is not a still.
fn moving() -> impl Strategy<Value = Anim<f64>> {
    let value = || (-50..50).prop_map(f64::from);
    let curve = prop::sample::select(vec!["linear", "back_out", "steps(2)"])
        .prop_map(|name| name.parse::<Curve>().unwrap());
    let leaf = prop_oneof![
        (value(), value(), duration(), curve)
            .prop_map(|(a, b, d, curve)| Anim::tween(a, b, d, curve).unwrap()),
        (prop::collection::vec(value(), 1..4), duration()).prop_map(|(values, d)| Anim::frames(
            values,
            Time::ONE.over(d).unwrap()
        )
        .unwrap()),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a.then(&b).unwrap()),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a.zip(&b, |a, b| a + b)),
            inner.clone().prop_map(|a| a.reverse().unwrap()),
            inner.clone().prop_map(|a| a.looped_times(2).unwrap()),
            (inner.clone(), duration()).prop_map(|(a, d)| a.delay(d).unwrap()),
            (inner.clone(), duration()).prop_map(|(a, d)| a.hold(d).unwrap()),
            (inner, duration(), duration())
                .prop_map(|(a, start, d)| a.trim(start, start.plus(d).unwrap()).unwrap()),
        ]
    })
}

fn any_clip() -> impl Strategy<Value = Anim<f64>> {
    prop_oneof![
        5 => moving(),
        1 => moving().prop_map(|clip| clip.looped()),
        2 => (-9..9).prop_map(|value| Anim::still(f64::from(value))),
        1 => Just(Anim::empty()),
    ]
}

fn picture_clip() -> impl Strategy<Value = Anim<Picture>> {
    any_clip()
        .prop_map(|clip| clip.map(|x| Picture::sprite(Texture::solid(), Rect::new(x, 0.0, x + 1.0, 1.0))))
}

fn instants(length: Length) -> impl Iterator<Item = Instant> {
    let end = length.finite().map_or(3 * GRID, |end| end.times(GRID as u32).unwrap().ceil());
    (-2..end + 3)
        .map(|tick| tick as f64 / GRID as f64)
        .flat_map(|t| [Instant::at(t), Instant::just_before(t)])
}

#[track_caller]
fn assert_same_by<T: Animatable>(a: &Anim<T>, b: &Anim<T>, numbers: impl Fn(T) -> Vec<f64>) {
    assert_eq!(a.length(), b.length());
    for at in instants(a.length()) {
        let a = numbers(a.at(at).unwrap());
        let b = numbers(b.at(at).unwrap());
        assert!(
            a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() < 1e-6),
            "{a:?} ≠ {b:?} at {at:?}"
        );
    }
}

#[track_caller]
fn assert_same(a: &Anim<f64>, b: &Anim<f64>) {
    assert_same_by(a, b, |value| vec![value]);
}

#[track_caller]
fn assert_same_pictures(a: &Anim<Picture>, b: &Anim<Picture>) {
    assert_same_by(a, b, |picture| {
        let mut list = DrawList::default();
        list.fill(&picture).unwrap();
        list.quads().iter().map(|quad| quad.corners[0].x).collect()
    });
}

fn concat<const N: usize>(parts: [&Anim<f64>; N]) -> Anim<f64> {
    Anim::concat(parts.map(Anim::clone)).unwrap()
}

fn stack<const N: usize>(parts: [&Anim<Picture>; N]) -> Anim<Picture> {
    Anim::stack(parts.map(Anim::clone), Ended::Hold).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn concat_is_associative(a in any_clip(), b in any_clip(), c in any_clip()) {
        assert_same(&concat([&concat([&a, &b]), &c]), &concat([&a, &concat([&b, &c])]));
        assert_same(&concat([&concat([&a, &b]), &c]), &concat([&a, &b, &c]));
    }

    #[test]
    fn the_empty_clip_is_the_identity_of_concat(a in any_clip()) {
        assert_same(&concat([&Anim::empty(), &a]), &a);
        assert_same(&concat([&a, &Anim::empty()]), &a);
    }

    #[test]
    fn stack_is_associative(a in picture_clip(), b in picture_clip(), c in picture_clip()) {
        assert_same_pictures(&stack([&stack([&a, &b]), &c]), &stack([&a, &stack([&b, &c])]));
    }

    #[test]
    fn the_empty_clip_is_the_identity_of_stack(a in picture_clip()) {
        assert_same_pictures(&stack([&Anim::empty(), &a]), &a);
        assert_same_pictures(&stack([&a, &stack([])]), &a);
    }

    #[test]
    fn map_obeys_the_functor_laws(a in any_clip()) {
        assert_same(&a.map(|x| x), &a);
        assert_same(&a.map(|x| x + 1.0).map(|x| x * 3.0), &a.map(|x| (x + 1.0) * 3.0));
    }

    #[test]
    fn ap_obeys_the_applicative_laws(a in any_clip(), b in any_clip(), c in any_clip()) {
        let adders = a.map(|a| move |x: f64| a + x);
        let scalers = b.map(|b| move |x: f64| b * x);
        assert_same(&Anim::still(|x: f64| x).ap(&c), &c);
        assert_same(&Anim::still(f64::abs).ap(&Anim::still(-2.0)), &Anim::still(2.0));
        assert_same(&adders.ap(&Anim::still(7.0)), &adders.map(|add| add(7.0)));
        let composed = adders.map(|add| move |scale| (add, scale)).ap(&scalers).map(|(add, scale)| move |x| add(scale(x)));
        assert_same(&composed.ap(&c), &adders.ap(&scalers.ap(&c)));
    }

    #[test]
    fn reversing_twice_changes_nothing(a in moving()) {
        assert_same(&a.reverse().unwrap().reverse().unwrap(), &a);
    }

    #[test]
    fn the_reverse_of_a_concat_is_the_reverses_swapped(a in moving(), b in moving()) {
        assert_same(&concat([&a, &b]).reverse().unwrap(), &concat([&b.reverse().unwrap(), &a.reverse().unwrap()]));
    }

    #[test]
    fn stretches_multiply(a in any_clip(), x in duration(), y in 1..9_u32) {
        assert_same(&a.stretch(x).unwrap().stretch(y.into()).unwrap(), &a.stretch(x.times(y).unwrap()).unwrap());
    }

    #[test]
    fn an_endless_clip_repeats_with_its_period(first in moving(), a in moving(), b in moving(), rounds in 1..1000_u32) {
        let clip = first.then(&a.looped()).unwrap().zip(&b.looped(), |a, b| a + b);
        let cycle = clip.length().cycle().unwrap();
        let window = |start: Time| clip.trim(start, start.plus(2.into()).unwrap()).unwrap();
        assert_same(&window(cycle.intro), &window(cycle.intro.plus(cycle.period.times(rounds).unwrap()).unwrap()));
    }

    #[test]
    fn a_stepped_clip_changes_only_at_its_cuts(a in moving(), b in moving()) {
        let clip = a.looped().zip(&b, |a, b| a + b);
        let Some(cuts) = clip.cuts(Time::ZERO, 3.into()) else { return Ok(()) };
        for tick in (1..3 * GRID).map(|tick| Time::new(tick, GRID).unwrap()).filter(|tick| !cuts.contains(tick)) {
            let around = [-0.5, 0.5].map(|side| clip.at(tick.seconds() + side / GRID as f64).unwrap());
            prop_assert_eq!(around[0], around[1], "at {}", tick);
        }
    }
}
