//! Every node in the registry, as a function and a method.

use std::{any::TypeId, sync::Arc};

use kurbo::Vec2;
use rhai::{Array, Dynamic, Engine, Map};
use serde_json::{Value as Json, json};

use crate::{
    Color, Diagnostic, NodeSpec, Port, Type, Value,
    diagnostic::OnPort,
    document::names_script,
    script::{
        convert::{self, Clip},
        error::{RhaiResult, raise},
        expression, guard,
        host::Host,
        load,
    },
    spec::{Build, Source},
};

/// The most ports that can be given by position. The rest go by name, in a last map.
const MAX_ARGUMENTS: usize = 5;

/// The deepest that any port's records go, with some to spare: a tangent in a key of a bone's track.
const MAX_RECORD_DEPTH: u32 = 8;

/// A script may build one node many times, so the warnings of its nodes stop at this many.
const MAX_WARNINGS: usize = 4;

/// One thing given to a port.
enum Given {
    Literal(Json),
    Value(Value),
}

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("node", |id: &str, ports: Map| call(id, vec![ports.into()]))
        .register_fn("node", |id: &str| call(id, Vec::new()));
    for id in crate::nodes::all().map(|spec| spec.id).chain([expression::ID.to_owned()]) {
        // Two ids are keywords of rhai.
        let name = match id.as_str() {
            "loop" => "looped",
            "switch" => "switched",
            id => id,
        };
        for count in 0..=MAX_ARGUMENTS {
            let id = id.clone();
            engine.register_raw_fn(name, vec![TypeId::of::<Dynamic>(); count], move |_, arguments| {
                call(&id, arguments.iter().map(|argument| argument.flatten_clone()).collect())
            });
        }
    }
}

/// Builds a node from values for its first ports, and perhaps a last map of values by port.
pub(super) fn call(id: &str, mut arguments: Vec<Dynamic>) -> RhaiResult<Dynamic> {
    let named = arguments.pop_if(|last| last.is_map()).and_then(Dynamic::try_cast::<Map>).unwrap_or_default();
    guard::charge(guard::OPERATIONS_PER_BUILD)?;
    let mut build = Host::with(|host| Build::new(&host.resources, host.context.clone(), &host.cancel))?;
    build.is_confined = true;
    let built = find(id, &mut build).and_then(|spec| {
        if arguments.len() > spec.ports.len() {
            return Err(Diagnostic::error(format!("takes at most {} values", spec.ports.len())));
        }
        named.keys().try_for_each(|port| spec.check_port(port))?;
        let given = spec.ports.iter().enumerate().map(|(index, port)| {
            given_to(port, named.get(port.name.as_str()).or(arguments.get(index))).on(&port.name)
        });
        let given: Vec<Vec<Given>> = given.collect::<Result<_, _>>()?;
        let sources: Vec<Vec<Source<'_>>> =
            given.iter().map(|items| items.iter().map(Given::source).collect()).collect();
        let mut run = || build.run(&spec, &sources);
        // A script's own builds are excused as it makes them.
        let values = if spec.script().is_some() { run() } else { guard::building(run) }?;
        Ok(spec.outputs.iter().map(|output| output.name.clone()).zip(values).collect::<Arc<[_]>>())
    });
    let within = |problem: Diagnostic| {
        let port = problem.port.as_ref().map_or(String::new(), |port| format!(", port `{port}`"));
        let message = if problem.location.is_some() {
            problem.message
        } else {
            format!("`{id}`{port}: {}", problem.message)
        };
        Diagnostic { message, port: None, fix: None, ..problem }
    };
    Host::with(|host| {
        host.stamps.extend(build.stamps);
        host.slots.extend(build.findings.slots);
        let room = MAX_WARNINGS.saturating_sub(host.warnings.len());
        host.warnings.extend(build.warnings.into_iter().map(within).take(room));
    })?;
    let outputs = built.map_err(within).map_err(raise)?;
    match outputs.first().map(|(_, first)| first.clone()) {
        Some(value) if Type::CLIPS.contains(&value.ty()) => Ok(Dynamic::from(Clip { value, outputs })),
        setting => {
            setting.map_or(Ok(Dynamic::UNIT), |setting| Host::read(&convert::to_dynamics(&setting), 0.0))
        }
    }
}

fn find(id: &str, build: &mut Build) -> Result<Arc<NodeSpec>, Diagnostic> {
    if !names_script(id) {
        return build.resources.registry.find(id);
    }
    build.resources.assets.locate(id, true, &mut build.stamps)?;
    let (stamps, spec) = load(id, &build.resources, &build.cancel);
    build.stamps.extend(stamps);
    spec
}

fn given_to(port: &Port, value: Option<&Dynamic>) -> Result<Vec<Given>, Diagnostic> {
    let one = |value: &Dynamic| {
        let literal = to_json(value)
            .filter(|_| !(value.is::<Color>() || (value.is_array() && port.types == [Type::Picture])));
        literal.map_or_else(
            || {
                convert::to_value(value)
                    .map(Given::Value)
                    .map_err(|what| Diagnostic::error(format!("cannot take {what}")))
            },
            |json| Ok(Given::Literal(json)),
        )
    };
    match value.filter(|value| !value.is_unit()) {
        None => Ok(port.default.iter().cloned().map(Given::Literal).collect()),
        Some(value) => match value.read_lock::<Array>().filter(|_| port.is_list) {
            Some(items) => items.iter().map(one).collect(),
            None => Ok(vec![one(value)?]),
        },
    }
}

/// The literal that a plain value would be in a project file.
pub(super) fn to_json(value: &Dynamic) -> Option<Json> {
    nested_json(value, 0)
}

/// `depth` counts the maps and lists round it. Outside a map, a list holds only numbers.
fn nested_json(value: &Dynamic, depth: u32) -> Option<Json> {
    let number = |value: &Dynamic| {
        value
            .as_int()
            .ok()
            .map(Json::from)
            .or_else(|| Some(serde_json::Number::from_f64(value.as_float().ok()?)?.into()))
    };
    let inner = |value: &Dynamic| nested_json(Some(value).filter(|_| depth < MAX_RECORD_DEPTH)?, depth + 1);
    number(value)
        .or_else(|| value.as_bool().ok().map(Json::from))
        .or_else(|| value.as_immutable_string_ref().ok().map(|text| text.as_str().into()))
        .or_else(|| value.read_lock::<Vec2>().filter(|v| v.is_finite()).map(|v| json!([v.x, v.y])))
        .or_else(|| value.read_lock::<Color>().map(|color| color.to_string().into()))
        .or_else(|| {
            value.read_lock::<Map>()?.iter().map(|(key, value)| Some((key.as_str(), inner(value)?))).collect()
        })
        .or_else(|| {
            let item = |item: &Dynamic| if depth == 0 { number(item) } else { inner(item) };
            value.read_lock::<Array>()?.iter().map(item).collect()
        })
}

impl Given {
    fn source(&self) -> Source<'_> {
        match self {
            Self::Literal(json) => Source::Literal(json),
            Self::Value(value) => Source::Wired { from: None, value },
        }
    }
}
