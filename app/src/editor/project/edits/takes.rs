//! Stores takes, and edits their events.

use std::collections::BTreeSet;

use flipwire_graph::{ControlValue, Document, limits};
use serde_json::{Map, Value as Json, json};

use super::{EditResult, Refusal, exact, pair, rename_entry, seconds_of, stepped};

const SECTION: &str = "takes";
/// Times are written to a microsecond.
pub(crate) const SAME_SECONDS: f64 = 2e-6;

/// One control's part of an event in the file.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) seconds: f64,
    /// Empty for a note.
    pub(crate) control: String,
    pub(crate) action: Action,
}

#[derive(Clone)]
pub(crate) enum Action {
    Set(Json),
    Fire,
    /// Any other field, which is kept as it is.
    Keep(String, Json),
}

/// What tells the events of a take apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventId {
    control: String,
    /// Its time, coarsely enough to outlast being written.
    tick: i64,
}

pub(crate) type EventSet = BTreeSet<EventId>;

impl EventId {
    pub(crate) fn new(control: &str, seconds: f64) -> Self {
        Self { control: control.to_owned(), tick: (seconds * 1e5).round() as i64 }
    }
}

impl Entry {
    /// `None` fires.
    pub(crate) fn new(seconds: f64, control: &str, value: Option<ControlValue>) -> Self {
        let action = value.map_or(Action::Fire, |value| Action::Set(literal(value)));
        Self { seconds, control: control.to_owned(), action }
    }

    fn id(&self) -> EventId {
        EventId::new(&self.control, self.seconds)
    }
}

/// A value as a person would write it.
pub(crate) fn literal(value: ControlValue) -> Json {
    match value {
        ControlValue::Number(number) => stepped(number, 1e-6),
        ControlValue::Vec2(point) => pair(point, 1e-6),
        other => other.to_json(),
    }
}

pub(crate) fn all(project: &Document) -> impl Iterator<Item = (&str, &Json)> {
    project.entries(SECTION).map(|(name, take)| (name.as_str(), take))
}

pub(crate) fn find<'a>(project: &'a Document, name: &str) -> Option<&'a Json> {
    super::entry(project, SECTION, name)
}

pub(crate) fn duration(take: &Json) -> f64 {
    seconds_of(&take["duration"]).unwrap_or_default().clamp(0.0, limits::TAKE_SECONDS.max() as f64)
}

/// In order of time. `None` if the take is not written as one should be.
pub(crate) fn entries(take: &Json) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    let events =
        take.as_object()?.get("events").map_or(Some(&[][..]), |all| all.as_array().map(Vec::as_slice))?;
    for event in events {
        let seconds = seconds_of(event.get("at")?)?;
        let mut add =
            |control: &str, action| entries.push(Entry { seconds, control: control.to_owned(), action });
        for (field, json) in event.as_object()? {
            match field.as_str() {
                "at" => {}
                "set" => {
                    json.as_object()?.iter().for_each(|(name, value)| add(name, Action::Set(value.clone())))
                }
                "fire" => {
                    for name in json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice) {
                        add(name.as_str()?, Action::Fire);
                    }
                }
                _ => add("", Action::Keep(field.clone(), json.clone())),
            }
        }
    }
    entries.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Some(entries)
}

/// Stores a take under a free name, which it returns.
pub(crate) fn add(project: &mut Document, seconds: f64, entries: Vec<Entry>) -> String {
    let name = project.free_key(SECTION, "take");
    project.set_entry(
        SECTION,
        &name,
        Some(json!({ "duration": exact(seconds), "events": written(entries) })),
    );
    name
}

pub(crate) fn duplicate(project: &mut Document, name: &str) -> String {
    let copy = project.free_key(SECTION, name);
    project.set_entry(SECTION, &copy, find(project, name).cloned());
    copy
}

/// The presets that export it follow.
pub(crate) fn rename(project: &mut Document, name: &str, new_name: &str) -> EditResult {
    rename_entry(project, SECTION, name, new_name)?;
    for preset in presets_of(project, name) {
        super::set_field(project, "exports", &preset, "take", Some(new_name.into()));
    }
    Ok(())
}

/// Returns the presets that went with it, as they would export something else without it.
pub(crate) fn remove(project: &mut Document, name: &str) -> Vec<String> {
    project.set_entry(SECTION, name, None);
    if all(project).next().is_none() {
        project.remove_section(SECTION);
    }
    let presets = presets_of(project, name);
    presets.iter().for_each(|preset| project.set_export(preset, None));
    presets
}

fn presets_of(project: &Document, take: &str) -> Vec<String> {
    project.exports().filter(|(_, preset)| preset["take"] == take).map(|(name, _)| name.to_owned()).collect()
}

pub(crate) fn set_duration(project: &mut Document, name: &str, seconds: f64) {
    super::set_field(project, SECTION, name, "duration", Some(exact(seconds)));
}

/// Adds an event. It replaces the control's last, if that shows first in the same frame.
pub(crate) fn put(project: &mut Document, name: &str, new: Entry, frame_seconds: f64) -> EditResult {
    edit(project, name, |entries| {
        let frame = new.seconds - frame_seconds + SAME_SECONDS..new.seconds + SAME_SECONDS;
        match entries.iter_mut().rfind(|old| old.control == new.control && frame.contains(&old.seconds)) {
            Some(old) => old.action = new.action,
            None => entries.push(new),
        }
    })
}

pub(crate) fn remove_events(project: &mut Document, name: &str, ids: &EventSet) -> EditResult {
    edit(project, name, |entries| entries.retain(|entry| !ids.contains(&entry.id())))
}

/// They replace those that they land on, and stop together at the start. Returns what they are now known by.
pub(crate) fn move_events(
    project: &mut Document,
    name: &str,
    ids: &EventSet,
    by_seconds: f64,
) -> EditResult<EventSet> {
    let mut landings = EventSet::new();
    edit(project, name, |entries| {
        let mut moved: Vec<Entry> = entries.extract_if(.., |entry| ids.contains(&entry.id())).collect();
        let by_seconds = by_seconds.max(-moved.first().map_or(0.0, |first| first.seconds));
        moved.iter_mut().for_each(|entry| entry.seconds += by_seconds);
        landings = moved.iter().map(Entry::id).collect();
        entries.retain(|entry| !landings.contains(&entry.id()));
        entries.extend(moved);
    })?;
    Ok(landings)
}

/// In every take, each of which is otherwise left as it was written.
pub(super) fn rename_control(project: &mut Document, control: &str, new_name: &str) {
    let takes: Vec<(String, Json)> =
        all(project).map(|(name, take)| (name.to_owned(), take.clone())).collect();
    for (name, mut take) in takes {
        for event in take.get_mut("events").and_then(Json::as_array_mut).into_iter().flatten() {
            if let Some(set) = event.get_mut("set") {
                super::controls::rename_key(set, control, new_name);
            }
            let fired = match event.get_mut("fire") {
                Some(Json::Array(names)) => names.as_mut_slice(),
                other => other.map(std::slice::from_mut).unwrap_or_default(),
            };
            fired.iter_mut().filter(|name| **name == control).for_each(|name| *name = new_name.into());
        }
        project.set_entry(SECTION, &name, Some(take));
    }
}

/// In every take that can be read.
pub(super) fn forget_control(project: &mut Document, control: &str) -> EditResult {
    let names_it =
        |take: &Json| entries(take).is_some_and(|all| all.iter().any(|entry| entry.control == control));
    let names: Vec<String> =
        all(project).filter(|(_, take)| names_it(take)).map(|(name, _)| name.to_owned()).collect();
    names
        .iter()
        .try_for_each(|name| edit(project, name, |entries| entries.retain(|entry| entry.control != control)))
}

/// A take grows to hold an event that is put past its end.
fn edit(project: &mut Document, name: &str, change: impl FnOnce(&mut Vec<Entry>)) -> EditResult {
    let unreadable = || Refusal::BrokenTake(name.to_owned());
    let mut take = find(project, name).cloned().ok_or_else(unreadable)?;
    let mut entries = entries(&take).ok_or_else(unreadable)?;
    let last = |entries: &[Entry]| entries.iter().map(|entry| entry.seconds).fold(0.0, f64::max);
    let reach = last(&entries).max(duration(&take));
    change(&mut entries);
    limits::TAKE_EVENTS.check(entries.len())?;
    if last(&entries) > reach + SAME_SECONDS {
        limits::TAKE_SECONDS.check(last(&entries).ceil() as u64)?;
        take["duration"] = exact(last(&entries));
    }
    take["events"] = written(entries);
    project.set_entry(SECTION, name, Some(take));
    Ok(())
}

/// One event for each instant.
fn written(mut entries: Vec<Entry>) -> Json {
    entries.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let event = |together: &[Entry]| {
        let mut event = Map::from_iter([("at".to_owned(), exact(together[0].seconds))]);
        let mut set = Map::new();
        let mut fired = Vec::new();
        for Entry { control, action, .. } in together {
            match action {
                Action::Set(value) => drop(set.insert(control.clone(), value.clone())),
                Action::Fire => fired.push(Json::from(control.as_str())),
                Action::Keep(field, json) => drop(event.insert(field.clone(), json.clone())),
            }
        }
        event.extend((!set.is_empty()).then(|| ("set".to_owned(), set.into())));
        event.extend((!fired.is_empty()).then(|| ("fire".to_owned(), fired.into())));
        Json::Object(event)
    };
    entries.chunk_by(|a, b| b.seconds - a.seconds < SAME_SECONDS).map(event).collect()
}
