//! Poses on wires.

use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type};
use crate::{Anim, Diagnostic, Mix, Pose, SampleError, Value, anim::Context};

impl ClipValue for Pose {
    const TYPE: Type = Type::Pose;
    const DECLARATION: Declaration = Declaration {
        name: "pose",
        label: "pose",
        color: [0xf0, 0x7f, 0x9d],
        example: "{\"wire\": \"node\"}",
        parse: |_| None,
        schema: || None,
        stands_in_for: &[],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = Some(Mix::mix);

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Pose(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Pose(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        Pose::is_finite(self)
    }

    fn printed(&self) -> Result<Json, SampleError> {
        let printed = |place: usize| {
            let [origin, tip] = [0.0, 1.0].map(|share| self.point_along(place, share));
            json!({
                "name": *self.bones()[place].name,
                "position": [origin.x, origin.y],
                "angle": self.angle(place),
                "tip": [tip.x, tip.y],
            })
        };
        Ok((0..self.bones().len()).map(printed).collect())
    }

    fn nothing() -> Anim<Self> {
        Anim::empty()
    }

    fn check_alike(clips: &[Anim<Self>], context: &Context) -> Result<(), Diagnostic> {
        let firsts = clips.iter().filter(|clip| !clip.is_empty()).map(|clip| context.glance(clip));
        let firsts = firsts.collect::<Result<Vec<_>, _>>()?;
        Ok(firsts.array_windows().try_for_each(|[one, next]| one.skeleton().check_same(next.skeleton()))?)
    }
}
