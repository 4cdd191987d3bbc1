//! A rest pose.

use std::sync::Arc;

use kurbo::Vec2;
use serde_json::{Map, Value as Json, json};

use super::POSE;
use crate::{
    Anim, Bone, BonePose, Category, Meaning, NodeSpec, Port, Pose, Type,
    diagnostic::OnPort,
    limits::{self, LimitError},
    rig::Skeleton,
    value::{FieldError, Fields},
};

/// `hidden` is an editor's.
const FIELDS: [&str; 8] = ["name", "parent", "position", "rotation", "scale", "length", "anchor", "hidden"];

#[derive(Debug, thiserror::Error)]
enum BoneError {
    #[error("it needs a `name`")]
    Nameless,
    #[error("`length` cannot be below 0")]
    NegativeLength,
    #[error("it is {0}")]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Field(#[from] FieldError),
}

pub(in crate::nodes) fn skeleton() -> NodeSpec {
    let bones = "Each is like `{\"name\": \"hand\", \"parent\": \"arm\", \"position\": [30, 0], \"length\": 10}`, and may \
                 have `rotation`, `scale` and the name of an `anchor` at its tip.";
    let bones = Port::setting("bones", &[Type::Record], bones)
        .list()
        .default(json!([{ "name": "root", "length": 40 }]))
        .means(Meaning::Bones);
    let doc = "A character's bones at rest. Each lies in its parent's space, and runs along its own x axis.";
    NodeSpec::new("skeleton", Category::Rigs, doc, [bones], ("pose", POSE), |node| {
        let records = node.records("bones")?;
        limits::RIG_BONES.check(records.len()).on("bones")?;
        let read = |(number, record): (usize, &Map<String, Json>)| {
            read_bone(record).map_err(|error| match record.get("name").and_then(Json::as_str) {
                Some(name) if !name.is_empty() => format!("bone `{name}`: {error}"),
                _ => format!("bone {number}: {error}"),
            })
        };
        let bones = (1..).zip(&records).map(read).collect::<Result<_, _>>().on("bones")?;
        Ok(Anim::still(Pose::new(Arc::new(Skeleton::new(bones).on("bones")?))))
    })
    .with_keywords(&["rig", "bones", "armature", "character", "rest pose"])
}

/// The bone, and the name of its parent.
fn read_bone(record: &Map<String, Json>) -> Result<(Bone, Option<String>), BoneError> {
    let fields = Fields::new(record, &FIELDS)?;
    let text = |field| fields.get::<String>(field).map(|text| text.filter(|text| !text.is_empty()));
    let scale = match fields.json("scale").and_then(Json::as_f64) {
        Some(even) => Vec2::splat(even),
        None => fields.get("scale")?.unwrap_or(Vec2::splat(1.0)),
    };
    let rest = BonePose {
        position: fields.get("position")?.unwrap_or_default(),
        rotation: fields.get("rotation")?.unwrap_or_default(),
        scale,
        ..BonePose::default()
    };
    let length: f64 = fields.get("length")?.unwrap_or_default();
    if length < 0.0 {
        return Err(BoneError::NegativeLength);
    }
    limits::COORDINATE.check(length.max(rest.position.length()) as u64)?;
    // Only an editor has a use for it.
    fields.get::<bool>("hidden")?;
    let name = text("name")?.ok_or(BoneError::Nameless)?.into();
    Ok((Bone { name, parent: None, length, rest, anchor: text("anchor")?.map(Arc::from) }, text("parent")?))
}
