//! Keeps the sheet and the bars up to date, without working them out for every frame.

use std::sync::Arc;

use flipwire_graph::{Compiled, Document};

use super::bars::{self, Bar};
use crate::editor::{
    preview::player::Player,
    project::{
        key_selection,
        session::Session,
        sheet::{Results, Sheet},
    },
};

#[derive(Default)]
pub(super) struct Model {
    source: Option<Source>,
    /// The results from when the clip last worked, and the scope that they are of.
    last_good: Option<(Arc<Compiled>, Vec<String>)>,
    sheet: Arc<Sheet>,
    /// With the instant up to which they are laid out.
    bars: Option<(Arc<[Bar]>, f64)>,
}

/// What the sheet was made from.
struct Source {
    /// Tells whether more than the cards' places has changed.
    content: Arc<Document>,
    document: Arc<Document>,
    compiled: Arc<Compiled>,
    roots: Vec<String>,
}

impl Model {
    pub(super) fn sheet(&mut self, session: &Session, player: &Player) -> Arc<Sheet> {
        let Some(compiled) = &player.compiled else {
            *self = Self::default();
            return self.sheet.clone();
        };
        let roots = roots(session, player);
        let has_same_results =
            |source: &&Source| Arc::ptr_eq(&source.compiled, compiled) && source.roots == roots;
        let kept = self.source.as_ref().filter(has_same_results);
        if kept.is_none_or(|source| !Arc::ptr_eq(&source.content, session.content())) {
            // Keys follow an edit at once, and bars when it has been compiled.
            self.bars.take_if(|_| kept.is_none());
            self.last_good.take_if(|(_, scope)| scope != session.scope());
            if roots.first().is_some_and(|root| compiled.value(root).is_ok()) {
                self.last_good = Some((compiled.clone(), session.scope().to_vec()));
            }
            let document = session.document();
            self.sheet = Arc::new(Sheet::new(session, self.results(compiled), &roots));
            self.source = Some(Source {
                content: session.content().clone(),
                document,
                compiled: compiled.clone(),
                roots,
            });
        }
        self.sheet.clone()
    }

    /// The bars that go with the latest sheet, as far as `end`.
    pub(super) fn bars(&mut self, end: f64) -> Arc<[Bar]> {
        let Some(source) = &self.source else { return Arc::default() };
        if self.bars.as_ref().is_none_or(|(_, old_end)| *old_end != end) {
            let bars = bars::of(&source.document, self.results(&source.compiled), &source.roots, end);
            self.bars = Some((bars.into(), end));
        }
        self.bars.as_ref().map(|(bars, _)| bars.clone()).unwrap_or_default()
    }

    fn results<'a>(&'a self, current: &'a Compiled) -> Results<'a> {
        Results { current, last_good: self.last_good.as_ref().map(|(compiled, _)| &**compiled) }
    }
}

/// The node that plays, and then what has rows without leading to it: a group's outputs, and what is selected.
fn roots(session: &Session, player: &Player) -> Vec<String> {
    let document = session.document();
    let outputs = || document.outputs().filter_map(|(name, wire)| Some((name, wire?.node)));
    let output = outputs().find(|(name, _)| Some(*name) == player.output.as_deref()).map(|(_, node)| node);
    let of_group = outputs().map(|(_, node)| node).filter(|_| !session.scope().is_empty());
    let keyed = key_selection::tracks(&session.keys.ids).into_iter().map(|track| track.node.as_str());
    let others = of_group.chain(session.selected()).chain(keyed);
    session.solo.as_deref().or(output).into_iter().chain(others).map(str::to_owned).collect()
}
