//! Follows the manual's walk-throughs, and takes its pictures of the editor.
//!
//! Each file in `app/tests/manual/` has one step on a line: a word, and then what it acts on, parted by ` | `. With
//! `MANUAL_OUTPUT` set to a folder, the pictures and the finished projects are written there, for `make docs`.

use std::{fs, path::PathBuf};

use eframe::egui::{Rect, pos2};
use flipwire_graph::Document;

use super::*;

const WINDOW: [f32; 2] = [1280.0, 800.0];
/// Thumbnails arrive in their own time, and nothing says when the last has.
const THUMBNAIL_WAIT: Duration = Duration::from_secs(3);

struct Reader {
    user: User,
    folder: tempfile::TempDir,
    output: Option<PathBuf>,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn number(text: &str) -> f32 {
    text.parse().unwrap()
}

fn opened(project: Project) -> User {
    let mut user = User::at_size(project, Arc::new(tempfile::tempdir().unwrap()), WINDOW);
    user.taps(Key::Home);
    user
}

impl Reader {
    fn follows(name: &str) {
        let folder = tempfile::tempdir().unwrap();
        let project = Project::blank().saved_as(&folder.path().join(format!("{name}.flipwire"))).unwrap();
        let output = std::env::var_os("MANUAL_OUTPUT").map(PathBuf::from);
        let mut reader = Self { user: opened(project), folder, output };
        let steps = fs::read_to_string(repository().join(format!("app/tests/manual/{name}.steps"))).unwrap();
        for line in steps.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            println!("{line}");
            let (verb, rest) = line.split_once(' ').unwrap();
            reader.takes_step(verb, &rest.split(" | ").collect::<Vec<_>>());
        }
        assert_eq!(reader.user.diagnostics(), [""; 0]);
    }

    fn takes_step(&mut self, verb: &str, objects: &[&str]) {
        let user = &mut self.user;
        match (verb, objects) {
            ("example", [name]) => *user = opened(Project::example(name).unwrap()),
            ("drop", [file]) => {
                let copy = self.folder.path().join(Path::new(file).file_name().unwrap());
                fs::copy(repository().join(file), &copy).unwrap();
                user.drops(&[&copy]);
            }
            ("run", [command]) => user.runs(command),
            ("click", [label]) => user.clicks(label),
            ("click", [x, y]) => {
                user.clicks_at(user.in_picture(number(x), number(y)), PointerButton::Primary)
            }
            ("pick", [label]) => user.clicks_at(user.named(label), PointerButton::Primary),
            ("open", [label]) => user.double_clicks_at(user.named(label)),
            ("point", [label]) => user.points_at(user.place(label)),
            ("set", [label, text]) => user.sets(label, text),
            ("enter", [text]) => user.enters(text),
            ("key", [key]) => user.taps(Key::from_name(key).unwrap()),
            ("branch", [row, kind]) => {
                let space = user.0.get_by_label("Node view").rect().left_bottom() + vec2(40.0, -40.0);
                user.drags(user.pin(row), space);
                user.enters(kind);
            }
            ("stroke", [x, y, to_x, to_y]) => {
                user.drags(
                    user.in_picture(number(x), number(y)),
                    user.in_picture(number(to_x), number(to_y)),
                );
            }
            ("arrow", [from, to]) => user.draws_arrow(from, to),
            ("drag", [label, x, y]) => user.drags(user.place(label), user.in_picture(number(x), number(y))),
            ("seek", [seconds]) => {
                user.0.state_mut().player.seek(seconds.parse().unwrap());
                user.settles();
            }
            ("read", [text]) => user.waits_to_read(text),
            ("picture", [name]) => self.takes_picture(name, Rect::from_min_size(Pos2::ZERO, WINDOW.into())),
            ("picture", [name, left, top, right, bottom]) => {
                let corner = |x, y| pos2(number(x), number(y));
                self.takes_picture(name, Rect::from_min_max(corner(left, top), corner(right, bottom)));
            }
            ("keep", [name]) => self.keeps_project(name),
            _ => panic!("there is no such step"),
        }
    }

    fn takes_picture(&mut self, name: &str, area: Rect) {
        let file = format!("{name}.png");
        let Some(output) = &self.output else {
            return assert!(repository().join("docs/images").join(file).exists(), "run `make docs`");
        };
        self.user.0.event(Event::PointerGone);
        let start = Instant::now();
        while start.elapsed() < THUMBNAIL_WAIT {
            self.user.0.step();
            std::thread::sleep(Duration::from_millis(50));
        }
        let [left, top, width, height] =
            [area.left(), area.top(), area.width(), area.height()].map(|pixels| pixels as u32);
        let window = self.user.0.render().unwrap();
        image::imageops::crop_imm(&window, left, top, width, height)
            .to_image()
            .save(output.join(file))
            .unwrap();
    }

    /// The manual links to the finished project, and makes its moving pictures from it.
    fn keeps_project(&self, name: &str) {
        let file = format!("{name}.flipwire");
        let made = self.user.0.state().session.document();
        if let Some(output) = &self.output {
            return fs::write(output.join(file), made.to_string()).unwrap();
        }
        let kept = Document::open(&repository().join("docs/finished").join(file)).unwrap();
        let nodes = |document: &Document| -> Vec<_> {
            document.nodes().map(|node| format!("{}: {}", node.id(), node.kind())).collect()
        };
        assert_eq!(nodes(&made), nodes(&kept), "run `make docs`");
    }
}

#[test]
fn the_flame_can_be_made_as_described() {
    Reader::follows("flame");
}

#[test]
fn the_character_can_be_made_as_described() {
    Reader::follows("walker");
}

#[test]
fn the_button_can_be_made_as_described() {
    Reader::follows("button");
}

#[test]
fn the_banner_can_be_made_as_described() {
    Reader::follows("victory");
}

#[test]
fn the_examples_can_be_shown_as_pictured() {
    Reader::follows("tour");
}
