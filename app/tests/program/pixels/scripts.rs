//! Shaders in scripts.

use super::*;

impl Studio {
    /// Nodes whose `it` shades the art. The body starts on line 4, and `px.k` runs from 0 to 1 in a second.
    pub(super) fn shader(&self, body: &str) -> Json {
        let script = format!(
            "fn inputs() {{ [picture(\"clip\")] }}\nfn build(p) {{\n\
             shader(p.clip, #{{ k: tween(0, 1), other: p.clip.transform(vec2(1, 0)) }}, |px| {{\n{body}\n}})\n}}"
        );
        fs::write(self.path().join("own.rhai"), script).unwrap();
        json!({ "it": ["own.rhai", { "clip": "@art" }] })
    }
}

#[test]
fn a_shader_reads_its_pixel_its_inputs_and_other_places() {
    type Formula = fn([f64; 2], [f64; 4]) -> [f64; 4];
    let cases: [(&str, Formula); 6] = [
        ("rgba(px.uv.x, px.position.y / px.size.y, px.k, 1)", |[u, v], _| [u, v, 0.25, 1.0]),
        ("let c = px.color; c.g = 1 - c.r; c.a /= 2; c", |_, [r, _, b, _]| [r, 1.0 - r, b, 0.5]),
        ("px.other.at(px.position + vec2(1, 0))", |_, color| color),
        ("let sum = 0; for i in 0..4 { sum += px.k * i / 2; } rgb(sum, 0, 0)", |_, _| [0.75, 0.0, 0.0, 1.0]),
        ("select(px.uv.x < 0.5 & !(px.uv.y < 0.5) | px.k > 1, px.color, color(\"red\"))", |[u, v], color| {
            if u < 0.5 && v > 0.5 { color } else { [1.0, 0.0, 0.0, 1.0] }
        }),
        ("rgb(0 * sqrt(px.uv.x - 0.5), 0 * ln(px.uv.y - 0.5), 1)", |[u, v], _| {
            [0.0, 0.0, 1.0, (u.min(v) > 0.5).into()]
        }),
    ];
    let mut studio = Studio::new(&speckles());
    for (body, formula) in cases {
        let nodes = studio.shader(body);
        assert_eq!(
            share_unlike(&studio.draw_at(&nodes, 0.25), &by_formula(&speckles(), formula)),
            0.0,
            "{body}"
        );
    }
}

#[test]
fn what_cannot_be_traced_is_an_error_at_its_line() {
    let studio = Studio::new(&speckles());
    for (body, advice) in [
        ("if px.color.a > 0.5 { px.color } else { rgb(1, 0, 0) }", "select"),
        ("let c = px.color; while c.a > 0 { c.a -= 0.1; } c", "select"),
        ("select(px.uv.x > 0 && px.uv.y > 0, px.color, px.color)", "`&`"),
        ("switch px.uv.x > 0.5 { true => px.color, _ => rgb(1, 0, 0) }", "select"),
        ("switch floor(px.uv.x * 2) { 0 => px.color, _ => rgb(1, 0, 0) }", "select"),
        ("px.colour", "color"),
        ("px.color * tween(0, 1)", "inputs"),
        ("let v = px.uv.x; loop { v = sin(v); }", "limit"),
    ] {
        let said = studio.refusal(studio.shader(body));
        assert!(said.contains("own.rhai:4") && said.contains(advice), "{body}: {said}");
    }
    assert!(studio.refusal(studio.shader("px.uv")).contains("must give a colour"));
}

#[test]
fn a_scripts_own_functions_keep_their_names() {
    let mut studio = Studio::new(&speckles());
    let script = "fn inputs() { [] }
        fn step(a, b) { a + b } fn select(a, b, c) { c } fn tile(a) { a } fn shader(a, b) { rect(#{ size: 99, color: b }) }
        fn build(p) { shader(0, rgb(step(0.5, 0.5), select(true, 1, 0), tile(1))) }";
    fs::write(studio.path().join("own.rhai"), script).unwrap();
    assert_eq!(studio.draw(json!(["own.rhai", {}]))[(1, 1)].0, [255, 0, 255, 255]);
}

#[test]
fn the_bundled_shaders_move_and_come_back() {
    let mut studio = Studio::new(&speckles());
    for (kind, mut ports, busy, end) in [
        ("heat_haze", json!({}), 0.7, 1.99999),
        ("shock_wave", json!({ "radius": 30 }), 0.3, 0.8),
        ("shine", json!({}), 1.2, 1.49999),
        ("scanlines", json!({ "roll": true }), 0.25, 0.49999),
    ] {
        ports["clip"] = "@art".into();
        let nodes = json!({ "it": [kind, ports] });
        let [first, middle, last] = [0.0, busy, end].map(|seconds| studio.draw_at(&nodes, seconds));
        assert!(share_unlike(&first, &middle) > 0.2 && share_unlike(&first, &last) == 0.0, "{kind}");
    }
}
