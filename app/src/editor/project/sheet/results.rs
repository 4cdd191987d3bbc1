//! Lengths and clocks that outlast a broken node.

use flipwire_graph::{Compiled, InputClocks, Length, Node, Pose, Severity, Timing, Type, Value, Wire};

/// What a node gives now or, while it has no result, what it last gave.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a> {
    pub(crate) current: &'a Compiled,
    /// From when the clip last worked.
    pub(crate) last_good: Option<&'a Compiled>,
}

/// One wire into a node, and the plainest way in which it is read.
pub(super) struct Input<'a> {
    pub(super) port: &'a str,
    pub(super) wire: Wire<'a>,
    pub(super) timings: Vec<Timing>,
}

impl<'a> Results<'a> {
    /// A node that has never worked counts as endless, so that it hides nothing upstream.
    pub(crate) fn length(self, wire: Wire<'_>) -> Length {
        self.value(wire).map_or(Length::Endless(None), Value::length)
    }

    /// Whether the fault lies in this node itself.
    pub(crate) fn is_broken(self, id: &str) -> bool {
        let mut errors =
            self.current.diagnostics().iter().filter(|problem| problem.severity == Severity::Error);
        self.current.value(id).is_err() && errors.any(|error| error.node.as_deref() == Some(id))
    }

    /// How the node reads each wire that has, or last had, a value.
    pub(crate) fn input_clocks(self, node: Node<'_>, output: Option<&str>) -> Vec<InputClocks> {
        let compiled = self.that_have(Wire { node: node.id(), output }).unwrap_or(self.current);
        compiled.input_clocks(node, output)
    }

    /// Every wire of the node. One whose clock is not known is read at the node's own time.
    pub(super) fn inputs<'n>(self, node: Node<'n>, output: Option<&str>) -> Vec<Input<'n>> {
        let mut known = self.input_clocks(node, output).into_iter().peekable();
        let input = |(port, wire): (&'n str, Wire<'n>)| {
            let own = known.next_if(|input| input.port == port && input.wire == wire.to_string());
            let timings =
                own.and_then(|own| Some(own.clocks.first()?.timings().to_vec())).unwrap_or_default();
            Input { port, wire, timings }
        };
        node.wires().map(input).collect()
    }

    pub(super) fn is_picture(self, node: Node<'_>) -> bool {
        let might_be = || {
            let output = self.current.registry().get(node.kind()).and_then(|spec| spec.outputs.first());
            output.is_some_and(|output| output.types == [Type::Picture])
        };
        self.value(Wire::new(node.id())).map_or_else(might_be, |value| value.ty() == Type::Picture)
    }

    pub(crate) fn is_pose(self, wire: Wire<'_>) -> bool {
        self.value(wire).is_some_and(|value| value.ty() == Type::Pose)
    }

    pub(super) fn first_pose(self, wire: Wire<'_>) -> Option<Pose> {
        if let Value::Pose(clip) = self.value(wire)? { clip.at(0.0).ok() } else { None }
    }

    fn value(self, wire: Wire<'_>) -> Option<&'a Value> {
        self.that_have(wire)?.value(&wire.to_string()).ok()
    }

    fn that_have(self, wire: Wire<'_>) -> Option<&'a Compiled> {
        let wire = wire.to_string();
        [self.current].into_iter().chain(self.last_good).find(|compiled| compiled.value(&wire).is_ok())
    }
}
