//! Turns what is asked of layers into edits of the clip that plays.

use std::collections::HashMap;

use flipwire_graph::{Document, Picture, Registry};

use crate::editor::{
    panels::commands::scene::LayerCommand,
    preview::player::Player,
    project::{
        edits::{EditResult, wiring},
        scene::{self, ClipEdit, Layer, Place, Shift, Stage, Tree},
        session::Session,
    },
};

pub(super) struct Arranger<'a> {
    pub(super) tree: &'a Tree,
    pub(super) session: &'a mut Session,
    pub(super) player: &'a mut Player,
}

impl Arranger<'_> {
    /// `things` are in the order in which they were selected.
    pub(super) fn perform(&mut self, command: LayerCommand, things: &[usize]) {
        let tree = self.tree;
        let outermost = tree.outermost(things);
        match command {
            LayerCommand::Shift(shift) => self.shift(&outermost, shift),
            LayerCommand::Parent => self.parent(things),
            LayerCommand::Unparent => self.unparent(&outermost),
            LayerCommand::Hide => self.switch(things, |layer| layer.is_hidden, scene::set_hidden),
            LayerCommand::Lock => self.switch(things, |layer| layer.is_locked, scene::set_locked),
            LayerCommand::Duplicate => {
                let clip = self.clip();
                clip.edit(self.session, |document| {
                    scene::duplicate(document, &clip.registry, tree, &outermost)
                });
            }
            LayerCommand::Delete => {
                let clip = self.clip();
                scene::remove(self.session, &clip, tree, &outermost);
            }
            // The panel has the field for that.
            LayerCommand::Rename => {}
        }
    }

    /// Each layer keeps the place on screen that it has at the playhead.
    pub(super) fn move_to(&mut self, layers: &[usize], place: Place) {
        let tree = self.tree;
        if layers.iter().any(|index| tree.layers[*index].parent != place.parent) {
            if let Some(solo) = &self.session.solo {
                return self
                    .session
                    .fail(format!("Only `{solo}` shows. Show the whole clip before you change a parent."));
            }
            self.player.is_playing = false;
        }
        let clip = self.clip();
        let before = self.session.document();
        let blank = Stage {
            picture: &Picture::default(),
            prefix: "",
            document: &before,
            registry: &clip.registry,
            values: &HashMap::new(),
        };
        let stage = self.player.sampled.as_ref().map_or(blank, |sampled| sampled.stage(&before));
        clip.edit(self.session, |document| scene::move_layers(document, &stage, tree, layers, place));
    }

    fn clip(&self) -> ClipEdit {
        let registry = wiring::registry(self.player.compiled.as_deref());
        ClipEdit::new(self.session, self.player.output.as_deref(), registry)
    }

    fn shift(&mut self, layers: &[usize], shift: Shift) {
        let layers = self.siblings_of_last(layers);
        if let Some(place) = self.tree.place_after(&layers, shift) {
            self.move_to(&layers, place);
        }
    }

    fn parent(&mut self, things: &[usize]) {
        let Some((parent, children @ [_, ..])) = things.split_last() else {
            return self.session.fail("Select the children, and then their parent with Shift.");
        };
        self.move_to(&self.tree.outermost(children), Place::inside(*parent));
    }

    fn unparent(&mut self, layers: &[usize]) {
        let layers = self.siblings_of_last(layers);
        match layers.last().and_then(|last| self.tree.place_outside(*last)) {
            Some(place) => self.move_to(&layers, place),
            None => self.session.fail("That layer has no parent."),
        }
    }

    /// Those of the layers that have the same parent as the last.
    fn siblings_of_last(&self, layers: &[usize]) -> Vec<usize> {
        let parent_of = |index: &usize| self.tree.layers[*index].parent;
        layers
            .iter()
            .copied()
            .filter(|index| Some(parent_of(index)) == layers.last().map(parent_of))
            .collect()
    }

    /// Switches them all on, or all off if they all are on.
    fn switch(
        &mut self,
        things: &[usize],
        is_on: fn(&Layer) -> bool,
        set: fn(&mut Document, &Registry, &Layer, bool) -> EditResult,
    ) {
        let layers: Vec<&Layer> = things.iter().map(|index| &self.tree.layers[*index]).collect();
        let wanted = !layers.iter().all(|layer| is_on(layer));
        let clip = self.clip();
        clip.edit(self.session, |document| {
            let mut changing = layers.iter().filter(|layer| is_on(layer) != wanted);
            changing.try_for_each(|layer| set(document, &clip.registry, layer, wanted)).map(|()| Vec::new())
        });
    }
}
