//! What a node's build function works with.

use std::sync::Arc;

use indexmap::IndexSet;
use kurbo::{BezPath, Vec2};
use serde_json::{Map, Value as Json};

use super::{NodeSpec, Port, Resources, Source, bind, bypass, per_copy::PerCopyInputs};
use crate::{
    Anim, Animatable, Cancel, Diagnostic, Fix, PortValue, PuppetPart, SampleError, Type, Value,
    anim::{CellId, Context, Lineage, Operation, Plug},
    assets::{Assets, ReadError, Stamp},
    diagnostic::OnPort,
    ink::Ink,
    picture::Slot,
    value::{ClipValue, with_clip},
};

/// A node's inputs, already checked against its ports, and its way to files and warnings.
pub struct Build {
    inputs: Vec<(String, Vec<Value>)>,
    pub(crate) resources: Resources,
    /// Whatever reads a clip while the node builds must do so in this.
    pub(crate) context: Context,
    /// Long work must stop once this is raised.
    pub(crate) cancel: Cancel,
    /// Whether a script is asking, and so only files inside the project's folder may be read.
    pub(crate) is_confined: bool,
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) findings: Findings,
    pub(super) per_copy: PerCopyInputs,
}

/// What a node learns while it builds, beside its outputs.
#[derive(Default)]
pub(crate) struct Findings {
    /// What a pen node writes.
    pub(crate) ink: Option<Ink>,
    /// Whether its value jumps on purpose, though it is not made of stills.
    pub(crate) moves_in_steps: bool,
    /// The machine that a `states` node runs, and the name and the clip of each state.
    pub(crate) machine: Option<(CellId, Vec<(String, Value)>)>,
    /// The parts of a puppet.
    pub(crate) puppet_parts: Option<Arc<[PuppetPart]>>,
    /// The slots inside the node, each with the hash of the image that filled it.
    pub(crate) slots: Vec<(String, Option<u64>)>,
    /// The names that a port could hold, where those come from a file.
    pub(crate) offers: Vec<(&'static str, Vec<String>)>,
}

impl Build {
    pub(crate) fn new(resources: &Resources, context: Context, cancel: &Cancel) -> Self {
        Self {
            inputs: Vec::new(),
            resources: resources.clone(),
            context,
            cancel: cancel.clone(),
            is_confined: false,
            stamps: Vec::new(),
            warnings: Vec::new(),
            findings: Findings::default(),
            per_copy: PerCopyInputs::default(),
        }
    }

    /// Builds a node from what each of its ports holds.
    pub(crate) fn run(
        &mut self,
        spec: &NodeSpec,
        sources: &[Vec<Source<'_>>],
    ) -> Result<Vec<Value>, Diagnostic> {
        for (index, (port, sources)) in spec.ports.iter().zip(sources).enumerate() {
            let bound = |(item, source)| bind_wire(port, Plug { port: index, item }, source, &self.context);
            let values = sources.iter().enumerate().map(bound).collect::<Result<_, _>>()?;
            self.inputs.push((port.name.clone(), values));
        }
        self.note_live(self.inputs.iter().flat_map(|(_, values)| values));
        let outputs = (spec.build)(self);
        self.refuse_live_read(spec)?;
        let outputs = outputs?;
        self.note_live(&outputs);
        if outputs.len() != spec.outputs.len() {
            let counts = format!("{} outputs, but declares {}", outputs.len(), spec.outputs.len());
            return Err(Diagnostic::error(format!("`{}` gives {counts}", spec.id)));
        }
        Ok(outputs)
    }

    fn note_live<'a>(&self, values: impl IntoIterator<Item = &'a Value>) {
        for value in values.into_iter().filter(|value| value.is_live()) {
            self.context.with_live_findings(|findings| findings.known.push(value.sources()));
        }
    }

    /// What was worked out from a live value as the node built would never follow it.
    fn refuse_live_read(&self, spec: &NodeSpec) -> Result<(), Diagnostic> {
        let Some(read) = self.context.with_live_findings(|findings| findings.read.take()).flatten() else {
            return Ok(());
        };
        let advice =
            spec.live_twin.map_or(bind::LIVE_ADVICE.to_owned(), |twin| format!("use a `{twin}` instead"));
        let error = Diagnostic::error(format!(
            "is worked out ahead of time, so it cannot follow a live value; {advice}"
        ));
        let live = self
            .inputs
            .iter()
            .flat_map(|(port, values)| values.iter().map(move |value| (port, value.sources())));
        let port = live.filter(|(_, sources)| sources.exist()).min_by_key(|(_, sources)| !sources.is(&read));
        Err(port.into_iter().fold(error, |error, (port, _)| error.on(port)))
    }

    pub(crate) fn run_or_bypass(
        &mut self,
        spec: &NodeSpec,
        sources: &[Vec<Source<'_>>],
        is_bypassed: bool,
    ) -> Result<Vec<Value>, Diagnostic> {
        if is_bypassed { Ok(bypass::outputs(spec, sources, &self.context)) } else { self.run(spec, sources) }
    }

    pub(super) fn replace(&mut self, port: &str, value: Value) {
        self.inputs.retain(|(name, _)| name != port);
        self.inputs.push((port.to_owned(), vec![value]));
    }

    /// What a port holds that has a default or must be given.
    pub fn get<T: PortValue>(&self, port: &str) -> Result<T, Diagnostic> {
        self.optional(port)?.ok_or_else(|| Diagnostic::error("needs a wire or a value").on(port))
    }

    /// What a port holds that may be unset.
    pub fn optional<T: PortValue>(&self, port: &str) -> Result<Option<T>, Diagnostic> {
        Ok(self.list(port)?.pop())
    }

    /// All that a [list](Port::list) holds, in order.
    pub fn list<T: PortValue>(&self, port: &str) -> Result<Vec<T>, Diagnostic> {
        let values = self.inputs.iter().filter(|(name, _)| name == port).flat_map(|(_, values)| values);
        let read = |value: &Value| {
            T::from_value(value, &self.context).ok_or_else(|| self.why_unread(value, T::TYPES))
        };
        values.map(read).collect::<Result<_, _>>().on(port)
    }

    /// A list of clips that will be mixed, or follow one another.
    pub(crate) fn alike_clips<T: ClipValue>(&self, port: &str) -> Result<Vec<Anim<T>>, Diagnostic> {
        let clips = self.list(port)?;
        T::check_alike(&clips, &self.context).on(port).map(|()| clips)
    }

    pub(crate) fn records(&self, port: &str) -> Result<Vec<Map<String, Json>>, Diagnostic> {
        let fields = |value| if let Value::Record(fields) = value { Some(fields) } else { None };
        Ok(self.list(port)?.into_iter().filter_map(fields).collect())
    }

    /// A slot for a part of the node's picture.
    pub(crate) fn slot(&mut self, name: &str) -> Slot {
        self.findings.slots.push((name.to_owned(), self.resources.slot_hash(name)));
        Slot { name: name.into(), replacement: self.resources.slots.get(name).cloned() }
    }

    fn why_unread(&self, value: &Value, wanted: &[Type]) -> Diagnostic {
        let failure = with_clip!(value, |clip| self.read(clip, 0.0).err(), |_| None);
        failure.filter(|_| wanted.contains(&value.ty())).map(Diagnostic::error).unwrap_or_else(|| {
            let wanted = Type::list(wanted);
            Diagnostic::error(format!(
                "needs {wanted} here, to match the node's other inputs, not a {}",
                value.ty()
            ))
        })
    }

    /// One value of a clip, for work that is done as the node builds. Unlike [`Anim::at`], it gives each copy of a
    /// `repeat` its own value.
    pub fn read<T: Animatable>(&self, clip: &Anim<T>, seconds: f64) -> Result<T, SampleError> {
        self.context.read(clip, seconds)
    }

    /// Says of a clip that was worked out ahead, as a simulation is, that it read every input on its own clock.
    pub fn baked<T: Animatable>(&self, clip: &Anim<T>) -> Anim<T> {
        let inputs = self.inputs.iter().flat_map(|(_, values)| values);
        clip.with_lineage(Lineage::all(inputs.map(Value::lineage).collect()))
    }

    /// The meaning of the word in a port that was declared with [`Port::choice_of`](crate::Port::choice_of).
    pub(crate) fn chosen<T: Copy>(&self, port: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word: String = self.get(port)?;
        let found = choices.iter().find(|(own, _)| *own == word);
        found.map(|(_, meaning)| *meaning).ok_or(format!("`{word}` is not a choice here")).on(port)
    }

    /// A port that takes a vec2, or a number that stands for both components.
    pub(crate) fn vec2_or_number(&self, port: &str) -> Result<Anim<Vec2>, Diagnostic> {
        match self.get(port)? {
            Value::Number(clip) => {
                Ok(clip.map(Vec2::splat).played_as(|| Operation::from(&clip).picked([0, 0])))
            }
            _ => self.get(port),
        }
    }

    /// Tells the user that the result is probably not what was meant.
    pub fn warn(&mut self, port: &str, message: impl std::fmt::Display) {
        self.warnings.push(Diagnostic::warning(message).on(port));
    }

    /// Whether a port opts in to something that older projects did without. Unset it does not, and `doubt` may give a
    /// warning that asks the user to choose.
    pub(crate) fn opts_in(
        &mut self,
        port: &str,
        choices: &[(&str, bool)],
        doubt: impl FnOnce() -> Option<String>,
    ) -> Result<bool, Diagnostic> {
        if self.optional::<String>(port)?.is_some() {
            return self.chosen(port, choices);
        }
        let warning =
            |message| Diagnostic { fix: Some(Fix::Choose), ..Diagnostic::warning(message).on(port) };
        self.warnings.extend(doubt().map(warning));
        Ok(false)
    }

    /// Tells an editor which names `port` could hold.
    pub(crate) fn offer<'a>(&mut self, port: &'static str, names: impl Iterator<Item = &'a str>) {
        let distinct: IndexSet<&str> = names.collect();
        self.findings.offers.push((port, distinct.into_iter().map(str::to_owned).collect()));
    }

    pub(crate) fn bytes(&mut self, port: &str, written: &str) -> Result<Vec<u8>, Diagnostic> {
        self.load(port, written, Assets::bytes)
    }

    pub(crate) fn outlines(&mut self, port: &str, written: &str) -> Result<BezPath, Diagnostic> {
        let (outlines, has_text) = self.load(port, written, Assets::outlines)?;
        if has_text {
            self.warn(port, format!("the text in `{written}` is left out; convert it to paths"));
        }
        Ok(outlines)
    }

    /// Reads the file at a path that `port` holds.
    pub(super) fn load<T>(
        &mut self,
        port: &str,
        written: &str,
        read: fn(&Assets, &Stamp) -> Result<T, ReadError>,
    ) -> Result<T, Diagnostic> {
        let missing = |message| Diagnostic { fix: Some(Fix::Relink), ..Diagnostic::error(message) };
        let located = self
            .resources
            .assets
            .locate(written, self.is_confined, &mut self.stamps)
            .map_err(missing)
            .on(port)?;
        self.warnings.extend(located.case_warning(written).map(|warning| warning.on(port)));
        read(&self.resources.assets, &located.stamp).map_err(|error| error.in_file(written)).on(port)
    }
}

/// As [`bind`], but a wire of the document is tagged, so that the node's outputs will know how they read it.
pub(super) fn bind_wire(
    port: &Port,
    plug: Plug,
    source: &Source<'_>,
    context: &Context,
) -> Result<Value, Diagnostic> {
    let value = bind(port, source, context).on(&port.name)?;
    let is_wire = matches!(source, Source::Wired { from: Some(_), .. });
    Ok(if is_wire { value.with_lineage(Lineage::of_wire(plug)) } else { value })
}
