//! The dope sheet's rows: the tracks of each part, and under them the clips that the graph is made of.

use std::{collections::HashSet, sync::Arc};

use eframe::egui::{self, Color32, Rangef, Rect, Response, Sense, Ui, vec2};

use super::{View, bar_rows::BarRows, bars::Bar, child, marks, names};
use crate::editor::{
    panels::{theme, widgets},
    project::{
        key_selection::KeyId,
        sheet::{Sheet, Track},
    },
};

const INDENT: f32 = 9.0;
const MAX_INDENTS: usize = 14;
const NO_KEYS: &str =
    "Nothing is keyed yet. Turn on Auto-key and move a picture, or press A for a ready-made motion.";
const NO_POSES: &str = "Nothing is keyed yet. Drag a bone to pose it, or press K to key the whole pose.";
const MIXED_POSES: &str = "This clip mixes several others. Choose one of those in Clips, to see its keys.";

#[derive(Default)]
pub(super) struct Rows {
    folded_parts: HashSet<String>,
    bar_rows: BarRows,
    /// The selected node and bone, once its row has been scrolled into sight.
    revealed: [Option<String>; 2],
}

struct Row<'a> {
    kind: Kind<'a>,
    /// Those whose keys it shows.
    tracks: Vec<&'a Track>,
}

enum Kind<'a> {
    /// The first of a part's tracks is also where they all fold.
    Track {
        begins_part: bool,
        can_fold: bool,
    },
    FoldedPart,
    /// Indices of bars that play in turn.
    Bars {
        bars: &'a [usize],
        can_fold: bool,
    },
}

impl Rows {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, bars: &Arc<[Bar]>) {
        let sheet = view.sheet.clone();
        let bar_rows = self.bar_rows.of(bars);
        let mut rows = self.track_rows(&sheet);
        rows.extend(bar_rows.iter().map(|row| Row {
            kind: Kind::Bars { bars: &row.bars, can_fold: row.can_fold },
            tracks: row.folded_keys.iter().filter_map(|index| sheet.track(&bars[*index].node)).collect(),
        }));
        let body = ui.max_rect();
        let below =
            body.with_min_x(view.lanes.min).with_min_y(body.top() + view.row_height * rows.len() as f32);
        if sheet.tracks.is_empty() && below.height() > 2.0 * view.row_height {
            let hint =
                view.rig.as_ref().map_or(NO_KEYS, |rig| if rig.is_mixed() { MIXED_POSES } else { NO_POSES });
            widgets::hint(ui.painter(), below, hint);
        }
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let height = (view.row_height * rows.len() as f32).max(body.height());
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            let row_height = view.row_height;
            let place = |index: usize| {
                let top = area.top() + row_height * index as f32;
                Rect::from_x_y_ranges(body.x_range(), top..=top + row_height)
            };
            self.reveal(ui, view, &rows, bars, place);
            let cells = child(ui, area.with_max_x(view.names.max));
            let lanes = child(ui, area.with_min_x(view.lanes.min).with_max_x(view.lanes.max));
            let surface = marks::widget(&lanes, lanes.max_rect(), lanes.id().with("surface"), "Dope sheet");
            view.offer_box(&lanes, &surface, &surface);
            if view.rig.is_some() {
                surface.context_menu(|ui| view.sheet_menu(ui));
            }
            for (index, row) in rows.iter().enumerate().filter(|(index, _)| ui.is_rect_visible(place(*index)))
            {
                paint_background(ui, view, row, bars, place(index));
                self.show_name(&cells, view, row, bars, place(index).with_max_x(view.names.max));
                show_lane(&lanes, view, row, bars, place(index).with_min_x(view.lanes.min), &surface);
            }
            let axis = view.axis;
            view.show_box(&lanes, &surface, |area| -> Vec<KeyId> {
                let crossed =
                    rows.iter().enumerate().filter(|(index, _)| place(*index).shrink(3.0).intersects(area));
                let keys = crossed.flat_map(|(_, row)| &row.tracks).flat_map(|track| &track.keys);
                keys.filter(|key| area.x_range().expand(2.0).contains(axis.x(key.seconds)))
                    .map(|key| key.id.clone())
                    .collect()
            });
        });
    }

    fn track_rows<'a>(&self, sheet: &'a Sheet) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for part in sheet.tracks.chunk_by(|a, b| a.part == b.part) {
            let can_fold = part.len() > 1;
            if can_fold && self.folded_parts.contains(&part[0].part) {
                rows.push(Row { kind: Kind::FoldedPart, tracks: part.iter().collect() });
                continue;
            }
            for (index, track) in part.iter().enumerate() {
                let begins_part = index == 0;
                rows.push(Row {
                    kind: Kind::Track { begins_part, can_fold: can_fold && begins_part },
                    tracks: vec![track],
                });
            }
        }
        rows
    }

    /// Scrolls to the first row of a node or a bone that has just been selected, unless one of its rows shows.
    fn reveal(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        rows: &[Row<'_>],
        bars: &[Bar],
        place: impl Fn(usize) -> Rect,
    ) {
        let selected = [view.session.selected(), view.session.rig.bone()];
        if self.revealed.each_ref().map(Option::as_deref) == selected {
            return;
        }
        let own = || {
            rows.iter()
                .enumerate()
                .filter(|(_, row)| row.is_selected(view, bars))
                .map(|(index, _)| place(index))
        };
        // The rows of keys stay where they are, for a part that has none yet.
        let is_wanted =
            view.sheet.tracks.is_empty() || view.sheet.tracks.iter().any(|track| view.is_selected(track));
        if let Some(first) =
            own().next().filter(|_| is_wanted && !own().any(|row| ui.clip_rect().contains(row.center())))
        {
            ui.scroll_to_rect(first, None);
        }
        self.revealed = selected.map(|name| name.map(str::to_owned));
    }

    fn show_name(&mut self, ui: &Ui, view: &mut View<'_>, row: &Row<'_>, bars: &[Bar], cell: Rect) {
        match row.kind {
            Kind::Track { begins_part, can_fold } => {
                let track = row.tracks[0];
                if can_fold && names::fold_arrow(ui, cell, &track.part, false) {
                    self.folded_parts.insert(track.part.clone());
                }
                view.show_track_name(ui, cell, track, begins_part);
            }
            Kind::FoldedPart => {
                let part = &row.tracks[0].part;
                if names::fold_arrow(ui, cell, part, true) {
                    self.folded_parts.remove(part);
                }
                let properties: Vec<String> = row.tracks.iter().map(|track| track.property()).collect();
                let suffix = format!("  ›  {}", properties.join(", "));
                view.show_part_name(
                    ui,
                    cell.with_min_x(cell.left() + names::SIGN_WIDTH),
                    &row.tracks,
                    &suffix,
                );
            }
            Kind::Bars { bars: own, can_fold } => {
                self.show_clip_names(
                    ui,
                    view,
                    &own.iter().map(|index| &bars[*index]).collect::<Vec<_>>(),
                    can_fold,
                    cell,
                );
            }
        }
    }

    fn show_clip_names(&mut self, ui: &Ui, view: &mut View<'_>, bars: &[&Bar], can_fold: bool, cell: Rect) {
        let Some(first) = bars.first() else { return };
        let cell = cell.with_min_x(cell.left() + INDENT * first.depth.min(MAX_INDENTS) as f32);
        let is_folded = bars.iter().any(|bar| self.bar_rows.is_folded(bar));
        if can_fold && names::fold_arrow(ui, cell, &format!("clip {}", first.node), is_folded) {
            bars.iter().for_each(|bar| self.bar_rows.set_folded(bar, !is_folded));
        }
        let mut seen = HashSet::new();
        let wires: Vec<&str> =
            bars.iter().map(|bar| bar.wire.as_str()).filter(|wire| seen.insert(*wire)).collect();
        let is_broken = bars.iter().any(|bar| bar.is_broken);
        let color = if is_broken { names::text_color(true) } else { theme::DIM_TEXT };
        let area = cell.with_min_x(cell.left() + names::SIGN_WIDTH);
        if names::name(ui, area, &wires.join(", "), &format!("Name of {}", first.wire), color).clicked() {
            view.select_node(&first.node);
        }
    }
}

impl Row<'_> {
    fn is_selected(&self, view: &View<'_>, bars: &[Bar]) -> bool {
        match &self.kind {
            Kind::Bars { bars: own, .. } => {
                own.iter().any(|index| view.session.selection().contains(&bars[*index].node))
            }
            _ => self.tracks.iter().any(|track| view.is_selected(track)),
        }
    }
}

fn paint_background(ui: &Ui, view: &View<'_>, row: &Row<'_>, bars: &[Bar], place: Rect) {
    if row.is_selected(view, bars) {
        ui.painter().rect_filled(place, 0.0, theme::ACCENT.gamma_multiply(0.22));
    }
    if !matches!(row.kind, Kind::Track { begins_part: false, .. }) {
        ui.painter().hline(place.x_range(), place.top(), (1.0, Color32::from_black_alpha(70)));
    }
}

fn show_lane(ui: &Ui, view: &mut View<'_>, row: &Row<'_>, bars: &[Bar], lane: Rect, surface: &Response) {
    let y = lane.center().y;
    if let Kind::Bars { bars: own, .. } = &row.kind {
        let height = Rangef::new(lane.top() + 1.5, lane.bottom() - 0.5);
        own.iter().for_each(|index| view.show_bar(ui, bars, *index, height));
        return view.show_sum(ui, &format!("Keys under {}", bars[own[0]].node), &row.tracks, y);
    }
    let first = row.tracks[0];
    let is_folded = matches!(row.kind, Kind::FoldedPart);
    let name = if is_folded { first.part.clone() } else { first.title() };
    let mut empty = marks::widget(ui, lane, ui.id().with((&first.id, "lane")), &format!("Track {name}"));
    view.offer_box(ui, &empty, surface);
    if is_folded {
        view.show_sum(ui, &format!("Keys of {name}"), &row.tracks, y);
    } else if let Some(line) = view.show_track(ui, first, y) {
        if line.clicked() {
            view.pick(ui, first.key_ids().collect());
        }
        empty = empty.union(line);
    }
    let at = ui.input(|input| input.pointer.latest_pos()).unwrap_or_default();
    if empty.double_clicked() {
        view.add_keys(&row.tracks, at.x);
    } else if empty.secondary_clicked() {
        // The menu sets and pastes keys at the playhead.
        view.player.seek(view.axis.seconds_at(at.x));
        view.select_tracks(&row.tracks);
        view.session.keys.set([]);
    }
    empty.context_menu(|ui| view.track_menu(ui, &row.tracks));
}
