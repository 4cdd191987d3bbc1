//! Says what a painting has that is not drawn.

use std::{collections::BTreeMap, fmt};

use super::{Layer, Place};

/// A warning names no more layers than this.
const MAX_NAMED: usize = 8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::assets) enum LeftOut {
    /// A layer that changes the colours below it.
    Adjustment,
    /// A kind of layer that stores no pixels, as in "a vector layer".
    Kind(&'static str),
    /// Something that a layer with pixels has, as in "a layer effect".
    Setting(&'static str),
    BlendMode(String),
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adjustment => write!(f, "an adjustment layer, which is left out; merge it down"),
            Self::Kind(kind) => write!(f, "{kind}, which is left out; convert it to pixels"),
            Self::Setting(setting) => write!(f, "{setting}, which is left out; flatten its layer"),
            Self::BlendMode(mode) => {
                write!(f, "the blend mode `{mode}`, which is drawn as normal; merge its layer down")
            }
        }
    }
}

/// The layers that have each thing.
#[derive(Default)]
struct Findings<'a>(BTreeMap<&'a LeftOut, Vec<&'a str>>);

pub(super) fn of_whole(layers: &[Layer]) -> Vec<String> {
    let mut findings = Findings::default();
    findings.add_visible(layers);
    findings.worded()
}

pub(super) fn of_part(route: &[Place<'_>]) -> Vec<String> {
    let mut findings = Findings::default();
    for place in route {
        findings.add(place.layer());
        findings.add_visible(place.clipped().iter().chain(place.inheriting()));
    }
    findings.add_visible(route.last().into_iter().flat_map(|place| place.layer().children()));
    findings.worded()
}

impl<'a> Findings<'a> {
    fn add(&mut self, layer: &'a Layer) {
        layer.left_out.iter().for_each(|thing| self.0.entry(thing).or_default().push(&layer.name));
    }

    fn add_visible(&mut self, layers: impl IntoIterator<Item = &'a Layer>) {
        for layer in layers.into_iter().filter(|layer| !layer.is_hidden) {
            self.add(layer);
            self.add_visible(layer.children());
        }
    }

    fn worded(self) -> Vec<String> {
        let worded = |(thing, names): (&LeftOut, Vec<&str>)| {
            let more = if names.len() > MAX_NAMED { " and more" } else { "" };
            format!("has {thing}: `{}`{more}", names[..names.len().min(MAX_NAMED)].join("`, `"))
        };
        self.0.into_iter().map(worded).collect()
    }
}
