//! One layer of a painting.

use super::LeftOut;
use crate::assets::{ReadError, blend::Mode, patch::Patch};

/// Decodes a layer's pixels in a frame.
type Decode = Box<dyn Fn(usize) -> Result<Patch, ReadError> + Send + Sync>;
type DecodeMask = Box<dyn Fn() -> Result<Mask, ReadError> + Send + Sync>;

pub(in crate::assets) struct Layer {
    pub(in crate::assets) name: String,
    pub(in crate::assets) content: Content,
    pub(in crate::assets) is_hidden: bool,
    pub(in crate::assets) opacity: f32,
    /// Photoshop's second opacity, which weakens some modes instead of fading them.
    pub(in crate::assets) fill: f32,
    pub(in crate::assets) mode: Mode,
    pub(in crate::assets) operator: Operator,
    /// Whether it shows only on the nearest layer below that is not clipped.
    pub(in crate::assets) is_clipped: bool,
    /// How the layers that are clipped to this one are drawn.
    pub(in crate::assets) clipping: Clipping,
    pub(in crate::assets) masks: Vec<DecodeMask>,
    /// By frame, in a format that has them.
    pub(in crate::assets) cels: Vec<CelSettings>,
    pub(in crate::assets) left_out: Vec<LeftOut>,
}

pub(in crate::assets) enum Content {
    /// Nothing that can be drawn.
    Absent,
    Pixels(Decode),
    Group {
        /// Bottom first.
        layers: Vec<Layer>,
        /// Whether they blend with what lies below the group.
        passes_through: bool,
    },
}

/// Which parts of a layer, and of what lies below it, remain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::assets) enum Operator {
    Over,
    /// It shows only on what lies below.
    Atop,
    Erase,
    /// It takes its alpha away from that below.
    SubtractAlpha,
    /// What lies below shows only on it, and it does not show.
    Stencil,
    /// What lies below shows only on it, and covers it.
    Underlay,
    /// Colours and alphas are summed.
    Plus,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::assets) enum Clipping {
    /// They are painted on it, and then all are blended as one.
    Together,
    /// Each is cut to its shape, faded with it, and blended by itself.
    Apart,
    /// As [`Apart`](Self::Apart), but its opacity does not reach them.
    ToShape,
}

/// How much of a layer shows.
pub(in crate::assets) struct Mask {
    pub(in crate::assets) levels: Patch<u8>,
    pub(in crate::assets) outside: u8,
}

#[derive(Clone, Copy)]
pub(in crate::assets) struct CelSettings {
    pub(in crate::assets) opacity: f32,
    /// How many layers it moves up.
    pub(in crate::assets) z_index: i32,
}

impl Layer {
    pub(in crate::assets) fn new(name: impl Into<String>, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            is_hidden: false,
            opacity: 1.0,
            fill: 1.0,
            mode: Mode::Normal,
            operator: Operator::Over,
            is_clipped: false,
            clipping: Clipping::Together,
            masks: Vec::new(),
            cels: Vec::new(),
            left_out: Vec::new(),
        }
    }

    pub(super) fn children(&self) -> &[Self] {
        if let Content::Group { layers, .. } = &self.content { layers } else { &[] }
    }

    /// Itself and all that lies in it.
    pub(super) fn count(&self) -> usize {
        1 + self.children().iter().map(Self::count).sum::<usize>()
    }

    pub(super) fn passes_through(&self) -> bool {
        matches!(self.content, Content::Group { passes_through: true, .. })
    }

    pub(super) fn opacity_in(&self, frame: usize) -> f32 {
        self.opacity * self.cels.get(frame).map_or(1.0, |cel| cel.opacity)
    }

    pub(super) fn z_index_in(&self, frame: usize) -> i32 {
        self.cels.get(frame).map_or(0, |cel| cel.z_index)
    }

    /// Whether its own settings simply lay it over what is below.
    pub(super) fn lies_plainly(&self) -> bool {
        self.mode == Mode::Normal && self.operator == Operator::Over && !self.is_clipped
    }

    /// Shading in a group is taken to fall on the group's own lowest layer, unless that is shading too.
    pub(super) fn is_plain(&self) -> bool {
        let lowest = self.children().iter().find(|layer| !layer.is_hidden).filter(|_| self.passes_through());
        self.lies_plainly()
            && !self.left_out.contains(&LeftOut::Adjustment)
            && lowest.is_none_or(Self::is_plain)
    }
}

impl Content {
    pub(in crate::assets) fn pixels(
        decode: impl Fn(usize) -> Result<Patch, ReadError> + Send + Sync + 'static,
    ) -> Self {
        Self::Pixels(Box::new(decode))
    }
}
