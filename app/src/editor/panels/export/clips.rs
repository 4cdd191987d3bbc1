//! Says in plain words how each clip of an export will play.

use flipwire_export::{Export, Format, Part};
use flipwire_graph::{Cycle, Length, Output, Time};

pub(super) struct ClipLine {
    pub(super) text: String,
    pub(super) has_intro: bool,
}

pub(super) fn lines(export: &Export, format: Format) -> Vec<ClipLine> {
    let line = |output: &Output| {
        if output.clip.is_live() && format.is_mesh() {
            let text = format!("“{}” stays live: it answers its controls in the player.", output.name);
            return ClipLine { text, has_intro: false };
        }
        let length = output.clip.length();
        ClipLine {
            text: format!("“{}” {}.", output.name, playback(output, export.part, format)),
            has_intro: matches!(length, Length::Endless(Some(cycle)) if cycle.intro > Time::ZERO),
        }
    };
    export.outputs().map(line).collect()
}

/// Reads on from the clip's name.
fn playback(output: &Output, part: Part, format: Format) -> String {
    match (output.clip.length(), part) {
        (Length::Finite(_), Part::First(end)) => format!("plays once, for {}", seconds(end)),
        (Length::Finite(end), _) if end == Time::ZERO => "is a still picture".to_owned(),
        (Length::Finite(end), _) => format!("plays once, for {}", seconds(end)),
        (Length::Endless(_), Part::First(end)) => format!("loops its first {}", seconds(end)),
        (Length::Endless(None), _) => "never ends or repeats, so it needs a duration".to_owned(),
        (Length::Endless(Some(Cycle { intro, period })), _) if intro == Time::ZERO => {
            format!("loops every {}", seconds(period))
        }
        (Length::Endless(Some(Cycle { period, .. })), Part::Loop) => {
            format!("loops every {}, without its intro", seconds(period))
        }
        (Length::Endless(Some(Cycle { intro, period })), _) => {
            let in_file = match format {
                _ if format.is_flipbook() => format!(". The game gets the intro as “{}_intro”", output.name),
                Format::Gif | Format::Apng | Format::Webp => ". This format repeats the intro too".to_owned(),
                _ => String::new(),
            };
            format!("has an intro of {}, then loops every {}{in_file}", seconds(intro), seconds(period))
        }
    }
}

fn seconds(time: Time) -> String {
    format!("{} s", (time.seconds() * 100.0).round() / 100.0)
}
