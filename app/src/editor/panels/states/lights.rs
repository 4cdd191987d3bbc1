//! What lights up while a machine plays.

use eframe::egui::Ui;

use crate::editor::{
    preview::player::Player,
    project::{machine::Machine, session::Session},
};

/// How long a transition glows after it is taken.
const GLOW_SECONDS: f64 = 0.8;

#[derive(Default)]
pub(super) struct Lights {
    pub(super) current: Option<usize>,
    /// The transitions that were just taken, the latest first, each with a brightness up to 1.
    taken: Vec<(usize, f32)>,
}

impl Lights {
    pub(super) fn of(ui: &Ui, machine: &Machine, session: &Session, player: &Player) -> Self {
        let shown =
            player.clip.as_ref().filter(|clip| session.document().depends_on(&clip.node, &machine.id));
        if shown.is_none()
            || player.compiled.as_ref().is_none_or(|compiled| compiled.value(&machine.id).is_err())
        {
            return Self::default();
        }
        let path = [session.scope(), std::slice::from_ref(&machine.id)].concat().join("/");
        let brightness = |seconds: f64| (1.0 - (player.live_seconds() - seconds) / GLOW_SECONDS) as f32;
        let recent =
            player.state_changes().iter().rev().take_while(|change| brightness(change.seconds) > 0.0);
        let taken: Vec<_> = recent
            .filter(|change| *change.node == path)
            .flat_map(|change| {
                change.transitions.iter().map(|index| (*index, brightness(change.seconds).min(1.0)))
            })
            .collect();
        if player.is_playing && !taken.is_empty() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        Self { current: player.state_of(&path).and_then(|state| machine.index_of(state)), taken }
    }

    pub(super) fn glow(&self, transition: usize) -> f32 {
        self.taken.iter().find(|(index, _)| *index == transition).map_or(0.0, |(_, brightness)| *brightness)
    }
}
