//! A screen under Xvfb, to look at and to drive with xdotool.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::expect;

pub(crate) type Rgb = [u8; 3];
type Place = [usize; 2];

pub(crate) const SCREEN: Place = [1280, 720];
/// The editor must see each step of a gesture in a frame of its own.
const PAUSE: Duration = Duration::from_millis(400);

pub(crate) struct Killed(pub(crate) Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) struct Desktop {
    pub(crate) display: String,
    framebuffer: PathBuf,
    _server: Killed,
}

impl Desktop {
    pub(crate) fn start(folder: &std::path::Path) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir"])
            .arg(folder)
            .stdout(Stdio::piped());
        let mut server = Killed(xvfb.spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self {
            display: format!(":{}", number.trim()),
            framebuffer: folder.join("Xvfb_screen0"),
            _server: server,
        }
    }

    pub(crate) fn xdotool(&self, steps: &[&str]) {
        for step in steps {
            expect(Command::new("xdotool").env("DISPLAY", &self.display).args(step.split(' ')), 0);
            sleep(PAUSE);
        }
    }

    /// Every pixel of this colour in a box, row by row.
    pub(crate) fn find(&self, color: Rgb, [left, top]: Place, [right, bottom]: Place) -> Vec<Place> {
        // An XWD file: a header, then rows of blue, green, red and padding.
        let file = fs::read(&self.framebuffer).unwrap();
        let pixels = file[file.len() - 4 * SCREEN[0] * SCREEN[1]..].as_chunks::<4>().0;
        let places = (top..bottom).flat_map(|y| (left..right).map(move |x| [x, y]));
        places.filter(|[x, y]| pixels[y * SCREEN[0] + x][..3] == [color[2], color[1], color[0]]).collect()
    }

    pub(crate) fn window_named(&self, pattern: &str) -> Option<String> {
        window_named(&self.display, pattern)
    }
}

/// The id of a window whose title matches.
pub(crate) fn window_named(display: &str, pattern: &str) -> Option<String> {
    let found =
        Command::new("xdotool").env("DISPLAY", display).args(["search", "--name", pattern]).output().unwrap();
    found.status.success().then(|| String::from_utf8(found.stdout).unwrap())
}
