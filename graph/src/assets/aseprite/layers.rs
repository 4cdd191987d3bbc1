//! A sprite's layers and groups.

use super::{
    AsepriteError,
    blend::Mode,
    chunks::{Fields, Frame, LAYER},
};
use crate::{assets::ReadError, limits};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
/// Flags of the file's header.
const LAYERS_FADE: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

/// From back to front, with each group before its contents.
pub(super) struct Layer {
    /// Whether it, and every group round it, is visible.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    /// Whether it is a group that is drawn by itself, and then blended as a whole.
    pub(super) is_composed: bool,
    /// The nearest such group round it.
    pub(super) parent: Option<usize>,
    /// Its place among the layers with that parent, which a cel's z-index is added to.
    pub(super) rank: i32,
    pub(super) mode: Mode,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
}

pub(super) fn read(header: Fields<'_>, frames: &[Frame<'_>]) -> Result<Vec<Layer>, ReadError> {
    let file_flags = header.long(14)?;
    let area = u64::from(header.word(8)?) * u64::from(header.word(10)?);
    let mut layers: Vec<Layer> = Vec::new();
    // The groups round the next layer, each with how many layers it has so far.
    let mut groups: Vec<(usize, i32)> = Vec::new();
    let mut at_top = 0;
    for &(_, chunk) in frames.iter().flat_map(|frame| &frame.chunks).filter(|(kind, _)| *kind == LAYER) {
        let flags = chunk.word(0)?;
        let is_group = chunk.word(2)? == GROUP;
        let is_composed = is_group && file_flags & GROUPS_ARE_COMPOSED != 0;
        groups.truncate(chunk.word(4)?.into());
        let is_in_view = groups.last().is_none_or(|(group, _)| layers[*group].is_shown);
        let (parent, siblings) = match groups.last_mut().filter(|(group, _)| layers[*group].is_composed) {
            Some((group, siblings)) => (Some(*group), siblings),
            None => (None, &mut at_top),
        };
        *siblings += 1;
        let mode = if is_group && !is_composed { 0 } else { chunk.word(10)? };
        let fades = is_composed || (!is_group && file_flags & LAYERS_FADE != 0);
        layers.push(Layer {
            is_shown: is_in_view && flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_background: flags & BACKGROUND != 0,
            is_composed,
            parent,
            rank: *siblings,
            mode: Mode::numbered(mode).ok_or(AsepriteError::BlendMode(mode))?,
            opacity: if fades { chunk.byte(12)? } else { u8::MAX },
            tileset: chunk.text(16)?.1.long(0).ok(),
        });
        if is_group {
            groups.push((layers.len() - 1, 0));
        }
        if is_composed {
            let depth = groups.len() as u64;
            limits::LAYER_DEPTH.check(depth)?;
            limits::FRAME_TEXELS.check(depth * area)?;
        }
    }
    Ok(layers)
}
