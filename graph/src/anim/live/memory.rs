//! What is worked out in fixed steps: springs, playheads and chains.

use std::{ops::Range, sync::Arc};

use super::{CellId, Cues, MarkerSenders, Moment, Sources, sources::Source};
use crate::{
    Anim, Animatable, Instant, Length, Mix, SampleError, Sampler,
    anim::{Code, Context, CopyId, Form, Kind, Marks, Operation, Outline, Part, Parts},
};

pub(crate) const STEP_SECONDS: f64 = 1.0 / 120.0;

/// The values of a node's ports at the start of a step.
pub(crate) type Inputs = [f64; 8];

/// How some numbers change from one step to the next.
pub(crate) trait Law<I = Inputs>: Send + Sync + 'static {
    fn memory_len(&self) -> usize;

    fn start(&self, memory: &mut [f64], inputs: &I);

    fn step(&self, memory: &mut [f64], inputs: &I);

    /// Whether it ever has a [`playhead`](Self::playhead).
    fn has_cues(&self) -> bool {
        false
    }

    /// If it plays a clip that has markers: those, and where it is among them.
    fn playhead(&self, _memory: Between<'_>) -> Option<(&Cues, f64)> {
        None
    }

    /// The same for a game's player.
    fn marker_sender(&self) -> Option<Operation> {
        None
    }
}

/// A law, and the clip that feeds it.
pub(crate) struct Memory {
    pub(super) id: CellId,
    pub(super) law: Box<dyn FedLaw>,
    /// The one that it was built for.
    pub(super) copy: CopyId,
}

/// A [`Law`] with its inputs, whatever their type.
pub(super) trait FedLaw: Send + Sync {
    fn memory_len(&self) -> usize;

    /// Reads the inputs at `moment`, and starts or steps the numbers that lie at `range` in it.
    fn advance(
        &self,
        sampler: &mut Sampler,
        moment: &mut Moment,
        range: Range<usize>,
        is_start: bool,
    ) -> Result<(), SampleError>;

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)>;

    fn marker_sender(&self) -> Option<Operation>;
}

impl<I: Animatable, L: Law<I>> FedLaw for (L, Anim<I>) {
    fn memory_len(&self) -> usize {
        self.0.memory_len()
    }

    fn advance(
        &self,
        sampler: &mut Sampler,
        moment: &mut Moment,
        range: Range<usize>,
        is_start: bool,
    ) -> Result<(), SampleError> {
        let (law, inputs) = self;
        let inputs = sampler.sample_in(moment, inputs)?;
        let state = Arc::make_mut(&mut moment.0);
        if is_start {
            law.start(&mut state.after[range.clone()], &inputs);
            state.before[range.clone()].copy_from_slice(&state.after[range]);
        } else {
            law.step(&mut state.after[range], &inputs);
        }
        Ok(())
    }

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)> {
        self.0.playhead(memory)
    }

    fn marker_sender(&self) -> Option<Operation> {
        self.0.marker_sender()
    }
}

/// A memory's numbers, part of the way through a step.
#[derive(Clone, Copy)]
pub(crate) struct Between<'a> {
    pub(super) before: &'a [f64],
    pub(super) after: &'a [f64],
    pub(super) share: f64,
}

impl Between<'_> {
    pub(crate) fn get(&self, index: usize) -> f64 {
        self.before[index].mix(self.after[index], self.share)
    }

    /// For a number that holds throughout a step.
    pub(crate) fn during(&self, index: usize) -> f64 {
        self.after[index]
    }
}

impl Memory {
    /// An endless, live clip of what `read` makes of the numbers.
    pub(crate) fn clip<I: Animatable, T: Animatable>(
        law: impl Law<I>,
        inputs: &Anim<I>,
        context: &Context,
        read: impl Fn(Between<'_>) -> T + Send + Sync + 'static,
    ) -> Result<Anim<T>, SampleError> {
        if inputs.node.depends.on_copy {
            // If they really differ by copy, this has the node built again for each.
            context.tolerating_live().read(inputs, 0.0)?;
        }
        let id = CellId::new();
        let senders = if law.has_cues() { MarkerSenders::of(id) } else { MarkerSenders::default() };
        let memory = Self { id, law: Box::new((law, inputs.clone())), copy: context.copy };
        let mut parts = Parts::default();
        parts.note(inputs, &[]);
        parts.draw_on(&Sources::new(Source::Memory(Arc::new(memory)), [inputs.sources().clone()]));
        Ok(Anim::with_senders(senders, parts, move |sampler| {
            sampler.holds_until = f64::NEG_INFINITY;
            Ok(read(sampler.moment()?.memory(id)?))
        }))
    }
}

impl<T: Animatable> Anim<T> {
    /// An endless clip on the instance's clock, whose only markers are those of `senders`.
    pub(super) fn with_senders(
        senders: MarkerSenders,
        mut parts: Parts,
        sample: impl Fn(&mut Sampler) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        let outline = Outline::new(Length::Endless(None), Form::Smooth)
            .with_marks(Marks { live: senders, ..Marks::default() });
        parts.depends.on_time = false;
        Self::new(outline, parts, move |_, sampler| sample(sampler))
    }

    /// Makes each value from this live clip's, and from `clips` at whichever seconds it asks for.
    pub(crate) fn conducting<U: Animatable>(
        &self,
        clips: &[Anim<U>],
        make: impl Fn(T, &mut dyn FnMut(usize, f64) -> Result<U, SampleError>) -> Result<U, SampleError>
        + Send
        + Sync
        + 'static,
    ) -> Anim<U> {
        let mut parts = Parts::default();
        let own = parts.add(self);
        let clips: Vec<Part<U>> = clips.iter().map(|clip| parts.add(clip)).collect();
        Anim::with_senders(self.marks().live.clone(), parts, move |sampler| {
            let now = Instant::at(sampler.moment()?.seconds());
            make(own.evaluate(now, sampler)?, &mut |index, seconds| {
                clips[index].evaluate(seconds.into(), sampler)
            })
        })
    }
}

/// Follows a `remap`'s dial, so that the markers which it passes are heard.
struct Dial {
    cues: Arc<Cues>,
    position: Operation,
}

impl Law for Dial {
    fn memory_len(&self) -> usize {
        1
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        memory[0] = inputs[0];
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        self.start(memory, inputs);
    }

    fn has_cues(&self) -> bool {
        true
    }

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)> {
        Some((&self.cues, memory.get(0)))
    }

    fn marker_sender(&self) -> Option<Operation> {
        Some(self.position.passing(&self.cues))
    }
}

impl Operation {
    /// Hears the markers that it passes. It is a memory of seconds.
    pub(crate) fn passing(&self, cues: &Arc<Cues>) -> Self {
        Self::new(Code::Playhead, [self.clone(), self.clone(), Kind::Cues(cues.clone()).into()], [0.0, 1.0])
    }
}

impl Anim<f64> {
    /// The markers that are heard as this live clip's value goes to and fro among `cues`, and what they need to run.
    pub(in crate::anim) fn passing(&self, cues: Cues) -> (Marks, Sources) {
        let inputs = self.map(|seconds| [seconds, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let dial = Dial { cues: cues.into(), position: Operation::from(self).stepped() };
        let memory = Memory { id: CellId::new(), law: Box::new((dial, inputs)), copy: CopyId::default() };
        let marks = Marks { live: MarkerSenders::of(memory.id), ..Marks::default() };
        (marks, Sources::new(Source::Memory(Arc::new(memory)), [self.sources().clone()]))
    }
}
