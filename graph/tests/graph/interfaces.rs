//! Ranges, counters and panels.

use flipwire_graph::{
    Compiled, Paint, Quad, Value,
    kurbo::{Affine, Rect},
};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::{
    art::project_with,
    project::{Project, assert_numbers, assert_reports, compile, merged, point, quads},
};

#[test]
fn a_range_is_clamped_eased_reversed_or_a_threshold() {
    let compiled = compile(json!({
        "hp": ["tween", { "from": -50, "to": 150, "duration": 4 }],
        "eased": ["map_range", { "value": "@hp", "from": [0, 100], "low": 10, "high": 20, "curve": "quad_in" }],
        "free": ["map_range", { "value": "@hp", "from": [100, 0], "high": [10, -20], "clamp": false }],
        "step": ["map_range", { "value": "@hp", "from": [50, 50], "clamp": false }],
    }));
    assert_numbers(&compiled, "eased", &[(0.0, 10.0), (2.0, 12.5), (4.0, 20.0)]);
    assert_eq!(point(&compiled, "free", 0.0), (15.0, -30.0).into());
    assert_numbers(&compiled, "step", &[(1.9, 0.0), (2.0, 1.0), (4.0, 1.0)]);
}

/// A row of cells of 4 × 6, in which the first `drawn` hold an orange block of 3 × 5.
fn counter(cells: u32, drawn: u32, ports: Json) -> Compiled {
    let mut project = Project::new();
    let pixel =
        |x: u32, y: u32| Rgba(if x % 4 < 3 && y < 5 && x / 4 < drawn { [255, 128, 0, 255] } else { [0; 4] });
    RgbaImage::from_fn(4 * cells, 6, pixel).save(project.folder.path().join("digits.png")).unwrap();
    project.compile(json!({ "it": ["digits", merged(json!({ "source": "digits.png" }), ports)] }))
}

/// Each cell as a hexadecimal digit, and each sign that is drawn to match as its size.
fn spelt(compiled: &Compiled) -> String {
    let sign = |quad: &Quad| match quad.texture.paint() {
        Paint::Image { cell, .. } => format!("{:x}", cell.origin[0] / 4),
        _ => {
            assert_eq!(quad.colors[0].to_bytes(), [255, 128, 0, 255]);
            format!("[{}x{}]", quad.bounds().width(), quad.bounds().height())
        }
    };
    quads(compiled, "it", 0.0).iter().map(sign).collect()
}

#[test]
fn a_sheet_gives_its_own_signs_or_gets_some_to_match() {
    let ports = json!({ "value": -1234.56, "decimals": 1, "width": 5, "separator": ",", "cell": [4, 6] });
    assert_eq!(spelt(&counter(13, 13, ports.clone())), "a01c234b6");
    assert_eq!(spelt(&counter(13, 11, ports.clone())), "a01[1x2]234[1x1]6");
    assert_eq!(spelt(&counter(10, 10, ports)), "[3x1]01[1x2]234[1x1]6");
    assert_eq!(spelt(&counter(10, 10, json!({ "value": -0.4 }))), "0");

    let spaced = counter(10, 10, json!({ "value": 1000, "separator": " ", "spacing": 1, "align": "right" }));
    let lefts: Vec<f64> = quads(&spaced, "it", 0.0).iter().map(|quad| quad.bounds().x0).collect();
    assert_eq!(lefts, [-22.0, -14.0, -9.0, -4.0]);
}

#[test]
fn a_sheet_that_cannot_give_digits_says_why() {
    assert_reports(&counter(9, 9, json!({ "cell": [4, 6] })), &["error", "port `cell`", "fits 9 times"]);
    assert_reports(&counter(13, 13, json!({})), &["error", "port `cell`", "not a row of ten"]);
    assert_reports(&counter(10, 0, json!({})), &["error", "port `source`", "blank"]);
    assert_reports(&counter(10, 10, json!({ "separator": "_" })), &["warning", "port `separator`", "`_`"]);
    assert_reports(&counter(10, 10, json!({ "point": "123456789" })), &["port `point`", "limit"]);
}

#[test]
fn digits_of_a_font_keep_their_places_and_look_as_text_does() {
    let font = r#"info size=8
common lineHeight=8 base=8
page id=0 file="page.png"
char id=49 x=0 y=0 width=2 height=8 xoffset=0 yoffset=0 xadvance=2 page=0
char id=56 x=0 y=0 width=6 height=8 xoffset=0 yoffset=0 xadvance=6 page=0"#;
    let compiled =
        project_with(&[("thin.fnt", font.as_bytes())]).with_image("page.png", 8, 8).compile(json!({
            "count": ["tween", { "from": 118, "to": 888 }],
            "pixels": ["digits", { "value": "@count", "font": "thin.fnt", "size": 8, "align": "left" }],
            "digits": ["digits", { "value": 2048 }],
            "text": ["text", { "text": "2048" }],
        }));
    let middles = |wire, seconds| -> Vec<_> {
        quads(&compiled, wire, seconds)
            .iter()
            .map(|quad| (quad.bounds().center().to_vec2() * 64.0).round())
            .collect()
    };
    assert_eq!(middles("pixels", 0.0).len(), 3);
    assert_eq!(middles("pixels", 0.0), middles("pixels", 1.0));
    assert_eq!(middles("digits", 0.0), middles("text", 0.0));
}

/// `art` is 9 × 7, and `through` may change it before it is cut.
fn panel(through: Json, ports: Json) -> Compiled {
    let usual = json!({ "clip": "@through", "border": [2, 4, 4, 2], "size": [20, 12], "pivot": [0, 0] });
    Project::new().with_image("art.png", 9, 7).compile(json!({
        "art": ["image", { "source": "art.png", "pivot": [0, 0] }],
        "through": [through[0], merged(json!({ "clip": "@art" }), through[1].clone())],
        "it": ["nine_slice", merged(usual, ports)],
    }))
}

fn plain_panel(ports: Json) -> Compiled {
    panel(json!(["transform", {}]), ports)
}

/// The width of each column and the height of each row.
fn bands(compiled: &Compiled) -> [[f64; 3]; 2] {
    let quads = quads(compiled, "it", 0.0);
    assert_eq!(quads.len(), 9);
    [
        [0, 1, 2].map(|index| quads[index].bounds().width()),
        [0, 3, 6].map(|index| quads[index].bounds().height()),
    ]
}

/// The left, top, width and height of each quad's pixels.
fn cells(compiled: &Compiled) -> Vec<[u32; 4]> {
    let cell = |quad: &Quad| match quad.texture.paint() {
        Paint::Image { cell, .. } => [cell.origin[0], cell.origin[1], cell.size[0], cell.size[1]],
        other => panic!("{other:?}"),
    };
    quads(compiled, "it", 0.0).iter().map(cell).collect()
}

#[test]
fn a_panel_is_nine_cells_of_its_image_whose_corners_shrink_only_when_they_must() {
    let usual = plain_panel(json!({}));
    assert_eq!(bands(&usual), [[2.0, 14.0, 4.0], [4.0, 6.0, 2.0]]);
    assert_eq!([0, 4, 8].map(|index| cells(&usual)[index]), [[0, 0, 2, 4], [2, 4, 3, 1], [5, 5, 4, 2]]);
    assert_eq!(bands(&plain_panel(json!({ "size": [3, 12] }))), [[1.0, 0.0, 2.0], [4.0, 6.0, 2.0]]);
    assert_eq!(bands(&plain_panel(json!({ "border": [3, 1] }))), [[3.0, 14.0, 3.0], [1.0, 10.0, 1.0]]);
    assert_eq!(bands(&plain_panel(json!({ "border": null }))), [[3.0, 14.0, 3.0], [2.0, 8.0, 2.0]]);
    assert_eq!(cells(&plain_panel(json!({ "border": [4, 3, 5, 4] })))[4], [3, 2, 1, 1]);
    assert_eq!(cells(&panel(json!(["transform", { "scale": [-1, 1] }]), json!({})))[0], [7, 0, 2, 4]);

    assert_reports(&plain_panel(json!({ "border": [1, 2, 3] })), &["error", "port `border`", "not 3"]);
    assert_reports(&plain_panel(json!({ "border": 5 })), &["warning", "port `border`", "9 × 7"]);
}

#[test]
fn on_pixel_art_a_panel_of_any_size_has_whole_corners_and_no_seams() {
    for tenths in 190..=210 {
        let compiled = plain_panel(json!({ "size": f64::from(tenths) / 10.0, "pivot": [0.5, 0.5] }));
        for to_pixels in [Affine::IDENTITY, Affine::translate((0.5, 0.3)), Affine::FLIP_X] {
            let row: Vec<[f64; 2]> = quads(&compiled, "it", 0.0)[..3]
                .iter()
                .map(|quad| [0, 1].map(|corner| (quad.snapped(to_pixels)[corner].x * 1e6).round() / 1e6))
                .collect();
            assert!(row.as_flattened().iter().all(|edge| edge.fract() == 0.0), "{row:?}");
            assert_eq!([row[0][1], row[1][1]], [row[1][0], row[2][0]]);
            assert_eq!([row[0], row[2]].map(|[from, to]| (to - from).abs()), [2.0, 4.0]);
        }
    }
}

#[test]
fn a_panel_carries_anchors_and_draws_effects_in_layers() {
    let anchored = panel(json!(["anchor", { "name": "close", "position": [8, 1] }]), json!({}));
    let Ok(Value::Picture(clip)) = anchored.value("it") else { panic!() };
    assert_eq!(clip.at(0.0).unwrap().anchors().unwrap()[0].position, (19.0, 1.0).into());
    assert_eq!(cells(&anchored).len(), 9);

    let layered = quads(&panel(json!(["layer", {}]), json!({})), "it", 0.0);
    let Paint::Layer { frame, .. } = layered[4].texture.paint() else { panic!() };
    assert_eq!(
        [*frame, layered[4].bounds()],
        [Rect::new(2.0, 4.0, 5.0, 5.0), Rect::new(2.0, 4.0, 16.0, 10.0)]
    );
}

#[test]
fn a_panel_takes_its_bounds_and_border_from_a_slice() {
    let area = |x, y, w, h| json!({ "x": x, "y": y, "w": w, "h": h });
    let slice = |name, bounds, center| json!({ "name": name, "keys": [{ "frame": 0, "bounds": bounds, "center": center }] });
    let slices =
        [slice("box", area(0, 0, 8, 8), area(3, 3, 2, 2)), slice("tip", area(10, 1, 6, 6), area(1, 2, 2, 3))];
    let atlas = json!({ "frames": [{ "filename": "ui", "frame": area(0, 0, 16, 8) }], "meta": { "image": "ui.png", "slices": slices } });
    let cut = |slice: Json| {
        project_with(&[("ui.json", atlas.to_string().as_bytes())]).with_image("ui.png", 16, 8).compile(
            json!({
                "art": ["image", { "source": "ui.json" }],
                "doubled": ["transform", { "clip": "@art", "scale": 2 }],
                "it": ["nine_slice", { "clip": "@doubled", "size": 40, "slice": slice }],
            }),
        )
    };
    assert_eq!(bands(&cut(Json::Null)), [[6.0, 28.0, 6.0]; 2]);
    assert_eq!(bands(&cut("tip".into())), [[2.0, 32.0, 6.0], [4.0, 34.0, 2.0]]);
    assert_eq!(cells(&cut("tip".into()))[0], [10, 1, 1, 2]);
    assert_reports(&cut("tpi".into()), &["error", "port `slice`", "did you mean `tip`"]);
}

#[test]
fn a_script_calls_all_three() {
    let script = b"fn build(p) {
        let hp = tween(0, 100, 1);
        stack([rect().nine_slice([1, 2, 3, 4], hp.map_range(vec2(0, 100), 10, 50)), hp.digits(#{ width: 4 })])
    }";
    let compiled = project_with(&[("bar.rhai", script)]).compile(json!({ "it": ["bar.rhai", {}] }));
    let quads = quads(&compiled, "it", 1.0);
    assert_eq!((quads.len(), quads[4].bounds().size()), (13, (46.0, 44.0).into()));
}
