//! Lays the parts of a cut-out side by side, so that each can be seen and grabbed.

use flipwire_graph::{
    Bitmap,
    kurbo::{Rect, Size, Vec2},
};

/// A drawing whose middle is further than this share of its picture from the picture's was put there on purpose.
const OFF_CENTRE: f64 = 0.1;

pub(super) struct Part {
    role: Role,
    /// Its picture, and what is drawn of that, about its own origin.
    frame: Rect,
    ink: Rect,
    is_opaque: bool,
}

/// What a part's name says that it is. They are drawn in this order, from the back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Leg,
    Trunk,
    Arm,
    Head,
    Other,
}

pub(super) struct Figure {
    /// From the back: the index of each part, and where its origin goes.
    pub(super) layers: Vec<(usize, Vec2)>,
    /// A canvas about the origin that holds it, with room to move.
    pub(super) canvas: Size,
}

impl Part {
    /// `pivot` is a fraction of the size. A drawing has no `bitmap`.
    pub(super) fn new(name: &str, size: Size, pivot: Option<Vec2>, bitmap: Option<&Bitmap>) -> Self {
        let pivot = pivot.unwrap_or(Vec2::new(0.5, 0.5));
        let origin = Vec2::new(pivot.x * size.width, pivot.y * size.height);
        Self {
            role: Role::of(name),
            frame: size.to_rect() - origin,
            ink: bitmap.and_then(ink).unwrap_or(size.to_rect()) - origin,
            is_opaque: bitmap.is_some_and(|bitmap| bitmap.pixels().iter().all(|pixel| pixel[3] == u8::MAX)),
        }
    }

    fn is_off_centre(&self) -> bool {
        let offset = self.ink.center() - self.frame.center();
        offset.x.abs() > OFF_CENTRE * self.frame.width() || offset.y.abs() > OFF_CENTRE * self.frame.height()
    }
}

impl Role {
    /// Finds `arm` in `arm_l`, `leftArm`, `forearm` and `armL`, but not in `armour`.
    fn of(name: &str) -> Self {
        let hints: [(Self, &[&str]); 4] = [
            (Self::Arm, &["arm", "hand", "wing"]),
            (Self::Leg, &["leg", "foot", "feet", "thigh", "shin"]),
            (Self::Head, &["head"]),
            (Self::Trunk, &["body", "torso", "chest", "trunk"]),
        ];
        let name = name.to_lowercase();
        let is_named = |hint: &&str| {
            let mut words = name.split(|letter: char| !letter.is_alphabetic());
            words.any(|word| word.rsplit_once(hint).is_some_and(|(_, rest)| rest.len() <= 1))
        };
        hints.into_iter().find(|(_, hints)| hints.iter().any(is_named)).map_or(Self::Other, |(role, _)| role)
    }
}

impl Figure {
    pub(super) fn of(parts: &[Part]) -> Self {
        // Layers that were saved from one drawing have its size, and are already in place.
        let are_in_place =
            parts.iter().all(|part| part.frame == parts[0].frame) && parts.iter().any(Part::is_off_centre);
        let backdrop = backdrop(parts, are_in_place);
        let mut places = vec![Vec2::ZERO; parts.len()];
        if !are_in_place && backdrop.is_none() {
            spread(parts, &mut places);
        }
        let canvas = backdrop.map_or_else(|| with_room(parts, &places), |index| parts[index].frame.size());
        let mut layers: Vec<_> = places.into_iter().enumerate().collect();
        layers.sort_by_key(|&(index, _)| {
            (Some(index) != backdrop, parts[index].role, std::cmp::Reverse(parts[index].ink.area() as u64))
        });
        Self { layers, canvas }
    }
}

/// A picture that the others are meant to stand in front of.
fn backdrop(parts: &[Part], are_in_place: bool) -> Option<usize> {
    let total: f64 = parts.iter().map(|part| part.frame.area()).sum();
    parts.iter().position(|part| {
        let dwarfs_the_rest = part.frame.area() >= 2.0 * (total - part.frame.area());
        part.is_opaque && part.role == Role::Other && (are_in_place || dwarfs_the_rest)
    })
}

/// Rows about the origin: the head, the trunk between the arms, the legs, and then all that has no such name.
fn spread(parts: &[Part], places: &mut [Vec2]) {
    let with = |role| (0..parts.len()).filter(move |index| parts[*index].role == role);
    let left_arms = with(Role::Arm).step_by(2);
    let right_arms = with(Role::Arm).skip(1).step_by(2);
    let mut rows: Vec<Vec<usize>> = vec![
        with(Role::Head).collect(),
        left_arms.chain(with(Role::Trunk)).chain(right_arms).collect(),
        with(Role::Leg).collect(),
    ];
    let others: Vec<usize> = with(Role::Other).collect();
    rows.extend(others.chunks(others.len().isqrt() + 1).map(<[usize]>::to_vec));

    let mut top = 0.0;
    for row in rows {
        let mut left = -row.iter().map(|index| parts[*index].ink.width()).sum::<f64>() / 2.0;
        for &index in &row {
            places[index] = Vec2::new(left, top) - parts[index].ink.origin().to_vec2();
            left += parts[index].ink.width();
        }
        top += row.iter().map(|index| parts[*index].ink.height()).fold(0.0, f64::max);
    }
    // Whole pixels keep each part as sharp as it was drawn.
    places.iter_mut().for_each(|place| *place = (*place - Vec2::new(0.0, top / 2.0)).round());
}

/// There is room to swing the longest part out sideways, and half as much to raise it or to jump.
fn with_room(parts: &[Part], places: &[Vec2]) -> Size {
    let longest = parts.iter().map(|part| part.ink.size().max_side()).fold(0.0, f64::max);
    let placed = parts.iter().zip(places).map(|(part, place)| part.ink + *place);
    let whole = placed.fold(Rect::ZERO, |whole, ink| whole.union(ink)).inflate(longest, longest / 2.0);
    2.0 * Size::new(whole.x1.max(-whole.x0), whole.y1.max(-whole.y0)).ceil()
}

/// The pixels that hold all that is drawn.
fn ink(bitmap: &Bitmap) -> Option<Rect> {
    let of_row = |(y, row): (usize, &[[u8; 4]])| {
        let first = row.iter().position(|pixel| pixel[3] > 0)?;
        let last = row.iter().rposition(|pixel| pixel[3] > 0)?;
        Some(Rect::new(first as f64, y as f64, last as f64 + 1.0, y as f64 + 1.0))
    };
    bitmap.pixels().chunks(bitmap.size()[0] as usize).enumerate().filter_map(of_row).reduce(|a, b| a.union(b))
}
