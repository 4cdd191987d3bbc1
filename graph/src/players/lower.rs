//! Follows operations down to what is fixed, and lists them as steps.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Code, FRAME, POSE_SIZE, Program, Root, Step, Usage};
use crate::{
    Anim, Cancel, Control, Diagnostic, Picture, Value,
    anim::{CellId, Cues, Kind, NOT_IN_PLAYERS, Operation, Restyle, Retiming, Sum},
    label::Label,
    limits, stack,
    value::with_clip,
};

pub(super) struct Lowering<'a> {
    pub(super) program: Program,
    pub(super) cancel: &'a Cancel,
    /// What passes on the markers of each machine and memory.
    pub(super) senders: FxHashMap<CellId, Operation>,
    pub(super) machines: FxHashMap<CellId, usize>,
    known: FxHashMap<Key, usize>,
    /// Those whose addresses are in the keys.
    kept: Vec<Operation>,
    name_places: FxHashMap<Arc<str>, usize>,
    clock_count: usize,
}

/// What lies between a clip and the operation that is being followed.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// Outermost first, since the clock was last set.
    pub(super) retimings: Vec<Arc<Retiming>>,
    /// 0 is the instance's.
    pub(super) clock: usize,
    pub(super) frame: Option<u32>,
    /// With the node that asks for it.
    pub(super) restyle: Option<(Restyle, Usage, String)>,
    pub(super) label: Option<Label>,
}

/// A clip or an operation, and all in a [`Context`] that could change its step.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    subject: Subject,
    retimings: Vec<*const Retiming>,
    clock: usize,
    frame: Option<u32>,
    restyle: Option<*const ()>,
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Clip(u64),
    Operation(*const Kind),
}

impl Context {
    pub(super) fn node(&self) -> String {
        self.label.as_ref().map(Label::name).unwrap_or_default()
    }

    pub(super) fn blame(&self, error: impl std::fmt::Display) -> Diagnostic {
        let error = Diagnostic::error(error);
        if self.label.is_some() { error.in_node(&self.node()) } else { error }
    }

    fn key(&self, subject: Subject) -> Key {
        Key {
            subject,
            retimings: self.retimings.iter().map(Arc::as_ptr).collect(),
            clock: self.clock,
            frame: self.frame,
            restyle: self.restyle.as_ref().map(|(restyle, ..)| Arc::as_ptr(restyle).cast()),
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn new(controls: &[Control], cancel: &'a Cancel) -> Self {
        Self {
            program: Program { controls: controls.to_vec(), ..Program::default() },
            cancel,
            senders: FxHashMap::default(),
            machines: FxHashMap::default(),
            known: FxHashMap::default(),
            kept: Vec::new(),
            name_places: FxHashMap::default(),
            clock_count: 0,
        }
    }

    pub(super) fn root(&mut self, clip: &Anim<Picture>) -> Result<Option<Root>, Diagnostic> {
        if !clip.is_live() && clip.operation().is_none() {
            return Ok(None);
        }
        self.senders.extend(clip.sources().marker_senders());
        let context = Context::default();
        let mut picture = self.lower(&clip.into(), &context)?;
        // A machine runs, and a game may ask for its state, though nothing that it chooses ever shows.
        let machines = clip.sources().machines().map(|machine| self.machine(&machine));
        let machines = machines.collect::<Result<Vec<_>, _>>()?;
        if !machines.is_empty() {
            picture = self.push(Code::Stack, [&[picture], &machines[..]].concat(), Vec::new(), &context)?;
        }
        let cues = clip.is_live().then(|| self.cues(&Cues::of(clip).map_err(Diagnostic::error)?, &context));
        Ok(Some(Root { picture, cues: cues.transpose()? }))
    }

    /// The place of the step that does it.
    pub(super) fn lower(&mut self, operation: &Operation, context: &Context) -> Result<usize, Diagnostic> {
        if self.cancel.is_cancelled() {
            return Err(Diagnostic::cancelled());
        }
        stack::with_room(|| match &*operation.0 {
            Kind::Clip(value) => self.clip(value, context),
            Kind::Numbers(clip) => self.fixed_numbers(clip, super::NumbersKind::Value, context),
            Kind::Run { code, inputs, numbers } => self
                .once(operation, context, |lowering| lowering.run(*code, inputs, numbers.clone(), context)),
            Kind::Control(control) => {
                let place = self.control(control);
                self.push(Code::Control, Vec::new(), vec![place], context)
            }
            Kind::Machine(machine) => self.machine(machine),
            Kind::Cues(cues) => self.cues(cues, context),
            Kind::Named(label, inner) => {
                self.lower(inner, &Context { label: Some(label.clone()), ..context.clone() })
            }
            Kind::Retimed(retiming, inner) => {
                let mut context = context.clone();
                context.retimings.push(retiming.clone());
                self.lower(inner, &context)
            }
            Kind::Untimed(inner) => {
                self.lower(inner, &Context { retimings: Vec::new(), clock: 0, ..context.clone() })
            }
            Kind::OwnClock(inner) => {
                self.clock_count += 1;
                let clock = self.clock_count;
                self.lower(inner, &Context { retimings: Vec::new(), clock, ..context.clone() })
            }
            Kind::Restyled { restyle, is_face, art } => {
                let usage = if *is_face { Usage::Face } else { Usage::Stretched };
                let restyle = Some((restyle.clone(), usage, context.node()));
                self.lower(art, &Context { restyle, ..context.clone() })
            }
            Kind::Framed { art, pose, bone } => self.framed(art, pose, *bone, context),
            Kind::Deferred(inner) => self.lower(inner, context),
            Kind::Obstacle(why) => Err(context.blame(why)),
        })
    }

    fn once(
        &mut self,
        operation: &Operation,
        context: &Context,
        lower: impl FnOnce(&mut Self) -> Result<usize, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        self.kept.push(operation.clone());
        self.remembering(context.key(Subject::Operation(Arc::as_ptr(&operation.0))), lower)
    }

    fn remembering(
        &mut self,
        key: Key,
        lower: impl FnOnce(&mut Self) -> Result<usize, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        if let Some(place) = self.known.get(&key) {
            return Ok(*place);
        }
        let place = lower(self)?;
        self.known.insert(key, place);
        Ok(place)
    }

    fn clip(&mut self, value: &Value, context: &Context) -> Result<usize, Diagnostic> {
        let mut context = context.clone();
        if !matches!(value, Value::Picture(_)) {
            context.frame = None;
            context.restyle = None;
        }
        let (id, operation) = with_clip!(value, |clip| (clip.id(), clip.operation()), |_| (0, None));
        self.remembering(context.key(Subject::Clip(id)), |lowering| match operation {
            Some(operation) if value.is_live() || context.restyle.is_none() => {
                lowering.lower(operation, &context)
            }
            None if value.is_live() => Err(context.blame(NOT_IN_PLAYERS)),
            _ => lowering.fixed(value, &context),
        })
    }

    fn run(
        &mut self,
        code: Code,
        inputs: &[Operation],
        numbers: Vec<f64>,
        context: &Context,
    ) -> Result<usize, Diagnostic> {
        let mut places = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            // Of a choice that never changes, the other options need not even be fit for a player.
            if let (Code::Choose, 1) = (code, index)
                && let Some(&[chosen]) = self.constant(places[0])
            {
                return self.lower(&inputs[(1 + (chosen + 1e-9) as usize).min(inputs.len() - 1)], context);
            }
            places.push(self.lower(input, context)?);
        }
        let keeps_shape = match code {
            Code::Place => self.constant(places[1]) == Some(&Operation::UNMOVED),
            Code::Stack | Code::Digits | Code::Slice | Code::Ribbon | Code::Puppet => false,
            _ => true,
        };
        if let Some((.., bender)) = context.restyle.as_ref().filter(|_| !keeps_shape) {
            return Err(context.blame(format!(
                "lies inside what `{bender}` bends, where a game's player can only choose among fixed pictures, and tint \
                 them; use it after `{bender}`, or animate it from 0 to 1 and drive that with `remap`"
            )));
        }
        let picked = |(input, place): (&usize, &f64)| self.constant(*input)?.get(*place as usize).copied();
        match places.iter().zip(&numbers).map(picked).collect::<Option<_>>() {
            Some(all) if code == Code::Gather => self.push(Code::Constant, Vec::new(), all, context),
            _ => self.push(code, places, numbers, context),
        }
    }

    /// A choice between the art as it plays, and each frame that the bone is ever given.
    fn framed(
        &mut self,
        art: &Operation,
        pose: &Operation,
        bone: usize,
        context: &Context,
    ) -> Result<usize, Diagnostic> {
        let plain = Context { restyle: None, ..context.clone() };
        let frame = self.lower(&pose.picked([bone * POSE_SIZE + FRAME]), &plain)?;
        let [least, most] = self.program.steps[frame].ranges[0];
        if most < 0.0 {
            return self.lower(art, context);
        }
        let first = least.max(-1.0) as i64;
        limits::PLAYER_OPERATIONS
            .check((most as i64).saturating_sub(first))
            .map_err(|error| context.blame(too_large(error)))?;
        let offset = self.lower(&(-first as f64).into(), &plain)?;
        let add = vec![f64::from(Sum::Add as u8)];
        let mut inputs = vec![self.push(Code::Calculate, vec![frame, offset], add, context)?];
        for frame in first..=most as i64 {
            let frame = u32::try_from(frame).ok().or(context.frame);
            inputs.push(self.lower(art, &Context { frame, ..context.clone() })?);
        }
        self.push(Code::Choose, inputs, Vec::new(), context)
    }

    fn constant(&self, place: usize) -> Option<&[f64]> {
        let step = &self.program.steps[place];
        (step.code == Code::Constant).then_some(&step.numbers)
    }

    pub(super) fn push(
        &mut self,
        code: Code,
        inputs: Vec<usize>,
        mut numbers: Vec<f64>,
        context: &Context,
    ) -> Result<usize, Diagnostic> {
        let place = self.program.steps.len();
        limits::PLAYER_OPERATIONS.check(place + 1).map_err(|error| context.blame(too_large(error)))?;
        let sizes = if code == Code::Puppet { numbers.split_off(1) } else { Vec::new() };
        let node = context.node();
        let mut step =
            Step { code, inputs, numbers, fixed: None, node, gains: Vec::new(), ranges: Vec::new(), sizes };
        step.ranges =
            self.program.ranges_of(&step).ok_or_else(|| context.blame("reads a pose with no bones"))?;
        self.program.steps.push(step);
        Ok(place)
    }

    /// Its place among the program's names.
    pub(super) fn name(&mut self, name: &Arc<str>) -> f64 {
        let names = &mut self.program.names;
        let add = || {
            names.push(name.clone());
            names.len() - 1
        };
        *self.name_places.entry(name.clone()).or_insert_with(add) as f64
    }

    /// Its place among the program's controls.
    pub(super) fn control(&mut self, control: &Control) -> f64 {
        let controls = &mut self.program.controls;
        let known = controls.iter().position(|own| own.name == control.name);
        known.unwrap_or_else(|| {
            controls.push(control.clone());
            controls.len() - 1
        }) as f64
    }
}

fn too_large(error: limits::LimitError) -> String {
    format!("would take a game's player {error}")
}
