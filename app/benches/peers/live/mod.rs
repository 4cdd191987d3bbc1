//! Live clips: setting a control, a crowd of instances, and seeking in a long take.

mod by_hand;

use std::{hint::black_box, path::Path, time::Instant};

use flipwire_graph::{
    Compiled, Compiler, Document, DrawList, Folder, Instance, Picture, Quad, Sampler,
    kurbo::{Affine, Vec2},
};
use serde_json::{Value as Json, json};

use crate::{Result, mean_milliseconds, verdict};

const CROWD: u32 = 1000;
const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// One round of what each hero's player does.
const ROUND_FRAMES: u32 = 240;

/// What a platformer tells its hero in one frame.
#[derive(Clone, Copy)]
struct Pad {
    speed: f64,
    jumps: bool,
    is_grounded: bool,
    is_falling: bool,
}

impl Pad {
    /// Each hero stands, runs right, jumps, runs left and stands again, out of step with the others.
    fn of(hero: u32, frame: u32) -> Self {
        let frame = (frame + 7 * hero) % ROUND_FRAMES;
        let speed = match frame {
            40..140 => 1.0,
            140..200 => -1.0,
            _ => 0.0,
        };
        let is_falling = (98..116).contains(&frame);
        Self { speed, jumps: frame == 80, is_grounded: !(81..116).contains(&frame), is_falling }
    }
}

/// Either kind of hero.
trait Hero: Clone {
    /// Returns the picture, and how many markers were heard.
    fn play(&mut self, pad: Pad, place: Vec2) -> Result<(Picture, usize)>;
}

impl Hero for Instance {
    fn play(&mut self, pad: Pad, place: Vec2) -> Result<(Picture, usize)> {
        self.set("speed", pad.speed)?;
        self.set("grounded", pad.is_grounded)?;
        self.set("falling", pad.is_falling)?;
        if pad.jumps {
            self.fire("jump")?;
        }
        self.advance(FRAME_SECONDS)?;
        Ok((self.picture()?.transformed(Affine::translate(place)), self.markers().len()))
    }
}

struct Crowd<H> {
    heroes: Vec<H>,
    list: DrawList,
    heard: usize,
}

impl<H: Hero> Crowd<H> {
    fn of(hero: H) -> Self {
        Self { heroes: vec![hero; CROWD as usize], list: DrawList::default(), heard: 0 }
    }

    fn play(&mut self, frame: u32) -> Result {
        let mut pictures = Vec::with_capacity(self.heroes.len());
        for (index, hero) in (0..).zip(&mut self.heroes) {
            let place = Vec2::new((index % 40).into(), (index / 40).into()) * 32.0;
            let (picture, heard) = hero.play(Pad::of(index, frame), place)?;
            pictures.push(picture);
            self.heard += heard;
        }
        Ok(self.list.fill(&Picture::stack(pictures))?)
    }
}

fn example(name: &str) -> Result<Compiled> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("projects").join(name);
    let document = Document::open(&folder.join(name).with_extension("flipwire"))?;
    Ok(Compiler::new(Folder::new(folder)).compile(&document))
}

pub(crate) fn control(_: &Path) -> Result {
    const SETS: u32 = 10_000_000;
    let mut hero = example("hero")?.instance(None)?;
    let mut each = Ok(0.0);
    let counted = allocation_counter::measure(|| {
        each = mean_milliseconds(SETS, |run| Ok(hero.set(black_box("speed"), f64::from(run % 3) - 1.0)?));
    });
    let allocations = counted.count_total;
    println!(
        "  {:.0} ns to set one, and {allocations} allocations in {SETS}; target none: {}",
        1e6 * each?,
        verdict(allocations == 0)
    );
    Ok(())
}

pub(crate) fn instances(_: &Path) -> Result {
    const ROUNDS: u32 = 10;
    let compiled = example("hero")?;
    let mut ours = Crowd::of(compiled.instance(None)?);
    let flipbooks = by_hand::Flipbooks::of(&compiled)?;
    let mut theirs = Crowd::of(by_hand::Hero::new(&flipbooks));
    for frame in 0..ROUND_FRAMES {
        ours.play(frame)?;
        theirs.play(frame)?;
        let [our_quads, their_quads] = [&ours.list, &theirs.list].map(|list| list.quads().iter());
        let is_alike = |(one, other): (&Quad, &Quad)| {
            one.corners == other.corners && std::ptr::eq(one.texture.paint(), other.texture.paint())
        };
        if our_quads.len() != their_quads.len()
            || !our_quads.zip(their_quads).all(is_alike)
            || ours.heard != theirs.heard
        {
            return Err(format!("the hand-written hero differs in frame {frame}").into());
        }
    }
    // They take turns, so that a slow spell of the machine falls on both.
    let mut times = [0.0; 2];
    for _ in 0..ROUNDS {
        times[0] += mean_milliseconds(ROUND_FRAMES, |frame| ours.play(frame))? / f64::from(ROUNDS);
        times[1] += mean_milliseconds(ROUND_FRAMES, |frame| theirs.play(frame))? / f64::from(ROUNDS);
    }
    let [ours, theirs] = times;
    let ratio = ours / theirs;
    println!(
        "  {CROWD} heroes: {ours:.3} ms a frame; by hand {theirs:.3} ms; {ratio:.1} ×; target 3: {}",
        verdict(ratio <= 3.0)
    );
    Ok(())
}

/// The lantern on its chain, with a pointer that moves in every frame for ten minutes.
pub(crate) fn scrubbing(_: &Path) -> Result {
    const SECONDS: u32 = 600;
    const SEEKS: u32 = 500;
    let compiled = example("swing")?;
    let pointer = compiled
        .controls()
        .find(|control| control.preview == "pointer")
        .ok_or("no control follows the pointer")?;
    let event = |frame: u32| {
        let at = f64::from(frame) * FRAME_SECONDS;
        json!({ "at": format!("{frame}/60"), "set": { &*pointer.name: [90.0 * (2.3 * at).sin(), 40.0 * (1.1 * at).cos()] } })
    };
    let events: Json = (0..60 * SECONDS).map(event).collect();
    let clip = compiled
        .output(None)?
        .clip
        .under(&compiled.read_take(&json!({ "duration": SECONDS, "events": events }))?)?;
    let mut sampler = Sampler::default();
    let mut list = DrawList::default();
    let mut seek = |seconds: f64| -> Result<f64> {
        let start = Instant::now();
        list.fill(&sampler.sample(&clip, seconds)?)?;
        Ok(1000.0 * start.elapsed().as_secs_f64())
    };
    let first = seek(SECONDS.into())?;
    // Steps of the golden ratio spread evenly, and never come near the one before.
    let instants = (0..SEEKS).map(|run| (f64::from(run) * 0.618_033_988_75).fract() * f64::from(SECONDS));
    let times = instants.map(seek).collect::<Result<Vec<_>>>()?;
    let mean = times.iter().sum::<f64>() / f64::from(SEEKS);
    let worst = times.into_iter().fold(0.0, f64::max);
    println!(
        "  {first:.0} ms to reach the end at first; then {mean:.2} ms a seek, and {worst:.2} ms at worst; target 16.7 ms: {}",
        verdict(worst < 1000.0 * FRAME_SECONDS)
    );
    Ok(())
}
