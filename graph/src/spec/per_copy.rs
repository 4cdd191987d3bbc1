//! Builds part of the graph again for each copy, where a per-copy value reaches a setting.

use std::{cell::Cell, rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{Build, NodeSpec, Port, Source, bind};
use crate::{
    Diagnostic, Value,
    anim::{Context, Lineage, Plug},
    assets::Stamp,
    diagnostic::OnPort,
    label::Label,
    limits,
    picture::Slot,
    stack,
};

/// This many copies count as one node that is built again.
const COPIES_PER_NODE: u32 = 50;

/// All that it takes to build a node again.
pub(crate) struct PerCopyNode {
    pub(crate) spec: Arc<NodeSpec>,
    /// For each port.
    pub(crate) items: Vec<Vec<Item>>,
    pub(crate) is_bypassed: bool,
    pub(crate) slot: Option<Slot>,
    pub(crate) label: Label,
}

/// One literal or wire in a port.
#[derive(Clone)]
pub(crate) enum Item {
    Literal(Json),
    Shared(Value),
    /// One output of a node that must itself be built again.
    PerCopy(Arc<PerCopyNode>, usize),
}

/// The nodes that one copy has built so far.
struct Rebuild<'a> {
    host: &'a Build,
    context: Context,
    made: FxHashMap<*const PerCopyNode, Vec<Value>>,
    warnings: Vec<Diagnostic>,
    stamps: Vec<Stamp>,
}

/// What a node needs to have its inputs built for each of its copies.
#[derive(Default)]
pub(super) struct PerCopyInputs {
    wires: Vec<(Plug, Port, Item)>,
    /// Shared by nested copies.
    rebuilt: Rc<Cell<u64>>,
}

impl Build {
    /// Notes which of the node's ports must be built again for each copy.
    pub(crate) fn note_per_copy(&mut self, spec: &NodeSpec, items: &[Vec<Item>]) {
        for (index, (port, items)) in spec.ports.iter().zip(items).enumerate() {
            if let [item @ Item::PerCopy(..)] = items.as_slice() {
                self.per_copy.wires.push((Plug { port: index, item: 0 }, port.clone(), item.clone()));
            }
        }
    }

    /// What `read` makes of the node's inputs, with `ports` built again for each of `count` copies. If none
    /// of them needs that, there is one result for all.
    pub(crate) fn for_each_copy<T>(
        &mut self,
        count: u32,
        ports: &[&str],
        read: impl Fn(&Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        // Making many copies is dear in itself, when it is done for each of many more.
        let rebuilt = &self.per_copy.rebuilt;
        if rebuilt.get() > 0 {
            rebuilt.set(rebuilt.get() + u64::from(count / COPIES_PER_NODE));
        }
        let mut wires = self.per_copy.wires.clone();
        wires.retain(|(_, port, _)| ports.contains(&port.name.as_str()));
        let Some((_, first, _)) = wires.first() else { return Ok(vec![read(self)?]) };
        limits::REBUILT_COPIES.check(count).on(&first.name)?;
        let mut results = Vec::new();
        for index in 0..count {
            let mut rebuild = Rebuild {
                host: self,
                context: self.context.in_copy(index, count),
                made: FxHashMap::default(),
                warnings: Vec::new(),
                stamps: Vec::new(),
            };
            let bound = wires.iter().map(|(plug, port, item)| {
                let value = rebuild.value(item).map_err(|error| in_copy(index, error).on(&port.name))?;
                let value = bind(port, &Source::Wired { from: None, value: &value }, &rebuild.context);
                Ok(value.on(&port.name)?.with_lineage(Lineage::of_wire(*plug)))
            });
            let values = bound.collect::<Result<Vec<_>, Diagnostic>>();
            let Rebuild { warnings, mut stamps, .. } = rebuild;
            stamps.retain(|stamp| !self.stamps.contains(stamp));
            self.stamps.extend(stamps);
            let values = values?;
            let warning = warnings.into_iter().next().filter(|_| self.warnings.is_empty());
            self.warnings.extend(warning.map(|warning| in_copy(index, warning).on(&first.name)));
            for ((_, port, _), value) in wires.iter().zip(values) {
                self.replace(&port.name, value);
            }
            results.push(read(self)?);
        }
        Ok(results)
    }
}

fn in_copy(index: u32, problem: Diagnostic) -> Diagnostic {
    let message = format!("in copy {index}, {problem}");
    Diagnostic { message, node: None, port: None, fix: None, location: None, ..problem }
}

impl Rebuild<'_> {
    fn value(&mut self, item: &Item) -> Result<Value, Diagnostic> {
        let found = match item {
            Item::Literal(_) => None,
            Item::Shared(value) => Some(value.clone()),
            Item::PerCopy(node, output) => {
                if !self.made.contains_key(&Arc::as_ptr(node)) {
                    let values = stack::with_room(|| self.make(node))?;
                    self.made.insert(Arc::as_ptr(node), values);
                }
                self.made[&Arc::as_ptr(node)].get(*output).cloned()
            }
        };
        found.ok_or_else(|| Diagnostic::error("the wire has no value"))
    }

    fn make(&mut self, node: &PerCopyNode) -> Result<Vec<Value>, Diagnostic> {
        let rebuilt = self.host.per_copy.rebuilt.clone();
        rebuilt.set(rebuilt.get() + 1);
        limits::REBUILT_NODES.check(rebuilt.get())?;
        if self.host.cancel.is_cancelled() {
            return Err(Diagnostic::cancelled());
        }
        let wires = node.items.iter().flatten().filter(|item| !matches!(item, Item::Literal(_)));
        let values: Vec<Value> = wires.map(|item| self.value(item)).collect::<Result<_, _>>()?;
        let mut values = values.iter();
        let mut source = |item| match item as &Item {
            Item::Literal(json) => Some(Source::Literal(json)),
            _ => values.next().map(|value| Source::Wired { from: None, value }),
        };
        let sources: Vec<Vec<Source<'_>>> =
            node.items.iter().map(|items| items.iter().filter_map(&mut source).collect()).collect();

        let mut build = Build::new(&self.host.resources, self.context.clone(), &self.host.cancel);
        build.per_copy.rebuilt = rebuilt;
        build.note_per_copy(&node.spec, &node.items);
        let name = |problem: Diagnostic| problem.in_node(&node.label.name());
        let outputs = build.run_or_bypass(&node.spec, &sources, node.is_bypassed);
        self.stamps.extend(build.stamps);
        let outputs = outputs.map_err(name)?;
        self.warnings.extend(build.warnings.into_iter().map(name));
        Ok(outputs.into_iter().map(|value| value.slotted(node.slot.as_ref()).labelled(&node.label)).collect())
    }
}

impl Drop for PerCopyNode {
    fn drop(&mut self) {
        let items = std::mem::take(&mut self.items);
        stack::with_room(|| drop(items));
    }
}
