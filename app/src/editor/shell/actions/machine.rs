//! Carries out the commands that act on state machines.

use flipwire_graph::{Survey, Wire};

use crate::editor::{
    panels::{
        Tab,
        commands::{Command, machine::MachineCommand},
    },
    project::{
        edits::wiring,
        machine::{
            self, Machine, Part,
            clips::{self, NewState},
            make::{self, StateSource},
        },
        scene::Tree,
    },
    shell::Editor,
};

impl Editor {
    pub(super) fn perform_machine_command(&mut self, command: MachineCommand) {
        match command {
            MachineCommand::Make => self.make_machine(),
            MachineCommand::Inspect => self.dock.raise(Tab::Inspector),
            MachineCommand::Play(id) => self.play_machine(&id),
            MachineCommand::Pose(id, index) => self.pose_state(&id, index),
            MachineCommand::Add(id, new) => self.add_state(&id, &new),
            MachineCommand::Name(id, index, name) => {
                let old_clip = self.session.edit(|document| clips::rename_state(document, &id, index, &name));
                if old_clip.flatten().is_some_and(|old| self.player.output == Some(old)) {
                    self.player.output = Some(name);
                }
            }
            MachineCommand::SetStart(id, index) => Machine::change(&mut self.session, &id, |machine| {
                if let Some(state) = machine.states.get(index).cloned() {
                    machine.set_start(&state.name);
                }
            }),
        }
    }

    /// What a command for nodes does to a machine, or to what is selected in its diagram.
    pub(super) fn edit_machine(&mut self, command: &Command) {
        let Some((id, part)) = self.session.part().map(|(id, part)| (id.to_owned(), part)) else {
            let selected = self.session.selected().unwrap_or_default().to_owned();
            return self.play_machine(&selected);
        };
        match (command, part) {
            (Command::StepIn, Part::State(index)) => self.pose_state(&id, index),
            (Command::Duplicate, Part::State(index)) => self.add_state(&id, &NewState::Copy(index)),
            (Command::Rename, Part::State(index)) => {
                self.open_diagram(&id);
                self.states.rename(index);
            }
            (_, part) => {
                Machine::change(&mut self.session, &id, |machine| match part {
                    Part::State(index) => machine.remove_state(index),
                    Part::Transition(index) => drop(machine.transitions.remove(index)),
                    Part::Any => {}
                });
                self.session.select([]);
            }
        }
    }

    fn open_diagram(&mut self, id: &str) {
        self.states.open(id);
        self.dock.reveal(Tab::States);
    }

    /// A clip that already shows the machine goes on playing.
    fn play_machine(&mut self, id: &str) {
        let document = self.session.document();
        let Some(machine) = Machine::named(&document, id) else { return };
        let is_shown = self.player.output.as_ref().is_some_and(|clip| machine.shows_in(&document, clip));
        match machine.home(&document) {
            Some(_) if is_shown => self.session.solo = None,
            Some(clip) if self.session.scope().is_empty() => {
                self.session.select([]);
                self.player.choose(clip, &mut self.session);
            }
            _ => self.session.solo = Some(id.to_owned()),
        }
        self.player.is_playing = true;
        self.open_diagram(id);
    }

    /// Whether the machine's states can be clips of the project. Those of values, and those in a group, cannot.
    fn lists_states(&self, machine: &Machine) -> bool {
        let document = self.session.document();
        let may_be_picture = |wire: Wire<'_>| {
            let carried = wiring::carried(&wire.to_string(), &document, self.player.compiled.as_deref());
            carried.iter().any(|(ty, _)| *ty == flipwire_graph::Type::Picture)
        };
        let is_of_pictures = || machine.states.iter().all(|state| state.wire().is_some_and(may_be_picture));
        self.session.scope().is_empty() && (machine.is_of_poses(&document) || is_of_pictures())
    }

    fn pose_state(&mut self, id: &str, index: usize) {
        let Some(machine) = Machine::named(&self.session.document(), id) else { return };
        let Some(wire) = machine.states.get(index).and_then(|state| state.wire()) else { return };
        if self.session.document().node(wire.node).is_some_and(machine::is_machine) {
            self.session.select([wire.node.to_owned()]);
            return self.open_diagram(wire.node);
        }
        // A take would replace its timeline, and interaction its handles.
        if self.player.live.take().is_some() {
            self.player.choose_take(&self.session, None);
        }
        self.player.set_interacting(false);
        if !self.lists_states(&machine) {
            self.session.select([wire.node.to_owned()]);
            self.session.solo = Some(wire.node.to_owned());
            return;
        }
        self.session.edit(|project| clips::list_states(project, id));
        let project = self.session.document();
        let Some(clip) = machine.clips(&project)[index] else { return };
        self.session.solo = None;
        self.player.choose(clip, &mut self.session);
        let tree = Tree::of(&project, wiring::registry(self.player.compiled.as_deref()), Some(clip));
        // A character is posed by its bones, and not by a box round it.
        let is_of_poses = machine.is_of_poses(&project);
        let mut outer = tree.layers.iter().filter(|layer| layer.parent.is_none() && !is_of_poses);
        self.session
            .select(outer.next().filter(|_| outer.next().is_none()).map(|layer| layer.main_node.clone()));
        self.dock.raise(Tab::Scene);
        self.session
            .announce(format!("The state {} plays alone, as the clip {clip}.", machine.states[index].name));
    }

    fn add_state(&mut self, id: &str, new: &NewState) {
        let Some(machine) = Machine::named(&self.session.document(), id) else { return };
        let is_listed = self.lists_states(&machine);
        let registry = wiring::registry(self.player.compiled.as_deref());
        let Some(index) =
            self.session.edit(|document| clips::add_state(document, registry, id, new, is_listed))
        else {
            return;
        };
        self.session.select_part(id, Part::State(index));
        self.open_diagram(id);
        self.states.fit();
        if !matches!(new, NewState::Clip(_)) {
            self.states.rename(index);
        }
    }

    fn make_machine(&mut self) {
        let state_source = self.state_source();
        let document = self.session.document();
        let playing = self.player.output.clone();
        if let StateSource::Clips(names) = &state_source
            && let [only] = names.as_slice()
            && let Some(machine) = clips::machine_for(&document, only)
        {
            self.play_machine(&machine.id);
            return self
                .session
                .announce("This clip has a machine already. Select several clips to make another.");
        }
        let is_project = self.session.scope().is_empty();
        let registry = wiring::registry(self.player.compiled.as_deref());
        let make =
            |document: &mut _| make::make(document, registry, &state_source, playing.as_deref(), is_project);
        let Some(id) = self.session.edit(make) else { return };
        self.clips.forget_marks();
        self.session.select([]);
        self.play_machine(&id);
        if matches!(&state_source, StateSource::Clips(names) if names.is_empty()) {
            self.pose_state(&id, 0);
            self.session.announce("Add art, and it goes into the state idle.");
        } else {
            self.session.select_part(&id, Part::State(0));
            self.dock.raise(Tab::Inspector);
            self.session.announce("Made a state machine. Each of its states is also a clip.");
        }
    }

    /// Several clips or pictures that are selected, or else a file's tags, or else the clip that plays.
    fn state_source(&self) -> StateSource {
        let document = self.session.document();
        let compiled = self.player.compiled.as_deref();
        let is_project = self.session.scope().is_empty();
        let marked = self.clips.marked(&document);
        if is_project && marked.len() > 1 {
            return StateSource::Clips(marked);
        }
        let selection = self.session.selection().iter();
        let pictures: Vec<String> =
            selection.filter(|id| wiring::carries_picture(id, &document, compiled)).cloned().collect();
        let playing = self.player.output.as_deref();
        let shown = playing.and_then(|clip| make::only_art(&document, wiring::registry(compiled), clip));
        let tagged = |art: &String| Some((art.clone(), make::tags_of(compiled?, art)?.to_vec()));
        let is_elsewhere = |id: &String| {
            let end = playing.and_then(|clip| wiring::Socket::output(clip).source(&document));
            end.is_none_or(|end| !document.depends_on(end.node, id))
        };
        let is_state = playing.is_some_and(|clip| clips::machine_for(&document, clip).is_some());
        match pictures.iter().chain(&shown).find_map(tagged).filter(|_| !is_state) {
            _ if pictures.len() > 1 => StateSource::Pictures(pictures),
            Some((art, tags)) => StateSource::Tags { counted: self.counted_tags(&art), art, tags },
            None if !is_project || pictures.iter().any(is_elsewhere) => StateSource::Pictures(pictures),
            None => StateSource::Clips(playing.map(str::to_owned).into_iter().collect()),
        }
    }

    /// The tags of a node's file that Aseprite stops when their count is up.
    fn counted_tags(&self, art: &str) -> Vec<String> {
        let document = self.session.document();
        let source = document.node(art).and_then(|node| node.items("source").first()?.as_str());
        let survey = source.and_then(|source| Survey::of(self.session.project().files(), source).ok());
        survey.map(|survey| survey.counted_tags).unwrap_or_default()
    }
}
