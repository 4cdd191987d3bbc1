//! Fuses a chain into one pass, and takes out of that whatever is the same for every pixel.

use indexmap::IndexSet;

use super::{Chain, Op, Real, Rgba, Source, Step, Steps, pixel, steps::rebuilt};

/// What a renderer does for each pixel.
#[derive(Debug)]
pub struct Program {
    /// They give a premultiplied colour. Their inputs are the [uniforms](Self::uniforms), and their pictures the
    /// `readings`.
    pub steps: Steps,
    /// The pictures that it reads.
    pub readings: Vec<Reading>,
    /// The steps before anything was taken out.
    whole: Vec<Step>,
    /// The places there of the uniforms.
    uniforms: Vec<usize>,
}

/// How a program reads a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    /// Its place among the [chain's](Chain::pictures).
    pub picture: usize,
    /// Whether only [`Op::Here`] reads it. It must then be drawn on the same pixels as the result.
    pub is_in_step: bool,
}

impl Program {
    /// One that `is_crisp` blends no pixels, as pixel art needs.
    pub fn new(chain: &Chain<'_>, is_crisp: bool) -> Self {
        let (whole, readings) = with_readings(&Steps::of(&fused(chain).premultiplied()), is_crisp);
        let mut varies = Vec::<bool>::new();
        for step in &whole.list {
            varies.push(step.op.reads_the_pixel() || step.reads().any(|place| varies[place]));
        }
        let mut uniforms = IndexSet::new();
        let mut list = IndexSet::new();
        let mut places = vec![0; whole.list.len()];
        // A value that does not vary joins the list when a step first needs it.
        let mut place_of = |old: usize, places: &[u32], list: &mut IndexSet<Step>| {
            let op = match whole.list[old].op {
                _ if varies[old] => return places[old],
                literal @ (Op::Number(_) | Op::Word(_)) => literal,
                op if op.gives_word() => Op::InputWord(uniforms.insert_full(old).0 as u32),
                _ => Op::Input(uniforms.insert_full(old).0 as u32),
            };
            list.insert_full(Step { op, inputs: [0; 3] }).0 as u32
        };
        for (old, step) in whole.list.iter().enumerate().filter(|(old, _)| varies[*old]) {
            let mut inputs = [0; 3];
            for (input, read) in inputs.iter_mut().zip(step.reads()) {
                *input = place_of(read, &places, &mut list);
            }
            places[old] = list.insert_full(Step { op: step.op, inputs }).0 as u32;
        }
        let color = whole.color.map(|old| place_of(old as usize, &places, &mut list));
        let steps = Steps { list: list.into_iter().collect(), color };
        Self { steps, readings, whole: whole.list, uniforms: uniforms.into_iter().collect() }
    }

    /// The bits of each uniform, for a chain with the program's key. `grain` is the width of a smooth edge.
    pub fn uniforms(&self, chain: &Chain<'_>, grain: f32) -> Vec<u32> {
        let inputs: Vec<f32> = chain.links.iter().flat_map(|link| &link.inputs).copied().collect();
        let mut values: Vec<u32> = Vec::with_capacity(self.whole.len());
        for Step { op, inputs: places } in &self.whole {
            values.push(match *op {
                Op::Input(index) | Op::InputShare(index) => inputs[index as usize].to_bits(),
                Op::Grain => grain.to_bits(),
                // No uniform reads a step that varies, so what those give here does not matter.
                op => op
                    .evaluate(places.map(|place| values.get(place as usize).copied().unwrap_or(0)))
                    .unwrap_or(0),
            });
        }
        let usable = |place: &usize| match f32::from_bits(values[*place]) {
            _ if self.whole[*place].op.gives_word() => values[*place],
            number if number.is_nan() => 0,
            number => number.clamp(f32::MIN, f32::MAX).to_bits(),
        };
        self.uniforms.iter().map(usable).collect()
    }
}

/// The straight colour that the last link gives.
fn fused(chain: &Chain<'_>) -> Rgba {
    let mut color = Rgba::of_pixel(&Source::OWN.pixel());
    let mut first_input = 0;
    let mut pictures_before = 0;
    for (index, link) in chain.links.iter().enumerate() {
        // Drawn by itself, the link before would have left no colour in a clear pixel.
        if index > 0 && !link.kernel.keeps_clear {
            let shows = color.alpha().is_at_least(0.5 / 255.0);
            color = color.map_rgb(|channel| shows.select(channel, 0.0));
        }
        color = Rgba(link.kernel.steps.replay(|op, inputs| match (op, op.picture()) {
            (Op::Own(channel), _) => color.0[usize::from(channel)].clone(),
            (Op::Input(index), _) => Real::new(Op::Input(first_input + index), &[]),
            (Op::InputShare(index), _) => Real::new(Op::InputShare(first_input + index), &[]),
            (_, Some(picture @ 1..)) => Real::new(op.with_picture(pictures_before + picture), inputs),
            _ => rebuilt(op, inputs),
        }));
        first_input += link.inputs.len() as u32;
        pictures_before += link.pictures.len() as u8;
    }
    color
}

/// Numbers the pictures that are really read, and has each read in only one way: in step, or anywhere.
fn with_readings(steps: &Steps, is_crisp: bool) -> (Steps, Vec<Reading>) {
    let used: IndexSet<u8> = steps.ops().filter_map(Op::picture).collect();
    let is_in_step =
        |picture: u8| steps.ops().all(|op| op.picture() != Some(picture) || op == Op::Here(picture));
    let readings: Vec<Reading> = used
        .iter()
        .map(|picture| Reading { picture: (*picture).into(), is_in_step: is_in_step(*picture) })
        .collect();
    let color = Rgba(steps.replay(|op, inputs| {
        let Some(index) = op.picture().and_then(|picture| used.get_index_of(&picture)) else {
            return Real::new(op, inputs);
        };
        let anywhere = if is_crisp { Op::Nearest(index as u8) } else { Op::Between(index as u8) };
        match op {
            Op::Here(_) if !readings[index].is_in_step => Real::new(anywhere, &pixel::position().0),
            Op::Between(_) => Real::new(anywhere, inputs),
            _ => Real::new(op.with_picture(index as u8), inputs),
        }
    }));
    (Steps::of(&color), readings)
}
