//! Numbers on wires.

use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type, still};
use crate::{Anim, Mix, SampleError, Value};

impl ClipValue for f64 {
    const TYPE: Type = Type::Number;
    const DECLARATION: Declaration = Declaration {
        name: "number",
        label: "number",
        color: [0x6c, 0xb6, 0xff],
        example: "2.5",
        parse: |json| Some(Ok(still(json.as_f64()?))),
        schema: || Some(json!({ "type": "number" })),
        stands_in_for: &[Type::Time, Type::Text],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = Some(Mix::mix);

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Number(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Number(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    fn printed(&self) -> Result<Json, SampleError> {
        Ok(json!(self))
    }

    fn nothing() -> Anim<Self> {
        Anim::still(0.0)
    }
}
