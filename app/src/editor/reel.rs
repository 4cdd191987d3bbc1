//! What the preview plays: an output, cut into the frames that an export would have.

use flipwire_export::{Export, ExportError, Part, Schedule};
use flipwire_gpu::View;
use flipwire_graph::{Anim, Cancel, Compiled, Compiler, Document, Node, Output, Picture, Time, Wire};

/// How much of a clip to preview when it has no usable period or end.
const FALLBACK_SECONDS: u32 = 20;
/// How deeply stacks may nest for the parts that still work to show.
const MAX_SALVAGE_ROUNDS: usize = 8;

pub(super) struct Reel {
    pub(super) clip: Anim<Picture>,
    pub(super) view: View,
    /// The instant of each frame.
    pub(super) frames: Vec<Time>,
    pub(super) loop_start_seconds: f64,
    pub(super) end_seconds: f64,
}

impl Reel {
    pub(super) fn new(output: Output, cancel: &Cancel) -> Result<Self, ExportError> {
        let mut export = Export::new(output);
        export.cancel = cancel.clone();
        let schedule: Schedule = export.schedule().or_else(|_| {
            export.part = Part::First(FALLBACK_SECONDS.into());
            export.schedule()
        })?;
        let frames: Vec<Time> = schedule.all_shots().map(|shot| shot.at).collect();
        Ok(Self {
            view: export.view()?,
            clip: export.output.clip,
            loop_start_seconds: schedule
                .loop_start
                .and_then(|index| frames.get(index))
                .map_or(0.0, |at| at.seconds()),
            end_seconds: schedule.all_shots().map(|shot| shot.duration.seconds()).sum(),
            frames,
        })
    }

    pub(super) fn frame_at(&self, seconds: f64) -> usize {
        self.frames.partition_point(|at| at.seconds() <= seconds).saturating_sub(1)
    }
}

/// A broken output with the broken parts of its stacks left out, so that the rest keeps playing.
pub(super) fn salvage(
    compiler: &mut Compiler,
    document: &Document,
    broken: &Compiled,
    name: &str,
    cancel: &Cancel,
) -> Option<Output> {
    let mut document = document.clone();
    let mut latest = None;
    for _ in 0..MAX_SALVAGE_ROUNDS {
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
