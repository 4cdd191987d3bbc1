//! The offer to make a puppet of art that has just been imported.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use flipwire_graph::{ArtLayer, ArtLayers, Compiler, Document, Folder, kurbo::Size};
use serde_json::{Value as Json, json};

use super::{art, cut_out::CutOut};
use crate::{
    editor::project::{
        edits::{EditResult, nodes},
        rig::tracks,
        session::Session,
    },
    job::counted,
    project::Project,
};

/// A puppet's canvas is this many times as wide and as high as its art, so that it has room to move.
const ROOM: Size = Size::new(1.5, 1.25);
/// A group is one part if its largest layer covers this share of it, and the others only colour that.
const SAME_SHAPE: f64 = 0.6;
/// The words in the names of such layers.
const PAINTING_WORDS: [&str; 12] =
    ["line", "ink", "color", "colour", "flat", "fill", "base", "shad", "light", "layer", "paint", "copy"];

/// It stands until the project next changes.
pub(crate) struct PuppetOffer {
    /// The graph without the import, and the project with it.
    pub(super) before: Arc<Document>,
    pub(super) after: Arc<Document>,
    pub(super) art: PuppetArt,
}

pub(super) enum PuppetArt {
    Layers(LayeredFile),
    Images(CutOut),
}

pub(super) struct LayeredFile {
    path: PathBuf,
    size: Size,
    is_pixel_art: bool,
    /// From the back.
    parts: Vec<ArtLayer>,
    /// The names of the layers that show, but cannot stand alone.
    unfit: Vec<String>,
}

impl LayeredFile {
    /// `None` for a file with fewer than two layers that could be parts.
    pub(super) fn read(path: &Path, is_pixel_art: bool) -> Option<Self> {
        let ArtLayers { size, layers, .. } =
            Compiler::new(Folder::new("")).layers(&path.to_string_lossy()).ok()?;
        let mut file =
            Self { path: path.to_owned(), size, is_pixel_art, parts: Vec::new(), unfit: Vec::new() };
        let mut next = 0;
        while let Some(layer) = layers.get(next) {
            let inside = layers[next + 1..].iter().take_while(|inner| inner.depth > layer.depth).count();
            let contents = &layers[next + 1..][..inside];
            next += 1;
            match layer {
                ArtLayer { is_visible: false, .. } | ArtLayer { bounds: None, .. } => {}
                _ if !contents.is_empty() && !is_one_shape(layer, contents) => continue,
                ArtLayer { is_plain: true, .. } => file.parts.push(layer.clone()),
                _ => file.unfit.push(layer.name.clone()),
            }
            next += inside;
        }
        (file.parts.len() > 1).then_some(file)
    }

    /// The ports of a puppet, but for its pose.
    fn ports(&self, project: &Project) -> Json {
        let part = |(index, layer): (usize, &ArtLayer)| match index == 0 && self.has_backdrop() {
            true => json!({ "layer": layer.path, "bones": [], "hidden": true }),
            false => json!({ "layer": layer.path, "bones": [], "auto": true }),
        };
        let parts: Json = self.parts.iter().enumerate().map(part).collect();
        json!({ "source": project.reference_to(&self.path), "parts": parts })
    }

    /// Whether the layer at the back fills the canvas, as the paper of a painting does.
    fn has_backdrop(&self) -> bool {
        self.parts[0].bounds.is_some_and(|bounds| bounds.contains_rect(self.size.to_rect()))
    }

    fn remarks(&self) -> String {
        let backdrop = self
            .has_backdrop()
            .then(|| format!(" “{}” fills the picture, so it is hidden.", self.parts[0].name));
        let unfit = (!self.unfit.is_empty()).then(|| {
            format!(" These show only where they are clipped to a part: {}.", self.unfit.join(", "))
        });
        backdrop.into_iter().chain(unfit).collect()
    }
}

/// Whether a group holds the line, the colour and the shading of one thing.
fn is_one_shape(group: &ArtLayer, contents: &[ArtLayer]) -> bool {
    let area = |layer: &ArtLayer| layer.bounds.map_or(0.0, |bounds| bounds.area());
    let only_paints = |layer: &&ArtLayer| {
        let name = layer.name.to_lowercase();
        !layer.is_visible || !layer.is_plain || PAINTING_WORDS.iter().any(|word| name.contains(word))
    };
    group.is_plain
        && contents.iter().all(|layer| !layer.is_group)
        && contents.iter().filter(|layer| !only_paints(layer)).count() <= 1
        && contents.iter().any(|layer| area(layer) >= SAME_SHAPE * area(group))
}

impl PuppetOffer {
    pub(crate) fn stands(&self, session: &Session) -> bool {
        Arc::ptr_eq(&self.after, session.content())
    }

    /// What the art is, such as "hero.psd has 12 layers."
    pub(crate) fn description(&self) -> String {
        match &self.art {
            PuppetArt::Layers(file) => {
                format!(
                    "{} has {}.",
                    file.path.file_name().unwrap_or_default().display(),
                    counted(file.parts.len(), "layer")
                )
            }
            PuppetArt::Images(cut_out) => format!("These are {}.", counted(cut_out.part_count(), "part")),
        }
    }

    /// Puts a puppet with no bones yet in place of what was imported. Returns the node that shows it.
    pub(crate) fn accept(&self, session: &mut Session, output: Option<&str>) -> Option<String> {
        let project = session.project().clone();
        let shown = session.edit(|document| {
            *document = Document::clone(&self.before);
            self.add_to(document, &project, output)
        })?;
        let remarks = if let PuppetArt::Layers(file) = &self.art { file.remarks() } else { String::new() };
        if !remarks.is_empty() {
            session.announce(remarks.trim_start());
        }
        Some(shown)
    }

    fn add_to(&self, document: &mut Document, project: &Project, output: Option<&str>) -> EditResult<String> {
        if document.nodes().next().is_none() {
            self.art.fit_canvas(document);
        }
        let group = self.art.add_group(document, project);
        let skeleton = nodes::add(document, &format!("{group}_bones"), "skeleton", json!({ "bones": [] }));
        let mut ports = tracks::new_clip_ports();
        ports["pose"] = nodes::wire(&skeleton);
        let animate = nodes::add(document, "motion", "animate", ports);
        let kind = format!("{}{group}", Document::GROUP_PREFIX);
        let shown = nodes::add(document, &group, &kind, json!({ "pose": nodes::wire(&animate) }));
        nodes::add_to_scene(document, &shown, output).map(|()| shown)
    }
}

impl PuppetArt {
    fn fit_canvas(&self, document: &mut Document) {
        match self {
            Self::Layers(file) => {
                // An even margin keeps the art on the pixels that it was drawn on.
                let grown = |side: f64, room: f64| side + 2.0 * (side * (room - 1.0) / 2.0).round();
                let size =
                    Size::new(grown(file.size.width, ROOM.width), grown(file.size.height, ROOM.height));
                art::set_canvas(document, size, None, file.is_pixel_art);
            }
            Self::Images(cut_out) => cut_out.fit_canvas(document),
        }
    }

    /// Adds a group that holds the puppet and takes its pose. Returns the group's name.
    fn add_group(&self, document: &mut Document, project: &Project) -> String {
        let mut body = Document::default();
        let (name, mut ports) = match self {
            Self::Layers(file) => (art::name_of(&file.path), file.ports(project)),
            Self::Images(cut_out) => {
                let clips = cut_out.add_pictures(&mut body, project);
                let parts = vec![json!({ "bones": [], "auto": true }); clips.len()];
                let wires: Json = clips.iter().map(|id| nodes::wire(id)).collect();
                ("character".to_owned(), json!({ "clips": wires, "parts": parts }))
            }
        };
        ports["pose"] = nodes::wire(&nodes::add(&mut body, "pose", "input", json!({})));
        let puppet = nodes::add(&mut body, "puppet", "puppet", ports);
        let group = document.free_key("groups", &document.free_key("nodes", &name));
        let inner: Json = body.entries("nodes").map(|(id, node)| (id, node.clone())).collect();
        let note = "The art of a character, and how it follows its bones. Every clip of it uses this.";
        document.set_entry(
            "groups",
            &group,
            Some(json!({ "note": note, "nodes": inner, "outputs": { "picture": puppet } })),
        );
        group
    }
}
