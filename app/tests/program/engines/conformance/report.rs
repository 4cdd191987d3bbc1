//! What a player must say of one instant.
//!
//! A line of its log has these fields, parted by tabs. Inside each, spaces part the items.
//!
//! 1. The state of each machine that was named.
//! 2. What was heard since the last report: each marker's name, and each change of state as `NODE=STATE`.
//! 3. The x, y and radians of the anchors `tip`, `tip#2` and `tip#3`, for as many as show.
//! 4. For each quad: its blend from 0 to 3, its first corner's four bytes of colour, its four corners, and their UVs.

use std::path::Path;

use flipwire_gpu::{Renderer, View};
use flipwire_graph::{
    Bitmap, Blend, Color, DrawList, Instance, Picture, Quad, Texture,
    kurbo::{Affine, Point, Rect},
};

const SIDE: u32 = 160;
const TOLERANCE_PX: f64 = 0.25;
/// A pixel may differ by this much where an edge lies a quarter of a pixel off.
const NEAR_LEVELS: u8 = 72;
const MAX_FAR_PIXELS: usize = 4;
/// Over the pixels that show anything.
const MAX_MEAN_LEVELS: f64 = 4.0;

pub(super) struct Report {
    what: String,
    states: Vec<String>,
    events: Vec<String>,
    picture: Picture,
    atlas: Bitmap,
}

impl Report {
    pub(super) fn new(
        what: String,
        instance: &mut Instance,
        machines: &[String],
        mut events: Vec<String>,
        atlas: &Bitmap,
    ) -> Self {
        let states =
            machines.iter().map(|machine| instance.state(machine).unwrap().unwrap().to_owned()).collect();
        events.sort();
        Self { what, states, events, picture: instance.picture().unwrap(), atlas: atlas.clone() }
    }

    /// A picture that differs is left in `folder`, beside ours.
    pub(super) fn check(&self, line: &str, renderer: &mut Renderer, folder: &Path) -> Result<(), String> {
        let fields: Vec<Vec<&str>> =
            line.split('\t').map(|field| field.split_whitespace().collect()).collect();
        let numbers =
            |field: usize| fields[field].iter().map(|text| text.parse().unwrap()).collect::<Vec<f64>>();
        // Of things that happen at one instant, a player may tell in any order.
        let mut events = fields[1].clone();
        events.sort_unstable();
        let fault = if fields[0] != self.states || events != self.events {
            Some(format!("it says {:?} {events:?}, not {:?} {:?}", fields[0], self.states, self.events))
        } else {
            self.fault_in_anchors(&numbers(2)).or_else(|| self.fault_in_quads(&numbers(3), renderer, folder))
        };
        fault.map_or(Ok(()), |fault| Err(format!("{}: {fault}", self.what)))
    }

    fn fault_in_anchors(&self, theirs: &[f64]) -> Option<String> {
        let anchors = self.picture.anchors().unwrap();
        let ours = anchors.iter().take(3).map(|own| [own.position.x, own.position.y, own.angle.to_radians()]);
        let ours: Vec<[f64; 3]> = ours.collect();
        let is_near = |(a, b): (&[f64; 3], &[f64; 3])| {
            (a[0] - b[0]).hypot(a[1] - b[1]) <= TOLERANCE_PX && (a[2] - b[2]).cos() > 0.03_f64.cos()
        };
        let fits = 3 * ours.len() == theirs.len() && ours.iter().zip(theirs.as_chunks().0).all(is_near);
        (!fits).then(|| format!("its anchors are {theirs:?}, not {ours:?}"))
    }

    fn fault_in_quads(&self, numbers: &[f64], renderer: &mut Renderer, folder: &Path) -> Option<String> {
        let quad = |numbers: &[f64; 21]| {
            let pair = |at: usize| [numbers[at], numbers[at + 1]];
            let corners = [5, 7, 9, 11].map(pair).map(|[x, y]| Point::new(x, y));
            let mut quad = Quad::new(Texture::image(self.atlas.clone()), corners);
            quad.blend = [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen][numbers[0] as usize];
            quad.colors = [Color::from_bytes([1, 2, 3, 4].map(|at| numbers[at] as u8)); 4];
            quad.uvs = [13, 15, 17, 19].map(|at| pair(at).map(|share| share as f32));
            quad
        };
        let theirs = Picture::mesh(numbers.as_chunks().0.iter().map(quad).collect(), Rect::ZERO);
        let [ours, theirs] = [&self.picture, &theirs].map(|picture| {
            let grey = Picture::sprite(Texture::solid(), Rect::new(-99.0, -99.0, 99.0, 99.0));
            let mut list = DrawList::default();
            list.fill(&Picture::stack(vec![grey.tinted(Color([0.4, 0.4, 0.4, 1.0])), picture.clone()]))
                .unwrap();
            let mut view = View::new([SIDE; 2]);
            view.transform = Affine::translate((f64::from(SIDE) / 2.0, f64::from(SIDE) / 2.0));
            renderer.render(&list, &view).unwrap().pixels().to_vec()
        });
        let grey = [102, 102, 102, 255];
        let shown = ours.iter().zip(&theirs).filter(|(a, b)| **a != grey || **b != grey);
        let levels: Vec<u8> =
            shown.filter_map(|(a, b)| (0..3).map(|at| a[at].abs_diff(b[at])).max()).collect();
        let far = levels.iter().filter(|level| **level > NEAR_LEVELS).count();
        let mean = levels.iter().map(|level| f64::from(*level)).sum::<f64>() / (levels.len() + 50) as f64;
        (far > MAX_FAR_PIXELS || mean > MAX_MEAN_LEVELS).then(|| {
            let both = image::RgbaImage::from_vec(SIDE, 2 * SIDE, [ours, theirs].concat().concat()).unwrap();
            both.save(folder.join(format!("{}.png", self.what))).unwrap();
            format!("its picture differs by {mean:.1} levels on average, and much in {far} pixels")
        })
    }
}
