//! What a `text` node says: a text or a number, and the words around it.

use crate::{
    Anim, Diagnostic, Length, Port, Type, Value, diagnostic::OnPort, limits, spec::Build, value::NumberFormat,
};

pub(in crate::nodes) const MAX_DECIMALS: f64 = 15.0;
pub(in crate::nodes) const MAX_DIGITS: f64 = 30.0;

pub(super) fn ports() -> [Port; 5] {
    let decimals = "A number's digits after the point. Unset, one that moves has none, and a still up to 6.";
    [
        Port::setting("prefix", &[Type::Text], "Words before it, such as `Score: `."),
        Port::setting("suffix", &[Type::Text], "Words after it, such as `%`."),
        Port::integer("decimals", decimals).range(0.0, MAX_DECIMALS),
        Port::integer("digits", "Zeros fill a number up to this many digits before the point.")
            .default(1)
            .range(0.0, MAX_DIGITS),
        Port::setting("thousands", &[Type::Text], "What goes between a number's thousands, such as a comma."),
    ]
    .map(|port| Port { formats: Some("text".to_owned()), ..port })
}

pub(super) enum Wording {
    Fixed(String),
    Counter(Anim<f64>, Template),
}

/// How a number becomes the whole text.
pub(super) struct Template {
    prefix: String,
    format: NumberFormat,
    suffix: String,
}

impl Wording {
    pub(super) fn read(node: &Build) -> Result<Self, Diagnostic> {
        let mut template = Template::read(node)?;
        Ok(match node.get("text")? {
            Value::Number(number) if number.length() != Length::STILL || number.is_live() => {
                template.format.decimals.get_or_insert(0);
                Self::Counter(number, template)
            }
            Value::Number(_) => Self::Fixed(template.with_number(node.get("text")?)),
            _ => Self::Fixed(template.with_text(&node.get::<String>("text")?)),
        })
    }
}

impl Template {
    fn read(node: &Build) -> Result<Self, Diagnostic> {
        let words = |port: &str| {
            let words: String = node.optional(port)?.unwrap_or_default();
            limits::LETTERS.check(words.chars().count()).on(port)?;
            Ok::<_, Diagnostic>(words)
        };
        let format = NumberFormat {
            decimals: node.optional::<u32>("decimals")?.map(|decimals| decimals as usize),
            digits: node.get::<u32>("digits")? as usize,
            separator: words("thousands")?,
        };
        Ok(Self { prefix: words("prefix")?, format, suffix: words("suffix")? })
    }

    pub(super) fn with_number(&self, number: f64) -> String {
        self.with_text(&self.format.write(number))
    }

    fn with_text(&self, text: &str) -> String {
        [&self.prefix, text, &self.suffix].concat()
    }
}
