//! Whatever is done can be undone.

use flipwire_graph::{Registry, Wire, kurbo::Rect};
use proptest::{prelude::*, sample::Index};

use super::*;
use crate::editor::project::{
    edits::{clipboard, comments, duration, groups, keys, nodes, wiring::Socket},
    session::Session,
};

fn act(session: &mut Session, (action, first, second): (u8, Index, Index)) {
    let graph = session.document();
    let registry = Registry::built_in();
    let ids: Vec<String> = graph.nodes().map(|node| node.id().to_owned()).collect();
    let spec = registry.iter().nth(first.index(registry.iter().count())).unwrap();
    if ids.is_empty() || action == 0 {
        return session.change(|document| drop(document.add_node(&spec.id)));
    }
    let [a, b] = [first, second].map(|index| index.get(&ids).clone());
    let place = |_: &str| [first.index(99) as f64, 0.0];
    let both = [a.clone(), b.clone()];
    let now = keys::Now { seconds: second.index(9) as f64, fps: 30.0, ..keys::Now::default() };
    let port = registry
        .get(graph.node(&a).unwrap().kind())
        .filter(|spec| !spec.ports.is_empty())
        .map(|spec| second.get(&spec.ports));
    match action {
        1 => return session.rename(&a, ["x", "y", "bad.name"][second.index(3)]),
        2 => return session.set_scope([session.scope(), &[a]].concat()),
        3 => return session.set_scope(Vec::new()),
        4 => return session.undo(),
        _ => {}
    }
    let compiled = (action == 5).then(|| Compiler::new(session.project().files()).compile(&graph));
    session.edit(|document| {
        match (action, port) {
            (5, _) => duration::set(document, compiled.as_ref().unwrap(), &a, 0.5)?,
            (6, _) => nodes::delete(document, &both[..1], registry),
            (7, _) => nodes::toggle_bypass(document, &both),
            (8 | 9, _) => drop(groups::group(document, &both, registry, place)?),
            (10, _) => drop(groups::ungroup(document, &a, [0.0; 2])?),
            (11, _) => {
                drop(clipboard::paste(document, &clipboard::copy(&graph, &both, place), [9.0; 2], true))
            }
            (12, _) => drop(comments::add(document, Rect::ZERO)),
            (13, _) => document.set_output(&b, Some(Wire::new(&a))),
            (14, Some(port)) => Socket::free(document, &a, port).plug(document, Some(&b))?,
            (15, Some(port)) => keys::animate(document, &a, &port.name, json!(1), &now)?,
            (16, Some(port)) => keys::assign(document, Registry::built_in(), &a, &port.name, json!(2), &now)?,
            _ => document.set_position(&a, place("")),
        }
        Ok(())
    });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn undoing_random_edits_gives_the_first_document_back_byte_for_byte(actions in prop::collection::vec((0..18_u8, any::<Index>(), any::<Index>()), 1..50)) {
        let mut session = Session::new(Project::example("butterfly").unwrap());
        let text = |session: &Session| session.project().document.to_string();
        let first = text(&session);
        for action in actions {
            act(&mut session, action);
            session.end_gesture();
        }
        let last = text(&session);
let mut steps = 0;
        prop_assert_eq!(last.parse::<flipwire_graph::Document>().unwrap().to_string(), last.clone());
        while session.can_undo() {
            session.undo();
            steps += 1;
        }
        prop_assert_eq!(text(&session), first);
        (0..steps).for_each(|_| session.redo());
        prop_assert_eq!(text(&session), last);
    }
}
