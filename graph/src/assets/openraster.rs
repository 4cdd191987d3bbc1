//! Reads OpenRaster files: a ZIP archive with a list of layers, and a PNG for each.

use std::sync::Arc;

use roxmltree::Node;

use super::{
    ReadError,
    blend::Mode,
    format::RasterFormat,
    painting::{
        Archive, Census, Content, Damage, Format, Layer, LeftOut, Operator, Painting, children, number,
        parse_member,
    },
    patch::{Area, Patch},
    raster,
};

const FORMAT: &str = "OpenRaster";
/// A PNG's width and height end here.
const PNG_HEADER_BYTES: u64 = 24;

pub(super) struct OpenRaster;

struct Reader {
    archive: Arc<Archive>,
    census: Census,
    /// Before version 0.0.6, a stack's `x` and `y` move its layers.
    stacks_move: bool,
}

impl Format for OpenRaster {
    fn parse(bytes: Vec<u8>) -> Result<Painting, ReadError> {
        let archive = Arc::new(Archive::open(bytes, FORMAT)?);
        let text = archive.text("stack.xml")?;
        let xml = parse_member("stack.xml", &text).map_err(damaged)?;
        let image = xml.root_element();
        let side = |name| number(image, name).map(Option::unwrap_or_default).map_err(damaged);
        let size = [side("w")?, side("h")?];
        let root = children(image, "stack").next().ok_or_else(|| damaged(Damage::Lacks("stack".into())))?;
        let version = image
            .attribute("version")
            .unwrap_or_default()
            .split('.')
            .map_while(|part| part.parse::<u32>().ok());
        let held_bytes = archive.held_bytes();
        let mut reader = Reader { archive, census: Census::default(), stacks_move: version.lt([0, 0, 6]) };
        Ok(Painting { size, layers: reader.stack(root, [0, 0], 0)?, held_bytes, ..Painting::default() })
    }
}

impl Reader {
    fn stack(
        &mut self,
        stack: Node<'_, '_>,
        origin: [i64; 2],
        depth: usize,
    ) -> Result<Vec<Layer>, ReadError> {
        let is_layer =
            |child: &Node<'_, '_>| ["layer", "stack", "text", "filter"].contains(&child.tag_name().name());
        stack.children().rev().filter(is_layer).map(|element| self.layer(element, origin, depth)).collect()
    }

    fn layer(&mut self, element: Node<'_, '_>, origin: [i64; 2], depth: usize) -> Result<Layer, ReadError> {
        self.census.add_layer(depth)?;
        let mut layer = Layer::new(element.attribute("name").unwrap_or_default(), Content::Absent);
        layer.is_hidden = element.attribute("visibility") == Some("hidden");
        layer.opacity = number::<f32>(element, "opacity").map_err(damaged)?.unwrap_or(1.0).clamp(0.0, 1.0);
        let operation = element.attribute("composite-op").unwrap_or("svg:src-over");
        match blending(operation) {
            Some(known) => (layer.mode, layer.operator) = known,
            None => layer.left_out.push(LeftOut::BlendMode(operation.to_owned())),
        }
        if element.attribute("alpha-preserve") == Some("true") && layer.operator == Operator::Over {
            layer.operator = Operator::Atop;
        }
        let offset =
            |name| number::<f64>(element, name).map(|by| i64::from(by.unwrap_or(0.0).round() as i32));
        let place = [origin[0] + offset("x").map_err(damaged)?, origin[1] + offset("y").map_err(damaged)?];
        match element.tag_name().name() {
            "stack" => {
                let is_plain =
                    layer.mode == Mode::Normal && layer.operator == Operator::Over && layer.opacity == 1.0;
                layer.content = Content::Group {
                    layers: self.stack(element, if self.stacks_move { place } else { origin }, depth + 1)?,
                    passes_through: is_plain && element.attribute("isolation") == Some("auto"),
                };
            }
            "layer" => match self.pixels(element, place)? {
                Some(content) => layer.content = content,
                None => layer.left_out.push(LeftOut::Kind("a layer that is not a PNG")),
            },
            "text" => layer.left_out.push(LeftOut::Kind("a text layer")),
            _ => layer.left_out.push(LeftOut::Adjustment),
        }
        Ok(layer)
    }

    fn pixels(&mut self, element: Node<'_, '_>, place: [i64; 2]) -> Result<Option<Content>, ReadError> {
        let source = element.attribute("src").ok_or_else(|| damaged(Damage::Lacks("src".into())))?.to_owned();
        let header = self.archive.start(&source, PNG_HEADER_BYTES)?;
        let (Some(RasterFormat::Png), [.., width, height]) =
            (RasterFormat::of(&header), header.as_chunks().0)
        else {
            return Ok(None);
        };
        let size = [*width, *height].map(u32::from_be_bytes);
        self.census.add_pixels(Area::new(place, size).pixel_count())?;
        let archive = self.archive.clone();
        Ok(Some(Content::pixels(move |_| {
            let (size, pixels) = raster::decode(&archive.bytes(&source)?)?;
            Ok(Patch { area: Area::new(place, size), pixels })
        })))
    }
}

fn blending(operation: &str) -> Option<(Mode, Operator)> {
    if let Some(name) = operation.strip_prefix("krita:") {
        return super::painting::krita_blending(name);
    }
    let over = |mode| Some((mode, Operator::Over));
    let normal = |operator| Some((Mode::Normal, operator));
    match operation.strip_prefix("svg:").unwrap_or(operation) {
        "src-over" | "normal" | "" => over(Mode::Normal),
        "multiply" => over(Mode::Multiply),
        "screen" => over(Mode::Screen),
        "overlay" => over(Mode::Overlay),
        "darken" => over(Mode::Darken),
        "lighten" => over(Mode::Lighten),
        "color-dodge" => over(Mode::ColorDodge),
        "color-burn" => over(Mode::ColorBurn),
        "hard-light" => over(Mode::HardLight),
        "soft-light" => over(Mode::SoftLight),
        "difference" => over(Mode::Difference),
        "exclusion" => over(Mode::Exclusion),
        "color" => over(Mode::Color),
        "luminosity" => over(Mode::Luminosity),
        "hue" => over(Mode::Hue),
        "saturation" => over(Mode::Saturation),
        "add" => over(Mode::Add),
        "plus" => normal(Operator::Plus),
        "dst-in" => normal(Operator::Stencil),
        "dst-out" => normal(Operator::Erase),
        "src-atop" => normal(Operator::Atop),
        "dst-atop" => normal(Operator::Underlay),
        _ => None,
    }
}

fn damaged(damage: Damage) -> ReadError {
    damage.in_format(FORMAT)
}
