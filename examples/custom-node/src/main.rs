//! Plays a project that uses a node from this crate, and prints where its picture is.

mod lunge;

use std::{error::Error, path::Path};

use flipwire_graph::{Compiled, Compiler, Document, DrawList, Folder, Registry, kurbo::Point};

fn compile() -> Result<Compiled, Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut compiler = Compiler::new(Folder::new(folder));
    compiler.set_registry(Registry::built_in().with(lunge::lunge()));
    Ok(compiler.compile(&Document::open(&folder.join("attack.flipwire"))?))
}

fn middle_at(compiled: &Compiled, seconds: f64) -> Result<Point, Box<dyn Error>> {
    let mut list = DrawList::default();
    list.fill(&compiled.output(None)?.clip.at(seconds)?)?;
    Ok(list.quads().first().ok_or("nothing is drawn")?.bounds().center())
}

fn main() -> Result<(), Box<dyn Error>> {
    let compiled = compile()?;
    for frame in 0..=12 {
        let seconds = f64::from(frame) / 8.0;
        println!("{seconds:.3} s: {:.1}", middle_at(&compiled, seconds)?);
    }
    Ok(())
}

#[test]
fn the_project_plays_and_an_editor_would_key_its_input_after_the_wait() -> Result<(), Box<dyn Error>> {
    let compiled = compile()?;
    assert_eq!(middle_at(&compiled, 0.5)?, Point::ZERO);
    assert_eq!(middle_at(&compiled, 1.25)?, Point::new(80.0, -20.0));
    let attack = compiled.document().node("attack").ok_or("there is no `attack`")?;
    assert_eq!(compiled.input_clocks(attack, None)[0].reading(1.25).0, 0.25);
    Ok(())
}
