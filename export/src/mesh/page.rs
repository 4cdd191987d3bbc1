//! One web page that holds a mesh, its atlas and its takes, and plays them.

use base64::{Engine, prelude::BASE64_STANDARD};
use flipwire_graph::{ControlValue, Take};
use serde_json::{Value as Json, json};

use super::players::web;

const PAGE: &str = include_str!("../../players/preview.html");
const MODULES: [&str; 3] = [
    include_str!("../../players/page/dom.js"),
    include_str!("../../players/page/renderer.js"),
    include_str!("../../players/page/fixed-view.js"),
];
/// A page of format 1 does without these, and their style.
const LIVE_MODULES: [&str; 7] = [
    include_str!("../../players/page/session.js"),
    include_str!("../../players/page/binding.js"),
    include_str!("../../players/page/hit-test.js"),
    include_str!("../../players/page/interaction.js"),
    include_str!("../../players/page/widgets.js"),
    include_str!("../../players/page/panel.js"),
    include_str!("../../players/page/live-view.js"),
];
const LIVE_STYLE: &str = include_str!("../../players/page/live.css");
const MAIN_MODULE: &str = include_str!("../../players/preview.js");

pub(super) struct Page<'a> {
    pub(super) title: &'a str,
    pub(super) has_program: bool,
    pub(super) data: &'a [u8],
    pub(super) atlas: &'a [u8],
    pub(super) takes: &'a [(String, Take)],
}

impl Page<'_> {
    pub(super) fn text(&self) -> String {
        let takes: Json = self.takes.iter().map(|(name, take)| take_as_json(name, take)).collect();
        let title = self.title.replace('&', "&amp;").replace('<', "&lt;");
        // The title goes in last, as it may hold anything.
        PAGE.replace("{{script}}", &self.script())
            .replace("{{style}}", if self.has_program { LIVE_STYLE } else { "" })
            .replace("{{takes}}", &BASE64_STANDARD.encode(takes.to_string()))
            .replace("{{data}}", &BASE64_STANDARD.encode(self.data))
            .replace("{{atlas}}", &BASE64_STANDARD.encode(self.atlas))
            .replace("{{title}}", &title)
    }

    fn script(&self) -> String {
        let live_modules = LIVE_MODULES.into_iter().filter(|_| self.has_program);
        let own: String =
            MODULES.into_iter().chain(live_modules).chain([MAIN_MODULE]).map(web::inlined).collect();
        // A block keeps the page's own names apart from the player's.
        format!("{}{{\n{own}}}", web::script(self.has_program))
    }
}

fn take_as_json(name: &str, take: &Take) -> Json {
    let event = |(at, control, value): (f64, &str, Option<ControlValue>)| match value {
        Some(value) => json!({ "at": at, "set": { control: value_as_json(value) }, "fire": [] }),
        None => json!({ "at": at, "set": {}, "fire": [control] }),
    };
    let events: Json = flipwire_graph::players::events_of(take).map(event).collect();
    json!({ "name": name, "duration": take.duration().seconds(), "events": events })
}

fn value_as_json(value: ControlValue) -> Json {
    match value {
        ControlValue::Number(number) => number.into(),
        ControlValue::Toggle(is_on) => is_on.into(),
        several => flipwire_graph::players::numbers_of(several).into(),
    }
}
