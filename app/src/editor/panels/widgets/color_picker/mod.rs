//! The colour picker. There is one, which serves whichever [`button`] was last clicked.
//!
//! As with egui's own popups, the button and the picker meet in the context's memory, so a field needs to know
//! nothing of the project or the picture.

mod eyedropper;
mod sliders;
mod swatches;

use eframe::egui::{
    self, Id, Key, LayerId, Popup, PopupCloseBehavior, Rect, RectAlign, Sense, TextEdit, Ui, vec2,
};
use flipwire_graph::Color;

pub(crate) use self::eyedropper::offer_picture;
use self::{eyedropper::Eyedropper, sliders::Hsva};
use crate::editor::{
    panels::theme,
    preview::player::Player,
    project::{edits::wiring, session::Session},
};

const WIDTH: f32 = 236.0;

/// The button that the picker is open for.
#[derive(Clone)]
struct Client {
    id: Id,
    area: Rect,
    /// Its line of the panel. The picker hangs from that, and so keeps off the picture.
    line: Rect,
    layer: LayerId,
    color: Color,
    /// The pass in which it last showed.
    pass: u64,
    /// What the picker has for it.
    picked: Option<Color>,
    /// Whether that is the last that it gets.
    is_done: bool,
}

#[derive(Default)]
pub(crate) struct ColorPicker {
    open: Option<OpenPicker>,
}

struct OpenPicker {
    client: Id,
    /// The colour when it opened.
    original: Color,
    /// Kept, as a grey or a black has lost its hue.
    hsva: Hsva,
    /// The project's colours when it opened, so that they keep their places.
    used: Vec<Color>,
    /// The text being typed in the hex field.
    draft: Option<String>,
    eyedropper: Option<Eyedropper>,
}

/// A patch of `color` that opens the picker. Returns what is picked.
pub(crate) fn button(ui: &mut Ui, label: &str, color: Color) -> Option<Color> {
    let id = ui.id().with((label, "color"));
    let (area, _) = ui.allocate_exact_size(vec2(28.0, 18.0), Sense::hover());
    let response = ui.interact(area, id, Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Pick {label}")));
    let served = Client::load(ui.ctx()).filter(|client| client.id == id);
    let is_open = served.as_ref().is_some_and(|client| !client.is_done) != response.clicked();
    let edge = if is_open || response.hovered() { theme::TEXT } else { theme::OUTLINE };
    super::swatch(ui.painter(), area.shrink(1.0), color, edge);
    if is_open {
        let line = Rect::from_x_y_ranges(ui.clip_rect().shrink(4.0).x_range(), area.y_range());
        let pass = ui.ctx().cumulative_pass_nr();
        Client::store(
            ui.ctx(),
            Some(Client { id, area, line, layer: ui.layer_id(), color, pass, picked: None, is_done: false }),
        );
    } else if served.is_some() {
        Client::store(ui.ctx(), None);
    }
    served?.picked
}

/// Reads any CSS colour, and hex digits with no `#`.
pub(crate) fn parse(text: &str) -> Option<Color> {
    text.parse().or_else(|_| format!("#{}", text.trim()).parse()).ok()
}

impl Client {
    fn load(context: &egui::Context) -> Option<Self> {
        context.data(|data| data.get_temp(Id::NULL)).flatten()
    }

    fn store(context: &egui::Context, client: Option<Self>) {
        context.data_mut(|data| data.insert_temp(Id::NULL, client));
    }
}

impl ColorPicker {
    /// Call it before the buttons, so that a colour reaches its field in the same frame, and so the same gesture.
    pub(crate) fn show(&mut self, context: &egui::Context, session: &mut Session, player: &mut Player) {
        let client = Client::load(context).filter(|client| client.pass + 1 >= context.cumulative_pass_nr());
        self.open.take_if(|open| client.as_ref().is_none_or(|client| client.id != open.client));
        let Some(mut client) = client else { return Client::store(context, None) };
        let open = self.open.get_or_insert_with(|| OpenPicker::new(&client, session, player));
        if !context.input(|input| input.pointer.any_down()) {
            open.hsva.follow(client.color);
        }

        // The Escape or the click that ends the eyedropper leaves the picker open.
        let was_dropping = open.eyedropper.is_some();
        let dropped = open.use_eyedropper(context, session, player);
        let popup = Popup::new(Id::new("color picker"), context.clone(), client.line, client.layer)
            .align(RectAlign::BOTTOM_END)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .gap(4.0)
            .width(WIDTH);
        let Some(shown) = popup.show(|ui| open.contents(ui, session)) else { return };
        client.picked =
            dropped.or(shown.inner).filter(|_| !context.input(|input| input.key_pressed(Key::Escape)));
        if let Some(color) = client.picked {
            open.hsva.follow(color);
        }

        // A click on the button is the button's to answer.
        let is_on_button = context.input(|input| {
            input.pointer.any_click()
                && input.pointer.interact_pos().is_some_and(|at| client.area.contains(at))
        });
        client.is_done = shown.response.should_close() && !was_dropping && !is_on_button;
        Client::store(context, Some(client));
    }
}

impl OpenPicker {
    fn new(client: &Client, session: &Session, player: &Player) -> Self {
        Self {
            client: client.id,
            original: client.color,
            hsva: Hsva::of(client.color),
            used: swatches::used(&session.project().document, wiring::registry(player.whole.as_deref())),
            draft: None,
            eyedropper: None,
        }
    }

    fn use_eyedropper(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
        player: &mut Player,
    ) -> Option<Color> {
        let outcome = self.eyedropper.as_mut()?.show(context, player).transpose()?;
        self.eyedropper = None;
        match outcome {
            Ok(eyedropper::Outcome::Picked(color)) => return Some(color),
            Ok(eyedropper::Outcome::Cancelled) => {}
            Err(error) => session.fail(error),
        }
        None
    }

    /// Returns the colour if the user changes it.
    fn contents(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Color> {
        ui.set_width(WIDTH);
        let slid = self.hsva.sliders(ui).then(|| self.hsva.color());
        let color = self.hsva.color();
        let entered = ui.horizontal(|ui| {
            let reverted = self.before_and_after(ui, color);
            let typed = self.hex_field(ui, color);
            reverted.or(typed).or(alpha_field(ui, color))
        });
        self.eyedropper_button(ui);
        let chosen = swatches::show(ui, color, &self.used, session);
        slid.or(entered.inner).or(chosen)
    }

    fn before_and_after(&self, ui: &mut Ui, color: Color) -> Option<Color> {
        let (area, response) = ui.allocate_exact_size(vec2(64.0, 18.0), Sense::click());
        let label = "Go back to the first colour";
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
        let (before, after) = area.shrink(1.0).split_left_right_at_fraction(0.5);
        super::swatch(ui.painter(), before, self.original, theme::OUTLINE);
        super::swatch(ui.painter(), after, color, theme::OUTLINE);
        response.on_hover_text(label).clicked().then_some(self.original)
    }

    /// The text counts once the user leaves the field. It is red while it is no colour.
    fn hex_field(&mut self, ui: &mut Ui, color: Color) -> Option<Color> {
        let written = color.to_string();
        let mut draft = self.draft.take().unwrap_or_else(|| written.clone());
        let ink = if parse(&draft).is_some() { theme::TEXT } else { ui.visuals().error_fg_color };
        let response = ui.add(TextEdit::singleline(&mut draft).desired_width(90.0).text_color(ink));
        super::name(&response, "Hex");
        if response.has_focus() {
            self.draft = Some(draft);
            return None;
        }
        parse(&draft).filter(|_| draft != written)
    }

    fn eyedropper_button(&mut self, ui: &mut Ui) {
        let is_dropping = self.eyedropper.is_some();
        let text = if is_dropping { "Click the picture. Esc cancels" } else { "Pick from the picture" };
        if ui.add_sized([WIDTH, 20.0], egui::Button::new(text).selected(is_dropping)).clicked() {
            self.eyedropper = (!is_dropping).then(Eyedropper::default);
        }
    }
}

fn alpha_field(ui: &mut Ui, Color([red, green, blue, alpha]): Color) -> Option<Color> {
    let shown = (alpha * 100.0).round();
    let mut percent = shown;
    let field = egui::DragValue::new(&mut percent).range(0.0..=100.0).max_decimals(0).suffix("%");
    super::name(&ui.add(field.update_while_editing(false)).on_hover_text("Opacity"), "Opacity in percent");
    (percent != shown).then_some(Color([red, green, blue, percent / 100.0]))
}
