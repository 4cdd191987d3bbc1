//! A large project being edited.

use std::{path::Path, process::Command};

use flipwire_graph::{Compiler, Document, DrawList, Folder, KeptStacks, Sampler};

use crate::{FLIPWIRE, Result, mean_milliseconds, numbers, run, scenes, verdict};

/// A word of the line that times the editor's menu.
const MENU: &str = "menu";

pub(crate) fn one_value(folder: &Path) -> Result {
    [1_000, 10_000].into_iter().try_for_each(|count| one_value_among(folder, count))
}

fn one_value_among(folder: &Path, count: i32) -> Result {
    let mut document = scenes::large_graph(folder, count)?;
    let mut sampler = Sampler::default();
    let mut list = DrawList::default();
    let mut kept = KeptStacks::default();
    let mut show = |compiler: &mut Compiler, document: &Document| -> Result<_> {
        let compiled = compiler.compile(document);
        list.fill(&sampler.sample_keeping(&compiled.output(None)?.clip, 0.3, &mut kept)?)?;
        Ok(compiled)
    };
    let whole =
        mean_milliseconds(20, |_| show(&mut Compiler::new(Folder::new(folder)), &document).map(drop))?;
    let mut compiler = Compiler::new(Folder::new(folder));
    // As in the editor, the last result is still held while the next is made.
    let mut last = show(&mut compiler, &document)?;
    let edit = mean_milliseconds(300, |run| {
        // As in the editor, the document before the edit is kept for undo.
        let _before = document.clone();
        document.set_input("sway7", "to", Some((1000 + run).into()))?;
        last = show(&mut compiler, &document)?;
        Ok(())
    })?;
    println!(
        "  among {count} nodes: {edit:.2} ms, with {} nodes rebuilt; a full compile {whole:.2} ms, {:.1} × as long; target 2 ms: {}",
        last.rebuilt(),
        whole / edit,
        verdict(edit < 2.0)
    );
    Ok(())
}

pub(crate) fn editor(folder: &Path) -> Result {
    for (count, target) in [(1_000, 4.0), (10_000, 8.0)] {
        scenes::large_graph(folder, count)?;
        for line in editor_times(folder)?.lines().filter(|line| !line.contains(MENU)) {
            let milliseconds = *numbers(line).first().ok_or("the editor gave no time")?;
            println!("  among {count} nodes: {line}; target {target} ms: {}", verdict(milliseconds < target));
        }
    }
    Ok(())
}

/// A menu over a picture that is quick to draw, and over one that takes most of a second.
pub(crate) fn menu(folder: &Path) -> Result {
    let time = || -> Result<f64> {
        let times = editor_times(folder)?;
        let line = times.lines().find(|line| line.contains(MENU));
        Ok(line.and_then(|line| numbers(line).first().copied()).ok_or("the editor gave no time")?)
    };
    scenes::sprites(folder, 10, true)?;
    let light = time()?;
    scenes::sprites(folder, 100_000, true)?;
    let heavy = time()?;
    println!(
        "  a frame takes {light:.1} ms over 10 sprites, and {heavy:.1} ms over 100,000; target within 1.5 ×: {}",
        verdict(heavy < 1.5 * light)
    );
    Ok(())
}

fn editor_times(folder: &Path) -> Result<String> {
    run(Command::new(FLIPWIRE).arg("bench").arg(folder).arg("--editor"))
}
