//! Exports a node's own data.

use std::path::Path;

use flipwire_export::DataFormat;

use super::{
    args::Input,
    loaded::{Loaded, counted},
    print,
};

pub(super) fn export(input: &Input, path: &Path, format: DataFormat) -> Result<(), String> {
    let loaded = Loaded::new(input)?;
    let id = find_node(&loaded, input.clip.as_deref(), format.node_types())
        .map_err(|error| loaded.in_file(error))?;
    loaded.warn_about(id);
    let length = |node: &str| loaded.compiled.value(node).ok().map(|value| value.length());
    if let Ok(output) = loaded.compiled.output(input.clip.as_deref())
        && format != DataFormat::Pico8Spline
        && length(&output.node) != length(id)
    {
        super::tell(
            "note",
            format!(
                "this holds `{id}` alone, without the time nodes after it; set its `speed` or `duration` instead"
            ),
        );
    }
    let protected = loaded.project.protected_files(&loaded.compiled);
    let size = format.write(&loaded.compiled, id, path, &protected).map_err(|error| loaded.in_file(error))?;
    print(format!("{}: `{id}` in {}", path.display(), counted(size, "byte")))
}

/// The one node of these types that `clip`, an output or a node, is made from.
fn find_node<'a>(loaded: &'a Loaded, clip: Option<&'a str>, types: &[&str]) -> Result<&'a str, String> {
    let document = &loaded.project.document;
    let all: Vec<&str> =
        document.nodes().filter(|node| types.contains(&node.kind())).map(|node| node.id()).collect();
    let output =
        document.outputs().find(|(name, _)| *name == clip.unwrap_or("main")).and_then(|(_, wire)| wire);
    let root = output.map(|wire| wire.node).or(clip);
    let used: Vec<&str> =
        all.iter().copied().filter(|id| root.is_some_and(|root| document.depends_on(root, id))).collect();
    let wanted = types.join("` or `");
    match (used.as_slice(), all.as_slice(), clip) {
        _ if root.is_some_and(|root| all.contains(&root)) => Ok(root.unwrap_or_default()),
        ([only], ..) | ([], [only], None) => Ok(only),
        (_, [], _) => Err(format!("there is no `{wanted}` node to export")),
        _ => Err(format!("say which `{wanted}` node to export with `--clip`: one of `{}`", all.join("`, `"))),
    }
}
