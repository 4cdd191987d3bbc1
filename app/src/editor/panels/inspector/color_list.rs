//! The colours of a ramp or a palette, wherever they come from.

use eframe::egui::Ui;
use flipwire_graph::{Color, Compiled, Document, Node, NodeSpec, Port, Widget, Wire};
use serde_json::Value as Json;

use super::{Page, fields::Field, target::Target};
use crate::editor::project::edits::EditResult;

pub(super) const STOPS: &str = "stops";
const PLAIN_RAMP: [&str; 2] = ["black", "white"];

/// A port's colours as they take effect. Any edit writes them all into the port, in place of a file's.
pub(super) struct ColorList<'a> {
    pub(super) node: Node<'a>,
    pub(super) port: &'a Port,
    /// Each as it is written.
    pub(super) literals: Vec<Json>,
    file: Option<&'a Port>,
    spec: &'a NodeSpec,
}

impl<'a> ColorList<'a> {
    /// `None` for any other port, and for one that holds a wire or a mistake, which only a plain list can show.
    pub(super) fn of(
        node: Node<'a>,
        spec: &'a NodeSpec,
        port: &'a Port,
        compiled: Option<&Compiled>,
    ) -> Option<Self> {
        let written = node.items(&port.name);
        if !matches!(port.widget, Widget::Ramp | Widget::Palette)
            || written.iter().any(|item| color_of(item).is_none())
        {
            return None;
        }
        let file =
            spec.ports.iter().find(|file| matches!(file.widget, Widget::ColorsOf(list) if list == port.name));
        let is_from_elsewhere =
            written.is_empty() || file.is_some_and(|file| node.input(&file.name).is_some());
        let offered = compiled.map_or(&[][..], |compiled| compiled.offers(node.id(), &port.name));
        let literals = match (is_from_elsewhere, offered) {
            (false, _) => written.to_vec(),
            // A node that lacks its picture has not got as far as its colours.
            (true, []) if port.widget == Widget::Ramp => PLAIN_RAMP.map(Json::from).to_vec(),
            (true, _) => offered.iter().map(|css| css.as_str().into()).collect(),
        };
        Some(Self { node, port, literals, file, spec })
    }

    pub(super) fn colors(&self) -> Vec<Color> {
        self.literals.iter().filter_map(color_of).collect()
    }

    /// Whether its rows stand for another port's too.
    pub(super) fn shows(&self, other: &Port) -> bool {
        self.file.is_some_and(|file| file.name == other.name)
            || (other.name == STOPS && self.ramp().is_some())
    }

    pub(super) fn is_set(&self) -> bool {
        self.node.input(&self.port.name).is_some()
    }

    /// The node's other palette, whose colours are paired with these, as those of `recolor` are.
    pub(super) fn partner(&self, compiled: Option<&Compiled>) -> Option<Self> {
        let other = self.palettes().find(|port| port.name != self.port.name)?;
        Self::of(self.node, self.spec, other, compiled)
            .filter(|other| other.literals.len() == self.literals.len())
    }

    pub(super) fn is_first_of_two(&self) -> bool {
        self.palettes().nth(1).is_some_and(|second| second.name != self.port.name)
    }

    /// The picture whose colours these should be, if this is the first of two palettes.
    pub(super) fn picture(&self) -> Option<Wire<'a>> {
        let port = self.spec.through_port(self.node).filter(|_| self.is_first_of_two())?;
        Wire::from_json(self.node.input(&port.name)?)
    }

    /// Whether its colours are its own, or a file's, and not those that the node falls back on.
    pub(super) fn is_chosen(&self) -> bool {
        self.is_set() || self.file.is_some_and(|file| self.node.input(&file.name).is_some())
    }

    fn palettes(&self) -> impl Iterator<Item = &'a Port> {
        self.spec.ports.iter().filter(|port| matches!(port.widget, Widget::Palette))
    }

    /// With none, the node goes back to its usual colours.
    pub(super) fn write(&self, document: &mut Document, literals: Vec<Json>) -> EditResult {
        if let Some(file) = self.file {
            document.set_input(self.node.id(), &file.name, None)?;
        }
        Ok(document.set_input(
            self.node.id(),
            &self.port.name,
            (!literals.is_empty()).then(|| literals.into()),
        )?)
    }
}

impl Page<'_> {
    pub(super) fn color_list(&mut self, ui: &mut Ui, list: &ColorList<'_>) {
        match list.ramp() {
            Some(ramp) => self.ramp(ui, list, ramp),
            None => self.palette(ui, list),
        }
        if let Some(file) = list.file {
            let document = self.session.document();
            let target = Target::new(&document, list.node, file, self);
            self.port_row(ui, &[target]);
        }
    }
}

/// The field of one colour. What is typed counts only if it is a colour.
pub(super) fn color_field(ui: &mut Ui, label: &str, literal: &Json) -> Option<Json> {
    Field::plain(label).color(ui, literal).filter(|new| color_of(new).is_some())
}

/// Which colour of a list is selected. It is kept from frame to frame.
pub(super) struct Selection {
    id: eframe::egui::Id,
    pub(super) index: usize,
}

impl Selection {
    pub(super) fn of(ui: &Ui, list: &ColorList<'_>) -> Self {
        // Paired palettes share one, so that a colour and its partner are selected together.
        let owner = list.palettes().next().filter(|_| list.ramp().is_none()).unwrap_or(list.port);
        let id = eframe::egui::Id::new((list.node.id(), &owner.name, "selected colour"));
        let kept: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        Self { id, index: kept.min(list.literals.len().saturating_sub(1)) }
    }

    pub(super) fn keep(&self, ui: &Ui) {
        ui.data_mut(|data| data.insert_temp(self.id, self.index));
    }
}

fn color_of(literal: &Json) -> Option<Color> {
    literal.as_str()?.parse().ok()
}
