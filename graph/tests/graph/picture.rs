//! Pictures and draw lists.

use std::collections::HashSet;

use flipwire_graph::{
    Color, DrawList, Mix, Picture, Texture, Value,
    kurbo::{Affine, Rect},
};
use proptest::prelude::*;
use serde_json::json;

use crate::project::{compile, quads};

#[test]
fn quads_know_their_node_and_keep_their_key_as_they_move() {
    let compiled = compile(json!({
        "box": ["rect", {}],
        "twin": ["rect", {}],
        "slide": ["tween", { "to": [10, 0] }],
        "moved": ["transform", { "clip": "@box", "position": "@slide" }],
        "brief": ["hold", { "clip": "@twin", "by": 0.5 }],
        "all": ["stack", { "clips": ["@brief", "@moved", "@moved"], "ended": "hide" }],
    }));
    let Value::Picture(clip) = compiled.value("all").unwrap() else { panic!() };
    let origins = |seconds: f64| {
        let mut list = DrawList::with_origins();
        list.fill(&clip.at(seconds).unwrap()).unwrap();
        list.origins().to_vec()
    };
    let early = origins(0.0);
    let late = origins(0.75);
    assert_eq!(early.iter().map(|origin| origin.node().unwrap()).collect::<Vec<_>>(), ["twin", "box", "box"]);
    assert_eq!(early.iter().map(|origin| origin.key()).collect::<HashSet<_>>().len(), 3);
    assert_eq!([early[1].key(), early[2].key()], [late[0].key(), late[1].key()]);
}

#[test]
fn a_picture_that_doubles_sixty_times_is_refused_not_flattened() {
    let dot = Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 1.0, 1.0));
    let huge = (0..60).fold(dot, |picture, _| Picture::stack(vec![picture.clone(), picture]));
    assert!(DrawList::default().fill(&huge).unwrap_err().to_string().contains("limit"));
}

#[test]
fn a_fade_to_clear_keeps_its_hue() {
    let red: Color = "red".parse().unwrap();
    assert_eq!(red.mix(Color::CLEAR, 0.5), Color([1.0, 0.0, 0.0, 0.5]));
    assert_eq!(red.mix(Color::WHITE, 1.5), Color::WHITE);
    assert!("fade".parse::<Color>().is_err());
}

#[test]
fn corners_that_overflow_never_reach_a_draw_list() {
    let compiled = compile(json!({
        "letters": ["text", { "width": 1e300, "pivot": [7, 0], "scale": 1e8 }],
        "speck": ["rect", { "size": 1e-300 }],
        "large": ["transform", { "clip": "@speck", "scale": 1e300 }],
        "larger": ["transform", { "clip": "@large", "scale": 1e300 }],
    }));
    let Value::Picture(letters) = compiled.value("letters").unwrap() else { panic!() };
    let message = letters.at(0.0).unwrap_err().to_string();
    assert!(message.contains("`letters`") && message.contains("too large"), "{message}");
    assert_eq!(["large", "larger"].map(|id| quads(&compiled, id, 0.0).len()), [1, 0]);
}

/// A sprite about its middle, which stands this many half pixels from (0, 0).
fn part([width, height]: [u8; 2], [x, y]: [i8; 2]) -> Picture {
    let frame = Rect::from_center_size((0.0, 0.0), (f64::from(width), f64::from(height)));
    Picture::sprite(Texture::solid(), frame)
        .transformed(Affine::translate((f64::from(x) / 2.0, f64::from(y) / 2.0)))
}

fn snapped(picture: &Picture) -> Vec<Rect> {
    let mut list = DrawList::default();
    list.fill(picture).unwrap();
    let corners = list.quads().iter().map(|quad| quad.snapped(Affine::IDENTITY));
    corners.map(|[a, _, c, _]| Rect::from_points(a, c)).collect()
}

proptest! {
    #[test]
    fn mirrored_pixel_art_is_the_exact_mirror_image(
        parts in prop::collection::vec(([1..9_u8, 1..9_u8], any::<[i8; 2]>(), any::<bool>()), 1..5),
        mirror in prop::sample::select(vec![Affine::FLIP_X, Affine::FLIP_Y]),
    ) {
        let part = |&(size, place, is_flipped)| part(size, place).transformed(if is_flipped { Affine::FLIP_X } else { Affine::IDENTITY });
        let figure = Picture::stack(parts.iter().map(part).collect());
        let expected: Vec<Rect> = snapped(&figure).into_iter().map(|area| mirror.transform_rect_bbox(area)).collect();
        prop_assert_eq!(snapped(&figure.transformed(mirror)), expected);
    }
}

#[test]
fn a_quarter_turn_is_no_mirror() {
    for sign in [1.0, -1.0] {
        let turned = part([5, 3], [0, 0]).transformed(Affine::new([0.0, sign, -sign, 0.0, 0.0, 0.0]));
        assert_eq!(snapped(&turned), [Rect::new(-2.0, -3.0, 1.0, 2.0)]);
        assert_eq!(snapped(&turned.transformed(Affine::FLIP_X)), [Rect::new(-1.0, -3.0, 2.0, 2.0)]);
    }
}

#[test]
fn a_mirrored_wing_stays_with_its_twin_and_art_on_the_grid_stays_there() {
    let wing = part([4, 4], [4, 0]);
    let wings = Picture::stack(vec![wing.clone().transformed(Affine::FLIP_X), wing]);
    for x in [0.0, 0.25, 0.5, 0.75] {
        let [left, right] = snapped(&wings.clone().transformed(Affine::translate((x, 0.0))))[..] else {
            panic!()
        };
        assert_eq!(left.x1, right.x0);
    }
    let moved = part([3, 3], [0, 0]).transformed(Affine::FLIP_X).transformed(Affine::translate((1.5, 1.5)));
    assert_eq!(snapped(&moved), [Rect::new(0.0, 0.0, 3.0, 3.0)]);
}

#[test]
fn a_colour_may_be_named_in_any_case_and_inside_a_function() {
    let hex = |css: &str| css.parse::<flipwire_graph::Color>().ok().map(|color| color.to_string());
    assert_eq!(hex(" RebeccaPurple\t").unwrap(), "#663399");
    assert_eq!(hex("DarkSlateGrey").unwrap(), "#2f4f4f");
    assert_eq!(hex("transparent").unwrap(), "#00000000");
    assert_eq!(hex("rgb(from tomato b g r / 0.2)").unwrap(), "#4763ff33");
    for wrong in ["red00", "#red", "red blue", "fade", ""] {
        assert_eq!(hex(wrong), None, "{wrong}");
    }
}
