//! A sprite's layers and groups.

use super::{
    AsepriteError,
    blend::MODES,
    chunks::{Fields, Frame, LAYER},
};
use crate::{
    assets::{ReadError, blend::Mode, layers::Entry},
    limits,
};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
/// Flags of the file's header.
const LAYERS_FADE: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

/// From back to front, with each group before its contents.
pub(super) struct Layer {
    name: String,
    /// How many groups it lies in.
    depth: usize,
    is_group: bool,
    is_visible: bool,
    is_reference: bool,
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
        let is_visible = flags & (VISIBLE | REFERENCE) == VISIBLE;
        let is_group = chunk.word(2)? == GROUP;
        let is_composed = is_group && file_flags & GROUPS_ARE_COMPOSED != 0;
        groups.truncate(chunk.word(4)?.into());
        let depth = groups.len();
        let is_in_view = groups.last().is_none_or(|(group, _)| layers[*group].is_shown);
        let (parent, siblings) = match groups.last_mut().filter(|(group, _)| layers[*group].is_composed) {
            Some((group, siblings)) => (Some(*group), siblings),
            None => (None, &mut at_top),
        };
        *siblings += 1;
        let mode = if is_group && !is_composed { 0 } else { chunk.word(10)? };
        let fades = is_composed || (!is_group && file_flags & LAYERS_FADE != 0);
        let (name, after_name) = chunk.text(16)?;
        layers.push(Layer {
            name,
            depth,
            is_group,
            is_visible,
            is_reference: flags & REFERENCE != 0,
            is_shown: is_in_view && is_visible,
            is_background: flags & BACKGROUND != 0,
            is_composed,
            parent,
            rank: *siblings,
            mode: *MODES.get(usize::from(mode)).ok_or(AsepriteError::BlendMode(mode))?,
            opacity: if fades { chunk.byte(12)? } else { u8::MAX },
            tileset: after_name.long(0).ok(),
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

/// Those that can be named, each with its index.
fn nameable(layers: &[Layer]) -> impl Iterator<Item = (usize, &Layer)> {
    layers.iter().enumerate().filter(|(_, layer)| !layer.is_reference)
}

pub(super) fn entries(layers: &[Layer]) -> Vec<Entry> {
    let is_plain = |layer: &Layer| {
        let mut outwards = std::iter::successors(Some(layer), |layer| layers.get(layer.parent?));
        outwards.all(|layer| layer.mode == Mode::Normal)
    };
    let entry = |(index, layer): (usize, &Layer)| {
        // The layers of a group that is not composed blend with what lies below the group.
        let inside =
            layers[index + 1..].iter().take_while(|inner| inner.depth > layer.depth && !layer.is_composed);
        let lowest = inside
            .take(limits::ART_LAYER_DEPTH.max() as usize)
            .find(|inner| inner.is_visible && !inner.is_group);
        Entry {
            name: layer.name.clone(),
            id: None,
            depth: layer.depth,
            is_group: layer.is_group,
            is_visible: layer.is_shown,
            is_plain: is_plain(layer) && lowest.is_none_or(is_plain),
        }
    };
    nameable(layers).map(entry).collect()
}

/// Which layers are drawn when this entry is named, or when none is.
pub(super) fn shown(layers: &[Layer], entry: Option<usize>) -> Result<Vec<bool>, ReadError> {
    let Some(entry) = entry else { return Ok(layers.iter().map(|layer| layer.is_shown).collect()) };
    let (index, named) = nameable(layers).nth(entry).ok_or(ReadError::Changed)?;
    let mut shown = vec![false; layers.len()];
    shown[index] = true;
    let mut hidden_depth = None;
    let inside = layers[index + 1..].iter().take_while(|layer| layer.depth > named.depth);
    for (layer, is_shown) in inside.zip(&mut shown[index + 1..]) {
        hidden_depth =
            hidden_depth.filter(|depth| *depth < layer.depth).or((!layer.is_visible).then_some(layer.depth));
        *is_shown = hidden_depth.is_none();
    }
    Ok(shown)
}
