//! Colours on wires.

use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type, still, widened};
use crate::{Anim, Color, Mix, SampleError, Value};

impl ClipValue for Color {
    const TYPE: Type = Type::Color;
    const DECLARATION: Declaration = Declaration {
        name: "color",
        label: "colour",
        color: [0xf2, 0x86, 0xc4],
        example: "\"#ff8800\"",
        parse: |json| Some(json.as_str()?.parse::<Color>().map(still).map_err(Into::into)),
        schema: || Some(json!({ "type": "string" })),
        stands_in_for: &[],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = Some(Mix::mix);

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Color(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Color(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn printed(&self) -> Result<Json, SampleError> {
        Ok(json!(self.0.map(widened)))
    }

    fn nothing() -> Anim<Self> {
        Anim::still(Color::CLEAR)
    }
}
