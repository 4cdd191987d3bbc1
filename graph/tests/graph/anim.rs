//! The algebra's rules, by example.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use flipwire_graph::{Anim, Cancel, Curve, Cycle, Length, Sampler, Time, TimeError};

use crate::project::time;

fn ramp(from: f64, to: f64, duration: &str) -> Anim<f64> {
    Anim::tween(from, to, time(duration), Curve::LINEAR).unwrap()
}

fn curve(name: &str) -> Curve {
    name.parse().unwrap()
}

#[test]
fn times_are_read_as_written() {
    assert_eq!(time("29.97"), Time::new(2997, 100).unwrap());
    assert_eq!(time(" 1 / 29.97"), Time::new(100, 2997).unwrap());
    assert_eq!(Time::from_seconds(1.0 / 30.0), Time::new(1, 30));
    assert_eq!(Time::from_seconds(0.1 + 0.2), Time::new(3, 10));
    assert_eq!([time("1/4"), time("-1/3")].map(|time| time.to_string()), ["0.25", "-1/3"]);
    for bad in ["", "1/0", "soon", "NaN", "inf", "1/2/3", "1e300", "1e-300"] {
        assert!(bad.parse::<Time>().is_err(), "{bad}");
    }
}

#[test]
fn time_that_overflows_is_an_error() {
    let sums = (1..100).try_fold(Time::ZERO, |sum, k| sum.plus(Time::new(1, 1_000_003 + k)?));
    assert_eq!(sums, Err(TimeError::Overflow));
    assert!(ramp(0.0, 1.0, "1e9").looped_times(2).unwrap_err().to_string().contains("limit"));
}

#[test]
fn frame_k_starts_exactly_at_k_over_the_rate() {
    for rate in ["11", "29.97", "60", "1/3"].map(time) {
        let book = Anim::frames(0..7_u32, rate).unwrap();
        let forwards = book.looped();
        let backwards = book.reverse().unwrap().looped();
        for k in (0..50).chain(1_000_000..1_000_050) {
            let at = Time::from(k).over(rate).unwrap();
            assert_eq!((forwards.at(at), backwards.at(at)), (Ok(k % 7), Ok(6 - k % 7)), "{k} at {rate}");
        }
    }
}

#[test]
fn a_cut_ends_on_the_value_before_it() {
    let book = Anim::frames(0..4, Time::ONE).unwrap();
    assert_eq!(book.trim(time("1"), time("3")).unwrap().at(9.0), Ok(2));
    assert_eq!(book.looped().trim(Time::ZERO, time("4")).unwrap().at(4.0), Ok(3));
    assert_eq!(book.trim(time("2"), time("2")).unwrap().at(0.0), Ok(2));
}

#[test]
fn steps_reach_their_last_value_only_by_playing_out() {
    let stairs = Anim::tween(0.0, 1.0, Time::ONE, curve("steps(2)")).unwrap();
    assert_eq!([0.0, 0.5, 1.0].map(|t| stairs.at(t).unwrap()), [0.0, 0.5, 1.0]);
    assert_eq!([0.0, 0.5, 1.0].map(|t| stairs.reverse().unwrap().at(t).unwrap()), [0.5, 0.0, 0.0]);
    let twice = stairs.looped_times(2).unwrap();
    assert_eq!([twice.trim(Time::ZERO, Time::ONE).unwrap().at(1.0), twice.at(2.0)], [Ok(0.5), Ok(1.0)]);
}

#[test]
fn every_curve_runs_from_zero_to_one() {
    assert_eq!(Curve::named().count(), 31);
    for (name, curve) in Curve::named() {
        assert_eq!((curve.at(0.0), curve.at(1.0)), (0.0, 1.0), "{name}");
        assert!(curve.at(1e-9).abs() < 1e-3 && (curve.at(1.0 - 1e-9) - 1.0).abs() < 1e-3, "{name}");
        assert_eq!(curve.to_string(), name);
    }
}

#[test]
fn curves_have_their_published_values() {
    let cases = [
        ("expo_in", 0.5, 0.03125),
        ("expo_in_out", 0.25, 0.015625),
        ("elastic_out", 0.15, 1.353553),
        ("elastic_in_out", 0.25, 0.011969),
        ("bounce_out", 0.5, 0.765625),
        ("back_in", 0.5, -0.0876975),
        ("cubic-bezier(0.25, 0.1, 0.25, 1)", 0.5, 0.802403),
        ("steps(4)", 0.5, 0.5),
        ("steps(4)", 0.49, 0.25),
    ];
    for (name, progress, expected) in cases {
        assert!((curve(name).at(progress) - expected).abs() < 1e-5, "{name}: {}", curve(name).at(progress));
    }
    for bad in ["steps(0)", "steps(1.5)", "cubic-bezier(2, 0, 0, 1)", "cubic-bezier(0, NaN, 0, 1)", "cubic"] {
        assert!(bad.parse::<Curve>().is_err(), "{bad}");
    }
}

#[test]
fn overshoot_reaches_only_tweens_that_touch_that_end() {
    let peak = curve("back_out").at(0.5);
    let eased = |clip: Anim<f64>| clip.ease(curve("back_out")).unwrap();
    let near = |clip: Anim<f64>, expected: f64| {
        let actual = clip.at(clip.length().finite().unwrap().seconds() / 2.0).unwrap();
        assert!((actual - expected).abs() < 1e-9, "{actual} ≠ {expected}");
    };
    near(eased(ramp(0.0, 1.0, "1").stretch(time("3")).unwrap()), peak);
    near(eased(ramp(1.0, 0.0, "1").reverse().unwrap()), peak);
    near(eased(ramp(0.0, 1.0, "1").then(&ramp(1.0, 2.0, "1")).unwrap()), 2.0 * peak);
    near(eased(ramp(0.0, 1.0, "1").looped_times(2).unwrap()), 2.0 * peak - 1.0);
    near(eased(ramp(0.0, 1.0, "1").hold(time("0.01")).unwrap()), 1.0);
    near(eased(ramp(0.0, 1.0, "1").zip(&ramp(0.0, 0.0, "2"), |a, b| a + b)), 1.0);
    near(eased(Anim::from_fn(Time::ONE, |t| t).unwrap()), 1.0);
}

#[test]
fn a_remapped_flipbook_reverses_like_any_other() {
    let book = Anim::frames(0..4, time("4")).unwrap();
    let backwards = book.remap(&ramp(0.0, 1.0, "4")).unwrap().reverse().unwrap();
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(|t| backwards.at(t).unwrap()), [3, 2, 1, 0]);
    let parked = book.remap(&Anim::still(0.5).hold(Time::ONE).unwrap()).unwrap();
    assert_eq!([0.0, 1.0].map(|t| parked.at(t).unwrap()), [2, 2]);
}

#[test]
fn intros_and_periods_follow_every_combinator() {
    let cycle = |intro, period| Length::Endless(Some(Cycle { intro: time(intro), period: time(period) }));
    let round = ramp(0.0, 1.0, "0.4").looped();
    let led = ramp(0.0, 1.0, "0.5").then(&round).unwrap();
    assert_eq!(led.zip(&ramp(0.0, 1.0, "5/11").looped(), f64::max).length(), cycle("0.5", "10"));
    assert_eq!(round.zip(&ramp(0.0, 1.0, "3"), f64::max).length(), cycle("3", "0.4"));
    assert_eq!(led.stretch(time("2")).unwrap().delay(time("1")).unwrap().length(), cycle("2", "0.8"));
    assert_eq!(led.offset(time("0.2")).unwrap().length(), cycle("0.3", "0.4"));
    assert_eq!(round.offset(time("-0.1")).unwrap().length(), cycle("0", "0.4"));
    assert!((round.offset(time("-0.1")).unwrap().at(0.0).unwrap() - 0.75).abs() < 1e-9);
    assert_eq!(round.zip(&Anim::endless(|t| t), f64::max).length(), Length::Endless(None));
    assert_eq!(round.reverse().unwrap_err(), TimeError::Endless);
}

#[test]
fn cuts_follow_time_warps() {
    let book = Anim::frames(0..2, time("10")).unwrap().hold(time("0.3")).unwrap();
    let warped = book.reverse().unwrap().stretch(time("2")).unwrap().looped();
    assert_eq!(warped.cuts(Time::ZERO, time("1.7")), Some(["0.6", "0.8", "1", "1.6"].map(time).to_vec()));
    assert_eq!(book.zip(&ramp(0.0, 1.0, "1"), |a, _| a).cuts(Time::ZERO, Time::ONE), None);
}

#[test]
fn a_shared_clip_is_computed_once_per_instant_and_copy() {
    let calls = Arc::new(AtomicU32::new(0));
    let counter = calls.clone();
    let leaf = Anim::from_fn(Time::ONE, move |_| counter.fetch_add(1, Ordering::Relaxed)).unwrap();
    let leaf = leaf.zip(&Anim::copy_index(), |_, index| index);
    let doubled = (0..60).fold(leaf, |clip, _| clip.zip(&clip, u32::max));
    assert_eq!(doubled.copies(3).at(0.5), Ok(vec![0, 1, 2]));
    assert_eq!(calls.load(Ordering::Relaxed), 3);
}

#[test]
fn sampling_stops_at_its_budget_or_when_cancelled() {
    let delays = (1..60).map(|k| Time::new(1, 1 << k).unwrap());
    let fan = delays.fold(ramp(0.0, 1.0, "4"), |clip, by| clip.zip(&clip.delay(by).unwrap(), f64::max));
    assert!(fan.at(2.0).unwrap_err().to_string().contains("limit"));

    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Sampler::with_cancel(cancel).sample(&ramp(0.0, 1.0, "1"), 0.5).is_err());
}

#[test]
fn a_very_long_chain_samples_and_drops_on_a_small_stack() {
    let work = || {
        let chain = (0..50_000).fold(ramp(0.0, 1.0, "1"), |clip, _| clip.reverse().unwrap().map(|x| x + 1.0));
        chain.at(0.25).unwrap()
    };
    let result = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
    assert_eq!(result, 50_000.25);
}
