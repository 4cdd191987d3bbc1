//! Reads Photoshop's PSD and PSB files.

mod channels;
mod cursor;
mod masks;
mod outline;
mod sections;
mod settings;

use std::sync::Arc;

use self::{
    channels::{Channels, Places},
    sections::{Header, Record, Sections},
};
use super::{
    ReadError,
    painting::{Census, Content, Damage, Format, Layer, LeftOut, Painting},
    patch::{Area, Patch},
};

const ALPHA_CHANNEL: i16 = -1;
const OPEN_GROUP: u32 = 1;
const CLOSED_GROUP: u32 = 2;
/// The record under a group's layers. The group's own lies above them.
const GROUP_FLOOR: u32 = 3;
const FILLS: [&[u8; 4]; 4] = [b"SoCo", b"GdFl", b"PtFl", b"vscg"];

pub(super) struct Photoshop;

struct Reader {
    channels: Arc<Channels>,
    census: Census,
}

impl Format for Photoshop {
    fn parse(bytes: Vec<u8>) -> Result<Painting, ReadError> {
        let bytes = Arc::new(bytes);
        let Sections { header, palette, records, merged_has_alpha, merged } = Sections::read(&bytes)?;
        channels::check_merged(&bytes[merged.clone()], header)?;
        let channels = Arc::new(Channels { bytes: bytes.clone(), header, palette });
        let layers = if records.is_empty() {
            let has_alpha = merged_has_alpha && header.channels > header.color_channels();
            vec![Layer::new("Background", Content::pixels(move |_| channels.merged(&merged, has_alpha)))]
        } else {
            Reader { channels, census: Census::default() }.layers(&records)?
        };
        Ok(Painting {
            size: header.size,
            layers,
            light: header.light(),
            held_bytes: bytes.len(),
            ..Painting::default()
        })
    }
}

impl Reader {
    fn layers(&mut self, records: &[Record<'_>]) -> Result<Vec<Layer>, ReadError> {
        let mut layers = Vec::new();
        // What lies below each group that is being read.
        let mut outer: Vec<Vec<Layer>> = Vec::new();
        for record in records {
            let kind = record.blocks.find(&[b"lsct", b"lsdk"]).and_then(|mut block| block.long().ok());
            let content = match kind {
                Some(GROUP_FLOOR) => {
                    self.census.add_layer(outer.len())?;
                    outer.push(std::mem::take(&mut layers));
                    continue;
                }
                Some(OPEN_GROUP | CLOSED_GROUP) => {
                    let below =
                        outer.pop().ok_or_else(|| damaged(Damage::Senseless("the order of its groups")))?;
                    let passes_through = settings::mode_key(record) == settings::PASS_THROUGH;
                    Content::Group { layers: std::mem::replace(&mut layers, below), passes_through }
                }
                _ => {
                    self.census.add_layer(outer.len())?;
                    self.content(record)?
                }
            };
            layers.push(self.layer(record, content)?);
        }
        // A floor that has lost its group holds nothing in.
        Ok(outer.into_iter().flatten().chain(layers).collect())
    }

    fn layer(&mut self, record: &Record<'_>, content: Content) -> Result<Layer, ReadError> {
        let mut layer = Layer::new(settings::name(record), content);
        layer.is_hidden = record.is_hidden;
        layer.is_clipped = record.is_clipped;
        if settings::is_adjustment(record) {
            layer.left_out.push(LeftOut::Adjustment);
        } else if matches!(layer.content, Content::Absent) {
            layer.left_out.push(LeftOut::Kind("a shape or fill layer with no stored pixels"));
        } else {
            settings::read(record, &mut layer);
            let is_cut_to_shape = is_fill(record) && !record.area.is_empty();
            masks::read(record, is_cut_to_shape, &self.channels, &mut self.census, &mut layer)?;
        }
        Ok(layer)
    }

    fn content(&mut self, record: &Record<'_>) -> Result<Content, ReadError> {
        let header = self.channels.header;
        let area = record.area;
        if settings::is_adjustment(record) {
            return Ok(Content::Absent);
        }
        if area.is_empty() {
            return Ok(if is_fill(record) {
                fill(record, header)
            } else {
                Content::pixels(|_| Ok(Patch::default()))
            });
        }
        self.census.add_pixels(area.pixel_count())?;
        let colors: Option<_> = (0..header.color_channels()).map(|id| record.channel(id as i16)).collect();
        let colors = colors.ok_or_else(|| damaged(Damage::Senseless("a layer's list of channels")))?;
        let places = Places { colors, alpha: record.channel(ALPHA_CHANNEL) };
        let channels = self.channels.clone();
        Ok(Content::pixels(move |_| channels.layer(area, &places)))
    }
}

fn is_fill(record: &Record<'_>) -> bool {
    record.blocks.find(&FILLS).is_some()
}

/// In deeper colours, Photoshop stores no pixels for a shape or a fill.
fn fill(record: &Record<'_>, header: Header) -> Content {
    match settings::solid_color(record, header.light()) {
        Some(color) => Content::pixels(move |_| Ok(Patch::filled(Area::of_canvas(header.size), color))),
        None => Content::Absent,
    }
}

fn damaged(damage: Damage) -> ReadError {
    damage.in_format("Photoshop")
}
