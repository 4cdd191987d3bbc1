//! Live clips and rigs as a program for a game's player. It is for `flipwire-export`, and may change in any release.
//!
//! Each clip's `Operation` is followed down to what is fixed, which becomes a [`Fixed`] step for the exporter to bake.
//! The range of every value is then known, and so is how many pixels an error in each baked part could come to.

mod fixed;
mod gains;
mod lower;
mod machine;
mod obstacle;
mod ranges;

use std::sync::Arc;

use self::lower::Lowering;
pub use self::machine::intro_and_period;
pub(crate) use self::{fixed::instants, obstacle::obstacle_in};
pub use crate::anim::Code;
use crate::{Anim, Cancel, Control, ControlValue, Diagnostic, Picture, Take, anim::Change};

/// The numbers that a bone takes in a pose, and the place of each among them.
pub const POSE_SIZE: usize = 8;
pub(crate) const ROTATION: usize = 2;
/// The channels from here on multiply, and those before add.
pub const SCALE: usize = 3;
pub(crate) const OPACITY: usize = 5;
/// The channels from here on replace.
pub const DEPTH: usize = 6;
pub(crate) const FRAME: usize = 7;
/// A player shows the current state, and eight that fade under it.
const MAX_LAYERS: usize = 9;

/// The steps that make some clips.
#[derive(Default)]
pub struct Program {
    /// Each after its inputs.
    pub steps: Vec<Step>,
    /// A step's numbers refer to these by their places.
    pub names: Vec<Arc<str>>,
    /// Likewise.
    pub controls: Vec<Control>,
    /// For each clip that cannot be baked whole.
    pub roots: Vec<Option<Root>>,
}

/// The steps that make one clip.
#[derive(Clone, Copy)]
pub struct Root {
    /// Draws it.
    pub picture: usize,
    /// Holds its markers, if it is live.
    pub cues: Option<usize>,
}

/// One operation.
pub struct Step {
    /// What it does.
    pub code: Code,
    /// The places of the steps that it reads.
    pub inputs: Vec<usize>,
    /// Its settings.
    pub numbers: Vec<f64>,
    /// What to bake, if it is [`Code::Keys`] or [`Code::Baked`].
    pub fixed: Option<Fixed>,
    /// The id of the node that it is part of.
    pub node: String,
    /// For each of its numbers, the pixels that an error of 1 could come to. For a picture, how many times larger it
    /// could show, and how many times larger its art is worth storing.
    pub gains: Vec<f64>,
    /// The least and the greatest that each of its numbers can be, roughly.
    ranges: Vec<[f64; 2]>,
    /// Of a puppet: the quads of each part, and then how far the art reaches from each bone.
    sizes: Vec<f64>,
}

/// A part that is not live.
pub enum Fixed {
    /// A value, a path's points or a pose.
    Numbers {
        /// All are equally long.
        clip: Anim<Vec<f64>>,
        /// What they mean.
        kind: NumbersKind,
        /// Steps that are read on different clocks must stay apart, though their curves are the same.
        clock: usize,
    },
    /// A picture.
    Picture {
        /// It has no canvas.
        clip: Anim<Picture>,
        /// How an operation will treat its quads.
        usage: Usage,
    },
}

/// What the numbers of a [`Fixed`] part are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumbersKind {
    /// They could be used for anything.
    Value,
    /// They are only ever seen as bytes.
    Color,
    /// [`POSE_SIZE`] for each bone.
    Pose,
}

/// What becomes of a baked picture's quads.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Usage {
    /// They are drawn.
    #[default]
    Drawn,
    /// Their corners are moved, so they must not be snapped.
    Stretched,
    /// Each is the texture of a mesh, so there must be one for the whole picture.
    Face,
}

impl Program {
    /// `controls` are those of the project, which a game may set whether or not a clip reads them. The clips show at
    /// `scale` times their size.
    pub fn new(
        clips: &[&Anim<Picture>],
        controls: &[Control],
        scale: f64,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        let mut lowering = Lowering::new(controls, cancel);
        let roots = clips.iter().map(|clip| lowering.root(clip)).collect::<Result<_, _>>()?;
        let mut program = Self { roots, ..lowering.program };
        program.find_gains(scale);
        Ok(program)
    }

    /// Whether a file with this clip needs a program, though that may find nothing to do but bake it.
    pub fn is_needed_for(clip: &Anim<Picture>) -> bool {
        clip.is_live() || clip.has_rig()
    }

    /// The most quads that any clip can show. `of_baked` gives those of the step at a place.
    pub fn most_quads(&self, of_baked: impl Fn(usize) -> usize) -> usize {
        let mut counts = Vec::<f64>::new();
        for (place, step) in self.steps.iter().enumerate() {
            let inputs = || step.inputs.iter().map(|input| counts[*input]);
            let most = inputs().fold(0.0, f64::max);
            let count = match step.code {
                Code::Baked => of_baked(place) as f64,
                Code::Stack | Code::Mix => inputs().sum(),
                Code::Show if machine::has_fades(&self.steps[step.inputs[0]]) => most * MAX_LAYERS as f64,
                Code::Ribbon => most * (step.numbers[0] - 1.0),
                // Sixteen digits are all that a number has, and each three may bring a separator.
                Code::Digits => most * (step.numbers[0] + step.numbers[1].max(16.0) * 4.0 / 3.0 + 2.0).ceil(),
                Code::Puppet => inputs().skip(2).step_by(2).zip(&step.sizes).map(|(a, b)| a * b).sum(),
                _ => most,
            };
            counts.push(count);
        }
        self.roots.iter().flatten().map(|root| counts[root.picture] as usize).max().unwrap_or_default()
    }
}

/// The numbers that a player holds for a control's value.
pub fn numbers_of(value: ControlValue) -> Vec<f64> {
    match value {
        ControlValue::Number(number) => vec![number],
        ControlValue::Toggle(is_on) => vec![is_on.into()],
        ControlValue::Vec2(point) => vec![point.x, point.y],
        ControlValue::Color(color) => color.0.map(f64::from).into(),
    }
}

/// Each event of a take in order: its seconds, its control and, unless that is fired, its new value.
pub fn events_of(take: &Take) -> impl Iterator<Item = (f64, &str, Option<ControlValue>)> {
    take.events.iter().map(|event| {
        let value = if let Change::Set(value) = event.change { Some(value) } else { None };
        (event.seconds, &*event.control, value)
    })
}
