//! Seeded random shaders give the same pixels on both renderers, and those that plain arithmetic gives.
//! `RANDOM_KERNELS` and `RANDOM_SEED` choose the run.

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::*;

const SECONDS: f64 = 0.3;
/// A kernel may have many thresholds, and a pixel may lie on any of them.
const MOST_UNLIKE: f64 = 0.02;

/// A number's text in a script, and its value at a pixel if that can be worked out here.
struct Term {
    text: String,
    value: Option<Box<dyn Fn(Pixel) -> f64>>,
}

type Pixel = ([f64; 2], [f64; 4]);
type Leaf = (&'static str, fn(Pixel) -> f64);
type Function = (&'static str, fn([f64; 3]) -> f64);

/// `A`, `B` and `C` stand for terms. The odd numbers keep whole pictures off a threshold.
const FUNCTIONS: [Function; 21] = [
    ("(A + B)", |[a, b, _]| a + b),
    ("(A - B)", |[a, b, _]| a - b),
    ("(A * B + C)", |[a, b, c]| a * b + c),
    ("(A / (0.3 + abs(B)))", |[a, b, _]| a / (0.3 + b.abs())),
    ("((A + 0.0137) % 0.71)", |[a, ..]| (a + 0.0137) % 0.71),
    ("sin(A * 5)", |[a, ..]| (a * 5.0).sin()),
    ("cos(A)", |[a, ..]| a.cos()),
    ("tanh(A)", |[a, ..]| a.tanh()),
    ("asin(clamp(A, -0.9, 0.9))", |[a, ..]| a.clamp(-0.9, 0.9).asin()),
    ("atan2(A + 0.0137, B)", |[a, b, _]| (a + 0.0137).atan2(b)),
    ("sqrt(abs(A) + 0.01)", |[a, ..]| (a.abs() + 0.01).sqrt()),
    ("exp(min(A, 1))", |[a, ..]| a.min(1.0).exp()),
    ("ln(abs(A) + 0.1)", |[a, ..]| (a.abs() + 0.1).ln()),
    ("pow(abs(A) + 0.1, clamp(B, -1, 2))", |[a, b, _]| (a.abs() + 0.1).powf(b.clamp(-1.0, 2.0))),
    ("max(A, B)", |[a, b, _]| a.max(b)),
    ("mix(A, B, C)", |[a, b, c]| a + (b - a) * c),
    ("fract(A + 0.0137)", |[a, ..]| (a + 0.0137).rem_euclid(1.0)),
    ("floor(A * 2.7 + 0.0137)", |[a, ..]| (a * 2.7 + 0.0137).floor()),
    ("step(0.3137, A)", |[a, ..]| (a >= 0.3137).into()),
    ("select(A < 0.4137, B, C)", |[a, b, c]| if a < 0.4137 { b } else { c }),
    ("vec2(A, B).rotated(30).y", |[a, b, _]| 0.5 * a + 0.75_f64.sqrt() * b),
];
const LEAVES: [Leaf; 9] = [
    ("px.uv.x", |([u, _], _)| u),
    ("px.uv.y", |([_, v], _)| v),
    ("px.color.r", |(_, color)| color[0]),
    ("px.color.a", |(_, color)| color[3]),
    ("px.color.brightness", |(_, color)| brightness(color)),
    ("px.k", |_| SECONDS),
    ("0.0", |_| 0.0),
    ("1.0", |_| 1.0),
    ("(-0.6)", |_| -0.6),
];
/// Only the renderers can work these out.
const READINGS: [&str; 4] = [
    "noise(px.position / 5 + vec2(A, B), 3)",
    "(random(px.position) * A)",
    "px.at(px.position + vec2(A, 0.3) / 4).g",
    "(px.other.color.b - A)",
];

fn term(dice: &mut SmallRng, depth: u32, may_read: bool) -> Term {
    if depth == 0 || dice.random_ratio(1, 8) {
        let (text, value) = *LEAVES.choose(dice).unwrap();
        return Term { text: text.to_owned(), value: Some(Box::new(value)) };
    }
    let [a, b, c] = [(); 3].map(|()| term(dice, depth - 1, may_read));
    let filled = |form: &str| {
        let part = |letter: char| match letter {
            'A' => a.text.clone(),
            'B' => b.text.clone(),
            'C' => c.text.clone(),
            other => other.to_string(),
        };
        form.chars().map(part).collect()
    };
    if may_read && dice.random_ratio(1, 4) {
        return Term { text: filled(READINGS.choose(dice).unwrap()), value: None };
    }
    let (form, function) = *FUNCTIONS.choose(dice).unwrap();
    let text = filled(form);
    let values = a.value.zip(b.value).zip(c.value);
    Term { text, value: values.map(|((a, b), c)| Box::new(move |at| function([a(at), b(at), c(at)])) as _) }
}

#[test]
fn random_kernels_give_the_same_pixels_on_both_renderers() {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("RANDOM_SEED", 0);
    let count = setting("RANDOM_KERNELS", 60);
    let art = speckles();
    let mut studio = Studio::new(&art);
    let mut checked = 0;
    for seed in first..first + count {
        let mut dice = SmallRng::seed_from_u64(seed);
        studio.canvas["pixel_art"] = dice.random::<bool>().into();
        let channels = [(); 4].map(|()| term(&mut dice, 4, seed % 2 == 1));
        let texts = channels.each_ref().map(|channel| format!("0.55 + 0.45 * sin({})", channel.text));
        let body = format!("rgba({})", texts.join(",\n"));
        let nodes = studio.shader(&body);
        let [gpu, cpu] = studio.on_each(&nodes, SECONDS);
        assert!(share_unlike(&gpu, &cpu) <= MOST_UNLIKE, "the renderers differ on seed {seed}: {body}");
        if let [Some(r), Some(g), Some(b), Some(a)] = channels.map(|channel| channel.value) {
            let expected = by_formula(&art, |uv, color| {
                [&r, &g, &b, &a].map(|own| 0.55 + 0.45 * own((uv, color)).sin())
            });
            assert!(
                share_unlike(&cpu, &expected) <= MOST_UNLIKE,
                "seed {seed} is worked out wrongly: {body}"
            );
            checked += 1;
        }
    }
    assert!(checked >= count / 2);
}
