//! Many sprites: drawing them, and sampling them.

use std::{hint::black_box, path::Path, process::Command};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{
    Color, DrawList, Quad, Sampler,
    kurbo::{Point, Vec2},
};

use crate::{Result, mean_milliseconds, numbers, peer, run, scenes, verdict};

const FRAMES: usize = 120;

pub(crate) fn drawing(folder: &Path) -> Result {
    let [hard, smooth] = [false, true].map(|smooth_edges| scenes::sprites(folder, 10_000, smooth_edges));
    let mut love = Command::new("xvfb-run");
    love.args(["--auto-servernum", "love"])
        .arg(peer("love"))
        .arg(folder.join("sprite.png"))
        .args(["10000", &FRAMES.to_string()]);
    let love = *numbers(&run(&mut love)?).last().ok_or("LÖVE printed nothing")?;
    println!("  LÖVE's SpriteBatch: {love:.1} frames/s");
    let documents = [hard?, smooth?];
    for (backend, targets) in [(Backend::Gpu, [1.0, 1.0]), (Backend::Cpu, [4.0, 3.0])] {
        let mut renderer = Renderer::new(backend)?;
        let edges = ["hard edges, as LÖVE has", "smooth edges, the default"];
        for ((document, target), edges) in documents.iter().zip(targets).zip(edges) {
            let cost = Export::new(scenes::output(folder, document)?).rehearse(FRAMES, &mut renderer)?;
            let rate = FRAMES as f64 / cost.wall.as_secs_f64();
            let calls =
                renderer.draw_calls().map(|calls| format!(" in {calls} draw call")).unwrap_or_default();
            let ratio = rate / love;
            println!(
                "  {}, {edges}: {rate:.1} frames/s{calls}, {ratio:.2} × LÖVE; target {target}: {}",
                renderer.name(),
                verdict(ratio >= target)
            );
        }
    }
    Ok(())
}

pub(crate) fn sampling(folder: &Path) -> Result {
    for (count, runs) in [(10_000, 200), (100_000, 20)] {
        let clip = scenes::output(folder, &scenes::sprites(folder, count, false)?)?.clip;
        let mut sampler = Sampler::default();
        let mut list = DrawList::default();
        let mut fill = |seconds: f64, list: &mut DrawList| -> Result {
            Ok(list.fill(&sampler.sample(&clip, seconds)?)?)
        };
        // The hand-written loop is given each copy's random values, read back from the quads at three instants.
        let mut poses = Vec::new();
        for seconds in [0.0, 0.5, 1.0] {
            fill(seconds, &mut list)?;
            poses.push(
                list.quads()
                    .iter()
                    .map(|quad| (quad.bounds().center(), quad.corners[1] - quad.corners[0]))
                    .collect::<Vec<_>>(),
            );
        }
        let way = |(&(start, side), &(later, turned)): (&(Point, Vec2), &(Point, Vec2))| {
            (start, (later - start) * 2.0, side.atan2(), 2.0 * side.cross(turned).atan2(side.dot(turned)))
        };
        let ways: Vec<_> = poses[0].iter().zip(&poses[1]).map(way).collect();
        let texture = list.quads()[0].texture.clone();
        let mut quads = Vec::new();
        let by_hand = |seconds: f64, quads: &mut Vec<Quad>| {
            quads.clear();
            for &(start, velocity, angle, spin) in &ways {
                let middle = start + velocity * seconds;
                let across = Vec2::from_angle(angle + spin * seconds) * 8.0;
                let down = across.turn_90();
                let mut quad = Quad::new(
                    texture.clone(),
                    [
                        middle - across - down,
                        middle + across - down,
                        middle + across + down,
                        middle - across + down,
                    ],
                );
                quad.colors = [Color([1.0, 1.0, 1.0, 0.5]); 4];
                quads.push(quad);
            }
        };
        by_hand(1.0, &mut quads);
        if quads.iter().zip(list.quads()).any(|(own, ours)| own.corners[0].distance(ours.corners[0]) > 1e-6) {
            return Err("the hand-written loop makes other quads".into());
        }

        let instant = |run: u32| 4.0 * f64::from(run) / f64::from(runs);
        let theirs = mean_milliseconds(runs, |run| {
            by_hand(instant(run), black_box(&mut quads));
            Ok(())
        })?;
        let ours = mean_milliseconds(runs, |run| fill(instant(run), &mut list))?;
        let allocations = allocation_counter::measure(|| drop(fill(1.5, &mut list))).count_total;
        let ratio = ours / theirs;
        let each = 1e6 * ours / f64::from(count);
        println!(
            "  {count} copies: {ours:.2} ms, {each:.0} ns each, {allocations} allocations; by hand {theirs:.2} ms; {ratio:.1} ×; target 3: {}",
            verdict(ratio <= 3.0 && allocations == 0)
        );
    }
    Ok(())
}
