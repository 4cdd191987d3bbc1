//! Keeps the preview playing while part of the graph is broken.

use flipwire_graph::{Cancel, Compiled, Compiler, Document, Meaning, Node, Output, Wire};

use crate::editor::project::meanings::Meanings;

/// How deeply stacks may nest for the parts that still work to show.
const MAX_ROUNDS: usize = 8;

/// A broken output with the broken parts of its stacks left out, so that the rest keeps playing, and the
/// results that it comes from.
pub(crate) fn working_part(
    compiler: &mut Compiler,
    document: &Document,
    broken: &Compiled,
    name: &str,
    cancel: &Cancel,
) -> Option<(Output, Compiled)> {
    let mut document = document.clone();
    let mut latest = None;
    for _ in 0..MAX_ROUNDS {
        document = without_broken_parts(&document, latest.as_ref().unwrap_or(broken))?;
        if let Ok(output) = latest.insert(compiler.try_compile(&document, cancel)?).output(Some(name)) {
            return Some(output).zip(latest);
        }
    }
    None
}

/// Mends the innermost broken stacks; `None` if there is nothing to leave out.
fn without_broken_parts(document: &Document, compiled: &Compiled) -> Option<Document> {
    let is_broken = |wire: &str| compiled.value(wire).is_err();
    let layers = |node| Some((node, compiled.registry().port_that_means(node, Meaning::Layers)?));
    let stacks: Vec<(Node<'_>, &str)> =
        document.nodes().filter(|node| is_broken(node.id())).filter_map(layers).collect();
    let mut mended = document.clone();
    for (stack, layers) in &stacks {
        let lies_inside =
            |other: &Node<'_>| other.id() != stack.id() && document.depends_on(stack.id(), other.id());
        if stacks.iter().any(|(other, _)| lies_inside(other)) {
            continue;
        }
        let working = stack.wires().filter(|(port, wire)| port == layers && !is_broken(&wire.to_string()));
        mended
            .set_input(stack.id(), layers, Some(working.map(|(_, wire)| Wire::to_json(wire)).collect()))
            .ok()?;
    }
    (mended != *document).then_some(mended)
}
