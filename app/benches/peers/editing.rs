//! A project of 1,000 nodes being edited.

use std::{path::Path, process::Command};

use flipwire_graph::{Compiler, Document, DrawList, Folder, Sampler};

use crate::{FLIPWIRE, Result, mean_milliseconds, numbers, run, scenes, verdict};

pub(crate) fn one_value(folder: &Path) -> Result {
    let mut document = scenes::large_graph(folder)?;
    let mut sampler = Sampler::default();
    let mut list = DrawList::default();
    let mut show = |compiler: &mut Compiler, document: &Document| -> Result<_> {
        let compiled = compiler.compile(document);
        list.fill(&sampler.sample(&compiled.output(None)?.clip, 0.3)?)?;
        Ok(compiled)
    };
    let whole =
        mean_milliseconds(20, |_| show(&mut Compiler::new(Folder::new(folder)), &document).map(drop))?;
    let mut compiler = Compiler::new(Folder::new(folder));
    // As in the editor, the last result is still held while the next is made.
    let mut last = show(&mut compiler, &document)?;
    let edit = mean_milliseconds(300, |run| {
        document.set_input("sway7", "to", Some((1000 + run).into()))?;
        last = show(&mut compiler, &document)?;
        Ok(())
    })?;
    println!(
        "  {edit:.2} ms, with {} nodes rebuilt; a full compile {whole:.2} ms, {:.1} × as long; target 2 ms: {}",
        last.rebuilt(),
        whole / edit,
        verdict(edit < 2.0)
    );
    Ok(())
}

pub(crate) fn editor(folder: &Path) -> Result {
    scenes::large_graph(folder)?;
    for line in run(Command::new(FLIPWIRE).arg("bench").arg(folder).arg("--editor"))?.lines() {
        let milliseconds = *numbers(line).first().ok_or("the editor gave no time")?;
        println!(
            "  {line}, {:.2} of a 60 Hz frame; target 8 ms: {}",
            milliseconds * 0.06,
            verdict(milliseconds < 8.0)
        );
    }
    Ok(())
}
