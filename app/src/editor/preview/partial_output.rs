//! Keeps the preview playing while part of the graph is broken.

use flipwire_graph::{Cancel, Compiled, Compiler, Document, Node, Output, Wire};

/// How deeply stacks may nest for the parts that still work to show.
const MAX_ROUNDS: usize = 8;

/// A broken output with the broken parts of its stacks left out, so that the rest keeps playing.
pub(crate) fn working_part(
    compiler: &mut Compiler,
    document: &Document,
    broken: &Compiled,
    name: &str,
    cancel: &Cancel,
) -> Option<Output> {
    let mut document = document.clone();
    let mut latest = None;
    for _ in 0..MAX_ROUNDS {
        document = without_broken_parts(&document, latest.as_ref().unwrap_or(broken))?;
        if let Ok(output) = latest.insert(compiler.try_compile(&document, cancel)?).output(Some(name)) {
            return Some(output);
        }
    }
    None
}

/// Mends the innermost broken stacks; `None` if there is nothing to leave out.
fn without_broken_parts(document: &Document, compiled: &Compiled) -> Option<Document> {
    let is_broken = |wire: &str| compiled.value(wire).is_err();
    let stacks: Vec<Node<'_>> =
        document.nodes().filter(|node| node.kind() == "stack" && is_broken(node.id())).collect();
    let mut mended = document.clone();
    for stack in &stacks {
        if stacks.iter().any(|other| other.id() != stack.id() && document.depends_on(stack.id(), other.id()))
        {
            continue;
        }
        let working = stack.wires().filter(|(port, wire)| *port == "clips" && !is_broken(&wire.to_string()));
        mended
            .set_input(stack.id(), "clips", Some(working.map(|(_, wire)| Wire::to_json(wire)).collect()))
            .ok()?;
    }
    (mended != *document).then_some(mended)
}
