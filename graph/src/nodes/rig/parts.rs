//! Reads a puppet's parts, and finds the art of each.

use serde_json::{Map, Value as Json};

use crate::{
    Anim, Diagnostic, Picture, Pose, PuppetPart, Skin,
    diagnostic::OnPort,
    limits,
    nodes::frames::sprites,
    rig::{RigError, SkinError},
    spec::Build,
    value::{FieldError, Fields},
};

/// `name` labels it, and `auto` lets an editor choose its bones.
const FIELDS: [&str; 7] = ["bones", "layer", "mesh", "name", "slot", "hidden", "auto"];

/// A part as the project wrote it.
struct Written<'a> {
    /// What errors call it.
    label: String,
    bones: Vec<usize>,
    /// Several are the frames of a flipbook.
    layers: Vec<String>,
    mesh: Option<&'a Json>,
    slot: Option<String>,
    is_hidden: bool,
}

/// A part that is ready to be posed.
pub(super) struct Part {
    pub(super) binding: PuppetPart,
    pub(super) art: Anim<Picture>,
    pub(super) is_hidden: bool,
}

#[derive(Debug, thiserror::Error)]
enum PartError {
    #[error("it names `{0}` twice")]
    Twice(String),
    #[error("its mesh needs bones to follow")]
    Boneless,
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error(transparent)]
    Rig(#[from] RigError),
    #[error(transparent)]
    Skin(#[from] SkinError),
}

pub(super) fn read(node: &mut Build, rest: &Pose) -> Result<Vec<Part>, Diagnostic> {
    let records = node.records("parts")?;
    limits::PARTS.check(records.len()).on("parts")?;
    let written = (1..).zip(&records).map(|(number, record)| Written::read(number, record, rest));
    let written = written.collect::<Result<Vec<_>, _>>()?;
    let arts = arts_of(node, &written)?;
    let mut point_count = 0;
    let mut parts = Vec::new();
    for (written, art) in written.into_iter().zip(arts) {
        let part = written.bind(node, art, rest)?;
        point_count += part.binding.skin().map_or(0, |skin| skin.points.len());
        limits::PUPPET_POINTS.check(point_count).on("parts")?;
        if node.cancel.is_cancelled() {
            return Err(Diagnostic::cancelled());
        }
        parts.push(part);
    }
    Ok(parts)
}

impl<'a> Written<'a> {
    fn read(number: usize, record: &'a Map<String, Json>, rest: &Pose) -> Result<Self, Diagnostic> {
        let name = ["name", "layer"].into_iter().find_map(|field| record.get(field)?.as_str());
        let label = name.map_or(format!("part {number}"), |name| format!("part `{name}`"));
        let read = || {
            let fields = Fields::new(record, &FIELDS)?;
            fields.get::<bool>("auto")?;
            Ok(Self {
                label: label.clone(),
                bones: find_bones(&fields.list("bones")?, rest)?,
                layers: fields.list("layer")?,
                mesh: fields.json("mesh"),
                slot: fields.get::<String>("slot")?.filter(|slot| !slot.is_empty()),
                is_hidden: fields.get("hidden")?.unwrap_or_default(),
            })
        };
        read().map_err(|error: PartError| format!("{label}: {error}")).on("parts")
    }

    fn bind(self, node: &mut Build, mut art: Anim<Picture>, rest: &Pose) -> Result<Part, Diagnostic> {
        if let Some(slot) = self.slot.as_ref().map(|name| node.slot(name)) {
            art = slot.fill_each(&art);
        }
        let first = node.context.glance(&art)?;
        let bind = || {
            if self.mesh.is_some() && self.bones.is_empty() {
                return Err(PartError::Boneless);
            }
            let skin = self.mesh.map(|mesh| Skin::from_json(mesh, self.bones.len())).transpose()?;
            // A game may put art of any shape into a slot.
            let is_still = art.constant().is_some() && self.slot.is_none();
            Ok(PuppetPart::new(&first, is_still, self.bones, skin, rest, &node.resources.fits)?)
        };
        let binding = bind().map_err(|error| format!("{}: {error}", self.label)).on("parts")?;
        Ok(Part { binding, art, is_hidden: self.is_hidden })
    }
}

fn find_bones(names: &[String], rest: &Pose) -> Result<Vec<usize>, PartError> {
    let mut bones = Vec::new();
    for name in names {
        let bone = rest.skeleton().find(name)?;
        if bones.contains(&bone) {
            return Err(PartError::Twice(name.clone()));
        } else if !rest.matrix(bone).inverse().is_finite() {
            return Err(RigError::Flat(name.clone()).into());
        }
        bones.push(bone);
    }
    Ok(bones)
}

/// A part that names no layer takes the next of the clips.
fn arts_of(node: &mut Build, parts: &[Written<'_>]) -> Result<Vec<Anim<Picture>>, Diagnostic> {
    let clips: Vec<Anim<Picture>> = node.list("clips")?;
    let source = node.optional::<String>("source")?.filter(|source| !source.is_empty());
    if let Some(source) = &source {
        node.offer_layers("source", source, "parts")?;
        if parts.iter().all(|part| part.layers.is_empty()) {
            node.warn("parts", format!("no part names a `layer`, so nothing of `{source}` shows"));
        }
    } else if let Some(part) = parts.iter().find(|part| !part.layers.is_empty()) {
        return Err(format!("choose the file whose layer {} shows", part.label)).on("source");
    }
    let wanted = parts.iter().filter(|part| part.layers.is_empty()).count();
    if wanted != clips.len() {
        let parts = if source.is_some() { "parts that name no `layer`" } else { "parts" };
        let counts = format!("the number of {parts} is {wanted}, and of `clips` {}", clips.len());
        return Err(format!("needs a part like {{\"bones\": [\"head\"]}} for each clip, but {counts}"))
            .on("parts");
    }
    let mut clips = clips.into_iter();
    let art = |part: &Written<'_>| match &source {
        Some(source) if !part.layers.is_empty() => layer_art(node, source, &part.layers),
        _ => Ok(clips.next().unwrap_or_else(Anim::empty)),
    };
    parts.iter().map(art).collect()
}

/// It does not play. A `frame` key chooses among the frames of one layer, or among several layers.
fn layer_art(node: &mut Build, source: &str, layers: &[String]) -> Result<Anim<Picture>, Diagnostic> {
    let mut cels = Vec::new();
    for layer in layers {
        if node.layer_leans_on_others("source", source, layer)? {
            let advice = "use the group that holds both as the part, or merge them";
            node.warn("parts", format!("`{layer}` blends with or is clipped to what is below it, but a part shows plainly: {advice}"));
        }
        let own = node.layer_flipbook("source", source, "parts", layer)?.cels;
        cels.extend(own.into_iter().take(if layers.len() > 1 { 1 } else { usize::MAX }));
        limits::FRAMES.check(cels.len()).on("parts")?;
    }
    // The file's slices belong to no one part.
    cels.iter_mut().flat_map(|cel| &mut cel.slices).for_each(|slice| slice.is_shown = false);
    let frames = sprites(node, cels)?;
    let stills: Option<Vec<&Picture>> = frames.iter().map(Anim::constant).collect();
    let Some(stills) = stills else { return Ok(Anim::unplayed_flipbook(&frames)) };
    // A layer's frame is the whole canvas, which is of no use to a slot or a grid.
    let bounds = stills.iter().filter_map(|still| still.drawn_bounds()).reduce(|a, b| a.union(b));
    let trimmed =
        |still: &&Picture| Anim::still(Picture::framed(vec![(*still).clone()], bounds.unwrap_or_default()));
    let mut frames: Vec<Anim<Picture>> = stills.iter().map(trimmed).collect();
    let hashes: Vec<u64> = stills.iter().map(|still| still.shape_hash()).collect();
    let never_changes = hashes.array_windows().all(|[one, next]| one == next);
    Ok(if never_changes {
        frames.pop().unwrap_or_else(Anim::empty)
    } else {
        Anim::unplayed_flipbook(&frames)
    })
}
