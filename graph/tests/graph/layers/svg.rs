//! An SVG file's top-level groups.

use flipwire_graph::kurbo::Rect;

use super::{CLEAR, Pixel, RED, assert_shows, open};
use crate::{art::project_with, project::assert_reports};

/// Four pixels wide, and twice that in its own units.
fn file(attributes: &str, body: &str) -> Vec<u8> {
    let names =
        r#"xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;
    format!(r#"<svg {names} width="4" height="1" viewBox="0 0 8 2" fill="red" {attributes}>{body}</svg>"#)
        .into()
}

fn dot(at: usize) -> String {
    format!(r#"<rect x="{}" width="2" height="2"/>"#, 2 * at)
}

fn only(at: usize) -> [Pixel; 4] {
    std::array::from_fn(|index| if index == at { RED } else { CLEAR })
}

#[test]
fn a_group_is_named_by_its_id_or_its_label() {
    let starts = [r#"id="a" inkscape:label="b""#, r#"id="b""#, r#"inkscape:label="arm""#, r#"id="a""#];
    let groups: String =
        starts.iter().enumerate().map(|(at, start)| format!("<g {start}>{}</g>", dot(at))).collect();
    let file = file("", &groups);
    assert_shows(&file, "", &[RED; 4]);
    let listed = project_with(&[("art", &file)]).compiler.layers("art").unwrap().layers;
    assert_eq!(listed.iter().map(|layer| layer.path.as_str()).collect::<Vec<_>>(), ["a#1", "b", "arm", "/a"]);
    for (at, layer) in listed.iter().enumerate() {
        assert_shows(&file, &layer.path, &only(at));
    }
    assert_reports(&open(&file, "a"), &["error", "2 layers called `a`"]);
}

#[test]
fn a_group_shows_however_it_was_hidden_but_not_what_is_hidden_in_it() {
    for hiding in
        [r#"display="none""#, r#"style="display:none;""#, "style='visibility:hidden'", r#"class="off""#]
    {
        let inside = format!(r#"{}<g display="none">{}</g>"#, dot(1), dot(2));
        let file =
            file("", &format!(r#"<style>.off {{ display: none }}</style><g id="a" {hiding}>{inside}</g>"#));
        assert_shows(&file, "", &[CLEAR; 4]);
        assert_shows(&file, "a", &only(1));
        assert!(!project_with(&[("art", &file)]).compiler.layers("art").unwrap().layers[0].is_visible);
    }
}

#[test]
fn a_group_is_bounded_by_what_shows_of_it() {
    let clip = format!(r#"<clipPath id="window">{}</clipPath>"#, dot(2));
    let groups = format!(
        r#"{clip}<g id="moved" transform="translate(2)">{}</g><g id="cut" clip-path="url(#window)">
           <rect width="8" height="2"/></g><g id="outside">{}</g><g id="empty"/>"#,
        dot(0),
        dot(9),
    );
    let bytes = file("", &groups);
    let listed = project_with(&[("art", &bytes)]).compiler.layers("art").unwrap().layers;
    let pixel = |left: f64| Some(Rect::new(left, 0.0, left + 1.0, 1.0));
    assert_eq!(
        listed.iter().map(|layer| layer.bounds).collect::<Vec<_>>(),
        [pixel(1.0), pixel(2.0), None, None]
    );
    assert_shows(&bytes, "cut", &only(2));
    assert_shows(&bytes, "empty", &[CLEAR; 4]);
    assert_reports(&open(&file(r#"opacity="0.5""#, &groups), "moved"), &["warning", "whole picture"]);
}
