//! Pictures from image files.

use kurbo::Vec2;

use super::{Category, NodeSpec, PICTURE, Port, VEC2, shapes::pivot_port};
use crate::{
    Anim, Bitmap, Cell, Diagnostic, Picture, Texture, Type,
    compile::{Build, OnPort},
    limits,
    picture::frame_around,
};

pub(super) fn image() -> NodeSpec {
    let ports = [Port::setting("source", &[Type::File], "A PNG, JPEG, GIF, WebP or BMP file."), pivot_port()];
    NodeSpec::new(
        "image",
        Category::Pictures,
        "A still picture from a file.",
        ports,
        ("picture", PICTURE),
        |node| {
            let source = node.optional::<String>("source")?.unwrap_or_default();
            let bitmap = node.image("source", &source)?;
            let whole = Cell { origin: [0, 0], size: bitmap.size() };
            Ok(Anim::still(sprite(&bitmap, whole, &source, node.get("pivot")?)))
        },
    )
}

pub(super) fn frames() -> NodeSpec {
    let cell = "The size of one frame of a sheet, which is cut row by row. Unset, each file is one frame.";
    let direction = "`ping_pong` goes there and back, and repeats no end frame.";
    let ports = [
        Port::setting("source", &[Type::File], "A sprite sheet, or a list of files.").list(),
        Port::setting("cell", VEC2, cell).at_least(1.0).unit("px"),
        Port::integer("order", "The frames to play, counted from 0. Unset, all of them.").list(),
        Port::setting("fps", &[Type::Time], "Frames a second.").default(12),
        Port::choice("direction", &["forward", "reverse", "ping_pong"], direction),
        pivot_port(),
    ];
    let doc = "Plays a sprite sheet or a list of images, once. Wire it into `loop` to repeat it.";
    NodeSpec::new("frames", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let mut frames = in_order(load(node)?, &node.list("order")?).on("order")?;
        match node.get::<String>("direction")?.as_str() {
            "reverse" => frames.reverse(),
            "ping_pong" => {
                let inner = frames.get(1..frames.len() - 1).unwrap_or_default().to_vec();
                frames.extend(inner.into_iter().rev());
            }
            _ => {}
        }
        Anim::frames(frames, node.get("fps")?).on("fps")
    })
}

/// Every frame of every source; at least one.
fn load(node: &mut Build) -> Result<Vec<Picture>, Diagnostic> {
    let (sources, pivot): (Vec<String>, Vec2) = (node.list("source")?, node.get("pivot")?);
    if sources.is_empty() {
        return Err(Diagnostic::error("choose a file").on("source"));
    }
    let (mut frames, mut pixels, mut counted) = (Vec::new(), 0, rustc_hash::FxHashSet::default());
    for source in &sources {
        let bitmap = node.image("source", source)?;
        if counted.insert(source) {
            pixels += bitmap.pixels().len();
            limits::IMAGE_PIXELS.check(pixels).on("source")?;
        }
        let size = cell_size(node, source, bitmap.size())?;
        let [columns, rows] = [0, 1].map(|axis| bitmap.size()[axis] / size[axis]);
        limits::FRAMES.check(frames.len() + (columns * rows) as usize).on("cell")?;
        let origins =
            (0..rows).flat_map(|row| (0..columns).map(move |column| [column * size[0], row * size[1]]));
        frames.extend(origins.map(|origin| sprite(&bitmap, Cell { origin, size }, source, pivot)));
    }
    Ok(frames)
}

fn cell_size(node: &mut Build, source: &str, [width, height]: [u32; 2]) -> Result<[u32; 2], Diagnostic> {
    let Some(cell) = node.optional::<Vec2>("cell")? else { return Ok([width, height]) };
    if cell != cell.trunc() {
        return Err(format!("expects whole pixels, not [{}, {}]", cell.x, cell.y)).on("cell");
    }
    let [across, down] = [cell.x as u32, cell.y as u32];
    let sheet = format!("`{source}`, which is {width} × {height}");
    if across > width || down > height {
        return Err(format!("{} × {} does not fit in {sheet}", cell.x, cell.y)).on("cell");
    }
    if width % across != 0 || height % down != 0 {
        node.warn("cell", format!("{across} × {down} does not divide {sheet}; the rest is left out"));
    }
    Ok([across, down])
}

fn in_order(frames: Vec<Picture>, order: &[u32]) -> Result<Vec<Picture>, Diagnostic> {
    if order.is_empty() {
        return Ok(frames);
    }
    limits::FRAMES.check(order.len())?;
    let missing =
        |index| format!("there is no frame {index}; they run from 0 to {}", frames.len() - 1).into();
    order.iter().map(|&index| frames.get(index as usize).cloned().ok_or_else(|| missing(index))).collect()
}

fn sprite(bitmap: &Bitmap, cell: Cell, source: &str, pivot: Vec2) -> Picture {
    let texture = Texture::from_file(bitmap.clone(), cell, Some(source.to_owned()));
    Picture::sprite(texture, frame_around(cell.extent().to_vec2(), pivot))
}
