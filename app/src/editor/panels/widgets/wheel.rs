//! Tells a mouse's wheel from two fingers on a trackpad. No system says which it is, so this goes by the events.

use eframe::egui::{self, Event, MouseWheelUnit, TouchPhase, Ui, Vec2, os::OperatingSystem};

/// A scroll that comes later than this begins a new gesture.
const PAUSE_SECONDS: f64 = 0.3;
/// The parts into which high-resolution wheels divide a notch.
const NOTCH_PARTS: [f32; 4] = [10.0, 12.0, 15.0, 16.0];

#[derive(Clone, Copy, Default)]
struct Gesture {
    last_event_at: f64,
    is_trackpad: bool,
    /// Between a trackpad's start and its end, on the systems that tell of those.
    is_touching: bool,
}

/// Whether the last scroll came from a wheel. egui smooths a notch over several frames, so the answer is remembered.
pub(super) fn is_wheel(ui: &Ui) -> bool {
    let id = egui::Id::new("scroll gesture");
    let system = ui.ctx().os();
    let mut gesture: Gesture = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let is_sideways = ui.input(|input| {
        for event in &input.events {
            if let Event::MouseWheel { unit, delta, phase, .. } = event {
                gesture.hear(input.time, *phase, is_from_fingers(*unit, *delta, system));
            }
        }
        input.modifiers.shift
    });
    ui.data_mut(|data| data.insert_temp(id, gesture));
    !gesture.is_trackpad && !is_sideways
}

impl Gesture {
    /// One event that only fingers can make settles the rest of its gesture.
    fn hear(&mut self, now: f64, phase: TouchPhase, is_from_fingers: bool) {
        let goes_on = now - self.last_event_at < PAUSE_SECONDS;
        self.is_touching |= phase == TouchPhase::Start;
        self.is_trackpad = is_from_fingers || self.is_touching || (goes_on && self.is_trackpad);
        self.is_touching &= matches!(phase, TouchPhase::Start | TouchPhase::Move);
        self.last_event_at = now;
    }
}

fn is_from_fingers(unit: MouseWheelUnit, delta: Vec2, system: OperatingSystem) -> bool {
    let is_whole = |parts: &f32| (delta.y * parts - (delta.y * parts).round()).abs() < 1e-3;
    // macOS speeds a wheel up to any number of lines, and never gives a trackpad's scroll in lines.
    let is_odd_amount =
        unit == MouseWheelUnit::Line && system != OperatingSystem::Mac && !NOTCH_PARTS.iter().any(is_whole);
    delta.x != 0.0 || is_odd_amount
}
