//! Opening, saving, importing and recovering.

use super::*;

#[test]
fn an_example_is_saved_with_its_art_moved_exported_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, gif] =
        ["one/b.flipwire", "two/deep/b.flipwire", "out/b.gif"].map(|name| folder.path().join(name));
    let mut user = User::opens(Project::example("butterfly").unwrap());
    user.presses(Modifiers::COMMAND, Key::S);
    user.enters(first.with_extension("").to_str().unwrap());
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.enters(second.to_str().unwrap());
    assert_eq!(user.input("flap", "source"), "../../one/butterfly.png");
    assert!(has_no_problems(&first) && has_no_problems(&second));

    user.presses(Modifiers::COMMAND, Key::E);
    user.enters(gif.to_str().unwrap());
    user.waits_for(|editor| !editor.exporter.is_busy());
    assert_eq!(image::image_dimensions(&gif).unwrap(), (128, 128));
    user.presses(Modifiers::COMMAND, Key::S);

    user.presses(Modifiers::COMMAND, Key::O);
    user.enters(gif.to_str().unwrap());
    user.0.get_by_label_contains("is not UTF-8");

    user.enters(first.to_str().unwrap());
    assert_eq!(user.input("flap", "source"), "butterfly.png");
}

#[test]
fn unsaved_edits_are_asked_about_before_they_are_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.flipwire");
    let mut user = User::opens(Project::blank().saved_as(&path).unwrap());
    user.fills("Edit background", "tomato");
    user.presses(Modifiers::COMMAND, Key::N);
    user.clicks("Cancel");
    assert!(user.text().contains("tomato"));
    user.presses(Modifiers::COMMAND, Key::N);
    user.clicks("Save");
    assert!(std::fs::read_to_string(&path).unwrap().contains("tomato") && !user.text().contains("tomato"));
}

#[test]
fn a_change_on_disk_is_loaded_or_asked_about_and_never_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.flipwire");
    let mut user = User::opens(Project::blank().saved_as(&path).unwrap());
    let write = |version: &str| {
        json!({ "format": 1, "theirs": version })
            .to_string()
            .parse::<flipwire_graph::Document>()
            .unwrap()
            .save(&path)
            .unwrap()
    };
    write("first");
    user.waits_to_read("loaded again");
    assert!(user.text().contains("first") && !user.0.state().session.has_unsaved_edits());

    user.fills("Edit background", "tomato");
    user.taps(Key::Enter);
    write("second");
    user.waits_to_read("Which version?");
    user.clicks("Load theirs");
    assert!(user.text().contains("second"));
    user.presses(Modifiers::COMMAND, Key::Z);
    write("the third");
    user.waits_to_read("Which version?");
    user.clicks("Keep mine");
    user.presses(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(&path).unwrap().contains("third"));
    user.clicks("Replace");
    assert!(std::fs::read_to_string(&path).unwrap().contains("tomato"));
}

#[test]
fn saving_elsewhere_rewrites_an_svg_path_but_not_path_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(
        Project::example("signature").unwrap().saved_as(&folder.path().join("a/p.flipwire")).unwrap(),
    );
    user.0
        .state_mut()
        .session
        .edit(|document| Ok(document.set_input("motto", "path", Some(json!("M0 0 L9 9")))?));
    user.0.state_mut().session.save_as(&folder.path().join("b/p.flipwire")).unwrap();
    assert_eq!(
        [user.input("name", "path"), user.input("motto", "path")],
        ["../a/signature.svg", "M0 0 L9 9"]
    );
}

fn art(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/butterfly").join(name).canonicalize().unwrap()
}

#[test]
fn a_dropped_sheet_is_cut_sets_the_canvas_and_becomes_an_exported_loop() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(Project::example("fish").unwrap());
    user.runs("examples and recent");
    user.drops(&[&art("daisy.png")]);
    assert_eq!(
        (user.ids(), user.input("daisy", "cell")),
        (vec!["daisy".to_owned(), "daisy_loop".to_owned()], json!([40, 64]))
    );
    let document = user.0.state().session.document();
    assert_eq!(
        ["size", "pixel_art"].map(|key| document.canvas_setting(key).cloned().unwrap()),
        [json!([40, 64]), json!(true)]
    );
    user.waits_for(|editor| editor.player.frame() > 2);

    user.drops(&[&art("grass.png")]);
    assert_eq!(user.input("scene", "clips"), json!([wire("daisy_loop"), wire("grass")]));
    user.presses(Modifiers::COMMAND, Key::E);
    user.enters(folder.path().join("loop.gif").to_str().unwrap());
    user.waits_to_read("Exported loop.gif: 5 frames of 40 × 64");
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[test]
fn an_aseprite_file_of_one_frame_is_not_taken_for_a_strip() {
    let mut file = words(&[0, 0, 0xA5E0, 1, 300, 20, 32]);
    file.resize(128, 0);
    file.extend(words(&[16, 0, 0xF1FA, 0, 100, 0, 0, 0]));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wall.ase"), file).unwrap();
    let mut user = User::opens(Project::blank());
    user.drops(&[&folder.path().join("wall.ase")]);
    assert_eq!(user.0.state().session.document().node("wall").unwrap().kind(), "image");
}

/// An Aseprite file with the tags `sit` and `run`. The second plays once, and then stops.
pub(super) fn cat(folder: &Path) -> std::path::PathBuf {
    let tag = |frame: u8, name: &[u8; 3]| {
        [words(&[frame.into(); 2]), vec![0, frame], vec![0; 11], words(&[3]), name.into()].concat()
    };
    let tags = [words(&[60, 0, 0x2018, 2, 0, 0, 0, 0]), tag(0, b"sit"), tag(1, b"run")].concat();
    let mut file = words(&[0, 0, 0xA5E0, 2, 300, 20, 32]);
    file.resize(128, 0);
    file.extend(
        [words(&[76, 0, 0xF1FA, 1, 100, 0, 0, 0]), tags, words(&[16, 0, 0xF1FA, 0, 100, 0, 0, 0])].concat(),
    );
    std::fs::write(folder.join("cat.ase"), file).unwrap();
    folder.join("cat.ase")
}

#[test]
fn a_dropped_aseprite_file_gives_an_output_and_a_choice_for_each_tag() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(Project::blank());
    user.drops(&[&cat(folder.path())]);
    let document = user.0.state().session.document();
    assert_eq!(document.outputs().map(|(name, _)| name).collect::<Vec<_>>(), ["sit", "run"]);
    assert_eq!(user.ids(), ["sit", "sit_loop", "run"]);
    assert_eq!(user.input("run", "repeats"), "as_tagged");
    let view = user.0.state().player.clip.as_ref().unwrap().view;
    assert!(view.pixel_art && view.size == [300, 20] && user.0.state().player.is_playing);

    user.clicks("Node sit");
    user.clicks("Edit tag");
    user.0.get_all_by_label("run").last().unwrap().click();
    user.0.run_steps(4);
    assert_eq!(user.input("sit", "tag"), "run");
}

#[test]
fn a_dropped_photoshop_file_is_a_picture_with_a_choice_of_layers() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.psd");
    std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/inputs/layers/psd"), &file).unwrap();
    let mut user = User::opens(Project::blank());
    user.drops(&[&file]);
    assert_eq!(user.0.state().player.clip.as_ref().unwrap().view.size, [4, 3]);
    user.selects(&["hero"]);
    user.clicks("Edit layer");
    user.0.get_all_by_label("arm/arm").last().unwrap().click();
    user.0.run_steps(4);
    assert_eq!(user.input("hero", "layer"), "arm/arm");
}

#[test]
fn a_new_sheet_skips_its_blank_cells_and_an_old_one_offers_to() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dots.png");
    let is_dot = |x: u32, y: u32| (2..6).contains(&(x % 8)) && (2..6).contains(&(y % 8)) && (y < 8 || x < 16);
    image::RgbaImage::from_fn(24, 16, |x, y| image::Rgba([255 * u8::from(is_dot(x, y)); 4]))
        .save(&file)
        .unwrap();
    let mut user = User::opens(Project::blank());
    user.drops(&[&file]);
    user.waits_to_read("into 5 frames of 8 × 8");
    assert_eq!(user.input("dots", "blank_end"), "skip");

    let mut user = User::edits(json!({ "dots": ["frames", { "source": file, "cell": [8, 8] }] }), "dots");
    user.selects(&["dots"]);
    user.clicks("Choose skip");
    assert_eq!(user.input("dots", "blank_end"), "skip");
}

#[test]
fn a_dropped_atlas_or_font_brings_its_own_image() {
    let folder = tempfile::tempdir().unwrap();
    let [atlas, page, font, letters] =
        ["hop.atlas", "hop.png", "tiny.fnt", "tiny_0.png"].map(|name| folder.path().join(name));
    std::fs::write(&atlas, "hop.png\nhop\nbounds:0,0,4,4\nindex:0\nhop\nbounds:4,0,4,4\nindex:1").unwrap();
    let lines = "common lineHeight=7 base=6\npage id=0 file=tiny_0.png\nchar id=84 x=0 y=0 width=4 height=4 xadvance=5";
    std::fs::write(&font, lines).unwrap();
    [&page, &letters].into_iter().for_each(|file| image::RgbaImage::new(8, 4).save(file).unwrap());
    let mut user = User::opens(Project::blank());
    user.drops(&[&page, &atlas, &letters, &font]);
    assert_eq!(user.ids(), ["hop", "hop_loop", "tiny", "scene"]);
    assert_eq!(user.input("tiny", "size"), 7);
}

/// An ellipse that fills a picture, with a smoothed edge or a hard one.
pub(super) fn blob(
    folder: &Path,
    name: &str,
    [width, height]: [u32; 2],
    is_smooth: bool,
) -> std::path::PathBuf {
    let paint = |x: u32, y: u32| {
        let from_middle = |at: u32, side: u32| (2.0 * f64::from(at) + 1.0) / f64::from(side) - 1.0;
        let depth = 1.0 - from_middle(x, width).hypot(from_middle(y, height));
        let alpha = if is_smooth { depth * 2000.0 } else { depth.signum() * 255.0 };
        image::Rgba([200, 90, 40, alpha as u8])
    };
    let file = folder.join(name);
    image::RgbaImage::from_fn(width, height, paint).save(&file).unwrap();
    file
}

#[test]
fn small_art_is_pixel_art_only_if_its_pixels_say_so() {
    let folder = tempfile::tempdir().unwrap();
    for is_smooth in [true, false] {
        let mut user = User::in_a_small_window(Project::blank());
        user.drops(&[&blob(folder.path(), "ball.png", [32, 32], is_smooth)]);
        assert_eq!(user.0.state().player.clip.as_ref().unwrap().view.pixel_art, !is_smooth);
    }
}

#[test]
fn the_parts_of_a_cut_out_become_layers_that_lie_side_by_side_with_room_to_move() {
    let folder = tempfile::tempdir().unwrap();
    // The limbs have the shape of strips, and the names of sequences.
    let parts = [
        ("arm_1.png", [20, 60]),
        ("arm_2.png", [20, 60]),
        ("body.png", [50, 80]),
        ("head.png", [40, 40]),
        ("leg_1.png", [20, 80]),
        ("leg_2.png", [20, 80]),
    ];
    let files = parts.map(|(name, size)| blob(folder.path(), name, size, false));
    let mut user = User::in_a_small_window(Project::blank());
    user.drops(&files.each_ref().map(|file| file.as_path()));
    user.waits_to_read("Added 6 parts");
    let legs = [[-20.0, 20.0, 0.0, 100.0], [0.0, 20.0, 20.0, 100.0]];
    let body = [-25.0, -60.0, 25.0, 20.0];
    let arms = [[-45.0, -60.0, -25.0, 0.0], [25.0, -60.0, 45.0, 0.0]];
    let head = [-20.0, -100.0, 20.0, -60.0];
    assert_eq!(user.sees(), [legs[0], legs[1], body, arms[0], arms[1], head]);
    assert_eq!(user.input("scene", "clips").as_array().unwrap().len(), 6);
    let view = user.0.state().player.clip.as_ref().unwrap().view;
    assert_eq!((view.size, view.pixel_art), ([250, 280], false));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert!(user.ids().is_empty());

    // Two runs of frames stay sequences, and a sheet stays one beside its backdrop.
    let frames = ["idle_1.png", "idle_2.png", "run_1.png", "run_2.png"]
        .map(|name| blob(folder.path(), name, [8, 8], false));
    user.drops(&frames.each_ref().map(|file| file.as_path()));
    assert_eq!(user.ids(), ["idle", "idle_loop", "run", "run_loop", "scene"]);
    user.drops(&[&art("daisy.png"), &art("meadow.png")]);
    assert_eq!(user.input("daisy", "cell"), json!([40, 64]));
}

#[test]
fn layers_that_were_saved_from_one_drawing_stay_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("head.png", 0..10), ("body.png", 10..30)].map(|(name, rows)| {
        let paint = |_, y| image::Rgba([255 * u8::from(rows.contains(&y)); 4]);
        image::RgbaImage::from_fn(20, 30, paint).save(folder.path().join(name)).unwrap();
        folder.path().join(name)
    });
    let mut user = User::in_a_small_window(Project::blank());
    user.drops(&[&files[0], &files[1]]);
    assert_eq!(user.input("scene", "clips"), json!([wire("body"), wire("head")]));
}

#[test]
fn several_parts_are_imported_by_a_pattern_or_by_their_folder_which_is_then_remembered() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["arm.PNG", "body.png", "head.png", "sketch.bmp"] {
        blob(folder.path(), name, [20, 30], true);
    }
    std::fs::write(folder.path().join("notes.txt"), "no atlas").unwrap();
    let arts = |user: &User| user.ids().iter().filter(|id| !id.contains('_') && *id != "scene").count();
    let mut user = User::opens(Project::blank());
    user.presses(Modifiers::COMMAND, Key::I);
    user.enters(folder.path().join("*.png").to_str().unwrap());
    assert_eq!(arts(&user), 3);
    user.presses(Modifiers::COMMAND, Key::I);
    user.enters("sketch.bmp");
    assert_eq!(arts(&user), 4);

    let mut user = User::opens(Project::blank());
    user.drops(&[folder.path()]);
    assert_eq!(arts(&user), 4);
}

#[test]
fn a_sequence_is_imported_by_its_pattern() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["run_8.png", "run_9.png", "run_10.png"] {
        image::RgbaImage::new(2, 2).save(folder.path().join(name)).unwrap();
    }
    let mut user = User::opens(Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap());
    user.presses(Modifiers::COMMAND, Key::I);
    user.enters("run_##.png");
    user.waits_to_read("with 3 frames");
    assert_eq!(user.input("run", "source"), "run_##.png");
}

#[test]
fn dropped_scripts_sequences_projects_and_rubbish_each_do_the_natural_thing() {
    let folder = tempfile::tempdir().unwrap();
    let [home, script, ten, nine, rubbish] =
        ["home/p.flipwire", "dot.rhai", "run_10.png", "run_9.png", "x.psd"]
            .map(|name| folder.path().join(name));
    std::fs::write(&script, "fn build(p) { [disc(vec2(0, 0), 5)] }").unwrap();
    std::fs::write(&rubbish, "8BPS").unwrap();
    [&nine, &ten].into_iter().for_each(|file| image::RgbaImage::new(2, 2).save(file).unwrap());
    let mut user = User::opens(Project::blank().saved_as(&home).unwrap());
    user.drops(&[&ten, &script, &nine]);
    user.clicks("Copy");
    assert_eq!(user.input("run", "source"), json!(["../run_9.png", "../run_10.png"]));
    assert!(user.text().contains(r#""type": "dot.rhai""#) && home.with_file_name("dot.rhai").exists());
    user.drops(&[&rubbish]);
    user.waits_to_read("Photoshop");
    user.drops(&[&art("butterfly.flipwire")]);
    user.clicks("Don't save");
    assert!(user.ids().contains(&"flap".to_owned()));
}

#[test]
fn relinking_one_missing_file_finds_the_others_beside_it() {
    let mut user = User::edits(
        json!({ "a": ["image", { "source": "old/grass.png" }], "b": ["image", { "source": "gone/sky.png" }] }),
        "b",
    );
    user.selects(&["b"]);
    user.clicks("Relink…");
    user.enters(art("meadow.png").to_str().unwrap());
    assert_eq!(
        [user.input("a", "source"), user.input("b", "source")],
        ["grass.png", "meadow.png"].map(|name| json!(art(name)))
    );
}

#[test]
fn unsaved_work_is_offered_after_a_crash_but_not_while_its_editor_runs_or_after_a_quit() {
    let folder = tempfile::tempdir().unwrap();
    let saved = Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap();
    let mut user = User::opens(saved.clone());
    user.fills("Edit background", "tomato");
    user.taps(Key::Enter);
    let storage = user.1.clone();
    let edited = user.text();
    let copies = || {
        std::fs::read_dir(storage.path().join("recovery"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.as_ref().unwrap().path().join("work.flipwire").exists())
            .count()
    };
    user.waits_for(|_| copies() == 1);
    assert_eq!(user.0.state().title, "p* - Flipwire");
    assert!(User::returns_to(Project::blank(), storage.clone()).0.state().dialog.is_none());
    drop(user);

    let mut user = User::returns_to(Project::blank(), storage.clone());
    user.clicks("Recover");
    assert_eq!((user.text(), user.0.state().session.project().path()), (edited, saved.path()));
    user.presses(Modifiers::COMMAND, Key::Q);
    user.clicks("Don't save");
    drop(user);
    assert_eq!(copies(), 0);
}

#[test]
fn recent_files_panels_and_overlays_are_remembered() {
    let mut user = User::opens(Project::open(&art("butterfly.flipwire")).unwrap());
    let before = user.0.get_by_label("Node view").rect();
    user.drags(before.right_center() + vec2(1.0, 0.0), before.right_center() - vec2(300.0, 0.0));
    user.taps(Key::O);
    let storage = user.1.clone();
    let after = user.0.get_by_label("Node view").rect();
    assert!(after.width() < before.width() - 150.0);
    drop(user);

    let mut user = User::returns_to(Project::blank(), storage);
    assert!(
        user.0.get_by_label("Node view").rect() == after && user.0.state().preferences.overlays.onion_skin
    );
    user.runs("examples and recent");
    user.clicks("Recent: butterfly");
    assert!(user.ids().contains(&"flap".to_owned()));
    user.runs("examples and recent");
    user.clicks("Examples: fish");
    assert_eq!(user.0.state().title, "fish - Flipwire");
    user.runs("reset the panels");
    assert_eq!(user.0.get_by_label("Node view").rect(), before);
}

#[test]
fn a_bare_name_is_saved_beside_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(Project::blank().saved_as(&folder.path().join("first.flipwire")).unwrap());
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.enters("second");
    assert!(folder.path().join("second.flipwire").is_file());
}
