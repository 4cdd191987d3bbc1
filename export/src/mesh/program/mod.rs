//! Bakes what is fixed in a program, and writes the rest as the operations of format 2.

mod curves;
mod stream;

use flipwire_graph::{
    Anim, Control, ControlKind, Diagnostic, Length, Time,
    players::{self, Code, DEPTH, Fixed, NumbersKind, POSE_SIZE, Program, SCALE, Step},
};
use indexmap::IndexSet;

pub(super) use self::stream::ProgramData;
use self::{
    curves::{Curve, Recording},
    stream::{Operation, Writer},
};
use super::record::MeshRecorder;
use crate::{Export, ExportError, Part};

/// A value is baked at least as finely as if it moved something this far, as a game may use it for anything.
const ASSUMED_SWING_PX: f64 = 10_000.0;
const COLOR_TOLERANCE: f64 = 1.0 / 1024.0;
/// A bone's depth and its frame.
const STEPPED_TOLERANCE: f64 = 1e-4;
const CONTROL_KINDS: [ControlKind; 5] =
    [ControlKind::Number, ControlKind::Toggle, ControlKind::Trigger, ControlKind::Vec2, ControlKind::Color];

struct Assembler<'a, 'b> {
    export: &'a Export,
    recorder: &'a mut MeshRecorder<'b>,
    /// Equal ones are stored once.
    operations: IndexSet<Operation>,
    curves: IndexSet<Curve>,
    /// For each step so far, its operation, and the most quads that it has if it is baked.
    places: Vec<usize>,
    quads: Vec<usize>,
}

/// `lengths` are those of the export's clips. Also returns the most quads that one can show.
pub(super) fn assemble(
    program: &Program,
    lengths: &[Length],
    export: &Export,
    recorder: &mut MeshRecorder<'_>,
    advance: &mut dyn FnMut(),
) -> Result<(ProgramData, usize), ExportError> {
    let mut assembler = Assembler {
        export,
        recorder,
        operations: IndexSet::new(),
        curves: IndexSet::new(),
        places: Vec::new(),
        quads: Vec::new(),
    };
    for step in &program.steps {
        assembler.add(step).map_err(|error| blamed(step, error))?;
        if step.fixed.is_some() {
            advance();
        }
    }
    let most_quads = program.most_quads(|place| assembler.quads[place]);
    Ok((assembler.write(program, lengths), most_quads))
}

impl Assembler<'_, '_> {
    fn add(&mut self, step: &Step) -> Result<(), ExportError> {
        self.export.check_cancel()?;
        let mut quads = 0;
        let operation = match &step.fixed {
            Some(Fixed::Picture { clip, usage }) => {
                let clip = self.bounded(clip)?;
                let part =
                    self.recorder.record_part(self.export, &clip, *usage, [step.gains[0], step.gains[1]])?;
                quads = part.most_quads;
                Operation::new(Code::Baked, [], [part.index as f64, part.scale])
            }
            Some(Fixed::Numbers { clip, kind, clock }) => {
                let recording = Recording::new(self.bounded(clip)?, &self.export.cancel)?;
                self.keys(recording, *kind, &step.gains, *clock)?
            }
            None => Operation::new(
                step.code,
                step.inputs.iter().map(|input| self.places[*input]),
                step.numbers.clone(),
            ),
        };
        self.places.push(self.operations.insert_full(operation).0);
        self.quads.push(quads);
        Ok(())
    }

    /// A part that never repeats is cut to the export's duration, and then goes round.
    fn bounded<T: flipwire_graph::Animatable>(&self, clip: &Anim<T>) -> Result<Anim<T>, ExportError> {
        match (clip.length(), self.export.part) {
            (Length::Endless(None), Part::First(end)) => Ok(clip.trim(Time::ZERO, end)?.looped()),
            (Length::Endless(None), _) => Err(ExportError::NoPeriod),
            _ => Ok(clip.clone()),
        }
    }

    /// A pose is one that stays, changed by the curves of its channels that move.
    fn keys(
        &mut self,
        mut recording: Recording,
        kind: NumbersKind,
        gains: &[f64],
        clock: usize,
    ) -> Result<Operation, ExportError> {
        let tolerance_px = self.export.mesh.tolerance_px;
        let mut base = recording.first().to_vec();
        let widest = (0..base.len()).map(|channel| recording.swing(channel)).fold(0.0, f64::max);
        let mut numbers = recording.timing().to_vec();
        let mut channels = Vec::new();
        for (channel, start) in base.iter_mut().enumerate() {
            let tolerance = match kind {
                NumbersKind::Value => tolerance_px / gains[channel].max(ASSUMED_SWING_PX / widest.max(1e-3)),
                NumbersKind::Color => COLOR_TOLERANCE,
                NumbersKind::Pose if channel % POSE_SIZE >= DEPTH => STEPPED_TOLERANCE,
                NumbersKind::Pose => tolerance_px / gains[channel],
            };
            if kind == NumbersKind::Pose && recording.swing(channel) <= tolerance {
                continue;
            }
            let curve = recording.curve(channel, tolerance)?;
            numbers.push(self.curves.insert_full(curve).0 as f64);
            channels.push(channel as f64);
            *start = (SCALE..DEPTH).contains(&(channel % POSE_SIZE)).into();
        }
        if recording.is_erratic() {
            self.recorder
                .note("a value jumps too often to be followed, and may stray further than the error says");
        }
        let keys = Operation { clock, ..Operation::new(Code::Keys, [], numbers) };
        if kind != NumbersKind::Pose {
            return Ok(keys);
        }
        let inputs =
            [Operation::new(Code::Constant, [], base), keys].map(|own| self.operations.insert_full(own).0);
        Ok(Operation::new(Code::Adjust, inputs, channels))
    }

    fn write(self, program: &Program, lengths: &[Length]) -> ProgramData {
        let scale = self.export.scale;
        let mut names: IndexSet<&str> = program.names.iter().map(|name| &**name).collect();
        let mut controls = Writer::default();
        controls.list(&program.controls, |out, control| write_control(out, control, &mut names));

        let mut out = Writer::default();
        out.numbers([scale, if self.export.is_pixel_art() { scale } else { 0.0 }]);
        out.list(names, |out, name| out.number(self.recorder.name(name).into()));
        out.append(controls);
        out.list(&self.curves, |out, curve| curve.write(out));
        out.list(self.operations.iter().enumerate(), |out, (place, operation)| operation.write(place, out));
        out.list(program.roots.iter().zip(lengths), |out, (root, length)| {
            let steps = [root.map(|root| root.picture), root.and_then(|root| root.cues)];
            out.numbers(steps.map(|step| step.map_or(-1.0, |step| self.places[step] as f64)));
            out.numbers(players::intro_and_period(*length));
        });
        ProgramData {
            bytes: out.into_bytes(),
            has_operations: program.roots.iter().map(Option::is_some).collect(),
            piece_count: self.curves.iter().map(Curve::piece_count).sum(),
        }
    }
}

fn write_control<'a>(out: &mut Writer, control: &'a Control, names: &mut IndexSet<&'a str>) {
    let [name, preview] = [&*control.name, &control.preview].map(|text| names.insert_full(text).0 as f64);
    let kind = CONTROL_KINDS.iter().position(|kind| *kind == control.kind).unwrap_or_default();
    out.numbers([name, kind as f64, preview, control.range[0], control.range[1]]);
    out.list(players::numbers_of(control.start), Writer::number);
}

/// Says which node reads the part that could not be baked.
fn blamed(step: &Step, error: ExportError) -> ExportError {
    match error {
        ExportError::NoPeriod | ExportError::LongPeriod(_) | ExportError::Limit(_)
            if !step.node.is_empty() =>
        {
            let message = format!("a fixed part of it cannot be baked for a game's player: {error}");
            let mut diagnostic = Diagnostic::error(message);
            diagnostic.node = Some(step.node.clone());
            ExportError::Node(diagnostic.into())
        }
        _ => error,
    }
}
