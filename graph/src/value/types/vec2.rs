//! Points, sizes and directions on wires.

use kurbo::Vec2;
use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type, schema_named, still};
use crate::{Anim, Mix, SampleError, Value};

impl ClipValue for Vec2 {
    const TYPE: Type = Type::Vec2;
    const DECLARATION: Declaration = Declaration {
        name: "vec2",
        label: "pair (x, y)",
        color: [0x74, 0xd6, 0x8f],
        example: "[10, 20]",
        parse: |json| {
            let [x, y] = json.as_array()?.as_slice() else { return None };
            Some(Ok(still(Vec2::new(x.as_f64()?, y.as_f64()?))))
        },
        schema: || schema_named("vec2"),
        stands_in_for: &[],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = Some(Mix::mix);

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Vec2(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Vec2(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        Vec2::is_finite(*self)
    }

    fn printed(&self) -> Result<Json, SampleError> {
        Ok(json!([self.x, self.y]))
    }

    fn nothing() -> Anim<Self> {
        Anim::still(Vec2::ZERO)
    }
}
