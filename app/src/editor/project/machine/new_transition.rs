//! What a new transition starts as: the likeliest condition that does not make the machine jump at once.

use flipwire_graph::{Comparison, Compiled, ControlKind, Document, Length, Term, limits};
use serde_json::{Value as Json, json};

use super::{
    ANY, Machine, Part, Transition,
    controls::{self, NewControl},
};
use crate::editor::project::{
    edits::{EditResult, Refusal},
    session::Session,
};

const USUAL_FADE_SECONDS: f64 = 0.1;

enum Guess {
    Test(Term),
    AtEnd,
    Control(NewControl),
}

/// Adds a transition and selects it.
pub(crate) fn add(session: &mut Session, compiled: Option<&Compiled>, id: &str, from: &str, to: &str) {
    let Some((index, made)) = session.edit(|document| add_to(document, compiled, id, from, to)) else {
        return;
    };
    session.select_part(id, Part::Transition(index));
    if let Some(control) = made {
        session.announce(format!("It waits for the new control {control}. The inspector can change that."));
        session.guessed_controls.push(control);
    }
}

/// Returns its index, and the name of a control that was made for it.
fn add_to(
    document: &mut Document,
    compiled: Option<&Compiled>,
    id: &str,
    from: &str,
    to: &str,
) -> EditResult<(usize, Option<String>)> {
    let mut machine = Machine::named(document, id).ok_or(Refusal::NodeGone)?;
    limits::TRANSITIONS.check(machine.transitions.len() + 1)?;
    let mut transition = Transition::new(from, to);
    let mut made = None;
    match guess(&machine, compiled, from, to) {
        Guess::Test(term) => transition.set("when", term.to_string()),
        Guess::AtEnd => transition.set("at_end", true),
        Guess::Control(new) => {
            let term = new.add(document, compiled, if Term::can_name(to) { to } else { "control" })?;
            transition.set("when", term.to_string());
            made = Some(term.control);
        }
    }
    transition.set("restart", from == to);
    transition.set("fade", usual_fade(&machine, document));
    // One from any state is an interruption, and so goes before the others.
    let of_any = machine.transitions.iter().take_while(|other| other.from() == ANY).count();
    let index = if from == ANY { of_any } else { machine.transitions.len() };
    machine.transitions.insert(index, transition);
    machine.write(document)?;
    Ok((index, made))
}

fn guess(machine: &Machine, compiled: Option<&Compiled>, from: &str, to: &str) -> Guess {
    let length = |name: &str| machine.states.get(machine.index_of(name)?)?.length(compiled);
    let ends =
        |name: &str| length(name).is_some_and(|length| length != Length::STILL && length.finite().is_some());
    let namesake = controls::find(compiled, to).filter(|control| controls::is_testable(control));
    let is_twin = machine.transitions.iter().any(|other| other.from() == from && other.to() == to);
    if from == to {
        let trigger = namesake.filter(|control| control.kind == ControlKind::Trigger && !is_twin);
        return trigger
            .map_or(Guess::Control(NewControl::Trigger), |own| Guess::Test(controls::first_test(own)));
    }
    if is_twin {
        return Guess::Control(NewControl::Toggle);
    }
    if let Some(term) = way_back(machine, compiled, from, to) {
        return Guess::Test(term);
    }
    match (namesake, to.to_lowercase().as_str()) {
        (Some(control), _) => Guess::Test(controls::first_test(control)),
        (_, "hover" | "hovered" | "over") => Guess::Control(NewControl::Hover),
        (_, "press" | "pressed") => Guess::Control(NewControl::Press),
        _ if (ends(from) || is_triggered(machine, compiled, from)) && machine.start() != Some(from) => {
            Guess::AtEnd
        }
        _ if ends(to) => Guess::Control(NewControl::Trigger),
        _ => Guess::Control(NewControl::Toggle),
    }
}

/// A trigger has no opposite, so a state that one leads to is usually left when its clip is over, even if that loops.
fn is_triggered(machine: &Machine, compiled: Option<&Compiled>, state: &str) -> bool {
    let ways_in = machine.transitions.iter().filter(|other| other.to() == state);
    let mut terms = ways_in.filter_map(|other| other.condition().ok()).flat_map(|condition| condition.terms);
    let lasts = machine.index_of(state).and_then(|index| machine.states.get(index)?.length(compiled));
    lasts.is_some_and(|length| length.cycle().is_some())
        && terms.any(|term| {
            controls::find(compiled, &term.control)
                .is_some_and(|control| control.kind == ControlKind::Trigger)
        })
}

/// The opposite of what led from `to` to `from`. Any way in counts for a way back to the start.
fn way_back(machine: &Machine, compiled: Option<&Compiled>, from: &str, to: &str) -> Option<Term> {
    let ways_in = || machine.transitions.iter().filter(|other| other.to() == from && other.from() != from);
    let direct = ways_in().find(|other| other.from() == to);
    let way_in = direct.or_else(|| ways_in().find(|_| machine.start() == Some(to)))?;
    let term = way_in.condition().ok()?.terms.into_iter().next()?;
    let control =
        controls::find(compiled, &term.control).filter(|control| control.kind != ControlKind::Trigger)?;
    let comparison = match term.comparison {
        Comparison::Holds => Comparison::DoesNotHold,
        Comparison::DoesNotHold => Comparison::Holds,
        Comparison::Below => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Above,
        Comparison::Above => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Below,
        Comparison::Equal => Comparison::Unequal,
        _ => Comparison::Equal,
    };
    // The machine begins in the start state whatever the way in says, so there the opposite may hold already.
    Some(if machine.start() == Some(from) {
        controls::first_test(control)
    } else {
        Term { comparison, ..term }
    })
}

/// That of the last transition. Pixel art is not faded, as that would make colours that it does not have.
fn usual_fade(machine: &Machine, document: &Document) -> Json {
    match machine.transitions.last() {
        Some(last) => last.fade(),
        None if document.canvas_setting("pixel_art").is_some_and(|is_on| is_on == true) => json!(0),
        None => json!(USUAL_FADE_SECONDS),
    }
}
