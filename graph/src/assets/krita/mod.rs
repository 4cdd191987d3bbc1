//! Reads Krita files: a ZIP archive with a list of layers, and tiles for each.

mod colors;
mod tiles;
mod timeline;

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::Node;

use self::{
    colors::ColorSpace,
    tiles::Tiles,
    timeline::{Key, Timeline},
};
use super::{
    ReadError,
    art::check_size,
    painting::{
        Archive, Census, Content, Damage, Format, Layer, LeftOut, Light, Mask, Operator, Painting, children,
        krita_blending, number, parse_member,
    },
    patch::{Area, Patch},
};
use crate::limits;

const FORMAT: &str = "Krita";

pub(super) struct Krita;

/// The files that hold the pixels.
struct Store {
    archive: Archive,
    /// With its slash.
    folder: String,
    canvas: Area,
}

struct Reader<'a> {
    store: Arc<Store>,
    census: Census,
    timeline: Timeline,
    /// Any number of layers may name one list.
    key_list_bytes: usize,
    /// The name of the image's own.
    color_space: &'a str,
    light: Light,
}

impl Format for Krita {
    fn parse(bytes: Vec<u8>) -> Result<Painting, ReadError> {
        let archive = Archive::open(bytes, FORMAT)?;
        let text = archive.text("maindoc.xml")?;
        let xml = parse_member("maindoc.xml", &text).map_err(damaged)?;
        let image = children(xml.root_element(), "IMAGE")
            .next()
            .ok_or_else(|| damaged(Damage::Lacks("IMAGE".into())))?;
        let side = |name| number(image, name).map(Option::unwrap_or_default).map_err(damaged);
        let size = [side("width")?, side("height")?];
        check_size(size, 1)?;
        let light = colors::light_of(image.attribute("profile").unwrap_or_default());
        let color_space = image.attribute("colorspacename").unwrap_or("RGBA");
        let backdrop = ColorSpace::named(color_space, light)?.color(&backdrop_bytes(image));
        let held_bytes = archive.held_bytes();
        // The folder is named after the image, but not always in the same encoding.
        let folder = archive.names().filter_map(|name| Some(name.rsplit_once("/layers/")?.0)).min();
        let folder = format!("{}/layers/", folder.unwrap_or_default());
        let store = Arc::new(Store { archive, folder, canvas: Area::of_canvas(size) });
        let mut reader = Reader {
            store,
            census: Census::default(),
            timeline: Timeline::read(image)?,
            key_list_bytes: 0,
            color_space,
            light,
        };
        let layers = reader.layers(image, 0)?;
        Ok(Painting {
            size,
            layers,
            backdrop,
            light,
            timeline: reader.timeline.frames()?,
            tags: Vec::new(),
            held_bytes,
        })
    }
}

impl Reader<'_> {
    fn layers(&mut self, group: Node<'_, '_>, depth: usize) -> Result<Vec<Layer>, ReadError> {
        let elements = children(group, "layers").flat_map(|list| children(list, "layer"));
        elements.rev().map(|element| self.layer(element, depth)).collect()
    }

    fn layer(&mut self, element: Node<'_, '_>, depth: usize) -> Result<Layer, ReadError> {
        self.census.add_layer(depth)?;
        let mut layer = Layer::new(element.attribute("name").unwrap_or_default(), Content::Absent);
        layer.is_hidden = is_hidden(element);
        layer.opacity =
            f32::from(number::<u8>(element, "opacity").map_err(damaged)?.unwrap_or(u8::MAX)) / 255.0;
        let keys = self.keys(element, &mut layer)?;
        match element.attribute("nodetype").or(element.attribute("layertype")).unwrap_or_default() {
            "paintlayer" => layer.content = self.pixels(element, keys)?,
            "grouplayer" => {
                let passes_through = element.attribute("passthrough") == Some("1");
                layer.content = Content::Group { layers: self.layers(element, depth + 1)?, passes_through };
            }
            "adjustmentlayer" => layer.left_out.push(LeftOut::Adjustment),
            "shapelayer" => layer.left_out.push(LeftOut::Kind("a vector layer")),
            "generatorlayer" => layer.left_out.push(LeftOut::Kind("a fill layer")),
            "clonelayer" => layer.left_out.push(LeftOut::Kind("a clone layer")),
            "filelayer" => layer.left_out.push(LeftOut::Kind("a file layer")),
            // They are not part of the picture.
            "referenceimages" => layer.is_hidden = true,
            _ => layer.left_out.push(LeftOut::Kind("a layer of an unknown kind")),
        }
        if !matches!(layer.content, Content::Absent) {
            read_blending(element, &mut layer);
            self.read_masks(element, &mut layer)?;
        }
        Ok(layer)
    }

    /// A layer that is not animated has one.
    fn keys(&mut self, element: Node<'_, '_>, layer: &mut Layer) -> Result<Vec<Key>, ReadError> {
        let origin = origin_of(element)?;
        let mut keys = Vec::new();
        if let Some(name) = element.attribute("keyframes").filter(|name| !name.is_empty()) {
            let text = self.store.archive.text(&self.store.path(name))?;
            self.key_list_bytes += text.len();
            limits::ART_KEY_LIST_BYTES.check(self.key_list_bytes)?;
            let xml = parse_member(name, &text).map_err(damaged)?;
            for channel in children(xml.root_element(), "channel") {
                if channel.attribute("name") == Some("content") {
                    keys = self.timeline.keys(channel, origin)?;
                } else if children(channel, "keyframe").next().is_some() {
                    layer.left_out.push(LeftOut::Setting("an animated opacity"));
                }
            }
        }
        if keys.is_empty() {
            keys.push(Key {
                time: 0,
                file: element.attribute("filename").unwrap_or_default().to_owned(),
                origin,
            });
        }
        Ok(keys)
    }

    fn pixels(&self, element: Node<'_, '_>, keys: Vec<Key>) -> Result<Content, ReadError> {
        let space =
            ColorSpace::named(element.attribute("colorspacename").unwrap_or(self.color_space), self.light)?;
        let store = self.store.clone();
        Ok(Content::pixels(move |frame| match keys.iter().rfind(|key| key.time as usize <= frame) {
            Some(key) => store.pixels(key, space),
            None => Ok(Patch::default()),
        }))
    }

    fn read_masks(&mut self, element: Node<'_, '_>, layer: &mut Layer) -> Result<(), ReadError> {
        let masks = children(element, "masks").flat_map(|list| children(list, "mask"));
        for mask in masks.filter(|mask| !is_hidden(*mask)) {
            self.census.add_layer(0)?;
            let file = format!("{}.pixelselection", mask.attribute("filename").unwrap_or_default());
            let is_stored =
                self.store.archive.has(&self.store.path(&file)) && !mask.has_attribute("keyframes");
            let left_out = match mask.attribute("nodetype").unwrap_or_default() {
                "transparencymask" if is_stored => {
                    let store = self.store.clone();
                    let origin = origin_of(mask)?;
                    layer.masks.push(Box::new(move || store.mask(&file, origin)));
                    continue;
                }
                "selectionmask" => continue,
                "transparencymask" => "a vector or animated mask",
                "transformmask" => "a transform mask",
                "colorizemask" => "a colorize mask",
                _ => "a filter mask",
            };
            layer.left_out.push(LeftOut::Setting(left_out));
        }
        Ok(())
    }
}

impl Store {
    fn path(&self, file: &str) -> String {
        format!("{}{file}", self.folder)
    }

    fn pixels(&self, key: &Key, space: ColorSpace) -> Result<Patch, ReadError> {
        let bytes = self.archive.bytes(&self.path(&key.file))?;
        let tiles = Tiles::read(&bytes, space.pixel_bytes(), key.origin, self.canvas)?;
        let outside = space.color(&self.default_pixel(&key.file)?);
        let mut patch = Patch::filled(if outside[3] > 0 { self.canvas } else { tiles.area() }, outside);
        tiles.paint(&mut patch, |pixel| space.color(pixel))?;
        Ok(patch)
    }

    fn mask(&self, file: &str, origin: [i64; 2]) -> Result<Mask, ReadError> {
        let bytes = self.archive.bytes(&self.path(file))?;
        let tiles = Tiles::read(&bytes, 1, origin, self.canvas)?;
        let outside = self.default_pixel(file)?.first().copied().unwrap_or(0);
        let mut levels = Patch::filled(tiles.area(), outside);
        tiles.paint(&mut levels, |pixel| pixel[0])?;
        Ok(Mask { levels, outside })
    }

    /// What lies wherever there is no tile, if the file says.
    fn default_pixel(&self, file: &str) -> Result<Vec<u8>, ReadError> {
        const MAX_PIXEL_BYTES: u64 = 8;
        let path = self.path(&format!("{file}.defaultpixel"));
        if self.archive.has(&path) { self.archive.start(&path, MAX_PIXEL_BYTES) } else { Ok(Vec::new()) }
    }
}

fn read_blending(element: Node<'_, '_>, layer: &mut Layer) {
    if element.has_attribute("layerstyle") {
        layer.left_out.push(LeftOut::Setting("a layer style"));
    }
    if matches!(layer.content, Content::Group { passes_through: true, .. }) {
        return;
    }
    let operation = element.attribute("compositeop").unwrap_or("normal");
    match krita_blending(operation) {
        Some(known) => (layer.mode, layer.operator) = known,
        None => layer.left_out.push(LeftOut::BlendMode(operation.to_owned())),
    }
    // A layer that inherits alpha has its own, the last channel, turned off.
    if let [colors @ .., alpha] = element.attribute("channelflags").unwrap_or_default().as_bytes() {
        if *alpha == b'0' && layer.operator == Operator::Over {
            layer.operator = Operator::Atop;
        }
        if colors.contains(&b'0') {
            layer.left_out.push(LeftOut::Setting("a choice of colour channels"));
        }
    }
}

fn backdrop_bytes(image: Node<'_, '_>) -> Vec<u8> {
    let encoded = children(image, "ProjectionBackgroundColor").find_map(|color| color.attribute("ColorData"));
    encoded.and_then(|text| BASE64_STANDARD.decode(text).ok()).unwrap_or_default()
}

fn is_hidden(element: Node<'_, '_>) -> bool {
    element.attribute("visible") == Some("0")
}

fn origin_of(element: Node<'_, '_>) -> Result<[i64; 2], ReadError> {
    let coordinate = |name| number::<i32>(element, name).map(|at| at.unwrap_or(0).into()).map_err(damaged);
    Ok([coordinate("x")?, coordinate("y")?])
}

fn damaged(damage: Damage) -> ReadError {
    damage.in_format(FORMAT)
}
