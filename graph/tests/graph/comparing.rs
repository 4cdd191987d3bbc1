//! Whole numbers and decimals mix in everything of a script's that compares.

use crate::{
    project::assert_reports,
    script::{assert_gives, run},
};

#[track_caller]
fn assert_true(claims: &[&str]) {
    for claim in claims {
        assert_gives(&[(&format!("let is_so = {{ {claim} }}; if is_so {{ 1 }} else {{ 0 }}"), 1.0)]);
    }
}

#[test]
fn every_way_to_sort_mixes_them() {
    assert_true(&[
        "let a = [2.5, 1, 3]; a.sort_by(|x, y| x - y); a == [1, 2.5, 3]",
        "let a = [0.5, 0.25, 0.75]; a.sort_by(|x, y| y - x); a == [0.75, 0.5, 0.25]",
        "let a = [2.5, 1, 3]; a.sort_desc(); a == [3, 2.5, 1]",
        "let a = [2.5, 1, 3]; a.order() == [1, 2.5, 3] && a == [2.5, 1, 3]",
        "[2.5, 1, 3].order_desc() == [3, 2.5, 1]",
        "[2.5, 1, 3].order(|x, y| x - y) == [1, 2.5, 3]",
        "let a = [2.5, 1, 3]; a.order_by(|x, y| y - x) == [3, 2.5, 1] && a[0] == 2.5",
        "[[2.5, 0], [1, 1], [2, 2]].order_by(|x, y| x[0] - y[0]).map(|x| x[1]) == [1, 2, 0]",
    ]);
    let by_name = "let a = [0.5, 0.25, 1]; a.sort(\"gap\"); a[0] }\nfn gap(x, y) { x - y";
    assert_gives(&[(by_name, 0.25)]);
}

#[test]
fn what_sorted_well_before_still_does() {
    assert_true(&[
        "['b', 'c', 'a'].order() == ['a', 'b', 'c'] && [\"b\", \"a\", \"c\"].order_desc() == [\"c\", \"b\", \"a\"]",
        "[true, false].order() == [false, true] && [[1]].order() == [[1]] && [].order() == []",
        "[9007199254740993, 9007199254740992].order()[0] == 9007199254740992",
        "[21, 10, 20, 11].order_by(|x, y| div(x, 10) < div(y, 10)) == [10, 11, 21, 20]",
        "[21, 10, 20, 11].order_by(|x, y| div(x, 10) - div(y, 10)) == [10, 11, 21, 20]",
        "[2, 1, 2, 0].order_by(|x, y| if x < y { -1 } else if x > y { 1 }) == [0, 1, 2, 2]",
    ]);
}

#[test]
fn searching_and_equality_mix_them() {
    assert_true(&[
        "let a = [1, 1.0, 2.0, 2, 0.3, 0.1 + 0.2]; a.dedup(); a == [1, 2, 0.3]",
        "let a = [1, 1.25, 2]; a.dedup(|x, y| y - x < 0.5); a == [1, 2]",
        "[1, 2].contains(2.0) && 2 in [1.5, 2.0] && 2.5 !in [2, 3] && 0.1 + 0.2 in [0.3]",
        "[1, 2.0, 2].index_of(2) == 1 && [2, 1, 2].index_of(2.0, 1) == 2",
        "[1, [2, #{ a: 3 }]] == [1.0, [2.0, #{ a: 3.0 }]] && [[1, 2]].contains([1.0, 2]) && !([1] != [1.0])",
        "min(1, 1.5) == 1 && max(1, 1.5) == 1.5 && min(2.5, 2) == 2 && max(2.5, 3) == 3",
        "let x = (0.1 + 0.2) * 10; x in 0..=3 && x !in 0..3 && 2.5 in 2..3 && 0.7 + 0.2 + 0.1 in 1..2",
    ]);
}

#[test]
fn a_switch_matches_as_equality_does() {
    assert_gives(&[
        ("switch 1.5 * 2 { 3 => 7, _ => 0 }", 7.0),
        ("switch 3 { 2.5 => 1, 3.0 => 7, _ => 0 }", 7.0),
        ("0 + switch 3.0 { 3.0 => 7, _ => 0 } + switch 2.5 { 2 | 3 => 1, 2.5 => 10, _ => 0 }", 17.0),
        ("0 + switch 0.1 + 0.2 { 0.3 => 7, _ => 0 } + switch (0.1 + 0.2) * 10 { 3 => 10, _ => 0 }", 17.0),
        (
            "0 + switch -2 { 1e3 | -2.0 => 7, _ => 0 } + switch 1000 { 1e3 => 10 } + switch -0.0 { 0 => 20 }",
            37.0,
        ),
        ("switch [1.0, #{ a: 2 }] { [1, #{ a: 2.0 }] => 7, _ => 0 }", 7.0),
        ("switch 2.5 { 0..2 => 1, 2..3 => 7, _ => 0 }", 7.0),
        ("let x = 2; switch 4.0 { 4 if x > 2.0 => 1, 4.0 if type_of(2.0) == \"f64\" => 7, _ => 0 }", 7.0),
        ("switch 2 { 1 => { 1.0 } 2.0 => if type_of(3.0) == \"f64\" { 7 } else { 0 } _ => 0 }", 7.0),
        ("switch switch 1.0 { 1 => 2.0 } { 2 => switch 3 { 3.0 => 7 } }", 7.0),
        ("switch if true { 1.0 } else { 2 } // switch {\n{ /* 2.0 => */ 1 => 7, _ => 0 }", 7.0),
        ("`é ${switch 1.0 { 1 => `${switch 2 { 2.0 => \"abc\" }}` }} switch 1 { 1.0 => }`.len()", 25.0),
        ("anim(2, |t| switch t * 2 { 2 => 7, _ => 0 })", 7.0),
        ("0 + switch \"b\" { \"a\" | 1.0 => 1, \"b\" => 7 } + switch p.x { () => 0, _ => 10 }", 17.0),
        ("let x = 2.0; switch x { 2 => () } if type_of(x) == \"f64\" { 7 } else { 0 }", 7.0),
    ]);
}

#[test]
fn a_switch_is_right_in_an_expression_and_in_a_module() {
    let mut project = crate::project::Project::new()
        .with_file("lib.rhai", "fn pick(x) { switch x { 3 => 7, _ => 0 } }")
        .with_file(
            "s.rhai",
            "fn output() { \"number\" }\nfn build(p) { import \"lib\" as lib; lib::pick(3.0) }",
        );
    let compiled = project.compile(serde_json::json!({
        "mine": ["s.rhai", {}],
        "code": ["expr", { "code": "switch a { 3 => 7, _ => 0 }", "a": 3 }],
    }));
    for wire in ["mine", "code"] {
        crate::project::assert_numbers(&compiled, wire, &[(0.0, 7.0)]);
    }
}

#[test]
fn what_cannot_be_compared_is_refused_with_its_place() {
    let cases: [(&str, &[&str]); 7] = [
        ("switch p.x { 0 => 1, _ => 2 }", &["s.rhai:4:7", "an anim cannot be compared"]),
        ("switch 1 { 1.000 => nope }", &["s.rhai:4:21", "no variable `nope`"]),
        ("switch nope { 1.0 => 1 }", &["s.rhai:4:8", "no variable `nope`"]),
        ("switch 1 { 1.0 => ) }", &["s.rhai:4:19"]),
        ("[1, \"a\"].order_desc()", &["s.rhai:4:10", "expected a number"]),
        ("[1, 2].order_by(|a, b| a.nope - b)", &["s.rhai:4:26"]),
        ("let a = [1, 1.0]; a.dedup(|x, y| x - y)", &["s.rhai:4:21", "true or false"]),
    ];
    for (body, words) in cases {
        assert_reports(&run(body), words);
    }
}
