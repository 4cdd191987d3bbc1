//! Pictures from art files.

use kurbo::{Point, Vec2};
use rustc_hash::FxHashSet;

use super::{Category, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, Role, VEC2};
use crate::{
    Anim, Cell, Diagnostic, Picture, Quad, Texture, Time, Type,
    assets::{Cel, CelImage, Direction, Flipbook, Tag},
    diagnostic::OnPort,
    limits,
    spec::Build,
    suggest,
};

const DEFAULT_FPS: u32 = 12;

pub(super) fn image() -> NodeSpec {
    let source = "A PNG, JPEG, WebP, BMP or SVG file, or the first frame of an animated one.";
    let ports = [Port::setting("source", &[Type::File], source), pivot_port(), slice_port()];
    let doc = "A still picture from a file.";
    NodeSpec::new("image", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let source = node.optional::<String>("source")?.unwrap_or_default();
        let mut cels = read(node, &source)?.0.cels;
        cels.truncate(1);
        Ok(Anim::still(sprites(node, &cels)?.pop().unwrap_or_default()))
    })
    .in_role(Role::Sprite)
}

pub(super) fn frames() -> NodeSpec {
    let source = "A sprite sheet, a list of files, a sequence like `run_###.png`, a GIF, APNG or WebP, \
                  an Aseprite file, or an atlas JSON.";
    let cell = "The size of one frame of a sheet, which is cut row by row. Unset, the file is not cut.";
    let direction = "`ping_pong` goes there and back, and repeats no end frame. Unset, it is the tag's.";
    let gap = |name, doc| Port::setting(name, NUMBER_OR_VEC2, doc).default(0).at_least(0.0).unit("px");
    let ports = [
        Port::setting("source", &[Type::File], source).list(),
        Port::setting(
            "tag",
            &[Type::Text],
            "A named clip of an Aseprite file or an atlas. Unset, all frames.",
        ),
        Port::setting("cell", VEC2, cell).at_least(1.0).unit("px"),
        gap("margin", "The border round a sheet."),
        gap("spacing", "The gap between a sheet's cells."),
        Port::integer("order", "The frames to play, counted from 0. Unset, all of them.").list(),
        Port::setting("fps", &[Type::Time], "Frames a second. Unset, the file's own delays, or else 12."),
        Port::choice("direction", &["forward", "reverse", "ping_pong"], direction).without_default(),
        pivot_port(),
        slice_port(),
    ];
    let doc = "Plays a sprite sheet or an animated file, once. Wire it into `loop` to repeat it.";
    NodeSpec::new("frames", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let Flipbook { mut cels, tags, .. } = load(node)?;
        node.offer("tag", tags.iter().map(|tag| tag.name.as_str()));
        let mut direction = Direction::default();
        if let Some(name) = node.optional::<String>("tag")?.filter(|name| !name.is_empty()) {
            let tag = find_tag(&tags, &name).on("tag")?;
            (cels, direction) = (picked(&cels, &tag.frames).on("tag")?, tag.direction);
        }
        let order: Vec<usize> = node.list::<u32>("order")?.into_iter().map(|index| index as usize).collect();
        if !order.is_empty() {
            cels = picked(&cels, &order).on("order")?;
        }
        node.optional::<String>("direction")?
            .map_or(direction, |word| Direction::named(&word))
            .apply(&mut cels);

        let fps: Option<Time> = node.optional("fps")?;
        let frame = Time::ONE.over(fps.unwrap_or(DEFAULT_FPS.into())).on("fps")?;
        let delays = cels.iter().map(|cel| cel.delay.filter(|_| fps.is_none()).unwrap_or(frame));
        let held = sprites(node, &cels)?
            .into_iter()
            .zip(delays)
            .map(|(sprite, delay)| Anim::still(sprite).hold(delay));
        held.collect::<Result<Vec<_>, _>>().and_then(Anim::concat).on("fps")
    })
    .in_role(Role::Sprite)
}

fn pivot_port() -> Port {
    let doc = "The point that lies at (0, 0), as a fraction of the size. Unset, the file's own, or else the middle.";
    Port::setting("pivot", VEC2, doc)
}

fn slice_port() -> Port {
    Port::setting(
        "slice",
        &[Type::Text],
        "The Aseprite slice whose pivot to use. Unset, the first that has one.",
    )
}

/// As [`Build::flipbook`], with each image named by its file.
fn read(node: &mut Build, file: &str) -> Result<(Flipbook, bool), Diagnostic> {
    let (mut flipbook, is_atlas) = node.flipbook("source", file)?;
    for cel in &mut flipbook.cels {
        if let CelImage::Pixels { file: name @ None, .. } = &mut cel.image {
            *name = Some(file.to_owned());
        }
    }
    Ok((flipbook, is_atlas))
}

/// Every frame of every source; at least one.
fn load(node: &mut Build) -> Result<Flipbook, Diagnostic> {
    let (mut all, mut pixels, mut counted) = (Flipbook::default(), 0, FxHashSet::default());
    for source in node.list::<String>("source")? {
        for file in node.numbered_files("source", &source)? {
            let (Flipbook { mut cels, mut tags, .. }, is_atlas) = read(node, &file)?;
            for cel in &cels {
                if let CelImage::Pixels { bitmap, .. } = &cel.image
                    && counted.insert(bitmap.pixels().as_ptr())
                {
                    pixels += bitmap.pixels().len();
                }
            }
            limits::IMAGE_PIXELS.check(pixels).on("source")?;
            match node.optional("cell")? {
                Some(_) if is_atlas => {
                    node.warn("cell", format!("is ignored, as `{file}` says where its frames are"))
                }
                Some(size) => (cels, tags) = (cut(node, &file, &cels, size)?, Vec::new()),
                None => {}
            }
            tags.iter_mut().flat_map(|tag| &mut tag.frames).for_each(|index| *index += all.cels.len());
            all.tags.extend(tags);
            all.cels.extend(cels);
            limits::FRAMES.check(all.cels.len()).on("source")?;
            if node.cancel.is_cancelled() {
                return Err(Diagnostic::error("cancelled"));
            }
        }
    }
    if all.cels.is_empty() { Err(Diagnostic::error("choose a file").on("source")) } else { Ok(all) }
}

/// Cuts sheets of one size into cells, row by row.
fn cut(node: &mut Build, file: &str, sheets: &[Cel], size: Vec2) -> Result<Vec<Cel>, Diagnostic> {
    let whole = |port: &str, Vec2 { x, y }: Vec2| match x.fract() == 0.0 && y.fract() == 0.0 {
        true => Ok([x, y]),
        false => Err(format!("expects whole pixels, not [{x}, {y}]")).on(port),
    };
    let gap =
        |port: &str| whole(port, node.vec2_or_number(port)?.at(0.0).map_err(Diagnostic::error).on(port)?);
    let (size @ [across, down], margin, spacing) = (whole("cell", size)?, gap("margin")?, gap("spacing")?);
    let extent @ [width, height] =
        sheets.first().map_or([0.0; 2], |sheet| [sheet.size.width, sheet.size.height]);
    let step = [0, 1].map(|axis| size[axis] + spacing[axis]);
    let counts = [0, 1].map(|axis| ((extent[axis] - margin[axis] + spacing[axis]) / step[axis]).floor());
    let sheet = format!("`{file}`, which is {width} × {height}");
    if counts[0].min(counts[1]) < 1.0 {
        return Err(format!("{across} × {down} does not fit in {sheet}")).on("cell");
    }
    // Some tools put a margin or a last gap on the far side too, and some do not.
    let leaves_more = |axis: usize| extent[axis] - counts[axis] * step[axis] > 2.0 * margin[axis];
    if leaves_more(0) || leaves_more(1) {
        node.warn("cell", format!("{across} × {down} does not divide {sheet}; the rest is left out"));
    }
    limits::FRAMES.check((counts[0] * counts[1]) as u128 * sheets.len() as u128).on("cell")?;
    let places = (0..counts[1] as u32).flat_map(|row| (0..counts[0] as u32).map(move |column| [column, row]));
    let cells = places.map(|place| Cell {
        origin: [0, 1].map(|axis| (margin[axis] + f64::from(place[axis]) * step[axis]) as u32),
        size: size.map(|side| side as u32),
    });
    Ok(sheets.iter().flat_map(|sheet| cells.clone().map(|cell| sheet.cut(cell))).collect())
}

fn find_tag<'a>(tags: &'a [Tag], name: &str) -> Result<&'a Tag, String> {
    tags.iter().find(|tag| tag.name == name).ok_or_else(|| match tags {
        [] => format!("there is no tag `{name}`: the source has none"),
        _ => format!("there is no tag `{name}`{}", suggest(name, tags.iter().map(|tag| tag.name.as_str()))),
    })
}

fn picked(cels: &[Cel], indices: &[usize]) -> Result<Vec<Cel>, Diagnostic> {
    limits::FRAMES.check(indices.len())?;
    let missing = |index| format!("there is no frame {index}; they run from 0 to {}", cels.len() - 1).into();
    indices.iter().map(|&index| cels.get(index).cloned().ok_or_else(|| missing(index))).collect()
}

fn sprites(node: &mut Build, cels: &[Cel]) -> Result<Vec<Picture>, Diagnostic> {
    let (pivot, slice): (Option<Vec2>, Option<String>) = (node.optional("pivot")?, node.optional("slice")?);
    let names = || cels.iter().flat_map(|cel| &cel.slices).map(|(name, _)| name.as_str());
    node.offer("slice", names());
    let slice = slice.as_deref().filter(|slice| !slice.is_empty()).or(names().next());
    if let Some(slice) = slice.filter(|slice| names().all(|name| name != *slice)) {
        let known = cels.iter().take(1).flat_map(|cel| &cel.slices).map(|(name, _)| name.as_str());
        return Err(format!("there is no slice `{slice}` with a pivot{}", suggest(slice, known))).on("slice");
    }
    let place = |cel: &Cel| {
        let at = |fraction: Vec2| Point::new(fraction.x * cel.size.width, fraction.y * cel.size.height);
        let of_slice = cel.slices.iter().find(|(name, _)| Some(name.as_str()) == slice).map(|(_, at)| *at);
        sprite(cel, pivot.map(at).or(of_slice).or(cel.pivot).unwrap_or(at(Vec2::new(0.5, 0.5))).to_vec2())
    };
    Ok(cels.iter().map(place).collect())
}

fn sprite(cel: &Cel, pivot: Vec2) -> Picture {
    let (texture, is_turned) = match cel.image.clone() {
        CelImage::Pixels { bitmap, cell, is_turned, file } => {
            (Texture::from_file(bitmap, cell, file), is_turned)
        }
        CelImage::Drawing(drawing) => (Texture::drawing(drawing), false),
    };
    let mut quad = Quad { position: Some(Point::ZERO), ..Quad::upright(texture, cel.covered - pivot) };
    quad.uvs.rotate_left(is_turned.into());
    let picture = Picture::mesh(vec![quad], cel.size.to_rect() - pivot);
    cel.slices.iter().fold(picture, |picture, (name, at)| picture.anchored(name.as_str().into(), *at - pivot))
}
