//! What a control's `preview` says should drive it.

use flipwire_graph::{Control, ControlKind, ControlValue, kurbo::Vec2};

#[derive(PartialEq)]
pub(crate) enum Binding<'a> {
    Pointer,
    Hover,
    Press,
    /// By their names. For a vec2 they are left, right, up and down.
    Keys(Vec<&'a str>),
}

impl<'a> Binding<'a> {
    /// `None` if it has none, or one that does not suit its type.
    pub(crate) fn of(control: &'a Control) -> Option<Self> {
        use ControlKind::*;
        let words: Vec<&str> = control.preview.split_whitespace().collect();
        match (control.kind, words.as_slice()) {
            (Vec2 | Number, ["pointer"]) => Some(Self::Pointer),
            (Toggle | Trigger | Number, ["hover"]) => Some(Self::Hover),
            (Toggle | Trigger | Number, ["press"]) => Some(Self::Press),
            (Toggle | Trigger | Number, [_]) | (Number, [_, _]) | (Vec2, [_, _, _, _]) => {
                Some(Self::Keys(words))
            }
            _ => None,
        }
    }
}

/// The usual `preview`s for a type of control, by its word in the file, each with what it means.
pub(crate) fn choices(kind: &str) -> &'static [(&'static str, &'static str)] {
    match kind {
        "toggle" => &[
            ("hover", "On while the pointer is on the picture"),
            ("press", "On while the picture is pressed"),
            ("space", "On while Space is held"),
            ("down", "On while the down arrow is held"),
        ],
        "trigger" => &[
            ("press", "Fires when the picture is pressed"),
            ("hover", "Fires when the pointer comes onto the picture"),
            ("space", "Fires with Space"),
            ("up", "Fires with the up arrow"),
        ],
        "vec2" => &[
            ("pointer", "Follows the pointer"),
            ("a d w s", "A direction, from A, D, W and S"),
            ("left right up down", "A direction, from the arrows"),
        ],
        "color" => &[],
        _ => &[
            ("left right", "Down and up with the left and right arrows"),
            ("a d", "Down and up with A and D"),
            ("pointer", "Follows the pointer's x"),
            ("hover", "Up while the pointer is on the picture"),
            ("press", "Up while the picture is pressed"),
        ],
    }
}

/// What a control holds while each of its keys, or its hover or press, is held or not. `None` for a trigger.
pub(crate) fn value_while(control: &Control, held: &[bool]) -> Option<ControlValue> {
    let axis = |less: bool, more: bool| f64::from(i8::from(more) - i8::from(less));
    let end = |limit: f64, usual: f64| if limit.is_finite() { limit } else { usual };
    let [min, max] = control.range;
    Some(match (control.kind, held) {
        (ControlKind::Trigger, _) => return None,
        (ControlKind::Toggle, [is_held]) => (*is_held).into(),
        (ControlKind::Vec2, &[left, right, up, down]) => Vec2::new(axis(left, right), axis(up, down)).into(),
        (_, [true] | [false, true]) => end(max, 1.0).into(),
        (_, [true, false]) => end(min, -1.0).into(),
        _ => control.start,
    })
}
