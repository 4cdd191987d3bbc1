//! The panels, and how they are arranged.

use eframe::egui::{self, CornerRadius, Margin, Pos2, Rect, Stroke, Ui};
use egui_dock::{DockArea, DockState, Node, NodeIndex, Split, TabViewer, Tree};
use serde::{Deserialize, Serialize};

use crate::editor::panels::{Tab, theme};

/// An arrangement as it is remembered. It is our own, so that it outlives a version of the docking crate.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Layout {
    Tabs(Vec<Tab>),
    Split { is_stacked: bool, fraction: f32, parts: Box<[Self; 2]> },
}

pub(crate) struct Dock {
    state: DockState<Tab>,
    maximized: Option<Tab>,
    /// Where each panel that shows was last drawn.
    areas: Vec<(Tab, Rect)>,
}

impl Default for Layout {
    fn default() -> Self {
        let nodes = Self::Tabs(vec![Tab::Nodes, Tab::States, Tab::Script]);
        let work = nodes.beside(0.46, Self::Tabs(vec![Tab::Viewport]));
        let rest = work.beside(0.73, Self::Tabs(vec![Tab::Inspector, Tab::Help]));
        rest.with_lists()
            .over(0.68, Self::Tabs(vec![Tab::Timeline, Tab::Curves, Tab::Problems]))
            .with_later_tabs()
    }
}

impl Layout {
    fn beside(self, fraction: f32, right: Self) -> Self {
        Self::Split { is_stacked: false, fraction, parts: [self, right].into() }
    }

    fn over(self, fraction: f32, below: Self) -> Self {
        Self::Split { is_stacked: true, fraction, parts: [self, below].into() }
    }

    /// With the scene and the clips in a column on its left.
    fn with_lists(self) -> Self {
        Self::Tabs(vec![Tab::Scene]).over(0.62, Self::Tabs(vec![Tab::Clips])).beside(0.16, self)
    }

    /// With the rig and the controls behind the scene, and the takes behind the clips, unless it has them.
    fn with_later_tabs(self) -> Self {
        self.with_tab(Tab::Controls, Tab::Scene)
            .with_tab(Tab::Rig, Tab::Scene)
            .with_tab(Tab::Takes, Tab::Clips)
    }

    /// One that was stored before there were the scene and the clips gets them. If no tab of it was ever moved, it gives
    /// way to the usual one.
    fn upgraded(&self) -> Self {
        use Tab::*;
        const UNMOVED: [&[Tab]; 4] =
            [&[Nodes, Script], &[Viewport], &[Timeline, Curves, Problems], &[Inspector, Help]];
        match self.panels() {
            Some(panels) if panels == UNMOVED => Self::default(),
            Some(panels) if !panels.concat().contains(&Scene) => self.clone().with_lists(),
            _ => self.clone(),
        }
    }

    /// One that lacks a tab gets it behind its `neighbour`.
    fn with_tab(mut self, tab: Tab, neighbour: Tab) -> Self {
        if self.panels().is_some_and(|panels| !panels.concat().contains(&tab)) {
            self.insert(tab, neighbour);
        }
        self
    }

    fn insert(&mut self, tab: Tab, neighbour: Tab) {
        match self {
            Self::Tabs(tabs) => {
                if let Some(place) = tabs.iter().position(|own| *own == neighbour) {
                    tabs.insert(place + 1, tab);
                }
            }
            Self::Split { parts, .. } => parts.iter_mut().for_each(|part| part.insert(tab, neighbour)),
        }
    }

    fn of(tree: &Tree<Tab>, index: NodeIndex) -> Self {
        match &tree[index] {
            node @ (Node::Vertical(split) | Node::Horizontal(split)) => Self::Split {
                is_stacked: node.is_vertical(),
                fraction: split.fraction,
                parts: [index.left(), index.right()].map(|part| Self::of(tree, part)).into(),
            },
            leaf => Self::Tabs(leaf.tabs().unwrap_or_default().to_vec()),
        }
    }

    /// The tabs of each panel, in order; `None` for one that could not be shown.
    fn panels(&self) -> Option<Vec<&[Tab]>> {
        match self {
            Self::Tabs(tabs) => (!tabs.is_empty()).then(|| vec![tabs.as_slice()]),
            Self::Split { fraction, parts, .. } => (0.0..=1.0)
                .contains(fraction)
                .then(|| Some([parts[0].panels()?, parts[1].panels()?].concat()))?,
        }
    }

    /// Splits a leaf that holds the first panel.
    fn build(&self, tree: &mut Tree<Tab>, index: NodeIndex) {
        let Self::Split { is_stacked, fraction, parts } = self else { return };
        let Some(panels) = parts[1].panels() else { return };
        let places = tree.split_tabs(
            index,
            if *is_stacked { Split::Below } else { Split::Right },
            *fraction,
            panels[0].to_vec(),
        );
        parts.iter().zip(places).for_each(|(part, place)| part.build(tree, place));
    }
}

impl Default for Dock {
    fn default() -> Self {
        Self::new(&Layout::default())
    }
}

impl Dock {
    /// A layout that does not have each tab once gives way to the usual one.
    pub(super) fn new(layout: &Layout) -> Self {
        let layout = layout.upgraded().with_tab(Tab::States, Tab::Nodes).with_later_tabs();
        let usual = Layout::default();
        let all = usual.panels().unwrap_or_default().concat();
        let is_whole = |panels: &Vec<&[Tab]>| {
            panels.concat().len() == all.len() && all.iter().all(|tab| panels.concat().contains(tab))
        };
        let Some(panels) = layout.panels().filter(is_whole) else { return Self::default() };
        let mut state = DockState::new(panels[0].to_vec());
        layout.build(state.main_surface_mut(), NodeIndex::root());
        Self { state, maximized: None, areas: Vec::new() }
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::of(self.state.main_surface(), NodeIndex::root())
    }

    pub(super) fn tab_at(&self, at: Pos2) -> Option<Tab> {
        self.areas.iter().find(|(_, area)| area.contains(at)).map(|(tab, _)| *tab)
    }

    pub(crate) fn reveal(&mut self, tab: Tab) {
        self.maximized.take_if(|maximized| *maximized != tab);
        self.raise(tab);
    }

    /// As [`reveal`](Self::reveal), but a panel that is enlarged stays so.
    pub(super) fn raise(&mut self, tab: Tab) {
        self.state.find_tab(&tab).map(|path| self.state.set_active_tab(path));
    }

    pub(super) fn shows(&self, tab: Tab) -> bool {
        self.areas.iter().any(|(shown, _)| *shown == tab)
    }

    /// Brings the first tab to the front, if it is the second that covers it.
    pub(super) fn swap_in(&mut self, [wanted, covering]: [Tab; 2]) {
        let layout = self.layout();
        let is_shared = |tabs: &&[Tab]| tabs.contains(&wanted) && tabs.contains(&covering);
        if self.maximized.is_none() && self.shows(covering) && layout.panels().iter().flatten().any(is_shared)
        {
            self.reveal(wanted);
        }
    }

    pub(super) fn toggle_maximized(&mut self, tab: Tab) {
        self.maximized = self.maximized.is_none().then_some(tab);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, problems: usize, panel: &mut dyn FnMut(&mut Ui, Tab)) {
        self.areas.clear();
        let mut viewer = Viewer { panel, problems, areas: &mut self.areas };
        let mut alone = self.maximized.map(|tab| DockState::new(vec![tab]));
        DockArea::new(alone.as_mut().unwrap_or(&mut self.state))
            // A tab that is being dragged is remembered by its place, which means nothing in another arrangement.
            .id(egui::Id::new(("dock", self.maximized)))
            .draggable_tabs(self.maximized.is_none())
            .style(style(ui))
            .show_close_buttons(false)
            .tab_context_menus(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
    }
}

struct Viewer<'a> {
    panel: &'a mut dyn FnMut(&mut Ui, Tab),
    problems: usize,
    areas: &'a mut Vec<(Tab, Rect)>,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        if *tab == Tab::Problems && self.problems > 0 {
            format!("Problems ({})", self.problems)
        } else {
            format!("{tab:?}")
        }
        .into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        self.areas.push((*tab, ui.max_rect()));
        (self.panel)(ui, *tab);
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{tab:?} tab"))
        });
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}

fn style(ui: &Ui) -> egui_dock::Style {
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.dock_area_padding = None;
    style.separator.width = 2.0;
    style.separator.extra = 140.0;
    style.separator.color_idle = theme::SEPARATOR;
    style.separator.color_hovered = theme::ACCENT;
    style.separator.color_dragged = theme::ACCENT;
    let bar = &mut style.tab_bar;
    bar.bg_fill = theme::SEPARATOR;
    bar.hline_color = theme::SEPARATOR;
    bar.height = 22.0;
    bar.corner_radius = CornerRadius::ZERO;
    let tab = &mut style.tab;
    for (tab_style, is_active) in [
        (&mut tab.active, true),
        (&mut tab.focused, true),
        (&mut tab.active_with_kb_focus, true),
        (&mut tab.focused_with_kb_focus, true),
        (&mut tab.hovered, true),
        (&mut tab.inactive, false),
        (&mut tab.inactive_with_kb_focus, false),
    ] {
        tab_style.bg_fill = if is_active { theme::PANEL } else { theme::SEPARATOR };
        tab_style.text_color = if is_active { theme::TEXT } else { theme::DIM_TEXT };
        tab_style.outline_color = tab_style.bg_fill;
        tab_style.corner_radius = CornerRadius { nw: 4, ne: 4, sw: 0, se: 0 };
    }
    let body = &mut tab.tab_body;
    body.inner_margin = Margin::ZERO;
    body.stroke = Stroke::NONE;
    body.bg_fill = theme::PANEL;
    body.corner_radius = CornerRadius::ZERO;
    style.overlay.selection_color = theme::ACCENT.gamma_multiply(0.5);
    style
}
