//! Pictures from art files.

mod sheet;
mod sprites;
mod tags;

pub(super) use self::sprites::{sprite, sprites};
use super::{Category, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, Role, TOGGLE, VEC2};
use crate::{
    Anim, Diagnostic, Meaning, Time, Type,
    assets::{Cel, Flipbook, ReadError, Tag},
    diagnostic::OnPort,
    limits,
    spec::Build,
};

const DEFAULT_FPS: u32 = 12;
const SHORT_DELAYS: [(&str, bool); 2] = [("exact", false), ("as_browsers", true)];

pub(super) fn image() -> NodeSpec {
    let source = "A PNG, JPEG, WebP, BMP, TGA, SVG, Photoshop, OpenRaster or Krita file, or the first frame of an \
                  animated one.";
    let ports = [Port::setting("source", &[Type::File], source), pivot_port(), slice_port(), layer_port()];
    let doc = "A still picture from a file.";
    NodeSpec::new("image", Category::Pictures, doc, ports, ("picture", PICTURE), |node| {
        let source = node.optional::<String>("source")?.unwrap_or_default();
        let mut cels = flipbook(node, &source)?.0.cels;
        cels.truncate(1);
        Ok(sprites(node, cels)?.pop().unwrap_or_else(Anim::empty))
    })
    .in_role(Role::Sprite)
    .with_keywords(&["picture", "png", "sprite", "art", "photo", "psd", "layer"])
}

pub(super) fn frames() -> NodeSpec {
    let doc = "Plays a sprite sheet or an animated file, once. Wire it into `loop` to repeat it.";
    NodeSpec::new("frames", Category::Pictures, doc, frames_ports(), ("picture", PICTURE), |node| {
        let flipbook = load(node)?;
        let (cels, order) = tags::chosen_frames(node, flipbook)?;
        let delays = delays(node, &cels)?;
        let events = events(node, &cels)?;
        let frames = sprites(node, cels)?.into_iter().zip(delays).zip(events);
        let held = frames.map(|((sprite, delay), events)| {
            events.iter().try_fold(sprite.hold(delay)?, |frame, name| frame.marked(name, Time::ZERO))
        });
        let held = held.collect::<Result<Vec<_>, _>>().on("fps")?;
        Anim::flipbook(order.into_iter().map(|index| held[index].clone())).on("fps")
    })
    .in_role(Role::Sprite)
    .with_keywords(&["sprite sheet", "flipbook", "aseprite", "gif", "atlas", "sprite"])
}

fn frames_ports() -> Vec<Port> {
    let source = "A sprite sheet, a list of files, a sequence like `run_###.png`, a GIF, APNG or WebP, \
                  an Aseprite, Pixelorama or Krita file, or an atlas.";
    let tag = "A named clip of an Aseprite or Pixelorama file, or of an atlas. Unset, all frames.";
    let cell = "The size of one frame of a sheet, which is cut row by row. Unset, the file is not cut.";
    let direction = "`ping_pong` goes there and back, and repeats no end frame. Unset, it is the tag's.";
    let repeats =
        "Whether a tag with a repeat count plays that many times. Unset, it plays once, with a warning.";
    let blank_end = "What to do with the clear cells that end a sheet. Unset, they play, with a warning.";
    let short_delays =
        "Browsers show a frame of 10 ms or less for 100 ms. Unset, it is exact, with a warning.";
    let events = "Whether each Aseprite cel whose user data is `event:NAME` adds the marker NAME.";
    let gap = |name, doc| Port::setting(name, NUMBER_OR_VEC2, doc).default(0).at_least(0.0).unit("px");
    vec![
        Port::setting("source", &[Type::File], source).list(),
        Port::setting("tag", &[Type::Text], tag),
        Port::setting("cell", VEC2, cell).at_least(1.0).unit("px").suggesting([16, 16]),
        gap("margin", "The border round a sheet."),
        gap("spacing", "The gap between a sheet's cells."),
        Port::integer("order", "The frames to play, counted from 0. Unset, all of them.").list(),
        Port::setting("fps", &[Type::Time], "Frames a second. Unset, the file's own delays, or else 12.")
            .suggesting(12)
            .means(Meaning::Rate),
        Port::choice("direction", &["forward", "reverse", "ping_pong"], direction).without_default(),
        pivot_port(),
        slice_port(),
        Port::choice_of("repeats", &tags::REPEATS, repeats).without_default(),
        Port::choice_of("blank_end", &sheet::BLANK_END, blank_end).without_default(),
        Port::choice_of("short_delays", &SHORT_DELAYS, short_delays).without_default(),
        layer_port(),
        Port::setting("events", TOGGLE, events).default(false),
    ]
}

pub(super) fn pivot_port() -> Port {
    let doc = "The point that lies at (0, 0), as a fraction of the size. Unset, the file's own, or else the middle.";
    Port::setting("pivot", VEC2, doc).suggesting([0.5, 0.5])
}

fn slice_port() -> Port {
    let doc = "The Aseprite slice whose pivot to use. Unset, the first that has one.";
    Port::setting("slice", &[Type::Text], doc)
}

fn layer_port() -> Port {
    let doc = "One layer or group of the file, by name, or as `group/layer` where names repeat. Unset, all that show.";
    Port::setting("layer", &[Type::Text], doc)
}

/// The frames of one file, or of its chosen layer, and whether it is an atlas.
fn flipbook(node: &mut Build, file: &str) -> Result<(Flipbook, bool), Diagnostic> {
    if node.findings.offers.iter().all(|(port, _)| *port != "layer") {
        node.offer_layers("source", file, "layer")?;
    }
    match node.optional::<String>("layer")?.filter(|layer| !layer.is_empty()) {
        Some(layer) => Ok((node.layer_flipbook("source", file, "layer", &layer)?, false)),
        None => node.flipbook("source", file),
    }
}

/// Every frame of every source; at least one.
fn load(node: &mut Build) -> Result<Flipbook, Diagnostic> {
    let mut all = Flipbook::default();
    for source in node.list::<String>("source")? {
        for file in node.numbered_files("source", &source)? {
            let (mut flipbook, is_atlas) = flipbook(node, &file)?;
            match node.optional("cell")? {
                Some(_) if is_atlas => {
                    node.warn("cell", format!("is ignored, as `{file}` says where its frames are"))
                }
                Some(size) => {
                    flipbook.cels = sheet::cut(node, &file, &flipbook.cels, size)?;
                    flipbook.tags.clear();
                }
                None => {}
            }
            flipbook
                .tags
                .iter_mut()
                .flat_map(|tag| &mut tag.frames)
                .for_each(|index| *index += all.cels.len());
            all.tags.extend(flipbook.tags);
            all.cels.extend(flipbook.cels);
            limits::FRAMES.check(all.cels.len()).on("source")?;
            if node.cancel.is_cancelled() {
                return Err(ReadError::Cancelled.in_file(&file).into());
            }
        }
    }
    Tag::tell_apart(&mut all.tags);
    if all.cels.is_empty() { Err(Diagnostic::error("choose a file").on("source")) } else { Ok(all) }
}

/// The names of each frame's markers.
fn events(node: &Build, cels: &[Cel]) -> Result<Vec<Vec<String>>, Diagnostic> {
    if !node.get::<bool>("events")? {
        return Ok(vec![Vec::new(); cels.len()]);
    }
    limits::MARKERS.check(cels.iter().map(|cel| cel.events.len()).sum::<usize>()).on("events")?;
    Ok(cels.iter().map(|cel| cel.events.clone()).collect())
}

fn delays(node: &mut Build, cels: &[Cel]) -> Result<Vec<Time>, Diagnostic> {
    let fps: Option<Time> = node.optional("fps")?;
    let usual = Time::ONE.over(fps.unwrap_or(DEFAULT_FPS.into())).on("fps")?;
    if fps.is_some() {
        return Ok(vec![usual; cels.len()]);
    }
    let as_browsers = node.opts_in("short_delays", &SHORT_DELAYS, || {
        let file = cels.iter().find(|cel| cel.is_slowed_by_browsers())?.file()?;
        Some(format!(
            "`{file}` has frames of 10 ms or less, which browsers show for 100 ms; choose `as_browsers` or `exact`"
        ))
    })?;
    Ok(cels
        .iter()
        .map(|cel| cel.browser_delay.filter(|_| as_browsers).or(cel.delay).unwrap_or(usual))
        .collect())
}
