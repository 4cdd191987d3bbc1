//! The clips that a project exports, each with its canvas.

use super::Compiled;
use crate::{Anim, Canvas, Diagnostic, Picture, Value, Wire, spec::Role, suggest, suggest::near_miss};

/// A clip to preview or export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What the game knows it by.
    pub name: String,
    /// The id of the node that makes it.
    pub node: String,
    /// The pictures.
    pub clip: Anim<Picture>,
    /// What they are drawn on.
    pub canvas: Canvas,
}

impl Output {
    /// A clip that came from no document.
    pub fn new(clip: Anim<Picture>, canvas: Canvas) -> Self {
        Self { name: "main".to_owned(), node: String::new(), clip, canvas }
    }
}

impl Compiled {
    /// The project's canvas.
    pub fn canvas(&self) -> Result<Canvas, Diagnostic> {
        let settings = self.document.entries("canvas").map(|(key, json)| (key.clone(), json.clone()));
        Canvas::default().overridden(&settings.collect()).map_err(|error| format!("canvas {error}").into())
    }

    /// The output of this name, or with `None` the one called `main` or else the only one.
    pub fn output(&self, name: Option<&str>) -> Result<Output, Diagnostic> {
        let outputs: Vec<_> = self.document.entries("outputs").collect();
        let wanted = name.unwrap_or("main");
        let (name, json) = match (outputs.iter().find(|(name, _)| *name == wanted), outputs.as_slice(), name)
        {
            (Some(output), ..) | (None, [output], None) => *output,
            (None, [], _) => {
                let example = r#""outputs": {"main": "NODE"}"#;
                return Err(format!("the project has no outputs; name a picture node as {example}").into());
            }
            _ => {
                let advice = suggest(wanted, outputs.iter().map(|(name, _)| name.as_str()));
                return Err(format!("there is no output `{wanted}`{advice}").into());
            }
        };
        let in_output = |error: Diagnostic| match error.node {
            Some(_) => error,
            None => Diagnostic::error(format!("output `{name}`: {}", error.message)),
        };
        let mut canvas = self.canvas()?;
        for settings in
            [json.get("canvas"), Some(json)].into_iter().flatten().filter_map(|json| json.as_object())
        {
            canvas = canvas.overridden(settings).map_err(|message| in_output(message.into()))?;
        }
        let wire =
            Wire::of_output(json).ok_or_else(|| in_output(Diagnostic::error("should be a node's id")))?;
        match self.value(&wire.to_string()).map_err(in_output)? {
            Value::Picture(clip) => {
                Ok(Output { name: name.clone(), node: wire.node.to_owned(), clip: clip.clone(), canvas })
            }
            other => Err(in_output(
                format!("`{wire}` is a {}, but only a picture can be drawn", other.ty()).into(),
            )),
        }
    }

    /// Every output that is drawn, in the file's order; at least one.
    pub fn outputs(&self) -> Result<Vec<Output>, Diagnostic> {
        let all: Vec<Output> =
            self.drawn_outputs().map(|name| self.output(Some(name))).collect::<Result<_, _>>()?;
        if all.is_empty() { Ok(vec![self.output(None)?]) } else { Ok(all) }
    }

    fn drawn_outputs(&self) -> impl Iterator<Item = &str> {
        let is_data = |wire: Option<Wire<'_>>| wire.is_some_and(|wire| self.role_of(wire) == Role::Data);
        self.document.outputs().filter(move |(_, wire)| !is_data(*wire)).map(|(name, _)| name)
    }

    pub(super) fn output_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = match self.canvas() {
            Err(error) => vec![error],
            Ok(_) => {
                let errors = self.drawn_outputs().filter_map(|name| self.output(Some(name)).err());
                errors.filter(|error| error.node.is_none()).collect()
            }
        };
        let own_settings =
            self.document.entries("outputs").filter_map(|(_, output)| output.as_object()).flatten();
        for (key, _) in self.document.entries("canvas").chain(own_settings) {
            if let Some(advice) =
                near_miss(key, Canvas::KEYS).filter(|_| !Canvas::KEYS.contains(&key.as_str()))
            {
                diagnostics.push(Diagnostic::warning(format!("the canvas has no setting `{key}`{advice}")));
            }
        }
        diagnostics
    }
}
