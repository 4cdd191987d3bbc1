//! The manual says what the program does.

use std::{fs, io::BufReader, path::Path};

use image::{AnimationDecoder, codecs::gif::GifDecoder};
use serde_json::Value as Json;

use crate::{expect, flipwire, repository};

fn levels(gif: &Path) -> Vec<u8> {
    let frames = GifDecoder::new(BufReader::new(fs::File::open(gif).unwrap())).unwrap().into_frames();
    frames.flat_map(|frame| frame.unwrap().into_buffer().into_raw()).collect()
}

/// The GIF of this name is the same in both folders.
fn assert_is_current(name: &str, folders: [&Path; 2]) {
    let [kept, drawn] = folders.map(|folder| levels(&folder.join(name).with_extension("gif")));
    // Another processor may choose a slightly different palette.
    let far = kept.iter().zip(&drawn).filter(|(a, b)| a.abs_diff(**b) > 16).count();
    assert!(kept.len() == drawn.len() && far <= kept.len() / 5000, "`{name}` has changed; run `make docs`");
}

#[test]
fn the_node_reference_is_current() {
    let written = expect(flipwire(&repository()).args(["nodes", "--markdown"]), 0);
    assert!(fs::read_to_string(repository().join("docs/nodes.md")).unwrap() == written, "run `make docs`");
    let headings: Vec<&str> = written.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(
        headings,
        [
            "Pictures",
            "Effects",
            "Pixel effects",
            "Motion",
            "Characters",
            "Time",
            "Values",
            "Live",
            "Scripts",
            "Ready-made"
        ]
    );
}

#[test]
fn every_node_has_an_example_that_draws_its_picture() {
    let gallery = repository().join("docs/nodes");
    let folder = tempfile::tempdir().unwrap();
    expect(flipwire(&gallery).args(["check", ".", "--strict"]), 0);
    let art = Json::from(std::path::absolute(repository()).unwrap().join("projects/").to_str()).to_string();
    let text = fs::read_to_string(gallery.join("nodes.flipwire"))
        .unwrap()
        .replace("\"../../projects/", art.trim_end_matches('"'));
    fs::write(folder.path().join("nodes.flipwire"), &text).unwrap();
    expect(flipwire(folder.path()).args(["export", "."]), 0);

    let project: Json = text.parse().unwrap();
    let types: Json = expect(flipwire(&gallery).args(["nodes", "--json"]), 0).parse().unwrap();
    for id in types.as_array().unwrap().iter().map(|spec| spec["id"].as_str().unwrap()) {
        assert_eq!(
            project["groups"][id]["nodes"][id]["type"], id,
            "add a group to docs/nodes/nodes.flipwire"
        );
        assert_is_current(id, [&gallery, folder.path()]);
    }
}

#[test]
fn the_diagrams_of_time_are_current() {
    let diagrams = repository().join("docs/diagrams");
    let folder = tempfile::tempdir().unwrap();
    for file in ["diagrams.flipwire", "plot.rhai"] {
        fs::copy(diagrams.join(file), folder.path().join(file)).unwrap();
    }
    expect(flipwire(folder.path()).args(["export", "."]), 0);
    let project: Json = fs::read_to_string(diagrams.join("diagrams.flipwire")).unwrap().parse().unwrap();
    for name in project["exports"].as_object().unwrap().keys() {
        assert_is_current(name, [&diagrams, folder.path()]);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in docs.filter(|path| path.is_file()).chain([repository().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_heading = |line: &str| {
                let title = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && title.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "") == heading
            };
            assert!(
                target.exists()
                    && (heading.is_empty() || fs::read_to_string(&target).unwrap().lines().any(is_heading)),
                "{link} in {page:?}"
            );
        }
    }
}
