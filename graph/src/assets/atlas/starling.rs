//! The XML of Starling and Sparrow, and TexturePacker's generic XML, which differs only in its words.

use kurbo::{Point, Size, Vec2};
use roxmltree::Node;

use super::{
    Atlas, FrameError, Page, names, numbers,
    region::{Polygon, Region, turned},
};
use crate::assets::{ReadError, parse_xml};

/// Animate puts the frame's number, in this many digits, straight after the clip's name.
const ANIMATE_DIGITS: usize = 4;

pub(super) fn parse(text: &str) -> Result<Atlas, ReadError> {
    let xml = parse_xml(text)?;
    // In the generic form, this packer gives a turned frame's size as it was before the turn.
    let sizes_are_unturned = text.contains("Created with Free texture packer");
    let mut atlas = Atlas::default();
    for page in xml.descendants().filter(|node| node.has_tag_name("TextureAtlas")) {
        for node in page.children() {
            let (name, region) = match node.tag_name().name() {
                "SubTexture" => (node.attribute("name"), sub_texture(node)),
                "sprite" => (node.attribute("n"), sprite(node)),
                _ => continue,
            };
            let name = name.unwrap_or_default();
            let region = region.map_err(|error| error.in_frame(name))?;
            let mut region = Region { name: with_number_apart(name), page: atlas.pages.len(), ..region };
            if sizes_are_unturned && node.has_tag_name("sprite") {
                region.size = turned(region.size, region.quarter_turns);
            }
            region.pivot = region.pivot.or_else(|| inherited_pivot(atlas.regions.last()?, &region));
            atlas.regions.push(region);
        }
        atlas.pages.push(Page {
            image: page.attribute("imagePath").map(str::to_owned),
            size: None,
            is_premultiplied: false,
        });
    }
    Ok(atlas)
}

fn sub_texture(node: Node<'_, '_>) -> Result<Region, FrameError> {
    let mut region = placed(node, ["width", "height"], "rotated", ["frameWidth", "frameHeight"])?;
    region.offset = -pair(node, ["frameX", "frameY"])?.unwrap_or_default();
    let size = region.untrimmed_size();
    let pivot = pair(node, ["pivotX", "pivotY"])?.filter(|_| size.area() > 0.0);
    region.pivot = pivot.map(|pivot| Vec2::new(pivot.x / size.width, pivot.y / size.height));
    Ok(region)
}

fn sprite(node: Node<'_, '_>) -> Result<Region, FrameError> {
    let mut region = placed(node, ["w", "h"], "r", ["oW", "oH"])?;
    region.offset = pair(node, ["oX", "oY"])?.unwrap_or_default();
    region.pivot = pair(node, ["pX", "pY"])?;
    region.polygon = Polygon::read(|name| {
        node.children().find(|child| child.has_tag_name(name)).and_then(|child| child.text())
    })?;
    Ok(region)
}

/// What both forms have, by the names of its attributes. The size is the one on the page.
fn placed(
    node: Node<'_, '_>,
    size: [&'static str; 2],
    rotated: &str,
    full_size: [&'static str; 2],
) -> Result<Region, FrameError> {
    let stored = pair(node, size)?.ok_or(FrameError::Missing(size[0]))?;
    let is_turned = |word: &str| ["true", "y", "1"].iter().any(|yes| word.trim().eq_ignore_ascii_case(yes));
    let quarter_turns = node.attribute(rotated).is_some_and(is_turned).into();
    Ok(Region {
        origin: pair(node, ["x", "y"])?.map_or(Point::ZERO, Vec2::to_point),
        size: turned(stored.to_size(), quarter_turns),
        quarter_turns,
        full_size: pair(node, full_size)?.map(Vec2::to_size).filter(|size: &Size| size.min_side() > 0.0),
        ..Region::default()
    })
}

/// `None` if it has neither attribute. With one, the other counts as 0.
fn pair(node: Node<'_, '_>, names: [&'static str; 2]) -> Result<Option<Vec2>, FrameError> {
    let [x, y] = names.map(|name| {
        let read = |text| numbers(text).map(|[number]| number).ok_or(FrameError::NotANumber(name));
        node.attribute(name).map(read).transpose()
    });
    let x = x?;
    let y = y?;
    Ok(x.or(y).map(|_| Vec2::new(x.unwrap_or_default(), y.unwrap_or_default())))
}

/// `jab2_0003` for `jab20003`, so that `jab1` and `jab2` stay different clips.
fn with_number_apart(name: &str) -> String {
    let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
    match name.split_at_checked(name.len().saturating_sub(ANIMATE_DIGITS)) {
        Some((clip, frame)) if digits > ANIMATE_DIGITS && !name[name.len() - digits..].starts_with('0') => {
            format!("{clip}_{frame}")
        }
        _ => name.to_owned(),
    }
}

/// Animate writes the pivot only on a clip's first frame.
fn inherited_pivot(before: &Region, region: &Region) -> Option<Vec2> {
    let share = before.pivot.filter(|_| names::stem(&before.name) == names::stem(&region.name))?;
    let [from, to] = [before, region].map(Region::untrimmed_size);
    let pivot = Vec2::new(share.x * from.width / to.width, share.y * from.height / to.height);
    Some(pivot).filter(|pivot| pivot.is_finite())
}
