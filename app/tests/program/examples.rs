//! Every project in `projects/`.

use std::fs;

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Compiler, Document, DrawList, Folder};

use crate::{expect, flipwire, repository};

#[test]
fn every_example_is_clean_and_looks_alike_on_both_renderers() {
    let mut renderers = [Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap());
    let folders: Vec<_> =
        fs::read_dir(repository().join("projects")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        expect(flipwire(&folder).args(["check", ".", "--strict"]), 0);
        let file = folder.join(folder.file_name().unwrap()).with_extension("flipwire");
        let document = Document::open(&file).unwrap();
        assert!(document.to_string() == fs::read_to_string(&file).unwrap(), "run `flipwire fmt` on {file:?}");

        let compiled = Compiler::new(Folder::new(&folder)).compile(&document);
        let mut output = compiled.output(None).unwrap();
        let is_live = output.clip.is_live();
        if is_live {
            let preset = document.exports().find(|(name, _)| *name == "gif").unwrap().1;
            assert!(compiled.controls().any(|control| !control.preview.is_empty()), "{file:?}");
            output = compiled.output(preset["clip"].as_str()).unwrap();
            output.clip =
                output.clip.under(&compiled.take(preset["take"].as_str().unwrap()).unwrap()).unwrap();
        }
        let export = Export::new(output);
        let schedule = export.schedule().unwrap();
        let view = export.view().unwrap();
        assert!(
            schedule.loop_start.is_none_or(|start| start == 0),
            "{file:?} has an intro that would repeat"
        );
        let mut seen = Vec::new();
        for shot in schedule.shots.iter().step_by(schedule.shots.len() / 5 + 1) {
            let mut list = DrawList::default();
            list.fill(&export.output.clip.at(shot.at).unwrap()).unwrap();
            let [gpu, cpu] = renderers.each_mut().map(|renderer| renderer.render(&list, &view).unwrap());
            let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 4);
            // Hardware may put a pixel on the other side of an edge that it has had to clip.
            let different = gpu.pixels().iter().zip(cpu.pixels()).filter(differs).count();
            assert!(
                different <= gpu.pixels().len() / 2000,
                "{different} pixels of {file:?} differ at {}",
                shot.at
            );
            seen.push(cpu);
        }
        assert!(seen.iter().any(|frame| *frame != seen[0]), "{file:?} does not move");

        if is_live {
            let mut list = DrawList::default();
            let clip = &export.output.clip;
            list.fill(&clip.at(clip.length().finite().unwrap().seconds()).unwrap()).unwrap();
            let last = renderers[1].render(&list, &view).unwrap();
            let jumps = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 48);
            let jumped = last.pixels().iter().zip(seen[0].pixels()).filter(jumps).count();
            assert!(
                jumped <= last.pixels().len() / 2000,
                "the take of {file:?} ends {jumped} pixels from its start"
            );
        }
    }
}
