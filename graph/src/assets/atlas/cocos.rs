//! The `.plist` atlases of Cocos2d, in all four of their formats. Its y axis points up.

use kurbo::{Point, Size, Vec2};
use roxmltree::Node;

use super::{
    Atlas, AtlasError, FrameError, Page, numbers,
    region::{Polygon, Region},
};
use crate::assets::{ReadError, parse_xml};

/// A `<dict>`, whose children are keys and values in turn.
#[derive(Clone, Copy)]
struct Dict<'a>(Node<'a, 'a>);

pub(super) fn parse(text: &str) -> Result<Atlas, ReadError> {
    let xml = parse_xml(text)?;
    let root = xml.root_element().first_element_child().map(Dict);
    let frames = root.and_then(|root| root.get(&["frames"]));
    let frames = frames.ok_or(AtlasError::OtherPropertyList)?;
    let metadata = root.and_then(|root| root.get(&["metadata"])).map(Dict);
    let image = metadata.and_then(|metadata| {
        metadata.get(&["realTextureFileName"]).or(metadata.get(&["textureFileName"]))?.text().map(str::trim)
    });
    let is_premultiplied = metadata.is_some_and(|metadata| metadata.is_on(&["premultiplyAlpha"]));
    let region = |(name, frame): (&str, _)| match Dict(frame).region() {
        Ok(region) => Ok(Region { name: name.to_owned(), ..region }),
        Err(error) => Err(error.in_frame(name)),
    };
    Ok(Atlas {
        pages: vec![Page {
            image: image.map(str::to_owned),
            size: metadata.and_then(|metadata| metadata.numbers(&["size"]).ok()?),
            is_premultiplied,
        }],
        regions: Dict(frames).entries().map(region).collect::<Result<_, _>>()?,
        ..Atlas::default()
    })
}

impl<'a> Dict<'a> {
    fn entries(self) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
        let keys = self.0.children().filter(|child| child.has_tag_name("key"));
        keys.filter_map(|key| Some((key.text().unwrap_or_default().trim(), key.next_sibling_element()?)))
    }

    /// The formats have different `keys` for one thing.
    fn get(self, keys: &[&str]) -> Option<Node<'a, 'a>> {
        self.entries().find(|(key, _)| keys.contains(key)).map(|(_, value)| value)
    }

    fn is_on(self, keys: &[&str]) -> bool {
        self.get(keys).is_some_and(|value| value.has_tag_name("true"))
    }

    fn numbers<const N: usize>(self, keys: &[&'static str]) -> Result<Option<[f64; N]>, FrameError> {
        let read = |text| numbers(text).ok_or_else(|| FrameError::bad_value(keys[0], text));
        self.get(keys).and_then(|value| value.text()).map(read).transpose()
    }

    /// Two numbers under one of `keys`, or as format 0 has them, under two keys of their own.
    fn pair(
        self,
        keys: &[&'static str],
        [first, second]: [&'static str; 2],
    ) -> Result<Option<Vec2>, FrameError> {
        let apart = self.numbers(&[first])?.zip(self.numbers(&[second])?).map(|([x], [y])| [x, y]);
        Ok(self.numbers(keys)?.or(apart).map(|[x, y]| Vec2::new(x, y)))
    }

    fn region(self) -> Result<Region, FrameError> {
        let (origin, size) = match self.numbers(&["frame", "textureRect"])? {
            Some([x, y, width, height]) => (Point::new(x, y), Size::new(width, height)),
            None => {
                let apart = self.pair(&[], ["x", "y"])?.zip(self.pair(&[], ["width", "height"])?);
                apart
                    .map(|(origin, size)| (origin.to_point(), size.to_size()))
                    .ok_or(FrameError::Missing("frame"))?
            }
        };
        // Format 3 means this size, whatever its rectangle says.
        let size = self.numbers(&["spriteSize"])?.map_or(size, |[width, height]| Size::new(width, height));
        let full_size =
            self.pair(&["sourceSize", "spriteSourceSize"], ["originalWidth", "originalHeight"])?;
        let full_size =
            full_size.map(|size| Size::new(size.x.abs(), size.y.abs())).filter(|size| size.area() > 0.0);
        // From the middle of the whole to the middle of what is left.
        let shift = self.pair(&["offset", "spriteOffset"], ["offsetX", "offsetY"])?.unwrap_or_default();
        Ok(Region {
            origin,
            size,
            quarter_turns: self.is_on(&["rotated", "textureRotated"]).into(),
            full_size,
            offset: (full_size.unwrap_or(size) - size).to_vec2() / 2.0 + Vec2::new(shift.x, -shift.y),
            pivot: self.numbers(&["anchor"])?.map(|[x, y]| Vec2::new(x, 1.0 - y)),
            polygon: Polygon::read(|key| self.get(&[key]).and_then(|value| value.text()))?,
            ..Region::default()
        })
    }
}
