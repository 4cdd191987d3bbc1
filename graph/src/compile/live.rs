//! A project's controls and machines, and the ways to run them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Compiled, Output};
use crate::{
    Control, Diagnostic, Document, Instance, Node, Playback, Take, Value, Wire,
    anim::{Cues, Program, Sources},
    limits,
};

impl Compiled {
    /// Those of the `control` nodes, in the file's order, and then those that scripts make.
    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.controls.iter().map(|control| &**control)
    }

    /// A playing copy of an [output](Self::output), for a game to drive. Clone it to get more.
    pub fn instance(&self, output: Option<&str>) -> Result<Instance, Diagnostic> {
        let clip = self.output(output)?.clip;
        let program = self.program(clip.sources(), Cues::of(&clip).map_err(Diagnostic::error)?);
        Ok(Instance::new(clip, program))
    }

    /// Why the node `id`, which is live, cannot be exported as a mesh. It reads on from the node's name. A group
    /// answers for the nodes inside it.
    pub fn player_obstacle(&self, id: &str) -> Option<&'static str> {
        let obstacle_of = |id: &str| self.source_of(Wire::new(id))?.player_obstacle;
        if self.document.node(id)?.group().is_none() {
            return obstacle_of(id);
        }
        let is_inside = |path: &&str| path.strip_prefix(id).is_some_and(|rest| rest.starts_with('/'));
        self.all_built().map(|(path, _)| path).filter(is_inside).filter_map(obstacle_of).min()
    }

    /// Runs every live node of the project under a take, so that an editor can read any of them at any instant.
    /// `None` if nothing is live.
    pub fn playback(&self, take: &Take) -> Option<Playback> {
        let sources = Some(self.all_sources()).filter(Sources::exist)?;
        Some(Playback::new(self.program(&sources, Cues::default()), take))
    }

    /// If a `states` node makes the output, a clip for each of its states, and else the output itself. They have the
    /// names of the states, after that of the output unless it is `main`.
    ///
    /// A machine of poses has no pictures of its own. If another output shows each of its states, it gives those.
    pub fn each_state(&self, output: Output) -> Vec<Output> {
        self.each_state_counting(output, &mut 0)
    }

    /// Machines that share machines have more states than any file could hold, so past a limit those stay whole.
    fn each_state_counting(&self, output: Output, listed: &mut usize) -> Vec<Output> {
        *listed += 1;
        if limits::LISTED_STATES.check(*listed).is_err() {
            return vec![output];
        }
        let built = self.built(&output.node);
        let Some((_, states)) = built.and_then(|built| built.findings.machine.as_ref()) else {
            return self.outputs_of_posed_states(&output).unwrap_or_else(|| vec![output]);
        };
        let wires = self.document.node(&output.node).into_iter().flat_map(|node| node.wires());
        let mut nodes = wires.filter(|(port, _)| *port == "clips").map(|(_, wire)| wire.node);
        let of_state = |(state, value): &(String, Value)| {
            let Value::Picture(clip) = value else { return None };
            let name = if output.name == "main" { state.clone() } else { format!("{}_{state}", output.name) };
            let node = nodes.next().unwrap_or(&output.node).to_owned();
            // A state may be a machine in its turn.
            Some(self.each_state_counting(
                Output { name, node, clip: clip.clone(), canvas: output.canvas },
                listed,
            ))
        };
        let clips: Vec<Output> = states.iter().filter_map(of_state).flatten().collect();
        if clips.is_empty() { vec![output] } else { clips }
    }

    fn outputs_of_posed_states(&self, output: &Output) -> Option<Vec<Output>> {
        let upstream = self.document.upstream(&output.node);
        let mixes_poses = |node: &Node<'_>| {
            let built = self.source_of(Wire::new(node.id())).filter(|_| upstream.contains(node.id()));
            built.is_some_and(|built| built.findings.machine.is_some())
                && matches!(self.value(node.id()), Ok(Value::Pose(_)))
        };
        let machines = self.document.nodes().filter(|_| output.clip.is_live()).filter(mixes_poses);
        let states = machines.flat_map(Node::wires).filter(|(port, _)| *port == "clips");
        let states: Vec<&str> = states
            .filter_map(|(_, wire)| self.document.node(wire.node))
            .filter(|state| !mixes_poses(state))
            .map(Node::id)
            .collect();
        let fixed: Vec<Output> =
            self.outputs().ok()?.into_iter().filter(|other| !other.clip.is_live()).collect();
        // Of several that show it, the plainest is the state's own.
        let showing = |state: &&str| {
            let all = fixed.iter().filter(|other| self.document.depends_on(&other.node, state));
            all.min_by_key(|other| self.document.upstream(&other.node).len()).cloned()
        };
        states.iter().map(showing).collect::<Option<_>>().filter(|_| !states.is_empty())
    }

    fn program(&self, sources: &Sources, cues: Cues) -> Program {
        let machines =
            self.all_built().filter_map(|(id, built)| Some((id, built.findings.machine.as_ref()?.0)));
        Program::new(sources, cues).in_project(&self.controls, machines)
    }

    /// In the file's order, so that the result is the same each time.
    fn all_sources(&self) -> Sources {
        let built = self
            .live_nodes
            .iter()
            .filter_map(|index| self.results.entry_at(*index)?.1.as_ref()?.as_ref().ok());
        Sources::all(built.flat_map(|built| &built.outputs).flatten().map(Value::sources).collect())
    }

    /// Adds the controls that scripts have made to those that nodes declare, and checks them and the takes.
    pub(super) fn gather_controls<'a>(
        &mut self,
        declared: impl Iterator<Item = &'a Arc<Control>>,
        project: &Document,
    ) {
        self.controls = declared.cloned().collect();
        let mut by_name: FxHashMap<_, _> =
            self.controls.iter().map(|control| (control.name.clone(), control.clone())).collect();
        for control in self.all_sources().controls() {
            match by_name
                .insert(control.name.clone(), control.clone())
                .map(|known| known.differs_from(&control))
            {
                None => self.controls.push(control),
                Some(Some(port)) => self.diagnostics.push(Diagnostic::error(format!(
                    "scripts make two controls called `{}`, whose `{port}` differs",
                    control.name
                ))),
                Some(None) => {}
            }
        }
        if let Err(error) = limits::CONTROLS.check(self.controls.len()) {
            self.diagnostics.push(Diagnostic::error(format!("the project is {error}")));
        }
        let faults: Vec<_> = project.entries("takes").filter_map(|(name, _)| self.take(name).err()).collect();
        self.diagnostics.extend(faults);
    }
}
